//! What the engine may spend on one model, alone or beside a simulation.

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::{
    limits,
    model::{Model, Observer, interpret},
};

/// The allowance that all cells of a file share.
const FILE_ALLOWANCE: u64 = 15_000_000;
/// What any measure may spend, however much has been wasted on the others.
pub(super) const LEAST_ALLOWANCE: u64 = 50_000;
/// Operations that the simulator, which does many at once, gets through in the time of a unit of work.
const SIMULATED_PER_UNIT: u64 = 8;
/// The share of the simulation's time that is added to the allowance is one in this many.
const EARNED_SHARE: u64 = 16;
/// A state that is held has cost at least this much.
const WORK_PER_STATE: u64 = 100;
/// One trial in this many, and no more than a few, is played out first to see how long the rest will take.
const TRIALS_PER_PILOT: u64 = 5_000;
const MOST_PILOTS: u64 = 8;

/// What one model may cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    pub(super) states: usize,
    /// The most that a forecast can be granted.
    pub(super) work: u64,
    /// What may be spent without a forecast.
    pub(super) allowance: u64,
    /// The work that takes as long as the simulation does on one thread, if there is one to keep pace with.
    pub(super) pace: Option<u64>,
}

impl Budget {
    /// For when there is no simulation to fall back on.
    pub const ALONE: Self = Self {
        states: limits::EXACT_STATES_ALONE,
        work: limits::EXACT_WORK_ALONE,
        allowance: limits::EXACT_WORK_ALONE,
        pace: None,
    };

    /// For one of a file's `cells`, whose model is also `simulated` so many times.
    pub fn beside(simulated: &Model, trials: u64, cells: usize) -> Self {
        let pace = (operations(simulated, trials) / SIMULATED_PER_UNIT).min(limits::EXACT_WORK_ALONE);
        let states = (pace / WORK_PER_STATE).clamp(limits::EXACT_STATES_BESIDE as u64, Self::ALONE.states as u64);
        Self {
            states: states as usize,
            work: pace.max(limits::EXACT_WORK_BESIDE),
            allowance: (FILE_ALLOWANCE / cells.max(1) as u64 + pace / EARNED_SHARE).max(LEAST_ALLOWANCE),
            pace: Some(pace),
        }
    }

    /// This much `work` for each measure, whatever is forecast.
    pub fn of(work: u64) -> Self {
        let allowance = work.max(LEAST_ALLOWANCE);
        Self { states: limits::EXACT_STATES_BESIDE, work: allowance, allowance, pace: None }
    }
}

/// About how many operations some trials take, going by a few that are played with fixed dice.
fn operations(model: &Model, trials: u64) -> u64 {
    let mut pilot = Pilot { dice: Xoshiro256PlusPlus::seed_from_u64(0), operations: 0 };
    let pilots = (trials / TRIALS_PER_PILOT).min(MOST_PILOTS);
    let played = (0..pilots).take_while(|_| interpret(model, &mut pilot).is_ok()).count() as u64;
    // A trial that fails ends the simulation.
    if played < pilots.max(1) { 0 } else { (pilot.operations / pilots).saturating_mul(trials) }
}

struct Pilot {
    dice: Xoshiro256PlusPlus,
    operations: u64,
}

impl Observer for Pilot {
    fn throw(&mut self, sides: i64) -> i64 {
        (self.dice.next_u64() % sides.max(1) as u64) as i64 + 1
    }

    fn ended(&mut self, operations: u64) {
        self.operations += operations;
    }
}
