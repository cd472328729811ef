//! Kernels that read and write arrays of columns.
//!
//! Where each lane has an index of its own, a short array is swept whole, each column taking or giving the lanes that
//! name it. A long one is visited a lane at a time, by a list of the active lanes.

use std::{hint::select_unpredictable, ops::Range};

use super::{Flow, Kernel};
use crate::simulate::lanes::{ArrayLayout, Cpu, GROUP, Input, Lane, Slot, with_inputs};

/// An array, as its kernels know it.
#[derive(Clone, Copy, Debug)]
pub struct ArrayRef {
    pub slot: Slot,
    pub layout: ArrayLayout,
}

impl ArrayRef {
    /// The units from the array's start to the element nearest `index`.
    #[inline(always)]
    pub fn offset(self, index: i64) -> usize {
        (index as usize).min(self.layout.len - 1) * self.layout.stride
    }
}

/// The lanes that a sweep holds in registers while it passes over an array.
pub const HELD: usize = GROUP;

#[inline(always)]
pub fn held<T>(lanes: &[T], start: usize) -> &[T; HELD] {
    lanes[start..].first_chunk().expect("lanes come in whole groups")
}

#[inline(always)]
pub fn held_mut<T>(lanes: &mut [T], start: usize) -> &mut [T; HELD] {
    lanes[start..].first_chunk_mut().expect("lanes come in whole groups")
}

#[inline(always)]
pub fn held_input<T: Copy>(input: Input<T>, start: usize) -> [T; HELD] {
    match input {
        Input::Column(column) => *held(column, start),
        Input::Scalar(value) => [value; HELD],
    }
}

/// Makes `out` another name for the element at a scalar index.
pub fn view(array: ArrayRef, [out, index]: [Slot; 2]) -> Kernel {
    Box::new(move |frame| {
        let columns = &mut frame.columns;
        columns.set_scalar(out, columns.scalar(array.slot) + array.offset(columns.scalar(index)) as i64);
        Flow::Next
    })
}

/// Copies the element at a scalar index.
pub fn load<T: Lane>(cpu: Cpu, array: ArrayRef, [out, index]: [Slot; 2]) -> Kernel {
    kernel!(cpu, |frame| {
        let (out, rest) = frame.columns.write::<T>(out);
        out.copy_from_slice(rest.element(array.slot, array.offset(rest.scalar(index))));
    })
}

/// Stores to the element at a scalar index.
pub fn store<T: Lane>(cpu: Cpu, array: ArrayRef, [index, value, mask]: [Slot; 3]) -> Kernel {
    kernel!(cpu, T, |frame| {
        let offset = array.offset(frame.columns.scalar(index));
        let (out, rest) = frame.columns.write_element::<T>(array.slot, offset);
        let (value, mask) = (rest.input(value), &rest.column::<i8>(mask)[..out.len()]);
        with_inputs!(out.len(); value => for lane in 0..out.len() {
            out[lane] = select_unpredictable(mask[lane] != 0, value(lane), out[lane]);
        });
    })
}

/// Adds to an array's first element.
pub fn accumulate<S: Lane, T: Lane>(cpu: Cpu, [array, value, mask]: [Slot; 3]) -> Kernel {
    if const { size_of::<S>() > size_of::<T>() } {
        unreachable!("a total is as wide as its terms");
    }
    kernel!(cpu, |frame| {
        let (out, rest) = frame.columns.write::<T>(array);
        let (value, mask) = (rest.input::<S>(value), &rest.column::<i8>(mask)[..out.len()]);
        with_inputs!(out.len(); value => for lane in 0..out.len() {
            out[lane] = out[lane].wrapping_add(&T::wrap(select_unpredictable(mask[lane] != 0, value(lane), S::ZERO).widen()));
        });
    })
}

/// Loads by each lane's index, given by its low byte, from at most 256 `elements`.
pub fn sweep_load<T: Lane>(cpu: Cpu, array: ArrayRef, elements: Range<usize>, [out, index]: [Slot; 2]) -> Kernel {
    kernel!(cpu, T, |frame| {
        let (out, rest) = frame.columns.write::<T>(out);
        let (all, pitch, index) =
            (rest.array::<T>(array.slot, array.layout), array.layout.pitch::<T>(), rest.column(index));
        for start in (0..out.len()).step_by(HELD) {
            let index: [i8; HELD] = *held(index, start);
            let mut found = *held(all, elements.start * pitch + start);
            for element in elements.start + 1..elements.end {
                let column = held(all, element * pitch + start);
                for lane in 0..HELD {
                    found[lane] = select_unpredictable(index[lane] == element as i8, column[lane], found[lane]);
                }
            }
            *held_mut(out, start) = found;
        }
    })
}

