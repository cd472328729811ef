//! The case of an axis that makes a measure highest or lowest.
//!
//! Beside it stands each case that may be the true best: Gupta's subset selection. A case is dropped only if another
//! leads it by more than luck would, with the chance of error shared among all its rivals, so the true best is kept with
//! at least the chance asked for. Cells have dice of their own, so their errors add as squares.
//!
//! A case for which the trials gave no figure cannot be dropped: wins for each loss are empty where nothing was lost.

use super::amount::{Amount, TOLERANCE};
use crate::{
    results::{Answer, Engine},
    statistics::widening,
};

/// The chance that the leaders leave out the true best, unless a caller needs it to be less.
pub const MISS: f64 = 0.05;

/// The best case, and those that cannot be told from it.
#[derive(Clone, Debug, PartialEq)]
pub struct Leaders {
    /// The best, and then the others in the order of the axis. Of exact ties, the first is best.
    pub cases: Vec<usize>,
    /// The figure of each, where the trials gave one.
    pub figures: Vec<Option<Amount>>,
    /// The cases that are known to have no figure.
    pub left_out: Vec<usize>,
    /// Whether any case that was compared is an estimate.
    pub is_estimated: bool,
}

impl Leaders {
    /// `None` if no case has a figure.
    pub(super) fn among(answers: &[(usize, &Answer)], is_highest: bool, miss: f64) -> Option<Self> {
        let score = |answer| Amount::first_of(answer).map(|figure| if is_highest { figure } else { figure.negated() });
        let scores = || answers.iter().filter_map(|&(_, answer)| score(answer));
        let top = scores().max_by(|one, other| one.value.total_cmp(&other.value))?;
        let surest = scores().max_by(|one, other| one.bounds()[0].total_cmp(&other.bounds()[0]))?;
        let rounding = TOLERANCE * top.value.abs();
        let factor = widening(miss / (scores().count() - 1).max(1) as f64);
        let beats = |rival: Amount, own: Amount| {
            let luck = libm::hypot(rival.value - rival.bounds()[0], own.bounds()[1] - own.value);
            rival.value - own.value > factor * luck + rounding
        };
        let is_estimate = |answer: &Answer| answer.engine == Engine::Simulated;
        let best = answers.iter().find(|it| score(it.1).is_some_and(|own| own.value + rounding >= top.value))?;
        let stays = |answer| score(answer).map_or(is_estimate(answer), |own| !beats(top, own) && !beats(surest, own));
        let leaders = [best].into_iter().chain(answers.iter().filter(|it| it.0 != best.0 && stays(it.1)));
        let (cases, figures) = leaders.map(|&(case, answer)| (case, Amount::first_of(answer))).unzip();
        let left_out = answers.iter().filter(|it| score(it.1).is_none() && !is_estimate(it.1)).map(|it| it.0).collect();
        Some(Self { cases, figures, left_out, is_estimated: answers.iter().any(|it| is_estimate(it.1)) })
    }

    /// That of the best.
    pub fn figure(&self) -> Amount {
        self.figures[0].expect("the best has a figure")
    }

    /// As a figure, given the number of each case. An estimate's interval spans the leaders.
    pub fn amount(&self, numbers: &[f64]) -> Amount {
        let value = numbers[self.cases[0]];
        let each = || self.cases.iter().map(|&case| numbers[case]);
        let interval = self.is_estimated.then(|| [each().fold(value, f64::min), each().fold(value, f64::max)]);
        Amount { interval, ..Amount::exact(value) }
    }
}
