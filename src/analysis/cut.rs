//! What the engines show, in passing, of the trials that a `limit` cuts short.

use super::answer::Evidence;
use crate::{
    results::{Cut, Limit},
    scenario::{Cell, Trial},
    statistics::Count,
};

/// What is known of the chance that a cell's trials are cut short.
#[derive(Clone, Copy, Debug)]
pub(super) struct Unfinished {
    pub limit: Option<Limit>,
    /// The least and most that it can be, if the exact engine solved anything.
    pub bounds: Option<[f64; 2]>,
    pub count: Option<Count>,
}

/// A cell's limit, unless it has none or is a repeat that only ever ends there.
pub(super) fn limit_of(cell: &Cell) -> Option<Limit> {
    match &cell.trial {
        Trial::Fight(fight) => fight.limit.map(Limit::Rounds),
        Trial::Repeat(repeat) => repeat.until.as_ref().and(repeat.limit).map(Limit::Steps),
        Trial::Roll => None,
    }
}

impl Unfinished {
    pub fn new(limit: Option<Limit>, evidence: &Evidence) -> Self {
        let solution = evidence.solution.as_ref().filter(|solution| solution.figures.iter().any(Result::is_ok));
        let bounds = solution.map(|solution| if limit.is_some() { solution.unfinished } else { [0.0; 2] });
        Self { limit, bounds, count: evidence.simulation.as_ref().map(|simulation| simulation.unfinished()) }
    }

    pub fn exact(&self) -> Option<f64> {
        self.bounds.filter(|[least, most]| most - least <= 1e-14 * least).map(|[least, _]| least)
    }

    pub fn may_matter(&self) -> bool {
        let most = self.bounds.map_or(1.0, |[_, most]| most);
        let seen = self.exact().or(self.count.map(Count::share));
        self.limit.is_some() && Cut::matters(most) && seen.is_none_or(Cut::matters)
    }
}
