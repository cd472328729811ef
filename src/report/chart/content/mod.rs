//! What a chart shows, apart from where things go on the page.

pub mod across;
mod arrange;
pub mod captions;
mod colours;
mod cutting;
pub mod emphasis;
mod labels;
mod milestones;
pub mod scale;
mod styles;

use std::cell::OnceCell;

use self::{
    across::Across,
    arrange::{arrange, thin},
    colours::Colours,
    emphasis::{Chosen, Note},
    milestones::Milestone,
    scale::Scale,
};
use crate::{
    derived::{Amount, Beyond, Figures},
    diagnostic::Result,
    presentation::{ChartKind, ChartPlan, Compare, Dimension, Landmarks, Look, Sort},
    report::{
        chart::ink::{
            text::{is_plain_word, raised, with_minus_signs},
            theme::{MOST_SERIES, Palette},
        },
        grid::{Band, Grid, Purpose},
        left_out,
        notation::{Medium, Notation},
        number,
    },
};

pub struct ChartContent<'a> {
    pub grid: Grid<'a>,
    pub kind: ChartKind,
    pub look: Look,
    pub palette: &'static Palette,
    pub x: Band,
    pub series: Band,
    pub panel_band: Band,
    pub panels: Vec<Panel>,
    pub colours: Colours,
    pub highlight: Option<Chosen>,
    /// `Some` for a scatter.
    pub across: Option<Across<'a>>,
    pub notations: Vec<Notation>,
    /// Whether there are both exact figures and estimates, so that estimates need a mark.
    pub is_mixed: bool,
    /// What had to be left out.
    pub notes: Vec<String>,
    pub reference_name: Option<String>,
    /// The rank of each `x`, where only some of a ranking are drawn.
    pub ranks: Vec<usize>,
    /// Without and with their `%`, once they have been measured.
    pub widest_labels: [OnceCell<f64>; 2],
}

pub struct Panel {
    /// Among the chart's panels.
    pub place: usize,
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
    pub notes: Vec<Note>,
    pub milestones: Vec<Milestone>,
}

impl Panel {
    /// The figure that is marked with a dashed line, if it has a place on the scale.
    pub fn reference(&self) -> Option<f64> {
        self.landmarks.reference.filter(|&value| self.scale.has(value))
    }
}

impl<'a> ChartContent<'a> {
    pub fn new(figures: &'a Figures<'a>, plan: &'a ChartPlan) -> Result<Self> {
        let mut grid = Grid::new(figures, &plan.view, Purpose::Scale)?;
        let (mut kind, [x, series, panels]) = arrange(plan, &grid);
        if kind != ChartKind::Heatmap && series.iter().chain(&panels).any(|&it| it == Dimension::Outcome) {
            grid = Grid::new(figures, &plan.view, Purpose::List(MOST_SERIES))?;
        }
        let [mut x, mut series, mut panel_band] = [x, series, panels].map(|dimensions| grid.band(&dimensions));
        if let Some(sort) = plan.look.sort.or((kind == ChartKind::Ranked).then_some(Sort::Descending)) {
            let sorted = if kind == ChartKind::Heatmap && x.numbers().is_some() { &mut series } else { &mut x };
            sorted.sort(sort, |entry| grid.rank(entry.offset));
        }
        // A line between categories would suggest that something lies between them.
        if kind == ChartKind::Line && x.numbers().is_none() {
            kind = ChartKind::Dots;
        }
        [&mut x, &mut series, &mut panel_band].into_iter().for_each(typeset);
        let highlight = plan.emphasis.highlight.as_ref().map(|it| Chosen::new(&grid, it)).transpose()?;
        let noted: Vec<_> = plan.emphasis.notes.iter().map(|(it, _)| Chosen::new(&grid, it)).collect::<Result<_>>()?;
        let stressed: Vec<_> = noted.iter().chain(&highlight).collect();
        let (ranks, mut omissions) = thin(kind, [&mut x, &mut series, &mut panel_band], &stressed);
        let unseen = stressed.iter().flat_map(|it| &it.unseen);
        omissions.extend(unseen.map(|label| format!("“{label}” came up in too few trials to draw, if in any.")));
        let has = |is_estimate| grid.values.iter().flatten().any(|value| value.is_exact() != is_estimate);
        let mut content = Self {
            kind,
            look: plan.look,
            palette: Palette::of(plan.look.theme),
            colours: Colours::new(plan, &grid, kind, [&mut series, &mut x], highlight.as_ref())?,
            x,
            series,
            panel_band,
            panels: Vec::new(),
            highlight,
            across: plan.against.as_ref().map(|against| Across::new(&grid, against)).transpose()?,
            notations: Notation::for_grid(&grid, Medium::Chart),
            is_mixed: has(true) && has(false),
            notes: grid.notes.iter().cloned().chain(left_out::caption(figures.results)).chain(omissions).collect(),
            reference_name: plan.wording.reference_label.as_deref().cloned(),
            ranks,
            widest_labels: Default::default(),
            grid,
        };
        content.panels = content.cut_panels(plan.emphasis.is_unmarked);
        noted.iter().zip(&plan.emphasis.notes).for_each(|(chosen, (_, text))| content.add_note(chosen, text));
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

    /// Whether some figure is empty.
    pub fn has_gaps(&self) -> bool {
        self.grid.values.iter().any(Option::is_none)
    }

    pub fn is_histogram(&self) -> bool {
        self.x.dimensions == [Dimension::Outcome] && self.x.numbers().is_some()
    }

    /// Whether a figure is shown by a point, rather than by a length.
    pub fn is_pointed(&self) -> bool {
        !matches!(self.kind, ChartKind::Bar | ChartKind::Stacked | ChartKind::Heatmap)
    }

    /// Each series at each `x`.
    pub fn places(&self) -> impl Iterator<Item = [usize; 2]> + use<> {
        let count = self.x.len();
        (0..self.series.len()).flat_map(move |series| (0..count).map(move |x| [series, x]))
    }

    /// The place in the grid of one series at one `x`.
    pub fn index(&self, panel: &Panel, [series, x]: [usize; 2]) -> usize {
        panel.offset + self.series.entries[series].offset + self.x.entries[x].offset
    }

    /// For a break-even that lies outside its axis: on which side, and of what number.
    pub fn outside(&self, panel: &Panel, at: [usize; 2]) -> Option<(Beyond, f64)> {
        self.grid.outside.get(&self.index(panel, at)).copied()
    }
}

/// Gives a band's labels true minus signs, commas between thousands and, if most are plain words, capitals.
fn typeset(band: &mut Band) {
    let are_words =
        2 * band.entries.iter().flat_map(|it| it.labels.first()).filter(|it| is_plain_word(it)).count() > band.len();
    let starts_with_word = |label: &str| label.split(' ').next().is_some_and(is_plain_word);
    let are_words = are_words && !band.needs_title();
    for entry in &mut band.entries {
        for (place, label) in entry.labels.iter_mut().enumerate() {
            if are_words && place == 0 && starts_with_word(label) {
                *label = raised(label);
            } else if entry.number.is_some_and(|number| *label == number::full(number)) {
                *label = number::grouped(&label);
            }
            *label = with_minus_signs(label);
        }
    }
}
