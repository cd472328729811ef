//! Branches, loops and guards, as instructions.

use super::builder::{Array, Builder, Instruction, Opcode, Vector};
use crate::{
    model::{Binary, Range},
    simulate::{
        assume::Unbounded,
        lanes::{Width, by_width},
        machine::{arithmetic, control},
    },
};

/// Where a loop starts among the instructions.
#[derive(Clone, Copy)]
pub struct LoopStart(usize);

impl Builder {
    /// Builds `body` to run where `condition` holds, and only if it holds somewhere. `None` if it never can.
    pub fn when<R>(&mut self, condition: Vector, body: impl FnOnce(&mut Self) -> R) -> Option<R> {
        if let Some(constant) = condition.range.constant() {
            return (constant != 0).then(|| body(self));
        }
        let test = if condition.slot.scalar { condition } else { self.confine(condition) };
        self.emit(Opcode::Skip(control::skip(self.cpu, test.slot)), &[test.slot]);
        let mask = if test.slot.scalar { self.mask } else { test };
        let result = self.scoped(mask, body);
        self.emit(Opcode::End, &[]);
        Some(result)
    }

    /// Builds `body` to run under `mask`, of which some lane must be set.
    pub fn scoped<R>(&mut self, mask: Vector, body: impl FnOnce(&mut Self) -> R) -> R {
        let scope = self.open.len();
        self.open.push(true);
        let outer = std::mem::replace(&mut self.mask, Vector { confined: Some(scope), ..mask });
        let result = body(self);
        (self.mask, self.open[scope]) = (outer, false);
        result
    }

    /// Builds a loop whose counter goes up through `passes` at most, each costing `work`. A lane takes part while
    /// `test` holds, which must not hold again once it has failed. Both closures are given the counter.
    pub fn repeat<R>(
        &mut self,
        (passes, work): (std::ops::Range<i64>, u64),
        test: impl FnOnce(&mut Self, Vector) -> Vector,
        body: impl FnOnce(&mut Self, Vector, LoopStart) -> R,
    ) -> Option<R> {
        if passes.is_empty() {
            return None;
        }
        let (start, first) = (LoopStart(self.instructions.len()), passes.start);
        let slot = self.scalar([], Range::ALL, move |[]| first).slot;
        let counter = self.value(slot, Range::new(first, passes.end - 1));
        self.emit(Opcode::Head, &[]);
        let result = self.scoped(self.mask, |builder| {
            let condition = test(builder, counter);
            builder.when(condition, |builder| {
                let result = body(builder, counter, start);
                builder.emit(Opcode::Repeat(control::repeat(slot, passes.end, work)), &[slot]);
                result
            })
        });
        if result.is_none() {
            self.instructions.truncate(start.0);
        }
        result
    }

    /// A scratch array for a loop to fill. Its first element is 0 when the loop starts.
    pub fn scratch(&mut self, LoopStart(start): LoopStart, len: usize, range: Range) -> Array {
        let (array, zero) = (self.new_array(len, range), self.constant(0));
        let kernel = by_width!(array.width(), T => arithmetic::fill::<T>(self.cpu, [array.at.slot, zero.slot]));
        self.instructions
            .insert(start, Instruction { opcode: Opcode::Write(array.at.slot, None, kernel), reads: vec![] });
        array
    }

    /// Checks that `value` is within what is `assumed` of `source`.
    pub fn guard(&mut self, value: Vector, assumed: Range, source: Unbounded) {
        if value.range.within(assumed) {
            return;
        }
        let width = Width::of(value.range.union(assumed));
        let slots = [self.input(value, width), self.mask.slot];
        let kernel = by_width!(width, T => control::guard::<T>(self.cpu, slots, assumed, source));
        self.emit(Opcode::Impure(None, kernel), &slots);
    }

    /// Builds a loop that each lane passes through `count` times, with a counter that goes up from `first`.
    pub fn count_up<R>(
        &mut self,
        (first, count): (i64, Vector),
        work: u64,
        body: impl FnOnce(&mut Self, Vector, LoopStart) -> R,
    ) -> Option<R> {
        let end = self.binary_with(Binary::Add, count, first);
        self.repeat((first..end.range.high, work), |builder, counter| builder.binary(Binary::Less, counter, end), body)
    }
}
