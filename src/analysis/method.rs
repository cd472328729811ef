//! Which engines answer, and how hard they try.

use super::answer::Evidence;
use crate::{
    diagnostic::Result,
    exact::{self, Budget, Solution},
    model::Model,
    scenario::{Engine, Settings},
    simulate::{self, Effort, Plan, Seed},
};

const DEFAULT_TRIALS: u64 = 1_000_000;
const DEFAULT_SEED: u64 = 0;

/// The settings of a run, with nothing left open.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Method {
    pub engine: Engine,
    pub effort: Effort,
    pub seed: u64,
    /// Under [`Engine::Both`], whether a cell that was solved exactly is simulated as well, and the two compared.
    pub cross_check: bool,
}

impl Method {
    /// Takes each setting from `flags`, else from the analysis's `own`, else the default.
    pub fn new(own: Settings, flags: Settings) -> Self {
        let effort = |from: Settings| from.trials.map(Effort::Trials).or(from.precision.map(Effort::Precision));
        Self {
            engine: flags.engine.or(own.engine).unwrap_or_default(),
            effort: effort(flags).or(effort(own)).unwrap_or(Effort::Trials(DEFAULT_TRIALS)),
            seed: flags.seed.or(own.seed).unwrap_or(DEFAULT_SEED),
            cross_check: true,
        }
    }

    /// Runs the engines on one of an analysis's `cells`. The exact one goes first, since it finds a rare fault or a
    /// stalemate at once.
    pub(super) fn gather(
        &self,
        model: &Model,
        labels: &[&str],
        cells: usize,
        progress: &(dyn Fn(f64) + Sync),
    ) -> Result<Evidence> {
        let solution = self.solve(model, cells)?;
        let figures = solution.iter().flat_map(|solution| &solution.figures);
        let declined =
            figures.zip(&model.measures).find_map(|(figure, measure)| Some((figure.as_ref().err()?, measure)));
        let simulates = match (self.engine, declined) {
            (Engine::Exact, Some((reason, measure))) => return Err(reason.error(model, measure)),
            (Engine::Exact, None) => false,
            (Engine::Both, None) => self.cross_check,
            (Engine::Both, Some(_)) | (Engine::Simulate, _) => true,
        };
        let simulation = if simulates {
            Some(simulate::run(model, &Plan { effort: self.effort, seed: Seed::new(self.seed, labels) }, progress)?)
        } else {
            progress(1.0);
            None
        };
        Ok(Evidence { solution, simulation })
    }

    /// Runs the exact engine, if it is wanted, on one of an analysis's `cells`.
    pub(super) fn solve(&self, model: &Model, cells: usize) -> Result<Option<Solution>> {
        self.budget(cells).map(|budget| exact::solve(model, budget)).transpose()
    }

    /// About how many trials each cell has.
    pub(super) fn trials(&self) -> u64 {
        match self.effort {
            Effort::Trials(trials) => trials,
            // What an even chance needs: its interval is ±1.96 × 0.5 / √trials.
            Effort::Precision(precision) => ((0.98 * 0.98 / (precision * precision)) as u64).max(1),
        }
    }

    fn budget(&self, cells: usize) -> Option<Budget> {
        match self.engine {
            Engine::Both => Some(Budget::beside(self.trials(), cells)),
            Engine::Exact => Some(Budget::ALONE),
            Engine::Simulate => None,
        }
    }
}

impl From<Settings> for Method {
    fn from(own: Settings) -> Self {
        Self::new(own, Settings::default())
    }
}
