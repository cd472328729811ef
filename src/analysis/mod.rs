//! The library's front door: every cell of a scenario, through both engines, into results.

mod answer;
mod axes;
mod cut;
mod error;
mod idle;
mod method;
mod parallel;
mod report;
mod roll;
mod unfinished;

use std::{
    collections::BTreeSet,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use cut::Unfinished;
use error::unless_cancelled;
pub use error::{CellName, Error};
pub use idle::Idle;
use idle::{Requests, Use};
pub use method::Method;
pub use parallel::on_threads;

use crate::{
    cancel::Cancel,
    compile::{self, Compiled, Doubt, Options},
    diagnostic::Diagnostic,
    limits,
    presentation::Plan,
    results::{self, Answer, Limit, MeasureKind, Outline, Results},
    scenario::{Cell, Scenario, Settings},
    syntax::Statistic,
};

/// The chance that a run fails although both engines are right.
const FALSE_ALARM: f64 = 1e-6;
/// Models are kept from [`Analysis::new`] for [`Analysis::run`] up to this many operations in all, and the rest are
/// compiled again, so that memory stays flat however many cells there are.
const KEPT_OPERATIONS: usize = 400_000;
/// What a model takes besides its operations, counted as operations.
const MODEL_OVERHEAD: usize = 16;

/// A scenario whose every cell is known to compile.
#[derive(Debug)]
pub struct Analysis<'a> {
    scenario: &'a Scenario,
    cancel: Cancel,
    outline: Outline,
    plan: Plan,
    kept: Vec<Option<Box<Prepared>>>,
    requests: Requests<'a>,
    /// For each cell.
    uses: Vec<Vec<(usize, Use)>>,
    doubts: BTreeSet<Doubt>,
}

/// What a run found.
#[derive(Clone, Debug)]
pub struct Findings {
    /// Every figure.
    pub results: Results,
    /// What the user asked for that made no difference.
    pub(crate) idle: Vec<Idle>,
    pub(crate) doubts: BTreeSet<Doubt>,
    /// The axes that change no figure.
    pub(crate) idle_axes: Vec<String>,
    method: Method,
}

/// One compiled cell.
#[derive(Debug)]
struct Prepared {
    compiled: Compiled,
    limit: Option<Limit>,
}

impl<'a> Analysis<'a> {
    /// Compiles every cell, so that a slip in the last is found before any dice are rolled.
    ///
    /// # Errors
    /// The fault in the earliest cell that has one.
    pub fn new(scenario: &'a Scenario) -> Result<Self, Error> {
        Self::cancellable(scenario, &Cancel::default())
    }

    /// Like [`Self::new`], but this and every later call fails with [`Error::Cancelled`] once `cancel` is used.
    pub fn cancellable(scenario: &'a Scenario, cancel: &Cancel) -> Result<Self, Error> {
        if scenario.cell_count().saturating_mul(scenario.measures().len()) > limits::FIGURES {
            return Err(Error::TooManyFigures);
        }
        let outline = outline(scenario);
        let (spent, requests) = (AtomicUsize::new(0), Requests::new(scenario));
        let cells = parallel::try_map(scenario.cell_count(), |index| {
            unless_cancelled(cancel, Ok(()))?;
            let in_cell = |fault| Error::in_cell(&outline, index, fault);
            let merged = scenario.cell(index).map_err(in_cell)?;
            let mut cell = Prepared::new(&merged).map_err(in_cell)?;
            let uses = requests.uses(index, &merged, &std::mem::take(&mut cell.compiled.usage));
            let doubts = std::mem::take(&mut cell.compiled.doubts);
            let mut comparisons = std::mem::take(&mut cell.compiled.word_comparisons);
            comparisons.retain(|comparison| scenario.owns(&comparison.span));
            let size = cell.compiled.model.registers.len() + MODEL_OVERHEAD;
            let fits = spent.fetch_add(size, Relaxed) + size <= KEPT_OPERATIONS;
            Ok::<_, Error>((fits.then(|| Box::new(cell)), comparisons.into_boxed_slice(), uses, doubts))
        })?;
        let (kept, comparisons, uses, doubts): (_, Vec<_>, _, Vec<_>) = cells.into_iter().collect();
        compile::check_words(comparisons.iter().flatten(), |span| scenario.owns(span))?;
        let (plan, doubts) = (scenario.presentation().plan(&outline)?, doubts.into_iter().flatten().collect());
        Ok(Self { scenario, cancel: cancel.clone(), outline, plan, kept, requests, uses, doubts })
    }

