//! The chat of Roll20 and Foundry: commands, inline rolls, references to a sheet, groups, and successes less failures.

use super::{Advice, bracketed, plain_dice, split};
use crate::syntax::characters::{after, continues_name, leading};

const COMMANDS: [&str; 9] = ["/r", "/roll", "/gr", "/gmr", "/gmroll", "/br", "/blindroll", "/sr", "/selfroll"];

pub(super) fn advice(text: &str) -> Option<Advice> {
    let mut translator = Translator { is_chat: false, is_foreign: false, has_names: false };
    let written = translator.text(text).filter(|_| translator.is_foreign)?;
    let notes = translator.has_names.then_some("what came from a sheet or a query is a name here, and needs a value");
    Some(Advice {
        cause: "this is the notation of Roll20 or Foundry",
        fixes: vec![format!("write `{}`", written.trim())],
        notes: notes.into_iter().collect(),
    })
}

struct Translator {
    /// Whether a command or inline roll has shown that even what would parse here has the chat's meaning.
    is_chat: bool,
    is_foreign: bool,
    has_names: bool,
}

impl Translator {
    fn text(&mut self, mut rest: &str) -> Option<String> {
        let mut written = String::new();
        if let Some((_, roll)) = rest.split_once(' ').filter(|(command, _)| COMMANDS.contains(command)) {
            (self.is_chat, self.is_foreign, rest) = (true, true, roll.split('#').next()?);
        }
        while let Some(first) = rest.chars().next() {
            let (piece, later) = match first {
                '[' if rest.starts_with("[[") => {
                    let (inside, later) = bracketed(rest)?;
                    (self.is_chat, self.is_foreign) = (true, true);
                    let roll = self.text(bracketed(inside)?.0.trim())?;
                    let stands_alone = (written.is_empty() || written.ends_with('(')) && ["", ")"].contains(&later);
                    (if stands_alone { roll } else { format!("({roll})") }, later)
                }
                '[' if self.is_chat => (String::new(), bracketed(rest)?.1),
                '@' | '?' if rest[1..].starts_with('{') || first == '@' => self.reference(rest)?,
                '{' => self.group(rest)?,
                // Roll20 counts successes, with `>` and `<` including the number. Only for plain dice is that followed.
                '<' | '>' | '=' if self.is_chat => return None,
                _ if continues_name(first) => self.word(rest)?,
                _ => (first.into(), &rest[first.len_utf8()..]),
            };
            written += &piece;
            rest = later;
        }
        Some(written)
    }

