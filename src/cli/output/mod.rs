//! The output folder: a folder for each analysis, and the gallery of them all.

mod content;
mod folder;
mod origin;
mod owner;

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
};

pub use folder::{Folder, Staged, Standing};
use origin::Origins;
pub use owner::Rival;

use super::{
    disk::{self, NewFolders, OrFault},
    edits::edits,
    sources::AnalysisFile,
};
use crate::{
    diagnostic::Result,
    project::{Manifest, Origin},
    report::{self, CHANGES_FILE, Charts, File, PAGE_DATA_FILE, PAGE_FILE, SavedPage},
};

pub struct Output<'a> {
    root: &'a Path,
    origins: Origins,
}

/// The gallery as it should be.
pub enum Gallery {
    /// The output folder, and the files that belong directly in it.
    Ours(Folder, Vec<File>),
    /// The same, but the gallery that is there differs and is on no list, so someone may have made it their own.
    Unlisted(Folder, Vec<File>),
    /// The user has a page of their own by that name.
    Taken,
}

/// What saving an analysis's output came to.
pub struct Saved {
    pub files: usize,
    pub changed: usize,
    /// How many pictures went, in a run without charts, because they no longer matched.
    pub outdated_pictures: usize,
}

impl<'a> Output<'a> {
    pub fn new(root: &'a Path) -> Self {
        Self { root, origins: Origins::new(root) }
    }

    pub fn folder_of(&self, source: &AnalysisFile) -> PathBuf {
        self.root.join(&source.stem)
    }

    /// Opens an analysis's folder, which need not exist yet.
    pub fn open(&self, source: &AnalysisFile) -> Result<Folder> {
        let path = self.folder_of(source);
        if fs::symlink_metadata(&path).is_ok_and(|found| !found.is_dir()) {
            return Err(folder::in_the_way(&path));
        }
        Folder::open(path)
    }

    /// Finds out before the slow work whether an analysis's output can be saved. It leaves nothing behind.
    pub fn try_folder(&self, source: &AnalysisFile) -> Result<()> {
        let folder = self.claim(source)?;
        let existing = disk::nearest_existing(folder.path());
        if !existing.is_dir() {
            return Err(folder::in_the_way(existing));
        }
        tempfile::tempfile_in(existing).map(drop).or_fault("write in", existing)
    }

    /// Replaces an analysis's output.
    pub fn save(&self, source: &AnalysisFile, files: &[File], charts: Charts) -> Result<Saved> {
        let _folders = NewFolders::create(self.root)?;
        let _lock = self.lock();
        let folder = self.claim(source)?;
        let is_sound = |origin: &Origin| matches!(origin, Origin::Route(_)) && self.origins.find(origin).is_some();
        let origin = folder.manifest.origin.clone().filter(is_sound).unwrap_or_else(|| self.origins.name(&source.path));
        let mut pictures = if charts == Charts::Skip { folder.left_over(files)? } else { Vec::new() };
        pictures.retain(|name| is_picture(name));
        let kept = if pictures.is_empty() { None } else { with_pictures(&folder, source, files, &pictures)? };
        let (files, outdated_pictures) = kept.as_deref().map_or((files, pictures.len()), |files| (files, 0));
        Ok(Saved { files: files.len(), changed: folder.replace(files, Some(origin))?, outdated_pictures })
    }

    /// Opens an analysis's folder, unless it may hold the output of another.
    fn claim(&self, source: &AnalysisFile) -> Result<Folder> {
        let folder = self.open(source)?;
        match self.rival(&folder, source)? {
            None => Ok(folder),
            Some((rival, place)) => Err(rival.refusal(source, &place)),
        }
    }

    /// Any other analysis with a right to the name of `source`'s folder, and where its output is.
    pub fn rival(&self, folder: &Folder, source: &AnalysisFile) -> Result<Option<(Rival, PathBuf)>> {
        if let Some(rival) = owner::rival(&self.origins, folder, source)? {
            return Ok(Some((rival, folder.path().into())));
        }
        // These would be one folder on the disks of Windows and macOS.
        let stem = source.stem.to_lowercase();
        for twin in self.folders(|name| name != source.stem && name.to_lowercase() == stem)? {
            if let Some(rival @ Rival::At(_)) = owner::rival(&self.origins, &twin, source)? {
                return Ok(Some((rival, twin.path().into())));
            }
        }
        Ok(None)
    }

