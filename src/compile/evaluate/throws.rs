//! Rolling a pool so that its dice can be asked about.

use super::{context::Context, evaluator::Evaluator};
use crate::{
    compile::{
        emit::{BlockKind, Builder, Emits, Phrase, Showing},
        script::LineKind,
        value::{Share, Value},
    },
    diagnostic::{Result, Span},
    limits,
    model::{Binary, Die, Explosion, Faces, Keep, Op, Operand, Operand::Const, Pool, Range, Reduction, Test},
};

/// More extra dice than any trial has the work to roll.
const MOST_EXTRA_DICE: i64 = 1 << 30;

/// Dice notation, with what a model's own pools cannot do.
pub struct Throw {
    pub pool: Pool<Operand>,
    /// What is kept of the dice that `pool` keeps.
    pub trim: Option<(Keep, Operand)>,
    pub explodes_once: bool,
}

impl<'a> Evaluator<'a> {
    pub(super) fn throw(
        &mut self,
        cx: Context,
        Throw { pool, trim, explodes_once }: Throw,
        span: &Span,
    ) -> Result<Value> {
        // So that the exact engine is given its own form of it, even if only the sum is asked for.
        self.store.facts.learn_opened(span);
        let (parts, size) = match pool.die.explode.filter(|&(how, _)| how != Explosion::Compound && !cx.maximised) {
            Some(explosion) => self.with_extra_dice(cx, &pool, explosion, explodes_once, span)?,
            None => (vec![self.like_dice(cx, pool.count, pool.die.clone(), span)?], pool.count),
        };
        let mut roll = self.emit.pool(parts, Some(size), span)?;
        let thrown = Value::Roll(roll.clone().into());
        self.narrate(cx, LineKind::Detail, || vec![Phrase::text(format!("{} rolls ", span.text())), thrown.into()]);
        for (end, kept) in pool.keep.into_iter().chain(trim) {
            roll = self.keep(cx, &roll, end, kept, span)?;
        }
        let Some(test) = pool.successes else { return Ok(Value::Roll(roll.into())) };
        let parts = self.emit.numbers(&roll, span)?;
        let mut successes = |die: &Showing| (self.passes(test, die.face), die.count);
        let parts: Vec<Vec<_>> = parts.iter().map(|part| part.iter().map(&mut successes).collect()).collect();
        Ok(Value::whole(self.count_passing(&parts, roll.size)))
    }

    /// The sum of the counts whose conditions hold, of dice that are so many in all.
    pub(super) fn count_passing(&mut self, parts: &[Vec<(Operand, Operand)>], size: Operand) -> Operand {
        let passing = self.emit.sum_by_parts(parts, |code, &(passes, count)| code.select(passes, count, Const(0)));
        self.emit.code.clamp(passing, Range::new(0, self.emit.code.range(size).high))
    }

    fn like_dice(&mut self, cx: Context, count: Operand, die: Die<Operand>, span: &Span) -> Result<Vec<Share>> {
        let one = Pool { die, ..Pool::plain(Const(1), Faces::Numbered(Const(1))) };
        self.repeated(cx, count, span, &mut |this| this.roll(cx.silent(), one.clone(), span).map(Value::whole))
    }

    /// The first dice, and those that they explode into. Each that explodes leads to a run that ends with one die that
    /// does not, so it is enough to know how many dice there are of either sort.
    fn with_extra_dice(
        &mut self,
        cx: Context,
        Pool { count, die, .. }: &Pool<Operand>,
        (how, test): (Explosion, Test<Operand>),
        is_once: bool,
        span: &Span,
    ) -> Result<(Vec<Vec<Share>>, Operand)> {
        let fresh = Pool::plain(Const(1), die.faces.clone()).die;
        let first = self.like_dice(cx, *count, Die { reroll: die.reroll, ..fresh.clone() }, span)?;
        let mut explodes = |share: &Share| {
            Ok((self.emit.as_count(share.value.clone(), span).map(|face| self.passes(test, face))?, share.count))
        };
        let passing = first.iter().map(&mut explodes).collect::<Result<_>>()?;
        let runs = self.count_passing(&[passing], *count);
        let (mut parts, mut size) = (vec![first], self.emit.code.binary(Binary::Add, *count, runs));
        if is_once {
            parts.push(self.like_dice(cx, runs, fresh, span)?);
        } else {
            let exploding = Die { explode: Some((Explosion::Extra, test)), ..fresh };
            let again = self.emit.code.roll(Pool {
                count: runs,
                die: exploding,
                keep: None,
                successes: Some(test),
                is_dealt: false,
            });
            let again = self.emit.code.binary(Binary::Min, again, Const(MOST_EXTRA_DICE));
            size = self.emit.code.binary(Binary::Add, size, again);
            for (count, passes) in [(again, true), (runs, false)] {
                let mut one =
                    |this: &mut Self| Ok(Value::whole(face_that(&mut this.emit.code, &die.faces, test, passes)));
                parts.push(self.repeated(cx, count, span, &mut one)?);
            }
        }
        for (place, share) in
            parts.iter_mut().enumerate().flat_map(|(place, part)| part.iter_mut().map(move |share| (place, share)))
        {
            let (face, code) = (self.emit.as_count(share.value.clone(), span)?, &mut self.emit.code);
            let face = code.add(face, -i64::from(place > 0 && how == Explosion::Penetrate));
            let face = die.min.map_or(face, |min| code.binary(Binary::Max, face, min));
            share.value = Value::whole(die.max.map_or(face, |max| code.binary(Binary::Min, face, max)));
        }
        Ok((parts, size))
    }

