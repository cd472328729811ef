//! The loops of `tuned` and `streams` in AVX2.

use std::arch::x86_64::*;

use bytemuck::{cast, cast_slice, cast_slice_mut};

use super::{Lane, STREAMS, places::PLACES};

/// Each row answers for the indices at or past its start.
#[inline]
#[target_feature(enable = "avx2")]
pub fn look_up_bytes(table: &[[i8; 16]], indices: &[i8], out: &mut [i8]) {
    for (out, indices) in out.as_chunks_mut::<128>().0.iter_mut().zip(indices.as_chunks::<128>().0) {
        let (mut indices, mut found): ([__m256i; 4], _) = (cast(*indices), [_mm256_setzero_si256(); 4]);
        for &row in table {
            let row = _mm256_broadcastsi128_si256(cast(row));
            for (index, found) in indices.iter_mut().zip(&mut found) {
                *found = _mm256_blendv_epi8(_mm256_shuffle_epi8(row, *index), *found, *index);
                *index = _mm256_sub_epi8(*index, _mm256_set1_epi8(16));
            }
        }
        *out = cast(found);
    }
}

/// `T` is of one or two bytes.
#[inline]
#[target_feature(enable = "avx2")]
pub fn faces<T: Lane>(draws: &[u16], taken: u16, sides: u16, out: &mut [T]) {
    let (taken, sides) = (_mm256_set1_epi16(taken as i16), _mm256_set1_epi16(sides as i16));
    for (out, draws) in out.as_chunks_mut::<32>().0.iter_mut().zip(draws.as_chunks::<32>().0) {
        // If the compiler sees that `sides` never changes, it widens the multiplication and is three times slower.
        let sides = *std::hint::black_box(&sides);
        let from_zero = |draws: __m256i| _mm256_mulhi_epu16(_mm256_mullo_epi16(draws, taken), sides);
        let [first, second]: [__m256i; 2] = cast(*draws);
        let (first, second, out) = (from_zero(first), from_zero(second), cast_slice_mut::<T, [u8; 32]>(out));
        if size_of::<T>() == 1 {
            let bytes = _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packus_epi16(first, second));
            out[0] = cast(_mm256_add_epi8(bytes, _mm256_set1_epi8(1)));
        } else {
            out[0] = cast(_mm256_add_epi16(first, _mm256_set1_epi16(1)));
            out[1] = cast(_mm256_add_epi16(second, _mm256_set1_epi16(1)));
        }
    }
}

/// The even and odd draws are multiplied apart.
#[inline]
#[target_feature(enable = "avx2")]
pub fn large_faces(draws: &[u32], taken: u32, sides: u32, out: &mut [i32]) {
    let (taken, sides) = (_mm256_set1_epi32(taken as i32), _mm256_set1_epi32(sides as i32));
    for (out, draws) in out.as_chunks_mut::<32>().0.iter_mut().zip(draws.as_chunks::<32>().0) {
        let sides = *std::hint::black_box(&sides);
        for (out, &draws) in out.as_chunks_mut::<8>().0.iter_mut().zip(draws.as_chunks::<8>().0) {
            let draws = _mm256_mullo_epi32(cast(draws), taken);
            let even = _mm256_srli_epi64::<32>(_mm256_mul_epu32(draws, sides));
            let odd = _mm256_mul_epu32(_mm256_srli_epi64::<32>(draws), sides);
            *out = cast(_mm256_add_epi32(_mm256_blend_epi32::<0b1010_1010>(even, odd), _mm256_set1_epi32(1)));
        }
    }
}

/// `T` is of one or two bytes.
#[inline]
#[target_feature(enable = "avx2")]
pub fn small_sums<T: Lane>(values: &[T], mask: &[i8]) -> (i32, u32) {
    let (mut sum, mut squares) = (_mm256_setzero_si256(), _mm256_setzero_si256());
    for (values, mask) in values.as_chunks::<32>().0.iter().zip(mask.as_chunks::<32>().0) {
        let active = |half: usize| {
            let values = match size_of::<T>() {
                1 => _mm256_cvtepi8_epi16(cast(cast_slice::<T, [u8; 16]>(values)[half])),
                _ => cast(cast_slice::<T, [u8; 32]>(values)[half]),
            };
            _mm256_sign_epi16(values, _mm256_cvtepi8_epi16(cast(mask.as_chunks::<16>().0[half])))
        };
        let (first, second) = (active(0), active(1));
        sum = _mm256_add_epi32(sum, _mm256_madd_epi16(_mm256_add_epi16(first, second), _mm256_set1_epi16(1)));
        let both = _mm256_add_epi32(_mm256_madd_epi16(first, first), _mm256_madd_epi16(second, second));
        squares = _mm256_add_epi32(squares, both);
    }
    (cast::<_, [i32; 8]>(sum).iter().sum(), cast::<_, [u32; 8]>(squares).iter().sum())
}

/// One pass over the places for every eight counts.
#[inline]
#[target_feature(enable = "avx2")]
pub fn count_places(places: &[u8], counts: &mut [u64]) {
    for (first, counts) in (0..).step_by(8).zip(counts.chunks_mut(8)) {
        let mut found = [_mm256_setzero_si256(); 8];
        for &places in places.as_chunks::<32>().0 {
            let places = _mm256_sub_epi8(cast(places), _mm256_set1_epi8(first));
            for (place, found) in found.iter_mut().enumerate() {
                *found = _mm256_sub_epi8(*found, _mm256_cmpeq_epi8(places, _mm256_set1_epi8(place as i8)));
            }
        }
        for (count, found) in counts.iter_mut().zip(found) {
            let quarters: [u64; 4] = cast(_mm256_sad_epu8(found, _mm256_setzero_si256()));
            *count += quarters.iter().sum::<u64>();
        }
    }
}

