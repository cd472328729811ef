//! The phases of a trial: a roll, a repeat or a fight, and then its measures.

mod backlog;
mod effects;
mod events;
mod fight;
mod measures;
mod phases;
mod repeat;

pub use measures::Reading;
pub use phases::{Phases, lay_out};
