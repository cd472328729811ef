//! `c.place <= 5` and the like. A fall changes the place of everyone behind, but brings only one into the first five, so a
//! large side keeps a flag for that instead. `trial/fight/fronts.rs` keeps it up.

use super::{
    context::{Binding, Context, Moment},
    evaluator::Evaluator,
};
use crate::{
    compile::{
        store::Property,
        value::{Holder, Tier, Value},
    },
    diagnostic::Result,
    model::Operand,
    scenario::{Owner, Referent},
    syntax::{BuiltinAttribute, Comparison, Expr, ExprKind},
};

/// Up to this many, it is quicker to keep everyone's place.
const SMALL_SIDE: usize = 8;

impl Evaluator<'_> {
    /// The comparison, if one of its sides is a `place`.
    pub(super) fn compare_place(
        &mut self,
        cx: Context,
        comparison: Comparison,
        a: &Expr,
        b: &Expr,
    ) -> Result<Option<Operand>> {
        let place_of = |expr| self.owner_of_place(expr).is_some();
        let is_first = place_of(a);
        let (place, bound) = if is_first { (a, b) } else { (b, a) };
        let is_wanted = cx.moment == Moment::Step && cx.checking_out.is_none() && !cx.looking_back && place_of(place);
        let (true, ExprKind::Attribute(owner, name)) = (is_wanted, &place.kind) else { return Ok(None) };
        let (who, limit) = (self.value(cx, owner)?, self.value(cx, bound)?);
        if let (Value::Holder(who), Value::Number(limit)) = (&who, &limit)
            && let Some(limit) = limit.numerator.constant().filter(|_| limit.is_whole())
            && let Some((depth, holds_in_front)) = front(comparison, is_first, limit)
            && self.keeps_front(who, depth)
        {
            let is_in_front = self.read_operand(cx, Property::InFront(depth).of(who, &place.span))?;
            return Ok(Some(if holds_in_front { is_in_front } else { self.emit.code.not(is_in_front) }));
        }
        let sides = [(self.attribute_of(cx, (who, &owner.span), name, &place.span)?, place), (limit, bound)];
        let [left, right] = if is_first { sides } else { [sides[1].clone(), sides[0].clone()] };
        self.compare(comparison, left, right).map(Some)
    }

    /// Whether a `priority` is just the target's place, or its negative. The order of the list then does as well.
    pub(super) fn goes_by_place(&self, priority: &Expr, parameters: &[Binding]) -> bool {
        let place = if let ExprKind::Negate(inner) = &priority.kind { inner } else { priority };
        let owner = self.owner_of_place(place).map(|owner| &owner.kind);
        !self.store.facts.counts_members && matches!(owner, Some(ExprKind::Name(name)) if name == parameters[1].name)
    }

    fn owner_of_place<'e>(&self, expr: &'e Expr) -> Option<&'e Expr> {
        let ExprKind::Attribute(owner, name) = &expr.kind else { return None };
        let referent = self.cell.attribute(Owner::Combatant, name);
        matches!(referent, Ok(Referent::Builtin(BuiltinAttribute::Place))).then_some(owner)
    }

    fn keeps_front(&mut self, who: &Holder, depth: i64) -> bool {
        let roster = &self.store.roster;
        let side = who.profiles.first().filter(|_| who.tier == Tier::Member).map(|&group| roster.groups[group].side);
        let Some(side) = side.filter(|&side| who.profiles.iter().all(|&group| roster.groups[group].side == side))
        else {
            return false;
        };
        // Between fights the fallen may stand again, and a choice should know a place by its own name.
        let is_suited = roster.listed.is_none_or(|listed| listed == side) && self.cell.choices.is_empty();
        let size = roster.sides[side].members.len();
        is_suited && size > SMALL_SIDE && (1..size as i64).contains(&depth) && self.store.facts.learn_front(side, depth)
    }
}

/// The depth of the front that a comparison with `limit` asks about, and whether it holds for those in it.
fn front(comparison: Comparison, place_is_first: bool, limit: i64) -> Option<(i64, bool)> {
    use Comparison::*;
    match (comparison, place_is_first) {
        (AtMost, true) | (AtLeast, false) => Some((limit, true)),
        (Greater, true) | (Less, false) => Some((limit, false)),
        (Less, true) | (Greater, false) => Some((limit.saturating_sub(1), true)),
        (AtLeast, true) | (AtMost, false) => Some((limit.saturating_sub(1), false)),
        (Equal | NotEqual, _) => (limit == 1).then_some((1, comparison == Equal)),
    }
}
