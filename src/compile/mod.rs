//! One cell to one model: definitions are written out, fractions and words become whole numbers, and a fight
//! becomes plain loops and stores.

mod builder;
mod facts;
mod lower;
mod mentions;
mod optimise;
mod roster;
pub mod script;
mod slips;
mod trial;
mod usage;
mod value;

use indexmap::IndexSet;
pub use lower::{WordComparison, check_words};
pub use slips::Doubt;
pub use trial::Reading;
pub use usage::Usage;
pub use value::Mixed;

use self::{facts::Facts, lower::Lowerer, script::Script};
use crate::{
    diagnostic::{Result, Span},
    limits,
    model::{Model, Op, Statement, declare_accumulators, verify},
    scenario::Cell,
};

/// How to build a model. The choice changes no distribution.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Options<'a> {
    /// For the engines.
    #[default]
    Optimised,
    /// As written, to check the optimiser against.
    Plain,
    /// With a note of everything that happens.
    Narrated,
    /// With mark `n` wherever the `n`th of these effects or overrides makes a difference.
    Audited(&'a IndexSet<&'a Span>),
}

/// A cell's model, and what is needed to read its answers.
#[derive(Debug)]
pub struct Compiled {
    pub model: Model,
    /// How to read each measure's values.
    pub readings: Vec<Reading>,
    /// For [`check_words`].
    pub word_comparisons: Vec<WordComparison>,
    /// Empty unless the model is narrated.
    pub script: Script,
    pub usage: Usage,
    pub doubts: Vec<Doubt>,
}

/// Compiles one cell.
pub fn compile(cell: &Cell, options: Options) -> Result<Compiled> {
    let mut facts = Facts::default();
    let mut compiled = loop {
        let mut lowerer = Lowerer::new(cell, facts, options);
        match trial::lay_out(&mut lowerer)? {
            Some(phases) if lowerer.facts.settle() => break lowerer.finish(phases)?,
            _ => facts = lowerer.facts,
        }
    };
    debug_assert_eq!(verify(&compiled.model), Ok(()));
    if matches!(options, Options::Optimised | Options::Audited(_)) {
        optimise::optimise(&mut compiled.model);
    }
    declare_accumulators(&mut compiled.model);
    refuse_hopeless(&compiled.model)?;
    Ok(compiled)
}

/// Reports at once what every trial would run into.
fn refuse_hopeless(model: &Model) -> Result<()> {
    let opening = model.chain.as_ref().map_or(&model.finish, |chain| &chain.start);
    lower::certain_failure(opening, &model.faults.raw)?;
    let phases = model.chain.iter().flat_map(|chain| [&chain.start, &chain.step]).chain([&model.finish]);
    if phases.map(|block| least_work(block, model)).any(|work| work > limits::TRIAL_WORK) {
        return Err(model.too_much_work());
    }
    Ok(())
}

fn least_work(block: &[Statement], model: &Model) -> u64 {
    let least = |count| model.range(count).low.max(0) as u64;
    let work = |statement: &Statement| match statement {
        Statement::Let(_, Op::Roll(pool)) => least(pool.count),
        Statement::For { count, body, .. } | Statement::Times { count, body, .. } => {
            least(*count).saturating_mul(least_work(body, model).saturating_add(1))
        }
        _ => 1,
    };
    block.iter().map(work).fold(0, u64::saturating_add)
}
