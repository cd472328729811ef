//! The order of the passes.

use super::{dead, merge, renumber, sink, spill};
use crate::model::{Model, verify};

pub fn optimise(model: &mut Model) {
    tidy(model);
    settle(model);
}

/// The first half, after which each search still stands beside what it searches.
pub fn tidy(model: &mut Model) {
    run(model, &[dead::remove_unused, spill::across_choices, merge::same_guards]);
}

/// The second half.
pub fn settle(model: &mut Model) {
    run(model, &[sink::into_guards, renumber::variables]);
}

fn run(model: &mut Model, passes: &[fn(&mut Model)]) {
    for pass in passes {
        pass(model);
        debug_assert_eq!(verify(model), Ok(()));
    }
}
