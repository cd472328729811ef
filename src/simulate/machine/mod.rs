//! The column machine. Each kernel applies one operation to hundreds of trials, one to a lane, in a loop that the
//! compiler vectorises.
//!
//! A kernel computes in every lane, so idle lanes hold meaningless values. Only stores, tallies and errors heed the
//! mask, and no kernel may panic or loop whatever a lane holds.

// Kernels walk several columns by one index, which is also the form that vectorises most surely.
#![allow(clippy::needless_range_loop)]

/// A [`Kernel`] that runs `$body` on the frame, and then goes on to the next unless `$body` returns another [`Flow`].
/// One that names the type of its lanes may get wider vectors.
macro_rules! kernel {
    ($cpu:expr, |$frame:ident| $body:block) => {
        kernel!($cpu, i64, |$frame| $body)
    };
    ($cpu:expr, $lane:ty, |$frame:ident| $body:block) => {
        $cpu.compile_for::<$lane, _, _>(
            #[inline(always)]
            move |$frame: &mut $crate::simulate::machine::Frame| {
                $body;
                $crate::simulate::machine::Flow::Next
            },
        )
    };
}

pub mod arithmetic;
pub mod arrays;
pub mod control;
pub mod dice;
mod frame;
pub mod ladders;
pub mod packing;
pub mod queue;
pub mod searches;
mod stock;

pub use frame::{Code, Flow, Frame, Halt, Kernel};
pub use stock::{Randomness, Sharing};
