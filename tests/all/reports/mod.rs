//! Tables, charts, answers and pages.

mod answers;
mod awkward;
mod best_cases;
mod break_evens;
mod charts;
mod emphasis;
mod ink;
mod kinds;
mod numbers;
mod pivots;
mod refusals;
mod searches;
mod shapes;
mod unfinished;
mod users_text;

use crate::support::{Outcome, Project};

/// A d20 roll against a score, with one die or the better of two. Its chances are easy to work out by hand.
const ROLLS: &str = r#"
[vary]
needs = [6, 11, 16]

[vary.roll]
"One die" = { define.natural = "d20" }
"Advantage" = { define.natural = "2d20kh1" }

[measure]
hit = "chance(natural >= needs)"
score = "mean(natural)"
"#;

/// Runs an analysis as `a.toml`, exactly and without charts, with one other file beside it.
fn run_beside(analysis: &str, printed: &str) -> (Project, Outcome) {
    let project = Project::new().with("a.toml", analysis).with("printed.csv", printed);
    let engine = if analysis.contains("engine =") { &[][..] } else { &["--engine", "exact"] };
    let outcome = project.oddsmith(&[&["run", "a.toml", "--no-charts"], engine].concat());
    (project, outcome)
}

fn run(analysis: &str) -> Outcome {
    run_beside(analysis, "").1
}

/// The rows of an analysis's `results.derived.csv`, each as its fields.
#[track_caller]
fn derived_rows(analysis: &str) -> Vec<Vec<String>> {
    saved(analysis, "results.derived.csv").lines().skip(1).map(|row| row.split(',').map(Into::into).collect()).collect()
}

/// One of the files that an analysis saves.
#[track_caller]
fn saved(analysis: &str, file: &str) -> String {
    let (project, outcome) = run_beside(analysis, "");
    outcome.succeeded();
    project.read(&format!("output/a/{file}"))
}

/// The wide layout of a chart with these keys, from exact figures.
#[track_caller]
fn chart_of(keys: &str, analysis: &str) -> ink::Ink {
    let [wide, _] = layouts_of(keys, analysis);
    wide
}

/// That layout and the narrow one.
#[track_caller]
fn layouts_of(keys: &str, analysis: &str) -> [ink::Ink; 2] {
    let project = Project::new().with("a.toml", format!("{analysis}\n[[chart]]\nname = 'c'\n{keys}"));
    project.oddsmith(&["run", "a.toml", "--engine", "exact"]).succeeded();
    ["c.svg", "c.narrow.svg"].map(|name| ink::assert_fit_to_print(name, &project.read(&format!("output/a/{name}"))))
}
