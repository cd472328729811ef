//! Exactly fair dice for whole columns.
//!
//! Which bits a throw takes depends only on the model, the lanes in use and the values in active lanes, never on the
//! width of a column or on the processor.

use std::hint::select_unpredictable;

use bytemuck::{cast_ref, cast_slice};

use super::{Kernel, Sharing};
use crate::simulate::{
    lanes::{Cpu, Lane, Slot, Width},
    random::{Bits, Draws},
};

/// Throws a die that is the same in every lane, from the `stock`th stock.
pub fn throw(cpu: Cpu, out: Slot, die: Sharing, stock: usize) -> Kernel {
    match (die.bits, die.width()) {
        (16, Width::I8) => throw_small::<i8>(cpu, out, die, stock),
        (16, Width::I16) => throw_small::<i16>(cpu, out, die, stock),
        (16, _) => throw_small::<i32>(cpu, out, die, stock),
        _ => throw_large(cpu, out, die, stock),
    }
}

fn throw_small<T: Lane>(cpu: Cpu, out: Slot, die: Sharing, stock: usize) -> Kernel {
    let (outcomes, threshold) = (die.outcomes() as u16, die.threshold() as u16);
    kernel!(cpu, |frame| {
        let (out, stock) = (frame.columns.write::<T>(out).0, &mut frame.dice.stocks[stock]);
        let taken = stock.next(
            die,
            out.len() / Draws::LEN,
            &mut frame.dice.bits,
            #[inline(always)]
            |draws| cpu.are_fair(&draws.0, outcomes, threshold),
        );
        cpu.faces(cast_slice(&stock.draws), taken as u16, die.sides as u16, out);
    })
}

fn throw_large(cpu: Cpu, out: Slot, die: Sharing, stock: usize) -> Kernel {
    let (outcomes, threshold) = (die.outcomes() as u32, die.threshold());
    kernel!(cpu, |frame| {
        let (out, stock) = (frame.columns.write::<i32>(out).0, &mut frame.dice.stocks[stock]);
        let taken = stock.next(
            die,
            out.len() * 2 / Draws::LEN,
            &mut frame.dice.bits,
            #[inline(always)]
            |draws| cpu.are_fair_large(cast_ref(draws), outcomes, threshold),
        );
        cpu.large_faces(cast_slice(&stock.draws), taken, die.sides, out);
    })
}

/// The most sides for which a die that differs by lane takes 16-bit draws.
pub const SMALL_SIDES: i64 = 2048;

/// Throws a die with each lane's own number of sides. `small` says that none has more than [`SMALL_SIDES`].
pub fn throw_varied<T: Lane>(cpu: Cpu, [out, sides, mask]: [Slot; 3], small: bool) -> Kernel {
    const RUN: usize = 64;
    kernel!(cpu, |frame| {
        let (out, rest) = frame.columns.write::<T>(out);
        let (sides, mask) = (&rest.column::<T>(sides)[..out.len()], &rest.column::<i8>(mask)[..out.len()]);
        let bits = &mut frame.dice.bits;
        let active = |lane: usize| select_unpredictable(mask[lane] != 0, sides[lane], T::ZERO);
        if small || (0..out.len()).fold(T::ZERO, |most, lane| most.max(active(lane))).widen() <= SMALL_SIDES {
            let runs = out.as_chunks_mut::<RUN>().0.iter_mut().zip(sides.as_chunks::<RUN>().0);
            for ((out, &sides), &mask) in runs.zip(mask.as_chunks::<RUN>().0) {
                let draws: [u16; RUN] = bits.take();
                if cpu.varied_faces(&draws, &sides, &mask, out) {
                    rethrow_unfair(out, &sides, &mask, &draws, bits);
                }
            }
        } else {
            for lane in (0..out.len()).filter(|&lane| mask[lane] != 0) {
                out[lane] = T::wrap(bits.throw(sides[lane].widen()));
            }
        }
    })
}

#[cold]
fn rethrow_unfair<T: Lane>(out: &mut [T], sides: &[T], mask: &[i8], draws: &[u16], bits: &mut Bits) {
    for lane in 0..out.len() {
        let sides = sides[lane].widen() as u16;
        let low = draws[lane].wrapping_mul(sides);
        if low < sides && mask[lane] != 0 && low < sides.wrapping_neg() % sides {
            out[lane] = T::wrap(bits.throw(sides.into()));
        }
    }
}
