//! The command line: arguments, progress, files and exit status.

mod arguments;
mod check;
mod disk;
mod editors;
mod edits;
mod explain;
mod forecast;
mod new;
mod output;
mod progress;
mod roll;
mod rules;
mod run;
mod sources;
mod terminal;
mod watch;

use std::{collections::HashSet, process::ExitCode};

use arguments::{Arguments, Command};

use crate::{
    diagnostic::{Diagnostic, Result},
    on_threads,
};

/// The whole program.
pub fn main() -> ExitCode {
    let Arguments { command, threads } = Arguments::read();
    let outcome =
        on_threads(threads, || carry_out(&command)).unwrap_or_else(|fault| Err(fault.fix("try `--threads 1`")));
    ExitCode::from(outcome.unwrap_or_else(|fault| refuse(&fault)) as u8)
}

fn carry_out(command: &Command) -> Result<Status> {
    match command {
        Command::Run(job) => run::run(job),
        Command::Roll(roll) => roll::roll(roll),
        Command::New(new) => new::new(new),
        Command::Watch(job) => watch::watch(job),
        Command::Explain(explain) => explain::explain(explain),
        Command::Check(check) => check::check(check),
        Command::Rules { name } => rules::rules(name.as_deref()),
        Command::Completions { shell } => editors::completions(*shell),
        Command::Schema { out } => editors::schema(out.as_deref()),
    }
}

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
