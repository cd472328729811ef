//! Finding a break-even between two bounds, with no grid.
//!
//! The search is a series of passes, each with about sixteen times the trials of the last and with dice of its own. The
//! first goes up from the low bound, doubling, until it is past the target, since small numbers tend to be cheap. Each
//! later one starts at the answer of the one before, so nearly all trials are spent beside the answer.
//!
//! Only the last pass is evidence. It must itself find a case that is clearly short of the target and one that is
//! clearly past it, and walks on until it has. So a wrong turn of an earlier pass costs time, and cannot move the
//! interval. That runs from the one case to the other; only between neighbouring steps, where the answer is a straight
//! line by definition, is it cut by a line. The pass's looks share the 5% chance of error between them.
//!
//! It costs a few brief looks for each doubling, and two to five with all the trials. Places are counted in steps.

use super::{
    Amount, Beyond, Crossing,
    crossing::{self, Gap, TURN_CASES, zero_before},
};
use crate::{
    diagnostic::Result,
    presentation::{Search, Steps},
    statistics::widening,
};

/// How many times the trials of one pass the next has.
const GROWTH: u64 = 16;
/// The fewest and most trials of the first pass.
const FIRST_TRIALS: [u64; 2] = [64, 256];
/// The chance that a look on the way up from the low bound is clearly on the wrong side.
const SCAN_ERROR: f64 = 0.001;
/// That chance for each of the first two other looks of a pass. All the rest have less than this between them.
const LOOK_ERROR: f64 = 0.015;
/// A case is near enough to end an interval within this many margins of the target, and is aimed at this many.
const NEAR: f64 = 2.2;
const AIM: f64 = 1.5;

/// How far the measure is above its target at a number, going by so many trials, or by all with `None`.
pub type GapAt<'a> = dyn FnMut(f64, Option<u64>) -> Result<Option<Amount>> + 'a;

/// What a search came to.
pub enum Searched {
    Settled(Crossing),
    /// These gaps, from bound to bound, never cross.
    Uncrossed(Vec<Gap>),
}

/// Searches with up to `all` trials at each case. Only if the gaps are `of_chances` can a few trials show that they are
/// far from zero: a mean may rest on values that are seldom seen. It also says whether they rise, if that shows.
pub fn find(search: &Search, all: u64, of_chances: bool, gap_at: &mut GapAt) -> Result<(Searched, Option<bool>)> {
    let steps = &search.steps;
    let mut pass = Pass::new(steps, Some((all / GROWTH).clamp(FIRST_TRIALS[0], FIRST_TRIALS[1]).min(all)));
    let rises = loop {
        if let Some(rises) = pass.scan(gap_at)? {
            break rises;
        }
        let gaps: Vec<_> = pass.gaps.iter().map(|&(place, gap)| (steps.number(place), gap)).collect();
        let is_sure = |gap: Amount| gap.interval.is_none() || of_chances && gap.is_positive().is_some();
        let Some(trials) = pass.trials.filter(|_| !gaps.iter().all(|(_, gap)| gap.is_some_and(is_sure))) else {
            let rises = crossing::rises(&gaps);
            return Ok((Searched::Uncrossed(gaps), rises));
        };
        match crossing::rises(&gaps) {
            Some(rises) if crossing::outside(&crossing::known(&gaps), Some(rises)) != Crossing::Nowhere => break rises,
            _ => pass = Pass::new(steps, next_rung(trials, all)),
        }
    };
    let (mut start, mut reach, mut is_scan) = (0.0, 1.0, true);
    loop {
        let (found, is_exact) = pass.close_in(rises, reach, gap_at)?;
        let answer = in_numbers(found, steps);
        let settled = (Searched::Settled(answer), crossing::rises(&pass.gaps).map(|_| rises));
        let Some(trials) = pass.trials.filter(|_| !is_exact) else { return Ok(settled) };
        let mut next = next_rung(trials, all);
        match (found, answer) {
            (Crossing::At(place), Crossing::At(number)) => {
                match search.margin(number.value).map(|wanted| number.margin() / wanted) {
                    Some(excess) if excess <= 1.0 && !is_scan => return Ok(settled),
                    Some(excess) => {
                        let growth = (1.5 * excess * excess).max(2.0).min(GROWTH as f64);
                        next = Some((trials as f64 * growth) as u64).filter(|&next| next < all);
                    }
                    None if place.bounds()[0].floor() == place.bounds()[1].floor() => next = None,
                    None => {}
                }
                let shrinking = (trials as f64 / next.unwrap_or(all) as f64).sqrt();
                (start, reach) = (place.value.round(), (place.margin() * shrinking).round().max(1.0));
            }
            (Crossing::Outside(_, end), _) => start = end,
            _ => {}
        }
        (pass, is_scan) = (Pass::new(steps, next), false);
        pass.look(start, gap_at)?;
    }
}

