//! The key to a chart's colours, which has its own rows above the data.

use crate::{
    presentation::Dimension,
    report::{
        chart::{
            content::ChartContent,
            ink::{
                canvas::{Anchor, Canvas, Marker, Stroke},
                geometry::{Point, Rect},
                text::Font,
                theme::Colour,
            },
        },
        grid,
    },
};

const FONT: Font = Font::LABEL;
/// Between one entry and the next.
const SPACING: f64 = 16.0;

#[derive(Default)]
pub struct Legend(Vec<LegendEntry>);

#[derive(Clone)]
struct LegendEntry {
    /// Its left edge, and its row.
    place: (f64, usize),
    swatch: Swatch,
    lines: Vec<String>,
}

impl LegendEntry {
    fn new(swatch: Swatch, text: &str, width: f64) -> Self {
        Self { place: (0.0, 0), lines: FONT.wrap(text, width - swatch.room(), 3), swatch }
    }

    /// Its width, and the gap after it.
    fn room(&self) -> f64 {
        self.swatch.room() + FONT.widest(&self.lines) + SPACING
    }

    /// The first row under it.
    fn next_row(&self) -> usize {
        self.place.1 + self.lines.len().max(1)
    }
}

#[derive(Clone)]
pub enum Swatch {
    /// For a heading.
    Absent,
    Block(Colour),
    Point(Marker, Colour),
    Line(Stroke, Option<Marker>),
    /// Shades from the lowest figure to the highest, and their length.
    Ramp(Vec<Colour>, f64),
}

impl Swatch {
    /// Its width, and the gap after it.
    fn room(&self) -> f64 {
        match self {
            Self::Absent => 0.0,
            Self::Block(_) | Self::Point(..) => 17.0,
            Self::Line(..) => 28.0,
            Self::Ramp(_, length) => length + 6.0,
        }
    }
}

impl Legend {
    pub const ROW: f64 = 19.0;

    /// An entry for each series, in rows no longer than `width`. Those that need several rows line up in columns if that is cheap.
    pub fn series(content: &ChartContent, width: f64, swatch: impl Fn(usize) -> Swatch) -> Self {
        let band = &content.series;
        if band.dimensions.is_empty() {
            return Self::default();
        }
        let are_ranges = band.dimensions == [Dimension::Outcome] && band.are_figures();
        let has_heading = (band.needs_title() || are_ranges) && band.titles.len() == 1;
        let label = |entry: &grid::BandEntry| if has_heading { entry.label() } else { band.named(entry) };
        let heading = has_heading.then(|| (Swatch::Absent, band.title()));
        let named = band.entries.iter().enumerate().map(|(series, entry)| (swatch(series), label(entry)));
        let entries: Vec<_> =
            heading.into_iter().chain(named).map(|(swatch, text)| LegendEntry::new(swatch, &text, width)).collect();
        if let Some(legend) = content.colours.kin.as_ref().and_then(|kin| Self::in_table(&entries, kin, width)) {
            return legend;
        }
        let widths = || entries.iter().map(LegendEntry::room);
        let rows = |column: f64| {
            let mut legend = Self::default();
            entries.iter().for_each(|entry| legend.place(entry.clone(), column, width));
            legend
        };
        let (flowing, lined_up) = (rows(0.0), rows(widths().fold(0.0, f64::max)));
        let is_in_columns =
            !has_heading && flowing.height() > Self::ROW && lined_up.height() <= flowing.height() + Self::ROW;
        if is_in_columns { lined_up } else { flowing }
    }

    /// The same for series that are drawn as points.
    pub fn points(content: &ChartContent, width: f64) -> Self {
        Self::series(content, width, |series| Swatch::Point(content.marker(series), content.colours.of_series[series]))
    }

