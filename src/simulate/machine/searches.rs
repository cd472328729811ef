//! Kernels that go through a stretch of an array, in every lane at once.

use std::{hint::select_unpredictable, ops::Range};

use super::{
    Kernel,
    arrays::{ArrayRef, HELD, held, held_input, held_mut},
};
use crate::simulate::lanes::{Cpu, Lane, Slot};

/// The index of each lane's `rank`th element that is `equal`: it lies past every element at which fewer were seen.
pub fn nth<T: Lane, I: Lane>(
    cpu: Cpu,
    array: ArrayRef,
    elements: Range<usize>,
    [out, equal, rank]: [Slot; 3],
) -> Kernel {
    kernel!(cpu, T, |frame| {
        let (out, rest) = frame.columns.write::<I>(out);
        let (all, pitch) = (rest.array::<T>(array.slot, array.layout), array.layout.pitch::<T>());
        let (equal, rank) = (rest.input::<T>(equal), rest.column::<I>(rank));
        for start in (0..out.len()).step_by(HELD) {
            let equal = held_input(equal, start);
            let (mut wanted, mut index) = (*held(rank, start), [I::wrap(elements.start as i64); HELD]);
            for element in elements.start..elements.end - 1 {
                let column = held(all, element * pitch + start);
                for lane in 0..HELD {
                    wanted[lane] = wanted[lane].wrapping_sub(&I::wrap((column[lane] == equal[lane]).into()));
                    index[lane] = index[lane].wrapping_add(&I::wrap((wanted[lane] > I::ZERO).into()));
                }
            }
            *held_mut(out, start) = index;
        }
    })
}

/// The index at which the sum of each lane's elements reaches `rank`. Neither their sum nor an index passes their width.
pub fn among<T: Lane>(cpu: Cpu, array: ArrayRef, elements: Range<usize>, [out, rank]: [Slot; 2]) -> Kernel {
    kernel!(cpu, T, |frame| {
        let (out, rest) = frame.columns.write::<T>(out);
        let (all, pitch) = (rest.array::<T>(array.slot, array.layout), array.layout.pitch::<T>());
        let rank = rest.input::<T>(rank);
        for start in (0..out.len()).step_by(HELD) {
            let (mut wanted, mut index) = (held_input(rank, start), [T::wrap(elements.start as i64); HELD]);
            for element in elements.start..elements.end - 1 {
                let column = held(all, element * pitch + start);
                for lane in 0..HELD {
                    wanted[lane] = wanted[lane].wrapping_sub(&column[lane]);
                    index[lane] = index[lane].wrapping_add(&T::wrap((wanted[lane] > T::ZERO).into()));
                }
            }
            *held_mut(out, start) = index;
        }
    })
}

/// How many of each lane's elements are `equal`.
pub fn count<T: Lane, I: Lane>(cpu: Cpu, array: ArrayRef, elements: Range<usize>, [out, equal]: [Slot; 2]) -> Kernel {
    kernel!(cpu, T, |frame| {
        let (out, rest) = frame.columns.write::<I>(out);
        let (all, pitch) = (rest.array::<T>(array.slot, array.layout), array.layout.pitch::<T>());
        let equal = rest.input::<T>(equal);
        for start in (0..out.len()).step_by(HELD) {
            let (equal, mut found) = (held_input(equal, start), [I::ZERO; HELD]);
            for element in elements.clone() {
                let column = held(all, element * pitch + start);
                for lane in 0..HELD {
                    found[lane] = found[lane].wrapping_add(&I::wrap((column[lane] == equal[lane]).into()));
                }
            }
            *held_mut(out, start) = found;
        }
    })
}

/// How a ranking's values are told apart.
#[derive(Clone, Copy, Debug)]
pub struct Ranks {
    pub unranked: i64,
    /// No rank is lower.
    pub lowest: i64,
}

/// The highest of each lane's ranks.
pub fn highest<T: Lane>(cpu: Cpu, array: ArrayRef, elements: Range<usize>, ranks: Ranks, out: Slot) -> Kernel {
    let (unranked, lowest) = (T::wrap(ranks.unranked), T::wrap(ranks.lowest));
    kernel!(cpu, T, |frame| {
        let (out, rest) = frame.columns.write::<T>(out);
        let (all, pitch) = (rest.array::<T>(array.slot, array.layout), array.layout.pitch::<T>());
        for start in (0..out.len()).step_by(HELD) {
            let mut best = [lowest; HELD];
            let columns = elements.clone().map(|element| held(all, element * pitch + start));
            if unranked <= lowest {
                for column in columns {
                    for lane in 0..HELD {
                        best[lane] = best[lane].max(column[lane]);
                    }
                }
            } else {
                for column in columns {
                    for lane in 0..HELD {
                        best[lane] =
                            best[lane].max(select_unpredictable(column[lane] == unranked, lowest, column[lane]));
                    }
                }
            }
            *held_mut(out, start) = best;
        }
    })
}
