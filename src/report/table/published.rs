//! The figures in which a published table differs from the figures.

use rustc_hash::FxHashMap;

use super::TextTable;
use crate::{
    derived::Figures,
    diagnostic::Result,
    presentation::{DIFFERENCES, Dimension, PrintedFigure, PrintedLabel, Published, TablePlan, loose},
    report::{
        Csv, File,
        agreement::{agrees, in_form_of},
        grid::{Grid, Purpose},
        notation::{ABOUT, Medium, Notation},
        number, words,
    },
    syntax::Word,
};

/// The differing figures, as a table whose title counts them and as a CSV file.
pub fn compare_with_published(figures: &Figures, plan: &TablePlan, published: &Published) -> Result<(TextTable, File)> {
    let grid = Grid::new(figures, &plan.view, Purpose::Check)?;
    let notations = Notation::for_grid(&grid, Medium::Table);
    let dimensions = [&plan.rows[..], &plan.columns].concat();
    let outcomes =
        grid.facets.iter().filter(|facet| facet.dimension == Dimension::Outcome).flat_map(|facet| &facet.labels);
    let outcomes: FxHashMap<_, _> = outcomes.enumerate().map(|(place, label)| (loose(label), place)).collect();
    let mut header: Vec<_> = dimensions.iter().map(|&dimension| grid.facet(dimension).title.clone()).collect();
    header.extend(["Published", "Computed"].map(String::from));
    let mut csv = Csv::for_people(header.iter().map(String::as_str).chain(["value", "engine"]));
    let (mut rows, mut skipped, mut compared) = (Vec::new(), published.skipped.clone(), 0);
    for printed in &published.figures {
        let (index, mut row) = match locate(&grid, &dimensions, printed, &outcomes) {
            Ok(found) => found,
            Err(outcome) => {
                skipped.push(format!("the outcome \"{outcome}\""));
                continue;
            }
        };
        compared += 1;
        let value = grid.values[index];
        if value.is_some_and(|value| agrees(value, printed.written)) {
            continue;
        }
        let notation = &notations[grid.subject_at(index)];
        let as_in_table = |value| grid.fraction(index).map_or_else(|| notation.bare(value), ToString::to_string);
        let computed = value.map(|it| in_form_of(it.value, printed.written).unwrap_or_else(|| as_in_table(it.value)));
        let mark = if value.is_some_and(|value| !value.is_exact()) { ABOUT } else { "" };
        row.push(printed.text.clone());
        let in_full = value.map(|value| [number::full(value.value), words::engine(value).into()]).unwrap_or_default();
        let field = computed.as_deref().unwrap_or_default();
        let field = if field.contains('/') { csv.text(field) } else { field.into() };
        csv.row(&row, [field].iter().chain(&in_full));
        row.push(computed.map_or_else(|| words::empty(&grid, index), |computed| format!("{mark}{computed}")));
        rows.push(row);
    }
    let title = match rows.len() {
        0 => format!("The published table agrees in every cell ({compared} compared)"),
        count => format!("The published table differs in {} of {compared}", number::counted(count, "cell")),
    };
    let name = format!("{}{DIFFERENCES}", plan.name);
    let file = File::new(&name, "csv", csv.into_bytes());
    Ok((TextTable { name, title, header, label_columns: dimensions.len(), rows, notes: skipped_note(skipped) }, file))
}

/// A printed figure's place in the grid and its labels there, or else its outcome, which the results lack.
fn locate<'a>(
    grid: &Grid,
    dimensions: &[Dimension],
    printed: &'a PrintedFigure,
    outcomes: &FxHashMap<Word, usize>,
) -> Result<(usize, Vec<String>), &'a str> {
    let (mut index, mut labels) = (0, Vec::new());
    let in_order = dimensions.iter().flat_map(|dimension| printed.place.iter().find(|(own, _)| own == dimension));
    for (dimension, place) in in_order {
        let place = match place {
            PrintedLabel::Kept(place) => *place,
            PrintedLabel::Outcome(label) => *outcomes.get(&loose(label)).ok_or(label.as_str())?,
        };
        let facet = grid.facet(*dimension);
        index += place * facet.stride;
        labels.push(facet.labels[place].clone());
    }
    Ok((index, labels))
}

fn skipped_note(mut skipped: Vec<String>) -> Vec<String> {
    const MOST_NAMED: usize = 8;
    skipped.dedup();
    let note = (!skipped.is_empty())
        .then(|| format!("Not compared, for want of a match: {}.", words::some_listed(skipped, MOST_NAMED)));
    note.into_iter().collect()
}
