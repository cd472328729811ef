//! Which figures differ between two versions of a file of them.

use std::collections::HashSet;

use indexmap::IndexMap;

use crate::{
    report::{SavedResults, SavedRow},
    statistics::{self, Estimate},
};

/// The chance that any figure of an analysis is called a real change when only the dice differ.
const FALSE_ALARM: f64 = 0.01;

/// A figure that is not what it was.
#[derive(Debug, PartialEq)]
pub struct Change {
    pub name: FigureName,
    pub old: Saved,
    pub new: Saved,
    /// Whether other dice alone could have moved it so far.
    pub is_noise: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FigureName {
    /// Each axis and its case, in the order of the axes.
    pub cell: Vec<(String, String)>,
    pub measure: String,
    /// Empty unless the measure is a distribution.
    pub outcome: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Saved {
    /// The file has no such cell or measure.
    Absent,
    /// The measure's condition never held.
    Empty,
    Number(f64),
}

impl Change {
    /// How far the figure moved, if it is a number in both versions.
    pub fn difference(&self) -> Option<f64> {
        match (self.old, self.new) {
            (Saved::Number(old), Saved::Number(new)) => Some(new - old),
            _ => None,
        }
    }
}

/// The changes, largest first, and then the figures that came or went.
pub fn changes(old: &SavedResults, new: &SavedResults) -> Vec<Change> {
    let (old, new) = (Version::new(old, &new.axes), Version::new(new, &new.axes));
    let names: Vec<_> = new.rows.keys().chain(old.rows.keys().filter(|&name| !new.rows.contains_key(name))).collect();
    let comparisons = names.len();
    let change = |name: &FigureName| {
        let mut change = Change { name: name.clone(), old: old.value(name), new: new.value(name), is_noise: false };
        if let (Saved::Number(was), Saved::Number(is)) = (change.old, change.new) {
            let (was, is) = (old.estimate(name, was), new.estimate(name, is));
            change.is_noise = statistics::could_be_luck(was, is, comparisons, FALSE_ALARM);
        }
        (change.old != change.new).then_some(change)
    };
    let mut changes: Vec<_> = names.into_iter().filter_map(change).collect();
    // To ten digits, so that equal changes keep the order of the file.
    let size = |change: &Change| change.difference().map(|by| format!("{:.9e}", by.abs()).parse().unwrap_or(0.0_f64));
    changes.sort_by_cached_key(|change| std::cmp::Reverse(size(change).map(f64::to_bits)));
    changes
}

struct Version<'a> {
    rows: IndexMap<FigureName, &'a SavedRow>,
    /// The names, without an outcome, that have a distribution.
    distributions: HashSet<FigureName>,
}

impl<'a> Version<'a> {
    /// Names its figures with their axes in the order of `axis_order`, so that merely reordering axes changes none.
    fn new(results: &'a SavedResults, axis_order: &[String]) -> Self {
        let name = |row: &SavedRow| {
            let mut cell: Vec<_> = results.axes.iter().cloned().zip(row.labels.iter().cloned()).collect();
            // A break-even has no case on the axis that it runs along.
            cell.retain(|(_, label)| !label.is_empty());
            cell.sort_by_key(|(axis, _)| axis_order.iter().position(|known| known == axis));
            FigureName { cell, measure: row.measure.clone(), outcome: row.outcome.clone() }
        };
        let rows: IndexMap<_, _> = results.rows.iter().map(|row| (name(row), row)).collect();
        let distributions = rows.keys().filter_map(distribution_of).collect();
        Self { rows, distributions }
    }

    fn value(&self, name: &FigureName) -> Saved {
        match self.rows.get(name) {
            Some(row) => row.value.map_or(Saved::Empty, Saved::Number),
            // A distribution leaves out the outcomes that never came up.
            None if distribution_of(name).is_some_and(|whole| self.distributions.contains(&whole)) => {
                Saved::Number(0.0)
            }
            None => Saved::Absent,
        }
    }

    /// The figure that has this `value`, with its interval if it was simulated.
    fn estimate(&self, name: &FigureName, value: f64) -> Estimate {
        self.rows.get(name).and_then(|row| row.estimate).unwrap_or(Estimate { value, low: value, high: value })
    }
}

fn distribution_of(name: &FigureName) -> Option<FigureName> {
    (!name.outcome.is_empty()).then(|| FigureName { outcome: String::new(), ..name.clone() })
}
