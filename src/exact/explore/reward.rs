//! Running totals, such as damage dealt, whose mean and deviation need no states.
//!
//! If nothing but a measure reads an element of an accumulator, then it is set to 0 in every state, and what it holds
//! on arrival at the next is that edge's reward. Its moments then follow as those of the steps do.

use super::code::{Code, Instruction};
use crate::{
    exact::{
        growth::{Growth, Growths},
        program::{Program, Slot},
    },
    model::{Operand, Reg},
};

/// Whether the code does nothing with the element of an accumulator in `slot` but add to it. The model declares how
/// it is stored to; whether other rules read it depends on the slice.
pub fn can_be_reward(program: &Program, code: &Code, slot: Slot) -> bool {
    let growths = Growths::new(program, slot, |_, _| false);
    let is_unaffected = |operand: Operand| growths.of(operand) == Growth::None;
    let decides_nothing = code.instructions.iter().all(|instruction| match *instruction {
        Instruction::Store(ref elements, [_, value]) if elements.slots.contains(&slot) => {
            elements.slots.len() == 1 && growths.of(value) != Growth::Other
        }
        _ => code.decides_by(program, instruction).into_iter().all(is_unaffected),
    });
    let mut carried = code.live.iter().flatten().filter(|&&live| live < program.nodes.len());
    decides_nothing && carried.all(|&node| is_unaffected(Operand::Reg(Reg::from_usize(node))))
}
