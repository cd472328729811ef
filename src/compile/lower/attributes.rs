//! `owner.name` and `owner.name(arguments)`.

use super::{
    DiceRule, Lowerer, Moment,
    names::{Visit, Visited},
};
use crate::{
    compile::{
        facts::Slot,
        value::{Number, Tier, Value, Who},
    },
    diagnostic::{Diagnostic, Result, Span},
    scenario::{Attribute, Named},
    syntax::{BuiltinAttribute, BuiltinName, Expr, Ident},
};

impl<'a> Lowerer<'a> {
    pub(super) fn attribute(&mut self, owner: &'a Expr, name: &'a Ident, span: &'a Span) -> Result<Value<'a>> {
        let Some(who) = self.owner(owner)? else { return Ok(Value::Never) };
        match builtin_attribute(who.tier, &name.text) {
            Some(builtin) if !self.declarations(who.tier).contains_key(name.text.as_str()) => {
                self.builtin_attribute(builtin, &who, span)
            }
            Some(_) => Err(Diagnostic::meaning(
                &name.span,
                format!("`{}` has two meanings: it is declared, and built in", name.text),
            )
            .fix("rename the declared attribute")),
            None => {
                let slot = self.stored_attribute(&who, name)?;
                self.usage.declared(&self.declaration(&who, name)?.1.name.span, span);
                self.current(slot, &who, span)
            }
        }
    }

    pub(super) fn attribute_call(
        &mut self,
        owner: &'a Expr,
        name: &'a Ident,
        arguments: &'a [Expr],
        span: &'a Span,
    ) -> Result<Value<'a>> {
        let Some(who) = self.owner(owner)? else { return Ok(Value::Never) };
        let (place, attribute) = self.declaration(&who, name)?;
        let Some(parameters) = attribute.parameters else {
            return Err(Diagnostic::meaning(span, format!("`{}` is a starting value, not a function", name.text)).fix(
                format!("leave out the brackets; or, to roll it at each call, declare it as `\"{}()\"`", name.text),
            ));
        };
        let arguments = self.arguments(name, parameters, arguments, span)?;
        let class_of = |this: &Self, profile| this.origin_of(who.tier, profile, &name.text);
        let earlier_rolls = self.slips.rolls.len();
        self.usage.declared(&attribute.name.span, span);
        self.by_profile(&who, span, class_of, |this, who| {
            let visit = Visit {
                what: Visited::Attribute(Slot::Attribute(who.tier, place), who.profiles[0]),
                name: &name.text,
                span,
            };
            let scope = this.scope_of_call(parameters, arguments.clone());
            this.visiting(visit, |this| {
                this.in_scope(scope, |this| this.as_subject(who.clone(), |this| this.given_value(attribute, &who, 0)))
            })
        })
        .inspect(|_| self.slips.end_call(earlier_rolls, span))
    }

    pub fn owner(&mut self, owner: &'a Expr) -> Result<Option<Who>> {
        let value = self.value(owner)?;
        self.as_holder(value, &owner.span)
    }

    /// The slot of a declared attribute that is not a function.
    pub fn stored_attribute(&self, who: &Who, name: &Ident) -> Result<Slot> {
        let (place, attribute) = self.declaration(who, name)?;
        if attribute.parameters.is_some() {
            return Err(Diagnostic::meaning(
                &name.span,
                format!("`{}` is a function, so it holds no value", name.text),
            )
            .fix(format!("to use it, call it: `{}()`", name.text)));
        }
        Ok(Slot::Attribute(who.tier, place))
    }

