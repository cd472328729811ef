//! How many trials a quick roll can afford. Its dice are counted in a few trials, never timed.

use crate::{
    diagnostic::Result,
    model::{Model, Observer, Op, Statement, interpret, walk},
    simulate::{Seed, Thrower},
};

/// The dice of all the trials: a few seconds' worth.
const MOST_DICE: u64 = 500_000_000;
/// An exploding die counts for this many, since trials that run side by side all wait for the longest.
const EXPLODING: u64 = 16;
const FEWEST_TRIALS: u64 = 100;
/// The count ends after so many trials, or after the trial that passes so many dice.
const PILOT_TRIALS: u64 = 16;
const PILOT_DICE: u64 = 1 << 22;

struct Counter {
    thrower: Thrower,
    dice: u64,
}

impl Observer for Counter {
    fn throw(&mut self, sides: i64) -> i64 {
        self.dice += 1;
        self.thrower.throw(sides)
    }
}

/// The `usual` trials of a roll, or fewer, with one digit, if each has very many dice.
pub(super) fn affordable_trials(model: &Model, usual: u64) -> Result<u64> {
    let (mut counter, mut trials) = (Counter { thrower: Thrower::new(Seed::new(0, ["a pilot"])), dice: 0 }, 0);
    while trials < PILOT_TRIALS && counter.dice < PILOT_DICE {
        interpret(model, &mut counter)?;
        trials += 1;
    }
    let (dice, mut explodes) = (counter.dice / trials, false);
    walk(&model.finish, &mut |statement| {
        explodes |= matches!(statement, Statement::Let(_, Op::Roll(pool)) if pool.die.explode.is_some());
    });
    let affordable = (MOST_DICE / (dice * if explodes { EXPLODING } else { 1 }).max(1)).max(FEWEST_TRIALS);
    Ok((affordable - affordable % 10_u64.pow(affordable.ilog10())).min(usual))
}
