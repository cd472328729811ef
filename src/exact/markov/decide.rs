//! The best edges to take, where some states may choose (a Markov decision process).
//!
//! A state's value is what it can expect to gain from there to the end. Values are found one strongly connected
//! component at a time, each after all that it leads to, by policy iteration (Howard, 1960): solve for the values of the
//! present policy, move each choice to a strictly better edge, and repeat until none moves.
//!
//! The first policy takes every edge at random, so it leaves any component that can be left. A strict improvement keeps
//! that so, unless some circle gains something each time round, and then no policy is best.

use std::{cmp::Reverse, ops::Range};

use fixedbitset::FixedBitSet;
use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashSet;

use super::{
    absorb::{Visits, absorb},
    component::{Component, FEW_STATES},
    components::components,
    graph::{Graph, Stage, State},
};
use crate::exact::{
    answer::Declined,
    cost::{Meter, price},
};

/// Options that differ by less than this share are equally good.
const TIE: f64 = 1e-12;
/// A smaller gain than this share may be only rounding.
const IMPROVEMENT: f64 = 2e-14;

/// What is gained, where more is better.
pub struct Stakes {
    /// For each state, what it is worth to end there; 0 for any that is no end.
    pub endings: IndexVec<State, f64>,
    /// For each 1 of an edge's reward.
    pub rate: f64,
    /// What it is worth to come to states from which no end can be reached.
    pub stalemate: f64,
}

pub struct Process {
    /// Each state that may choose is left with the edge that it takes.
    pub graph: Graph,
    pub values: IndexVec<State, f64>,
    /// For each state that may choose, all its edges.
    options: IndexVec<State, Range<u32>>,
    rate: f64,
    /// Gains and losses may cancel, so that the component's values have lost the digits below a share of this.
    floor: f64,
    /// Each state's place in the order of elimination.
    places: IndexVec<State, u32>,
    /// The states that are known to leave their component.
    leaving: FixedBitSet,
}

impl Process {
    /// Takes the best edge of each state whose stage `chooses`; `None` if going on for ever beats any way to end.
    /// Of equally good edges it takes the first, unless that goes round for ever. `rank` is as for [`absorb`].
    pub fn solve<Rank: Ord>(
        graph: Graph,
        chooses: impl Fn(Stage) -> bool,
        Stakes { endings, rate, stalemate }: Stakes,
        rank: impl Fn(Stage, State) -> Rank,
        meter: &Meter,
    ) -> Result<Option<Self>, Declined> {
        meter.charge(price::absorption(graph.len(), graph.edge_count(), 1))?;
        let offered = |state| {
            let edges = if chooses(graph.stage(state)) { graph.span(state) } else { 0..0 };
            edges.start as u32..edges.end as u32
        };
        let has = |is_signed: fn(f64) -> bool| endings.iter().copied().chain([rate]).any(is_signed);
        let is_mixed = has(|gain| gain > 0.0) && has(|gain| gain < 0.0);
        let mut sizes: Option<IndexVec<State, f64>> = is_mixed.then(|| endings.iter().map(|it| it.abs()).collect());
        let (options, (mut states, bounds)) = (graph.states().map(offered).collect(), components(&graph));
        let (places, leaving) = (index_vec![0; graph.len()], FixedBitSet::with_capacity(graph.len()));
        let (mut component, mut gains) = (Component::new(graph.len()), Vec::new());
        let mut process = Self { graph, values: endings, options, rate, floor: 0.0, places, leaving };
        for bounds in bounds.windows(2) {
            let members = &mut states[bounds[0] as usize..bounds[1] as usize];
            if members.len() > FEW_STATES {
                meter.charge(price::RANKED_STATE * members.len())?;
                members.sort_by_cached_key(|&state| Reverse(rank(process.graph.stage(state), state)));
                (0..).zip(members.iter()).for_each(|(place, &state)| process.places[state] = place);
            }
            if let Some(sizes) = sizes.as_mut().filter(|_| !process.graph.targets(members[0]).is_empty()) {
                process.floor = process.size_beyond(members, sizes);
                members.iter().for_each(|&state| sizes[state] = process.floor);
            }
            let mut evaluate = |process: &mut Self| process.evaluate(members, &mut component, &mut gains, meter);
            if !evaluate(&mut process)? {
                members.iter().for_each(|&state| process.values[state] = stalemate);
            } else {
                while members.len() > 1 && process.improve(members) {
                    if !evaluate(&mut process)? {
                        return Ok(None);
                    }
                }
                if process.take_first_of_equals(members, meter)? && !evaluate(&mut process)? {
                    return Ok(None);
                }
            }
            process.leaving.extend(members.iter().map(|state| state.index()));
        }
        Ok(Some(process))
    }

