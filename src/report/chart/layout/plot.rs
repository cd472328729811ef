//! What each kind of chart tells the layout, and the parts that the kinds share.

use super::legend::Legend;
use crate::{
    derived::{Amount, Beyond},
    report::chart::{
        content::{Panel, captions::Captions, scale::Scale},
        ink::{
            canvas::{Canvas, Marker, Stroke},
            geometry::{Point, Rect},
            theme::Palette,
        },
    },
};

/// The least width at which a plot is easy to read.
pub const NARROWEST: f64 = 135.0;
/// The least length at which an interval is seen as one, rather than as a smudge or a letter.
const SHORTEST_INTERVAL: f64 = 13.0;

/// The width that all the panels share.
#[derive(Clone, Copy)]
pub struct Room {
    pub width: f64,
    /// Whether it is a phone's, where reading comes before the keys that say which way bars run.
    pub is_narrow: bool,
}

/// The words for what the edges of the plots stand for.
#[derive(Default)]
pub struct Heads {
    /// At the left above them.
    pub side: String,
    /// In the middle above them, and below.
    pub over: String,
    pub under: String,
    /// How much further left than the middle of the bodies that of the plots is.
    pub shift: f64,
}

/// The place of one panel.
#[derive(Clone, Copy)]
pub struct Cell {
    /// All but the labels at its left.
    pub body: Rect,
    /// Whether it has such labels, or shares those of the panel beside it.
    pub has_gutter: bool,
}

/// One way to draw the marks of one kind of chart.
pub trait Plot {
    /// The width of the labels at the left of a panel.
    fn gutter(&self) -> f64;

    /// Whether those differ from panel to panel.
    fn has_own_gutters(&self) -> bool {
        false
    }

    /// The width below which a panel's body is better off with fewer beside it.
    fn narrowest(&self) -> f64;

    /// The least height of a body so wide, and its best; `None` if it needs more width.
    fn heights(&self, width: f64) -> Option<[f64; 2]>;

    /// What the colours mean.
    fn legend(&self, captions: &Captions, width: f64) -> Legend;

    fn heads(&self, captions: &Captions) -> Heads;

    /// `None` if a label that it cannot do without finds no room.
    fn draw(&self, canvas: &mut Canvas, panel: &Panel, cell: Cell) -> Option<()>;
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
    /// The place of a figure, so far `along` from the start of the cases.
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

    /// The ends of the line at a figure.
    pub fn level(&self, value: f64) -> [Point; 2] {
        [self.point(0.0, value), self.point(self.length(), value)]
    }

    /// A faint line at each tick, and a firmer one at zero.
    pub fn draw_rules(&self, canvas: &mut Canvas) {
        for &(tick, _) in &self.scale.ticks {
            let colour = if tick == 0.0 { canvas.palette.soft } else { canvas.palette.rule };
            canvas.rule(self.level(tick), Stroke::solid(colour, 1.0));
        }
    }

    /// The mark of a figure that lies on this side of it.
    pub fn arrow(&self, side: Beyond) -> Marker {
        let way = if side == Beyond::Above { 1.0 } else { -1.0 };
        Marker::Arrow(if self.is_horizontal { (way, 0.0) } else { (0.0, -way) })
    }

    /// Whether a figure's interval is long enough to draw.
    pub fn shows_doubt(&self, value: &Amount) -> bool {
        let [low, high] = value.bounds().map(|end| self.point(0.0, end));
        (low.0 - high.0).abs() + (low.1 - high.1).abs() >= SHORTEST_INTERVAL
    }
}

pub fn reference_stroke(palette: &Palette) -> Stroke {
    Stroke { colour: palette.ink, width: 1.0, dashes: Some([5.0, 4.0]) }
}

/// Draws a level or upright dashed line, with the page's colour in its gaps so that it shows on dark bars too.
pub fn draw_reference_line(canvas: &mut Canvas, ends: [Point; 2]) {
    canvas.guide(ends, Stroke::solid(canvas.palette.page, 1.0));
    canvas.guide(ends, reference_stroke(canvas.palette));
}
