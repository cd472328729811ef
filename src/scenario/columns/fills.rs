//! What `from` gives each attribute, for every row of a table.

use std::sync::Arc;

use indexmap::IndexSet;
use num_rational::Rational64;
use rustc_hash::FxHashMap;

use super::{
    abilities::Abilities,
    claims::{Claim, Claims, by_attack},
    faults::Faults,
    figures::{claim_figure, redirect},
    form::Attached,
    likely::likely_column,
    plan::{Rank, Rules, Source},
    reader::Reader,
    routine::{Printed, RoutineReader},
    rule::Holds,
    text::{has_roll, plain},
};
use crate::{
    scenario::{Content, Table, table::Filling},
    syntax::Word,
};

/// The attribute that is given the number of a row's abilities that no rule uses.
const UNUSED_ABILITIES: &str = "unused_abilities";

#[derive(Debug)]
pub struct Fills {
    /// The same rows, with a column for each attribute. An empty entry that has a refusal forbids the default.
    pub table: Arc<Table>,
    attributes: FxHashMap<String, usize>,
    /// For each column of the table as written, the column here of the attribute that it is about.
    pub(in crate::scenario) read_as: Vec<Option<usize>>,
    /// The headings of the columns that give nothing.
    pub unused_columns: Vec<String>,
    /// For each row.
    pub unused_abilities: Vec<Vec<Word>>,
}

impl Fills {
    pub fn column(&self, attribute: &str) -> Option<usize> {
        self.attributes.get(attribute).copied()
    }
}

/// `keys` are the columns that pick a row, and `looked_up` those that an expression reads.
pub(super) fn fills(rules: &Rules, keys: &[usize], looked_up: &[usize]) -> Fills {
    let (table, said, mut claims) = (rules.table, rules.said(), Claims::new(rules));
    let mut sources = rules.sources(&said);
    sources.iter_mut().for_each(|source| redirect(rules, source, &mut claims));
    let holding = |holds: &[Holds]| Vec::from_iter(sources.iter().filter(|it| holds.contains(&it.reader.holds())));
    let (figures, lists) = (holding(&[Holds::Figure, Holds::Series]), holding(&[Holds::List]));
    let routines = Routines::new(rules, holding(&[Holds::Attacks]), holding(&[Holds::Damage]));
    let of_riders = lists.first().map(|list| list.reader.clone()).or_else(|| rules.reader_of(Holds::List));

    let mut unused_abilities = Vec::new();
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
    }

    let mut is_used: Vec<_> = said.iter().map(|said| said.first().is_some_and(|entry| entry.is_off)).collect();
    let read = figures.iter().chain(&lists).chain(routines.iter().flat_map(|it| it.counts.iter().chain(&it.damage)));
    read.map(|source| source.column).chain(keys.iter().copied()).for_each(|column| is_used[column] = true);
    let unused = || (0..is_used.len()).filter(|&column| !is_used[column]);
    forbid_defaults(rules, &Vec::from_iter(unused().filter(|column| !looked_up.contains(column))), &mut claims);

    let attributes: FxHashMap<_, _> = claims.attributes().map(String::from).zip(0..).collect();
    let mut read_as = vec![None; table.headers().len()];
    sources.iter().for_each(|it| read_as[it.column] = it.attribute.and_then(|name| attributes.get(name).copied()));
    let unused_columns = unused().map(|column| table.headers()[column].to_string()).filter(|it| !it.is_empty());
    Fills {
        table: claims.table().into(),
        attributes,
        read_as,
        unused_columns: unused_columns.collect(),
        unused_abilities,
    }
}

/// Forbids the default of each kind's attribute, if no column gives it and an `idle` one looks as if it should.
fn forbid_defaults(rules: &Rules, idle: &[usize], claims: &mut Claims) {
    for kind in rules.kinds() {
        let lacks_all =
            kind.keys.needed == Some(true) && !kind.attributes_of_forms().any(|it| claims.has_column_for(&it.text));
        if let Some(attribute) = rules.attribute_of(kind).filter(|attribute| !claims.has_column_for(attribute))
            && let Some(column) = likely_column(rules, kind, idle, lacks_all)
        {
            let fault = Faults { table: rules.table }.likely(column, attribute, &kind.name.text.replace('_', " "));
            claims.add_to_every_row(attribute, &Claim { rank: Rank::Usual, column, filling: Filling::Missing(fault) });
        }
    }
}

