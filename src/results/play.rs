//! The record of best play in one cell.

use serde::{Deserialize, Serialize};

/// The best way to make a cell's choices.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Play {
    /// What the measure under `[best]` comes to.
    pub best: f64,
    /// What it would come to if every choice followed its `lines`; `None` if a trial might then never end.
    pub short_form: Option<f64>,
    /// Those that the cell reaches, each with its `name`, its short `lines` and its whole `table`.
    pub choices: Vec<ChoicePlay>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChoicePlay {
    pub name: String,
    pub options: Vec<String>,
    /// The rolls and earlier choices of its event that it knew.
    pub knew: Vec<String>,
    /// Whether any option is ever worse than another.
    pub matters: bool,
    /// The first whose conditions all hold gives the option. The last has none.
    pub lines: Vec<PolicyLine>,
    pub table: PolicyTable,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PolicyLine {
    pub conditions: Vec<String>,
    pub option: String,
}

/// Each situation in which a choice matters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PolicyTable {
    pub columns: Vec<String>,
    pub rows: Vec<PolicyRow>,
    /// How many of the rarest rows there was no room for.
    pub left_out: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PolicyRow {
    /// For each column; empty where it has no bearing.
    pub clues: Vec<String>,
    /// The place of the best one.
    pub option: usize,
    /// What the measure comes to with each option and best play afterwards; NaN if the trial might never end.
    pub worths: Vec<f64>,
    /// How often a trial with best play comes here, on average.
    pub visits: f64,
}

/// The best play of an analysis that has `[best]`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Plays {
    /// The name of the measure.
    pub measure: String,
    pub is_highest: bool,
    pub is_chance: bool,
    /// For each cell, unless it reaches no choice.
    pub cells: Vec<Option<Play>>,
}
