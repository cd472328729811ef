//! Names for advice to suggest.

use crate::scenario::Cell;

/// `wanted`, with a number after it if the cell already has that name.
pub fn free_name(cell: &Cell, wanted: &str) -> String {
    let is_taken = |name: &str| cell.definitions.contains_key(name) || cell.state.contains_key(name);
    let numbered = (2..).map(|number| format!("{wanted}_{number}"));
    [wanted.to_owned()].into_iter().chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}
