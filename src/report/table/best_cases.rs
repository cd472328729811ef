//! Tables of best cases, whose entries name cases.

use super::Pivot;
use crate::{
    derived::Leaders,
    report::{
        Csv,
        grid::Grid,
        notation::{Medium, Notation},
        words,
    },
};

/// For each best case of a grid that has them, how the figure that it achieves is written.
pub fn notations(grid: &Grid) -> Option<Vec<Notation>> {
    let mut figures = vec![Vec::new(); grid.view.subjects.len()];
    grid.leaders.iter().for_each(|(&index, leaders)| figures[grid.subject_at(index)].push(leaders.figure()));
    let measures = grid.subjects().map(|subject| &grid.figures.plan.subjects[subject.measure]);
    let each = measures.zip(&figures).map(|(measure, figures)| Notation::new(grid, measure, figures, Medium::Table));
    (!grid.leaders.is_empty()).then(|| each.collect())
}

impl Pivot<'_> {
    /// Such as `8 (≈51.4%), or 7 or 9`.
    pub(super) fn leaders_field(&self, index: usize, leaders: &Leaders) -> String {
        let (best, others) = words::leaders(&self.grid, index, leaders);
        format!("{best} ({}){}", self.notation(index).text(leaders.figure()), words::around(", or ", &others, ""))
    }

    pub(super) fn leaders_csv(&self) -> Vec<u8> {
        let headings = self.columns.entries.iter().map(|column| self.column_heading(column));
        let headings =
            headings.flat_map(|heading| ["", " (figure)", " (or)"].map(|ending| format!("{heading}{ending}")));
        let has_engine = self.grid.leaders.values().any(|leaders| leaders.is_estimated);
        let engine = has_engine.then(|| "engine".to_owned());
        let mut csv = Csv::for_people(self.rows.titles.iter().cloned().chain(headings).chain(engine));
        for row in &self.rows.entries {
            let (mut fields, mut engines) = (Vec::new(), Vec::new());
            for index in self.columns.entries.iter().map(|column| row.offset + column.offset) {
                let own = self.grid.leaders.get(&index).map(|leaders| {
                    let (titles, figure) = (words::case_titles(&self.grid, index), leaders.figure());
                    let names: Vec<_> = leaders.cases.iter().map(|&case| titles[case].as_str()).collect();
                    engines.push(words::engine(figure));
                    [
                        csv.text(names[0]),
                        self.notation(index).computable(figure.value),
                        csv.text(&names[1..].join("; ")),
                    ]
                });
                fields.extend(own.unwrap_or_default());
            }
            csv.row(&row.labels, fields.into_iter().chain(has_engine.then(|| words::engines(engines).into())));
        }
        csv.into_bytes()
    }
}
