//! The key to a chart's colours, which has its own rows above the data.

use super::{
    canvas::{Anchor, Canvas, Pen, Stroke},
    content::Content,
    geometry::{Point, Rect},
    text::Font,
    theme::Colour,
};
use crate::report::grid;

const FONT: Font = Font::LABEL;
/// Between one entry and the next.
const SPACING: f64 = 16.0;

#[derive(Default)]
pub struct Legend(Vec<Entry>);

struct Entry {
    /// Its left edge, and its row.
    place: (f64, usize),
    swatch: Swatch,
    text: String,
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
    pub fn series(content: &Content, width: f64, swatch: impl Fn(usize) -> Swatch) -> Self {
        let band = &content.series;
        if band.dimensions.is_empty() {
            return Self::default();
        }
        let has_heading = band.needs_title() && band.titles.len() == 1;
        let label = |entry: &grid::Entry| if has_heading { entry.label() } else { band.named(entry) };
        let heading = has_heading.then(|| (Swatch::Absent, band.title()));
        let entries = heading
            .into_iter()
            .chain(band.entries.iter().enumerate().map(|(series, entry)| (swatch(series), label(entry))));
        let entries: Vec<_> =
            entries.map(|(swatch, text)| (FONT.wrap(&text, width - swatch.room(), 1).concat(), swatch)).collect();
        let widths: Vec<_> = entries.iter().map(|(text, swatch)| swatch.room() + FONT.width(text) + SPACING).collect();
        let is_in_columns = !has_heading && widths.iter().sum::<f64>() > width + SPACING;
        let column = if is_in_columns { widths.iter().copied().fold(0.0, f64::max) } else { 0.0 };
        let mut next = (0.0, 0);
        let place = |((text, swatch), own): ((String, Swatch), f64)| {
            let room = own.max(column);
            if next.0 > 0.0 && next.0 + room > width + SPACING {
                next = (0.0, next.1 + 1);
            }
            let place = next;
            next.0 += room;
            Entry { place, swatch, text }
        };
        Self(entries.into_iter().zip(widths).map(place).collect())
    }

    /// A heat map's shades, between the figures at their ends.
    pub fn ramp(title: &str, colours: Vec<Colour>, [low, high]: [String; 2], width: f64) -> Self {
        let (title, labels) = (FONT.wrap(title, width, 1).concat(), FONT.width(&low) + FONT.width(&high) + 12.0);
        let length = (width - labels).clamp(10.0, 147.0);
        let after_title = if title.is_empty() { 0.0 } else { FONT.width(&title) + SPACING };
        let start =
            if after_title + labels + length > width && after_title > 0.0 { (0.0, 1) } else { (after_title, 0) };
        let ramp = Entry {
            place: (start.0 + FONT.width(&low) + 6.0, start.1),
            swatch: Swatch::Ramp(colours, length),
            text: high,
        };
        let plain = |place, text| Entry { place, swatch: Swatch::Absent, text };
        Self(vec![plain((0.0, 0), title), plain(start, low), ramp])
    }

    /// Adds an entry after the others.
    pub fn add(&mut self, swatch: Swatch, text: &str, width: f64) {
        let text = FONT.wrap(text, width - swatch.room(), 1).concat();
        let after = |last: &Entry| (last.place.0 + last.swatch.room() + FONT.width(&last.text) + SPACING, last.place.1);
        let (left, row) = self.0.last().map_or((0.0, 0), after);
        let place =
            if left > 0.0 && left + swatch.room() + FONT.width(&text) > width { (0.0, row + 1) } else { (left, row) };
        self.0.push(Entry { place, swatch, text });
    }

    pub fn height(&self) -> f64 {
        self.0.last().map_or(0.0, |last| (last.place.1 + 1) as f64 * Self::ROW)
    }

    pub fn draw(&self, canvas: &mut Canvas, (left, top): Point) {
        for Entry { place, swatch, text } in &self.0 {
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
                    colours
                        .iter()
                        .enumerate()
                        .for_each(|(step, colour)| canvas.block(block(edge(step), edge(step + 1)), *colour));
                }
            }
            let colour = if matches!(swatch, Swatch::Absent | Swatch::Ramp(..)) {
                canvas.palette.soft
            } else {
                canvas.palette.ink
            };
            canvas.text(text, (x + swatch.room(), y), Anchor::Start, FONT, colour);
        }
    }
}
