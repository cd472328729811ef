//! `owner.name` and `owner.name(arguments)`.

use super::{
    context::{Context, DiceRule, Moment, Visited},
    evaluator::Evaluator,
};
use crate::{
    compile::{
        emit::FALSE,
        store::Property,
        value::{Holder, Tier, Unsummable, Value},
    },
    diagnostic::{Diagnostic, Result, Span},
    model::{Binary, Operand},
    scenario::Referent,
    syntax::{BuiltinAttribute, BuiltinName, Expr, Ident},
};

impl Evaluator<'_> {
    pub(super) fn attribute(&mut self, cx: Context, owner: &Expr, name: &Ident, span: &Span) -> Result<Value> {
        let value = self.value(cx, owner)?;
        self.attribute_of(cx, (value, &owner.span), name, span)
    }

    /// An attribute of an owner that has been worked out, and is written at some place.
    pub(super) fn attribute_of(
        &mut self,
        cx: Context,
        (value, owner): (Value, &Span),
        name: &Ident,
        span: &Span,
    ) -> Result<Value> {
        if let Some(hand) = value.roll().filter(|roll| roll.sum == Err(Unsummable::Cards)) {
            return Ok(Value::Roll(self.column_of(cx, hand, name, span)?.into()));
        }
        let Some(who) = self.emit.as_holder(value, owner)? else { return Ok(Value::Never) };
        match self.cell.attribute(who.owner(), name)? {
            Referent::Builtin(builtin) => self.builtin_attribute(cx, builtin, &who, span),
            Referent::Declared(place) => {
                let property = self.stored_attribute(&who, name)?;
                self.usage.declared(&self.store.declarations(who.tier)[place].name.span, span);
                self.current(cx, property.of(&who, span))
            }
        }
    }

    pub(super) fn attribute_call(
        &mut self,
        cx: Context,
        owner: &Expr,
        name: &Ident,
        arguments: &[Expr],
        span: &Span,
    ) -> Result<Value> {
        let Some(who) = self.owner(cx, owner)? else { return Ok(Value::Never) };
        let place = self.cell.declared_attribute(who.owner(), name)?;
        let attribute = &self.store.declarations(who.tier)[place];
        let Some(parameters) = attribute.parameters else {
            return Err(Diagnostic::meaning(span, format!("`{}` is a starting value, not a function", name.text)).fix(
                format!("leave out the brackets; or, to roll it at each call, declare it as `\"{}()\"`", name.text),
            ));
        };
        let parameters = &self.arguments(cx, name, parameters, arguments, span)?;
        let (origins, from) = (self.origins(&who, &name.text)?, self.slips.trace.end());
        self.usage.declared(&attribute.name.span, span);
        let value = self.by_profile(&who, span, origins, |this, who| {
            let visited = Visited::Attribute(Property::Attribute(who.tier, place), who.profiles[0]);
            this.visiting(cx, (visited, &name.text), span, |this, cx| {
                this.given_function(Context { parameters, beneath: None, ..cx.about(who) }, place, who)
            })
        })?;
        self.slips.trace.end_call(from, span);
        Ok(value)
    }

    pub fn owner(&mut self, cx: Context, owner: &Expr) -> Result<Option<Holder>> {
        let value = self.value(cx, owner)?;
        self.emit.as_holder(value, &owner.span)
    }

    /// The property of a declared attribute that is not a function.
    pub fn stored_attribute(&self, who: &Holder, name: &Ident) -> Result<Property> {
        let place = self.cell.declared_attribute(who.owner(), name)?;
        if self.store.declarations(who.tier)[place].parameters.is_some() {
            return Err(Diagnostic::meaning(
                &name.span,
                format!("`{}` is a function, so it holds no value", name.text),
            )
            .fix(format!("to use it, call it: `{}()`", name.text)));
        }
        Ok(Property::Attribute(who.tier, place))
    }

    fn builtin_attribute(
        &mut self,
        cx: Context,
        builtin: BuiltinAttribute,
        who: &Holder,
        span: &Span,
    ) -> Result<Value> {
        match builtin {
            BuiltinAttribute::Standing
                if !self.in_fight() && matches!(cx.dice, DiceRule::NotInNames | DiceRule::NotInUntil) =>
            {
                Err(Diagnostic::meaning(span, "only in a `[fight]` does anyone stop `standing`")
                    .fix("test the cause instead, as in `defender.hp <= 0` or `out(defender)`"))
            }
            BuiltinAttribute::Standing if who.tier == Tier::Member => self.read(cx, Property::Standing.of(who, span)),
            BuiltinAttribute::Place if cx.place_is_order => Ok(Value::whole(self.emit.code.add(who.index, 1))),
            BuiltinAttribute::Place => {
                self.store.facts.learn_place_is_read();
                self.read(cx, Property::Place.of(who, span))
            }
            BuiltinAttribute::Waiting => self.is_waiting(cx, who, span).map(Value::Truth),
            BuiltinAttribute::Side => {
                let side_of = |this: &Self, group: usize| this.store.roster.groups[group].side;
                let sides = Vec::from_iter(who.profiles.iter().map(|&group| side_of(self, group)));
                self.by_profile(who, span, sides, |this, who| {
                    Ok(Value::Holder(Holder::fixed(Tier::Side, side_of(this, who.profiles[0]))))
                })
            }
            _ => self
                .by_profile(who, span, &who.profiles, |this, who| this.about_side(cx, builtin, who.profiles[0], span)),
        }
    }

    /// Whether a combatant's initiative has yet to come up in this round.
    pub(super) fn is_waiting(&mut self, cx: Context, who: &Holder, span: &Span) -> Result<Operand> {
        if cx.checking_out.is_some() {
            return Err(cx
                .traced(Diagnostic::meaning(span, "`out` cannot depend on `waiting`"))
                .fix("test it in an effect's `when`"));
        }
        if !self.in_fight() || cx.moment != Moment::Step || cx.is_settled || cx.looking_back {
            return Ok(FALSE);
        }
        self.store.facts.learn_waiting_is_read();
        let side = self.builtin_attribute(cx, BuiltinAttribute::Side, who, span)?;
        let Some(side) = self.emit.as_holder(side, span)? else { return Ok(FALSE) };
        let mut part = |who: &Holder| self.read_operand(cx, Property::Initiative(who.tier).of(who, span));
        let (own, shared, reached) = (part(who)?, part(&side)?, part(&Holder::fixed(Tier::Trial, 0))?);
        let initiative = self.emit.code.binary(Binary::Add, own, shared);
        Ok(self.emit.code.binary(Binary::Less, initiative, reached))
    }

    fn about_side(&mut self, cx: Context, builtin: BuiltinAttribute, side: usize, span: &Span) -> Result<Value> {
        Ok(match builtin {
            BuiltinAttribute::Size => Value::whole(self.size_of(cx, side)?),
            BuiltinAttribute::Enemy => Value::Holder(Holder::fixed(Tier::Side, self.enemy(side, span)?)),
            BuiltinAttribute::Wins if self.in_fight() && cx.is_settled => Value::Truth(self.wins(cx, side, span)?),
            BuiltinAttribute::Wins => {
                return Err(Diagnostic::meaning(span, "`wins` has no meaning here")
                    .fix("use it in the measures of a `[fight]`, its `until`, or a `fight_end` effect"));
            }
            _ => Value::whole(self.standing_count(cx, side, span)?),
        })
    }

    fn enemy(&self, side: usize, span: &Span) -> Result<usize> {
        if self.in_fight() {
            return Ok(1 - side);
        }
        let enemy = match BuiltinName::named(self.store.roster.sides[side].name) {
            Some(BuiltinName::Attacker) => self.store.roster.group_named(BuiltinName::Defender.name()),
            Some(BuiltinName::Defender) => self.store.roster.group_named(BuiltinName::Attacker.name()),
            _ => None,
        };
        enemy.ok_or_else(|| {
            Diagnostic::meaning(span, "outside a fight, only `attacker` and `defender` have an enemy")
                .fix("add a `[fight]`")
        })
    }
}