    /// Answers every measure in every cell. What is set in `overrides` takes the place of the analysis's own settings.
    ///
    /// `progress` hears, from any thread, each further share of the work that is done; the shares add up to 1.
    ///
    /// # Errors
    /// The fault in the earliest cell whose trials reach one.
    pub fn run(&self, overrides: Settings, progress: &(dyn Fn(f64) + Sync)) -> Result<Findings, Error> {
        self.run_by(Method::new(self.scenario.settings(), overrides, &self.cancel), progress)
    }

    fn run_by(&self, method: Method, progress: &(dyn Fn(f64) + Sync)) -> Result<Findings, Error> {
        let results = unless_cancelled(&self.cancel, self.results(&method, progress))?;
        let (idle, idle_axes) = (self.requests.idle(&self.uses, &method), self.idle_axes(&results));
        unless_cancelled(&self.cancel, Ok(Findings { results, idle, doubts: self.doubts.clone(), idle_axes, method }))
    }

    fn results(&self, method: &Method, progress: &(dyn Fn(f64) + Sync)) -> Result<Results, Error> {
        let count = self.kept.len();
        let figures = AtomicUsize::new(0);
        let cells = parallel::try_map(count, |index| {
            let compiled_again;
            let cell = match &self.kept[index] {
                Some(kept) => kept,
                None => {
                    compiled_again = prepare(self.scenario, index).map_err(|fault| self.fault(index, fault))?;
                    &compiled_again
                }
            };
            let (answers, unfinished) = self.answer(index, cell, method, &|share| progress(share / count as f64))?;
            let added = answers.iter().map(|answer| answer.figures.len()).sum();
            if figures.fetch_add(added, Relaxed) + added > limits::FIGURES {
                return Err(Error::TooManyFigures);
            }
            Ok((answers, unfinished))
        })?;
        let (cells, unfinished): (_, Vec<_>) = cells.into_iter().unzip();
        let mut results = Results { outline: self.outline.clone(), cells, cuts: Vec::new() };
        self.add_unfinished(&mut results, &unfinished, method)?;
        Ok(results)
    }

    /// One cell's answer to each measure, and how often it was cut short.
    fn answer(
        &self,
        index: usize,
        cell: &Prepared,
        method: &Method,
        progress: &(dyn Fn(f64) + Sync),
    ) -> Result<(Vec<Answer>, Unfinished), Error> {
        let (cells, measures) = (self.kept.len(), &self.outline.measures);
        let evidence = method
            .gather(&cell.compiled.model, &self.outline.cell_labels(index), cells, progress)
            .map_err(|fault| self.fault(index, fault))?;
        let false_alarm = FALSE_ALARM / (cells * measures.len()) as f64;
        if let Some(disputed) = (0..measures.len()).find(|&measure| evidence.disagrees(measure, false_alarm)) {
            let cell = CellName::new(&self.outline, index);
            return Err(Error::EnginesDisagree { cell, measure: measures[disputed].name.clone() });
        }
        Ok((evidence.answers(&cell.compiled.readings), Unfinished::new(cell.limit, &evidence)))
    }

    fn fault(&self, index: usize, fault: Diagnostic) -> Error {
        Error::in_cell(&self.outline, index, fault)
    }
}

impl Prepared {
    fn new(cell: &Cell) -> Result<Self, Diagnostic> {
        Ok(Self { compiled: compile::compile(cell, Options::Optimised)?, limit: cut::limit_of(cell) })
    }
}

fn prepare(scenario: &Scenario, index: usize) -> Result<Prepared, Diagnostic> {
    Prepared::new(&scenario.cell(index)?)
}

/// What a scenario varies and measures.
pub fn outline(scenario: &Scenario) -> Outline {
    let axes =
        scenario.axes().iter().map(|axis| results::Axis { name: axis.name.clone(), labels: axis.labels.clone() });
    let measures = scenario.measures().iter().map(|measure| results::Measure {
        name: measure.name.text.clone(),
        kind: match measure.expr.statistic {
            Statistic::Chance => MeasureKind::Chance,
            Statistic::Mean => MeasureKind::Mean,
            Statistic::Deviation => MeasureKind::Deviation,
            Statistic::Quantile(_) => MeasureKind::Quantile,
            Statistic::Distribution => MeasureKind::Distribution,
        },
    });
    Outline { axes: axes.collect(), measures: measures.collect() }
}
