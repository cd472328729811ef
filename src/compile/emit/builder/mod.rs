//! Writes model code, simplifying it on the way.
//!
//! Code goes into the top of a stack of open blocks. Before an operation is written it is folded by constants,
//! ranges and identities, and looked for among those already written, so that a caller may ask for whatever
//! is convenient and trust that a rule which does nothing leaves nothing behind.

mod choices;
mod code;
mod guards;
mod identities;
mod lookups;
mod open_block;
mod tabulate;

pub use code::{Builder, FALSE, Scratch, TRUE};
pub use lookups::gaps_filled;
pub use open_block::BlockKind;
