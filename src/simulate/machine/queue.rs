//! Kernels that lay the passes of a loop side by side, when any pass would serve any lane.
//!
//! The passes that all the lanes need make one queue, in which each lane owns a stretch. The body runs on a batch of the
//! queue at a time, a pass to a lane, and each owner takes the difference of the running totals at the ends of its
//! stretch. So the cost goes by the passes in all, where a plain loop's goes by the most that any lane needs.

use super::{Flow, Kernel, arrays::ArrayRef, frame::Queue};
use crate::{
    limits,
    simulate::lanes::{Cpu, GROUP, Lane, MOST_LANES, Slot, mask},
};

/// A batch is taken as this many rows, and its passes in order down each column, so that running totals are mostly made
/// by adding whole rows.
const ROWS: usize = 8;

/// What one pass of a loop does.
#[derive(Clone, Copy)]
pub struct Pass {
    pub operations: u64,
    pub totals: u64,
    /// Its cost towards [`limits::TRIAL_WORK`].
    pub work: u64,
}

impl Pass {
    /// Whether a queue of `all` passes is quicker than a loop of the `most`. Times are in operations on one byte.
    fn is_worth_queueing(self, [all, most]: [u64; 2], owners: usize, lanes: usize) -> bool {
        const KERNEL_START: u64 = 150;
        let looped = (most * (lanes as u64 + KERNEL_START)).saturating_mul(2 * self.operations + 3 * self.totals);
        let queued = (all + 2 * KERNEL_START).saturating_mul(2 * self.operations + 7 * self.totals);
        queued.saturating_add(owners as u64 * (25 + 30 * self.totals)) < looped
    }
}

/// Queues each active lane's `count` of passes, if that is worth it, and sets `batches` of `room` passes to how many
/// they fill. Otherwise it sets that to 0.
pub fn plan<T: Lane>(cpu: Cpu, [batches, count, mask]: [Slot; 3], pass: Pass, room: usize) -> Kernel {
    kernel!(cpu, |frame| {
        let columns = frame.columns.read();
        let mask = columns.column::<i8>(mask);
        let (count, mut all, mut most) = (&columns.column::<T>(count)[..mask.len()], 0_u32, 0);
        for lane in 0..mask.len() {
            let count = count[lane].widen() as u32 & i32::from(-mask[lane]) as u32;
            (all, most) = (all.wrapping_add(count), most.max(count));
        }
        let mut filled = 0;
        if pass.is_worth_queueing([all, most].map(u64::from), mask::count(mask), mask.len()) {
            let (mut list, mut end) = ([0; MOST_LANES], 0);
            let found = cpu.list(mask, &mut list);
            frame.queue.owners.clear();
            frame.queue.owners.extend(list[..found].iter().map(move |&lane| {
                end += count[lane as usize].widen() as u32;
                (lane as u16, end)
            }));
            (frame.queue.batch, frame.queue.outer_lanes, filled) = (0..0, mask.len(), all.div_ceil(room as u32));
            frame.work = frame.work.saturating_add(u64::from(most) * pass.work).min(limits::TRIAL_WORK + 1);
        }
        frame.columns.set_scalar(batches, filled.into());
    })
}

/// Uses enough lanes for the next batch, and gives their mask. Those that fill out the last group make spare passes.
pub fn enter(mask: Slot, room: usize) -> Kernel {
    Box::new(move |frame| {
        let Queue { owners, batch, .. } = &mut frame.queue;
        let left = owners.last().map_or(0, |&(_, end)| end - batch.end);
        let lanes = (left as usize).min(room).next_multiple_of(GROUP);
        *batch = batch.end..batch.end + lanes as u32;
        frame.columns.use_first(lanes, mask);
        Flow::Next
    })
}

pub fn leave() -> Kernel {
    Box::new(|frame| {
        frame.columns.use_lanes(frame.queue.outer_lanes);
        Flow::Next
    })
}

/// The running totals of a batch's terms. They may wrap, since only their differences are used.
pub fn run_up<T: Lane>(cpu: Cpu, [out, terms]: [Slot; 2]) -> Kernel {
    kernel!(cpu, |frame| {
        let (out, rest) = frame.columns.write::<T>(out);
        let (terms, len) = (rest.column::<T>(terms), out.len() / ROWS);
        let (upper, last) = out.split_at_mut((ROWS - 1) * len);
        last.fill(T::ZERO);
        for terms in terms.chunks_exact(len) {
            last.iter_mut().zip(terms).for_each(|(total, term)| *total = total.wrapping_add(term));
        }
        let mut so_far = T::ZERO;
        for total in last.iter_mut() {
            so_far = so_far.wrapping_add(total);
            *total = so_far;
        }
        let mut below = last;
        for (row, terms) in upper.rchunks_exact_mut(len).zip(terms.rchunks_exact(len)) {
            row.iter_mut().zip(&*below).zip(terms).for_each(|((total, below), term)| *total = below.wrapping_sub(term));
            below = row;
        }
    })
}

/// Adds to each owner's total its share of a batch, from the `running` totals.
pub fn share_out<T: Lane>(totals: ArrayRef, running: Slot) -> Kernel {
    Box::new(move |frame| {
        let (owners, std::ops::Range { start, end }) = (&frame.queue.owners, frame.queue.batch.clone());
        let (totals, rest) = frame.columns.write_array::<T>(totals.slot, totals.layout);
        let (running, mut before) = (rest.column::<T>(running), T::ZERO);
        let mut share = |lane: u16, through: u32| {
            let (last, total) = ((through - start - 1) as usize, &mut totals[usize::from(lane)]);
            let so_far = running[last % ROWS * (running.len() / ROWS) + last / ROWS];
            (*total, before) = (total.wrapping_add(&so_far.wrapping_sub(&before)), so_far);
        };
        let [first, unfinished] = [start, end].map(|place| owners.partition_point(|owner| owner.1 <= place));
        owners[first..unfinished].iter().for_each(|&(lane, through)| share(lane, through));
        if let Some(&(lane, _)) = owners.get(unfinished) {
            share(lane, end);
        }
        Flow::Next
    })
}
