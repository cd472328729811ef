//! How the values of a program grow with a count, such as that of the steps, all else being equal.

use index_vec::IndexVec;

use super::program::{NodeKind, Program, Slot};
use crate::model::{Binary, Op, Operand, Reg};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Growth {
    None,
    /// By a fixed whole amount for each 1.
    Linear,
    Other,
}

/// The growth of each node.
pub struct Growths(IndexVec<Reg, Growth>);

impl Growths {
    /// With the count in `slot`. `is_unaffected` may vouch for a node, given the growth of those before it.
    pub fn new(program: &Program, slot: Slot, mut is_unaffected: impl FnMut(Reg, &Self) -> bool) -> Self {
        let mut growths = Self(IndexVec::with_capacity(program.nodes.len()));
        for (reg, node) in program.nodes.iter_enumerated() {
            let (of, mut most) = (|operand| growths.of(operand), Growth::None);
            node.operands(|operand| most = most.max(growths.0[operand]));
            let growth = match node.kind {
                _ if program.slots_read(reg).contains(&slot) => Growth::Linear,
                _ if most == Growth::None || is_unaffected(reg, &growths) => Growth::None,
                NodeKind::Op(Op::Binary(Binary::Add | Binary::Subtract, ..)) => most,
                NodeKind::Op(Op::Binary(Binary::Multiply, a, b)) if of(a).min(of(b)) == Growth::None => most,
                NodeKind::Op(Op::Select(condition, ..)) if of(condition) == Growth::None => most,
                _ => Growth::Other,
            };
            growths.0.push(growth);
        }
        growths
    }

    pub fn of(&self, operand: Operand) -> Growth {
        operand.reg().map_or(Growth::None, |reg| self.0[reg])
    }
}
