//! The library's front door: every cell of a scenario, through both engines, into results.

mod answer;
mod arithmetic;
mod axes;
mod error;
mod fractions;
mod further;
mod idle;
mod leftovers;
mod loading;
mod method;
mod notes;
mod parallel;
mod pilot;
mod played;
mod report;
mod roll;
mod split;
mod stencils;
mod story;
mod unfinished;

use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet},
    mem::take,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use error::unless_cancelled;
pub use error::{CellName, Error};
use fractions::Wanted;
use idle::{Requests, Use};
use leftovers::{Leftovers, leftovers};
pub use method::Method;
pub use parallel::on_threads;
use serde::{Deserialize, Serialize};
pub use split::{Split, Turn};
use stencils::{Stencils, make};
pub use story::Story;
use unfinished::Unfinished;

use crate::{
    cancel::Cancel,
    compile::{self, Compiled, Doubt},
    diagnostic::Diagnostic,
    ledger::{Topic, recall},
    limits,
    model::Goal,
    presentation::Plan,
    progress::{Listener, Stage, UNHEARD, begin, only},
    results::{self, Answer, Limit, Outline, Play, Plays, Results, Statistic},
    scenario::{Measure, Scenario, Settings},
};

/// The chance that a run fails although both engines are right.
const FALSE_ALARM: f64 = 1e-6;
/// Models are kept from [`Analysis::new`] for [`Analysis::run`] up to this many operations in all, and the rest are
/// compiled again, so that memory stays flat however many cells there are.
const KEPT_OPERATIONS: usize = 400_000;

/// A scenario whose every cell is known to compile.
#[derive(Debug)]
pub struct Analysis<'a> {
    pub(crate) scenario: &'a Scenario,
    cancel: Cancel,
    outline: Outline,
    plan: Plan,
    stencils: Stencils,
    kept: Vec<Option<Box<Compiled>>>,
    limits: Vec<Option<Limit>>,
    requests: Requests<'a>,
    /// For each cell.
    uses: Vec<Vec<(usize, Use)>>,
    doubts: BTreeSet<Doubt>,
    fractions: Wanted,
    /// Each deck, with each size that it has in some cell.
    decks: BTreeSet<(String, i64)>,
    /// By the name of the table.
    leftovers: BTreeMap<String, Leftovers>,
}

/// What a run found.
#[derive(Clone, Debug)]
pub struct Findings {
    /// Every figure.
    pub results: Results,
    /// Sentences for the author: where the figures came from, what had no bearing on them, and what may be a slip.
    pub notes: Vec<String>,
    method: Method,
}

