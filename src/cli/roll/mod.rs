//! `oddsmith roll`: the odds of expressions typed on the command line.

mod histogram;
mod odds;
mod wording;

use std::{fs, path::Path};

use odds::{Odds, Shape};
use oddsmith::{
    analysis::Method,
    diagnostic::{Diagnostic, Kind, Result},
    report::{self, Csv, Picture, escape, number, outcome_text},
    results::{Axis, Measure, MeasureKind, Outline, Results},
    scenario::Settings,
};

use super::{
    Status,
    arguments::{Roll, Show},
    disk::{self, OrFault},
    output::Staged,
    summary::counted,
    terminal,
};

pub fn roll(roll: &Roll) -> Result<Status> {
    let chart = roll.chart.as_deref().map(|path| picture_for(path).map(|picture| (path, picture))).transpose()?;
    let method = Method { cross_check: false, ..Method::new(Settings::default(), roll.settings.into()) };
    let odds = |text: &str| Odds::of(text, &method).map_err(|fault| advise(fault, text, roll));
    let all: Vec<_> = roll.expressions.iter().map(|text| odds(text.trim())).collect::<Result<_>>()?;
    if let Some((path, picture)) = chart {
        let bytes = draw(&all, roll.show.unwrap_or(Show::Exactly), picture)?;
        path.parent().iter().try_for_each(|folder| fs::create_dir_all(folder).or_fault("create", folder))?;
        Staged::new(path.into(), &bytes)?.commit()?;
    }
    if roll.csv {
        print_csv(&all)?;
    } else {
        print_for_people(&all, roll.show.unwrap_or(Show::AtLeast))?;
        chart.iter().try_for_each(|(path, _)| terminal::print(&format!("Saved {}.", path.display())))?;
    }
    Ok(Status::Done)
}

/// Adds the likely cause if the shell seems to have split an expression at its spaces.
fn advise(fault: Diagnostic, text: &str, roll: &Roll) -> Diagnostic {
    if roll.expressions.len() > 1 && fault.kind() == Kind::Syntax && !text.contains(' ') {
        fault.fix("put an expression that has spaces in quotes: oddsmith roll \"2d6 + 3\"")
    } else {
        fault
    }
}

fn print_for_people(all: &[Odds], show: Show) -> Result<()> {
    for odds in all {
        terminal::print_heading(&escape::plain(&odds.text))?;
        terminal::print(&(wording::account(odds) + "\n"))?;
    }
    let comparison = wording::comparison(all, show);
    if !comparison.is_empty() {
        terminal::print_heading("Side by side")?;
        terminal::print(&(comparison + "\n"))?;
    }
    Ok(())
}

fn print_csv(all: &[Odds]) -> Result<()> {
    let mut csv = Csv::for_programs(["expression", "outcome", "exactly", "at_least", "at_most", "engine"]);
    for odds in all {
        if let Some(trials) = odds.simulated() {
            terminal::warn(&format!("{} is estimated by simulation, from {}.", odds.text, counted(trials, "trial")));
        }
        let engine = if odds.simulated().is_some() { "simulated" } else { "exact" };
        for step in odds.steps() {
            let chances = [step.exactly, step.at_least, step.at_most].map(number::full);
            csv.row([&odds.text, &outcome_text(step.first)], chances.iter().map(String::as_str).chain([engine]));
        }
    }
    terminal::print(&String::from_utf8_lossy(&csv.into_bytes()))
}

fn picture_for(path: &Path) -> Result<Picture> {
    let formats = [("png", Picture::Png), ("svg", Picture::Svg)];
    let format = formats.into_iter().find(|(ending, _)| disk::has_extension(path, ending));
    format.map(|(_, picture)| picture).ok_or_else(|| {
        Diagnostic::new(Kind::Meaning, format!("cannot tell what kind of picture `{}` is to be", path.display()))
            .fix("end its name in .png or .svg, as in `--chart odds.png`")
    })
}

fn draw(all: &[Odds], show: Show, picture: Picture) -> Result<Vec<u8>> {
    let shape = |odds: &Odds| std::mem::discriminant(&odds.shape);
    if let Some(odd_one) = all.iter().find(|odds| shape(odds) != shape(&all[0])) {
        let cause = format!("`{}` and `{}` cannot share a chart", all[0].text, odd_one.text);
        return Err(Diagnostic::new(Kind::Meaning, cause).fix("chart numbers, conditions and words separately"));
    }
    let (name, kind) = match all[0].shape {
        Shape::Condition { .. } => ("chance", MeasureKind::Chance),
        Shape::Number(_) | Shape::Word => ("outcome", MeasureKind::Distribution),
    };
    let answer = |odds: &Odds| match &odds.shape {
        Shape::Condition { chance } => vec![chance.clone()],
        Shape::Number(_) | Shape::Word => vec![odds.distribution.clone()],
    };
    let labels: Vec<_> = all.iter().map(|odds| odds.text.clone()).collect();
    let title = labels.join(" v ");
    let axes = vec![Axis { name: "expression".into(), labels }];
    let outline = Outline { axes, measures: vec![Measure { name: name.into(), kind }] };
    let results = Results { outline, cells: all.iter().map(answer).collect(), cuts: Vec::new() };
    Ok(report::quick_chart(&results, &title, show.into(), picture))
}
