//! All reasoning from trials to figures. It knows nothing of models, engines or reports.

pub mod interval;
pub mod joint;
mod statistic;
pub mod verdict;

use num_rational::Rational64;
pub use statistic::Statistic;

/// Exact figures that differ by less than this share of their size are equal.
pub const TOLERANCE: f64 = 1e-12;
/// The chance that an interval misses on one side.
const TAIL: f64 = 0.025;
/// The point of the normal curve with [`TAIL`] beyond it.
const Z: f64 = 1.959_963_984_540_054;

/// How often something happened, out of the trials in which it could have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Count {
    pub hits: u64,
    pub of: u64,
}

impl Count {
    pub fn share(self) -> f64 {
        self.hits as f64 / self.of as f64
    }
}

/// The shape of some values.
#[derive(Clone, Copy, Debug)]
pub struct Summary {
    pub count: f64,
    pub mean: f64,
    /// The mean of the squared deviations.
    pub variance: f64,
    /// The mean of the deviations' fourth powers; kept only where the measure is a deviation.
    pub fourth: f64,
    /// How far the lowest value lies below the mean, and the highest above it.
    pub below: f64,
    pub above: f64,
}

/// A simulated figure and its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Estimate {
    /// What the trials came to.
    pub value: f64,
    /// The lower end of the interval.
    pub low: f64,
    /// The upper end.
    pub high: f64,
}

/// The least and greatest values that a measure could take.
#[derive(Clone, Copy, Debug)]
pub struct Bounds {
    pub low: f64,
    pub high: f64,
}

/// The nearest `f64`, more or less.
pub fn to_float(fraction: Rational64) -> f64 {
    *fraction.numer() as f64 / *fraction.denom() as f64
}

/// What to multiply an arm of a 95% interval by, for it to fall short with a chance of only `tail`.
pub fn widening(tail: f64) -> f64 {
    let [mut low, mut high] = [0.0, 10.0];
    for _ in 0..40 {
        let z = (low + high) / 2.0;
        *if libm::erfc(z * std::f64::consts::FRAC_1_SQRT_2) > 2.0 * tail { &mut low } else { &mut high } = z;
    }
    high / Z
}

/// Whether other dice alone could have moved a figure from one estimate to the other, if `comparisons` such pairs are
/// to raise a false alarm with at most that chance between them. An exact figure is an estimate with no width.
///
/// It goes by the arms of the intervals that face each other, as a rare event's arms are unequal.
pub fn could_be_luck(one: Estimate, other: Estimate, comparisons: usize, false_alarm: f64) -> bool {
    let (lower, higher) = if one.value < other.value { (one, other) } else { (other, one) };
    // A normal variable strays past z with a chance of at most 2 exp(-z² / 2).
    let z = libm::sqrt(2.0 * libm::log(2.0 * comparisons as f64 / false_alarm));
    (higher.value - lower.value) * Z <= z * libm::hypot(lower.high - lower.value, higher.value - higher.low)
}
