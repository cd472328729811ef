//! Which of a table's columns is what, under one set of rules.

use rustc_hash::FxHashMap;

use super::{
    reader::Reader,
    rule::{ColumnKeys, ColumnRule, Holds, loose},
    text::has_digit,
};
use crate::scenario::{Attribute, Named, Table};

/// The strength of a column's claim on an attribute.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    /// It is about something else, as `1 hp` is in a column of hit dice.
    Incidental,
    /// By its heading.
    Usual,
    /// By `[columns]`.
    Told,
}

/// A column that `from` reads.
pub(super) struct Source<'a> {
    pub column: usize,
    /// The one that it is about. A list has none.
    pub attribute: Option<&'a str>,
    pub rank: Rank,
    pub reader: Reader<'a>,
    /// Whether there is anything to do but copy its entries.
    pub is_read: bool,
}

impl Source<'_> {
    /// What `[columns]` says that it is.
    pub fn told(&self) -> Option<&str> {
        Some(self.reader.setting(|keys| keys.fills.as_ref()).filter(|_| self.rank == Rank::Told)?.text())
    }
}

pub(super) struct Rules<'a> {
    pub name: &'a str,
    pub table: &'a Table,
    /// The latest first.
    pub entries: Vec<&'a ColumnRule>,
    /// Of combatants and of sides.
    pub attributes: Named<'a, &'a Attribute<'a>>,
    kinds: Vec<&'a ColumnRule>,
    /// The first that has each loose spelling.
    loose_attributes: FxHashMap<String, &'a str>,
}

impl<'a> Rules<'a> {
    pub fn new(
        name: &'a str,
        table: &'a Table,
        entries: Vec<&'a ColumnRule>,
        attributes: Named<'a, &'a Attribute<'a>>,
    ) -> Self {
        let all = || entries.iter().copied().filter(|entry| entry.is_kind());
        let latest = |kind: &ColumnRule| all().find(|it| it.is_called(&kind.name.text));
        let kinds = all().filter(|&kind| latest(kind).is_some_and(|it| std::ptr::eq(it, kind))).collect();
        let loose_attributes = attributes.keys().rev().map(|&name| (loose(name), name)).collect();
        Self { name, table, entries, attributes, kinds, loose_attributes }
    }

