//! What the engine finds, and why it may stop short.

use crate::{
    diagnostic::{Diagnostic, Kind},
    model::{Measure, Measured, Model, VariableId},
};

/// A measure's figure, or the reason why it has none.
pub type Solved = Result<Measured<f64>, Declined>;

/// What the exact engine found out about one model.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Solution {
    /// By measure.
    pub figures: Vec<Solved>,
    /// The least and the most that the chance can be of a trial being stopped by its `limit`, as far as solving the
    /// measures showed it.
    pub unfinished: [f64; 2],
}

impl Solution {
    pub(super) fn declined(model: &Model, reason: Declined) -> Self {
        Self { figures: vec![Err(reason); model.measures.len()], unfinished: [0.0, 1.0] }
    }
}

/// Why a measure has no exact figure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, serde::Serialize, serde::Deserialize)]
pub enum Declined {
    #[error("it has too many possible states")]
    States,
    #[error("it needs too much work")]
    Work,
    #[error("it depends on outcomes that are too rare to follow")]
    Tail,
    /// It is forecast to fit [`Budget::ALONE`](super::Budget::ALONE), but not the budget that it had.
    #[error("it needs longer than the simulation")]
    Time,
}

impl Declined {
    /// The error for a run in which only an exact figure will do.
    pub fn error(self, model: &Model, measure: &Measure) -> Diagnostic {
        let error = Diagnostic::new(Kind::Limit, format!("this is past the limit of the exact engine: {self}"))
            .at(&measure.span)
            .fix("use `engine = \"both\"`, which simulates what it cannot solve");
        match &model.chain {
            Some(chain) if chain.limit.is_none() => {
                error.fix("if trials can run too long to simulate as well, set a `limit`, such as `limit = 100`")
            }
            _ => error,
        }
    }
}

/// Why an attempt stopped short.
#[derive(Debug)]
pub enum Halt {
    Declined(Declined),
    Fault(Diagnostic),
    /// A value of this variable was forgotten, and then needed.
    Forgot(VariableId),
}

impl From<Declined> for Halt {
    fn from(reason: Declined) -> Self {
        Self::Declined(reason)
    }
}

pub type Attempt<T> = Result<T, Halt>;
