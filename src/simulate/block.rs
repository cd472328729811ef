//! Runs one block of trials on one thread.

use super::{
    assume::Unbounded,
    cost,
    lockstep::{Lockstep, SUSPICIOUS_WORK},
    machine::{Cpu, Frame, Halt, dice::Dice},
    program::{Phase, Program},
    random::{Bits, Seed},
    tally::{Findings, Tally},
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
pub struct Block<'a> {
    pub model: &'a Model,
    pub program: &'a Program,
    pub cpu: Cpu,
    pub seed: Seed,
    pub trials: u64,
    pub is_abandoned: &'a dyn Fn() -> bool,
}

impl Block<'_> {
    pub fn run(&self) -> Result<Findings, Interruption> {
        let mut frame = Frame {
            columns: self.program.columns(),
            dice: Dice::new(Bits::new(self.seed, self.cpu), self.program.stocks),
            tallies: self.model.measures.iter().map(|measure| Tally::new(self.model, measure)).collect(),
            marks: vec![false; self.model.marks],
            work: 0,
            reported: Vec::new(),
            halt: Halt::TooMuchWork,
        };
        let mut unfinished = 0;
        match &self.model.chain {
            Some(chain) => {
                let wave = if cost::runs_in_waves(self.model) { self.program.lanes as u64 } else { self.trials };
                let mut suspicious = SUSPICIOUS_WORK;
                for started in (0..self.trials.div_ceil(wave)).map(|waves| waves * wave) {
                    unfinished +=
                        Lockstep::new(self, chain, &mut frame, wave.min(self.trials - started), &mut suspicious)
                            .run()?;
                }
            }
            None => self.roll(&mut frame)?,
        }
        Ok(Findings { trials: self.trials, unfinished, tallies: frame.tallies, marks: frame.marks })
    }

    fn roll(&self, frame: &mut Frame) -> Result<(), Interruption> {
        let (mut left, mut lanes) = (self.trials, 0);
        while left > 0 {
            let wanted = left.min(self.program.lanes as u64) as usize;
            if lanes != wanted {
                lanes = wanted;
                frame.columns.use_first(lanes, self.program.mask);
            }
            self.phase(&self.program.finish, frame)?;
            self.check_in(frame)?;
            left -= lanes as u64;
        }
        Ok(())
    }

    /// Runs a phase, and returns the work that it took.
    pub fn phase(&self, phase: &Phase, frame: &mut Frame) -> Result<u64, Interruption> {
        match phase.code.run(frame) {
            Ok(()) => Ok(phase.work + frame.work),
            Err(Halt::Fault(fault)) => {
                Err(Interruption::Failed(self.model.faults[fault.0 as usize].describe(&frame.reported)))
            }
            Err(Halt::TooMuchWork) => Err(Interruption::Failed(self.model.too_much_work())),
            Err(Halt::Outgrown(source)) => Err(Interruption::Outgrown(source)),
        }
    }

    /// Stops if there is no point in going on.
    pub fn check_in(&self, frame: &Frame) -> Result<(), Interruption> {
        if (self.is_abandoned)() {
            return Err(Interruption::Abandoned);
        }
        Tally::check_outcomes(&frame.tallies, self.model).map_err(Interruption::Failed)
    }
}
