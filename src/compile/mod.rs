//! One cell to one model: definitions are written out, fractions and words become whole numbers, and a fight
//! becomes plain loops and stores.
//!
//! `trial` lays out the phases and events, and asks `evaluate` for the value of each expression in them. That keeps
//! what lasts in the `store`, tells `slips` what each value relied on, and writes its code through `emit`.

mod emit;
mod evaluate;
mod hasten;
mod legend;
mod optimise;
mod passes;
mod play;
pub mod script;
mod sift;
mod slips;
mod store;
mod trial;
mod usage;
mod value;

pub use legend::{Label, Legend, Prominence};
pub use passes::{Compiled, Options, compile, compile_to_simulate};
pub use play::{play, play_aloud};
pub use sift::{Rows, needed_columns};
pub use slips::{Doubt, WordComparison, check_words};
pub use trial::Reading;
pub use usage::Usage;
pub use value::Mixed;
