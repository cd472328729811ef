//! The stage between a run and its report: break-evens, and figures that are set against a baseline.

mod amount;
mod crossing;
mod distribution;

use amount::Trials;
pub use amount::{Amount, TOLERANCE};
use crossing::Gap;
pub use crossing::{Beyond, Crossing};
pub use distribution::Distribution;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{
    presentation::{BreakEven, Compare, Goal, Pin, Plan, View},
    results::{Answer, Cut, Fraction, Results},
};

/// Given a case of each axis, and one axis and a number to put in place of its case: the answer to each measure
/// there, if it can be worked out.
pub type FurtherCases<'a> = dyn Fn(&[usize], usize, f64) -> Option<Vec<Answer>> + Sync + 'a;

/// Every figure that a plan shows.
#[derive(Debug)]
pub struct Figures<'a> {
    pub results: &'a Results,
    pub plan: &'a Plan,
    crossings: FxHashMap<Spot, Crossing>,
}

/// One subject in one cell. A break-even has the case 0 on the axis that it runs along.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Spot {
    cases: Vec<usize>,
    subject: usize,
}

/// Stands for a case that its axis does not list.
const FURTHER: usize = usize::MAX;

impl Spot {
    /// Each subject in each cell of a view, the last changing fastest.
    pub fn all(view: &View) -> Vec<Self> {
        let mut cells = vec![Vec::new()];
        for cases in &view.cases {
            let cases = if cases.is_empty() { &[0][..] } else { cases };
            cells =
                cells.iter().flat_map(|cell| cases.iter().map(move |&case| [&cell[..], &[case]].concat())).collect();
        }
        let spots = |cases| view.subjects.iter().map(move |&subject| Self { cases: Vec::clone(cases), subject });
        cells.iter().flat_map(spots).collect()
    }

    /// Those, and then the baseline of each if the view has one.
    pub fn all_with_bases(view: &View) -> Vec<Self> {
        let mut spots = Self::all(view);
        if let Some((pin, _)) = &view.baseline {
            spots.extend(spots.iter().map(|spot| spot.moved(pin)).collect::<Vec<_>>());
        }
        spots
    }

    fn moved(&self, pin: &Pin) -> Self {
        let mut moved = Self { cases: self.cases.clone(), subject: pin.subject.unwrap_or(self.subject) };
        pin.cases.iter().for_each(|&(axis, case)| moved.cases[axis] = case);
        moved
    }

    /// Sets its `own` figure against the `other` one at `base`.
    pub fn compare(&self, own: Option<Amount>, base: &Self, other: Option<Amount>, compare: Compare) -> Option<Amount> {
        let (own, other) = (own?, other?);
        if self == base {
            return Amount::exact(own.value).against(Amount::exact(own.value), compare, Trials::Shared);
        }
        own.against(other, compare, if self.cases == base.cases { Trials::Shared } else { Trials::Separate })
    }

    /// For a break-even: the measure that it follows at one case of its axis, and what that is to match.
    fn followed(&self, break_even: &BreakEven, case: usize) -> (Self, Option<Self>) {
        let own = self.moved(&Pin { cases: vec![(break_even.along, case)], subject: Some(break_even.measure) });
        let base = if let Goal::Match(pin) = &break_even.target { Some(own.moved(pin)) } else { None };
        (own, base)
    }
}

/// A fraction's difference from `base`, or ratio to it; `None` for a ratio to zero.
pub fn fraction_against(own: Option<Fraction>, base: Option<Fraction>, compare: Compare) -> Option<Fraction> {
    match compare {
        Compare::Difference => Some(&own? - &base?),
        Compare::Ratio => own?.over(&base?),
    }
}

impl<'a> Figures<'a> {
    /// Finds each break-even that the plan shows, on the current rayon pool.
    pub fn new(results: &'a Results, plan: &'a Plan, further: &FurtherCases) -> Self {
        let mut figures = Self { results, plan, crossings: FxHashMap::default() };
        let views = plan.views().filter(|view| plan.subjects[view.subjects[0]].break_even().is_some());
        let spots: FxHashSet<_> = views.flat_map(Spot::all_with_bases).collect();
        let mut searches: Vec<_> = spots.into_iter().map(|spot| (figures.listed_gaps(&spot), spot)).collect();
        // A measure that stays at 0% or 100% shows no direction, so it is taken to go the way that it does elsewhere.
        let mut directions: FxHashMap<usize, FxHashSet<bool>> = FxHashMap::default();
        for (gaps, spot) in &searches {
            directions.entry(spot.subject).or_default().extend(crossing::rises(gaps));
        }
        figures.crossings = searches
            .par_drain(..)
            .with_max_len(1)
            .map(|(gaps, spot)| {
                let directions = &directions[&spot.subject];
                let usually_rises = directions.iter().next().copied().filter(|_| directions.len() == 1);
                let gap_at = |x| figures.further_gap(&spot, x, further);
                (spot.clone(), crossing::find(gaps, figures.break_even(&spot).is_whole, usually_rises, gap_at))
            })
            .collect();
        figures
    }

