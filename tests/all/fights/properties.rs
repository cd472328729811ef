//! Generated analyses with events, actions and fights in a row: oddsmith agrees with the naive interpreter.

use std::{env, fs, ops::Range};

use super::{
    compare::{Checked, check},
    draft::Draft,
    generate::{Trial, analysis, analysis_with_many_kinds},
    shrink::shrink,
};
use crate::support::{repository, toml_files};

/// How firmly each was checked. A fault is reported on the smallest analysis that still shows it.
fn check_all(trial: Trial, seeds: Range<u64>, analysis: fn(Trial, u64) -> Draft) -> Vec<Checked> {
    let check_one = |seed| {
        let draft = analysis(trial, seed);
        check(&draft).unwrap_or_else(|fault| {
            let (draft, fault) = shrink(draft, fault);
            panic!("{trial:?} {seed}: {}\n{}\n\n{draft}", fault.kind, fault.detail)
        })
    };
    oddsmith::on_threads(None, || seeds.map(check_one).collect()).unwrap()
}

pub fn checked_seeds(trial: Trial) -> Range<u64> {
    seeds(match trial {
        Trial::Repeat => 30,
        Trial::Fight | Trial::Day => 45,
        Trial::Battle => 10,
    })
}

/// The same on every run. For a longer search, set `ODDSMITH_SEEDS` to how many of each kind to check.
pub fn seeds(usual: u64) -> Range<u64> {
    0..env::var("ODDSMITH_SEEDS").map_or(usual, |count| count.parse().unwrap())
}

/// Besides agreement, asks that half were checked against exact figures, and that the exact engine solved `solved` in 100.
#[track_caller]
fn assert_agree(trial: Trial, solved: usize) {
    let checked = check_all(trial, checked_seeds(trial), analysis);
    let share = |firmness| 100 * checked.iter().filter(|&&checked| checked >= firmness).count() / checked.len();
    assert!(share(Checked::Enumerated) >= 50 && share(Checked::Solved) >= solved, "{checked:?}");
}

#[test]
fn repeats() {
    assert_agree(Trial::Repeat, 70);
}

#[test]
fn single_fights() {
    assert_agree(Trial::Fight, 30);
}

#[test]
fn fights_in_a_row() {
    assert_agree(Trial::Day, 20);
}

#[test]
fn battles() {
    assert_agree(Trial::Battle, 0);
}

#[test]
fn fights_of_many_kinds() {
    let seeds = 0..checked_seeds(Trial::Battle).end / 2;
    let checked = [Trial::Battle, Trial::Day].map(|trial| check_all(trial, seeds.clone(), analysis_with_many_kinds));
    assert!(checked.iter().flatten().any(|&checked| checked >= Checked::Enumerated), "{checked:?}");
}

#[test]
fn small_analyses_that_show_rare_corners() {
    for case in toml_files(&repository("tests/cases/generated")) {
        let checked = check(&Draft(fs::read_to_string(&case).unwrap().parse().unwrap()));
        assert!(matches!(checked, Ok(Checked::Enumerated | Checked::Solved)), "{case:?}: {checked:?}");
    }
}
