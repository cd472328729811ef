//! Tables of rules, from CSV to look-ups.

mod doubts;
mod entry;
mod keys;
mod lookup;
mod numbers;
mod records;
mod sheet;
mod slashes;

pub use entry::{Content, Entry};
pub use keys::Key;
pub use lookup::{Miss, Table};
pub(super) use sheet::read_printed;
