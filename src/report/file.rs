//! What every part of a report starts from, and ends as.

use super::attachments::Attachment;

/// What an analysis says about itself.
#[derive(Clone, Copy, Debug, Default)]
pub struct About<'a> {
    /// Its file's name without `.toml`.
    pub stem: &'a str,
    pub title: Option<&'a str>,
    /// The heading that it goes under in the gallery.
    pub subject: Option<&'a str>,
    pub description: Option<&'a str>,
    pub source: Option<&'a str>,
    /// Its whole text, and then the files that it needs.
    pub attachments: &'a [Attachment],
}

/// One file of an analysis's output folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// Safe on every system, with no folder in it, and unlike the other names even where case is ignored.
    pub name: String,
    /// Its contents.
    pub bytes: Vec<u8>,
}

impl File {
    pub(super) fn new(stem: &str, ending: &str, bytes: impl Into<Vec<u8>>) -> Self {
        Self { name: format!("{stem}.{ending}"), bytes: bytes.into() }
    }
}