    /// The latest declaration of each kind of column.
    pub fn kinds(&self) -> impl Iterator<Item = &'a ColumnRule> {
        self.kinds.iter().copied()
    }

    pub fn attribute_of(&self, kind: &'a ColumnRule) -> Option<&'a str> {
        self.attribute(kind.keys.fills.as_ref()?.text())
    }

    fn kind_holding(&self, holds: Holds) -> Option<&'a ColumnRule> {
        self.kinds().find(|kind| kind.keys.holds == Some(holds))
    }

    pub fn attribute_holding(&self, holds: Holds) -> Option<&'a str> {
        self.attribute_of(self.kind_holding(holds)?)
    }

    /// For what is found in a column of another kind.
    pub fn reader_of(&self, holds: Holds) -> Option<Reader<'a>> {
        Some(self.reader(0, &[], Some(self.kind_holding(holds)?)))
    }

    /// For what any kind that `holds` this says of its cells.
    pub fn reader_of_all(&self, holds: Holds) -> Reader<'a> {
        let kinds = self.kinds().filter(|kind| kind.keys.holds == Some(holds));
        Reader::new(kinds.flat_map(|kind| self.reader(0, &[], Some(kind)).keys).collect(), self.table.style(0))
    }

    /// Whether a main figure stands under a book's heading, and not under the name of its attribute.
    ///
    /// A table that was written for the rules may lean on their defaults, but a book's knows nothing of them.
    pub fn is_from_a_book(&self, sources: &[Source]) -> bool {
        sources.iter().any(|Source { column, reader, .. }| {
            (reader.holds() == Holds::Attacks || reader.setting(|keys| keys.needed_unless.as_ref()).is_some())
                && self.attribute(self.table.headers()[*column].as_str()).is_none()
        })
    }

    pub fn attribute(&self, name: &str) -> Option<&'a str> {
        let exact = self.attributes.get_key_value(name).map(|(&name, _)| name);
        exact.or_else(|| self.loose_attributes.get(&loose(name)).copied())
    }

    /// The reader of a column of some `kind`, with whatever is `said` of it.
    pub fn reader(&self, column: usize, said: &[&'a ColumnRule], kind: Option<&'a ColumnRule>) -> Reader<'a> {
        let adds_to_kind = |entry: &&ColumnRule| {
            !entry.is_kind() && entry.keys.fills.is_none() && kind.is_some_and(|kind| entry.is_called(&kind.name.text))
        };
        let entries = said.iter().copied().chain(self.entries.iter().copied().filter(adds_to_kind)).chain(kind);
        Reader::new(entries.map(|entry| &entry.keys).collect(), self.table.style(column))
    }

    /// For each column, the entries that name it.
    pub fn said(&self) -> Vec<Vec<&'a ColumnRule>> {
        let mut said = vec![Vec::new(); self.table.headers().len()];
        for &entry in self.entries.iter().filter(|entry| !entry.is_kind()) {
            entry.columns_in(self.name, self.table).into_iter().for_each(|column| said[column].push(entry));
        }
        said
    }

    /// The kind that a column's heading or what is `said` of it makes it, and the attribute that it is told to fill.
    pub fn kind(&self, column: usize, said: &[&'a ColumnRule]) -> (Option<&'a ColumnRule>, Option<&'a str>) {
        let usual = self.kinds().find(|kind| kind.has_heading(self.table.headers()[column].as_str()));
        let Some(told) = said.iter().find_map(|entry| entry.keys.fills.as_ref()).map(|fills| fills.text()) else {
            return (usual, None);
        };
        let attribute = self.attribute(told);
        let is_meant = |kind: &&'a ColumnRule| match attribute {
            Some(_) => {
                self.attribute_of(kind) == attribute
                    && (kind.has_heading(told) || usual.is_some_and(|it| std::ptr::eq(it, *kind)))
            }
            None => kind.is_called(told) || kind.has_heading(told),
        };
        (self.kinds().find(is_meant), Some(told))
    }

    /// The columns that `from` reads.
    pub fn sources(&self, said: &[Vec<&'a ColumnRule>]) -> Vec<Source<'a>> {
        let mut named = vec![Vec::new(); said.len()];
        for &attribute in self.attributes.keys() {
            self.table.columns_named(attribute).into_iter().for_each(|column| named[column].push(attribute));
        }
        let is_left_alone = |&column: &usize| said[column].iter().all(|it| !it.is_off && it.keys.fills.is_none());
        let has_column = |attribute: &str| self.table.columns_named(attribute).iter().any(is_left_alone);
        let mut sources = Vec::new();
        for (column, said) in said.iter().enumerate().filter(|(_, said)| !said.first().is_some_and(|it| it.is_off)) {
            let (kind, told) = self.kind(column, said);
            let own = kind.and_then(|kind| self.attribute_of(kind));
            // A table that has columns named for all that the kind gives was written for these rules.
            let is_spelt_out = |kind: &ColumnRule| {
                let first_form = kind.keys.forms.iter().take(1).flat_map(|form| &form.values);
                own.is_some_and(has_column)
                    && first_form.filter_map(|(name, _)| name.as_ref()).all(|it| has_column(&it.text))
            };
            let applies = |kind: &&ColumnRule| match named[column][..] {
                _ if own.is_none() && (kind.keys.fills.is_some() || kind.keys.forms.is_empty()) => false,
                _ if told.is_some() => true,
                _ if kind.keys.holds == Some(Holds::List) && self.has_only_numbers(column) => false,
                // `Damage 2` goes on from `Damage`.
                [] => !is_spelt_out(kind) || has_digit(self.table.headers()[column].as_str()),
                ref named => own.is_some_and(|own| named.contains(&own)),
            };
            let kind = kind.filter(applies);
            let attributes = match (kind, told) {
                (Some(_), _) => vec![own],
                (None, Some(told)) => Vec::from_iter(self.attribute(told).map(Some)),
                (None, None) if named[column].is_empty() && said.iter().any(|it| gives_attributes(&it.keys)) => {
                    vec![None]
                }
                (None, None) => named[column].iter().copied().map(Some).collect(),
            };
            let rank = if told.is_some() { Rank::Told } else { Rank::Usual };
            // What the rules add to a kind says nothing of a column that only shares its name.
            let said: Vec<_> = said.iter().copied().filter(|it| kind.is_some() || !self.adds_to_a_list(it)).collect();
            let is_read = kind.is_some() || said.iter().any(|it| says_how_to_read(&it.keys));
            let source =
                |attribute| Source { column, attribute, rank, reader: self.reader(column, &said, kind), is_read };
            sources.extend(attributes.into_iter().map(source));
        }
        sources
    }

    fn has_only_numbers(&self, column: usize) -> bool {
        let words = self.table.words(column);
        !words.is_empty() && words.iter().all(|word| self.table.style(column).number(word.as_str()).is_some())
    }

    fn adds_to_a_list(&self, entry: &ColumnRule) -> bool {
        self.kinds().any(|kind| kind.keys.holds == Some(Holds::List) && entry.is_called(&kind.name.text))
    }
}

fn gives_attributes(keys: &ColumnKeys) -> bool {
    keys.forms.iter().flat_map(|form| &form.values).any(|(attribute, _)| attribute.is_some())
}

pub(super) fn says_how_to_read(keys: &ColumnKeys) -> bool {
    let ColumnKeys { take, ranges, fractions, units, empty, forms, holds, remarks, if_any_above, .. } = keys;
    take.is_some()
        || ranges.is_some()
        || fractions.is_some()
        || empty.is_some()
        || holds.is_some()
        || remarks.is_some()
        || if_any_above.is_some()
        || !units.is_empty()
        || !forms.is_empty()
}
