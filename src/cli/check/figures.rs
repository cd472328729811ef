//! Which figures differ between two versions of a file of them.

use std::collections::HashSet;

use indexmap::IndexMap;

use crate::{derived::Amount, report::FigureName, statistics};

/// The chance that any figure of a file is called a real change when only the dice differ.
const FALSE_ALARM: f64 = 0.01;

/// A figure that is not what it was.
pub struct ChangedFigure {
    pub name: FigureName,
    /// In the old version and the new: `None` if it has no such figure, and `Some(None)` if that is empty.
    pub values: [Option<Option<f64>>; 2],
    /// How far it moved, if it is a number in both.
    pub difference: Option<f64>,
    /// Whether other dice alone could have moved it so far.
    pub is_noise: bool,
}

/// The changes from the old version to the new, largest first, and then the figures that came or went.
pub fn changes(versions: &[Vec<(FigureName, Option<Amount>)>; 2]) -> Vec<ChangedFigure> {
    let (mut figures, mut distributions) = (IndexMap::new(), HashSet::new());
    for (version, rows) in versions.iter().enumerate().rev() {
        for (name, amount) in rows {
            // Merely reordering axes changes no figure.
            let mut cases: Vec<_> = name.cases.iter().collect();
            cases.sort();
            distributions.extend((!name.outcome.is_empty()).then(|| (version, cases.clone(), &name.measure)));
            figures.entry((cases, &name.measure, &name.outcome)).or_insert((name, [None; 2])).1[version] =
                Some(*amount);
        }
    }
    let mut changes = Vec::new();
    for (&(ref cases, measure, outcome), &(name, saved)) in &figures {
        // A distribution leaves out the outcomes that never came up.
        let is_zero = |version| !outcome.is_empty() && distributions.contains(&(version, cases.clone(), measure));
        let [old, new] = [0, 1].map(|it| saved[it].or_else(|| is_zero(it).then_some(Some(Amount::exact(0.0)))));
        let values = [old, new].map(|saved| saved.map(|amount| amount.map(|it| it.value)));
        if values[0] != values[1] {
            let both = old.flatten().zip(new.flatten()).map(|(old, new)| (old.estimate(), new.estimate()));
            let is_noise =
                both.is_some_and(|(old, new)| statistics::could_be_luck(old, new, figures.len(), FALSE_ALARM));
            changes.push(ChangedFigure {
                name: name.clone(),
                values,
                difference: both.map(|(old, new)| new.value - old.value),
                is_noise,
            });
        }
    }
    // To ten digits, so that equal changes keep the order of the file.
    let size =
        |change: &ChangedFigure| change.difference.map(|by| format!("{:.9e}", by.abs()).parse().unwrap_or(0.0_f64));
    changes.sort_by_cached_key(|change| std::cmp::Reverse(size(change).map(f64::to_bits)));
    changes
}
