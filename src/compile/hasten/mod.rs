//! Passes that rearrange a fight's steps for the simulator, whose trials run side by side. None changes any distribution.

pub mod census;
mod copy;
mod passes;
mod rankings;
mod volleys;

pub use passes::hastened;
