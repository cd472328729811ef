//! The columns that make up each row's routine, and what they give its attributes.

use std::sync::Arc;

use num_rational::Rational64;

use super::{
    abilities::Abilities,
    claims::{Claim, Claims, by_attack},
    counts::with_counts,
    faults::Faults,
    form::Attached,
    plan::{Rank, Rules, Source},
    reader::{Reader, Unread},
    routine::{Printed, Routine, RoutineReader},
    rule::Holds,
    text::{bracketed, has_digit, has_roll, is_nothing, leading_number, plain, split},
};
use crate::{
    diagnostic::Diagnostic,
    scenario::{
        Content,
        table::{Filling, has_die},
    },
    syntax::Word,
};

pub(super) struct Routines<'a> {
    rules: &'a Rules<'a>,
    counts: Option<&'a Source<'a>>,
    /// The user may name several, for one attack after another.
    damage: Vec<&'a Source<'a>>,
    /// The first of attacks and the first of damage. Where the table has only one, it stands for both.
    firsts: [&'a Source<'a>; 2],
    /// Each column that has as good a claim as one of those, after that one.
    rivals: Vec<[&'a Source<'a>; 2]>,
    dice: Reader<'a>,
    /// The words that the rules know for attacks.
    wording: Reader<'a>,
    attacks_have_damage: bool,
}

impl<'a> Routines<'a> {
    pub fn new(
        rules: &'a Rules<'a>,
        mut counts: Vec<&'a Source<'a>>,
        mut damage: Vec<&'a Source<'a>>,
        looked_up: &[usize],
    ) -> Option<Self> {
        let mut rivals = Vec::new();
        for (all, can_join) in [(&mut counts, false), (&mut damage, true)] {
            let best = all.iter().map(|source| source.rank).max();
            // Naming some of `Damage 1` to `Damage 3` does not dispose of the rest.
            let unnamed = all.iter().copied().filter(|it| can_join && Some(it.rank) != best && is_numbered(rules, it));
            let unnamed = Vec::from_iter(unnamed.filter(|it| !looked_up.contains(&it.column)));
            all.retain(|source| Some(source.rank) == best);
            rivals.extend(unnamed.into_iter().map(|other| [all[0], other]));
            if all.len() > 1 && !(can_join && best == Some(Rank::Told)) {
                let others = all.split_off(1).into_iter().filter(|other| !looked_up.contains(&other.column));
                rivals.extend(others.map(|other| [all[0], other]));
            }
        }
        let (counts, first) = (counts.first().copied(), damage.first().copied());
        let firsts = [counts.or(first)?, first.or(counts)?];
        let of_kind = first.is_none().then(|| rules.reader_of(Holds::Damage)).flatten();
        // After its number, which may itself be a roll.
        let has_damage = |cell: &Word| {
            has_roll(plain(cell.as_str()).trim_start_matches(|c: char| c.is_ascii_digit() || "d-+ to".contains(c)))
        };
        let attacks_have_damage = counts.is_some_and(|it| rules.table.words(it.column).iter().any(has_damage));
        let dice = of_kind.unwrap_or_else(|| firsts[1].reader.clone());
        let wording = rules.reader_of_all(Holds::Attacks);
        Some(Self { rules, counts, damage, firsts, rivals, dice, wording, attacks_have_damage })
    }

    pub fn sources(&self) -> impl Iterator<Item = &&'a Source<'a>> {
        self.counts.iter().chain(&self.damage)
    }

    /// The attribute for the plain bonus in a damage, if these rules ask for that, and the one for all of it.
    pub fn part(&self) -> Option<[&'a str; 2]> {
        let part = self.rules.attribute(self.dice.setting(|keys| keys.bonus_fills.as_ref())?.text())?;
        Some([part, self.rules.attribute_holding(Holds::Damage)?])
    }

    pub fn claim(&self, claims: &mut Claims, abilities: &mut Abilities, of_riders: Option<&Reader>) {
        let (row, [first, last]) = (abilities.row, self.firsts);
        let is_ability = |text: &str| {
            of_riders.and_then(|it| abilities.meaning(it, text, Attached::All)).is_some_and(|it| !it.is_empty())
        };
        let (count, each) = match self.read(row, &is_ability) {
            Ok(Routine { count, damage, bonuses, riders }) => {
                riders.iter().for_each(|(text, to)| abilities.add(claims, last.column, of_riders, text, *to));
                if let Some(attribute) = self.rules.attribute_holding(Holds::Series).filter(|_| !bonuses.is_empty()) {
                    let filling = by_attack(&bonuses);
                    claims.add(attribute, row, Claim { rank: Rank::Usual, column: first.column, filling });
                }
                if let Some([part, _]) = self.part() {
                    let each = Vec::from_iter(damage.iter().map(|damage| plain_bonus(damage).to_string()));
                    claims.add(part, row, Claim::incidental(last.column, by_attack(&each)));
                }
                (count.map_or(Filling::Empty, Filling::Value), by_attack(&damage))
            }
            Err(fault) => (Filling::Refused(fault.clone()), Filling::Refused(fault)),
        };
        for (holds, source, filling) in [(Holds::Attacks, first, count), (Holds::Damage, last, each)] {
            let (attribute, rank) = match source.reader.holds() == holds {
                true => (source.attribute, source.rank),
                false => (self.rules.attribute_holding(holds), Rank::Incidental),
            };
            claims.add(attribute.unwrap_or_default(), row, Claim { rank, column: source.column, filling });
        }
    }

