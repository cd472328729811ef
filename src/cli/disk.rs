//! Reading from the disk, and saying why the disk refused.

use std::{
    fs,
    io::{self, ErrorKind, Read},
    path::{self, Path, PathBuf},
};

use crate::{
    diagnostic::{Diagnostic, Kind, Result},
    scenario::Files,
};

pub struct Disk;

impl Files for Disk {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        // A pipe or a device could keep us waiting for ever.
        if !fs::metadata(path)?.is_file() {
            return Err(io::Error::other("it is not an ordinary file"));
        }
        Ok(Box::new(fs::File::open(path)?))
    }
}

/// Turns the disk's error into a message.
pub trait OrFault<T> {
    /// `action` completes "cannot ...", as `write` does.
    fn or_fault(self, action: &str, path: &Path) -> Result<T>;
}

impl<T> OrFault<T> for io::Result<T> {
    fn or_fault(self, action: &str, path: &Path) -> Result<T> {
        self.map_err(|error| {
            // The kind alone, since the whole error may name a temporary file.
            let (cause, fix) = match error.kind() {
                kind @ (ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge) => {
                    (kind.to_string(), Some("make room, and try again"))
                }
                kind @ (ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem) => {
                    (kind.to_string(), Some("close any program that has it open, or choose another folder"))
                }
                _ => (error.to_string(), None),
            };
            let fault = Diagnostic::new(Kind::Unreadable, format!("cannot {action} `{}`: {cause}", path.display()));
            fix.into_iter().fold(fault, Diagnostic::fix)
        })
    }
}

/// What a folder holds, by name.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let list = || fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>();
    let mut paths = list().or_fault("read", folder)?;
    paths.sort();
    Ok(paths)
}

/// The one spelling of a path, whether or not it exists yet: absolute, with every link followed.
pub fn resolved(path: &Path) -> PathBuf {
    let path = path::absolute(path).unwrap_or_else(|_| path.into());
    let resolve = |known: &Path| {
        let mut whole = known.canonicalize().ok()?;
        whole.extend(path.strip_prefix(known).ok()?);
        Some(whole)
    };
    path.ancestors().find_map(resolve).unwrap_or(path)
}

/// Like [`resolved`], but a path that is itself a link stays one.
pub fn resolved_folder(path: &Path) -> PathBuf {
    path.file_name().map_or_else(|| resolved(path), |name| resolved(&path.with_file_name(".")).join(name))
}

/// A whole path as a message shows it: from the current folder, if it lies there.
pub fn for_display(path: &Path) -> &Path {
    path.strip_prefix(resolved(Path::new("."))).unwrap_or(path)
}

/// The folders that had to be made for a file. Dropping this removes them, unless something has been saved there.
pub struct NewFolders(Vec<PathBuf>);

impl NewFolders {
    pub fn create(folder: &Path) -> Result<Self> {
        let made = Self(folder.ancestors().take_while(|path| !path.exists()).map(Path::to_owned).collect());
        fs::create_dir_all(folder).or_fault("create", folder)?;
        Ok(made)
    }
}

impl Drop for NewFolders {
    fn drop(&mut self) {
        // This fails for a folder that is not empty, as it should.
        self.0.iter().for_each(|folder| _ = fs::remove_dir(folder));
    }
}

/// The closest path to this one, itself included, that exists.
pub fn nearest_existing(path: &Path) -> &Path {
    path.ancestors().find(|path| path.exists()).unwrap_or(Path::new("."))
}

/// Whether a path ends in `.extension`, in any case.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}
