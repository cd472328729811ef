//! Messages as they appear on a terminal.

use std::{borrow::Cow, fmt};

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Renderer, Snippet};

use super::{Diagnostic, Span, fault::Details};

/// The most characters shown of one sentence, of an underlined text, and of its line on either side.
const SHOWN: usize = 600;
/// The most lines underlined.
const LINES: usize = 6;

/// `text` with each character that could steer a terminal, or reorder what it shows, replaced by a visible one.
pub fn harmless(text: &str) -> Cow<'_, str> {
    let steers = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(steers) {
        return text.into();
    }
    let shown = |c: char| match c {
        '\t' | '\n' | '\r' => ' ',
        _ if steers(c) => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    text.chars().map(shown).collect()
}

impl Diagnostic {
    /// The message with terminal colours. `Display` gives it plain.
    pub fn coloured(&self) -> String {
        render(&self.0, Renderer::styled())
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&render(&self.0, Renderer::plain()))
    }
}

impl std::error::Error for Diagnostic {}

fn render(details: &Details, renderer: Renderer) -> String {
    let places = details.places.iter().enumerate().map(|(n, (span, label))| {
        snippet(span, label, if n == 0 { AnnotationKind::Primary } else { AnnotationKind::Context })
    });
    let group = Group::with_title(Level::ERROR.primary_title(sentence(&details.cause)))
        .elements(places)
        .elements(details.notes.iter().map(|note| Level::NOTE.message(sentence(note))))
        .elements(details.fixes.iter().map(|fix| Level::HELP.message(sentence(fix))));
    renderer.render(&[group])
}

fn snippet<'a>(span: &'a Span, label: &str, kind: AnnotationKind) -> Snippet<'a, Annotation<'a>> {
    let (text, bytes) = (span.source().text(), span.bytes());
    let before = text[..bytes.start].rsplit('\n').next().unwrap_or_default();
    let lines = span.text().split_inclusive('\n').take(LINES).map(str::len).sum();
    let inside = head(span.text()[..lines].trim_end_matches('\n'), SHOWN);
    let after = text[bytes.start + inside.len()..].lines().next().unwrap_or_default();

    let (before, inside) = (harmless(tail(before, SHOWN)), harmless_lines(inside));
    let underline = kind.span(before.len()..before.len() + inside.len());
    Snippet::source(format!("{before}{inside}{}", harmless(head(after, SHOWN))))
        .path(harmless(span.source().name()))
        .line_start(span.line())
        .annotation(underline.label((!label.is_empty()).then(|| sentence(label))))
}

/// Cuts out the middle of a sentence that quotes a huge input.
pub fn sentence(text: &str) -> String {
    if head(text, SHOWN).len() == text.len() {
        return harmless_lines(text);
    }
    harmless_lines(&format!("{} ... {}", head(text, SHOWN / 3), tail(text, SHOWN / 3)))
}

fn harmless_lines(text: &str) -> String {
    text.split('\n').map(harmless).collect::<Vec<_>>().join("\n")
}

fn head(text: &str, characters: usize) -> &str {
    text.char_indices().nth(characters).map_or(text, |(end, _)| &text[..end])
}

fn tail(text: &str, characters: usize) -> &str {
    text.char_indices().nth_back(characters - 1).map_or(text, |(start, _)| &text[start..])
}
