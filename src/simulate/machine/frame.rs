//! What kernels work on, and how one follows another.

use super::stock::Randomness;
use crate::{
    model::FaultId,
    simulate::{
        assume::Unbounded,
        lanes::Columns,
        tally::{Joint, Stage, Tally},
    },
};

/// One operation, with its operands bound.
pub type Kernel = Box<dyn Fn(&mut Frame) -> Flow + Send + Sync>;

/// What follows a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    Next,
    Jump,
    /// The frame's `halt` says why.
    Halt,
}

/// Why a phase stopped early.
#[derive(Clone, Copy, Debug)]
pub enum Halt {
    /// The frame's `reported` values describe it.
    Fault(FaultId),
    TooMuchWork,
    /// A value outgrew what was assumed of it.
    Outgrown(Unbounded),
}

/// The passes of a loop that are being made side by side.
#[derive(Default)]
pub struct Queue {
    /// Each lane that needs passes, and where its stretch ends.
    pub(super) owners: Vec<(u16, u32)>,
    /// The part of the queue that is in the lanes.
    pub(super) batch: std::ops::Range<u32>,
    /// The lanes that are in use outside.
    pub(super) outer_lanes: usize,
}

/// All that kernels read and write.
pub struct Frame {
    pub columns: Columns,
    pub dice: Randomness,
    pub queue: Queue,
    pub tallies: Vec<Tally>,
    pub joint: Joint,
    pub stage: Stage,
    pub marks: Vec<bool>,
    /// The operations that loops have carried out in this phase.
    pub work: u64,
    pub reported: Vec<i64>,
    pub halt: Halt,
}

impl Frame {
    #[cold]
    pub fn halt(&mut self, halt: Halt) -> Flow {
        self.halt = halt;
        Flow::Halt
    }
}

/// The kernels of one phase, each with the place that it may jump to.
#[derive(Default)]
pub struct Code(pub Vec<(Kernel, usize)>);

impl Code {
    pub fn run(&self, frame: &mut Frame) -> Result<(), Halt> {
        frame.work = 0;
        let mut place = 0;
        while let Some((kernel, target)) = self.0.get(place) {
            match kernel(frame) {
                Flow::Next => place += 1,
                Flow::Jump => place = *target,
                Flow::Halt => return Err(frame.halt),
            }
        }
        Ok(())
    }
}
