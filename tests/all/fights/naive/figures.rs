//! The figures of a cell's measures, from every way that a trial can go or from a sample of them.

use std::collections::BTreeMap;

use num_rational::Rational64;
use rand::SeedableRng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{
    dice::{Dice, EveryWay, NEGLIGIBLE},
    evaluate::Play,
    rules::Rules,
    syntax::Name,
    trial::Trial,
};

#[derive(Clone, Copy, Debug, Default)]
pub struct Figure {
    pub value: f64,
    /// The standard error.
    pub error: f64,
}

/// By measure and, for a distribution, outcome. One whose condition never held is left out.
pub type Figures = BTreeMap<(Name, Option<Rational64>), Figure>;

/// The exact figures, unless they take more than `effort`: a step costs 1 for each combatant.
/// Equal trials are merged after each step.
pub fn enumerate(rules: &Rules, mut effort: u32) -> Option<Figures> {
    let mut tally = Tally::new(rules);
    let mut trials = BTreeMap::from([(Trial::new(), 1.0)]);
    while !trials.is_empty() {
        for (trial, chance) in std::mem::take(&mut trials) {
            let mut ways = EveryWay::after(chance);
            if trial.is_over() {
                tally.add(trial, chance, &mut ways);
            } else if chance >= NEGLIGIBLE {
                loop {
                    let mut next = trial.clone();
                    next.step(rules, &mut ways);
                    effort = effort.checked_sub(next.world.everyone().count() as u32)?;
                    *trials.entry(next).or_default() += ways.chance;
                    if !ways.advance() {
                        break;
                    }
                }
            }
        }
    }
    Some(tally.figures(|_, _| 0.0))
}

pub fn sample(rules: &Rules, trials: u32) -> Figures {
    let (mut tally, mut dice) = (Tally::new(rules), Xoshiro256PlusPlus::seed_from_u64(1));
    for _ in 0..trials {
        let mut trial = Trial::new();
        while !trial.is_over() {
            trial.step(rules, &mut dice);
        }
        tally.add(trial, 1.0, &mut dice);
    }
    // An outcome that was never seen may still be worth about one trial.
    tally.figures(|variance, count| ((variance + 1.0 / count) / count).sqrt())
}

struct Tally<'a> {
    rules: &'a Rules,
    /// For each measure, the weight of each value.
    weights: Vec<BTreeMap<Rational64, f64>>,
}

impl<'a> Tally<'a> {
    fn new(rules: &'a Rules) -> Self {
        Self { rules, weights: vec![BTreeMap::new(); rules.measures.len()] }
    }

    fn add(&mut self, mut trial: Trial, weight: f64, dice: &mut dyn Dice) {
        let mut play = Play { rules: self.rules, world: &mut trial.world, dice, raised: 0 };
        for (measure, weights) in self.rules.measures.iter().zip(&mut self.weights) {
            if measure.given.as_ref().is_none_or(|given| play.alone(given, vec![]).holds()) {
                *weights.entry(play.alone(&measure.value, vec![]).number()).or_default() += weight;
            }
        }
    }

    /// `error` is given a variance and the weight behind it.
    fn figures(&self, error: impl Fn(f64, f64) -> f64) -> Figures {
        let mut figures = Figures::new();
        for (measure, weights) in self.rules.measures.iter().zip(&self.weights) {
            let total: f64 = weights.values().sum();
            let figure = |value, variance| Figure { value, error: error(variance, total) };
            if measure.is_distribution {
                for (&outcome, weight) in weights {
                    let chance = weight / total;
                    figures.insert((measure.name, Some(outcome)), figure(chance, chance * (1.0 - chance)));
                }
            } else if total > 0.0 {
                let decimal = |value: &Rational64| *value.numer() as f64 / *value.denom() as f64;
                let average = |term: &dyn Fn(f64) -> f64| {
                    weights.iter().map(|(value, weight)| term(decimal(value)) * weight / total).sum()
                };
                let mean = average(&|value| value);
                figures.insert((measure.name, None), figure(mean, average(&|value| (value - mean).powi(2))));
            }
        }
        figures
    }
}
