//! A chart's words: those that the analysis gives, and fitting ones for the rest.

use super::ChartContent;
use crate::{
    derived::{Amount, Doubt},
    presentation::{ChartKind, Compare, Dimension, Wording, mid_sentence},
    report::{
        About, around,
        chart::ink::text::raised,
        grid::{Band, Grid},
        number, words,
    },
};

pub struct Captions {
    pub title: String,
    /// Whether it names the figures and their axes, which then need no line of their own.
    pub is_titled_by_axes: bool,
    pub subtitle: String,
    pub x_label: String,
    /// What the figures are.
    pub quantity: String,
    /// The same for figures that are printed without their `%`.
    pub in_percent: String,
    /// What the rows of a heat map are.
    pub rows_label: String,
    pub foot: String,
    pub alt: String,
}

impl Captions {
    pub fn new(content: &ChartContent, given: &Wording, about: &About) -> Self {
        let grid = &content.grid;
        let heading = match &content.across {
            Some(across) => format!("{} against {}", raised(&words::quantity(grid)), mid_sentence(&across.title)),
            None => words::heading(grid),
        };
        let own_title = about.title.filter(|_| grid.figures.results.changes.is_empty());
        let title = given.title.as_deref().or(own_title).unwrap_or(&heading).to_owned();
        let shown = [&content.x, &content.series, &content.panel_band].map(|band| &band.dimensions[..]).concat();
        let context = words::context(grid, &shown).join(" ");
        let is_heatmap = content.kind == ChartKind::Heatmap;
        let has_several = grid.view.subjects.len() > 1 && grid.by_member().is_none();
        let is_named = grid.view.show.is_none() || content.x.dimensions == [Dimension::Outcome] || has_several;
        let in_full = match (title == heading, context.is_empty()) {
            (true, _) => context.clone(),
            (false, true) => heading.clone(),
            (false, false) => format!("{heading}. {context}"),
        };
        let subtitle = given.subtitle.clone().unwrap_or(if is_named { context } else { in_full });
        let quantity = given.y_label.clone().filter(|_| !is_heatmap).unwrap_or_else(|| quantity(content));
        let has_sign = content.panels.iter().any(|panel| panel.notation.label(Amount::exact(0.5)).ends_with('%'));
        let is_unlike =
            content.panels.iter().any(|panel| panel.scale != content.panels[0].scale) && content.has_own_scales();
        let warning = if is_unlike && !subtitle.contains("own scale") { "each panel has its own scale" } else { "" };
        let said = |remarks: &[&str]| {
            let remarks = remarks.iter().copied().filter(|it| !it.is_empty()).collect::<Vec<_>>().join("; ");
            if quantity.is_empty() { raised(&remarks) } else { format!("{quantity}{}", around(" (", &remarks, ")")) }
        };
        let across = content
            .across
            .as_ref()
            .map(|it| format!("{}{}", it.title, if it.scale.is_log { ", log scale" } else { "" }));
        let title_of = |band: &Band| {
            if band.dimensions == [Dimension::Measure] {
                String::new()
            } else {
                let later = band.titles.iter().skip(1).map(|title| mid_sentence(title));
                words::listed(&Vec::from_iter(band.titles.first().cloned().into_iter().chain(later)))
            }
        };
        let source = given.caption.clone().or(about.source.map(|source| format!("Source: {source}")));
        let foot = if source.as_deref() == Some("") { notes(content).join(" ") } else { foot(content, source) };
        let is_titled_by_axes = title == heading
            && given.x_label.is_none()
            && content.across.is_none()
            && !quantity.is_empty()
            && title.starts_with(&said(&[warning]))
            && grid.view.show.is_none();
        Self {
            x_label: given.x_label.clone().or(across).unwrap_or_else(|| title_of(&content.x)),
            is_titled_by_axes,
            quantity: said(&[warning]),
            in_percent: said(&[if has_sign { "%" } else { "" }, warning]),
            subtitle,
            rows_label: given.y_label.clone().unwrap_or_else(|| title_of(&content.series)),
            alt: given.alt.clone().unwrap_or_else(|| alt(content, &title, &heading)),
            title,
            foot,
        }
    }
}

fn quantity(content: &ChartContent) -> String {
    let notation = &content.panels[0].notation;
    let quantity = words::quantity(&content.grid);
    let quantity = if quantity.is_empty() { quantity } else { quantity + &words::within(&content.grid) };
    let how = match content.compare() {
        _ if notation.is_points && !quantity.is_empty() => "difference in percentage points",
        Some(Compare::Difference) if content.notations.iter().any(|it| it.is_points) => {
            "difference (of chances, in percentage points)"
        }
        Some(Compare::Difference) => "difference",
        Some(Compare::Ratio) => "ratio",
        None => "",
    };
    let log = if content.panels[0].scale.is_log { "log scale" } else { "" };
    let text = [&quantity, how, log].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ");
    if quantity.is_empty() { raised(&text) } else { text }
}

