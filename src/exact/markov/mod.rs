//! Absorbing Markov chains, as plain graphs: where they end up (`absorb`), where they are after each step
//! (`transient`), and which edges are best where some can be chosen (`decide`). Nothing here knows what a state stands for.

mod absorb;
mod component;
mod components;
mod decide;
mod graph;
#[cfg(test)]
mod tests;
mod transient;

pub use absorb::{Moments, Visits, absorb};
pub use decide::{Process, Stakes};
pub use graph::{Graph, Odds, Stage, State};
pub use transient::{Expand, Transient};
