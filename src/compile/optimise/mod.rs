//! Passes over a finished model. None changes any distribution.

mod dead;
mod footprint;
mod merge;
mod passes;
mod renumber;
mod sink;
mod spill;

pub use footprint::Footprint;
pub use passes::{optimise, settle, tidy};
pub use spill::across_choices;
