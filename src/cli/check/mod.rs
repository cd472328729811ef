//! `oddsmith check`: works out analyses again, and says how the saved output differs. It writes nothing.

mod figures;
mod wording;

use std::{collections::BTreeMap, path::PathBuf};

use figures::Change;
use oddsmith::{
    diagnostic::{Diagnostic, Result},
    report::{self, Charts, File, PAGE_FILE, RESULTS_FILE, attachments::detach},
    results::Measure,
};
use wording::Style;

use super::{
    Status,
    arguments::{Batch, Check},
    attachments::{self, Edit},
    job::Job,
    output::{Folder, Gallery, Output, Standing, is_picture},
    refuser,
    sources::{self, Source},
    terminal,
};

/// How one folder of output differs from what `run` would leave there.
#[derive(Default)]
struct Verdict {
    folder: PathBuf,
    measures: Vec<Measure>,
    changes: Vec<Change>,
    /// How the analysis and its files differ from those on the saved page; `None` if there is no such page.
    edits: Option<Vec<Edit>>,
    /// Why `run` would refuse to replace the folder as a whole.
    refusal: Option<Diagnostic>,
    /// Whether `results.csv` is stale although it has the same figures.
    other_dice: bool,
    files: BTreeMap<Trouble, Vec<String>>,
    failed_expectations: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Trouble {
    Stale,
    Missing,
    LeftOver,
    /// A file that is not on the list has the name.
    Taken,
}

/// What the whole check came to.
#[derive(Default)]
struct Tally {
    analyses: usize,
    unworkable: Vec<PathBuf>,
    out_of_date: bool,
    /// Whether something must be moved before `run` can renew the output.
    blocked: bool,
    failed_expectation: bool,
    /// Bytes of verdicts printed, and how many verdicts there was no room for.
    printed: usize,
    unprinted: usize,
}

pub fn check(Check { batch, markdown }: &Check) -> Result<Status> {
    let style = if *markdown { Style::Markdown } else { Style::Plain };
    let (output, sources) = (Output::new(&batch.out), sources::load(&batch.paths));
    let mut tally = Tally { analyses: sources.len(), ..Tally::default() };
    let (mut pages, mut refuse) = (BTreeMap::new(), refuser());
    for source in &sources {
        match check_one(batch, &output, source) {
            Ok((verdict, page)) => {
                tally.show(&verdict, style)?;
                if verdict.refusal.is_none() {
                    pages.insert(verdict.folder, page);
                }
            }
            Err(fault) => {
                refuse(fault);
                tally.unworkable.push(source.path.clone());
            }
        }
    }
    for folder in output.abandoned(&batch.paths, &sources)? {
        tally.show(&Verdict::of_files(&folder, &[])?, style)?;
        pages.insert(folder.path().into(), None);
    }
    if tally.unworkable.len() < sources.len() {
        // Without charts the new pages cannot be made, but a gallery that `run` no longer renews can still be found.
        let has_pages = batch.charts() == Charts::Draw;
        match output.gallery(&if has_pages { pages } else { BTreeMap::new() })? {
            Gallery::Ours(folder, files) if has_pages => tally.show(&Verdict::of_files(&folder, &files)?, style)?,
            Gallery::Unlisted(folder, files) => tally.show(&Verdict::of_files(&folder, &files)?, style)?,
            Gallery::Ours(..) | Gallery::Taken => {}
        }
    }
    terminal::print(&wording::conclusion(&tally, batch, style))?;
    Ok(tally.status())
}

/// The verdict on one analysis, and its new page.
fn check_one(batch: &Batch, output: &Output, source: &Source) -> Result<(Verdict, Option<Vec<u8>>)> {
    let job = Job::new(source)?;
    let folder = output.open(source)?;
    let finished = job.finish(batch)?;
    let mut files = finished.report.files;
    let saved_page = folder.read(PAGE_FILE)?.unwrap_or_default();
    let (saved_attachments, saved_text) = detach(&saved_page);
    let edits = (!saved_attachments.is_empty()).then(|| attachments::edits(&saved_attachments, &source.attachments));
    // A page is as good as new if only remarks differ.
    if edits.as_ref().is_some_and(Vec::is_empty)
        && folder.lists(PAGE_FILE)
        && let Some(page) = files.iter_mut().find(|file| file.name == PAGE_FILE && detach(&file.bytes).1 == saved_text)
    {
        page.bytes = saved_page;
    }
    let mut verdict = Verdict { edits, ..Verdict::of_files(&folder, &files)? };
    if batch.charts() == Charts::Skip {
        verdict.pass_over_pictures();
    }
    if !verdict.files.is_empty() {
        verdict.refusal = output.rival(&folder, source)?.map(|(rival, place)| rival.refusal(source, &place));
    }
    verdict.measures = finished.findings.results.outline.measures;
    verdict.failed_expectations = finished.report.failures;
    Ok((verdict, files.into_iter().find(|file| file.name == PAGE_FILE).map(|page| page.bytes)))
}

impl Verdict {
    fn of_files(folder: &Folder, files: &[File]) -> Result<Self> {
        let mut verdict = Self { folder: folder.path().into(), ..Self::default() };
        for (file, standing) in files.iter().zip(folder.standings(files)?) {
            let (trouble, saved) = match standing {
                Standing::Alike(_) => continue,
                Standing::Missing => (Trouble::Missing, Vec::new()),
                Standing::Stale(saved) => (Trouble::Stale, saved),
                Standing::Taken(saved) => (Trouble::Taken, saved),
            };
            verdict.files.entry(trouble).or_default().push(file.name.clone());
            if file.name == RESULTS_FILE
                && let Some(old) = report::read_results(&saved)
                && let Some(new) = report::read_results(&file.bytes)
            {
                verdict.changes = figures::changes(&old, &new);
                verdict.other_dice = verdict.changes.is_empty();
            }
        }
        for name in folder.left_over(files)? {
            verdict.files.entry(Trouble::LeftOver).or_default().push(name);
        }
        Ok(verdict)
    }

    /// Forgets the charts, and the pages that hold them, unless `run` would have to stop for them.
    fn pass_over_pictures(&mut self) {
        let is_blocked =
            self.files.get(&Trouble::Taken).is_some_and(|names| names.iter().any(|name| name != PAGE_FILE));
        self.files.retain(|&trouble, names| {
            names.retain(|name| is_blocked && trouble == Trouble::Taken || name != PAGE_FILE && !is_picture(name));
            !names.is_empty()
        });
    }
}

impl Tally {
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
