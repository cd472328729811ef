//! What a chart shows, apart from where things go on the page.

use std::cell::OnceCell;

use rustc_hash::FxHashSet;

use super::{
    arrange::arrange,
    scale::Scale,
    text::Font,
    theme::{Colour, MOST_SERIES, Palette},
};
use crate::{
    derived::{Amount, Figures},
    diagnostic::Result,
    presentation::{self, ChartKind, ChartPlan, Compare, Dimension, Landmarks, Look},
    report::{
        grid::{Band, BandEntry, Grid, Purpose},
        notation::{ABOUT, Medium, Notation},
        words,
    },
    results::label_number,
};

const MOST_PANELS: usize = 16;
/// Categories that each need a label.
const MOST_LABELLED: usize = 120;
/// Bars, points or tiles in all, past which there are fewer categories.
const MOST_MARKS: usize = 12_000;

pub struct ChartContent<'a> {
    pub grid: Grid<'a>,
    pub kind: ChartKind,
    pub look: Look,
    pub palette: &'static Palette,
    pub x: Band,
    pub series: Band,
    pub panel_band: Band,
    pub panels: Vec<Panel>,
    /// Of each series.
    pub colours: Vec<Colour>,
    pub notations: Vec<Notation>,
    /// Whether there are both exact figures and estimates, so that estimates need a mark.
    pub is_mixed: bool,
    /// What had to be left out.
    pub notes: Vec<String>,
    widest_labels: [OnceCell<f64>; 2],
}

pub struct Panel {
    /// Empty for a chart's only panel.
    pub title: String,
    /// For each series, its figure at each `x`.
    pub values: Vec<Vec<Option<Amount>>>,
    /// Its place in the grid, to which those of a series and an `x` are added.
    offset: usize,
    pub notation: Notation,
    /// What its scale must reach, and the figure marked with a dashed line.
    pub landmarks: Landmarks,
    /// The lowest and highest figure of the panels that share its scale.
    pub extent: [f64; 2],
    pub scale: Scale,
}

impl<'a> ChartContent<'a> {
    pub fn new(figures: &'a Figures<'a>, plan: &'a ChartPlan) -> Result<Self> {
        let mut grid = Grid::new(figures, &plan.view, Purpose::Scale)?;
        let (kind, [x, series, panels]) = arrange(plan, &grid);
        if kind != ChartKind::Heatmap && series.iter().chain(&panels).any(|&it| it == Dimension::Outcome) {
            grid = Grid::new(figures, &plan.view, Purpose::List(MOST_SERIES))?;
        }
        let [mut x, mut series, mut panel_band] = [x, series, panels].map(|dimensions| grid.band(&dimensions));
        if let Some(sort) = plan.look.sort {
            let sorted = if kind == ChartKind::Heatmap && x.numbers().is_some() { &mut series } else { &mut x };
            sorted.sort(sort, |entry| grid.rank(entry.offset));
        }
        let labels = [&mut x, &mut series, &mut panel_band]
            .into_iter()
            .flat_map(|band| &mut band.entries)
            .flat_map(|entry| &mut entry.labels);
        labels
            .filter(|label| label.starts_with('-') && label_number(label).is_some())
            .for_each(|label| label.replace_range(..1, "−"));
        let mut notes = grid.notes.clone();
        notes.extend(crate::report::left_out::caption(grid.figures.results));
        notes.extend(panel_band.limit(MOST_PANELS));
        let most_rows = (MOST_LABELLED / panel_band.len().div_ceil(3)).max(40);
        notes.extend(series.limit(if kind == ChartKind::Heatmap { most_rows } else { MOST_SERIES }));
        let affordable = (MOST_MARKS / (series.len() * panel_band.len())).max(40);
        notes.extend(x.limit(match (kind, x.numbers()) {
            (_, None) => affordable.min(most_rows),
            // Outcomes have been grouped already, and to skip some would hide their chances.
            _ if x.dimensions == [Dimension::Outcome] => usize::MAX,
            (ChartKind::Line, _) => affordable.min(1000),
            _ => affordable.min(250),
        }));
        let has = |is_estimate| grid.values.iter().flatten().any(|value| value.is_exact() != is_estimate);
        let (is_mixed, notations) = (has(true) && has(false), Notation::for_grid(&grid, Medium::Chart));
        let (look, palette) = (plan.look, Palette::of(plan.look.theme));
        let colours = if kind == ChartKind::Heatmap { Vec::new() } else { colours(&series, kind, palette) };
        let mut content = Self {
            grid,
            kind,
            look,
            palette,
            x,
            series,
            panel_band,
            panels: Vec::new(),
            colours,
            notations,
            is_mixed,
            notes,
            widest_labels: Default::default(),
        };
        content.panels = content.cut_panels();
        Ok(content)
    }

