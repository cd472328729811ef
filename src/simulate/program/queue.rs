//! Sums over a loop whose passes are all alike, so that a few lanes with many passes do not hold up the rest.

use rustc_hash::FxHashSet;

use super::builder::{Builder, Opcode, SlotKind, Vector};
use crate::{
    model::{Binary, Fold, Model, Op, Operand, Range, Reduction, Statement, walk},
    simulate::{
        lanes::{MOST_LANES, Width, by_index_width, by_width},
        machine::{
            arithmetic,
            queue::{self, Pass},
        },
    },
};

/// The counts of all the lanes must add up within 32 bits.
const MOST_PASSES: i64 = (i32::MAX as usize / MOST_LANES) as i64;

/// Whether a `times` only adds up terms that rest on nothing from outside it, and that cannot pass 64 bits.
pub fn has_like_passes(model: &Model, body: &[Statement], folds: &[Fold]) -> bool {
    let (mut own, mut read, mut reads_state) = (FxHashSet::default(), Vec::new(), false);
    walk(body, &mut |statement| {
        statement.operands(|operand| read.extend(operand.reg()));
        reads_state |= statement.read().is_some() || matches!(statement, Statement::Let(_, Op::Steps));
        match statement {
            Statement::Let(reg, _) | Statement::For { counter: reg, .. } => own.extend([*reg]),
            Statement::Times { folds, .. } => own.extend(folds.iter().map(|fold| fold.result)),
            _ => {}
        }
    });
    let is_plain_sum = |fold: &Fold| {
        let range = model.range(Operand::Reg(fold.result));
        fold.reduction != Reduction::LastNonZero && range.low > i64::MIN && range.high < i64::MAX
    };
    let mut read = read.into_iter().chain(folds.iter().filter_map(|fold| fold.term.reg()));
    !reads_state && folds.iter().all(is_plain_sum) && read.all(|reg| own.contains(&reg))
}

impl Builder {
    /// Whether a loop of `count` like passes may be uneven enough for a queue.
    pub fn may_queue(&self, model: &Model, count: Operand) -> bool {
        const FEW_PASSES: i64 = 8;
        let is_uneven = self.is_packed || count.reg().is_some();
        is_uneven && !self.is_queued && (FEW_PASSES..=MOST_PASSES).contains(&model.range(count).high)
    }

    /// The sums of `terms` over a loop of `count` passes, each costing `work`.
    pub fn sum_over(
        &mut self,
        count: Vector,
        work: u64,
        terms: impl FnOnce(&mut Self, Vector) -> Vec<Vector>,
    ) -> Option<Vec<Vector>> {
        let totals = self.count_up((0, count), work, |builder, pass, start| {
            let terms = terms(builder, pass);
            Vec::from_iter(terms.into_iter().map(|term| {
                let total = builder.scratch(start, 1, Reduction::Sum.range(count.range, term.range));
                builder.accumulate(total, term);
                total
            }))
        });
        Some(totals?.into_iter().map(|total| self.load_first(total)).collect())
    }

    /// [`Self::sum_over`] for `terms` that read nothing from outside. Each time, it runs as a loop or from a queue,
    /// whichever the counts make quicker.
    pub fn sum_over_like(
        &mut self,
        count: Vector,
        pass: Pass,
        terms: &mut dyn FnMut(&mut Self) -> Vec<Vector>,
    ) -> Vec<Vector> {
        let zero = self.constant(0);
        let needs_any = self.binary(Binary::Less, zero, count);
        let (batches, width) = (self.slot(SlotKind::Scalar(0)), Width::of_index(count.range));
        self.emit(Opcode::Impure(None, arithmetic::scalar(batches, [], |[]| 0)), &[]);
        self.when(needs_any, |builder| {
            let slots = [batches, builder.column(count, width), builder.mask.slot];
            let plan = by_index_width!(width, T => queue::plan::<T>(builder.cpu, slots, pass, builder.lanes));
            builder.emit(Opcode::Impure(None, plan), &slots[1..]);
        });
        let batches = self.value(batches, Range::new(0, i64::MAX));
        let is_looped = self.binary_with(Binary::Equal, batches, 0);
        let looped = self.when(is_looped, |builder| builder.sum_over(count, pass.work, |builder, _| terms(builder)));
        let Some(looped) = looped.flatten() else { return vec![zero; pass.totals as usize] };
        let is_queued = self.binary_with(Binary::NotEqual, batches, 0);
        let queued = self.when(is_queued, |builder| builder.sum_over_queue(count, batches, terms));
        let either = looped.into_iter().zip(queued.into_iter().flatten());
        either.map(|(looped, queued)| self.select(is_looped, looped, queued)).collect()
    }

    fn sum_over_queue(
        &mut self,
        count: Vector,
        batches: Vector,
        terms: &mut dyn FnMut(&mut Self) -> Vec<Vector>,
    ) -> Vec<Vector> {
        let totals = self.count_up((0, batches), 0, |builder, _, start| {
            let mask = builder.new_column(Width::I8);
            builder.emit(Opcode::Impure(Some(mask), queue::enter(mask, builder.lanes)), &[]);
            let totals = builder.in_queue(Vector { slot: mask, ..builder.mask }, |builder| {
                let terms = terms(builder);
                Vec::from_iter(terms.into_iter().map(|term| {
                    let total = builder.scratch(start, 1, Reduction::Sum.range(count.range, term.range));
                    let (cpu, width) = (builder.cpu, total.width());
                    let slots = [builder.new_column(width), builder.column(term, width)];
                    builder.emit(
                        Opcode::Compute(slots[0], by_width!(width, T => queue::run_up::<T>(cpu, slots))),
                        &slots[1..],
                    );
                    let share_out = by_width!(width, T => queue::share_out::<T>(total.at, slots[0]));
                    builder.emit(Opcode::Write(total.at.slot, Some(0), share_out), &slots[..1]);
                    total
                }))
            });
            builder.emit(Opcode::Impure(None, queue::leave()), &[]);
            totals
        });
        totals.into_iter().flatten().map(|total| self.load_first(total)).collect()
    }
}
