//! A fault in the user's input.

use super::{Span, closest, listed};

/// A result whose error is a fault in the user's input.
pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// The class of a fault, for callers that act on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A file could not be read as text.
    Unreadable,
    /// TOML, CSV or an expression is malformed.
    Syntax,
    /// The input is well formed but does not make sense.
    Meaning,
    /// The input is past a stated limit.
    Limit,
    /// A trial reached something that has no answer, such as a missing row.
    Trial,
}

/// A fault in the user's input: where it is, its cause and what to write instead.
#[derive(Clone, Debug)]
pub struct Diagnostic(pub(super) Box<Details>);

#[derive(Clone, Debug)]
pub(super) struct Details {
    pub kind: Kind,
    pub cause: String,
    pub places: Vec<(Span, String)>,
    pub notes: Vec<String>,
    pub fixes: Vec<String>,
}

impl Diagnostic {
    /// A fault with no place or fix yet.
    pub fn new(kind: Kind, cause: impl Into<String>) -> Self {
        let (places, notes, fixes) = Default::default();
        Self(Box::new(Details { kind, cause: cause.into(), places, notes, fixes }))
    }

    /// Malformed text at `span`.
    pub fn syntax(span: &Span, cause: impl Into<String>) -> Self {
        Self::new(Kind::Syntax, cause).at(span)
    }

    /// Well-formed text at `span` that does not make sense.
    pub fn meaning(span: &Span, cause: impl Into<String>) -> Self {
        Self::new(Kind::Meaning, cause).at(span)
    }

    /// A trial has run into something at `span` that has no answer.
    pub fn trial(span: &Span, cause: impl Into<String>) -> Self {
        Self::new(Kind::Trial, cause).at(span)
    }

    /// What is at `span` is past a stated limit.
    pub fn limit(span: &Span, cause: impl Into<String>) -> Self {
        Self::new(Kind::Limit, cause).at(span)
    }

    /// Underlines `span`. The first place given is the fault itself.
    pub fn at(self, span: &Span) -> Self {
        self.labelled(span, "")
    }

    /// Underlines `span`, with a few words beside it.
    pub fn labelled(mut self, span: &Span, label: impl Into<String>) -> Self {
        self.0.places.push((span.clone(), label.into()));
        self
    }

    /// Shows what led to a fault that lies in another file, such as a built-in one.
    pub fn reached_from(self, span: &Span) -> Self {
        let shown = self.0.places.iter().any(|(place, _)| std::sync::Arc::ptr_eq(place.source(), span.source()));
        if shown { self } else { self.labelled(span, "reached from here") }
    }

    /// Adds background, such as the cell in which the fault arose.
    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.0.notes.push(note.into());
        self
    }

    /// Says what to write instead.
    pub fn fix(mut self, fix: impl Into<String>) -> Self {
        self.0.fixes.push(fix.into());
        self
    }

    /// Adds "did you mean" if one of `known` is close to `typed`.
    pub fn suggest<'a>(self, typed: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        match closest(typed, known) {
            Some(meant) => self.fix(format!("did you mean `{meant}`?")),
            None => self,
        }
    }

    /// Adds "did you mean" if one of `known` is close to `typed`, and otherwise lists them after `lead_in`.
    pub fn offer<'a>(self, typed: &str, lead_in: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let known: Vec<_> = known.into_iter().collect();
        if known.is_empty() || closest(typed, known.iter().copied()).is_some() {
            return self.suggest(typed, known);
        }
        self.fix(format!("{lead_in} {}", listed(known)))
    }

    /// The class of the fault.
    pub fn kind(&self) -> Kind {
        self.0.kind
    }

    /// What is wrong, in one sentence.
    pub fn cause(&self) -> &str {
        &self.0.cause
    }

    /// The place of the fault itself.
    pub fn span(&self) -> Option<&Span> {
        self.0.places.first().map(|(span, _)| span)
    }

    /// Each place that it underlines, with the words beside it.
    pub fn places(&self) -> &[(Span, String)] {
        &self.0.places
    }

    /// The background.
    pub fn notes(&self) -> &[String] {
        &self.0.notes
    }

    /// What to write instead.
    pub fn fixes(&self) -> &[String] {
        &self.0.fixes
    }
}
