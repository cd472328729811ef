//! The library's answers, as the page reads them.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Copy, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Theme {
    Light,
    Dark,
    Print,
}

#[derive(Clone, Copy, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Show {
    Exactly,
    AtLeast,
    AtMost,
}

/// Lines count from 1. Columns count UTF-16 units from 0.
#[derive(Serialize, TS)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Place {
    /// A key of the project's `files`, unless it is built in.
    pub file: String,
    pub is_builtin: bool,
    pub start: Position,
    pub end: Position,
    /// A few words to show beside it, or none.
    pub label: String,
}

#[derive(Serialize, TS)]
pub struct Fault {
    /// `input` is the file's fault; `heavy` ran out of time, memory or stack; `broken` is oddsmith's own.
    #[ts(type = r#""input" | "heavy" | "broken""#)]
    pub kind: &'static str,
    /// What is wrong, in one sentence.
    pub cause: String,
    /// The first is the fault itself. There may be none.
    pub places: Vec<Place>,
    pub notes: Vec<String>,
    /// What to write instead.
    pub fixes: Vec<String>,
    /// All of that, as the command prints it.
    pub text: String,
}

#[derive(Clone, Serialize, TS)]
pub struct Picture {
    pub svg: String,
    pub width: u32,
    pub height: u32,
}

#[derive(Serialize, TS)]
pub struct Chart {
    /// The name of its files, without an ending.
    pub name: String,
    pub alt: String,
    pub wide: Picture,
    pub narrow: Picture,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Table {
    pub name: String,
    pub title: String,
    pub header: Vec<String>,
    /// How many columns, from the left, hold labels rather than figures.
    pub label_columns: usize,
    /// A large table is cut short here, with a note. The formats below are whole.
    pub rows: Vec<Vec<String>>,
    pub notes: Vec<String>,
    /// Whether it lists the differences from a published table.
    pub is_comparison: bool,
    pub markdown: String,
    pub html: String,
    pub bbcode: String,
    pub csv: String,
}

#[derive(Serialize, TS)]
pub struct Axis {
    pub name: String,
    /// The words for a reader.
    pub title: String,
    pub labels: Vec<String>,
}

#[derive(Serialize, TS)]
pub struct Control {
    pub name: String,
    pub label: String,
    /// As `set` would give it.
    pub value: String,
    /// The author's value.
    pub default: String,
    #[serde(flatten)]
    pub kind: ControlKind,
}

#[derive(Serialize, TS)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum ControlKind {
    Number {
        min: f64,
        max: f64,
        step: f64,
    },
    Choice {
        options: Vec<String>,
    },
    /// Its value is `yes` or `no`.
    YesNo,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    pub title: String,
    pub paragraphs: Vec<String>,
    pub source: Option<String>,
    /// Whether it comes from fewer trials than the analysis asks for.
    pub is_rough: bool,
    /// Whether every figure is exact, so that more trials can only confirm them.
    pub is_exact: bool,
    /// A line for each figure that broke an expectation.
    pub failures: Vec<String>,
    pub charts: Vec<Chart>,
    pub tables: Vec<Table>,
    /// The best play in words, as preformatted lines.
    pub play: Vec<String>,
    /// What the command prints under its tables. The first says where the figures came from.
    pub notes: Vec<String>,
    pub axes: Vec<Axis>,
    pub controls: Vec<Control>,
}

#[derive(Serialize, TS)]
pub struct RollSection {
    pub heading: String,
    pub sentences: Vec<String>,
    /// They have no names or titles, and their `csv` is as shown.
    pub tables: Vec<Table>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct RollReport {
    /// Whether they are numbers, so that `show` bears on them.
    pub has_outcomes: bool,
    pub sections: Vec<RollSection>,
    /// None if the rolls cannot share one.
    pub chart: Option<Chart>,
    pub csv: String,
}

#[derive(Serialize, TS)]
pub struct Story {
    /// Each axis's name, and the label of its case.
    pub cell: Vec<(String, String)>,
    pub seed: String,
    /// Preformatted.
    pub story: String,
    /// The rules in force, preformatted.
    pub rules: String,
    /// What the trial ran into, if anything. The story leads up to it.
    pub failure: Option<Fault>,
}

#[derive(Serialize, TS)]
pub struct Completion {
    pub label: String,
    #[ts(type = r#""section" | "key" | "value" | "rules" | "attribute" | "name" | "function" | "table""#)]
    pub kind: oddsmith::CompletionKind,
    pub detail: String,
    pub insert: String,
}

#[derive(Serialize, TS)]
pub struct Completions {
    /// The offset, in UTF-16 units, at which the word to replace starts.
    pub from: usize,
    pub options: Vec<Completion>,
}
