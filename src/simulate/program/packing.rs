//! Runs a costly roll or `times` in only as many lanes as need it, so that a rare treasure costs little.

use rustc_hash::FxHashSet;

use super::builder::{Builder, Opcode, SlotKind, Vector};
use crate::{
    model::{Binary, Model, Op, Operand, Reg, Statement, walk},
    simulate::{
        cost,
        lanes::{Slot, Width, by_width},
        machine::packing,
    },
};

/// A statement of fewer operations is not worth packing for.
const WORTH_PACKING: u64 = 8;

/// A statement that only computes and rolls.
pub struct Packable {
    inputs: Vec<Reg>,
    results: Vec<Reg>,
    count: Operand,
    cost: u64,
}

impl Packable {
    /// What is needed to pack `statement`, if it can be and that may pay.
    pub fn new(model: &Model, statement: &Statement, may_be_sparse: bool) -> Option<Self> {
        let (count, results) = match statement {
            Statement::Let(reg, Op::Roll(pool)) => (pool.count, vec![*reg]),
            Statement::Times { count, folds, .. } => (*count, folds.iter().map(|fold| fold.result).collect()),
            _ => return None,
        };
        let statement = std::slice::from_ref(statement);
        let cost = cost::likely(model, statement);
        if cost < WORTH_PACKING || !(may_be_sparse || model.range(count).low <= 0) {
            return None;
        }
        let (mut own, mut inputs, mut reads_state) = (FxHashSet::default(), Vec::new(), false);
        walk(statement, &mut |inner| {
            inner.operands(|operand| inputs.extend(operand.reg()));
            reads_state |= inner.read().is_some() || matches!(inner, Statement::Let(_, Op::Steps));
            match inner {
                Statement::Let(reg, _) | Statement::For { counter: reg, .. } => own.extend([*reg]),
                Statement::Times { folds, .. } => own.extend(folds.iter().map(|fold| fold.result)),
                _ => {}
            }
        });
        inputs.retain(|&reg| own.insert(reg));
        (!reads_state).then_some(Self { inputs, results, count, cost })
    }
}

impl Builder {
    /// Builds a statement, by `lower`, to run packed where its count is positive. Elsewhere its results are 0.
    pub fn packed(&mut self, Packable { inputs, results, count, cost }: Packable, lower: impl FnOnce(&mut Self)) {
        let (zero, count, was_packed) =
            (self.constant(0), self.operand(count), std::mem::replace(&mut self.is_packed, true));
        let any_dice = self.binary(Binary::Less, zero, count);
        self.when(any_dice, |builder| {
            let (list, mask) = (builder.new_column(Width::I16), builder.mask.slot);
            let [count, before] = [(); 2].map(|()| builder.slot(SlotKind::Scalar(0)));
            let plan = packing::plan(builder.cpu, [list, count, mask], cost.min(32) as usize);
            builder.emit(Opcode::Impure(Some(list), plan), &[mask]);

            let outside: Vec<_> = inputs.iter().map(|&reg| builder.registers[reg]).collect();
            inputs.iter().for_each(|&reg| builder.relocate(reg, [list, count], false));
            let packed_mask = builder.new_column(Width::I8);
            builder
                .emit(Opcode::Impure(Some(packed_mask), packing::enter([packed_mask, mask, count, before])), &[mask]);
            builder.scoped(Vector { slot: packed_mask, ..builder.mask }, lower);
            builder.emit(Opcode::Impure(None, packing::leave(before)), &[]);
            results.iter().for_each(|&reg| builder.relocate(reg, [list, count], true));
            inputs.iter().zip(outside).for_each(|(&reg, value)| builder.registers[reg] = value);
        });
        for reg in results {
            let value = self.operand(Operand::Reg(reg));
            self.registers[reg] = Some(self.select(any_dice, value, zero));
        }
        self.is_packed = was_packed;
    }

    fn relocate(&mut self, reg: Reg, [list, count]: [Slot; 2], scattering: bool) {
        let Some(value) = self.registers[reg].filter(|value| !value.slot.scalar) else { return };
        let width = self.width(value.slot);
        let slots = [self.new_column(width), value.slot, list, count];
        let kernel = by_width!(width, T => packing::relocate::<T>(slots, scattering));
        self.registers[reg] = Some(self.compute(&slots, value.range, kernel));
    }
}
