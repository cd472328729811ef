//! `results.csv`: writing it, and reading it back.

use super::{
    csv_file::{Csv, unguarded},
    number,
};
use crate::results::{Engine, Estimate, Figure, Outcome, Results};

/// The name of the file that holds every figure.
pub const RESULTS_FILE: &str = "results.csv";

/// The columns that follow the axes.
const COLUMNS: [&str; 8] = ["measure", "outcome", "value", "engine", "estimate", "low", "high", "trials"];

/// An outcome as tables show it.
pub fn outcome_text(outcome: &Outcome) -> String {
    match outcome {
        Outcome::Number(number) if number.is_integer() => number.numer().to_string(),
        Outcome::Number(number) => number::full(*number.numer() as f64 / *number.denom() as f64),
        Outcome::Word { text, .. } => text.to_string(),
    }
}

/// The contents of `results.csv`.
pub fn write_results(results: &Results) -> Vec<u8> {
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
    csv.into_bytes()
}

fn figure_fields(figure: &Figure) -> [String; 5] {
    let outcome = figure.outcome.as_ref().map(outcome_text).unwrap_or_default();
    let estimate = figure.estimate.map(|estimate| [estimate.value, estimate.low, estimate.high].map(number::full));
    let [estimate, low, high] = estimate.unwrap_or_default();
    [outcome, number::full(figure.value), estimate, low, high]
}

/// A `results.csv` that has been read back.
#[derive(Clone, Debug, PartialEq)]
pub struct SavedResults {
    /// The name of each axis.
    pub axes: Vec<String>,
    pub rows: Vec<SavedRow>,
}

/// One row of a `results.csv`, its text as it was before being guarded from spreadsheets.
#[derive(Clone, Debug, PartialEq)]
pub struct SavedRow {
    /// Its case on each axis.
    pub labels: Vec<String>,
    pub measure: String,
    /// Empty unless the measure is a distribution.
    pub outcome: String,
    /// `None` if the measure's condition never held.
    pub value: Option<f64>,
    pub engine: Engine,
    pub estimate: Option<Estimate>,
}

/// Reads what [`write_results`] wrote; `None` if the bytes are anything else.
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
        engine: match engine {
            "exact" => Engine::Exact,
            "simulated" => Engine::Simulated,
            _ => return None,
        },
        estimate: match estimate {
            "" => None,
            _ => Some(Estimate { value: estimate.parse().ok()?, low: low.parse().ok()?, high: high.parse().ok()? }),
        },
    })
}
