//! The figures that a view chooses, laid in a grid that tables and charts cut as they please.

mod band;
mod outcomes;

use std::collections::BTreeMap;

pub use band::{Band, Entry};
use outcomes::{Buckets, Outcomes};
pub use outcomes::{MOST_OUTCOMES, Purpose};

use crate::{
    derived::{Crossing, Distribution, Figures, Side, Spot, Value},
    diagnostic::Result,
    presentation::{Dimension, Plan, Show, Subject, View, spaced},
    results::{Cut, Engine, label_number},
};

/// Outcomes are grouped rather than let a grid grow past this, or past ten times this where `only` lists them.
const MOST_FIGURES: usize = 200_000;

/// A view's figures.
pub struct Grid<'a> {
    pub figures: &'a Figures<'a>,
    pub view: &'a View,
    /// One for each of the view's dimensions, the last changing fastest.
    pub facets: Vec<Facet>,
    pub values: Vec<Option<Value>>,
    /// For each break-even that lies outside its axis, by its place in `values`: on which side, and of what number.
    pub outside: BTreeMap<usize, (Side, f64)>,
    /// The cases of each cell that has a limit, and what that does; none unless it matters.
    pub cuts: Vec<(Vec<usize>, Cut)>,
    /// What a reader should be told about how outcomes were grouped.
    pub notes: Vec<String>,
}

/// One dimension of a grid.
pub struct Facet {
    pub dimension: Dimension,
    pub title: String,
    pub labels: Vec<String>,
    pub numbers: Option<Vec<f64>>,
    identities: Vec<usize>,
    /// How far apart in the grid its neighbouring cases are.
    pub stride: usize,
}

impl<'a> Grid<'a> {
    pub fn new(figures: &'a Figures<'a>, view: &'a View, purpose: Purpose) -> Result<Self> {
        let mut outside = BTreeMap::new();
        let (values, buckets) = match view.show {
            Some(show) => distributions(figures, view, show, purpose)?,
            None => {
                let spots = Spot::all(view);
                for (index, spot) in spots.iter().enumerate().filter(|_| view.baseline.is_none()) {
                    if let Some(Crossing::Outside(side, end)) = figures.crossing(spot) {
                        outside.insert(index, (side, end));
                    }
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
        Ok(Self { figures, view, facets, values, outside, cuts: figures.cuts(view), notes: buckets.notes })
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

    /// The place among the view's subjects of the one that a figure belongs to.
    pub fn subject_at(&self, index: usize) -> usize {
        index / self.facet(Dimension::Measure).stride % self.view.subjects.len()
    }

    /// The fewest and most trials behind any of the analysis's estimates.
    pub fn trials(&self) -> Option<[u64; 2]> {
        let trials = |engine| {
            let answers = self.figures.results.cells.iter().flatten().filter(|answer| answer.engine == engine);
            let trials = answers.filter_map(|answer| answer.trials);
            trials.clone().min().zip(trials.max()).map(Into::into)
        };
        // A break-even's further cases may be estimates although all the listed ones are exact.
        trials(Engine::Simulated).or_else(|| trials(Engine::Exact))
    }
}

impl Facet {
    /// The label of the figure at a place in the grid, as it reads with no heading over it.
    pub fn named(&self, index: usize) -> String {
        band::named(&self.title, &self.labels[index / self.stride % self.labels.len()])
    }

    fn new(plan: &Plan, view: &View, dimension: Dimension, buckets: &Buckets) -> Self {
        let kept = view.kept(dimension);
        let in_order = |count: usize| (0..count).collect();
        let (title, labels, numbers, identities) = match dimension {
            Dimension::Axis(axis) => {
                let all = &plan.case_titles[axis];
                let labels: Vec<_> = kept.iter().map(|&case| all[case].clone()).collect();
                let numbers = labels.iter().map(|label| label_number(label)).collect();
                (plan.axis_titles[axis].clone(), labels, numbers, kept.to_vec())
            }
            Dimension::Measure => {
                let subjects = kept.iter().map(|&subject| &plan.subjects[subject]);
                let labels = subjects.map(|it| if it.is_chance() { it.title.clone() } else { it.quantity.clone() });
                ("Measure".into(), labels.collect(), None, in_order(kept.len()))
            }
            Dimension::Outcome => {
                let title = if let [subject] = view.subjects[..] { &plan.subjects[subject].title } else { "Outcome" };
                let labels = spaced(&buckets.list.iter().map(|bucket| bucket.label.clone()).collect::<Vec<_>>());
                let numbers = buckets.list.iter().map(|bucket| bucket.number).collect();
                (title.into(), labels, numbers, in_order(buckets.list.len()))
            }
        };
        Self { dimension, title, labels, numbers, identities, stride: 0 }
    }
}

fn distributions(
    figures: &Figures,
    view: &View,
    show: Show,
    purpose: Purpose,
) -> Result<(Vec<Option<Value>>, Buckets)> {
    let all = Spot::all_with_bases(view);
    let (spots, bases) = all.split_at(if view.baseline.is_some() { all.len() / 2 } else { all.len() });
    let answers = || all.iter().map(|spot| figures.answer(spot));
    let outcomes = Outcomes::of(answers());
    let distributions: Vec<_> = answers().map(|answer| Distribution::new(answer, outcomes.ranker())).collect();
    let affordable = (MOST_FIGURES * if view.outcomes.is_some() { 10 } else { 1 } / spots.len()).max(12);
    let most = match purpose {
        Purpose::Check => usize::MAX,
        Purpose::List(most) if view.outcomes.is_none() => most.min(affordable),
        Purpose::List(_) => affordable,
        Purpose::Scale => MOST_OUTCOMES.min(affordable),
    };
    let mut buckets = match &view.outcomes {
        Some((labels, span)) => outcomes.chosen(labels, span, show, purpose, most)?,
        None => outcomes.fitting(&distributions.iter().flatten().collect::<Vec<_>>(), show, purpose, most),
    };
    if buckets.list.is_empty() {
        buckets.list.push(outcomes::Bucket { label: String::new(), number: None, ranks: 0..0 });
    }
    let mut values = Vec::with_capacity(spots.len() * buckets.list.len());
    for (place, spot) in spots.iter().enumerate() {
        values.extend(buckets.list.iter().map(|bucket| {
            let chance = |place: usize| distributions[place].as_ref().map(|it| it.chance(&bucket.ranks, show));
            match view.baseline {
                Some((_, compare)) => spot.compare(chance(place), &bases[place], chance(spots.len() + place), compare),
                None => chance(place),
            }
        }));
    }
    Ok((values, buckets))
}
