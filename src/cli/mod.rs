//! The command line: arguments, progress, files and exit status.

mod arguments;
mod attachments;
mod disk;
mod job;
mod output;
mod sources;
mod summary;
mod terminal;

pub mod check;
pub mod editors;
pub mod explain;
pub mod new;
pub mod roll;
pub mod rules;
pub mod run;
pub mod watch;

use std::{collections::HashSet, num::NonZero, process::ExitCode};

pub use arguments::{Arguments, Command};
use oddsmith::{
    analysis,
    diagnostic::{Diagnostic, Kind, Result},
};

/// How a command went, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Done = 0,
    /// `check` found a difference, or an expectation failed.
    Differs = 1,
    BadInput = 2,
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(status as u8)
    }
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

/// Does `work` on a pool of threads, whose stacks are deeper than the main thread's.
pub fn on_threads(threads: Option<NonZero<usize>>, work: impl FnOnce() -> Result<Status> + Send) -> Result<Status> {
    let pool = analysis::thread_pool(threads).map_err(|error| {
        Diagnostic::new(Kind::Limit, format!("cannot start enough threads: {error}")).fix("try `--threads 1`")
    })?;
    pool.install(work)
}
