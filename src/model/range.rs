//! Bounds on values, and how each operation carries them.

use super::{Binary, Explosion, Faces, Op, Operand, Pool, Reduction, Test, VariableId, bucket};
use crate::limits;

/// The whole numbers from `low` to `high`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Range {
    pub low: i64,
    pub high: i64,
}

impl Range {
    pub const TRUTH: Self = Self::new(0, 1);
    pub const ALL: Self = Self::new(i64::MIN, i64::MAX);

    pub const fn new(low: i64, high: i64) -> Self {
        Self { low, high }
    }

    pub const fn only(value: i64) -> Self {
        Self::new(value, value)
    }

    /// The least range that holds all of `values`; only 0 if there are none.
    pub fn of(values: impl IntoIterator<Item = i64>) -> Self {
        values.into_iter().map(Self::only).reduce(Self::union).unwrap_or(Self::only(0))
    }

    /// The range of these indices, if there are any.
    pub fn of_indices(indices: &std::ops::Range<u32>) -> Option<Self> {
        (!indices.is_empty()).then(|| Self::new(indices.start.into(), i64::from(indices.end) - 1))
    }

    pub fn constant(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    /// How many values it holds, saturating.
    pub fn size(self) -> u64 {
        self.high.abs_diff(self.low).saturating_add(1)
    }

    /// Whether it has no bound worth the name, like that of a count which grows with every step.
    pub fn is_unbounded(self) -> bool {
        self.size() > 1 << 32
    }

    pub fn contains(self, value: i64) -> bool {
        self.low <= value && value <= self.high
    }

    pub fn within(self, outer: Self) -> bool {
        outer.low <= self.low && self.high <= outer.high
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.low <= other.high && other.low <= self.high
    }

    pub fn union(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    /// Its values, each moved to the nearest one in `bounds`.
    pub fn clamp(self, bounds: Self) -> Self {
        Self::new(self.low.clamp(bounds.low, bounds.high), self.high.clamp(bounds.low, bounds.high))
    }

    fn truth(always: bool, never: bool) -> Self {
        Self::new(i64::from(always), i64::from(!never))
    }
}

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
            Self::Load(id, _) => variable(id),
            Self::Nth { ref within, .. } => Range::new(within.start.into(), i64::from(within.end) - 1),
            Self::Steps => steps,
        }
    }
}
