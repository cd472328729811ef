//! The sentences that say what a grid's figures are.

mod lists;
mod places;

use std::collections::{BTreeMap, BTreeSet};

pub use lists::*;
pub use places::*;

use super::{grid::Grid, notation::Notation, number};
use crate::{
    derived::{Amount, Spot},
    presentation::{Compare, Dimension, Format, Goal, Pin, Show, Subject, mid_sentence},
    results::{Engine, Limit, NoFraction},
};

/// Which chance of an outcome is shown.
pub fn shown(show: Show) -> &'static str {
    match show {
        Show::Exactly => "exactly",
        Show::AtLeast => "at least",
        Show::AtMost => "at most",
    }
}

/// What the figures are, such as "Chance to hit". It is empty for a mixture.
pub fn quantity(grid: &Grid) -> String {
    if let (None, Some(whole)) = (grid.view.show, grid.by_member()) {
        return whole.quantity.clone();
    }
    match (grid.view.show, &grid.subjects().collect::<Vec<_>>()[..]) {
        (Some(Show::Exactly), _) => "Chance".into(),
        (Some(Show::AtLeast), _) => "Chance of this or higher".into(),
        (Some(Show::AtMost), _) => "Chance of this or lower".into(),
        (None, [subject]) => subject.quantity.clone(),
        (None, subjects) if subjects.iter().all(|subject| subject.is_chance()) => "Chance".into(),
        (None, _) => String::new(),
    }
}

/// A heading such as "Chance to hit, by armour and system".
pub fn heading(grid: &Grid) -> String {
    const MOST_NAMED: usize = 3;
    let whole = grid.by_member().map(|whole| std::slice::from_ref(&whole.title));
    let labels = whole.unwrap_or(&grid.facet(Dimension::Measure).labels);
    let names: Vec<_> =
        labels.iter().take(1).cloned().chain(labels.iter().skip(1).map(|it| mid_sentence(it))).collect();
    let what = match (grid.view.show, labels.len()) {
        (None, 1) => quantity(grid),
        (_, count) if count > MOST_NAMED => "Results".into(),
        (None, _) => listed(&names),
        (Some(Show::Exactly), _) => format!("{}: chance of each outcome", listed(&names)),
        (Some(Show::AtLeast), _) => format!("{}: chance of each outcome or higher", listed(&names)),
        (Some(Show::AtMost), _) => format!("{}: chance of each outcome or lower", listed(&names)),
    };
    let what = what + &within(grid);
    let varied =
        grid.facets.iter().filter(|facet| matches!(facet.dimension, Dimension::Axis(_)) && facet.labels.len() > 1);
    let members = whole.map(|_| grid.facet(Dimension::Measure));
    let axes: Vec<_> = members.into_iter().chain(varied).map(|facet| mid_sentence(&facet.title)).collect();
    if axes.is_empty() { what } else { format!("{what}, by {}", listed(&axes)) }
}

/// What else a reader needs: the baseline, what a break-even is, and the case of each dimension not among `shown`.
pub fn context(grid: &Grid, shown: &[Dimension]) -> Vec<String> {
    let mut sentences: Vec<_> =
        grid.subjects().filter_map(|it| break_even(grid, it).or_else(|| best_case(grid, it))).collect();
    if let Some((pin, compare)) = &grid.view.baseline {
        let how = if *compare == Compare::Ratio { "As a multiple of" } else { "Difference from" };
        sentences.push(format!("{how} {}.", pinned(grid, pin)));
    }
    let fixed =
        grid.facets.iter().filter(|facet| facet.dimension != Dimension::Measure && !shown.contains(&facet.dimension));
    let fixed = fixed.filter(|facet| !facet.labels[0].is_empty());
    sentences.extend(fixed.map(|facet| format!("{}: {}.", facet.title, facet.labels[0])));
    sentences.extend(super::changes::captions(grid.figures.results));
    sentences
}

/// The words for the case that figures are set against, if there is one.
pub fn baseline(grid: &Grid) -> Option<String> {
    grid.view.baseline.as_ref().map(|(pin, _)| pinned(grid, pin).replace(['“', '”'], ""))
}

