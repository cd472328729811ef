//! How much of a batch's graph to explore.
//!
//! A small chain is simply solved. A larger one is first surveyed, so that a hopeless one is declined cheaply. An
//! endless one is solved as far as it has been explored, and explored further until the rest cannot matter.

use super::{
    batch::Batch,
    follow::follow,
    readout::Finish,
    settle::settle,
    solver::{Progress, SEARCHED, Solver},
};
use crate::exact::{
    answer::{Attempt, Declined, Halt},
    cost::{Meter, chain, price},
    eliminate::Eliminator,
    explore::{self, Explorer},
    weight::{CUTOFFS, LONGEST_CHAINS, SMALLEST},
};

/// Answers what it can of a batch. It starts again with a new graph for as long as remembering a variable, following
/// explosions or chains of events further, or keeping the reward in the states may answer more.
pub fn solve(batch: &Batch, progress: &mut Progress, meter: &Meter) -> Attempt<()> {
    let program = batch.program;
    let code = explore::schedule(program, &batch.slice, &batch.ending, meter)?;
    let checks = &Finish::new(program, &batch.checks, &[]);
    let mut reward = batch.reward.filter(|&slot| explore::can_be_reward(program, &code, slot));
    let (mut forgetting, mut cutoffs) = (batch.forgetting.clone(), &CUTOFFS[..]);
    let mut chains = &LONGEST_CHAINS[..];
    while let ([cutoff, lower @ ..], [chain, longer @ ..]) = (cutoffs, chains) {
        let mut explorer = Explorer::new(Eliminator::new(program, meter, *cutoff), &code, &forgetting, reward);
        explorer.paths.longest_chain = *chain;
        let mut solver = Solver { batch, checks, progress, explorer, is_complete: false, unexplored: 1.0, lost: 0.0 };
        let outcome = grow(&mut solver);
        let is_unfinished = !solver.progress.open(batch).is_empty();
        let runaway = solver.explorer.paths.runaway.filter(|_| is_unfinished);
        match outcome {
            Err(Halt::Forgot(variable)) => forgetting.remember(variable),
            Ok(()) | Err(Halt::Declined(Declined::Tail)) if runaway.is_some() => match (runaway, longer) {
                // A figure of 0 stays open however rare the longest chains are, and that is no fault.
                (_, []) if solver.lost <= SEARCHED || solver.explorer.paths.has_overflowed => {
                    return Err(Declined::Tail.into());
                }
                (Some(fault), []) => return Err(program.fault(fault, &[])),
                _ => chains = longer,
            },
            Ok(()) if is_unfinished && solver.explorer.eliminator().pools.has_tails => cutoffs = lower,
            Ok(()) if is_unfinished && reward.is_some() => reward = None,
            done => return done,
        }
    }
    Ok(())
}

/// Tries with more and more of the graph. The queries that it leaves open depend on what was not followed.
fn grow(solver: &mut Solver) -> Attempt<()> {
    match within(solver, chain::SMALL) {
        Err(Halt::Declined(Declined::States | Declined::Work)) => {}
        done => return done,
    }
    let limit = solver.batch.chain.limit;
    let is_unbounded = solver.batch.is_unbounded && solver.explorer.paths.reward.is_none() && limit.is_none();
    let (meter, mut states) = (solver.explorer.meter, explore::forecast(&mut solver.explorer, limit, is_unbounded)?);
    let most = meter.most_states();
    loop {
        // Stopping short of the meter's limit leaves room to solve what has been explored.
        match within(solver, states.min(most - most / 16)) {
            Err(Halt::Declined(Declined::States)) if states < most => {}
            done => return done,
        }
        if solver.unexplored <= SMALLEST {
            return Err(Declined::Tail.into());
        }
        states = chain::fund_growth(states, solver.unexplored, meter);
    }
}

/// Tries with about this many states at most.
fn within(solver: &mut Solver, states: usize) -> Attempt<()> {
    let batch = solver.batch;
    if batch.chain.limit.is_some() {
        return follow(solver, &solver.progress.open(batch), states);
    }
    solver.explorer.explore(states)?;
    solver.is_complete = solver.explorer.graph.unexpanded() == 0;
    let steps = settle(solver)?;
    let (timed, untimed): (Vec<_>, Vec<_>) =
        solver.progress.open(batch).into_iter().partition(|q| q.finish.reads_steps);
    if !solver.is_complete && !untimed.is_empty() {
        return Err(Declined::States.into());
    }
    if timed.is_empty() {
        return Ok(());
    }
    let Explorer { graph, meter, .. } = &solver.explorer;
    meter.grant(steps * chain::step_work(graph.len() as f64, graph.edge_count() as f64), price::CHAIN_MARGIN);
    follow(solver, &timed, usize::MAX)
}
