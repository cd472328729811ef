//! Rewriting the user's text to show what to write instead.

use crate::{diagnostic::Span, scenario::Cell};

/// The text of `whole` with some of its parts, which are in order, rewritten.
pub fn rewritten<'a>(whole: &Span, parts: impl IntoIterator<Item = (&'a Span, String)>) -> String {
    let (source, mut done, mut text) = (whole.source().text(), whole.bytes().start, String::new());
    for (part, replacement) in parts {
        if whole.contains(part) && part.bytes().start >= done {
            text.extend([&source[done..part.bytes().start], &replacement]);
            done = part.bytes().end;
        }
    }
    text + &source[done..whole.bytes().end]
}

/// `wanted`, with a number after it if the cell already has that name.
pub fn free_name(cell: &Cell, wanted: &str) -> String {
    let is_taken = |name: &str| cell.definitions.contains_key(name) || cell.state.contains_key(name);
    let numbered = (2..).map(|number| format!("{wanted}_{number}"));
    [wanted.to_owned()].into_iter().chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}
