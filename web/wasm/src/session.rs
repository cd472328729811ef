//! The project that a worker has open, and its part in running it.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
    path::PathBuf,
    sync::Arc,
};

use oddsmith::{
    Analysis, Cancel, Diagnostic, Findings, Scenario, Settings,
    internals::{
        analysis::{self, Split, Turn},
        diagnostic::Kind,
        simulate::Duty,
    },
};
use self_cell::self_cell;

use crate::{
    host::now,
    output,
    pace::{self, Pace},
    project::Project,
    records::{Control, Fault, Report, Story, Theme},
    request::{HandedOn, Worked, Workload},
    shown,
};

type Result<T> = std::result::Result<T, Diagnostic>;

/// A worker reports back after about this many milliseconds, so that progress shows and work stays evenly shared.
const TURN: f64 = 40.0;

type Compiled<'a> = Option<Result<Split<'a>>>;

self_cell!(
    struct Loaded {
        owner: Scenario,
        #[covariant]
        dependent: Compiled,
    }
);

pub struct Session {
    project: Project,
    inputs: BTreeSet<PathBuf>,
    loaded: Loaded,
    findings: Option<Findings>,
}

impl Session {
    pub fn open(project: Project) -> Result<Self> {
        let (scenario, inputs) = project.load()?;
        Ok(Self { project, inputs, loaded: Loaded::new(scenario, |_| None), findings: None })
    }

    pub fn controls(&self) -> Vec<Control> {
        shown::controls(self.loaded.borrow_owner())
    }

    pub fn story(&self, cell: &BTreeMap<String, String>, seed: Option<&str>) -> Result<Story> {
        let scenario = self.loaded.borrow_owner();
        let axes = analysis::outline(scenario).axes;
        let cases = axes.iter().map(|axis| axis.labels.iter().position(|label| cell.get(&axis.name) == Some(label)));
        let cases: Vec<_> = cases.map(Option::unwrap_or_default).collect();
        let seed = seed
            .map(|text| text.trim().parse())
            .transpose()
            .map_err(|_| Diagnostic::new(Kind::Meaning, format!("a seed is a whole number from 0 to {}", u64::MAX)))?;
        let analysis::Story { cell, seed, explanation } =
            analysis::Story::new(scenario, &cases, seed, &Cancel::default())?;
        let failure = explanation.failure.as_ref().map(Fault::from);
        Ok(Story { cell: cell.0, seed: seed.to_string(), story: explanation.story, rules: explanation.rules, failure })
    }

    /// Compiles the analysis, if that has not been done, for `work`.
    fn split<T>(&mut self, work: impl FnOnce(&mut Split) -> T) -> Result<T> {
        self.loaded.with_dependent_mut(|scenario, compiled| {
            let compiled =
                compiled.get_or_insert_with(|| Ok(Split::new(Analysis::new(scenario)?, Settings::default())));
            compiled.as_mut().map(work).map_err(|fault| fault.clone())
        })
    }

    pub fn compile(&mut self) -> Result<Workload> {
        self.split(|split| {
            let [cells, break_evens] = split.parts();
            Workload { cells, break_evens, trials: split.trials() }
        })
    }

    pub fn learn(&mut self, finished: &[Vec<u8>]) -> Result<()> {
        self.split(|split| finished.iter().for_each(|entries| split.learn(entries)))
    }

    /// It gives the finished parts, and the working of one that is handed on.
    pub fn work(&mut self, parts: Range<usize>, patience: f64, mut working: &[u8]) -> Result<(Worked, [Vec<u8>; 2])> {
        self.split(|split| {
            let (start, pace) = (now(), Arc::new(Pace::default()));
            let timer = pace.clone();
            let duty = Duty::Lead(Arc::new(move |done, left| timer.forecast(done, left) > patience && left > 1));
            let (mut worked, mut finished) =
                (Worked { next: parts.start, has_failed: false, handed_on: None }, Vec::new());
            while worked.next < parts.end && (worked.next == parts.start || now() - start < TURN) {
                match split.work(worked.next, std::mem::take(&mut working), duty.clone()) {
                    Turn::Finished(entries) => finished.extend(entries),
                    Turn::HandedOn(working, blocks) => {
                        let milliseconds = pace.last_forecast();
                        return (
                            Worked { handed_on: Some(HandedOn { blocks, milliseconds }), ..worked },
                            [finished, working],
                        );
                    }
                    Turn::Helped(_) | Turn::Failed => {
                        return (Worked { has_failed: true, ..worked }, [finished, Vec::new()]);
                    }
                }
                worked.next += 1;
            }
            (worked, [finished, Vec::new()])
        })
    }

    /// The entries of the blocks; `None` if one of them meets a fault.
    pub fn help(&mut self, part: usize, blocks: Range<u64>, working: &[u8]) -> Result<Option<Vec<u8>>> {
        self.split(|split| match split.work(part, working, Duty::Help(blocks)) {
            Turn::Helped(entries) => Some(entries),
            _ => None,
        })
    }

    pub fn sketch(&mut self, trials: u64, patience: Option<f64>, theme: Theme) -> Result<Option<Report>> {
        let cancel = Cancel::default();
        let limit = || pace::limit(patience.unwrap_or(f64::INFINITY), cancel.clone());
        let findings = self.split(|split| split.sketch(trials, &cancel, &limit()))?.map_err(Diagnostic::from);
        match findings.and_then(|findings| self.shown(&findings, theme, &limit())) {
            Err(_) if cancel.is_cancelled() => Ok(None),
            // Too few trials may break an expectation that all of them meet.
            report => Ok(Some(Report { is_rough: true, failures: Vec::new(), ..report? })),
        }
    }

    pub fn report(&mut self, theme: Theme) -> Result<Report> {
        self.with_findings(|session, findings| session.shown(findings, theme, &|_| ()))
    }

    pub fn files(&mut self) -> Result<Vec<(String, Vec<u8>)>> {
        self.with_findings(|session, findings| {
            let name = session.project.name.clone();
            let attachments = session.project.attachments(session.loaded.borrow_owner(), &session.inputs);
            let parts =
                session.split(|split| split.report(findings, &name, &attachments, Theme::Light.into(), &|_| ()))??;
            Ok(output::files(&name, parts))
        })
    }

    fn with_findings<T>(&mut self, work: impl FnOnce(&mut Self, &Findings) -> Result<T>) -> Result<T> {
        let findings = match self.findings.take() {
            Some(findings) => findings,
            None => self.split(|split| split.finish())??,
        };
        let outcome = work(self, &findings);
        self.findings = Some(findings);
        outcome
    }

    fn shown(&mut self, findings: &Findings, theme: Theme, progress: &(dyn Fn(f64) + Sync)) -> Result<Report> {
        let name = self.project.name.clone();
        let parts = self.split(|split| split.report(findings, &name, &[], theme.into(), progress))??;
        Ok(shown::report(parts, findings, self.controls()))
    }
}
