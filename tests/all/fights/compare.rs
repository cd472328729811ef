//! oddsmith's figures for an analysis, against the naive interpreter's.

use std::{collections::BTreeMap, panic::catch_unwind};

use num_rational::Rational64;
use oddsmith::{
    Analysis, Scenario,
    internals::{
        compile::{Options, compile},
        exact::{self, Budget},
        model::Measured,
        simulate::{self, Effort, Sampling, Seed},
        statistics::Estimate,
    },
};

use super::{
    draft::Draft,
    naive::{Figure, Figures, Rules, enumerate, sample},
};

/// What the naive interpreter may spend on following every way.
pub const EFFORT: u32 = 12_000;

/// How firmly an analysis was checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Checked {
    /// Against a sample of the naive interpreter's trials.
    Sampled,
    /// Against its exact figures, but the exact engine declined.
    Enumerated,
    Solved,
}

#[derive(Debug)]
pub struct Fault {
    /// Stays the same while the analysis is cut down.
    pub kind: String,
    pub detail: String,
}

fn fault(kind: impl ToString, detail: impl ToString) -> Fault {
    Fault { kind: kind.to_string(), detail: detail.to_string() }
}

fn refusal(message: impl ToString) -> Fault {
    let message = message.to_string();
    fault(message.lines().next().unwrap(), &message)
}

/// Checks the naive interpreter and both engines, on the optimised and the plain model, each against all the others.
pub fn check(draft: &Draft) -> Result<Checked, Fault> {
    let rules = draft.rules();
    let exact = enumerate(&rules, EFFORT);
    let compare = |trials: u32, errors: f64| {
        let mut all = match &exact {
            Some(figures) => naive(&rules, figures, 0.0),
            None => naive(&rules, &sample(&rules, trials), 1.0 / f64::from(trials)),
        };
        let found = catch_unwind(|| oddsmith(&draft.to_string(), 4 * u64::from(trials)));
        all.extend(found.map_err(|_| fault("panic", ""))??);
        all_agree(&all, errors)?;
        let solved = all.iter().filter(|found| found.source == "exact, Optimised").count();
        Ok(match &exact {
            None => Checked::Sampled,
            Some(_) if solved < rules.measures.len() => Checked::Enumerated,
            Some(_) => Checked::Solved,
        })
    };
    // A short run is quick to doubt, and a long one settles it.
    compare(150, 4.0).or_else(|doubt: Fault| if doubt.kind == "figure" { compare(2_000, 5.0) } else { Err(doubt) })
}

/// Checks the optimised model against the plain one, with more trials than the naive interpreter has time for.
pub fn check_optimiser(draft: &Draft, trials: u64) -> Result<(), Fault> {
    all_agree(&oddsmith(&draft.to_string(), trials)?, 5.0)
}

fn all_agree(all: &[Found], errors: f64) -> Result<(), Fault> {
    all.iter().enumerate().try_for_each(|(index, one)| {
        all[..index].iter().filter(|other| other.measure == one.measure).try_for_each(|other| agree(one, other, errors))
    })
}

/// One measure's figures, from one source.
struct Found {
    source: String,
    measure: usize,
    /// By outcome, for a distribution.
    seen: BTreeMap<Option<Rational64>, Figure>,
    /// The standard error of the 0 that any other outcome has.
    unseen: f64,
}

fn agree(one: &Found, other: &Found, errors: f64) -> Result<(), Fault> {
    for outcome in one.seen.keys().chain(other.seen.keys()) {
        let [a, b] = [one, other]
            .map(|found| found.seen.get(outcome).copied().unwrap_or(Figure { value: 0.0, error: found.unseen }));
        let is_impossible = outcome.is_some() && [a, b].iter().any(|figure| figure.value + figure.error == 0.0);
        let spread = if is_impossible { 0.0 } else { errors * a.error.hypot(b.error) };
        if (a.value - b.value).abs() > spread + 1e-9 * a.value.abs().max(1.0) {
            let what = format!("measure {}, outcome {:?}", one.measure, outcome.map(|outcome| outcome.to_string()));
            return Err(fault("figure", format!("{what}: {} has {a:?}; {} has {b:?}", one.source, other.source)));
        }
    }
    Ok(())
}

fn naive(rules: &Rules, figures: &Figures, unseen: f64) -> Vec<Found> {
    let found = |measure: usize| {
        let own = figures.iter().filter(|((name, _), _)| *name == rules.measures[measure].name);
        Found { source: "naive".into(), measure, seen: own.map(|(key, &figure)| (key.1, figure)).collect(), unseen }
    };
    (0..rules.measures.len()).map(found).collect()
}

fn oddsmith(text: &str, trials: u64) -> Result<Vec<Found>, Fault> {
    let scenario = Scenario::from_text("generated.toml", text).map_err(refusal)?;
    Analysis::new(&scenario).map_err(refusal)?;
    let mut all = Vec::new();
    for (options, label) in [(Options::Optimised, "Optimised"), (Options::Plain, "Plain")] {
        let compiled = compile(&scenario.cell(0).map_err(refusal)?, options).map_err(refusal)?;
        let plan = Sampling { effort: Effort::Trials(trials), seed: Seed::new(trials, [label]) };
        let simulation = simulate::run(&compiled.model, &plan, &Default::default(), &|_| ()).map_err(refusal)?;
        let budget = Budget::beside(&compiled.model, 1_000, 8);
        let solution = exact::solve(compiled.to_solve(), budget, &Default::default()).map_err(refusal)?;
        for (measure, solved) in solution.figures.into_iter().enumerate() {
            // The interval of a mean that never varied spans all that it might have been, which would excuse anything.
            let seen = outcomes(simulation.figure(measure), |Estimate { value, low, high }| {
                let most = if value - low > 10.0 || high - value > 10.0 { 10.0 + value.abs() } else { f64::INFINITY };
                Figure { value, error: ((high - low) / 3.92).min(most / (trials as f64).sqrt()) }
            });
            all.push(Found { source: format!("simulated, {label}"), measure, seen, unseen: 1.0 / trials as f64 });
            if let Ok(solved) = solved {
                let seen = outcomes(solved, |value| Figure { value, error: 0.0 });
                all.push(Found { source: format!("exact, {label}"), measure, seen, unseen: 0.0 });
            }
        }
    }
    Ok(all)
}

fn outcomes<T>(figure: Measured<T>, convert: impl Fn(T) -> Figure) -> BTreeMap<Option<Rational64>, Figure> {
    match figure {
        Measured::Undefined => BTreeMap::new(),
        Measured::Single(value) => [(None, convert(value))].into(),
        Measured::Distribution(all) => all.into_iter().map(|(x, chance)| (Some(x), convert(chance))).collect(),
    }
}
