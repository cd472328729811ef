//! Where a measure first meets its target along an axis.
//!
//! The gaps between the two are joined by straight lines. The crossing is where they are first zero, and its interval
//! is the stretch around it over which the gaps' own intervals take in zero. Each of those three places lies between
//! two neighbouring cases, and further cases are run there until the neighbours are close. They are always the
//! roundest numbers available, so the search ends at the same neighbours whatever the axis's step. It takes about four
//! cases for each digit.
//!
//! Where the gaps shrink and then grow again, the measure may have crossed and come back between two cases, so the turn
//! is first followed to its nearest.

use super::amount::Amount;
use crate::arrange::Arrange;

/// A place on the axis, and how far the measure is above its target there, if it has a figure.
pub type Gap = (f64, Option<Amount>);

/// On an axis of decimals, neighbours are brought to within this many digits, or this power of ten.
const DIGITS: i32 = 4;
const LEAST_POWER: i32 = -9;
/// The most cases that are spent on following turns.
pub const TURN_CASES: usize = 64;

/// What the search for a break-even came to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Crossing {
    At(Amount),
    /// There is none along the axis, and the measure is nearest its target at this end, which has this number.
    Outside(Beyond, f64),
    Nowhere,
}

/// Past which end of an axis something lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Beyond {
    Below,
    Above,
}

impl Crossing {
    /// Where it is, or else the end that it lies beyond.
    pub fn nearest(self) -> Option<Amount> {
        match self {
            Self::At(number) => Some(number),
            Self::Outside(_, end) => Some(Amount::exact(end)),
            Self::Nowhere => None,
        }
    }

    /// `factor` is above zero.
    pub fn times(self, factor: f64) -> Self {
        match self {
            Self::At(number) => Self::At(number.times(factor)),
            Self::Outside(side, end) => Self::Outside(side, end * factor),
            Self::Nowhere => Self::Nowhere,
        }
    }
}

impl Beyond {
    /// What stands before the number of that end, as in `<1`.
    pub fn sign(self) -> char {
        if self == Self::Below { '<' } else { '>' }
    }
}

/// Searches from ascending `gaps`, to which it adds those around turns. `None` if they never cross.
pub fn find(gaps: &mut Vec<Gap>, is_whole: bool, mut gap_at: impl FnMut(f64) -> Option<Amount>) -> Option<Amount> {
    let mut failed = Vec::new();
    for _ in 0..TURN_CASES {
        let run = known(gaps);
        let place = |x: f64| gaps.binary_search_by(|(own, _)| own.total_cmp(&x)).err().map(|place| (place, x));
        let further = |end: usize| place(between(run[end - 1], run[end], is_whole)?);
        let Some((place, x)) = turns(&run).into_iter().filter_map(further).find(|(_, x)| !failed.contains(x)) else {
            break;
        };
        match gap_at(x) {
            Some(gap) => gaps.insert(place, (x, Some(gap))),
            None => failed.push(x),
        }
    }
    let ends = [gaps.first()?.0, gaps.last()?.0];
    let mut run = gaps.split(|(_, gap)| gap.is_none()).map(known).find(|run| read(run, ends).is_some())?;
    loop {
        let (value, stretches) = read(&run, ends).expect("a further case cannot undo a change of sign");
        let further = |end: usize| Some((end, between(run[end.checked_sub(1)?], *run.get(end)?, is_whole)?));
        let Some((end, x)) = stretches.into_iter().filter_map(further).find(|(_, x)| !failed.contains(x)) else {
            return Some(value);
        };
        match gap_at(x) {
            Some(gap) => run.insert(end, (x, gap)),
            None => failed.push(x),
        }
    }
}

/// The later end of each stretch beside a place at which the gaps turn away from zero, before they first cross it.
pub fn turns(run: &[(f64, Amount)]) -> Vec<usize> {
    let before = &run[..first_across(run).unwrap_or(run.len())];
    let levels: Vec<_> = before.chunk_by(|one, other| !one.1.differs_from(other.1)).collect();
    let (mut start, mut ends) = (0, Vec::new());
    for three in levels.windows(3) {
        start += three[0].len();
        let [left, middle, right] = [0, 1, 2].map(|level| three[level][0].1.value.abs());
        // A long level stretch is a floor, with nothing to find in it.
        if middle < left.min(right) && three[1].len() <= 2 {
            ends.extend(start..=start + three[1].len());
        }
    }
    ends.arrange_by(|&one, &other| (run[other].0 - run[other - 1].0).total_cmp(&(run[one].0 - run[one - 1].0)));
    ends
}

/// Whether the gaps clearly cross zero more than once.
pub fn comes_back(gaps: &[Gap]) -> bool {
    let sides: Vec<_> = gaps.iter().filter_map(|&(_, gap)| gap?.is_positive()).collect();
    sides.chunk_by(|one, other| one == other).count() > 2
}

