//! The few loops that the compiler does not vectorise well unaided. Each is written plainly, which is what it means,
//! and again for some of AVX2, AVX-512 and WebAssembly.

use std::hint::select_unpredictable;

use super::{Cpu, Lane};

/// Returns the result of the function of this name in `avx2`, if the processor can run it.
macro_rules! prefer_avx2 {
    ($cpu:expr, $name:ident($($argument:expr),*)) => {
        #[cfg(target_arch = "x86_64")]
        if $cpu.avx2 {
            // SAFETY: the processor has the features that those functions are compiled for.
            return unsafe { super::avx2::$name($($argument),*) };
        }
    };
}

/// The same for `avx512`.
macro_rules! prefer_avx512 {
    ($cpu:expr, $name:ident($($argument:expr),*)) => {
        #[cfg(target_arch = "x86_64")]
        if $cpu.avx512 {
            // SAFETY: as above.
            return unsafe { super::avx512::$name($($argument),*) };
        }
    };
}

/// The same for `simd128`, in a build that has those instructions.
macro_rules! prefer_simd128 {
    ($name:ident($($argument:expr),*)) => {
        #[cfg(target_feature = "simd128")]
        if cfg!(target_feature = "simd128") {
            return super::simd128::$name($($argument),*);
        }
    };
}

#[inline(always)]
fn high_half(a: u16, b: u16) -> u16 {
    ((u32::from(a) * u32::from(b)) >> 16) as u16
}

impl Cpu {
    /// Looks bytes up in a table of at most 128, given in rows. An index outside it gives a meaningless byte.
    #[inline(always)]
    pub fn look_up_bytes(self, table: &[[i8; 16]], indices: &[i8], out: &mut [i8]) {
        prefer_avx2!(self, look_up_bytes(table, indices, out));
        prefer_simd128!(look_up_bytes(table, indices, out));
        for (out, &index) in out.iter_mut().zip(indices) {
            *out = table.as_flattened().get(index as usize).copied().unwrap_or(0);
        }
    }

    /// Whether every draw, multiplied by `outcomes`, has a low half of at least `threshold`.
    #[inline(always)]
    pub fn are_fair(self, draws: &[u16; 16], outcomes: u16, threshold: u16) -> bool {
        prefer_simd128!(are_fair(draws, outcomes, threshold));
        draws.iter().fold(true, |fair, draw| fair & (draw.wrapping_mul(outcomes) >= threshold))
    }

    /// [`Self::are_fair`] for 32-bit draws.
    #[inline(always)]
    pub fn are_fair_large(self, draws: &[u32; 8], outcomes: u32, threshold: u32) -> bool {
        prefer_simd128!(are_fair_large(draws, outcomes, threshold));
        draws.iter().fold(true, |fair, draw| fair & (draw.wrapping_mul(outcomes) >= threshold))
    }

    /// The face that each draw shows, once it has been multiplied by `taken`.
    #[inline(always)]
    pub fn faces<T: Lane>(self, draws: &[u16], taken: u16, sides: u16, out: &mut [T]) {
        if size_of::<T>() == 1 {
            prefer_avx512!(self, faces(draws, taken, sides, out));
        }
        if size_of::<T>() <= 2 {
            prefer_avx2!(self, faces(draws, taken, sides, out));
            prefer_simd128!(faces(draws, taken, sides, out));
        }
        for (out, draw) in out.iter_mut().zip(draws) {
            *out = T::wrap(i64::from(high_half(draw.wrapping_mul(taken), sides)) + 1);
        }
    }

    /// The face that each draw shows on a die of its own `sides`, and whether that of any active lane may be unfair.
    #[inline(always)]
    pub fn varied_faces<T: Lane, const N: usize>(
        self,
        draws: &[u16; N],
        sides: &[T; N],
        mask: &[i8; N],
        out: &mut [T; N],
    ) -> bool {
        if size_of::<T>() <= 2 {
            prefer_simd128!(varied_faces(draws, sides, mask, out));
        }
        // The threshold is below the number of sides, so it seldom needs working out.
        let mut doubtful = 0;
        for lane in 0..N {
            let sides = sides[lane].widen() as u16;
            out[lane] = T::wrap(high_half(draws[lane], sides).wrapping_add(1).into());
            doubtful |= -i8::from(draws[lane].wrapping_mul(sides) < sides) & mask[lane];
        }
        doubtful != 0
    }

    /// [`Self::faces`] for 32-bit draws.
    #[inline(always)]
    pub fn large_faces(self, draws: &[u32], taken: u32, sides: u32, out: &mut [i32]) {
        prefer_avx2!(self, large_faces(draws, taken, sides, out));
        prefer_simd128!(large_faces(draws, taken, sides, out));
        for (out, draw) in out.iter_mut().zip(draws) {
            *out = ((u64::from(draw.wrapping_mul(taken)) * u64::from(sides)) >> 32) as i32 + 1;
        }
    }

