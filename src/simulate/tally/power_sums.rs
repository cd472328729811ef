//! Sums of powers in floating point, for where exact sums will not do. They are added in a fixed order.

use std::hint::select_unpredictable;

use super::scan::{COMPARED, count_neighbours, extremes};
use crate::{
    simulate::lanes::{Cpu, GROUP, Lane, mask},
    statistics::Summary,
};

/// The sums that run side by side.
const STRANDS: usize = 4;

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct PowerSums {
    denominator: i64,
    /// Values are measured from here, near the first of them, so that a large mean does not drown a small spread.
    origin: i64,
    /// The sums of the powers from 0 to 4.
    powers: [f64; 5],
    low: f64,
    high: f64,
}

impl PowerSums {
    pub fn new(denominator: i64) -> Self {
        Self { denominator, origin: 0, powers: [0.0; 5], low: f64::INFINITY, high: f64::NEG_INFINITY }
    }

    #[inline(always)]
    pub fn add<T: Lane>(&mut self, cpu: Cpu, values: &[T], mask: &[i8]) {
        if self.powers[0] == 0.0 {
            self.origin = values[mask::first(mask)].widen();
        }
        let (origin, seen) = (self.origin, extremes(values, mask));
        if seen.size() <= COMPARED as u64 {
            let counts = &mut [0; COMPARED][..seen.size() as usize];
            count_neighbours(cpu, values, mask, seen.low, counts);
            (seen.low..=seen.high)
                .zip(counts)
                .for_each(|(value, count)| self.add_many(difference(value, origin), *count));
        } else if size_of::<T>() < 8 {
            self.add_offsets(mask, |lane| f64::from(values[lane].widen() as i32) - origin as f64);
        } else {
            self.add_offsets(mask, |lane| difference(values[lane].widen(), origin));
        }
    }

    #[inline(always)]
    pub fn add_fractions(&mut self, numerators: &[i64], denominators: &[i64], mask: &[i8]) {
        if self.powers[0] == 0.0 {
            let lane = mask::first(mask);
            self.origin = numerators[lane] / denominators[lane];
        }
        let origin = self.origin;
        self.add_offsets(mask, |lane| match origin.checked_mul(denominators[lane]) {
            Some(scaled) => difference(numerators[lane], scaled) / denominators[lane] as f64,
            None => numerators[lane] as f64 / denominators[lane] as f64 - origin as f64,
        });
    }

    #[inline(always)]
    fn add_offsets(&mut self, mask: &[i8], offset: impl Fn(usize) -> f64) {
        // Idle lanes are given an active lane's value for the extremes, and 0 for the sums.
        let stand_in = offset(mask::first(mask));
        let (mut sums, mut low, mut high) = ([[0.0; STRANDS]; 4], [stand_in; STRANDS], [stand_in; STRANDS]);
        let (mut counted, mut seen) = ([0.0; GROUP], [0.0; GROUP]);
        for (group, mask) in mask.as_chunks::<GROUP>().0.iter().enumerate() {
            for lane in 0..GROUP {
                let offset = offset(group * GROUP + lane);
                counted[lane] = select_unpredictable(mask[lane] != 0, offset, 0.0);
                seen[lane] = select_unpredictable(mask[lane] != 0, offset, stand_in);
            }
            for (counted, seen) in counted.as_chunks::<STRANDS>().0.iter().zip(seen.as_chunks::<STRANDS>().0) {
                for strand in 0..STRANDS {
                    let (x, square) = (counted[strand], counted[strand] * counted[strand]);
                    for (sums, power) in sums.iter_mut().zip([x, square, square * x, square * square]) {
                        sums[strand] += power;
                    }
                    low[strand] = if seen[strand] < low[strand] { seen[strand] } else { low[strand] };
                    high[strand] = if seen[strand] > high[strand] { seen[strand] } else { high[strand] };
                }
            }
        }
        self.powers[0] += mask::count(mask) as f64;
        self.powers[1..].iter_mut().zip(sums).for_each(|(total, strands)| *total += strands.iter().sum::<f64>());
        (self.low, self.high) = (low.into_iter().fold(self.low, f64::min), high.into_iter().fold(self.high, f64::max));
    }

    /// Adds `count` values that lie at `offset` from the origin.
    pub fn add_many(&mut self, offset: f64, count: u64) {
        let mut term = count as f64;
        for sum in &mut self.powers {
            *sum += term;
            term *= offset;
        }
        (self.low, self.high) = (self.low.min(offset), self.high.max(offset));
    }

    /// The sums of powers if every value were `shift` more: Σ (x + s)ᵏ = Σⱼ C(k, j) sᵏ⁻ʲ Σ xʲ, with the binomial
    /// coefficients built up as in Pascal's triangle.
    fn shifted(&self, shift: f64) -> [f64; 5] {
        let mut powers = self.powers;
        for lowest in 1..5 {
            for power in (lowest..5).rev() {
                powers[power] += shift * powers[power - 1];
            }
        }
        powers
    }

    pub fn merge(&mut self, other: &Self) {
        if self.powers[0] == 0.0 {
            self.origin = other.origin;
        }
        let shift = difference(other.origin, self.origin);
        self.powers.iter_mut().zip(other.shifted(shift)).for_each(|(total, more)| *total += more);
        (self.low, self.high) = (self.low.min(other.low + shift), self.high.max(other.high + shift));
    }

    pub fn summary(&self) -> Option<Summary> {
        let (count, scale) = (self.powers[0], self.denominator as f64);
        (count > 0.0).then(|| {
            let mean = (self.powers[1] / count).clamp(self.low, self.high);
            let central = if self.low == self.high { [0.0; 5] } else { self.shifted(-mean) };
            Summary {
                count,
                mean: (self.origin as f64 + mean) / scale,
                variance: central[2].max(0.0) / count / (scale * scale),
                fourth: central[4].max(0.0) / count / (scale * scale * scale * scale),
                below: (mean - self.low) / scale,
                above: (self.high - mean) / scale,
            }
        })
    }
}

#[inline(always)]
fn difference(a: i64, b: i64) -> f64 {
    a.checked_sub(b).map_or(a as f64 - b as f64, |difference| difference as f64)
}
