//! Joining what the two engines found about one cell.

use num_rational::Rational64;

use crate::{
    compile::{Mixed, Reading},
    exact::{Declined, Solution},
    model::{Measured, Model},
    results::{self, Answer, Engine, Outcome, Play},
    simulate::Simulation,
    statistics::Estimate,
};

/// What each engine that ran found. Every measure has a figure from at least one.
pub(super) struct Evidence {
    pub solution: Option<Solution>,
    pub simulation: Option<Simulation>,
    /// If the cell has choices: its model with the best policy in their place, and that policy in words.
    pub played: Option<Model>,
    pub play: Option<Play>,
}

impl Evidence {
    /// Whether the trials rule out a measure's exact figure.
    pub fn disagrees(&self, measure: usize, false_alarm: f64) -> bool {
        let both = self.exact(measure).zip(self.simulation.as_ref());
        both.is_some_and(|(exact, simulation)| simulation.contradicts(measure, exact, false_alarm))
    }

    pub fn wants_time(&self) -> bool {
        self.solution.as_ref().is_some_and(|solution| solution.figures.contains(&Err(Declined::Time)))
    }

    /// The answer to each of the cell's measures, given how to read it. `Analysis::reported` makes the user's from them.
    pub fn measured(&self, readings: &[Reading]) -> Vec<Answer> {
        readings.iter().enumerate().map(|(measure, reading)| self.answer(measure, reading)).collect()
    }

    fn answer(&self, measure: usize, reading: &Reading) -> Answer {
        let simulation = self.simulation.as_ref();
        let simulated = simulation.map(|simulation| simulation.figure(measure)).unwrap_or(Measured::Undefined);
        let estimates = entries(&simulated);
        let record = |outcome: Option<Rational64>, value, estimate: Option<Estimate>| results::Figure {
            outcome: outcome.map(|outcome| read(outcome, reading)),
            value,
            estimate,
            fraction: None,
        };
        let (engine, mut figures): (_, Vec<_>) = match self.exact(measure) {
            Some(exact) => {
                let is_distribution = matches!(exact, Measured::Distribution(_));
                let unseen = simulation.filter(|_| is_distribution).and_then(|simulation| simulation.unseen(measure));
                let with_estimate = |(outcome, value)| {
                    let seen = estimates.binary_search_by_key(&outcome, |&(outcome, _)| outcome);
                    record(outcome, value, seen.map_or(unseen, |place| Some(estimates[place].1)))
                };
                (Engine::Exact, entries(exact).into_iter().map(with_estimate).collect())
            }
            None => {
                let alone = |&(outcome, estimate): &(_, Estimate)| record(outcome, estimate.value, Some(estimate));
                (Engine::Simulated, estimates.iter().map(alone).collect())
            }
        };
        if let Reading::Mixed(_) = reading {
            figures.sort_by(|one, other| one.outcome.cmp(&other.outcome));
        }
        let observations = simulation.map_or(0, |simulation| simulation.observations(measure));
        Answer { engine, trials: simulation.map(Simulation::trials), observations, figures, no_fraction: None }
    }

    fn exact(&self, measure: usize) -> Option<&Measured<f64>> {
        self.solution.as_ref()?.figures[measure].as_ref().ok()
    }
}

/// Each number of a figure, after its outcome if it has one.
pub(super) fn entries<T: Clone>(figure: &Measured<T>) -> Vec<(Option<Rational64>, T)> {
    match figure {
        Measured::Undefined => Vec::new(),
        Measured::Single(number) => vec![(None, number.clone())],
        Measured::Distribution(chances) => {
            chances.iter().map(|(outcome, chance)| (Some(*outcome), chance.clone())).collect()
        }
    }
}

pub(super) fn read(outcome: Rational64, reading: &Reading) -> Outcome {
    let place = outcome.to_integer() as usize;
    match reading {
        Reading::Numbers => Outcome::Number(outcome),
        Reading::Truths => Outcome::Word { place, text: (place == 1).to_string().into() },
        Reading::Words(words) => Outcome::Word { place, text: words[place].as_str().into() },
        Reading::Mixed(words) => Mixed::decode(outcome.to_integer()).map_or_else(
            |number| Outcome::Number(number.into()),
            |place| Outcome::Word { place, text: words[place].as_str().into() },
        ),
    }
}
