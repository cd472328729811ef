//! Input texts and places within them.

use std::{fmt, ops::Range, sync::Arc};

/// The text of one input, under the name that messages show.
#[derive(Debug, Default)]
pub struct Source {
    name: String,
    text: String,
    is_builtin: bool,
}

impl Source {
    /// Shares a text, so that spans can outlive its reader.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { name: name.into(), text: text.into(), is_builtin: false })
    }

    pub fn builtin(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { name: name.into(), text: text.into(), is_builtin: true })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether it comes with oddsmith, so that the user did not write it.
    pub fn is_builtin(&self) -> bool {
        self.is_builtin
    }

    pub fn text(&self) -> &str {
        &self.text
    }
}

/// A run of characters in a source.
#[derive(Clone)]
pub struct Span {
    source: Arc<Source>,
    bytes: Range<usize>,
}

impl Span {
    /// The characters that `bytes` touches.
    pub fn new(source: &Arc<Source>, bytes: Range<usize>) -> Self {
        let text = source.text();
        let (mut start, mut end) = (bytes.start.min(text.len()), bytes.end.max(bytes.start).min(text.len()));
        while !text.is_char_boundary(start) {
            start -= 1;
        }
        while !text.is_char_boundary(end) {
            end += 1;
        }
        Self { source: source.clone(), bytes: start..end }
    }

    pub fn source(&self) -> &Arc<Source> {
        &self.source
    }

    pub fn bytes(&self) -> Range<usize> {
        self.bytes.clone()
    }

    pub fn text(&self) -> &str {
        &self.source.text[self.bytes()]
    }

    /// From its start to the end of a later span.
    pub fn to(&self, later: &Self) -> Self {
        Self::new(&self.source, self.bytes.start..later.bytes.end)
    }

    pub fn contains(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.source, &other.source)
            && self.bytes.start <= other.bytes.start
            && other.bytes.end <= self.bytes.end
    }

    /// Its text with some parts replaced. They ascend; any that lies outside it, or within an earlier one, is ignored.
    pub fn rewritten<'a>(&self, parts: impl IntoIterator<Item = (&'a Self, String)>) -> String {
        let (source, mut done, mut text) = (self.source.text(), self.bytes.start, String::new());
        for (part, replacement) in parts {
            if self.contains(part) && part.bytes.start >= done {
                text.extend([&source[done..part.bytes.start], &replacement]);
                done = part.bytes.end;
            }
        }
        text + &source[done..self.bytes.end]
    }

    /// The line on which it starts, from 1.
    pub fn line(&self) -> usize {
        1 + self.source.text[..self.bytes.start].matches('\n').count()
    }
}

/// Spans are equal if they are one place, not if they have one text.
impl PartialEq for Span {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.source, &other.source) && self.bytes == other.bytes
    }
}

impl Eq for Span {}

impl std::hash::Hash for Span {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (Arc::as_ptr(&self.source), &self.bytes).hash(state);
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{:?}", self.source.name, self.bytes)
    }
}
