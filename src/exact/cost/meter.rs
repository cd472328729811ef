//! The count of what the engine has spent on one model.

use std::cell::Cell;

use super::{
    budget::{Budget, LEAST_ALLOWANCE},
    memory::{Tenancy, UNASKED},
    price::Work,
};
use crate::{
    cancel::Cancel,
    diagnostic::Diagnostic,
    exact::answer::{Attempt, Declined, Halt},
};

/// Work that is forecast to take up to this many times as long as the simulation is tried for as long as that takes.
const DOUBT: f64 = 10.0;
/// Work that no forecast can judge may take this many times the allowance.
const UNJUDGED: u64 = 8;

/// Counts the work of one attempt after another against a [`Budget`].
pub struct Meter {
    budget: Budget,
    /// What is left of the allowance, and of the simulation's time, after the attempts that failed.
    allowance: Cell<u64>,
    pace: Cell<u64>,
    spent: Cell<u64>,
    /// The value of `spent` at which the present attempt must stop.
    limit: Cell<u64>,
    /// Whether the present attempt was last forecast to fit [`Budget::ALONE`].
    fits_alone: Cell<bool>,
    /// The states of the graph at hand, and how many the thread has room for.
    kept: Cell<usize>,
    room: Cell<usize>,
    tenancy: Tenancy,
    cancel: Cancel,
}

impl Meter {
    pub fn new(budget: Budget, cancel: Cancel) -> Self {
        let (allowance, pace) = (Cell::new(budget.allowance), Cell::new(budget.pace.unwrap_or(0)));
        let ((spent, fits_alone, kept), room, tenancy) = (Default::default(), Cell::new(UNASKED), Tenancy::begin());
        Self { budget, limit: allowance.clone(), allowance, pace, spent, fits_alone, kept, room, tenancy, cancel }
    }

    /// Starts an attempt, with the allowance to spend.
    pub fn begin(&self) {
        self.spent.set(0);
        self.limit.set(self.allowance.get());
        self.fits_alone.set(false);
        self.kept.set(0);
    }

    /// Ends the present attempt. If it was declined, what it spent comes out of the allowance.
    pub fn conclude<T>(&self, outcome: Attempt<T>) -> Result<Result<T, Declined>, Diagnostic> {
        match outcome {
            Ok(found) => Ok(Ok(found)),
            Err(Halt::Declined(reason)) => {
                self.allowance.update(|left| left.saturating_sub(self.spent.get()).max(LEAST_ALLOWANCE));
                self.pace.update(|left| left.saturating_sub(self.spent.get()));
                let wants_time = self.fits_alone.get() && self.budget.pace.is_some() && reason != Declined::Tail;
                Ok(Err(if wants_time { Declined::Time } else { reason }))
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

    /// As [`Self::grant`], for all that is left of the attempt, which is to hold so many `states`. Says whether anything
    /// was granted.
    pub fn fund(&self, work: f64, states: f64, margin: f64) -> bool {
        self.fits_alone.set(work <= Budget::ALONE.work as f64 && states <= Budget::ALONE.states as f64);
        let is_near = self.keep_pace(work, states);
        (states <= self.budget.states as f64 && self.grant(work, margin)) || is_near
    }

    /// A forecast may be too high, so one that comes near to fitting gets as long as the simulation takes.
    pub fn keep_pace(&self, work: f64, states: f64) -> bool {
        let is_near = work <= DOUBT * self.pace.get() as f64 && states <= DOUBT * self.budget.states as f64;
        if is_near {
            self.limit.update(|limit| limit.max(self.allowance.get() + self.pace.get()));
        }
        is_near
    }

    /// The last forecast has proved too low, and there is no better.
    pub fn withdraw_forecast(&self) {
        self.fits_alone.set(false);
    }

    /// Whether no simulation stands by.
    pub fn is_alone(&self) -> bool {
        self.budget == Budget::ALONE
    }

    /// Lets the present attempt spend about as long as the simulation, on work that no forecast can judge.
    pub fn extend(&self) {
        let work = self.allowance.get().saturating_mul(UNJUDGED).max(self.pace.get());
        self.grant(work.min(self.budget.work) as f64, 1.0);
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

    /// Declines if this many states may not be held at once, beside those that are [kept](Self::keep). It may wait for
    /// other threads to make room.
    #[inline]
    pub fn hold(&self, states: usize) -> Result<(), Declined> {
        let all = states.saturating_add(self.kept.get());
        if states > self.budget.states || all > Budget::ALONE.states {
            return Err(Declined::States);
        }
        if all > self.room.get() {
            self.room.set(self.tenancy.make_room(all, &self.cancel)?);
        }
        Ok(())
    }

    /// As [`Self::hold`], for the graph that the rest of the attempt works on.
    pub fn keep(&self, states: usize) -> Result<(), Declined> {
        self.kept.set(0);
        self.hold(states).map(|()| self.kept.set(states))
    }

    pub fn most_states(&self) -> usize {
        self.budget.states
    }

    pub fn spent(&self) -> Work {
        Work(self.spent.get())
    }
}
