//! Loading a scenario, less the rows that an axis asks to skip if they fail.
//!
//! Whether the rules cover a row shows only when its cells are compiled and played, so each is given a few trials on
//! dice that never change. A fault too rare for those stops the run like any other.

use std::{convert::Infallible, path::Path};

use rustc_hash::FxHashMap;

use super::{Error, Method, outline, parallel};
use crate::{
    cancel::Cancel,
    compile::{self, Options},
    diagnostic::{Diagnostic, Result},
    progress::{Listener, Stage, UNHEARD, begin},
    scenario::{Files, Reason, Scenario, Settings},
    simulate::Effort,
};

const SCREENING_TRIALS: u64 = 256;

impl Scenario {
    /// Reads the analysis at `path`.
    pub fn load(path: &Path, files: &dyn Files) -> Result<Self> {
        Self::load_with(path, files, &[])
    }

    /// Reads it, and gives each of the [controls](Self::controls) that `set` names the value beside its name.
    ///
    /// Where any then differs from its default, the report says so. It also leaves out what was written for the
    /// defaults: expectations, published tables, and the titles and notes of tables and charts.
    pub fn load_with(path: &Path, files: &dyn Files, set: &[(String, String)]) -> Result<Self> {
        Self::load_heard(path, files, set, UNHEARD)
    }

    pub(crate) fn load_heard(
        path: &Path,
        files: &dyn Files,
        set: &[(String, String)],
        listener: Listener,
    ) -> Result<Self> {
        Self::read_file(path, files)?.with_set(set)?.without_faulty_rows(listener)
    }

    /// Reads an analysis that names no files other than the built-in rules. Messages call it `name`.
    pub fn from_text(name: &str, text: &str) -> Result<Self> {
        Self::read_text(name, text)?.without_faulty_rows(UNHEARD)
    }

    fn without_faulty_rows(mut self, listener: Listener) -> Result<Self> {
        let method = Method::new(Settings::default(), Settings::default(), &Cancel::default());
        for axis in self.axes_that_skip() {
            let (progress, share) = (begin(listener, Stage::Screening), 1.0 / self.cell_count() as f64);
            let rows = self.axes[axis].labels.len();
            let mut cells = vec![Vec::new(); rows];
            (0..self.cell_count()).for_each(|cell| cells[self.cases_of(cell)[axis]].push(cell));
            let play = |index| {
                let cell = self.cell(index)?;
                let model = compile::compile_to_simulate(&cell, Options::Optimised)?.model;
                method
                    .simulate(&model, &cell.labels, Effort::Trials(SCREENING_TRIALS), &|done| progress(share * done))
                    .map(drop)
            };
            let first_fault = |row: usize| cells[row].iter().find_map(|&cell| Some((cell, play(cell).err()?)));
            let Ok(faults) = parallel::try_map(rows, |row| Ok::<_, Infallible>(first_fault(row)));
            // What fails for every row is not the fault of any, though some may have faults of their own as well.
            if let Some(mut faults) = faults.iter().cloned().collect::<Option<Vec<_>>>() {
                let mut counts = FxHashMap::<&str, usize>::default();
                faults.iter().for_each(|(_, fault)| *counts.entry(fault.cause()).or_default() += 1);
                let commonest = (0..rows).rev().max_by_key(|&row| counts[faults[row].1.cause()]);
                let (cell, fault) = faults.swap_remove(commonest.unwrap_or(0));
                return Err(Error::in_cell(&outline(&self), cell, fault).into());
            }
            self.leave_out(axis, faults.iter().map(|it| it.as_ref().map(|(_, fault)| reason(fault))).collect());
        }
        Ok(self)
    }
}

/// The cause, with the line to write if that is all that the row needs.
fn reason(fault: &Diagnostic) -> Reason {
    let fix = fault.fixes().iter().find(|fix| fix.contains("take = "));
    Reason {
        text: fix.map_or_else(|| fault.cause().into(), |fix| format!("{}: {fix}", fault.cause())),
        is_faulty: true,
    }
}
