//! Analyses as users write them: TOML, tables and layers.
//!
//! Loading reads and parses every file once. A [`Cell`] then only borrows from the [`Scenario`], so that making one is
//! cheap enough for sweeps of many thousands.

mod attributes;
mod axes;
mod bare_axis;
mod builtin;
mod case;
mod cast;
mod cell;
mod checks;
mod columns;
mod document;
mod effects;
mod files;
mod further;
mod layer;
mod library;
mod load;
mod merge;
mod relisted;
mod requests;
mod resolver;
mod schema;
mod settings;
mod slips;
mod table;
mod trial;

use std::sync::Arc;

pub use axes::Axis;
pub use builtin::{BuiltinFiles, BuiltinRules, builtin_rules};
pub use cell::*;
pub use columns::ColumnRule;
pub use files::{Files, Recorder};
pub use further::FurtherCase;
pub use requests::{Request, RequestKind};
pub use resolver::{Meaning, Names, Noun, Owner, Referent, out_of_place};
pub use schema::json_schema;
pub use settings::{About, Engines, Settings};
pub use table::{Content, Entry, Key, Miss, Table};

use crate::{
    diagnostic::{Source, Span},
    presentation::Presentation,
};

/// An analysis with every file that it names, read and checked.
#[derive(Debug)]
pub struct Scenario {
    source: Arc<Source>,
    about: About,
    settings: Settings,
    presentation: Presentation,
    /// Every rules file of any cell.
    rules: Vec<library::RulesFile>,
    /// The analysis's own sections.
    own: case::Case,
    axes: Vec<Axis>,
    repeat: Option<Repeat>,
    measures: Vec<Measure>,
    fight_roots: Vec<Definition>,
    unused_columns: Vec<UnusedColumns>,
}

/// The columns of a table that a combatant's `from` leaves unread.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnusedColumns {
    pub table: String,
    pub columns: Vec<String>,
}

impl Scenario {
    /// Its title, description and source.
    pub fn about(&self) -> &About {
        &self.about
    }

    /// The analysis file as it was written, but with plain line ends.
    pub fn text(&self) -> &str {
        self.source.text()
    }

    /// How it asks to be run.
    pub fn settings(&self) -> Settings {
        self.settings
    }

    /// How it asks to be shown.
    pub fn presentation(&self) -> &Presentation {
        &self.presentation
    }

    /// The axes, in the order of the file.
    pub fn axes(&self) -> &[Axis] {
        &self.axes
    }

    /// The measures, which all cells share.
    pub fn measures(&self) -> &[Measure] {
        &self.measures
    }

    /// At least 1.
    pub fn cell_count(&self) -> usize {
        self.axes.iter().map(|axis| axis.labels.len()).product()
    }

    /// The case that cell `index` takes from each axis. The last axis changes fastest.
    pub fn cases_of(&self, mut index: usize) -> Vec<usize> {
        let mut cases = vec![0; self.axes.len()];
        for (case, axis) in cases.iter_mut().zip(&self.axes).rev() {
            (index, *case) = (index / axis.labels.len(), index % axis.labels.len());
        }
        cases
    }

    /// Whether `span` lies in the analysis file itself.
    pub fn owns(&self, span: &Span) -> bool {
        Arc::ptr_eq(span.source(), &self.source)
    }

    /// For each table that a `from` reads, the columns that are an attribute in no cell.
    pub fn unused_columns(&self) -> &[UnusedColumns] {
        &self.unused_columns
    }
}
