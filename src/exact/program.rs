//! A model, restated for exact solving: one graph of values, and for a chain the commands that order them.
//!
//! Short loops are unrolled, so that most indices are constants. An `if` that changes nothing leaves no command:
//! its values carry a guard instead, which says where they matter.

use std::{collections::BinaryHeap, ops};

use fixedbitset::FixedBitSet;
use index_vec::IndexVec;

use super::answer::Halt;
use crate::model::{FaultId, Fold, Lifetime, Model, Op, Operand, Range, Reg, Variable, VariableId};

pub const ALWAYS: Operand = Operand::Const(1);

/// Where a chain keeps a value: the nodes come first, then each element of each variable, then the count of steps, a
/// constant 1, and the class of each [`Counted`] family.
pub type Slot = usize;
/// A measure's condition, numerator and denominator.
pub type Parts = [Operand; 3];
/// Bounds on each node.
pub type Ranges = IndexVec<Reg, Range>;

pub struct Program<'a> {
    pub model: &'a Model,
    /// A node's operands and guard come before it.
    pub nodes: IndexVec<Reg, Node>,
    /// The model's variables, then the counters of loops.
    pub variables: IndexVec<VariableId, Variable>,
    /// Each variable's first slot, and lastly that of the count of steps.
    pub first_slots: IndexVec<VariableId, Slot>,
    pub start: Vec<Command>,
    pub stop: Vec<Command>,
    pub done: Operand,
    pub step: Vec<Command>,
    /// The [`NodeKind::Check`]s of the finish.
    pub checks: Vec<Operand>,
    pub measures: Vec<Parts>,
    pub counted: Vec<Counted>,
    /// The variables that say which member a loop over such a family comes to next.
    pub cursors: Vec<VariableId>,
}

/// A family whose members are exchangeable, so that it matters only how many of them have each set of values.
pub struct Counted {
    pub members: ops::Range<u32>,
    /// Holds how many of them are in use, unless all are.
    pub headcount: Option<Slot>,
}

pub struct Node {
    pub kind: NodeKind,
    /// Where this is 0, the node's value does not matter.
    pub guard: Operand,
    pub range: Range,
    /// Whether it depends on dice, other than through a variable.
    pub random: bool,
    pub turn: Turn,
}

/// When a value can first be known, if pools are walked face by face. Values are solved in this order, so that pools
/// which are compared go down the faces together, and each count is summed out as soon as its questions have used it.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Turn {
    /// 0 if it depends on no pool. A pool whose size or dice depend on another's result is in the next walk.
    pub walk: u32,
    /// Goes up as the faces go down.
    pub face: i64,
}

/// How many of `count` dice show the last of `faces`, where it is known that they show none of the others.
pub struct Share {
    pub count: Operand,
    /// One die is the `term` that comes of the nodes from `first` on.
    pub first: Reg,
    pub term: Operand,
    pub captures: Vec<Reg>,
    pub faces: Vec<i64>,
}

pub enum NodeKind {
    Op(Op),
    /// Runs the nodes from `first` up to itself `count` times. Its value means nothing; its `folds` follow it.
    Times {
        count: Operand,
        first: Reg,
        captures: Vec<Reg>,
        folds: Vec<Fold>,
    },
    Share(Box<Share>),
    /// As [`Op::Nth`], with a rank from 1 to `count`, each as likely.
    Pick {
        variable: VariableId,
        within: ops::Range<u32>,
        equal: Operand,
        count: Operand,
    },
    /// A result of this [`NodeKind::Times`].
    Fold(Reg),
    /// Raises the fault where `condition` is 1. Its value means nothing.
    Check {
        condition: Operand,
        fault: FaultId,
        /// The count, if the fault is that [it overflows](crate::model::FaultKind::CountOverflow).
        count: Option<Reg>,
        values: Vec<Operand>,
    },
}

pub enum Command {
    Let(Reg),
    Store {
        variable: VariableId,
        index: Operand,
        value: Operand,
    },
    Sort(VariableId, ops::Range<u32>),
    /// Runs `body` if `condition` is not 0. With a `head`, which computes the condition, it is a loop.
    Branch {
        head: Option<Vec<Command>>,
        condition: Operand,
        body: Vec<Command>,
        /// Those that it defines.
        nodes: ops::Range<Slot>,
    },
}

impl Command {
    /// Visits the operands of the command itself, not those of a node or a body.
    pub fn operands(&self, mut visit: impl FnMut(Operand)) {
        match *self {
            Self::Store { index, value, .. } => [index, value].into_iter().for_each(visit),
            Self::Branch { condition, .. } => visit(condition),
            Self::Let(_) | Self::Sort(..) => {}
        }
    }
}

