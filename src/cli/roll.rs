//! `oddsmith roll`: the odds of expressions typed on the command line.

use std::path::Path;

use super::{
    Status,
    arguments::Rolls,
    disk::{self, NewFolders},
    output::Staged,
    terminal,
};
use crate::{
    Cancel, Roll,
    diagnostic::{Diagnostic, Kind, Result},
    presentation::Show,
    report::{self, escape, number::counted},
};

pub fn roll(Rolls { expressions, csv, chart, show, settings }: &Rolls) -> Result<Status> {
    let chart = chart.as_deref().map(|path| format_for(path).map(|format| (path, format))).transpose()?;
    let work_out = |text: &str| {
        let roll =
            terminal::with_progress(text, |progress| Roll::new(text, (*settings).into(), &Cancel::default(), progress));
        roll.map_err(Diagnostic::from).map_err(|fault| {
            let may_be_split = expressions.len() > 1 && fault.kind() == Kind::Syntax && !text.contains(' ');
            let advice =
                may_be_split.then_some("put an expression that has spaces in quotes: oddsmith roll \"2d6 + 3\"");
            advice.into_iter().fold(fault, Diagnostic::fix)
        })
    };
    let rolls: Vec<_> = expressions.iter().map(|text| work_out(text.trim())).collect::<Result<_>>()?;
    if let Some((path, format)) = chart {
        let picture = report::roll::chart(&rolls, show.unwrap_or(Show::Exactly), format)?;
        let _folders = path.parent().map(NewFolders::create).transpose()?;
        Staged::new(path.into(), &picture.bytes)?.commit()?;
    }
    if *csv {
        for (roll, trials) in rolls.iter().filter_map(|roll| Some((roll, counted(roll.simulated_trials()?, "trial")))) {
            terminal::warn(&format!("{} is estimated by simulation, from {trials}.", roll.expression));
        }
        terminal::print(&String::from_utf8_lossy(&report::roll::csv(&rolls)))?;
        return Ok(Status::Done);
    }
    let accounts = rolls.iter().map(|roll| (roll.expression.as_str(), report::roll::account(roll)));
    let comparison = ("Side by side", report::roll::comparison(&rolls, show.unwrap_or(Show::AtLeast)));
    for (heading, text) in accounts.chain([comparison]).filter(|(_, text)| !text.is_empty()) {
        terminal::print_heading(&escape::plain(heading))?;
        terminal::print(&(text + "\n"))?;
    }
    chart.iter().try_for_each(|(path, _)| terminal::print(&format!("Saved {}.", path.display())))?;
    Ok(Status::Done)
}

fn format_for(path: &Path) -> Result<&'static str> {
    ["png", "svg"].into_iter().find(|ending| disk::has_extension(path, ending)).ok_or_else(|| {
        Diagnostic::new(Kind::Meaning, format!("cannot tell what kind of picture `{}` is to be", path.display()))
            .fix("end its name in .png or .svg, as in `--chart odds.png`")
    })
}
