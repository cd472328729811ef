//! Running totals, such as damage dealt, whose mean and deviation need no states.
//!
//! If the rules only ever add to an element, and nothing but a measure reads it, then it is set to 0 in every state,
//! and what it holds on arrival at the next is that edge's reward. Its moments then follow as those of the steps do.

use super::{
    code::{Code, Instruction},
    slice::overflowing_count,
};
use crate::{
    exact::{
        markov::Stage,
        program::{NodeKind, Program, Slot},
    },
    model::{Binary, Op, Operand, Range, Reg},
};

/// How a value depends on the count.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Link {
    None,
    /// It is the count, and at least this much that does not depend on it.
    Added(i64),
    Other,
}

/// Whether the code starts the count in `slot` once, adds to it, and does nothing else with it.
pub fn can_be_reward(program: &Program, code: &Code, slot: Slot) -> bool {
    let mut links: index_vec::IndexVec<Reg, Link> = index_vec::IndexVec::with_capacity(program.nodes.len());
    for (reg, node) in program.nodes.iter_enumerated() {
        let of = |operand: Operand| operand.reg().map_or(Link::None, |reg| links[reg]);
        let mut is_linked = program.slots_read(reg).contains(&slot);
        node.operands(|operand| is_linked |= of(Operand::Reg(operand)) != Link::None);
        links.push(match node.kind {
            _ if !is_linked => Link::None,
            NodeKind::Op(Op::Load(_, Operand::Const(_))) => Link::Added(0),
            NodeKind::Op(Op::Binary(op @ (Binary::Add | Binary::Subtract), a, b)) => match (of(a), of(b)) {
                (Link::Added(least), Link::None) => Link::Added(op.range(Range::only(least), program.range(b)).low),
                (Link::None, Link::Added(least)) if op == Binary::Add => {
                    Link::Added(op.apply(least, program.range(a).low))
                }
                _ => Link::Other,
            },
            NodeKind::Op(Op::Select(condition, a, b)) => match [condition, a, b].map(of) {
                [Link::None, Link::Added(a), Link::Added(b)] => Link::Added(a.min(b)),
                _ => Link::Other,
            },
            _ => Link::Other,
        });
    }
    let of = |operand: Operand| operand.reg().map_or(Link::None, |reg| links[reg]);
    let mut starts = 0;
    let is_sound = code.instructions.iter().enumerate().all(|(place, instruction)| match *instruction {
        Instruction::Store(ref elements, [_, value]) if elements.slots == (slot..slot + 1) => {
            starts += usize::from(of(value) == Link::None);
            let is_start = place < code.entries[Stage::STEP] && program.range(value).low >= 0;
            matches!(of(value), Link::Added(0..)) || (of(value) == Link::None && is_start)
        }
        Instruction::Store(ref elements, _) if elements.slots.contains(&slot) => false,
        Instruction::Sort(ref slots) => !slots.contains(&slot),
        _ => code
            .decides_by(program, instruction)
            .into_iter()
            .all(|by| of(by) == Link::None || overflowing_count(program, by).is_some()),
    });
    let is_carried = code.live.iter().flatten().any(|&slot| links.get(slot).is_some_and(|&link| link != Link::None));
    is_sound && starts == 1 && !is_carried
}
