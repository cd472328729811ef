//! The functions that ask a roll about its dice.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{
    context::{Binding, Context},
    evaluator::Evaluator,
};
use crate::{
    arrange::Arrange,
    compile::{
        emit::{Emits, FALSE, Phrase, Showing},
        script::LineKind,
        value::{Origin, Roll, Share, Unsummable, Value},
    },
    diagnostic::{Diagnostic, Result, Span},
    model::{Binary, Keep, Operand, Operand::Const, Range},
    syntax::{self, Arithmetic, BuiltinFunction, Comparison, DIE, Dice, Expr, ExprKind},
};

impl Evaluator<'_> {
    /// `None` if this is no call of one of them.
    pub(super) fn pool_function(
        &mut self,
        cx: Context,
        function: BuiltinFunction,
        arguments: &[Expr],
        span: &Span,
    ) -> Result<Option<Value>> {
        use BuiltinFunction as F;
        let roll = match (function, arguments) {
            (F::Count, [roll, test @ ..]) if test.len() < 2 => return self.count(cx, roll, test.first()).map(Some),
            (F::Max | F::Min, [roll]) => {
                let (op, dice) = (if function == F::Max { Binary::Max } else { Binary::Min }, self.dice_of(cx, roll)?);
                let parts = self.emit.numbers(&dice, &roll.span)?;
                return Ok(Some(Value::whole(self.emit.extreme_die(op, &parts, dice.size))));
            }
            (F::NthHighest, [rank, roll]) => {
                let (rank, dice) = (self.whole(cx, rank)?, self.dice_of(cx, roll)?);
                let (sorted, above) = (self.sorted(cx, &dice, &roll.span)?, self.emit.code.add(rank, -1));
                let nth = self.emit.ranked(&sorted, above, rank);
                let found = self.emit.sum_by_parts(std::slice::from_ref(&nth), |_, die| die.count);
                return Ok(Some(Value::whole(self.emit.extreme_die(Binary::Max, &[nth], found))));
            }
            (F::Straight, [roll]) => {
                let dice = self.dice_of(cx, roll)?;
                let sorted = self.sorted(cx, &dice, &roll.span)?;
                return Ok(Some(Value::whole(self.emit.straight(&sorted))));
            }
            (F::Beats, [a, b]) => return self.beats(cx, a, b).map(Some),
            (F::Highest | F::Lowest, [count, roll]) => {
                refuse_rolled_count(function, count, roll)?;
                if let ExprKind::Dice(dice) = &roll.kind
                    && dice.keep.is_none()
                    && dice.successes.is_none()
                    && matches!(dice.explode, None | Some((syntax::Explosion::Compound, _)))
                {
                    // Notation need not list the dice, which it could not do for those that compound. It cannot keep
                    // among the extra dice of other explosions.
                    let end = if function == F::Highest { syntax::Keep::Highest } else { syntax::Keep::Lowest };
                    let dice = Dice { keep: Some((end, count.clone())), ..Dice::clone(dice) };
                    return self.dice(cx, &dice, span).map(Some);
                }
                let kept = self.whole(cx, count)?;
                let kept = self.emit.counted(kept, i64::MAX, "dice to keep", &count.span);
                let (dice, end) =
                    (self.dice_of(cx, roll)?, if function == F::Highest { Keep::Highest } else { Keep::Lowest });
                self.keep(cx, &dice, end, kept, &roll.span)?
            }
            (F::Pool, [_, ..]) => self.together(cx, arguments, span)?,
            (F::Each, [roll, x]) => self.each(cx, roll, x)?,
            (F::Sets, [roll]) => self.sets(cx, roll)?,
            (F::Without, [a, b]) => {
                let dice = self.dice_or_deck(cx, a)?;
                self.without(cx, &dice, b, span)?
            }
            (F::Deal | F::Pick, [count, deck]) => self.draw(cx, count, deck, function == F::Deal, span)?,
            _ => return Ok(None),
        };
        let value = Value::Roll(roll.into());
        self.narrate(cx, LineKind::Detail, || vec![Phrase::text(format!("{} is ", span.text())), value.clone().into()]);
        Ok(Some(value))
    }

    /// The dice of an expression, which must have some.
    pub(super) fn dice_of(&mut self, cx: Context, expr: &Expr) -> Result<Rc<Roll>> {
        let value = self.value(cx, expr)?;
        if value.roll().is_none() && !matches!(value, Value::Never) {
            return Err(has_no_dice(&expr.span, value.described()));
        }
        let roll = self.opened(value, &expr.span)?;
        self.emit.trap(roll.is_plain, &expr.span, &[], |span, _| {
            Diagnostic::trial(
                span,
                format!("`{}` came to a plain number here, which has no dice to ask about", span.text()),
            )
            .fix("give every branch dice: `0d6` is none, and `pool(3)` is one die that shows 3")
        });
        Ok(roll)
    }

    /// The dice of a value, where a plain one is one die.
    fn opened(&mut self, value: Value, span: &Span) -> Result<Rc<Roll>> {
        match value.roll() {
            Some(roll) if roll.unopened.is_empty() => return Ok(roll.clone()),
            // This pass is of no use now, so the sum can stand in for the dice until the next.
            Some(roll) => roll.unopened.iter().for_each(|place| self.store.facts.learn_opened(place)),
            None => {}
        }
        let die = Share::new(self.as_die(value, span)?, Const(1));
        Ok(self.emit.pool(vec![vec![die]], None, span)?.into())
    }

    /// As [`Self::opened`], also where it is a plain number in only some branches.
    pub(super) fn dice_or_number(&mut self, value: Value, span: &Span) -> Result<Rc<Roll>> {
        let roll = self.opened(value.clone(), span)?;
        if roll.is_plain == FALSE {
            return Ok(roll);
        }
        let die = Share::new(self.failing_if(roll.is_plain, |this| this.as_die(value, span))?, roll.is_plain);
        let size = self.emit.code.binary(Binary::Add, roll.size, roll.is_plain);
        Ok(self.emit.pool([&roll.parts[..], &[vec![die]]].concat(), Some(size), span)?.into())
    }

    fn sorted(&mut self, cx: Context, roll: &Roll, span: &Span) -> Result<Vec<Showing>> {
        let dice = self.emit.numbers(roll, span)?.concat();
        self.in_order(cx, &dice, span)
    }

    fn in_order(&mut self, cx: Context, dice: &[Showing], span: &Span) -> Result<Vec<Showing>> {
        self.check_pairs(cx, dice, dice, span)?;
        Ok(self.emit.sorted(dice))
    }

    /// Refuses to compare each of some dice with each of others, if there are too many for that.
    fn check_pairs(&self, cx: Context, some: &[Showing], others: &[Showing], span: &Span) -> Result<()> {
        /// Comparing fixed faces writes no code, so it is this much cheaper.
        const FIXED: u64 = 200;
        let are_fixed = some.iter().chain(others).all(|die| die.face.constant().is_some());
        self.check_room(cx, (some.len() * others.len()) as u64 / if are_fixed { FIXED } else { 1 }, span)
    }

    /// So many dice from one end, or all if there are fewer.
    pub(super) fn keep(&mut self, cx: Context, roll: &Roll, end: Keep, kept: Operand, span: &Span) -> Result<Roll> {
        let (sorted, size) = (self.sorted(cx, roll, span)?, self.emit.code.binary(Binary::Min, kept, roll.size));
        let (from, to) = match end {
            Keep::Highest => (Const(0), kept),
            Keep::Lowest => (self.emit.code.binary(Binary::Subtract, roll.size, kept), Const(i64::MAX)),
        };
        let dice = self.emit.ranked(&sorted, from, to).into_iter().map(Share::from).collect();
        self.emit.pool(vec![dice], Some(size), span)
    }

    fn count(&mut self, cx: Context, roll: &Expr, test: Option<&Expr>) -> Result<Value> {
        if let (ExprKind::Compare(_, pool, _), None) = (&roll.kind, test) {
            return Err(is_no_face(pool, roll));
        }
        let dice = self.dice_of(cx, roll)?;
        let Some(test) = test else {
            if dice.shares().next().is_some() && dice.shares().all(|share| matches!(share.value, Value::Truth(_))) {
                let pool = roll.span.text();
                return Err(Diagnostic::meaning(
                    &roll.span,
                    format!("`count({pool})` would count those that are false too"),
                )
                .fix(format!("for how many are true, write `{pool}`, which is their sum"))
                .fix(format!("for how many there are, write `count({pool}, [true, false])`")));
            }
            return Ok(Value::whole(dice.size));
        };
        if dice.sum == Err(Unsummable::Cards) {
            self.emit.as_number(Value::Roll(dice.clone()), &roll.span)?;
        }
        let (any, limits): (_, Vec<_>) = match &test.kind {
            ExprKind::InList(die, items) if matches!(die.kind, ExprKind::Counted) => {
                (true, items.iter().map(|item| (Comparison::Equal, item)).collect())
            }
            ExprKind::InRange(die, low, high) if matches!(die.kind, ExprKind::Counted) => {
                (false, [low, high].map(|end| (end.comparison, &end.limit)).into())
            }
            ExprKind::Compare(..)
            | ExprKind::InList(..)
            | ExprKind::InRange(..)
            | ExprKind::And(..)
            | ExprKind::Or(..) => return Err(is_no_face(roll, test)),
            _ => (true, vec![(Comparison::Equal, test)]),
        };
        let values = limits.iter().map(|(_, limit)| self.value(cx, limit)).collect::<Result<Vec<_>>>()?;
        let mut passes = |share: &Share| {
            self.check_size(cx, &test.span)?;
            let is_there = self.emit.code.positive(share.count);
            let holds = self.failing_if(is_there, |this| {
                limits.iter().zip(&values).try_fold(Const((!any).into()), |so_far, (&(comparison, limit), value)| {
                    let holds = this.compare(comparison, (share.value.clone(), roll), (value.clone(), limit))?;
                    Ok(this.emit.code.binary(if any { Binary::Or } else { Binary::And }, so_far, holds))
                })
            })?;
            Ok((holds, share.count))
        };
        let parts = dice.parts.iter().map(|part| part.iter().map(&mut passes).collect()).collect::<Result<Vec<_>>>()?;
        Ok(Value::whole(self.count_passing(&parts, dice.size)))
    }

    fn beats(&mut self, cx: Context, a: &Expr, b: &Expr) -> Result<Value> {
        let (own, other) = (self.dice_of(cx, a)?, self.dice_of(cx, b)?);
        let (sorted, others) = (self.sorted(cx, &own, &a.span)?, self.emit.numbers(&other, &b.span)?.concat());
        self.check_pairs(cx, &sorted, &others, &b.span)?;
        let others = self.emit.by_face(&others).unwrap_or(others);
        let (won, code) = (self.emit.beats(&sorted, &others, other.size), &mut self.emit.code);
        Ok(Value::whole(code.clamp(won, Range::new(0, code.range(own.size).high.min(code.range(other.size).high)))))
    }

    /// `pool(a, b, ...)`
    fn together(&mut self, cx: Context, arguments: &[Expr], span: &Span) -> Result<Roll> {
        if let [sum @ Expr { span, .. }] = arguments
            && varying_terms(sum) > 1
        {
            return Err(Diagnostic::meaning(span, "a sum is a plain number, so this pool would have one die")
                .fix(format!(
                    "to put their dice together, write `pool({})`",
                    span.text().replace(" + ", ", ").replace('+', ", ")
                ))
                .fix(format!("for one die worth the sum, write `times(1, {})`", span.text())));
        }
        let (mut parts, mut origins, mut size) = (Vec::new(), Vec::new(), Const(0));
        for (value, argument) in self.rivals(cx, arguments)?.into_iter().zip(arguments) {
            let roll = self.dice_or_number(value, &argument.span)?;
            parts.extend(roll.parts.iter().cloned());
            origins.push(roll.origin.clone());
            size = self.emit.code.binary(Binary::Add, size, roll.size);
        }
        let mut are_cards = parts.iter().flatten().map(|share| share.deck.is_some());
        if are_cards.next().is_some_and(|first| are_cards.any(|other| other != first)) {
            return Err(Diagnostic::meaning(span, "a pool cannot hold both cards and dice")
                .fix("read a column of the cards first, as in `hand.value`"));
        }
        let origin = origins.into_iter().collect::<Option<_>>().map(|all| Origin::Together(all).into());
        Ok(Roll { origin, ..self.emit.pool(parts, Some(size), span)? })
    }

    fn each(&mut self, cx: Context, roll: &Expr, x: &Expr) -> Result<Roll> {
        let dice = self.dice_of(cx, roll)?;
        self.replaced(cx, &dice, &x.span, |this, share| {
            let value = if share.deck.is_some() {
                Value::Roll(this.hand(vec![Share { count: Const(1), ..share.clone() }], Const(1), &roll.span)?.into())
            } else {
                share.value.clone()
            };
            let die = Binding { is_from_start: true, ..Binding::builtin(DIE, value) };
            let parameters = &Vec::from_iter([die].into_iter().chain(cx.parameters.iter().cloned()));
            this.value(Context { parameters, ..cx.silent() }, x)
        })
    }

    /// A pool with each die replaced by one that is worth what `one` comes to for it.
    pub(super) fn replaced(
        &mut self,
        cx: Context,
        roll: &Roll,
        span: &Span,
        one: impl Fn(&mut Self, &Share) -> Result<Value>,
    ) -> Result<Roll> {
        let (mut parts, mut after_first) = (Vec::new(), None);
        for part in &roll.parts {
            let mut replaced = Vec::new();
            for share in part {
                self.check_size(cx, span)?;
                replaced.extend(self.repeated(cx, share.count, span, &mut |this| one(this, share))?);
                // One written `deal` is noted once, however often it is written out.
                self.slips.trace.forget_deals(*after_first.get_or_insert(self.slips.trace.end()));
            }
            parts.push(replaced);
        }
        self.emit.pool(parts, Some(roll.size), span)
    }

    fn sets(&mut self, cx: Context, roll: &Expr) -> Result<Roll> {
        let dice = self.dice_of(cx, roll)?;
        self.tell_cards_apart(&dice);
        let codes = self.emit.codes(&Vec::from_iter(dice.shares()), &roll.span)?;
        let mut grouped = self.in_order(cx, &codes, &roll.span)?;
        if dice.parts.len() == 1 && codes.iter().all(|die| die.face.constant().is_some()) {
            // Any order will do, and in that of the deal each set is finished soonest.
            let places: FxHashMap<_, _> = codes.iter().enumerate().map(|(place, die)| (die.face, place)).collect();
            grouped.arrange_by_key(|die| places[&die.face]);
        }
        let sizes = self.emit.sets(&grouped);
        let most = Const(self.emit.code.range(dice.size).high.max(1));
        let sizes = sizes
            .into_iter()
            .map(|set| Showing { face: self.emit.code.binary(Binary::Min, set.face, most), ..set }.into());
        let sizes = sizes.collect();
        Ok(Roll { sum: Err(Unsummable::Sets), ..self.emit.pool(vec![sizes], None, &roll.span)? })
    }

    /// `without(a, b)`
    pub(super) fn without(&mut self, cx: Context, dice: &Roll, b: &Expr, span: &Span) -> Result<Roll> {
        let taken = self.value(cx, b)?;
        let taken = self.dice_or_number(taken, &b.span)?;
        let holds_cards = |roll: &Roll| roll.shares().next().map(|share| share.deck.is_some());
        if holds_cards(dice).zip(holds_cards(&taken)).is_some_and(|(a, b)| a != b) {
            return Err(Diagnostic::meaning(span, "`without` takes cards from cards, and dice from dice")
                .fix("read a column of the cards, as in `without(hand.rank, 14)`"));
        }
        // Cards that were dealt from this very stock are all in it, whichever of the like ones they are.
        let are_all_there = taken.is_dealt_from(dice);
        if !are_all_there {
            self.tell_cards_apart(dice);
        }
        let codes = self.emit.codes(&Vec::from_iter(dice.shares().chain(taken.shares())), span)?;
        let (own, others) = codes.split_at(dice.shares().count());
        self.check_pairs(cx, own, &codes, span)?;
        let mut left = self.emit.left_without(own, others).into_iter();
        let mut lessened = |share: &Share| Share { count: left.next().unwrap_or(Const(0)), ..share.clone() };
        let parts = dice.parts.iter().map(|part| part.iter().map(&mut lessened).collect()).collect();
        let rest = self.emit.pool(parts, None, span)?;
        let size =
            if are_all_there { self.emit.code.binary(Binary::Subtract, dice.size, taken.size) } else { rest.size };
        let size = self.emit.code.clamp(size, Range::new(0, self.emit.code.range(dice.size).high));
        let origin = dice.origin.clone().zip(taken.origin.clone()).map(|(a, b)| Origin::Without(a, b).into());
        Ok(Roll { size, sum: dice.sum.and(rest.sum), origin, ..rest })
    }
}

