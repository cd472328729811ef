//! Exact sums of whole numbers and their squares.

use std::hint::select_unpredictable;

use super::scan::extremes;
use crate::{
    model::Range,
    simulate::lanes::{Cpu, Lane, mask},
    statistics::Summary,
};

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Sums {
    denominator: i64,
    count: u64,
    sum: i128,
    /// The sum of squares is `squares + carries * 2^128`.
    squares: u128,
    carries: u64,
    seen: Range,
}

impl Sums {
    pub fn new(denominator: i64) -> Self {
        Self { denominator, count: 0, sum: 0, squares: 0, carries: 0, seen: Range::new(i64::MAX, i64::MIN) }
    }

    #[inline(always)]
    fn add_squares(&mut self, squares: u128) {
        let carry;
        (self.squares, carry) = self.squares.overflowing_add(squares);
        self.carries += u64::from(carry);
    }

    #[inline(always)]
    pub fn add<T: Lane>(&mut self, cpu: Cpu, values: &[T], mask: &[i8]) {
        let seen = extremes(values, mask);
        self.seen = self.seen.union(seen);
        self.count += mask::count(mask) as u64;
        let active = |lane: usize| select_unpredictable(mask[lane] != 0, values[lane], T::ZERO).widen();
        // The narrower the sums that cannot overflow over all lanes, the more lanes a vector holds.
        if size_of::<T>() == 1 || seen.within(Range::new(-2047, 2047)) {
            let (sum, squares) = cpu.small_sums(values, mask);
            self.sum += i128::from(sum);
            self.add_squares(squares.into());
        } else if size_of::<T>() < 8 || seen.within(Range::new(-(1 << 52), 1 << 52)) {
            let is_medium = size_of::<T>() <= 2 || seen.within(Range::new(-(1 << 26), 1 << 26));
            let (sum, squares) = if is_medium { cpu.medium_sums(values, mask) } else { cpu.large_sums(values, mask) };
            self.sum += i128::from(sum);
            self.add_squares(squares);
        } else {
            let mut sums = self.clone();
            for value in (0..mask.len()).map(active) {
                sums.sum += i128::from(value);
                sums.add_squares((i128::from(value) * i128::from(value)) as u128);
            }
            *self = sums;
        }
    }

    pub fn merge(&mut self, other: &Self) {
        self.count += other.count;
        self.sum += other.sum;
        self.add_squares(other.squares);
        self.carries += other.carries;
        self.seen = self.seen.union(other.seen);
    }

    pub fn summary(&self) -> Option<Summary> {
        const CARRY: f64 = u128::MAX as f64;
        let (count, scale) = (self.count as f64, self.denominator as f64);
        // Squares are taken about a whole number near the mean, so that a large mean does not drown a small spread:
        // Σ (x − c)² = Σ x² − c (2 Σ x − n c), exactly, and the variance is Σ (x − c)² / n − (mean − c)². Where that
        // could pass 128 bits, Σ x² − (Σ x)² / n in floating point loses nothing that matters.
        let centre = self.sum.checked_div(self.count.into())?;
        let excess = (self.sum - centre * i128::from(self.count)) as f64 / count;
        let rough = self.carries as f64 * CARRY + self.squares as f64 - self.sum as f64 * (self.sum as f64 / count);
        let exact = self.squares.wrapping_sub(
            centre.wrapping_mul(self.sum.wrapping_mul(2).wrapping_sub(centre * i128::from(self.count))) as u128,
        );
        let variance = if rough > CARRY / 2.0 { rough / count } else { exact as f64 / count - excess * excess };
        let from_mean = |value: i64| ((i128::from(value) - centre) as f64 - excess) / scale;
        Some(Summary {
            count,
            mean: self.sum as f64 / (count * scale),
            variance: variance.max(0.0) / (scale * scale),
            fourth: 0.0,
            below: -from_mean(self.seen.low),
            above: from_mean(self.seen.high),
        })
    }
}
