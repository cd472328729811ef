//! A formula in floating point, with its 95% interval. An exact figure is one whose interval has no width.
//!
//! Each number is its value, plus a weighted sum of the parts' errors, plus a rest that is only known to lie in some range
//! (affine arithmetic). The weights let errors that go together cancel; the rest holds whatever is not a straight line,
//! so that the interval stays honest where the formula bends or jumps. A step costs the square of the number of parts.

use num_rational::Rational64;
use smallvec::SmallVec;

use super::{Empty, Numbers, Worked};
use crate::statistics::{Estimate, TOLERANCE, joint::Errors, to_float};

/// A least and a greatest value.
type Ends = [f64; 2];

/// The figures of a formula's parts in one cell.
#[derive(Default)]
pub struct Decimals {
    pub errors: Errors,
    parts: Vec<(usize, Decimal)>,
}

#[derive(Clone, Debug)]
pub struct Decimal {
    value: f64,
    /// The size of the largest figure that went into it, to which its rounding error is in proportion.
    size: f64,
    /// One for each of the [`Errors`]; those left out are 0.
    weights: SmallVec<[f64; 4]>,
    rest: Ends,
    interval: Ends,
}

impl Decimal {
    /// A number of which nothing is known but its interval.
    fn within(value: f64, size: f64, interval: Ends) -> Self {
        Self { value, size, weights: SmallVec::new(), rest: interval.map(|end| end - value), interval }
    }

    pub fn estimate(&self) -> Estimate {
        Estimate { value: self.value, low: self.interval[0], high: self.interval[1] }
    }

    /// How far it may be out.
    fn error(&self) -> Ends {
        self.interval.map(|end| end - self.value)
    }

    /// The weights of `times[0] * self + times[1] * other`.
    fn weights_with(&self, other: &Self, times: [f64; 2]) -> SmallVec<[f64; 4]> {
        let weight = |of: &Self, place| of.weights.get(place).copied().unwrap_or(0.0);
        let places = 0..self.weights.len().max(other.weights.len());
        places.map(|place| times[0] * weight(self, place) + times[1] * weight(other, place)).collect()
    }
}

fn sum(a: Ends, b: Ends) -> Ends {
    [a[0] + b[0], a[1] + b[1]]
}

fn product(a: Ends, b: Ends) -> Ends {
    let corners = [a[0] * b[0], a[0] * b[1], a[1] * b[0], a[1] * b[1]];
    [corners.into_iter().fold(f64::INFINITY, f64::min), corners.into_iter().fold(f64::NEG_INFINITY, f64::max)]
}

impl Decimals {
    /// Gives a part its figure, and its place among the `errors` if it has one. Otherwise it may be out by as much as its
    /// interval allows, whatever the other parts do.
    pub fn insert(&mut self, measure: usize, Estimate { value, low, high }: Estimate, place: Option<usize>) {
        let mut part = Decimal::within(value, value.abs(), [low, high]);
        if let Some(place) = place {
            (part.weights, part.rest) = ((0..=place).map(|it| f64::from(u8::from(it == place))).collect(), [0.0; 2]);
        }
        self.parts.push((measure, part));
    }

    /// How far a number with these `weights` and this `rest` may be out.
    fn error(&self, weights: &[f64], rest: Ends) -> Ends {
        let [down, up] = self.errors.arms(weights);
        sum([-down, up], rest)
    }

    /// Narrows the interval that the operands' own intervals gave, by what is known of how their errors go together.
    fn narrowed(&self, mut number: Decimal) -> Worked<Decimal> {
        let ([down, up], [low, high], value) =
            (self.error(&number.weights, number.rest), number.interval, number.value);
        number.interval = [low.max(value + down).min(value), high.min(value + up).max(value)];
        let is_finite = number.interval.iter().chain([&value]).all(|figure| figure.is_finite());
        is_finite.then_some(number).ok_or(Empty::TooLarge)
    }

    /// Fieller's interval for `a / b` holds each `r` for which `a − r b` may be 0. This is its end between `inside` and
    /// `outside`, by bisection.
    fn end_of_ratio(&self, [a, b]: [&Decimal; 2], mut inside: f64, mut outside: f64) -> f64 {
        let is_plausible = |ratio: f64| {
            let [down, up] = self.error(&a.weights_with(b, [1.0, -ratio]), sum(a.rest, product(b.rest, [-ratio; 2])));
            (down..=up).contains(&(ratio * b.value - a.value))
        };
        if inside != outside && !is_plausible(outside) {
            for _ in 0..40 {
                let middle = inside.midpoint(outside);
                *if is_plausible(middle) { &mut inside } else { &mut outside } = middle;
            }
        }
        outside
    }
}

