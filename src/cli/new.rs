//! `oddsmith new`: writes an analysis to start from.

use std::{
    fs,
    path::{Path, PathBuf},
};

use clap::ValueEnum;

use super::{
    Status,
    arguments::{New, Starter},
    disk::{self, NewFolders},
    output::Staged,
    sources, terminal,
};
use crate::{
    diagnostic::{Diagnostic, Kind, Result},
    presentation::file_name_flaw,
    project::{ANALYSES_FOLDER, names_a_folder},
};

pub fn new(New { name, kind }: &New) -> Result<Status> {
    let path = path_for(name);
    let stem = sources::stem(&path);
    names_a_folder(&stem, &path)?;
    refuse_unportable(&path, &stem)?;
    if fs::symlink_metadata(&path).is_ok() {
        let cause = format!("`{}` already exists", path.display());
        return Err(Diagnostic::new(Kind::Unreadable, cause).fix("choose another name; `new` never overwrites"));
    }
    let text = match kind.or_else(|| Starter::from_str(&stem, true).ok()).unwrap_or_default() {
        Starter::HitChance => include_str!("starters/hit-chance.toml"),
        Starter::Duel => include_str!("starters/duel.toml"),
        Starter::Table => include_str!("starters/table.toml"),
    };
    let _folders = path.parent().map(NewFolders::create).transpose()?;
    Staged::new(path.clone(), text.as_bytes())?.commit_as_new()?;

    let path = path.display().to_string();
    let typed = if path.contains([' ', '&', '(', '\'']) { format!("\"{path}\"") } else { path.clone() };
    terminal::print(&format!("Wrote {path}. Edit it, and then:\n\n  oddsmith run {typed}"))?;
    Ok(Status::Done)
}

/// Refuses a name that would keep the project from being checked out on some system.
fn refuse_unportable(path: &Path, stem: &str) -> Result<()> {
    let new_folders = path.ancestors().skip(1).take_while(|folder| !folder.exists()).filter_map(Path::file_name);
    // A hidden folder is no trouble, though a hidden analysis is.
    let new_folders = new_folders.map(|name| name.to_string_lossy().trim_start_matches('.').to_owned());
    for name in new_folders.chain([stem.to_owned()]) {
        let final_dot = || name.ends_with('.').then(|| "it ends with a dot".into());
        if let Some(flaw) = file_name_flaw(&name).or_else(final_dot) {
            let cause = format!("`{name}` cannot be the name of a file or folder on every system: {flaw}");
            return Err(Diagnostic::new(Kind::Meaning, cause)
                .fix("choose a plain name, such as `my-rule`; the `title` in the file may be any text"));
        }
    }
    let neighbours = disk::entries(&path.with_file_name(".")).unwrap_or_default();
    let is_namesake = |other: &&PathBuf| {
        let other_stem = sources::stem(other);
        sources::is_analysis(other) && other_stem != stem && other_stem.to_lowercase() == stem.to_lowercase()
    };
    neighbours.iter().find(is_namesake).and_then(|other| other.file_name()).map_or(Ok(()), |other| {
        let cause = format!("`{}` already exists, and Windows and macOS ignore capitals", other.display());
        Err(Diagnostic::new(Kind::Meaning, cause).fix("choose another name"))
    })
}

/// A bare name goes where `run` looks by default; anything that reads as a path is taken as one.
fn path_for(name: &Path) -> PathBuf {
    if disk::has_extension(name, "toml") {
        return name.into();
    }
    let mut file = name.as_os_str().to_owned();
    file.push(".toml");
    if name.components().count() > 1 { file.into() } else { Path::new(ANALYSES_FOLDER).join(file) }
}
