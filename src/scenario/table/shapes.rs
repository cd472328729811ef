//! What a cell that is no number seems to hold, so that a message can say how to have it read.

use super::numbers::{NumberStyle, is_digits};
use crate::syntax::{dice_for_range, is_minus};

pub(super) enum Shape<'t> {
    /// `2-12`, `1-4 x 10`
    Range,
    /// `10 gp`, `1d6 x 1000gp`
    Unit(&'t str),
    /// The figure in `13 (hide)` or `1d6 or by weapon`.
    Remark(&'t str),
    /// `13 (3d8)`, `5 [14]`, `1d6 or 1d8`, `18/76`
    Two(&'t str, &'t str),
    Dash,
    /// `4+1`, `1-1`, `3*`
    HitDice,
}

impl<'t> Shape<'t> {
    pub fn of(text: &'t str, style: NumberStyle) -> Option<Self> {
        let is_figure = |text: &str| style.plain_number(text).is_some() || style.is_plain_dice(text) || is_range(text);
        let pair = [" or ", " to ", "(", "[", "/"].into_iter().find_map(|join| {
            let (first, last) =
                (text.split_once(join)?.0.trim(), text.rsplit_once(join)?.1.trim_end_matches([')', ']']).trim());
            is_figure(first).then_some(if is_figure(last) { Self::Two(first, last) } else { Self::Remark(first) })
        });
        let figure = text.trim_end_matches(|c: char| c.is_alphabetic() || ".'’".contains(c));
        let dice = text.split(|c| c == '+' || c == '*' || is_minus(c));
        match text {
            _ if text.chars().all(is_minus) => Some(Self::Dash),
            _ if is_range(text) => Some(Self::Range),
            _ if pair.is_some() => pair,
            _ if figure != text && is_figure(figure.trim()) => {
                Some(Self::Unit(text[figure.len()..].trim_end_matches('.')))
            }
            _ => dice.map(str::trim).all(|part| part.is_empty() || is_digits(part)).then_some(Self::HitDice),
        }
    }
}

pub(super) fn is_range(text: &str) -> bool {
    dice_for_range(text.split(['x', '×']).next().unwrap_or(text).trim()).is_some()
}
