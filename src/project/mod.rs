//! A project's files, as both the command and the browser page lay them out.

mod attachments;
mod manifest;
mod rules;

use std::path::Path;

pub use attachments::{attachments, built_in};
pub use manifest::{Manifest, Origin, lines};
pub use rules::rules_file;

use crate::{
    diagnostic::{Diagnostic, Kind, Result},
    report::PAGE_FILE,
};

/// Where analyses are kept unless the user says otherwise.
pub const ANALYSES_FOLDER: &str = "analyses";

/// Refuses a name that an output folder cannot have.
pub fn names_a_folder(stem: &str, path: &Path) -> Result<()> {
    if stem.starts_with('.') || stem.eq_ignore_ascii_case(PAGE_FILE) {
        let cause = format!("`{}` would have its output in a folder called `{stem}`", path.display());
        return Err(Diagnostic::new(Kind::Meaning, cause).fix("rename it, as in `my-rule.toml`"));
    }
    Ok(())
}
