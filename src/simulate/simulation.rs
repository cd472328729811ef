//! What a cell's trials showed.

use rustc_hash::FxHashMap;

use super::tally::{Tallied, Tally};
use crate::{
    arrange::Arrange,
    model::{Measure, Measured, Model, Statistic},
    statistics::{Bounds, Count, Estimate, interval, joint::Influence, verdict},
};

/// What a cell's trials showed. Measures and marks go by their place in the model.
#[derive(Clone, Debug)]
pub struct Simulation {
    pub(super) tallied: Tallied,
    measures: Vec<(Statistic, Bounds)>,
}

impl Simulation {
    pub(super) fn new(model: &Model, tallied: Tallied) -> Self {
        let describe = |measure: &Measure| {
            let (numerator, denominator) = (model.range(measure.numerator), model.range(measure.denominator));
            let over = |numerator: i64| [denominator.low, denominator.high].map(|d| numerator as f64 / d.max(1) as f64);
            let (lows, highs) = (over(numerator.low), over(numerator.high));
            (measure.statistic, Bounds { low: lows[0].min(lows[1]), high: highs[0].max(highs[1]) })
        };
        Self { tallied, measures: model.measures.iter().map(describe).collect() }
    }

    /// How many trials were run.
    pub fn trials(&self) -> u64 {
        self.tallied.trials
    }

    /// How many of them were stopped by the `limit`.
    pub fn unfinished(&self) -> Count {
        Count { hits: self.tallied.unfinished, of: self.tallied.trials }
    }

    /// A measure's estimate. A distribution lists only the outcomes that were seen.
    pub fn figure(&self, measure: usize) -> Measured<Estimate> {
        let (tally, (statistic, bounds)) = (&self.tallied.tallies[measure], self.measures[measure]);
        let single = match (statistic, tally) {
            _ if self.observations(measure) == 0 => None,
            (_, Tally::Count(count)) => Some(interval::chance(*count)),
            (Statistic::Quantile(share), Tally::Histogram(counts)) => {
                Some(interval::quantile(&counts.outcomes(), share, bounds))
            }
            (Statistic::Distribution, Tally::Histogram(counts)) => {
                // Many outcomes of a wide distribution have the same small count, whose interval takes a search.
                let (of, mut known) = (self.observations(measure), FxHashMap::default());
                let mut chance = |hits| *known.entry(hits).or_insert_with(|| interval::chance(Count { hits, of }));
                let outcomes = counts.outcomes().into_iter().map(|(outcome, hits)| (outcome, chance(hits)));
                return Measured::Distribution(outcomes.collect());
            }
            (Statistic::Deviation, _) => tally.summary().map(|summary| interval::deviation(summary, bounds)),
            _ => tally.summary().map(|summary| interval::mean(summary, bounds)),
        };
        single.map_or(Measured::Undefined, Measured::Single)
    }

    /// The estimate for an outcome of a distribution that was not seen; `None` if its condition never held.
    pub fn unseen(&self, measure: usize) -> Option<Estimate> {
        let of = self.observations(measure);
        (of > 0).then(|| interval::chance(Count { hits: 0, of }))
    }

    /// The trials in which a measure's condition held.
    pub fn observations(&self, measure: usize) -> u64 {
        match &self.tallied.tallies[measure] {
            Tally::Count(count) => count.of,
            Tally::Histogram(counts) => counts.total(),
            tally => tally.summary().map_or(0, |summary| summary.count as u64),
        }
    }

    /// What one trial adds to the error of a measure's estimate, if that can be said.
    pub fn influence(&self, measure: usize) -> Option<Influence> {
        match (&self.tallied.tallies[measure], self.measures[measure].0) {
            (Tally::Count(count), _) => Influence::of_chance(*count),
            (tally, statistic) => Influence::of(statistic, tally.summary()?),
        }
    }

    /// That of the estimates of two partners, each with its [`Self::influence`].
    pub fn covariance(&self, mut partners: [(usize, Influence); 2]) -> f64 {
        partners.arrange_by_key(|partner| partner.0);
        let [(a, first), (b, second)] = partners;
        first.covariance(&second, self.tallied.joint.about([a, b], [first.mean, second.mean]))
    }

    /// Whether any trial reached a mark.
    pub fn fired(&self, mark: usize) -> bool {
        self.tallied.marks[mark]
    }

    /// Whether the trials rule out `exact` as a measure's true figure. If it is the true one, they do so with a
    /// chance of at most `false_alarm`, whatever the shape of the values.
    pub fn contradicts(&self, measure: usize, exact: &Measured<f64>, false_alarm: f64) -> bool {
        let (tally, (statistic, bounds)) = (&self.tallied.tallies[measure], self.measures[measure]);
        let evidence = -libm::log(false_alarm);
        match (exact, statistic, tally) {
            _ if self.observations(measure) == 0 => false,
            (Measured::Single(claimed), _, Tally::Count(count)) => verdict::chance(*count, *claimed, evidence),
            (Measured::Single(claimed), Statistic::Quantile(share), Tally::Histogram(counts)) => {
                verdict::quantile(&counts.outcomes(), share, *claimed, evidence)
            }
            (Measured::Single(claimed), Statistic::Mean, _) => {
                tally.summary().is_some_and(|summary| verdict::mean(summary, bounds, *claimed, evidence))
            }
            (Measured::Single(claimed), Statistic::Deviation, _) => {
                tally.summary().is_some_and(|summary| verdict::deviation(summary, bounds, *claimed, evidence))
            }
            (Measured::Distribution(claimed), Statistic::Distribution, Tally::Histogram(counts)) => {
                verdict::distribution(&counts.outcomes(), claimed, evidence)
            }
            _ => true,
        }
    }

    /// About how many trials in all would bring every chance within `precision`; at most those run, if they do.
    pub(super) fn trials_for(&self, precision: f64) -> u64 {
        // What an even chance needs: n = 1.96² × ½ × ½ / precision², rounded up to 1 / precision². It stands in where
        // there is no chance to go by, or none has been observed yet.
        let even = (1.0 / (precision * precision)).ceil() as u64;
        let scaled = |estimate: &Estimate| {
            let ratio = (estimate.high - estimate.value).max(estimate.value - estimate.low) / precision;
            // An interval shrinks as 1 / √n, but a rare event's as 1 / n.
            let growth = if estimate.low * 2.0 < estimate.value || estimate.high == 1.0 || estimate.low == 0.0 {
                ratio
            } else {
                ratio * ratio
            };
            if ratio <= 1.0 { 0 } else { (self.trials() as f64 * growth * 1.02).ceil() as u64 }
        };
        let chances = (0..self.measures.len())
            .filter(|&measure| matches!(self.measures[measure].0, Statistic::Chance | Statistic::Distribution));
        let needs = chances.map(|measure| match self.figure(measure) {
            Measured::Undefined => even,
            Measured::Single(estimate) => scaled(&estimate),
            Measured::Distribution(outcomes) => outcomes.iter().map(|outcome| scaled(&outcome.1)).max().unwrap_or(0),
        });
        needs.max().unwrap_or(even)
    }
}