    /// Related series with a column for each kind and a row for each version, or the other way round, if either fits.
    fn in_table(entries: &[LegendEntry], kin: &[[usize; 2]], width: f64) -> Option<Self> {
        [[0, 1], [1, 0]].into_iter().filter(|_| entries.len() == kin.len()).find_map(|[across, down]| {
            let each = || entries.iter().zip(kin);
            let room = |column: usize| {
                each().filter(|(_, at)| at[across] == column).map(|(it, _)| it.room()).fold(0.0, f64::max)
            };
            let placed = each()
                .map(|(entry, at)| LegendEntry { place: ((0..at[across]).map(room).sum(), at[down]), ..entry.clone() });
            Some(Self(placed.collect())).filter(|legend| {
                legend.0.iter().all(|it| it.lines.len() < 2 && it.place.0 + it.room() <= width + SPACING)
            })
        })
    }

    /// A heat map's key: a figure, and then each further one after the shades that lead to it and their share of all.
    pub fn ramp(title: &str, first: &str, parts: Vec<(Vec<Colour>, f64, String)>, width: f64) -> Self {
        let labels = FONT.width(first) + parts.iter().map(|(.., label)| FONT.width(label) + 12.0).sum::<f64>();
        let (length, mut legend) = ((width - labels).clamp(10.0, 140.0), Self::default());
        let after_title = if title.is_empty() { 0.0 } else { FONT.width(title) + SPACING };
        let is_under = after_title > 0.0 && after_title + labels + length > width;
        legend.add(Swatch::Absent, title, width);
        let mut place = if is_under { (0.0, legend.rows()) } else { (after_title, 0) };
        let ramps = parts.into_iter().map(|(colours, share, label)| (Swatch::Ramp(colours, share * length), label));
        for (swatch, text) in [(Swatch::Absent, first.to_owned())].into_iter().chain(ramps) {
            let entry = LegendEntry { place, swatch, lines: vec![text] };
            place.0 += entry.room() - SPACING + 6.0;
            if place.0 > width + 7.0 {
                break;
            }
            legend.0.push(entry);
        }
        legend
    }

    /// Adds an entry after the others.
    pub fn add(&mut self, swatch: Swatch, text: &str, width: f64) {
        self.place(LegendEntry::new(swatch, text, width), 0.0, width);
    }

    /// Every entry takes at least the room of a `column`.
    fn place(&mut self, entry: LegendEntry, column: f64, width: f64) {
        let (left, row) = self.0.last().map_or((0.0, 0), |last| (last.place.0 + last.room().max(column), last.place.1));
        let is_tall = entry.lines.len() > 1 || self.rows() > row + 1;
        let is_over = left > 0.0 && (is_tall || left + entry.room().max(column) > width + SPACING);
        self.0.push(LegendEntry { place: if is_over { (0.0, self.rows()) } else { (left, row) }, ..entry });
    }

    pub fn height(&self) -> f64 {
        self.rows() as f64 * Self::ROW
    }

    fn rows(&self) -> usize {
        self.0.iter().map(LegendEntry::next_row).max().unwrap_or(0)
    }

    pub fn draw(&self, canvas: &mut Canvas, (left, top): Point) {
        for LegendEntry { place, swatch, lines } in &self.0 {
            let (x, y) = (left + place.0, top + (place.1 as f64 + 0.5) * Self::ROW);
            let block = |from: f64, to: f64| Rect::between((x + from, y - 6.0), (x + to, y + 6.0));
            match swatch {
                Swatch::Absent => {}
                Swatch::Block(colour) => canvas.block(block(0.0, 12.0), *colour),
                Swatch::Line(stroke, marker) => {
                    canvas.straight([(x, y), (x + 22.0, y)], *stroke);
                    marker.iter().for_each(|&marker| canvas.mark(marker, (x + 11.0, y), 3.25, stroke.colour));
                }
                Swatch::Point(marker, colour) => canvas.mark(*marker, (x + 6.0, y), 4.5, *colour),
                Swatch::Ramp(colours, length) => {
                    let edge = |step: usize| length * step as f64 / colours.len() as f64;
                    for (step, &colour) in colours.iter().enumerate() {
                        canvas.block(block(edge(step), edge(step + 1)), colour);
                    }
                }
            }
            let is_soft = matches!(swatch, Swatch::Absent | Swatch::Ramp(..));
            let colour = if is_soft { canvas.palette.soft } else { canvas.palette.ink };
            canvas.paragraph(lines, (x + swatch.room(), y - FONT.leading() / 2.0), Anchor::Start, FONT, colour);
        }
    }
}
