//! Rows that describe nobody: totals, averages and the headings of sections.

use std::sync::Arc;

use super::{
    faults::Faults,
    text::{is_nothing, plain},
};
use crate::{
    diagnostic::Diagnostic,
    scenario::{Table, table::is_total},
};

/// For each row that is one, the fault for whoever comes from it. `key` is the column of names.
pub(super) fn asides(table: &Table, key: usize, is_from_a_book: bool) -> Vec<Option<Arc<Diagnostic>>> {
    let (faults, rows, columns) = (Faults { table }, table.row_count(), table.headers().len());
    let names = |row| [0, key].map(|column| plain(table.text(row, column)));
    let is_sum = |row| {
        let is_subtotal = |name: &str| name.replace(['-', ' '], "").contains("subtotal");
        let ends_with_total = |name: &str| is_from_a_book && name.rsplit(' ').next().is_some_and(is_total);
        names(row).iter().any(|name| is_total(name) || is_subtotal(name) || ends_with_total(name))
    };
    let is_mean = |row| names(row).iter().any(|it| ["average", "averages", "avg", "mean", "median"].contains(&&**it));
    let foot = (0..rows).rfind(|&row| !is_sum(row) && !is_mean(row)).map_or(rows, |last| last + 1);
    let aside = |row| {
        let filled = || (0..columns).filter(move |&column| !table.text(row, column).is_empty());
        // Between `Weak` and `Strong`, a full row called `Average` is somebody.
        let sums_up = || row >= foot || (0..columns).any(|column| is_nothing(table.text(row, column)));
        if row > 0 && (is_sum(row) || is_from_a_book && is_mean(row) && sums_up()) {
            return Some(faults.total(row));
        }
        let is_heading = is_from_a_book && columns > 2 && filled().count() == 1;
        filled().next().filter(|_| is_heading).map(|column| faults.section(row, column))
    };
    (0..rows).map(aside).collect()
}
