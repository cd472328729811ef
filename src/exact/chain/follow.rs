//! Answers from following a chain step by step.
//!
//! The trials that have ended go to each query's readout. Now and then, at steps that grow by half each time, the
//! figures are tried: one is given once the trials that are still going can no longer change it.

use std::collections::{BTreeSet, hash_map::Entry};

use rustc_hash::FxHashMap;

use super::{
    readout::{Ending, Query, Readout},
    solver::{SEARCHED, Solver},
};
use crate::{
    exact::{
        answer::{Attempt, Declined},
        cost::price,
        markov::{Stage, State, Transient},
        program::Ranges,
        statistic::Unfollowed,
        weight::CUTOFFS,
    },
    model::Range,
};

/// The most endings that are told apart among the trials that are still going.
const FEW_ENDINGS: usize = 64;
/// The endings that may pile up before they are read.
const UNREAD_ENDINGS: usize = 1 << 14;
/// The fewest steps between two tries at the figures.
const STEPS_PER_TRY: u64 = 8;

/// The ways in which trials have ended.
#[derive(Default)]
struct Ended {
    /// The state, steps and chance of each since they were last read.
    unread: Vec<(State, u64, f64)>,
    values: FxHashMap<State, Vec<i64>>,
}

impl Ended {
    fn read(&mut self, solver: &mut Solver) -> Attempt<Vec<Ending<'_>>> {
        for &(state, ..) in &self.unread {
            if let Entry::Vacant(entry) = self.values.entry(state) {
                entry.insert(solver.explorer.read_known(state, &solver.batch.ending)?);
            }
        }
        let ending = |(state, steps, chance)| Ending { values: &self.values[&state], steps, chance };
        Ok(self.unread.drain(..).map(ending).collect())
    }
}

/// Goes on until the limit, or until the trials that are still going can neither fail nor change the `queries`.
/// Declines if that takes more than about so many `states`.
pub fn follow(solver: &mut Solver, queries: &[&Query], states: usize) -> Attempt<()> {
    let (batch, meter, stages) = (solver.batch, solver.explorer.meter, solver.explorer.code.entries.len());
    let mut transient = Transient::start(&mut solver.explorer, stages, meter)?;
    let mut checked = Readout::new(solver.checks, &batch.ending);
    let mut open: Vec<_> = queries.iter().map(|&q| (q, Readout::new(&q.finish, &batch.ending))).collect();
    let (mut ended, mut next_try) = (Ended::default(), STEPS_PER_TRY);
    loop {
        let steps = transient.steps;
        let stopped = (batch.chain.limit == Some(steps)).then_some(Stage::STEP);
        let at_limit = if stopped.is_some() { transient.going() } else { 0.0 };
        for stage in stopped.into_iter().chain([Stage::END]) {
            ended.unread.extend(transient.take(stage).into_iter().map(|(state, chance)| (state, steps, chance)));
        }
        let is_due = transient.is_over() || steps == next_try;
        if is_due || ended.unread.len() > UNREAD_ENDINGS {
            let endings = ended.read(solver)?;
            let mut readouts = open.iter_mut().map(|(_, readout)| readout).chain([&mut checked]);
            readouts.try_for_each(|readout| readout.add(&endings, solver.explorer.eliminator()))?;
        }
        if is_due {
            next_try += (next_try / 2).max(STEPS_PER_TRY);
            let (most, unfinished) =
                (at_limit + transient.going() + transient.lost, &mut solver.progress.solution.unfinished);
            if batch.chain.limit.is_some() && (most < unfinished[1] || transient.is_over()) {
                *unfinished = [at_limit, most];
            }
            if try_figures(solver, &transient, &mut open)? {
                return Ok(());
            }
        }
        if solver.explorer.size() > states {
            return Err(Declined::States.into());
        }
        transient.step(&mut solver.explorer)?;
    }
}

/// Answers and removes the `open` queries that it can. Returns whether further steps would be of no use.
fn try_figures(solver: &mut Solver, transient: &Transient, open: &mut Vec<(&Query, Readout)>) -> Attempt<bool> {
    let (program, checks, has_limit) = (solver.batch.program, solver.checks, solver.batch.chain.limit.is_some());
    solver.explorer.meter.charge(price::BOUNDED_NODE * program.nodes.len())?;
    let (going, later) = (transient.going(), program.ranges_after(transient.steps as i64 + 1));
    solver.lost = solver.lost.max(transient.lost);
    solver.is_complete |= transient.is_over() || solver.explorer.graph.unexpanded() == 0;
    // Without a limit, `settle` has made the checks that do not read the steps.
    let is_checked = (!has_limit && !checks.reads_steps) || checks.cannot_fail(program, &later);
    if going > SEARCHED && !(solver.is_searched() && is_checked) {
        return Ok(false);
    }
    solver.progress.is_sound = true;
    let by_ending = if going <= SEARCHED { ranges_by_ending(solver, transient)? } else { None };
    let (later, figures) = (by_ending.unwrap_or_else(|| vec![later]), &mut solver.progress.solution.figures);
    for (query, readout) in open.iter() {
        let each = later.iter().map(|ranges| Unfollowed::new(going, query.parts, ranges));
        let going = each.reduce(Unfollowed::join).map(|any| Unfollowed { mass: going, ..any });
        figures[query.measure] = readout.figure(query, transient.lost, going, solver.explorer.eliminator())?;
    }
    open.retain(|(query, _)| figures[query.measure].is_err());
    let is_spent = !has_limit && going <= transient.lost.max(CUTOFFS[CUTOFFS.len() - 1]);
    Ok(open.is_empty() || transient.is_over() || is_spent)
}

/// Bounds on the nodes for each state in which the trials that are still going can end, if those are known and
/// few. They can show that no more will meet a measure's condition.
fn ranges_by_ending(
    Solver { batch, explorer, .. }: &mut Solver,
    transient: &Transient,
) -> Attempt<Option<Vec<Ranges>>> {
    let (program, graph) = (batch.program, &explorer.graph);
    if graph.unexpanded() > 0 {
        return Ok(None);
    }
    let can_end = |stage: Stage| stage == Stage::END || (stage == Stage::STEP && batch.chain.limit.is_some());
    let mut reached = graph.reachable(transient.going_states());
    reached.retain(|&state| state != State::LOST && can_end(graph.stage(state)));
    let endings = reached.into_iter().map(|state| explorer.read_known(state, &batch.ending));
    let endings: BTreeSet<Vec<i64>> = endings.collect::<Attempt<_>>()?;
    let ranges = |values: &Vec<i64>| {
        program.ranges_given(|reg| match program.slot_loaded(reg)? {
            slot if slot == program.steps_slot() => Some(Range::new(transient.steps as i64 + 1, i64::MAX)),
            slot => batch.ending.binary_search(&slot).ok().map(|place| Range::only(values[place])),
        })
    };
    Ok((endings.len() <= FEW_ENDINGS).then(|| endings.iter().map(ranges).collect()))
}
