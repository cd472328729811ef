//! The integer types that a column can be made of.

use bytemuck::Pod;
use num_traits::{AsPrimitive, ConstZero, PrimInt, WrappingAdd, WrappingMul, WrappingSub};

use crate::model::Range;

/// The size of a lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Width {
    I8,
    I16,
    I32,
    I64,
}

impl Width {
    /// The narrowest that holds `range`.
    pub fn of(range: Range) -> Self {
        [Self::I8, Self::I16, Self::I32].into_iter().find(|width| range.within(width.range())).unwrap_or(Self::I64)
    }

    /// The narrowest that holds an index in `range`. No table or array is too long for 32 bits.
    pub fn of_index(range: Range) -> Self {
        Self::of(range).min(Self::I32)
    }

    pub fn bytes(self) -> usize {
        1 << self as usize
    }

    pub fn range(self) -> Range {
        let high = i64::MAX >> (64 - 8 * self.bytes());
        Range::new(-high - 1, high)
    }
}

/// Evaluates `$body` with `$lane` as the type of a [`Width`].
macro_rules! by_width {
    ($width:expr, $lane:ident => $body:expr) => {
        by_width!($width, $lane => $body; I8 => i8, I16 => i16, I32 => i32, I64 => i64)
    };
    ($width:expr, $lane:ident => $body:expr; $($($name:ident)|+ => $integer:ty),*) => {
        match $width {
            $($($crate::simulate::lanes::Width::$name)|+ => {
                type $lane = $integer;
                $body
            })*
        }
    };
}
pub(crate) use by_width;

/// [`by_width`] for a [`Width::of_index`].
macro_rules! by_index_width {
    ($width:expr, $lane:ident => $body:expr) => {
        by_width!($width, $lane => $body; I8 => i8, I16 => i16, I32 | I64 => i32)
    };
}
pub(crate) use by_index_width;

/// One trial's value in a column. Arithmetic wraps: ranges keep it exact wherever the result is used.
pub trait Lane: Pod + Send + Sync + PrimInt + ConstZero + WrappingAdd + WrappingSub + WrappingMul + Into<i64> {
    fn wrap(value: i64) -> Self;

    #[inline(always)]
    fn widen(self) -> i64 {
        self.into()
    }
}

impl<T> Lane for T
where
    T: Pod + Send + Sync + PrimInt + ConstZero + WrappingAdd + WrappingSub + WrappingMul + Into<i64>,
    i64: AsPrimitive<T>,
{
    #[inline(always)]
    fn wrap(value: i64) -> Self {
        value.as_()
    }
}
