//! Passes over a column that several kinds of tally share.

use std::hint::select_unpredictable;

use crate::{
    model::Range,
    simulate::lanes::{Cpu, Lane, MOST_LANES, mask},
};

/// The lowest and highest of the active lanes, of which there is at least one.
#[inline(always)]
pub fn extremes<T: Lane>(values: &[T], mask: &[i8]) -> Range {
    let (mut low, mut high) = (T::max_value(), T::min_value());
    if mask::count(mask) == mask.len() {
        values.iter().for_each(|&value| (low, high) = (low.min(value), high.max(value)));
    } else {
        for lane in 0..mask.len() {
            low = low.min(select_unpredictable(mask[lane] != 0, values[lane], T::max_value()));
            high = high.max(select_unpredictable(mask[lane] != 0, values[lane], T::min_value()));
        }
    }
    Range::new(low.widen(), high.widen())
}

/// Up to this many neighbouring values are counted by vector passes, which beats one increment for each lane.
pub const COMPARED: usize = 64;

/// Adds to `counts`, of which there are at most [`COMPARED`], the active lanes that hold `first`, `first + 1` and so on.
#[inline(always)]
pub fn count_neighbours<T: Lane>(cpu: Cpu, values: &[T], mask: &[i8], first: i64, counts: &mut [u64]) {
    let (mut places, first) = ([0; MOST_LANES], T::wrap(first));
    let places = &mut places[..mask.len()];
    for lane in 0..mask.len() {
        places[lane] = select_unpredictable(mask[lane] != 0, values[lane].wrapping_sub(&first).widen() as u8, u8::MAX);
    }
    cpu.count_places(places, counts);
}
