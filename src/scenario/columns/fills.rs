//! What `from` gives each attribute, for every row of a table.

use std::sync::Arc;

use indexmap::IndexMap;
use num_rational::Rational64;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{
    faults::Faults,
    form::{Attached, Meaning},
    plan::{Rank, Rules, Source},
    reader::{Reader, Unread},
    routine::{Printed, Routine, RoutineReader, has_damage},
    rule::{ColumnRule, Holds, loose},
    text::{ability_name, is_nothing, list_items, plain, split},
};
use crate::{
    scenario::{Content, Setting, Table, table::Filling},
    syntax::{BuiltinName, Expr, ExprKind, Word},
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

#[derive(Clone)]
struct Claim {
    rank: Rank,
    column: usize,
    filling: Filling,
}

/// Every row's claims, as they are gathered.
struct Filler<'a> {
    rules: &'a Rules<'a>,
    table: &'a Table,
    faults: Faults<'a>,
    claims: IndexMap<&'a str, Vec<Option<Claim>>, FxBuildHasher>,
    /// The reader of abilities, which also reads what comes with an attack.
    abilities: Option<Reader<'a>>,
    unused_abilities: Vec<Vec<Word>>,
    attacks_have_damage: bool,
}

/// `keys` are the columns that pick a row, and `looked_up` those that an expression reads.
pub(super) fn fills(rules: &Rules, keys: &[usize], looked_up: &[usize]) -> Fills {
    let (table, said) = (rules.table, rules.said());
    let mut sources = rules.sources(&said, keys);
    sources.iter_mut().for_each(|source| redirect(rules, source));
    let is_list = |source: &&Source| source.reader.holds() == Holds::List;
    let of_kind = |holds| Some(rules.reader(0, &[], Some(rules.kinds().find(|kind| kind.keys.holds == Some(holds))?)));
    let mut filler = Filler {
        rules,
        table,
        faults: Faults { table },
        claims: IndexMap::default(),
        abilities: sources.iter().find(is_list).map(|source| source.reader.clone()).or_else(|| of_kind(Holds::List)),
        unused_abilities: vec![Vec::new(); table.row_count()],
        attacks_have_damage: false,
    };
    let holding = |holds| {
        let all = || sources.iter().filter(move |source| source.reader.holds() == holds);
        let best = all().map(|source| source.rank).max();
        let joins = holds == Holds::Damage && best == Some(Rank::Told);
        all().filter(|source| Some(source.rank) == best).take(if joins { usize::MAX } else { 1 }).collect::<Vec<_>>()
    };
    let (counts, damage) = (holding(Holds::Attacks), holding(Holds::Damage));
    let dice = damage.first().map(|source| source.reader.clone()).or_else(|| of_kind(Holds::Damage));
    let dice = dice.or_else(|| Some(counts.first()?.reader.clone()));
    filler.attacks_have_damage =
        counts.iter().flat_map(|it| table.words(it.column).iter()).any(|it| has_damage(&plain(it.as_str())));
    let is_single = |source: &&Source| matches!(source.reader.holds(), Holds::Figure | Holds::Series);
    for row in 0..table.row_count() {
        sources.iter().filter(is_single).for_each(|source| filler.single(row, source, keys.contains(&source.column)));
        if let Some(dice) = dice.as_ref().filter(|_| !counts.is_empty() || !damage.is_empty()) {
            filler.routine(row, counts.first().copied(), &damage, dice);
        }
        sources.iter().filter(is_list).for_each(|source| filler.list(row, source));
    }

    let read = sources.iter().filter(|it| is_single(it) || is_list(it)).chain(counts).chain(damage);
    let mut is_used: Vec<_> = said.iter().map(|said| said.first().is_some_and(|entry| entry.is_off)).collect();
    read.map(|source| source.column).chain(keys.iter().copied()).for_each(|column| is_used[column] = true);
    let unused: Vec<_> = (0..is_used.len()).filter(|&column| !is_used[column]).collect();
    let idle: Vec<_> = unused.iter().copied().filter(|column| !looked_up.contains(column)).collect();
    rules.kinds().for_each(|kind| filler.doubt(kind, &idle));
    filler.finish(&sources, &unused)
}

