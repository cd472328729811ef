//! A figure with its uncertainty, and arithmetic on such figures.

pub use crate::statistics::TOLERANCE;
use crate::{
    presentation::Compare,
    results::{Answer, Engine, Estimate, Figure},
};

/// A figure, and how far it can be trusted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Amount {
    pub value: f64,
    /// For an estimate, its 95% interval.
    pub interval: Option<[f64; 2]>,
    /// Whether it is read off a straight line between two cases.
    pub is_interpolated: bool,
}

/// Whether two estimates come from the same trials, so that their errors may go together.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Trials {
    Shared,
    Separate,
}

impl Trials {
    /// How far two errors of these sizes may reach together.
    pub fn total(self, one: f64, other: f64) -> f64 {
        if self == Self::Shared { one + other } else { libm::hypot(one, other) }
    }
}

impl Amount {
    pub fn exact(value: f64) -> Self {
        Self { value, interval: None, is_interpolated: false }
    }

    pub fn of(figure: &Figure, engine: Engine) -> Self {
        let estimate = figure.estimate.filter(|_| engine == Engine::Simulated);
        Self { interval: estimate.map(|estimate| [estimate.low, estimate.high]), ..Self::exact(figure.value) }
    }

    /// The figure of a measure that has only one; `None` if its condition never held.
    pub fn first_of(answer: &Answer) -> Option<Self> {
        answer.figures.first().map(|figure| Self::of(figure, answer.engine))
    }

    pub fn is_exact(self) -> bool {
        self.interval.is_none() && !self.is_interpolated
    }

    /// Whether more than their intervals, or rounding, lies between two figures.
    pub fn differs_from(self, other: Self) -> bool {
        let rounding = TOLERANCE * self.value.abs().max(other.value.abs());
        (self.value - other.value).abs() > self.margin() + other.margin() + rounding
    }

    /// The ends of its interval; for an exact figure, itself twice.
    pub fn bounds(self) -> [f64; 2] {
        self.interval.unwrap_or([self.value; 2])
    }

    /// An exact figure is an estimate with no width.
    pub fn estimate(self) -> Estimate {
        Estimate { value: self.value, low: self.bounds()[0], high: self.bounds()[1] }
    }

    /// The further that its interval reaches from it.
    pub fn margin(self) -> f64 {
        let [low, high] = self.bounds();
        (self.value - low).max(high - self.value)
    }

    /// With each arm of its interval `factor` times as long.
    pub fn widened(self, factor: f64) -> Self {
        Self { interval: self.interval.map(|ends| ends.map(|end| self.value + factor * (end - self.value))), ..self }
    }

    /// `factor` is above zero.
    pub fn times(self, factor: f64) -> Self {
        Self { value: self.value * factor, interval: self.interval.map(|ends| ends.map(|end| end * factor)), ..self }
    }

    pub fn negated(self) -> Self {
        Self { value: -self.value, interval: self.interval.map(|[low, high]| [-high, -low]), ..self }
    }

    /// Whether it is above zero or below, unless its interval takes in zero.
    pub fn is_positive(self) -> Option<bool> {
        let [low, high] = self.bounds();
        (low > 0.0 || high < 0.0).then_some(low > 0.0)
    }

    /// Its difference from `base`, or ratio to it; `None` for a ratio to what may be zero.
    ///
    /// Each figure's interval moves the answer some way down and some way up. Separate errors add as squares
    /// (the MOVER interval); errors from shared trials are simply added, which is safe however they are related.
    pub fn against(self, base: Self, compare: Compare, trials: Trials) -> Option<Self> {
        let [base_low, base_high] = base.bounds();
        if compare == Compare::Ratio && base_low <= 0.0 && base_high >= 0.0 {
            return None;
        }
        let apply = |a: f64, b: f64| match compare {
            Compare::Difference if (a - b).abs() < TOLERANCE * a.abs().max(b.abs()) => 0.0,
            Compare::Difference => a - b,
            Compare::Ratio => a / b,
        };
        let value = apply(self.value, base.value);
        let moves = [self.bounds().map(|end| apply(end, base.value)), base.bounds().map(|end| apply(self.value, end))];
        let total = |[a, b]: [f64; 2]| trials.total(a, b);
        let down = total(moves.map(|[a, b]| value - a.min(b)));
        let up = total(moves.map(|[a, b]| a.max(b) - value));
        let interval = self.interval.or(base.interval).map(|_| [value - down, value + up]);
        value.is_finite().then_some(Self {
            value,
            interval,
            is_interpolated: self.is_interpolated || base.is_interpolated,
        })
    }
}