fn foot(content: &ChartContent, source: Option<String>) -> String {
    let grid = &content.grid;
    let source = source.map(|text| if text.trim_end().ends_with(['.', '!', '?']) { text } else { text + "." });
    let across = content.across.as_ref().and_then(|across| Some((across, across.grid.as_ref()?)));
    let is_exact = |grid: &Grid| grid.values.iter().flatten().all(|value| value.is_exact());
    let is_exact = !content.is_empty() && is_exact(grid) && across.is_none_or(|(_, grid)| is_exact(grid));
    let lead = if content.is_mixed { "Some figures are exact, and the rest estimated" } else { "Estimated" };
    let method = words::estimates(grid, &content.notations, lead).or(is_exact.then(|| "Exact figures.".into()));
    let other = across
        .filter(|(_, grid)| grid.values.iter().flatten().any(|value| value.margin() > 0.0))
        .filter(|(it, grid)| words::estimates(grid, &[it.notation], lead) != method)
        .and_then(|(it, grid)| words::estimates(grid, &[it.notation], &format!("{}: estimated", it.title)));
    let method = method.into_iter().chain(other);
    let gaps = words::empties(grid).map(|cause| format!("A gap or dash means that {cause}"));
    let is_off_scale =
        content.panels.iter().any(|panel| panel.values.iter().flatten().flatten().any(|it| !panel.scale.has(it.value)));
    let off_scale = is_off_scale.then(|| "Figures of zero or less have no place on a log scale.".into());
    source.into_iter().chain(method).chain(notes(content)).chain(gaps).chain(off_scale).collect::<Vec<_>>().join(" ")
}

/// What a reader needs even if the analysis asks for no caption.
fn notes(content: &ChartContent) -> Vec<String> {
    let grid = &content.grid;
    let has_marks = match content.kind {
        ChartKind::Bar | ChartKind::Heatmap => content.look.value_labels != Some(false),
        kind => matches!(kind, ChartKind::Dots | ChartKind::Ranked),
    };
    let arrows = || "An arrow points to a break-even that lies outside its axis, if anywhere.".to_owned();
    let outside = match content.kind {
        _ if has_marks => words::outside(grid),
        ChartKind::Scatter | ChartKind::Line => (!grid.outside.is_empty()).then(arrows),
        _ => words::outside_by_name(grid),
    };
    // That an interval is wide is advice for the author; the reader is given the margin.
    let doubts = Some(words::doubts(grid, |doubt| *doubt != Doubt::Wide).join(" ")).filter(|doubts| !doubts.is_empty());
    let own =
        [rings(content), words::interpolated(grid, ""), words::unfinished(grid), outside, doubts, unplaced(content)];
    own.into_iter().flatten().chain(content.notes.clone()).collect()
}

/// Says what the rings on lines mark.
fn rings(content: &ChartContent) -> Option<String> {
    let subjects: indexmap::IndexSet<_> =
        content.panels.iter().flat_map(|it| &it.milestones).map(|it| it.subject).collect();
    let titles: Vec<_> =
        subjects.iter().map(|&it| mid_sentence(&content.grid.figures.plan.subjects[it].title)).collect();
    (!titles.is_empty()).then(|| format!("Ringed: {}.", words::listed(&titles)))
}

/// Says how many points a scatter lacks.
fn unplaced(content: &ChartContent) -> Option<String> {
    let across = content.across.as_ref()?;
    let count = (0..content.grid.values.len()).filter(|&index| across.at(index).is_none()).count();
    (count > 0).then(|| format!("Not drawn: {} with no place along the foot.", number::counted(count, "case")))
}

/// Says what the chart is, and where its figures are lowest and highest.
fn alt(content: &ChartContent, title: &str, heading: &str) -> String {
    let kind = match content.kind {
        ChartKind::Bar => "Bar chart",
        ChartKind::Line => "Line chart",
        ChartKind::Heatmap => "Heat map",
        ChartKind::Stacked => "Stacked bar chart",
        ChartKind::Dots | ChartKind::Ranked => "Dot plot",
        ChartKind::Scatter => "Scatter plot",
    };
    let lead = if title == heading || title.is_empty() { String::new() } else { format!("“{title}” ") };
    let panels = &content.panels[..if content.has_own_scales() { 1 } else { content.panels.len() }];
    let figures = panels.iter().flat_map(|panel| {
        let rows = panel.values.iter().zip(&content.series.entries);
        rows.flat_map(move |(row, series)| {
            row.iter().zip(&content.x.entries).filter_map(move |(value, x)| Some(((*value)?, panel, series, x)))
        })
    });
    let figures: Vec<_> = figures.collect();
    let describe = |way: f64| {
        let &(value, panel, series, x) =
            figures.iter().min_by(|a, b| (way * a.0.value).total_cmp(&(way * b.0.value)))?;
        let names = [content.x.named(x), content.series.named(series), panel.title.clone()];
        let names: Vec<_> = names.into_iter().filter(|name| !name.is_empty()).collect();
        let place = around(" (", &names.join(", "), ")");
        Some(format!("{}{place}", panel.notation.text(value)))
    };
    let range = match describe(1.0).zip(describe(-1.0)) {
        Some((lowest, highest)) if lowest == highest => format!("The figure is {lowest}."),
        Some((lowest, highest)) => format!("Figures run from {lowest} to {highest}."),
        None => "There are no figures.".into(),
    };
    let stressed = content.highlight.iter().map(|it| format!(" Highlighted: {}.", it.name));
    let notes = content
        .panels
        .iter()
        .flat_map(|panel| &panel.notes)
        .map(|it| format!(" {}.", it.in_full().trim_end_matches('.')));
    format!("{lead}{kind}: {}. {range}{}", mid_sentence(heading), String::from_iter(stressed.chain(notes)))
}
