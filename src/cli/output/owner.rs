//! Whether an analysis may replace the output that has its name.

use std::path::{Path, PathBuf};

use super::{Folder, origin::Origins};
use crate::{
    cli::{disk, edits::edits, sources::AnalysisFile},
    diagnostic::{Diagnostic, Kind, Result},
    project::Origin,
};

/// Another analysis, whose output a folder holds.
pub enum Rival {
    At(PathBuf),
    /// It has been moved or deleted, or is on another machine.
    Unseen,
}

/// Whose the folder is, unless it is certainly `source`'s or nobody's.
pub fn rival(origins: &Origins, folder: &Folder, source: &AnalysisFile) -> Result<Option<Rival>> {
    let origin = folder.manifest.origin.as_ref();
    if folder.manifest.names().is_empty() || origin == Some(&origins.name(&source.path)) {
        return Ok(None);
    }
    if let Some(owner) = origin.and_then(|origin| origins.find(origin)) {
        let is_another = disk::resolved_folder(&owner) != disk::resolved_folder(&source.path);
        return Ok(is_another.then_some(Rival::At(owner)));
    }
    let is_free = origin.is_some_and(|origin| origins.lay_nearby(origin)) || has_moved(folder, source)?;
    Ok((!is_free).then_some(Rival::Unseen))
}

/// Whether the saved page shows this very analysis.
fn has_moved(folder: &Folder, source: &AnalysisFile) -> Result<bool> {
    let saved = folder.attachments()?;
    // A page of format 1 carries only the analysis itself.
    let is_complete = matches!(folder.manifest.origin, Some(Origin::Route(_)));
    let own = if is_complete { &source.attachments[..] } else { source.attachments.get(..1).unwrap_or_default() };
    Ok(!saved.is_empty() && edits(&saved, own).is_empty())
}

impl Rival {
    pub fn refusal(&self, source: &AnalysisFile, folder: &Path) -> Diagnostic {
        let (own, folder) = (source.path.display(), folder.display());
        match self {
            Self::At(owner) => {
                let owner = disk::for_display(owner);
                let cause =
                    format!("`{own}` has the same name as `{}`, whose output is in `{folder}`", owner.display());
                Diagnostic::new(Kind::Meaning, cause)
                    .fix("rename one, or choose another folder with `--out`, or delete that output")
            }
            Self::Unseen => {
                let cause = format!("`{folder}` may be the output of another analysis with the same name as `{own}`");
                Diagnostic::new(Kind::Meaning, cause)
                    .note("it was made from different text, by an analysis that cannot be traced to this one")
                    .fix(format!("if it is an earlier version of this one, or is no longer wanted, delete `{folder}`"))
                    .fix("otherwise rename this one, or choose another folder with `--out`")
            }
        }
    }
}
