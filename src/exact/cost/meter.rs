//! How much the engine may spend on one model, and the count of what it has spent.

use std::cell::Cell;

use super::price::Work;
use crate::{
    cancel::Cancel,
    diagnostic::Diagnostic,
    exact::answer::{Attempt, Declined, Halt},
    limits,
    model::{Model, Op, Statement, walk},
};

/// The allowance that all cells of a file share.
const FILE_ALLOWANCE: u64 = 15_000_000;
/// What any measure may spend, however much has been wasted on the others.
const LEAST_ALLOWANCE: u64 = 50_000;
/// Simulated operations that earn a unit of allowance. The simulator does many of them at once.
const SIMULATED_PER_UNIT: u64 = 64;
/// Work that is forecast to succeed may be this many times the allowance earned: about as long as the simulation.
const FORECAST_PER_EARNED: u64 = 8;

/// What one model may cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    states: usize,
    /// The most that a forecast can be granted.
    work: u64,
    /// What may be spent without a forecast.
    allowance: u64,
    trials: u64,
}

impl Budget {
    /// For when there is no simulation to fall back on.
    pub const ALONE: Self = Self {
        states: limits::EXACT_STATES_ALONE,
        work: limits::EXACT_WORK_ALONE,
        allowance: limits::EXACT_WORK_ALONE,
        trials: 0,
    };

    /// For one of a file's `cells`, each of which is also simulated `trials` times.
    pub fn beside(trials: u64, cells: usize) -> Self {
        let allowance = FILE_ALLOWANCE / cells.max(1) as u64;
        Self { states: limits::EXACT_STATES_BESIDE, work: limits::EXACT_WORK_BESIDE, allowance, trials }
    }

    /// This much `work` for each measure, whatever is forecast.
    pub fn of(work: u64) -> Self {
        let allowance = work.max(LEAST_ALLOWANCE);
        Self { states: limits::EXACT_STATES_BESIDE, work: allowance, allowance, trials: 0 }
    }
}

/// Counts the work of one attempt after another against a [`Budget`].
pub struct Meter {
    budget: Budget,
    /// What is left of the allowance after the attempts that failed.
    allowance: Cell<u64>,
    spent: Cell<u64>,
    /// The value of `spent` at which the present attempt must stop.
    limit: Cell<u64>,
    cancel: Cancel,
}

impl Meter {
    /// For a model that takes the simulator this many `operations` a trial.
    pub fn new(budget: Budget, operations: u64, cancel: Cancel) -> Self {
        let earned = budget.trials.saturating_mul(operations) / SIMULATED_PER_UNIT;
        let work = earned.saturating_mul(FORECAST_PER_EARNED).clamp(budget.work, limits::EXACT_WORK_ALONE);
        let allowance = Cell::new(budget.allowance.saturating_add(earned).clamp(LEAST_ALLOWANCE, work));
        Self { budget: Budget { work, ..budget }, limit: allowance.clone(), allowance, spent: Cell::new(0), cancel }
    }

    /// Starts an attempt, with the allowance to spend.
    pub fn begin(&self) {
        self.spent.set(0);
        self.limit.set(self.allowance.get());
    }

    /// Ends the present attempt. If it was declined, what it spent comes out of the allowance.
    pub fn conclude<T>(&self, outcome: Attempt<T>) -> Result<Result<T, Declined>, Diagnostic> {
        match outcome {
            Ok(found) => Ok(Ok(found)),
            Err(Halt::Declined(reason)) => {
                self.allowance.update(|left| left.saturating_sub(self.spent.get()).max(LEAST_ALLOWANCE));
                Ok(Err(reason))
            }
            Err(Halt::Fault(fault)) => Err(fault),
            Err(Halt::Forgot(_)) => unreachable!("a chain is tried again until it forgets nothing that it needs"),
        }
    }

    /// Lets the present attempt spend `margin` times a `forecast` more, if the forecast is within the budget.
    pub fn grant(&self, forecast: f64, margin: f64) -> bool {
        let fits = forecast <= self.budget.work as f64;
        if fits {
            self.limit.update(|limit| limit.max(self.spent.get() + ((forecast * margin) as u64).min(self.budget.work)));
        }
        fits
    }

    /// Lets the present attempt spend about as long as the simulation, on work that no forecast can judge.
    pub fn extend(&self) {
        self.grant(self.allowance.get().saturating_mul(FORECAST_PER_EARNED).min(self.budget.work) as f64, 1.0);
    }

    /// Pays for `work` before it is done.
    #[inline]
    pub fn charge(&self, work: Work) -> Result<(), Declined> {
        /// About a fiftieth of a second.
        const NOTED_EVERY: u64 = 1 << 24;
        self.afford(work)?;
        let before = self.spent.replace(self.spent.get() + work.0);
        if before ^ self.spent.get() >= NOTED_EVERY {
            self.cancel.note_exact_work(self.spent.get());
        }
        Ok(())
    }

    /// Declines if `work`, which is still to be paid for, will not fit or is no longer wanted.
    #[inline]
    pub fn afford(&self, work: Work) -> Result<(), Declined> {
        if work.0 > self.limit.get() - self.spent.get() || self.cancel.is_cancelled() {
            Err(Declined::Work)
        } else {
            Ok(())
        }
    }

    /// Declines if this many states may not be held at once.
    #[inline]
    pub fn hold(&self, states: usize) -> Result<(), Declined> {
        if states > self.budget.states { Err(Declined::States) } else { Ok(()) }
    }

    pub fn most_states(&self) -> usize {
        self.budget.states
    }

    pub fn spent(&self) -> Work {
        Work(self.spent.get())
    }
}

/// A low estimate of the operations in one simulated trial.
pub fn simulated_operations(model: &Model) -> u64 {
    let mut work = 0;
    for block in model.chain.iter().map(|chain| &chain.step).chain([&model.finish]) {
        walk(block, &mut |statement| {
            work += match statement {
                Statement::Let(_, Op::Roll(pool)) => 2 * model.range(pool.count).low.clamp(1, limits::POOL_DICE) as u64,
                _ => 1,
            }
        });
    }
    work
}