/// The columns that make up the routine of each row.
struct Routines<'a> {
    rules: &'a Rules<'a>,
    counts: Option<&'a Source<'a>>,
    /// The user may name several, for one attack after another.
    damage: Vec<&'a Source<'a>>,
    /// The first of attacks and the first of damage. Where the table has only one, it stands for both.
    firsts: [&'a Source<'a>; 2],
    dice: Reader<'a>,
    attacks_have_damage: bool,
}

impl<'a> Routines<'a> {
    fn new(rules: &'a Rules<'a>, counts: Vec<&'a Source<'a>>, mut damage: Vec<&'a Source<'a>>) -> Option<Self> {
        let is_told = |source: &&Source| source.rank == Rank::Told;
        let counts = counts.iter().copied().find(is_told).or(counts.first().copied());
        if damage.iter().any(is_told) {
            damage.retain(is_told)
        } else {
            damage.truncate(1)
        }
        let first = damage.first().copied();
        let firsts = [counts.or(first)?, first.or(counts)?];
        let of_kind = first.is_none().then(|| rules.reader_of(Holds::Damage)).flatten();
        // After its number, which may itself be a roll.
        let has_damage = |cell: &Word| {
            has_roll(plain(cell.as_str()).trim_start_matches(|c: char| c.is_ascii_digit() || "d-+ to".contains(c)))
        };
        let attacks_have_damage = counts.is_some_and(|it| rules.table.words(it.column).iter().any(has_damage));
        Some(Self {
            rules,
            counts,
            damage,
            firsts,
            dice: of_kind.unwrap_or_else(|| firsts[1].reader.clone()),
            attacks_have_damage,
        })
    }

    fn cell(&self, Source { column, reader, .. }: &Source, row: usize) -> Option<Printed> {
        let (table, written) = (self.rules.table, self.rules.table.text(row, *column));
        let text = reader.text_of(written)?;
        let figure = match table.entry(row, *column).content {
            Content::Dice(_) => Some(written.to_owned()),
            _ => reader.value_by_form(&text).or_else(|| reader.figure(&text)),
        };
        // `1/2` is two attacks here.
        let figure = figure.filter(|figure| !text.contains('/') || figure.parse::<Rational64>().is_err());
        Some(Printed { text, figure, take: reader.take() })
    }

    fn claim(&self, claims: &mut Claims, abilities: &mut Abilities, of_riders: Option<&Reader>) {
        let (row, [first, last]) = (abilities.row, self.firsts);
        let join = |all: Printed, more: Printed| match more.figure.as_deref() {
            Some("0") => all,
            _ => Printed { text: format!("{}/{}", all.text, more.text), figure: None, ..all },
        };
        let damage = self.damage.iter().filter_map(|source| self.cell(source, row)).reduce(join);
        let is_ability = |text: &str| {
            of_riders.and_then(|it| abilities.meaning(it, text, Attached::All)).is_some_and(|it| !it.is_empty())
        };
        let reader =
            RoutineReader { dice: &self.dice, is_ability: &is_ability, attacks_have_damage: self.attacks_have_damage };
        let (count, each) = match reader.read(self.counts.and_then(|it| self.cell(it, row)).as_ref(), damage.as_ref()) {
            Ok(routine) => {
                routine.riders.iter().for_each(|(text, to)| abilities.add(claims, last.column, of_riders, text, *to));
                (routine.count.map_or(Filling::Empty, Filling::Value), by_attack(&routine.damage))
            }
            Err((blamed, why)) => {
                let source = if blamed == Holds::Attacks { first } else { last };
                let fault =
                    Faults { table: self.rules.table }.unread(row, [source.column, first.column], source.told(), &why);
                (Filling::Refused(fault.clone()), Filling::Refused(fault))
            }
        };
        for (holds, source, filling) in [(Holds::Attacks, first, count), (Holds::Damage, last, each)] {
            let (attribute, rank) = match source.reader.holds() == holds {
                true => (source.attribute, source.rank),
                false => (self.rules.attribute_holding(holds), Rank::Incidental),
            };
            claims.add(attribute.unwrap_or_default(), row, Claim { rank, column: source.column, filling });
        }
    }
}