    /// Whether each measure has a scale to itself.
    pub fn has_own_scales(&self) -> bool {
        self.panel_band.dimensions.contains(&Dimension::Measure)
            && self.panel_band.len() > 1
            && self.grid.by_member().is_none()
    }

    pub fn compare(&self) -> Option<Compare> {
        self.notations[0].compare
    }

    pub fn is_empty(&self) -> bool {
        self.grid.values.iter().all(Option::is_none)
    }

    /// The width in ems of the widest label in any panel.
    pub fn widest_label(&self, has_sign: bool) -> f64 {
        *self.widest_labels[usize::from(has_sign)].get_or_init(|| {
            let places = || (0..self.series.len()).flat_map(|series| (0..self.x.len()).map(move |x| [series, x]));
            let labels = self.panels.iter().flat_map(|panel| places().map(move |at| self.label(panel, at, has_sign)));
            labels.collect::<FxHashSet<_>>().iter().map(|label| Font::regular(1.0).width(label)).fold(0.0, f64::max)
        })
    }

    /// What is printed for one series at one `x`, with or without its `%`.
    pub fn label(&self, panel: &Panel, [series, x]: [usize; 2], has_sign: bool) -> String {
        let index = panel.offset + self.series.entries[series].offset + self.x.entries[x].offset;
        match panel.values[series][x] {
            Some(value) => self.figure(panel, value, has_sign),
            None => words::empty(&self.grid, index).replace('-', "−"),
        }
    }

    /// A figure as it is printed on the chart, with or without its `%`.
    pub fn figure(&self, panel: &Panel, value: Amount, has_sign: bool) -> String {
        let text = panel.notation.label(value);
        let is_marked = self.is_mixed && !value.is_exact() && !text.starts_with(['<', '>']);
        format!("{}{}", if is_marked { ABOUT } else { "" }, if has_sign { &text } else { text.trim_end_matches('%') })
    }

    fn cut_panels(&self) -> Vec<Panel> {
        let cut = |offset: usize| -> Vec<Vec<_>> {
            let row = |offset: usize| self.x.entries.iter().map(|x| self.grid.values[offset + x.offset]).collect();
            self.series.entries.iter().map(|series| row(offset + series.offset)).collect()
        };
        let entries = &self.panel_band.entries;
        let cuts: Vec<_> =
            entries.iter().map(|entry| (self.grid.subject_at(entry.offset), cut(entry.offset))).collect();
        let panel = |(entry, (subject, values)): (&BandEntry, &(usize, Vec<_>))| {
            let sharing = cuts.iter().filter(|(other, _)| other == subject || !self.has_own_scales());
            let reached: Vec<_> = sharing.flat_map(|(_, values)| self.reached(values)).collect();
            // Measures that share a panel share its scale, so they take the notation with the most digits.
            let notation =
                if self.has_own_scales() { self.notations[*subject] } else { Notation::finest(&self.notations) };
            let title = self.panel_band.named(entry);
            let is_chance = self.grid.figures.plan.subjects[self.grid.view.subjects[*subject]].is_chance();
            let mut landmarks = self.look.landmarks[usize::from(is_chance)];
            landmarks.reference = landmarks.reference.or((self.compare() == Some(Compare::Ratio)).then_some(1.0));
            Panel {
                title,
                offset: entry.offset,
                landmarks,
                values: values.clone(),
                notation,
                extent: extent(&reached),
                scale: self.scale(reached, landmarks, &notation),
            }
        };
        entries.iter().zip(&cuts).map(panel).collect()
    }

