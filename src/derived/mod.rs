//! The stage between a run and its report: break-evens, best cases, and figures that are set against a baseline.

mod amount;
mod best;
mod break_even;
mod crossing;
mod distribution;
mod found;
mod headway;
mod search;
mod spot;

pub use amount::{Amount, TOLERANCE};
pub use best::{Leaders, MISS};
pub use break_even::{Further, FurtherCell, Run, follow};
pub use crossing::{Beyond, Crossing};
pub use distribution::Distribution;
pub use found::{Doubt, Found};
use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
pub use spot::Spot;

use crate::{
    diagnostic::Result,
    presentation::{Compare, Goal, Nature, Plan, View},
    results::{Answer, Cut, Fraction, Results},
};

/// Every figure that a plan shows.
#[derive(Debug)]
pub struct Figures<'a> {
    pub results: &'a Results,
    pub plan: &'a Plan,
    found: FxHashMap<Spot, Found>,
}

/// A break-even or best case, as it stands among the figures of the measure that it follows.
#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    pub subject: usize,
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Place {
    /// A number on the axis, and the figure that the measure reaches there, unless it matches another.
    Crossing { at: Amount, height: Option<f64> },
    /// Cases of the axis: the best, and then those that cannot be told from it.
    Best { leaders: Vec<usize> },
}

/// A fraction's difference from `base`, or ratio to it; `None` for a ratio to zero.
pub fn fraction_against(own: Option<Fraction>, base: Option<Fraction>, compare: Compare) -> Option<Fraction> {
    match compare {
        Compare::Difference => Some(&own? - &base?),
        Compare::Ratio => own?.over(&base?),
    }
}

/// Each spot at which a plan needs a break-even.
pub fn spots(plan: &Plan) -> Vec<Spot> {
    let whole: Vec<_> = (0..plan.subjects.len()).filter_map(|subject| plan.found_view(subject)).collect();
    let views = whole.iter().chain(plan.views()).filter(|it| plan.subjects[it.subjects[0]].break_even().is_some());
    Vec::from_iter(views.flat_map(Spot::all_with_bases).collect::<IndexSet<_>>())
}

impl<'a> Figures<'a> {
    /// The figures of a plan that has no break-evens.
    pub fn measured(results: &'a Results, plan: &'a Plan) -> Self {
        Self { results, plan, found: FxHashMap::default() }
    }

    /// Finds each break-even, on the current rayon pool. The fault is that of the first search that meets one.
    pub fn new(results: &'a Results, plan: &'a Plan, further: &dyn Further) -> Result<Self> {
        let spots = spots(plan);
        let follow = |spot| break_even::follow(results, plan, further, spot, 1.0 / spots.len() as f64);
        let followed: Vec<_> = spots.par_iter().with_max_len(1).map(follow).collect();
        let followed = followed.into_iter().collect::<Result<Vec<_>>>()?;
        // A measure that stays at 0% or 100% shows no direction, so it is taken to go the way that it does elsewhere.
        let mut directions: FxHashMap<usize, FxHashSet<bool>> = FxHashMap::default();
        for (spot, followed) in spots.iter().zip(&followed) {
            directions.entry(spot.subject).or_default().extend(followed.iter().filter_map(|case| case.searched.rises));
        }
        let found = spots.into_iter().zip(followed).filter_map(|(spot, followed)| {
            let (break_even, directions) = (plan.subjects[spot.subject].break_even()?, &directions[&spot.subject]);
            let usually_rises = directions.iter().next().copied().filter(|_| directions.len() == 1);
            Some((spot, Found::new(break_even, followed, usually_rises)))
        });
        Ok(Self { results, plan, found: found.collect() })
    }

    /// The results at a spot of a measure.
    pub fn answer(&self, spot: &Spot) -> &'a Answer {
        &self.results.cells[self.results.outline.cell_index(&spot.cases)][self.plan.subjects[spot.subject].measure]
    }

    /// What was found of a break-even; `None` for any other subject.
    pub fn found(&self, spot: &Spot) -> Option<&Found> {
        self.found.get(spot)
    }

    /// A best case's leaders, which leave out the true best with at most the chance `miss`. `None` for any other
    /// subject, or if no case has a figure.
    pub fn leaders(&self, spot: &Spot, miss: f64) -> Option<Leaders> {
        let answers: Vec<_> = self.candidates(spot).map(|(case, spot)| (case, self.answer(&spot))).collect();
        Leaders::among(&answers, self.plan.subjects[spot.subject].best_case()?.is_highest, miss)
    }

    /// Each break-even and best case that follows the measure at `spot` along `axis`, with its cases of the other axes.
    pub fn marks(&self, spot: &Spot, axis: usize) -> Vec<Mark> {
        let mark = |subject: usize| {
            let (own, there) = (&self.plan.subjects[subject], spot.at(subject, Some((axis, 0))));
            let is_kept = |(kept, case): (&Vec<usize>, &usize)| kept.is_empty() || kept.contains(case);
            let cases = own.found_for().filter(|cases| cases[axis].is_empty() && own.measure == spot.subject)?;
            let is_a_place = own.break_even().is_none_or(|it| it.times.is_none() && it.mean.is_none());
            (is_a_place && cases.iter().zip(&spot.cases).all(is_kept)).then_some(())?;
            let place = match own.break_even().map(|break_even| &break_even.target) {
                Some(Goal::Figure(it)) => Place::Crossing { at: self.single(&there)?, height: Some(it.value()) },
                Some(Goal::Match(_)) => Place::Crossing { at: self.single(&there)?, height: None },
                None => Place::Best { leaders: self.leaders(&there, MISS)?.cases },
            };
            Some(Mark { subject, place })
        };
        (0..self.plan.subjects.len()).filter_map(mark).collect()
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
        if self.results.cuts.is_empty() && self.found.is_empty() {
            return Vec::new();
        }
        let cut = |spot: Spot| Some(((*self.results.cuts.get(self.results.outline.cell_index(&spot.cases))?)?, spot));
        let mut cuts = Vec::new();
        for spot in Spot::all_with_bases(view) {
            cuts.extend(self.found(&spot).into_iter().flat_map(|found| found.cuts.iter().cloned()));
            let own = self.plan.subjects[spot.subject].is_measure().then(|| spot.clone());
            let measured = self.candidates(&spot).map(|(_, spot)| spot).chain(own);
            cuts.extend(measured.filter_map(cut).map(|(cut, spot)| (spot.cases, cut)));
        }
        if cuts.iter().any(|(_, cut)| Cut::matters(cut.chance)) { cuts } else { Vec::new() }
    }

    /// The figure at a spot, if it has one.
    pub(crate) fn single(&self, spot: &Spot) -> Option<Amount> {
        match &self.plan.subjects[spot.subject].nature {
            Nature::BreakEven(_) => match self.found(spot)?.crossing {
                Crossing::At(number) => Some(number),
                _ => None,
            },
            Nature::BestCase(best) => Some(self.leaders(spot, MISS)?.amount(best.numbers.as_ref()?)),
            _ => Amount::first_of(self.answer(spot)),
        }
    }

    /// Each case that a best case compares, and the spot of its measure there. Any other subject has none.
    fn candidates(&self, spot: &Spot) -> impl Iterator<Item = (usize, Spot)> {
        let subject = &self.plan.subjects[spot.subject];
        subject.best_case().into_iter().flat_map(move |best| {
            best.candidates.iter().map(move |&case| (case, spot.at(subject.measure, Some((best.along, case)))))
        })
    }
}
