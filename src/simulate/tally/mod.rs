//! What is kept of each measure's values. No tally grows with the number of trials, and none depends on the width of
//! the lanes that it was given.

// As in the machine's kernels.
#![allow(clippy::needless_range_loop)]

mod coding;
mod histogram;
mod joint;
mod power_sums;
mod scan;
mod sums;

pub use coding::Coding;
use histogram::Histogram;
pub use joint::{Joint, Stage, pairs};
use power_sums::PowerSums;
use sums::Sums;

use super::lanes::{Cpu, Lane, mask};
use crate::{
    diagnostic::Result,
    model::{Measure, Model, Range, Statistic},
    statistics::{Count, Summary},
};

/// What some trials found.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Tallied {
    pub trials: u64,
    /// The trials that the `limit` stopped.
    pub unfinished: u64,
    pub tallies: Vec<Tally>,
    pub joint: Joint,
    pub marks: Vec<bool>,
}

impl Tallied {
    /// That of no trials.
    pub fn new(model: &Model) -> Self {
        let tallies = model.measures.iter().map(|measure| Tally::new(model, measure)).collect();
        Self { trials: 0, unfinished: 0, tallies, joint: Joint::new(model), marks: vec![false; model.marks] }
    }

    pub fn merge(&mut self, other: Self, model: &Model) -> Result<()> {
        self.trials += other.trials;
        self.unfinished += other.unfinished;
        self.tallies.iter_mut().zip(other.tallies).for_each(|(tally, other)| tally.merge(other));
        self.joint.merge(&other.joint);
        self.marks.iter_mut().zip(other.marks).for_each(|(mark, other)| *mark |= other);
        Tally::check_outcomes(&self.tallies, model)
    }
}

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub enum Tally {
    Count(Count),
    Sums(Sums),
    PowerSums(PowerSums),
    Histogram(Histogram),
}

impl Tally {
    pub fn new(model: &Model, measure: &Measure) -> Self {
        let coding = Coding::of(model, measure);
        let denominator = coding.map_or(Some(1), |coding| coding.denominators.constant());
        match (measure.statistic, coding, denominator) {
            (Statistic::Chance, ..) => Self::Count(Count::default()),
            (Statistic::Mean, Some(_), Some(denominator)) => Self::Sums(Sums::new(denominator)),
            (Statistic::Mean | Statistic::Deviation, _, Some(denominator)) => {
                Self::PowerSums(PowerSums::new(denominator))
            }
            _ => Self::Histogram(Histogram::new(coding.unwrap_or(Coding::WHOLE))),
        }
    }

    /// Adds the active lanes' codes, which lie in `range`.
    #[inline(always)]
    pub fn add<T: Lane>(&mut self, cpu: Cpu, values: &[T], mask: &[i8], range: Range) {
        let values = &values[..mask.len()];
        match self {
            Self::Count(count) => {
                count.hits += mask::count_both(bytemuck::cast_slice(values), mask) as u64;
                count.of += mask::count(mask) as u64;
            }
            Self::Sums(sums) => sums.add(cpu, values, mask),
            Self::PowerSums(power_sums) => power_sums.add(cpu, values, mask),
            Self::Histogram(histogram) => histogram.add(cpu, values, mask, range),
        }
    }

    /// Adds the active lanes of a measure that has no [`Coding`].
    #[inline(always)]
    pub fn add_fractions(&mut self, cpu: Cpu, numerators: &[i64], denominators: &[i64], mask: &[i8]) {
        match self {
            Self::PowerSums(power_sums) => power_sums.add_fractions(cpu, numerators, denominators, mask),
            Self::Histogram(histogram) => histogram.add_fractions(numerators, denominators, mask),
            Self::Count(_) | Self::Sums(_) => unreachable!("these always have a coding"),
        }
    }

    fn merge(&mut self, other: Self) {
        match (self, other) {
            (Self::Count(a), Self::Count(b)) => *a = Count { hits: a.hits + b.hits, of: a.of + b.of },
            (Self::Sums(a), Self::Sums(b)) => a.merge(&b),
            (Self::PowerSums(a), Self::PowerSums(b)) => a.merge(&b),
            (Self::Histogram(a), Self::Histogram(b)) => a.merge(b),
            _ => unreachable!("a measure's tallies are of one kind"),
        }
    }

    /// Refuses the first of a model's tallies that has too many outcomes.
    pub fn check_outcomes(tallies: &[Self], model: &Model) -> Result<()> {
        let too_many = |tally: &Self| matches!(tally, Self::Histogram(counts) if counts.is_overfull());
        tallies.iter().position(too_many).map_or(Ok(()), |index| Err(model.measures[index].too_many_outcomes()))
    }

    /// The shape of the values of a mean or deviation, if there were any.
    pub fn summary(&self) -> Option<Summary> {
        match self {
            Self::Count(_) => None,
            Self::Sums(sums) => sums.summary(),
            Self::PowerSums(power_sums) => power_sums.summary(),
            Self::Histogram(histogram) => histogram.summary(),
        }
    }
}
