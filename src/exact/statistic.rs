//! From outcomes to a measure's figure, if what was not followed cannot touch its digits.

use num_rational::Rational64;

use super::{
    answer::{Declined, Solved},
    program::{Parts, Program, Ranges},
    weight::{SMALLEST, Sum, Weight, merged},
};
use crate::{
    diagnostic::Result,
    limits,
    model::{Measure, Measured, Range, Statistic},
    statistics::to_float,
};

/// A relative error that does not show in twelve digits.
pub const NEGLIGIBLE: f64 = 1e-14;
/// A relative difference that may be only rounding.
const ROUNDING: f64 = 1e-13;
/// In a distribution without end, the least chance that is listed.
const LEAST_LISTED: f64 = 1e-15;

/// Trials whose outcomes were not followed.
#[derive(Clone, Copy, Debug)]
pub struct Unfollowed {
    /// A bound on their chance.
    pub mass: f64,
    /// Bounds on the measure's condition, numerator and denominator in them.
    pub ranges: [Range; 3],
}

impl Unfollowed {
    /// Trials in which the nodes lie within these `ranges`.
    pub fn new(mass: f64, parts: Parts, ranges: &Ranges) -> Self {
        Self { mass, ranges: parts.map(|part| part.range(&ranges.raw)) }
    }

    /// Trials in which the measure may have any value.
    pub fn anything(mass: f64, parts: Parts, program: &Program) -> Self {
        Self { mass, ranges: parts.map(|part| program.range(part)) }
    }

    /// Both kinds of trial together.
    pub fn join(self, other: Self) -> Self {
        match (self.counts(), other.counts()) {
            (true, true) => Self {
                mass: self.mass + other.mass,
                ranges: std::array::from_fn(|part| self.ranges[part].union(other.ranges[part])),
            },
            (true, false) => self,
            (false, _) => other,
        }
    }

    /// Whether the measure may count any of them.
    pub fn counts(self) -> bool {
        self.mass > 0.0 && self.ranges[0] != Range::only(0)
    }

    /// The lowest and highest that the measure's value may be.
    fn bounds(self) -> (Rational64, Rational64) {
        let [_, numerator, denominator] = self.ranges;
        let (least, most) = (denominator.low.max(1), denominator.high.max(1));
        let low = Rational64::new(numerator.low, if numerator.low < 0 { least } else { most });
        (low, Rational64::new(numerator.high, if numerator.high < 0 { most } else { least }))
    }

    /// How far from 0 the measure's value may be.
    pub fn reach(self) -> f64 {
        let (low, high) = self.bounds();
        to_float(low).abs().max(to_float(high).abs())
    }
}

/// The values of a measure where its condition holds.
pub struct MeasurePmf<W = f64> {
    /// Ascending.
    pub outcomes: Vec<(Rational64, W)>,
    pub total: W,
}

impl<W: Weight> MeasurePmf<W> {
    /// From rows of condition, numerator and denominator.
    pub fn new<'a>(rows: impl Iterator<Item = (&'a [i64], W)>) -> Self {
        let value = |row: &[i64]| if row[2] > 1 { Rational64::new(row[1], row[2]) } else { row[1].into() };
        Self::of(rows.filter(|(row, _)| row[0] != 0).map(|(row, weight)| (value(row), weight)))
    }

    pub fn of_whole(values: impl Iterator<Item = (i64, W)>) -> Self {
        Self::of(values.map(|(value, weight)| (value.into(), weight)))
    }

    fn of(rows: impl Iterator<Item = (Rational64, W)>) -> Self {
        let outcomes = merged(rows);
        Self { total: Sum::of(outcomes.iter().map(|outcome| outcome.1.clone())), outcomes }
    }
}

impl MeasurePmf {
    /// The figure, unless `unfollowed` trials could change it.
    pub fn figure(&self, measure: &Measure, unfollowed: Unfollowed) -> Result<Solved> {
        let unfollowed = unfollowed.counts().then_some(unfollowed);
        if self.outcomes.is_empty() {
            return Ok(unfollowed.is_none().then_some(Measured::Undefined).ok_or(Declined::Tail));
        }
        if self.total < SMALLEST {
            return Ok(Err(Declined::Tail));
        }
        if let ([(only, _)], Some(unfollowed)) = (&self.outcomes[..], unfollowed)
            && unfollowed.bounds() == (*only, *only)
        {
            return self.figure(measure, Unfollowed { mass: 0.0, ..unfollowed });
        }
        let (mass, reach) =
            unfollowed.map_or((0.0, 0.0), |unfollowed| (unfollowed.mass / self.total, unfollowed.reach()));
        let single = match measure.statistic {
            _ if mass > NEGLIGIBLE => None,
            Statistic::Chance | Statistic::Mean => self.mean(mass * reach),
            Statistic::Deviation => self.deviation(mass, reach),
            Statistic::Quantile(share) => self.quantile(share, unfollowed),
            Statistic::Distribution => return self.distribution(measure, unfollowed),
        };
        Ok(single.map(Measured::Single).ok_or(Declined::Tail))
    }

