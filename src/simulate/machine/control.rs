//! Kernels that steer a phase, or record what it found.

use super::{Flow, Halt, Kernel};
use crate::{
    limits,
    model::{FaultId, Range},
    simulate::{
        assume::Unbounded,
        lanes::{Cpu, Lane, Slot, mask, with_inputs},
    },
};

/// Jumps unless `condition`, a mask or a scalar, holds in some lane.
pub fn skip(cpu: Cpu, condition: Slot) -> Kernel {
    kernel!(cpu, i8, |frame| {
        let columns = frame.columns.read();
        if !(if condition.scalar { columns.scalar(condition) != 0 } else { mask::any(columns.column(condition)) }) {
            return Flow::Jump;
        }
    })
}

/// Ends a pass of a loop, which cost `work`, and jumps back unless the counter has reached `end`.
pub fn repeat(counter: Slot, end: i64, work: u64) -> Kernel {
    Box::new(move |frame| {
        let next = frame.columns.scalar(counter) + 1;
        frame.columns.set_scalar(counter, next);
        frame.work += work;
        if frame.work > limits::TRIAL_WORK {
            return frame.halt(Halt::TooMuchWork);
        }
        if next < end { Flow::Jump } else { Flow::Next }
    })
}

/// Halts if an active lane's value is outside what was `assumed` of `source`.
pub fn guard<T: Lane>(cpu: Cpu, [value, mask]: [Slot; 2], assumed: Range, source: Unbounded) -> Kernel {
    let (low, high) = (T::wrap(assumed.low), T::wrap(assumed.high));
    kernel!(cpu, T, |frame| {
        let columns = frame.columns.read();
        let (mut outside, value, mask) = (0, columns.input::<T>(value), columns.column::<i8>(mask));
        with_inputs!(mask.len(); value => for lane in 0..mask.len() {
            outside |= -i8::from((value(lane) < low) | (value(lane) > high)) & mask[lane];
        });
        if outside != 0 {
            return frame.halt(Halt::Outgrown(source));
        }
    })
}

/// Halts with the 64-bit `values` of the first active lane.
pub fn fail(fault: FaultId, values: Vec<Slot>, mask: Slot) -> Kernel {
    Box::new(move |frame| {
        let columns = frame.columns.read();
        let lane = mask::first(columns.column(mask));
        frame.reported = values.iter().map(|&value| columns.column::<i64>(value)[lane]).collect();
        frame.halt(Halt::Fault(fault))
    })
}

pub fn mark(mark: usize) -> Kernel {
    Box::new(move |frame| {
        frame.marks[mark] = true;
        Flow::Next
    })
}

/// Tallies a measure by its codes, which lie in `range`.
pub fn tally<T: Lane>(cpu: Cpu, measure: usize, [values, mask]: [Slot; 2], range: Range) -> Kernel {
    kernel!(cpu, |frame| {
        let columns = frame.columns.read();
        frame.tallies[measure].add::<T>(cpu, columns.column(values), columns.column(mask), range);
    })
}

/// Tallies a measure that has no coding.
pub fn tally_fractions(cpu: Cpu, measure: usize, [numerators, denominators, mask]: [Slot; 3]) -> Kernel {
    kernel!(cpu, |frame| {
        let columns = frame.columns.read();
        frame.tallies[measure].add_fractions(
            cpu,
            columns.column(numerators),
            columns.column(denominators),
            columns.column(mask),
        );
    })
}

/// Stages a partner whose denominator is always the same.
pub fn stage<T: Lane>(cpu: Cpu, measure: usize, [numerators, mask]: [Slot; 2], denominator: i64) -> Kernel {
    kernel!(cpu, |frame| {
        let columns = frame.columns.read();
        frame.stage.set_scaled::<T>(
            measure,
            columns.column(numerators),
            1.0 / denominator as f64,
            columns.column(mask),
        );
    })
}

pub fn stage_fractions(cpu: Cpu, measure: usize, [numerators, denominators, mask]: [Slot; 3]) -> Kernel {
    kernel!(cpu, |frame| {
        let columns = frame.columns.read();
        frame.stage.set_fractions(
            measure,
            [columns.column(numerators), columns.column(denominators)],
            columns.column(mask),
        );
    })
}

/// Tallies all partners, once each has been staged.
pub fn tally_jointly(cpu: Cpu) -> Kernel {
    kernel!(cpu, |frame| {
        frame.joint.add(&frame.stage);
    })
}
