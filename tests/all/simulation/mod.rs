//! The simulator, through the library, against answers that are worked out here.

mod arithmetic;
mod fairness;
mod intervals;
mod invariance;
mod pinned;
mod verdicts;

use oddsmith::internals::{
    compile::{Options, compile},
    model::{Measured, Model},
    scenario::Scenario,
    simulate::{self, Effort, Sampling, Seed, Simulation},
    statistics::Estimate,
};

fn model_of(analysis: &str) -> Model {
    let scenario = Scenario::from_text("test.toml", analysis).unwrap_or_else(|error| panic!("{error}"));
    compile(&scenario.cell(0).unwrap(), Options::Optimised).unwrap_or_else(|error| panic!("{error}")).model
}

fn measuring(measure: &str) -> Model {
    model_of(&format!("[measure]\nx = \"{measure}\""))
}

fn simulate(model: &Model, trials: u64, seed: u64) -> Simulation {
    let plan = Sampling { effort: Effort::Trials(trials), seed: Seed::new(seed, ["cell"]) };
    simulate::run(model, &plan, &Default::default(), &|_| ()).unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
fn single(simulation: &Simulation, measure: usize) -> Estimate {
    match simulation.figure(measure) {
        Measured::Single(estimate) => estimate,
        other => panic!("expected one figure, not {other:?}"),
    }
}

/// Asserts that a measure's estimate is within five standard errors of `expected`.
#[track_caller]
fn assert_near(simulation: &Simulation, measure: usize, expected: f64) {
    let found = single(simulation, measure);
    assert!((found.value - expected).abs() <= 5.0 * (found.high - found.low) / 3.92, "expected {expected}: {found:?}");
}
