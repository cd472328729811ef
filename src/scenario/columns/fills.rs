//! What `from` gives each attribute, for every row of a table.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::{
    abilities::Abilities,
    asides::asides,
    claims::{Claim, Claims},
    figures::claim_figure,
    gaps::{absent_columns, empty_cells},
    likely::forbid_defaults,
    plan::Rules,
    routines::Routines,
    rule::Holds,
    scales::check_scales,
};
use crate::{
    scenario::{Table, table::Filling},
    syntax::Word,
};

/// The attribute that is given the number of a row's abilities that no rule uses.
const UNUSED_ABILITIES: &str = "unused_abilities";

#[derive(Debug)]
pub struct Fills {
    /// The same rows, with a column for each attribute. An empty entry that has a refusal forbids the default.
    pub table: Arc<Table>,
    attributes: FxHashMap<String, usize>,
    /// The attribute that is only a part of another, and that other.
    part: Option<[String; 2]>,
    /// For each column of the table as written, the column here of the attribute that it is about.
    pub(in crate::scenario) read_as: Vec<Option<usize>>,
    /// The headings of the columns that give nothing.
    pub unused_columns: Vec<String>,
    /// For each row.
    pub unused_abilities: Vec<Vec<Word>>,
    /// For each row, the heading and the row's name wherever an empty cell leaves a main figure to its default.
    pub empty_cells: Vec<Vec<[String; 2]>>,
    /// Each attribute that is left to its default for want of a column, with what to do if that is not meant.
    pub absent: Vec<[String; 2]>,
}

impl Fills {
    pub fn column(&self, attribute: &str) -> Option<usize> {
        self.attributes.get(attribute).copied()
    }

    /// The attribute that this one is a part of, so that whoever replaces that has no use for this.
    pub fn whole_of(&self, attribute: &str) -> Option<&str> {
        self.part.as_ref().filter(|[part, _]| part == attribute).map(|[_, whole]| whole.as_str())
    }
}

/// `keys` are the columns that pick a row, and `looked_up` those that an expression reads. An axis leaves out the
/// rows that have any of `left_out` in its column.
pub(super) fn fills(rules: &Rules, keys: &[usize], looked_up: &[usize], left_out: &[(usize, Word)]) -> Fills {
    let (table, said, mut claims) = (rules.table, rules.said(), Claims::new(rules));
    let mut sources = rules.sources(&said);
    let (key, is_from_a_book) = (keys.first().copied().unwrap_or(0), rules.is_from_a_book(&sources));
    let asides = asides(table, key, is_from_a_book);
    let rows = Vec::from_iter((0..table.row_count()).filter(|&row| asides[row].is_none()));
    let is_left_out =
        |row| left_out.iter().any(|(column, key)| *column < said.len() && table.word(row, *column) == Some(key));
    check_scales(rules, &mut sources, &rows, is_left_out, &mut claims);
    let holding = |holds: &[Holds]| Vec::from_iter(sources.iter().filter(|it| holds.contains(&it.reader.holds())));
    let (figures, lists) = (holding(&[Holds::Figure, Holds::Series]), holding(&[Holds::List]));
    let routines = Routines::new(rules, holding(&[Holds::Attacks]), holding(&[Holds::Damage]), looked_up);
    let of_riders = lists.first().map(|list| list.reader.clone()).or_else(|| rules.reader_of(Holds::List));

    let (mut unused_abilities, mut empty) = (Vec::new(), Vec::new());
    for row in 0..table.row_count() {
        let mut abilities = Abilities { rules, row, unused: Vec::new() };
        figures.iter().for_each(|it| claim_figure(rules, it, row, keys.contains(&it.column), &mut claims));
        routines.iter().for_each(|routines| routines.claim(&mut claims, &mut abilities, of_riders.as_ref()));
        lists.iter().for_each(|list| abilities.add_list(&mut claims, list.column, &list.reader));
        let unused = Vec::from_iter(IndexSet::<_>::from_iter(abilities.unused));
        if of_riders.is_some() {
            claims.add(UNUSED_ABILITIES, row, Claim::incidental(0, Filling::Value(unused.len().to_string())));
        }
        unused_abilities.push(unused);
        let headings = empty_cells(rules, &sources, row, is_from_a_book, &mut claims);
        empty.push(Vec::from_iter(headings.into_iter().map(|heading| [heading, table.text(row, key).into()])));
    }

    let mut is_used: Vec<_> = said.iter().map(|said| said.first().is_some_and(|entry| entry.is_off)).collect();
    let read = figures.iter().chain(&lists).chain(routines.iter().flat_map(Routines::sources));
    read.map(|source| source.column).chain(keys.iter().copied()).for_each(|column| is_used[column] = true);
    let unused = || (0..is_used.len()).filter(|&column| !is_used[column]);
    forbid_defaults(rules, &Vec::from_iter(unused().filter(|column| !looked_up.contains(column))), &mut claims);
    let absent = absent_columns(rules, &sources, is_from_a_book, &mut claims);

    let attributes: FxHashMap<_, _> = claims.attributes().map(String::from).zip(0..).collect();
    let mut read_as = vec![None; table.headers().len()];
    sources.iter().for_each(|it| read_as[it.column] = it.attribute.and_then(|name| attributes.get(name).copied()));
    let unused_columns = unused().map(|column| table.headers()[column].to_string()).filter(|it| !it.is_empty());
    Fills {
        table: claims.table(&asides).into(),
        attributes,
        part: routines.as_ref().and_then(Routines::part).map(|names| names.map(String::from)),
        read_as,
        unused_columns: unused_columns.collect(),
        unused_abilities,
        empty_cells: empty,
        absent,
    }
}
