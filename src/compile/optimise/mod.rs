//! Passes over a finished model. None changes any distribution.

mod dead;
mod footprint;
mod merge;
mod passes;
mod renumber;
mod sink;
mod spill;

pub use passes::optimise;
pub use spill::across_choices;
