//! One analysis, from its scenario to the bytes of its output.

use super::{arguments::Batch, sources::Source, terminal};
use crate::{
    Analysis, Findings, Report, Scenario,
    diagnostic::{Diagnostic, Result},
    report::attachments::Attachment,
};

/// An analysis that has passed every check that needs no dice.
pub struct Job<'a> {
    stem: &'a str,
    pub scenario: &'a Scenario,
    analysis: Analysis<'a>,
}

impl<'a> Job<'a> {
    pub fn new(source: &'a Source) -> Result<Self> {
        let scenario = source.scenario.as_ref().map_err(Diagnostic::clone)?;
        Ok(Self { stem: &source.stem, scenario, analysis: Analysis::new(scenario)? })
    }

    /// Runs it, and makes a report whose page carries `attachments`.
    pub fn finish(self, batch: &Batch, attachments: &[Attachment]) -> Result<(Findings, Report)> {
        let findings =
            terminal::with_progress(self.stem, |progress| self.analysis.run(batch.settings.into(), progress))?;
        let report = self.analysis.report_with(&findings, self.stem, attachments, batch.charts())?;
        Ok((findings, report))
    }
}
