//! Values that follow changes, and values that are kept from them: `follows`, `is_set` and `at_start`.

use super::{
    context::{Context, DiceRule, Visited},
    evaluator::Evaluator,
};
use crate::{
    compile::{
        emit::{Emits, FALSE, TRUE},
        store::{Access, Property},
        value::Value,
    },
    diagnostic::{Diagnostic, Result},
    syntax::{Expr, ExprKind},
};

impl Evaluator<'_> {
    /// An attribute or state variable as the rules see it.
    pub fn current(&mut self, cx: Context, access: Access) -> Result<Value> {
        let Access { property, who, span } = access;
        let Some(flag @ Property::IsSet(tier, place)) = self.store.flag_of(property) else {
            return self.read(cx, access);
        };
        let attribute = &self.store.declarations(tier)[place];
        let is_set = self.read_operand(cx, flag.of(who, span))?;
        let followed = |this: &mut Self| {
            let visited = (Visited::Followed(property, who.index, cx.looking_back), attribute.name.text.as_str());
            this.visiting(cx, visited, span, |this, cx| {
                let cx = Context { roles: &[], dice: DiceRule::NotInFollows, ..cx.in_name(Some(who)) };
                this.with_own_names(|this| this.set_to(cx, place, who, attribute.default))
            })
        };
        self.choose(is_set, span, |this| this.read(cx, access), followed)
    }

    /// `is_set(owner.name)`
    pub(super) fn is_set(&mut self, cx: Context, argument: &Expr) -> Result<Value> {
        let ExprKind::Attribute(owner, name) = &argument.kind else {
            return Err(Diagnostic::meaning(&argument.span, "`is_set` takes an attribute")
                .fix("write it like `is_set(self.ac)`"));
        };
        let Some(who) = self.owner(cx, owner)? else { return Ok(Value::Truth(FALSE)) };
        let property = self.stored_attribute(&who, name)?;
        // Two attributes may each follow the other where that one is set.
        if cx.visits_in_event().any(|visit| visit.what == Visited::Followed(property, who.index, cx.looking_back)) {
            return Ok(Value::Truth(FALSE));
        }
        self.store.flag_of(property).map_or(Ok(Value::Truth(TRUE)), |flag| self.read(cx, flag.of(&who, &argument.span)))
    }

    /// `at_start(x)`
    pub(super) fn look_back(&mut self, cx: Context, x: &Expr) -> Result<Value> {
        self.with_own_names(|this| this.value(Context { looking_back: true, dice: DiceRule::NotInAtStart, ..cx }, x))
    }
}
