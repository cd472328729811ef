//! Names for output files that are safe on every system and never collide.

use rustc_hash::FxHashSet;
use unicode_normalization::UnicodeNormalization;

use crate::diagnostic::{Diagnostic, Result, Span};

/// What a table's name ends with in the name of its list of differences from a published table.
pub const DIFFERENCES: &str = "-differences";
/// What a chart's name ends with in the name of its layout for phones.
pub const NARROW: &str = ".narrow";

/// Leaves room for endings within the 255 bytes that file systems allow.
const LONGEST: usize = 120;

/// The names given out so far for files with the same endings.
pub struct FileNames {
    taken: FxHashSet<String>,
}

impl FileNames {
    pub fn without(reserved: &[&str]) -> Self {
        Self { taken: reserved.iter().map(|name| folded(name)).collect() }
    }

    /// Takes a name that the analysis chose, or refuses it. `companion` is the ending of a second name that goes with it.
    pub fn claim(&mut self, name: &str, span: &Span, companion: Option<&str>) -> Result<String> {
        let cause = if let Some(flaw) = flaw(name) {
            format!("this cannot be the name of a file: {flaw}")
        } else if !self.take(name, companion) {
            "another output file has this name already, if capitals are ignored".into()
        } else {
            return Ok(name.into());
        };
        let fix = format!("write `name = \"{}\"`; a `title` may be any text", self.invent(name, companion));
        Err(Diagnostic::meaning(span, cause).fix(fix))
    }

    /// Takes a safe name that is as like `wish` as can be.
    pub fn invent(&mut self, wish: &str, companion: Option<&str>) -> String {
        let words = wish.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
        let mut stem = words.collect::<Vec<_>>().join("-");
        while stem.len() > LONGEST - "-100000".len() {
            stem.pop();
        }
        if stem.is_empty() {
            stem = "figures".into();
        }
        let numbered = (2..).map(|number| format!("{stem}-{number}"));
        let mut names = [stem.clone()].into_iter().chain(numbered);
        names.find(|name| flaw(name).is_none() && self.take(name, companion)).expect("numbers do not run out")
    }

    fn take(&mut self, name: &str, companion: Option<&str>) -> bool {
        let name = folded(name);
        let companion = companion.map(|ending| name.clone() + ending);
        let is_free = !self.taken.contains(&name) && !companion.iter().any(|name| self.taken.contains(name));
        if is_free {
            self.taken.extend([name].into_iter().chain(companion));
        }
        is_free
    }
}

/// The form in which Windows and macOS compare names.
fn folded(name: &str) -> String {
    name.to_lowercase().to_uppercase().to_lowercase().nfc().collect()
}

/// Why some system cannot hold a file of this name, if one cannot.
pub fn flaw(name: &str) -> Option<String> {
    // macOS ignores the invisible ones when it compares names.
    let is_invisible = |c: char| {
        c.is_control()
            || matches!(c, '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{feff}')
    };
    let before_dot = name.split('.').next().unwrap_or(name).trim_end().to_lowercase();
    let port = before_dot.strip_prefix("com").or(before_dot.strip_prefix("lpt"));
    let is_device = ["con", "prn", "aux", "nul", "conin$", "conout$"].contains(&before_dot.as_str())
        || port.is_some_and(|number| number.chars().count() == 1 && number.starts_with(char::is_numeric));
    if let Some(c) = name.chars().find(|&c| r#"/\:*?"<>|"#.contains(c)) {
        Some(format!("it has `{c}` in it"))
    } else if name.contains(is_invisible) {
        Some("it has an invisible character in it".into())
    } else if name.is_empty() || name.len() > LONGEST {
        Some(format!("it must have from 1 to {LONGEST} letters"))
    } else if name.starts_with('.') || name.trim() != name {
        Some("it starts with a dot, or has a space at one end".into())
    } else {
        is_device.then(|| "Windows reserves it".into())
    }
}
