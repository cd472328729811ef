//! Values that follow changes, and values that are kept from them: `follows`, `is_set` and `at_start`.

use std::mem::replace;

use super::{
    DiceRule, Lowerer, Setting,
    event::Scope,
    names::{Visit, Visited},
};
use crate::{
    compile::{
        builder::{FALSE, TRUE},
        facts::Slot,
        value::{Value, Who},
    },
    diagnostic::{Diagnostic, Result, Span},
    syntax::{Expr, ExprKind},
};

impl<'a> Lowerer<'a> {
    /// The slot that says whether `slot` holds a value, if it is an attribute that follows.
    pub fn flag_of(&self, slot: Slot) -> Option<Slot> {
        let Slot::Attribute(tier, place) = slot else { return None };
        self.declarations(tier)[place].follows.then_some(Slot::IsSet(tier, place))
    }

    /// An attribute or state variable as the rules see it.
    pub fn current(&mut self, slot: Slot, who: &Who, span: &'a Span) -> Result<Value<'a>> {
        let Some(flag @ Slot::IsSet(tier, place)) = self.flag_of(slot) else { return self.read(slot, who, span) };
        let attribute = &self.declarations(tier)[place];
        let is_set = self.read_operand(flag, who, span)?;
        let followed = |this: &mut Self| {
            let visit =
                Visit { what: Visited::Followed(slot, who.index, this.looking_back), name: &attribute.name.text, span };
            let scope = Scope { subject: Some(who.clone()), ..Scope::default() };
            this.visiting(visit, |this| {
                this.aside(Setting::with_dice(DiceRule::NotInFollows), |this| {
                    this.in_scope(scope, |this| this.set_to(attribute, who, attribute.default))
                })
            })
        };
        self.choose(is_set, span, |this| this.read(slot, who, span), followed)
    }

    /// `is_set(owner.name)`
    pub(super) fn is_set(&mut self, argument: &'a Expr) -> Result<Value<'a>> {
        let ExprKind::Attribute(owner, name) = &argument.kind else {
            return Err(Diagnostic::meaning(&argument.span, "`is_set` takes an attribute")
                .fix("write it like `is_set(self.ac)`"));
        };
        let Some(who) = self.owner(owner)? else { return Ok(Value::Truth(FALSE)) };
        let slot = self.stored_attribute(&who, name)?;
        // Two attributes may each follow the other where that one is set.
        let mut visits = self.visits.iter().rev().take_while(|visit| !matches!(visit.what, Visited::Start(..)));
        if visits.any(|visit| visit.what == Visited::Followed(slot, who.index, self.looking_back)) {
            return Ok(Value::Truth(FALSE));
        }
        self.flag_of(slot).map_or(Ok(Value::Truth(TRUE)), |flag| self.read(flag, &who, &argument.span))
    }

    /// `at_start(x)`
    pub(super) fn starting_value_of(&mut self, x: &'a Expr) -> Result<Value<'a>> {
        let outer = replace(&mut self.looking_back, true);
        let setting = Setting { dice: DiceRule::NotInAtStart, ..self.event.setting.clone() };
        self.aside(setting, |this| this.value(x)).inspect(|_| self.looking_back = outer)
    }
}
