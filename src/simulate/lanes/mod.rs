//! Columns of narrow integers, one trial to a lane, and what the processor can do with them.

// Loops walk several columns by one index, which is also the form that vectorises most surely.
#![allow(clippy::needless_range_loop)]

mod columns;
mod cpu;
mod lane;
pub mod mask;
mod tuned;

pub(super) use columns::with_inputs;
pub use columns::{ArrayLayout, Columns, GROUP, Input, MOST_LANES, Slot, stride};
pub use cpu::Cpu;
pub use lane::{Lane, Width};
pub(super) use lane::{by_index_width, by_width};
pub use tuned::high_half;
