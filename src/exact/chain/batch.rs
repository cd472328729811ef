//! Which measures can be answered from one graph of states.

use super::readout::{Finish, Query};
use crate::{
    arrange::Arrange,
    exact::{
        explore::{Forgetting, Slice},
        program::{Program, Slot},
    },
    model::{Chain, Operand},
};

pub struct Batch<'a> {
    pub program: &'a Program<'a>,
    pub chain: &'a Chain,
    pub queries: Vec<Query>,
    /// The checks of the finish that must pass for the queries to have answers.
    pub checks: Vec<Operand>,
    /// The elements that the queries and checks read at the end, ascending.
    pub ending: Vec<Slot>,
    pub slice: Slice,
    pub forgetting: Forgetting,
    /// Whether the ending has an element without bounds that has no say in when the trial ends.
    pub is_unbounded: bool,
    /// Such an element of an accumulator, if the queries need only its mean and deviation: it may be the edges' reward.
    pub reward: Option<Slot>,
}

impl<'a> Batch<'a> {
    /// The smallest first, and last one with no queries, which looks for faults if no other could.
    pub fn all(program: &'a Program<'a>, chain: &'a Chain) -> Vec<Self> {
        let (core, mut batches) = (Slice::new(program, &[]), Vec::<Self>::new());
        for (measure, checks) in program.checks_by_measure().into_iter().enumerate() {
            let batch = Self::new(program, chain, &core, Some(Query::new(program, measure)), checks);
            match batches.iter_mut().find(|other| other.has_states_of(&batch)) {
                Some(other) => other.merge(batch),
                None => batches.push(batch),
            }
        }
        batches.arrange_by_key(|batch| batch.slice.elements.count_ones(..));
        batches.push(Self::new(program, chain, &core, None, Vec::new()));
        batches
    }

    /// The `core` is the slice that every batch needs.
    fn new(
        program: &'a Program<'a>,
        chain: &'a Chain,
        core: &Slice,
        query: Option<Query>,
        checks: Vec<Operand>,
    ) -> Self {
        let checked = Finish::new(program, &checks, &[]);
        let is_unbounded = |&slot: &Slot| !core.elements[slot] && program.variable_at(slot).range.is_unbounded();
        let reward = query.as_ref().and_then(|query| {
            let is_timed = chain.limit.is_some() || checked.reads_steps || query.finish.reads_steps;
            let suits = |&slot: &Slot| checked.elements().all(|other| other != slot) && query.is_linear(program, slot);
            query
                .finish
                .elements()
                .filter(is_unbounded)
                .find(|slot| !is_timed && program.variable_at(*slot).is_accumulator && suits(slot))
        });
        let mut ending: Vec<Slot> = query.iter().flat_map(|q| q.finish.elements()).chain(checked.elements()).collect();
        ending.sort_unstable();
        ending.dedup();
        let (slice, forgetting) = (Slice::new(program, &ending), Forgetting::new(program, &ending));
        let (queries, is_unbounded) = (query.into_iter().collect(), ending.iter().any(is_unbounded));
        Self { program, chain, queries, checks, ending, slice, forgetting, is_unbounded, reward }
    }

    fn has_states_of(&self, other: &Self) -> bool {
        self.slice.elements == other.slice.elements
            && self.forgetting == other.forgetting
            && self.reward == other.reward
    }

    fn merge(&mut self, other: Self) {
        self.queries.extend(other.queries);
        self.checks.extend(other.checks);
        self.is_unbounded |= other.is_unbounded;
        self.ending.extend(other.ending);
        self.ending.sort_unstable();
        self.ending.dedup();
    }

    /// Whether it tells apart all the states that `other` does, and so cannot fit if `other` did not.
    pub fn is_at_least(&self, other: &Self) -> bool {
        other.slice.elements.is_subset(&self.slice.elements)
            && self.forgetting.is_within(&other.forgetting)
            && self.reward.is_none_or(|slot| other.reward == Some(slot) || !other.slice.elements[slot])
    }
}
