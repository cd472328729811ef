//! Text taken out of its quotes that still knows where each character was written.

use std::ops::Range;

use super::{Source, Span};

/// The contents of a string or cell, with any escapes undone.
#[derive(Clone, Debug)]
pub struct Excerpt {
    text: String,
    written: Span,
    /// After each escape, a position in `text` and the same position in `written`; ascending.
    realignments: Vec<(usize, usize)>,
}

impl Excerpt {
    /// `text`, which `written` spells. Each of `realignments` pairs a position in the one with that in the other.
    pub fn new(text: impl Into<String>, written: Span, realignments: Vec<(usize, usize)>) -> Self {
        Self { text: text.into(), written, realignments }
    }

    /// A text that is a source of its own, under the name that messages show.
    pub fn whole(name: impl Into<String>, text: &str) -> Self {
        Self::new(text, Span::new(&Source::new(name, text), 0..text.len()), Vec::new())
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where all of it was written.
    pub fn span(&self) -> &Span {
        &self.written
    }

    /// Where these bytes of the contents were written.
    pub fn span_of(&self, bytes: Range<usize>) -> Span {
        Span::new(self.written.source(), self.locate(bytes.start)..self.locate(bytes.end))
    }

    /// These bytes of the contents, as an excerpt of their own.
    pub fn part(&self, bytes: Range<usize>) -> Self {
        Self::new(&self.text[bytes.clone()], self.span_of(bytes), Vec::new())
    }

    fn locate(&self, position: usize) -> usize {
        let passed = self.realignments.partition_point(|&(at, _)| at <= position);
        let (at, written_at) = self.realignments[..passed].last().copied().unwrap_or_default();
        let written = self.written.bytes();
        (written.start + written_at + position - at).min(written.end)
    }
}