/// The trials of the pass after one that had these; `None` for `all`.
fn next_rung(trials: u64, all: u64) -> Option<u64> {
    let rungs = std::iter::successors(Some(all / GROWTH), |rung| Some(rung / GROWTH));
    rungs.take_while(|&rung| rung >= 4 * trials).last()
}

fn in_numbers(found: Crossing, steps: &Steps) -> Crossing {
    match found {
        Crossing::At(at) => {
            let interval = at.interval.map(|ends| ends.map(|end| steps.number(end)));
            Crossing::At(Amount { value: steps.number(at.value), interval, ..at })
        }
        Crossing::Outside(side, end) => Crossing::Outside(side, steps.number(end)),
        Crossing::Nowhere => Crossing::Nowhere,
    }
}

/// Looks that all have the same number of trials.
struct Pass<'a> {
    steps: &'a Steps,
    trials: Option<u64>,
    /// Ascending, each with its interval widened to its share of the chance of error.
    gaps: Vec<Gap>,
    looks: u32,
}

impl<'a> Pass<'a> {
    fn new(steps: &'a Steps, trials: Option<u64>) -> Self {
        Self { steps, trials, gaps: Vec::new(), looks: 0 }
    }

    fn look(&mut self, place: f64, gap_at: &mut GapAt) -> Result<()> {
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

    /// Goes up from the low bound until the gaps have crossed zero, or may have, and says whether they rise there.
    fn scan(&mut self, gap_at: &mut GapAt) -> Result<Option<bool>> {
        let (last, offset) = (self.steps.count(), self.steps.offset());
        let stride = if offset > 0.0 { offset.min(last / 4.0) } else { last / 64.0 }.floor().max(1.0);
        let mut doublings = std::iter::successors(Some(0.0), |&it| (it < last).then(|| (2.0 * it + stride).min(last)));
        let mut turn_cases = 0..TURN_CASES;
        loop {
            let run = crossing::known(&self.gaps);
            let first_side = run.iter().find_map(|(_, gap)| gap.is_positive());
            let is_across =
                |gap: Amount| gap.bounds() == [0.0; 2] || gap.is_positive().is_some_and(|it| Some(it) != first_side);
            if run.iter().any(|&(_, gap)| is_across(gap)) {
                return Ok(Some(first_side != Some(true)));
            }
            let at_turn = || crossing::turns(&run).into_iter().find_map(|end| self.middle(&run, end));
            let next = at_turn().filter(|_| turn_cases.next().is_some()).or_else(|| doublings.next());
            let Some(next) = next else {
                // With no clear crossing, there may still be one where an end is in doubt.
                let [first, end] = [run.first(), run.last()].map(|it| it.and_then(|(_, gap)| gap.is_positive()));
                return Ok(match (first, end, first_side) {
                    (Some(_), Some(_), _) => None,
                    (Some(is_positive), None, _) => Some(!is_positive),
                    (None, _, Some(is_positive)) => Some(is_positive),
                    (None, _, None) => (self.trials.is_none() && !run.is_empty()).then_some(true),
                });
            };
            self.add(next, SCAN_ERROR, gap_at)?;
        }
    }

    /// Walks out, by `reach` and then by ever more, until it has a clear case on each side, and brings those near. It
    /// gives the crossing, and whether that rests on exact figures alone.
    fn close_in(&mut self, rises: bool, mut reach: f64, gap_at: &mut GapAt) -> Result<(Crossing, bool)> {
        let last = self.steps.count();
        loop {
            let bracket = Bracket::new(&self.gaps, rises);
            let (lowest, highest) = (self.gaps[0].0, self.gaps[self.gaps.len() - 1].0);
            let outward = match (bracket.is_short(0), bracket.is_past(bracket.run.len().saturating_sub(1))) {
                (false, _) if lowest > 0.0 => Some((lowest - reach).max(0.0)),
                (_, false) if highest < last => Some((highest + reach).min(last)),
                _ => None,
            };
            reach *= if outward.is_some() && self.looks > 1 { 2.0 } else { 1.0 };
            let inward = || {
                bracket.loose_ends().find_map(|(end, aim)| {
                    // Aiming along a line is quick on smooth measures, and halving makes sure of the rest.
                    let middle = self.middle(&bracket.run, end)?;
                    let aim = aim.round().clamp(bracket.run[end - 1].0 + 1.0, bracket.run[end].0 - 1.0);
                    Some(if self.looks % 3 == 0 && self.looks > 3 { middle } else { aim })
                })
            };
            match outward.or_else(inward) {
                Some(place) => self.look(place, gap_at)?,
                None => return Ok((bracket.read(), bracket.is_exact() && !bracket.run.is_empty())),
            }
        }
    }
}

/// The gaps, made to rise, up to the first that is clearly past zero and from the last before it that is clearly short.
/// Where there is no such gap, it runs to the end of those known.
struct Bracket {
    run: Vec<(f64, Amount)>,
}

impl Bracket {
    fn new(gaps: &[Gap], rises: bool) -> Self {
        let rising = |(place, gap): (f64, Amount)| (place, if rises { gap } else { gap.negated() });
        let mut bracket = Self { run: crossing::known(gaps).into_iter().map(rising).collect() };
        if let Some(past) = (0..bracket.run.len()).find(|&it| bracket.is_past(it)) {
            bracket.run.truncate(past + 1);
        }
        bracket.run.drain(..(0..bracket.run.len()).rfind(|&it| bracket.is_short(it)).unwrap_or(0));
        bracket
    }