    pub(super) fn declarations(&self, tier: Tier) -> &'a Named<'a, Attribute<'a>> {
        if tier == Tier::Side { &self.cell.side_attributes } else { &self.cell.attributes }
    }

    fn declaration(&self, who: &Who, name: &Ident) -> Result<(usize, &'a Attribute<'a>)> {
        let declared = self.declarations(who.tier).get_full(name.text.as_str());
        declared.map(|(place, _, attribute)| (place, attribute)).ok_or_else(|| self.unknown_attribute(who.tier, name))
    }

    fn unknown_attribute(&self, tier: Tier, Ident { text: name, span }: &Ident) -> Diagnostic {
        if builtin_attribute(tier, name).is_some() {
            return Diagnostic::meaning(span, format!("`{name}` is built in: it can be read, but not set or called"))
                .fix("declare an attribute of your own; to take a combatant out of a fight, have `out(c)` read it");
        }
        let (owner, section, other_tier, other_fix) = match tier {
            Tier::Side => {
                ("side", "side_attributes", Tier::Member, format!("combatants have it: `total(side, self.{name})`"))
            }
            _ => ("combatant", "attributes", Tier::Side, format!("sides have it: write `.side.{name}`")),
        };
        let error = Diagnostic::meaning(span, format!("a {owner} has no attribute `{name}` here"));
        if self.declarations(other_tier).contains_key(name.as_str()) || builtin_attribute(other_tier, name).is_some() {
            return error.fix(other_fix);
        }
        let builtins = BuiltinAttribute::names().filter(|name| builtin_attribute(tier, name).is_some());
        error
            .suggest(name, self.declarations(tier).keys().copied().chain(builtins))
            .fix(format!("declare it under `[{section}]`"))
    }

    fn builtin_attribute(&mut self, builtin: BuiltinAttribute, who: &Who, span: &'a Span) -> Result<Value<'a>> {
        match builtin {
            BuiltinAttribute::Standing
                if !self.in_fight()
                    && matches!(self.event.setting.dice, DiceRule::NotInNames | DiceRule::NotInUntil) =>
            {
                Err(Diagnostic::meaning(span, "only in a `[fight]` does anyone stop `standing`")
                    .fix("test the cause instead, as in `defender.hp <= 0` or `out(defender)`"))
            }
            BuiltinAttribute::Standing if who.tier == Tier::Member => self.read(Slot::Standing, who, span),
            BuiltinAttribute::Place => {
                self.facts.learn_place_is_read();
                self.read(Slot::Place, who, span)
            }
            BuiltinAttribute::Side => {
                let side_of = |this: &Self, group: usize| this.roster.groups[group].side;
                self.by_profile(who, span, side_of, |this, who| {
                    Ok(Value::Holder(Who::fixed(Tier::Side, side_of(this, who.profiles[0]))))
                })
            }
            _ => {
                self.by_profile(who, span, |_, side| side, |this, who| this.about_side(builtin, who.profiles[0], span))
            }
        }
    }

    fn about_side(&mut self, builtin: BuiltinAttribute, side: usize, span: &'a Span) -> Result<Value<'a>> {
        let whole = |count| Value::Number(Number::whole(count));
        Ok(match builtin {
            BuiltinAttribute::Size => whole(self.headcount_of(self.roster.sides[side].groups.clone())?),
            BuiltinAttribute::Enemy => Value::Holder(Who::fixed(Tier::Side, self.enemy(side, span)?)),
            BuiltinAttribute::Wins if self.in_fight() && self.moment == Moment::End => {
                Value::Truth(self.wins(side, span)?)
            }
            BuiltinAttribute::Wins => {
                return Err(Diagnostic::meaning(span, "`wins` has no meaning here")
                    .fix("use it in the measures of a `[fight]`"));
            }
            _ => whole(self.standing_count(side, span)?),
        })
    }

    fn enemy(&self, side: usize, span: &Span) -> Result<usize> {
        if self.in_fight() {
            return Ok(1 - side);
        }
        let enemy = match BuiltinName::named(self.roster.sides[side].name) {
            Some(BuiltinName::Attacker) => self.roster.group_named(BuiltinName::Defender.name()),
            Some(BuiltinName::Defender) => self.roster.group_named(BuiltinName::Attacker.name()),
            _ => None,
        };
        enemy.ok_or_else(|| {
            Diagnostic::meaning(span, "outside a fight, only `attacker` and `defender` have an enemy")
                .fix("add a `[fight]`")
        })
    }
}

fn builtin_attribute(tier: Tier, name: &str) -> Option<BuiltinAttribute> {
    BuiltinAttribute::named(name).filter(|builtin| match builtin {
        BuiltinAttribute::Standing => true,
        BuiltinAttribute::Side | BuiltinAttribute::Place => tier == Tier::Member,
        BuiltinAttribute::Size | BuiltinAttribute::Enemy | BuiltinAttribute::Wins => tier == Tier::Side,
    })
}
