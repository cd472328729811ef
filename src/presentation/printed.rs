//! Matching a published table's labels to a table's rows and columns.

use rustc_hash::FxHashMap;

use super::{
    Dimension, Format, PrintedFigure, PrintedLabel, Published, TablePlan, View, Written,
    lookup::{PlanBuilder, loose},
};
use crate::{
    arrange::Arrange,
    diagnostic::{Result, Span},
    document::At,
    syntax::Word,
};

/// What stands between the labels in the heading of a column that has several.
pub const LABEL_JOINT: &str = " / ";

/// A table as it was published.
#[derive(Clone, Debug)]
pub struct Printed {
    /// The header and then each row, all of one length.
    /// Figures keep every digit (`12.0%`), with a decimal comma turned to a point.
    pub rows: Vec<Vec<String>>,
    pub last_label: Span,
}

/// The labels of one dimension, as written and in their loose form, ready for look-ups.
struct Index {
    dimension: Dimension,
    exact: FxHashMap<String, usize>,
    loose: FxHashMap<Word, usize>,
}

impl Index {
    fn place(&self, label: &str) -> Option<(Dimension, PrintedLabel)> {
        let place = match self.dimension {
            Dimension::Outcome => PrintedLabel::Outcome(label.into()),
            _ => PrintedLabel::Kept(*self.exact.get(label).or_else(|| self.loose.get(&loose(label)))?),
        };
        Some((self.dimension, place))
    }
}

impl PlanBuilder<'_> {
    /// Matches the file in the layout that explains most of its labels, and then most of its figures.
    pub fn published(&self, path: &At<String>, printed: &Printed, table: &TablePlan) -> Result<Published> {
        let dimensions = table.view.dimensions();
        let indexes: Vec<_> = dimensions.iter().map(|&dimension| self.index(&table.view, dimension)).collect();
        let mut best = (0, Published { figures: Vec::new(), skipped: Vec::new() });
        for layout in layouts(table) {
            let [rows, columns] = layout.map(|side| {
                side.iter()
                    .flat_map(|&dimension| indexes.iter().find(|index| index.dimension == dimension))
                    .collect::<Vec<_>>()
            });
            let (explained, published) = (rows.len() + columns.len(), read(printed, &rows, &columns));
            if !published.figures.is_empty() && (explained, published.figures.len()) > (best.0, best.1.figures.len()) {
                best = (explained, published);
            }
        }
        let (_, mut published) = best;
        if published.figures.is_empty() {
            let names = |dimensions: &[Dimension]| {
                let names: Vec<_> = dimensions.iter().map(|&it| format!("`{}`", self.dimension_name(it))).collect();
                if names.is_empty() { "nothing".into() } else { names.join(" and ") }
            };
            let fix = format!("label its rows by {} and its columns by {}", names(&table.rows), names(&table.columns));
            let fault = path.fault("no figure in this file has a row and column that the table has").fix(fix);
            return Err(fault.labelled(&printed.last_label, "read as a column's label"));
        }
        // Printed tables often leave the % sign to their heading.
        let is_percent = self.is_of_chances(&table.view) && table.view.format != Some(Format::Decimal);
        let is_past_one =
            |figure: &PrintedFigure| matches!(figure.written, Written::Decimal(value, _) if value.abs() > 1.0);

        if is_percent && published.figures.iter().any(is_past_one) {
            let is_one_in = table.view.format == Some(Format::OneIn);
            for figure in &mut published.figures {
                if let Written::Decimal(value, decimals) = figure.written {
                    figure.written =
                        if is_one_in { Written::OneIn(value, decimals) } else { Written::Percent(value, decimals) };
                }
            }
        }
        Ok(published)
    }

    fn index(&self, view: &View, dimension: Dimension) -> Index {
        let mut exact = FxHashMap::default();
        for (place, &kept) in view.kept(dimension).iter().enumerate() {
            match dimension {
                Dimension::Axis(axis) => {
                    exact.entry(self.plan.case_titles[axis][kept].clone()).or_insert(place);
                    exact.insert(self.outline.axes[axis].labels[kept].clone(), place);
                }
                _ => {
                    let subject = &self.plan.subjects[kept];
                    exact.extend([&subject.quantity, &subject.title, &subject.name].map(|text| (text.clone(), place)));
                    if let Some(part) = subject.part.as_ref().filter(|_| self.plan.by_member(&view.subjects).is_some())
                    {
                        exact.extend([&part.label, &part.member.combatant].map(|text| (text.clone(), place)));
                    }
                }
            }
        }
        let mut labels: Vec<_> = exact.iter().map(|(label, &place)| (loose(label), place)).collect();
        // Of labels that are alike, the first wins.
        labels.arrange_by_key(|&(_, place)| std::cmp::Reverse(place));
        Index { dimension, exact, loose: labels.into_iter().collect() }
    }
}