impl Node {
    /// Visits each operand that is a node. The guard is not one.
    pub fn operands(&self, mut visit: impl FnMut(Reg)) {
        let mut visit = |operand: Operand| operand.reg().into_iter().for_each(&mut visit);
        match &self.kind {
            NodeKind::Op(op) => op.operands(visit),
            NodeKind::Times { count, captures, .. } => {
                captures.iter().map(|&r| Operand::Reg(r)).chain([*count]).for_each(visit)
            }
            NodeKind::Share(share) => {
                share.captures.iter().map(|&r| Operand::Reg(r)).chain([share.count]).for_each(visit)
            }
            NodeKind::Pick { equal, count, .. } => [*equal, *count].into_iter().for_each(visit),
            NodeKind::Fold(times) => visit(Operand::Reg(*times)),
            NodeKind::Check { condition, values, .. } => [condition].into_iter().chain(values).copied().for_each(visit),
        }
    }

    /// Visits each operand, and the guard.
    pub fn dependencies(&self, mut visit: impl FnMut(Reg)) {
        self.operands(&mut visit);
        self.guard.reg().into_iter().for_each(visit);
    }

    /// Whether its value comes from the state of the trial, or from the chooser.
    pub fn reads_state(&self) -> bool {
        matches!(self.kind, NodeKind::Op(Op::Load(..) | Op::Nth { .. } | Op::Steps | Op::Observe | Op::Choose(_)))
            || self.picks()
    }

    pub fn picks(&self) -> bool {
        matches!(self.kind, NodeKind::Pick { .. })
    }

    pub fn rolls(&self) -> bool {
        matches!(self.kind, NodeKind::Op(Op::Roll(_)) | NodeKind::Times { .. } | NodeKind::Share(_))
    }

    /// The condition under which it fails, if it is a check.
    pub fn checked(&self) -> Option<Operand> {
        if let NodeKind::Check { condition, .. } = self.kind { Some(condition) } else { None }
    }

    /// The operation, if its value depends on its operands alone.
    pub fn pure(&self) -> Option<&Op> {
        match &self.kind {
            NodeKind::Op(op) if !self.rolls() && !self.reads_state() => Some(op),
            _ => None,
        }
    }
}

impl ops::Index<Reg> for Program<'_> {
    type Output = Node;

    fn index(&self, reg: Reg) -> &Node {
        &self.nodes[reg]
    }
}