impl Numbers for Decimals {
    type Number = Decimal;

    fn part(&self, measure: usize) -> Worked<Decimal> {
        self.parts.iter().find(|part| part.0 == measure).map(|part| part.1.clone()).ok_or(Empty::Undefined)
    }

    fn number(&self, number: Rational64) -> Decimal {
        let value = to_float(number);
        Decimal::within(value, value.abs(), [value; 2])
    }

    fn add(&self, a: &Decimal, b: &Decimal) -> Worked<Decimal> {
        let (value, size) = (a.value + b.value, a.size.max(b.size));
        let is_rounding = value.abs() < TOLERANCE * size;
        self.narrowed(Decimal {
            value: if is_rounding { 0.0 } else { value },
            size: if is_rounding { 0.0 } else { size.max(value.abs()) },
            weights: a.weights_with(b, [1.0, 1.0]),
            rest: sum(a.rest, b.rest),
            interval: sum(a.interval, b.interval),
        })
    }

    fn multiply(&self, a: &Decimal, b: &Decimal) -> Worked<Decimal> {
        let rest = sum(product(a.rest, [b.value; 2]), product(b.rest, [a.value; 2]));
        self.narrowed(Decimal {
            value: a.value * b.value,
            size: (a.size * b.value.abs()).max(b.size * a.value.abs()),
            weights: a.weights_with(b, [b.value, a.value]),
            rest: sum(rest, product(a.error(), b.error())),
            interval: product(a.interval, b.interval),
        })
    }

    fn divide(&self, a: &Decimal, b: &Decimal) -> Worked<Decimal> {
        match b.interval {
            [0.0, 0.0] => return Err(Empty::Undefined),
            [low, high] if low <= 0.0 && high >= 0.0 => return Err(Empty::Unbounded),
            _ => {}
        }
        // The error of the ratio is that of `a − value × b`, over the true `b`.
        let (value, inverses) = (a.value / b.value, [1.0 / b.interval[1], 1.0 / b.interval[0]]);
        let (weights, rest) = (a.weights_with(b, [1.0, -value]), sum(a.rest, product(b.rest, [-value; 2])));
        let bend = product(self.error(&weights, rest), inverses.map(|inverse| inverse - 1.0 / b.value));
        self.narrowed(Decimal {
            value,
            size: a.size.max(b.size * value.abs()) / b.value.abs(),
            weights: weights.iter().map(|weight| weight / b.value).collect(),
            rest: sum(product(rest, [1.0 / b.value; 2]), bend),
            interval: product(a.interval, inverses).map(|end| self.end_of_ratio([a, b], value, end)),
        })
    }

    fn floor(&self, a: &Decimal) -> Decimal {
        let floor = |x: f64| if (x - x.round()).abs() < TOLERANCE * a.size { x.round() } else { x.floor() };
        Decimal::within(floor(a.value), floor(a.value).abs(), a.interval.map(floor))
    }

    fn max(&self, a: &Decimal, b: &Decimal) -> Decimal {
        let (higher, lower) = if a.value >= b.value { (a, b) } else { (b, a) };
        let [lead, _] =
            self.error(&higher.weights_with(lower, [1.0, -1.0]), sum(higher.rest, product(lower.rest, [-1.0; 2])));
        if higher.interval[0] >= lower.interval[1] || higher.value - lower.value + lead >= 0.0 {
            return higher.clone();
        }
        Decimal::within(higher.value, a.size.max(b.size), [0, 1].map(|end| a.interval[end].max(b.interval[end])))
    }

    fn is_positive(&self, a: &Decimal) -> Decimal {
        let truth = |x: f64| f64::from(u8::from(x > 0.0));
        Decimal::within(truth(a.value), truth(a.value), a.interval.map(truth))
    }

    fn choose(&self, condition: &Decimal, branches: [&Worked<Decimal>; 2]) -> Worked<Decimal> {
        let passed_over = usize::from(condition.value != 0.0);
        let taken = branches[1 - passed_over].clone()?;
        if condition.interval[0] == condition.interval[1] {
            return Ok(taken);
        }
        let [low, high] = branches[passed_over].clone()?.interval;
        Ok(Decimal::within(taken.value, taken.size, [taken.interval[0].min(low), taken.interval[1].max(high)]))
    }
}
