//! What the key tables allow at one place in a file.

use super::keys::{KeyRow, ValueKind};

/// Every kind that a value may have, with no `AnyOf` among them. A list also stands for its items.
#[derive(Clone)]
pub struct Fitting(Vec<&'static ValueKind>);

impl Fitting {
    pub fn new(kind: &'static ValueKind) -> Self {
        let inner = match kind {
            ValueKind::AnyOf(kinds) => return Self(kinds.iter().flat_map(|kind| Self::new(kind).0).collect()),
            ValueKind::List(item) | ValueKind::Pair(item) | ValueKind::Nested(_, item) => Self::new(item).0,
            _ => Vec::new(),
        };
        Self([vec![kind], inner].concat())
    }

    /// What fits under these keys, one within another.
    pub fn under(&self, path: &[&str]) -> Self {
        let Some((key, rest)) = path.split_first() else { return self.clone() };
        let inner = |&kind: &&'static ValueKind| match *kind {
            ValueKind::ByName(value) | ValueKind::Dotted(value) => Some(value),
            ValueKind::Nested(..) => Some(kind),
            ValueKind::Section(rows, others) => {
                KeyRow::flattened(rows).iter().find(|row| row.spellings.contains(key)).map(|row| row.kind).or(others)
            }
            _ => None,
        };
        Self(self.0.iter().filter_map(inner).flat_map(|kind| Self::new(kind).0).collect()).under(rest)
    }

    pub fn keys(&self) -> impl Iterator<Item = &'static KeyRow> {
        self.0.iter().flat_map(|kind| match kind {
            ValueKind::Section(rows, _) => KeyRow::flattened(rows),
            _ => Vec::new(),
        })
    }

    /// The usual spelling of each fixed word.
    pub fn words(&self) -> impl Iterator<Item = &'static str> {
        self.0.iter().flat_map(|kind| match kind {
            ValueKind::Choice(choices) => choices.iter().map(|spellings| spellings[0]).collect(),
            ValueKind::Suggested(usual) => usual(),
            _ => Vec::new(),
        })
    }

    pub fn takes_truth(&self) -> bool {
        self.0.iter().any(|kind| matches!(kind, ValueKind::Truth))
    }

    pub fn takes_text(&self) -> bool {
        self.0.iter().any(|kind| matches!(kind, ValueKind::Text))
    }

    pub fn takes_section(&self) -> bool {
        self.0.iter().any(|kind| matches!(kind, ValueKind::Section(..) | ValueKind::ByName(_) | ValueKind::Dotted(_)))
    }
}
