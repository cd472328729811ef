//! Loops of `tuned` in AVX-512.

use std::arch::x86_64::*;

use bytemuck::{cast, cast_slice_mut};

use super::Lane;

/// `T` is of one byte.
#[inline]
#[target_feature(enable = "avx512f,avx512bw")]
pub fn faces<T: Lane>(draws: &[u16], taken: u16, sides: u16, out: &mut [T]) {
    let (taken, sides) = (_mm512_set1_epi16(taken as i16), _mm512_set1_epi16(sides as i16));
    for (out, draws) in cast_slice_mut::<T, [u8; 64]>(out).iter_mut().zip(draws.as_chunks::<64>().0) {
        // As in `avx2`.
        let sides = *std::hint::black_box(&sides);
        let from_zero = |draws: __m512i| _mm512_mulhi_epu16(_mm512_mullo_epi16(draws, taken), sides);
        let [first, second]: [__m512i; 2] = cast(*draws);
        let bytes = _mm512_packus_epi16(from_zero(first), from_zero(second));
        let bytes = _mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), bytes);
        *out = cast(_mm512_add_epi8(bytes, _mm512_set1_epi8(1)));
    }
}

#[inline]
#[target_feature(enable = "avx512f,avx512bw,avx512vl,avx512vbmi2,popcnt")]
pub fn list(mask: &[i8], list: &mut [i16]) -> usize {
    let (mut found, mut lanes) = (0, cast::<[i16; 32], _>(std::array::from_fn(|lane| lane as i16)));
    for &mask in mask.as_chunks::<32>().0 {
        let bits = _mm256_test_epi8_mask(cast(mask), cast(mask));
        list[found..found + 32].copy_from_slice(&cast::<_, [i16; 32]>(_mm512_maskz_compress_epi16(bits, lanes)));
        found += bits.count_ones() as usize;
        lanes = _mm512_add_epi16(lanes, _mm512_set1_epi16(32));
    }
    found
}
