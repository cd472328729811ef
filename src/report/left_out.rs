//! The rows of tables that axes leave out, by name.

use super::{Csv, File, words::some_listed};
use crate::results::Results;

const STEM: &str = "results.left-out";

pub(super) fn file(results: &Results) -> Option<File> {
    let mut csv = Csv::for_programs(["axis", "row", "reason"]);
    results.left_out.iter().for_each(|row| csv.row([&row.axis, &row.label, &row.reason], None::<&str>));
    (!results.left_out.is_empty()).then(|| File::new(STEM, "csv", csv.into_bytes()))
}

/// For under a table or chart: the rows that its reader would expect, and that its author did not pick out.
pub(super) fn caption(results: &Results) -> Option<String> {
    const MOST_NAMES: usize = 5;
    let names: Vec<_> = results.left_out.iter().filter(|row| row.is_faulty).map(|row| row.label.clone()).collect();
    (!names.is_empty()).then(|| format!("Left out: {}.", some_listed(names, MOST_NAMES)))
}

/// For the summary of a run: a line for each reason.
pub fn rows_left_out(results: &Results) -> Vec<String> {
    const MOST_NAMES: usize = 8;
    const MOST_REASONS: usize = 10;
    let mut reasons = indexmap::IndexMap::<_, Vec<_>>::new();
    results
        .left_out
        .iter()
        .for_each(|row| reasons.entry((&row.axis, &row.reason)).or_default().push(row.label.clone()));
    let is_cut = reasons.len() > MOST_REASONS || reasons.values().any(|names| names.len() > MOST_NAMES);
    let line = |((axis, reason), names)| format!("Left out of {axis}: {} ({reason}).", some_listed(names, MOST_NAMES));
    let rest = is_cut.then(|| format!("All {} rows that were left out are in {STEM}.csv.", results.left_out.len()));
    reasons.into_iter().take(MOST_REASONS).map(line).chain(rest).collect()
}
