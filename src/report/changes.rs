//! Saying which controls were set to other values than the analysis was written for.

use super::{Csv, File};
use crate::results::{Change, Results};

/// The name of the file that lists them. It is there only if there are some.
pub const CHANGES_FILE: &str = "results.set.csv";

pub(super) fn file(results: &Results) -> Option<File> {
    let mut csv = Csv::for_programs(["control", "value", "default"]);
    results.changes.iter().for_each(|it| csv.row([&it.name, &it.value, &it.default], None::<&str>));
    (!results.changes.is_empty()).then(|| File { name: CHANGES_FILE.into(), bytes: csv.into_bytes() })
}

/// For a table or chart, which may be copied away from its page.
pub(super) fn captions(results: &Results) -> impl Iterator<Item = String> {
    results.changes.iter().map(|change| format!("{}.", stated(change)))
}

/// For directly under the analysis's title.
pub fn changes_notice(changes: &[Change]) -> Option<String> {
    let each = changes.iter().map(|change| format!("{} (was {}). ", stated(change), change.default));
    (!changes.is_empty())
        .then(|| format!("{}The author's own words are about the original values.", String::from_iter(each)))
}

fn stated(Change { label, value, .. }: &Change) -> String {
    format!("{label}{} {value}", if label.ends_with(['?', ':']) { "" } else { ":" })
}
