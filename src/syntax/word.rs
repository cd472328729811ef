//! Words, which match however they are cased or joined.

use std::{fmt, hash::Hash, sync::Arc};

use unicode_normalization::UnicodeNormalization;

use super::{is_invisible, is_minus};

/// A word such as `'plate'`. It shows as written, and compares in a plain form.
#[derive(Clone, Debug)]
pub struct Word {
    written: Arc<str>,
    plain: Arc<str>,
}

impl Word {
    pub fn new(written: &str) -> Self {
        if written.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit()) {
            let written = Arc::<str>::from(written);
            return Self { plain: written.clone(), written };
        }
        let plain = if written.is_ascii() { plain(written.chars()) } else { plain(written.nfc()) };
        let written = Arc::<str>::from(written);
        Self { plain: if *plain == *written { written.clone() } else { plain.into() }, written }
    }

    pub fn as_str(&self) -> &str {
        &self.written
    }

    /// Its letters, digits and signs alone: what `Lair%` and `lair` have in common.
    pub fn without_punctuation(&self) -> String {
        self.plain.chars().filter(|&c| c.is_alphanumeric() || c == '-' || c == '+').collect()
    }
}

/// Lower case, with one `_` for each join. A dash that joins nothing, as in `-2` or `sword -1`, is a sign and stays.
fn plain(written: impl Iterator<Item = char>) -> String {
    let mut plain = String::new();
    let mut characters = written.flat_map(char::to_lowercase).filter(|&c| !is_invisible(c)).peekable();
    let mut joining = false;
    while let Some(c) = characters.next() {
        let starts_part = joining || plain.is_empty();
        let is_sign = is_minus(c) && characters.peek().is_none_or(|next| starts_part && next.is_ascii_digit());
        if !is_sign && (is_minus(c) || c.is_whitespace() || c == '_') {
            joining = true;
            continue;
        }
        if std::mem::take(&mut joining) && !plain.is_empty() {
            plain.push('_');
        }
        plain.push(match c {
            '‘' | '’' => '\'',
            _ if is_sign => '-',
            _ => c,
        });
    }
    plain
}

impl PartialEq for Word {
    fn eq(&self, other: &Self) -> bool {
        self.plain == other.plain
    }
}

impl Eq for Word {}

impl Hash for Word {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.plain.hash(state);
    }
}

impl fmt::Display for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.written)
    }
}

/// Distinct words in the order of the table or list that they come from.
pub type Words = Arc<indexmap::IndexSet<Word, rustc_hash::FxBuildHasher>>;
