//! One thing that could be typed.

use serde::Serialize;

/// One thing that could be typed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Completion {
    /// What to list, and to match against what is typed.
    pub label: String,
    pub kind: CompletionKind,
    /// One line about it. It may be empty.
    pub detail: String,
    /// What to write, with any quotes, bracket or `=` that must go with it.
    pub insert: String,
}

/// What a [`Completion`] is, for an editor to show by an icon or a colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum CompletionKind {
    Section,
    Key,
    Value,
    Rules,
    Attribute,
    Name,
    Function,
    Table,
}

impl Completion {
    pub(super) fn new(kind: CompletionKind, label: &str, detail: &str) -> Self {
        Self { label: label.into(), kind, detail: detail.trim().into(), insert: label.into() }
    }

    pub(super) fn written(self, insert: String) -> Self {
        Self { insert, ..self }
    }
}
