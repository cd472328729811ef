//! Kernels that compute one column from others.

use std::{hint::select_unpredictable, sync::Arc};

use super::Kernel;
use crate::{
    model::{self, Binary},
    simulate::lanes::{Cpu, Lane, Slot, with_inputs},
};

/// `out = op(a, b)` in each lane.
pub fn zip<T: Lane>(cpu: Cpu, [out, a, b]: [Slot; 3], op: impl Fn(T, T) -> T + Send + Sync + 'static) -> Kernel {
    kernel!(cpu, T, |frame| {
        let (out, rest) = frame.columns.write::<T>(out);
        let (a, b) = (rest.input(a), rest.input(b));
        with_inputs!(out.len(); a b => for lane in 0..out.len() {
            out[lane] = op(a(lane), b(lane));
        });
    })
}

/// `out = op(a)` in each lane.
pub fn map<S: Lane, T: Lane>(cpu: Cpu, [out, a]: [Slot; 2], op: impl Fn(S) -> T + Send + Sync + 'static) -> Kernel {
    kernel!(cpu, |frame| {
        let (out, rest) = frame.columns.write::<T>(out);
        let a = &rest.column(a)[..out.len()];
        for lane in 0..out.len() {
            out[lane] = op(a[lane]);
        }
    })
}

pub fn convert<S: Lane, T: Lane>(cpu: Cpu, slots: [Slot; 2]) -> Kernel {
    map(cpu, slots, |a: S| T::wrap(a.widen()))
}

pub fn fill<T: Lane>(cpu: Cpu, [out, value]: [Slot; 2]) -> Kernel {
    kernel!(cpu, |frame| {
        let (out, rest) = frame.columns.write::<T>(out);
        out.fill(T::wrap(rest.scalar(value)));
    })
}

/// An operation on values that are the same in all lanes.
pub fn scalar<const N: usize>(
    out: Slot,
    operands: [Slot; N],
    op: impl Fn([i64; N]) -> i64 + Send + Sync + 'static,
) -> Kernel {
    Box::new(move |frame| {
        let value = op(operands.map(|slot| frame.columns.scalar(slot)));
        frame.columns.set_scalar(out, value);
        super::Flow::Next
    })
}

/// `out = (test(a, b) != negated) and within`.
pub fn compare<T: Lane>(
    cpu: Cpu,
    [out, a, b, within]: [Slot; 4],
    negated: bool,
    test: impl Fn(T, T) -> bool + Send + Sync + 'static,
) -> Kernel {
    kernel!(cpu, T, |frame| {
        let (out, rest) = frame.columns.write::<i8>(out);
        let (a, b, within) = (rest.input(a), rest.input(b), &rest.column::<i8>(within)[..out.len()]);
        let flip = -i8::from(negated);
        with_inputs!(out.len(); a b => for lane in 0..out.len() {
            out[lane] = (-i8::from(test(a(lane), b(lane))) ^ flip) & within[lane];
        });
    })
}

pub fn select<T: Lane>(cpu: Cpu, [out, condition, a, b]: [Slot; 4]) -> Kernel {
    kernel!(cpu, T, |frame| {
        let (out, rest) = frame.columns.write::<T>(out);
        let (a, b, condition) = (rest.input(a), rest.input(b), &rest.column::<i8>(condition)[..out.len()]);
        with_inputs!(out.len(); a b => for lane in 0..out.len() {
            out[lane] = select_unpredictable(condition[lane] != 0, a(lane), b(lane));
        });
    })
}

/// The largest magnitude for which [`divide`] is exact.
pub const FLOAT_DIVISION: i64 = 1 << 50;

/// Adding this to a float leaves the nearest whole number in its low bits.
const ROUND: f64 = (3u64 << 51) as f64;
/// The same for 32-bit floats, which are exact enough for 16-bit lanes.
const ROUND_NARROW: f32 = (3 << 22) as f32;

#[inline(always)]
fn to_float<T: Lane>(whole: T) -> f64 {
    f64::from_bits(ROUND.to_bits().wrapping_add_signed(whole.widen())) - ROUND
}

#[inline(always)]
fn from_rounded<T: Lane>(rounded: f64) -> T {
    T::wrap(rounded.to_bits().wrapping_sub(ROUND.to_bits()) as i64)
}

