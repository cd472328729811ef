//! Dice notation to a model's pool, with every number checked.

use super::{
    context::{Context, DiceRule},
    evaluator::Evaluator,
    throws::Throw,
};
use crate::{
    compile::{
        emit::Phrase,
        script::LineKind,
        slips::Reliance,
        value::{Fraction, Roll, Value},
    },
    diagnostic::{Diagnostic, Result, Span},
    limits,
    model::{Binary, Die, Explosion, Faces, Keep, Operand, Operand::Const, Pool, Range, Reroll, Test},
    syntax::{self, Dice, Expr, FaceTest},
};

impl Evaluator<'_> {
    pub(super) fn dice(&mut self, cx: Context, dice: &Dice, span: &Span) -> Result<Value> {
        let count = self.whole(cx, &dice.count)?;
        let count = self.emit.counted(count, limits::POOL_DICE, "dice in a pool", span);
        let die = self.die(cx, dice, span)?;
        let keep = dice.keep.as_ref().map(|(keep, number)| self.kept(cx, *keep, number, count)).transpose()?;
        let left = keep.map_or(count, |(_, kept)| kept);
        let trim = dice.trim.as_ref().map(|(keep, number)| self.kept(cx, *keep, number, left)).transpose()?;
        let successes = dice.successes.as_ref().map(|test| self.face_test(cx, test)).transpose()?;
        let pool = Pool { count, die, keep: keep.filter(|&(_, kept)| kept != count), successes, is_dealt: false };
        let explodes_once = matches!(dice.explode, Some((syntax::Explosion::Once, _)));
        if trim.is_some() || explodes_once || self.store.facts.pools.opened.contains(span) {
            return self.throw(cx, Throw { pool, trim, explodes_once }, span);
        }
        let sum = Fraction::whole(self.roll(cx, pool, span)?);
        Ok(if successes.is_some() { Value::Number(sum) } else { Value::Roll(Roll::unopened(sum, span)) })
    }

    /// Rolls a pool whose numbers are valid, or inside `max_roll`, gives its best.
    pub(super) fn roll(&mut self, cx: Context, pool: Pool<Operand>, span: &Span) -> Result<Operand> {
        if cx.maximised {
            self.slips.trace.push(Reliance::MaximisedDice);
            return Ok(self.on_highest_faces(&pool, span));
        }
        self.fresh_dice(cx, span)?;
        let unexploded = pool.map(|operand| self.emit.code.range(operand)).range(1);
        let result = self.emit.code.roll(pool);
        for extreme in [i64::MIN, i64::MAX].into_iter().filter(|&extreme| unexploded.contains(extreme)) {
            let saturated = self.emit.code.equals(result, extreme);
            self.emit.trap_overflow(saturated, span);
        }
        if let Some(reg) = result.reg() {
            self.narrate(cx, LineKind::Detail, || {
                vec![Phrase::text(format!("{} rolls ", span.text())), result.into(), Phrase::Dice(reg)]
            });
        }
        Ok(result)
    }

    /// Notes that dice are rolled here, if they may be.
    pub(super) fn fresh_dice(&mut self, cx: Context, span: &Span) -> Result<()> {
        let what = match cx.dice {
            DiceRule::NotInFollows => {
                return Err(Diagnostic::meaning(span, "an attribute that `follows` may roll no dice")
                    .fix("to roll once, give it a plain starting value; to roll at each use, declare it with `()`"));
            }
            DiceRule::NotInAtStart => {
                return Err(Diagnostic::meaning(span, "`at_start` may roll no dice")
                    .fix("put only attributes and state inside it, and the dice outside"));
            }
            DiceRule::NotInKnowing => {
                let error =
                    Diagnostic::meaning(span, "`knowing` would roll this afresh, so it would know another roll");
                return Err(cx.traced(error).fix(format!(
                    "give the roll a name under [define], such as `seen = {:?}`, and use that name both here and in the rule",
                    span.text()
                )));
            }
            DiceRule::NotInUntil => "`until` looks only at the state, and may roll no dice",
            DiceRule::NotInOut => "`out` may roll no dice, since it is asked again and again",
            DiceRule::Allowed | DiceRule::NotInNames => {
                self.slips.trace.push(Reliance::Dice);
                return Ok(());
            }
        };
        let error = cx.traced(Diagnostic::meaning(span, what));
        Err(error.fix("keep the roll in `[state]` or an attribute with an effect, and test that"))
    }

    /// Fails the trial unless a die can have this many sides, and gives a number that one can.
    pub(super) fn sides(&mut self, sides: Operand, span: &Span) -> Operand {
        let too_few = self.emit.code.binary(Binary::Less, sides, Const(1));
        self.emit.trap(too_few, span, &[sides], |span, values| {
            Diagnostic::trial(span, format!("a die needs at least one side, but this has {}", values[0]))
                .fix("say what happens then, as in `if size < 1 then 0 else d(size)`")
        });
        let too_many = self.emit.code.binary(Binary::Less, Const(limits::DIE_SIDES), sides);
        self.emit.trap(too_many, span, &[sides], |span, values| {
            Diagnostic::limit(span, format!("{} is past the limit of {} sides on a die", values[0], limits::DIE_SIDES))
                .fix("combine smaller dice, as in `(d1000 - 1) * 1000 + d1000`")
        });
        self.emit.code.clamp(sides, Range::new(1, limits::DIE_SIDES))
    }

    fn die(&mut self, cx: Context, dice: &Dice, span: &Span) -> Result<Die<Operand>> {
        let faces = match &dice.faces {
            syntax::Faces::Numbered(sides) => {
                let sides = self.whole(cx, sides)?;
                Faces::Numbered(self.sides(sides, span))
            }
            syntax::Faces::Listed(faces) => {
                let mut faces = faces.clone();
                faces.sort_unstable();
                if faces.iter().any(|face| face.checked_mul(limits::POOL_DICE).is_none()) {
                    return Err(Diagnostic::limit(span, "overflow: sums of faces this large would not fit in 64 bits")
                        .fix("use smaller faces, and multiply the result"));
                }
                Faces::Listed(faces.into())
            }
        };
        let mut die = Die { faces, reroll: None, explode: None, min: None, max: None };
        if let Some((how, test)) = &dice.reroll {
            let test = self.face_test(cx, test)?;
            die.reroll = Some(match how {
                syntax::Reroll::Once => (Reroll::Once, test),
                syntax::Reroll::Repeatedly => {
                    (Reroll::Repeatedly, self.stoppable(test, &die.faces, "be rerolled", span))
                }
            });
        }
        if let Some((how, test)) = &dice.explode {
            let test =
                test.as_ref().map_or(Ok(Test::AtLeast(extremes(&die.faces).1)), |test| self.face_test(cx, test))?;
            die.explode = Some(match how {
                syntax::Explosion::Once => (Explosion::Extra, test),
                syntax::Explosion::Extra => (Explosion::Extra, self.stoppable(test, &die.faces, "explode", span)),
                syntax::Explosion::Compound => (Explosion::Compound, self.stoppable(test, &die.faces, "explode", span)),
                syntax::Explosion::Penetrate => {
                    (Explosion::Penetrate, self.stoppable(test, &die.faces, "explode", span))
                }
            });
        }
        die.min = dice.min.as_ref().map(|min| self.whole(cx, min)).transpose()?;
        die.max = dice.max.as_ref().map(|max| self.whole(cx, max)).transpose()?;
        Ok(die)
    }

    fn face_test(&mut self, cx: Context, test: &FaceTest) -> Result<Test<Operand>> {
        Ok(match test {
            FaceTest::Equal(number) => Test::Equal(self.whole(cx, number)?),
            FaceTest::AtMost(number) => Test::AtMost(self.whole(cx, number)?),
            FaceTest::AtLeast(number) => Test::AtLeast(self.whole(cx, number)?),
        })
    }

    /// Fails the trial if every face passes `test`, and gives a test that some face fails.
    fn stoppable(
        &mut self,
        test: Test<Operand>,
        faces: &Faces<Operand>,
        verb: &'static str,
        span: &Span,
    ) -> Test<Operand> {
        let (lowest, highest) = extremes(faces);
        let (at_bottom, at_top) = (self.passes(test, lowest), self.passes(test, highest));
        let endless = self.emit.code.and(at_bottom, at_top);
        self.emit.trap(endless, span, &[], move |span, _| {
            Diagnostic::trial(span, format!("`{}` can never stop: every face would {verb}", span.text()))
                .fix("give the die more sides, or a condition that some face fails")
        });
        let unreachable = if matches!(test, Test::AtLeast(_)) {
            self.emit.code.add(highest, 1)
        } else {
            self.emit.code.add(lowest, -1)
        };
        test.map(|number| self.emit.code.select(endless, unreachable, number))
    }

    pub(super) fn passes(&mut self, test: Test<Operand>, face: Operand) -> Operand {
        match test {
            Test::Equal(number) => self.emit.code.binary(Binary::Equal, face, number),
            Test::AtMost(number) => self.emit.code.binary(Binary::AtMost, face, number),
            Test::AtLeast(number) => self.emit.code.binary(Binary::AtMost, number, face),
        }
    }

    fn kept(&mut self, cx: Context, keep: syntax::Keep, number: &Expr, count: Operand) -> Result<(Keep, Operand)> {
        let asked = self.whole(cx, number)?;
        let asked = self.emit.counted(asked, i64::MAX, "dice to keep or drop", &number.span);
        let chosen = self.emit.code.binary(Binary::Min, asked, count);
        let mut others = || {
            let others = self.emit.code.binary(Binary::Subtract, count, chosen);
            self.emit.code.binary(Binary::Max, others, Const(0))
        };
        Ok(match keep {
            syntax::Keep::Highest => (Keep::Highest, chosen),
            syntax::Keep::Lowest => (Keep::Lowest, chosen),
            syntax::Keep::DropHighest => (Keep::Lowest, others()),
            syntax::Keep::DropLowest => (Keep::Highest, others()),
        })
    }

    fn on_highest_faces(&mut self, pool: &Pool<Operand>, span: &Span) -> Operand {
        let mut score = extremes(&pool.die.faces).1;
        score = pool.die.min.map_or(score, |min| self.emit.code.binary(Binary::Max, score, min));
        score = pool.die.max.map_or(score, |max| self.emit.code.binary(Binary::Min, score, max));
        score = pool.successes.map_or(score, |test| self.passes(test, score));
        self.emit.checked(Binary::Multiply, pool.keep.map_or(pool.count, |(_, kept)| kept), score, span)
    }
}

/// The lowest and highest face.
fn extremes(faces: &Faces<Operand>) -> (Operand, Operand) {
    match faces {
        Faces::Numbered(sides) => (Const(1), *sides),
        Faces::Listed(faces) => (Const(faces[0]), Const(faces[faces.len() - 1])),
    }
}
