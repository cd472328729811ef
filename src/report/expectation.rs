//! Holding figures to their expected bounds.

use super::{
    agreement::{agrees, plausible},
    around, escape,
    grid::{Grid, Purpose},
    notation::ABOUT,
    number, words,
};
use crate::{
    derived::{Amount, Figures, Spot},
    diagnostic::Result,
    presentation::{Allowed, Compare, Dimension, Expectation, Show},
};

/// The chance that luck alone fails an expectation of a best case.
const BY_LUCK: f64 = 1e-4;

/// A line for each figure that breaks an expectation.
pub fn failures(figures: &Figures, expectation: &Expectation) -> Result<Vec<String>> {
    const MOST_LISTED: usize = 20;
    let view = &expectation.view;
    let grid = Grid::new(figures, view, Purpose::Check)?;
    let holds = |value: Amount| match expectation.bounds {
        Allowed::Between(least, most) => plausible(value)[1] >= least && plausible(value)[0] <= most,
        Allowed::Equal(written) => agrees(value, written),
        Allowed::Case(_) => false,
    };
    let spots = if grid.leaders.is_empty() { Vec::new() } else { Spot::all(view) };
    let is_met = |index: usize| match spots.get(index).and_then(|spot| figures.leaders(spot, BY_LUCK)) {
        Some(leaders) => leaders.cases.iter().any(|&case| match expectation.bounds {
            Allowed::Case(expected) => case == expected,
            _ => grid
                .subject(index)
                .best_case()
                .and_then(|it| it.numbers.as_ref())
                .is_some_and(|it| holds(Amount::exact(it[case]))),
        }),
        None => grid.values[index].is_some_and(holds),
    };
    let broken: Vec<_> = (0..grid.values.len()).filter(|&index| !is_met(index)).collect();
    let lead = expectation.name.as_ref().map(|name| format!("{name}: ")).unwrap_or_default();
    let context = words::context(&grid, &view.dimensions()).join(" ");
    let describe = |&index: &usize| {
        let subject = grid.subject(index);
        let place = grid.facets.iter().filter_map(|facet| {
            let label = &facet.labels[facet.place_of(index)];
            match (facet.dimension, view.show) {
                (Dimension::Axis(axis), _) => Some(format!("{} = {label}", figures.results.outline.axes[axis].name)),
                (Dimension::Outcome, Some(Show::Exactly) | None) => Some(format!("outcome = {label}")),
                (Dimension::Outcome, Some(show)) => Some(format!("outcome {} {label}", words::shown(show))),
                (Dimension::Measure, _) => None,
            }
        });
        let place = around(" (", &place.collect::<Vec<_>>().join(", "), ")");
        let is_percent = subject.is_chance() && !matches!(view.baseline, Some((_, Compare::Ratio)));
        let empty = || match grid.outside.contains_key(&index) {
            true => format!("outside its axis ({})", words::empty(&grid, index)),
            false => "empty".into(),
        };
        let found = match grid.leaders.get(&index).map(|leaders| words::leaders(&grid, index, leaders)) {
            Some((best, others)) => best + &around(" or ", &others, ""),
            None => grid.values[index].map_or_else(empty, |value| in_full(value, is_percent)),
        };
        let line = format!("{lead}{}{place} is {found}; expected {}. {context}", subject.name, expectation.wanted);
        escape::plain(line.trim_end()).into_owned()
    };
    let rest = (broken.len() > MOST_LISTED)
        .then(|| escape::plain(&format!("{lead}and {} more", broken.len() - MOST_LISTED)).into_owned());
    Ok(broken.iter().take(MOST_LISTED).map(describe).chain(rest).collect())
}

/// A figure with enough digits to show on which side of a bound it lies.
fn in_full(value: Amount, is_percent: bool) -> String {
    let (factor, sign) = if is_percent { (100.0, "%") } else { (1.0, "") };
    let rough = |number: f64| format!("{}{sign}", number::short(number * factor, 3));
    match value.interval {
        Some([low, high]) => format!("{ABOUT}{} ({} to {})", rough(value.value), rough(low), rough(high)),
        None if value.is_interpolated => format!("{ABOUT}{}, read off a line between two cases", rough(value.value)),
        None => format!("{}{sign}", number::full(value.value * factor)),
    }
}
