//! Naming the analysis that an output folder came from, in a way that holds on any machine and tells nothing of this one.
//!
//! The name is the route from the output folder to the analysis, so it does not depend on the current folder, and it
//! survives when the two are moved together. Each folder on the way, other than `analyses`, is written as a checksum of
//! its name, and is found again by looking through the folder above it.

use std::{
    ffi::OsStr,
    fs, io,
    path::{self, Component, Path, PathBuf},
};

use crate::{
    cli::{disk, sources},
    project::{ANALYSES_FOLDER, Origin},
};

impl Origin {
    /// Its folder and its file.
    fn parts(&self) -> (&str, &str) {
        let (Self::Route(path) | Self::Loose(path)) = self;
        path.rsplit_once('/').unwrap_or((".", path))
    }

    /// Whether the analysis has its output in a folder of this name, rather than the folder being someone's copy.
    pub(super) fn gives_its_name_to(&self, folder: &Path) -> bool {
        let (file, name) = (self.parts().1, folder.file_name().unwrap_or_default().to_string_lossy());
        sources::stem(file.as_ref()) == name || file == veiled(format!("{name}.toml").as_ref())
    }
}

const VEIL: char = '#';

fn veiled(name: &OsStr) -> String {
    format!("{VEIL}{:08x}", crc32fast::hash(name.to_string_lossy().as_bytes()))
}

pub struct Origins {
    output: PathBuf,
    current: PathBuf,
}

impl Origins {
    pub fn new(output: &Path) -> Self {
        Self { output: disk::resolved(output), current: disk::resolved(Path::new(".")) }
    }

    pub fn name(&self, analysis: &Path) -> Origin {
        let file = analysis.file_name().unwrap_or_default();
        let plain = file.to_str().filter(|name| !name.starts_with(VEIL) && !name.contains(char::is_control));
        let file = plain.map_or_else(|| veiled(file), str::to_owned);
        Origin::Route(format!("{}/{file}", self.route_to(&analysis.with_file_name("."))))
    }

    /// The shortest route, which may pass through a link: one within a project moves with it, wherever it leads.
    fn route_to(&self, folder: &Path) -> String {
        let folder = path::absolute(folder).unwrap_or_else(|_| folder.into());
        let following_links_up_to = |ancestor: &Path| {
            let rest = folder.strip_prefix(ancestor).ok()?;
            let only_descends = rest.components().all(|part| matches!(part, Component::Normal(_)));
            only_descends.then(|| self.steps_to(&disk::resolved(ancestor).join(rest)))
        };
        let steps = folder.ancestors().filter_map(following_links_up_to).min_by_key(Vec::len).unwrap_or_default();
        if steps.is_empty() { ".".into() } else { steps.join("/") }
    }

    fn steps_to(&self, folder: &Path) -> Vec<String> {
        let shared = self.output.iter().zip(folder).take_while(|(one, other)| one == other).count();
        let down = |name: &OsStr| if name == ANALYSES_FOLDER { ANALYSES_FOLDER.into() } else { veiled(name) };
        self.output.iter().skip(shared).map(|_| "..".into()).chain(folder.iter().skip(shared).map(down)).collect()
    }

    /// Where the analysis is now, unless it is gone or out of sight.
    pub fn find(&self, origin: &Origin) -> Option<PathBuf> {
        self.folders(origin).iter().find_map(|folder| entry(origin, folder, origin.parts().1))
    }

    /// Whether the analysis lay directly in `folder`, and is there no more.
    pub fn has_left(&self, origin: &Origin, folder: &Path) -> bool {
        let (route, file) = origin.parts();
        let resolved = disk::resolved(folder);
        let lay_there = matches!(origin, Origin::Route(_)) && route == self.route_to(folder)
            || self.folders(origin).iter().any(|own| disk::resolved(own) == resolved);
        lay_there && folder.is_dir() && entry(origin, folder, file).is_none() && self.find(origin).is_none()
    }

    /// Whether the analysis is known to have lain in a folder that is still there, within the current one.
    pub fn lay_nearby(&self, origin: &Origin) -> bool {
        matches!(origin, Origin::Route(_)) && self.folders(origin).iter().any(|own| own.starts_with(&self.current))
    }

    /// The existing folders in which the analysis may lie.
    fn folders(&self, origin: &Origin) -> Vec<PathBuf> {
        let bases = match origin {
            Origin::Route(_) => [Some(self.output.as_path()), None],
            // Output outside the current folder may have been made from any other.
            Origin::Loose(_) => [self.output.parent(), self.output.starts_with(&self.current).then_some(&self.current)],
        };
        let step = |folder: PathBuf, name: &str| match name {
            "." => Some(folder),
            ".." => folder.parent().map(Path::to_owned),
            _ => entry(origin, &folder, name),
        };
        let follow = |base: &Path| origin.parts().0.split('/').try_fold(base.to_owned(), step);
        bases.into_iter().flatten().filter_map(follow).collect()
    }
}

/// What `name`, which is a part of `origin`, stands for in `folder`.
fn entry(origin: &Origin, folder: &Path, name: &str) -> Option<PathBuf> {
    if matches!(origin, Origin::Route(_)) && name.starts_with(VEIL) {
        let is_meant = |path: &PathBuf| path.file_name().is_some_and(|own| veiled(own) == name);
        return disk::entries(folder).ok()?.into_iter().find(is_meant);
    }
    let is_absent = |path| fs::symlink_metadata(path).is_err_and(|error| error.kind() == io::ErrorKind::NotFound);
    let path = folder.join(name);
    (!is_absent(path.clone())).then_some(path)
}
