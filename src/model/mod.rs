//! The small integer program that both engines run.
//!
//! A trial is `start`, then `step` until `stop` says so, then `finish`, which computes the measures.
//! Registers are assigned once and belong to the one phase that assigns them; only variables carry
//! values between phases. No operation can fail or panic, whatever its operands: errors are explicit
//! [`Statement::Fail`]s, so an engine may compute values that a trial does not use.

mod accumulator;
mod bounds;
mod fault;
mod identity;
mod interpret;
mod measured;
mod network;
mod op;
mod policy;
mod pool;
mod range;
mod statement;
mod variable;
mod verify;

use std::sync::Arc;

pub use accumulator::declare_accumulators;
pub use fault::{Fault, FaultId, FaultKind};
pub use identity::Identity;
use index_vec::IndexVec;
pub use interpret::{Observation, Observer, interpret, resume};
pub use measured::Measured;
pub use network::sorting_network;
pub use op::{Binary, Choice, Op, Operand, Reg, Site, bucket, lookup};
pub use policy::{Clue, Decisions, Goal, Policy};
pub use pool::{Die, Explosion, Faces, Keep, Pool, Reroll, Test};
pub use range::Range;
pub use statement::{Block, Fold, Reduction, Statement, operations, walk};
pub use variable::{Family, Lifetime, Membership, Variable, VariableId};
pub use verify::{Flaw, verify};

pub use crate::statistics::Statistic;
use crate::{
    diagnostic::{Diagnostic, Kind, Span},
    limits,
};

#[derive(Clone, Debug, Default)]
pub struct Model {
    /// The values that each register can hold.
    pub registers: IndexVec<Reg, Range>,
    pub variables: IndexVec<VariableId, Variable>,
    /// In the order of their members, each of which is in one.
    pub families: Vec<Family>,
    pub faults: IndexVec<FaultId, Fault>,
    /// How many different [`Statement::Mark`]s there may be.
    pub marks: usize,
    /// `None` for a roll, which has no variables.
    pub chain: Option<Chain>,
    /// Stores nothing.
    pub finish: Block,
    pub measures: Vec<Measure>,
    pub blanks: Blanks,
}

/// What a model's [`Op::Blank`]s hold.
#[derive(Clone, Debug, Default)]
pub struct Blanks {
    pub numbers: Vec<i64>,
    /// Shared by a model's copies, which may differ only in their `numbers`.
    origin: Arc<()>,
}

impl Blanks {
    pub fn are_of_the_same_model(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.origin, &other.origin)
    }
}

/// The phases of a trial that takes steps.
#[derive(Clone, Debug)]
pub struct Chain {
    /// Stores to each element of a [`Lifetime::Trial`] variable that is ever used; the rest may hold anything.
    pub start: Block,
    /// Computes `done` before each step, and before `limit` is tested. It stores and rolls nothing.
    pub stop: Block,
    pub done: Operand,
    /// Also from `stop`: 1 where the trial is done only because a limit within the steps has cut it short.
    pub gives_up: Operand,
    pub step: Block,
    /// The trial goes to `finish` after this many steps, done or not.
    pub limit: Option<u64>,
    /// What to underline if the trial cannot end.
    pub span: Span,
}

impl Chain {
    /// The error for a trial that is shown to have a chance of never ending.
    pub fn endless(&self) -> Diagnostic {
        let fault =
            Diagnostic::new(Kind::Trial, "this trial can reach a point from which it never ends").at(&self.span);
        self.advise(fault, "set a `limit`, such as `limit = 100`, and measure `chance(unfinished)`")
    }

    /// The error for a trial that is still going after [`limits::SIMULATED_STEPS`].
    pub fn too_long(&self) -> Diagnostic {
        let steps = limits::SIMULATED_STEPS;
        let fault = Diagnostic::new(Kind::Limit, format!("a trial was still going after {steps} steps or rounds"))
            .at(&self.span)
            .fix("use `engine = \"exact\"`, which follows a trial however long it is");
        self.advise(
            fault,
            "or, to ask only about the first so many, set a `limit`: means then count no further than that",
        )
    }

    /// Advice to set a `limit` is of no use where there is one within the steps.
    fn advise(&self, fault: Diagnostic, to_set_a_limit: &str) -> Diagnostic {
        fault.fix(match self.gives_up {
            Operand::Const(0) => to_set_a_limit,
            _ => "`limit` is for each fight; to cap their number, add `or fights >= 100` to `until`",
        })
    }
}

/// A statistic of `numerator / denominator` over the trials in which `given` is 1.
#[derive(Clone, Debug)]
pub struct Measure {
    pub statistic: Statistic,
    /// Meaningless where `given` is 0. For a chance it is 0 or 1.
    pub numerator: Operand,
    /// Positive, and nearly always a constant. The fraction need not be in lowest terms.
    pub denominator: Operand,
    pub given: Operand,
    /// The earlier measures with which it is put together, so that it matters how their errors are related.
    pub partners: Vec<usize>,
    /// What to underline if it has too many outcomes.
    pub span: Span,
}

impl Measure {
    /// The error for a measure with more than [`limits::OUTCOMES`].
    pub fn too_many_outcomes(&self) -> Diagnostic {
        Diagnostic::new(Kind::Limit, format!("this has more than the limit of {} outcomes", limits::OUTCOMES))
            .at(&self.span)
            .fix("group the outcomes, as in `x // 1000`, or measure their `mean`")
    }
}

impl Model {
    /// The error for a trial that needs more than [`limits::TRIAL_WORK`].
    pub fn too_much_work(&self) -> Diagnostic {
        let cause = format!("one trial needs more than the limit of {} operations", limits::TRIAL_WORK);
        let error = Diagnostic::new(Kind::Limit, cause);
        match (&self.chain, self.measures.first()) {
            (Some(chain), _) => error.at(&chain.span).fix("set a lower `limit`, or use fewer dice or combatants"),
            (None, Some(measure)) => error.at(&measure.span).fix("roll fewer dice, or use smaller counts in `times`"),
            (None, None) => error,
        }
    }

    /// The blocks of a trial, in the order in which they first run.
    pub fn phases_mut(&mut self) -> impl Iterator<Item = &mut Block> {
        let chain = self.chain.iter_mut().flat_map(|chain| [&mut chain.start, &mut chain.stop, &mut chain.step]);
        chain.chain([&mut self.finish])
    }

    pub fn phases(&self) -> impl Iterator<Item = &Block> {
        self.chain.iter().flat_map(|chain| [&chain.start, &chain.stop, &chain.step]).chain([&self.finish])
    }

    /// The operands that the engines read.
    pub fn results(&self) -> Vec<Operand> {
        let measured = self.measures.iter().flat_map(|measure| [measure.numerator, measure.denominator, measure.given]);
        measured.chain(self.chain.iter().flat_map(|chain| [chain.done, chain.gives_up])).collect()
    }

    /// The values that an operand can hold.
    pub fn range(&self, operand: Operand) -> Range {
        operand.range(&self.registers.raw)
    }
}
