//! The files that a page carries, so that a reader can run its analysis and `check` can tell what has changed since.

use crate::report::escape;

const OPEN: &str = "<details><summary>";
const MIDDLE: &str = "</summary>\n<pre>";
const CLOSE: &str = "</pre>\n</details>";

/// A larger rules file or table is named, but not shown.
const MOST_BYTES: usize = 1 << 20;

/// An analysis, or a rules file or table that it reads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Attachment {
    pub role: Role,
    /// Its path from the analysis's folder.
    pub name: String,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Analysis,
    Needed,
    /// The text is only a size and a checksum.
    TooLarge,
}

impl Role {
    fn label(self) -> &'static str {
        match self {
            Self::Analysis => "The analysis",
            Self::Needed => "A file that it needs",
            Self::TooLarge => "A file that it needs, too large to show",
        }
    }
}

impl Attachment {
    pub fn analysis(stem: &str, text: &str) -> Self {
        Self::new(Role::Analysis, &format!("{stem}.toml"), text)
    }

    pub fn needed(name: &str, text: &str) -> Self {
        let whole = Self::new(Role::Needed, name, text);
        if whole.text.len() <= MOST_BYTES {
            return whole;
        }
        let (size, sum) = (whole.text.len(), crc32fast::hash(whole.text.as_bytes()));
        Self { role: Role::TooLarge, text: format!("{size} bytes, with the checksum {sum:08x}"), ..whole }
    }

    fn new(role: Role, name: &str, text: &str) -> Self {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        Self { role, name: escape::plain(name).into(), text: text.strip_suffix('\n').unwrap_or(&text).into() }
    }

    pub(super) fn markup(&self) -> String {
        let (name, text) = (escape::html(&self.name), escape::html(&self.text));
        format!("{OPEN}{}: {name}{MIDDLE}{text}{CLOSE}\n", self.role.label())
    }

    fn parse(markup: &str) -> Option<Self> {
        let unescaped =
            |text: &str| text.replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", "\"").replace("&amp;", "&");
        let (summary, text) = markup.split_once(MIDDLE)?;
        let (label, name) = summary.split_once(": ")?;
        let role = [Role::Analysis, Role::Needed, Role::TooLarge].into_iter().find(|role| role.label() == label)?;
        Some(Self { role, name: unescaped(name), text: unescaped(text) })
    }
}

/// Takes a page apart, into the files that it carries and everything else.
pub fn detach(page: &[u8]) -> (Vec<Attachment>, String) {
    let page = String::from_utf8_lossy(page).replace("\r\n", "\n");
    let mut pieces = page.split(OPEN);
    let (mut attachments, mut rest) = (Vec::new(), pieces.next().unwrap_or_default().to_owned());
    for piece in pieces {
        match piece.split_once(CLOSE).and_then(|(markup, after)| Some((Attachment::parse(markup)?, after))) {
            Some((attachment, after)) => {
                attachments.push(attachment);
                rest += after.trim_start();
            }
            None => rest += piece,
        }
    }
    (attachments, rest)
}
