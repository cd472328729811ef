//! What decides whether a statement can move.

use crate::model::{Reg, Statement, VariableId, walk};

/// What a statement and its body touch.
#[derive(Default)]
pub struct Footprint {
    pub defines: Vec<Reg>,
    pub own_uses: Vec<Reg>,
    pub inner_uses: Vec<Reg>,
    pub reads: Vec<VariableId>,
    pub writes: Vec<VariableId>,
    /// It does more than compute.
    pub fixed: bool,
}

impl Footprint {
    pub fn of(statement: &Statement) -> Self {
        let mut footprint = Self::default();
        walk(std::slice::from_ref(statement), &mut |inner| {
            let uses = if std::ptr::eq(inner, statement) { &mut footprint.own_uses } else { &mut footprint.inner_uses };
            inner.operands(|operand| uses.extend(operand.reg()));
            footprint.reads.extend(inner.read());
            footprint.writes.extend(inner.written());
            match inner {
                Statement::Let(reg, op) => {
                    footprint.defines.push(*reg);
                    footprint.fixed |= op.is_barrier();
                }
                Statement::Times { folds, .. } => footprint.defines.extend(folds.iter().map(|fold| fold.result)),
                Statement::When { .. } => {}
                _ => footprint.fixed = true,
            }
        });
        footprint
    }

    pub fn uses(&self) -> impl Iterator<Item = Reg> {
        self.own_uses.iter().chain(&self.inner_uses).copied()
    }
}
