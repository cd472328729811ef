//! `oddsmith check`: works out analyses again, and says how the saved output differs. It writes nothing.

mod figures;
mod verdict;
mod wording;

use std::collections::BTreeMap;

use verdict::{Totals, Trouble, Verdict};
use wording::Style;

use super::{
    Status,
    arguments::{Check, Job},
    edits::edits,
    output::{Gallery, Output},
    refuser,
    sources::{self, AnalysisFile},
    terminal,
};
use crate::{
    diagnostic::Result,
    report::{Charts, SavedPage},
};

pub fn check(Check { job, markdown }: &Check) -> Result<Status> {
    let style = if *markdown { Style::Markdown } else { Style::Plain };
    let (output, sources) = (Output::new(&job.out), sources::load(job));
    let mut totals = Totals { analyses: sources.len(), ..Totals::default() };
    let (mut pages, mut refuse) = (BTreeMap::new(), refuser());
    for source in &sources {
        match check_one(job, &output, source) {
            Ok((verdict, page)) => {
                totals.show(&verdict, style)?;
                if verdict.refusal.is_none() {
                    pages.insert(verdict.folder, page);
                }
            }
            Err(fault) => {
                refuse(fault);
                totals.unworkable.push(source.path.clone());
            }
        }
    }
    for folder in output.abandoned(&job.paths, &sources)? {
        totals.show(&Verdict::of_files(&folder, &[])?, style)?;
        pages.insert(folder.path().into(), None);
    }
    if totals.unworkable.len() < sources.len() {
        // Without charts the new pages cannot be made, but a gallery that `run` no longer renews can still be found.
        let has_pages = job.charts() == Charts::Draw;
        match output.gallery(if has_pages { pages } else { BTreeMap::new() })? {
            Gallery::Ours(folder, files) if has_pages => totals.show(&Verdict::of_files(&folder, &files)?, style)?,
            Gallery::Unlisted(folder, files) => totals.show(&Verdict::of_files(&folder, &files)?, style)?,
            Gallery::Ours(..) | Gallery::Taken => {}
        }
    }
    terminal::print(&wording::conclusion(&totals, job, style))?;
    Ok(totals.status())
}

/// The verdict on one analysis, and its new page.
fn check_one(job: &Job, output: &Output, source: &AnalysisFile) -> Result<(Verdict, Option<SavedPage>)> {
    let prepare = || {
        let folder = output.open(source)?;
        let saved = folder.attachments()?;
        let edits = (!saved.is_empty()).then(|| edits(&saved, &source.attachments));
        // A page is as good as new if only remarks differ.
        let carried = if edits.as_ref().is_some_and(Vec::is_empty) { saved } else { source.attachments.clone() };
        Ok((carried, (folder, edits)))
    };
    let (_, _, report, (folder, edits)) = source.run(job, prepare)?;
    let mut verdict = Verdict { edits, ..Verdict::of_files(&folder, &report.files)? };
    if job.charts() == Charts::Skip {
        verdict.pass_over_pictures();
    }
    if !verdict.files.is_empty() {
        verdict.refusal = output.rival(&folder, source)?.map(|(rival, place)| rival.refusal(source, &place));
    }
    (verdict.chances, verdict.failed_expectations) = (Some(report.chances), report.failures);
    let read = |name: &str| Ok(report.files.iter().find(|file| file.name == name).map(|file| file.bytes.clone()));
    SavedPage::read(read).map(|page| (verdict, page))
}

impl Totals {
    fn show(&mut self, verdict: &Verdict, style: Style) -> Result<()> {
        let (out_of_date, failed_expectation) = (!verdict.files.is_empty(), !verdict.failed_expectations.is_empty());
        self.out_of_date |= out_of_date;
        self.failed_expectation |= failed_expectation;
        self.blocked |= verdict.refusal.is_some() || verdict.files.contains_key(&Trouble::Taken);
        if !out_of_date && !failed_expectation {
            return Ok(());
        }
        let text = wording::verdict(verdict, style);
        if self.printed + text.len() > style.most_bytes() {
            self.unprinted += 1;
            return Ok(());
        }
        self.printed += text.len();
        terminal::print(&text)
    }

    fn status(&self) -> Status {
        if !self.unworkable.is_empty() {
            Status::BadInput
        } else if self.out_of_date || self.failed_expectation {
            Status::Differs
        } else {
            Status::Done
        }
    }
}
