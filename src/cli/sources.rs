//! Finding, loading and running the analyses that a command was given.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use rayon::prelude::*;

use super::{
    arguments::Job,
    disk::{self, Disk},
    progress::with_progress,
    terminal,
};
use crate::{
    Analysis, Findings, Report,
    diagnostic::{Diagnostic, Kind, Result},
    progress::Listener,
    project::{ANALYSES_FOLDER, attachments, names_a_folder},
    report::{attachments::Attachment, changes_notice, escape},
    scenario::{Recorder, Scenario},
};

/// One analysis, or one path that should have led to some.
pub struct AnalysisFile {
    pub path: PathBuf,
    /// The name of its output folder.
    pub stem: String,
    pub scenario: Result<Scenario>,
    /// Every file that loading read or looked for, its own included.
    pub inputs: BTreeSet<PathBuf>,
    /// What its page carries: its own text, and then the files that it needs. None if it could not be loaded.
    pub attachments: Vec<Attachment>,
}

/// Loads each file, and the `.toml` files directly in each folder. A fault in one is kept with it.
pub fn load(Job { paths, controls, .. }: &Job) -> Vec<AnalysisFile> {
    let mut seen = BTreeSet::new();
    let mut found: Vec<_> = paths.iter().flat_map(|path| find(path)).collect();
    found.retain(|(path, _)| seen.insert((disk::resolved(path), stem(path))));
    let load = |(path, found): (PathBuf, _)| {
        with_progress(&stem(&path), |listener, _| AnalysisFile::load(path, found, &controls.set, listener))
    };
    let mut sources: Vec<_> = found.into_par_iter().map(load).collect();
    drop_rules_files(&mut sources);
    refuse_namesakes(&mut sources);
    sources
}

/// The analyses that `path` stands for, or else `path` itself with the reason why there are none.
fn find(path: &Path) -> Vec<(PathBuf, Result<()>)> {
    if !path.is_dir() {
        return vec![(path.into(), exists(path))];
    }
    match disk::entries(path).map(|entries| entries.into_iter().filter(|path| is_analysis(path)).collect::<Vec<_>>()) {
        Ok(files) if files.is_empty() => {
            let fault = Diagnostic::new(Kind::Unreadable, format!("`{}` has no .toml files", path.display()));
            vec![(path.into(), Err(fault.fix(START_ONE)))]
        }
        Ok(files) => files.into_iter().map(|file| (file, Ok(()))).collect(),
        Err(fault) => vec![(path.into(), Err(fault))],
    }
}

const START_ONE: &str = "name an analysis, as in `oddsmith run my-rule.toml`, or start one with `oddsmith new my-rule`";

/// Whether an entry of a folder counts as an analysis. Editors keep their locks and backups in hidden files.
pub fn is_analysis(path: &Path) -> bool {
    disk::has_extension(path, "toml") && !stem(path).starts_with('.') && !path.is_dir()
}

/// Refuses a path that leads nowhere, with the one that was probably meant.
pub fn exists(path: &Path) -> Result<()> {
    if path.try_exists().unwrap_or(true) {
        return Ok(());
    }
    let fault = Diagnostic::new(Kind::Unreadable, format!("there is no file or folder `{}`", path.display()));
    let folders = [disk::nearest_existing(path), Path::new(ANALYSES_FOLDER)];
    let nearby = folders.into_iter().flat_map(|folder| disk::entries(folder).unwrap_or_default());
    let nearby: BTreeMap<_, _> = nearby.filter(|path| is_analysis(path)).map(|path| (stem(&path), path)).collect();
    Err(match crate::diagnostic::closest(&stem(path), nearby.keys().map(String::as_str)) {
        Some(meant) => fault.fix(format!("did you mean `{}`?", nearby[meant].display())),
        None => fault.fix(START_ONE),
    })
}

/// A file's name without `.toml`.
pub fn stem(path: &Path) -> String {
    let name = if disk::has_extension(path, "toml") { path.file_stem() } else { path.file_name() };
    name.unwrap_or_default().to_string_lossy().into_owned()
}

/// Prints an analysis's title, and under it any controls that were changed.
pub fn print_title(scenario: &Scenario, stem: &str) -> Result<()> {
    terminal::print_heading(&escape::plain(scenario.about.title.as_deref().unwrap_or(stem)))?;
    changes_notice(&scenario.changes()).map_or(Ok(()), |notice| terminal::print(&escape::plain(&notice)))
}

impl AnalysisFile {
    /// Compiles it, runs it and makes its report. Once it is known to compile, `prepare` gives what its page is to carry,
    /// beside anything else.
    pub fn run<T>(
        &self,
        job: &Job,
        prepare: impl FnOnce() -> Result<(Vec<Attachment>, T)>,
    ) -> Result<(&Scenario, Findings, Report, T)> {
        let scenario = self.scenario.as_ref().map_err(Diagnostic::clone)?;
        with_progress(&self.stem, |listener, cancel| {
            let analysis = Analysis::heard(scenario, cancel, listener)?;
            let (carried, prepared) = prepare()?;
            let findings = analysis.run_heard(job.settings.into(), listener)?;
            let report = analysis.report_with(&findings, &self.stem, &carried, job.charts(), listener)?;
            Ok((scenario, findings, report, prepared))
        })
    }

    fn load(path: PathBuf, found: Result<()>, set: &[(String, String)], listener: Listener) -> Self {
        let stem = stem(&path);
        let files = Recorder::new(&Disk);
        let scenario = found
            .and_then(|()| names_a_folder(&stem, &path))
            .and_then(|()| Scenario::load_heard(&path, &files, set, listener));
        let mut inputs = files.into_paths();
        inputs.insert(path.clone());
        let attach = |scenario| attachments(&Disk, &path, &stem, scenario, &inputs);
        let attachments = scenario.as_ref().map(attach).unwrap_or_default();
        Self { path, stem, scenario, inputs, attachments }
    }
}

/// A file that an analysis reads its rules from is not itself a faulty analysis.
fn drop_rules_files(sources: &mut Vec<AnalysisFile>) {
    if sources.iter().all(|source| source.scenario.is_ok()) {
        return;
    }
    fn read_by(source: &AnalysisFile) -> impl Iterator<Item = PathBuf> {
        source.inputs.iter().filter(|&input| *input != source.path).map(|input| disk::resolved(input))
    }
    // Only a file that nothing reads can excuse another, or files that list each other would vanish with their error.
    let read: BTreeSet<_> = sources.iter().flat_map(read_by).collect();
    let readers = sources.iter().filter(|source| !read.contains(&disk::resolved(&source.path)));
    let rules_files: BTreeSet<_> = readers.flat_map(read_by).collect();
    sources.retain(|source| source.scenario.is_ok() || !rules_files.contains(&disk::resolved(&source.path)));
}

/// Case is ignored, as it is by the disks of Windows and macOS.
fn refuse_namesakes(sources: &mut [AnalysisFile]) {
    let mut by_name: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for source in sources.iter_mut().filter(|source| source.path.is_file()) {
        by_name.entry(source.stem.to_lowercase()).or_default().push(source);
    }
    for namesakes in by_name.into_values().filter(|namesakes| namesakes.len() > 1) {
        let paths: Vec<_> = namesakes.iter().map(|source| format!("`{}`", source.path.display())).collect();
        for source in namesakes {
            let cause = format!("`{}` is not the only analysis with the name `{}`", source.path.display(), source.stem);
            source.scenario = Err(Diagnostic::new(Kind::Meaning, cause)
                .note(format!("{} would share one output folder", paths.join(" and ")))
                .fix("rename one, or run them with different `--out` folders"));
        }
    }
}
