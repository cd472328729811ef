//! The phases of a trial: a roll, a repeat or a fight, and then its measures.

mod effects;
mod fight;
mod measures;
mod phases;

pub use measures::Reading;
pub use phases::{Phases, lay_out};