    /// Keeps other runs from writing here until it is dropped, on systems that can lock a folder.
    pub fn lock(&self) -> Option<fs::File> {
        fs::File::open(self.root).ok().filter(|folder| folder.lock().is_ok())
    }

    /// The folders whose analysis lay in one of the folders among `paths`, and is gone. `sources` were there just now.
    pub fn abandoned(&self, paths: &[PathBuf], sources: &[AnalysisFile]) -> Result<Vec<Folder>> {
        let present: BTreeSet<_> = sources.iter().map(|source| source.stem.as_str()).collect();
        let mut folders = self.folders(|name| !present.contains(name))?;
        folders.retain(|folder| {
            let origin = folder.manifest.origin.as_ref().filter(|origin| origin.gives_its_name_to(folder.path()));
            origin.is_some_and(|origin| paths.iter().any(|path| self.origins.has_left(origin, path)))
        });
        Ok(folders)
    }

    pub fn remove(&self, folder: &Folder) -> Result<()> {
        let _lock = self.lock();
        folder.remove()
    }

    /// The gallery of the pages on the disk, except that the folders in `newer` have the page given there, or none.
    pub fn gallery(&self, newer: BTreeMap<PathBuf, Option<SavedPage>>) -> Result<Gallery> {
        let mut pages = newer;
        for folder in self.folders(|_| true)? {
            if !pages.contains_key(folder.path()) && folder.manifest.names().contains(PAGE_FILE) {
                pages.insert(folder.path().into(), folder.page()?);
            }
        }
        let named = pages.iter().filter_map(|(path, page)| Some((path.file_name()?.to_string_lossy(), page.as_ref()?)));
        let (root, files) = (Folder::open(self.root.into())?, vec![report::gallery(named)]);
        // An analysis's own folder, given as `--out`, has a page that is no gallery.
        if root.manifest.names().len() > 1 {
            return Ok(Gallery::Taken);
        }
        Ok(match &root.standings(&files)?[..] {
            [Standing::Taken(page)] if report::is_gallery(page) => Gallery::Unlisted(root, files),
            [Standing::Taken(_)] => Gallery::Taken,
            _ => Gallery::Ours(root, files),
        })
    }

    /// The folders here that oddsmith has written to, by name, if their names are `wanted`.
    fn folders(&self, wanted: impl Fn(&str) -> bool) -> Result<Vec<Folder>> {
        let mut paths = if self.root.is_dir() { disk::entries(self.root)? } else { Vec::new() };
        paths.retain(|path| wanted(&path.file_name().unwrap_or_default().to_string_lossy()));
        let is_ours = |path: &PathBuf| !path.is_symlink() && path.join(Manifest::NAME).is_file();
        paths.into_iter().filter(is_ours).map(Folder::open).collect()
    }
}

pub fn is_page(name: &str) -> bool {
    name == PAGE_FILE || name == PAGE_DATA_FILE
}

pub fn is_picture(name: &str) -> bool {
    ["png", "svg"].iter().any(|ending| disk::has_extension(name.as_ref(), ending))
}

/// `files`, which lack charts, with the saved `pictures` and their page, if nothing that those show has changed.
fn with_pictures(
    folder: &Folder,
    source: &AnalysisFile,
    files: &[File],
    pictures: &[String],
) -> Result<Option<Vec<File>>> {
    let mut files: Vec<_> = files.iter().filter(|file| !is_page(&file.name)).cloned().collect();
    let figures_hold = folder.standings(&files)?.iter().all(|standing| matches!(standing, Standing::Alike(_)));
    let was_changed = folder.left_over(&files)?.iter().any(|name| name == CHANGES_FILE);
    if !figures_hold || was_changed || !edits(&folder.attachments()?, &source.attachments).is_empty() {
        return Ok(None);
    }
    for name in pictures.iter().map(String::as_str).chain([PAGE_FILE, PAGE_DATA_FILE]) {
        files.extend(folder.read(name)?.map(|bytes| File { name: name.into(), bytes }));
    }
    Ok(Some(files))
}
