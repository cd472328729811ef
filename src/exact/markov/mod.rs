//! Absorbing Markov chains, as plain graphs: where they end up (`absorb`), and where they are after each step
//! (`transient`). Nothing here knows what a state stands for.

mod absorb;
mod component;
mod graph;
#[cfg(test)]
mod tests;
mod transient;

pub use absorb::{Moments, absorb};
pub use graph::{Graph, Stage, State};
pub use transient::{Expand, Transient};
