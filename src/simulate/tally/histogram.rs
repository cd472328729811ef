//! How often each value came up.

use num_rational::Rational64;
use rustc_hash::FxHashMap;

use super::{
    Coding,
    power_sums::PowerSums,
    scan::{COMPARED, count_neighbours, extremes},
};
use crate::{
    limits,
    model::Range,
    simulate::lanes::{Cpu, Lane},
    statistics::{Summary, to_float},
};

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Histogram {
    coding: Coding,
    /// The counts of neighbouring codes, from `first`.
    dense: Vec<u64>,
    first: i64,
    /// The counts of values too scattered for that, by code, or by numerator and denominator if there is none.
    /// It is never used beside `dense`.
    sparse: FxHashMap<(i64, i64), u64>,
}

impl Histogram {
    pub fn new(coding: Coding) -> Self {
        Self { coding, dense: Vec::new(), first: 0, sparse: FxHashMap::default() }
    }

    /// Makes `dense` cover `range` if it can, and otherwise gives it up.
    fn cover(&mut self, range: Range) -> bool {
        let last = self.first.wrapping_add(self.dense.len() as i64).wrapping_sub(1);
        let covered = if self.dense.is_empty() { range } else { Range::new(self.first, last) };
        let wanted = covered.union(range);
        if !self.sparse.is_empty() || wanted.size() > limits::OUTCOMES as u64 {
            self.scatter();
            return false;
        }
        if wanted != covered || self.dense.is_empty() {
            self.dense.splice(..0, std::iter::repeat_n(0, covered.low.abs_diff(wanted.low) as usize));
            self.dense.resize(wanted.size() as usize, 0);
            self.first = wanted.low;
        }
        true
    }

    fn scatter(&mut self) {
        let dense = std::mem::take(&mut self.dense);
        self.sparse.extend(counted(&dense, self.first).map(|(code, count)| ((code, 1), count)));
    }

    #[inline(always)]
    pub fn add<T: Lane>(&mut self, cpu: Cpu, values: &[T], mask: &[i8], range: Range) {
        let range = if range.size() <= COMPARED as u64 / 4 { range } else { extremes(values, mask) };
        if !self.cover(range) {
            for lane in (0..mask.len()).filter(|&lane| mask[lane] != 0) {
                *self.sparse.entry((values[lane].widen(), 1)).or_default() += 1;
            }
            return;
        }
        let counts = &mut self.dense[range.low.abs_diff(self.first) as usize..][..range.size() as usize];
        if counts.len() <= COMPARED {
            count_neighbours(cpu, values, mask, range.low, counts);
        } else {
            for lane in 0..mask.len() {
                if let Some(count) = counts.get_mut(values[lane].widen().wrapping_sub(range.low) as usize) {
                    *count += mask[lane] as u64;
                }
            }
        }
    }

    pub fn add_fractions(&mut self, numerators: &[i64], denominators: &[i64], mask: &[i8]) {
        for lane in (0..mask.len()).filter(|&lane| mask[lane] != 0) {
            *self.sparse.entry(Rational64::new(numerators[lane], denominators[lane]).into()).or_default() += 1;
        }
    }

    pub fn merge(&mut self, mut other: Self) {
        if let Some(last) = other.dense.len().checked_sub(1)
            && self.cover(Range::new(other.first, other.first + last as i64))
        {
            let counts = &mut self.dense[other.first.abs_diff(self.first) as usize..];
            counts.iter_mut().zip(other.dense).for_each(|(count, more)| *count += more);
        } else if !other.dense.is_empty() || !other.sparse.is_empty() {
            self.scatter();
            other.scatter();
            other.sparse.into_iter().for_each(|(value, more)| *self.sparse.entry(value).or_default() += more);
        }
    }

    /// Whether more than [`limits::OUTCOMES`] different values came up.
    pub fn is_overfull(&self) -> bool {
        self.sparse.len() > limits::OUTCOMES
    }

    pub fn total(&self) -> u64 {
        self.dense.iter().chain(self.sparse.values()).sum()
    }

    /// The values that came up, ascending, with their counts.
    pub fn outcomes(&self) -> Vec<(Rational64, u64)> {
        let dense = counted(&self.dense, self.first).map(|(code, count)| (self.coding.decode(code), count));
        let sparse = self.sparse.iter().map(|(&(code, over), &count)| {
            (if over == 1 { self.coding.decode(code) } else { Rational64::new_raw(code, over) }, count)
        });
        let mut outcomes: Vec<_> = dense.chain(sparse).collect();
        outcomes.sort_unstable();
        outcomes
            .chunk_by(|a, b| a.0 == b.0)
            .map(|same| (same[0].0, same.iter().map(|outcome| outcome.1).sum()))
            .collect()
    }

    pub fn summary(&self) -> Option<Summary> {
        let (mut power_sums, outcomes) = (PowerSums::new(1), self.outcomes());
        let origin = to_float(outcomes.first()?.0);
        outcomes.into_iter().for_each(|(value, count)| power_sums.add_many(to_float(value) - origin, count));
        power_sums.summary().map(|summary| Summary { mean: summary.mean + origin, ..summary })
    }
}

fn counted(dense: &[u64], first: i64) -> impl Iterator<Item = (i64, u64)> {
    dense.iter().enumerate().filter(|(_, count)| **count > 0).map(move |(place, &count)| (first + place as i64, count))
}
