//! The cases in `tests/cases`, whose answers were worked out without oddsmith.

use std::{fs, path::Path};

use crate::support::{Project, repository, toml_files};

const REFUSAL: &str = "# The message must mention: ";

fn check_folder(folder: &str, flags: &[&str]) {
    let cases = toml_files(&repository("tests/cases").join(folder));
    assert!(!cases.is_empty());
    cases.iter().for_each(|case| check(case, flags));
}

/// A row of a case's `.expected.csv`.
#[derive(Debug)]
pub struct Expected {
    pub key: Vec<String>,
    pub value: Option<f64>,
    pub error: f64,
}

pub fn expected_figures(case: &Path) -> Vec<Expected> {
    let row = |record: csv::StringRecord| {
        let fields: Vec<_> = record.iter().map(String::from).collect();
        let (labels, [value, error]) = fields.split_last_chunk().unwrap();
        let key = labels.iter().filter(|label| !label.is_empty()).cloned().collect();
        Expected { key, value: value.parse().ok(), error: error.parse().unwrap_or(0.0) }
    };
    csv::Reader::from_path(case.with_extension("expected.csv"))
        .unwrap()
        .records()
        .map(Result::unwrap)
        .map(row)
        .collect()
}

fn check(case: &Path, flags: &[&str]) {
    let results = Project::new().results_of(case, flags);
    for Expected { key, value, error } in expected_figures(case) {
        let key: Vec<_> = key.iter().map(String::as_str).collect();
        let Some(value) = value else {
            assert_eq!(results.find(&key).and_then(|row| row.value), None, "{case:?} {key:?}");
            continue;
        };
        let row = results.row(&key);
        assert!(row.agrees_with(value, error), "{case:?}: expected {value}, got {row:?}");
        if flags.contains(&"exact") || case.parent().is_some_and(|folder| folder.ends_with("pools")) {
            assert!(row.is_exact, "{case:?}: {row:?}");
        }
        if !flags.contains(&"exact") {
            assert!(row.estimate.is_some(), "{case:?}: {row:?}");
        }
    }
}

#[test]
fn rolls() {
    check_folder("rolls", &[]);
}

#[test]
fn dice() {
    check_folder("dice", &[]);
}

#[test]
fn fights() {
    check_folder("fights", &["--trials", "100000"]);
}

#[test]
fn actions() {
    check_folder("actions", &["--trials", "50000"]);
}

#[test]
fn days() {
    check_folder("days", &["--trials", "50000"]);
}

#[test]
fn speed() {
    check_folder("speed", &["--trials", "10000"]);
}

#[test]
fn compiler() {
    check_folder("compiler", &["--trials", "20000"]);
}

#[test]
fn rulebook() {
    check_folder("rulebook", &["--trials", "20000"]);
}

#[test]
fn not_traps() {
    check_folder("not-traps", &["--trials", "20000"]);
}

#[test]
fn pools() {
    check_folder("pools", &[]);
}

#[test]
fn arithmetic() {
    for engine in ["both", "exact", "simulate"] {
        check_folder("arithmetic", &["--engine", engine, "--trials", "50000"]);
    }
}

#[test]
fn best_play() {
    check_folder("best", &["--trials", "50000"]);
    check_folder("best", &["--engine", "exact"]);
}

#[test]
fn solved_exactly() {
    for folder in ["rolls", "dice", "fights", "actions", "days", "compiler", "pools"] {
        check_folder(folder, &["--engine", "exact"]);
    }
}

#[test]
fn refused() {
    for case in ["refused", "traps"].iter().flat_map(|folder| toml_files(&repository("tests/cases").join(folder))) {
        let text = fs::read_to_string(&case).unwrap();
        let word = text.lines().next().unwrap().strip_prefix(REFUSAL).unwrap().to_lowercase();
        // Without the remarks and the file's name, any of which would give the word away.
        let lines: Vec<_> = text.lines().skip_while(|line| line.starts_with('#')).collect();
        let rules = fs::read(repository("tests/cases/traps/rules/levelled.toml")).unwrap();
        let project = Project::new().with("case.toml", lines.join("\n")).with("rules/levelled.toml", rules);
        for engine in ["both", "exact"] {
            let message = project.oddsmith(&["run", "case.toml", "--engine", engine]).refused().stderr;
            assert!(message.to_lowercase().contains(&word), "{case:?} under {engine}: no {word:?} in {message}");
            assert!(!project.path("output").exists());
        }
    }
}
