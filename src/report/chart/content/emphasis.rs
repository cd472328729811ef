//! The figures that a chart's keys single out, and the notes on them.

use crate::{
    diagnostic::Result,
    presentation::{Dimension, Selection, find, range_of, unknown},
    report::{
        grid::{Band, BandEntry, Facet, Grid},
        words,
    },
    results::label_number,
};

/// A [`Selection`] among the figures of a grid.
pub struct Chosen {
    /// What it is called, such as "Level 4, Cleave".
    pub name: String,
    /// The outcomes that it names and that the trials may only have missed.
    pub unseen: Vec<String>,
    /// For each dimension that it names: the stride in the grid, and how early each case is named, if it is.
    masks: Vec<(Dimension, usize, Vec<Option<usize>>)>,
}

/// Words on one of a panel's figures.
#[derive(Clone)]
pub struct Note {
    /// Its series and its `x`.
    pub at: [usize; 2],
    pub text: String,
    /// What it is about, for where it cannot point at that.
    pub name: String,
    /// Whether it is about that figure alone, rather than a whole line or group.
    pub is_of_one: bool,
}

impl Note {
    pub fn in_full(&self) -> String {
        format!("{}{}", words::around("", &self.name, ": "), self.text)
    }

    /// The same with its name in its text.
    pub fn named(&self) -> Self {
        Self { text: self.in_full(), name: String::new(), ..self.clone() }
    }
}

impl Chosen {
    pub fn new(grid: &Grid, selection: &Selection) -> Result<Self> {
        let mut by_dimension = selection.places.clone();
        let mut unseen = Vec::new();
        if !selection.outcomes.is_empty() {
            let facet = grid.facet(Dimension::Outcome);
            let each: Vec<_> = selection.outcomes.iter().map(|label| (label, outcomes(facet, label))).collect();
            unseen.extend(each.iter().filter(|(_, places)| places.is_empty()).map(|&(label, _)| label.clone()));
            if let Some(label) = unseen.first().filter(|_| grid.values.iter().flatten().all(|it| it.is_exact())) {
                let known: Vec<_> = facet.labels.iter().map(String::as_str).collect();
                return Err(unknown(&selection.span, "case or outcome on the chart", label, &known));
            }
            by_dimension.push((Dimension::Outcome, each.into_iter().flat_map(|(_, places)| places).collect()));
        }
        let (mut names, mut masks) = (Vec::new(), Vec::new());
        for (dimension, places) in by_dimension {
            let facet = grid.facet(dimension);
            let mut mask = vec![None; facet.labels.len()];
            places.iter().enumerate().for_each(|(turn, &place)| mask[place] = Some(turn));
            names.push(words::some_listed(places.iter().map(|place| facet.named(place * facet.stride)).collect(), 3));
            masks.push((dimension, facet.stride, mask));
        }
        Ok(Self { name: names.join(", "), unseen, masks })
    }

    /// Whether it has the figure at a place in the grid.
    pub fn has(&self, index: usize) -> bool {
        self.masks.iter().all(|(_, stride, mask)| mask[index / stride % mask.len()].is_some())
    }

    /// Whether it has an entry of a band; `None` if it names none of the band's dimensions.
    pub fn has_entry(&self, band: &Band, entry: &BandEntry) -> Option<bool> {
        self.turns(band, entry).map(|turn| turn.is_some()).reduce(|a, b| a && b)
    }

    /// How early it names an entry that it has.
    pub fn turn_of(&self, band: &Band, entry: &BandEntry) -> usize {
        self.turns(band, entry).flatten().sum()
    }

    fn turns(&self, band: &Band, entry: &BandEntry) -> impl Iterator<Item = Option<usize>> {
        let masks = self.masks.iter().filter(|(dimension, ..)| band.dimensions.contains(dimension));
        masks.map(|(_, stride, mask)| mask[entry.offset / stride % mask.len()])
    }
}

/// The places of the outcomes that a label names. A range of outcomes is chosen by its middle.
fn outcomes(facet: &Facet, label: &str) -> Vec<usize> {
    let number = |place: usize| {
        facet.numbers.as_ref().map(|numbers| numbers[place]).or_else(|| label_number(&facet.labels[place]))
    };
    let holds = |place: usize, wanted: f64| {
        let ends =
            facet.labels[place].split_once(" to ").and_then(|(low, high)| label_number(low).zip(label_number(high)));
        ends.is_some_and(|(low, high)| (low..=high).contains(&wanted))
    };
    let mut all = 0..facet.labels.len();
    match (find(label, &facet.labels), range_of(label)) {
        (Some(place), _) => vec![place],
        (None, Some(range)) => {
            let [first, last] = range.ends();
            let is_between = |number: f64| (first.min(last)..=first.max(last)).contains(&number);
            let is_covered = |place: usize, number: f64| {
                if holds(place, number) { is_between(number) } else { range.covers(number) }
            };
            all.filter(|&place| number(place).is_some_and(|it| is_covered(place, it))).collect()
        }
        (None, None) => Vec::from_iter(label_number(label).and_then(|wanted| all.find(|&place| holds(place, wanted)))),
    }
}
