//! Bounds on a whole number.

/// The whole numbers from `low` to `high`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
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

    pub(super) fn truth(always: bool, never: bool) -> Self {
        Self::new(i64::from(always), i64::from(!never))
    }
}
