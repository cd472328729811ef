//! Passes over a finished model. None changes any distribution.

mod dead;
mod merge;
mod passes;
mod renumber;
mod sink;
mod summary;

pub use passes::optimise;