fn break_even(grid: &Grid, subject: &Subject) -> Option<String> {
    let (plan, break_even) = (grid.figures.plan, subject.break_even()?);
    let measure = &plan.subjects[break_even.measure];
    let target = match &break_even.target {
        Goal::Figure(figure) if measure.is_chance() => format!("reaches {}%", number::full(figure.value() * 100.0)),
        Goal::Figure(figure) => format!("reaches {}", number::full(figure.value())),
        Goal::Match(pin) => format!("matches {}", pinned(grid, pin)),
    };
    let along = plan.title_of(&break_even.along);
    let held = break_even.search.as_ref().and_then(|search| search.held);
    let held = held.map(|held| format!(" with {} {}", mid_sentence(along), number::full(held))).unwrap_or_default();
    let title = |axis: usize| mid_sentence(&plan.axis_titles[axis]);
    let times = break_even.times.as_ref().map(|(axis, _)| format!(", times {}", title(*axis))).unwrap_or_default();
    let mean = break_even.mean.as_ref().map_or_else(String::new, |mean| {
        format!("; the {}mean over {}", if mean.is_harmonic { "harmonic " } else { "" }, title(mean.axis))
    });
    Some(format!("{along} at which {} {target}{held}{times}{mean}.", mid_sentence(&measure.quantity)))
}

fn best_case(grid: &Grid, subject: &Subject) -> Option<String> {
    let (plan, best) = (grid.figures.plan, subject.best_case()?);
    let (measure, most) = (&plan.subjects[subject.measure], if best.is_highest { "highest" } else { "lowest" });
    Some(format!("{} with the {most} {}.", plan.axis_titles[best.along], mid_sentence(&measure.quantity)))
}

fn pinned(grid: &Grid, pin: &Pin) -> String {
    let (plan, axes) = (grid.figures.plan, &grid.figures.results.outline.axes);
    let subject = pin.subject.map(|subject| mid_sentence(&plan.subjects[subject].quantity));
    let (numbers, words): (Vec<_>, Vec<_>) = pin.cases.iter().partition(|&&(axis, _)| axes[axis].numbers().is_some());
    let words = words.into_iter().map(|(axis, case): (usize, usize)| format!("“{}”", plan.case_titles[axis][case]));
    let numbers = numbers
        .into_iter()
        .map(|(axis, case)| format!("{} {}", mid_sentence(&plan.axis_titles[axis]), plan.case_titles[axis][case]));
    subject.into_iter().chain(words).chain(numbers).collect::<Vec<_>>().join(" with ")
}

/// Says after `lead` how good the estimates are; `None` if all figures are exact.
pub fn estimates(grid: &Grid, notations: &[Notation], lead: &str) -> Option<String> {
    let estimates = || grid.values.iter().flatten().filter(|value| value.interval.is_some());
    (estimates().next().is_some() || grid.leaders.values().any(|leaders| leaders.is_estimated)).then_some(())?;
    let trials = if grid.subjects().any(|subject| subject.break_even().is_some()) {
        let spots = Spot::all_with_bases(grid.view);
        let found =
            spots.iter().filter(|spot| grid.figures.single(spot).is_some()).flat_map(|it| grid.figures.found(it));
        number::fewest_to_most(found.flat_map(|found| found.trials.iter().copied()))?
    } else {
        let answers = grid.figures.results.cells.iter().flatten().filter(|answer| answer.engine == Engine::Simulated);
        number::fewest_to_most(answers.filter_map(|answer| answer.trials))?
    };
    let margin = estimates().copied().map(Amount::margin).fold(0.0, f64::max);
    let has_one_unit = notations.len() == 1 && grid.leaders.is_empty() || grid.subjects().all(Subject::is_chance);
    let margin = (has_one_unit && margin > 0.0 && margin.is_finite()).then(|| notations[0].margin(margin));
    let within = around("; 95% margin at most ", &margin.unwrap_or_default(), "");
    Some(format!("{lead} from {trials} simulated trials each{within}."))
}

