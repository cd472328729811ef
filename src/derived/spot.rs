//! Where a figure is.

use super::amount::{Amount, Trials};
use crate::presentation::{Compare, Pin, View};

/// One subject in one cell. A break-even or best case has the case 0 on the axis that it runs along.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Spot {
    pub(super) cases: Vec<usize>,
    pub(super) subject: usize,
}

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

    pub(super) fn moved(&self, pin: &Pin) -> Self {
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

    /// The `subject` at this spot, or at one `case` of an axis through it.
    pub(super) fn at(&self, subject: usize, case: Option<(usize, usize)>) -> Self {
        self.moved(&Pin { cases: case.into_iter().collect(), subject: Some(subject) })
    }
}