    /// The results at a spot that is not a break-even.
    pub fn answer(&self, spot: &Spot) -> &'a Answer {
        &self.results.cells[self.results.outline.cell_index(&spot.cases)][self.plan.subjects[spot.subject].measure]
    }

    /// What the search for a break-even came to; `None` for any other subject.
    pub fn crossing(&self, spot: &Spot) -> Option<Crossing> {
        self.crossings.get(spot).copied()
    }

    /// The figure that a view shows at one of its spots, unless that is a distribution.
    pub fn shown(&self, spot: &Spot, view: &View) -> Option<Amount> {
        let Some((pin, compare)) = &view.baseline else { return self.single(spot) };
        let base = spot.moved(pin);
        spot.compare(self.single(spot), &base, self.single(&base), *compare)
    }

    /// That figure as a fraction, if it has one.
    pub fn fraction(&self, spot: &Spot, view: &View) -> Option<Fraction> {
        let single = |spot: &Spot| self.answer(spot).figure()?.fraction.clone();
        let Some((pin, compare)) = &view.baseline else { return single(spot) };
        fraction_against(single(spot), single(&spot.moved(pin)), *compare)
    }

    /// The cells that a view's figures rest on and that have a limit, if it cuts enough trials short in any of them.
    pub fn cuts(&self, view: &View) -> Vec<(Vec<usize>, Cut)> {
        if self.results.cuts.is_empty() {
            return Vec::new();
        }
        let measured = |spot: Spot| match self.plan.subjects[spot.subject].break_even() {
            Some(break_even) => (break_even.steps.iter().map(|&(case, _)| spot.followed(break_even, case)))
                .flat_map(|(own, base)| [own].into_iter().chain(base))
                .collect(),
            None => vec![spot],
        };
        let cut =
            |spot: Spot| self.results.cuts[self.results.outline.cell_index(&spot.cases)].map(|it| (spot.cases, it));
        let cuts: Vec<_> = Spot::all_with_bases(view).into_iter().flat_map(measured).filter_map(cut).collect();
        if cuts.iter().any(|(_, cut)| Cut::matters(cut.chance)) { cuts } else { Vec::new() }
    }

    fn single(&self, spot: &Spot) -> Option<Amount> {
        match self.crossing(spot) {
            Some(Crossing::At(value)) => Some(value),
            Some(_) => None,
            None => Amount::first_of(self.answer(spot)),
        }
    }

    fn break_even(&self, spot: &Spot) -> &'a BreakEven {
        self.plan.subjects[spot.subject].break_even().expect("a break-even goes only with break-evens")
    }

    fn listed_gaps(&self, spot: &Spot) -> Vec<Gap> {
        let steps = self.break_even(spot).steps.iter();
        steps.map(|&(case, x)| (x, self.gap(spot, case, |spot| self.single(spot)))).collect()
    }

    fn further_gap(&self, spot: &Spot, x: f64, further: &FurtherCases) -> Option<Amount> {
        let (along, mut cells) = (self.break_even(spot).along, FxHashMap::default());
        self.gap(spot, FURTHER, |spot| {
            if spot.cases[along] != FURTHER {
                return self.single(spot);
            }
            let answers = cells.entry(spot.cases.clone()).or_insert_with(|| further(&spot.cases, along, x));
            Amount::first_of(&answers.as_ref()?[self.plan.subjects[spot.subject].measure])
        })
    }

    /// How far a break-even's measure is above its target, at one case of its axis.
    fn gap(&self, spot: &Spot, case: usize, mut figure: impl FnMut(&Spot) -> Option<Amount>) -> Option<Amount> {
        let break_even = self.break_even(spot);
        let (own, base) = spot.followed(break_even, case);
        let value = figure(&own)?;
        match &break_even.target {
            Goal::Figure(target) => value.against(Amount::exact(target.value()), Compare::Difference, Trials::Separate),
            Goal::Match(_) => base.and_then(|base| own.compare(Some(value), &base, figure(&base), Compare::Difference)),
        }
    }
}
