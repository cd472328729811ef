//! `oddsmith run`: works out analyses and saves their output.

use std::collections::BTreeMap;

use super::{
    Status,
    arguments::Job,
    output::{Gallery, Output},
    refuser,
    sources::{self, AnalysisFile},
    terminal,
};
use crate::{
    diagnostic::Result,
    report::{PAGE_FILE, escape, number::counted},
};

pub fn run(job: &Job) -> Result<Status> {
    run_some(job, &sources::load(job), |_| true)
}

/// Runs each that is `wanted`, whatever becomes of the others, and then puts the output folder as a whole in order.
pub fn run_some(job: &Job, all: &[AnalysisFile], wanted: impl Fn(&AnalysisFile) -> bool) -> Result<Status> {
    let sources: Vec<_> = all.iter().filter(|source| wanted(source)).collect();
    let output = Output::new(&job.out);
    let mut refuse = refuser();
    let run = |source: &&AnalysisFile| run_one(job, &output, source).unwrap_or_else(&mut refuse);
    let statuses: Vec<_> = sources.iter().map(run).collect();
    if statuses.iter().any(|&status| status != Status::BadInput) || statuses.is_empty() {
        tidy(job, &output, all, sources.len() > 1)?;
    }
    if sources.len() > 1 {
        for (status, trouble) in [(Status::Differs, "failed an expectation"), (Status::BadInput, "could not be run")] {
            let named = sources.iter().zip(&statuses).filter(|&(_, own)| *own == status);
            let paths: Vec<_> = named.map(|(source, _)| source.path.display().to_string()).collect();
            if !paths.is_empty() {
                let all = counted(sources.len(), "analysis");
                terminal::warn(&escape::plain(&format!("{} of {all} {trouble}: {}", paths.len(), paths.join(", "))));
            }
        }
    }
    Ok(statuses.into_iter().max().unwrap_or(Status::Done))
}

fn run_one(job: &Job, output: &Output, source: &AnalysisFile) -> Result<Status> {
    let prepare = || output.try_folder(source).map(|()| (source.attachments.clone(), ()));
    let (scenario, findings, report, ()) = source.run(job, prepare)?;
    let saved = output.save(source, &report.files, job.charts())?;

    sources::print_title(scenario, &source.stem)?;
    let mut notes = findings.notes;
    let (folder, files) = (output.folder_of(source), counted(saved.files, "file"));
    notes.push(match saved.changed {
        0 => format!("{} is up to date ({files}).", folder.display()),
        changed if changed == saved.files => format!("Saved {files} in {}.", folder.display()),
        changed => format!("Saved {files} in {} ({changed} changed).", folder.display()),
    });
    if saved.outdated_pictures > 0 {
        let pictures = counted(saved.outdated_pictures, "picture");
        notes.push(format!("Removed {pictures} of the earlier version; run without --no-charts for new ones."));
    }
    let notes: Vec<_> = notes.iter().map(|note| escape::plain(note)).collect();
    terminal::print(&format!("\n{}\n\n{}\n\n", report.terminal.trim_end(), notes.join("\n")))?;
    report.failures.iter().for_each(|failure| terminal::warn(failure));
    Ok(if report.failures.is_empty() { Status::Done } else { Status::Differs })
}

/// Removes the output of analyses that are gone, and renews the gallery.
fn tidy(job: &Job, output: &Output, sources: &[AnalysisFile], announce: bool) -> Result<()> {
    for folder in output.abandoned(&job.paths, sources)? {
        output.remove(&folder)?;
        terminal::print(&format!("Removed the output in {}, whose analysis is gone.", folder.path().display()))?;
    }
    let page = job.out.join(PAGE_FILE);
    let _lock = output.lock();
    match output.gallery(BTreeMap::new())? {
        Gallery::Ours(folder, files) => {
            folder.replace(&files, None)?;
            if announce {
                terminal::print(&format!("To see them all, open {} in a browser.", page.display()))?;
            }
        }
        Gallery::Unlisted(..) => terminal::warn(&format!(
            "The gallery is out of date, and was left alone since the hidden list beside it, .oddsmith, does not name it.\n\
             Move or delete {}, and run again.",
            page.display()
        )),
        Gallery::Taken => terminal::warn(&format!("There is no gallery, since {} is not oddsmith's.", page.display())),
    }
    Ok(())
}
