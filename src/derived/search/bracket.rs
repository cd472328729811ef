//! What one pass's looks say of where the crossing is. Places are counted in steps.

use crate::derived::{
    amount::Amount,
    crossing::{self, Beyond, Crossing, Gap, zero_before},
};

/// A case is near enough to end an interval within this many margins of the target, and is aimed at this many.
const NEAR: f64 = 1.8;
const AIM: f64 = 1.35;

/// The gaps, made to rise, up to the first that is clearly past zero and from the last before it that is clearly short.
/// Where there is no such gap, it runs to the end of those known.
pub struct Bracket {
    pub run: Vec<(f64, Amount)>,
}

impl Bracket {
    pub fn new(gaps: &[Gap], rises: bool) -> Self {
        let rising = |(place, gap): (f64, Amount)| (place, if rises { gap } else { gap.negated() });
        let mut bracket = Self { run: crossing::known(gaps).into_iter().map(rising).collect() };
        if let Some(past) = (0..bracket.run.len()).find(|&it| bracket.is_past(it)) {
            bracket.run.truncate(past + 1);
        }
        bracket.run.drain(..(0..bracket.run.len()).rfind(|&it| bracket.is_short(it)).unwrap_or(0));
        bracket
    }

    pub fn is_short(&self, index: usize) -> bool {
        self.run.get(index).is_some_and(|(_, gap)| gap.bounds()[1] < 0.0)
    }

    pub fn is_past(&self, index: usize) -> bool {
        self.run.get(index).is_some_and(|(_, gap)| gap.bounds()[0] >= 0.0)
    }

    pub fn is_exact(&self) -> bool {
        self.run.iter().all(|(_, gap)| gap.interval.is_none())
    }

    /// The stretch at each end whose clear case is further off than it need be, and where in it to look next.
    pub fn loose_ends(&self) -> impl Iterator<Item = (usize, f64)> {
        let (run, last) = (&self.run, self.run.len().saturating_sub(1));
        let ends = [(self.is_short(0), 0, 1, -1.0), (self.is_past(last), last, last, 1.0)];
        ends.into_iter().filter(move |end| end.0 && last > 0).filter_map(move |(_, clear, end, side)| {
            let margin = run[end - 1].1.margin().min(run[end].1.margin());
            let is_far = margin == 0.0 || run[clear].1.value.abs() > NEAR * margin;
            // Beside a long stretch of doubt, a little more makes no odds.
            let doubt = if last > 1 { run[last - 1].0 - run[1].0 } else { 0.0 };
            let level = if last > 1 { side * AIM * margin } else { 0.0 };
            (is_far && 4.0 * (run[end].0 - run[end - 1].0) > doubt)
                .then(|| (end, zero_before(run, end, |gap| gap.value - level)))
        })
    }

    /// With no clear case on one side, the interval runs to the bound there, 0 or `end`, past any cases that have no figure.
    pub fn read(&self, end: f64) -> Crossing {
        let (run, Some(last)) = (&self.run, self.run.len().checked_sub(1)) else { return Crossing::Nowhere };
        if self.is_short(last) {
            return Crossing::Outside(Beyond::Above, run[last].0);
        }
        if self.is_past(0) && run[0].1.value > 0.0 {
            return Crossing::Outside(Beyond::Below, run[0].0);
        }
        let after = run.iter().position(|(_, gap)| gap.value >= 0.0);
        let value = after.map_or(run[last].0, |after| zero_before(run, after, |gap| gap.value));
        let is_step = |later: usize| later > 0 && run[later].0 - run[later - 1].0 == 1.0;
        let low = match self.is_short(0) {
            true if is_step(1) => zero_before(run, 1, |gap| gap.bounds()[1]),
            true => run[0].0,
            false => 0.0,
        };
        let high = match self.is_past(last) {
            true if is_step(last) => zero_before(run, last, |gap| gap.bounds()[0]),
            true => run[last].0,
            false => end,
        };
        let is_interpolated = after.is_some_and(|after| after > 0 && run[after].1.value != 0.0);
        Crossing::At(Amount { value, interval: (!self.is_exact()).then_some([low, high]), is_interpolated })
    }
}
