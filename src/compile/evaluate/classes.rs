//! The classes of a look-up's keys, and the search for every combination of them.

use std::{ops::Range, sync::Arc};

use smallvec::SmallVec;

use super::{
    entries::Places,
    search::{Search, Sought},
};
use crate::{scenario::Table, syntax::Words};

/// A key for each class.
#[derive(Clone)]
pub enum Keys {
    Listed(Vec<Sought>),
    /// A number, and then each of the table's breaks in this range. They are those of a column, or else of the headers.
    Breaks(i64, Option<usize>, Range<usize>),
    /// Those in this range.
    Words(Words, Range<usize>),
}

/// It may take equal keys for different, which only costs a search.
impl PartialEq for Keys {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Listed(own), Self::Listed(other)) => own == other,
            (Self::Breaks(_, column, own), Self::Breaks(_, other_column, other)) => {
                (column, own) == (other_column, other)
            }
            (Self::Words(words, own), Self::Words(other_words, other)) => {
                Arc::ptr_eq(words, other_words) && own == other
            }
            _ => false,
        }
    }
}

impl Keys {
    pub fn len(&self) -> usize {
        match self {
            Self::Listed(keys) => keys.len(),
            Self::Breaks(.., passed) => 1 + passed.len(),
            Self::Words(_, places) => places.len(),
        }
    }

    pub fn get(&self, table: &Table, class: usize) -> Sought {
        match self {
            Self::Listed(keys) => keys[class].clone(),
            Self::Breaks(lowest, ..) if class == 0 => Sought::Number(*lowest),
            Self::Breaks(_, column, passed) => Sought::Number(breaks(table, *column)[passed.start + class - 1]),
            Self::Words(words, places) => Sought::Word(words[places.start + class].clone()),
        }
    }
}

pub fn breaks(table: &Table, column: Option<usize>) -> &[i64] {
    column.map_or(table.column_breaks(), |column| table.row_breaks(column))
}

/// What each combination of `keys` finds and, if any finds nothing, 1 for each of those and 0 for the others.
pub fn search_all(search: &Search, keys: &[Keys]) -> (Places, Option<Arc<[i64]>>) {
    /// Keys that reach one in this many of a column's breaks take their rows from a search of them all.
    const WIDE: usize = 8;
    let (table, combinations) = (&search.table, keys.iter().map(Keys::len).product());
    table.memo.recall(combinations, (search.target, search.key_columns.clone(), keys.to_vec()), || {
        let places = match *keys {
            [Keys::Breaks(_, column, ref passed)]
                if (passed.len() + 1..=WIDE * passed.len()).contains(&breaks(table, column).len()) =>
            {
                let (all, _) = search_all(search, &[Keys::Breaks(i64::MIN, column, 0..breaks(table, column).len())]);
                all[passed.start..=passed.end].to_vec()
            }
            _ => (0..combinations).map(|combination| search.find(&keys_of(table, keys, combination)).ok()).collect(),
        };
        let missed = places.contains(&None).then(|| places.iter().map(|place| i64::from(place.is_none())).collect());
        (places.into(), missed)
    })
}

pub fn keys_of(table: &Table, classes: &[Keys], mut combination: usize) -> SmallVec<[Sought; 2]> {
    let mut keys = SmallVec::new();
    for class in classes.iter().rev() {
        keys.push(class.get(table, combination % class.len()));
        combination /= class.len();
    }
    keys.reverse();
    keys
}
