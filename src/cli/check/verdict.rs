//! What `check` finds, in each folder and in all.

use std::{collections::BTreeMap, path::PathBuf};

use super::figures::{self, ChangedFigure};
use crate::{
    cli::output::{Folder, Standing, is_page, is_picture},
    diagnostic::{Diagnostic, Result},
    report::{self, DERIVED_FILE, File, RESULTS_FILE},
};

/// How one folder of output differs from what `run` would leave there.
#[derive(Default)]
pub struct Verdict {
    pub folder: PathBuf,
    /// Which figures are percentages; `None` unless the folder is an analysis's.
    pub chances: Option<Vec<String>>,
    pub changes: Vec<ChangedFigure>,
    /// How the analysis and its files differ from those on the saved page; `None` if there is no such page.
    pub edits: Option<Vec<String>>,
    /// Why `run` would refuse to replace the folder as a whole.
    pub refusal: Option<Diagnostic>,
    /// Whether the files of figures are stale although the figures are the same.
    pub other_dice: bool,
    pub files: BTreeMap<Trouble, Vec<String>>,
    pub failed_expectations: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trouble {
    Stale,
    Missing,
    LeftOver,
    /// A file that is not on the list has the name.
    Taken,
}

/// What the whole check came to.
#[derive(Default)]
pub struct Totals {
    pub analyses: usize,
    pub unworkable: Vec<PathBuf>,
    pub out_of_date: bool,
    /// Whether something must be moved before `run` can renew the output.
    pub blocked: bool,
    pub failed_expectation: bool,
    /// Bytes of verdicts printed, and how many verdicts there was no room for.
    pub printed: usize,
    pub unprinted: usize,
}

impl Verdict {
    pub fn of_files(folder: &Folder, files: &[File]) -> Result<Self> {
        let mut verdict = Self { folder: folder.path().into(), ..Self::default() };
        for (file, standing) in files.iter().zip(folder.standings(files)?) {
            let (trouble, saved) = match standing {
                Standing::Alike(_) => continue,
                Standing::Missing => (Trouble::Missing, Vec::new()),
                Standing::Stale(saved) => (Trouble::Stale, saved),
                Standing::Taken(saved) => (Trouble::Taken, saved),
            };
            verdict.files.entry(trouble).or_default().push(file.name.clone());
            if [RESULTS_FILE, DERIVED_FILE].contains(&file.name.as_str())
                && let Some(old) = report::read_results(&saved)
                && let Some(new) = report::read_results(&file.bytes)
            {
                verdict.changes.extend(figures::changes(&[old, new]));
                verdict.other_dice = verdict.changes.is_empty();
            }
        }
        for name in folder.left_over(files)? {
            verdict.files.entry(Trouble::LeftOver).or_default().push(name);
        }
        Ok(verdict)
    }

    /// Forgets the charts, and the pages that hold them, unless `run` would have to stop for them.
    pub fn pass_over_pictures(&mut self) {
        let is_blocked = self.files.get(&Trouble::Taken).is_some_and(|names| names.iter().any(|name| !is_page(name)));
        self.files.retain(|&trouble, names| {
            names.retain(|name| is_blocked && trouble == Trouble::Taken || !is_page(name) && !is_picture(name));
            !names.is_empty()
        });
    }
}
