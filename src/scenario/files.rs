//! The one way in which loading reaches the disk.

use std::{
    cell::RefCell,
    collections::BTreeSet,
    io::{self, Read},
    path::{Component, Path, PathBuf},
};

use include_dir::{Dir, include_dir};

/// Somewhere to read analyses, rules and tables from.
pub trait Files {
    /// Opens a file. One that does not exist must give [`io::ErrorKind::NotFound`].
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>>;
}

/// Files held in memory, as pairs of path and contents.
impl<P: AsRef<Path>, C: AsRef<[u8]>> Files for Vec<(P, C)> {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        let (_, contents) = self.iter().find(|(known, _)| known.as_ref() == path).ok_or(io::ErrorKind::NotFound)?;
        Ok(Box::new(contents.as_ref()))
    }
}

/// One spelling for all paths to a file: without `.`, or a `..` that undoes a folder.
pub fn tidied(path: &Path) -> PathBuf {
    let mut tidied = PathBuf::new();
    for part in path.components().filter(|&part| part != Component::CurDir) {
        match (part, tidied.file_name()) {
            (Component::ParentDir, Some(_)) => drop(tidied.pop()),
            _ => tidied.push(part),
        }
    }
    tidied
}

/// Notes each path that is asked for, found or not, so that even a load that fails can be watched.
pub struct Recorder<'a> {
    files: &'a dyn Files,
    paths: RefCell<BTreeSet<PathBuf>>,
}

impl<'a> Recorder<'a> {
    /// Reads through `files`.
    pub fn new(files: &'a dyn Files) -> Self {
        Self { files, paths: RefCell::default() }
    }

    /// The paths that were asked for.
    pub fn into_paths(self) -> BTreeSet<PathBuf> {
        self.paths.into_inner()
    }
}

impl Files for Recorder<'_> {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        self.paths.borrow_mut().insert(path.into());
        self.files.open(path)
    }
}

static RULES: Dir = include_dir!("$CARGO_MANIFEST_DIR/analyses/rules");

/// The built-in rules files and their tables, by their paths from a `rules` folder.
pub struct BuiltinFiles;

impl Files for BuiltinFiles {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(RULES.get_file(path).ok_or(io::ErrorKind::NotFound)?.contents()))
    }
}

pub(super) fn builtin_names<'a>() -> impl Iterator<Item = &'a str> {
    builtin_texts().map(|(name, _)| name)
}

/// Each built-in rules file's name and TOML.
pub(super) fn builtin_texts<'a>() -> impl Iterator<Item = (&'a str, &'a str)> {
    RULES.files().filter_map(|file| Some((file.path().to_str()?.strip_suffix(".toml")?, file.contents_utf8()?)))
}

pub(super) fn builtin_text(path: &str) -> Option<&'static str> {
    RULES.get_file(path)?.contents_utf8()
}
