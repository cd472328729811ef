//! The value that an attribute is given: by a combatant's or side's own keys, a table's row, or its default.

use super::{context::Context, evaluator::Evaluator};
use crate::{
    compile::{
        emit::Emits,
        slips::Reliance,
        store::Property,
        value::{Holder, Storable, Tier, Value, WordChoice},
    },
    diagnostic::{Result, Span},
    model::{Operand, Operand::Const},
    scenario::{Attribute, ProfileSource, Setting},
    syntax::{Expr, ExprKind, RowChoice},
};

/// Where a profile gets an attribute. Profiles with the same origin can share code.
#[derive(PartialEq)]
pub enum Provenance {
    Default,
    Word(usize),
    Expr(*const Expr),
    Profile(usize),
}

enum Giver<'a> {
    Key(Setting<'a>),
    /// It gives a value only if the row of this number has one there.
    Column {
        source: usize,
        row: &'a RowChoice,
        number: Operand,
        column: usize,
    },
}

/// An attribute is known by its `place` among the declarations.
impl<'a> Evaluator<'a> {
    pub(super) fn origin_of(&self, tier: Tier, profile: usize, name: &str) -> Provenance {
        let origin = self.store.roster.described(tier, profile).1.iter().find_map(|source| match source {
            ProfileSource::Keys(keys) => keys.get(name).map(|setting| match *setting {
                Setting::Word(word) => Provenance::Word(word),
                Setting::Expr(expr) => Provenance::Expr(expr),
            }),
            ProfileSource::Row(_) => Some(Provenance::Profile(profile)),
        });
        origin.unwrap_or(Provenance::Default)
    }

    /// An attribute as given by `who`'s sources from the `first`th on, or failing those, its default.
    pub(super) fn given_value(&mut self, cx: Context, place: usize, who: &Holder, first: usize) -> Result<Value> {
        let attribute = &self.store.declarations(who.tier)[place];
        match self.first_giver(cx, attribute, who, first)? {
            None if attribute.follows => Ok(Value::Never),
            None => self.set_to(cx, place, who, attribute.default),
            Some(Giver::Key(setting)) => self.set_to(cx, place, who, setting),
            Some(Giver::Column { source, row, number, column }) => {
                if self.start(cx, Property::Row(who.tier, source), who.profiles[0], &row.span)?.rolled {
                    self.slips.trace.push(Reliance::Held(row.span.clone()));
                }
                let filled = self.is_filled(row, number, column)?;
                let from_table = |this: &mut Self| {
                    let (entry, span) = this.entry_in_row(cx, row, number, column)?;
                    this.as_attribute(who.tier, place, entry, &span)
                };
                self.choose(filled, &row.span, from_table, |this| this.given_value(cx, place, who, source + 1))
            }
        }
    }

    /// Whether any of `who`'s sources from the `first`th on has the attribute.
    pub(super) fn is_given(&mut self, cx: Context, place: usize, who: &Holder, first: usize) -> Result<Operand> {
        match self.first_giver(cx, &self.store.declarations(who.tier)[place], who, first)? {
            Some(Giver::Column { source, row, number, column }) => {
                let (filled, later) =
                    (self.is_filled(row, number, column)?, self.is_given(cx, place, who, source + 1)?);
                Ok(self.emit.code.or(filled, later))
            }
            giver => Ok(Const(giver.is_some().into())),
        }
    }

    fn first_giver(
        &mut self,
        cx: Context,
        attribute: &Attribute,
        who: &Holder,
        first: usize,
    ) -> Result<Option<Giver<'a>>> {
        let (name, roster) = (attribute.name.text.as_str(), &self.store.roster);
        for (source, given) in roster.described(who.tier, who.profiles[0]).1.iter().enumerate().skip(first) {
            if let ProfileSource::Keys(keys) = given
                && let Some(&setting) = keys.get(name)
            {
                let owners = who.profiles.iter().map(|&profile| roster.described(who.tier, profile).0);
                self.usage.given.extend(owners.map(|owner| format!("{owner}.{name}")).chain([name.into()]));
                return Ok(Some(Giver::Key(setting)));
            }
            if let ProfileSource::Row(row) = given
                && let Some(column) = self.column_for_attribute(row, attribute.name)?
            {
                let number = self.read_operand(cx, Property::Row(who.tier, source).of(who, &row.span))?;
                return Ok(Some(Giver::Column { source, row, number, column }));
            }
        }
        Ok(None)
    }

    pub(super) fn set_to(&mut self, cx: Context, place: usize, who: &Holder, setting: Setting) -> Result<Value> {
        match (setting, self.store.declarations(who.tier)[place].words.clone()) {
            (Setting::Word(word), Some(words)) => Ok(Value::Word(WordChoice::listed(Const(word as i64), words))),
            (Setting::Word(_), None) => Ok(Value::Never),
            (Setting::Expr(expr), _) => {
                let value = self.value(cx, expr)?;
                self.as_attribute(who.tier, place, value, &expr.span)
            }
        }
    }

    fn as_attribute(&mut self, tier: Tier, place: usize, value: Value, span: &Span) -> Result<Value> {
        let attribute = &self.store.declarations(tier)[place];
        let expected = match attribute.default {
            Setting::Expr(Expr { kind: ExprKind::Number(_) | ExprKind::Dice(_), .. }) => Some(Storable::Number),
            Setting::Expr(Expr { kind: ExprKind::Truth(_), .. }) => Some(Storable::Truth),
            Setting::Expr(Expr { kind: ExprKind::Word(_), .. }) => Some(Storable::Word),
            _ => None,
        };
        if attribute.parameters.is_some() && attribute.words.is_none() {
            return Ok(value);
        }
        self.store.storable(&mut self.emit, Property::Attribute(tier, place), value, expected, span)
    }
}
