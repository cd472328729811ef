//! The state of the work on one batch.

use super::{
    batch::Batch,
    readout::{Finish, Query},
};
use crate::exact::{
    answer::{Declined, Solution},
    explore::Explorer,
};

/// Faults are looked for until the chance of the trials that were not followed is below this.
pub const SEARCHED: f64 = 1e-30;

/// What has been found out, over all tries.
pub struct Progress {
    pub solution: Solution,
    /// Whether faults and endless trials have been ruled out for the batch at hand: the steps are
    /// [searched](Solver::is_searched), and the checks of the finish have passed too. No figure is given before that.
    pub is_sound: bool,
}

impl Progress {
    /// The queries that have no figure yet.
    pub fn open<'b>(&self, batch: &'b Batch) -> Vec<&'b Query> {
        batch.queries.iter().filter(|query| self.solution.figures[query.measure].is_err()).collect()
    }

    pub fn decline(&mut self, batch: &Batch, reason: Declined) {
        self.open(batch).iter().for_each(|query| self.solution.figures[query.measure] = Err(reason));
    }
}

/// One try at a batch, with one graph.
pub struct Solver<'a> {
    pub batch: &'a Batch<'a>,
    pub checks: &'a Finish,
    pub progress: &'a mut Progress,
    pub explorer: Explorer<'a>,
    /// Whether every state that a trial can reach has been expanded.
    pub is_complete: bool,
    /// A bound on the chance of reaching a state that has not been.
    pub unexplored: f64,
    /// The chance, so far as it is known, of an explosion or a chain of events that was not followed.
    pub lost: f64,
}

impl Solver<'_> {
    /// Whether the graph is large enough to have shown any fault in the steps.
    pub fn is_searched(&self) -> bool {
        self.is_complete || self.unexplored <= SEARCHED
    }
}