/// What the file may have down its side and across its top: the table's rows and columns either way round, each
/// perhaps with a dimension that the table fixes at one case and the file prints in full.
fn layouts(table: &TablePlan) -> Vec<[Vec<Dimension>; 2]> {
    let mut fixed = table.view.dimensions();
    fixed.retain(|dimension| !table.rows.contains(dimension) && !table.columns.contains(dimension));
    let widened = |side: &[Dimension]| {
        let wider = fixed.iter().flat_map(|&extra| [[&[extra], side].concat(), [side, &[extra]].concat()]);
        [side.to_vec()].into_iter().chain(wider).collect::<Vec<_>>()
    };
    let mut layouts = Vec::new();
    for (down, across) in [(&table.rows, &table.columns), (&table.columns, &table.rows)] {
        for rows in widened(down) {
            let apart = widened(across).into_iter().filter(|columns| !columns.iter().any(|it| rows.contains(it)));
            layouts.extend(apart.map(|columns| [rows.clone(), columns]));
        }
    }
    layouts
}

fn read(printed: &Printed, rows: &[&Index], columns: &[&Index]) -> Published {
    let mut published = Published { figures: Vec::new(), skipped: Vec::new() };
    // Rows that have no labels cannot be told apart, so there must be only one.
    let fits = |(header, body): &(&Vec<_>, &[_])| header.len() > rows.len() && (!rows.is_empty() || body.len() == 1);
    let Some((header, body)) = printed.rows.split_first().filter(fits) else {
        return published;
    };
    let places = |indexes: &[&Index], labels: Vec<&str>| {
        let found: Vec<_> =
            indexes.iter().zip(labels).map(|(index, label)| index.place(label)).collect::<Option<_>>()?;
        (found.len() == indexes.len()).then_some(found)
    };
    // With nothing across the top, the figures are in the first column after the labels; with no labels, the last.
    let lone_column = if rows.is_empty() { header.len() - 1 } else { rows.len() };
    let mut matched = Vec::new();
    for (column, entry) in header.iter().enumerate().skip(rows.len()) {
        let found = places(columns, entry.splitn(columns.len(), LABEL_JOINT).collect());
        match found.filter(|_| !columns.is_empty() || column == lone_column) {
            Some(place) => matched.push((column, place)),
            None => published.skipped.push(format!("the column \"{entry}\"")),
        }
    }
    for row in body {
        let labels: Vec<_> = row.iter().take(rows.len()).map(String::as_str).collect();
        let Some(row_place) = places(rows, labels.clone()) else {
            published.skipped.push(format!("the row \"{}\"", labels.join(LABEL_JOINT)));
            continue;
        };
        for (column, column_place) in &matched {
            let text = row[*column].trim();
            match Written::parse(text) {
                Some(written) => {
                    let place = [&row_place[..], column_place].concat();
                    published.figures.push(PrintedFigure { place, text: text.into(), written });
                }
                None if text.chars().all(|c| "-–—−".contains(c)) => {}
                None => published.skipped.push(format!("the figure \"{text}\"")),
            }
        }
    }
    published
}
