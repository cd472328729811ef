//! What `oddsmith roll` shows. Outcomes are written, grouped and charted as those of any distribution.

mod figures;
mod files;
mod section;
mod text;

pub use files::{chart, csv};
pub use section::{Listing, Section};
pub use text::sections;

use crate::results::{Axis, Roll};

/// The rolls of each expression.
fn by_expression(rolls: &[Roll]) -> impl Iterator<Item = &[Roll]> {
    let mut rest = rolls;
    std::iter::from_fn(move || {
        // The same expression may be given twice, and then its first case comes round again.
        let (first, others) = rest.split_first()?;
        let further = others.iter().take_while(|roll| roll.expression == first.expression && roll.case != first.case);
        rest.split_off(..=further.count())
    })
}

/// The axes of these rolls, with the labels in the order met.
fn axes(rolls: &[Roll]) -> Vec<Axis> {
    let mut axes = indexmap::IndexMap::<_, indexmap::IndexSet<_>>::new();
    for (axis, label) in rolls.iter().flat_map(|roll| &roll.case) {
        axes.entry(axis).or_default().insert(label);
    }
    let axis = |(name, labels): (&String, indexmap::IndexSet<&String>)| Axis {
        name: name.clone(),
        labels: labels.into_iter().cloned().collect(),
    };
    axes.into_iter().map(axis).collect()
}