/// Stores by each lane's index, given by its low byte, to fewer than 256 `elements`.
pub fn sweep_store<T: Lane>(
    cpu: Cpu,
    array: ArrayRef,
    elements: Range<usize>,
    [index, value, mask]: [Slot; 3],
) -> Kernel {
    kernel!(cpu, T, |frame| {
        let (all, rest) = frame.columns.write_array::<T>(array.slot, array.layout);
        let (index, value, mask) = (rest.column::<i8>(index), rest.input::<T>(value), rest.column::<i8>(mask));
        for start in (0..mask.len()).step_by(HELD) {
            let (mut index, mask) = (*held(index, start), held(mask, start));
            for lane in 0..HELD {
                index[lane] = select_unpredictable(mask[lane] != 0, index[lane], elements.end as i8);
            }
            let value = held_input(value, start);
            for element in elements.clone() {
                let column = held_mut(all, element * array.layout.pitch::<T>() + start);
                for lane in 0..HELD {
                    column[lane] = select_unpredictable(index[lane] == element as i8, value[lane], column[lane]);
                }
            }
        }
    })
}

/// Adds by each lane's index, as [`sweep_store`] stores. With one element, the index is not read.
pub fn sweep_add<T: Lane>(cpu: Cpu, array: ArrayRef, elements: Range<usize>, [index, term, mask]: [Slot; 3]) -> Kernel {
    kernel!(cpu, T, |frame| {
        let (all, rest) = frame.columns.write_array::<T>(array.slot, array.layout);
        let (index, term, mask) = (rest.column::<i8>(index), rest.input::<T>(term), rest.column::<i8>(mask));
        for start in (0..mask.len()).step_by(HELD) {
            let index = if elements.len() == 1 { [elements.start as i8; HELD] } else { *held(index, start) };
            let (mut term, mask) = (held_input(term, start), held(mask, start));
            for lane in 0..HELD {
                term[lane] = term[lane] & T::wrap(-i64::from(mask[lane]));
            }
            for element in elements.clone() {
                let column = held_mut(all, element * array.layout.pitch::<T>() + start);
                for lane in 0..HELD {
                    let here = T::wrap(-i64::from(index[lane] == element as i8));
                    column[lane] = column[lane].wrapping_add(&(term[lane] & here));
                }
            }
        }
    })
}

/// Lists the active lanes, and sets `count` to their number.
pub fn list(cpu: Cpu, [out, count, mask]: [Slot; 3]) -> Kernel {
    kernel!(cpu, i8, |frame| {
        let (out, rest) = frame.columns.write(out);
        let found = cpu.list(rest.column(mask), out);
        frame.columns.set_scalar(count, found as i64);
    })
}

/// Runs `sparse` if fewer than this `share` of the lanes were listed, and otherwise `dense`, which does the same.
pub fn by_density(count: Slot, share: f32, sparse: Kernel, dense: Kernel) -> Kernel {
    Box::new(move |frame| {
        let is_sparse = (frame.columns.scalar(count) as f32) < share * frame.columns.lanes() as f32;
        if is_sparse { sparse(frame) } else { dense(frame) }
    })
}

/// Loads by each listed lane's index.
pub fn gather<T: Lane, I: Lane>(cpu: Cpu, array: ArrayRef, [out, index, list, count]: [Slot; 4]) -> Kernel {
    kernel!(cpu, |frame| {
        let (out, rest) = frame.columns.write::<T>(out);
        let (all, pitch) = (rest.array::<T>(array.slot, array.layout), array.layout.pitch::<T>());
        let index = &rest.column::<I>(index)[..out.len()];
        for &lane in &rest.column::<i16>(list)[..rest.scalar(count) as usize] {
            let lane = lane as usize;
            if let Some(&value) = all.get((index[lane].widen() as usize).wrapping_mul(pitch).wrapping_add(lane)) {
                out[lane] = value;
            }
        }
    })
}

/// Stores by each listed lane's index.
pub fn scatter<T: Lane, I: Lane>(cpu: Cpu, array: ArrayRef, [index, value, list, count]: [Slot; 4]) -> Kernel {
    kernel!(cpu, |frame| {
        let (all, rest) = frame.columns.write_array::<T>(array.slot, array.layout);
        let (index, value, pitch) = (rest.column::<I>(index), rest.input::<T>(value), array.layout.pitch::<T>());
        with_inputs!(index.len(); value => for &lane in &rest.column::<i16>(list)[..rest.scalar(count) as usize] {
            let lane = lane as usize;
            all[index[lane].widen() as usize * pitch + lane] = value(lane);
        });
    })
}

/// Sorts `elements` downwards.
pub fn sort<T: Lane>(cpu: Cpu, array: ArrayRef, elements: Range<usize>, mask: Slot) -> Kernel {
    let mut pairs = crate::model::sorting_network(elements.len());
    pairs.as_flattened_mut().iter_mut().for_each(|at| *at = (elements.start + *at) * array.layout.pitch::<T>());
    kernel!(cpu, T, |frame| {
        let (all, rest) = frame.columns.write_array::<T>(array.slot, array.layout);
        let mask = rest.column::<i8>(mask);
        for start in (0..mask.len()).step_by(HELD) {
            let active = held(mask, start).map(|set| T::wrap(-i64::from(set)));
            for &[first, second] in &pairs {
                let (before, after) = all.split_at_mut(second);
                let (first, second) = (held_mut(before, first + start), held_mut(after, start));
                for lane in 0..HELD {
                    let rise = first[lane].max(second[lane]).wrapping_sub(&first[lane]) & active[lane];
                    (first[lane], second[lane]) = (first[lane].wrapping_add(&rise), second[lane].wrapping_sub(&rise));
                }
            }
        }
    })
}