    /// So many dice, each of which is what `one` comes to when it is worked out afresh. Gives one share if `one` rolls
    /// nothing, a share for each face if counting is cheaper, and otherwise a share for each die.
    pub(super) fn repeated(
        &mut self,
        cx: Context,
        count: Operand,
        span: &Span,
        one: &mut dyn FnMut(&mut Self) -> Result<Value>,
    ) -> Result<Vec<Share>> {
        let (most, mut one) =
            (self.emit.code.range(count).high, |this: &mut Self| one(this).and_then(|value| this.as_die(value, span)));
        if most < 1 {
            return Ok(Vec::new());
        }
        self.emit.code.open(BlockKind::Straight);
        let (mut first, traps) = self.collecting(&mut one)?;
        let (rolls, term) =
            (self.emit.code.block_rolls(), first.operands_mut().first().map_or(Const(0), |term| **term));
        let faces = self.emit.code.range(term);
        if rolls && (self.emit.is_worth_counting(most, faces) || most > limits::POOL_DICE) {
            self.check_room(cx, faces.size(), span)?;
            let terms = (faces.low..=faces.high).rev().map(|face| (Reduction::Count(face), term)).collect();
            let counts = self.emit.traps.close_times(&mut self.emit.code, count, terms, &traps);
            let share = |(face, count)| {
                let mut value = first.clone();
                value.operands_mut().into_iter().take(1).for_each(|operand| *operand = Const(face));
                Share::new(value, count)
            };
            return Ok((faces.low..=faces.high).rev().zip(counts).map(share).collect());
        }
        self.emit.code.close_in_place();
        let has_any = self.emit.code.positive(count);
        self.emit.set_traps(has_any, &traps);
        let (mut shares, from) = (vec![Share::new(first, if rolls { has_any } else { count })], self.slips.trace.end());
        for earlier in (1..most).take_while(|_| rolls) {
            self.check_size(cx, span)?;
            let is_there = self.emit.code.binary(Binary::Less, Const(earlier), count);
            shares.push(Share::new(self.failing_if(is_there, &mut one)?, is_there));
        }
        self.slips.trace.forget_deals(from);
        Ok(shares)
    }

    /// A whole number, a truth value or a word.
    pub(super) fn as_die(&mut self, value: Value, span: &Span) -> Result<Value> {
        match self.emit.resolve_entry(value, None)? {
            value @ (Value::Number(_) | Value::Roll(_) | Value::Holder(_)) => {
                self.emit.as_count(value, span).map(Value::whole)
            }
            value => Ok(value),
        }
    }
}

/// A face at random, of those that pass a test or of those that do not. Faces ascend, so those that pass are one run.
fn face_that(code: &mut Builder, faces: &Faces<Operand>, test: Test<Operand>, passes: bool) -> Operand {
    let (sides, listed) = match faces {
        Faces::Numbered(sides) => (*sides, None),
        Faces::Listed(faces) => (Const(faces.len() as i64), Some(faces)),
    };
    let mut sides_up_to = |face, less: i64| {
        let face = code.add(face, -less);
        let up_to = listed.map_or(face, |faces| code.compute(Op::Bucket(faces.clone(), face)));
        let up_to = code.binary(Binary::Max, up_to, Const(0));
        code.binary(Binary::Min, up_to, sides)
    };
    let (before, through) = match test {
        Test::Equal(face) => (sides_up_to(face, 1), sides_up_to(face, 0)),
        Test::AtMost(face) => (Const(0), sides_up_to(face, 0)),
        Test::AtLeast(face) => (sides_up_to(face, 1), sides),
    };
    let passing = code.binary(Binary::Subtract, through, before);
    let choices = if passes { passing } else { code.binary(Binary::Subtract, sides, passing) };
    let among = code.one_of(choices);
    let is_past = code.binary(Binary::Less, before, among);
    let skipped = if passes { before } else { code.select(is_past, passing, Const(0)) };
    let side = code.binary(Binary::Add, among, skipped);
    let side = code.clamp(side, Range::new(1, code.range(sides).high));
    listed.map_or(side, |faces| code.lookup(faces[..1].iter().chain(faces.iter()).copied(), side))
}
