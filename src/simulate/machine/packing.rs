//! Kernels that run a costly statement in fewer lanes when few are active: its inputs are packed into the first lanes,
//! and its results spread back out.

use super::{Flow, Kernel};
use crate::simulate::lanes::{Cpu, Lane, Slot, mask};

/// The `count` when the lanes stay where they are.
const UNPACKED: i64 = -1;

/// Lists the active lanes and sets `count`, if they are at most `sixty_fourths` of those in use.
pub fn plan(cpu: Cpu, [list, count, mask]: [Slot; 3], sixty_fourths: usize) -> Kernel {
    kernel!(cpu, |frame| {
        let (list, rest) = frame.columns.write(list);
        let mask = rest.column(mask);
        let is_sparse = mask::count(mask) * 64 <= mask.len() * sixty_fourths;
        let found = if is_sparse { cpu.list(mask, list) as i64 } else { UNPACKED };
        frame.columns.set_scalar(count, found);
    })
}

/// Moves the listed lanes to the front, or if `scattering` back again. Other lanes are meaningless.
pub fn relocate<T: Lane>([out, column, list, count]: [Slot; 4], scattering: bool) -> Kernel {
    Box::new(move |frame| {
        let (out, rest) = frame.columns.write::<T>(out);
        let column = rest.column(column);
        match usize::try_from(rest.scalar(count)).map(|count| &rest.column::<i16>(list)[..count]) {
            Ok(list) if scattering => list.iter().zip(column).for_each(|(&lane, &value)| out[lane as usize] = value),
            Ok(list) => list.iter().zip(out).for_each(|(&lane, out)| *out = column[lane as usize]),
            Err(_) => out.copy_from_slice(column),
        }
        Flow::Next
    })
}

/// Gives the packed lanes' mask and uses only those lanes, keeping the number in use before in `before`.
pub fn enter([out, mask, count, before]: [Slot; 4]) -> Kernel {
    Box::new(move |frame| {
        let columns = &mut frame.columns;
        columns.set_scalar(before, columns.lanes() as i64);
        if let Ok(count) = usize::try_from(columns.scalar(count)) {
            columns.use_first(count, out);
        } else {
            let (out, rest) = columns.write::<i8>(out);
            out.copy_from_slice(rest.column(mask));
        }
        Flow::Next
    })
}

pub fn leave(before: Slot) -> Kernel {
    Box::new(move |frame| {
        frame.columns.use_lanes(frame.columns.scalar(before) as usize);
        Flow::Next
    })
}
