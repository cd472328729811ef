//! One pass of a search: choosing where to look. Places are counted in steps.

use super::bracket::Bracket;
use crate::{
    derived::{
        amount::Amount,
        crossing::{self, Crossing, Gap, TURN_CASES},
    },
    diagnostic::Result,
    presentation::Steps,
    statistics::widening,
};

/// The chance that a look on the way out from the origin is clearly on the wrong side. Those are far apart, so
/// few can be near enough to the target to risk it.
const SCAN_ERROR: f64 = 0.004;
/// That chance for each of the first two other looks of a pass. All the rest have less than this between them.
const LOOK_ERROR: f64 = 0.015;

/// How far the measure is above its target at a number, going by so many trials, or by all with `None`.
pub type GapAt<'a> = dyn FnMut(f64, Option<u64>) -> Result<Option<Amount>> + 'a;

/// Looks that all have the same number of trials.
pub struct Pass<'a> {
    steps: &'a Steps,
    /// `None` for all that the analysis has.
    pub trials: Option<u64>,
    /// Ascending, each with its interval widened to its share of the chance of error.
    pub gaps: Vec<Gap>,
    looks: u32,
}

impl<'a> Pass<'a> {
    pub fn new(steps: &'a Steps, trials: Option<u64>) -> Self {
        Self { steps, trials, gaps: Vec::new(), looks: 0 }
    }

    pub fn look(&mut self, place: f64, gap_at: &mut GapAt) -> Result<()> {
        self.looks += 1;
        let error = if self.looks <= 2 { LOOK_ERROR } else { LOOK_ERROR / f64::from(self.looks - 1).powi(2) };
        self.add(place, error, gap_at)
    }

    fn add(&mut self, place: f64, error: f64, gap_at: &mut GapAt) -> Result<()> {
        let gap = gap_at(self.steps.number(place), self.trials)?.map(|gap| gap.widened(widening(error)));
        self.gaps.insert(self.gaps.partition_point(|&(own, _)| own < place), (place, gap));
        Ok(())
    }

    /// The middle of the stretch that ends at `end`, if there is a step within it and none there has been tried.
    fn middle(&self, run: &[(f64, Amount)], end: usize) -> Option<f64> {
        let [low, high] = [run[end - 1].0, run[end].0];
        let is_untried = self.gaps.iter().all(|&(place, _)| place <= low || place >= high);
        (high - low > 1.0 && is_untried).then(|| ((low + high) / 2.0).floor())
    }

    /// Halfway from the last look that has a figure to the next, which has none, going up or down. The crossing may lie
    /// just short of where the figures end, as a ratio's do when its divisor nears zero.
    fn towards_empty(&self, is_up: bool) -> Option<f64> {
        let mut known = (0..self.gaps.len()).filter(|&index| self.gaps[index].1.is_some());
        let end = if is_up { known.next_back()? + 1 } else { known.next()? };
        let [low, high] = [self.gaps.get(end.checked_sub(1)?)?.0, self.gaps.get(end)?.0];
        (high - low > 1.0).then(|| ((low + high) / 2.0).floor())
    }

    /// The next place of a scan: twice as far from the origin, on the side that is nearer the target or the origin.
    fn further_out(&self) -> Option<f64> {
        let (origin, last) = (self.steps.origin(), self.steps.last());
        let Some((lowest, highest)) = self.gaps.first().zip(self.gaps.last()) else { return Some(origin) };
        let sides = [(highest, 1.0, last), (lowest, -1.0, 0.0)].into_iter().filter(|(edge, _, end)| edge.0 != *end);
        let nearness = |&(place, gap): &Gap| (gap.map_or(f64::INFINITY, |it| it.value.abs()), (place - origin).abs());
        let (&(place, _), way, _) =
            sides.reduce(|up, down| if nearness(down.0) < nearness(up.0) { down } else { up })?;
        Some((2.0 * place - origin + way * self.steps.stride()).clamp(0.0, last))
    }

    /// Whether the gap at the other bound from `end` is clearly on the same side of zero, so that none crosses.
    pub fn is_one_sided(&self, end: f64, gap_at: &mut GapAt) -> Result<bool> {
        let side = |place: f64| self.gaps.iter().find(|gap| gap.0 == place).map(|gap| gap.1);
        let other = self.steps.last() - end;
        let there = side(other).map_or_else(|| gap_at(self.steps.number(other), self.trials), Ok)?;
        let [own, other] = [side(end).flatten(), there].map(|gap| gap?.is_positive());
        Ok(own.is_some() && own == other)
    }

