//! One entry of `[columns]`.

use std::ops::RangeInclusive;

use num_rational::Rational64;

use super::{
    form::{Form, Pattern},
    text::plain,
};
use crate::{
    diagnostic::{Diagnostic, Excerpt, Result},
    document::{At, ByName, Item, Read, Section, Toml, ValueKind, choice, keys},
    scenario::Table,
    syntax::{Expr, Ident, Word, decimal},
};

keys! {
    pub struct ColumnKeys: "[columns]" {
        /// What the column is: a kind that the rules know, such as "hit dice", or an attribute.
        fills: Option<At<Excerpt>> = "damage",
        /// Which figure to read where a cell has several, as in 13 (3d8), 6 to 10 or 3/7.
        take: Option<Take> = "first",
        /// How to roll a range such as 2-12: as the usual dice, or with even chances.
        ranges: Option<Ranges> = "dice",
        /// A slash between two numbers always divides, as in 3/7.
        fractions: Option<bool>,
        /// What each unit after a figure is worth.
        units: ByName<Unit> = 1,
        /// What an empty cell or a dash stands for.
        empty: Option<Written> = 0,
        /// The shapes that a cell may have, each with its value or the attributes that it gives.
        forms: ByName<Form>,
        /// The usual headings of this kind of column.
        headings: Option<Texts<String>> = ["HD", "Hit Dice"],
        /// Parts of other headings that suggest this kind, so that its attribute is not left at a default.
        hints: Option<Texts<String>> = ["dice"],
        /// What a cell holds, if not one figure.
        holds: Option<Holds> = "list",
        /// Words and bracketed figures that change nothing.
        remarks: Option<Texts<Pattern>> = ["{n} hp"],
        /// A row must have something in this column.
        needed: Option<bool>,
        /// A row should have something in this column, unless it gives one of these attributes.
        needed_unless: Option<Texts<String>> = ["armour"],
        /// Parts of other headings that cannot fill the attribute, but show that its default is wrong.
        signs: Option<Texts<String>> = ["thac0"],
        /// Shapes of cell that are refused, each with what to tell the user.
        advice: ByName<Form>,
        /// For attacks: the number that each word stands for.
        counts: ByName<Unit> = 2,
        /// For attacks: words that name an attack of its own, as in 2 claws + bite.
        names: Option<Texts<String>> = ["bite"],
        /// In a table where the column has a number above this, it fills then_fills instead.
        if_any_above: Option<Number> = 10,
        /// See if_any_above.
        then_fills: Option<At<Excerpt>> = "ascending_ac",
        /// With if_any_above: stop and have the user say which it is.
        asks: Option<bool>,
        /// With if_any_above: also have the user say which it is where no number is above it.
        asks_otherwise: Option<bool>,
        /// The least and the most that it may hold. Any other number shows that the column is on another scale.
        scale: Option<Scale> = [2, 12],
        /// For damage: an attribute that is also given the 2 of 1d6 + 2.
        bonus_fills: Option<At<Excerpt>> = "damage_plus",
    }
}

choice! {
    pub enum Take {
        First = "first" | "lowest",
        Last = "last" | "second" | "highest",
    }
}

choice! {
    pub enum Ranges {
        Dice = "dice",
        Even = "even",
    }
}

choice! {
    pub enum Holds {
        Figure = "figure",
        /// `Poison (4), Flight`
        List = "list",
        /// `+6/+1`: a figure for each attack.
        Series = "series",
        /// `2 claws/1 bite`, perhaps with the damage of each.
        Attacks = "attacks",
        /// `1d4/1d4/1d8`
        Damage = "damage",
    }
}

/// An entry with `headings` declares a kind of column. Any other says something of the column or kind that it names.
pub struct ColumnRule {
    pub name: Ident,
    /// The name without its punctuation.
    loose_name: String,
    /// It is written `false`.
    pub is_off: bool,
    pub keys: ColumnKeys,
}

impl std::fmt::Debug for ColumnRule {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.name.fmt(f)
    }
}

impl Read for ColumnRule {
    const KIND: ValueKind = ValueKind::AnyOf(&[ValueKind::Text, ValueKind::Truth, ColumnKeys::KIND]);

