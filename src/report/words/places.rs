//! The words for what is no plain figure: a best case, a break-even that is in doubt or outside its axis, and a gap.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;

use super::lists::{around, some_listed};
use crate::{
    derived::{Beyond, Doubt, Leaders, Spot},
    presentation::{Compare, Steps, Subject, mid_sentence},
    report::{grid::Grid, number},
    results::Quantity,
};

/// The words for each case of the axis that the best case at `index` runs along.
pub fn case_titles<'a>(grid: &Grid<'a>, index: usize) -> &'a [String] {
    grid.subject(index).best_case().map_or(&[], |best| &grid.figures.plan.case_titles[best.along])
}

/// The best case at `index`, and the other leaders, as in "5 to 7 or 9".
pub fn leaders(grid: &Grid, index: usize, leaders: &Leaders) -> (String, String) {
    const MOST_NAMED: usize = 6;
    let (titles, numbers) =
        (case_titles(grid, index), grid.subject(index).best_case().and_then(|it| it.numbers.as_ref()));
    let is_in_order = numbers.is_some_and(|numbers| numbers.is_sorted() || numbers.iter().rev().is_sorted());
    let runs = leaders.cases[1..].chunk_by(|&one, &other| is_in_order && one + 1 == other);
    let names = runs.flat_map(|run| match run {
        &[first, _, .., last] => vec![format!("{} to {}", titles[first], titles[last])],
        _ => run.iter().map(|&case| titles[case].clone()).collect(),
    });
    let mut names: Vec<_> = names.collect();
    if names.len() > MOST_NAMED {
        names.splice(MOST_NAMED - 1.., ["others".into()]);
    }
    (titles[leaders.cases[0]].clone(), names.join(" or "))
}

/// Says what the cases after each best case are, and which could not be compared.
pub fn rivals(grid: &Grid) -> Vec<String> {
    const MOST_NAMED: usize = 4;
    let shared = || grid.leaders.values().filter(|leaders| leaders.cases.len() > 1);
    let ties = shared().next().map(|_| match shared().any(|leaders| leaders.is_estimated) {
        true => "The trials cannot tell the cases after “or” from the first. With 95% confidence, the best is one of those named.",
        false => "The cases after “or” are tied with the first.",
    });
    let left_out = grid.leaders.iter().flat_map(|(&index, it)| it.left_out.iter().map(move |&case| (index, case)));
    let left_out = IndexSet::<_>::from_iter(left_out.map(|(index, case)| case_titles(grid, index)[case].clone()));
    let left_out = (!left_out.is_empty()).then(|| {
        format!("A case is left out where it has no figure: {}.", some_listed(Vec::from_iter(left_out), MOST_NAMED))
    });
    ties.map(String::from).into_iter().chain(left_out).collect()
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

/// Says which break-evens are not all that they seem, and why, for the doubts that are wanted.
pub fn doubts(grid: &Grid, is_wanted: impl Fn(&Doubt) -> bool) -> Vec<String> {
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
    named.into_iter().filter(|(doubt, _)| is_wanted(doubt)).map(sentence).collect()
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
    if let Some(cause) = not_found(grid, index) {
        return Some(cause + ".");
    }
    let kind = |subject: &Subject| grid.figures.results.outline.measures[subject.measure].kind;
    let causes = [
        (matches!(grid.view.baseline, Some((_, Compare::Ratio))), "the baseline may be zero, or "),
        (grid.subjects().any(|subject| subject.part.is_some()), "that member was not there, or "),
        (grid.subjects().any(|it| !matches!(kind(it), Quantity::Statistic(_))), "what it divides by may be zero, or "),
        (true, "the condition never held."),
    ];
    Some(causes.into_iter().filter_map(|(applies, cause)| applies.then_some(cause)).collect())
}
