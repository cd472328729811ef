//! Writing model code for values that the compiler already has. Nothing here reads an expression.

mod arithmetic;
mod builder;
mod control;
mod convert;
mod emitter;
mod entries;
mod mixed;
mod narration;
mod pools;
mod select;
mod sorted;
mod traps;
mod words;

pub use builder::{BlockKind, Builder, FALSE, Scratch, TRUE, gaps_filled};
pub use control::Emits;
pub use emitter::{Emitter, Narration};
pub use entries::Need;
pub use narration::{Phrase, card_names};
pub use pools::Showing;
pub use traps::{Pending, Sprung, certain_failure};
pub use words::joined;
