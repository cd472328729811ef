//! Dice and their modifiers.

use super::{
    Dice, Explosion, Expr, ExprKind, FaceTest, Faces, Keep, Reroll,
    characters::{after, continues_name, is_blank, is_minus, leading, starts_with_digit},
    parser::Parser,
    rewrites,
};
use crate::{
    arrange::Arrange,
    diagnostic::{Diagnostic, Result},
    limits,
};

#[derive(Clone, Copy)]
enum Modifier {
    Reroll(Reroll),
    Explode(Explosion),
    Min,
    Max,
    Keep(Keep),
    Successes,
}

impl Modifier {
    /// Its place in the order in which modifiers are written and applied.
    fn rank(self) -> u8 {
        match self {
            Self::Reroll(_) => 0,
            Self::Explode(_) => 1,
            Self::Min => 2,
            Self::Max => 3,
            Self::Keep(_) => 4,
            Self::Successes => 5,
        }
    }
}

/// A spelling comes before those that it starts with.
const MODIFIERS: [(&str, Modifier); 14] = [
    ("ro", Modifier::Reroll(Reroll::Once)),
    ("rr", Modifier::Reroll(Reroll::Repeatedly)),
    ("!!", Modifier::Explode(Explosion::Compound)),
    ("!p", Modifier::Explode(Explosion::Penetrate)),
    ("!o", Modifier::Explode(Explosion::Once)),
    ("!", Modifier::Explode(Explosion::Extra)),
    ("min", Modifier::Min),
    ("max", Modifier::Max),
    ("kh", Modifier::Keep(Keep::Highest)),
    ("kl", Modifier::Keep(Keep::Lowest)),
    ("k", Modifier::Keep(Keep::Highest)),
    ("dh", Modifier::Keep(Keep::DropHighest)),
    ("dl", Modifier::Keep(Keep::DropLowest)),
    ("cs", Modifier::Successes),
];

/// Letters that follow a die as `x` does, or in other dialects.
const OTHER_SUFFIXES: [&str; 7] = ["xo", "x", "r", "d", "cf", "e", "f"];

/// Whether `text` starts with `d` and the faces of a die.
pub(super) fn starts_faces(text: &str) -> bool {
    after(text, "d").is_some_and(|rest| starts_with_digit(rest) || rest.starts_with(['%', '{', '(', 'F', 'f']))
}

/// Whether `text` starts with a die such as `d6kh1`, rather than a name such as `d6_bonus` or `dfence`.
pub(super) fn starts_die(text: &str) -> bool {
    if !starts_faces(text) {
        return false;
    }
    let faces = &leading(text, continues_name)[1..];
    let suffix = after(faces, "f").unwrap_or_else(|| faces.trim_start_matches(|c: char| c.is_ascii_digit()));
    let mut letters = leading(suffix, |c| !c.is_ascii_digit());
    let spellings = || MODIFIERS.iter().map(|(spelling, _)| spelling).chain(&OTHER_SUFFIXES);
    while let Some(rest) = spellings().find_map(|spelling| after(letters, spelling)) {
        letters = rest;
    }
    letters.is_empty() && !faces.contains('_')
}

