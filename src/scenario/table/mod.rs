//! Tables of rules, from CSV to look-ups.

mod doubts;
mod entry;
mod grid;
mod keys;
mod lookup;
mod numbers;
mod records;
mod slashes;

pub use entry::{Content, Entry};
pub(super) use grid::read_printed;
pub use keys::Key;
pub use lookup::{Miss, Table};
