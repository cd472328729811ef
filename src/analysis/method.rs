//! Which engines answer, and how hard they try.

use std::{borrow::Cow, sync::Arc};

use super::{answer::Evidence, pilot::affordable_trials, played::Played};
use crate::{
    cancel::Cancel,
    compile::Compiled,
    diagnostic::Result,
    exact::{self, Budget, Solution, Tenancy},
    ledger::{Ledger, Topic, recall},
    limits,
    model::Model,
    policy,
    scenario::{Cell, Engines, Settings},
    simulate::{self, Effort, Sampling, Seed, Shift, Simulation},
};

const DEFAULT_TRIALS: u64 = 1_000_000;
const DEFAULT_SEED: u64 = 0;
/// Units of exact work for each trial of a brief look.
const BRIEF_WORK: u64 = 20;

/// The settings of a run, with nothing left open.
#[derive(Clone, Debug)]
pub struct Method {
    pub engine: Engines,
    pub effort: Effort,
    pub seed: u64,
    /// Under [`Engines::Both`], whether a cell that was solved exactly is simulated as well, and the two compared.
    pub cross_check: bool,
    /// Under [`Engines::Both`], whether the exact engine may take only about as long as the trials, however few.
    pub is_brief: bool,
    /// Whether a cell whose trials each have very many dice gets fewer trials.
    pub is_thrifty: bool,
    /// Whether the best play is put into words.
    pub(super) describes_play: bool,
    pub cancel: Cancel,
    /// What other workers have found, if the run is split among them.
    pub(super) ledger: Option<Arc<Ledger>>,
    /// This worker's turn at one part of such a run.
    pub(super) shift: Option<Arc<Shift>>,
}

impl Method {
    /// Takes each setting from `flags`, else from the analysis's `own`, else the default.
    pub fn new(own: Settings, flags: Settings, cancel: &Cancel) -> Self {
        let effort = |from: Settings| from.trials.map(Effort::Trials).or(from.precision.map(Effort::Precision));
        Self {
            engine: flags.engine.or(own.engine).unwrap_or_default(),
            effort: effort(flags).or(effort(own)).unwrap_or(Effort::Trials(DEFAULT_TRIALS)),
            seed: flags.seed.or(own.seed).unwrap_or(DEFAULT_SEED),
            cross_check: true,
            is_brief: false,
            is_thrifty: false,
            describes_play: true,
            cancel: cancel.clone(),
            ledger: None,
            shift: None,
        }
    }

    /// What is `compiled` of a `cell`, with the exact engine's own model if that is wanted.
    pub(super) fn prepare<'a, 'c>(
        &self,
        compiled: Cow<'a, Compiled>,
        cell: impl FnOnce() -> Result<Cell<'c>>,
    ) -> Result<Cow<'a, Compiled>> {
        let is_brief = self.is_brief && self.engine == Engines::Both;
        if self.engine == Engines::Simulate || !compiled.lacks_model_to_solve(is_brief) {
            return Ok(compiled);
        }
        Ok(Cow::Owned(compiled.into_owned().with_model_to_solve(&cell()?)))
    }

    /// Runs the engines on one of an analysis's `cells`. The exact one goes first, since it finds a rare fault or a
    /// stalemate at once.
    pub(super) fn gather(
        &self,
        cell: &Compiled,
        labels: &[&str],
        cells: usize,
        progress: &(dyn Fn(f64) + Sync),
    ) -> Result<Evidence> {
        // Each helper would have to find the best play again.
        let shift = self.shift.as_deref().filter(|_| cell.legend.is_none());
        let working = shift.map(|shift| &*shift.ledger);
        let (solution, played, play) = match &cell.legend {
            Some(legend) => {
                // The graph of choices is large, so it is done with before other cells are let into its memory.
                let _tenancy = Tenancy::begin();
                let mut played = Played::new(&cell.model, legend, &self.cancel)?;
                let solution = played.solve(|model| self.solve(model, model, cells))?;
                let most_rows = limits::PLAY_ROWS / (cells * legend.choices.len());
                let describe = || policy::describe(&cell.model, legend, &mut played.best, most_rows, &self.cancel);
                let play = self.describes_play.then(describe);
                (solution, Some(played.model), play)
            }
            None => {
                let solve = || self.solve(cell.to_solve(), &cell.model, cells);
                (recall(working, Topic::Solution(labels), solve)?, None, None)
            }
        };
        let model = played.as_ref().unwrap_or(&cell.model);
        self.cancel.check()?;
        let figures = solution.iter().flat_map(|solution| &solution.figures);
        let declined =
            figures.zip(&model.measures).find_map(|(figure, measure)| Some((figure.as_ref().err()?, measure)));
        let simulates = match (self.engine, declined) {
            (Engines::Exact, Some((reason, measure))) => return Err(reason.error(model, measure)),
            (Engines::Exact, None) => false,
            (Engines::Both, None) => self.cross_check,
            (Engines::Both, Some(_)) | (Engines::Simulate, _) => true,
        };
        if !simulates {
            progress(1.0);
        }
        let simulate = || match shift {
            Some(shift) => simulate::run_in_shift(model, &self.sampling(labels, self.effort), shift, &self.cancel),
            None if self.is_thrifty => {
                self.simulate(model, labels, Effort::Trials(affordable_trials(model, self.trials())?), progress)
            }
            None => self.simulate(model, labels, self.effort, progress),
        };
        let simulation = simulates.then(simulate).transpose()?;
        Ok(Evidence { solution, simulation, played, play })
    }

    /// Runs the simulator on the dice of the cell that has these `labels`.
    pub(super) fn simulate(
        &self,
        model: &Model,
        labels: &[&str],
        effort: Effort,
        progress: &(dyn Fn(f64) + Sync),
    ) -> Result<Simulation> {
        simulate::run(model, &self.sampling(labels, effort), &self.cancel, progress)
    }

    fn sampling(&self, labels: &[&str], effort: Effort) -> Sampling {
        Sampling { effort, seed: Seed::new(self.seed, labels) }
    }

    /// Runs the exact engine, if it is wanted, on one of an analysis's `cells`. It keeps pace with the `simulated` model.
    pub(super) fn solve(&self, model: &Model, simulated: &Model, cells: usize) -> Result<Option<Solution>> {
        let budget = match self.engine {
            Engines::Both if self.is_brief => {
                Budget::of(self.trials().saturating_mul(BRIEF_WORK).min(limits::EXACT_WORK_BESIDE))
            }
            Engines::Both => Budget::beside(simulated, self.trials(), cells),
            Engines::Exact => Budget::ALONE,
            Engines::Simulate => return Ok(None),
        };
        exact::solve(model, budget, &self.cancel).map(Some)
    }

    /// About how many trials each cell has.
    pub(super) fn trials(&self) -> u64 {
        match self.effort {
            Effort::Trials(trials) => trials,
            // What an even chance needs: its interval is ±1.96 × 0.5 / √trials.
            Effort::Precision(precision) => ((0.98 * 0.98 / (precision * precision)) as u64).max(1),
        }
    }
}
