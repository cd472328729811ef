//! Finds the edges of states.
//!
//! An event reads only a little of the state, and what it changes depends on nothing else. So the outcomes of each
//! run of the code are cached in a decision tree under the values that it read, and other states that agree on those
//! get their edges by applying the same changes. In a duel, an attack is run once for each state of the defender, and
//! every other edge costs about one index.

use index_vec::{IndexVec, index_vec};

use super::{
    cache::{Cache, Moves},
    code::Code,
    forget::Forgetting,
    paths::Paths,
    states::States,
};
use crate::exact::{
    answer::{Attempt, Halt},
    cost::{Meter, price},
    eliminate::Eliminator,
    markov::{Expand, Graph, Stage, State},
    program::Slot,
};

/// A stage whose runs have been cached this often, and reused less, reads too much for caching to pay.
const PROBATION: usize = 2_000;
/// The states that are expanded from the cache between two counts of the memory.
const UNWEIGHED: usize = 64;

pub struct Explorer<'a> {
    pub graph: Graph,
    pub code: &'a Code,
    pub meter: &'a Meter,
    pub paths: Paths<'a>,
    states: States,
    /// That of the state at hand, and that of a row that it leads to.
    key: Vec<i64>,
    row_key: Vec<i64>,
    cache: Cache,
    /// For each stage, how many runs were cached, and how many times one was reused.
    usage: IndexVec<Stage, (usize, usize)>,
    size: usize,
    /// The first state that [`Self::explore`] has not come to.
    next: State,
}

impl<'a> Explorer<'a> {
    /// The gains of the accumulator in the slot `reward` become the rewards of the edges.
    pub fn new(eliminator: Eliminator<'a>, code: &'a Code, forgetting: &Forgetting, reward: Option<Slot>) -> Self {
        let (meter, stages) = (eliminator.meter, code.entries.len());
        let paths = Paths::new(eliminator, code, forgetting, reward);
        let (states, key) = (States::new(code, &paths.layout, |slot| paths.holders[slot]), vec![0; paths.layout.words]);
        let (graph, cache, usage) = (Graph::new(), Cache::new(stages), index_vec![(0, 0); stages]);
        Self { graph, code, meter, paths, states, row_key: key.clone(), key, cache, usage, size: 0, next: State::START }
    }

    pub fn eliminator(&mut self) -> &mut Eliminator<'a> {
        &mut self.paths.eliminator
    }

    /// Its memory, counted in states.
    #[inline]
    pub fn size(&self) -> usize {
        self.size.max(self.graph.len())
    }

    fn weigh(&mut self) -> Attempt<()> {
        let bytes = self.graph.memory() + self.states.memory() + self.paths.memory() + self.cache.memory();
        self.size = bytes / price::STATE_BYTES;
        Ok(self.meter.keep(self.size())?)
    }

    /// Expands states in the order in which they were found, until all are or the [`Self::size`] passes `most`.
    pub fn explore(&mut self, most: usize) -> Attempt<()> {
        while self.next < self.graph.len() && self.size() <= most {
            self.expand(self.next)?;
            self.next += 1;
        }
        Ok(())
    }

    /// A state's stage and then its values, by which neighbouring states sort together. One that was added to the
    /// graph by other means has only its stage.
    pub fn rank(&self, stage: Stage, state: State) -> Vec<i64> {
        let (mut rank, mut key, layout) = (vec![stage.raw().into()], self.key.clone(), &self.paths.layout);
        if state.index() < self.states.len() {
            self.states.key(stage, state, &mut key);
            rank.extend(layout.slots[stage].iter().map(|part| layout.value(part.slot, &key)));
        }
        rank
    }

    /// The values of some live `slots` in a state, which must not have been forgotten.
    pub fn read_known(&mut self, state: State, slots: &[Slot]) -> Attempt<Vec<i64>> {
        self.restore(state);
        let Paths { censuses, values, poison, .. } = &mut self.paths;
        censuses.iter().filter(|it| !it.views[self.graph.stage(state)].is_empty()).for_each(|it| it.list(values));
        slots.iter().map(|&slot| poison.known(values[slot])).collect()
    }

    /// Sets the values of the paths to those that a state's key holds.
    pub(super) fn restore(&mut self, state: State) {
        self.states.key(self.graph.stage(state), state, &mut self.key);
        self.paths.restore(self.graph.stage(state), &self.key);
    }

    fn find_edges(&mut self, state: State) -> Attempt<()> {
        let stage = self.graph.stage(state);
        self.states.key(stage, state, &mut self.key);
        let Some(moves) = self.cache.find(stage, &self.key) else { return self.run(stage, state) };
        self.usage[stage].1 += 1;
        if self.usage[stage].1.is_multiple_of(UNWEIGHED) || moves.fans.len() > UNWEIGHED {
            self.weigh()?;
        }
        self.apply(state, moves)
    }

    /// Finds the edges of the state at hand by running the code.
    #[cold]
    fn run(&mut self, stage: Stage, state: State) -> Attempt<()> {
        let arrivals = self.paths.from(stage, &self.key)?;
        let Paths { layout, reward, .. } = &self.paths;
        let moves = self.cache.add_moves(&arrivals, (layout, &self.states.bytes), &mut self.graph, reward.is_some());
        let applied = self.apply(state, moves.clone());
        let (cached, reused) = &mut self.usage[stage];
        if *cached < PROBATION.max(*reused) {
            *cached += 1;
            self.cache.insert(
                stage,
                arrivals.read.iter().map(|&slot| self.paths.layout.fields[slot]),
                &self.key,
                moves,
            );
        } else {
            self.cache.discard(&moves);
        }
        applied.and_then(|()| self.weigh())
    }

    /// Gives the state at hand an edge for each of `moves`.
    #[inline]
    fn apply(&mut self, state: State, Moves { fans, odds, leaks }: Moves) -> Attempt<()> {
        let Self { graph, states, cache, key, row_key, meter, .. } = self;
        let first_edge = graph.edge_count();
        let fans = &cache.fans[fans.start as usize..fans.end as usize];
        let edges = fans.last().map_or(0, |last| last.bytes.end - fans[0].bytes.start);
        meter.charge(price::expansion(fans.len(), edges as usize, key.len(), graph.len()))?;
        for fan in fans {
            let patches = key.iter().zip(&cache.patches[fan.patches as usize..]);
            row_key.iter_mut().zip(patches).for_each(|(word, (old, patch))| *word = old & patch.kept | patch.set);
            let bytes = &cache.bytes[fan.bytes.start as usize..fan.bytes.end as usize];
            let kept = states.bytes[fan.to].filter(|_| fan.keeps_byte).map(|field| field.code(key) as u8);
            let low = bytes.first().copied().unwrap_or(u8::MAX).min(kept.unwrap_or(u8::MAX));
            let high = bytes.last().copied().unwrap_or(0).max(kept.unwrap_or(0));
            let mut row = states.row(row_key, low..=high);
            graph.add_targets(kept.map(|byte| row.state(byte)));
            graph.add_targets(bytes.iter().map(|&byte| row.state(byte)));
            (graph.len()..states.len()).for_each(|_| _ = graph.add_state(fan.to));
        }
        if leaks {
            graph.add_leak();
        }
        graph.close(state, first_edge, odds);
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
