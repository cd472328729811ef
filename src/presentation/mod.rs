//! How an analysis asks for its results to be shown: its keys, and their check against its axes and measures.

mod charts;
mod expectations;
mod file_names;
mod keys;
mod lookup;
mod misread;
mod plan;
mod printed;
mod subjects;
mod tables;
mod values;
mod view;
mod written;

use std::sync::Arc;

pub(crate) use file_names::DIFFERENCES;
pub use file_names::flaw as file_name_flaw;
pub use keys::Keys;
use lookup::Planner;
pub(crate) use lookup::{find, loose, range_of, unknown};
pub use plan::Plan;
pub(crate) use plan::*;
pub(crate) use printed::LABEL_JOINT;
pub use printed::{Printed, PrintedCell};
use serde::Deserialize;
pub(crate) use subjects::{mid_sentence, spaced};
use toml::de::DeTable;
pub use values::Show;
pub(crate) use values::{ChartKind, Compare, Format, Scale, Sort, Theme};
pub(crate) use written::Written;

use crate::{
    diagnostic::{Diagnostic, Kind, Result, Source, Span},
    results::Outline,
};

/// The output keys of one analysis.
#[derive(Clone, Debug)]
pub struct Presentation {
    source: Arc<Source>,
    keys: Keys,
    /// For each table, what its `published` file holds.
    printed: Vec<Option<Printed>>,
}

impl Presentation {
    /// Reads those of an analysis's top-level keys that are in [`Keys::NAMES`]. `load` reads a `published` file,
    /// given its path as written and where that stands.
    pub fn read(
        source: &Arc<Source>,
        root: &DeTable<'_>,
        mut load: impl FnMut(&str, &Span) -> Result<Printed>,
    ) -> Result<Self> {
        let own = root.iter().filter(|(key, _)| Keys::NAMES.contains(&key.get_ref().as_ref()));
        let own: DeTable = own.map(|(key, value)| (key.clone(), value.clone())).collect();
        let is_list = |name: &str| ["table", "chart", "expect"].contains(&name);
        if let Some((key, _)) = own.iter().find(|(key, value)| is_list(key.get_ref()) && value.get_ref().is_table()) {
            let name = key.get_ref();
            return Err(Diagnostic::new(
                Kind::Meaning,
                format!("the heading `{name}` takes double brackets, since there can be several"),
            )
            .at(&Span::new(source, key.span()))
            .fix(format!("write `[[{name}]]`")));
        }
        let keys = Keys::deserialize(toml::de::Deserializer::from(toml::Spanned::new(0..0, own)))
            .map_err(|error| misread::explain(source, root, &error))?;
        let paths = keys.table.iter().flatten().map(|table| table.published.as_ref());
        let printed = paths.map(|path| path.map(|path| load(path, &Span::new(source, path.bytes()))).transpose());
        Ok(Self { source: source.clone(), printed: printed.collect::<Result<_>>()?, keys })
    }

    /// Checks every key against the axes and measures, and fills in what was left out. This is quick.
    pub fn plan(&self, outline: &Outline) -> Result<Plan> {
        let mut planner = Planner { source: &self.source, outline, plan: Plan::default() };
        planner.name_subjects(&self.keys)?;
        let tables = planner.tables(&self.keys, &self.printed)?;
        let charts = planner.charts(&self.keys)?;
        let expectations = self.keys.expect.iter().map(|keys| planner.expectation(keys)).collect::<Result<_>>()?;
        Ok(Plan { tables, charts, expectations, ..planner.plan })
    }
}

impl Plan {
    /// The plan of an analysis that has no output keys.
    pub fn fitting(outline: &Outline) -> Self {
        let keyless = Presentation { source: Source::new("", ""), keys: Keys::default(), printed: Vec::new() };
        keyless.plan(outline).expect("only keys can be at fault")
    }

    /// The plan for a run's results, which have this outline. It differs if `unfinished` has joined the measures.
    #[must_use]
    pub fn with_unfinished(mut self, outline: &Outline) -> Self {
        let asked = self.subjects.iter().filter(|subject| subject.break_even().is_none()).count();
        let Some(added) = outline.measures.get(asked) else { return self };
        self.subjects.push(Subject { quantity: "Chance of no result".into(), ..subjects::subject_of((asked, added)) });
        let mut planner = Planner { source: &Source::new("", ""), outline, plan: self };
        planner.add_to_tables();
        planner.plan
    }
}
