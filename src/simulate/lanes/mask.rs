//! Masks: byte columns that are 1 in the lanes where a statement runs, and 0 in the rest.

use bytemuck::cast_slice;

use super::GROUP;

/// Whether any lane is set.
#[inline(always)]
pub fn any(mask: &[i8]) -> bool {
    for group in cast_slice::<i8, u64>(mask).as_chunks::<{ GROUP / 8 }>().0 {
        if group.iter().fold(0, |all, word| all | word) != 0 {
            return true;
        }
    }
    false
}

/// How many lanes are set.
#[inline(always)]
pub fn count(mask: &[i8]) -> usize {
    count_both(mask, mask)
}

/// How many of the lanes that are set hold a true value.
#[inline(always)]
pub fn count_both(truths: &[i8], mask: &[i8]) -> usize {
    let words = cast_slice::<i8, u64>(truths).iter().zip(cast_slice::<i8, u64>(mask));
    let by_byte = words.fold(0, |sum: u64, (truths, mask)| sum.wrapping_add(truths & mask));
    by_byte.to_ne_bytes().iter().map(|&byte| usize::from(byte)).sum()
}

/// The first lane that is set.
pub fn first(mask: &[i8]) -> usize {
    mask.iter().position(|&set| set != 0).unwrap_or(0)
}

/// The lanes that are set, where they are few.
#[inline(always)]
pub fn lanes_of_group(mask: &[i8; GROUP]) -> impl Iterator<Item = usize> {
    /// Multiplying by this brings the low bits of eight bytes together in the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let words = bytemuck::cast::<_, [u64; GROUP / 8]>(*mask);
    let mut bits = u128::from_le_bytes(words.map(|word| (u64::from_le(word).wrapping_mul(GATHER) >> 56) as u8));
    std::iter::from_fn(move || {
        let lane = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lane
    })
}
