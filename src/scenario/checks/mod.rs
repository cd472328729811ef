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

use super::{Scenario, UnusedColumns, case::Case, cast::Description, layer::Layer, trial::Roster};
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

impl Scenario {
    /// The analysis's own sections, and every case.
    fn own_cases(&self) -> impl Iterator<Item = &Case> + Clone {
        std::iter::once(&self.own).chain(self.axes.iter().flat_map(|axis| &axis.cases))
    }

    pub(super) fn all_layers(&self) -> impl Iterator<Item = &Layer> + Clone {
        self.rules.iter().map(|file| &file.layer).chain(self.own_cases().map(|case| &case.layer))
    }

    fn descriptions(&self) -> impl Iterator<Item = &Description> {
        self.own_cases().flat_map(|case| &case.descriptions)
    }

    /// Each side of each fight.
    fn lineups(&self) -> impl Iterator<Item = &Roster> {
        self.own_cases().flat_map(|case| &case.lineups).flat_map(|lineup| &lineup.sides)
    }

    fn has_fight(&self) -> bool {
        self.own_cases().any(|case| !case.lineups.is_empty())
    }
}
