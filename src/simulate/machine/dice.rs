//! Exactly fair dice for whole columns.
//!
//! Which bits a throw takes depends only on the model, the lanes in use and the values in active lanes, never on the
//! width of a column or on the processor.

use std::hint::select_unpredictable;

use bytemuck::{cast, cast_ref, cast_slice};
use num_traits::{AsPrimitive, PrimInt, WrappingMul, WrappingNeg};

use super::{Kernel, Sharing};
use crate::simulate::{
    lanes::{Cpu, GROUP, Lane, Slot, Width, mask},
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
    kernel!(cpu, T, |frame| {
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

/// Such dice are thrown this many at a time.
const RUN: usize = GROUP;

/// Throws a die with each lane's own number of sides. `small` says that none has more than [`SMALL_SIDES`].
pub fn throw_varied<T: Lane>(cpu: Cpu, [out, sides, mask]: [Slot; 3], small: bool) -> Kernel {
    kernel!(cpu, T, |frame| {
        let (out, rest) = frame.columns.write::<T>(out);
        let (sides, mask) = (&rest.column::<T>(sides)[..out.len()], &rest.column::<i8>(mask)[..out.len()]);
        let bits = &mut frame.dice.bits;
        let active = |lane: usize| select_unpredictable(mask[lane] != 0, sides[lane], T::ZERO);
        if size_of::<T>() == 1
            || small
            || (0..out.len()).fold(T::ZERO, |most, lane| most.max(active(lane))).widen() <= SMALL_SIDES
        {
            let runs = out.as_chunks_mut::<RUN>().0.iter_mut().zip(sides.as_chunks::<RUN>().0);
            for ((out, &sides), &mask) in runs.zip(mask.as_chunks::<RUN>().0) {
                let draws: [u16; RUN] = bits.take();
                if cpu.varied_faces(&draws, &sides, &mask, out) {
                    rethrow_unfair(out, &sides, &mask, &draws, bits);
                }
            }
        } else {
            for ((out, sides), mask) in
                out.chunks_exact_mut(RUN).zip(sides.chunks_exact(RUN)).zip(mask.chunks_exact(RUN))
            {
                let (draws, mut doubtful): ([u32; RUN], _) = (cast(bits.take::<{ 2 * RUN }>()), 0);
                for lane in 0..RUN {
                    let sides = sides[lane].widen() as u32;
                    let product = u64::from(draws[lane]) * u64::from(sides);
                    out[lane] = T::wrap((product >> 32) as i64 + 1);
                    doubtful |= -i8::from((product as u32) < sides) & mask[lane];
                }
                if doubtful != 0 {
                    rethrow_unfair(out, sides, mask, &draws, bits);
                }
            }
        }
    })
}

/// Throws again each die of a run whose draw would favour some face.
#[inline(never)]
fn rethrow_unfair<T: Lane, D>(out: &mut [T], sides: &[T], mask: &[i8], draws: &[D; RUN], bits: &mut Bits)
where
    D: PrimInt + WrappingMul + WrappingNeg + 'static,
    i64: AsPrimitive<D>,
{
    let (sides, mask) = (&sides[..RUN], &mask[..RUN]);
    let size = |lane: usize| -> D { sides[lane].widen().as_() };
    let low = |lane: usize| draws[lane].wrapping_mul(&size(lane));
    let mut doubtful = [0; RUN];
    for lane in 0..RUN {
        doubtful[lane] = i8::from(low(lane) < size(lane)) & mask[lane];
    }
    for lane in mask::lanes_of_group(&doubtful) {
        if low(lane) < size(lane).wrapping_neg() % size(lane) {
            out[lane] = T::wrap(bits.throw(sides[lane].widen()));
        }
    }
}
