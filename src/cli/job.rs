//! One analysis, from its scenario to the bytes of its output.

use oddsmith::{
    analysis::{Analysis, Findings, Method},
    derived::Figures,
    diagnostic::{Diagnostic, Result},
    presentation::Plan,
    report::{self, About, Report},
    scenario::Scenario,
};

use super::{Status, arguments::Batch, sources::Source, terminal};

/// An analysis that has passed every check that needs no dice.
pub struct Job<'a> {
    source: &'a Source,
    scenario: &'a Scenario,
    analysis: Analysis<'a>,
    plan: Plan,
}

/// What a job came to.
pub struct Finished<'a> {
    pub scenario: &'a Scenario,
    pub findings: Findings,
    pub report: Report,
}

impl<'a> Job<'a> {
    pub fn new(source: &'a Source) -> Result<Self> {
        let scenario = source.scenario.as_ref().map_err(Diagnostic::clone)?;
        let analysis = Analysis::new(scenario)?;
        let plan = scenario.presentation().plan(analysis.outline())?;
        Ok(Self { source, scenario, analysis, plan })
    }

    pub fn finish(self, batch: &Batch) -> Result<Finished<'a>> {
        let Self { source: Source { stem, attachments, .. }, scenario, analysis, plan } = self;
        let method = Method::new(scenario.settings(), batch.settings.into());
        let findings = terminal::with_progress(stem, |progress| analysis.run(&method, progress))?;
        let plan = plan.with_unfinished(&findings.results.outline);
        let further = |cases: &[usize], axis, number| analysis.further(cases, axis, number, &method);
        let figures = Figures::new(&findings.results, &plan, &further);
        drop(analysis);
        let own = scenario.about();
        let about = About {
            stem,
            title: own.title.as_deref(),
            description: own.description.as_deref(),
            source: own.source.as_deref(),
            attachments,
        };
        let report = report::render(&figures, &about, batch.charts())?;
        Ok(Finished { scenario, findings, report })
    }
}

impl Finished<'_> {
    pub fn status(&self) -> Status {
        if self.report.failures.is_empty() { Status::Done } else { Status::Differs }
    }
}
