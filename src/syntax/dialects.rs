//! Dice as other tools write them, and spellings on which tools disagree. Each is refused with its rewrites.

use super::{
    BuiltinFunction, Dice, Explosion, Expr, ExprKind, Keep, Reroll,
    characters::{after, continues_name, is_blank, leading},
    expression::after_times,
    parser::Parser,
    rewrites::{self, bare, define, literal},
};
use crate::diagnostic::{Diagnostic, Result};

const SIGNS: [char; 5] = ['<', '=', '>', '≤', '≥'];

/// A modifier in any dialect, such as `r<2`, `t6` or `K8`.
struct Foreign<'a> {
    /// In lower case.
    letters: String,
    sign: &'a str,
    number: Option<i64>,
    rest: &'a str,
}

impl<'a> Foreign<'a> {
    fn read(text: &'a str) -> Self {
        let letters = leading(text, char::is_alphabetic);
        let sign = leading(&text[letters.len()..], |c| SIGNS.contains(&c));
        let digits = leading(&text[letters.len() + sign.len()..], |c| c.is_ascii_digit());
        let rest = &text[letters.len() + sign.len() + digits.len()..];
        Self { letters: letters.to_lowercase(), sign, number: digits.parse().ok(), rest }
    }

    /// Its condition in this notation, with `<` and `>` read as including the number or as leaving it out.
    fn condition(&self, includes: bool) -> String {
        let Some(number) = self.number else { return self.sign.into() };
        match self.sign {
            "<" => format!("<={}", number - i64::from(!includes)),
            ">" => format!(">={}", number.saturating_add(i64::from(!includes))),
            "=" => number.to_string(),
            sign => format!("{sign}{number}"),
        }
    }

    fn is_met_by(&self, face: i64, includes: bool) -> bool {
        let number = self.number.unwrap_or(1);
        match self.sign {
            "<" | "<=" | "≤" if face < number => true,
            ">" | ">=" | "≥" if face > number => true,
            "<" | ">" => includes && face == number,
            _ => face == number,
        }
    }
}

/// Modifiers with these letters, one after another at the start of `text`.
fn run_of<'a>(mut text: &'a str, letters: &[&str], spaced: bool) -> Vec<Foreign<'a>> {
    let mut run = Vec::new();
    loop {
        let next = Foreign::read(if spaced { text.trim_start_matches(is_blank) } else { text });
        if !letters.contains(&next.letters.as_str()) {
            return run;
        }
        text = next.rest;
        run.push(next);
    }
}

fn starts_modifier(text: &str) -> bool {
    text.starts_with(|c| continues_name(c) || c == '!')
}

/// Whether the dice give one die, which `cs` could count only as 0 or 1.
fn is_one_die(dice: &Dice) -> bool {
    let count = literal(&dice.count);
    match &dice.keep {
        Some((Keep::Highest | Keep::Lowest, kept)) if literal(kept) == Some(1) => true,
        Some((Keep::DropHighest | Keep::DropLowest, dropped)) if count.is_some() => {
            let trimmed = dice.trim.as_ref().map_or(Some(0), |(_, trimmed)| literal(trimmed));
            count == literal(dropped).zip(trimmed).and_then(|(one, other)| one.checked_add(other)?.checked_add(1))
        }
        _ => count == Some(1) && dice.explode.is_none(),
    }
}

/// Whether dice are rolled in it, other than to pick a row of a table.
fn has_dice(expr: &Expr) -> bool {
    let mut pending = vec![expr];
    while let Some(part) = pending.pop() {
        match &part.kind {
            ExprKind::Dice(_) => return true,
            ExprKind::Lookup(_) => {}
            ExprKind::Call(name, _) if name.text == BuiltinFunction::MaxRoll.name() => {}
            _ => part.push_children(&mut pending),
        }
    }
    false
}

