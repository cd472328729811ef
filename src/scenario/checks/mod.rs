//! Slips that show only when all cells are considered together.
//!
//! Every layer is in some cell, so "in any cell" means "in any layer", and no cell need be built.

mod columns;
mod expressions;
mod groups;
mod idle;
mod overrides;
mod unknown;
mod unused;
mod vocabulary;

use vocabulary::Vocabulary;

use super::{Scenario, columns::ReadTables};
use crate::diagnostic::Result;

/// Refuses the analysis's slips, and notes the combatants that it leaves unused and the tables that `from` reads.
pub(super) fn checked(scenario: Scenario) -> Result<Scenario> {
    let vocabulary = Vocabulary::of(&scenario);
    let usage = idle::CastUsage::of(&scenario, &vocabulary);
    let spare = usage.spare();
    overrides::check_trial(&scenario)?;
    overrides::check_descriptions(&scenario, &vocabulary, &spare)?;
    overrides::check_layered(scenario.all_layers().flat_map(|layer| &layer.effects))?;
    overrides::check_layered(scenario.all_layers().flat_map(|layer| &layer.actions))?;
    unknown::check(&scenario, &vocabulary)?;
    unused::check(&scenario, &vocabulary)?;
    usage.check(&vocabulary)?;
    overrides::check_masked_roots(&scenario)?;
    columns::check(&scenario, &vocabulary)?;
    let read_tables = ReadTables::new(columns::table_uses(&scenario, &spare));
    Ok(Scenario { read_tables, spare, ..scenario })
}