/// The intrinsic that suits the width of `$lane`, which is at most four bytes.
macro_rules! for_width {
    ($lane:ty, [$one:ident, $two:ident, $four:ident]($($argument:expr),*)) => {
        match size_of::<$lane>() {
            1 => $one($($argument),*),
            2 => $two($($argument),*),
            _ => $four($($argument),*),
        }
    };
}

#[inline]
#[target_feature(enable = "avx2")]
fn splat<T: Lane>(value: T) -> __m256i {
    for_width!(T, [_mm256_set1_epi8, _mm256_set1_epi16, _mm256_set1_epi32](value.widen() as _))
}

#[inline]
#[target_feature(enable = "avx2")]
fn equal<T: Lane>(a: __m256i, b: __m256i) -> __m256i {
    for_width!(T, [_mm256_cmpeq_epi8, _mm256_cmpeq_epi16, _mm256_cmpeq_epi32](a, b))
}

/// The vectors are folded into one, and that into its first value.
#[inline]
#[target_feature(enable = "avx2")]
pub fn highest<T: Lane>(coded: &[T; 32], unranked: T, lowest: T) -> T {
    let max = |a, b| for_width!(T, [_mm256_max_epi8, _mm256_max_epi16, _mm256_max_epi32](a, b));
    let (unranked, lowest) = (splat(unranked), splat(lowest));
    let mut best = lowest;
    for &coded in cast_slice::<T, [u8; 32]>(coded) {
        let is_unranked = equal::<T>(cast(coded), _mm256_setzero_si256());
        best = max(best, _mm256_blendv_epi8(_mm256_xor_si256(cast(coded), unranked), lowest, is_unranked));
    }
    best = max(best, _mm256_permute2x128_si256::<1>(best, best));
    best = max(best, _mm256_srli_si256::<8>(best));
    best = max(best, _mm256_srli_si256::<4>(best));
    if size_of::<T>() <= 2 {
        best = max(best, _mm256_srli_si256::<2>(best));
    }
    if size_of::<T>() == 1 {
        best = max(best, _mm256_srli_si256::<1>(best));
    }
    T::wrap(_mm256_cvtsi256_si32(best).into())
}

#[inline]
#[target_feature(enable = "avx2,bmi2")]
pub fn matches<T: Lane>(values: &[T; 32], sought: T) -> u32 {
    let (first_bytes, mut found) = (u32::MAX / ((1 << size_of::<T>()) - 1), 0);
    for (place, &values) in cast_slice::<T, [u8; 32]>(values).iter().enumerate() {
        let bytes = _mm256_movemask_epi8(equal::<T>(cast(values), splat(sought))) as u32;
        found |=
            if size_of::<T>() == 1 { bytes } else { _pext_u32(bytes, first_bytes) << (place * 32 / size_of::<T>()) };
    }
    found
}

#[inline]
#[target_feature(enable = "bmi2")]
pub fn place_of_one(bits: u32, earlier: u32) -> u32 {
    _pdep_u32(1 << earlier, bits).trailing_zeros()
}

/// Eight lanes at a time, with no branch on the mask.
#[inline]
#[target_feature(enable = "avx2,popcnt")]
pub fn list(mask: &[i8], list: &mut [i16]) -> usize {
    let (mut found, mut start) = (0, _mm_setzero_si128());
    for &mask in mask.as_chunks::<32>().0 {
        let bits = _mm256_movemask_epi8(_mm256_slli_epi16::<7>(cast(mask)));
        let (room, mut used) = (&mut list[found..found + 32], 0);
        for pattern in bits.to_le_bytes() {
            let places: [i16; 8] = cast(_mm_add_epi16(cast(PLACES[usize::from(pattern)]), start));
            room[used..used + 8].copy_from_slice(&places);
            used += pattern.count_ones() as usize;
            start = _mm_add_epi16(start, _mm_set1_epi16(8));
        }
        found += used;
    }
    found
}

/// Two vectors of generators at a time: one alone would wait on its own results, and more would not fit the registers.
#[target_feature(enable = "avx2")]
pub fn fill(states: &mut [[u64; STREAMS]; 4], words: &mut [[u64; STREAMS]]) {
    let step = |state: &mut [__m256i; 4]| {
        let [a, b, c, d] = *state;
        let (ca, db, sum) = (_mm256_xor_si256(c, a), _mm256_xor_si256(d, b), _mm256_add_epi64(a, d));
        let rotated = _mm256_or_si256(_mm256_slli_epi64::<45>(db), _mm256_srli_epi64::<19>(db));
        let shifted = _mm256_xor_si256(ca, _mm256_slli_epi64::<17>(b));
        *state = [_mm256_xor_si256(a, db), _mm256_xor_si256(b, ca), shifted, rotated];
        _mm256_add_epi64(_mm256_or_si256(_mm256_slli_epi64::<23>(sum), _mm256_srli_epi64::<41>(sum)), a)
    };
    let mut vectors: [[__m256i; 4]; 4] = cast(*states);
    for half in 0..2 {
        let [a, b, c, d] = &mut vectors;
        let (i, j) = (2 * half, 2 * half + 1);
        let (mut first, mut second) = ([a[i], b[i], c[i], d[i]], [a[j], b[j], c[j], d[j]]);
        for row in words.iter_mut() {
            row.as_chunks_mut::<8>().0[half] = cast([step(&mut first), step(&mut second)]);
        }
        ([a[i], b[i], c[i], d[i]], [a[j], b[j], c[j], d[j]]) = (first, second);
    }
    *states = cast(vectors);
}
