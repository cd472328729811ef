//! The sentences that say what a grid's figures are.

use std::collections::{BTreeMap, BTreeSet};

use super::{grid::Grid, notation::Notation, number};
use crate::{
    derived::{Amount, Beyond, Doubt, Leaders, Spot},
    presentation::{Compare, Dimension, Format, Goal, Pin, Show, Steps, Subject, mid_sentence},
    results::{Engine, Limit, NoFraction},
};

/// `text` between two marks, or nothing if it is empty.
pub fn around(open: &str, text: &str, close: &str) -> String {
    if text.is_empty() { String::new() } else { format!("{open}{text}{close}") }
}

/// "a, b and c"
pub fn listed(items: &[String]) -> String {
    match items {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => items.concat(),
    }
}

/// "a, b and 7 more", with at most `most` parts.
pub fn some_listed(mut items: Vec<String>, most: usize) -> String {
    if items.len() > most {
        let rest = items.drain(most - 1..).count();
        items.push(format!("{rest} more"));
    }
    listed(&items)
}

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

/// The words for each case of the axis that the best case at `index` runs along.
pub fn case_titles<'a>(grid: &Grid<'a>, index: usize) -> &'a [String] {
    grid.subject(index).best_case().map_or(&[], |best| &grid.figures.plan.case_titles[best.along])
}

/// The best case at `index`, and the other leaders, as in "5 to 7 or 9".
pub fn leaders(grid: &Grid, index: usize, leaders: &Leaders) -> (String, String) {
    const MOST_NAMED: usize = 6;
    let (titles, are_words) = (case_titles(grid, index), grid.subject(index).is_word());
    let runs = leaders.cases[1..].chunk_by(|one, other| !are_words && one.0 + 1 == other.0);
    let names = runs.flat_map(|run| match run {
        [first, _, .., last] => vec![format!("{} to {}", titles[first.0], titles[last.0])],
        _ => run.iter().map(|&(case, _)| titles[case].clone()).collect(),
    });
    let mut names: Vec<_> = names.collect();
    if names.len() > MOST_NAMED {
        names.splice(MOST_NAMED - 1.., ["others".into()]);
    }
    (titles[leaders.cases[0].0].clone(), names.join(" or "))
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

/// What stands in place of an empty figure: `<1` or `>64` for a break-even outside its axis, and otherwise a dash.
pub fn empty(grid: &Grid, index: usize) -> String {
    let Some(&(side, end)) = grid.outside.get(&index) else { return "–".into() };
    format!("{}{}", side.sign(), end_text(grid, index, end))
}

/// Says what `<1` and `>64` mean, if a break-even lies outside its axis.
pub fn outside(grid: &Grid) -> Option<String> {
    let marks: BTreeSet<_> = grid.outside.keys().map(|&index| empty(grid, index)).collect();
    let lead = not_found(grid, *grid.outside.keys().next()?)?;
    let marks = marks.into_iter().take(4).collect::<Vec<_>>().join(" or ");
    Some(format!("{marks} means that {lead}: if there is one, it lies on that side."))
}

/// Says which break-evens lie on each side of their axis, for a chart that has no place to mark them.
pub fn outside_by_name(grid: &Grid) -> Option<String> {
    const MOST_NAMED: usize = 4;
    let mut sides: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for (&index, &(side, end)) in &grid.outside {
        let side = if side == Beyond::Below { "below" } else { "above" };
        sides.entry(format!("{side} {}", end_text(grid, index, end))).or_default().push(grid.name_of(index));
    }
    let each = sides.into_iter().map(|(side, names)| match &names[..] {
        [name] if name.is_empty() => side,
        _ => format!("{side} for {}", some_listed(names, MOST_NAMED)),
    });
    let each = each.collect::<Vec<_>>().join("; ");
    (!each.is_empty()).then(|| format!("Outside the axis, if anywhere: {each}."))
}

/// Says which break-evens are not all that they seem, and why.
pub fn doubts(grid: &Grid) -> Vec<String> {
    const MOST_NAMED: usize = 4;
    let has_any = grid.subjects().any(|subject| subject.break_even().is_some());
    let mut named: BTreeMap<Doubt, Vec<String>> = BTreeMap::new();
    for (index, spot) in has_any.then(|| Spot::all(grid.view)).iter().flatten().enumerate() {
        for doubt in grid.figures.found(spot).iter().flat_map(|found| &found.doubts).collect::<BTreeSet<_>>() {
            named.entry(*doubt).or_default().push(grid.name_of(index));
        }
    }
    let sentence = |(doubt, names)| {
        let (fact, upshot) = match doubt {
            Doubt::ComesBack => ("The measure crosses more than once", "the first place is given"),
            Doubt::Open => ("The interval reaches the end of the axis", "the break-even may lie beyond it"),
            Doubt::Wide => ("The interval is wider than `within` asks", "more `trials` would narrow it"),
            Doubt::Clipped => ("Some answers lie outside the axis", "in the mean, each counts as that end"),
        };
        format!("{fact}{}: {upshot}.", around(" for ", &some_listed(names, MOST_NAMED), ""))
    };
    named.into_iter().map(sentence).collect()
}

/// An end of the axis of the break-even at `index`.
fn end_text(grid: &Grid, index: usize, end: f64) -> String {
    let break_even = grid.subject(index).break_even();
    match break_even.and_then(|it| it.search.as_ref()).map(|search| search.steps) {
        Some(Steps::Odds { low, .. }) if low.recip() == end => format!("1/{low}"),
        _ if break_even.is_some_and(|it| it.mean.is_some()) => number::grouped(number::short(end, 2)),
        _ => number::grouped(number::full(end)),
    }
}

fn not_found(grid: &Grid, index: usize) -> Option<String> {
    let break_even = grid.subject(index).break_even()?;
    let [first, last] = break_even.ends().map(|end| end_text(grid, index, end));
    let along = mid_sentence(grid.figures.plan.title_of(&break_even.along));
    Some(format!("no break-even was found for {along} from {first} to {last}"))
}

/// Says why some figures are a dash, if any is.
pub fn empties(grid: &Grid) -> Option<String> {
    let index = (0..grid.values.len()).find(|&index| grid.rank(index).is_none())?;
    Some(match (not_found(grid, index), &grid.view.baseline) {
        (Some(cause), _) => cause + ".",
        (None, Some((_, Compare::Ratio))) => "the baseline may be zero, or the condition never held.".into(),
        (None, _) if grid.subjects().any(|subject| subject.part.is_some()) => {
            "that member was not there, or the condition never held.".into()
        }
        (None, _) => "the condition never held.".into(),
    })
}
