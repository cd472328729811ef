//! What an editor can offer at the cursor. It all comes from the key tables, the language and the rules in use.

mod declared;
mod expressions;
mod keys;
mod offer;
mod place;
mod values;

use std::path::Path;

use declared::Declarations;
use indexmap::IndexMap;
pub use offer::{Completion, CompletionKind};
use place::Place;
use serde::Serialize;

use super::Files;
use crate::document::Role;

/// What could be typed at one place in a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Completions {
    /// The byte at which the word before the cursor starts. An option replaces all from there to the cursor.
    pub from: usize,
    /// All that fit there, whatever has been typed of that word.
    pub options: Vec<Completion>,
}

impl Completions {
    /// At the byte `offset` of `text`, which need not be valid. It is the text of `file`: the `analysis` or a rules
    /// file of that. Any other file that cannot be read is passed over.
    pub fn at(analysis: &Path, file: &Path, text: &str, offset: usize, files: &dyn Files) -> Self {
        let offset = (0..=offset.min(text.len())).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0);
        let declared = Declarations::gather(analysis, file, text, offset, files);
        let place = Place::new(text, offset, file == analysis, &declared);
        let (typed, options) = match place.role {
            Role::Remark => ("", Vec::new()),
            Role::Heading { .. } | Role::Key => (place.typed, keys::offers(&place, &declared)),
            Role::Value => values::offers(&place, &declared),
        };
        let mut distinct = IndexMap::new();
        for option in options {
            distinct.entry(option.label.clone()).or_insert(option);
        }
        Self { from: offset - typed.len(), options: distinct.into_values().collect() }
    }
}
