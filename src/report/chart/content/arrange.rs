//! Settling what a chart leaves open: its kind, the part that each dimension plays, and what it has no room for.

use super::emphasis::Chosen;
use crate::{
    presentation::{AgainstSource, ChartKind, ChartPlan, Dimension, Show},
    report::{
        chart::ink::theme::MOST_SERIES,
        grid::{Band, Grid},
        number,
    },
};

/// Fewer numbers than this make a poor line.
const FEWEST_ON_A_LINE: usize = 4;
/// More bars than this read better as a heat map.
const MOST_FITTING_BARS: usize = 72;
/// More lines than this read better as a heat map.
const MOST_FITTING_LINES: usize = 8;
/// More named bars than this read better as a ranking.
const MOST_UNRANKED: usize = 40;

const MOST_PANELS: usize = 16;
/// Lines that are named where they are need no colour of their own.
const MOST_NAMED_LINES: usize = 24;
/// Categories that each need a label.
const MOST_LABELLED: usize = 120;
const MOST_DOTTED: usize = 300;
/// Bars, points or tiles in all, past which there are fewer categories.
const MOST_MARKS: usize = 12_000;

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
    if x.is_empty() && matches!(kind, Some(ChartKind::Dots | ChartKind::Ranked | ChartKind::Scatter)) {
        let numbered = plan.against.as_ref().and_then(|against| match against.source {
            AgainstSource::Numbers(axis, _) => Some(Dimension::Axis(axis)),
            AgainstSource::Figures(_) => None,
        });
        x.extend(take_best(&mut free, |it| (Some(*it) == numbered, *it == Dimension::Outcome, size(it))));
    } else if x.is_empty() {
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
        ..=3 if count(&x) > MOST_UNRANKED && plan.look.horizontal.is_none() => ChartKind::Ranked,
        bars if bars > 3 && bars * count(&x) > MOST_FITTING_BARS => ChartKind::Heatmap,
        _ => ChartKind::Bar,
    });
    // Words are read more easily down the side.
    if kind == ChartKind::Heatmap && plan.x.is_empty() && plan.series.is_empty() && !runs && !series.is_empty() {
        std::mem::swap(&mut x, &mut series);
    }
    (kind, [x, series, panels])
}

/// Drops the entries that a chart has no room for. Gives the ranks of those left, if they are part of a ranking, and says what it did.
pub fn thin(kind: ChartKind, [x, series, panels]: [&mut Band; 3], stressed: &[&Chosen]) -> (Vec<usize>, Vec<String>) {
    let named = |band: &Band| {
        let is_named =
            |&place: &usize| stressed.iter().any(|it| it.has_entry(band, &band.entries[place]) == Some(true));
        Vec::from_iter((0..band.len()).filter(is_named))
    };
    let limit = |band: &mut Band, most| band.limit(most, &named(band));
    let mut notes = Vec::from_iter(limit(panels, MOST_PANELS));
    let rows = |most: usize| (most / panels.len().div_ceil(3)).max(40);
    let most_series = match kind {
        ChartKind::Heatmap => rows(MOST_LABELLED),
        ChartKind::Line if panels.len() == 1 => MOST_NAMED_LINES,
        _ => MOST_SERIES,
    };
    notes.extend(limit(series, most_series));
    let affordable = (MOST_MARKS / (series.len() * panels.len())).max(40);
    let most = match (kind, x.numbers()) {
        (ChartKind::Scatter, _) => affordable,
        (ChartKind::Dots | ChartKind::Ranked, _) => affordable.min(rows(MOST_DOTTED)),
        (_, None) => affordable.min(rows(MOST_LABELLED)),
        // Outcomes have been grouped already, and to skip some would hide their chances.
        _ if x.dimensions == [Dimension::Outcome] => usize::MAX,
        (ChartKind::Line, _) => affordable.min(1000),
        _ => affordable.min(250),
    };
    let count = x.len();
    if kind != ChartKind::Ranked || count <= most {
        notes.extend(limit(x, most));
        return (Vec::new(), notes);
    }
    // Both ends of a long ranking, enough of the middle to show its shape, and whatever the keys name.
    let (end, stride) = (most.min(80) / 4, number::round_step(count as f64 / (most.min(80) / 2) as f64) as usize);
    let sample = (1..=count).filter(|rank| *rank <= end || *rank > count - end || rank % stride == 0);
    let ranks =
        std::collections::BTreeSet::from_iter(sample.chain(named(x).into_iter().map(|place| place + 1).take(most / 2)));
    x.entries = ranks.iter().map(|rank| x.entries[rank - 1].clone()).collect();
    let [count, stride] = [count, stride].map(number::grouped);
    notes.push(format!(
        "Of {count} cases, the first {end}, the last {end} and one in {stride} are drawn, each with its rank."
    ));
    (ranks.into_iter().collect(), notes)
}

/// Removes the first of the dimensions that score highest.
fn take_best<K: Ord>(free: &mut Vec<Dimension>, score: impl Fn(&Dimension) -> K) -> Option<Dimension> {
    let best = (0..free.len()).rev().max_by_key(|&place| score(&free[place]))?;
    Some(free.remove(best))
}
