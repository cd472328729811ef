//! Passes over a finished model. None changes any distribution.

mod dead;
mod merge;
mod renumber;
mod sink;
mod summary;

use crate::model::{Block, Model, Operand, verify};

pub fn optimise(model: &mut Model) {
    for pass in [dead::remove_unused, merge::same_guards, sink::into_guards, renumber::variables] {
        pass(model);
        debug_assert_eq!(verify(model), Ok(()));
    }
}

fn phases(model: &mut Model) -> impl Iterator<Item = &mut Block> {
    let chain = model.chain.iter_mut().flat_map(|chain| [&mut chain.start, &mut chain.stop, &mut chain.step]);
    chain.chain([&mut model.finish])
}

/// The operands that the engines read.
fn results(model: &Model) -> Vec<Operand> {
    let measured = model.measures.iter().flat_map(|measure| [measure.numerator, measure.denominator, measure.given]);
    measured.chain(model.chain.as_ref().map(|chain| chain.done)).collect()
}
