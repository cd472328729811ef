//! Keeping users' text as text, in each format but HTML and SVG, where maud and plotters see to it.

use std::borrow::Cow;

/// Text on one line, without the characters that steer a terminal, reorder a line or break XML.
pub fn plain(text: &str) -> Cow<'_, str> {
    let steers = |c: char| {
        c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    if text.contains(steers) { text.replace(steers, " ").into() } else { text.into() }
}

/// Text for a Markdown table or paragraph.
pub fn markdown(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in plain(text).chars() {
        match c {
            // Entities, since some Markdown readers let HTML through even after a backslash.
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '&' => escaped.push_str("&amp;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    escaped
}

/// Text for a forum post. BBCode has no escape that all forums share, so a zero-width space breaks up each tag.
pub fn bbcode(text: &str) -> String {
    plain(text).replace('[', "[\u{200b}")
}
