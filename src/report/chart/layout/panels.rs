//! Laying out a chart's panels, each under its heading.

use super::{
    plot::{Cell, Heads, Plot},
    ruler::GAP,
};
use crate::report::chart::{
    content::ChartContent,
    ink::{
        canvas::{Anchor, Canvas},
        geometry::{Point, Rect},
        text::Font,
    },
};

const COLUMN_GAP: f64 = 20.0;
const ROW_GAP: f64 = 12.0;

/// The panels' places across the page. Their height is settled last, since it is what gives way.
pub struct Panels<'a> {
    content: &'a ChartContent<'a>,
    plot: &'a dyn Plot,
    width: f64,
    columns: usize,
    /// Before each panel of the first column; and of the others, where they do not share its labels.
    gutters: [f64; 2],
    body_width: f64,
    /// The least and the best.
    body_heights: [f64; 2],
    headings: Vec<Vec<String>>,
}

impl<'a> Panels<'a> {
    /// `None` if the plot needs more width.
    pub fn new(content: &'a ChartContent<'a>, plot: &'a dyn Plot, width: f64) -> Option<Self> {
        let gutters = [plot.gutter(), if plot.has_own_gutters() { plot.gutter() } else { 0.0 }];
        let body_width =
            |columns: usize| (width - gutters[0] - (columns - 1) as f64 * (COLUMN_GAP + gutters[1])) / columns as f64;
        let choices: &[usize] = match content.panels.len() {
            1 => &[],
            2 | 4 => &[2],
            3 => &[3],
            5..=9 => &[3, 2],
            _ => &[4, 3, 2],
        };
        let holds_headings = |width: f64| {
            content.panels.iter().all(|it| Font::HEADING.wrap_whole(&it.title, width).is_some_and(|it| it.len() <= 3))
        };
        let suits = |&columns: &usize| body_width(columns) >= plot.narrowest() && holds_headings(body_width(columns));
        let columns = choices.iter().copied().find(suits).unwrap_or(1);
        let body_width = body_width(columns);
        let body_heights = plot.heights(body_width)?;
        let room = if columns == 1 { width } else { body_width };
        let headings = content.panels.iter().map(|panel| Font::HEADING.wrap(&panel.title, room, 3)).collect();
        Some(Self { content, plot, width, columns, gutters, body_width, body_heights, headings })
    }

    /// The middle of the plots, from the left.
    pub fn middle(&self) -> f64 {
        (self.gutters[0] + self.width) / 2.0
    }

    fn rows(&self) -> f64 {
        self.content.panels.len().div_ceil(self.columns) as f64
    }

    fn heading_height(&self) -> f64 {
        let tallest = self.headings.iter().map(|lines| Font::HEADING.height(lines)).fold(0.0, f64::max);
        if tallest > 0.0 { tallest + 4.0 } else { 0.0 }
    }

    /// The least height of them all, and their best.
    pub fn heights(&self) -> [f64; 2] {
        let [least, best] = self.body_heights;
        [least, best.max(least)].map(|body| self.rows() * (body + self.heading_height() + ROW_GAP) - ROW_GAP)
    }

    /// Draws the words above the plots, and gives their height.
    pub fn draw_heads(&self, canvas: &mut Canvas, Heads { side, over, .. }: &Heads, (left, top): Point) -> f64 {
        let (font, colour) = (Font::LABEL, canvas.palette.soft);
        let (side, over) = (font.wrap_evenly(side, self.width, 4), font.wrap(over, self.width - self.gutters[0], 3));
        let is_abreast =
            font.widest(&side).max(self.gutters[0] - GAP) + COLUMN_GAP < self.middle() - font.widest(&over) / 2.0;
        let drop = if is_abreast { 0.0 } else { font.height(&over) };
        canvas.paragraph(&over, (left + self.middle(), top), Anchor::Middle, font, colour);
        let indent = if over.is_empty() { 0.0 } else { (self.gutters[0] - GAP - font.widest(&side)).max(0.0) };
        canvas.paragraph(&side, (left + indent, top + drop), Anchor::Start, font, colour);
        font.height(&over).max(drop + font.height(&side)) + if self.heading_height() > 0.0 { 8.0 } else { 5.0 }
    }

    pub fn draw(&self, canvas: &mut Canvas, area: Rect) -> Option<()> {
        let pitch = (self.body_width + COLUMN_GAP + self.gutters[1], (area.height() + ROW_GAP) / self.rows());
        for (panel, heading) in self.content.panels.iter().zip(&self.headings) {
            let (column, row) = (panel.place % self.columns, panel.place / self.columns);
            let (left, top) = (area.left + self.gutters[0] + column as f64 * pitch.0, area.top + row as f64 * pitch.1);
            let start = if self.columns == 1 { area.left } else { left };
            canvas.paragraph(heading, (start, top), Anchor::Start, Font::HEADING, canvas.palette.ink);
            let body = Rect {
                left,
                top: top + self.heading_height(),
                right: left + self.body_width,
                bottom: top + pitch.1 - ROW_GAP,
            };
            self.plot.draw(canvas, panel, Cell { body, has_gutter: column == 0 || self.gutters[1] > 0.0 })?;
        }
        Some(())
    }
}