impl Parser<'_> {
    /// Refuses `3d(2d6)`, whose `sides` were just taken.
    pub fn refuse_rolled_sides(&self, start: usize, count: &Expr, sides: &Expr) -> Result<()> {
        if !has_dice(sides) {
            return Ok(());
        }
        let (written, roll) = (self.text_from(start), bare(sides));
        let cause = format!("`{written}` repeats `{roll}` in AnyDice, but elsewhere that is the number of sides");
        Err(self
            .fault(start, cause)
            .fix(format!("to add up rolls of `{roll}`, as AnyDice does, write `times({}, {roll})`", bare(count)))
            .fix(format!(
                "to roll for the number of sides, put {} under [define], and write `{}d(rolled_sides())`",
                define("rolled_sides()", roll),
                count.span.text()
            )))
    }

    /// Refuses `cs` or `cf` that comes next, if in Roll20 it would only colour the roll of `dice`.
    pub fn refuse_colouring(&mut self, start: usize, dice: &Dice) -> Result<()> {
        let (roll, run) = (self.text_from(start), run_of(self.touching(), &["cs", "cf"], false));
        let (Some(first), Some(last)) = (run.first(), run.last()) else { return Ok(()) };
        // An explosion that is out of order has its own message.
        if run.iter().all(|modifier| modifier.letters == "cs") && (!is_one_die(dice) || last.rest.starts_with('!')) {
            return Ok(());
        }
        let counts_failures = run.iter().any(|modifier| modifier.letters == "cf");
        self.leave(last.rest);
        let face = match first.number {
            Some(number) => Some(number.to_string()),
            None if run.len() == 1 => self.face(start).ok().map(|face| face.span.text().into()),
            None => None,
        };
        let letters = if counts_failures { "cf" } else { "cs" };
        let cause = format!("`{letters}` only colours the roll in Roll20, but counts dice in other dice rollers");
        let fault = self.fault(start, cause).fix(format!("for the roll itself, as in Roll20, write `{roll}`"));
        let sign = if ["", "="].contains(&first.sign) { "==" } else { first.sign };
        Err(match face.filter(|_| run.len() == 1) {
            Some(face) if is_one_die(dice) => fault
                .fix(format!("for 1 if the die meets the condition and otherwise 0, write `({roll} {sign} {face})`")),
            Some(_) if first.number.is_some() => {
                fault.fix(format!("to count those dice, write `{roll}cs{}`", first.condition(false)))
            }
            _ => fault,
        })
    }

    /// Refuses a run of rerolls that comes next, as in `1d4r1r4`.
    pub fn refuse_several_rerolls(&mut self, start: usize, dice: &Dice) -> Result<()> {
        let run = run_of(self.touching(), &["r", "ro", "rr"], false);
        let [_, .., last] = &run[..] else { return Ok(()) };
        self.leave(last.rest);
        let fault = self.fault(start, "dice take only one reroll");
        // Roll20's `r` goes on rerolling and its `<` includes the number; Foundry's do neither.
        let ways = [(Reroll::Repeatedly, "ro", true), (Reroll::Once, "rr", false)];
        let fixes = ways.into_iter().filter_map(|(reroll, other_way, includes)| {
            run.iter().all(|modifier| modifier.letters != other_way).then_some(())?;
            let rerolled = |face| run.iter().any(|modifier| modifier.is_met_by(face, includes));
            rewrites::reroll_several(dice, reroll, &rerolled, !starts_modifier(last.rest))
        });
        let fault = fixes.fold(fault, Diagnostic::fix);
        Err(match fault.fixes() {
            [] => fault.fix("cover several faces with one condition, as in `ro<=2`, or list those that stay: `d{2,3}`"),
            _ => fault,
        })
    }

    /// The fault when the modifier just taken, since `from`, is of a kind that `dice` already had.
    pub fn repeated_modifier(&self, from: usize, dice: &Dice, earlier_keep: Option<(Keep, Expr)>) -> Diagnostic {
        let fault = self.fault(from, "dice take each kind of modifier only once");
        let (Some(earlier), Some(later)) = (earlier_keep, dice.keep.clone()) else {
            return fault.fix("keep one of them; a condition such as `>=5` covers several faces");
        };
        let is_whole_roll = !starts_modifier(self.touching()) && dice.trim.is_none();
        fault.fix(match rewrites::keep_in_turn(dice, &[earlier, later]).filter(|_| is_whole_roll) {
            Some(advice) => format!("to keep dice from the middle, {advice}"),
            None => "to keep dice from the middle, drop from both ends, as in `3d20dh1dl1`".into(),
        })
    }

    /// Refuses whatever touches the last modifier and is none, other than an `x` that multiplies.
    pub fn refuse_other_suffix(&mut self, start: usize, dice: &Dice) -> Result<()> {
        let (roll, rest) = (self.text_from(start), self.touching());
        if let Some((limit, rest)) = rest.strip_prefix('{').and_then(|rest| rest.split_once('}'))
            && dice.explode.is_some()
        {
            self.leave(rest);
            let fault = self.fault(start, "an explosion takes no limit");
            let limit = limit.trim().parse().ok().filter(|_| !starts_modifier(rest));
            let limited = limit.and_then(|limit| rewrites::explode_at_most(dice, limit));
            return Err(fault.fix(limited.unwrap_or_else(|| rewrites::explode_once(dice, "", limit.is_some()))));
        }
        let has_operand = |rest: &str| rest.trim_start_matches(is_blank).starts_with(|c| continues_name(c) || c == '(');
        if !rest.starts_with(continues_name) || after_times(rest).is_some_and(has_operand) {
            return Ok(());
        }
        let (suffix, modifier) = (leading(rest, |c| continues_name(c) || SIGNS.contains(&c)), Foreign::read(rest));
        let later = &suffix[(rest.len() - modifier.rest.len()).min(suffix.len())..];
        let other_fixes = self.fixes_for_spaced_modifiers(dice, start..self.at);
        self.at += suffix.len();
        let unknown = self.fault(start, format!("`{suffix}` is not a dice modifier"));
        let with = |letters: &str, includes| format!("{roll}{letters}{}{later}", modifier.condition(includes));
        Err(match modifier.letters.as_str() {
            "r" => {
                let [once, repeatedly] = if suffix.len() == 1 { ["ro1", "rr1"] } else { ["ro", "rr"] };
                self.fault(start, "`r` rerolls once in some dice rollers and again and again in others")
                    .fix(format!("to reroll once, as Foundry does, write `{}`", with(once, false)))
                    .fix(format!(
                        "to reroll until it comes up otherwise, as Roll20 does, write `{}`",
                        with(repeatedly, true)
                    ))
            }
            "d" => {
                let dropped = modifier.number.unwrap_or(1);
                let drops_all = literal(&dice.count).is_some_and(|count| count <= dropped);
                let to_drop =
                    (!drops_all || dropped < 2).then(|| format!("to drop the lowest, write `{}`", with("dl", true)));
                let to_count =
                    (dropped > 1).then(|| format!("to roll for the number of dice, write `({roll}){suffix}`"));
                to_drop.into_iter().chain(to_count).fold(unknown, Diagnostic::fix)
            }
            "xo" | "o" if (modifier.letters == "o") == dice.explode.is_some() => {
                let is_whole_roll = later.is_empty() && !starts_modifier(self.touching());
                unknown.fix(rewrites::explode_once(dice, &modifier.condition(false), is_whole_roll))
            }
            "x" | "e" => unknown.fix(format!("to explode, write `{}`", with("!", false))),
            _ if !other_fixes.is_empty() => other_fixes.into_iter().fold(unknown, Diagnostic::fix),
            _ => unknown
                .fix("the modifiers are `ro`, `rr`, `!`, `!!`, `!p`, `min`, `max`, `kh`, `kl`, `dh`, `dl` and `cs`"),
        })
    }

    /// The fault when dice are kept and explode into extra dice, or are kept before they explode.
    pub fn kept_and_exploded(&self, start: usize, dice: &Dice, compounded: &str, keeps_first: bool) -> Diagnostic {
        let mut fault = self.fault(start, "dice rollers disagree on how to keep or drop dice that explode");
        let Some(keep) = &dice.keep else { return fault };
        if keeps_first {
            fault = match rewrites::keep_and_then_explode(dice, keep) {
                Some(advice) => fault.fix(format!("to keep first, and explode only the dice that are kept, {advice}")),
                None => fault.note("no modifier keeps first, and then explodes only the dice that are kept"),
            };
        }
        let purpose = "to add each explosion into its own die before any are kept";
        fault = fault.fix(
            match rewrites::keep_in_turn(dice, &Vec::from_iter([keep].into_iter().chain(&dice.trim).cloned())) {
                _ if matches!(dice.explode, Some((Explosion::Extra | Explosion::Compound, _))) => {
                    format!("{purpose}, write `{compounded}`")
                }
                Some(advice) => format!("{purpose}, {advice}"),
                None => {
                    format!("{purpose}, choose among totals, as in `highest(1, times(2, {}))`", rewrites::one_die(dice))
                }
            },
        );
        let has_extra_dice = !matches!(dice.explode, Some((Explosion::Compound, _)));
        match rewrites::keep_among_extra_dice(dice, keep).filter(|_| has_extra_dice) {
            Some(advice) => fault.fix(format!("to choose among all the dice, the extra ones too, {advice}")),
            None => fault,
        }
    }

    /// The fixes for a chat bot's modifiers that come next, as in `10d10 t6 f1`. `dice` were written at `bytes`.
    pub fn fixes_for_spaced_modifiers(&self, dice: &Dice, bytes: std::ops::Range<usize>) -> Vec<String> {
        let run = run_of(self.ahead(), &["t", "f", "e", "ie", "k", "kh", "kl"], true);
        let find = |letters: &[&str]| run.iter().find(|modifier| letters.contains(&modifier.letters.as_str()));
        let (explode, keep) = (find(&["e", "ie"]), find(&["k", "kh", "kl"]));
        let [target, failure] = ["t", "f"].map(|letter| find(&[letter]).and_then(|modifier| modifier.number));
        if explode.is_none() && target.is_none() && failure.is_none() {
            return Vec::new();
        }
        let (written, mut fixes) = (&self.text()[bytes.clone()], Vec::new());
        let from = explode.and_then(|explode| explode.number).map(|face| format!(">={face}")).unwrap_or_default();
        let marks = if keep.is_some() { "!!" } else { "!" };
        let exploded = explode.map(|_| format!("{marks}{from}"));
        let kept = keep.map(|keep| format!("{}{}", keep.letters, keep.number.unwrap_or(1)));
        let roll: String = [written.to_owned()].into_iter().chain(exploded).chain(kept).collect();
        let is_unmodified = explode.is_none() && keep.is_none();
        let is_one = is_unmodified && is_one_die(dice) || keep.is_some_and(|keep| keep.number.unwrap_or(1) == 1);
        let count = |sign: &str, face| match is_one {
            true => format!("({roll} {sign} {face})"),
            false => format!("{roll}cs{sign}{face}"),
        };
        fixes.push(match (target, failure) {
            (Some(target), Some(failure)) => {
                format!(
                    "to count successes less failures, write `each({roll}, (die >= {target}) - (die <= {failure}))`"
                )
            }
            (Some(face), None) => format!("to count the dice that show {face} or more, write `{}`", count(">=", face)),
            (None, Some(face)) => format!("to count the dice that show {face} or less, write `{}`", count("<=", face)),
            (None, None) => format!("to explode with no limit, write `{roll}`"),
        });
        if let Some(target) = target.filter(|_| bytes.end < self.at && is_unmodified) {
            fixes.push(format!("to test the total, write `{} >= {target}`", self.text_from(bytes.start)));
        }
        if explode.is_some_and(|explode| explode.letters == "e") {
            fixes.push(rewrites::explode_once(dice, &from, run.len() == 1));
        }
        fixes
    }

    /// The fix for Roll20's count of successes in a group that comes next: `{3d20+5}>21` or `{2d6, d12}>7`.
    pub fn fix_for_group(&self) -> Option<String> {
        let (inside, rest) = self.ahead().strip_prefix('{')?.split_once('}')?;
        let condition = Foreign::read(rest);
        let sign = match condition.sign {
            "<" | "<=" => "<=",
            ">" | ">=" => ">=",
            "=" => "==",
            _ => return None,
        };
        let target = condition.number.filter(|_| condition.letters.is_empty() && !starts_modifier(condition.rest))?;
        let rolls: Vec<_> = inside.split(',').map(str::trim).collect();
        let [only] = rolls[..] else {
            let tests: Vec<_> = rolls.iter().map(|roll| format!("({roll} {sign} {target})")).collect();
            return Some(format!("to count the rolls that succeed, as Roll20 does, write `{}`", tests.join(" + ")));
        };
        let count = leading(only, |c| c.is_ascii_digit());
        let each = &only[count.len()..];
        let sides = leading(after(each, "d")?, |c| c.is_ascii_digit());
        let (die, bonus) = each.split_at(1 + sides.len());
        let bonus = bonus.replace(' ', "").replace('+', " + ").replace('-', " - ");
        let count = if count.is_empty() { "1" } else { count };
        let advice = format!("`times({count}, {die}{bonus} {sign} {target})`");
        (!starts_modifier(&bonus)).then(|| format!("to count the dice that succeed, as Roll20 does, write {advice}"))
    }

    /// The fault when `<` or `>` was just taken as the start of a modifier's condition, after `dice`.
    pub fn strict_condition(&mut self, start: usize, dice: &str, sign: &str) -> Diagnostic {
        let Ok(face) = self.face(start) else {
            let fix = format!("to test each die, write `{dice}{sign}=` and a number or bracketed expression");
            return self.fault(start, format!("`{sign}` cannot touch a modifier")).fix(fix);
        };
        let (written, step) = (face.span.text(), if sign == "<" { -1 } else { 1 });
        let next = literal(&face)
            .map_or_else(|| format!("({written} {step:+})"), |number| number.saturating_add(step).to_string());
        let fault =
            self.fault(start, format!("`{sign}{written}` includes {written} in some dice rollers and not in others"));
        let leave_out = format!("to leave it out, as Foundry does, write `{dice}{sign}={next}`");
        match dice.to_ascii_lowercase().strip_suffix("cs") {
            Some(roll) => {
                fault.fix(format!("to include it, write `{dice}{sign}={written}`")).fix(leave_out).fix(format!(
                    "in Roll20, `cs` only colours the roll and counts nothing: for that, write `{}`",
                    &dice[..roll.len()]
                ))
            }
            None => fault.fix(format!("to include it, as Roll20 does, write `{dice}{sign}={written}`")).fix(leave_out),
        }
    }

    /// Refuses `(2d6)!`, whose `roll` was just taken.
    pub fn refuse_exploding_total(&mut self, start: usize, roll: &Expr) -> Result<()> {
        let marks = leading(self.touching(), |c| c == '!');
        if marks.is_empty() || self.touching()[marks.len()..].starts_with('=') || !has_dice(roll) {
            return Ok(());
        }
        self.at += marks.len();
        let each = match &roll.kind {
            ExprKind::Dice(dice) if dice.explode.is_none() && dice.keep.is_none() => format!("`{}{marks}`", bare(roll)),
            _ => "`!` directly after the dice, as in `3d6! + 1`".into(),
        };
        Err(self
            .fault(start, "only dice can explode, not a total in brackets")
            .fix(format!("to explode each die, write {each}"))
            .fix(rewrites::explode_total(bare(roll))))
    }
}
