//! Settling what a chart leaves open: its kind, and the part that each dimension plays.

use super::theme::MOST_SERIES;
use crate::{
    presentation::{ChartKind, ChartPlan, Dimension, Show},
    report::grid::Grid,
};

/// Fewer numbers than this make a poor line.
const FEWEST_ON_A_LINE: usize = 4;
/// More bars than this read better as a heat map.
const MOST_FITTING_BARS: usize = 72;
/// More lines than this read better as a heat map.
const MOST_FITTING_LINES: usize = 8;

/// The kind, and the dimensions that make the `x`, the series and the panels.
pub fn arrange(plan: &ChartPlan, grid: &Grid) -> (ChartKind, [Vec<Dimension>; 3]) {
    let size = |dimension: &Dimension| grid.facet(*dimension).labels.len();
    let count = |dimensions: &[Dimension]| dimensions.iter().map(size).product::<usize>();
    let is_run =
        |dimension: &Dimension| grid.facet(*dimension).numbers.is_some() && size(dimension) >= FEWEST_ON_A_LINE;
    let (mut x, mut series, mut panels) = (plan.x.clone(), plan.series.clone(), plan.panels.clone());
    let mut free = plan.view.dimensions();
    let is_placed = |dimension: &Dimension| [&x, &series, &panels].iter().any(|role| role.contains(dimension));
    free.retain(|dimension| (size(dimension) > 1 || *dimension == Dimension::Outcome) && !is_placed(dimension));

    let has_parts = plan.view.show == Some(Show::Exactly)
        && plan.view.baseline.is_none()
        && !is_run(&Dimension::Outcome)
        && (2..=MOST_FITTING_LINES).contains(&size(&Dimension::Outcome));
    let compares_parts = series == [Dimension::Outcome]
        || (series.is_empty() && free.contains(&Dimension::Outcome) && free.len() + x.len() > 1);
    let kind = plan.kind.or((has_parts && compares_parts).then_some(ChartKind::Stacked));
    if kind == Some(ChartKind::Stacked) && series.is_empty() {
        series.extend(free.pop_if(|last| !matches!(last, Dimension::Axis(_))));
    }
    if x.is_empty() {
        x.extend(take_best(&mut free, |it| {
            (*it == Dimension::Outcome, is_run(it), *it != Dimension::Measure || grid.by_member().is_some(), size(it))
        }));
    }
    if series.is_empty() {
        let is_grid = kind == Some(ChartKind::Heatmap) || free.iter().any(|it| size(it) > MOST_SERIES);
        // Of equals, the later axis is usually the one to compare.
        free.reverse();
        series.extend(take_best(&mut free, |it| if is_grid { size(it) } else { 0 }));
        free.reverse();
    }
    panels.append(&mut free);

    let runs = matches!(&x[..], [only] if is_run(only));
    let kind = kind.unwrap_or(match count(&series) {
        bars if x == [Dimension::Outcome] && (bars == 1 || (bars <= 3 && bars * count(&x) <= 24)) => ChartKind::Bar,
        lines if lines > MOST_SERIES || (lines > MOST_FITTING_LINES && plan.series.is_empty()) => ChartKind::Heatmap,
        _ if runs => ChartKind::Line,
        bars if bars > 3 && bars * count(&x) > MOST_FITTING_BARS => ChartKind::Heatmap,
        _ => ChartKind::Bar,
    });
    // Words are read more easily down the side.
    if kind == ChartKind::Heatmap && plan.x.is_empty() && plan.series.is_empty() && !runs && !series.is_empty() {
        std::mem::swap(&mut x, &mut series);
    }
    (kind, [x, series, panels])
}

/// Removes the first of the dimensions that score highest.
fn take_best<K: Ord>(free: &mut Vec<Dimension>, score: impl Fn(&Dimension) -> K) -> Option<Dimension> {
    let best = (0..free.len()).rev().max_by_key(|&place| score(&free[place]))?;
    Some(free.remove(best))
}
