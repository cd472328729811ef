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
    /// Goes on once for each kind of member that can be picked, given the value to find and how many have it. The stage
    /// before it says what tells members apart.
    Pick(Reg, Elements, [Operand; 2], Stage),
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

/// The live values at a stage that point to members of one family. Each is a slot, and what it holds over the index.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct References {
    /// Those that go through the members in order. Such a member stays where it is, and no other may pass it.
    pub cursors: Vec<(Slot, i64)>,
    /// Those that only tell one member from the rest, and can follow it to another place.
    pub picked: Vec<(Slot, i64)>,
    /// Whether some value is tied to the members' places in another way, so that none of them may be moved.
    pub is_frozen: bool,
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
    /// For each stage, what it holds of each counted family's order.
    pub references: IndexVec<Stage, Vec<References>>,
    /// The stage at which each loop with dice merges, and the instruction to which its passes go back.
    pub loops: Vec<(Stage, usize)>,
    /// The count of steps goes round within this range.
    pub cycle: Range<i64>,
}

impl Code {
    pub fn has_states(&self, stage: Stage) -> bool {
        stage <= Stage::STEP || !matches!(self.instructions[self.entries[stage] - 1], Instruction::Pass(_))
    }

    /// Until then, a member that is not present yet has not left.
    pub fn has_started(&self, stage: Stage) -> bool {
        self.entries[stage] >= self.entries[Stage::STEP]
    }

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
