//! A long ranking, laid out so that a change or a search costs little more for a thousand elements than for a hundred.
//!
//! The elements are cut into rungs of 32, and a lane's rung lies in one piece, so that it is a vector or two. Ordinary
//! columns hold each rung's highest rank and how many share it. A store reads its one rung again; a search sweeps the
//! columns, and then reads one rung. Elements are kept XORed with the unranked value, so that padding has no rank.

use std::hint::select_unpredictable;

use super::{
    Kernel,
    arrays::{ArrayRef, HELD, held, held_input, held_mut},
    searches::Ranks,
};
use crate::simulate::lanes::{Cpu, Lane, MOST_LANES, Slot};

const RUNG: usize = 32;

/// The array holds the rungs' highest ranks, then their counts, then the rungs.
#[derive(Clone, Copy, Debug)]
pub struct Ladder {
    pub at: ArrayRef,
    pub rungs: usize,
    pub ranks: Ranks,
}

impl Ladder {
    /// The rungs, and the columns in all, for this many elements.
    pub fn size(len: usize) -> (usize, usize) {
        (len.div_ceil(RUNG), len.div_ceil(RUNG) * (RUNG + 2))
    }

    /// Where one of a lane's rungs starts.
    #[inline(always)]
    fn rung_start<T>(self, rung: usize, lane: usize) -> usize {
        (2 * self.rungs + RUNG * rung) * self.at.layout.pitch::<T>() + RUNG * lane
    }

    #[inline(always)]
    fn rung<T>(self, all: &[T], rung: usize, lane: usize) -> &[T; RUNG] {
        all[self.rung_start::<T>(rung, lane)..].first_chunk().expect("a rung is whole")
    }

    /// The highest ranks and the counts of one rung, in the lanes from `start`.
    #[inline(always)]
    fn summary<T>(self, all: &[T], rung: usize, start: usize) -> [&[T; HELD]; 2] {
        let pitch = self.at.layout.pitch::<T>();
        [held(all, rung * pitch + start), held(all, (self.rungs + rung) * pitch + start)]
    }

    pub fn elements<T: Lane>(self, all: &[T], lane: usize) -> impl Iterator<Item = i64> {
        let rungs = (0..self.rungs).flat_map(move |rung| self.rung(all, rung, lane));
        rungs.map(move |element| element.widen() ^ self.ranks.unranked)
    }

    pub fn copy_lane<T: Lane>(self, all: &mut [T], from: usize, to: usize) {
        let columns = all.chunks_exact_mut(self.at.layout.pitch::<T>()).take(2 * self.rungs);
        columns.for_each(|column| column[to] = column[from]);
        for rung in 0..self.rungs {
            let start = self.rung_start::<T>(rung, from);
            all.copy_within(start..start + RUNG, self.rung_start::<T>(rung, to));
        }
    }
}

/// Stores by each listed lane's 16-bit index.
pub fn store<T: Lane>(cpu: Cpu, ladder: Ladder, [index, value, list, count]: [Slot; 4]) -> Kernel {
    let (unranked, lowest) = (T::wrap(ladder.ranks.unranked), T::wrap(ladder.ranks.lowest));
    kernel!(cpu, |frame| {
        let (all, rest) = frame.columns.write_array::<T>(ladder.at.slot, ladder.at.layout);
        let (index, value, pitch) = (rest.column::<i16>(index), rest.column::<T>(value), ladder.at.layout.pitch::<T>());
        let listed = &rest.column::<i16>(list)[..rest.scalar(count) as usize];
        // A processor stalls if it reads a vector just after writing a part of it, so all the writing comes first.
        for &lane in listed {
            let (lane, index) = (lane as usize, index[lane as usize] as usize);
            all[ladder.rung_start::<T>(index / RUNG, lane) + index % RUNG] = value[lane] ^ unranked;
        }
        for &lane in listed {
            let (lane, rung) = (lane as usize, index[lane as usize] as usize / RUNG);
            let elements = ladder.rung(all, rung, lane);
            let best = cpu.highest(elements, unranked, lowest);
            let tied = cpu.matches(elements, best ^ unranked).count_ones();
            (all[rung * pitch + lane], all[(ladder.rungs + rung) * pitch + lane]) = (best, T::wrap(tied.into()));
        }
    })
}

/// How many of each lane's elements are its `highest`.
pub fn count<T: Lane>(cpu: Cpu, ladder: Ladder, [out, highest]: [Slot; 2]) -> Kernel {
    kernel!(cpu, |frame| {
        let (out, rest) = frame.columns.write::<i16>(out);
        let (all, highest) = (rest.array::<T>(ladder.at.slot, ladder.at.layout), rest.input::<T>(highest));
        for start in (0..out.len()).step_by(HELD) {
            let (highest, mut found) = (held_input(highest, start), [0i16; HELD]);
            for rung in 0..ladder.rungs {
                let [best, tied] = ladder.summary(all, rung, start);
                for lane in 0..HELD {
                    let here = select_unpredictable(best[lane] == highest[lane], tied[lane], T::ZERO);
                    found[lane] = found[lane].wrapping_add(here.widen() as i16);
                }
            }
            *held_mut(out, start) = found;
        }
    })
}

/// The index of the `rank`th of them, in each listed lane.
pub fn nth<T: Lane>(cpu: Cpu, ladder: Ladder, [out, highest, rank, list, count]: [Slot; 5]) -> Kernel {
    let unranked = T::wrap(ladder.ranks.unranked);
    kernel!(cpu, |frame| {
        let (out, rest) = frame.columns.write::<i16>(out);
        let all = rest.array::<T>(ladder.at.slot, ladder.at.layout);
        let (highest, rank, mut ranks_in_rung) = (rest.column::<T>(highest), rest.column::<i16>(rank), [0; MOST_LANES]);
        for start in (0..out.len()).step_by(HELD) {
            let (highest, mut wanted) = (held(highest, start), *held(rank, start));
            let (mut passed, mut left) = ([0; HELD], wanted);
            for rung in 0..ladder.rungs - 1 {
                let [best, tied] = ladder.summary(all, rung, start);
                for lane in 0..HELD {
                    let here = select_unpredictable(best[lane] == highest[lane], tied[lane], T::ZERO);
                    wanted[lane] = wanted[lane].wrapping_sub(here.widen() as i16);
                    passed[lane] += i16::from(wanted[lane] > 0);
                    left[lane] = select_unpredictable(wanted[lane] > 0, wanted[lane], left[lane]);
                }
            }
            (*held_mut(out, start), *held_mut(&mut ranks_in_rung, start)) = (passed, left);
        }
        for &lane in &rest.column::<i16>(list)[..rest.scalar(count) as usize] {
            let (lane, rung) = (lane as usize, out[lane as usize] as usize);
            let matches = cpu.matches(ladder.rung(all, rung, lane), highest[lane] ^ unranked);
            out[lane] = (rung * RUNG) as i16
                + cpu.place_of_one(matches, ranks_in_rung[lane].wrapping_sub(1) as u32 % 32) as i16;
        }
    })
}
