//! The value that an attribute is given: by a combatant's or side's own keys, a table's row, or its default.

use super::{context::Context, evaluator::Evaluator};
use crate::{
    compile::{
        emit::{Emits, FALSE, TRUE},
        slips::Reliance,
        store::Property,
        value::{Holder, Storable, Tier, Value, WordChoice},
    },
    diagnostic::{Result, Span},
    model::Operand,
    scenario::{Attribute, ProfileSource, Setting},
    syntax::{Expr, ExprKind, RowChoice},
};

/// Where a profile gets an attribute. Profiles with the same origin can share code.
#[derive(PartialEq)]
pub enum Origin {
    Default,
    Word(usize),
    Expr(*const Expr),
    Profile(usize),
}

impl Evaluator<'_> {
    pub(super) fn origin_of(&self, tier: Tier, profile: usize, name: &str) -> Origin {
        let origin = self.store.roster.described(tier, profile).1.iter().find_map(|source| match source {
            ProfileSource::Keys(keys) => keys.get(name).map(|setting| match *setting {
                Setting::Word(word) => Origin::Word(word),
                Setting::Expr(expr) => Origin::Expr(expr),
            }),
            ProfileSource::Row(_) => Some(Origin::Profile(profile)),
        });
        origin.unwrap_or(Origin::Default)
    }

    /// An attribute as given by `who`'s sources from the `first`th on, or failing those, its default.
    pub(super) fn given_value(
        &mut self,
        cx: Context,
        attribute: &Attribute,
        who: &Holder,
        first: usize,
    ) -> Result<Value> {
        let name = attribute.name.text.as_str();
        for (place, source) in self.store.roster.described(who.tier, who.profiles[0]).1.iter().enumerate().skip(first) {
            match source {
                ProfileSource::Keys(keys) if keys.contains_key(name) => {
                    self.note_given(who, name);
                    return self.set_to(cx, attribute, who, keys[name]);
                }
                ProfileSource::Keys(_) => {}
                ProfileSource::Row(row) => {
                    if let Some(column) = self.column_for_attribute(row, attribute.name)? {
                        return self.row_value(cx, attribute, who, (place, row), column);
                    }
                }
            }
        }
        if attribute.follows { Ok(Value::Never) } else { self.set_to(cx, attribute, who, attribute.default) }
    }

    fn note_given(&mut self, who: &Holder, name: &str) {
        let owner = |&profile: &usize| self.store.roster.described(who.tier, profile).0;
        self.usage
            .given
            .extend(who.profiles.iter().map(|profile| format!("{}.{name}", owner(profile))).chain([name.into()]));
    }

    /// Whether any of `who`'s sources has the attribute.
    pub(super) fn is_given(&mut self, cx: Context, attribute: &Attribute, who: &Holder) -> Result<Operand> {
        let mut given = FALSE;
        for (place, source) in self.store.roster.described(who.tier, who.profiles[0]).1.iter().enumerate() {
            match source {
                ProfileSource::Keys(keys) if keys.contains_key(attribute.name.text.as_str()) => {
                    self.note_given(who, &attribute.name.text);
                    return Ok(TRUE);
                }
                ProfileSource::Keys(_) => {}
                ProfileSource::Row(row) => {
                    if let Some(column) = self.column_for_attribute(row, attribute.name)? {
                        let number = self.read_operand(cx, Property::Row(who.tier, place), who, &row.span)?;
                        let filled = self.is_filled(row, number, column)?;
                        given = self.emit.code.or(given, filled);
                    }
                }
            }
        }
        Ok(given)
    }

    fn row_value(
        &mut self,
        cx: Context,
        attribute: &Attribute,
        who: &Holder,
        (source, row): (usize, &RowChoice),
        column: usize,
    ) -> Result<Value> {
        let number = self.read_operand(cx, Property::Row(who.tier, source), who, &row.span)?;
        if self.start(cx, Property::Row(who.tier, source), who.profiles[0], &row.span)?.rolled {
            self.slips.trace.push(Reliance::Held(row.span.clone()));
        }
        let filled = self.is_filled(row, number, column)?;
        let from_table = |this: &mut Self| {
            let (cell, span) = this.entry_in_row(cx, row, number, column)?;
            this.as_attribute(attribute, who, cell, &span)
        };
        self.choose(filled, &row.span, from_table, |this| this.given_value(cx, attribute, who, source + 1))
    }

    pub(super) fn set_to(
        &mut self,
        cx: Context,
        attribute: &Attribute,
        who: &Holder,
        setting: Setting,
    ) -> Result<Value> {
        match setting {
            Setting::Word(word) => Ok(attribute.words.clone().map_or(Value::Never, |words| {
                Value::Word(WordChoice { index: Operand::Const(word as i64), words, listed: true })
            })),
            Setting::Expr(expr) => {
                let value = self.value(cx, expr)?;
                self.as_attribute(attribute, who, value, &expr.span)
            }
        }
    }

    fn as_attribute(&mut self, attribute: &Attribute, who: &Holder, value: Value, span: &Span) -> Result<Value> {
        let expected = match attribute.default {
            Setting::Expr(Expr { kind: ExprKind::Number(_) | ExprKind::Dice(_), .. }) => Some(Storable::Number),
            Setting::Expr(Expr { kind: ExprKind::Truth(_), .. }) => Some(Storable::Truth),
            Setting::Expr(Expr { kind: ExprKind::Word(_), .. }) => Some(Storable::Word),
            _ => None,
        };
        match self.store.declarations(who.tier).get_index_of(attribute.name.text.as_str()) {
            Some(place) if attribute.parameters.is_none() || attribute.words.is_some() => {
                self.store.storable(&mut self.emit, Property::Attribute(who.tier, place), value, expected, span)
            }
            _ => Ok(value),
        }
    }
}
