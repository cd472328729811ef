//! The figures that a view chooses, laid in a grid that tables and charts cut as they please.

mod band;
mod outcomes;

use std::collections::BTreeMap;

pub use band::{Band, BandEntry, Facet};
use outcomes::Buckets;
pub use outcomes::{Bucket, MOST_OUTCOMES, Outcomes, Purpose};

use crate::{
    derived::{Amount, Beyond, Crossing, Figures, Leaders, MISS, Spot, fraction_against},
    diagnostic::Result,
    presentation::{Dimension, Format, MemberPart, Show, Subject, View},
    results::{Cut, Fraction},
};

/// Outcomes are grouped rather than let a grid grow past this, or past ten times this where `only` lists them.
const MOST_FIGURES: usize = 200_000;

/// A view's figures.
pub struct Grid<'a> {
    pub figures: &'a Figures<'a>,
    pub view: &'a View,
    /// One for each of the view's dimensions, the last changing fastest.
    pub facets: Vec<Facet>,
    pub values: Vec<Option<Amount>>,
    /// Each of them as a fraction, if the view asks for that; otherwise it is empty.
    fractions: Vec<Option<Fraction>>,
    /// For each break-even that lies outside its axis, by its place in `values`: on which side, and of what number.
    pub outside: BTreeMap<usize, (Beyond, f64)>,
    /// For each best case, by its place in `values`. One along words has nothing there.
    pub leaders: BTreeMap<usize, Leaders>,
    /// The cases of each cell that has a limit, and what that does; none unless it matters.
    pub cuts: Vec<(Vec<usize>, Cut)>,
    /// What a reader should be told about how outcomes were grouped.
    pub notes: Vec<String>,
}

impl<'a> Grid<'a> {
    pub fn new(figures: &'a Figures<'a>, view: &'a View, purpose: Purpose) -> Result<Self> {
        let (mut outside, mut leaders, mut fractions) = (BTreeMap::new(), BTreeMap::new(), Vec::new());
        let (values, buckets) = match view.show {
            Some(show) => distributions(figures, view, show, purpose, &mut fractions)?,
            None => {
                let spots = Spot::all(view);
                for (index, spot) in spots.iter().enumerate().filter(|_| view.baseline.is_none()) {
                    if let Some(Crossing::Outside(side, end)) = figures.found(spot).map(|found| found.crossing) {
                        outside.insert(index, (side, end));
                    }
                    leaders.extend(figures.leaders(spot, MISS).map(|own| (index, own)));
                }
                if view.format == Some(Format::Fraction) {
                    fractions.extend(spots.iter().map(|spot| figures.fraction(spot, view)));
                }
                (spots.iter().map(|spot| figures.shown(spot, view)).collect(), Buckets::default())
            }
        };
        let mut facets: Vec<_> = view
            .dimensions()
            .into_iter()
            .map(|dimension| Facet::new(figures.plan, view, dimension, &buckets))
            .collect();
        let mut stride = 1;
        for facet in facets.iter_mut().rev() {
            facet.stride = stride;
            stride *= facet.labels.len();
        }
        Ok(Self {
            figures,
            view,
            facets,
            values,
            fractions,
            outside,
            leaders,
            cuts: figures.cuts(view),
            notes: buckets.notes,
        })
    }

    /// The fraction that is written in place of the value at `index`, if any is.
    pub fn fraction(&self, index: usize) -> Option<&Fraction> {
        self.fractions.get(index)?.as_ref()
    }

    /// What the figure at `index` is sorted by. A break-even outside its axis is just past that end, and a word has its
    /// place on its axis.
    pub fn rank(&self, index: usize) -> Option<Amount> {
        let past = |&(side, end): &(Beyond, f64)| if side == Beyond::Below { end.next_down() } else { end.next_up() };
        let place = || self.leaders.get(&index).map(|leaders| leaders.cases[0] as f64);
        self.values[index].or_else(|| self.outside.get(&index).map(past).or_else(place).map(Amount::exact))
    }

    /// The subject that a figure belongs to.
    pub fn subject(&self, index: usize) -> &'a Subject {
        &self.figures.plan.subjects[self.view.subjects[self.subject_at(index)]]
    }

    /// The figure at `index` as it reads with no heading over it, such as "Level 3 / Plate"; empty if it is the only one.
    pub fn name_of(&self, index: usize) -> String {
        let varied = self.facets.iter().filter(|facet| facet.labels.len() > 1);
        varied.map(|facet| facet.named(index)).collect::<Vec<_>>().join(" / ")
    }

    pub fn facet(&self, dimension: Dimension) -> &Facet {
        self.facets
            .iter()
            .find(|facet| facet.dimension == dimension)
            .expect("the plan names only the view's dimensions")
    }

    pub fn band(&self, dimensions: &[Dimension]) -> Band {
        Band::of(&dimensions.iter().map(|&dimension| self.facet(dimension)).collect::<Vec<_>>())
    }

    pub fn subjects(&self) -> impl Iterator<Item = &'a Subject> + Clone {
        self.view.subjects.iter().map(|&subject| &self.figures.plan.subjects[subject])
    }

    /// The measure whose members it compares, if it does.
    pub fn by_member(&self) -> Option<&'a MemberPart> {
        self.figures.plan.by_member(&self.view.subjects)
    }

    /// The place among the view's subjects of the one that a figure belongs to.
    pub fn subject_at(&self, index: usize) -> usize {
        self.facet(Dimension::Measure).place_of(index)
    }
}

fn distributions(
    figures: &Figures,
    view: &View,
    show: Show,
    purpose: Purpose,
    fractions: &mut Vec<Option<Fraction>>,
) -> Result<(Vec<Option<Amount>>, Buckets)> {
    let all = Spot::all_with_bases(view);
    let (spots, bases) = all.split_at(if view.baseline.is_some() { all.len() / 2 } else { all.len() });
    let outcomes = Outcomes::of(all.iter().map(|spot| figures.answer(spot)));
    let affordable = (MOST_FIGURES * if view.outcomes.is_some() { 10 } else { 1 } / spots.len()).max(12);
    let most = match purpose {
        Purpose::Check => usize::MAX,
        Purpose::List(most) if view.outcomes.is_none() => most.min(affordable),
        Purpose::List(_) => affordable,
        Purpose::Scale => MOST_OUTCOMES.min(affordable),
    };
    let mut buckets = match &view.outcomes {
        Some((labels, span)) => outcomes.chosen(labels, span, show, purpose, most)?,
        None => outcomes.fitting(show, purpose, most),
    };
    if buckets.list.is_empty() {
        buckets.list.push(Bucket { label: String::new(), number: None, ranks: 0..0 });
    }
    let mut values = Vec::with_capacity(spots.len() * buckets.list.len());
    for (place, spot) in spots.iter().enumerate() {
        values.extend(buckets.list.iter().map(|bucket| {
            let chance = |place: usize| outcomes.chance(place, bucket, show);
            match view.baseline {
                Some((_, compare)) => spot.compare(chance(place), &bases[place], chance(spots.len() + place), compare),
                None => chance(place),
            }
        }));
        if view.format == Some(Format::Fraction) {
            fractions.extend(buckets.list.iter().map(|bucket| {
                let fraction = |place: usize| outcomes.fraction(place, bucket, show);
                match view.baseline {
                    Some((_, compare)) => fraction_against(fraction(place), fraction(spots.len() + place), compare),
                    None => fraction(place),
                }
            }));
        }
    }
    Ok((values, buckets))
}
