//! Finds the edges of states.
//!
//! An event reads only a little of the state, and what it changes depends on nothing else. So the outcomes of each
//! run of the code are cached in a decision tree under the values that it read, and other states that agree on those
//! get their edges by applying the same changes. In a duel, an attack is run once for each state of the defender, and
//! every other edge costs about one look-up.

use std::{mem, ops::Range};

use index_vec::{IndexVec, index_vec};

use super::{
    cache::{Cache, Move},
    code::Code,
    forget::Forgetting,
    paths::Paths,
};
use crate::exact::{
    answer::{Attempt, Halt},
    cost::{Meter, price},
    eliminate::Eliminator,
    factor::Interner,
    markov::{Expand, Graph, Stage, State},
    program::Slot,
};

/// A stage whose runs have been cached this often, and reused less, reads too much for caching to pay.
const PROBATION: usize = 2_000;

pub struct Explorer<'a> {
    pub graph: Graph,
    pub code: &'a Code,
    pub meter: &'a Meter,
    /// The slot of an accumulator that is 0 in every state, and whose gains are the rewards of the edges.
    pub reward: Option<Slot>,
    pub paths: Paths<'a>,
    /// The packed values of each state.
    keys: Interner,
    key: Vec<i64>,
    /// The key that the values at hand would have at another stage.
    unchanged: Vec<i64>,
    scratch: Vec<Slot>,
    cache: Cache,
    /// For each stage, how many runs were cached, and how many times one was reused.
    usage: IndexVec<Stage, (usize, usize)>,
}

impl<'a> Explorer<'a> {
    pub fn new(eliminator: Eliminator<'a>, code: &'a Code, forgetting: &Forgetting, reward: Option<Slot>) -> Self {
        let (program, meter, stages) = (eliminator.program, eliminator.meter, code.entries.len());
        let mut keys = Interner::default();
        // Those of `State::LOST`, which no state packs to, and `State::START`, which is stage 0 with no live slots.
        keys.number(&[]);
        keys.number(&[0]);
        Self {
            graph: Graph::new(),
            code,
            meter,
            reward,
            paths: Paths::new(eliminator, code, forgetting.layouts(program, code, reward), forgetting.poison()),
            keys,
            key: Vec::new(),
            unchanged: Vec::new(),
            scratch: program.scratch_slots().collect(),
            cache: Cache::new(stages),
            usage: index_vec![(0, 0); stages],
        }
    }

    pub fn eliminator(&mut self) -> &mut Eliminator<'a> {
        &mut self.paths.eliminator
    }

    /// Its memory, counted in states.
    pub fn size(&self) -> usize {
        let graph = self.keys.size().max(self.graph.edge_count() / price::EDGES_PER_STATE);
        graph + (self.paths.size() + self.cache.size()) / price::CACHED_PER_STATE
    }

    /// Expands states in the order in which they were found, until all are or the [`Self::size`] passes `most`.
    pub fn explore(&mut self, most: usize) -> Attempt<()> {
        let mut state = State::START;
        while state < self.graph.len() && self.size() <= most {
            self.expand(state)?;
            state += 1;
        }
        Ok(())
    }

    /// A state's stage and then its values, by which neighbouring states sort together. One that was added to the
    /// graph by other means has only its stage.
    pub fn rank(&self, stage: Stage, state: State) -> Vec<i64> {
        match state.index() < self.keys.len() {
            true => self.paths.layouts[stage].rank(self.keys.key(state.index())),
            false => vec![stage.raw().into()],
        }
    }

    /// The values of some live `slots` in a state.
    pub fn read(&mut self, state: State, slots: &[Slot]) -> impl Iterator<Item = i64> {
        self.restore(state);
        slots.iter().map(|&slot| self.paths.values[slot])
    }

    /// As [`Self::read`], for values that must not have been forgotten.
    pub fn read_known(&mut self, state: State, slots: &[Slot]) -> Attempt<Vec<i64>> {
        let poison = self.paths.poison;
        self.read(state, slots).map(|value| poison.known(value)).collect()
    }

    pub(super) fn restore(&mut self, state: State) {
        let (stage, values) = (self.graph.stage(state), &mut self.paths.values);
        if stage == Stage::START {
            values.fill(0);
            values[self.paths.eliminator.program.true_slot()] = 1;
        } else if stage == Stage::STEP {
            self.scratch.iter().for_each(|&slot| values[slot] = 0);
        }
        self.reward.into_iter().for_each(|slot| values[slot] = 0);
        self.paths.layouts[stage].unpack(self.keys.key(state.index()), values);
    }

    fn find_edges(&mut self, state: State) -> Attempt<()> {
        self.meter.hold(self.size())?;
        self.restore(state);
        let stage = self.graph.stage(state);
        if let Some(moves) = self.cache.find(stage, &self.paths.values) {
            self.usage[stage].1 += 1;
            return self.apply(state, moves);
        }
        let arrivals = self.paths.from(stage)?;
        self.restore(state);
        let (first_change, moves) = (self.cache.changes.len(), self.cache.add_moves(&arrivals, self.reward));
        let applied = self.apply(state, moves.clone());
        let (cached, reused) = &mut self.usage[stage];
        if *cached < PROBATION.max(*reused) {
            *cached += 1;
            self.cache.patch(moves.clone(), &self.paths.layouts, self.reward);
            self.cache.insert(stage, &arrivals.read, &self.paths.values, moves);
        } else {
            self.cache.moves.truncate(moves.start);
            self.cache.changes.truncate(first_change);
        }
        self.meter.charge(price::RUN)?;
        applied
    }

    /// Gives a state, whose values are at hand and are left as they were, an edge for each of `moves`.
    fn apply(&mut self, state: State, moves: Range<usize>) -> Attempt<()> {
        let Paths { values, layouts, .. } = &mut self.paths;
        self.meter.charge(price::expansion(moves.len(), layouts[self.graph.stage(state)].slots.len()))?;
        let mut packed_for = None;
        for &Move { to, ref changes, ref patches, needs, reward, chance } in &self.cache.moves[moves.clone()] {
            let target = to.map_or(State::LOST, |stage| {
                if !patches.is_empty() && packed_for.replace(stage) != to {
                    layouts[stage].pack(values, &mut self.unchanged);
                }
                // A longer key has values that do not fit in their bytes.
                if !patches.is_empty() && patches.len() == self.unchanged.len() && values[needs] != 0 {
                    let words = self.cache.patches[patches.clone()].iter().zip(&self.unchanged);
                    self.key.clear();
                    self.key.extend(words.map(|(patch, &word)| patch.applied_to(word)));
                } else {
                    let changes = &mut self.cache.changes[changes.clone()];
                    changes.iter_mut().for_each(|(slot, value)| mem::swap(&mut values[*slot], value));
                    layouts[stage].pack(values, &mut self.key);
                    changes.iter_mut().for_each(|(slot, value)| mem::swap(&mut values[*slot], value));
                }
                let number = self.keys.number(&self.key);
                if number == self.graph.len() { self.graph.add_state(stage) } else { State::new(number) }
            });
            self.graph.add_edge(target, chance, self.reward.map(|_| reward));
        }
        self.graph.close(state, moves.len());
        Ok(())
    }
}

impl Expand for Explorer<'_> {
    type Error = Halt;

    #[inline]
    fn expand(&mut self, state: State) -> Attempt<&Graph> {
        if !self.graph.is_expanded(state) {
            self.find_edges(state)?;
        }
        Ok(&self.graph)
    }
}
