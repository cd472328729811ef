//! The case of an axis that makes a measure highest or lowest.
//!
//! Beside it stands each case that may be the true best: Gupta's subset selection. A case is dropped only if another
//! leads it by more than luck would, with the chance of error shared among all its rivals, so the true best is kept with
//! at least the chance asked for. Cells have dice of their own, so their errors add as squares.

use super::amount::{Amount, TOLERANCE};
use crate::statistics::widening;

/// The chance that the leaders leave out the true best, unless a caller needs it to be less.
pub const MISS: f64 = 0.05;

/// The best case, and those that cannot be told from it.
#[derive(Clone, Debug, PartialEq)]
pub struct Leaders {
    /// Each with its figure: the best, and then the others in the order of the axis. Of exact ties, the first is best.
    pub cases: Vec<(usize, Amount)>,
    /// Whether any case that was compared is an estimate.
    pub is_estimated: bool,
}

impl Leaders {
    /// `None` if no case has a figure.
    pub(super) fn among(figures: &[(usize, Amount)], is_highest: bool, miss: f64) -> Option<Self> {
        let score = |figure: Amount| if is_highest { figure } else { figure.negated() };
        let scores = || figures.iter().map(|&(_, figure)| score(figure));
        let top = scores().max_by(|one, other| one.value.total_cmp(&other.value))?;
        let surest = scores().max_by(|one, other| one.bounds()[0].total_cmp(&other.bounds()[0]))?;
        let rounding = TOLERANCE * top.value.abs();
        let factor = widening(miss / (figures.len() - 1).max(1) as f64);
        let beats = |rival: Amount, own: Amount| {
            let luck = libm::hypot(rival.value - rival.bounds()[0], own.bounds()[1] - own.value);
            rival.value - own.value > factor * luck + rounding
        };
        let best = scores().position(|own| own.value + rounding >= top.value)?;
        let stays =
            |&place: &usize| place != best && ![top, surest].iter().any(|&it| beats(it, score(figures[place].1)));
        let places = [best].into_iter().chain((0..figures.len()).filter(stays));
        let is_estimated = scores().any(|figure| figure.interval.is_some());
        Some(Self { cases: places.map(|place| figures[place]).collect(), is_estimated })
    }

    /// As a figure, given the number of each case. An estimate's interval spans the leaders.
    pub fn amount(&self, numbers: &[f64]) -> Amount {
        let value = numbers[self.cases[0].0];
        let each = || self.cases.iter().map(|&(case, _)| numbers[case]);
        let interval = self.is_estimated.then(|| [each().fold(value, f64::min), each().fold(value, f64::max)]);
        Amount { interval, ..Amount::exact(value) }
    }
}
