//! The loops of `tuned` and `streams` in WebAssembly's vectors.

use std::arch::wasm32::*;

use bytemuck::{cast, cast_slice, cast_slice_mut};
use rand::Rng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{Cpu, Lane, STREAMS, places::PLACES};

/// The face, counted from 0, times -1. No instruction gives the high half of a product, but for `sides` below 128 the draw's
/// high byte comes so near to it that the `low` half settles the rest.
#[inline(always)]
fn negated_face(draws: v128, sides: v128, low: v128) -> v128 {
    i16x8_shr(i16x8_sub(u16x8_shr(low, 8), i16x8_mul(u16x8_shr(draws, 8), sides)), 8)
}

#[inline(always)]
fn face(draws: v128, sides: v128) -> v128 {
    let products = [u32x4_extmul_low_u16x8(draws, sides), u32x4_extmul_high_u16x8(draws, sides)];
    u16x8_shuffle::<1, 3, 5, 7, 9, 11, 13, 15>(products[0], products[1])
}

/// Writes the faces of sixteen draws, whose products with `sides` have these `low` halves. `T` is of one or two bytes.
#[inline(always)]
fn write_faces<T: Lane>(draws: [v128; 2], sides: [v128; 2], low: [v128; 2], out: &mut [T]) {
    let out = cast_slice_mut::<T, [u8; 16]>(out);
    if size_of::<T>() == 1 {
        let [first, second] = [0, 1].map(|half| negated_face(draws[half], sides[half], low[half]));
        out[0] = cast(i8x16_sub(i8x16_splat(1), i8x16_narrow_i16x8(first, second)));
    } else {
        out[0] = cast(u16x8_add(face(draws[0], sides[0]), u16x8_splat(1)));
        out[1] = cast(u16x8_add(face(draws[1], sides[1]), u16x8_splat(1)));
    }
}

#[inline(always)]
pub fn look_up_bytes(table: &[[i8; 16]], indices: &[i8], out: &mut [i8]) {
    for (out, indices) in out.as_chunks_mut::<64>().0.iter_mut().zip(indices.as_chunks::<64>().0) {
        let (mut indices, mut found): ([v128; 4], _) = (cast(*indices), [u8x16_splat(0); 4]);
        for &row in table {
            for (index, found) in indices.iter_mut().zip(&mut found) {
                *found = v128_or(*found, i8x16_swizzle(cast(row), *index));
                *index = i8x16_sub(*index, i8x16_splat(16));
            }
        }
        *out = cast(found);
    }
}

#[inline(always)]
pub fn are_fair(draws: &[u16; 16], outcomes: u16, threshold: u16) -> bool {
    let shortfall = |draws| u16x8_sub_sat(u16x8_splat(threshold), u16x8_mul(draws, u16x8_splat(outcomes)));
    let [first, second] = cast::<_, [v128; 2]>(*draws).map(shortfall);
    !v128_any_true(v128_or(first, second))
}

#[inline(always)]
pub fn are_fair_large(draws: &[u32; 8], outcomes: u32, threshold: u32) -> bool {
    let [first, second] = cast::<_, [v128; 2]>(*draws).map(|draws| u32x4_mul(draws, u32x4_splat(outcomes)));
    !v128_any_true(u32x4_lt(u32x4_min(first, second), u32x4_splat(threshold)))
}

#[inline(always)]
pub fn faces<T: Lane>(draws: &[u16], taken: u16, sides: u16, out: &mut [T]) {
    for (out, draws) in out.as_chunks_mut::<64>().0.iter_mut().zip(draws.as_chunks::<64>().0) {
        for (out, &draws) in out.as_chunks_mut::<16>().0.iter_mut().zip(draws.as_chunks::<16>().0) {
            let draws = cast::<_, [v128; 2]>(draws).map(|draws| u16x8_mul(draws, u16x8_splat(taken)));
            write_faces(draws, [u16x8_splat(sides); 2], draws.map(|draws| u16x8_mul(draws, u16x8_splat(sides))), out);
        }
    }
}

