//! The algebraic identities: when an operation's result is one of its operands, or a constant.
//!
//! The compiler and both engines apply them, each with the ranges that it knows.

use super::{Binary, Op, Operand, Range};

/// What an operation comes to, without being carried out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Identity {
    Left,
    Right,
    Const(i64),
}

impl Identity {
    /// For a [`Op::Select`] between a left and a right operand, which may be known to be the same value.
    pub fn of_select(condition: Range, are_same: bool) -> Option<Self> {
        match condition.constant() {
            Some(0) => Some(Self::Right),
            known => (known.is_some() || are_same).then_some(Self::Left),
        }
    }
}

impl Binary {
    /// The identity that holds for all operands within `a` and `b`, which may be known to be the same value.
    pub fn identity(self, a: Range, b: Range, are_same: bool) -> Option<Identity> {
        use Binary::*;
        let keeps = |kept: Range, by: Range| match (self, by.constant()) {
            (Add | Subtract | Or, Some(0)) | (Multiply | Divide | And, Some(1)) => true,
            (NotEqual, Some(0)) | (Equal, Some(1)) => kept.within(Range::TRUTH),
            (Min, _) => kept.high <= by.low,
            (Max, _) => kept.low >= by.high,
            _ => false,
        };
        Some(match self {
            _ if keeps(a, b) => Identity::Left,
            _ if self.commutes() && keeps(b, a) => Identity::Right,
            And if a == Range::only(0) || b == Range::only(0) => Identity::Const(0),
            Min | Max | And | Or if are_same => Identity::Left,
            Subtract | NotEqual | Less if are_same => Identity::Const(0),
            Equal | AtMost if are_same => Identity::Const(1),
            _ => return None,
        })
    }

    pub fn commutes(self) -> bool {
        use Binary::*;
        matches!(self, Add | Multiply | Min | Max | Equal | NotEqual | And | Or)
    }

    /// The comparison that holds just where this one of `a` and `b` does not.
    pub fn negated(self, a: Operand, b: Operand) -> Option<Op> {
        Some(match self {
            Self::Less => Op::Binary(Self::AtMost, b, a),
            Self::AtMost => Op::Binary(Self::Less, b, a),
            Self::Equal => Op::Binary(Self::NotEqual, a, b),
            Self::NotEqual => Op::Binary(Self::Equal, a, b),
            _ => return None,
        })
    }
}

impl Op {
    /// Its result, if its operands are constants.
    pub fn folded(&self) -> Option<Operand> {
        let mut are_constant = true;
        self.operands(|operand| are_constant &= operand.constant().is_some());
        are_constant.then(|| self.evaluate(|operand| operand.value(&[]))).flatten().map(Operand::Const)
    }

    /// Its result, if an identity gives it, where operands lie within their `range`.
    pub fn identity(&self, range: impl Fn(Operand) -> Range) -> Option<Operand> {
        let (identity, a, b) = match *self {
            Self::Select(condition, a, b) => (Identity::of_select(range(condition), a == b)?, a, b),
            Self::Binary(op, a, b) => (op.identity(range(a), range(b), a == b)?, a, b),
            _ => return None,
        };
        Some(match identity {
            Identity::Left => a,
            Identity::Right => b,
            Identity::Const(value) => Operand::Const(value),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::{Binary::*, *};

    #[test]
    fn every_identity_holds_for_every_value_in_its_ranges() {
        let ranges: Vec<_> = (-2..=2).flat_map(|low| (low..=2).map(move |high| Range::new(low, high))).collect();
        let mut found = 0;
        for op in [Add, Subtract, Multiply, Divide, Remainder, Min, Max, Equal, NotEqual, Less, AtMost, And, Or, Gcd] {
            let ranges = ranges.iter().filter(|range| !matches!(op, And | Or) || range.within(Range::TRUTH));
            for (&left, &right) in ranges.clone().flat_map(|a| ranges.clone().map(move |b| (a, b))) {
                for (a, b) in (left.low..=left.high).flat_map(|a| (right.low..=right.high).map(move |b| (a, b))) {
                    for identity in [false, a == b].into_iter().filter_map(|same| op.identity(left, right, same)) {
                        let claimed = match identity {
                            Identity::Left => a,
                            Identity::Right => b,
                            Identity::Const(value) => value,
                        };
                        assert_eq!(claimed, op.apply(a, b), "{op:?} of {a} in {left:?} and {b} in {right:?}");
                        found += 1;
                    }
                }
            }
        }
        assert!(found > 1_000, "{found}");
    }
}
