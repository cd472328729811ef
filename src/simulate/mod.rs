//! The simulator: it rolls every die of a model, for many trials at once.
//!
//! `program` lowers the model to kernels for the column `machine`, in `lanes` as narrow as `assume` dares. `block` runs
//! trials on it, `runner` shares blocks among threads, and each measure's `tally` goes to [`crate::statistics`].

mod assume;
mod block;
mod cost;
mod lanes;
mod lockstep;
mod machine;
mod program;
mod random;
mod recent;
mod runner;
mod shift;
mod simulation;
mod tally;

pub use assume::Assumptions;
pub use lanes::Cpu;
pub use random::{Seed, Thrower};
use runner::Runner;
pub use shift::{Duty, Shift};
pub use simulation::Simulation;
use tally::Tallied;

use crate::{
    cancel::Cancel,
    diagnostic::Result,
    model::{Model, interpret},
};

/// The trials that are run before a precision is first tested.
const PILOT_TRIALS: u64 = 65_536;

/// How to simulate one cell.
#[derive(Clone, Copy, Debug)]
pub struct Sampling {
    pub effort: Effort,
    pub seed: Seed,
}

/// How many trials to run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Effort {
    /// Exactly this many.
    Trials(u64),
    /// Until the 95% interval of every chance reaches no further than this from its estimate. With no chance to go by,
    /// as many as an even one would need.
    Precision(f64),
}

impl Effort {
    fn first_trials(self) -> u64 {
        match self {
            Self::Trials(trials) => trials,
            Self::Precision(_) => PILOT_TRIALS,
        }
    }
}

/// Simulates a model on the current rayon pool. It fails once cancelled.
///
/// `progress` hears, from any thread, each further share of the work that is done; the shares add up to 1.
pub fn run(model: &Model, sampling: &Sampling, cancel: &Cancel, progress: &(dyn Fn(f64) + Sync)) -> Result<Simulation> {
    run_with(model, sampling, Assumptions::default(), Cpu::detect(), cancel, progress)
}

/// Like [`run`], on one thread, as one of several workers.
pub fn run_in_shift(model: &Model, sampling: &Sampling, shift: &Shift, cancel: &Cancel) -> Result<Simulation> {
    let runner = start(model, sampling, Assumptions::default(), Cpu::detect())?;
    in_rounds(model, sampling, &|_| (), |so_far, trials, seed, _| {
        runner.run_in_shift(so_far, trials, seed, shift, cancel)
    })
}

/// [`run`] with other guesses or instructions, which change only its speed.
pub fn run_with(
    model: &Model,
    sampling: &Sampling,
    assumptions: Assumptions,
    cpu: Cpu,
    cancel: &Cancel,
    progress: &(dyn Fn(f64) + Sync),
) -> Result<Simulation> {
    let runner = start(model, sampling, assumptions, cpu)?;
    in_rounds(model, sampling, progress, |so_far, trials, seed, share| {
        runner.run(so_far, trials, seed, cancel, &|done| progress(share * done as f64 / trials as f64))
    })
}

fn start<'a>(model: &'a Model, sampling: &Sampling, assumptions: Assumptions, cpu: Cpu) -> Result<Runner<'a>> {
    if cost::worst_step(model) > lockstep::SUSPICIOUS_WORK {
        interpret(model, &mut Thrower::new(sampling.seed))?;
    }
    Ok(Runner::new(model, assumptions, cpu, sampling.effort.first_trials()))
}

/// Has `add` add trials, with a seed and a share of the progress, until there are enough.
fn in_rounds(
    model: &Model,
    sampling: &Sampling,
    progress: &(dyn Fn(f64) + Sync),
    add: impl Fn(Tallied, u64, Seed, f64) -> Result<Tallied>,
) -> Result<Simulation> {
    let first = sampling.effort.first_trials();
    let extend = |so_far: Tallied, trials: u64, share: f64| {
        let seed = sampling.seed.with(so_far.trials);
        let tallied = add(so_far, trials, seed, share)?;
        Ok(Simulation::new(model, tallied))
    };
    let Effort::Precision(precision) = sampling.effort else { return extend(Tallied::new(model), first, 1.0) };

    let (mut simulation, mut unreported) = (extend(Tallied::new(model), first, 0.0)?, 1.0);
    while let Some(missing @ 1..) = simulation.trials_for(precision).checked_sub(simulation.trials()) {
        // Few trials give only a rough idea of how many are needed, so their number grows by stages.
        let more = missing.clamp(PILOT_TRIALS / 8, simulation.trials().saturating_mul(64));
        let share = unreported * 0.98 * (more as f64 / missing as f64).min(1.0);
        simulation = extend(simulation.tallied, more, share)?;
        unreported -= share;
    }
    progress(unreported);
    Ok(simulation)
}
