//! Values as old books print them, which would otherwise be taken for arithmetic.

use super::characters::{is_blank, is_minus, leading, starts_with_digit};
use crate::diagnostic::{Diagnostic, Result, Span};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Portion {
    /// All of a value.
    Whole,
    /// An argument or branch, where arithmetic is likelier.
    Part,
}

/// Longer than anything that a book prints.
const LONGEST: usize = 100;

pub(super) fn refuse(text: &str, span: &Span, portion: Portion) -> Result<()> {
    if text.len() > LONGEST {
        return Ok(());
    }
    let (printed, extra) = text.split_at(text.find(['+', 'x', '×']).unwrap_or(text.len()));
    let extra_is_plain = extra.is_empty() || number(extra.trim_start_matches(['+', 'x', '×', ' '])).is_some();
    if let Some((low, high)) = range(printed.trim_end()).filter(|_| extra_is_plain) {
        if let Some(fault) = range_fault(printed.trim_end(), span) {
            return Err(fault);
        }
        if portion == Portion::Whole && extra.is_empty() {
            let fault =
                Diagnostic::syntax(span, format!("`{text}` looks like hit dice, which do not say what to roll"));
            return Err(fault.fix(format!("write the dice, such as `{low}d8 - {high}`")).fix(to_subtract(low, high)));
        }
    }
    if is_attack_routine(text, portion) {
        let joined = |sign: &str| text.split('/').map(str::trim).collect::<Vec<_>>().join(sign);
        let sum = joined(" + ");
        return Err(Diagnostic::syntax(span, format!("`{text}` looks like several attacks, not a division"))
            .fix(format!("for their total, write `{sum}`; in a fight, define `attacks(c)` and use `attack_number`"))
            .fix(format!("to divide, write `{}`", joined(" ÷ "))));
    }
    Ok(())
}

/// Refuses a range such as the last of `d20 == 19-20`, which is written closer than the operators around it.
pub(super) fn refuse_inner_range(before: &str, rest: &str, span: impl Fn(usize) -> Span) -> Result<()> {
    let printed = leading(rest, |c| c.is_ascii_digit() || is_minus(c));
    let Some((low, high)) = range(printed) else { return Ok(()) };
    let after = &rest[printed.len()..];
    let (before, after) = (before.trim_end_matches('('), after.trim_start_matches(')'));
    let is_spaced = before.ends_with(is_blank) || after.starts_with(|c| is_blank(c) || c == 'x' || c == '×');
    let stands_apart = (before.is_empty() || before.ends_with(|c| is_blank(c) || c == '='))
        && (after.is_empty() || after.starts_with(|c| is_blank(c) || ",]x×".contains(c)));
    match range_fault(printed, &span(printed.len())).filter(|_| is_spaced && stands_apart) {
        Some(fault) => Err(fault.fix(format!("to test for it, write `x in {low}..{high}`"))),
        None => Ok(()),
    }
}

/// Refuses an attribute's value such as `4+1`, which is four dice and one point rather than 5.
pub fn refuse_hit_dice(span: &Span) -> Result<()> {
    let parts = span.text().split_once('+').and_then(|(dice, bonus)| number(dice).zip(number(bonus)));
    let Some((dice, bonus)) = parts else { return Ok(()) };
    Err(Diagnostic::syntax(span, format!("`{dice}+{bonus}` looks like hit dice, which are not one number"))
        .fix(format!("give the number of dice, `{dice}`, and the hit points as a roll, such as `{dice}d8 + {bonus}`"))
        .fix(format!("to add, leave spaces: `{dice} + {bonus}`")))
}

fn range_fault(printed: &str, span: &Span) -> Option<Diagnostic> {
    let ((low, high), dice) = range(printed).zip(dice_for_range(printed))?;
    let fault = Diagnostic::syntax(span, format!("`{printed}` looks like a range, which does not say what to roll"));
    Some(fault.fix(format!("for {low} to {high}, write {dice}")).fix(to_subtract(low, high)))
}

fn to_subtract(low: u32, high: u32) -> String {
    format!("to subtract, leave spaces: `{low} - {high}`")
}

/// The dice that a range such as `2-12` may stand for, ready for a sentence.
pub fn dice_for_range(text: &str) -> Option<String> {
    let (low, high) = range(text).filter(|(low, high)| low < high)?;
    let sides = u64::from(high - low) + 1;
    Some(match low {
        0 => format!("`d{sides} - 1`"),
        1 => format!("`d{sides}`"),
        _ if high % low == 0 => format!("`{low}d{}` or, for even chances, `d{sides} + {}`", high / low, low - 1),
        _ => format!("`d{sides} + {}`", low - 1),
    })
}

/// The ends of `1-6` or `1 – 6`. A spaced hyphen is a subtraction.
pub(super) fn range(text: &str) -> Option<(u32, u32)> {
    let (low, high) = text.split_once(" – ").or_else(|| text.split_once(is_minus))?;
    Some((number(low)?, number(high)?))
}

fn number(text: &str) -> Option<u32> {
    text.parse().ok().filter(|_| !text.starts_with('+'))
}

/// Whether `text` is like `1d3/1d3/1d6` or `1-3/1-3`.
fn is_attack_routine(text: &str, portion: Portion) -> bool {
    let attacks: Vec<_> = text.split('/').map(|attack| attack.trim_matches(is_blank)).collect();
    let is_roll = |attack: &str| {
        let dice = attack.split_once(|c| c == '+' || is_minus(c)).filter(|(_, bonus)| number(bonus).is_some());
        let (count, sides) = dice.map_or(attack, |(dice, _)| dice).split_once(['d', 'D']).unwrap_or_default();
        let counted = number(count).is_some() || count.is_empty() && (portion == Portion::Whole || attacks.len() > 2);
        counted && number(sides).is_some() || range(attack).is_some_and(|(low, high)| low < high)
    };
    match attacks[..] {
        [] | [_] => false,
        [first, second] => {
            let are_counted = [first, second].into_iter().all(starts_with_digit) && portion == Portion::Whole;
            is_roll(first) && is_roll(second) && (are_counted || !text.contains(is_blank))
        }
        [.., last] => {
            let rolls = attacks.iter().filter(|attack| is_roll(attack)).count();
            attacks.iter().all(|attack| is_roll(attack) || number(attack).is_some()) && (rolls > 1 || is_roll(last))
        }
    }
}
