//! One cell's distribution, ready for sums over runs of outcomes.

use std::ops::Range;

use super::Amount;
use crate::{
    arrange::Arrange,
    presentation::Show,
    results::{Answer, Engine, Fraction, Outcome},
    statistics::{Count, Estimate, interval},
};

/// The chance of each outcome of one answer.
pub struct Distribution {
    /// Each outcome's rank among all that are shown, ascending, and its chance.
    chances: Vec<(usize, Amount)>,
    /// Before each place in `chances`, and from it on. Tails are summed from their ends to keep their digits.
    below: Vec<f64>,
    above: Vec<f64>,
    /// Before each place in `chances`, and after the last, if they have fractions.
    fractions_below: Option<Vec<Fraction>>,
    /// For estimates, the trials in which the measure's condition held.
    observations: Option<u64>,
}

impl Distribution {
    /// `None` if the measure's condition never held.
    pub fn new(answer: &Answer, mut rank: impl FnMut(&Outcome) -> usize) -> Option<Self> {
        let figures = answer.figures.iter();
        let mut ranked: Vec<_> = figures.filter_map(|figure| Some((rank(figure.outcome.as_ref()?), figure))).collect();
        ranked.arrange_by_key(|&(rank, _)| rank);
        let fractions_below = ranked.first()?.1.fraction.is_some().then(|| {
            let mut totals = vec![Fraction::default()];
            for (place, (_, figure)) in ranked.iter().enumerate() {
                totals.push(&totals[place] + figure.fraction.as_ref()?);
            }
            Some(totals)
        });
        let chances: Vec<_> = ranked.iter().map(|&(rank, figure)| (rank, Amount::of(figure, answer.engine))).collect();
        let values = || chances.iter().map(|(_, chance)| chance.value);
        let (below, mut above) = (running_totals(values()), running_totals(values().rev()));
        above.reverse();
        let observations = (answer.engine == Engine::Simulated).then_some(answer.observations);
        Some(Self { chances, below, above, fractions_below: fractions_below.flatten(), observations })
    }

    /// The chance of an outcome within `ranks`; or of one from its start on, or up to its end.
    pub fn chance(&self, ranks: &Range<usize>, show: Show) -> Amount {
        let within = self.places(ranks, show);
        let chance = match show {
            Show::Exactly => self.chances[within.clone()].iter().fold(0.0, |sum, (_, it)| sum + it.value),
            Show::AtLeast => self.above[within.start],
            Show::AtMost => self.below[within.end],
        };
        let value = if within.len() == self.chances.len() { 1.0 } else { chance.min(1.0) };
        match (&self.chances[within], self.observations) {
            (&[(_, only)], _) => only,
            (_, None) => Amount::exact(value),
            (_, Some(of)) => {
                // Each chance is a whole number of hits out of those.
                let Estimate { value, low, high } =
                    interval::chance(Count { hits: (value * of as f64).round() as u64, of });
                Amount { interval: Some([low, high]), ..Amount::exact(value) }
            }
        }
    }

    /// That chance as a fraction, if it has one.
    pub fn fraction(&self, ranks: &Range<usize>, show: Show) -> Option<Fraction> {
        let (below, within) = (self.fractions_below.as_ref()?, self.places(ranks, show));
        Some(&below[within.end] - &below[within.start])
    }

    fn places(&self, ranks: &Range<usize>, show: Show) -> Range<usize> {
        let place = |rank: usize| self.chances.partition_point(|&(known, _)| known < rank);
        match show {
            Show::Exactly => place(ranks.start)..place(ranks.end),
            Show::AtLeast => place(ranks.start)..self.chances.len(),
            Show::AtMost => 0..place(ranks.end),
        }
    }

    /// The ranks that are left when a tail with less than `chance` is cut from each end.
    pub fn body(&self, chance: f64) -> Range<usize> {
        let last = self.chances.len() - 1;
        let low = self.below[1..].partition_point(|&total| total < chance).min(last);
        let high = self.above[1..].partition_point(|&total| total >= chance).clamp(low, last);
        self.chances[low].0..self.chances[high].0 + 1
    }
}

fn running_totals(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut total = 0.0;
    let totals = values.map(|value| {
        total += value;
        total
    });
    [0.0].into_iter().chain(totals).collect()
}
