//! Generated analyses with choices: best play comes to what the naive interpreter finds by working back from every end.

use oddsmith::{Analysis, Engine, Scenario, Settings};

use super::{
    generate::{Trial, analysis_with_choices},
    naive::best,
    properties::checked_seeds,
};

/// The steps that the naive interpreter may try.
const EFFORT: u32 = 2_500;

/// Whether it was small enough to check.
fn check(trial: Trial, seed: u64) -> bool {
    let mut draft = analysis_with_choices(trial, seed);
    let sign = if draft.get("best.highest").is_some() { 1.0 } else { -1.0 };
    let Some(expected) = best(&draft.rules(), 0, sign, EFFORT) else { return false };
    // This one is worked out from the policy as it is played, rather than as it is found.
    draft.put("measure.played", draft.get("measure.goal").unwrap().clone());
    let settings = Settings { trials: Some(2_000), ..Settings::default() };
    let run = |scenario| Analysis::new(&scenario)?.run(settings, &|_| ());
    let results = match Scenario::from_text("generated.toml", &draft.to_string()).map_err(Into::into).and_then(run) {
        Ok(findings) => findings.results,
        // A raised attack can bring one side's choice into the other's turn.
        Err(error) if error.to_string().contains("both sides") => return false,
        Err(error) => panic!("{trial:?} {seed}: {error}\n\n{draft}"),
    };
    for answer in results.cells[0][..2].iter().filter(|answer| answer.engine == Engine::Exact) {
        let found = answer.figures[0].value;
        assert!((found - expected).abs() < 1e-9, "{trial:?} {seed}: {found} for {expected}\n\n{draft}");
    }
    results.plays.is_some_and(|plays| plays.cells[0].is_some())
}

#[track_caller]
fn assert_agree(trial: Trial, least_share: u64) {
    let seeds = checked_seeds(trial);
    let checked = oddsmith::on_threads(None, || seeds.clone().filter(|&seed| check(trial, seed)).count()).unwrap();
    assert!(100 * checked as u64 >= least_share * seeds.end, "only {checked} of {}", seeds.end);
}

#[test]
fn repeats() {
    assert_agree(Trial::Repeat, 60);
}

#[test]
fn single_fights() {
    assert_agree(Trial::Fight, 25);
}

#[test]
fn fights_in_a_row() {
    assert_agree(Trial::Day, 15);
}