/// What a run found in one cell.
#[derive(Serialize, Deserialize)]
struct CellFindings {
    #[serde(with = "results::portable")]
    answers: Vec<Answer>,
    unfinished: Unfinished,
    play: Option<Play>,
    /// Whether the exact engine expects that more time would solve a measure that it left.
    wants_time: bool,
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
        Self::heard(scenario, cancel, UNHEARD)
    }

    pub(crate) fn heard(scenario: &'a Scenario, cancel: &Cancel, listener: Listener) -> Result<Self, Error> {
        if scenario.cell_count().saturating_mul(scenario.reported.len()) > limits::FIGURES {
            return Err(Error::TooManyFigures);
        }
        let (outline, progress) = (outline(scenario), begin(listener, Stage::Compiling));
        let share = 1.0 / scenario.cell_count() as f64;
        let (spent, requests, stencils) = (AtomicUsize::new(0), Requests::new(scenario), Stencils::new(scenario));
        let cells = parallel::try_map(scenario.cell_count(), |index| {
            unless_cancelled(cancel, Ok(()))?;
            let in_cell = |fault| Error::in_cell(&outline, index, scenario.offer_to_leave_out(index, fault));
            let selection = scenario.selection(&scenario.cases_of(index));
            let cell = selection.cell().map_err(in_cell)?;
            let (mut compiled, limit) = stencils.filled(&selection).map_or_else(|| make(&cell), Ok).map_err(in_cell)?;
            let usage = take(&mut compiled.usage);
            let uses = requests.uses(index, &cell, &usage);
            let (doubts, mut comparisons) = (take(&mut compiled.doubts), take(&mut compiled.word_comparisons));
            comparisons.retain(|comparison| scenario.owns(&comparison.span));
            let size = compiled.size();
            let kept = (spent.fetch_add(size, Relaxed) + size <= KEPT_OPERATIONS).then(|| Box::new(compiled));
            progress(share);
            Ok::<_, Error>((
                kept,
                limit,
                comparisons.into_boxed_slice(),
                uses,
                doubts,
                leftovers::drawn(&cell, &usage),
                usage.decks,
            ))
        })?;
        let (kept, limits, comparisons, uses, doubts, drawn, decks): (_, _, Vec<_>, _, Vec<_>, Vec<_>, Vec<_>) =
            cells.into_iter().collect();
        compile::check_words(comparisons.iter().flatten(), |span| scenario.owns(span))?;
        scenario.check_other_values()?;
        let plan = scenario.presentation.plan_with(&outline, || scenario.case_columns())?;
        let doubts = doubts.into_iter().flatten().collect();
        let fractions = Wanted::by(&plan, scenario);
        let decks = decks.into_iter().flatten().collect();
        Ok(Self {
            scenario,
            cancel: cancel.clone(),
            outline,
            plan,
            stencils,
            kept,
            limits,
            requests,
            uses,
            doubts,
            fractions,
            decks,
            leftovers: leftovers(&drawn),
        })
    }

    /// Answers every measure in every cell. What is set in `overrides` takes the place of the analysis's own settings.
    ///
    /// `progress` hears, from any thread, each further share of the work that is done; the shares add up to 1.
    ///
    /// # Errors
    /// The fault in the earliest cell whose trials reach one.
    pub fn run(&self, overrides: Settings, progress: &(dyn Fn(f64) + Sync)) -> Result<Findings, Error> {
        self.run_heard(overrides, &only(Stage::Running, progress))
    }

    pub(crate) fn run_heard(&self, overrides: Settings, listener: Listener) -> Result<Findings, Error> {
        self.run_by(Method::new(self.scenario.settings(), overrides, &self.cancel), listener)
    }

    fn run_by(&self, method: Method, listener: Listener) -> Result<Findings, Error> {
        let (results, short_of_time) =
            unless_cancelled(&self.cancel, self.results(&method, &begin(listener, Stage::Running)))?;
        let notes = self.notes(&results, short_of_time, &method, &begin(listener, Stage::Auditing));
        unless_cancelled(&self.cancel, Ok(Findings { results, notes, method }))
    }

    /// Also counts the cells in which more time would solve more.
    fn results(&self, method: &Method, progress: &(dyn Fn(f64) + Sync)) -> Result<(Results, usize), Error> {
        let (count, figures, short_of_time) = (self.kept.len(), AtomicUsize::new(0), AtomicUsize::new(0));
        let cells = parallel::try_map(count, |index| {
            let CellFindings { answers, unfinished, play, wants_time } =
                self.cell(index, method, &|share| progress(share / count as f64))?;
            short_of_time.fetch_add(wants_time.into(), Relaxed);
            let added = answers.iter().map(|answer| answer.figures.len()).sum();
            if figures.fetch_add(added, Relaxed) + added > limits::FIGURES {
                return Err(Error::TooManyFigures);
            }
            Ok((answers, unfinished, play))
        })?;
        let (cells, unfinished, plays): (_, Vec<_>, _) = cells.into_iter().collect();
        let mut results = Results {
            outline: self.outline.clone(),
            cells,
            cuts: Vec::new(),
            plays: self.plays(plays),
            left_out: self.scenario.left_out.clone(),
            changes: self.scenario.changes(),
        };
        self.add_unfinished(&mut results, &unfinished, method)?;
        Ok((results, short_of_time.into_inner()))
    }

    fn cell(&self, index: usize, method: &Method, progress: &(dyn Fn(f64) + Sync)) -> Result<CellFindings, Error> {
        let (count, measures, labels) = (self.kept.len(), &self.scenario.measures, self.outline.cell_labels(index));
        let false_alarm = FALSE_ALARM / (count * measures.len()) as f64;
        recall(method.ledger.as_deref(), Topic::Cell(index), || {
            let gather = |compiled| {
                let cell = &*method.prepare(compiled, || self.scenario.cell(index))?;
                let mut evidence = method.gather(cell, &labels, count, progress)?;
                let mut answers = evidence.measured(&cell.readings);
                let solved = evidence.played.as_ref().unwrap_or(cell.to_solve());
                self.add_fractions(solved, &cell.readings, &mut answers);
                let play = evidence.play.take();
                Ok::<_, Diagnostic>((self.reported(answers, cell, &evidence), evidence, play))
            };
            let kept = self.kept[index].as_deref().map(Cow::Borrowed);
            let gathered = kept.map_or_else(|| gather(Cow::Owned(self.compile(index)?)), gather);
            let (answers, evidence, play) = gathered.map_err(|fault| {
                Error::in_cell(&self.outline, index, self.scenario.offer_to_leave_out(index, fault))
            })?;
            if let Some(disputed) = (0..measures.len()).find(|&measure| evidence.disagrees(measure, false_alarm)) {
                let cell = CellName::new(&self.outline, index);
                return Err(Error::EnginesDisagree { cell, measure: measures[disputed].name.text.clone() });
            }
            let unfinished = Unfinished::new(self.limits[index], &evidence);
            Ok(CellFindings { answers, unfinished, play, wants_time: evidence.wants_time() })
        })
    }

    fn plays(&self, cells: Vec<Option<Play>>) -> Option<Plays> {
        let Goal { measure, is_highest } = self.scenario.best.as_ref()?.goal(&self.scenario.measures)?;
        let Measure { name, expr, .. } = &self.scenario.measures[measure];
        Some(Plays { measure: name.text.clone(), is_highest, is_chance: expr.statistic == Statistic::Chance, cells })
    }

    fn compile(&self, index: usize) -> Result<Compiled, Diagnostic> {
        Ok(self.stencils.compile(&self.scenario.selection(&self.scenario.cases_of(index)))?.0)
    }
}

/// What a scenario varies and measures.
pub fn outline(scenario: &Scenario) -> Outline {
    let axes = scenario.axes.iter().map(|axis| results::Axis { name: axis.name.clone(), labels: axis.labels.clone() });
    let measures = scenario.reported.iter().map(|measure| results::Measure {
        name: measure.name.text.clone(),
        kind: measure.kind,
        member: measure.member.clone(),
    });
    Outline { axes: axes.collect(), measures: measures.collect() }
}