    fn average(&self, term: impl Fn(Rational64) -> f64) -> f64 {
        Sum::of(self.outcomes.iter().map(|&(value, weight)| term(value) * weight)) / self.total
    }

    /// E[X], if `doubt`, the most that the unfollowed trials could add to it, is negligible beside E[|X|].
    fn mean(&self, doubt: f64) -> Option<f64> {
        let (gains, losses) =
            (self.average(|value| to_float(value).max(0.0)), self.average(|value| (-to_float(value)).max(0.0)));
        let size = gains + losses;
        (doubt <= NEGLIGIBLE * size && (size == 0.0 || size * self.total >= SMALLEST)).then(|| net(gains, losses))
    }

    /// The mean, and the variance as E[(X − mean)²], which has no cancellation.
    pub fn moments(&self) -> (f64, f64) {
        // Differences from the likeliest value are exact, however large the values are.
        let pivot = self.outcomes.iter().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0.into(), |outcome| outcome.0);
        let offset = |value: Rational64| {
            let cross = |a: Rational64, b: Rational64| i128::from(*a.numer()) * i128::from(*b.denom());
            (cross(value, pivot) - cross(pivot, value)) as f64 / (*value.denom() as f64 * *pivot.denom() as f64)
        };
        let mean = self.average(offset);
        (to_float(pivot) + mean, self.average(|value| (offset(value) - mean) * (offset(value) - mean)))
    }

    /// Unfollowed trials of this `mass` add at most mass × (reach + |mean|)² to the variance.
    fn deviation(&self, mass: f64, reach: f64) -> Option<f64> {
        let (mean, variance) = self.moments();
        let farthest = reach + mean.abs();
        let has_digits = self.outcomes.len() == 1 || variance * self.total >= SMALLEST;
        (has_digits && mass * farthest * farthest <= NEGLIGIBLE * variance).then(|| variance.sqrt())
    }

    /// The least v with P(X ≤ v) ≥ `share`. It sums from the nearer end, where the sums are small and keep their digits.
    fn quantile(&self, share: Rational64, unfollowed: Option<Unfollowed>) -> Option<f64> {
        let from_below = share <= Rational64::new(1, 2);
        let beyond = to_float(if from_below { share } else { Rational64::from(1) - share }) * self.total;
        let mut sum = Sum::default();
        let mut passes = |weight: f64, mark: f64| {
            sum.add(weight);
            sum.total() > mark
        };
        let &(value, _) = match from_below {
            true => self.outcomes.iter().find(|outcome| passes(outcome.1, beyond * (1.0 - ROUNDING))),
            false => self.outcomes.iter().rfind(|outcome| passes(outcome.1, beyond * (1.0 + ROUNDING))),
        }?;
        let is_sure = unfollowed.is_none_or(|unfollowed| {
            let (low, high) = unfollowed.bounds();
            unfollowed.mass <= NEGLIGIBLE * beyond
                || (beyond == 0.0 && if from_below { value <= low } else { high <= value })
        });
        is_sure.then(|| to_float(value))
    }

    fn distribution(&self, measure: &Measure, unfollowed: Option<Unfollowed>) -> Result<Solved> {
        if unfollowed.is_some_and(|unfollowed| unfollowed.mass > NEGLIGIBLE * LEAST_LISTED * self.total) {
            return Ok(Err(Declined::Tail));
        }
        let doubted = unfollowed.map(|unfollowed| unfollowed.bounds()).map(|(low, high)| low..=high);
        let listed = self.outcomes.iter().filter_map(|&(value, weight)| {
            let chance = if weight < SMALLEST { 0.0 } else { weight / self.total };
            (chance >= LEAST_LISTED || doubted.as_ref().is_none_or(|doubted| !doubted.contains(&value)))
                .then_some((value, chance))
        });
        let listed: Vec<_> = listed.collect();
        if listed.len() > limits::OUTCOMES {
            return Err(measure.too_many_outcomes());
        }
        Ok(Ok(Measured::Distribution(listed)))
    }
}

/// `gains - losses`, which is 0 where they differ only by rounding.
pub fn net(gains: f64, losses: f64) -> f64 {
    if (gains - losses).abs() <= NEGLIGIBLE * (gains + losses) { 0.0 } else { gains - losses }
}
