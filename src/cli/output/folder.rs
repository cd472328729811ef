//! One folder in which oddsmith keeps files, perhaps beside a user's own.
//!
//! Every new version is written whole under a temporary name before any is renamed into place, and the manifest
//! lists a file before it appears. So wherever a run is stopped, each file is whole and the next run knows its own.
//! Links are never followed.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use rayon::prelude::*;
use tempfile::TempPath;

use super::content;
use crate::{
    cli::disk::{self, NewFolders, OrFault},
    diagnostic::{Diagnostic, Kind, Result},
    project::{Manifest, Origin},
    report::{File, PAGE_FILE, SavedPage, attachments::Attachment},
};

const TEMPORARY_PREFIX: &str = ".oddsmith-unfinished-";

pub struct Folder {
    path: PathBuf,
    pub(super) manifest: Manifest,
}

/// How what is on the disk stands to a newly made file.
pub enum Standing {
    Missing,
    /// With the bytes on the disk, as are the others.
    Alike(Vec<u8>),
    Stale(Vec<u8>),
    /// The name is taken by something that oddsmith did not write; no bytes if that is not an ordinary file.
    Taken(Vec<u8>),
}

impl Folder {
    /// Opens a folder, which need not exist yet.
    pub(super) fn open(path: PathBuf) -> Result<Self> {
        let mut folder = Self { path, manifest: Manifest::default() };
        let text = folder.read(Manifest::NAME)?.unwrap_or_default();
        folder.manifest = Manifest::parse(&String::from_utf8_lossy(&text));
        Ok(folder)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The bytes of a file, if it is an ordinary one.
    pub fn read(&self, name: &str) -> Result<Option<Vec<u8>>> {
        let path = self.path.join(name);
        let is_file = fs::symlink_metadata(&path).is_ok_and(|found| found.is_file());
        is_file.then(|| fs::read(&path).or_fault("read", &path)).transpose()
    }

    /// The saved page, if there is one.
    pub fn page(&self) -> Result<Option<SavedPage>> {
        // Anyone can edit a page's data, and the charts that it names must not lead out of the folder.
        let may_read = |name: &str| name == PAGE_FILE || self.manifest.names().contains(name);
        SavedPage::read(|name| if may_read(name) { self.read(name) } else { Ok(None) })
    }

    /// The files that the saved page carries.
    pub fn attachments(&self) -> Result<Vec<Attachment>> {
        Ok(self.page()?.map(SavedPage::attachments).unwrap_or_default())
    }

    pub fn standings(&self, files: &[File]) -> Result<Vec<Standing>> {
        let listed = self.manifest.names();
        let standing = |File { name, bytes }: &File| {
            let is_listed = listed.contains(name.as_str());
            Ok(match self.read(name)? {
                None if fs::symlink_metadata(self.path.join(name)).is_ok() => Standing::Taken(Vec::new()),
                None => Standing::Missing,
                // Where the disk ignores case, this is our file under the name that it had before.
                Some(old) if !is_listed && self.manifest.vouches_for(name, &old) => Standing::Stale(old),
                Some(old) if content::are_alike(&old, bytes) => Standing::Alike(old),
                Some(old) if is_listed => Standing::Stale(old),
                Some(old) => Standing::Taken(old),
            })
        };
        files.par_iter().map(standing).collect::<Vec<_>>().into_iter().collect()
    }

    /// The files that oddsmith wrote and no longer makes. One that has been edited since is the user's.
    pub fn left_over(&self, files: &[File]) -> Result<Vec<String>> {
        let mut names = self.manifest.names();
        files.iter().for_each(|file| _ = names.remove(file.name.as_str()));
        let mut left = Vec::new();
        for name in names {
            if self.read(name)?.is_some_and(|bytes| self.manifest.vouches_for(name, &bytes)) {
                left.push(name.to_owned());
            }
        }
        Ok(left)
    }

    /// Makes `files` all that oddsmith has here, and returns how many it had to write.
    pub fn replace(self, files: &[File], origin: Option<Origin>) -> Result<usize> {
        let mut manifest = Manifest { origin, ..Manifest::default() };
        let (mut changed, mut taken) = (Vec::new(), Vec::new());
        for (file, standing) in files.iter().zip(self.standings(files)?) {
            match standing {
                Standing::Alike(old) => manifest.add(&file.name, &old),
                Standing::Missing | Standing::Stale(_) => {
                    manifest.add(&file.name, &file.bytes);
                    changed.push(file);
                }
                Standing::Taken(_) => taken.push(file.name.as_str()),
            }
        }
        if let Some((first, others)) = taken.split_first() {
            return Err(self.blocked_by(first, others));
        }
        let left_over = self.left_over(files)?;
        let _folders = NewFolders::create(&self.path)?;
        self.remove_unfinished()?;
        if changed.is_empty() && manifest == self.manifest {
            return Ok(0);
        }

        let stage_manifest = |list: &Manifest| Staged::new(self.path.join(Manifest::NAME), list.to_string().as_bytes());
        let staged = changed.iter().map(|file| Staged::new(self.path.join(&file.name), &file.bytes));
        let staged: Vec<_> = staged.collect::<Result<_>>()?;
        let last = stage_manifest(&manifest)?;
        stage_manifest(&manifest.joined(&self.manifest))?.commit()?;
        left_over.iter().try_for_each(|name| remove(&self.path.join(name)))?;
        staged.into_iter().try_for_each(Staged::commit)?;
        last.commit()?;
        Ok(changed.len())
    }

    fn blocked_by(&self, first: &str, others: &[&str]) -> Diagnostic {
        let (first, folder, list) = (self.path.join(first), self.path.display(), Manifest::NAME);
        let fault = if self.manifest.names().is_empty() && !first.is_symlink() {
            let cause = format!("`{}` is in the way of the output, and may be a file of your own", first.display());
            Diagnostic::new(Kind::Unreadable, cause)
                .note(format!("`{folder}` has no `{list}`, the hidden list of the files that oddsmith wrote"))
                .fix(format!("if the list was lost, restore it or delete `{folder}`"))
                .fix("otherwise move what is in the way, or choose another folder with `--out`")
        } else {
            in_the_way(&first)
        };
        if others.is_empty() { fault } else { fault.note(format!("also in the way: {}", others.join(", "))) }
    }

    /// Removes what oddsmith wrote, and then the folder unless the user has files in it.
    pub(super) fn remove(&self) -> Result<()> {
        self.remove_unfinished()?;
        self.left_over(&[])?.iter().try_for_each(|name| remove(&self.path.join(name)))?;
        remove(&self.path.join(Manifest::NAME))?;
        if disk::entries(&self.path)?.is_empty() {
            fs::remove_dir(&self.path).or_fault("remove", &self.path)?;
        }
        Ok(())
    }

    /// Clears up after a run that was killed.
    fn remove_unfinished(&self) -> Result<()> {
        let is_unfinished =
            |path: &&PathBuf| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(TEMPORARY_PREFIX));
        disk::entries(&self.path)?.iter().filter(is_unfinished).try_for_each(|path| remove(path))
    }
}

