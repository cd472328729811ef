//! Pivot tables.

mod best_cases;
mod formats;
mod published;

pub use formats::{padded, widths};
pub use published::compare_with_published;
use serde::{Deserialize, Serialize};

use super::{
    Csv, File,
    grid::{Band, BandEntry, Grid, MOST_OUTCOMES, Purpose},
    notation::{ABOUT, Medium, Notation},
    number, words,
};
use crate::{
    derived::Figures,
    diagnostic::Result,
    presentation::{Dimension, Format, TablePlan},
};

/// A table as readers see it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TextTable {
    /// The name of its CSV file, without the ending.
    pub name: String,
    pub title: String,
    pub header: Vec<String>,
    /// How many columns, from the left, hold labels rather than figures.
    pub label_columns: usize,
    pub rows: Vec<Vec<String>>,
    pub notes: Vec<String>,
}

struct Pivot<'a> {
    plan: &'a TablePlan,
    grid: Grid<'a>,
    rows: Band,
    columns: Band,
    notations: Vec<Notation>,
}

/// A table and its files.
pub fn tabulate(figures: &Figures, plan: &TablePlan) -> Result<(TextTable, Vec<File>)> {
    let grid = Grid::new(figures, &plan.view, Purpose::List(MOST_OUTCOMES))?;
    let (mut rows, columns) = (grid.band(&plan.rows), grid.band(&plan.columns));
    if let Some(sort) = plan.sort {
        rows.sort(sort, |row| grid.rank(row.offset));
    }
    let notations = best_cases::notations(&grid).unwrap_or_else(|| Notation::for_grid(&grid, Medium::Table));
    let pivot = Pivot { plan, notations, grid, rows, columns };
    let table = pivot.table();
    let files = vec![
        File::new(&plan.name, "csv", if pivot.grid.leaders.is_empty() { pivot.csv() } else { pivot.leaders_csv() }),
        File::new(&plan.name, "md", table.markdown()),
        File::new(&plan.name, "html", table.html()),
        File::new(&plan.name, "bbcode", table.bbcode()),
    ];
    Ok((table, files))
}

impl Pivot<'_> {
    fn column_heading(&self, column: &BandEntry) -> String {
        match words::quantity(&self.grid) {
            _ if !column.labels.is_empty() => column.label(),
            quantity if self.grid.by_member().is_some() => quantity,
            _ if self.plan.rows.contains(&Dimension::Measure) && self.grid.view.show.is_none() => "Value".into(),
            quantity => quantity,
        }
    }

    fn notation(&self, index: usize) -> &Notation {
        &self.notations[self.grid.subject_at(index)]
    }

    fn table(&self) -> TextTable {
        let mut header = self.rows.titles.clone();
        let is_bare = self.columns.needs_title();
        match header.last_mut() {
            Some(corner) if is_bare => *corner = format!("{corner} ↓ {} →", self.columns.title()),
            _ => {}
        }
        let heading = |column: &BandEntry| {
            if is_bare && self.rows.titles.is_empty() {
                self.columns.named(column)
            } else {
                self.column_heading(column)
            }
        };
        header.extend(self.columns.entries.iter().map(heading));
        let field = |index: usize| {
            let (notation, value) = (self.notation(index), self.grid.values[index]);
            if let Some(fraction) = self.grid.fraction(index) {
                return notation.fraction(fraction);
            }
            if let Some(leaders) = self.grid.leaders.get(&index) {
                return self.leaders_field(index, leaders);
            }
            let Some(value) = value else { return words::empty(&self.grid, index) };
            match self.plan.intervals.then(|| notation.interval(value)).flatten() {
                Some(interval) => format!("{} ({interval})", notation.text(value)),
                None => notation.text(value),
            }
        };
        let row = |row: &BandEntry| {
            let fields = self.columns.entries.iter().map(|column| field(row.offset + column.offset));
            row.labels.iter().cloned().chain(fields).collect()
        };
        TextTable {
            name: self.plan.name.clone(),
            title: self.plan.title.clone().unwrap_or_else(|| words::heading(&self.grid)),
            header,
            label_columns: self.rows.titles.len(),
            rows: self.rows.entries.iter().map(row).collect(),
            notes: self.notes(),
        }
    }

    fn notes(&self) -> Vec<String> {
        let mut notes = words::context(&self.grid, &[&self.plan.rows[..], &self.plan.columns].concat());
        let lacks_fractions = words::no_fractions(&self.grid);
        let has_decimals = self.plan.view.format != Some(Format::Fraction) || lacks_fractions.is_some();
        notes.extend(lacks_fractions);
        if has_decimals && self.notations.iter().any(|notation| notation.is_points) {
            notes.push("pp: percentage points.".into());
        }
        notes.extend(self.grid.notes.iter().cloned());
        notes.extend(super::left_out::caption(self.grid.figures.results));
        if let Some(estimates) = words::estimates(&self.grid, &self.notations, &format!("{ABOUT} marks estimates")) {
            notes.push(estimates);
            let has_intervals = self.plan.intervals && self.grid.leaders.is_empty();
            notes.extend(has_intervals.then(|| "95% intervals are in brackets.".into()));
        }
        notes.extend(words::rivals(&self.grid));
        notes.extend(words::interpolated(&self.grid, &format!(" ({ABOUT})")));
        notes.extend(words::unfinished(&self.grid));
        notes.extend(words::outside(&self.grid));
        notes.extend(words::doubts(&self.grid, |_| true));
        notes.extend(words::empties(&self.grid).map(|cause| format!("A dash means that {cause}")));
        notes
    }

    fn csv(&self) -> Vec<u8> {
        let values = || self.grid.values.iter().flatten();
        let has_intervals = self.plan.intervals && values().any(|value| value.interval.is_some());
        let has_fractions = self.plan.view.format == Some(Format::Fraction);
        let numbers = if has_intervals { &["", " (low)", " (high)"][..] } else { &[""] };
        let endings = &[numbers, has_fractions.then_some(" (fraction)").as_slice()].concat();
        let headings = self.columns.entries.iter().map(|column| self.column_heading(column));
        let headings = headings.flat_map(|heading| endings.iter().map(move |ending| format!("{heading}{ending}")));
        let has_engine = !values().all(|value| value.is_exact());
        let mut csv = Csv::for_people(
            self.rows.titles.iter().cloned().chain(headings).chain(has_engine.then(|| "engine".into())),
        );
        for row in &self.rows.entries {
            let indexes = || self.columns.entries.iter().map(|column| row.offset + column.offset);
            let mut fields = Vec::new();
            for index in indexes() {
                let value = self.grid.values[index];
                let [low, high] = value.and_then(|value| value.interval).map_or([None; 2], |ends| ends.map(Some));
                let write =
                    |number| if has_fractions { number::full(number) } else { self.notation(index).computable(number) };
                let own = [value.map(|value| value.value), low, high].into_iter().take(numbers.len());
                fields.extend(own.map(|number| number.map(write).unwrap_or_default()));
                let fraction = || self.grid.fraction(index).map(|fraction| csv.text(&fraction.to_string()));
                fields.extend(has_fractions.then(|| fraction().unwrap_or_default()));
            }
            let engines = indexes().flat_map(|index| self.grid.values[index]).map(words::engine);
            let engine = words::engines(engines);
            csv.row(&row.labels, fields.into_iter().chain(has_engine.then(|| engine.into())));
        }
        csv.into_bytes()
    }
}
