//! Dice notation to a model's pool, with every number checked.

use super::{DiceRule, Lowerer, Phrase};
use crate::{
    compile::script::Role,
    diagnostic::{Diagnostic, Result, Span},
    limits,
    model::{Binary, Die, Explosion, Faces, Keep, Operand, Operand::Const, Pool, Range, Reroll, Test},
    syntax::{self, Dice, Expr, FaceTest},
};

impl<'a> Lowerer<'a> {
    pub(super) fn dice(&mut self, dice: &'a Dice, span: &'a Span) -> Result<Operand> {
        let count = self.whole(&dice.count)?;
        let count = self.counted(count, limits::POOL_DICE, "dice in a pool", span);
        let die = self.die(dice, span)?;
        let keep = dice.keep.as_ref().map(|(keep, number)| self.kept(*keep, number, count)).transpose()?;
        let successes = dice.successes.as_ref().map(|test| self.face_test(test)).transpose()?;
        self.roll(Pool { count, die, keep: keep.filter(|&(_, kept)| kept != count), successes }, span)
    }

    /// Rolls a pool whose numbers are valid, or inside `max_roll`, gives its best.
    pub(super) fn roll(&mut self, pool: Pool<Operand>, span: &'a Span) -> Result<Operand> {
        if self.scope.maximised {
            self.dependence.fresh_dice = true;
            return Ok(self.on_highest_faces(&pool, span));
        }
        self.fresh_dice(span)?;
        let unexploded = pool.map(|operand| self.code.range(operand)).range(1);
        let result = self.code.roll(pool);
        for extreme in [i64::MIN, i64::MAX].into_iter().filter(|&extreme| unexploded.contains(extreme)) {
            let saturated = self.code.equals(result, extreme);
            self.trap_overflow(saturated, span);
        }
        if let Some(reg) = result.reg() {
            self.narrate(Role::Detail, || {
                vec![Phrase::text(format!("{} rolls ", span.text())), result.into(), Phrase::Dice(reg)]
            });
        }
        Ok(result)
    }

    /// Notes that dice are rolled here, if they may be.
    pub(super) fn fresh_dice(&mut self, span: &Span) -> Result<()> {
        let what = match self.event.setting.dice {
            DiceRule::NotInFollows => {
                return Err(Diagnostic::meaning(span, "an attribute that `follows` may roll no dice")
                    .fix("to roll once, give it a plain starting value; to roll at each use, declare it with `()`"));
            }
            DiceRule::NotInAtStart => {
                return Err(Diagnostic::meaning(span, "`at_start` may roll no dice")
                    .fix("put only attributes and state inside it, and the dice outside"));
            }
            DiceRule::NotInUntil => "`until` looks only at the state, and may roll no dice",
            DiceRule::NotInOut => "`out` may roll no dice, since it is asked again and again",
            DiceRule::Allowed | DiceRule::NotInNames => {
                (self.dependence.fresh_dice, self.dependence.rolls) = (true, true);
                return Ok(());
            }
        };
        let error = self
            .visits
            .first()
            .into_iter()
            .fold(Diagnostic::meaning(span, what), |error, visit| error.labelled(visit.span, "reached from here"));
        Err(error.fix("keep the roll in `[state]` or an attribute with an effect, and test that"))
    }

    /// Fails the trial unless a die can have this many sides, and gives a number that one can.
    pub(super) fn sides(&mut self, sides: Operand, span: &Span) -> Operand {
        let too_few = self.code.binary(Binary::Less, sides, Const(1));
        self.trap(too_few, span, &[sides], |span, values| {
            Diagnostic::trial(span, format!("a die needs at least one side, but this has {}", values[0]))
                .fix("say what happens then, as in `if size < 1 then 0 else d(size)`")
        });
        let too_many = self.code.binary(Binary::Less, Const(limits::DIE_SIDES), sides);
        self.trap(too_many, span, &[sides], |span, values| {
            Diagnostic::limit(span, format!("{} is past the limit of {} sides on a die", values[0], limits::DIE_SIDES))
                .fix("combine smaller dice, as in `(d1000 - 1) * 1000 + d1000`")
        });
        self.code.clamp(sides, Range::new(1, limits::DIE_SIDES))
    }

