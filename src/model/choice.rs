//! Choices, and what a way of choosing looks like to a model.
//!
//! An event in which something is chosen starts with [`Op::Observe`](super::Op::Observe). The chooser knows every
//! variable as it was there, and the operands that the choice lists. No register that is set before that point is read
//! after it, other than by a choice, so that is all there is to know. Nothing that lasts is stored between the two.

use index_vec::IndexVec;

use super::{Faces, Operand, Pool, VariableId};

index_vec::define_index_type! {
    /// A place in the code at which a choice is made. One choice may have several.
    pub struct Site = u32;
}

/// Picks an option, counting from 0. Until a policy takes its place, each is as likely.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Choice {
    pub site: Site,
    /// At least 2.
    pub options: u32,
    /// The start of its event.
    pub event: Operand,
    /// Each means something wherever the choice is made. They include all that an earlier choice of the event knew and chose.
    pub known: Vec<Operand>,
}

impl Choice {
    /// The die that stands in for it.
    pub fn die(&self) -> Pool<Operand> {
        Pool::plain(Operand::Const(1), Faces::Listed((0..self.options.into()).collect()))
    }
}

/// One thing that a chooser knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clue {
    /// By its place in [`Choice::known`].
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
