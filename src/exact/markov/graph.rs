//! The states of a chain that have been found so far, and the chances of going from one to another.

use std::ops::Range;

use fixedbitset::FixedBitSet;
use index_vec::{IndexVec, define_index_type};

define_index_type! {
    /// States are numbered as they are found.
    pub struct State = u32;
}

impl State {
    /// Absorbs the outcomes that were too rare to follow.
    pub const LOST: Self = Self::from_raw_unchecked(0);
    pub const START: Self = Self::from_raw_unchecked(1);
}

define_index_type! {
    /// How far a state is through its trial or its step. One step may take several edges.
    pub struct Stage = u32;
}

impl Stage {
    pub const START: Self = Self::from_raw_unchecked(0);
    /// The absorbing states.
    pub const END: Self = Self::from_raw_unchecked(1);
    /// A step is about to begin. The stages within the start and within a step follow, in order.
    pub const STEP: Self = Self::from_raw_unchecked(2);
}

/// The place of the first of some chances and rewards, which the edges of many states can share.
#[derive(Clone, Copy)]
pub struct Odds(u32);

impl Odds {
    /// One edge that is certain, and has no reward.
    const CERTAIN: Self = Self(0);
}

#[derive(Clone)]
struct Node {
    stage: Stage,
    /// Its edges, as places among the `targets`; empty until it is expanded.
    span: Range<u32>,
    odds: Odds,
}

#[derive(Default)]
pub struct Graph {
    nodes: IndexVec<State, Node>,
    targets: Vec<State>,
    chances: Vec<f64>,
    /// For each chance; empty if the reward is 1 for each step.
    rewards: Vec<f64>,
    /// How many states need edges and have none yet.
    unexpanded: usize,
    leaks: bool,
}

impl Graph {
    /// A graph of [`State::LOST`] and [`State::START`].
    pub fn new() -> Self {
        let mut graph = Self { chances: vec![1.0], ..Self::default() };
        graph.add_state(Stage::END);
        graph.add_state(Stage::START);
        graph
    }

    #[inline]
    pub fn add_state(&mut self, stage: Stage) -> State {
        self.unexpanded += usize::from(stage != Stage::END);
        self.nodes.push(Node { stage, span: 0..0, odds: Odds::CERTAIN })
    }

    /// Adds the chances and rewards of some edges. Either all edges have a reward, which is never negative, or none has.
    pub fn add_odds(&mut self, edges: impl Iterator<Item = (f64, Option<f64>)>) -> Odds {
        let first = Odds(self.chances.len() as u32);
        for (chance, reward) in edges {
            self.chances.push(chance);
            if let Some(reward) = reward {
                self.rewards.resize(self.chances.len() - 1, 0.0);
                self.rewards.push(reward);
            }
        }
        first
    }

    /// Adds edges for [`Self::close`]. None may lead to [`State::LOST`].
    #[inline]
    pub fn add_targets(&mut self, targets: impl IntoIterator<Item = State>) {
        self.targets.extend(targets);
    }

    /// Adds an edge that does.
    pub fn add_leak(&mut self) {
        self.leaks = true;
        self.targets.push(State::LOST);
    }

    /// Gives the edges that were added from the `first` on to `state`, which is then expanded.
    #[inline]
    pub fn close(&mut self, state: State, first: usize, odds: Odds) {
        let node = &mut self.nodes[state];
        (node.span, node.odds) = (first as u32..self.targets.len() as u32, odds);
        self.unexpanded -= 1;
    }

    /// Gives a state these edges in place of any that it has. They have no reward.
    pub fn rewire(&mut self, state: State, edges: &[(State, f64)]) {
        let (first, reward) = (self.edge_count(), (!self.rewards.is_empty()).then_some(0.0));
        self.unexpanded += usize::from(self.is_expanded(state));
        let odds = self.add_odds(edges.iter().map(|&(_, chance)| (chance, reward)));
        self.add_targets(edges.iter().map(|&(target, _)| target));
        self.close(state, first, odds);
    }

    /// Leaves a state with only one of the edges that it had at first, and makes that certain.
    pub(super) fn narrow(&mut self, state: State, edge: usize) {
        let node = &mut self.nodes[state];
        (node.span, node.odds) = (edge as u32..edge as u32 + 1, Odds::CERTAIN);
    }

    /// Where an edge leads, by its place among all edges.
    #[inline]
    pub(super) fn target(&self, edge: usize) -> State {
        self.targets[edge]
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn edge_count(&self) -> usize {
        self.targets.len()
    }

    /// In bytes, with what solving it takes for each state.
    pub fn memory(&self) -> usize {
        48 * self.len() + 4 * self.targets.len() + 8 * (self.chances.len() + self.rewards.len())
    }

    pub fn unexpanded(&self) -> usize {
        self.unexpanded
    }

    pub fn states(&self) -> impl Iterator<Item = State> + use<> {
        self.nodes.indices()
    }

    #[inline]
    pub fn stage(&self, state: State) -> Stage {
        self.nodes[state].stage
    }

    /// Whether all its edges are known. A state at the end has none.
    #[inline]
    pub fn is_expanded(&self, state: State) -> bool {
        self.nodes[state].span.end > 0 || self.stage(state) == Stage::END
    }

    /// Whether trials come to `state`, and what becomes of them is not known.
    pub fn is_dead_end(&self, state: State) -> bool {
        if state == State::LOST { self.leaks } else { !self.is_expanded(state) }
    }

    #[inline]
    pub(super) fn span(&self, state: State) -> Range<usize> {
        self.nodes[state].span.start as usize..self.nodes[state].span.end as usize
    }

    #[inline]
    fn odds(&self, state: State) -> Range<usize> {
        let Node { ref span, odds: Odds(first), .. } = self.nodes[state];
        first as usize..first as usize + span.len()
    }

    #[inline]
    pub fn targets(&self, state: State) -> &[State] {
        &self.targets[self.span(state)]
    }

    #[inline]
    pub fn edges(&self, state: State) -> impl Iterator<Item = (State, f64)> {
        self.targets(state).iter().copied().zip(self.chances[self.odds(state)].iter().copied())
    }

    /// The reward on each of a state's edges.
    pub fn rewards(&self, state: State) -> impl Iterator<Item = f64> {
        let step = f64::from(self.stage(state) == Stage::STEP);
        self.odds(state).map(move |edge| self.rewards.get(edge).copied().unwrap_or(step))
    }

    /// The distinct `sources`, and all states that they lead to, breadth first.
    pub fn reachable(&self, sources: &[State]) -> Vec<State> {
        let (mut reached, mut is_reached, mut next) = (sources.to_vec(), FixedBitSet::with_capacity(self.len()), 0);
        is_reached.extend(sources.iter().map(|state| state.index()));
        while let Some(&state) = reached.get(next) {
            reached.extend(self.targets(state).iter().filter(|target| !is_reached.put(target.index())));
            next += 1;
        }
        reached
    }
}