    fn is_short(&self, index: usize) -> bool {
        self.run.get(index).is_some_and(|(_, gap)| gap.bounds()[1] < 0.0)
    }

    fn is_past(&self, index: usize) -> bool {
        self.run.get(index).is_some_and(|(_, gap)| gap.bounds()[0] >= 0.0)
    }

    fn is_exact(&self) -> bool {
        self.run.iter().all(|(_, gap)| gap.interval.is_none())
    }

    /// The stretch at each end whose clear case is further off than it need be, and where in it to look next.
    fn loose_ends(&self) -> impl Iterator<Item = (usize, f64)> {
        let (run, last) = (&self.run, self.run.len().saturating_sub(1));
        let ends = [(self.is_short(0), 0, 1, -1.0), (self.is_past(last), last, last, 1.0)];
        ends.into_iter().filter(move |end| end.0 && last > 0).filter_map(move |(_, clear, end, side)| {
            let margin = run[end - 1].1.margin().max(run[end].1.margin());
            let is_far = margin == 0.0 || run[clear].1.value.abs() > NEAR * margin;
            // Beside a long stretch of doubt, a little more makes no odds.
            let doubt = if last > 1 { run[last - 1].0 - run[1].0 } else { 0.0 };
            let level = if last > 1 { side * AIM * margin } else { 0.0 };
            (is_far && 4.0 * (run[end].0 - run[end - 1].0) > doubt)
                .then(|| (end, zero_before(run, end, |gap| gap.value - level)))
        })
    }

    fn read(&self) -> Crossing {
        let (run, Some(last)) = (&self.run, self.run.len().checked_sub(1)) else { return Crossing::Nowhere };
        if self.is_short(last) {
            return Crossing::Outside(Beyond::Above, run[last].0);
        }
        if self.is_past(0) && run[0].1.value > 0.0 {
            return Crossing::Outside(Beyond::Below, run[0].0);
        }
        let after = run.iter().position(|(_, gap)| gap.value >= 0.0);
        let value = after.map_or(run[last].0, |after| zero_before(run, after, |gap| gap.value));
        let is_step = |end: usize| end > 0 && run[end].0 - run[end - 1].0 == 1.0;
        let low = if self.is_short(0) && is_step(1) { zero_before(run, 1, |gap| gap.bounds()[1]) } else { run[0].0 };
        let high = if self.is_past(last) && is_step(last) {
            zero_before(run, last, |gap| gap.bounds()[0])
        } else {
            run[last].0
        };
        let is_interpolated = after.is_some_and(|after| after > 0 && run[after].1.value != 0.0);
        Crossing::At(Amount { value, interval: (!self.is_exact()).then_some([low, high]), is_interpolated })
    }
}
