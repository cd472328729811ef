//! The state of the work on one batch.

use super::{
    batch::Batch,
    readout::{Finish, Question},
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
    /// Whether faults and endless trials have been ruled out for the batch at hand.
    pub is_sound: bool,
}

impl Progress {
    /// The questions that have no figure yet.
    pub fn open<'b>(&self, batch: &'b Batch) -> Vec<&'b Question> {
        batch.questions.iter().filter(|question| self.solution.figures[question.measure].is_err()).collect()
    }

    pub fn decline(&mut self, batch: &Batch, reason: Declined) {
        self.open(batch).iter().for_each(|question| self.solution.figures[question.measure] = Err(reason));
    }
}

/// One try at a batch, with one graph.
pub struct Inquiry<'a> {
    pub batch: &'a Batch<'a>,
    pub checks: &'a Finish,
    pub progress: &'a mut Progress,
    pub explorer: Explorer<'a>,
    /// Whether every state that a trial can reach has been expanded.
    pub is_complete: bool,
    /// A bound on the chance of reaching a state that has not been.
    pub unexplored: f64,
}

impl Inquiry<'_> {
    /// Whether the graph is large enough to have shown any fault in the steps.
    pub fn is_searched(&self) -> bool {
        self.is_complete || self.unexplored <= SEARCHED
    }
}
