//! From the answers of the engines to those that the user asked for, some of which are arithmetic on them.

use super::{Analysis, answer::Evidence};
use crate::{
    compile::Compiled,
    formula::{Decimals, Empty, Formula, Fractions},
    results::{Answer, Engine, Estimate, Figure, Fraction, NoFraction},
    scenario::Working,
};

impl Analysis<'_> {
    /// The answer to each measure of the outline, given that to each of the cell's.
    pub(super) fn reported(&self, measured: Vec<Answer>, cell: &Compiled, evidence: &Evidence) -> Vec<Answer> {
        let (reported, parts) = (&self.scenario.reported, Parts { measured: &measured, cell, evidence });
        let is_plain = |working: &Working| matches!(working, Working::Measured(_));
        if reported.iter().all(|measure| is_plain(&measure.working)) {
            return measured;
        }
        let answers = reported.iter().map(|measure| match &measure.working {
            Working::Measured(place) => measured[*place].clone(),
            Working::Formula(formula) => parts.answer(formula),
        });
        answers.collect()
    }
}

/// Whether an answer is empty only because its divisor cannot be told from 0 in the trials.
pub(super) fn is_unbounded(answer: &Answer) -> bool {
    answer.engine == Engine::Simulated && answer.figures.is_empty() && answer.observations > 0
}

struct Parts<'a> {
    measured: &'a [Answer],
    cell: &'a Compiled,
    evidence: &'a Evidence,
}

impl Parts<'_> {
    /// Exact parts serve where there are any. If all are, the trials alone also give an estimate, as for any measure.
    fn answer(&self, formula: &Formula) -> Answer {
        let parts = formula.parts().map(|part| &self.measured[part]);
        let is_exact = parts.clone().all(|part| part.engine == Engine::Exact);
        let trials = self.evidence.simulation.as_ref().map(|simulation| simulation.trials());
        let best = self.work_out(formula, |part| part.engine == Engine::Exact);
        let estimate = if is_exact { trials.and_then(|_| self.work_out(formula, |_| false).ok()) } else { best.ok() };
        let fraction = best.ok().and_then(|_| self.fraction(formula));
        let figure = best.map(|best| Figure {
            outcome: None,
            value: best.value,
            estimate,
            fraction: fraction.clone().and_then(Result::ok),
        });
        let observations = parts.map(|part| part.observations).min().or(trials).unwrap_or(0);
        Answer {
            engine: if is_exact { Engine::Exact } else { Engine::Simulated },
            trials,
            observations: if matches!(best, Ok(_) | Err(Empty::Unbounded)) { observations } else { 0 },
            figures: figure.into_iter().collect(),
            no_fraction: fraction.and_then(Result::err),
        }
    }

    /// Works from the exact figure of each part for which `is_known` holds, and from the estimates of the others.
    fn work_out(&self, formula: &Formula, is_known: impl Fn(&Answer) -> bool) -> Result<Estimate, Empty> {
        let (mut decimals, mut earlier) = (Decimals::default(), Vec::new());
        for (part, answer) in formula.parts().map(|part| (part, &self.measured[part])) {
            let Some(&Figure { value, estimate, .. }) = answer.figure() else { continue };
            if is_known(answer) {
                decimals.insert(part, Estimate { value, low: value, high: value }, None);
            } else if let Some((estimate, simulation)) = estimate.zip(self.evidence.simulation.as_ref()) {
                let place = simulation.influence(part).map(|influence| {
                    let covariances = earlier.iter().map(|&other| simulation.covariance([other, (part, influence)]));
                    let place = decimals.errors.push(&influence, covariances);
                    earlier.push((part, influence));
                    place
                });
                decimals.insert(part, estimate, place);
            }
        }
        formula.work_out(&decimals, &self.cell.constants).map(|decimal| decimal.estimate())
    }

    /// `None` unless fractions were asked of all its parts.
    fn fraction(&self, formula: &Formula) -> Option<Result<Fraction, NoFraction>> {
        let parts = formula.parts().map(|part| &self.measured[part]);
        let was_asked =
            |part: &Answer| part.no_fraction.is_some() || part.figure().is_none_or(|it| it.fraction.is_some());
        if !parts.clone().all(was_asked) {
            return None;
        }
        let fractions = Fractions(|part: usize| self.measured[part].figure()?.fraction.clone());
        let reason = || parts.filter_map(|part| part.no_fraction).min().unwrap_or(NoFraction::TooLarge);
        Some(formula.work_out(&fractions, &self.cell.constants).map_err(|_| reason()))
    }
}