#[inline(always)]
pub fn varied_faces<T: Lane>(draws: &[u16], sides: &[T], mask: &[i8], out: &mut [T]) -> bool {
    let mut doubtful = u8x16_splat(0);
    for (place, out) in out.as_chunks_mut::<16>().0.iter_mut().enumerate() {
        let (draws, mask): ([v128; 2], v128) =
            (cast(draws.as_chunks::<16>().0[place]), cast(mask.as_chunks::<16>().0[place]));
        let sides = cast_slice::<T, [u8; 16]>(&sides[16 * place..][..16]);
        let sides = match size_of::<T>() {
            1 => [u16x8_extend_low_u8x16(cast(sides[0])), u16x8_extend_high_u8x16(cast(sides[0]))],
            _ => [cast(sides[0]), cast(sides[1])],
        };
        let low = [0, 1].map(|half| u16x8_mul(draws[half], sides[half]));
        write_faces(draws, sides, low, out);
        let [first, second] = [0, 1].map(|half| u16x8_sub_sat(sides[half], low[half]));
        doubtful = v128_or(doubtful, v128_and(i8x16_narrow_i16x8(first, second), i8x16_neg(mask)));
    }
    v128_any_true(doubtful)
}

#[inline(always)]
pub fn large_faces(draws: &[u32], taken: u32, sides: u32, out: &mut [i32]) {
    let (taken, sides) = (u32x4_splat(taken), u32x4_splat(sides));
    for (out, &draws) in out.as_chunks_mut::<16>().0.iter_mut().zip(draws.as_chunks::<16>().0) {
        *out = cast(cast::<_, [v128; 4]>(draws).map(|draws| {
            let draws = u32x4_mul(draws, taken);
            let products = [u64x2_extmul_low_u32x4(draws, sides), u64x2_extmul_high_u32x4(draws, sides)];
            u32x4_add(u32x4_shuffle::<1, 3, 5, 7>(products[0], products[1]), u32x4_splat(1))
        }));
    }
}

#[inline(always)]
fn total(numbers: v128) -> i64 {
    cast::<_, [i32; 4]>(numbers).into_iter().map(i64::from).sum()
}

/// `T` is of one or two bytes.
#[inline(always)]
pub fn small_sums<T: Lane>(values: &[T], mask: &[i8]) -> (i32, u32) {
    let (mut sum, mut squares) = (i32x4_splat(0), i32x4_splat(0));
    let halves = |bytes| [i16x8_extend_low_i8x16(bytes), i16x8_extend_high_i8x16(bytes)];
    for (values, &mask) in values.as_chunks::<16>().0.iter().zip(mask.as_chunks::<16>().0) {
        let (values, mask) = (cast_slice::<T, [u8; 16]>(values), i8x16_neg(cast(mask)));
        let active = match size_of::<T>() {
            1 => halves(v128_and(cast(values[0]), mask)),
            _ => [0, 1].map(|half| v128_and(cast(values[half]), halves(mask)[half])),
        };
        sum = i32x4_add(sum, i32x4_dot_i16x8(i16x8_add(active[0], active[1]), i16x8_splat(1)));
        squares = active.into_iter().fold(squares, |squares, half| i32x4_add(squares, i32x4_dot_i16x8(half, half)));
    }
    (total(sum) as i32, total(squares) as u32)
}

/// `T` is of four or eight bytes. Only 32-bit numbers multiply quickly.
#[inline(always)]
pub fn large_sums<T: Lane>(values: &[T], mask: &[i8]) -> (i64, u128) {
    let halves = |words| [i64x2_extend_low_i32x4(words), i64x2_extend_high_i32x4(words)];
    let add_products =
        |sum, a, b| i64x2_add(sum, i64x2_add(i64x2_extmul_low_i32x4(a, b), i64x2_extmul_high_i32x4(a, b)));
    let [mut sum, mut highs, mut mixed, mut lows] = [u64x2_splat(0); 4];
    for (values, &mask) in values.as_chunks::<4>().0.iter().zip(mask.as_chunks::<4>().0) {
        let mask = i32x4_neg(u32x4_extend_low_u16x8(u16x8_extend_low_u8x16(u32x4(cast(mask), 0, 0, 0))));
        let values = cast_slice::<T, [u8; 16]>(values);
        // A value is high × 2²⁶ + low, where low is never negative.
        let (wide, high, low) = if size_of::<T>() == 4 {
            let active = v128_and(cast(values[0]), mask);
            (halves(active), i32x4_shr(active, 26), active)
        } else {
            let [a, b] = [0, 1].map(|half| v128_and(cast(values[half]), halves(mask)[half]));
            ([a, b], u32x4_shuffle::<0, 2, 4, 6>(u64x2_shr(a, 26), u64x2_shr(b, 26)), u32x4_shuffle::<0, 2, 4, 6>(a, b))
        };
        let low = v128_and(low, u32x4_splat((1 << 26) - 1));
        sum = i64x2_add(sum, i64x2_add(wide[0], wide[1]));
        (highs, mixed, lows) =
            (add_products(highs, high, high), add_products(mixed, high, low), add_products(lows, low, low));
    }
    let [sum, highs, mixed, lows] = [sum, highs, mixed, lows].map(|pair| cast::<_, [i64; 2]>(pair).iter().sum::<i64>());
    (sum, ((i128::from(highs) << 52) + (i128::from(mixed) << 27) + i128::from(lows)) as u128)
}