    fn die(&mut self, dice: &'a Dice, span: &'a Span) -> Result<Die<Operand>> {
        let faces = match &dice.faces {
            syntax::Faces::Numbered(sides) => {
                let sides = self.whole(sides)?;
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
            let test = self.face_test(test)?;
            die.reroll = Some(match how {
                syntax::Reroll::Once => (Reroll::Once, test),
                syntax::Reroll::Repeatedly => {
                    (Reroll::Repeatedly, self.stoppable(test, &die.faces, "be rerolled", span))
                }
            });
        }
        if let Some((how, test)) = &dice.explode {
            let test = test.as_ref().map_or(Ok(Test::AtLeast(extremes(&die.faces).1)), |test| self.face_test(test))?;
            let how = match how {
                syntax::Explosion::Extra => Explosion::Extra,
                syntax::Explosion::Compound => Explosion::Compound,
                syntax::Explosion::Penetrate => Explosion::Penetrate,
            };
            die.explode = Some((how, self.stoppable(test, &die.faces, "explode", span)));
        }
        die.min = dice.min.as_ref().map(|min| self.whole(min)).transpose()?;
        die.max = dice.max.as_ref().map(|max| self.whole(max)).transpose()?;
        Ok(die)
    }

    fn face_test(&mut self, test: &'a FaceTest) -> Result<Test<Operand>> {
        Ok(match test {
            FaceTest::Equal(number) => Test::Equal(self.whole(number)?),
            FaceTest::AtMost(number) => Test::AtMost(self.whole(number)?),
            FaceTest::AtLeast(number) => Test::AtLeast(self.whole(number)?),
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
        let endless = self.code.and(at_bottom, at_top);
        self.trap(endless, span, &[], move |span, _| {
            Diagnostic::trial(span, format!("`{}` can never stop: every face would {verb}", span.text()))
                .fix("give the die more sides, or a condition that some face fails")
        });
        let unreachable =
            if matches!(test, Test::AtLeast(_)) { self.code.add(highest, 1) } else { self.code.add(lowest, -1) };
        test.map(|number| self.code.select(endless, unreachable, number))
    }

    fn passes(&mut self, test: Test<Operand>, face: Operand) -> Operand {
        match test {
            Test::Equal(number) => self.code.binary(Binary::Equal, face, number),
            Test::AtMost(number) => self.code.binary(Binary::AtMost, face, number),
            Test::AtLeast(number) => self.code.binary(Binary::AtMost, number, face),
        }
    }

    fn kept(&mut self, keep: syntax::Keep, number: &'a Expr, count: Operand) -> Result<(Keep, Operand)> {
        let asked = self.whole(number)?;
        let asked = self.counted(asked, i64::MAX, "dice to keep or drop", &number.span);
        let chosen = self.code.binary(Binary::Min, asked, count);
        let mut others = || {
            let others = self.code.binary(Binary::Subtract, count, chosen);
            self.code.binary(Binary::Max, others, Const(0))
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
        score = pool.die.min.map_or(score, |min| self.code.binary(Binary::Max, score, min));
        score = pool.die.max.map_or(score, |max| self.code.binary(Binary::Min, score, max));
        score = pool.successes.map_or(score, |test| self.passes(test, score));
        self.checked(Binary::Multiply, pool.keep.map_or(pool.count, |(_, kept)| kept), score, span)
    }
}

/// The lowest and highest face.
fn extremes(faces: &Faces<Operand>) -> (Operand, Operand) {
    match faces {
        Faces::Numbered(sides) => (Const(1), *sides),
        Faces::Listed(faces) => (Const(faces[0]), Const(faces[faces.len() - 1])),
    }
}