    fn read(&self, row: usize, is_ability: &dyn Fn(&str) -> bool) -> Result<Routine, Arc<Diagnostic>> {
        let (table, faults, [first, last]) = (self.rules.table, Faults { table: self.rules.table }, self.firsts);
        let differs = |[one, other]: &&[&Source; 2]| {
            let text = table.text(row, other.column);
            !is_nothing(text) && (text != table.text(row, one.column) || is_numbered(self.rules, other))
        };
        if let Some([one, other]) = self.rivals.iter().find(differs) {
            let rest = self.rivals.iter().filter(|[it, _]| it.column == one.column).map(|[_, it]| it.column);
            let all = Vec::from_iter([one.column].into_iter().chain(rest));
            return Err(faults.two_routines(row, [one.column, other.column], &all, one.reader.holds()));
        }
        let join = |all: Printed, more: Printed| match more.figure.as_deref() {
            Some("0") => all,
            _ => Printed { text: format!("{}/{}", all.text, more.text), figure: None, ..all },
        };
        let mut counts = self.counts.and_then(|source| self.cell(source, row));
        let mut damage = self.damage.iter().filter_map(|source| self.cell(source, row)).reduce(join);
        if let Some(why) = counts.as_ref().filter(|it| it.figure.is_none()).and_then(|it| self.wording.advice(&it.text))
        {
            return Err(faults.unread(row, [first.column; 2], first.told(), &why));
        }
        // Dice alone, in the only column, are damage if its other cells give that.
        if let Some(cell) = counts.as_ref().filter(|_| self.damage.is_empty()) {
            let is_dice = cell.figure.is_some() && has_die(&cell.text);
            if is_dice && self.attacks_have_damage {
                damage = counts.take();
            } else if (is_dice || may_be_average(&cell.text)) && first.rank != Rank::Told {
                return Err(faults.unread(row, [first.column; 2], None, &Unread::CountOrDamage));
            }
        }
        let takes_bonuses = self.rules.attribute_holding(Holds::Series).is_some();
        RoutineReader { dice: &self.dice, is_ability, attacks_have_damage: self.attacks_have_damage, takes_bonuses }
            .read(counts.as_ref(), damage.as_ref())
            .map_err(|(blamed, why)| {
                let source = if blamed == Holds::Attacks { first } else { last };
                faults.unread(row, [source.column, first.column], source.told(), &why)
            })
    }

    fn cell(&self, Source { column, reader, .. }: &Source, row: usize) -> Option<Printed> {
        let (table, written) = (self.rules.table, self.rules.table.text(row, *column));
        let mut text = reader.text_of(written)?;
        if reader.holds() == Holds::Attacks {
            let has_damage = self.damage.iter().any(|it| has_roll(&plain(table.text(row, it.column))));
            text = with_counts(&self.wording, text, has_damage);
        }
        let figure = match table.entry(row, *column).content {
            Content::Dice(_) if text == plain(written) => Some(written.to_owned()),
            _ => reader.value_by_form(&text).or_else(|| reader.figure(&text)),
        };
        // `1/2` is two attacks here.
        let figure = figure.filter(|figure| !text.contains('/') || figure.parse::<Rational64>().is_err());
        Some(Printed { text, figure, take: reader.take() })
    }
}

/// Whether its heading is like `Damage 2`, so that it is a further attack even where it repeats the first.
fn is_numbered(rules: &Rules, source: &Source) -> bool {
    has_digit(rules.table.headers()[source.column].as_str())
}

/// Whether `text` is like `5 (1d6 + 2)`, whose number is the mean of its dice. Up to 3 is likelier so many attacks.
fn may_be_average(text: &str) -> bool {
    let is_mean = |[number, dice, _]: [&str; 3]| {
        let (count, rest) = leading_number(dice)?;
        let (sides, number) = (leading_number(rest.strip_prefix('d')?)?.0, number.parse::<i128>().ok()?);
        Some(number > 3 && number == i128::from(count) * (i128::from(sides) + 1) / 2 + i128::from(plain_bonus(dice)))
    };
    bracketed(text).and_then(is_mean) == Some(true)
}

/// The sum of the whole numbers that `damage` adds to its dice; 0 if it has none.
fn plain_bonus(damage: &str) -> i64 {
    let signed = plain(damage).replace(' ', "").replace('-', "+-");
    let numbers = split(&signed, &["+"]).into_iter().filter_map(|term| term.parse::<i32>().ok());
    if has_roll(&signed) { numbers.map(i64::from).sum() } else { 0 }
}
