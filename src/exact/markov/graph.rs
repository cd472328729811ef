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

#[derive(Default)]
pub struct Graph {
    stages: IndexVec<State, Stage>,
    /// Each state's edges, as places in the three lists below; empty until it is expanded.
    spans: IndexVec<State, Range<u32>>,
    targets: Vec<State>,
    chances: Vec<f64>,
    /// Empty if the reward is 1 for each step.
    rewards: Vec<f64>,
    /// How many states need edges and have none yet.
    unexpanded: usize,
    leaks: bool,
}

impl Graph {
    /// A graph of [`State::LOST`] and [`State::START`].
    pub fn new() -> Self {
        let mut graph = Self::default();
        graph.add_state(Stage::END);
        graph.add_state(Stage::START);
        graph
    }

    #[inline]
    pub fn add_state(&mut self, stage: Stage) -> State {
        self.unexpanded += usize::from(stage != Stage::END);
        self.spans.push(0..0);
        self.stages.push(stage)
    }

    /// Adds an edge for [`Self::close`]. Either all edges have a reward, which is never negative, or none has.
    #[inline]
    pub fn add_edge(&mut self, target: State, chance: f64, reward: Option<f64>) {
        self.leaks |= target == State::LOST;
        self.targets.push(target);
        self.chances.push(chance);
        self.rewards.extend(reward);
    }

    /// Gives the last `edges` that were added to `state`, which is then expanded.
    pub fn close(&mut self, state: State, edges: usize) {
        self.spans[state] = (self.targets.len() - edges) as u32..self.targets.len() as u32;
        self.unexpanded -= 1;
    }

    /// Gives a state these edges in place of any that it has. They have no reward.
    pub fn rewire(&mut self, state: State, edges: &[(State, f64)]) {
        let reward = (!self.rewards.is_empty()).then_some(0.0);
        self.unexpanded += usize::from(self.is_expanded(state));
        edges.iter().for_each(|&(target, chance)| self.add_edge(target, chance, reward));
        self.close(state, edges.len());
    }

    /// Leaves a state with only one of the edges that it had at first, and makes that certain.
    pub(super) fn narrow(&mut self, state: State, edge: usize) {
        self.spans[state] = edge as u32..edge as u32 + 1;
        self.chances[edge] = 1.0;
    }

    /// Where an edge leads, by its place among all edges.
    #[inline]
    pub(super) fn target(&self, edge: usize) -> State {
        self.targets[edge]
    }

    pub fn len(&self) -> usize {
        self.stages.len()
    }

    pub fn edge_count(&self) -> usize {
        self.targets.len()
    }

    pub fn unexpanded(&self) -> usize {
        self.unexpanded
    }

    pub fn states(&self) -> impl Iterator<Item = State> + use<> {
        self.stages.indices()
    }

    #[inline]
    pub fn stage(&self, state: State) -> Stage {
        self.stages[state]
    }

    /// Whether all its edges are known. A state at the end has none.
    #[inline]
    pub fn is_expanded(&self, state: State) -> bool {
        self.spans[state].end > 0 || self.stage(state) == Stage::END
    }

    /// Whether trials come to `state`, and what becomes of them is not known.
    pub fn is_dead_end(&self, state: State) -> bool {
        if state == State::LOST { self.leaks } else { !self.is_expanded(state) }
    }

    #[inline]
    pub(super) fn span(&self, state: State) -> Range<usize> {
        self.spans[state].start as usize..self.spans[state].end as usize
    }

    #[inline]
    pub fn targets(&self, state: State) -> &[State] {
        &self.targets[self.span(state)]
    }

    #[inline]
    pub fn edges(&self, state: State) -> impl Iterator<Item = (State, f64)> {
        self.targets(state).iter().copied().zip(self.chances[self.span(state)].iter().copied())
    }

    /// The reward on each of a state's edges.
    pub fn rewards(&self, state: State) -> impl Iterator<Item = f64> {
        let step = f64::from(self.stage(state) == Stage::STEP);
        self.span(state).map(move |edge| self.rewards.get(edge).copied().unwrap_or(step))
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
