//! Columns of narrow integers, one trial to a lane, and what the processor can do with them.

// Loops walk several columns by one index, which is also the form that vectorises most surely.
#![allow(clippy::needless_range_loop)]

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod columns;
mod cpu;
mod lane;
pub mod mask;
#[cfg(any(target_arch = "x86_64", target_feature = "simd128"))]
mod places;
#[cfg(target_feature = "simd128")]
mod simd128;
#[cfg(not(target_feature = "simd128"))]
mod streams;
mod tuned;

pub(super) use columns::with_inputs;
pub use columns::{ArrayLayout, Columns, GROUP, Input, MOST_LANES, Slot, stride};
pub use cpu::Cpu;
pub use lane::{Lane, Width};
pub(super) use lane::{by_index_width, by_width};
#[cfg(target_feature = "simd128")]
pub use simd128::Streams;
#[cfg(not(target_feature = "simd128"))]
pub use streams::Streams;

/// How many generators [`Streams`] has.
pub const STREAMS: usize = 16;
