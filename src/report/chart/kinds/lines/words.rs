//! The words among lines: their names, their figures, and their break-evens and bests.

use super::{
    Lines, MOST_MARKED, Naming,
    names::{self, NamedLine},
    strands::Run,
};
use crate::report::chart::{
    content::Panel,
    ink::{
        canvas::Canvas,
        geometry::{Point, distance},
        space::{Label, Space},
        text::Font,
    },
    layout::{
        frame::{RING, draw_ring},
        plot::PlotArea,
    },
};

/// The ways in which a figure may lie from its point.
const FIGURE_WAYS: [Point; 6] = [(0.0, -1.0), (0.0, 1.0), (-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];

impl Lines<'_> {
    /// Rings each break-even and best, and gives their places and words.
    pub(super) fn draw_milestones(
        &self,
        canvas: &mut Canvas,
        space: &mut Space,
        panel: &Panel,
        field: PlotArea,
        runs: &[Vec<Run>],
    ) -> Vec<(Point, Label)> {
        let mut labels: Vec<(Point, Label)> = Vec::new();
        for (strand, runs) in self.strands[panel.place].iter().zip(runs).filter(|(strand, _)| !strand.is_muted) {
            for milestone in panel.milestones.iter().filter(|it| it.series == strand.members[0]) {
                let share = |x: usize| self.places.iter().find(|&&(own, _)| own == x).map_or(0.0, |&(_, place)| place);
                let [from, to] = milestone.between.map(share);
                let x = field.plot.across(from + milestone.share * (to - from));
                let level = milestone.height.map(|height| field.point(0.0, height).1);
                let Some(y) = level.or_else(|| runs.iter().find_map(|run| run.height_at(x))) else { continue };
                let colour = self.stroke(&strand.members, false).colour;
                draw_ring(canvas, space, (x, y));
                // A bare number by a point would be taken for its height.
                let label = Label::new(
                    format!("at {}", milestone.figure),
                    Font::SMALL.bold_if(true),
                    canvas.palette.legible(colour),
                );
                match labels
                    .iter_mut()
                    .find(|(point, other)| distance(*point, (x, y)) < RING && other.lines == label.lines)
                {
                    Some((_, other)) => other.colour = canvas.palette.ink,
                    None => labels.push(((x, y), label)),
                }
            }
        }
        labels
    }

    pub(super) fn draw_names(
        &self,
        canvas: &mut Canvas,
        space: &mut Space,
        panel: &Panel,
        field: PlotArea,
        runs: &[Vec<Run>],
    ) -> Option<()> {
        let palette = canvas.palette;
        let lines = self.strands[panel.place].iter().zip(runs).map(|(strand, runs)| NamedLine {
            names: &strand.names,
            font: self.font(strand),
            colour: if strand.is_muted {
                palette.soft
            } else {
                palette.legible(self.stroke(&strand.members, false).colour)
            },
            paths: runs.iter().map(Run::path).collect(),
            is_new: strand.is_muted
                || !palette.has_hues()
                || self.strands[..panel.place]
                    .iter()
                    .flatten()
                    .rfind(|it| it.members[0] == strand.members[0])
                    .is_none_or(|it| it.members != strand.members),
        });
        let lines: Vec<_> = lines.collect();
        match self.naming {
            Naming::AtEnds(limits) => names::at_ends(canvas, space, &lines, field.plot, limits),
            Naming::Along | Naming::AlongTaller => {
                let reference = Vec::from_iter(panel.reference().into_iter().flat_map(|it| field.level(it)));
                names::along(canvas, space, &lines, &reference)
            }
            Naming::InKey => Some(()),
        }
    }

    /// Puts figures by their points. Unasked, that is for those that are highlighted, or else for all if all have room.
    pub(super) fn draw_figures(&self, canvas: &mut Canvas, space: &mut Space, panel: &Panel, runs: &[Vec<Run>]) {
        let (content, is_wanted) = (self.content, self.content.look.value_labels);
        let strands = self.strands[panel.place].iter().zip(runs);
        let points = strands.flat_map(|(it, runs)| {
            let mut points: Vec<_> = runs.iter().flat_map(|run| &run.points).collect();
            // A level line needs its figure only once.
            if is_wanted.is_none() && content.highlight.is_none() && points.iter().all(|it| it.2.1 == points[0].2.1) {
                points = Vec::from_iter(points.get(points.len() / 2).copied());
            }
            points.into_iter().map(|&(x, _, point)| ([it.members[0], x], point))
        });
        let points: Vec<_> =
            points.filter(|&(at, _)| is_wanted == Some(true) || !content.is_muted(panel, at)).collect();
        let is_few = points.len() * content.panels.len() <= MOST_MARKED && panel.milestones.is_empty();
        if !is_wanted.unwrap_or(is_few) || points.len() > 1200 {
            return;
        }
        let mut labels = Vec::new();
        for (at, point) in points {
            let label = content.styled(content.label(panel, at, true), panel, at);
            let mut places =
                [5.0, 8.0].into_iter().flat_map(|gap| FIGURE_WAYS.map(|way| label.beside(point, way, gap)));
            match places.find(|&rect| space.is_free(rect)) {
                Some(rect) => {
                    space.take_text(rect);
                    labels.push((label, rect));
                }
                None if is_wanted.is_none() && !content.is_singled_out(panel, at) => return,
                None => {}
            }
        }
        labels.iter().for_each(|(label, rect)| label.draw(canvas, *rect));
    }
}
