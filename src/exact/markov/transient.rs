//! The distribution over a chain's states after each step, for a limit or for the distribution of its length.
//!
//! Mass is passed along the edges a stage at a time, until all of it is between steps or at the end. States are
//! expanded only when mass reaches them, so a step costs the edges of the states that have some.

use std::mem;

use index_vec::{IndexVec, index_vec};

use super::graph::{Graph, Stage, State};
use crate::exact::{
    answer::Declined,
    cost::{Meter, price},
    weight::{Sum, product},
};

/// A graph that finds its edges on demand.
pub trait Expand {
    type Error: From<Declined>;

    /// The graph, with `state` expanded.
    fn expand(&mut self, state: State) -> Result<&Graph, Self::Error>;
}

/// Where the trials are between two steps.
pub struct Transient<'a> {
    /// The steps finished.
    pub steps: u64,
    /// The mass that has gone to [`State::LOST`].
    pub lost: f64,
    masses: IndexVec<State, f64>,
    /// The states at each stage that have mass.
    occupied: IndexVec<Stage, Vec<State>>,
    /// An empty list whose memory is reused.
    spare: Vec<State>,
    meter: &'a Meter,
}

impl<'a> Transient<'a> {
    /// The trials before their first step, in a graph with this many `stages`.
    pub fn start<G: Expand>(graph: &mut G, stages: usize, meter: &'a Meter) -> Result<Self, G::Error> {
        let occupied = index_vec![Vec::new(); stages];
        let mut this = Self { steps: 0, lost: 0.0, masses: IndexVec::new(), occupied, spare: Vec::new(), meter };
        this.pass_on(graph, State::START, 1.0)?;
        this.finish_step(graph).map(|()| this)
    }

    pub fn step<G: Expand>(&mut self, graph: &mut G) -> Result<(), G::Error> {
        self.take(Stage::STEP).into_iter().try_for_each(|(state, mass)| self.pass_on(graph, state, mass))?;
        self.steps += 1;
        self.finish_step(graph)
    }

    pub fn going_states(&self) -> &[State] {
        &self.occupied[Stage::STEP]
    }

    pub fn is_over(&self) -> bool {
        self.going_states().is_empty()
    }

    /// The chance that a trial is still going.
    pub fn going(&self) -> f64 {
        Sum::of(self.going_states().iter().map(|&state| self.masses[state]))
    }

    /// Takes away the mass at a stage.
    pub fn take(&mut self, stage: Stage) -> Vec<(State, f64)> {
        self.occupied[stage].drain(..).map(|state| (state, mem::take(&mut self.masses[state]))).collect()
    }

    /// Empties the stages within the step, in order, and again for as long as edges lead back among them.
    fn finish_step<G: Expand>(&mut self, graph: &mut G) -> Result<(), G::Error> {
        let within = Stage::STEP.index() + 1..self.occupied.len();
        self.meter.charge(price::followed_step(within.len()))?;
        while within.clone().any(|stage| !self.occupied[stage].is_empty()) {
            for stage in within.clone() {
                let mut states = mem::replace(&mut self.occupied[stage], mem::take(&mut self.spare));
                for state in states.drain(..) {
                    let mass = mem::take(&mut self.masses[state]);
                    self.pass_on(graph, state, mass)?;
                }
                self.spare = states;
            }
        }
        Ok(())
    }

    #[inline]
    fn pass_on<G: Expand>(&mut self, graph: &mut G, state: State, mass: f64) -> Result<(), G::Error> {
        let graph = graph.expand(state)?;
        self.meter.charge(price::EMPTIED_STATE + price::FOLLOWED_EDGE * graph.targets(state).len())?;
        self.masses.resize(graph.len(), 0.0);
        for (target, chance) in graph.edges(state) {
            let held = if target == State::LOST { &mut self.lost } else { &mut self.masses[target] };
            if *held == 0.0 && target != State::LOST {
                self.occupied[graph.stage(target)].push(target);
            }
            *held += product(mass, chance);
        }
        Ok(())
    }
}
