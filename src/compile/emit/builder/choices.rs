//! The operations of choosing.

use super::code::Builder;
use crate::model::{Choice, Op, Operand, Range, Statement};

impl Builder {
    /// Marks the start of an event, ahead of all that has been written in the `depth`th open block.
    pub fn observe_ahead_of(&mut self, depth: usize) -> Operand {
        let reg = self.register(Range::TRUTH);
        self.frames[depth - 1].block.insert(0, Statement::Let(reg, Op::Observe));
        Operand::Reg(reg)
    }

    pub fn choose(&mut self, choice: Choice) -> Operand {
        let range = Range::new(0, i64::from(choice.options) - 1);
        range.constant().map_or_else(|| self.write(Op::Choose(choice.into()), range), Operand::Const)
    }

    /// Has the variables and the count of steps read afresh from here on, unless they are known to hold a constant.
    pub fn forget_loads(&mut self) {
        for frame in &mut self.frames {
            frame.last_guarded = None;
            frame.computed.remove(&Op::Steps);
            frame.contents.values_mut().for_each(|known| known.retain(|(_, value)| value.constant().is_some()));
        }
    }
}
