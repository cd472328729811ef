//! Every way that something can go, with its chance.

use std::{cell::Cell, collections::BTreeMap};

/// Ways that are rarer than this are not followed, so that explosions end.
const RAREST: f64 = 1e-14;

thread_local! {
    /// How many more ways may be followed. Once there are none, everything goes missing.
    static ALLOWANCE: Cell<usize> = const { Cell::new(0) };
}

/// `None` if the work would follow more than this many ways.
pub fn within<T>(ways: usize, work: impl FnOnce() -> T) -> Option<T> {
    ALLOWANCE.set(ways);
    Some(work()).filter(|_| ALLOWANCE.get() > 0)
}

#[derive(Clone, Debug)]
pub struct Chances<T>(pub BTreeMap<T, f64>);

impl<T: Ord + Clone> Chances<T> {
    pub fn certain(value: T) -> Self {
        Self(BTreeMap::from([(value, 1.0)]))
    }

    pub fn one_of(values: impl IntoIterator<Item = T>) -> Self {
        let (values, mut chances) = (Vec::from_iter(values), BTreeMap::new());
        values.iter().for_each(|value| *chances.entry(value.clone()).or_default() += 1.0 / values.len() as f64);
        Self(chances)
    }

    pub fn then<U: Ord + Clone>(&self, next: impl Fn(&T) -> Chances<U>) -> Chances<U> {
        let mut chances = BTreeMap::new();
        for (value, chance) in self.0.iter().take_while(|_| ALLOWANCE.get() > 0) {
            for (result, share) in next(value).0 {
                ALLOWANCE.set(ALLOWANCE.get().saturating_sub(1));
                if chance * share >= RAREST {
                    *chances.entry(result).or_default() += chance * share;
                }
            }
        }
        Chances(chances)
    }

    pub fn map<U: Ord + Clone>(&self, change: impl Fn(&T) -> U) -> Chances<U> {
        self.then(|value| Chances::certain(change(value)))
    }

    /// With something that is independent of it.
    pub fn and<U: Ord + Clone, V: Ord + Clone>(&self, other: &Chances<U>, join: impl Fn(&T, &U) -> V) -> Chances<V> {
        self.then(|one| other.map(|other| join(one, other)))
    }

    /// The chance of the ways that were not followed.
    pub fn missing(&self) -> f64 {
        (1.0 - self.0.values().sum::<f64>()).max(0.0)
    }
}