impl Parser<'_> {
    /// The dice whose `d` directly follows `count`.
    pub fn dice(&mut self, start: usize, count: Expr) -> Result<Expr> {
        self.take_touching("d");
        let faces = self.faces(start)?;
        if let Faces::Numbered(sides) = &faces {
            self.refuse_rolled_sides(start, &count, sides)?;
        }
        let (reroll, explode, min, max, keep, trim, successes) = Default::default();
        let mut dice = Box::new(Dice { count, faces, reroll, explode, min, max, keep, trim, successes });
        let (pool, mut written) = (self.text_from(start), Vec::new());
        loop {
            self.refuse_not_equal(start)?;
            self.refuse_several_rerolls(start, &dice)?;
            self.refuse_colouring(start, &dice)?;
            let (from, earlier_keep) = (self.at, dice.keep.clone());
            let Some(&(_, modifier)) = MODIFIERS.iter().find(|(spelling, _)| self.take_touching(spelling)) else {
                break;
            };
            self.modify(&mut dice, modifier, start)?;
            if let (Modifier::Keep(later), Some((earlier, _)), None) = (modifier, &earlier_keep, &dice.trim)
                && [Keep::DropHighest, Keep::DropLowest].iter().all(|end| [later, *earlier].contains(end))
            {
                dice.trim = std::mem::replace(&mut dice.keep, earlier_keep);
            } else if written.iter().any(|&(rank, _)| rank == modifier.rank()) {
                let earlier_keep = earlier_keep.filter(|_| matches!(modifier, Modifier::Keep(_)));
                return Err(self.repeated_modifier(from, &dice, earlier_keep));
            }
            written.push((modifier.rank(), self.text_from(from)));
        }
        self.refuse_other_suffix(start, &dice)?;
        self.check_modifiers(&dice, start, pool, written)?;
        self.last_dice = start..self.at;
        self.branch(start, ExprKind::Dice(dice))
    }

    fn faces(&mut self, start: usize) -> Result<Faces> {
        let from = self.at;
        if self.take_touching("%") {
            return Ok(Faces::Numbered(self.leaf(from, ExprKind::Number(100.into()))));
        }
        if self.take_touching("f") {
            return Ok(Faces::Listed(vec![-1, 0, 1]));
        }
        if self.take_touching("{") {
            let runs = self.list("}", Self::listed_faces)?;
            let faces: Vec<_> = runs.into_iter().flatten().take(limits::OUTCOMES + 1).collect();
            if faces.len() > limits::OUTCOMES {
                let cause = format!("this lists more than the limit of {} faces", limits::OUTCOMES);
                return Err(
                    Diagnostic::limit(&self.span_from(start), cause).fix("add to a numbered die, as in `d1000 + 99`")
                );
            }
            if faces.is_empty() {
                return Err(self.fault(start, "this die has no faces").fix("list them, as in `d{1,1,2,5}`"));
            }
            return Ok(Faces::Listed(faces));
        }
        let sides = self.amount()?.ok_or_else(|| self.unexpected("a number of sides"))?;
        match self.text_from(from) {
            digits @ ("66" | "666") => {
                let read_as_digits = if digits == "66" { "10 * d6 + d6" } else { "100 * d6 + 10 * d6 + d6" };
                Err(self
                    .fault(start, format!("`d{digits}` means different things in different games"))
                    .fix(format!("for six-sided dice read as digits, write `{read_as_digits}`"))
                    .fix(format!("for one die with {digits} sides, write `d({digits})`")))
            }
            "00" => Err(self.fault(start, "`d00` has no sides").fix("for 1 to 100, write `d%` or `d100`")),
            _ => Ok(Faces::Numbered(sides)),
        }
    }

    /// A face, or a range of them.
    fn listed_faces(&mut self) -> Result<std::ops::RangeInclusive<i64>> {
        let (start, low) = (self.next_start(), self.listed_face()?);
        let high = if self.take("..") { self.listed_face()? } else { low };
        if high < low {
            return Err(self
                .fault(start, "nothing is in this range")
                .fix(format!("put the lower end first: `{high}..{low}`")));
        }
        Ok(low..=high)
    }

    fn listed_face(&mut self) -> Result<i64> {
        let negative = self.ahead().strip_prefix(is_minus).inspect(|rest| self.leave(rest)).is_some();
        self.take("+");
        self.at = self.next_start();
        if !starts_with_digit(self.touching()) {
            return Err(self.unexpected("a whole number").fix("list each face, as in `d{1,1,2,5}`"));
        }
        let face = self.whole_number()?;
        Ok(if negative { -face } else { face })
    }

    fn whole_number(&mut self) -> Result<i64> {
        let start = self.at;
        self.take_digits();
        if self.touching().strip_prefix('.').is_some_and(starts_with_digit) {
            self.at = start;
            self.number()?;
            return Err(self.fault(start, "dice take whole numbers").fix("leave out the fraction"));
        }
        Ok(self.value_of_digits(start)?.to_integer())
    }

    /// A number or bracketed expression, if one follows directly.
    fn amount(&mut self) -> Result<Option<Expr>> {
        let start = self.at;
        if self.touching().starts_with('(') {
            self.bracketed().map(Some)
        } else if starts_with_digit(self.touching()) {
            let number = self.whole_number()?;
            Ok(Some(self.leaf(start, ExprKind::Number(number.into()))))
        } else {
            Ok(None)
        }
    }

    /// An amount that must be there, so that a minus sign cannot be a subtraction.
    pub fn face(&mut self, start: usize) -> Result<Expr> {
        let from = self.at;
        if let Some(rest) = self.touching().strip_prefix(is_minus).filter(|rest| starts_with_digit(rest)) {
            self.leave(rest);
            let number = -self.whole_number()?;
            return Ok(self.leaf(from, ExprKind::Number(number.into())));
        }
        self.amount()?.ok_or_else(|| {
            let so_far = self.text_from(start);
            let fault = self.fault(start, format!("`{so_far}` must be followed by a number, with no space"));
            fault.fix(format!("write a number or a bracketed expression, as in `{so_far}2` or `{so_far}(level)`"))
        })
    }

    fn modify(&mut self, dice: &mut Dice, modifier: Modifier, start: usize) -> Result<()> {
        match modifier {
            Modifier::Reroll(reroll) => dice.reroll = Some((reroll, self.face_test(start)?)),
            Modifier::Explode(explosion) => dice.explode = Some((explosion, self.explosion_test(start)?)),
            Modifier::Min => dice.min = Some(self.face(start)?),
            Modifier::Max => dice.max = Some(self.face(start)?),
            Modifier::Keep(keep) => {
                let one = self.leaf(self.at, ExprKind::Number(1.into()));
                dice.keep = Some((keep, self.amount()?.unwrap_or(one)));
            }
            Modifier::Successes => dice.successes = Some(self.face_test(start)?),
        }
        Ok(())
    }

    fn explosion_test(&mut self, start: usize) -> Result<Option<FaceTest>> {
        let (dice, rest) = (self.text_from(start), self.touching());
        if rest.starts_with("==") || !(starts_with_digit(rest) || rest.starts_with(['(', '=', '<', '>', '≤', '≥']))
        {
            return Ok(None);
        }
        let compare = format!("to compare the total instead, leave a space after `{dice}`");
        self.face_test(start).map(Some).map_err(|fault| fault.fix(compare))
    }

    fn face_test(&mut self, start: usize) -> Result<FaceTest> {
        let dice = self.text_from(start);
        if self.take_touching("<=") || self.take_touching("≤") {
            return self.face(start).map(FaceTest::AtMost);
        }
        if self.take_touching(">=") || self.take_touching("≥") {
            return self.face(start).map(FaceTest::AtLeast);
        }
        if let Some(sign) = ["<", ">"].into_iter().find(|sign| self.take_touching(sign)) {
            return Err(self.strict_condition(start, dice, sign));
        }
        self.take_touching("=");
        self.face(start).map(FaceTest::Equal)
    }

    fn refuse_not_equal(&self, start: usize) -> Result<()> {
        let (dice, rest) = (self.text_from(start), self.touching());
        let marks = leading(rest, |c| c == '!');
        let Some(rest) = rest[marks.len()..].strip_prefix('=').filter(|_| !marks.is_empty()) else { return Ok(()) };
        let face = leading(rest.trim_start_matches(|c| c == '=' || is_blank(c)), continues_name);
        let span = self.span(start, dice.len() + marks.len() + 1);
        Err(Diagnostic::syntax(&span, "`!=` touching a die could mean \"is not\" or \"explodes on\"")
            .fix(format!("to compare, leave a space: `{dice} != {face}`"))
            .fix(format!("to explode on that face, leave out the `=`: `{dice}{marks}{face}`")))
    }

    /// `written` has the rank and text of each modifier that follows `pool`.
    fn check_modifiers(&self, dice: &Dice, start: usize, pool: &str, mut written: Vec<(u8, &str)>) -> Result<()> {
        let place = |modifier: Modifier| written.iter().position(|&(rank, _)| rank == modifier.rank());
        let exploded = place(Modifier::Explode(Explosion::Extra));
        let follows_explosion = |modifier| exploded.is_some() && place(modifier) > exploded;
        let keeps_first = dice.keep.is_some() && exploded > place(Modifier::Keep(Keep::Highest));
        let (rerolls_last, in_order) =
            (follows_explosion(Modifier::Reroll(Reroll::Once)), written.is_sorted_by_key(|&(rank, _)| rank));
        written.arrange_by_key(|&(rank, _)| rank);
        let modifiers: String = written.iter().map(|&(_, text)| text).collect();
        let has_extra_dice =
            matches!(dice.explode, Some((Explosion::Extra | Explosion::Penetrate | Explosion::Once, _)));
        if keeps_first || dice.keep.is_some() && has_extra_dice {
            let compounded = if has_extra_dice { modifiers.replacen('!', "!!", 1) } else { modifiers };
            return Err(self.kept_and_exploded(start, dice, &format!("{pool}{compounded}"), keeps_first));
        }
        if in_order {
            return Ok(());
        }
        let fault = self
            .fault(start, "these modifiers are out of order")
            .note("dice are rerolled, exploded, raised or lowered, kept or dropped, and then counted");
        if !rerolls_last {
            return Err(fault.fix(format!("for that order, write `{pool}{modifiers}`")));
        }
        let fault = fault.fix(format!("to reroll the first dice but not the extra ones, write `{pool}{modifiers}`"));
        let in_faces =
            rewrites::with_reroll_in_faces(dice).map(|dice| format!("to reroll the extra dice too, write `{dice}`"));
        Err(in_faces.into_iter().fold(fault, Diagnostic::fix))
    }
}
