//! From what a run found, through its derived figures, to its report.

use super::{Analysis, Error, Findings, error::unless_cancelled, further::FurtherCells};
use crate::{
    derived::Figures,
    presentation::Plan,
    progress::{Listener, Stage, UNHEARD, begin},
    report::{self, About, Charts, Parts, Report, attachments::Attachment},
};

impl Analysis<'_> {
    /// Finds the break-evens, and makes the tables, charts and page of an analysis that has this `name`.
    ///
    /// # Errors
    /// If a table, chart or expectation names an outcome that the results do not have, or a search meets a fault.
    pub fn report(&self, findings: &Findings, name: &str) -> Result<Report, Error> {
        self.report_with(findings, name, &[Attachment::analysis(name, self.scenario.text())], Charts::Draw, UNHEARD)
    }

    pub(crate) fn report_with(
        &self,
        findings: &Findings,
        stem: &str,
        attachments: &[Attachment],
        charts: Charts,
        listener: Listener,
    ) -> Result<Report, Error> {
        Ok(self.report_parts(self.plan.clone(), findings, stem, attachments, charts, listener)?.report)
    }

    pub(super) fn report_parts(
        &self,
        plan: Plan,
        Findings { results, method, .. }: &Findings,
        stem: &str,
        attachments: &[Attachment],
        charts: Charts,
        listener: Listener,
    ) -> Result<Parts, Error> {
        let plan = plan.with_unfinished(&results.outline);
        let progress = &begin(listener, Stage::Searching);
        let figures = Figures::new(results, &plan, &FurtherCells { analysis: self, method, progress });
        let figures = unless_cancelled(&self.cancel, figures.map_err(Error::from))?;
        let own = &self.scenario.about;
        let paragraphs = report::changes_notice(&results.changes).into_iter().chain(own.description.clone());
        let description = paragraphs.reduce(|notice, description| format!("{notice}\n\n{description}"));
        let [title, description, source] = [&own.title, &description, &own.source].map(Option::as_deref);
        let subject = self.scenario.subject.as_deref();
        let about = About { stem, title, subject, description, source, attachments };
        Ok(report::render_parts(&figures, &about, charts, &begin(listener, Stage::Drawing))?)
    }
}
