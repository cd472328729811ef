//! `[columns]`: what the columns of a user's table mean, and how to read cells as books print them.
//!
//! A table is read once for each set of rules that it meets, into new tables of plain entries, so the compiler knows
//! nothing of stat lines. A cell that cannot be read becomes an entry that fails whoever reaches it.
//!
//! `rule` has the keys, and `plan` matches them to a table's columns. `text`, `form`, `reader` and `routine` read one
//! cell. `fills` puts together what `from` gives each attribute, and `cache` keeps that for every cell of the analysis.

mod cache;
mod faults;
mod fills;
mod form;
mod plan;
mod reader;
mod routine;
mod rule;
mod text;

pub(super) use cache::{ReadTables, TableUse};
pub use fills::Fills;
pub(super) use rule::ColumnRule;
pub(super) use text::{ability_name, list_items};
