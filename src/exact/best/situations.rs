//! Joins the states that a chooser cannot tell apart.
//!
//! A state may hold a roll that the chooser has not seen, such as the die behind a `hit` that it has. States with the same
//! clues are one situation. The first of them chooses for all, and each option then leads on to that option of one of
//! them, at random, in proportion to its chance given the clues. This is sound because the start of the event is known,
//! and a later choice knows all that an earlier one did: those proportions are then the same under any policy.

use index_vec::{IndexVec, index_vec};

use crate::{
    arrange::Arrange,
    exact::{
        answer::Attempt,
        cost::price,
        explore::{Clues, Code, Explorer},
        factor::Interner,
        markov::{Graph, Stage, State},
        weight::product,
    },
    model::Clue,
};

/// The situations that can come up at one fork.
pub struct Situations {
    pub clues: Vec<Clue>,
    /// The values of the clues in each.
    pub rows: Interner,
    /// The state that chooses in each.
    pub states: Vec<State>,
    /// Each other state, after the number of its situation.
    others: Vec<(usize, State)>,
}

/// For each fork, from a whole graph. Only the first so many `variables` are the model's own.
pub fn find(explorer: &mut Explorer, variables: usize) -> Attempt<Vec<Situations>> {
    let forks = &explorer.code.forks;
    let clues = Vec::from_iter(forks.iter().map(|fork| Clues::new(explorer, fork, variables)));
    let none = |clues: &Clues| {
        let (rows, states, others) = Default::default();
        Situations { clues: clues.clues.clone(), rows, states, others }
    };
    let (mut all, mut row) = (Vec::from_iter(clues.iter().map(none)), Vec::new());
    for state in explorer.graph.states() {
        let Ok(fork) = forks.binary_search_by_key(&explorer.graph.stage(state), |fork| fork.stage) else { continue };
        explorer.meter.charge(price::LOOKUP * 2)?;
        clues[fork].read(explorer, state, &mut row)?;
        let Situations { rows, states, others, .. } = &mut all[fork];
        match rows.number(&row) {
            new if new == states.len() => states.push(state),
            number => others.push((number, state)),
        }
    }
    Ok(all)
}

/// Has each situation's first state choose for all of them.
pub fn join(graph: &mut Graph, code: &Code, all: &mut [Situations]) {
    if all.iter().all(|situations| situations.others.is_empty()) {
        return;
    }
    let chances = chances_in_event(graph, code);
    for Situations { states, others, .. } in all {
        others.arrange_by_key(|&(number, _)| number);
        for others in std::mem::take(others).chunk_by(|one, other| one.0 == other.0) {
            let first = states[others[0].0];
            let members = Vec::from_iter([first].into_iter().chain(others.iter().map(|&(_, state)| state)));
            let total: f64 = members.iter().map(|&it| chances[it]).sum();
            // A state in which the option has no bearing has one edge for all.
            let options = members.iter().map(|&it| graph.targets(it).len()).max().unwrap_or(1);
            let mixture = |option: usize| {
                let target = |member| graph.targets(member)[option % graph.targets(member).len()];
                let edges = Vec::from_iter(members.iter().map(|&it| (target(it), chances[it] / total)));
                let mixture = graph.add_state(graph.stage(edges[0].0));
                graph.rewire(mixture, &edges);
                (mixture, 1.0 / options as f64)
            };
            let mixtures = Vec::from_iter((0..options).map(mixture));
            graph.rewire(first, &mixtures);
            members[1..].iter().for_each(|&other| graph.rewire(other, &[(first, 1.0)]));
        }
    }
}

/// For each state within an event that has a choice, its chance given the state in which that event began, with options
/// taken at random. No such state leads back to itself within the event, so they can be taken in order (Kahn, 1962).
fn chances_in_event(graph: &Graph, code: &Code) -> IndexVec<State, f64> {
    let mut leads_to_choice: IndexVec<Stage, bool> = index_vec![false; code.entries.len()];
    code.forks.iter().for_each(|fork| leads_to_choice[fork.observed..fork.stage].raw.fill(true));
    let is_inner = |&state: &State| leads_to_choice[graph.stage(state)];
    let mut unmet: IndexVec<State, u32> = index_vec![0; graph.len()];
    graph.states().filter(is_inner).flat_map(|state| graph.targets(state)).for_each(|&target| unmet[target] += 1);
    let mut chances: IndexVec<State, f64> = unmet.iter().map(|&edges| f64::from(edges == 0)).collect();
    let mut ready = Vec::from_iter(graph.states().filter(is_inner).filter(|&state| unmet[state] == 0));
    while let Some(state) = ready.pop() {
        for (target, chance) in graph.edges(state) {
            chances[target] += product(chances[state], chance);
            unmet[target] -= 1;
            ready.extend((unmet[target] == 0 && is_inner(&target)).then_some(target));
        }
    }
    chances
}
