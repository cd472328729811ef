//! Gathering the files that a reader needs to run an analysis.

use std::{
    collections::{BTreeMap, BTreeSet},
    io::{self, Read},
    path::{self, Path, PathBuf},
};

use crate::{
    report::attachments::Attachment,
    scenario::{BuiltinFiles, Files, Recorder, Scenario, tidied},
};

/// What the page of the analysis at `path` carries: its own text, and then the files that it needs.
pub fn attachments(
    files: &dyn Files,
    path: &Path,
    stem: &str,
    scenario: &Scenario,
    asked_for: &BTreeSet<PathBuf>,
) -> Vec<Attachment> {
    [Attachment::analysis(stem, scenario.text())].into_iter().chain(needed_by(files, path, asked_for)).collect()
}

/// The files among `asked_for` that an analysis read, by name, without itself and without mere copies of built-in rules.
fn needed_by(files: &dyn Files, analysis: &Path, asked_for: &BTreeSet<PathBuf>) -> Vec<Attachment> {
    let attach = |path| read(files, path, &name_from(analysis, path)).map(|attachment| (path, attachment));
    let found = asked_for.iter().filter(|&path| path != analysis).map(PathBuf::as_path).filter_map(attach);
    let (copies, mut needed): (BTreeMap<_, _>, BTreeMap<_, _>) =
        found.partition(|(_, attachment)| built_in(&attachment.name).as_ref() == Some(attachment));
    if !copies.is_empty() {
        // A copy is needed after all if it leads to an edited table, or if it is named by its path.
        let without_copies = Without(files, &copies);
        let files = Recorder::new(&without_copies);
        let loads = Scenario::read_file(analysis, &files).is_ok();
        let reached = files.into_paths();
        if !loads || needed.keys().any(|&path| !reached.contains(path)) {
            needed.extend(copies);
        }
    }
    let by_name: BTreeMap<_, _> = needed.into_values().map(|file| (file.name.clone(), file)).collect();
    by_name.into_values().collect()
}

/// The built-in file whose place a file of this name takes.
pub fn built_in(name: &str) -> Option<Attachment> {
    read(&BuiltinFiles, name.strip_prefix("rules/")?.as_ref(), name)
}

fn read(files: &dyn Files, path: &Path, name: &str) -> Option<Attachment> {
    let mut bytes = Vec::new();
    files.open(path).ok()?.read_to_end(&mut bytes).ok()?;
    Some(Attachment::needed(name, &encoding_rs::UTF_8.decode(&bytes).0))
}

/// A file's path from the analysis's folder, which is the same wherever the command is given.
fn name_from(analysis: &Path, file: &Path) -> String {
    let (folder, whole) = (analysis.with_file_name("."), |path: &Path| path::absolute(path).unwrap_or(path.into()));
    let whole_file = whole(file);
    let name = tidied(whole_file.strip_prefix(whole(&folder)).unwrap_or(&whole_file));
    name.to_string_lossy().replace(path::MAIN_SEPARATOR, "/")
}

/// Files, as they would be without some.
struct Without<'a>(&'a dyn Files, &'a BTreeMap<&'a Path, Attachment>);

impl Files for Without<'_> {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        if self.1.contains_key(path) { Err(io::ErrorKind::NotFound.into()) } else { self.0.open(path) }
    }
}
