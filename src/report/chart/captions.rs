//! A chart's words: those that the analysis gives, and fitting ones for the rest.

use super::content::ChartContent;
use crate::{
    presentation::{ChartKind, Compare, Dimension, Wording, mid_sentence},
    report::{About, around, grid::Band, words},
};

pub struct Captions {
    pub title: String,
    /// For a chart whose scale is named just under it, and for one whose scale is named at the foot.
    pub subtitles: [String; 2],
    pub reference: String,
    pub x_label: String,
    /// What the figures are.
    pub quantity: String,
    /// What the rows of a heat map are.
    pub rows_label: String,
    pub foot: String,
    pub alt: String,
}

impl Captions {
    pub fn new(content: &ChartContent, given: &Wording, about: &About) -> Self {
        let grid = &content.grid;
        let heading = words::heading(grid);
        let title = given.title.as_deref().or(about.title).unwrap_or(&heading).to_owned();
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
        let is_said_at_foot = is_named && (given.title.is_some() || has_several);
        let subtitles = [is_named, is_said_at_foot]
            .map(|is_said| given.subtitle.as_ref().unwrap_or(if is_said { &context } else { &in_full }).clone());
        let title_of = |band: &Band| {
            if band.dimensions == [Dimension::Measure] { String::new() } else { band.title() }
        };
        let source = given.caption.clone().or(about.source.map(|source| format!("Source: {source}")));
        let foot = if source.as_deref() == Some("") { notes(content).join(" ") } else { foot(content, source) };
        Self {
            subtitles,
            reference: given.reference_label.as_deref().cloned().unwrap_or_default(),
            x_label: given.x_label.clone().unwrap_or_else(|| title_of(&content.x)),
            quantity: given.y_label.clone().filter(|_| !is_heatmap).unwrap_or_else(|| quantity(content)),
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
    let raised = usize::from(quantity.is_empty());
    text.chars().take(raised).flat_map(char::to_uppercase).chain(text.chars().skip(raised)).collect()
}

fn foot(content: &ChartContent, source: Option<String>) -> String {
    let grid = &content.grid;
    let source = source.map(|text| if text.trim_end().ends_with(['.', '!', '?']) { text } else { text + "." });
    let is_exact = !content.is_empty() && grid.values.iter().flatten().all(|value| value.is_exact());
    let lead = if content.is_mixed { "Some figures are exact, and the rest estimated" } else { "Estimated" };
    let method = words::estimates(grid, &content.notations, lead).or(is_exact.then(|| "Exact figures.".into()));
    let gaps = words::empties(grid).map(|cause| format!("A gap or dash means that {cause}"));
    let is_off_scale =
        content.panels.iter().any(|panel| panel.values.iter().flatten().flatten().any(|it| !panel.scale.has(it.value)));
    let off_scale = is_off_scale.then(|| "Figures of zero or less have no place on a log scale.".into());
    source.into_iter().chain(method).chain(notes(content)).chain(gaps).chain(off_scale).collect::<Vec<_>>().join(" ")
}

/// What a reader needs even if the analysis asks for no caption.
fn notes(content: &ChartContent) -> Vec<String> {
    let grid = &content.grid;
    let has_marks =
        matches!(content.kind, ChartKind::Bar | ChartKind::Heatmap) && content.look.value_labels != Some(false);
    let outside = if has_marks { words::outside(grid) } else { words::outside_by_name(grid) };
    let doubts = Some(words::doubts(grid).join(" ")).filter(|doubts| !doubts.is_empty());
    let own = [words::interpolated(grid, ""), words::unfinished(grid), outside, doubts];
    own.into_iter().flatten().chain(content.notes.clone()).collect()
}

/// Says what the chart is, and where its figures are lowest and highest.
fn alt(content: &ChartContent, title: &str, heading: &str) -> String {
    let kind = match content.kind {
        ChartKind::Bar => "Bar chart",
        ChartKind::Line => "Line chart",
        ChartKind::Heatmap => "Heat map",
        ChartKind::Stacked => "Stacked bar chart",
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
    format!("{lead}{kind}: {}. {range}", mid_sentence(heading))
}
