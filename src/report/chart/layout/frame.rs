//! What plots whose figures run upwards share: their axes, and the notes and reference line among their marks.

use super::{
    plot::{Cell, Heads, PlotArea, draw_reference_line},
    ruler::{FittedLabels, GAP, Ruler},
};
use crate::report::chart::{
    content::{ChartContent, Panel, captions::Captions, emphasis::Note},
    ink::{
        canvas::{Canvas, Stroke},
        geometry::{Point, Rect, points_between},
        space::{Label, Space},
        text::Font,
        theme::Palette,
    },
};

/// The widest that the label of a tick may be.
const TICK_ROOM: f64 = 110.0;
/// From the end of a reference line to its name.
const PAST_END: f64 = 6.0;
const NARROWEST_NOTE: f64 = 64.0;
/// The radius of the ring around a point that is marked.
pub const RING: f64 = 5.5;

pub struct Frame<'a> {
    content: &'a ChartContent<'a>,
    /// The bottom edge.
    ruler: Ruler,
    pub has_axis: bool,
    /// Between the plot and the edges of its body, or the labels under it.
    pub margins: Rect,
}

impl<'a> Frame<'a> {
    pub fn new(content: &'a ChartContent<'a>, ruler: Ruler, has_axis: bool) -> Self {
        let overhang = ruler.overhang();
        let margins = Rect { left: (overhang - 8.0).max(0.0), top: 10.0, right: overhang, bottom: 0.0 };
        Self { content, ruler, has_axis, margins }
    }

    pub fn gutter(&self) -> f64 {
        let widths = self.content.panels.iter().map(|panel| Ruler::figures(&panel.scale, true).widest(TICK_ROOM));
        if self.has_axis { widths.fold(0.0, f64::max) + GAP } else { 0.0 }
    }

    pub fn has_own_gutters(&self) -> bool {
        self.content.has_own_scales()
    }

    pub fn heads(&self, captions: &Captions) -> Heads {
        let shift = (self.margins.right - self.margins.left) / 2.0;
        let side = if captions.is_titled_by_axes { String::new() } else { captions.quantity.clone() };
        Heads { side, over: String::new(), under: captions.x_label.clone(), shift }
    }

    /// The width of the plot in a body so wide.
    pub fn plot_width(&self, width: f64) -> f64 {
        width - self.margins.left - self.margins.right
    }

    pub fn labels(&self, width: f64) -> FittedLabels {
        self.ruler.across(self.plot_width(width))
    }

    /// The least and best height of a body so wide, whose plot has at least `least` and is best `stretch` times the usual.
    pub fn heights(&self, width: f64, least: f64, stretch: f64) -> Option<[f64; 2]> {
        let trim = self.margins.top + self.margins.bottom + GAP + self.labels(width).height();
        let usual = match self.content.panels.len() {
            1 => (width * 0.46).clamp(215.0, 400.0),
            2..=4 => (width * 0.95).min(190.0),
            _ => (width * 0.7).min(150.0),
        };
        (self.plot_width(width) >= 80.0).then(|| [least.max(90.0), usual * stretch].map(|plot| plot + trim))
    }

    /// Draws the axes. Gives the plot, and the space in which labels may lie.
    pub fn draw(&self, canvas: &mut Canvas, panel: &Panel, Cell { body, has_gutter }: Cell) -> (Rect, Space) {
        let (labels, margins) = (self.labels(body.width()), self.margins);
        let floor = body.bottom - labels.height() - GAP;
        let plot = Rect {
            left: body.left + margins.left,
            top: body.top + margins.top,
            right: body.right - margins.right,
            bottom: floor - margins.bottom,
        };
        labels.draw_across(canvas, plot, floor + GAP, false);
        if self.has_axis {
            PlotArea { plot: Rect { left: body.left, ..plot }, scale: &panel.scale, is_horizontal: false }
                .draw_rules(canvas);
        }
        if self.has_axis && has_gutter {
            Ruler::figures(&panel.scale, true).down(plot.height(), TICK_ROOM).draw_down(canvas, plot, body.left - GAP);
        }
        (plot, Space::new(Rect { left: body.left - 3.0, bottom: floor, ..body }))
    }

