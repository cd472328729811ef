//! Which figures differ between two versions of a file of them.

use std::collections::HashSet;

use indexmap::IndexMap;

use crate::{
    derived::Amount,
    report::{FigureName, Saved},
    statistics,
};

/// The chance that any figure of a file is called a real change when only the dice differ.
const FALSE_ALARM: f64 = 0.01;

/// A figure that is not what it was.
pub struct ChangedFigure {
    pub name: FigureName,
    /// In the old version and the new: `None` if it has no such figure.
    pub values: [Option<Saved>; 2],
    /// How far it moved, if it is a number in both.
    pub difference: Option<f64>,
    /// Whether other dice alone could have moved it so far.
    pub is_noise: bool,
}

/// The changes from the old version to the new, largest first, and then the figures that came or went.
pub fn changes(versions: &[Vec<(FigureName, Saved)>; 2]) -> Vec<ChangedFigure> {
    let (mut figures, mut distributions) = (IndexMap::new(), HashSet::new());
    for (version, rows) in versions.iter().enumerate().rev() {
        for (name, amount) in rows {
            // Merely reordering axes changes no figure.
            let mut cases: Vec<_> = name.cases.iter().collect();
            cases.sort();
            distributions.extend((!name.outcome.is_empty()).then(|| (version, cases.clone(), &name.measure)));
            figures.entry((cases, &name.measure, &name.outcome)).or_insert((name, [None; 2])).1[version] = Some(amount);
        }
    }
    let mut changes = Vec::new();
    for (&(ref cases, measure, outcome), &(name, saved)) in &figures {
        // A distribution leaves out the outcomes that never came up.
        let is_zero = |version| !outcome.is_empty() && distributions.contains(&(version, cases.clone(), measure));
        let zero = |version| is_zero(version).then(|| Saved::Figure(Amount::exact(0.0)));
        let values = [0, 1].map(|version| saved[version].cloned().or_else(|| zero(version)));
        let could_be_luck = |old: Amount, new: Amount| {
            statistics::could_be_luck(old.estimate(), new.estimate(), figures.len(), FALSE_ALARM)
        };
        let (difference, is_noise) = match &values {
            [old, new] if old == new => continue,
            [Some(Saved::Figure(old)), Some(Saved::Figure(new))] if old.value == new.value => continue,
            [Some(Saved::Figure(old)), Some(Saved::Figure(new))] => {
                (Some(new.value - old.value), could_be_luck(*old, *new))
            }
            [Some(Saved::Figure(inside)), Some(Saved::Outside(_, end))]
            | [Some(Saved::Outside(_, end)), Some(Saved::Figure(inside))] => {
                (None, inside.interval.is_some() && could_be_luck(*inside, Amount::exact(*end)))
            }
            [Some(Saved::Leaders(old, _)), Some(Saved::Leaders(new, _))] if old == new => continue,
            // A case that leads in both may have been the best all along.
            [Some(Saved::Leaders(old, was_estimated)), Some(Saved::Leaders(new, is_estimated))] => {
                let old: HashSet<_> = old.iter().collect();
                (None, (*was_estimated || *is_estimated) && new.iter().any(|label| old.contains(label)))
            }
            _ => (None, false),
        };
        changes.push(ChangedFigure { name: name.clone(), values, difference, is_noise });
    }
    // To ten digits, so that equal changes keep the order of the file.
    let size =
        |change: &ChangedFigure| change.difference.map(|by| format!("{:.9e}", by.abs()).parse().unwrap_or(0.0_f64));
    changes.sort_by_cached_key(|change| std::cmp::Reverse(size(change).map(f64::to_bits)));
    changes
}
