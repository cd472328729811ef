//! Passes over a finished model. None changes any distribution.

mod dead;
mod footprint;
mod merge;
mod passes;
mod renumber;
mod sink;

pub use passes::optimise;
