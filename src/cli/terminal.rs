//! Everything that is printed. Text passes through here so that no label or file name can steer the terminal.

use std::io::{self, Write};

use clap::builder::styling::{AnsiColor, Style};

use crate::{
    diagnostic::{Diagnostic, Kind, Result},
    report::escape,
};

/// Prints whole lines on standard output.
pub fn print(text: &str) -> Result<()> {
    print_verbatim(&styled(text, Style::new()))
}

pub fn print_heading(text: &str) -> Result<()> {
    print_verbatim(&styled(text, Style::new().bold()))
}

/// Prints lines on standard error about something that is not as it should be.
pub fn warn(text: &str) {
    write_error(&styled(text, AnsiColor::Yellow.on_default()));
}

/// Prints lines on standard error that are no part of the results.
pub fn remark(text: &str) {
    write_error(&styled(text, Style::new()));
}

pub fn complain(fault: &Diagnostic) {
    write_error(&format!("{}\n\n", fault.coloured().trim_end()));
}

fn styled(text: &str, style: Style) -> String {
    text.lines().map(|line| format!("{style}{}{style:#}\n", escape::plain(line))).collect()
}

/// Prints text that can steer the terminal. A reader that has gone, such as `head`, is no reason to stop work.
pub fn print_verbatim(text: &str) -> Result<()> {
    let mut out = anstream::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Diagnostic::new(Kind::Unreadable, format!("cannot print: {error}")))
        }
        _ => Ok(()),
    }
}

fn write_error(text: &str) {
    // There is nowhere left to report a failure of this.
    let _ = anstream::stderr().write_all(text.as_bytes());
}
