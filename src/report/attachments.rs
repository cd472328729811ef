//! The files that a page carries, so that a reader can run its analysis and `check` can tell what has changed since.

use serde::{Deserialize, Serialize};

use crate::report::escape;

/// A larger rules file or table is named, but not shown.
const MOST_BYTES: usize = 1 << 20;

/// An analysis, or a rules file or table that it reads.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Attachment {
    #[serde(rename = "role")]
    pub kind: AttachmentKind,
    /// Its path from the analysis's folder.
    pub name: String,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum AttachmentKind {
    Analysis,
    Needed,
    /// The text is only a size and a checksum.
    TooLarge,
}

impl AttachmentKind {
    pub(super) fn label(self) -> &'static str {
        match self {
            Self::Analysis => "The analysis",
            Self::Needed => "A file that it needs",
            Self::TooLarge => "A file that it needs, too large to show",
        }
    }
}

impl Attachment {
    pub fn analysis(stem: &str, text: &str) -> Self {
        Self::new(AttachmentKind::Analysis, &format!("{stem}.toml"), text)
    }

    pub fn needed(name: &str, text: &str) -> Self {
        let whole = Self::new(AttachmentKind::Needed, name, text);
        if whole.text.len() <= MOST_BYTES {
            return whole;
        }
        let (size, sum) = (whole.text.len(), crc32fast::hash(whole.text.as_bytes()));
        Self { kind: AttachmentKind::TooLarge, text: format!("{size} bytes, with the checksum {sum:08x}"), ..whole }
    }

    fn new(kind: AttachmentKind, name: &str, text: &str) -> Self {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        Self { kind, name: escape::plain(name).into(), text: text.strip_suffix('\n').unwrap_or(&text).into() }
    }
}
