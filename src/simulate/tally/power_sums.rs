//! Sums of powers in floating point, for where exact sums will not do. They are added in a fixed order.

use std::hint::{black_box, select_unpredictable};

use super::scan::{COMPARED, count_neighbours, extremes};
use crate::{
    simulate::lanes::{Cpu, Lane, MOST_LANES, mask},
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
            return;
        }
        let (low, high) = (difference(seen.low, origin), difference(seen.high, origin));
        (self.low, self.high) = (self.low.min(low), self.high.max(high));
        let mut offsets = [0.0; MOST_LANES];
        if size_of::<T>() < 8 {
            fill_active(&mut offsets, mask, |lane| f64::from(values[lane].widen() as i32) - origin as f64);
        } else {
            fill_active(&mut offsets, mask, |lane| difference(values[lane].widen(), origin));
        }
        self.add_powers(cpu, &offsets[..mask.len()], mask::count(mask));
    }

    #[inline(always)]
    pub fn add_fractions(&mut self, cpu: Cpu, numerators: &[i64], denominators: &[i64], mask: &[i8]) {
        if self.powers[0] == 0.0 {
            let lane = mask::first(mask);
            self.origin = numerators[lane] / denominators[lane];
        }
        let (origin, mut offsets) = (self.origin, [0.0; MOST_LANES]);
        fill_active(&mut offsets, mask, |lane| match origin.checked_mul(denominators[lane]) {
            Some(scaled) => difference(numerators[lane], scaled) / denominators[lane] as f64,
            None => numerators[lane] as f64 / denominators[lane] as f64 - origin as f64,
        });
        for (&offset, &active) in offsets.iter().zip(mask) {
            // New extremes soon become rare.
            if (offset < self.low || offset > self.high) && active != 0 {
                (self.low, self.high) = (self.low.min(offset), self.high.max(offset));
            }
        }
        self.add_powers(cpu, &offsets[..mask.len()], mask::count(mask));
    }

    /// Adds `count` values, whose `offsets` from the origin are padded with zeros.
    fn add_powers(&mut self, cpu: Cpu, offsets: &[f64], count: usize) {
        let sums = cpu.run(
            #[inline(always)]
            || {
                let mut sums = [[0.0; STRANDS]; 4];
                for offsets in offsets.as_chunks::<STRANDS>().0 {
                    for strand in 0..STRANDS {
                        let (x, square) = (offsets[strand], offsets[strand] * offsets[strand]);
                        sums[0][strand] += x;
                        sums[1][strand] += square;
                        sums[2][strand] += square * x;
                        sums[3][strand] += square * square;
                    }
                }
                // Otherwise the compiler makes a vector of the four powers, not of the strands, which is far slower.
                black_box(sums)
            },
        );
        self.powers[0] += count as f64;
        self.powers[1..].iter_mut().zip(sums).for_each(|(total, strands)| *total += strands.iter().sum::<f64>());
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

/// Gives each active lane its `offset`, and each idle one 0.
#[inline(always)]
fn fill_active(offsets: &mut [f64], mask: &[i8], offset: impl Fn(usize) -> f64) {
    let offsets = &mut offsets[..mask.len()];
    for lane in 0..mask.len() {
        offsets[lane] = select_unpredictable(mask[lane] != 0, offset(lane), 0.0);
    }
}