/// Says why some figures are not the fractions that were asked for, if any is not.
pub fn no_fractions(grid: &Grid) -> Option<String> {
    grid.view.format.filter(|&format| format == Format::Fraction)?;
    let spots = Spot::all_with_bases(grid.view);
    let answers = spots.iter().map(|spot| grid.figures.answer(spot)).filter(|answer| !answer.figures.is_empty());
    let reasons: BTreeSet<_> = answers.filter_map(|answer| answer.no_fraction).collect();
    let subject = |reason| match reason {
        NoFraction::NotARoll => "repeats and fights",
        NoFraction::Deviation => "deviations",
        NoFraction::Simulated => "estimates",
        NoFraction::Endless => "dice that explode without end",
        NoFraction::TooLarge => "rolls that are too large to work out in whole numbers",
    };
    let subjects: Vec<_> = reasons.into_iter().map(|reason| format!("for {}", subject(reason))).collect();
    (!subjects.is_empty()).then(|| format!("No fraction is given {}.", subjects.join(", nor ")))
}

/// What a CSV file's `engine` column says of a figure.
pub fn engine(value: Amount) -> &'static str {
    match value.interval {
        Some(_) => Engine::Simulated.word(),
        None if value.is_interpolated => "interpolated",
        None => Engine::Exact.word(),
    }
}

/// What that column says of a row whose figures have these engines.
pub fn engines(each: impl IntoIterator<Item = &'static str>) -> &'static str {
    each.into_iter().reduce(|one, other| if one == other { one } else { "mixed" }).unwrap_or_default()
}

/// Says that some break-evens, which have this `mark`, are read off a line, if any is.
pub fn interpolated(grid: &Grid, mark: &str) -> Option<String> {
    let is_any = grid.values.iter().flatten().any(|value| value.is_interpolated);
    is_any.then(|| format!("A break-even between two cases{mark} is read off a straight line."))
}

/// " within 20 rounds", if a limit cuts trials short.
pub fn within(grid: &Grid) -> String {
    match limits(grid)[..] {
        [] => String::new(),
        [limit] => format!(" within {}", length(limit)),
        _ => " within the limit".into(),
    }
}

/// Says what limits cut trials short, if any does, and how often.
pub fn unfinished(grid: &Grid) -> Option<String> {
    const MOST_NAMED: usize = 4;
    let chances = || grid.cuts.iter().map(|(_, cut)| cut.chance);
    let [least, most] = [chances().reduce(f64::min)?, chances().reduce(f64::max)?]
        .map(|chance| number::percent(chance, usize::from(chance < 0.1) + usize::from(chance < 0.01)));
    let share = if least == most { most } else { format!("up to {most}") };
    // Where cases set their own limits, one axis mostly settles which applies.
    let by_axis = |axis: usize| {
        let mut limits = BTreeMap::new();
        let is_settled =
            grid.cuts.iter().all(|(cases, cut)| *limits.entry(cases[axis]).or_insert(cut.limit) == cut.limit);
        let titles = &grid.figures.plan.case_titles[axis];
        let each = limits.iter().map(|(&case, &limit)| format!("within {} for “{}”", length(limit), titles[case]));
        (is_settled && limits.len() <= MOST_NAMED).then(|| listed(&each.collect::<Vec<_>>()))
    };
    let limits = limits(grid);
    let each = || limits.iter().map(|&limit| format!("within {}", length(limit))).collect::<Vec<_>>().join(" or ");
    let within = match limits[..] {
        [_] => each(),
        [first, .., last] if limits.len() > MOST_NAMED => format!("within {} to {}", length(first), length(last)),
        _ => (0..grid.view.cases.len()).find_map(by_axis).unwrap_or_else(each),
    };
    Some(format!("Figures are for what happens {within}; {share} of trials are still unfinished then."))
}

fn limits(grid: &Grid) -> Vec<Limit> {
    grid.cuts.iter().map(|(_, cut)| cut.limit).collect::<BTreeSet<_>>().into_iter().collect()
}

fn length(limit: Limit) -> String {
    match limit {
        Limit::Rounds(count) => number::counted(count, "round"),
        Limit::Steps(count) => number::counted(count, "step"),
    }
}