impl Program<'_> {
    pub fn range(&self, operand: Operand) -> Range {
        match operand {
            Operand::Const(value) => Range::only(value),
            Operand::Reg(reg) => self[reg].range,
        }
    }

    /// What stops the run when a check fails with these values.
    pub fn fault(&self, fault: FaultId, values: &[i64]) -> Halt {
        Halt::Fault(self.model.faults[fault].describe(values))
    }

    pub fn steps_slot(&self) -> Slot {
        self.first_slots[self.variables.len()]
    }

    pub fn true_slot(&self) -> Slot {
        self.steps_slot() + 1
    }

    /// For the family in this place among those that are counted.
    pub fn class_slot(&self, family: usize) -> Slot {
        self.steps_slot() + 2 + family
    }

    pub fn slot_count(&self) -> usize {
        self.class_slot(self.counted.len())
    }

    /// The variable that has an element in this slot.
    pub fn variable_in(&self, slot: Slot) -> VariableId {
        VariableId::new(self.first_slots.raw.partition_point(|&first| first <= slot) - 1)
    }

    pub fn variable_at(&self, slot: Slot) -> &Variable {
        &self.variables[self.variable_in(slot)]
    }

    pub fn slots(&self, variable: VariableId) -> ops::Range<Slot> {
        self.first_slots[variable]..self.first_slots[variable.index() + 1]
    }

    pub fn slots_within(&self, variable: VariableId, within: &ops::Range<u32>) -> ops::Range<Slot> {
        self.first_slots[variable] + within.start as usize..self.first_slots[variable] + within.end as usize
    }

    /// The slots of the variables that do not outlast a phase.
    pub fn scratch_slots(&self) -> impl Iterator<Item = Slot> {
        let scratch = self.variables.indices().filter(|&id| self.variables[id].lifetime == Lifetime::Phase);
        scratch.flat_map(|id| self.slots(id))
    }

    /// The elements that `index` can pick.
    pub fn elements(&self, variable: VariableId, index: Operand) -> ops::Range<u32> {
        let last = i64::from(self.variables[variable].len) - 1;
        let indices = self.range(index).clamp(Range::new(0, last.max(0)));
        indices.low as u32..indices.high as u32 + 1
    }

    /// The part of the state that a node may read.
    pub fn slots_read(&self, reg: Reg) -> ops::Range<Slot> {
        match self[reg].kind {
            NodeKind::Op(Op::Load(variable, index)) => self.slots_within(variable, &self.elements(variable, index)),
            NodeKind::Op(Op::Nth { variable, ref within, .. }) | NodeKind::Pick { variable, ref within, .. } => {
                self.slots_within(variable, within)
            }
            NodeKind::Op(Op::Steps) => self.steps_slot()..self.steps_slot() + 1,
            _ => 0..0,
        }
    }

    /// The part of the state that a command itself may change.
    pub fn slots_written(&self, command: &Command) -> ops::Range<Slot> {
        match *command {
            Command::Store { variable, index, .. } => self.slots_within(variable, &self.elements(variable, index)),
            Command::Sort(variable, ref within) => self.slots_within(variable, within),
            _ => 0..0,
        }
    }

    /// The one slot whose value a node is, if there is one.
    pub fn slot_loaded(&self, reg: Reg) -> Option<Slot> {
        let slots = self.slots_read(reg);
        (slots.len() == 1 && matches!(self[reg].kind, NodeKind::Op(Op::Load(..) | Op::Steps))).then_some(slots.start)
    }

    /// The nodes that go into `roots`, ascending, leaving out those that read the state.
    pub fn cone(&self, roots: &[Operand]) -> Vec<Reg> {
        self.cone_from(Reg::from_usize(0), roots)
    }

    /// As [`Self::cone`], leaving out the nodes before `first` too.
    pub fn cone_from(&self, first: Reg, roots: &[Operand]) -> Vec<Reg> {
        let mut waiting: BinaryHeap<Reg> = roots.iter().filter_map(|root| root.reg()).collect();
        let mut members = Vec::new();
        while let Some(reg) = waiting.pop().filter(|&reg| reg >= first) {
            if members.last() != Some(&reg) && !self[reg].reads_state() {
                members.push(reg);
                self[reg].dependencies(|operand| waiting.push(operand));
            }
        }
        members.reverse();
        members
    }

    /// The nodes outside the ascending `members` whose values they or `outputs` need.
    pub fn inputs(&self, members: &[Reg], outputs: &[Operand]) -> Vec<Reg> {
        let mut inputs: Vec<Reg> = outputs.iter().filter_map(|output| output.reg()).collect();
        for node in members.iter().map(|&member| &self[member]) {
            node.operands(|operand| inputs.push(operand));
            inputs.extend(node.guard.reg().filter(|_| node.rolls()));
        }
        inputs.retain(|input| members.binary_search(input).is_err());
        inputs.sort_unstable();
        inputs.dedup();
        inputs
    }

    /// For each measure, the checks that must pass for it to have a figure: those that need only its own rolls and
    /// elements, and those that belong in that way to no measure.
    pub fn checks_by_measure(&self) -> Vec<Vec<Operand>> {
        if self.checks.is_empty() {
            return vec![Vec::new(); self.measures.len()];
        }
        let determined = |parts: &Parts| {
            let (members, mut determined) = (self.cone(parts), FixedBitSet::with_capacity(self.nodes.len()));
            determined.extend(members.iter().chain(&self.inputs(&members, parts)).map(|reg| reg.index()));
            for (place, node) in self.nodes.iter().enumerate() {
                let mut follows = !node.rolls() && !node.reads_state();
                node.operands(|operand| follows &= determined[operand.index()]);
                determined.extend(follows.then_some(place));
            }
            self.checks.iter().map(|check| check.reg().is_some_and(|reg| determined[reg.index()])).collect()
        };
        let owned: Vec<Vec<bool>> = self.measures.iter().map(determined).collect();
        let is_stray: Vec<bool> = (0..self.checks.len()).map(|check| !owned.iter().any(|own| own[check])).collect();
        let needed =
            |own: &Vec<bool>| (0..own.len()).filter(|&c| own[c] || is_stray[c]).map(|c| self.checks[c]).collect();
        owned.iter().map(needed).collect()
    }

    /// Bounds on every node, where those for which `known` has an answer lie within it.
    pub fn ranges_given(&self, known: impl Fn(Reg) -> Option<Range>) -> Ranges {
        let mut ranges = Ranges::with_capacity(self.nodes.len());
        for (reg, node) in self.nodes.iter_enumerated() {
            let derived = || Some(node.pure()?.range(|o| o.range(&ranges.raw), |_| Range::ALL, Range::ALL));
            ranges.push(known(reg).or_else(derived).map_or(node.range, |range| range.clamp(node.range)));
        }
        ranges
    }

    /// Bounds on every node once at least this many steps are finished.
    pub fn ranges_after(&self, steps: i64) -> Ranges {
        self.ranges_given(|reg| {
            matches!(self[reg].kind, NodeKind::Op(Op::Steps)).then_some(Range::new(steps, i64::MAX))
        })
    }
}
