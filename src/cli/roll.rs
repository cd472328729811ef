//! `oddsmith roll`: the odds of expressions typed on the command line.

use std::path::Path;

use super::{
    Status,
    arguments::Rolls,
    disk::{self, NewFolders},
    output::Staged,
    progress::with_progress,
    terminal,
};
use crate::{
    Roll,
    diagnostic::{Diagnostic, Kind, Result},
    presentation::{Show, Theme},
    report::{self, escape, number::counted},
};

pub fn roll(Rolls { expressions, summary, csv, chart, show, settings }: &Rolls) -> Result<Status> {
    let chart = chart.as_deref().map(|path| format_for(path).map(|format| (path, format))).transpose()?;
    let arguments: Vec<_> = expressions.iter().map(|text| text.trim()).collect();
    let rolls = with_progress(arguments[0], |listener, cancel| {
        Roll::all_heard(&arguments, (*settings).into(), cancel, listener)
    });
    let rolls = rolls.map_err(|error| for_the_shell(error.into(), &arguments))?;
    let or_by_default = |usual| (!summary).then(|| show.unwrap_or(usual));
    if let Some((path, format)) = chart {
        let picture = report::roll::chart(&rolls, or_by_default(Show::Exactly), Theme::default())?.file(format);
        let _folders = path.parent().map(NewFolders::create).transpose()?;
        Staged::new(path.into(), &picture.bytes)?.commit()?;
    }
    if *csv {
        for (roll, trials) in rolls.iter().filter_map(|roll| Some((roll, counted(roll.simulated_trials()?, "trial")))) {
            terminal::warn(&escape::plain(&format!("{} is estimated by simulation, from {trials}.", roll.name())));
        }
        terminal::print(&String::from_utf8_lossy(&report::roll::csv(&rolls)))?;
        return Ok(Status::Done);
    }
    for section in report::roll::sections(&rolls, or_by_default(Show::AtLeast)) {
        terminal::print_heading(&escape::plain(&section.heading))?;
        terminal::print(&format!("{section}\n"))?;
    }
    chart.iter().try_for_each(|(path, _)| terminal::print(&format!("Saved {}.", path.display())))?;
    Ok(Status::Done)
}

/// Adds what is different on a command line: there are no sections, and spaces part the arguments.
fn for_the_shell(mut fault: Diagnostic, arguments: &[&str]) -> Diagnostic {
    if fault.fixes().iter().any(|fix| fix.contains("[define]") || fix.contains("[vary]")) {
        fault =
            fault.note(r#"after `oddsmith roll`, names and axes are further arguments: "r=3d6" "f(x)=x + 1" n=1..5"#);
    }
    let faulty = fault.span().and_then(|span| arguments.get(span.line() - 1));
    if arguments.len() > 1 && fault.kind() == Kind::Syntax && faulty.is_some_and(|text| !text.contains([' ', '='])) {
        fault = fault.fix("put an expression that has spaces in quotes: oddsmith roll \"2d6 + 3\"");
    }
    fault
}

fn format_for(path: &Path) -> Result<&'static str> {
    ["png", "svg"].into_iter().find(|ending| disk::has_extension(path, ending)).ok_or_else(|| {
        Diagnostic::new(Kind::Meaning, format!("cannot tell what kind of picture `{}` is to be", path.display()))
            .fix("end its name in .png or .svg, as in `--chart odds.png`")
    })
}
