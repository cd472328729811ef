//! What a way of choosing looks like to a model.

use index_vec::IndexVec;

use super::{Site, VariableId};

/// One thing that a chooser knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clue {
    /// By its place in [`Choice::known`](super::Choice::known).
    Known(usize),
    /// It counts as 0 where the same element of `presence` is 0.
    Element { variable: VariableId, index: u32, presence: Option<VariableId> },
    /// The steps finished. From `start` on they are counted round and round, `period` at a time.
    Steps { start: i64, period: i64 },
}

/// What to do at one site, in each situation that can come up there.
#[derive(Clone, Debug, Default)]
pub struct Decisions {
    pub clues: Vec<Clue>,
    /// For each situation, the value of each clue.
    pub values: Vec<i64>,
    /// For each situation, the option taken.
    pub taken: Vec<u32>,
    /// For each situation, what the measure comes to with each option and best play from then on, apart from what has
    /// been [counted](Policy::counted) already.
    pub worths: Vec<f64>,
}

impl Decisions {
    pub fn len(&self) -> usize {
        self.taken.len()
    }

    pub fn is_empty(&self) -> bool {
        self.taken.is_empty()
    }

    pub fn values_of(&self, situation: usize) -> &[i64] {
        &self.values[situation * self.clues.len()..][..self.clues.len()]
    }

    pub fn worths_of(&self, situation: usize) -> &[f64] {
        let options = self.worths.len() / self.len();
        &self.worths[situation * options..][..options]
    }
}

/// A way of choosing. At a site that has no decisions, the first option is taken.
#[derive(Clone, Debug, Default)]
pub struct Policy {
    pub sites: IndexVec<Site, Decisions>,
    /// A count that no decision depends on, and what each 1 of it adds to the measure.
    pub counted: Option<(Clue, f64)>,
}

/// The measure that play is to make as high, or as low, as it can.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Goal {
    /// A chance or a mean, with no condition.
    pub measure: usize,
    pub is_highest: bool,
}

impl Goal {
    /// What to multiply the measure by, so that more is better.
    pub fn sign(self) -> f64 {
        if self.is_highest { 1.0 } else { -1.0 }
    }
}
