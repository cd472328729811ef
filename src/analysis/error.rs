//! Why an analysis has no results.

use std::fmt;

use crate::{
    cancel::Cancel,
    diagnostic::{Diagnostic, Kind},
    limits,
    results::Outline,
};

/// Why an analysis has no results. It shows as the [`Diagnostic`] that it converts to.
#[derive(Clone, Debug)]
pub enum Error {
    /// A fault in the analysis as a whole.
    Input(Diagnostic),
    /// A fault that one cell has, or that its trials reach.
    InCell { cell: CellName, fault: Diagnostic },
    /// The results would pass the limit on the number of figures.
    TooManyFigures,
    /// The trials rule out the exact figure, which means that oddsmith itself is wrong.
    EnginesDisagree { cell: CellName, measure: String },
    /// The work was stopped by a [`Cancel`].
    Cancelled,
}

/// The name of each axis, and the label of one cell's case on it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CellName(pub Vec<(String, String)>);

impl CellName {
    /// Names the cell at `index`.
    pub fn new(outline: &Outline, index: usize) -> Self {
        let cases = outline.axes.iter().zip(outline.cell_labels(index));
        Self(cases.map(|(axis, label)| (axis.name.clone(), label.to_owned())).collect())
    }

    /// Says that `fault` arose in this cell, unless it is the only one.
    pub fn blame(&self, fault: Diagnostic) -> Diagnostic {
        if self.0.is_empty() { fault } else { fault.note(format!("in the cell where {self}")) }
    }
}

impl fmt::Display for CellName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cases: Vec<_> = self.0.iter().map(|(axis, label)| format!("{axis} = {label}")).collect();
        f.write_str(&cases.join(", "))
    }
}

impl Error {
    pub(super) fn in_cell(outline: &Outline, index: usize, fault: Diagnostic) -> Self {
        Self::InCell { cell: CellName::new(outline, index), fault }
    }
}

/// The `outcome` of work, unless that was cancelled, which can leave it unfinished or make it fail anywhere.
pub(super) fn unless_cancelled<T>(cancel: &Cancel, outcome: Result<T, Error>) -> Result<T, Error> {
    if cancel.is_cancelled() { Err(Error::Cancelled) } else { outcome }
}

impl From<Diagnostic> for Error {
    fn from(fault: Diagnostic) -> Self {
        Self::Input(fault)
    }
}

impl From<Error> for Diagnostic {
    fn from(error: Error) -> Self {
        match error {
            Error::Input(fault) => fault,
            Error::InCell { cell, fault } => cell.blame(fault),
            Error::Cancelled => Cancel::fault(),
            Error::TooManyFigures => {
                let cause = format!("the results would have more than the limit of {} figures", limits::FIGURES);
                Self::new(Kind::Limit, cause).fix("vary fewer cases, or measure a `mean` instead of a `distribution`")
            }
            Error::EnginesDisagree { cell, measure } => {
                let cause = format!("the simulator and the exact engine disagree about `{measure}`");
                cell.blame(Self::new(Kind::Trial, cause))
                    .fix("this is a fault in oddsmith, not in your file: please report it, with the file")
            }
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Diagnostic::from(self.clone()).fmt(f)
    }
}

impl std::error::Error for Error {}
