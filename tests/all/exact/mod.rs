//! The exact engine, against enumeration and against answers derived by hand.

mod chains;
mod declarations;
mod fractions;
mod generate;
mod properties;
mod rolls;

use oddsmith::internals::{
    compile::{Options, compile},
    diagnostic::Result,
    exact::{self, Budget, Solution, Solved},
    model::{Measured, Model},
    scenario::Scenario,
};

fn model_of(analysis: &str, options: Options) -> Result<Model> {
    Ok(compile(&Scenario::from_text("exact.toml", analysis)?.cell(0)?, options)?.model)
}

/// The rules, with a measure for each of `measures`.
fn analysis(rules: &str, measures: &[&str]) -> String {
    let lines: Vec<String> =
        measures.iter().enumerate().map(|(n, measure)| format!("m{n} = \"{measure}\"\n")).collect();
    format!("{rules}\n[measure]\n{}", lines.concat())
}

fn solve(rules: &str, measures: &[&str], budget: Budget) -> Result<Solution> {
    exact::solve(
        &model_of(&analysis(rules, measures), Options::Optimised).unwrap_or_else(|fault| panic!("{fault}")),
        budget,
        &Default::default(),
    )
}

/// The answers of a run with the default settings.
#[track_caller]
fn answers(rules: &str, measures: &[&str]) -> Vec<Solved> {
    solve(rules, measures, Budget::beside(1_000_000, 1)).unwrap_or_else(|fault| panic!("{fault}")).figures
}

/// Asserts that, solved together, the measures have these figures to twelve digits.
#[track_caller]
fn assert_figures(rules: &str, expected: &[(&str, f64)]) {
    let measures: Vec<&str> = expected.iter().map(|&(measure, _)| measure).collect();
    for (answer, &(measure, figure)) in answers(rules, &measures).iter().zip(expected) {
        let agrees = matches!(answer, Ok(Measured::Single(found)) if (found - figure).abs() <= 1e-12 * figure.abs());
        assert!(agrees, "{measure} is {answer:?}, not {figure:e}");
    }
}

#[track_caller]
fn distribution(rules: &str, measure: &str) -> Vec<(i64, f64)> {
    match &answers(rules, &[measure])[0] {
        Ok(Measured::Distribution(chances)) => {
            chances.iter().map(|&(outcome, chance)| (outcome.to_integer(), chance)).collect()
        }
        other => panic!("{measure} is {other:?}"),
    }
}