    /// The value of each edge that a state may choose.
    pub fn worths(&self, state: State) -> impl Iterator<Item = f64> + Clone {
        self.edges(state).map(|edge| self.values[self.graph.target(edge)])
    }

    /// The place among a state's edges of the one that it takes.
    pub fn taken(&self, state: State) -> usize {
        self.graph.span(state).start - self.edges(state).start
    }

    /// Has a state take another edge. The values are left as they were.
    pub fn take(&mut self, state: State, option: usize) {
        let edges = self.edges(state);
        self.graph.narrow(state, (edges.start + option).min(edges.end - 1));
    }

    /// The visits to each state, and the rewards on the way to it, with the edges that are now taken; `None` if a
    /// trial might never end.
    pub fn visits(&self, meter: &Meter) -> Result<Option<Visits>, Declined> {
        absorb(&self.graph, if self.rate == 0.0 { 1 } else { 2 }, |state| Reverse(self.places[state]), meter)
    }

    fn edges(&self, state: State) -> Range<usize> {
        self.options[state].start as usize..self.options[state].end as usize
    }

    /// About how large the endings are, gains and losses alike, that lie beyond a component.
    fn size_beyond(&self, members: &[State], sizes: &IndexVec<State, f64>) -> f64 {
        let edges = members.iter().flat_map(|&state| self.graph.edges(state));
        let exits = edges.filter(|(target, _)| self.leaving[target.index()]);
        let (size, chance) = exits.fold((0.0, 0.0), |(size, all), (target, p)| (size + p * sizes[target], all + p));
        if chance > 0.0 { size / chance } else { 0.0 }
    }

    /// Finds the values of a component's states under the present policy. Returns whether all of them leave it.
    fn evaluate(
        &mut self,
        members: &[State],
        component: &mut Component,
        gains: &mut Vec<f64>,
        meter: &Meter,
    ) -> Result<bool, Declined> {
        let Self { graph, values, rate, .. } = self;
        if graph.targets(members[0]).is_empty() {
            return Ok(true);
        }
        members.iter().for_each(|&state| values[state] = 0.0);
        gains.clear();
        gains.extend(members.iter().map(|&state| -> f64 {
            match *rate {
                0.0 => graph.edges(state).map(|(target, p)| p * values[target]).sum(),
                _ => {
                    graph.edges(state).zip(graph.rewards(state)).map(|((to, p), r)| p * (values[to] + *rate * r)).sum()
                }
            }
        }));
        meter.charge(price::RANKED_STATE)?;
        let leaves = component.load(graph, members) && component.solve_backward(gains, meter)?;
        members.iter().zip(gains).for_each(|(&state, &mut gain)| values[state] = gain);
        Ok(leaves)
    }

    /// Whether `value` falls short of `best` by more than this `share`.
    fn is_short(&self, value: f64, best: f64, share: f64) -> bool {
        best - value > share * best.abs().max(value.abs()).max(self.floor)
    }

