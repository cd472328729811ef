//! Exact answers to a model's measures, each where it fits a budget that is counted in work.
//!
//! Chances are `f64`s that are added and multiplied in a fixed order. Whatever is not followed, such as the end of an
//! explosion, is carried as a bound on its chance, and a figure is given only if that cannot touch twelve digits.

mod budget;
mod chain;
mod dice;
mod eliminate;
mod linear;
mod program;
mod roll;
mod statistic;
mod table;
mod weight;

pub use budget::{Budget, Declined};

use self::{budget::Meter, program::Program};
use crate::{
    diagnostic::Result,
    model::{Figure, Model},
};

/// A measure's figure, or the reason why it has none.
pub type Answer = Result<Figure<f64>, Declined>;

/// What the exact engine found out about one model.
#[derive(Clone, Debug)]
pub struct Solution {
    /// By measure.
    pub figures: Vec<Answer>,
    /// For each mark, whether any trial can reach it, or `None` if that is not known.
    pub marks: Vec<Option<bool>>,
    /// The least and the most that the chance can be of a trial being stopped by its `limit`, as far as solving the
    /// measures showed it.
    pub unfinished: [f64; 2],
}

impl Solution {
    fn declined(model: &Model, reason: Declined) -> Self {
        Self {
            figures: vec![Err(reason); model.measures.len()],
            marks: vec![None; model.marks],
            unfinished: [0.0, 1.0],
        }
    }
}

/// Solves each measure that fits `budget`. The result depends on nothing but the arguments.
///
/// # Errors
/// If a trial has any chance of reaching a fault, or of never ending.
pub fn solve(model: &Model, budget: Budget) -> Result<Solution> {
    let mut meter = Meter::new(budget, model);
    let program = match Program::new(model, &mut meter) {
        Ok(program) => program,
        Err(reason) => return Ok(Solution::declined(model, reason)),
    };
    match &model.chain {
        Some(chain) => chain::solve(&program, chain, &mut meter),
        None => Ok(Solution {
            figures: roll::solve(&program, &mut meter)?,
            marks: vec![Some(false); model.marks],
            unfinished: [0.0; 2],
        }),
    }
}
