//! A slice of a chain as flat code.

use std::ops::Range;

use index_vec::IndexVec;

use crate::{
    exact::{
        markov::Stage,
        plan::JoinPlan,
        program::{NodeKind, Program, Slot},
    },
    model::{Choice, Op, Operand, Reg},
};

/// Some adjoining elements of a variable.
#[derive(Clone)]
pub struct Elements {
    pub slots: Range<Slot>,
    /// The index of the first.
    pub first: i64,
}

impl Elements {
    #[inline]
    pub fn slot(&self, index: i64) -> Slot {
        self.slots.start + index.saturating_sub(self.first).clamp(0, self.slots.len() as i64 - 1) as usize
    }
}

pub enum Instruction {
    Compute(Reg, Op),
    Load(Reg, Elements, Operand),
    /// With the value to find, and its rank.
    Nth(Reg, Elements, [Operand; 2]),
    /// With the index and the value.
    Store(Elements, [Operand; 2]),
    Sort(Range<Slot>),
    Check(Reg),
    /// Jumps where `condition` is 0. Of the nodes that it `passes`, those that are `still_read` are then set to 0, so
    /// that their meaningless values do not tell states apart.
    Skip {
        condition: Operand,
        to: usize,
        passes: Range<Slot>,
        still_read: Vec<Slot>,
    },
    Jump(usize),
    /// Goes on once for each outcome of this [`Draw`].
    Draw(usize),
    /// Counts a step.
    Tick,
    /// Merges the paths that have parted since the last stage; [`Stage::STEP`] and [`Stage::END`] merge any.
    Merge(Stage),
    /// As [`Self::Merge`], unless this [`Draw`], which comes next, turns out to have only an outcome or two.
    MergeIfWide(Stage, usize),
    /// Merges any paths.
    Stop(Stage),
    /// Marks a stage at which no state is needed.
    Pass(Stage),
    /// Goes on once for each option of this [`Fork`]. It comes between two stops.
    Choose(usize),
}

/// Where a choice is made.
pub struct Fork {
    pub reg: Reg,
    pub choice: Choice,
    /// That of the states which choose. The next is that of the options.
    pub stage: Stage,
    /// The start of its event.
    pub observed: Stage,
}

/// Some rolls, and all that can be worked out from them at once.
pub struct Draw {
    pub plan: JoinPlan,
    pub outputs: Vec<Reg>,
}

#[derive(Default)]
pub struct Code {
    pub instructions: Vec<Instruction>,
    pub draws: Vec<Draw>,
    pub forks: Vec<Fork>,
    /// The instruction with which each stage begins.
    pub entries: IndexVec<Stage, usize>,
    /// The slots whose values may still matter at each stage, ascending.
    pub live: IndexVec<Stage, Vec<Slot>>,
    /// The count of steps goes round within this range.
    pub cycle: Range<i64>,
}

impl Code {
    /// The values by which an instruction changes the state, or the course of the trial. The overflow of a count is
    /// left out, since the count is checked only where it also decides something else or is measured.
    pub fn decides_by(&self, program: &Program, instruction: &Instruction) -> Vec<Operand> {
        let condition = |reg: Reg| match program[reg].kind {
            NodeKind::Check { condition, count: None, .. } => Some(condition),
            _ => None,
        };
        match *instruction {
            Instruction::Store(_, operands) => operands.into(),
            Instruction::Skip { condition, .. } => vec![condition],
            Instruction::Check(reg) => condition(reg).into_iter().collect(),
            Instruction::Draw(draw) => self.draws[draw].plan.computed().filter_map(condition).collect(),
            Instruction::Choose(fork) => self.forks[fork].choice.known.clone(),
            _ => Vec::new(),
        }
    }
}
