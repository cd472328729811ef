//! One trial of one cell, on the dice that a seed gives it.

use super::{CellName, Method, outline};
use crate::{
    cancel::Cancel,
    diagnostic::Result,
    explain::{Explanation, explain},
    scenario::{Scenario, Settings},
    simulate::{Seed, Thrower},
};

pub struct Story {
    pub cell: CellName,
    pub seed: u64,
    pub explanation: Explanation,
}

impl Story {
    /// That of the cell with the given case of each axis. With no `seed`, the analysis's own serves.
    pub fn new(scenario: &Scenario, cases: &[usize], seed: Option<u64>, cancel: &Cancel) -> Result<Self> {
        let outline = outline(scenario);
        let index = outline.cell_index(cases);
        let cell = CellName::new(&outline, index);
        let seed = Method::new(scenario.settings(), Settings { seed, ..Settings::default() }, cancel).seed;
        let mut dice = Thrower::new(Seed::new(seed, outline.cell_labels(index)));
        let explanation = scenario.cell(index).and_then(|cell| explain(&cell, cancel, |sides| dice.throw(sides)));
        let mut explanation = explanation.map_err(|fault| cell.blame(fault))?;
        explanation.failure = explanation.failure.map(|fault| cell.blame(fault));
        Ok(Self { cell, seed, explanation })
    }
}