/// The error for something of the user's that stands where output belongs.
pub(super) fn in_the_way(path: &Path) -> Diagnostic {
    let what = if path.is_symlink() { "it is a link" } else { "oddsmith did not write it" };
    Diagnostic::new(Kind::Unreadable, format!("`{}` is in the way of the output, and {what}", path.display()))
        .fix("move or delete it, or choose another folder with `--out`")
}

fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        outcome => outcome.or_fault("remove", path),
    }
}

/// The next version of a file, written in full beside it. If it is dropped instead, it leaves no trace.
pub struct Staged {
    temporary: TempPath,
    path: PathBuf,
}

impl Staged {
    pub fn new(path: PathBuf, bytes: &[u8]) -> Result<Self> {
        let write = || {
            // Unlike tempfile's own, a file made so has the usual permissions.
            let create = |path: &Path| fs::File::create_new(path);
            let mut file =
                tempfile::Builder::new().prefix(TEMPORARY_PREFIX).make_in(path.with_file_name("."), create)?;
            file.as_file_mut().write_all(bytes)?;
            Ok(file.into_temp_path())
        };
        Ok(Self { temporary: write().or_fault("write", &path)?, path })
    }

    pub fn commit(self) -> Result<()> {
        self.temporary.persist(&self.path).map_err(|failure| failure.error).or_fault("write", &self.path)
    }

    /// Like [`Self::commit`], but fails if the file has appeared meanwhile.
    pub fn commit_as_new(self) -> Result<()> {
        self.temporary.persist_noclobber(&self.path).map_err(|failure| failure.error).or_fault("write", &self.path)
    }
}
