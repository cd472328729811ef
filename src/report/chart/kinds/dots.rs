//! A row for each case, with a dot and an interval for each series.

use crate::{
    arrange::Arrange,
    report::chart::{
        content::{ChartContent, Panel, captions::Captions},
        ink::{
            canvas::{Anchor, Canvas, Marker, Stroke},
            geometry::Point,
            space::Label,
            text::Font,
            theme::mix,
        },
        layout::{
            legend::Legend,
            plot::{Cell, Heads, Plot, PlotArea, Room},
            rows::Rows,
        },
    },
};

const RADIUS: f64 = 4.0;
/// From one line of dots to the next, within a row.
const LANE: f64 = 14.0;
/// From the middle of a dot to its figure.
const LABEL_GAP: f64 = RADIUS + 4.5;

pub struct Dots<'a> {
    content: &'a ChartContent<'a>,
    rows: Rows<'a>,
    /// The series on each line of a row: all on one, or those of each kind if they are related.
    lanes: Vec<Vec<usize>>,
    has_figures: bool,
}

struct Dot {
    at: [usize; 2],
    centre: Point,
    /// How far its interval reaches to the left and right.
    reach: [f64; 2],
    marker: Marker,
}

impl<'a> Dots<'a> {
    pub fn new(content: &'a ChartContent<'a>, room: Room) -> Self {
        let all = Vec::from_iter(0..content.series.len());
        let lanes = Vec::from_iter(all.chunk_by(|&a, &b| content.kind_of(a) == content.kind_of(b)).map(Vec::from));
        let (count, series) = (content.x.len(), lanes.iter().map(Vec::len).max().unwrap_or(0));
        let (thickness, is_deep) = (LANE * lanes.len() as f64 - 1.0, series > 2 || lanes.len() > 1);
        let has_figures = content.look.value_labels.unwrap_or(series <= 2);
        let label = LABEL_GAP + if has_figures { content.widest_label(true) } else { 0.0 };
        let gap =
            [2.0, (330.0 / count as f64 - 13.0).clamp(2.0, 15.0)].map(|gap| gap + if is_deep { 6.0 } else { 0.0 });
        let margins = [if series > 1 { label } else { LABEL_GAP }, label];
        Self { content, rows: Rows::new(content, room, [[thickness; 2], gap], true, margins), lanes, has_figures }
    }

    /// A lane's dots from left to right. One that would hide another is moved off its line.
    fn dots(&self, panel: &Panel, field: PlotArea, lane: &[usize], x: usize, along: f64) -> Vec<Dot> {
        let dot = |series: usize| {
            let at = [series, x];
            if let Some((side, bound)) = self.content.outside(panel, at) {
                let centre = field.point(along, bound);
                return Some(Dot { at, centre, reach: [centre.0; 2], marker: field.arrow(side) });
            }
            let value = panel.values[series][x].filter(|it| field.scale.has(it.value))?;
            let reach = value.bounds().map(|end| field.point(along, end).0);
            Some(Dot { at, centre: field.point(along, value.value), reach, marker: self.content.marker(series) })
        };
        let mut dots: Vec<_> = lane.iter().copied().filter_map(dot).collect();
        dots.arrange_by(|a, b| a.centre.0.total_cmp(&b.centre.0));
        for cluster in dots.chunk_by_mut(|a, b| b.centre.0 - a.centre.0 < RADIUS).filter(|it| it.len() > 1) {
            let (last, spread) = ((cluster.len() - 1) as f64, if cluster.len() > 2 { 11.0 } else { 6.0 });
            cluster
                .iter_mut()
                .enumerate()
                .for_each(|(place, dot)| dot.centre.1 += spread * (place as f64 / last - 0.5));
        }
        dots
    }

    fn draw_lane(&self, canvas: &mut Canvas, panel: &Panel, field: PlotArea, lane: &[usize], x: usize, along: f64) {
        let (content, palette, y) = (self.content, canvas.palette, field.plot.top + along);
        let figure = |canvas: &mut Canvas, at: [usize; 2], place: f64, anchor: Anchor| {
            let Label { lines, font, mut colour } = content.styled(content.label(panel, at, true), panel, at);
            if content.series.len() > 1 && !content.is_muted(panel, at) {
                colour = palette.legible(content.colour(panel, at));
            }
            canvas.text(&lines[0], (place, y), anchor, font, colour);
        };
        let dots = self.dots(panel, field, lane, x, along);
        let (Some(first), Some(last)) = (dots.first(), dots.last()) else {
            return canvas.text("–", (field.plot.left, y), Anchor::Start, Font::SMALL, palette.soft);
        };
        canvas.rule([(field.plot.left, y), (first.centre.0, y)], Stroke::solid(palette.rule, 1.0));
        if dots.len() > 1 {
            canvas.straight([(first.centre.0, y), (last.centre.0, y)], Stroke::solid(palette.muted, 1.25));
        }
        for dot in dots.iter().filter(|dot| dot.reach[1] - dot.reach[0] > 2.0 * RADIUS) {
            let colour = mix(content.colour(panel, dot.at), palette.page, 0.4);
            canvas.straight(dot.reach.map(|end| (end, dot.centre.1)), Stroke::solid(colour, 3.0));
        }
        dots.iter().for_each(|dot| canvas.mark(dot.marker, dot.centre, RADIUS, content.colour(panel, dot.at)));
        if self.has_figures {
            let left =
                dots.iter().map(|dot| (dot.reach[0] - 4.0).min(dot.centre.0 - LABEL_GAP)).fold(f64::MAX, f64::min);
            let right = dots.iter().map(|dot| (dot.reach[1] + 4.0).max(dot.centre.0 + LABEL_GAP)).fold(0.0, f64::max);
            figure(canvas, last.at, right, Anchor::Start);
            if dots.len() > 1 {
                figure(canvas, first.at, left, Anchor::End);
            }
        }
    }
}

impl Plot for Dots<'_> {
    fn gutter(&self) -> f64 {
        self.rows.gutter()
    }

    fn narrowest(&self) -> f64 {
        self.rows.body_width(120.0)
    }

    fn heights(&self, width: f64) -> Option<[f64; 2]> {
        self.rows.heights(width)
    }

    fn legend(&self, _: &Captions, width: f64) -> Legend {
        Legend::points(self.content, width)
    }

    fn heads(&self, captions: &Captions) -> Heads {
        self.rows.heads(captions)
    }

    fn draw(&self, canvas: &mut Canvas, panel: &Panel, cell: Cell) -> Option<()> {
        let (field, middles, _) = self.rows.draw(canvas, panel, cell, &panel.scale);
        for (x, middle) in middles.into_iter().enumerate() {
            for lane in &self.lanes {
                let along =
                    middle + LANE * (self.content.place_in_group(lane[0]) - (self.content.abreast() - 1.0) / 2.0);
                self.draw_lane(canvas, panel, field, lane, x, along);
            }
        }
        Some(())
    }
}
