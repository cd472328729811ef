//! From the command line to the command that it names.

use std::process::ExitCode;

use super::{
    Status,
    arguments::{Arguments, Command},
    check, editors, explain, new, refuse, roll, rules, run, watch,
};
use crate::{diagnostic::Result, on_threads};

/// The whole program.
pub fn main() -> ExitCode {
    let Arguments { command, threads } = Arguments::read();
    let outcome =
        on_threads(threads, || carry_out(&command)).unwrap_or_else(|fault| Err(fault.fix("try `--threads 1`")));
    ExitCode::from(outcome.unwrap_or_else(|fault| refuse(&fault)) as u8)
}

fn carry_out(command: &Command) -> Result<Status> {
    match command {
        Command::Run(batch) => run::run(batch),
        Command::Roll(roll) => roll::roll(roll),
        Command::New(new) => new::new(new),
        Command::Watch(batch) => watch::watch(batch),
        Command::Explain(explain) => explain::explain(explain),
        Command::Check(check) => check::check(check),
        Command::Rules { name } => rules::rules(name.as_deref()),
        Command::Completions { shell } => editors::completions(*shell),
        Command::Schema { out } => editors::schema(out.as_deref()),
    }
}
