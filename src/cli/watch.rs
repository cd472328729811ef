//! `oddsmith watch`: runs analyses again whenever a file that they read is saved.
//!
//! It watches folders, not files, since many editors save by renaming a new file over the old one.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::mpsc::{self, Receiver},
    thread,
    time::{Duration, Instant},
};

use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher, event::ModifyKind};

use super::{
    Status,
    arguments::Job,
    disk, refuse, run,
    sources::{self, AnalysisFile},
    terminal,
};
use crate::diagnostic::{Diagnostic, Kind, Result};

/// One save is often several events; this much quiet marks its end.
const SETTLING: Duration = Duration::from_millis(50);

/// Some editors take a file away while they save it. One that is gone for this long is really gone.
const ABSENCE: Duration = Duration::from_secs(3);

pub fn watch(job: &Job) -> Result<Status> {
    job.paths.iter().try_for_each(|path| sources::exists(path))?;
    let (sender, events) = mpsc::channel();
    let watcher = notify::recommended_watcher(sender).map_err(cannot_watch)?;
    let mut watched = Watched { watcher, folders: BTreeSet::new() };
    // Every path lies under the empty one, so at first everything counts as changed.
    let mut changed = vec![PathBuf::new()];
    let mut present = Vec::new();
    loop {
        await_return(&mut present);
        let sources = sources::load(job);
        let inputs: BTreeSet<_> = sources.iter().flat_map(spellings).collect();
        let folders: BTreeSet<_> = job.paths.iter().map(|path| disk::resolved(path)).collect();
        let holders = inputs
            .iter()
            .filter_map(|input| input.parent())
            .chain(folders.iter().filter_map(|path| if path.is_dir() { Some(path.as_path()) } else { path.parent() }));
        // Until a folder was watched, a save there could slip by.
        if watched.cover(holders.map(disk::nearest_existing).collect())? || !present.iter().all(|path| path.exists()) {
            continue;
        }
        present = inputs.iter().filter(|path| path.exists()).cloned().collect();

        let is_affected = |source: &AnalysisFile| {
            let touched = spellings(source).any(|input| changed.iter().any(|path| input.starts_with(path)));
            // Renaming one analysis can end another's clash with it.
            touched || changed.iter().any(|path| sources::stem(path).eq_ignore_ascii_case(&source.stem))
        };
        if let Err(fault) = run::run_some(job, &sources, is_affected) {
            refuse(&fault);
        }
        terminal::print_heading("Watching for changes. Press Ctrl-C to stop.")?;

        let matters = |path: &PathBuf| {
            let is_new_analysis = sources::is_analysis(path) && path.parent().is_some_and(|up| folders.contains(up));
            is_new_analysis || inputs.iter().any(|input| input.starts_with(path))
        };
        changed = next_changes(&events, matters)?;
        // A folder that has been replaced is a new one to the system.
        watched.release(|folder| changed.iter().any(|path| folder.starts_with(path)));
    }
}

/// The folders that are being watched. Each is registered once, since some systems spend a handle every time.
struct Watched {
    watcher: RecommendedWatcher,
    folders: BTreeSet<PathBuf>,
}

impl Watched {
    /// Watches these folders and no others, and says whether any is new.
    fn cover(&mut self, folders: BTreeSet<&Path>) -> Result<bool> {
        self.release(|folder| !folders.contains(folder));
        let new: Vec<_> = folders.into_iter().filter(|&folder| !self.folders.contains(folder)).collect();
        for &folder in &new {
            match self.watcher.watch(folder, RecursiveMode::NonRecursive) {
                Ok(()) => drop(self.folders.insert(folder.into())),
                Err(_) if !folder.exists() => {}
                Err(error) => return Err(cannot_watch(error)),
            }
        }
        Ok(!new.is_empty())
    }

    fn release(&mut self, unwanted: impl Fn(&Path) -> bool) {
        for folder in self.folders.iter().filter(|folder| unwanted(folder)) {
            // The system has already forgotten a folder that was removed.
            let _ = self.watcher.unwatch(folder);
        }
        self.folders.retain(|folder| !unwanted(folder));
    }
}

/// Gives files that have vanished time to come back, and forgets those that do not.
fn await_return(files: &mut Vec<PathBuf>) {
    let start = Instant::now();
    while !files.iter().all(|path| path.exists()) {
        if start.elapsed() > ABSENCE {
            files.retain(|path| path.exists());
        }
        thread::sleep(SETTLING);
    }
}

/// Waits until something that `matters` changes, and then until the changes stop.
fn next_changes(events: &Receiver<notify::Result<Event>>, matters: impl Fn(&PathBuf) -> bool) -> Result<Vec<PathBuf>> {
    let mut changed = Vec::new();
    loop {
        let next = if changed.is_empty() { events.recv().ok() } else { events.recv_timeout(SETTLING).ok() };
        let Some(event) = next else { return Ok(changed) };
        let event = event.map_err(cannot_watch)?;
        if event.need_rescan() {
            changed.push(PathBuf::new());
        }
        // Reading a file is an event too, and may renew its time of last access.
        if !matches!(event.kind, EventKind::Access(_) | EventKind::Modify(ModifyKind::Metadata(_))) {
            changed.extend(event.paths.into_iter().filter(&matters));
        }
    }
}

/// The paths under which a change to an input may be reported: its own and, if it is a link, its target's.
fn spellings(source: &AnalysisFile) -> impl Iterator<Item = PathBuf> {
    source.inputs.iter().flat_map(|path| [disk::resolved_folder(path), disk::resolved(path)])
}

fn cannot_watch(error: notify::Error) -> Diagnostic {
    Diagnostic::new(Kind::Unreadable, format!("cannot watch for changes: {error}"))
        .fix("use `oddsmith run` after each change instead")
}
