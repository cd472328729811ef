//! The library's front door: every cell of a scenario, through both engines, into results.

mod answer;
mod axes;
mod effects;
mod error;
mod method;
mod parallel;
mod unfinished;

use std::sync::{
    Mutex,
    atomic::{AtomicUsize, Ordering::Relaxed},
};

pub use effects::{IdleEffect, Idleness};
pub use error::{CellName, Error};
pub use method::Method;
pub use parallel::thread_pool;
use unfinished::Unfinished;

use crate::{
    compile::{self, Compiled, Options},
    diagnostic::Diagnostic,
    limits,
    results::{self, Answer, Limit, MeasureKind, Outline, Results},
    scenario::{Cell, Scenario},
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
    outline: Outline,
    kept: Vec<Option<Box<Prepared<'a>>>>,
}

/// What a run found.
#[derive(Clone, Debug)]
pub struct Findings {
    pub results: Results,
    /// The effects that never fired, in all cells or in some.
    pub idle_effects: Vec<IdleEffect>,
    /// The axes that change no figure.
    pub idle_axes: Vec<String>,
}

/// One compiled cell.
#[derive(Debug)]
struct Prepared<'a> {
    compiled: Compiled,
    limit: Option<Limit>,
    /// The name of the effect that each mark stands for.
    effects: Vec<&'a str>,
}

impl<'a> Analysis<'a> {
    /// Compiles every cell on the current rayon pool, so that a slip in the last is found before any dice are rolled.
    ///
    /// # Errors
    /// The fault in the earliest cell that has one.
    pub fn new(scenario: &'a Scenario) -> Result<Self, Error> {
        if scenario.cell_count().saturating_mul(scenario.measures().len()) > limits::FIGURES {
            return Err(Error::TooManyFigures);
        }
        let outline = outline(scenario);
        let spent = AtomicUsize::new(0);
        let cells = parallel::try_map(scenario.cell_count(), |index| {
            let mut cell = prepare(scenario, index).map_err(|fault| Error::in_cell(&outline, index, fault))?;
            let mut comparisons = std::mem::take(&mut cell.compiled.word_comparisons);
            comparisons.retain(|comparison| scenario.owns(&comparison.span));
            let size = cell.compiled.model.registers.len() + MODEL_OVERHEAD;
            let fits = spent.fetch_add(size, Relaxed) + size <= KEPT_OPERATIONS;
            Ok((fits.then(|| Box::new(cell)), comparisons.into_boxed_slice()))
        })?;
        let (kept, comparisons): (_, Vec<_>) = cells.into_iter().unzip();
        compile::check_words(comparisons.iter().flatten(), |span| scenario.owns(span)).map_err(Error::Input)?;
        Ok(Self { scenario, outline, kept })
    }

    /// The axes and measures.
    pub fn outline(&self) -> &Outline {
        &self.outline
    }

    /// Answers every measure in every cell, on the current rayon pool. The figures do not depend on its size.
    ///
    /// `progress` hears, from any thread, each further share of the work that is done; the shares add up to 1.
    ///
    /// # Errors
    /// The fault in the earliest cell whose trials reach one.
    pub fn run(&self, method: &Method, progress: &(dyn Fn(f64) + Sync)) -> Result<Findings, Error> {
        let count = self.kept.len();
        let firings = Mutex::new(effects::Firings::new(&self.outline));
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
            let (answers, unfinished, fired) =
                self.answer(index, cell, method, &|share| progress(share / count as f64))?;
            let added = answers.iter().map(|answer| answer.figures.len()).sum();
            if figures.fetch_add(added, Relaxed) + added > limits::FIGURES {
                return Err(Error::TooManyFigures);
            }
            let cases = self.scenario.cases_of(index);
            firings.lock().expect("no holder panics").note(index, &cases, cell.effects.iter().copied().zip(fired));
            Ok((answers, unfinished))
        })?;
        let (cells, unfinished): (_, Vec<_>) = cells.into_iter().unzip();
        let idle_effects = firings.into_inner().expect("no holder panics").idle_effects();
        let mut results = Results { outline: self.outline.clone(), cells, cuts: Vec::new() };
        self.add_unfinished(&mut results, &unfinished, method)?;
        Ok(Findings { idle_axes: self.idle_axes(&results), results, idle_effects })
    }

    /// The answer to each measure in a cell that has `number` on `axis`, and the given case of each other axis: just
    /// what it would be if the axis listed that number. `None` if it cannot be worked out, for whatever reason.
    pub fn further(&self, cases: &[usize], axis: usize, number: f64, method: &Method) -> Option<Vec<Answer>> {
        let case = self.scenario.further_case(axis, number)?;
        let cell = self.scenario.further_cell(cases, &case).ok()?;
        let compiled = compile::compile(&cell, Options::Optimised).ok()?;
        let method = Method { cross_check: false, ..*method };
        Some(method.gather(&compiled.model, &cell.labels, self.kept.len(), &|_| ()).ok()?.answers(&compiled.readings))
    }

    /// One cell's answer to each measure, how often it was cut short, and whether each of its effects fired.
    fn answer(
        &self,
        index: usize,
        cell: &Prepared,
        method: &Method,
        progress: &(dyn Fn(f64) + Sync),
    ) -> Result<(Vec<Answer>, Unfinished, Vec<bool>), Error> {
        let (cells, measures) = (self.kept.len(), &self.outline.measures);
        let evidence = method
            .gather(&cell.compiled.model, &self.outline.cell_labels(index), cells, progress)
            .map_err(|fault| self.fault(index, fault))?;
        let false_alarm = FALSE_ALARM / (cells * measures.len()) as f64;
        if let Some(disputed) = (0..measures.len()).find(|&measure| evidence.disagrees(measure, false_alarm)) {
            let cell = CellName::new(&self.outline, index);
            return Err(Error::EnginesDisagree { cell, measure: measures[disputed].name.clone() });
        }
        let (answers, unfinished) = (evidence.answers(&cell.compiled.readings), Unfinished::new(cell.limit, &evidence));
        Ok((answers, unfinished, (0..cell.effects.len()).map(|mark| evidence.may_have_fired(mark)).collect()))
    }

    fn fault(&self, index: usize, fault: Diagnostic) -> Error {
        Error::in_cell(&self.outline, index, fault)
    }
}

fn prepare(scenario: &Scenario, index: usize) -> Result<Prepared<'_>, Diagnostic> {
    let cell: Cell = scenario.cell(index)?;
    let effects = cell.effects.iter().map(|effect| effect.name.text.as_str()).collect();
    Ok(Prepared { compiled: compile::compile(&cell, Options::Optimised)?, limit: unfinished::limit_of(&cell), effects })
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
