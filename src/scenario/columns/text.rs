//! The text of a cell, in one spelling, and the places at which it can be cut.

use crate::{
    scenario::table::has_die,
    syntax::{Word, is_blank, is_minus},
};

/// Longer than any figure, routine or ability that a book prints.
pub(super) const LONGEST: usize = 300;

/// Lower case, with single spaces, one kind of dash, `x` for times, `1/2` for a half, and no footnote marks.
pub(super) fn plain(text: &str) -> String {
    let mut plain = String::new();
    for (at, c) in text.char_indices() {
        let multiplies = || {
            let rest = text[at + 1..].trim_start();
            // It is spaced alike on both sides, and has a figure after it.
            plain.ends_with(' ') == text[at + 1..].starts_with(is_blank)
                && rest.strip_prefix(['d', 'D']).unwrap_or(rest).starts_with(|c: char| c.is_ascii_digit())
        };
        let fractions =
            [('½', "1/2"), ('⅓', "1/3"), ('⅔', "2/3"), ('¼', "1/4"), ('¾', "3/4"), ('⅙', "1/6"), ('⅛', "1/8")];
        match c {
            '*' if multiplies() => plain.push('*'),
            '*' | '†' | '‡' => {}
            '\\' if text[at + 1..].starts_with('*') => {}
            '×' => plain.push('x'),
            '⁄' => plain.push('/'),
            _ if is_minus(c) => plain.push('-'),
            _ if is_blank(c) || c == ':' => plain.push(' '),
            _ => match fractions.iter().find(|(sign, _)| *sign == c) {
                Some((_, fraction)) => plain.extend([" ", fraction]),
                None => plain.extend(c.to_lowercase()),
            },
        }
    }
    plain.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether a cell is empty, or has only the dash that books print for nothing.
pub(super) fn is_nothing(text: &str) -> bool {
    text.chars().all(is_minus)
}

pub(super) fn has_digit(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
}

/// The whole number that `text` starts with, and the rest.
pub(super) fn leading_number(text: &str) -> Option<(u32, &str)> {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    Some((text[..text.len() - rest.len()].parse().ok()?, rest))
}

/// The ends of the rising range that plain `text` starts with, as in `2-12` or `2 to 12`, and the rest.
pub(super) fn leading_range(text: &str) -> Option<(u32, u32, &str)> {
    let (low, rest) = leading_number(text)?;
    let rest = rest.trim_start();
    let (high, rest) = leading_number(rest.strip_prefix('-').or_else(|| rest.strip_prefix("to"))?.trim_start())?;
    (low < high && !rest.starts_with('d')).then_some((low, high, rest))
}

/// Whether plain `text` has dice or a range anywhere.
pub(super) fn has_roll(text: &str) -> bool {
    has_die(text) || text.char_indices().take(LONGEST).any(|(at, _)| leading_range(&text[at..]).is_some())
}

/// The parts of `text` between any of `separators`, outside brackets. None is empty.
pub(super) fn split<'t>(text: &'t str, separators: &[&str]) -> Vec<&'t str> {
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0_usize);
    for (at, c) in text.char_indices() {
        match c {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth = depth.saturating_sub(1),
            _ if depth > 0 || at < start => {}
            _ => {
                if let Some(separator) = separators.iter().find(|separator| text[at..].starts_with(**separator)) {
                    parts.push(&text[start..at]);
                    start = at + separator.len();
                }
            }
        }
    }
    parts.into_iter().chain([&text[start..]]).map(str::trim).filter(|part| !part.is_empty()).collect()
}

/// What is before, within and after the first round brackets.
pub(super) fn bracketed(text: &str) -> Option<[&str; 3]> {
    let (before, rest) = text.split_once('(')?;
    let mut depth = 1;
    let close = rest.find(|c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth == 0
    })?;
    Some([before, &rest[..close], &rest[close + 1..]].map(str::trim))
}

/// The items of a cell such as `Poison (4), Flight`.
pub fn list_items(text: &str) -> Vec<&str> {
    split(text, &[",", ";", "\n", "|"])
}

/// An item of a list without its argument or explanation.
pub fn ability_name(item: &str) -> Word {
    const LONGEST_NAME: usize = 40;
    let name = item.split(['(', ':']).next().filter(|name| name.contains(char::is_alphabetic)).unwrap_or(item);
    let is_figure = |word: &str| word.chars().all(|c| c.is_ascii_digit() || "+-%".contains(c));
    let name = name.trim_end_matches([' ', '.']);
    let name = name.rsplit_once(' ').filter(|(_, last)| is_figure(last)).map_or(name, |(name, _)| name);
    Word::new(&String::from_iter(if name.is_empty() { item } else { name }.chars().take(LONGEST_NAME)))
}