    /// `@{strength}`, `?{Bonus|0}` or `@abilities.str.mod`, as a name.
    fn reference<'a>(&mut self, text: &'a str) -> Option<(String, &'a str)> {
        let path = leading(&text[1..], |c| continues_name(c) || c == '.');
        let (inside, rest) = if path.is_empty() { bracketed(&text[1..])? } else { (path, &text[1 + path.len()..]) };
        let name = if text.starts_with('?') { inside.split('|').next()? } else { inside };
        let words: Vec<_> = name.split(|c| !continues_name(c)).filter(|word| !word.is_empty()).collect();
        let name = Some(words.join("_").to_lowercase()).filter(|name| !name.is_empty())?;
        (self.is_foreign, self.has_names) = (true, true);
        Some((if rest.starts_with(['d', 'D']) { format!("({name})") } else { name }, rest))
    }

    /// `{d6, d8}kh1`, which chooses among totals, or `{2d6 + 2d8}kh3`, which chooses among dice.
    fn group<'a>(&mut self, text: &'a str) -> Option<(String, &'a str)> {
        let (inside, rest) = bracketed(text)?;
        let (letters, digits, rest) = modifier(rest);
        (!rest.starts_with(|c| continues_name(c) || "<>=".contains(c))).then_some(())?;
        let rolls: Vec<_> = split(inside, ",").into_iter().map(|roll| self.text(roll)).collect::<Option<_>>()?;
        let (count, members) = match &rolls[..] {
            [only] => {
                let dice = split(only, "+");
                (dice.iter().map(|dice| Some(plain_dice(dice)?.0)).sum::<Option<i64>>()?, dice.join(", "))
            }
            _ => {
                let is_one_value =
                    |roll: &str| plain_dice(roll).is_some_and(|(count, _)| count == 1) || roll.parse::<i64>().is_ok();
                let total = |roll: &String| if is_one_value(roll) { roll.clone() } else { format!("times(1, {roll})") };
                (rolls.len() as i64, Vec::from_iter(rolls.iter().map(total)).join(", "))
            }
        };
        let number = if digits.is_empty() { 1 } else { digits.parse().ok()? };
        let (is_highest, kept) = match letters {
            "k" | "kh" => (true, number),
            "kl" => (false, number),
            "d" | "dl" => (true, (count - number).max(0)),
            "dh" => (false, (count - number).max(0)),
            _ => return None,
        };
        self.is_foreign = true;
        let [one, several] = if is_highest { ["max", "highest"] } else { ["min", "lowest"] };
        let is_among_totals = kept == 1 && rolls.len() > 1;
        Some((
            if is_among_totals {
                format!("{one}({})", rolls.join(", "))
            } else {
                format!("{several}({kept}, pool({members}))")
            },
            rest,
        ))
    }

    /// A name, a number, or dice with whatever touches them.
    fn word<'a>(&mut self, text: &'a str) -> Option<(String, &'a str)> {
        let count = leading(text, |c| c.is_ascii_digit());
        let sides = after(&text[count.len()..], "d").map(|rest| leading(rest, |c| c.is_ascii_digit()));
        let Some(sides) = sides.filter(|sides| !sides.is_empty()) else {
            let word = leading(text, continues_name);
            let listed = Some(&text[word.len()..]).filter(|rest| word.ends_with('d') && rest.starts_with('{'));
            let rest = listed.and_then(bracketed).map_or(&text[word.len()..], |(_, rest)| rest);
            return Some((text[..text.len() - rest.len()].into(), rest));
        };
        let (dice, rest) = text.split_at(count.len() + 1 + sides.len());
        let (suffix, rest) = rest.split_at(leading(rest, |c| continues_name(c) || "!<>=".contains(c)).len());
        let is_one = plain_dice(dice)?.0 == 1;
        let tests = tests(suffix).unwrap_or_default();
        let written = match &tests[..] {
            [("" | "cs", success), ("f" | "df", failure)] => {
                format!("each({dice}, (die {success}) - (die {failure}))")
            }
            [("", success)] if self.is_chat && is_one => format!("({dice} {success})"),
            [("", success)] if self.is_chat => format!("{dice}cs{}", success.replace("==", "").replace(' ', "")),
            // Foundry's explosion, which would multiply here.
            [("x", face)] if self.is_chat => format!("{dice}!{}", face.replace("==", "").replace(' ', "")),
            _ if ["s", "sa", "sd"].contains(&suffix) => dice.into(),
            _ if suffix == "mt" => format!("count(each(sets({dice}), die >= 2), 1)"),
            _ if suffix == "even" => format!("each({dice}, die % 2 == 0)"),
            _ if suffix == "odd" => format!("each({dice}, die % 2 == 1)"),
            _ if self.is_chat && changes_meaning(suffix) => return None,
            _ => return Some((format!("{dice}{suffix}"), rest)),
        };
        self.is_foreign = true;
        Some((written, rest))
    }
}

/// The letters and digits that `text` starts with, and the rest.
fn modifier(text: &str) -> (&str, &str, &str) {
    let letters = leading(text, |c| c.is_ascii_alphabetic());
    let digits = leading(&text[letters.len()..], |c| c.is_ascii_digit());
    (letters, digits, &text[letters.len() + digits.len()..])
}

/// The letters of each modifier in a run such as `>8f1`, and its condition as a comparison, such as `>= 8`.
fn tests(mut suffix: &str) -> Option<Vec<(&str, String)>> {
    let mut tests = Vec::new();
    while !suffix.is_empty() {
        let letters = leading(suffix, |c| c.is_ascii_alphabetic());
        let sign = leading(&suffix[letters.len()..], |c| "<>=".contains(c));
        let ("", digits, rest) = modifier(&suffix[letters.len() + sign.len()..]) else { return None };
        let face: i64 = digits.parse::<u32>().ok()?.into();
        // Roll20, whose modifiers these are, includes the number. Foundry does not.
        let step = i64::from(!["", "f"].contains(&letters));
        let test = match sign {
            ">" => format!(">= {}", face + step),
            "<" => format!("<= {}", face - step),
            "" | "=" => format!("== {face}"),
            _ => format!("{sign} {face}"),
        };
        tests.push((letters, test));
        suffix = rest;
    }
    Some(tests)
}

/// Whether modifiers that the chat reads one way would run here, and be read another.
fn changes_meaning(suffix: &str) -> bool {
    let counts = |(at, _): (usize, &str)| suffix[..at].ends_with(|c: char| c.is_ascii_digit());
    suffix.match_indices(['<', '>', '=']).any(counts)
        || suffix.contains('x') && !suffix.contains("max") && !suffix.ends_with('x') && !suffix.contains("xo")
}
