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
    derived::{Amount, Beyond, Figures},
    presentation::{Compare, Dimension, Show, Subject},
    results::{Engine, Estimate, RESULT_COLUMNS, Results},
};

/// The name of the file that holds every measured figure.
pub const RESULTS_FILE: &str = "results.csv";
/// The name of the file, with the same columns, that holds the break-evens, best cases and figures set against a baseline.
pub const DERIVED_FILE: &str = "results.derived.csv";
/// What follows the name of a best case there. It has a row for each leader, with that case as its outcome.
const BEST_CASE: &str = " (best case)";

pub fn write_results(results: &Results) -> File {
    let (outline, mut csv) = (&results.outline, start(results));
    for (index, answers) in results.cells.iter().enumerate() {
        let labels = outline.cell_labels(index);
        for (measure, answer) in outline.measures.iter().zip(answers) {
            let engine = answer.engine.word();
            for figure in answer.figures.iter().map(Some).chain(answer.figures.is_empty().then_some(None)) {
                let outcome = figure.and_then(|it| it.outcome.as_ref()).map(outcome_text).unwrap_or_default();
                let fields =
                    fields(figure.map(|it| it.value), engine, figure.and_then(|it| it.estimate), answer.trials);
                csv.row(labels.iter().copied().chain([&*measure.name, &outcome]), fields);
            }
        }
    }
    File { name: RESULTS_FILE.into(), bytes: csv.into_bytes() }
}

/// Each derived figure of the plan, if it has any, and the names of those that are differences of chances.
pub fn write_derived(figures: &Figures) -> (Option<File>, Vec<String>) {
    let (axes, subjects) = (&figures.results.outline.axes, &figures.plan.subjects);
    let (mut rows, mut chances) = (IndexMap::new(), IndexSet::new());
    let whole: Vec<_> = (0..subjects.len()).filter_map(|subject| figures.plan.found_view(subject)).collect();
    let views = figures.plan.views().filter(|it| it.baseline.is_some() || !subjects[it.subjects[0]].is_measure());
    let views = views.chain(&whole);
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
            let best = grid.subject(index).best_case().filter(|_| against.is_none());
            labels[axes.len()].extend(best.map(|_| BEST_CASE));
            match (best.zip(grid.leaders.get(&index)), grid.outside.get(&index)) {
                (Some((best, leaders)), _) => {
                    rows.extend(leaders.cases.iter().zip(&leaders.figures).map(|(&case, &figure)| {
                        labels[axes.len() + 1].clone_from(&axes[best.along].labels[case]);
                        (labels.clone(), derived_fields(figure))
                    }))
                }
                (_, Some(&(side, end))) => rows.extend([(labels, outside_fields(side, end))]),
                _ => rows.extend([(labels, derived_fields(amount))]),
            }
        }
    }
    let mut csv = start(figures.results);
    for (labels, fields) in &rows {
        csv.row(labels, fields.clone());
    }
    let file = (!rows.is_empty()).then(|| File { name: DERIVED_FILE.into(), bytes: csv.into_bytes() });
    (file, chances.into_iter().collect())
}

fn start(results: &Results) -> Csv {
    Csv::for_programs(results.outline.axes.iter().map(|axis| axis.name.as_str()).chain(RESULT_COLUMNS))
}

fn fields(value: Option<f64>, engine: &str, estimate: Option<Estimate>, trials: Option<u64>) -> [String; 6] {
    let [estimate, low, high] = estimate.map(|it| [it.value, it.low, it.high].map(number::full)).unwrap_or_default();
    let trials = trials.map(|trials| trials.to_string()).unwrap_or_default();
    [value.map(number::full).unwrap_or_default(), engine.into(), estimate, low, high, trials]
}

fn derived_fields(figure: Option<Amount>) -> [String; 6] {
    let estimate = figure.filter(|it| it.interval.is_some()).map(Amount::estimate);
    fields(figure.map(|it| it.value), figure.map_or("", words::engine), estimate, None)
}

/// A break-even outside its axis has no value, and only one bound.
fn outside_fields(side: Beyond, end: f64) -> [String; 6] {
    let [low, high] =
        [Beyond::Above, Beyond::Below].map(|own| if own == side { number::full(end) } else { String::new() });
    [String::new(), String::new(), String::new(), low, high, String::new()]
}

/// What is saved of a figure.
#[derive(Clone, Debug, PartialEq)]
pub enum Saved {
    Empty,
    Figure(Amount),
    /// A break-even that lies past this end of its axis.
    Outside(Beyond, f64),
    /// The labels of a best case and of the other leaders, and whether any of their figures is an estimate.
    Leaders(Vec<String>, bool),
}

/// What a saved figure is of, its text as it was before being guarded from spreadsheets.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FigureName {
    /// Each axis and its case. A break-even has none on the axis that it runs along.
    pub cases: Vec<(String, String)>,
    pub measure: String,
    /// Empty unless the measure is a distribution.
    pub outcome: String,
}

/// Reads either file's figures; `None` if the bytes are anything else.
pub fn read_results(bytes: &[u8]) -> Option<Vec<(FigureName, Saved)>> {
    let mut reader = csv::Reader::from_reader(bytes);
    let headers: Vec<String> = reader.headers().ok()?.iter().map(unguarded).collect();
    let (axes, _) = headers.split_last_chunk().filter(|(_, columns)| **columns == RESULT_COLUMNS)?;
    let row = |record: csv::StringRecord| {
        let fields: Vec<&str> = record.iter().collect();
        let (labels, &[measure, outcome, value, engine, _estimate, low, high, _trials]) = fields.split_last_chunk()?;
        let cases = axes.iter().cloned().zip(labels.iter().copied().map(unguarded)).filter(|it| !it.1.is_empty());
        let name = FigureName { cases: cases.collect(), measure: unguarded(measure), outcome: unguarded(outcome) };
        let interval =
            low.parse().ok().zip(high.parse().ok()).filter(|_| engine == Engine::Simulated.word()).map(Into::into);
        let value = (!value.is_empty()).then(|| value.parse()).transpose().ok()?;
        let saved = match (value, low.parse(), high.parse()) {
            (Some(value), ..) => Saved::Figure(Amount { interval, ..Amount::exact(value) }),
            (None, Ok(end), _) => Saved::Outside(Beyond::Above, end),
            (None, _, Ok(end)) => Saved::Outside(Beyond::Below, end),
            _ => Saved::Empty,
        };
        Some((name, saved))
    };
    reader.records().map(|record| row(record.ok()?)).collect::<Option<_>>().map(with_leaders_joined)
}

/// Makes one figure of the rows of each best case.
fn with_leaders_joined(rows: Vec<(FigureName, Saved)>) -> Vec<(FigureName, Saved)> {
    let mut joined: Vec<(FigureName, Saved)> = Vec::new();
    for (mut name, saved) in rows {
        if !name.measure.ends_with(BEST_CASE) || name.outcome.is_empty() {
            joined.push((name, saved));
            continue;
        }
        // A leader has no figure only where the trials gave none.
        let is_estimate = !matches!(saved, Saved::Figure(Amount { interval: None, .. }));
        let label = std::mem::take(&mut name.outcome);
        match joined.last_mut() {
            Some((last, Saved::Leaders(labels, is_estimated))) if *last == name => {
                labels.push(label);
                *is_estimated |= is_estimate;
            }
            _ => joined.push((name, Saved::Leaders(vec![label], is_estimate))),
        }
    }
    joined
}
