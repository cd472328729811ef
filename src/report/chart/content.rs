//! What a chart shows, apart from where things go on the page.

use std::cell::OnceCell;

use super::{
    across::Across,
    arrange::{arrange, thin},
    colours::Colours,
    emphasis::{Chosen, Note},
    milestones::{self, Milestone},
    scale::{Scale, extent},
    text::with_minus_signs,
    theme::{MOST_SERIES, Palette},
};
use crate::{
    derived::{Amount, Beyond, Figures, Spot},
    diagnostic::Result,
    presentation::{self, ChartKind, ChartPlan, Compare, Dimension, Landmarks, Look, Sort},
    report::{
        grid::{Band, BandEntry, Grid, Purpose},
        left_out,
        notation::{Medium, Notation},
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
        let entries = [&mut x, &mut series, &mut panel_band].into_iter().flat_map(|band| &mut band.entries);
        entries.flat_map(|entry| &mut entry.labels).for_each(|label| *label = with_minus_signs(label));
        let highlight = plan.emphasis.highlight.as_ref().map(|it| Chosen::new(&grid, it)).transpose()?;
        let noted: Vec<_> = plan.emphasis.notes.iter().map(|(it, _)| Chosen::new(&grid, it)).collect::<Result<_>>()?;
        let stressed: Vec<_> = noted.iter().chain(&highlight).collect();
        let (ranks, omissions) = thin(kind, [&mut x, &mut series, &mut panel_band], &stressed);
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

    /// Puts a note on the highest figure that it is about, in the first panel that has any; or else at the foot.
    fn add_note(&mut self, chosen: &Chosen, text: &str) {
        let found = self.panels.iter().find_map(|panel| {
            let places: Vec<_> = self.places().filter(|&at| chosen.has(self.index(panel, at))).collect();
            let size = |&[series, x]: &[usize; 2]| panel.values[series][x].map_or(f64::MIN, |it| it.value);
            Some((panel.place, *places.iter().max_by(|a, b| size(a).total_cmp(&size(b)))?, places.len() == 1))
        });
        let (panel, at, is_of_one) = found.unwrap_or_default();
        let note = Note { at, text: text.into(), name: chosen.name.clone(), is_of_one };
        if found.is_some() { self.panels[panel].notes.push(note) } else { self.notes.push(note.in_full()) }
    }

    fn cut_panels(&self, is_unmarked: bool) -> Vec<Panel> {
        let is_any = self.grid.figures.plan.subjects.iter().any(|subject| !subject.is_measure());
        let has_marks = is_any && !is_unmarked && self.across.is_none() && self.grid.view.show.is_none();
        let spots = if has_marks { Spot::all(self.grid.view) } else { Vec::new() };
        let cut = |entry: &BandEntry| {
            let row = |offset: usize| self.x.entries.iter().map(|x| self.grid.values[offset + x.offset]).collect();
            let values: Vec<Vec<_>> =
                self.series.entries.iter().map(|series| row(entry.offset + series.offset)).collect();
            let milestones = if has_marks {
                milestones::find(&self.grid, &spots, entry.offset, [&self.series, &self.x])
            } else {
                Vec::new()
            };
            let level = milestones.iter().find_map(|it| it.height).filter(|_| self.kind == ChartKind::Line);
            ((self.grid.subject_at(entry.offset), self.reached(&values), level), (values, milestones))
        };
        let (reaches, cuts): (Vec<_>, Vec<_>) = self.panel_band.entries.iter().map(cut).unzip();
        let panel = |(place, (values, mut milestones)): (usize, (_, Vec<_>))| {
            let (entry, subject) = (&self.panel_band.entries[place], reaches[place].0);
            let sharing = || reaches.iter().filter(|(other, ..)| *other == subject || !self.has_own_scales());
            let reached: Vec<_> = sharing().flat_map(|(_, reached, _)| reached).copied().collect();
            // Measures that share a panel share its scale, so they take the notation with the most digits.
            let notation =
                if self.has_own_scales() { self.notations[subject] } else { Notation::finest(&self.notations) };
            let is_chance = self.grid.figures.plan.subjects[self.grid.view.subjects[subject]].is_chance();
            let mut landmarks = self.look.landmarks[usize::from(is_chance)];
            let implied = (self.compare() == Some(Compare::Ratio)).then_some(1.0).or(sharing().find_map(|it| it.2));
            landmarks.reference = landmarks.reference.or(implied);
            // A lone chance has nothing else to be seen against.
            let is_lone =
                notation.is_chance && reached.iter().any(|&chance| chance > 0.05) && self.grid.values.len() == 1;
            landmarks.range = landmarks.range.or(is_lone.then_some([0.0, 1.0]));
            let notes =
                if self.kind == ChartKind::Line { Vec::new() } else { self.as_notes(std::mem::take(&mut milestones)) };
            Panel {
                place,
                title: self.panel_band.named(entry),
                offset: entry.offset,
                landmarks,
                values,
                notation,
                extent: extent(&reached),
                scale: self.scale(reached, landmarks, &notation),
                notes,
                milestones,
            }
        };
        cuts.into_iter().enumerate().map(panel).collect()
    }

    /// Where there is no line to ring them on, a few break-evens and bests are notes on the nearest figures.
    fn as_notes(&self, milestones: Vec<Milestone>) -> Vec<Note> {
        let is_few = milestones.len() * self.panel_band.len() <= 6 && self.kind != ChartKind::Stacked;
        let note = |it: Milestone| {
            let (title, series) = (&self.grid.figures.plan.subjects[it.subject].title, &self.series.entries[it.series]);
            let text = if self.x.numbers().is_some() { format!("{title}: {}", it.figure) } else { title.clone() };
            Note {
                at: [it.series, it.between[usize::from(it.share > 0.5)]],
                text,
                name: self.series.named(series),
                is_of_one: true,
            }
        };
        milestones.into_iter().filter(|_| is_few).map(note).collect()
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
        let parts = if self.panel_band.len() > 1 { 4 } else { 6 };
        // The bound of a break-even that lies outside its axis is drawn at the edge if it is far from the figures.
        let far =
            if self.look.scale == presentation::Scale::Log { f64::INFINITY } else { 3.0 * extent(&reached)[1].abs() };
        let bounds =
            self.grid.outside.values().map(|&(_, bound)| bound).filter(|bound| bound.abs() <= far || far == 0.0);
        reached.extend(bounds.filter(|_| self.kind != ChartKind::Stacked));
        reached.extend(landmarks.range.into_iter().flatten().chain(landmarks.reference));
        if self.look.scale == presentation::Scale::Log && reached.iter().any(|&value| value > 0.0) {
            reached.retain(|&value| value > 0.0);
            return Scale::log(extent(&reached), parts, notation);
        }
        let [low, high] = extent(&reached);
        // Points may leave zero out where it would squash them flat.
        let is_far_from_zero = low > 0.6 * high
            || high < 0.6 * low
            || landmarks.range.is_some()
            || notation.compare == Some(Compare::Ratio);
        let is_free = self.is_pointed() && is_far_from_zero && notation.compare != Some(Compare::Difference);
        Scale::linear(if is_free { [low, high] } else { [low.min(0.0), high.max(0.0)] }, parts, notation)
    }
}
