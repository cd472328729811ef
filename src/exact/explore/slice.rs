//! The part of a chain that bears on some elements of its final state (a backward slice, in Weiser's sense).
//!
//! It starts from those elements, the test for the end and the checks, and grows by a backward pass over the program
//! until nothing further is needed.

use fixedbitset::FixedBitSet;

use crate::{
    exact::program::{Command, NodeKind, Program, Slot},
    model::{Operand, Reg},
};

/// What can affect the wanted elements, whether the trial ends, or whether it fails.
#[derive(Clone, PartialEq)]
pub struct Slice {
    /// By slot.
    pub elements: FixedBitSet,
    nodes: FixedBitSet,
}

impl Slice {
    pub fn new(program: &Program, wanted: &[Slot]) -> Self {
        let none = FixedBitSet::with_capacity(program.slot_count());
        let mut slice = Self { elements: none.clone(), nodes: none };
        slice.elements.extend(wanted.iter().copied().chain([program.steps_slot()]));
        slice.elements.extend(program.counted.iter().filter_map(|family| family.headcount));
        slice.need(program.done);
        loop {
            let before = slice.clone();
            [&program.step, &program.stop, &program.start].into_iter().for_each(|block| slice.widen(program, block));
            if slice == before {
                return slice;
            }
        }
    }

    pub fn has(&self, reg: Reg) -> bool {
        self.nodes[reg.index()]
    }

    /// Whether the command does anything that matters.
    pub fn keeps(&self, program: &Program, command: &Command) -> bool {
        match command {
            Command::Let(reg) => self.has(*reg),
            Command::Store { .. } | Command::Sort(..) => {
                self.elements.contains_any_in_range(program.slots_written(command))
            }
            Command::Branch { body, .. } => body.iter().any(|inner| self.keeps(program, inner)),
        }
    }

    fn need(&mut self, operand: Operand) {
        self.nodes.extend(operand.reg().map(|reg| reg.index()));
    }

    /// Every check is needed but one for the overflow of a count that nothing else needs: looking for that would make
    /// every chain with a count endless.
    fn must_check(&self, program: &Program, reg: Reg) -> bool {
        matches!(program[reg].kind, NodeKind::Check { count, .. } if count.is_none_or(|count| self.has(count)))
    }

    /// Adds what the kept commands of a block need, last first.
    fn widen(&mut self, program: &Program, block: &[Command]) {
        for command in block.iter().rev() {
            match command {
                Command::Let(reg) if self.must_check(program, *reg) => self.nodes.insert(reg.index()),
                Command::Branch { body, .. } => self.widen(program, body),
                _ => {}
            }
            if !self.keeps(program, command) {
                continue;
            }
            command.operands(|operand| self.need(operand));
            match command {
                Command::Let(reg) => {
                    program[*reg].dependencies(|operand| self.nodes.insert(operand.index()));
                    self.elements.insert_range(program.slots_read(*reg));
                }
                Command::Sort(..) => self.elements.insert_range(program.slots_written(command)),
                Command::Branch { head: Some(head), .. } => self.widen(program, head),
                _ => {}
            }
        }
    }
}
