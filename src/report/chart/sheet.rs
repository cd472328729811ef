//! One layout of a whole chart: its headline, key, panels and foot.
//!
//! Each kind of chart offers its plots from the best to the plainest, and the first whose labels all find room is used.
//! If a chosen size suits none, the chart is laid out larger and shown reduced, so text may get small but never collides.

use super::{
    content::{ChartContent, captions::Captions},
    ink::{
        canvas::{Anchor, Canvas},
        geometry::Rect,
        text::Font,
        theme::Colour,
    },
    kinds::{bars, dots::Dots, heatmap::Heatmap, lines, scatter::Scatter},
    layout::{
        panels::Panels,
        plot::{Plot, Room},
    },
};
use crate::presentation::ChartKind;

/// A chart that would be displayed taller is reduced to this.
const TALLEST: f64 = 8000.0;
const MARGIN: f64 = 16.0;

#[derive(Clone, Copy)]
pub struct Sheet {
    /// In the units of the layout.
    pub width: f64,
    /// The width as displayed, and the height if that is chosen.
    pub shown: f64,
    pub height: Option<f64>,
    pub is_narrow: bool,
}

/// Text that runs across the sheet, and the gap above it.
struct Passage {
    gap: f64,
    lines: Vec<String>,
    font: Font,
    colour: Colour,
}

impl Passage {
    fn height(&self) -> f64 {
        if self.lines.is_empty() { 0.0 } else { self.gap + self.font.height(&self.lines) }
    }

    /// Draws some one under another, and gives where they end.
    fn draw_all(passages: &[Self], canvas: &mut Canvas, top: f64) -> f64 {
        passages.iter().fold(top, |top, it| {
            canvas.paragraph(&it.lines, (MARGIN, top + it.gap), Anchor::Start, it.font, it.colour);
            top + it.height()
        })
    }
}

impl Sheet {
    /// The SVG, and its size as displayed.
    pub fn draw(mut self, content: &ChartContent, captions: &Captions) -> (String, [u32; 2]) {
        let (canvas, height) = loop {
            let room = Room { width: self.width - 2.0 * MARGIN, is_narrow: self.is_narrow };
            match plots(content, room).iter().find_map(|plot| self.with_footnotes(content, captions, &**plot)) {
                Some(drawn) => break drawn,
                None => self.width *= 1.1,
            }
        };
        let zoom = self.zoom().min(TALLEST / height);
        let size = [self.width, height].map(|length| (length * zoom).round() as u32);
        (canvas.svg((self.width, height), size, &captions.alt), size)
    }

    fn zoom(self) -> f64 {
        self.shown / self.width
    }

    /// Lays it out again until the foot has all that the plot leaves to it.
    fn with_footnotes(self, content: &ChartContent, captions: &Captions, plot: &dyn Plot) -> Option<(Canvas, f64)> {
        let mut footnotes = indexmap::IndexSet::new();
        loop {
            let (mut canvas, height) = self.lay_out(content, captions, plot, &Vec::from_iter(footnotes.clone()))?;
            let known = footnotes.len();
            footnotes.extend(canvas.footnotes.drain(..));
            if footnotes.len() == known {
                return Some((canvas, height));
            }
        }
    }

    /// The chart and its height; `None` if it does not fit.
    fn lay_out(
        self,
        content: &ChartContent,
        captions: &Captions,
        plot: &dyn Plot,
        footnotes: &[String],
    ) -> Option<(Canvas, f64)> {
        let (inner, palette) = (self.width - 2.0 * MARGIN, content.palette);
        let panels = Panels::new(content, plot, inner)?;
        let mut canvas = Canvas::new(palette, self.zoom());
        let passage = |gap, text: &str, font: Font, colour| Passage {
            gap,
            lines: font.wrap_evenly(text, inner, if font == Font::SMALL { 24 } else { 8 }),
            font,
            colour,
        };

        let head = [
            passage(0.0, &captions.title, if self.is_narrow { Font::NARROW_TITLE } else { Font::TITLE }, palette.ink),
            passage(3.0, &captions.subtitle, Font::SUBTITLE, palette.soft),
        ];
        let mut top = Passage::draw_all(&head, &mut canvas, MARGIN - 3.0) + 9.0;
        let legend = plot.legend(captions, inner);
        legend.draw(&mut canvas, (MARGIN, top));
        top += legend.height() + if legend.height() > 0.0 { 6.0 } else { 2.0 };
        let heads = plot.heads(captions);
        top += panels.draw_heads(&mut canvas, &heads, (MARGIN, top));

        let middle = panels.middle() - heads.shift;
        let under = Font::LABEL.wrap(&heads.under, 2.0 * middle.min(inner - middle), 3);
        let under_height = if under.is_empty() { 0.0 } else { 4.0 + Font::LABEL.height(&under) };
        let notes = footnotes.iter().map(|note| passage(6.0, note, Font::SMALL, palette.ink));
        let foot: Vec<_> = notes.chain([passage(10.0, &captions.foot, Font::SMALL, palette.soft)]).collect();
        let below = under_height + foot.iter().map(Passage::height).sum::<f64>() + MARGIN - 4.0;

        let [least, best] = panels.heights();
        let height = self.height.map_or((top + best + below).ceil(), |height| height / self.zoom());
        let bottom = height - below;
        (bottom - top >= least - 0.01).then_some(())?;
        panels.draw(&mut canvas, Rect { left: MARGIN, top, right: self.width - MARGIN, bottom })?;
        canvas.paragraph(&under, (MARGIN + middle, bottom + 4.0), Anchor::Middle, Font::LABEL, palette.soft);
        Passage::draw_all(&foot, &mut canvas, bottom + under_height);
        Some((canvas, height))
    }
}

/// The ways to draw a chart, from the best. The last needs nothing but space.
fn plots<'a>(content: &'a ChartContent<'a>, room: Room) -> Vec<Box<dyn Plot + 'a>> {
    fn boxed<'a>(plots: Vec<impl Plot + 'a>) -> Vec<Box<dyn Plot + 'a>> {
        plots.into_iter().map(|plot| Box::new(plot) as Box<dyn Plot>).collect()
    }
    match content.kind {
        ChartKind::Bar | ChartKind::Stacked => boxed(bars::ways(content, room)),
        ChartKind::Line => boxed(lines::ways(content, room)),
        ChartKind::Heatmap => boxed(Heatmap::ways(content, room)),
        ChartKind::Dots | ChartKind::Ranked => boxed(vec![Dots::new(content, room)]),
        ChartKind::Scatter => boxed(Vec::from_iter(Scatter::new(content))),
    }
}
