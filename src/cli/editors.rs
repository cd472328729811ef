//! `oddsmith completions` and `oddsmith schema`: help for shells and editors.

use std::path::Path;

use clap::CommandFactory;
use clap_complete::Shell;

use super::{Status, arguments::Arguments, disk, output::Staged, terminal};
use crate::{
    diagnostic::{Diagnostic, Kind, Result},
    scenario,
};

pub fn completions(shell: Shell) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), env!("CARGO_PKG_NAME"), &mut script);
    terminal::print_verbatim(&String::from_utf8_lossy(&script))?;
    Ok(Status::Done)
}

/// Saving the file here keeps it UTF-8, which `>` in Windows PowerShell does not.
pub fn schema(file: Option<&Path>) -> Result<Status> {
    let schema = scenario::json_schema();
    match file {
        None => terminal::print(&schema)?,
        Some(file) if disk::has_extension(file, "json") => {
            Staged::new(file.into(), format!("{}\n", schema.trim_end()).as_bytes())?.commit()?;
            terminal::print(&format!("Wrote {}.", file.display()))?;
        }
        Some(file) => {
            let cause = format!("the schema is JSON, but `{}` does not end in .json", file.display());
            return Err(Diagnostic::new(Kind::Meaning, cause).fix("write `--out oddsmith.schema.json`"));
        }
    }
    Ok(Status::Done)
}
