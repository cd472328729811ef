//! A model's statements as instructions.

use std::collections::BTreeSet;

use index_vec::IndexVec;

use super::{
    builder::{Array, Builder, Opcode, Vector},
    packing::Packable,
    pool::Roller,
    queue::has_like_passes,
};
use crate::{
    model::{Binary, Fold, Measure, Model, Op, Operand, Range, Reduction, Reg, Statement, Statistic, VariableId},
    simulate::{
        assume::{Assumptions, Unbounded},
        cost,
        lanes::{Width, by_width},
        machine::{control, queue::Pass},
        tally::{self, Coding},
    },
};

/// What is known while a model is lowered.
pub struct Lowering<'a> {
    pub model: &'a Model,
    pub assumptions: &'a Assumptions,
    pub variables: IndexVec<VariableId, Array>,
    pub steps: Array,
    /// Most lanes may be idle here, by the shape of the model alone.
    pub may_be_sparse: bool,
}

impl Lowering<'_> {
    pub fn block(&mut self, builder: &mut Builder, block: &[Statement]) {
        for (place, statement) in block.iter().enumerate() {
            if self.add_in_place(builder, &block[..=place]) {
                continue;
            }
            let (outer, packable) = (self.may_be_sparse, Packable::new(self.model, statement, self.may_be_sparse));
            self.may_be_sparse =
                packable.is_none() && (outer || matches!(statement, Statement::When { .. } | Statement::While { .. }));
            match packable {
                Some(packable) => builder.packed(packable, |builder| self.statement(builder, statement)),
                None => self.statement(builder, statement),
            }
            self.may_be_sparse = outer;
        }
    }

    /// If `code` ends by adding a number to a short array's element, does that in one pass, and says so.
    fn add_in_place(&self, builder: &mut Builder, code: &[Statement]) -> bool {
        use Statement::{Let, Store};
        let &[
            ..,
            Let(old, Op::Load(loaded, at)),
            Let(new, Op::Binary(Binary::Add, a, b)),
            Store { variable, index, value },
        ] = code
        else {
            return false;
        };
        let (array, old) = (self.variables[variable], Operand::Reg(old));
        let is_sum = (loaded, at, value) == (variable, index, Operand::Reg(new)) && (a == old) != (b == old);
        is_sum && array.range == self.model.variables[variable].range && {
            let [index, term] = [index, if a == old { b } else { a }].map(|operand| builder.operand(operand));
            builder.add_to(array, index, term)
        }
    }

    fn statement(&mut self, builder: &mut Builder, statement: &Statement) {
        match *statement {
            Statement::Let(reg, ref op) => {
                let value = self.op(builder, reg, op);
                builder.define(reg, value, self.model);
            }
            Statement::Store { variable, index, value } => {
                let (array, sound) = (self.variables[variable], self.model.variables[variable].range);
                let (index, value) = (builder.operand(index), builder.operand(value));
                if !value.range.clamp(sound).within(array.range) {
                    builder.guard(value, array.range, Unbounded::Variable(variable));
                }
                match array.ladder() {
                    Some(ladder) => builder.store_in_ladder(array, ladder, index, value),
                    None => builder.store(array, index, value),
                }
            }
            Statement::When { condition, ref body } => {
                let condition = builder.operand(condition);
                builder.when(condition, |builder| self.block(builder, body));
            }
            Statement::For { counter, first, count, ref body } => {
                let count = builder.operand(count);
                builder.count_up((first, count), cost::straight(self.model, body), |builder, value, _| {
                    builder.define(counter, value, self.model);
                    self.block(builder, body);
                });
            }
            Statement::While { flag, ref body } => {
                let flag = self.variables[flag];
                let raised = |builder: &mut Builder, _| {
                    let flag = builder.load_first(flag);
                    builder.binary_with(Binary::NotEqual, flag, 0)
                };
                let bounds = (0..i64::MAX, cost::straight(self.model, body));
                builder.repeat(bounds, raised, |builder, _, _| self.block(builder, body));
            }
            Statement::Times { count, ref body, ref folds } => self.times(builder, count, body, folds),
            Statement::Sort { variable, ref within } => {
                builder.sort(self.variables[variable], within.start as usize..within.end as usize);
            }
            Statement::Fail { condition, fault, ref values } => {
                let condition = builder.operand(condition);
                builder.when(condition, |builder| {
                    let column = |&value| {
                        let value = builder.operand(value);
                        builder.column(value, Width::I64)
                    };
                    let values: Vec<_> = values.iter().map(column).collect();
                    let reads = [&values[..], &[builder.mask.slot]].concat();
                    builder.emit(Opcode::Impure(None, control::fail(fault, values, builder.mask.slot)), &reads);
                });
            }
            Statement::Mark(mark) => builder.emit(Opcode::Impure(None, control::mark(mark)), &[]),
            Statement::Note { .. } => {}
        }
    }

    fn times(&mut self, builder: &mut Builder, count: Operand, body: &[Statement], folds: &[Fold]) {
        if builder.may_queue(self.model, count) && has_like_passes(self.model, body, folds) {
            return self.like_times(builder, count, body, folds);
        }
        let count = builder.operand(count);
        let totals = builder.count_up((0, count), cost::straight(self.model, body), |builder, _, start| {
            self.block(builder, body);
            let total = |fold: &Fold| {
                let term = builder.operand(fold.term);
                let total = builder.scratch(start, 1, fold.reduction.range(count.range, term.range));
                match fold.reduction {
                    Reduction::Sum => builder.accumulate(total, term),
                    Reduction::Count(value) => {
                        let counts = builder.binary_with(Binary::Equal, term, value);
                        builder.accumulate(total, counts);
                    }
                    Reduction::LastNonZero => {
                        let counts = builder.binary_with(Binary::NotEqual, term, 0);
                        builder.when(counts, |builder| builder.store_first(total, term));
                    }
                }
                total
            };
            folds.iter().map(total).collect::<Vec<_>>()
        });
        for (fold, total) in folds.iter().zip(totals.into_iter().flatten()) {
            let value = builder.load_first(total);
            builder.define(fold.result, value, self.model);
        }
    }

    fn like_times(&mut self, builder: &mut Builder, count: Operand, body: &[Statement], folds: &[Fold]) {
        let (operations, work) = (cost::likely(self.model, body).min(1 << 32), cost::straight(self.model, body));
        let (count, pass) = (builder.operand(count), Pass { operations, totals: folds.len() as u64, work });
        let totals = builder.sum_over_like(count, pass, &mut |builder| {
            self.block(builder, body);
            let term = |fold: &Fold| match (builder.operand(fold.term), fold.reduction) {
                (term, Reduction::Count(value)) => builder.binary_with(Binary::Equal, term, value),
                (term, _) => term,
            };
            folds.iter().map(term).collect()
        });
        folds.iter().zip(totals).for_each(|(fold, total)| builder.define(fold.result, total, self.model));
    }

    fn op(&mut self, builder: &mut Builder, reg: Reg, op: &Op) -> Vector {
        match *op {
            Op::Binary(op, a, b) => {
                let [a, b] = [a, b].map(|operand| builder.operand(operand));
                builder.binary_within(op, a, b, self.model.range(Operand::Reg(reg)))
            }
            Op::Select(condition, a, b) => {
                let [condition, a, b] = [condition, a, b].map(|operand| builder.operand(operand));
                builder.select(condition, a, b)
            }
            Op::Lookup(ref table, index) => {
                let index = builder.operand(index);
                builder.lookup(table, index)
            }
            Op::Bucket(ref bounds, key) => {
                let key = builder.operand(key);
                builder.bucket(bounds, key)
            }
            Op::Roll(ref pool) => Roller::new(self.model, self.assumptions, builder, reg, pool).roll(builder),
            Op::Load(variable, index) => {
                let index = builder.operand(index);
                builder.load(self.variables[variable], index)
            }
            Op::Nth { variable, ref within, equal, rank } => {
                let [equal, rank] = [equal, rank].map(|operand| builder.operand(operand));
                builder.nth(self.variables[variable], within.start as usize..within.end as usize, equal, rank)
            }
            Op::Count { variable, ref within, equal } => {
                let equal = builder.operand(equal);
                builder.count(self.variables[variable], within.start as usize..within.end as usize, equal)
            }
            Op::Among { variable, ref within, rank } => {
                let rank = builder.operand(rank);
                builder.among(self.variables[variable], within.start as usize..within.end as usize, rank)
            }
            Op::Highest(variable, ref within) => {
                builder.highest(self.variables[variable], within.start as usize..within.end as usize)
            }
            Op::Steps => builder.load_first(self.steps),
            Op::Blank(place, range) => builder.blank(place, range),
            Op::Observe => builder.constant(0),
            Op::Choose(ref choice) => self.op(builder, reg, &Op::Roll(choice.die().into())),
        }
    }

    /// Tallies the measures that are partners, if any are.
    pub fn partners(&self, builder: &mut Builder) {
        let (cpu, staged) = (builder.cpu, BTreeSet::from_iter(tally::pairs(self.model).flatten()));
        for &index in &staged {
            let Measure { numerator, denominator, given, .. } = self.model.measures[index];
            let [numerator, denominator, given] = [numerator, denominator, given].map(|it| builder.operand(it));
            let given = builder.confine(given);
            let mask = builder.column(given, Width::I8);
            if let Some(denominator) = denominator.range.constant() {
                let width = Width::of(numerator.range);
                let slots = [builder.column(numerator, width), mask];
                let kernel = by_width!(width, T => control::stage::<T>(cpu, index, slots, denominator));
                builder.emit(Opcode::Impure(None, kernel), &slots);
            } else {
                let slots = [builder.column(numerator, Width::I64), builder.column(denominator, Width::I64), mask];
                builder.emit(Opcode::Impure(None, control::stage_fractions(cpu, index, slots)), &slots);
            }
        }
        if !staged.is_empty() {
            builder.emit(Opcode::Impure(None, control::tally_jointly(cpu)), &[]);
        }
    }

    /// Tallies the `index`th measure.
    pub fn measure(&self, builder: &mut Builder, index: usize, measure: &Measure) {
        let [numerator, denominator, given] =
            [measure.numerator, measure.denominator, measure.given].map(|operand| builder.operand(operand));
        let is_chance = measure.statistic == Statistic::Chance;
        let numerator = builder.narrow(numerator, if is_chance { Range::TRUTH } else { Range::ALL });
        builder.when(given, |builder| {
            let (cpu, mask) = (builder.cpu, builder.mask.slot);
            if let Some(coding) = Coding::of(self.model, measure) {
                let denominator = builder.narrow(denominator, coding.denominators);
                let which = builder.binary_with(Binary::Subtract, denominator, coding.denominators.low);
                let scaled = builder.binary_with(Binary::Multiply, numerator, coding.radix());
                let code = builder.binary(Binary::Add, scaled, which);
                let width = Width::of(code.range);
                let slots = [builder.column(code, width), mask];
                let kernel = by_width!(width, T => control::tally::<T>(cpu, index, slots, code.range));
                builder.emit(Opcode::Impure(None, kernel), &slots);
            } else {
                let slots = [builder.column(numerator, Width::I64), builder.column(denominator, Width::I64), mask];
                builder.emit(Opcode::Impure(None, control::tally_fractions(cpu, index, slots)), &slots);
            }
        });
    }
}
