//! Shares a cell's blocks among threads.
//!
//! A block's dice depend only on its number, and blocks are merged in order, so threads change neither the result nor
//! which failure is reported.

use std::{
    cell::Cell,
    collections::BTreeMap,
    sync::{
        Arc, Mutex, MutexGuard,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use rayon::prelude::*;

use super::{
    assume::{Assumptions, Unbounded},
    block::{Interruption, TrialBlock},
    cost,
    lanes::{Cpu, GROUP},
    lockstep,
    program::Program,
    random::Seed,
    recent,
    shift::Shift,
    tally::Tallied,
};
use crate::{cancel::Cancel, diagnostic::Result, model::Model};

/// Runs trials of one model.
pub struct Runner<'a> {
    model: &'a Model,
    cpu: Cpu,
    /// The program with the best guesses so far.
    program: Mutex<Arc<Program>>,
}

/// The blocks that are done.
struct Merger {
    so_far: Result<Tallied>,
    merged: u64,
    /// Those that wait for an earlier one.
    early: BTreeMap<u64, Result<Tallied>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().expect("no thread has panicked")
}

impl<'a> Runner<'a> {
    /// A runner that will be asked for about this many `trials` at a time.
    pub fn new(model: &'a Model, assumptions: Assumptions, cpu: Cpu, trials: u64) -> Self {
        let lanes = (trials.clamp(1, cost::lanes(model) as u64) as usize).next_multiple_of(GROUP);
        let program = recent::take(model, lanes).unwrap_or_else(|| Program::new(model, assumptions, cpu, lanes).into());
        Self { model, cpu, program: Mutex::new(program) }
    }

    /// Adds `trials` more trials to `so_far`. `progress` hears each further number of them that are done.
    pub fn run(
        &self,
        so_far: Tallied,
        trials: u64,
        seed: Seed,
        cancel: &Cancel,
        progress: &(dyn Fn(u64) + Sync),
    ) -> Result<Tallied> {
        let size = cost::block(self.model, trials);
        let blocks = trials.div_ceil(size);
        let merger = Mutex::new(Merger { so_far: Ok(so_far), merged: 0, early: BTreeMap::new() });
        // No block from `end` on is wanted.
        let (next, end) = (AtomicU64::new(0), AtomicU64::new(blocks));
        let work = |_| {
            let numbers = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            for number in numbers.take_while(|&number| number < end.load(Relaxed)) {
                let trials = size.min(trials - number * size);
                let is_abandoned = || number >= end.load(Relaxed) || cancel.is_cancelled();
                let told = Cell::new(0);
                // A block that is run again starts its count again.
                let tell = |ended: u64| progress(ended.saturating_sub(told.replace(told.get().max(ended))));
                let Some(outcome) = self.block(trials, seed.with(number), &is_abandoned, &tell) else { return };
                if outcome.is_err() {
                    end.fetch_min(number, Relaxed);
                }
                if !lock(&merger).add(number, outcome, self.model) {
                    end.store(0, Relaxed);
                }
                tell(trials);
            }
        };
        if blocks > 1 {
            (0..blocks.min(rayon::current_num_threads() as u64)).into_par_iter().for_each(work);
        } else {
            work(0);
        }
        cancel.check()?;
        merger.into_inner().expect("no thread has panicked").so_far
    }

    /// Like [`Self::run`], with the blocks that are this worker's to run.
    pub fn run_in_shift(
        &self,
        so_far: Tallied,
        trials: u64,
        seed: Seed,
        shift: &Shift,
        cancel: &Cancel,
    ) -> Result<Tallied> {
        let size = cost::block(self.model, trials);
        shift.merge(so_far, self.model, (seed, trials, trials.div_ceil(size)), cancel, &|number| {
            let outcome =
                self.block(size.min(trials - number * size), seed.with(number), &|| cancel.is_cancelled(), &|_| ());
            outcome.unwrap_or_else(|| Err(Cancel::fault()))
        })
    }

    /// Runs a block, again if need be, until no guess is wrong. `None` if it was abandoned.
    fn block(
        &self,
        trials: u64,
        seed: Seed,
        is_abandoned: &dyn Fn() -> bool,
        progress: &dyn Fn(u64),
    ) -> Option<Result<Tallied>> {
        loop {
            let program = &*lock(&self.program).clone();
            let block = TrialBlock {
                model: self.model,
                program,
                cpu: self.cpu,
                seed,
                trials,
                is_abandoned,
                progress,
                headway: Cell::default(),
            };
            let mut frame = block.frame();
            let outcome = match &self.model.chain {
                Some(chain) => lockstep::run(&block, chain, &mut frame),
                None => block.roll(&mut frame).map(|()| 0),
            };
            match outcome {
                Ok(unfinished) => {
                    let (tallies, joint, marks) = (frame.tallies, frame.joint, frame.marks);
                    return Some(Ok(Tallied { trials, unfinished, tallies, joint, marks }));
                }
                Err(Interruption::Failed(error)) => return Some(Err(error)),
                Err(Interruption::Abandoned) => return None,
                Err(Interruption::Outgrown(source)) => self.revise(source, program),
            }
        }
    }

    /// Gives up the guess about `source` that a `broken` program made, unless another thread already has.
    fn revise(&self, source: Unbounded, broken: &Program) {
        let mut program = lock(&self.program);
        let mut assumptions = program.assumptions.clone();
        assumptions.widen(source, &broken.assumptions);
        if assumptions != program.assumptions {
            *program = Arc::new(Program::new(self.model, assumptions, self.cpu, program.lanes));
        }
    }
}

impl Drop for Runner<'_> {
    fn drop(&mut self) {
        if let Ok(program) = self.program.get_mut() {
            recent::keep(self.model, program.clone());
        }
    }
}

impl Merger {
    /// Takes in a block, and says whether the run is still free of failures.
    fn add(&mut self, number: u64, outcome: Result<Tallied>, model: &Model) -> bool {
        self.early.insert(number, outcome);
        while let Ok(so_far) = &mut self.so_far
            && let Some(outcome) = self.early.remove(&self.merged)
        {
            self.merged += 1;
            if let Err(error) = outcome.and_then(|tallied| so_far.merge(tallied, model)) {
                self.so_far = Err(error);
            }
        }
        self.so_far.is_ok()
    }
}
