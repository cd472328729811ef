//! Answers from where a chain without a limit ends up.

use super::{
    follow::follow,
    readout::{Ending, Query, Readout},
    solver::Solver,
};
use crate::{
    exact::{
        answer::{Attempt, Declined, Halt},
        cost::chain::{QUANTILE_DEVIATIONS, TAIL_DEVIATIONS},
        markov::{self, Moments, Stage, State},
        weight::FLOOR,
    },
    model::Statistic,
};

/// The values of the elements that the finish reads, and the moments of ending with them.
type Absorbed = (Vec<i64>, Moments);

/// Answers the queries that need no more of the reward (by default, the steps) than its first two moments, from the
/// states explored so far. Returns a forecast of how many steps must be followed for the others.
pub fn settle(solver: &mut Solver) -> Attempt<f64> {
    let (batch, checks, reward) = (solver.batch, solver.checks, solver.explorer.paths.reward);
    let counted = reward.unwrap_or(batch.program.steps_slot());
    let (counting, others): (Vec<&Query>, _) =
        solver.progress.open(batch).iter().partition(|query| reward.is_some() || query.finish.reads_steps);
    let is_linear = |query: &Query| query.is_linear(batch.program, counted);
    // How many moments are needed: the chance alone, the mean too, or the mean square as well.
    let orders = counting.iter().map(|q| if q.statistic == Statistic::Mean && is_linear(q) { 2 } else { 3 });

    let absorbed = absorb(solver, orders.max().unwrap_or(1))?;
    let endings: Vec<_> =
        absorbed.iter().map(|(values, [chance, ..])| Ending { values, steps: 0, chance: chance.max(FLOOR) }).collect();
    if !checks.reads_steps {
        Readout::new(checks, &batch.ending).add(&endings, solver.explorer.eliminator())?;
    }
    if !solver.is_searched() {
        return Err(Declined::States.into());
    }
    if checks.reads_steps {
        follow(solver, &[], usize::MAX)?;
    }
    solver.progress.is_sound = true;
    solver.lost = solver.unexplored;

    let (eliminator, lost) = (solver.explorer.eliminator(), solver.unexplored);
    for query in others {
        let mut readout = Readout::new(&query.finish, &batch.ending);
        readout.add(&endings, eliminator)?;
        solver.progress.solution.figures[query.measure] = readout.figure(query, lost, None, eliminator)?;
    }
    for query in counting.into_iter().filter(|query| is_linear(query)) {
        let readout = Readout::new(&query.finish, &batch.ending).counting(counted);
        solver.progress.solution.figures[query.measure] = readout.linear_figure(query, &absorbed, lost, eliminator)?;
    }

    let [mean, square] = [1, 2].map(|order| absorbed.iter().map(|(_, moments)| moments[order]).sum::<f64>());
    let needs_tail = |query: &&Query| !matches!(query.statistic, Statistic::Quantile(_) | Statistic::Chance);
    let deviations =
        if solver.progress.open(batch).iter().any(needs_tail) { TAIL_DEVIATIONS } else { QUANTILE_DEVIATIONS };
    Ok(mean + deviations * (square - mean * mean).max(1.0).sqrt())
}

/// Each way to end. It also finds the chance of leaving the explored states.
fn absorb(Solver { batch, explorer, unexplored, .. }: &mut Solver, orders: usize) -> Attempt<Vec<Absorbed>> {
    let visits = markov::absorb(
        &explorer.graph,
        orders,
        |state| explorer.rank(explorer.graph.stage(state), state),
        explorer.meter,
    )?;
    let mut absorbed = Vec::new();
    *unexplored = 0.0;
    let visits = visits.ok_or_else(|| Halt::Fault(batch.chain.endless()))?;
    for state in explorer.graph.states() {
        if explorer.graph.is_dead_end(state) {
            *unexplored += visits.at(state)[0].max(FLOOR);
        } else if state != State::LOST && explorer.graph.stage(state) == Stage::END {
            absorbed.push((explorer.read_known(state, &batch.ending)?, visits.at(state)));
        }
    }
    Ok(absorbed)
}
