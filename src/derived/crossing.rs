//! Where a measure first meets its target along an axis.
//!
//! The gaps between the two are joined by straight lines. The crossing is where they are first zero, and its interval
//! is the stretch around it over which the gaps' own intervals take in zero. Each of those three places lies between
//! two neighbouring cases, and further cases are run there until the neighbours are close. They are always the
//! roundest numbers available, so the search ends at the same neighbours whatever the axis's step. It takes about four
//! cases for each digit.

use super::Amount;

/// A place on the axis, and how far the measure is above its target there, if it has a figure.
pub type Gap = (f64, Option<Amount>);

/// On an axis of decimals, neighbours are brought to within this many digits, or this power of ten.
const DIGITS: i32 = 4;
const LEAST_POWER: i32 = -9;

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

/// Searches from ascending `gaps`. `usually_rises` is the direction to assume if they show none.
pub fn find(
    gaps: Vec<Gap>,
    is_whole: bool,
    usually_rises: Option<bool>,
    gap_at: impl Fn(f64) -> Option<Amount>,
) -> Crossing {
    let mut runs = gaps.split(|(_, gap)| gap.is_none()).map(known);
    let Some(mut run) = runs.find(|run| read(run).is_some()) else {
        return outside(&known(&gaps), rises(&gaps).or(usually_rises));
    };
    let mut failed = Vec::new();
    loop {
        let (value, stretches) = read(&run).expect("a further case cannot undo a change of sign");
        let further = |end: usize| Some((end, between(run[end.checked_sub(1)?], *run.get(end)?, is_whole)?));
        let Some((end, x)) = stretches.into_iter().filter_map(further).find(|(_, x)| !failed.contains(x)) else {
            return Crossing::At(value);
        };
        match gap_at(x) {
            Some(gap) => run.insert(end, (x, gap)),
            None => failed.push(x),
        }
    }
}

/// Whether the gaps end higher than they start, unless luck or rounding could be all that there is between the two.
pub fn rises(gaps: &[Gap]) -> Option<bool> {
    let mut gaps = gaps.iter().filter_map(|&(_, gap)| gap);
    let (first, last) = (gaps.next()?, gaps.next_back()?);
    first.differs_from(last).then_some(last.value > first.value)
}

fn known(gaps: &[Gap]) -> Vec<(f64, Amount)> {
    gaps.iter().filter_map(|&(x, gap)| Some((x, gap?))).collect()
}

fn outside(gaps: &[(f64, Amount)], rises: Option<bool>) -> Crossing {
    let (Some(rises), [first, .., last]) = (rises, gaps) else { return Crossing::Nowhere };
    let is_over = first.1.value > 0.0;
    let (side, (x, end)) = if is_over == rises { (Beyond::Below, *first) } else { (Beyond::Above, *last) };
    let is_no_nearer = |&(_, gap): &(f64, Amount)| {
        (gap.value > 0.0) == is_over && (gap.value.abs() >= end.value.abs() || !gap.differs_from(end))
    };
    if gaps.iter().all(is_no_nearer) { Crossing::Outside(side, x) } else { Crossing::Nowhere }
}

/// The crossing, and the later of the two neighbours around it and around each end of its interval.
fn read(run: &[(f64, Amount)]) -> Option<(Amount, Vec<usize>)> {
    let is_positive = run.first()?.1.value > 0.0;
    let after = run.iter().position(|(_, gap)| gap.value == 0.0 || (gap.value > 0.0) != is_positive)?;
    let before = after.saturating_sub(1);
    let zero_before = |end: usize, height: &dyn Fn(Amount) -> f64| {
        let [(x0, y0), (x1, y1)] = [run[end.saturating_sub(1)], run[end]].map(|(x, gap)| (x, height(gap)));
        let share = y0 / (y0 - y1);
        if share.is_finite() { x0 + (x1 - x0) * share.clamp(0.0, 1.0) } else { x1 }
    };
    let is_interpolated = run[after].1.value != 0.0;
    let mut crossing = Amount { value: zero_before(after, &|gap| gap.value), interval: None, is_interpolated };
    let mut stretches = vec![after];
    if run[before..=after].iter().any(|(_, gap)| gap.interval.is_some()) {
        let is_clear = |&place: &usize| run[place].1.bounds()[0] > 0.0 || run[place].1.bounds()[1] < 0.0;
        let mut doubt_ends = |clear: usize, end: usize| {
            stretches.push(end);
            zero_before(end, &|gap| gap.bounds()[usize::from(run[clear].1.value < 0.0)])
        };
        let low = (0..after).rev().find(is_clear).map_or(run[0].0, |clear| doubt_ends(clear, clear + 1));
        let high = (after..run.len()).find(is_clear).map_or(run[run.len() - 1].0, |clear| doubt_ends(clear, clear));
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
