//! Whole rolls that are pasted from AnyDice, or from the chat of Roll20 or Foundry, and how each is written here.
//!
//! Only text that failed to parse comes here. A translation is given whole or not at all, since one that left a
//! foreign `/` or `>` in place would run and give another figure.

mod anydice;
mod chat;

use crate::diagnostic::{Diagnostic, Excerpt, Kind};

/// Longer text is not translated, which also bounds the depth of the recursion.
const LONGEST: usize = 1_000;

/// What a dialect makes of a text that it knows for its own.
struct Advice {
    cause: &'static str,
    fixes: Vec<String>,
    notes: Vec<&'static str>,
}

/// A message about the dialect that `excerpt` is in, or else the parser's own `fault`.
pub(super) fn explain(excerpt: &Excerpt, fault: Diagnostic) -> Diagnostic {
    let text = Some(excerpt.text().trim()).filter(|text| fault.kind() == Kind::Syntax && text.len() <= LONGEST);
    let Some(Advice { cause, fixes, notes }) =
        text.and_then(|text| anydice::advice(text).or_else(|| chat::advice(text)))
    else {
        return fault;
    };
    let fault = fixes.into_iter().fold(Diagnostic::syntax(excerpt.span(), cause), Diagnostic::fix);
    notes.into_iter().fold(fault, Diagnostic::note)
}

/// What is inside the bracket that `text` starts with, and what follows the one that closes it.
fn bracketed(text: &str) -> Option<(&str, &str)> {
    let (end, _) = depths(text).find(|&(_, depth)| depth <= 0).filter(|&(end, _)| end > 0)?;
    Some((&text[1..end], &text[end + 1..]))
}

/// Splits at each `separator` that is in no brackets.
fn split<'a>(text: &'a str, separator: &str) -> Vec<&'a str> {
    let (mut parts, mut start) = (Vec::new(), 0);
    for (at, depth) in depths(text) {
        if depth == 0 && at >= start && text[at..].starts_with(separator) {
            parts.push(text[start..at].trim());
            start = at + separator.len();
        }
    }
    parts.push(text[start..].trim());
    parts
}

/// The place of each character, and how many brackets are open after it.
fn depths(text: &str) -> impl Iterator<Item = (usize, i32)> {
    text.char_indices().scan(0, |depth, (at, character)| {
        *depth += i32::from("([{".contains(character)) - i32::from(")]}".contains(character));
        Some((at, *depth))
    })
}

/// The count and the die of plain dice such as `4d6`.
fn plain_dice(text: &str) -> Option<(i64, &str)> {
    let (count, die) = text.split_at(text.find(['d', 'D'])?);
    let is_plain = die[1..].parse::<u64>().is_ok() || ["%", "F", "f"].contains(&&die[1..]);
    let is_listed = die[1..].starts_with('{') && die.find('}') == Some(die.len() - 1);
    Some((if count.is_empty() { 1 } else { count.parse::<u32>().ok()?.into() }, die)).filter(|_| is_plain || is_listed)
}
