//! The naive interpreter itself, against cases whose answers were worked out without it.

use std::{fs, path::Path};

use super::naive::{Rules, cells, enumerate, sample};
use crate::{
    cases::expected_figures,
    support::{repository, toml_files},
};

fn check(case: &Path, trials: u32) {
    let expected = expected_figures(case);
    let mut compared = 0;
    for (labels, cell) in cells(&fs::read_to_string(case).unwrap().parse().unwrap()) {
        let rules = Rules::read(&cell);
        for ((measure, outcome), found) in enumerate(&rules, 3 * trials).unwrap_or_else(|| sample(&rules, trials)) {
            let key =
                [labels.clone(), vec![measure.into()], outcome.iter().map(ToString::to_string).collect()].concat();
            let due = expected.iter().find(|due| due.key == key).unwrap_or_else(|| panic!("{case:?} has no {key:?}"));
            let gap = (found.value - due.value.unwrap()).abs();
            assert!(gap <= 1e-9 + 4.0 * found.error.hypot(due.error), "{case:?} {key:?}: {found:?}, not {due:?}");
            compared += 1;
        }
    }
    assert_eq!(compared, expected.len(), "{case:?}");
}

#[test]
fn the_naive_interpreter_gives_the_known_answers() {
    for folder in ["tests/cases/actions", "tests/cases/days"] {
        toml_files(&repository(folder)).iter().for_each(|case| check(case, 3_000));
    }
    check(&repository("tests/cases/speed/spells.toml"), 1_000);
}
