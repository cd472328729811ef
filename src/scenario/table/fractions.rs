//! Whether two numbers with a slash between them are a fraction. `5/6` is one among chances, but among armour classes
//! it is two figures, so the rest of its column decides.

use num_integer::Integer;

use crate::syntax::is_minus;

/// Which such cells are fractions in one column. Each takes in those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fractions {
    /// `1/2`, `1/20`
    Unit,
    /// `2/3` and `3/4`
    Everyday,
    /// Any below 1 in lowest terms.
    Proper,
    All,
}

impl Fractions {
    /// The least that takes in `text`, if it is two numbers with a slash between them.
    pub fn needed_for(text: &str) -> Option<Self> {
        Some(match pair(text)? {
            (above, below) if !is_proper(above, below) => Self::All,
            (1, _) => Self::Unit,
            (2, 3) | (3, 4) => Self::Everyday,
            _ => Self::Proper,
        })
    }

    /// `is_large` tells a number that is too great to be a chance.
    pub fn of_column<'t>(cells: impl Iterator<Item = &'t str> + Clone, is_large: impl Fn(&str) -> bool) -> Self {
        let needs = || cells.clone().filter_map(Self::needed_for);
        let is_chance = |text: &str| pair(text).is_some() || !is_large(text);
        match needs().min().zip(needs().max()) {
            Some((_, Self::All)) => Self::Unit,
            Some((Self::Proper, _)) if !cells.clone().all(is_chance) => Self::Everyday,
            _ => Self::Proper,
        }
    }
}

/// Below 1, and in lowest terms.
pub(super) fn is_proper(above: u64, below: u64) -> bool {
    0 < above && above < below && above.gcd(&below) == 1
}

fn pair(text: &str) -> Option<(u64, u64)> {
    let (above, below) = text.trim_start_matches(is_minus).split_once('/')?;
    above.parse().ok().zip(below.parse().ok().filter(|_| !below.starts_with('+')))
}
