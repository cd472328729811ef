//! Letting the count of steps go round, so that a rule for the first round or for every third leaves a chain finite.
//!
//! From some horizon on, the ranges settle every comparison with the count, and it shows only through remainders.
//! Then the code repeats itself with the least common multiple of their divisors as its period. Horizons are tried in
//! a geometric series, each for a pass over the program.

use std::{iter, ops::Range};

use num_integer::Integer;

use super::code::{Code, Instruction};
use crate::{
    exact::{
        growth::{Growth, Growths},
        program::Program,
    },
    model::{Binary, Op, Operand},
};

/// The latest horizon, and the greatest divisor, that are tried.
const LATEST: i64 = 1 << 20;

/// A range such that the code cannot tell the count at its end from that at its start.
pub fn find_cycle(program: &Program, code: &Code) -> Range<i64> {
    let reads_steps =
        |i: &Instruction| matches!(i, Instruction::Load(_, from, _) if from.slots.start == program.steps_slot());
    if !code.instructions.iter().any(reads_steps) {
        return 0..1;
    }
    let horizons = iter::successors(Some(1), |&horizon: &i64| Some(horizon + (horizon / 2).max(1)));
    let cycle = |horizon| Some(horizon..horizon + period_from(program, code, horizon)?);
    horizons.take_while(|&horizon| horizon <= LATEST).find_map(cycle).unwrap_or(0..i64::MAX)
}

/// The period with which the code repeats itself from `horizon` on, if it can be shown to.
fn period_from(program: &Program, code: &Code, horizon: i64) -> Option<i64> {
    let (ranges, mut period) = (program.ranges_after(horizon), 1_i64);
    let growths = Growths::new(program, program.steps_slot(), |reg, growths| match program[reg].pure() {
        Some(_) if ranges[reg].constant().is_some() => true,
        Some(&Op::Select(condition, a, b)) => {
            let chosen = condition.range(&ranges.raw).constant().map(|holds| if holds != 0 { a } else { b });
            chosen.is_some_and(|chosen| growths.of(chosen) == Growth::None)
        }
        Some(&Op::Binary(Binary::Remainder, a, Operand::Const(divisor @ 1..=LATEST)))
            if growths.of(a) == Growth::Linear && period <= LATEST =>
        {
            period = period.lcm(&divisor);
            true
        }
        _ => false,
    });
    let mut deciding = code.instructions.iter().flat_map(|instruction| code.decides_by(program, instruction));
    deciding.all(|operand| growths.of(operand) == Growth::None).then_some(period)
}
