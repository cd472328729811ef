//! The order of the passes.

use super::{dead, merge, renumber, sink, spill};
use crate::model::{Model, verify};

pub fn optimise(model: &mut Model) {
    for pass in [dead::remove_unused, spill::across_choices, merge::same_guards, sink::into_guards, renumber::variables]
    {
        pass(model);
        debug_assert_eq!(verify(model), Ok(()));
    }
}
