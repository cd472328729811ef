//! What each kind of chart tells the layout, and the parts that the kinds share.

use super::{
    canvas::{Canvas, Stroke},
    content::{ChartContent, Panel},
    geometry::{Point, Rect},
    legend::Legend,
    ruler::Ruler,
    scale::Scale,
    theme::Palette,
};
use crate::derived::Amount;

/// The least width at which a plot is easy to read.
pub const NARROWEST: f64 = 115.0;

/// The marks of one kind of chart.
pub trait Plot {
    /// What the left and the bottom edge of a panel stand for.
    fn rulers(&self, panel: &Panel) -> [Ruler; 2];

    /// The room that the marks' labels need on each side of a panel's plot.
    fn margins(&self, panel: &Panel) -> Rect;

    /// The least height of a plot so wide, and its best.
    fn heights(&self, width: f64) -> [f64; 2];

    /// The width below which a plot is better off with fewer panels beside it.
    fn narrowest(&self) -> f64 {
        NARROWEST
    }

    /// What the colours mean.
    fn legend(&self, width: f64) -> Legend;

    fn draw(&self, canvas: &mut Canvas, panel: &Panel, plot: Rect);
}

/// A plot with figures along one edge and cases along the other.
#[derive(Clone, Copy)]
pub struct PlotArea<'a> {
    pub plot: Rect,
    pub scale: &'a Scale,
    /// Whether figures grow to the right instead of upwards.
    pub is_horizontal: bool,
}

impl PlotArea<'_> {
    /// The place of a figure, `along` pixels from the start of the cases.
    pub fn point(&self, along: f64, value: f64) -> Point {
        let share = self.scale.share(value);
        if self.is_horizontal {
            (self.plot.across(share), self.plot.top + along)
        } else {
            (self.plot.left + along, self.plot.down(1.0 - share))
        }
    }

    /// The length of the edge that has the cases.
    pub fn length(&self) -> f64 {
        if self.is_horizontal { self.plot.height() } else { self.plot.width() }
    }

    fn level(&self, value: f64) -> [Point; 2] {
        [self.point(0.0, value), self.point(self.length(), value)]
    }

    /// A faint line at each tick.
    pub fn draw_rules(&self, canvas: &mut Canvas) {
        for (tick, _) in &self.scale.ticks {
            canvas.rule(self.level(*tick), Stroke::solid(canvas.palette.rule, 1.0));
        }
    }

    pub fn draw_zero(&self, canvas: &mut Canvas) {
        if self.scale.ticks.iter().any(|&(tick, _)| tick == 0.0) {
            canvas.straight(self.level(0.0), Stroke::solid(canvas.palette.soft, 1.0));
        }
    }

    /// The ends and stroke of the chart's reference line.
    pub fn reference(&self, content: &ChartContent, panel: &Panel) -> Option<([Point; 2], Stroke)> {
        let stroke = reference_stroke(content.palette);
        panel.landmarks.reference.filter(|&value| self.scale.has(value)).map(|value| (self.level(value), stroke))
    }

    /// Whether a figure's interval is long enough to be seen as one, rather than as a smudge.
    pub fn shows_doubt(&self, value: &Amount) -> bool {
        let [low, high] = value.bounds().map(|end| self.point(0.0, end));
        (low.0 - high.0).abs() + (low.1 - high.1).abs() >= 4.5
    }

    pub fn draw_whisker(&self, canvas: &mut Canvas, along: f64, breadth: f64, interval: [f64; 2]) {
        let (stroke, cap) = (Stroke::solid(canvas.palette.ink, 1.0), (breadth / 4.0).min(3.0));
        canvas.straight(interval.map(|end| self.point(along, end)), stroke);
        for end in interval.into_iter().filter(|_| cap >= 1.5) {
            canvas.straight([self.point(along - cap, end), self.point(along + cap, end)], stroke);
        }
    }
}

pub fn reference_stroke(palette: &Palette) -> Stroke {
    Stroke { colour: palette.ink, width: 1.0, dashes: Some([6.0, 4.0]) }
}

/// The best height for a plot whose figures run upwards.
pub fn upright_height(width: f64) -> f64 {
    (width * 0.46).clamp((width * 0.9).min(215.0), 460.0)
}