    fn read(item: &Item, _: &str) -> Result<Self> {
        let mut keys = ColumnKeys::whole(&item.node)?;
        match &item.node.value {
            Toml::Text(_) => keys.fills = Some(Read::read(item, "")?),
            Toml::Section(_) | Toml::Truth(false) => {}
            _ => return Err(item.expected("what the column is, or `false` to ignore it", "\"damage\"")),
        }
        if keys.if_any_above.is_some() != keys.then_fills.is_some() {
            return Err(Diagnostic::meaning(item.key.span(), "`if_any_above` and `then_fills` go together")
                .fix("give both, or neither"));
        }
        let is_off = matches!(item.node.value, Toml::Truth(false));
        Ok(Self { name: Ident::any(&item.key), loose_name: loose(item.name()), is_off, keys })
    }
}

impl ColumnRule {
    pub fn is_kind(&self) -> bool {
        self.keys.headings.is_some()
    }

    pub fn spoken_name(&self) -> String {
        self.name.text.replace('_', " ")
    }

    pub fn usual_heading(&self) -> &str {
        self.keys.headings.iter().flat_map(|all| &all.0).next().unwrap_or(&self.name.text)
    }

    pub fn is_called(&self, name: &str) -> bool {
        self.loose_name == loose(name)
    }

    pub fn has_heading(&self, heading: &str) -> bool {
        let heading = loose(heading);
        // A routine may be spread over `Damage 1` and `Damage 2`.
        let is_routine = matches!(self.keys.holds, Some(Holds::Attacks | Holds::Damage));
        let spellings = [heading.as_str(), heading.trim_end_matches(|c: char| is_routine && c.is_ascii_digit())];
        self.keys.headings.iter().flat_map(|all| &all.0).any(|own| spellings.contains(&loose(own).as_str()))
    }

    /// The columns that it names in a table of this name. Its own may start with that name and a dot.
    pub fn columns_in(&self, table_name: &str, table: &Table) -> Vec<usize> {
        let name = self.name.text.as_str();
        table.columns_named(name.strip_prefix(table_name).and_then(|rest| rest.strip_prefix('.')).unwrap_or(name))
    }

    /// The attributes that its forms give.
    pub fn attributes_of_forms(&self) -> impl Iterator<Item = &Ident> {
        self.keys.forms.iter().flat_map(|form| &form.values).filter_map(|(attribute, _)| attribute.as_ref())
    }
}

pub(super) fn loose(heading: &str) -> String {
    Word::new(heading).without_punctuation()
}

/// One text, or a list of them.
pub struct Texts<T>(pub Vec<T>);

impl<T: Read> Read for Texts<T> {
    const KIND: ValueKind = ValueKind::AnyOf(&[ValueKind::Text, ValueKind::List(&ValueKind::Text)]);

    fn read(item: &Item, example: &str) -> Result<Self> {
        let read = |node: &_| T::read(&Item { node: Clone::clone(node), ..item.clone() }, example);
        item.node.one_or_more().iter().map(read).collect::<Result<_>>().map(Self)
    }
}

/// A value as a cell would hold it.
pub struct Written(pub String);

impl Read for Written {
    const KIND: ValueKind = Expr::KIND;

    fn read(item: &Item, example: &str) -> Result<Self> {
        let written = item.node.is_value().then(|| Self(item.node.written().trim().into()));
        written.ok_or_else(|| item.expected("a number, dice or a word", example))
    }
}

#[derive(Clone, Copy)]
pub struct Number(pub Rational64);

impl Read for Number {
    const KIND: ValueKind = ValueKind::AnyOf(&[ValueKind::Number, ValueKind::Text]);

    fn read(item: &Item, example: &str) -> Result<Self> {
        let number = match &item.node.value {
            Toml::Number(number) => *number,
            Toml::Text(text) => decimal(text.text()).or_else(|| text.text().replace(' ', "").parse().ok()),
            _ => None,
        };
        number.map(Self).ok_or_else(|| item.expected("a number", example))
    }
}

pub struct Scale(pub RangeInclusive<Rational64>);

impl Read for Scale {
    const KIND: ValueKind = ValueKind::List(&ValueKind::Number);

    fn read(item: &Item, example: &str) -> Result<Self> {
        match Texts::<Number>::read(item, example)?.0[..] {
            [least, most] if least.0 <= most.0 => Ok(Self(least.0..=most.0)),
            _ => Err(item.expected("the least and the most", example)),
        }
    }
}

pub struct Unit {
    pub name: String,
    pub worth: Rational64,
}

impl Read for Unit {
    const KIND: ValueKind = Number::KIND;

    fn read(item: &Item, example: &str) -> Result<Self> {
        Ok(Self { name: plain(item.name()), worth: Number::read(item, example)?.0 })
    }
}