    /// The figures that a panel's marks reach.
    fn reached(&self, values: &[Vec<Option<Amount>>]) -> Vec<f64> {
        let all = values.iter().flatten().flatten();
        match self.kind {
            ChartKind::Heatmap => all.map(|value| value.value).collect(),
            ChartKind::Stacked => {
                let total = |x: usize, side: fn(f64, f64) -> f64| {
                    values.iter().flat_map(|row| row[x]).map(|it| side(it.value, 0.0)).sum()
                };
                (0..self.x.len()).flat_map(|x| [total(x, f64::min), total(x, f64::max)]).collect()
            }
            _ => all
                .flat_map(|value| value.bounds().into_iter().chain([value.value]))
                .filter(|it| it.is_finite())
                .collect(),
        }
    }

    fn scale(&self, mut reached: Vec<f64>, landmarks: Landmarks, notation: &Notation) -> Scale {
        let parts = if self.panel_band.len() > 1 { 4 } else { 7 };
        // A lone chance has nothing else to be seen against.
        let is_lone = notation.is_chance && reached.iter().any(|&chance| chance > 0.05) && self.grid.values.len() == 1;
        reached.extend(is_lone.then_some(1.0));
        reached.extend(landmarks.range.into_iter().flatten().chain(landmarks.reference));
        if self.look.scale == presentation::Scale::Log && reached.iter().any(|&value| value > 0.0) {
            reached.retain(|&value| value > 0.0);
            return Scale::log(extent(&reached), parts, notation);
        }
        let [low, high] = extent(&reached);
        // Lines may leave zero out where it would squash them flat.
        let is_far_from_zero = low > 0.6 * high
            || high < 0.6 * low
            || landmarks.range.is_some()
            || notation.compare == Some(Compare::Ratio);
        let is_free = self.kind == ChartKind::Line && is_far_from_zero && notation.compare != Some(Compare::Difference);
        Scale::linear(if is_free { [low, high] } else { [low.min(0.0), high.max(0.0)] }, parts, notation)
    }
}

pub fn extent(values: &[f64]) -> [f64; 2] {
    values.iter().map(|&value| [value; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or([0.0; 2])
}

fn colours(series: &Band, kind: ChartKind, palette: &Palette) -> Vec<Colour> {
    let count = series.len();
    let share = |place: usize| place as f64 / (count.max(2) - 1) as f64;
    if !palette.has_hues() {
        // Lines must all be dark enough to follow, and have their markers and dashes to tell them apart.
        let grey = |place: usize| {
            if kind == ChartKind::Line {
                0.5 * (place % 2) as f64
            } else if count == 1 {
                0.35
            } else {
                share(place)
            }
        };
        return (0..count).map(|place| palette.ordered(grey(place))).collect();
    }
    if series.numbers().is_some() && count > 4 {
        return (0..count).map(|place| palette.ordered(share(place))).collect();
    }
    let neutral = |label: &str| match label.to_lowercase().as_str() {
        "draw" | "draws" | "tie" | "ties" => Some(palette.neutral[0]),
        "unfinished" => Some(palette.neutral[1]),
        _ => None,
    };
    let mut greys: Vec<_> = series.entries.iter().map(|entry| neutral(&entry.label()).filter(|_| count > 2)).collect();
    // Three stacked measures are nearly always a good end, a middling one and a bad one.
    if kind == ChartKind::Stacked && series.dimensions == [Dimension::Measure] && greys == [None; 3] {
        greys[1] = Some(palette.neutral[0]);
    }
    let keeps_identity =
        count > 1 && series.entries.iter().zip(&greys).all(|(it, grey)| it.identity < 6 && grey.is_none());
    let hue = |place: usize| match keeps_identity {
        true => series.entries[place].identity,
        false => greys[..place].iter().filter(|grey| grey.is_none()).count(),
    };
    (0..count).map(|place| greys[place].unwrap_or_else(|| palette.series(hue(place)))).collect()
}
