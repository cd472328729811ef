//! A run that is shared among workers with no memory in common, such as a browser's.
//!
//! Each worker compiles the analysis. The cells are handed out, and then the break-evens; a part that proves long hands
//! on its blocks of trials. All that comes back is entries for a [`Ledger`], with which one worker makes an ordinary run.
//! So a part that fails need not say why: that run meets the same fault, in the same order as the command.

use std::{ops::Range, sync::Arc};

use super::{Analysis, Error, Findings, Method, error::unless_cancelled, further::FurtherCells, notes::provenance};
use crate::{
    cancel::Cancel,
    derived::{self, Spot},
    ledger::Ledger,
    presentation::Theme,
    progress::{Stage, UNHEARD, only},
    report::{Charts, Parts, attachments::Attachment},
    results::Results,
    scenario::{Engines, Settings},
    simulate::{Duty, Effort, Shift},
};

/// One worker's side of a run.
pub struct Split<'a> {
    analysis: Analysis<'a>,
    /// Its ledger has the finished parts that this worker has been told of.
    method: Method,
    spots: Vec<Spot>,
    /// What break-evens start from.
    results: Option<Results>,
}

/// How a turn at a part ended. The bytes are entries of a ledger.
pub enum Turn {
    /// They are for [`Split::learn`].
    Finished(Vec<u8>),
    /// They are the part's `working` for the next turn, to which helpers should first add these blocks.
    HandedOn(Vec<u8>, Range<u64>),
    /// They are to be added to the part's `working`.
    Helped(Vec<u8>),
    Failed,
}

impl<'a> Split<'a> {
    pub fn new(analysis: Analysis<'a>, overrides: Settings) -> Self {
        let method = Method::new(analysis.scenario.settings(), overrides, &analysis.cancel);
        let spots = derived::spots(&analysis.plan);
        Self { analysis, method: Method { ledger: Some(Arc::default()), ..method }, spots, results: None }
    }

    /// The numbers of the parts that are cells, and of those that are break-evens. These need all the cells learnt.
    pub fn parts(&self) -> [Range<usize>; 2] {
        let cells = self.analysis.kept.len();
        [0..cells, cells..cells + self.spots.len()]
    }

    /// About how many trials each cell has; `None` if it has none.
    pub fn trials(&self) -> Option<u64> {
        (self.method.engine != Engines::Exact).then(|| self.method.trials())
    }

    /// Takes in finished parts.
    pub fn learn(&self, entries: &[u8]) {
        self.method.ledger.iter().for_each(|ledger| ledger.extend(entries));
    }

    /// Takes a turn at a part, from where its `working` leaves off.
    pub fn work(&mut self, part: usize, working: &[u8], duty: Duty) -> Turn {
        let (ledger, is_help) = (Arc::new(Ledger::default()), matches!(duty, Duty::Help(_)));
        ledger.extend(working);
        let shift = Arc::new(Shift::new(ledger.clone(), duty));
        let (ledger, cancel) = (Some(ledger), Cancel::default());
        let is_done = self.attempt(part, &Method { ledger, shift: Some(shift.clone()), cancel, ..self.method.clone() });
        match (shift.left(), is_done) {
            (Some(_), _) if is_help => Turn::Helped(shift.ledger.blocks()),
            (Some(left), _) => Turn::HandedOn(shift.ledger.working(), left),
            (None, Some(())) => Turn::Finished(shift.ledger.finished()),
            (None, None) => Turn::Failed,
        }
    }

    fn attempt(&mut self, part: usize, method: &Method) -> Option<()> {
        let analysis = &self.analysis;
        let Some(spot) = part.checked_sub(analysis.kept.len()) else {
            return analysis.cell(part, method, &|_| ()).ok().map(drop);
        };
        if self.results.is_none() {
            self.results = analysis.results(&self.method, &|_| ()).ok().map(|(results, _)| results);
        }
        let further = FurtherCells { analysis, method, progress: &|_| () };
        derived::follow(self.results.as_ref()?, &analysis.plan, &further, &self.spots[spot], 0.0).ok().map(drop)
    }

    /// As [`Analysis::run`], which works out whatever has not been learnt.
    pub fn finish(&self) -> Result<Findings, Error> {
        self.analysis.run_by(self.method.clone(), UNHEARD)
    }

    /// Figures to show meanwhile, from so many `trials` and only as much exact work as those would take. `cancel` also
    /// stops their report.
    pub fn sketch(&self, trials: u64, cancel: &Cancel, progress: &(dyn Fn(f64) + Sync)) -> Result<Findings, Error> {
        let engine = if self.method.engine == Engines::Exact { Engines::Both } else { self.method.engine };
        let (effort, whole) = (Effort::Trials(trials), Method { cancel: cancel.clone(), ..self.method.clone() });
        let method = Method { engine, effort, cross_check: false, is_brief: true, ledger: None, ..whole };
        let (results, _) = unless_cancelled(cancel, self.analysis.results(&method, progress))?;
        Ok(Findings { notes: vec![provenance(&results)], results, method })
    }

    /// The report of a finished run or a sketch. Charts that would be light are drawn in `theme`.
    pub fn report(
        &self,
        findings: &Findings,
        stem: &str,
        attachments: &[Attachment],
        theme: Theme,
        progress: &(dyn Fn(f64) + Sync),
    ) -> Result<Parts, Error> {
        let mut plan = self.analysis.plan.clone();
        let themes = plan.charts.iter_mut().map(|chart| &mut chart.look.theme);
        themes.filter(|own| **own == Theme::Light).for_each(|own| *own = theme);
        let parts = self.analysis.report_parts(
            plan,
            findings,
            stem,
            attachments,
            Charts::Draw,
            &only(Stage::Searching, progress),
        );
        unless_cancelled(&findings.method.cancel, parts)
    }
}
