//! `[columns]`: what the columns of a user's table mean, and how to read cells as books print them.
//!
//! A table is read once for each set of rules that it meets, into new tables of plain entries, so the compiler knows
//! nothing of stat lines. A cell that cannot be read becomes an entry that fails whoever reaches it.
//!
//! 1. `rule` has the keys, and `plan` matches them to a table's columns.
//! 2. `text`, `form` and `reader` read one cell; `attacks` and `routine` read a row's attacks.
//! 3. `figures`, `abilities` and `fills` make `claims` on the attributes, and `likely` finds a column that was missed.
//! 4. `cache` keeps the outcome for every cell of the analysis.

mod abilities;
mod attacks;
mod cache;
mod claims;
mod faults;
mod figures;
mod fills;
mod form;
mod likely;
mod plan;
mod reader;
mod routine;
mod rule;
mod text;

pub(super) use cache::{ReadTables, TableUse};
pub use fills::Fills;
pub(super) use rule::ColumnRule;
pub(super) use text::{ability_name, list_items};
