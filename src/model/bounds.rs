//! How each operation carries bounds from its operands to its result (interval arithmetic).

use super::{Binary, Explosion, Faces, Op, Operand, Pool, Range, Reduction, Test, VariableId, bucket};
use crate::limits;

impl Binary {
    /// Bounds on the result.
    pub fn range(self, a: Range, b: Range) -> Range {
        let corners = |op: Self, b: Range| {
            Range::of([
                op.apply(a.low, b.low),
                op.apply(a.low, b.high),
                op.apply(a.high, b.low),
                op.apply(a.high, b.high),
            ])
        };
        if a.constant().is_some() && b.constant().is_some() {
            return corners(self, b);
        }
        let apart = !a.overlaps(b);
        match self {
            Self::Add | Self::Subtract | Self::Multiply | Self::Min | Self::Max | Self::Less | Self::AtMost => {
                corners(self, b)
            }
            Self::Divide if b.contains(0) => corners(self, Range::new(-1, 1)).union(Range::only(0)),
            Self::Divide => corners(self, b),
            Self::Remainder => {
                let any = Range::new(b.low.saturating_add(1).min(0), b.high.saturating_sub(1).max(0));
                if a.low >= 0 && b.low > 0 { Range::new(0, any.high.min(a.high)) } else { any }
            }
            Self::Equal => Range::truth(false, apart),
            Self::NotEqual => Range::truth(apart, false),
            Self::And => Range::truth(a.low > 0 && b.low > 0, a.high < 1 || b.high < 1),
            Self::Or => Range::truth(a.low > 0 || b.low > 0, a.high < 1 && b.high < 1),
            Self::Gcd if b.low > 0 => Range::new(1, b.high),
            Self::Gcd => Range::new(1, i64::MAX),
            Self::AddOverflows | Self::SubtractOverflows | Self::MultiplyOverflows => {
                Range::new(0, corners(self, b).high)
            }
        }
    }
}

impl Reduction {
    /// Bounds on the result, and on every partial result.
    pub fn range(self, count: Range, term: Range) -> Range {
        match self {
            Self::Sum => Binary::Multiply.range(count, term),
            Self::LastNonZero => term,
            Self::Count(_) => count,
        }
        .union(Range::only(0))
    }
}

impl Faces<Range> {
    /// Bounds on one face.
    pub fn range(&self) -> Range {
        match self {
            Self::Numbered(sides) => Range::new(1, sides.high.max(1)),
            Self::Listed(faces) => Range::new(faces[0], faces[faces.len() - 1]),
        }
    }
}

impl Pool<Range> {
    /// Bounds on the result, if no die is rolled more than `rolls` times as it explodes.
    pub fn range(&self, rolls: i64) -> Range {
        let die = &self.die;
        let (mut value, mut dice) = (die.faces.range(), self.keep.map_or(self.count, |(_, kept)| kept));
        let can_pass = |test: Test<Range>| match test {
            Test::Equal(n) => n.overlaps(value),
            Test::AtMost(n) => value.low <= n.high,
            Test::AtLeast(n) => n.low <= value.high,
        };
        if let Some((how, _)) = die.explode.filter(|&(_, test)| can_pass(test)) {
            let grown = if how == Explosion::Compound { &mut value } else { &mut dice };
            *grown = Binary::Multiply.range(*grown, Range::new(1, rolls));
            if how == Explosion::Penetrate {
                value.low = value.low.saturating_sub(1);
            }
        }
        value = die.min.map_or(value, |min| Binary::Max.range(value, min));
        value = die.max.map_or(value, |max| Binary::Min.range(value, max));
        Binary::Multiply.range(dice, if self.successes.is_some() { Range::TRUTH } else { value })
    }
}

impl Op {
    /// Bounds on the result, given those on operands, variables and the number of steps.
    pub fn range(
        &self,
        operand: impl Fn(Operand) -> Range,
        variable: impl Fn(VariableId) -> Range,
        steps: Range,
    ) -> Range {
        match *self {
            Self::Binary(op, a, b) => op.range(operand(a), operand(b)),
            Self::Select(condition, a, b) => match operand(condition).constant() {
                Some(0) => operand(b),
                Some(_) => operand(a),
                None => operand(a).union(operand(b)),
            },
            Self::Lookup(ref table, index) => {
                let index = operand(index).clamp(Range::new(0, table.len() as i64 - 1));
                Range::of(table[index.low as usize..=index.high as usize].iter().copied())
            }
            Self::Bucket(ref bounds, key) => {
                Range::new(bucket(bounds, operand(key).low), bucket(bounds, operand(key).high))
            }
            Self::Roll(ref pool) => pool.map(operand).range(limits::TRIAL_WORK as i64),
            Self::Load(id, _) | Self::Highest(id, _) => variable(id),
            Self::Count { ref within, .. } => Range::new(0, within.len() as i64),
            Self::Nth { ref within, .. } | Self::Among { ref within, .. } => {
                Range::new(within.start.into(), i64::from(within.end) - 1)
            }
            Self::Steps => steps,
            Self::Blank(_, range) => range,
            Self::Observe => Range::TRUTH,
            Self::Choose(ref choice) => Range::new(0, i64::from(choice.options) - 1),
        }
    }
}