    /// The edges of a state that are as good as any, to within a `share`.
    fn best_edges(&self, state: State, share: f64) -> impl Iterator<Item = usize> {
        let best = self.worths(state).fold(f64::NEG_INFINITY, f64::max);
        self.edges(state).filter(move |&edge| !self.is_short(self.values[self.graph.target(edge)], best, share))
    }

    /// Returns whether any choice moved.
    fn improve(&mut self, members: &[State]) -> bool {
        let mut has_moved = false;
        for &state in members {
            let Some(edge) = self.best_edges(state, 0.0).next() else { continue };
            if self.is_short(self.values[state], self.values[self.graph.target(edge)], IMPROVEMENT) {
                self.graph.narrow(state, edge);
                has_moved = true;
            }
        }
        has_moved
    }

    /// Settles each choice for good. Returns whether that has changed any value.
    fn take_first_of_equals(&mut self, members: &[State], meter: &Meter) -> Result<bool, Declined> {
        let mut has_moved = false;
        for &state in members {
            let Some(edge) = self.best_edges(state, TIE).next() else { continue };
            has_moved |= self.graph.span(state) != (edge..edge + 1);
            self.graph.narrow(state, edge);
        }
        if has_moved && members.len() > 1 {
            self.break_circles(members, meter)?;
        }
        let has_changed = |&state: &State| {
            let (old, new) = (self.values[state], self.values[self.graph.targets(state)[0]]);
            self.is_short(old.min(new), old.max(new), IMPROVEMENT)
        };
        Ok(members.iter().filter(|&&state| !self.options[state].is_empty()).any(has_changed))
    }

    /// Passes over the equal options that can only come back to the same choice, whatever is chosen elsewhere.
    fn skip_idle_options(&mut self, state: State, meter: &Meter) -> Result<(), Declined> {
        for edge in Vec::from_iter(self.best_edges(state, TIE)) {
            let (mut waiting, mut seen) = (vec![self.graph.target(edge)], FxHashSet::from_iter([state]));
            let is_idle = loop {
                meter.charge(price::LOOKUP)?;
                match waiting.pop() {
                    None => break true,
                    Some(next) if !seen.insert(next) => {}
                    Some(next) if self.leaving[next.index()] || !self.options[next].is_empty() => break false,
                    Some(next) => waiting.extend(self.graph.targets(next)),
                }
            };
            if !is_idle {
                self.graph.narrow(state, edge);
                break;
            }
        }
        Ok(())
    }

    /// Where the first of equals would go round for ever, takes the first that leads out. A state that only leads into
    /// such a circle keeps its edge if it can.
    fn break_circles(&mut self, members: &[State], meter: &Meter) -> Result<(), Declined> {
        members.iter().try_for_each(|&state| self.skip_idle_options(state, meter))?;
        let mut stuck = members.to_vec();
        loop {
            let before = stuck.len();
            meter.charge(price::LOOKUP * before)?;
            let Self { graph, leaving, .. } = self;
            stuck.retain(|&state| {
                let leaves = graph.targets(state).iter().any(|target| leaving[target.index()]);
                leaving.set(state.index(), leaves);
                !leaves
            });
            stuck.reverse();
            if stuck.len() < before && !stuck.is_empty() {
                continue;
            }
            let leads_out = |&edge: &usize| self.leaving[self.graph.target(edge).index()];
            let way_out = |&state: &State| Some((state, self.best_edges(state, TIE).find(leads_out)?));
            let ways_out = Vec::from_iter(stuck.iter().filter_map(way_out));
            meter.charge(price::live_set(self.graph.len()) * ways_out.len())?;
            let circles =
                |&(state, _): &(State, usize)| self.graph.reachable(self.graph.targets(state)).contains(&state);
            let (circling, others): (Vec<_>, Vec<_>) = ways_out.into_iter().partition(circles);
            let moves = if circling.is_empty() { others } else { circling };
            if moves.is_empty() {
                return Ok(());
            }
            moves.into_iter().for_each(|(state, edge)| self.graph.narrow(state, edge));
        }
    }
}