/// Applies `if_any_above`.
fn redirect<'a>(rules: &Rules<'a>, source: &mut Source<'a>) {
    let Some((least, other)) = source.reader.setting(|keys| keys.if_any_above.zip(keys.then_fills.as_ref())) else {
        return;
    };
    let is_above = |word: &Word| match source.reader.read(&plain(word.as_str())).as_deref() {
        Ok([(None, value)]) => value.parse().is_ok_and(|number: Rational64| number > least.0),
        _ => false,
    };
    if rules.table.words(source.column).iter().any(is_above) {
        source.attribute = rules.attribute(other.text()).or(source.attribute);
    }
}

/// An expression that takes `values` in turn, by the number of the attack.
fn by_attack(values: &[String]) -> Filling {
    let (mut text, mut earlier) = (String::new(), 0);
    let runs: Vec<_> = values.chunk_by(|one, other| one == other).collect();
    let [first @ .., last] = &runs[..] else { return Filling::Empty };
    for run in first {
        earlier += run.len();
        let number = BuiltinName::AttackNumber.name();
        text += &format!("if ({number} - 1) % {} < {earlier} then {} else ", values.len(), run[0]);
    }
    if first.is_empty() { Filling::Value(last[0].clone()) } else { Filling::Expression(text + &last[0]) }
}

impl<'a> Filler<'a> {
    fn slot(&mut self, attribute: &'a str, row: usize) -> &mut Option<Claim> {
        &mut self.claims.entry(attribute).or_insert_with(|| vec![None; self.table.row_count()])[row]
    }

    /// Whether `filling` would differ from a claim as strong that the attribute already has.
    fn clashes(&self, attribute: &str, row: usize, Claim { rank, column, filling }: &Claim) -> Option<usize> {
        let value = |column, filling: &Filling| match (filling, &self.table.entry(row, column).content) {
            (Filling::Kept, Content::Number(number)) => Some(Word::new(&number.to_string())),
            (Filling::Kept, _) => Some(Word::new(self.table.text(row, column))),
            (Filling::Value(text) | Filling::Expression(text), _) => Some(Word::new(text)),
            _ => None,
        };
        let earlier = self.claims.get(attribute)?[row].as_ref().filter(|earlier| earlier.rank == *rank)?;
        (value(earlier.column, &earlier.filling)? != value(*column, filling)?).then_some(earlier.column)
    }

    fn claim(&mut self, attribute: &str, row: usize, rank: Rank, column: usize, filling: Filling) {
        let Some((&attribute, declared)) = self.rules.attributes.get_key_value(attribute) else { return };
        let mut claim = Claim { rank, column, filling };
        if let Some(other) = self.clashes(attribute, row, &claim) {
            claim.filling = Filling::Refused(self.faults.disagreement(row, [other, column], attribute));
        } else if matches!(claim.filling, Filling::Expression(_)) && declared.parameters.is_none() {
            claim.filling = Filling::Refused(self.faults.no_function(row, column, attribute));
        }
        let strength = |claim: &Claim| match claim.filling {
            Filling::Empty => (0, Rank::Incidental, false),
            Filling::Missing(_) => (1, claim.rank, false),
            _ => (2, claim.rank, matches!(claim.filling, Filling::Refused(_))),
        };
        let slot = self.slot(attribute, row);
        if slot.as_ref().is_none_or(|earlier| strength(earlier) < strength(&claim)) {
            *slot = Some(claim);
        }
    }

    fn give(&mut self, row: usize, source: &Source, filling: Filling) {
        if let Some(attribute) = source.attribute {
            self.claim(attribute, row, source.rank, source.column, filling);
        }
    }

    fn refusal(&self, row: usize, source: &Source, other: usize, why: &Unread) -> Filling {
        let told = source.reader.setting(|keys| keys.fills.as_ref()).filter(|_| source.rank == Rank::Told);
        Filling::Refused(self.faults.unread(row, [source.column, other], told.map(|told| told.text()), why))
    }