    /// Draws a panel's reference line, if it has one, and gives its ends.
    pub fn draw_reference(
        &self,
        canvas: &mut Canvas,
        space: &mut Space,
        panel: &Panel,
        field: PlotArea,
    ) -> Option<[Point; 2]> {
        let ends = field.level(panel.reference()?);
        draw_reference_line(canvas, ends);
        space.take(Rect::between(ends[0], ends[1]));
        Some(ends)
    }

    /// Names the reference line in the first panel that has it.
    pub fn name_reference(&self, canvas: &mut Canvas, space: &mut Space, panel: &Panel, ends: Option<[Point; 2]>) {
        let Some((text, ends)) = self.content.reference_label(panel, !self.has_axis).zip(ends) else { return };
        let past_end =
            |label: &Label| space.put(canvas, label, [label.beside(ends[1], (1.0, 0.0), PAST_END)]).is_some();
        if !shapes(&text, self.content.palette).iter().any(past_end) {
            name_line(canvas, space, &text, &Vec::from_iter(points_between(ends[1], ends[0], 8.0)));
        }
    }

    /// Widens the right margin for the name of the reference line, if that is short.
    pub fn leave_room_for_reference(&mut self) {
        let text = self.content.reference_label(&self.content.panels[0], !self.has_axis).unwrap_or_default();
        let width = Font::SMALL.wrap_whole(&text, NARROWEST_NOTE).map_or(0.0, |lines| Font::SMALL.widest(&lines));
        if width > 0.0 {
            self.margins.right = self.margins.right.max(width + PAST_END + 1.0);
        }
    }
}

/// Puts the name of a dashed line beside the first of its points that has room, or on a leader, or else at the foot.
pub fn name_line(canvas: &mut Canvas, space: &mut Space, text: &str, points: &[Point]) {
    const WAYS: [Point; 6] = [(-1.0, -1.0), (1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (0.0, -1.0), (0.0, 1.0)];
    let labels = shapes(text, canvas.palette);
    // Under a slope, which runs from the top right, a name is clear of the points that stand out above it.
    let slope = if points.first().zip(points.last()).is_some_and(|(a, b)| a.1 != b.1) { points } else { &[] };
    let is_beside = labels.iter().any(|label| {
        let under = slope.iter().map(|&point| label.beside(point, (1.0, 1.0), 4.0));
        let places = under.chain(points.iter().flat_map(|&point| WAYS.map(|way| label.beside(point, way, 4.0))));
        let roomy = places
            .into_iter()
            .find(|&rect| space.is_free(rect) && space.is_free(rect.grown(4.0, 0.0).slid_into(space.area)));
        space.put(canvas, label, roomy).is_some()
    });
    if !is_beside && space.call_out(canvas, &labels, points, [2.0, 50.0], false).is_none() {
        canvas.footnotes.push(format!("Dashed line: {text}"));
    }
}

/// Puts a note on a leader that starts `gap` from its point, or else at the foot.
pub fn draw_note(canvas: &mut Canvas, space: &mut Space, note: &Note, point: Option<Point>, gap: f64) {
    let labels = shapes(&note.text, canvas.palette);
    let mut tries = [(70.0, false), (160.0, true)].into_iter();
    let mut put = |point, (longest, may_cross)| space.call_out(canvas, &labels, &[point], [gap, longest], may_cross);
    if point.and_then(|point| tries.find_map(|how| put(point, how))).is_none() {
        canvas.footnotes.push(note.in_full());
    }
}

/// Rings a point.
pub fn draw_ring(canvas: &mut Canvas, space: &mut Space, point: Point) {
    canvas.ring(point, RING, Stroke::solid(canvas.palette.ink, 1.25));
    space.take(Rect::around(point, 1.6 * RING, 1.6 * RING));
}

/// A text in each of the shapes that it can take, from the widest.
fn shapes(text: &str, palette: &Palette) -> Vec<Label> {
    let font = Font::SMALL;
    let mut shapes: Vec<_> =
        [190.0, 130.0, 90.0, NARROWEST_NOTE].into_iter().filter_map(|width| font.wrap_whole(text, width)).collect();
    shapes.dedup();
    shapes.retain(|lines| lines.len() <= 5);
    shapes.into_iter().map(|lines| Label { lines, font, colour: palette.ink }).collect()
}