    /// Adds to each of `counts` the number of `places` that name it.
    #[inline(always)]
    pub fn count_places(self, places: &[u8], counts: &mut [u64]) {
        prefer_avx2!(self, count_places(places, counts));
        prefer_simd128!(count_places(places, counts));
        for &place in places {
            if let Some(count) = counts.get_mut(usize::from(place)) {
                *count += 1;
            }
        }
    }

    /// The sum of the active lanes, and of their squares. None is beyond ±2047.
    #[inline(always)]
    pub fn small_sums<T: Lane>(self, values: &[T], mask: &[i8]) -> (i32, u32) {
        if size_of::<T>() <= 2 {
            prefer_avx2!(self, small_sums(values, mask));
            prefer_simd128!(small_sums(values, mask));
        }
        let (mut sum, mut squares) = (0i32, 0u32);
        for lane in 0..mask.len() {
            let value = i32::from(select_unpredictable(mask[lane] != 0, values[lane], T::ZERO).widen() as i16);
            (sum, squares) = (sum.wrapping_add(value), squares.wrapping_add(value.wrapping_mul(value) as u32));
        }
        (sum, squares)
    }

    /// The same for lanes that are not beyond ±2²⁶.
    #[inline(always)]
    pub fn medium_sums<T: Lane>(self, values: &[T], mask: &[i8]) -> (i64, u128) {
        if size_of::<T>() >= 4 {
            prefer_simd128!(large_sums(values, mask));
        }
        let (mut sum, mut squares) = (0i64, 0i64);
        for lane in 0..mask.len() {
            let value = i64::from(values[lane].widen() as i32 & i32::from(-mask[lane]));
            (sum, squares) = (sum.wrapping_add(value), squares.wrapping_add(value * value));
        }
        (sum, squares as u128)
    }

    /// The same for lanes that are not beyond ±2⁵².
    #[inline(always)]
    pub fn large_sums<T: Lane>(self, values: &[T], mask: &[i8]) -> (i64, u128) {
        if size_of::<T>() >= 4 {
            prefer_simd128!(large_sums(values, mask));
        }
        // A magnitude is cut into halves of 26 bits, whose products are summed apart.
        let (mut sum, mut highs, mut mixed, mut lows) = (0i64, 0u64, 0u64, 0u64);
        for lane in 0..mask.len() {
            let value = select_unpredictable(mask[lane] != 0, values[lane], T::ZERO).widen();
            let (high, low) = (u64::from((value.unsigned_abs() >> 26) as u32), value.unsigned_abs() & ((1 << 26) - 1));
            (sum, highs) = (sum.wrapping_add(value), highs.wrapping_add(high * high));
            (mixed, lows) = (mixed.wrapping_add(high * low), lows.wrapping_add(low * low));
        }
        (sum, (u128::from(highs) << 52) + (u128::from(mixed) << 27) + u128::from(lows))
    }

    /// The highest of some values that are each XORed with `unranked`, leaving out that value, and at least `lowest`.
    #[inline(always)]
    pub fn highest<T: Lane>(self, coded: &[T; 32], unranked: T, lowest: T) -> T {
        if size_of::<T>() <= 4 {
            prefer_avx2!(self, highest(coded, unranked, lowest));
        }
        coded.iter().map(|&it| if it == T::ZERO { lowest } else { it ^ unranked }).fold(lowest, T::max)
    }

    /// A bit for each value, which is set if it is `sought`.
    #[inline(always)]
    pub fn matches<T: Lane>(self, values: &[T; 32], sought: T) -> u32 {
        if size_of::<T>() <= 4 {
            prefer_avx2!(self, matches(values, sought));
        }
        (0..32).map(|place| u32::from(values[place] == sought) << place).sum()
    }

    /// The place of the set bit that has `earlier` others below it, of which there are fewer than 32.
    #[inline(always)]
    pub fn place_of_one(self, bits: u32, earlier: u32) -> u32 {
        prefer_avx2!(self, place_of_one(bits, earlier));
        (0..earlier).fold(bits, |bits, _| bits & bits.wrapping_sub(1)).trailing_zeros()
    }

    /// Writes the lanes that are set in `mask` to the front of `list`, and returns their number.
    #[inline(always)]
    pub fn list(self, mask: &[i8], list: &mut [i16]) -> usize {
        prefer_avx512!(self, list(mask, list));
        prefer_avx2!(self, list(mask, list));
        prefer_simd128!(list(mask, list));
        let mut found = 0;
        for (lane, &set) in mask.iter().enumerate() {
            list[found] = lane as i16;
            found += set as usize;
        }
        found
    }
}
