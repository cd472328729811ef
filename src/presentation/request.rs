//! An analysis's output keys, and the plan that they give.

use super::{CaseColumn, OutputKeys, Plan, Printed, Search, Subject, keys::Named, lookup::PlanBuilder, subjects};
use crate::{
    diagnostic::{Excerpt, Result, Span},
    results::Outline,
};

/// How an analysis asks for its results to be shown.
#[derive(Clone, Debug, Default)]
pub struct Presentation {
    keys: OutputKeys,
    /// For each table, what its `published` file holds.
    printed: Vec<Option<Printed>>,
    /// Whether [`Self::drop_claims`] took away an expectation or a published table.
    pub(crate) has_dropped_checks: bool,
}

impl Presentation {
    /// `load` reads a `published` file, given its path as written and where that stands.
    pub fn new(keys: OutputKeys, mut load: impl FnMut(&str, &Span) -> Result<Printed>) -> Result<Self> {
        let paths = keys.table.iter().flatten().map(|table| table.published.as_ref());
        let printed = paths.map(|path| path.map(|path| load(path, &path.span)).transpose());
        Ok(Self { printed: printed.collect::<Result<_>>()?, keys, has_dropped_checks: false })
    }

    /// Forgets all that states a figure or a finding, since that holds only for the values that it was written for.
    pub(crate) fn drop_claims(&mut self) {
        self.has_dropped_checks = self.keys.expect.take().is_some() || self.printed.iter().any(Option::is_some);
        self.printed.fill(None);
        for table in self.keys.table.iter_mut().flatten().map(|table| &mut table.value) {
            (table.title, table.published) = (None, None);
        }
        for chart in self.keys.chart.iter_mut().flatten().map(|chart| &mut chart.value) {
            (chart.wording, chart.note, chart.highlight, chart.reference) = Default::default();
        }
    }

    /// What each search runs along, and the number at which it starts.
    pub(crate) fn searches(&self) -> Result<Vec<(Excerpt, f64)>> {
        let mut searches = Vec::new();
        for Named(_, keys) in &self.keys.break_even {
            searches.extend(
                Search::of(keys)?.map(|search| (keys.along.value.clone(), search.steps.number(search.steps.origin()))),
            );
        }
        Ok(searches)
    }

    /// Checks every key against the axes and measures, and fills in what was left out. This is quick.
    pub fn plan(&self, outline: &Outline) -> Result<Plan> {
        self.plan_with(outline, Vec::new)
    }

    /// The same, where a scatter may also be set against the `columns` of the axes' tables.
    pub(crate) fn plan_with(&self, outline: &Outline, columns: impl FnOnce() -> Vec<CaseColumn>) -> Result<Plan> {
        let has_scatter = self.keys.chart.iter().flatten().any(|chart| chart.against.is_some());
        let columns = if has_scatter { columns() } else { Vec::new() };
        let mut builder = PlanBuilder { outline, plan: Plan::default() };
        builder.name_subjects(&self.keys)?;
        let tables = builder.tables(&self.keys, &self.printed)?;
        let (charts, undrawn) = builder.charts(&self.keys, &columns)?;
        let expectations =
            self.keys.expect.iter().flatten().map(|keys| builder.expectation(keys)).collect::<Result<_>>()?;
        Ok(Plan { tables, charts, undrawn, expectations, ..builder.plan })
    }
}

impl Plan {
    /// The plan of an analysis that has no output keys.
    pub fn fitting(outline: &Outline) -> Self {
        Presentation::default().plan(outline).expect("only keys can be at fault")
    }

    /// The plan for a run's results, which have this outline. It differs if `unfinished` has joined the measures.
    #[must_use]
    pub fn with_unfinished(mut self, outline: &Outline) -> Self {
        let asked = self.subjects.iter().filter(|subject| subject.is_measure()).count();
        let Some(added) = outline.measures.get(asked) else { return self };
        self.subjects.push(Subject { quantity: "Chance of no result".into(), ..subjects::subject_of((asked, added)) });
        let mut builder = PlanBuilder { outline, plan: self };
        builder.add_to_tables();
        builder.plan
    }
}
