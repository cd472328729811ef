//! The exact engine, against enumeration and against answers derived by hand.

mod alike;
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

/// Solves them as a run does, with the `budget` that goes with the model that it would simulate.
fn solve_within(rules: &str, measures: &[&str], budget: impl FnOnce(&Model) -> Budget) -> Result<Solution> {
    let scenario = Scenario::from_text("exact.toml", &analysis(rules, measures)).unwrap_or_else(|it| panic!("{it}"));
    let compiled = scenario.cell(0).and_then(|it| compile(&it, Options::Optimised)).unwrap_or_else(|it| panic!("{it}"));
    exact::solve(compiled.to_solve(), budget(&compiled.model), &Default::default())
}

fn solve(rules: &str, measures: &[&str], budget: Budget) -> Result<Solution> {
    solve_within(rules, measures, |_| budget)
}

fn solve_by_default(rules: &str, measures: &[&str]) -> Result<Solution> {
    solve_within(rules, measures, |model| Budget::beside(model, 1_000_000, 1))
}

/// The answers of a run with the default settings.
#[track_caller]
fn answers(rules: &str, measures: &[&str]) -> Vec<Solved> {
    solve_by_default(rules, measures).unwrap_or_else(|fault| panic!("{fault}")).figures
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
