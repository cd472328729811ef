//! From what a run found, through its derived figures, to its report.

use super::{Analysis, Error, Findings, Method, error::unless_cancelled};
use crate::{
    compile::{self, Options},
    derived::Figures,
    report::{self, About, Charts, Report, attachments::Attachment},
    results::Answer,
};

impl Analysis<'_> {
    /// Finds the break-evens, and makes the tables, charts and page of an analysis that has this `name`.
    ///
    /// # Errors
    /// If a table, chart or expectation names an outcome that the results do not have.
    pub fn report(&self, findings: &Findings, name: &str) -> Result<Report, Error> {
        self.report_with(findings, name, &[Attachment::analysis(name, self.scenario.text())], Charts::Draw)
    }

    pub(crate) fn report_with(
        &self,
        Findings { results, method, .. }: &Findings,
        stem: &str,
        attachments: &[Attachment],
        charts: Charts,
    ) -> Result<Report, Error> {
        let plan = self.plan.clone().with_unfinished(&results.outline);
        let further = |cases: &[usize], axis, number| self.further(cases, axis, number, method);
        let figures = unless_cancelled(&self.cancel, Ok(Figures::new(results, &plan, &further)))?;
        let own = &self.scenario.about;
        let [title, description, source] = [&own.title, &own.description, &own.source].map(Option::as_deref);
        Ok(report::render(&figures, &About { stem, title, description, source, attachments }, charts)?)
    }

    /// The answer to each measure in a cell that has `number` on `axis`, and the given case of each other axis: just
    /// what it would be if the axis listed that number. `None` if it cannot be worked out, for whatever reason.
    fn further(&self, cases: &[usize], axis: usize, number: f64, method: &Method) -> Option<Vec<Answer>> {
        self.cancel.check().ok()?;
        let case = self.scenario.further_case(axis, number)?;
        let cell = self.scenario.further_cell(cases, &case).ok()?;
        let compiled = compile::compile(&cell, Options::Optimised).ok()?;
        let method = Method { cross_check: false, ..method.clone() };
        Some(method.gather(&compiled, &cell.labels, self.kept.len(), &|_| ()).ok()?.answers(&compiled.readings))
    }
}
