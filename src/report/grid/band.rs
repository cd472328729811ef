//! The dimensions of a grid, and the headings along one side of a table or chart.

use std::collections::BTreeSet;

use super::outcomes::Buckets;
use crate::{
    arrange::Arrange,
    derived::Amount,
    presentation::{Dimension, LABEL_JOINT, Plan, Sort, View, spaced},
    report::number,
    results::label_number,
};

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

impl Facet {
    /// Which of its labels the figure at a place in the grid has.
    pub fn place_of(&self, index: usize) -> usize {
        index / self.stride % self.labels.len()
    }

    /// The label of the figure at a place in the grid, as it reads with no heading over it.
    pub fn named(&self, index: usize) -> String {
        named(&self.title, &self.labels[self.place_of(index)])
    }

    pub fn new(plan: &Plan, view: &View, dimension: Dimension, buckets: &Buckets) -> Self {
        let kept = view.kept(dimension);
        let in_order = |count: usize| (0..count).collect();
        let (title, labels, numbers, identities) = match dimension {
            Dimension::Axis(axis) => {
                let all = &plan.case_titles[axis];
                let labels: Vec<_> = kept.iter().map(|&case| all[case].clone()).collect();
                let numbers = labels.iter().map(|label| label_number(label)).collect();
                (plan.axis_titles[axis].clone(), labels, numbers, kept.to_vec())
            }
            Dimension::Measure if plan.by_member(kept).is_some() => {
                let parts = kept.iter().flat_map(|&subject| &plan.subjects[subject].part);
                ("Member".into(), parts.map(|part| part.label.clone()).collect(), None, in_order(kept.len()))
            }
            Dimension::Measure => {
                let subjects = kept.iter().map(|&subject| &plan.subjects[subject]);
                let labels = subjects.map(|it| if it.is_chance() { it.title.clone() } else { it.quantity.clone() });
                ("Measure".into(), labels.collect(), None, in_order(kept.len()))
            }
            Dimension::Outcome => {
                let title = match view.subjects[..] {
                    [subject] => &plan.subjects[subject].title,
                    _ => plan.by_member(&view.subjects).map_or("Outcome", |part| &part.title),
                };
                let labels = spaced(&buckets.list.iter().map(|bucket| bucket.label.clone()).collect::<Vec<_>>());
                let numbers = buckets.list.iter().map(|bucket| bucket.number).collect();
                (title.into(), labels, numbers, in_order(buckets.list.len()))
            }
        };
        Self { dimension, title, labels, numbers, identities, stride: 0 }
    }
}

/// Each combination of the cases of some dimensions. With no dimensions there is one, which has no label.
#[derive(Clone, Debug)]
pub struct Band {
    pub dimensions: Vec<Dimension>,
    pub titles: Vec<String>,
    pub entries: Vec<BandEntry>,
}

#[derive(Clone, Debug, Default)]
pub struct BandEntry {
    pub labels: Vec<String>,
    /// Adding the offsets of one entry from each band gives a figure's place in the grid.
    pub offset: usize,
    /// Its place on a scale, if the band is one dimension of numbers in their own order.
    pub number: Option<f64>,
    /// Which of the analysis's cases it is, so that it can keep its colour from chart to chart.
    pub identity: usize,
}

impl BandEntry {
    pub fn label(&self) -> String {
        self.labels.join(LABEL_JOINT)
    }
}

impl Band {
    pub fn of(facets: &[&Facet]) -> Self {
        let mut entries = vec![BandEntry::default()];
        for facet in facets {
            let extend = |entry: &BandEntry, place: usize| BandEntry {
                labels: entry.labels.iter().chain([&facet.labels[place]]).cloned().collect(),
                offset: entry.offset + place * facet.stride,
                number: facet.numbers.as_ref().filter(|_| facets.len() == 1).map(|numbers| numbers[place]),
                identity: entry.identity * facet.labels.len()
                    + if facets.len() == 1 { facet.identities[place] } else { place },
            };
            entries = entries
                .iter()
                .flat_map(|entry| (0..facet.labels.len()).map(move |place| extend(entry, place)))
                .collect();
        }
        let dimensions = facets.iter().map(|facet| facet.dimension).collect();
        Self { dimensions, titles: facets.iter().map(|facet| facet.title.clone()).collect(), entries }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn title(&self) -> String {
        self.titles.join(LABEL_JOINT)
    }

    /// Each entry's place on a scale, if they all have one.
    pub fn numbers(&self) -> Option<Vec<f64>> {
        self.entries.iter().map(|entry| entry.number).collect()
    }

    /// Whether its labels, like `3` or `true`, mean nothing without its title.
    pub fn needs_title(&self) -> bool {
        self.entries.iter().all(|entry| entry.labels.iter().any(|label| is_bare(label)))
    }

    /// Whether every label starts with a number, as `3` and `4 to 6` do.
    pub fn are_figures(&self) -> bool {
        self.entries.iter().all(|entry| entry.label().starts_with(|c: char| c.is_ascii_digit() || "-−".contains(c)))
    }

    /// An entry's label as it reads with no heading over it: "Level 3", but "Plate".
    pub fn named(&self, entry: &BandEntry) -> String {
        let named: Vec<_> = self.titles.iter().zip(&entry.labels).map(|(title, label)| named(title, label)).collect();
        named.join(", ")
    }

    /// An entry's label as it reads under the band's title.
    pub fn under_title(&self, entry: &BandEntry) -> String {
        if self.titles.len() > 1 { self.named(entry) } else { entry.label() }
    }

    /// Orders the entries by a figure of each; those with none go last.
    pub fn sort(&mut self, sort: Sort, figure: impl Fn(&BandEntry) -> Option<Amount>) {
        let way = if sort == Sort::Ascending { 1.0 } else { -1.0 };
        let key = |entry: &BandEntry| figure(entry).map_or(f64::INFINITY, |figure| way * figure.value);
        self.entries.arrange_by(|a, b| key(a).total_cmp(&key(b)));
        self.entries.iter_mut().for_each(|entry| entry.number = None);
    }

    /// Keeps at most `most` entries: numbers evenly spread, others from the start, and those at the `named` places in
    /// any case. Says what it did.
    pub fn limit(&mut self, most: usize, named: &[usize]) -> Option<String> {
        let count = self.len();
        if count <= most {
            return None;
        }
        let mut places: BTreeSet<_> = named.iter().copied().take(most).collect();
        let stride = if self.numbers().is_some() { count.div_ceil((most - places.len()).max(1)) } else { 1 };
        for place in (0..count).step_by(stride) {
            if places.len() < most {
                places.insert(place);
            }
        }
        let which = if places.last() == Some(&(places.len() - 1)) { "the first " } else { "" };
        self.entries = places.into_iter().map(|place| self.entries[place].clone()).collect();
        let [kept, count] = [self.len(), count].map(number::grouped);
        Some(format!("{}: {which}{kept} of {count} cases are drawn.", self.title()))
    }
}

/// Whether a label is a number, even as a chart sets it.
fn is_number(label: &str) -> bool {
    let is_grouped = |plain: String| label_number(&plain).is_some() && number::grouped(plain) == label;
    label_number(label).is_some() || is_grouped(label.replace(',', ""))
}

fn is_bare(label: &str) -> bool {
    is_number(label) || ["true", "false", "yes", "no"].contains(&label.to_lowercase().as_str())
}

fn named(title: &str, label: &str) -> String {
    match label {
        _ if is_number(label) => format!("{title} {label}"),
        _ if is_bare(label) => format!("{title}: {label}"),
        _ => label.into(),
    }
}
