//! Applies the model's identities, and rewrites an operation as the one form that its equals share.

use super::code::{Builder, FALSE};
use crate::model::{Binary, Op, Operand, Range};

impl Builder {
    pub(super) fn identity(&mut self, op: &Op) -> Option<Operand> {
        let always_applies =
            matches!(op, Op::Select(..) | Op::Binary(Binary::And, FALSE, _) | Op::Binary(Binary::And, _, FALSE));
        if let Some(simpler) = op.identity(|operand| self.range(operand)).filter(|_| self.simplify || always_applies) {
            return Some(simpler);
        }
        match *op {
            _ if !self.simplify => None,
            Op::Select(condition, then, FALSE) if self.is_truth(then) => Some(self.and(condition, then)),
            Op::Select(condition, FALSE, otherwise) if self.is_truth(otherwise) => {
                let fails = self.not(condition);
                Some(self.and(fails, otherwise))
            }
            // One order for both spellings, with any constant second.
            Op::Binary(op, a, b) if op.commutes() && a > b => Some(self.binary(op, b, a)),
            Op::Binary(Binary::Equal, a, FALSE) => self.opposite(a),
            _ => None,
        }
    }

    /// The comparison that holds just where `condition` does not.
    pub(super) fn opposite(&mut self, condition: Operand) -> Option<Operand> {
        let (op, a, b) = self.binary_behind(condition)?;
        Some(self.compute(op.negated(a, b)?))
    }

    fn is_truth(&self, operand: Operand) -> bool {
        self.range(operand).within(Range::TRUTH)
    }
}