    /// Goes out from the origin until the gaps have crossed zero, or may have, and says whether they rise there.
    pub fn scan(&mut self, gap_at: &mut GapAt) -> Result<Option<bool>> {
        let mut turn_cases = 0..TURN_CASES;
        loop {
            let run = crossing::known(&self.gaps);
            let first_side = run.iter().find_map(|(_, gap)| gap.is_positive());
            let is_across =
                |gap: Amount| gap.bounds() == [0.0; 2] || gap.is_positive().is_some_and(|it| Some(it) != first_side);
            // One that just meets the target shows no direction by itself.
            let has_direction = first_side.is_some() || self.gaps.first().is_some_and(|gap| gap.0 == 0.0);
            if has_direction && let Some(across) = run.iter().position(|&(_, gap)| is_across(gap)) {
                let is_first = run[..across].iter().all(|(_, gap)| gap.is_positive().is_none());
                return Ok(Some((first_side == Some(true)) == is_first || first_side.is_none()));
            }
            let at_turn = || crossing::turns(&run).into_iter().find_map(|end| self.middle(&run, end));
            let next = at_turn().filter(|_| turn_cases.next().is_some()).or_else(|| self.further_out());
            let next = next.or_else(|| self.towards_empty(true)).or_else(|| self.towards_empty(false));
            let Some(next) = next else { return Ok(self.doubtful_direction()) };
            self.add(next, SCAN_ERROR, gap_at)?;
        }
    }

    /// Which way the gaps of a whole scan go, if they do not clearly cross but may do so, since an end is in doubt.
    fn doubtful_direction(&mut self) -> Option<bool> {
        let run = crossing::known(&self.gaps);
        match [run.first()?, run.last()?].map(|(_, gap)| gap.is_positive()) {
            [Some(_), Some(_)] => None,
            // More trials can tell, so there is no call to guess.
            _ if self.trials.is_some() => crossing::rises(&self.gaps),
            [Some(is_positive), None] => Some(!is_positive),
            [None, Some(is_positive)] => Some(is_positive),
            [None, None] => {
                // With no direction, no case rules out either side of it.
                self.gaps.retain(|(_, gap)| gap.is_none_or(|gap| gap.is_positive().is_none()));
                Some(true)
            }
        }
    }

    /// Walks out, by `reach` and then by ever more, until it has a clear case on each side, and brings those near. It
    /// gives the crossing, and whether that rests on exact figures alone.
    pub fn close_in(&mut self, rises: bool, mut reach: f64, gap_at: &mut GapAt) -> Result<(Crossing, bool)> {
        let last = self.steps.last();
        loop {
            let bracket = Bracket::new(&self.gaps, rises);
            let (lowest, highest) = (self.gaps[0].0, self.gaps[self.gaps.len() - 1].0);
            let down = || self.towards_empty(false).or((lowest > 0.0).then(|| (lowest - reach).max(0.0)));
            let up = || self.towards_empty(true).or((highest < last).then(|| (highest + reach).min(last)));
            let [has_low, has_high] = [bracket.is_short(0), bracket.is_past(bracket.run.len().saturating_sub(1))];
            let outward = (!has_low).then(down).flatten().or_else(|| (!has_high).then(up).flatten());
            reach *= if outward.is_some() && self.looks > 1 { 2.0 } else { 1.0 };
            let inward = || {
                bracket.loose_ends().find_map(|(end, aim)| {
                    // Aiming along a line is quick on smooth measures, and halving makes sure of the rest.
                    let middle = self.middle(&bracket.run, end)?;
                    let aim = aim.round().clamp(bracket.run[end - 1].0 + 1.0, bracket.run[end].0 - 1.0);
                    Some(if self.looks.is_multiple_of(3) && self.looks > 3 { middle } else { aim })
                })
            };
            match outward.or_else(inward) {
                Some(place) => self.look(place, gap_at)?,
                None => return Ok((bracket.read(last), bracket.is_exact() && !bracket.run.is_empty())),
            }
        }
    }
}
