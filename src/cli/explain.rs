//! `oddsmith explain`: the story of one trial of one cell, and the rules in force there.

use super::{Status, arguments::Explain, disk::Disk, progress::with_progress, sources, terminal};
use crate::{
    analysis::{self, Story},
    diagnostic::{Diagnostic, Kind, Result},
    presentation::find,
    progress::Stage,
    report::escape,
    results::{Axis, Outline},
    scenario::Scenario,
};

/// Messages list no more of an axis's cases than this.
const MOST_LISTED: usize = 12;

pub fn explain(Explain { file, cell: choices, controls, seed, rules }: &Explain) -> Result<Status> {
    sources::exists(file)?;
    let stem = sources::stem(file);
    let scenario = with_progress(&stem, |listener, _| Scenario::load_heard(file, &Disk, &controls.set, listener))?;
    let outline = analysis::outline(&scenario);
    let chosen = choose(&outline, choices)?;
    let cases: Vec<_> = chosen.iter().map(|case| case.unwrap_or(0)).collect();
    let Story { cell: name, seed, explanation } = with_progress(&stem, |listener, cancel| {
        listener(Stage::Running, 0.0);
        Story::new(&scenario, &cases, *seed, cancel)
    })?;

    sources::print_title(&scenario, &stem)?;
    if !name.0.is_empty() {
        terminal::print(&escape::plain(&format!("The cell where {name}.")))?;
    }
    terminal::print(&format!("\n{}\n\n", explanation.story.trim_end()))?;
    if *rules {
        terminal::print(&format!("{}\n\n", explanation.rules.trim_end()))?;
    }
    if let Some(fault) = explanation.failure {
        return Err(fault);
    }
    terminal::print(&format!("That was seed {seed}. For another trial, add --seed {}", seed.wrapping_add(1)))?;
    let open = outline.axes.iter().zip(&chosen).find(|(axis, case)| case.is_none() && axis.labels.len() > 1);
    if let Some((Axis { name, labels }, _)) = open {
        terminal::print(&escape::plain(&format!("For another cell, add --cell \"{name}={}\"", labels[1])))?;
    }
    if !rules {
        terminal::print("For the rules in force, and where each came from, add --rules")?;
    }
    Ok(Status::Done)
}

/// The case that `choices` name on each axis.
fn choose(outline: &Outline, choices: &[String]) -> Result<Vec<Option<usize>>> {
    let mut chosen = vec![None; outline.axes.len()];
    for choice in choices {
        for (axis, case) in cases_named(&outline.axes, choice)? {
            if chosen[axis].replace(case).is_some_and(|earlier| earlier != case) {
                let cause = format!("two cases of `{}` were chosen", outline.axes[axis].name);
                return Err(Diagnostic::new(Kind::Meaning, cause).fix("a cell has one case from each axis"));
            }
        }
    }
    Ok(chosen)
}

/// Reads one case, or several with commas between. A label may have commas of its own, so that is tried first.
fn cases_named(axes: &[Axis], text: &str) -> Result<Vec<(usize, usize)>> {
    match case_named(axes, text) {
        Ok(case) => Ok(vec![case]),
        Err(_) if text.contains(',') => text.split(',').map(|part| case_named(axes, part)).collect(),
        Err(fault) => Err(fault),
    }
}

/// Reads `AXIS=LABEL`, or a label that only one axis has, as the place of the axis and of the case.
fn case_named(axes: &[Axis], text: &str) -> Result<(usize, usize)> {
    let names = Vec::from_iter(axes.iter().map(|axis| &axis.name));
    let named_axis = text.split_once('=').and_then(|(name, label)| Some((find(name, &names)?, label.trim())));
    let (candidates, label) = named_axis.map_or((0..axes.len(), text.trim()), |(axis, label)| (axis..axis + 1, label));
    let case_of = |axis: usize| Some((axis, find(label, &axes[axis].labels)?));
    match candidates.clone().filter_map(case_of).collect::<Vec<_>>()[..] {
        [case] => Ok(case),
        [] => Err(no_such_case(&axes[candidates], label)),
        [(one, _), (other, _), ..] => {
            let (one, other) = (&axes[one].name, &axes[other].name);
            Err(Diagnostic::new(Kind::Meaning, format!("`{label}` is a case of both `{one}` and `{other}`"))
                .fix(format!("say which, as in --cell \"{one}={label}\"")))
        }
    }
}

fn no_such_case(axes: &[Axis], label: &str) -> Diagnostic {
    let fault = Diagnostic::new(Kind::Meaning, format!("there is no case `{label}`"));
    if axes.is_empty() {
        return fault.fix("this analysis varies nothing, so leave out --cell");
    }
    let with_cases = axes.iter().fold(fault, |fault, Axis { name, labels }| {
        let more = if labels.len() > MOST_LISTED { ", ..." } else { "" };
        fault.note(format!("`{name}` has: {}{more}", labels[..labels.len().min(MOST_LISTED)].join(", ")))
    });
    with_cases.suggest(label, axes.iter().flat_map(|axis| &axis.labels).map(String::as_str))
}
