//! What is found of a break-even, and making one figure of those for several cases.

use super::{
    amount::{Amount, Trials},
    crossing::{self, Crossing},
    search::Searched,
};
use crate::{
    presentation::{BreakEven, Goal, Mean},
    results::Cut,
};

/// A break-even at one spot.
#[derive(Clone, Debug)]
pub struct Found {
    pub crossing: Crossing,
    pub doubts: Vec<Doubt>,
    /// The trials of the cases that it rests on, where those are estimates.
    pub trials: Vec<u64>,
    /// The cases of each cell that it rests on and that has a limit, and what that does.
    pub cuts: Vec<(Vec<usize>, Cut)>,
}

/// A way in which a break-even is not all that it seems.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubt {
    /// The measure was seen to cross back later.
    ComesBack,
    /// Its interval reaches an end of the axis.
    Open,
    /// Its interval is wider than was asked for.
    Wide,
    /// It is a mean, in which an end of the axis stands for something beyond it.
    Clipped,
}

/// What is known of a break-even in one case before it is in the others.
pub struct Followed {
    pub searched: Searched,
    /// What it is to be multiplied by.
    pub factor: f64,
    pub doubts: Vec<Doubt>,
    pub trials: Vec<u64>,
    pub cuts: Vec<(Vec<usize>, Cut)>,
}

impl Followed {
    /// `usually_rises` is the direction to assume if the measure shows none.
    pub fn crossing(&self, usually_rises: Option<bool>) -> Crossing {
        let Searched { crossing, rises, .. } = &self.searched;
        crossing
            .as_ref()
            .map_or_else(|gaps| crossing::outside(&crossing::known(gaps), rises.or(usually_rises)), |it| *it)
    }
}

impl Found {
    /// From its one case, or each that it is a mean over.
    pub fn new(break_even: &BreakEven, cases: Vec<Followed>, usually_rises: Option<bool>) -> Self {
        let each: Vec<_> = cases.iter().map(|case| case.crossing(usually_rises).times(case.factor)).collect();
        let mut found = Self { crossing: each[0], doubts: Vec::new(), trials: Vec::new(), cuts: Vec::new() };
        for case in cases {
            found.doubts.extend(case.doubts);
            found.trials.extend(case.trials);
            found.cuts.extend(case.cuts);
        }
        let Some(mean) = &break_even.mean else { return found };
        let is_shared = matches!(&break_even.target, Goal::Match(pin) if pin.cases.iter().any(|it| it.0 == mean.axis));
        let side = |it: &Crossing| if let Crossing::Outside(side, _) = it { Some(*side) } else { None };
        let parts = each.iter().map(|crossing| crossing.nearest()).collect::<Option<Vec<_>>>();
        let whole = parts.map(|parts| average(mean, &parts, if is_shared { Trials::Shared } else { Trials::Separate }));
        found.crossing = match (whole, side(&each[0]).filter(|&first| each.iter().all(|it| side(it) == Some(first)))) {
            (Some(whole), Some(side)) => Crossing::Outside(side, whole.value),
            (Some(whole), None) => {
                found.doubts.extend(each.iter().find_map(side).map(|_| Doubt::Clipped));
                Crossing::At(whole)
            }
            (None, _) => Crossing::Nowhere,
        };
        found
    }
}

/// Each part's interval moves the sum some way down and up, and those moves add as for a difference.
fn average(mean: &Mean, parts: &[Amount], trials: Trials) -> Amount {
    let term = |number: f64| if mean.is_harmonic { number.recip() } else { number };
    let sum: f64 = parts.iter().map(|part| term(part.value)).sum();
    let end = |end: usize| {
        let moves = parts.iter().map(|part| term(part.bounds()[end]) - term(part.value));
        let size = moves.clone().map(f64::abs).fold(0.0, |one, other| trials.total(one, other));
        sum + size.copysign(moves.sum())
    };
    let [value, low, high] = [sum, end(0), end(1)].map(|sum| term(sum / parts.len() as f64));
    let interval = parts.iter().find_map(|part| part.interval).map(|_| [low, high]);
    Amount { value, interval, is_interpolated: parts.iter().any(|part| part.is_interpolated) }
}
