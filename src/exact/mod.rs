//! Exact answers to a model's measures, each where it fits a budget that is counted in work.
//!
//! The model is `lower`ed to a `program`. A `roll` is solved by variable elimination (`plan`, `eliminate`, `dice`).
//! For a `chain`, `explore` makes a plain graph of states and `markov` solves it. `cost` says what each may spend.
//! `best` finds the best way to make a model's choices, from the same kind of graph.
//!
//! Chances are `f64`s that are added and multiplied in a fixed order. Whatever is not followed, such as the end of an
//! explosion, is carried as a bound on its chance, and a figure is given only if that cannot touch twelve digits.
//! On request, `fractions` solves a roll again with the same code, in whole numbers.

mod alike;
mod answer;
mod best;
mod chain;
mod cost;
mod dice;
mod eliminate;
mod explore;
mod factor;
mod fractions;
mod growth;
mod linear;
mod lower;
mod markov;
mod plan;
mod pools;
mod program;
mod roll;
mod statistic;
mod weight;

pub use answer::{Declined, Solution, Solved};
pub use best::{BestPlay, best_play};
pub use cost::{Budget, Tenancy};
pub use fractions::{Fractions, fractions};

use self::cost::Meter;
use crate::{cancel::Cancel, diagnostic::Result, model::Model};

/// Solves each measure that fits `budget`, until cancelled. The result depends on nothing but the arguments.
///
/// # Errors
/// If a trial has any chance of reaching a fault, or of never ending.
pub fn solve(model: &Model, budget: Budget, cancel: &Cancel) -> Result<Solution> {
    let meter = Meter::new(budget, cancel.clone());
    match (lower::lower(model, &meter), &model.chain) {
        (Err(reason), _) => Ok(Solution::declined(model, reason)),
        (Ok(program), Some(chain)) => chain::solve(&program, chain, &meter),
        (Ok(program), None) => Ok(Solution { figures: roll::solve(&program, &meter)?, unfinished: [0.0; 2] }),
    }
}
