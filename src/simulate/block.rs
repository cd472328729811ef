//! One block of trials, which runs on one thread.

use std::cell::Cell;

use super::{
    assume::Unbounded,
    lanes::Cpu,
    machine::{Frame, Halt, Randomness},
    program::{Phase, Program},
    random::{Bits, Seed},
    tally::{Joint, Stage, Tally},
};
use crate::{diagnostic::Diagnostic, model::Model};

/// Why a block was not completed.
pub enum Interruption {
    Failed(Diagnostic),
    Outgrown(Unbounded),
    /// Its result is no longer wanted.
    Abandoned,
}

/// One block's trials.
pub struct TrialBlock<'a> {
    pub model: &'a Model,
    pub program: &'a Program,
    pub cpu: Cpu,
    pub seed: Seed,
    pub trials: u64,
    pub is_abandoned: &'a dyn Fn() -> bool,
    /// Hears now and then, in a long block, how many of its trials have ended.
    pub progress: &'a dyn Fn(u64),
    /// Those trials, and the work since it last heard.
    pub headway: Cell<[u64; 2]>,
}

impl TrialBlock<'_> {
    /// Fresh memory and dice.
    pub fn frame(&self) -> Frame {
        Frame {
            columns: self.program.columns(&self.model.blanks.numbers),
            dice: Randomness::new(Bits::new(self.seed, self.cpu), self.program.stocks),
            queue: Default::default(),
            tallies: self.model.measures.iter().map(|measure| Tally::new(self.model, measure)).collect(),
            joint: Joint::new(self.model),
            stage: Stage::new(self.model),
            marks: vec![false; self.model.marks],
            work: 0,
            reported: Vec::new(),
            halt: Halt::TooMuchWork,
        }
    }

    /// Runs trials that take no steps.
    pub fn roll(&self, frame: &mut Frame) -> Result<(), Interruption> {
        let (mut left, mut lanes) = (self.trials, 0);
        while left > 0 {
            let wanted = left.min(self.program.lanes as u64) as usize;
            if lanes != wanted {
                lanes = wanted;
                frame.columns.use_first(lanes, self.program.mask);
            }
            self.advance(lanes, self.phase(&self.program.finish, frame)?);
            self.check_in(frame)?;
            left -= lanes as u64;
        }
        Ok(())
    }

    /// Runs a phase, and returns the work that it took.
    pub fn phase(&self, phase: &Phase, frame: &mut Frame) -> Result<u64, Interruption> {
        match phase.code.run(frame) {
            Ok(()) => Ok(phase.work + frame.work),
            Err(Halt::Fault(fault)) => Err(Interruption::Failed(self.model.faults[fault].describe(&frame.reported))),
            Err(Halt::TooMuchWork) => Err(Interruption::Failed(self.model.too_much_work())),
            Err(Halt::Outgrown(source)) => Err(Interruption::Outgrown(source)),
        }
    }

    /// Counts some `work`, with which so many trials have `ended`.
    pub fn advance(&self, ended: usize, work: u64) {
        /// Some milliseconds of it.
        const UNTOLD_WORK: u64 = 1 << 16;
        let [before, untold] = self.headway.get();
        let (ended, untold) = (before + ended as u64, untold + work);
        if untold >= UNTOLD_WORK {
            (self.progress)(ended);
        }
        self.headway.set([ended, untold % UNTOLD_WORK]);
    }

    /// Stops if there is no point in going on.
    pub fn check_in(&self, frame: &Frame) -> Result<(), Interruption> {
        if (self.is_abandoned)() {
            return Err(Interruption::Abandoned);
        }
        Tally::check_outcomes(&frame.tallies, self.model).map_err(Interruption::Failed)
    }
}
