//! Cutting a chart's figures into panels, each with its scale and notes.

use super::{
    ChartContent, Panel,
    emphasis::{Chosen, Note},
    milestones::{self, Milestone},
    scale::{Scale, extent},
};
use crate::{
    derived::{Amount, Spot},
    presentation::{self, ChartKind, Compare, Landmarks},
    report::{grid::BandEntry, notation::Notation},
};

impl ChartContent<'_> {
    /// Puts a note on the highest figure that it is about, in the first panel that has any; or else at the foot.
    pub(super) fn add_note(&mut self, chosen: &Chosen, text: &str) {
        let found = self.panels.iter().find_map(|panel| {
            let places: Vec<_> = self.places().filter(|&at| chosen.has(self.index(panel, at))).collect();
            let size = |&[series, x]: &[usize; 2]| panel.values[series][x].map_or(f64::MIN, |it| it.value);
            Some((panel.place, *places.iter().max_by(|a, b| size(a).total_cmp(&size(b)))?, places.len() == 1))
        });
        let (panel, at, is_of_one) = found.unwrap_or_default();
        let note = Note { at, text: text.into(), name: chosen.name.clone(), is_of_one };
        if found.is_some() { self.panels[panel].notes.push(note) } else { self.notes.push(note.in_full()) }
    }

    pub(super) fn cut_panels(&self, is_unmarked: bool) -> Vec<Panel> {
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
