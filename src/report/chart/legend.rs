//! The key to a chart's colours, which has its own rows above the data.

use super::{
    canvas::{Anchor, Canvas, Pen, Stroke},
    content::ChartContent,
    geometry::{Point, Rect},
    text::Font,
    theme::Colour,
};
use crate::report::grid;

const FONT: Font = Font::LABEL;
/// Between one entry and the next.
const SPACING: f64 = 16.0;

#[derive(Default)]
pub struct Legend(Vec<LegendEntry>);

struct LegendEntry {
    /// Its left edge, and its row.
    place: (f64, usize),
    swatch: Swatch,
    text: String,
}

impl LegendEntry {
    fn new(swatch: Swatch, text: &str, width: f64) -> Self {
        Self { place: (0.0, 0), text: FONT.wrap(text, width - swatch.room(), 1).concat(), swatch }
    }

    /// Its width, and the gap after it.
    fn room(&self) -> f64 {
        self.swatch.room() + FONT.width(&self.text) + SPACING
    }
}

pub enum Swatch {
    /// For a heading.
    Absent,
    Block(Colour),
    /// With the pen of its markers, if it has any.
    Line(Stroke, Option<Pen>),
    /// Shades from the lowest figure to the highest, and their length.
    Ramp(Vec<Colour>, f64),
}

impl Swatch {
    /// Its width, and the gap after it.
    fn room(&self) -> f64 {
        match self {
            Self::Absent => 0.0,
            Self::Block(_) => 17.0,
            Self::Line(..) => 28.0,
            Self::Ramp(_, length) => length + 6.0,
        }
    }
}

impl Legend {
    pub const ROW: f64 = 19.0;

    /// An entry for each series, in rows no longer than `width`. Those that need several rows line up in columns.
    pub fn series(content: &ChartContent, width: f64, swatch: impl Fn(usize) -> Swatch) -> Self {
        let band = &content.series;
        if band.dimensions.is_empty() {
            return Self::default();
        }
        let has_heading = band.needs_title() && band.titles.len() == 1;
        let label = |entry: &grid::BandEntry| if has_heading { entry.label() } else { band.named(entry) };
        let heading = has_heading.then(|| (Swatch::Absent, band.title()));
        let named = band.entries.iter().enumerate().map(|(series, entry)| (swatch(series), label(entry)));
        let entries: Vec<_> =
            heading.into_iter().chain(named).map(|(swatch, text)| LegendEntry::new(swatch, &text, width)).collect();
        let widths = || entries.iter().map(LegendEntry::room);
        let is_in_columns = !has_heading && widths().sum::<f64>() > width + SPACING;
        let column = if is_in_columns { widths().fold(0.0, f64::max) } else { 0.0 };
        let mut legend = Self::default();
        entries.into_iter().for_each(|entry| legend.place(entry, column, width));
        legend
    }

    /// A heat map's shades, between the figures at their ends.
    pub fn ramp(title: &str, colours: Vec<Colour>, [low, high]: [String; 2], width: f64) -> Self {
        let (title, labels) = (FONT.wrap(title, width, 1).concat(), FONT.width(&low) + FONT.width(&high) + 12.0);
        let length = (width - labels).clamp(10.0, 147.0);
        let after_title = if title.is_empty() { 0.0 } else { FONT.width(&title) + SPACING };
        let start =
            if after_title + labels + length > width && after_title > 0.0 { (0.0, 1) } else { (after_title, 0) };
        let ramp = ((start.0 + FONT.width(&low) + 6.0, start.1), Swatch::Ramp(colours, length), high);
        let entries = [((0.0, 0), Swatch::Absent, title), (start, Swatch::Absent, low), ramp];
        Self(entries.map(|(place, swatch, text)| LegendEntry { place, swatch, text }).into())
    }

    /// Adds an entry after the others.
    pub fn add(&mut self, swatch: Swatch, text: &str, width: f64) {
        self.place(LegendEntry::new(swatch, text, width), 0.0, width);
    }

    /// Every entry takes at least the room of a `column`.
    fn place(&mut self, entry: LegendEntry, column: f64, width: f64) {
        let (left, row) = self.0.last().map_or((0.0, 0), |last| (last.place.0 + last.room().max(column), last.place.1));
        let is_over = left > 0.0 && left + entry.room().max(column) > width + SPACING;
        self.0.push(LegendEntry { place: if is_over { (0.0, row + 1) } else { (left, row) }, ..entry });
    }

    pub fn height(&self) -> f64 {
        self.0.last().map_or(0.0, |last| (last.place.1 + 1) as f64 * Self::ROW)
    }

    pub fn draw(&self, canvas: &mut Canvas, (left, top): Point) {
        for LegendEntry { place, swatch, text } in &self.0 {
            let (x, y) = (left + place.0, top + (place.1 as f64 + 0.5) * Self::ROW);
            let block = |from: f64, to: f64| Rect::between((x + from, y - 6.0), (x + to, y + 6.0));
            match swatch {
                Swatch::Absent => {}
                Swatch::Block(colour) => canvas.block(block(0.0, 12.0), *colour),
                Swatch::Line(stroke, marker) => {
                    canvas.straight([(x, y), (x + 22.0, y)], *stroke);
                    if let Some(pen) = marker {
                        pen.mark(canvas, (x + 11.0, y));
                    }
                }
                Swatch::Ramp(colours, length) => {
                    let edge = |step: usize| length * step as f64 / colours.len() as f64;
                    for (step, &colour) in colours.iter().enumerate() {
                        canvas.block(block(edge(step), edge(step + 1)), colour);
                    }
                }
            }
            let is_soft = matches!(swatch, Swatch::Absent | Swatch::Ramp(..));
            let colour = if is_soft { canvas.palette.soft } else { canvas.palette.ink };
            canvas.text(text, (x + swatch.room(), y), Anchor::Start, FONT, colour);
        }
    }
}
