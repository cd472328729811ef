//! Tables of rules, from CSV to look-ups.

mod dice;
mod doubts;
mod entry;
mod fractions;
mod keys;
mod lookup;
mod memo;
mod numbers;
mod records;
mod refill;
mod shapes;
mod sheet;
mod slashes;

pub use dice::{DiceEntry, PlainDice};
pub(super) use doubts::column_key;
pub(super) use entry::has_die;
pub use entry::{Content, Entry};
pub use keys::Key;
pub use lookup::{Miss, Table};
pub use memo::Memo;
pub(super) use numbers::NumberStyle;
pub(super) use refill::Filling;
pub(super) use sheet::{is_total, read_printed};
