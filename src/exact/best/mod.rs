//! Best play: the way of making a model's choices that is best for one measure.
//!
//! `score` restates the model as a chain that ends with that measure's value. Its whole graph is explored, with an edge
//! for each option. `situations` joins the states that a chooser cannot tell apart, and `markov` picks the edges.

mod score;
mod situations;
mod solve;

pub use solve::{BestPlay, best_play};
