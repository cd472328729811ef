//! Everything that is printed. Text passes through here so that no label or file name can steer the terminal.

use std::{
    fmt,
    io::{self, IsTerminal, Write},
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::Duration,
};

use clap::builder::styling::{AnsiColor, Style};
use indicatif::{HumanDuration, ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressState, ProgressStyle};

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

/// Does `work`, which reports the shares of itself that it finishes. If that takes a while, a terminal shows a bar.
pub fn with_progress<T>(name: &str, work: impl FnOnce(&(dyn Fn(f64) + Sync)) -> T) -> T {
    /// Fine enough that the smallest share still counts.
    const STEPS: u64 = 1 << 50;
    const QUIET_START: Duration = Duration::from_millis(400);

    if !io::stderr().is_terminal() {
        return work(&|_| ());
    }
    let style =
        ProgressStyle::with_template("{spinner} {msg} {wide_bar} {percent}%{left}").expect("the template is valid");
    let style = style.with_key("left", |state: &ProgressState, text: &mut dyn fmt::Write| {
        if state.pos() > 0 {
            let _ = write!(text, ", {} left", HumanDuration(state.eta()));
        }
    });
    let bar = ProgressBar::with_draw_target(Some(STEPS), ProgressDrawTarget::hidden())
        .with_style(style)
        .with_message(escape::plain(name).into_owned())
        .with_finish(ProgressFinish::AndClear);
    let (finished, waiting) = mpsc::channel::<()>();
    thread::scope(|scope| {
        let bar = &bar;
        scope.spawn(move || {
            if waiting.recv_timeout(QUIET_START) == Err(RecvTimeoutError::Timeout) {
                bar.set_draw_target(ProgressDrawTarget::stderr());
                bar.enable_steady_tick(Duration::from_millis(100));
            }
        });
        let outcome = work(&|share| bar.inc((share * STEPS as f64) as u64));
        drop(finished);
        outcome
    })
}