    /// A cell's plain text, or what stands for it. `None` if it says nothing.
    fn text(&self, row: usize, source: &Source) -> Option<String> {
        let text = self.table.text(row, source.column);
        if !is_nothing(text) {
            return Some(plain(text));
        }
        let stand_in = source.reader.setting(|keys| keys.empty.as_ref()).map(|empty| plain(&empty.0));
        stand_in
            .or_else(|| (!text.is_empty()).then(|| source.reader.by_form("-", Attached::ToAll).map(|_| "-".into()))?)
    }

    /// Whether a cell is already a value of its attribute.
    fn is_ready(&self, row: usize, source: &Source) -> bool {
        let Some(attribute) = source.attribute.map(|name| self.rules.attributes[name]) else { return false };
        let (entry, text) = (self.table.entry(row, source.column), self.table.text(row, source.column));
        let is_about_it = || {
            source.reader.takes_any_figure()
                || loose(self.table.headers()[source.column].as_str()) == loose(&attribute.name.text)
        };
        let is_quoted = matches!(attribute.default, Setting::Expr(Expr { kind: ExprKind::Word(_), .. }));
        match (&attribute.words, &entry.content) {
            (_, Content::Empty) => false,
            (Some(words), _) if words.contains(&Word::new(text)) => true,
            _ if !source.is_read => !is_nothing(text) || is_quoted && attribute.words.is_none(),
            (_, Content::Dice(_) | Content::Truth(_)) => is_about_it(),
            _ => false,
        }
    }

    fn single(&mut self, row: usize, source: &Source, is_key: bool) {
        let Source { column, attribute, reader, .. } = source;
        if is_key && self.table.is_range(row, *column) {
            let is_needed = |name: &&str| {
                self.rules
                    .kinds()
                    .any(|kind| kind.keys.needed == Some(true) && self.rules.attribute_of(kind) == Some(name))
            };
            let missing = attribute.filter(is_needed).map(|name| self.faults.range_key(row, *column, name));
            return self.give(row, source, missing.map_or(Filling::Empty, Filling::Missing));
        }
        if self.is_ready(row, source) {
            return self.give(row, source, Filling::Kept);
        }
        let Some(text) = self.text(row, source) else {
            let missing = attribute.filter(|_| reader.setting(|keys| keys.needed) == Some(true));
            let missing = missing.map(|name| self.faults.empty(row, *column, name));
            return self.give(row, source, missing.map_or(Filling::Empty, Filling::Missing));
        };
        let series = split(&text, &["/"]).into_iter().map(|part| reader.figure(part)).collect::<Option<Vec<_>>>();
        if let Some(series) =
            series.filter(|all| reader.holds() == Holds::Series && all.len() > 1 && reader.take().is_none())
        {
            if let Some(attacks) = self.attribute_holding(Holds::Attacks) {
                self.claim(attacks, row, Rank::Incidental, *column, Filling::Value(series.len().to_string()));
            }
            return self.give(row, source, by_attack(&series));
        }
        match reader.read(&text) {
            Ok(meaning) => {
                for (name, value) in meaning {
                    match name.filter(|&name| Some(name) != *attribute) {
                        Some(name) => self.claim(name, row, Rank::Incidental, *column, Filling::Value(value)),
                        None => self.give(row, source, Filling::Value(value)),
                    }
                }
            }
            Err(Unread::Unknown) if is_nothing(self.table.text(row, *column)) => {
                self.give(row, source, Filling::Value(text))
            }
            Err(why) => {
                let refusal = self.refusal(row, source, *column, &why);
                for (name, _) in reader.forms().flat_map(|form| &form.values) {
                    name.iter()
                        .for_each(|name| self.claim(&name.text, row, Rank::Incidental, *column, refusal.clone()));
                }
                self.give(row, source, refusal);
            }
        }
    }

