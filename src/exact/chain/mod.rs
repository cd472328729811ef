//! Repeats and fights, as absorbing Markov chains.
//!
//! Measures that need the same states make a `batch`. A `search` explores as much of a batch's graph as it needs and
//! can afford. The graph is then solved for where it ends (`settle`) or, if more than the mean and deviation of its
//! length matter, followed step by step (`follow`). A `readout` turns the endings into a figure.

mod batch;
mod follow;
mod readout;
mod search;
mod settle;
mod solver;

use self::{batch::Batch, solver::Progress};
use super::{
    answer::{Declined, Solution},
    cost::Meter,
    program::Program,
};
use crate::{diagnostic::Result, model::Chain};

pub fn solve(program: &Program, chain: &Chain, meter: &Meter) -> Result<Solution> {
    let mut progress = Progress { solution: Solution::declined(program.model, Declined::Tail), is_sound: false };
    let (mut too_large, mut any_sound) = (Vec::<(Batch, Declined)>::new(), false);
    for batch in Batch::all(program, chain) {
        if let Some(&(_, reason)) = too_large.iter().find(|(other, _)| batch.is_at_least(other)) {
            progress.decline(&batch, reason);
            continue;
        }
        if batch.queries.is_empty() && any_sound {
            continue;
        }
        progress.is_sound = false;
        meter.begin();
        let outcome = search::solve(&batch, &mut progress, meter);
        if let Err(reason) = meter.conclude(outcome)? {
            progress.decline(&batch, reason);
            too_large.extend((!progress.is_sound).then_some((batch, reason)));
        }
        any_sound |= progress.is_sound;
    }
    Ok(progress.solution)
}