/// How many terms of a sum are more than a written number.
fn varying_terms(expr: &Expr) -> usize {
    match &expr.kind {
        ExprKind::Arithmetic(Arithmetic::Add, a, b) => varying_terms(a) + varying_terms(b),
        ExprKind::Number(_) => 0,
        _ => 1,
    }
}

fn refuse_rolled_count(function: BuiltinFunction, count: &Expr, roll: &Expr) -> Result<()> {
    if !count.parts().any(|part| matches!(part.kind, ExprKind::Dice(_))) || matches!(count.kind, ExprKind::Call(..)) {
        return Ok(());
    }
    let (name, dice, other) = (function.name(), count.span.text(), roll.span.text());
    let extreme = if function == BuiltinFunction::Highest { "max" } else { "min" };
    Err(Diagnostic::meaning(&count.span, format!("`{name}` first takes how many dice to keep, but this is a roll"))
        .fix(format!("for the {name} of two rolls, write `{extreme}({dice}, {other})`"))
        .fix(format!(
            "to roll for how many, put `kept = \"{dice}\"` under [define], and write `{name}(kept, {other})`"
        )))
}

fn is_no_face(roll: &Expr, test: &Expr) -> Diagnostic {
    let pool = roll.span.text();
    Diagnostic::meaning(&test.span, "`count` takes the faces to count, not a condition")
        .fix(format!("list them, as in `count({pool}, 5..6)`, or sum a condition, as in `each({pool}, die >= 5)`"))
}

fn has_no_dice(span: &Span, kind: &str) -> Diagnostic {
    let kind = if kind == "a number" { "a plain number" } else { kind };
    Diagnostic::meaning(span, format!("`{}` is {kind}, which has no dice to ask about", span.text()))
        .note("arithmetic, `cs` and storing a roll all give a plain number")
        .fix("ask about the roll itself, as in `max(3d6) + 1`; to change every die, write `each(3d6, die + 1)`")
        .fix("to choose among numbers, list them, as in `max(a, b)`")
}