/// [`Binary::Divide`]. Processors divide vectors of floats only, so this takes the nearest quotient that way, and
/// then one less if that is too much.
pub fn divide<T: Lane>(cpu: Cpu, slots: [Slot; 3]) -> Kernel {
    zip(
        cpu,
        slots,
        #[inline(always)]
        |a: T, b: T| {
            let (nearest, over) = if size_of::<T>() <= 2 {
                let quotient = a.widen() as f32 / b.widen() as f32;
                let rounded = quotient + ROUND_NARROW;
                (T::wrap(rounded.to_bits().into()), rounded - ROUND_NARROW > quotient)
            } else {
                let quotient = to_float(a) / to_float(b);
                let rounded = quotient + ROUND;
                (from_rounded(rounded), rounded - ROUND > quotient)
            };
            select_unpredictable(b == T::ZERO, T::ZERO, nearest.wrapping_sub(&T::wrap(over.into())))
        },
    )
}

/// [`divide`] by a positive constant, as a multiplication.
pub fn divide_by<T: Lane>(cpu: Cpu, slots: [Slot; 2], divisor: i64) -> Kernel {
    let (narrow, wide) = (divisor as f32, divisor as f64);
    let (narrow_reciprocal, reciprocal) = (1.0 / narrow, 1.0 / wide);
    map(
        cpu,
        slots,
        #[inline(always)]
        move |a: T| {
            let (nearest, over): (T, _) = if size_of::<T>() <= 2 {
                let rounded = a.widen() as f32 * narrow_reciprocal + ROUND_NARROW;
                (T::wrap(rounded.to_bits().into()), (rounded - ROUND_NARROW) * narrow > a.widen() as f32)
            } else {
                let rounded = to_float(a) * reciprocal + ROUND;
                (from_rounded(rounded), (rounded - ROUND) * wide > to_float(a))
            };
            nearest.wrapping_sub(&T::wrap(over.into()))
        },
    )
}

/// The 64-bit products of 32-bit values, which is much quicker than widening them first.
pub fn multiply_out(cpu: Cpu, [out, a, b]: [Slot; 3]) -> Kernel {
    kernel!(cpu, |frame| {
        let (out, rest) = frame.columns.write::<i64>(out);
        let (a, b) = (&rest.column::<i32>(a)[..out.len()], &rest.column::<i32>(b)[..out.len()]);
        for lane in 0..out.len() {
            out[lane] = i64::from(a[lane]) * i64::from(b[lane]);
        }
    })
}

/// Any operator on 64 bits, one lane at a time.
pub fn exactly(cpu: Cpu, slots: [Slot; 3], op: Binary) -> Kernel {
    macro_rules! specialised {
        ($($name:ident)*) => {
            match op {
                $(Binary::$name => zip(cpu, slots, #[inline(always)] |a, b| Binary::$name.apply(a, b)),)*
                _ => zip(cpu, slots, move |a, b| op.apply(a, b)),
            }
        };
    }
    specialised!(Add Subtract Multiply Divide Remainder AddOverflows SubtractOverflows MultiplyOverflows)
}

/// The entry at each lane's index, of a table whose `entries` start at the index `first`.
pub fn lookup<I: Lane, T: Lane>([out, index]: [Slot; 2], entries: &[i64], first: i64) -> Kernel {
    // Each entry goes where the low bits of its index point, so no index needs testing.
    let mut table = vec![T::ZERO; entries.len().next_power_of_two()];
    let last = table.len() - 1;
    (first as usize..).zip(entries).for_each(|(index, &entry)| table[index & last] = T::wrap(entry));
    Box::new(move |frame| {
        let (out, rest) = frame.columns.write::<T>(out);
        let (index, table) = (rest.column::<I>(index), &table[..=last]);
        for (out, index) in out.as_chunks_mut::<16>().0.iter_mut().zip(index.as_chunks::<16>().0) {
            for lane in 0..16 {
                out[lane] = table[index[lane].widen() as usize & last];
            }
        }
        super::Flow::Next
    })
}

/// [`lookup`] where the indices and entries are bytes.
pub fn lookup_bytes(cpu: Cpu, [out, index]: [Slot; 2], table: &[i64]) -> Kernel {
    let row = |entries: &[i64]| std::array::from_fn(|i| model::lookup(entries, i as i64) as i8);
    let table: Box<[[i8; 16]]> = table.chunks(16).map(row).collect();
    kernel!(cpu, |frame| {
        let (out, rest) = frame.columns.write(out);
        cpu.look_up_bytes(&table, rest.column(index), out);
    })
}

pub fn bucket(cpu: Cpu, slots: [Slot; 2], bounds: Arc<[i64]>) -> Kernel {
    map(cpu, slots, move |key| model::bucket(&bounds, key) as i32)
}
