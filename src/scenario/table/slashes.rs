//! Slashes in entries. Books print `1/1d4` for two attacks and `18/76` for two figures, so only a plain fraction divides.

use num_rational::Rational64;

use super::{
    entry::{Content, content, has_die},
    fractions::{Fractions, is_proper},
    numbers::NumberStyle,
};
use crate::{
    diagnostic::{Diagnostic, Excerpt},
    syntax::{dice_for_range, is_blank, parse_expression},
};

/// Whether an entry that reads as a number or dice has a slash that may not mean division.
///
/// Between two numbers alone, the column decides. Otherwise a slash does divide in a fraction below 1 in lowest terms,
/// in `//`, and within a call such as `ceil(d6/2)`.
pub(super) fn is_ambiguous(text: &str, style: NumberStyle) -> bool {
    if !text.contains('/') {
        return false;
    }
    if let Some(needed) = Fractions::needed_for(text) {
        return needed > style.fractions;
    }
    let mut calls = Vec::new();
    text.char_indices().any(|(at, c)| {
        let before = &text[..at];
        match c {
            '(' => calls.push(before.trim_end().chars().rev().take_while(|c| c.is_alphabetic()).count() > 1),
            ')' => drop(calls.pop()),
            _ => {}
        }
        c == '/' && !calls.contains(&true) && !divides(before, &text[at + 1..])
    })
}

fn divides(before: &str, after: &str) -> bool {
    let is_digit = |c: char| c.is_ascii_digit();
    let (lead, trail) = (before.trim_end_matches(is_digit), after.trim_start_matches(is_digit));
    let (above, below) = (&before[lead.len()..], &after[..after.len() - trail.len()]);
    // In `1d6+1/2` the 1 may be the first attack's bonus.
    let stands_apart = (lead.ends_with(|c| is_blank(c) || "x×*(".contains(c)) || !lead.contains(char::is_alphanumeric))
        && !trail.starts_with(['d', 'D', '.', '/']);
    let is_fraction = stands_apart
        && above.parse().ok().zip(below.parse().ok()).is_some_and(|(above, below)| is_proper(above, below));
    is_fraction || before.ends_with('/') || after.starts_with('/')
}

/// `fault` with each meaning of an entry, if its slashes separate numbers or dice.
pub(super) fn explain(fault: &Diagnostic, text: &str, style: NumberStyle) -> Option<Diagnostic> {
    let parts: Vec<_> = text.split('/').map(|part| part.trim_matches(is_blank)).collect();
    let span = Excerpt::whole("", text).span().clone();
    let contents: Vec<_> = parts.iter().map(|part| content(part, &span, style)).collect();
    let is_figure = |(part, content): (&&str, &Content)| {
        matches!(content, Content::Number(_) | Content::Dice(_)) || dice_for_range(part).is_some()
    };
    let are_figures = parts.len() > 1 && parts.iter().zip(&contents).all(is_figure);
    let with_sign = |sign: &str| text.split("//").map(|part| part.replace('/', sign)).collect::<Vec<_>>().join("//");
    let has_dice = has_die(text) && parse_expression(&Excerpt::whole("", &with_sign("÷"))).is_ok();
    if !is_ambiguous(text, style) || !(are_figures || has_dice) {
        return None;
    }

    let mut fault =
        fault.clone().note(format!("in a table, `{text}` could be several attacks, several figures or a division"));
    let numbers: Option<Vec<_>> = contents
        .iter()
        .map(|content| if let Content::Number(number) = content { Some(*number) } else { None })
        .collect();
    let whole_sum = |numbers: &Vec<Rational64>| {
        numbers.iter().try_fold(0_i64, |sum, number| sum.checked_add(*number.numer()).filter(|_| number.is_integer()))
    };
    if let Some(range) = parts.iter().find(|part| dice_for_range(part).is_some()) {
        let dice = dice_for_range(range).unwrap_or_default();
        fault = fault.fix(format!("for the total of the attacks, join their dice with `+`; {range} is {dice}"));
    } else if let Some(sum) = numbers.as_ref().and_then(whole_sum) {
        fault = fault.fix(format!("for the total of the attacks, write `{sum}`"));
    } else if has_dice && are_figures {
        fault = fault.fix(format!("for the total of the attacks, write `{}`", parts.join(" + ")));
    }
    fault = fault.fix("for attacks or figures that count apart, give each a column of its own");
    let spaced = |sign: &str| with_sign(&format!(" {sign} ")).split_whitespace().collect::<Vec<_>>().join(" ");
    Some(match style.number(&parts.join("/")) {
        Some(number) => match unambiguous(number) {
            // It would be in doubt again.
            spelling if Fractions::needed_for(&spelling).is_some() => fault,
            spelling => fault.fix(format!("for one number, write `{spelling}`")),
        },
        None if has_dice && parts.len() == 2 => {
            fault.fix(format!("to divide, write `{}`, which rounds down, or `{}`", spaced("//"), spaced("÷")))
        }
        None if has_dice => fault.fix("to divide, write `//`, which rounds down, or `÷`"),
        None => fault,
    })
}

/// A short decimal, or else a whole number and a fraction in lowest terms.
fn unambiguous(number: Rational64) -> String {
    let (sign, size) = if *number.numer() < 0 { ("-", -number) } else { ("", number) };
    let (whole, fraction) = (size.to_integer(), size.fract());
    match (whole, fraction * 100) {
        (_, hundredths) if hundredths.is_integer() => {
            format!("{sign}{whole}.{:02}", hundredths.to_integer()).trim_end_matches('0').trim_end_matches('.').into()
        }
        (0, _) => format!("{sign}{fraction}"),
        _ => format!("{sign}{whole} {fraction}"),
    }
}

impl NumberStyle {
    /// The number that `text` is, unless its slash may not mean division.
    pub fn plain_number(self, text: &str) -> Option<Rational64> {
        self.number(text).filter(|_| !is_ambiguous(text, self))
    }

    /// Whether `text` is dice, with no such slash.
    pub fn is_plain_dice(self, text: &str) -> bool {
        has_die(text)
            && !is_ambiguous(text, self)
            && matches!(content(text, Excerpt::whole("", text).span(), self), Content::Dice(_))
    }
}
