//! Which answers are worked out again as fractions. That is slow, so none is unless something will show it.

use super::{
    Analysis,
    answer::{entries, read},
};
use crate::{
    compile::Reading,
    exact::{self, Budget},
    limits,
    model::Model,
    presentation::{Format, Plan},
    results::{Answer, Engine, Fraction, NoFraction, Statistic},
    scenario::Scenario,
};

/// The work for fractions that nobody asked for by name: too little to be felt.
const UNASKED_WORK: u64 = 3_000_000;
/// The most outcomes of a distribution that gets them.
const UNASKED_OUTCOMES: usize = 30;

#[derive(Debug)]
pub(super) enum Wanted {
    /// For each of a cell's measures.
    Measures(Vec<bool>),
    /// The chances and means that may be short, and perhaps the small distributions.
    Short { outcomes: bool },
}

impl Wanted {
    /// Those that a plan's tables show.
    pub fn by(plan: &Plan, scenario: &Scenario) -> Self {
        let mut wanted = vec![false; scenario.measures.len()];
        for view in plan.tables.iter().map(|table| &table.view).filter(|view| view.format == Some(Format::Fraction)) {
            let base = view.baseline.iter().flat_map(|(pin, _)| &pin.subject);
            let shown = view.subjects.iter().chain(base).map(|&it| &scenario.reported[plan.subjects[it].measure]);
            shown.flat_map(|measure| measure.working.parts()).for_each(|part| wanted[part] = true);
        }
        Self::Measures(wanted)
    }

    fn includes(&self, measure: usize, statistic: Statistic, answer: &Answer) -> bool {
        let mut values = answer.figures.iter().map(|figure| figure.value);
        match (self, statistic) {
            (Self::Measures(wanted), _) => wanted[measure],
            (Self::Short { .. }, Statistic::Mean) => true,
            (Self::Short { .. }, Statistic::Chance) | (Self::Short { outcomes: true }, Statistic::Distribution) => {
                let may_be_short = |chance: f64| chance == 0.0 || chance * Fraction::SHORT_DENOMINATOR as f64 > 0.5;
                values.len() <= UNASKED_OUTCOMES && values.all(may_be_short)
            }
            (Self::Short { .. }, _) => false,
        }
    }
}

impl Analysis<'_> {
    /// Has [`Self::run`] give every [`Figure`](crate::Figure) its `fraction`, or else its answer a `no_fraction`.
    /// Otherwise it does so only for the measures of tables that have `format = "fraction"`.
    ///
    /// ```
    /// use oddsmith::{Analysis, Scenario, Settings};
    ///
    /// let scenario = Scenario::from_text("best.toml", "measure.best = 'chance(4d6dl1 == 18)'")?;
    /// let findings = Analysis::new(&scenario)?.with_fractions().run(Settings::default(), &|_| ())?;
    /// let best = findings.results.answer(&[], "best").and_then(|answer| answer.figure()).unwrap();
    /// assert_eq!(best.fraction.as_ref().and_then(|fraction| fraction.terms()), Some((7, 432)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn with_fractions(self) -> Self {
        Self { fractions: Wanted::Measures(vec![true; self.scenario.measures.len()]), ..self }
    }

    /// Has it give those that are quickly found and may be worth showing unasked. A list of cases has room for one
    /// each, and a grid for none.
    pub(super) fn with_short_fractions(self) -> Self {
        match self.outline.axes.len() {
            axes @ (0 | 1) => Self { fractions: Wanted::Short { outcomes: axes == 0 }, ..self },
            _ => self,
        }
    }

    pub(super) fn add_fractions(&self, model: &Model, readings: &[Reading], answers: &mut [Answer]) {
        let mut wanted = Vec::new();
        for (measure, answer) in answers.iter_mut().enumerate() {
            match answer.engine {
                _ if !self.fractions.includes(measure, self.scenario.measures[measure].expr.statistic, answer) => {}
                Engine::Simulated if model.chain.is_none() => answer.no_fraction = Some(NoFraction::Simulated),
                _ => wanted.push(measure),
            }
        }
        if wanted.is_empty() {
            return;
        }
        let work = match (&self.fractions, self.kept.len() as u64) {
            (Wanted::Short { .. }, cells) => UNASKED_WORK / cells,
            (Wanted::Measures(_), cells) => (limits::FRACTION_WORK / cells).max(limits::FRACTION_WORK_EACH),
        };
        let found = exact::fractions(model, &wanted, Budget::of(work), &self.cancel);
        for (measure, found) in wanted.into_iter().zip(found) {
            let (answer, reading) = (&mut answers[measure], &readings[measure]);
            answer.no_fraction = found.as_ref().err().copied();
            for (outcome, fraction) in found.iter().flat_map(entries) {
                let outcome = outcome.map(|outcome| read(outcome, reading));
                if let Ok(place) = answer.figures.binary_search_by(|figure| figure.outcome.cmp(&outcome)) {
                    answer.figures[place].fraction = Some(fraction);
                }
            }
        }
    }
}
