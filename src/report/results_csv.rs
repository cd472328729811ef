//! The files that hold every figure in full: writing them, and reading them back.

use indexmap::{IndexMap, IndexSet};

use super::{
    File,
    csv_file::{Csv, unguarded},
    grid::{Grid, MOST_OUTCOMES, Purpose},
    number::{self, outcome_text},
    words,
};
use crate::{
    derived::Figures,
    presentation::{Compare, Dimension, Show, Subject},
    results::{Engine, Estimate, Figure, Results},
};

/// The name of the file that holds every measured figure.
pub const RESULTS_FILE: &str = "results.csv";
/// The name of the file, with the same columns, that holds the break-evens and the figures set against a baseline.
pub const DERIVED_FILE: &str = "results.derived.csv";

/// The columns that follow the axes.
const COLUMNS: [&str; 8] = ["measure", "outcome", "value", "engine", "estimate", "low", "high", "trials"];

pub fn write_results(results: &Results) -> File {
    let outline = &results.outline;
    let mut csv = Csv::for_programs(outline.axes.iter().map(|axis| axis.name.as_str()).chain(COLUMNS));
    for (index, answers) in results.cells.iter().enumerate() {
        let labels = outline.cell_labels(index);
        for (measure, answer) in outline.measures.iter().zip(answers) {
            let engine = match answer.engine {
                Engine::Exact => "exact",
                Engine::Simulated => "simulated",
            };
            let trials = answer.trials.map(|trials| trials.to_string()).unwrap_or_default();
            for figure in answer.figures.iter().map(Some).chain(answer.figures.is_empty().then_some(None)) {
                let [outcome, value, estimate, low, high] = figure.map(figure_fields).unwrap_or_default();
                let labels = labels.iter().copied().chain([&*measure.name, &outcome]);
                csv.row(labels, [&value, engine, &estimate, &low, &high, &trials]);
            }
        }
    }
    File { name: RESULTS_FILE.into(), bytes: csv.into_bytes() }
}

/// Each derived figure that the plan shows, if it shows any, and the names of those that are differences of chances.
pub fn write_derived(figures: &Figures) -> (Option<File>, Vec<String>) {
    let (axes, subjects) = (&figures.results.outline.axes, &figures.plan.subjects);
    let (mut rows, mut chances) = (IndexMap::new(), IndexSet::new());
    let views =
        figures.plan.views().filter(|it| it.baseline.is_some() || subjects[it.subjects[0]].break_even().is_some());
    // A view that names an unknown outcome is refused where it is shown.
    for grid in views.filter_map(|view| Grid::new(figures, view, Purpose::List(MOST_OUTCOMES)).ok()) {
        let against = grid.view.baseline.as_ref().map(|(pin, compare)| {
            let cases =
                pin.cases.iter().map(|&(axis, case)| format!("{} = {}", axes[axis].name, axes[axis].labels[case]));
            let base: Vec<_> = pin.subject.map(|base| subjects[base].name.clone()).into_iter().chain(cases).collect();
            format!(
                " ({} {})",
                if *compare == Compare::Ratio { "ratio to" } else { "difference from" },
                base.join(", ")
            )
        });
        let name = |subject: &Subject| format!("{}{}", subject.name, against.as_deref().unwrap_or_default());
        let is_difference = matches!(grid.view.baseline, Some((_, Compare::Difference)));
        chances.extend(grid.subjects().filter(|subject| is_difference && subject.is_chance()).map(name));
        for (index, &amount) in grid.values.iter().enumerate() {
            let mut labels = vec![String::new(); axes.len() + 2];
            for facet in &grid.facets {
                let (place, kept) = (facet.place_of(index), grid.view.kept(facet.dimension));
                let (column, label) = match (facet.dimension, grid.view.show) {
                    (Dimension::Axis(axis), _) => (axis, axes[axis].labels[kept[place]].clone()),
                    (Dimension::Measure, _) => (axes.len(), name(&subjects[kept[place]])),
                    (_, Some(Show::Exactly) | None) => (axes.len() + 1, facet.labels[place].clone()),
                    (_, Some(show)) => (axes.len() + 1, format!("{} {}", words::shown(show), facet.labels[place])),
                };
                labels[column] = label;
            }
            rows.insert(labels, amount);
        }
    }
    let mut csv = Csv::for_programs(axes.iter().map(|axis| axis.name.as_str()).chain(COLUMNS));
    for (labels, amount) in &rows {
        let (value, engine) = amount.map(|it| (number::full(it.value), words::engine(it))).unwrap_or_default();
        let estimate = amount.and_then(|it| it.interval.map(|[low, high]| [it.value, low, high].map(number::full)));
        let [estimate, low, high] = estimate.unwrap_or_default();
        csv.row(labels, [&value, engine, &estimate, &low, &high, ""]);
    }
    let file = (!rows.is_empty()).then(|| File { name: DERIVED_FILE.into(), bytes: csv.into_bytes() });
    (file, chances.into_iter().collect())
}

fn figure_fields(figure: &Figure) -> [String; 5] {
    let outcome = figure.outcome.as_ref().map(outcome_text).unwrap_or_default();
    let estimate = figure.estimate.map(|estimate| [estimate.value, estimate.low, estimate.high].map(number::full));
    let [estimate, low, high] = estimate.unwrap_or_default();
    [outcome, number::full(figure.value), estimate, low, high]
}

/// A file of figures that has been read back.
#[derive(Clone, Debug, PartialEq)]
pub struct SavedResults {
    /// The name of each axis.
    pub axes: Vec<String>,
    pub rows: Vec<SavedRow>,
}

/// One of its rows, its text as it was before being guarded from spreadsheets.
#[derive(Clone, Debug, PartialEq)]
pub struct SavedRow {
    /// Its case on each axis.
    pub labels: Vec<String>,
    pub measure: String,
    /// Empty unless the measure is a distribution.
    pub outcome: String,
    /// `None` if the measure's condition never held.
    pub value: Option<f64>,
    /// `None` unless the value was simulated.
    pub estimate: Option<Estimate>,
}

/// Reads either file; `None` if the bytes are anything else.
pub fn read_results(bytes: &[u8]) -> Option<SavedResults> {
    let mut reader = csv::Reader::from_reader(bytes);
    let headers: Vec<String> = reader.headers().ok()?.iter().map(unguarded).collect();
    let (axes, columns) = headers.split_last_chunk::<{ COLUMNS.len() }>()?;
    if *columns != COLUMNS {
        return None;
    }
    let rows = reader.records().map(|record| read_row(&record.ok()?)).collect::<Option<_>>()?;
    Some(SavedResults { axes: axes.to_vec(), rows })
}

fn read_row(record: &csv::StringRecord) -> Option<SavedRow> {
    let fields: Vec<&str> = record.iter().collect();
    let (labels, &[measure, outcome, value, engine, estimate, low, high, _trials]) = fields.split_last_chunk()?;
    Some(SavedRow {
        labels: labels.iter().copied().map(unguarded).collect(),
        measure: unguarded(measure),
        outcome: unguarded(outcome),
        value: if value.is_empty() { None } else { Some(value.parse().ok()?) },
        estimate: match engine {
            "simulated" if !estimate.is_empty() => {
                Some(Estimate { value: estimate.parse().ok()?, low: low.parse().ok()?, high: high.parse().ok()? })
            }
            _ => None,
        },
    })
}
