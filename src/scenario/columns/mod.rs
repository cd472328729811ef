//! `[columns]`: what the columns of a user's table mean, and how to read cells as books print them.
//!
//! A table is read once for each set of rules that it meets, into new tables of plain entries, so the compiler knows
//! nothing of stat lines. A cell that cannot be read becomes an entry that fails whoever reaches it.
//!
//! 1. `rule` has the keys, and `plan` matches them to a table's columns.
//! 2. `text`, `form` and `reader` read one cell; `counts`, `blows`, `attacks` and `routine` read a row's attacks.
//! 3. `figures`, `routines`, `abilities` and `fills` make `claims` on the attributes.
//!    `likely` finds a column that was missed, and `scales` one whose numbers are on another scale.
//!    `gaps` finds what a row does not say, and `asides` the rows that describe nobody.
//! 4. `cache` keeps the outcome for every cell of the analysis.

mod abilities;
mod asides;
mod attacks;
mod blows;
mod cache;
mod claims;
mod counts;
mod faults;
mod figures;
mod fills;
mod form;
mod gaps;
mod likely;
mod plan;
mod reader;
mod routine;
mod routines;
mod rule;
mod scales;
mod text;

pub(super) use cache::{ReadTables, TableUse};
pub use fills::Fills;
pub(super) use rule::ColumnRule;
pub(super) use text::{ability_name, list_items};