    fn attribute_holding(&self, holds: Holds) -> Option<&'a str> {
        self.rules.attribute_of(self.rules.kinds().find(|kind| kind.keys.holds == Some(holds))?)
    }

    fn routine(&mut self, row: usize, counts: Option<&Source>, damage: &[&Source], dice: &Reader) {
        let cell = |source: &Source| {
            let text = self.text(row, source)?;
            let figure = match self.table.entry(row, source.column).content {
                Content::Dice(_) => Some(self.table.text(row, source.column).to_owned()),
                _ => source.reader.value_by_form(&text).or_else(|| source.reader.figure(&text)),
            };
            // `1/2` is two attacks here.
            let is_fraction = |figure: &String| text.contains('/') && figure.parse::<Rational64>().is_ok();
            Some((text.clone(), figure.filter(|figure| !is_fraction(figure)), source.reader.take()))
        };
        let blows = damage.iter().filter_map(|source| cell(source));
        let blows = blows.reduce(|all, more| {
            if more.1.as_deref() == Some("0") { all } else { (format!("{}/{}", all.0, more.0), None, all.2) }
        });
        let cells = [counts.and_then(cell), blows];
        let [kinds, blows] = cells.each_ref().map(|cell| {
            cell.as_ref().map(|(text, figure, take)| Printed { text, figure: figure.as_deref(), take: *take })
        });
        let (Some(first), Some(last)) = (counts.or(damage.first().copied()), damage.first().copied().or(counts)) else {
            return;
        };
        let is_ability = |text: &str| {
            self.abilities
                .as_ref()
                .and_then(|all| self.ability(all, text, Attached::ToAll))
                .is_some_and(|it| !it.is_empty())
        };
        let read = match (kinds, blows) {
            (None, None) => Ok(Routine::default()),
            _ => RoutineReader { dice, is_ability: &is_ability, attacks_have_damage: self.attacks_have_damage }
                .read(kinds, blows),
        };
        let (count, each) = match read {
            Ok(Routine { count, damage, riders }) => {
                for (rider, attached) in riders {
                    self.use_ability(row, last.column, self.abilities.clone().as_ref(), &rider, attached);
                }
                (count.map_or(Filling::Empty, Filling::Value), by_attack(&damage))
            }
            Err((blamed, why)) => {
                let refusal =
                    self.refusal(row, if blamed == Holds::Attacks { first } else { last }, first.column, &why);
                (refusal.clone(), refusal)
            }
        };
        for (holds, own, other, filling) in
            [(Holds::Attacks, counts, last, count), (Holds::Damage, damage.first().copied(), first, each)]
        {
            match (own, self.attribute_holding(holds)) {
                (Some(own), _) => self.give(row, own, filling),
                (None, Some(_)) if matches!(filling, Filling::Empty) => {}
                (None, Some(attribute)) => self.claim(attribute, row, Rank::Incidental, other.column, filling),
                (None, None) => {}
            }
        }
    }

    fn list(&mut self, row: usize, source: &Source) {
        let reader = &source.reader;
        let is_known = |this: &Self, item: &str| this.ability(reader, &plain(item), Attached::ToAll).is_some();
        for item in list_items(self.table.text(row, source.column)).into_iter().filter(|item| !is_nothing(item)) {
            let parts = split(item, &[" and ", "&", " + ", "/"]);
            let is_several = !is_known(self, item) && parts.iter().any(|part| is_known(self, part));
            for item in if is_several { parts } else { vec![item] } {
                self.use_ability(row, source.column, Some(reader), item, Attached::ToAll);
            }
        }
    }

    /// What an ability gives, if these rules have all that it needs.
    fn ability<'r>(&self, reader: &Reader<'r>, text: &str, attached: Attached) -> Option<Meaning<'r>> {
        let is_declared =
            |(name, _): &(Option<&str>, String)| name.is_some_and(|name| self.rules.attributes.contains_key(name));
        reader.by_form(text, attached).filter(|meaning| meaning.iter().all(is_declared))
    }

    fn use_ability(&mut self, row: usize, column: usize, reader: Option<&Reader>, text: &str, attached: Attached) {
        let claim = |value: &String| Claim { rank: Rank::Incidental, column, filling: Filling::Value(value.clone()) };
        let is_free = |(name, value): &(Option<&str>, String)| {
            name.and_then(|name| self.clashes(name, row, &claim(value))).is_none()
        };
        match reader
            .and_then(|reader| self.ability(reader, &plain(text), attached))
            .filter(|all| all.iter().all(is_free))
        {
            Some(meaning) => {
                for (name, value) in meaning {
                    self.claim(name.unwrap_or_default(), row, Rank::Incidental, column, Filling::Value(value));
                }
            }
            None if self.unused_abilities[row].contains(&ability_name(text)) => {}
            None => self.unused_abilities[row].push(ability_name(text)),
        }
    }

    /// Forbids the default of a kind's attribute, if no column gives it and one of the `idle` ones looks as if it should.
    fn doubt(&mut self, kind: &'a ColumnRule, idle: &[usize]) {
        let (Some(hints), Some(attribute)) = (&kind.keys.hints, self.rules.attribute_of(kind)) else { return };
        let is_given = |claim: &Option<Claim>| claim.as_ref().is_some_and(|claim| claim.rank > Rank::Incidental);
        if self.claims.get(attribute).is_some_and(|claims| claims.iter().any(is_given)) {
            return;
        }
        let heading = |column: usize| self.table.headers()[column].as_str();
        let is_hinted = |&column: &usize| {
            let heading = plain(heading(column));
            let starts = heading.char_indices().filter(|&(at, _)| !heading[..at].ends_with(char::is_alphabetic));
            starts.map(|(at, _)| &heading[at..]).any(|rest| hints.0.iter().any(|hint| rest.starts_with(&plain(hint))))
        };
        let is_alike = |&column: &usize| {
            let (reader, words) = (self.rules.reader(column, &[], Some(kind)), self.table.words(column));
            let fits = |word: &&Word| reader.read(&plain(word.as_str())).is_ok();
            let is_telling = |word: &Word| self.table.style(column).number(word.as_str()).is_none();
            words.iter().filter(fits).count() * 2 > words.len() && words.iter().filter(fits).any(is_telling)
        };
        let unknown =
            || idle.iter().copied().filter(|&column| !self.rules.kinds().any(|kind| kind.has_heading(heading(column))));
        let Some(column) = unknown().find(is_hinted).or_else(|| unknown().find(is_alike)) else { return };
        let missing = Filling::Missing(self.faults.likely(column, attribute, &kind.name.text.replace('_', " ")));
        (0..self.table.row_count()).for_each(|row| self.claim(attribute, row, Rank::Usual, column, missing.clone()));
    }

    fn finish(mut self, sources: &[Source], unused: &[usize]) -> Fills {
        let (table, is_written) = (self.table, self.claims.contains_key(UNUSED_ABILITIES));
        if self.abilities.is_some() && !is_written {
            for row in 0..table.row_count() {
                let count = Filling::Value(self.unused_abilities[row].len().to_string());
                self.claim(UNUSED_ABILITIES, row, Rank::Incidental, 0, count);
            }
        }
        let total = table.total_row().map(|row| (row, self.faults.total(row)));
        let column = |claims: &Vec<Option<Claim>>| {
            let heading = claims.iter().flatten().max_by_key(|claim| claim.rank).map_or(0, |claim| claim.column);
            let entries = claims.iter().enumerate().map(|(row, claim)| match (claim, &total) {
                (_, Some((total, refusal))) if *total == row => (heading, Filling::Refused(refusal.clone())),
                (Some(claim), _) => (claim.column, claim.filling.clone()),
                (None, _) => (heading, Filling::Empty),
            });
            (heading, entries.collect())
        };
        let mut read_as = vec![None; table.headers().len()];
        sources.iter().for_each(|it| read_as[it.column] = it.attribute.and_then(|name| self.claims.get_index_of(name)));
        let headings = unused.iter().map(|&column| table.headers()[column].to_string()).filter(|it| !it.is_empty());
        Fills {
            table: Arc::new(table.refilled(self.claims.values().map(column).collect())),
            attributes: self.claims.keys().enumerate().map(|(place, &name)| (name.into(), place)).collect(),
            read_as,
            unused_columns: headings.collect(),
            unused_abilities: self.unused_abilities,
        }
    }
}