/// Whether the gaps end higher than they start, unless luck or rounding could be all that there is between the two.
pub fn rises(gaps: &[Gap]) -> Option<bool> {
    let mut gaps = gaps.iter().filter_map(|&(_, gap)| gap);
    let (first, last) = (gaps.next()?, gaps.next_back()?);
    first.differs_from(last).then_some(last.value > first.value)
}

pub fn known(gaps: &[Gap]) -> Vec<(f64, Amount)> {
    gaps.iter().filter_map(|&(x, gap)| Some((x, gap?))).collect()
}

/// On which side the crossing lies, of gaps that never cross and that run the way that `rises` says.
pub fn outside(gaps: &[(f64, Amount)], rises: Option<bool>) -> Crossing {
    let (Some(rises), [first, .., last]) = (rises, gaps) else { return Crossing::Nowhere };
    let is_over = first.1.value > 0.0;
    let (side, (x, end)) = if is_over == rises { (Beyond::Below, *first) } else { (Beyond::Above, *last) };
    let is_no_nearer = |&(_, gap): &(f64, Amount)| {
        (gap.value > 0.0) == is_over && (gap.value.abs() >= end.value.abs() || !gap.differs_from(end))
    };
    if gaps.iter().all(is_no_nearer) { Crossing::Outside(side, x) } else { Crossing::Nowhere }
}

/// The first gap that is zero, or on the other side of it from the first.
fn first_across(run: &[(f64, Amount)]) -> Option<usize> {
    let is_positive = run.first()?.1.value > 0.0;
    run.iter().position(|(_, gap)| gap.value == 0.0 || (gap.value > 0.0) != is_positive)
}

/// Where the line between the `height` of the gap at `end` and that of the one before it is zero, or nearest to it.
pub fn zero_before(run: &[(f64, Amount)], end: usize, height: impl Fn(Amount) -> f64) -> f64 {
    let [(x0, y0), (x1, y1)] = [run[end.saturating_sub(1)], run[end]].map(|(x, gap)| (x, height(gap)));
    let share = y0 / (y0 - y1);
    if share.is_finite() { x0 + (x1 - x0) * share.clamp(0.0, 1.0) } else { x1 }
}

/// The crossing, and the later of the two neighbours around it and around each end of its interval. With no clear
/// gap on one side, that runs to one of the axis's `ends`, past any cases that have no figure.
fn read(run: &[(f64, Amount)], ends: [f64; 2]) -> Option<(Amount, Vec<usize>)> {
    let after = first_across(run)?;
    let before = after.saturating_sub(1);
    let is_interpolated = run[after].1.value != 0.0;
    let mut crossing = Amount { value: zero_before(run, after, |gap| gap.value), interval: None, is_interpolated };
    let mut stretches = vec![after];
    if run[before..=after].iter().any(|(_, gap)| gap.interval.is_some()) {
        let is_clear = |&place: &usize| run[place].1.is_positive().is_some();
        let mut doubt_ends = |clear: usize, end: usize| {
            stretches.push(end);
            zero_before(run, end, |gap| gap.bounds()[usize::from(run[clear].1.value < 0.0)])
        };
        let low = (0..after).rev().find(is_clear).map_or(ends[0], |clear| doubt_ends(clear, clear + 1));
        let high = (after..run.len()).find(is_clear).map_or(ends[1], |clear| doubt_ends(clear, clear));
        crossing.interval = Some([low, high]);
    }
    Some((crossing, stretches))
}

/// The next case to run between two neighbours; `None` if they are close enough.
fn between((low, one): (f64, Amount), (high, other): (f64, Amount), is_whole: bool) -> Option<f64> {
    let greatest = libm::log10(low.abs().max(high.abs())).floor() as i32;
    let least = if is_whole { 0 } else { (greatest + 1 - DIGITS).max(LEAST_POWER) };
    (least..=greatest).rev().find_map(|power| {
        // Dividing gives the nearest `f64` to a decimal, so that it is written without stray digits.
        let scale = libm::exp10(f64::from(power.abs()));
        let multiple = |times: f64| if power < 0 { times / scale } else { times * scale } + 0.0;
        let start = (low / multiple(1.0)).floor();
        let inside: Vec<_> =
            (0..=20).map(|more| multiple(start + f64::from(more))).filter(|&x| low < x && x < high).collect();
        // The last few whole numbers are taken in order, so that a measure that goes up and down is met at its first.
        let is_last = is_whole && power == 0;
        let next = *inside.get(if is_last { 0 } else { inside.len() / 2 })?;
        let is_noise = one.interval.or(other.interval).is_some() && !one.differs_from(other);
        Some((!is_noise || (is_last && high - low <= 10.0)).then_some(next))
    })?
}
