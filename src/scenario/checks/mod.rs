//! Slips that show only when all cells are considered together.
//!
//! Every layer is in some cell, so "in any cell" means "in any layer", and no cell need be built.

mod groups;
mod idle;
mod mentions;
mod overrides;
mod unknown;
mod unused;
mod vocabulary;

use vocabulary::Vocabulary;

use super::{Scenario, UnusedColumns};
use crate::diagnostic::Result;

/// Refuses the analysis's slips, and returns the columns that `from` leaves unread.
pub(super) fn check(scenario: &Scenario) -> Result<Vec<UnusedColumns>> {
    let vocabulary = Vocabulary::of(scenario);
    overrides::check_trial(scenario)?;
    overrides::check_descriptions(scenario, &vocabulary)?;
    overrides::check_effects(scenario)?;
    unknown::check(scenario, &vocabulary)?;
    unused::check(scenario, &vocabulary)?;
    idle::check(scenario, &vocabulary)?;
    overrides::check_masked_roots(scenario)?;
    Ok(overrides::unused_columns(scenario, &vocabulary))
}