/// One pass over the places for every four counts.
#[inline(always)]
pub fn count_places(places: &[u8], counts: &mut [u64]) {
    for (first, counts) in (0..).step_by(4).zip(counts.chunks_mut(4)) {
        let (wanted, mut found) = ([0, 1, 2, 3].map(|more| u8x16_splat(first + more)), [u8x16_splat(0); 4]);
        for &places in places.as_chunks::<64>().0 {
            for places in cast::<_, [v128; 4]>(places) {
                for (wanted, found) in wanted.iter().zip(&mut found) {
                    *found = u8x16_sub(*found, u8x16_eq(places, *wanted));
                }
            }
        }
        for (count, found) in counts.iter_mut().zip(found) {
            *count += total(i32x4_dot_i16x8(u16x8_extadd_pairwise_u8x16(found), i16x8_splat(1))) as u64;
        }
    }
}

/// Eight lanes at a time, with no branch on the mask.
#[inline(always)]
pub fn list(mask: &[i8], list: &mut [i16]) -> usize {
    let (mut found, mut start) = (0, i16x8_splat(0));
    for &mask in mask.as_chunks::<16>().0 {
        for pattern in i8x16_bitmask(i8x16_neg(cast(mask))).to_le_bytes() {
            let places: [i16; 8] = cast(i16x8_add(cast(PLACES[usize::from(pattern)]), start));
            list[found..found + 8].copy_from_slice(&places);
            found += pattern.count_ones() as usize;
            start = i16x8_add(start, i16x8_splat(8));
        }
    }
    found
}

/// Each half has six generators in vectors, and two that keep the processor's other units busy.
pub struct Streams([([[v128; 4]; 3], [Xoshiro256PlusPlus; 2]); 2]);

impl Streams {
    pub fn new(streams: [Xoshiro256PlusPlus; STREAMS]) -> Self {
        let paired = |first: usize| {
            let [one, other]: [[u64; 4]; 2] = [first, first + 1].map(|stream| cast(streams[stream].state()));
            [0, 1, 2, 3].map(|word| u64x2(one[word], other[word]))
        };
        Self(
            [0, 8].map(|half| ([0, 2, 4].map(|pair| paired(half + pair)), [6, 7].map(|it| streams[half + it].clone()))),
        )
    }

    #[inline(always)]
    pub fn fill(&mut self, _: Cpu, words: &mut [[u64; STREAMS]]) {
        for (half, states) in self.0.iter_mut().enumerate() {
            let (mut pairs, mut singles) = states.clone();
            // A browser is slower at this loop once it is unrolled.
            for row in std::hint::black_box(&mut words[..]) {
                let (paired, single) = row.as_chunks_mut::<8>().0[half].split_at_mut(6);
                paired
                    .as_chunks_mut::<2>()
                    .0
                    .iter_mut()
                    .zip(&mut pairs)
                    .for_each(|(out, pair)| *out = cast(step(pair)));
                single.iter_mut().zip(&mut singles).for_each(|(out, stream)| *out = stream.next_u64());
            }
            *states = (pairs, singles);
        }
    }
}

/// A step of Xoshiro256++, for two generators.
#[inline(always)]
fn step(state: &mut [v128; 4]) -> v128 {
    // With `or`, the compiler would see a rotation, and do it one word at a time.
    let rotated = |word, by| u32x4_add(u64x2_shl(word, by), u64x2_shr(word, 64 - by));
    let [a, b, c, d] = *state;
    let (ca, db) = (v128_xor(c, a), v128_xor(d, b));
    *state = [v128_xor(a, db), v128_xor(b, ca), v128_xor(ca, u64x2_shl(b, 17)), rotated(db, 45)];
    u64x2_add(rotated(u64x2_add(a, d), 23), a)
}
