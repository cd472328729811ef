//! The `oddsmith` program.

mod cli;

use std::process::ExitCode;

use cli::{Arguments, Command, Status};
use oddsmith::diagnostic::Result;

fn main() -> ExitCode {
    let Arguments { command, threads } = Arguments::read();
    let outcome = cli::on_threads(threads, || carry_out(&command));
    outcome.unwrap_or_else(|fault| cli::refuse(&fault)).into()
}

fn carry_out(command: &Command) -> Result<Status> {
    match command {
        Command::Run(batch) => cli::run::run(batch),
        Command::Roll(roll) => cli::roll::roll(roll),
        Command::New(new) => cli::new::new(new),
        Command::Watch(batch) => cli::watch::watch(batch),
        Command::Explain(explain) => cli::explain::explain(explain),
        Command::Check(check) => cli::check::check(check),
        Command::Rules { name } => cli::rules::rules(name.as_deref()),
        Command::Completions { shell } => cli::editors::completions(*shell),
        Command::Schema { out } => cli::editors::schema(out.as_deref()),
    }
}
