//! The columns of the tables that axes run through, which a scatter may be set against.

use rustc_hash::FxHashMap;

use super::{Axis, Content, Scenario, rows::Rows};
use crate::{presentation::CaseColumn, statistics::to_float};

impl Scenario {
    pub(crate) fn case_columns(&self) -> Vec<CaseColumn> {
        let with_rows =
            self.axes.iter().enumerate().filter_map(|(place, axis)| Some((place, axis, axis.rows.as_ref()?)));
        with_rows.flat_map(|(place, axis, rows)| columns(place, axis, rows)).collect()
    }
}

fn columns(place: usize, axis: &Axis, Rows { table, column: keys, .. }: &Rows) -> Vec<CaseColumn> {
    let mut rows = FxHashMap::<_, Vec<_>>::default();
    for row in (0..table.row_count()).filter(|&row| !matches!(table.entry(row, *keys).content, Content::Empty)) {
        rows.entry(table.words(*keys)[table.entry(row, *keys).word].to_string()).or_default().push(row);
    }
    let column = |column: usize| {
        let number = |row: &usize| match table.entry(*row, column) {
            entry if entry.refusal.is_some() => None,
            entry => {
                if let Content::Number(number) = entry.content {
                    Some(to_float(number))
                } else {
                    None
                }
            }
        };
        // A case that has several rows has a number only if they agree.
        let of_case = |label: &String| rows.get(label)?.iter().map(number).reduce(|a, b| a.filter(|_| a == b))?;
        CaseColumn {
            axis: place,
            header: table.headers()[column].to_string(),
            numbers: axis.labels.iter().map(of_case).collect(),
        }
    };
    (0..table.headers().len()).map(column).collect()
}
