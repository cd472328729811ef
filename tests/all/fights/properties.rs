//! Generated analyses with events, actions and fights in a row: oddsmith agrees with the naive interpreter.

use std::{env, fs, ops::Range};

use super::{
    compare::{Checked, check},
    draft::Draft,
    generate::{Trial, analysis},
    shrink::shrink,
};
use crate::support::{repository, toml_files};

/// How firmly each was checked. A fault is reported on the smallest analysis that still shows it.
fn check_all(trial: Trial, seeds: Range<u64>) -> Vec<Checked> {
    let check_one = |seed| {
        let draft = analysis(trial, seed);
        check(&draft).unwrap_or_else(|fault| {
            let (draft, fault) = shrink(draft, fault);
            panic!("{trial:?} {seed}: {}\n{}\n\n{draft}", fault.kind, fault.detail)
        })
    };
    oddsmith::on_threads(None, || seeds.map(check_one).collect()).unwrap()
}

/// The same on every run. For a longer search, set `ODDSMITH_SEEDS` to how many of each kind to check.
pub fn checked_seeds(trial: Trial) -> Range<u64> {
    let usual = match trial {
        Trial::Repeat => 30,
        Trial::Fight | Trial::Day => 60,
        Trial::Battle => 12,
    };
    0..env::var("ODDSMITH_SEEDS").map_or(usual, |count| count.parse().unwrap())
}

#[track_caller]
fn assert_agree(trial: Trial, firmness: Checked) {
    let checked = check_all(trial, checked_seeds(trial));
    let firm = checked.iter().filter(|&&checked| checked >= firmness).count();
    assert!(2 * firm >= checked.len(), "only {firm} of {} were {firmness:?}", checked.len());
}

#[test]
fn repeats() {
    assert_agree(Trial::Repeat, Checked::Solved);
}

#[test]
fn single_fights() {
    assert_agree(Trial::Fight, Checked::Solved);
}

#[test]
fn fights_in_a_row() {
    assert_agree(Trial::Day, Checked::Solved);
}

#[test]
fn battles() {
    assert_agree(Trial::Battle, Checked::Enumerated);
}

#[test]
fn small_analyses_that_show_rare_corners() {
    for case in toml_files(&repository("tests/cases/generated")) {
        let checked = check(&Draft(fs::read_to_string(&case).unwrap().parse().unwrap()));
        assert!(matches!(checked, Ok(Checked::Enumerated | Checked::Solved)), "{case:?}: {checked:?}");
    }
}
