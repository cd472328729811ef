//! Answers from where a chain without a limit ends up.

use super::{
    follow::follow,
    inquiry::Inquiry,
    readout::{Ending, Question, Readout},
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

/// Answers the questions that need no more of the reward (by default, the steps) than its first two moments, from the
/// states explored so far. Returns a forecast of how many steps must be followed for the others.
pub fn settle(inquiry: &mut Inquiry) -> Attempt<f64> {
    let (batch, checks, reward) = (inquiry.batch, inquiry.checks, inquiry.explorer.reward);
    let counted = reward.unwrap_or(batch.program.steps_slot());
    let (counting, others): (Vec<&Question>, _) =
        inquiry.progress.open(batch).iter().partition(|question| reward.is_some() || question.finish.reads_steps);
    let is_linear = |question: &Question| question.is_linear(batch.program, counted);
    let orders = counting.iter().map(|q| if q.statistic == Statistic::Mean && is_linear(q) { 2 } else { 3 });

    let absorbed = absorb(inquiry, orders.max().unwrap_or(1))?;
    let endings: Vec<_> =
        absorbed.iter().map(|(values, [chance, ..])| Ending { values, steps: 0, chance: chance.max(FLOOR) }).collect();
    if !checks.reads_steps {
        Readout::new(checks, &batch.ending).add(&endings, inquiry.explorer.eliminator())?;
    }
    if !inquiry.is_searched() {
        return Err(Declined::States.into());
    }
    if checks.reads_steps {
        follow(inquiry, &[], usize::MAX)?;
    }
    inquiry.progress.is_sound = true;

    let (eliminator, lost) = (inquiry.explorer.eliminator(), inquiry.unexplored);
    for question in others {
        let mut readout = Readout::new(&question.finish, &batch.ending);
        readout.add(&endings, eliminator)?;
        inquiry.progress.solution.figures[question.measure] = readout.figure(question, lost, None, eliminator)?;
    }
    for question in counting.into_iter().filter(|question| is_linear(question)) {
        let readout = Readout::new(&question.finish, &batch.ending).counting(counted);
        inquiry.progress.solution.figures[question.measure] =
            readout.linear_figure(question, &absorbed, lost, eliminator)?;
    }

    let [mean, square] = [1, 2].map(|order| absorbed.iter().map(|(_, moments)| moments[order]).sum::<f64>());
    let needs_tail = |question: &&Question| !matches!(question.statistic, Statistic::Quantile(_) | Statistic::Chance);
    let deviations =
        if inquiry.progress.open(batch).iter().any(needs_tail) { TAIL_DEVIATIONS } else { QUANTILE_DEVIATIONS };
    Ok(mean + deviations * (square - mean * mean).max(1.0).sqrt())
}

/// Each way to end. It also finds the chance of leaving the explored states.
fn absorb(Inquiry { batch, explorer, unexplored, .. }: &mut Inquiry, orders: usize) -> Attempt<Vec<Absorbed>> {
    let moments = markov::absorb(&explorer.graph, orders, |state| explorer.rank(state), explorer.meter)?;
    let mut absorbed = Vec::new();
    *unexplored = 0.0;
    for (state, moments) in moments.ok_or_else(|| Halt::Fault(batch.chain.endless()))?.into_iter_enumerated() {
        if explorer.graph.is_dead_end(state) {
            *unexplored += moments[0].max(FLOOR);
        } else if state != State::LOST && explorer.graph.stage(state) == Stage::END {
            absorbed.push((explorer.read_known(state, &batch.ending)?, moments));
        }
    }
    Ok(absorbed)
}
