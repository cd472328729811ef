//! The command line: arguments, progress, files and exit status.

mod arguments;
mod attachments;
mod check;
mod disk;
mod dispatch;
mod editors;
mod explain;
mod new;
mod output;
mod roll;
mod rules;
mod run;
mod sources;
mod summary;
mod terminal;
mod watch;

use std::collections::HashSet;

pub use dispatch::main;

use crate::diagnostic::Diagnostic;

/// How a command went, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Done = 0,
    /// `check` found a difference, or an expectation failed.
    Differs = 1,
    BadInput = 2,
}

/// Shows a fault, and gives the status that it calls for.
pub fn refuse(fault: &Diagnostic) -> Status {
    terminal::complain(fault);
    Status::BadInput
}

/// Like [`refuse`], but shows each fault only once: a slip in a rules file stops every analysis that lists it.
fn refuser() -> impl FnMut(Diagnostic) -> Status {
    let mut shown = HashSet::new();
    move |fault| if shown.insert(fault.to_string()) { refuse(&fault) } else { Status::BadInput }
}
