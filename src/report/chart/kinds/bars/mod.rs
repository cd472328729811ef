//! Bars, side by side or stacked, upright or horizontal. Bars that all bear their figures have no axis or grid.

mod figures;

use self::figures::has_totals;
use crate::{
    derived::{Amount, Beyond},
    presentation::ChartKind,
    report::chart::{
        content::{ChartContent, Panel, captions::Captions},
        ink::{
            canvas::{Anchor, Canvas, Marker, Stroke},
            geometry::{Point, Rect},
            space::Label,
            text::Font,
            theme::ink_on,
        },
        layout::{
            frame::{Frame, draw_note},
            legend::{Legend, Swatch},
            plot::{Cell, Heads, NARROWEST, Plot, PlotArea, Room},
            rows::Rows,
            ruler::Ruler,
        },
    },
};

const FONT: Font = Font::SMALL;
/// Between a bar's end and its figure.
const LABEL_GAP: f64 = 4.0;
/// Between the figures of neighbouring bars.
const CLEARANCE: f64 = 8.0;
/// The most horizontal bars, one under another, that are thick enough for their figures.
const MOST_LABELLED: usize = 130;

pub struct Bars<'a> {
    content: &'a ChartContent<'a>,
    lie: Lie<'a>,
    figures: Labelling,
    is_stacked: bool,
    /// Whether it is used however cramped it is.
    is_last_resort: bool,
}

enum Lie<'a> {
    Upright(Frame<'a>),
    Horizontal(Rows<'a>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Labelling {
    Every,
    /// The `%` is left to the head of the chart.
    EveryWithoutSign,
    /// Those that are asked for or highlighted, where they have room.
    Some,
}

/// One bar, or one part of a stack.
struct Bar {
    /// Its series and its `x`.
    at: [usize; 2],
    /// The middle of its breadth.
    along: f64,
    /// The figures at which it starts and ends.
    span: [f64; 2],
    value: Option<Amount>,
}

/// The ways to draw a chart's bars, from the best.
pub fn ways<'a>(content: &'a ChartContent<'a>, room: Room) -> Vec<Bars<'a>> {
    let (is_stacked, is_words) = (content.kind == ChartKind::Stacked, Ruler::slots(&content.x).is_words());
    let count = content.x.len() * if is_stacked { 1 } else { content.series.len() };
    let is_wanted = content.look.value_labels != Some(false);
    let upright = |figures| Bars::upright(content, figures);
    let labelled = [Labelling::Every, Labelling::EveryWithoutSign].into_iter().filter(|_| is_wanted);
    let labelled = labelled.take(if is_stacked { 1 } else { 2 }).map(upright);
    let is_thick = is_wanted
        && (is_stacked || count * content.panels.len().div_ceil(3) <= MOST_LABELLED || count == content.x.len());
    let horizontal = || Bars::horizontal(content, room, if is_thick { Labelling::Every } else { Labelling::Some });
    let suits_rows = if is_words { is_stacked || content.series.len() == 1 } else { is_stacked && count <= 12 };
    let is_short = count * content.panels.len() <= if is_words { 60 } else { 30 } && !content.is_histogram();
    let mut ways: Vec<_> = match content.look.horizontal.filter(|&is_so| is_so || !(room.is_narrow && is_words)) {
        Some(true) => vec![horizontal()],
        None if suits_rows => vec![horizontal()],
        None if is_short && is_wanted => labelled.chain([horizontal()]).collect(),
        None if is_words => labelled.chain([upright(Labelling::Some), horizontal()]).collect(),
        _ => labelled.chain([upright(Labelling::Some)]).collect(),
    };
    ways.last_mut().expect("there is a way").is_last_resort = true;
    ways
}

impl<'a> Bars<'a> {
    fn upright(content: &'a ChartContent<'a>, figures: Labelling) -> Self {
        let is_stacked = content.kind == ChartKind::Stacked;
        let mut frame = Frame::new(content, Ruler::slots(&content.x), needs_axis(content, figures) || is_stacked);
        let room = if is_stacked { 0.0 } else { FONT.size + LABEL_GAP };
        let is_any = |test: fn(&Panel) -> bool| f64::from(u8::from(content.panels.iter().any(test)));
        frame.margins.top = room.max(10.0)
            + 5.0
            + 30.0 * is_any(|it| !it.notes.is_empty())
            + 14.0 * is_any(|it| it.reference().is_some());
        frame.margins.bottom = room * is_any(|panel| panel.scale.has_negatives());
        // Among bars that reach the line, its name would be taken for one of their figures.
        if matches!(&content.panels[..], [it] if it.reference().is_some_and(|line| line < 1.1 * it.extent[1])) {
            frame.leave_room_for_reference();
        }
        Self { content, lie: Lie::Upright(frame), figures, is_stacked, is_last_resort: false }
    }

    fn horizontal(content: &'a ChartContent<'a>, room: Room, figures: Labelling) -> Self {
        let is_stacked = content.kind == ChartKind::Stacked;
        let abreast = content.abreast();
        let count = abreast * (content.x.len() * content.panels.len().div_ceil(2)) as f64;
        let thickness = match figures {
            Labelling::Some if abreast > 1.0 => [2.0, (1500.0 / count).clamp(3.0, 12.0)],
            _ => [13.0, (220.0 / count).clamp(if abreast > 1.0 { 13.5 } else { 15.0 }, 26.0)],
        };
        let gap = if abreast > 1.0 {
            [6.0, if content.colours.kin.is_some() { 15.0 } else { 11.0 }]
        } else {
            [2.0, thickness[1] * 0.32]
        };
        let has_ends = figures == Labelling::Every && (!is_stacked || has_totals(content));
        let widest = content.widest_label(true) + if is_stacked { 16.0 } else { 0.0 };
        let label = if has_ends || content.has_gaps() && !is_stacked { widest + LABEL_GAP + 1.0 } else { 0.0 };
        let before = if content.panels.iter().any(|panel| panel.scale.has_negatives()) { label + 4.0 } else { 0.0 };
        let is_all_negative = content.panels.iter().all(|it| it.extent[1] < 0.0) && !content.has_gaps() && !is_stacked;
        let margins = [before, if is_all_negative { 1.0 } else { label }];
        let rows =
            Rows::new(content, room, [thickness.map(|it| it * abreast), gap], needs_axis(content, figures), margins);
        Self { content, lie: Lie::Horizontal(rows), figures, is_stacked, is_last_resort: false }
    }

    /// The breadth of each upright bar, when a group has `slot`.
    fn breadth(&self, slot: f64) -> f64 {
        let is_histogram = self.content.is_histogram();
        let fill = match self.content.abreast() as usize {
            _ if slot < 5.0 => 1.0,
            1 if is_histogram => 0.9,
            1 => 0.74,
            _ if self.content.colours.kin.is_some() => 0.84,
            abreast => (abreast as f64 / (abreast as f64 + 0.55)).max(0.8),
        };
        (slot * fill / self.content.abreast()).min(if is_histogram { 110.0 } else { 64.0 })
    }

    /// The width of an upright plot in which every figure has room.
    fn width_for_figures(&self) -> f64 {
        let each = self.content.widest_label(self.figures == Labelling::Every) + CLEARANCE;
        let share = if self.content.abreast() == 1.0 && !self.is_stacked { 1.0 } else { self.breadth(10.0) / 10.0 };
        if self.figures == Labelling::Some { 0.0 } else { self.content.x.len() as f64 * each / share }
    }

    fn bars(&self, panel: &Panel, middles: &[f64], breadth: f64) -> Vec<Bar> {
        let mut bars = Vec::new();
        for (x, middle) in middles.iter().enumerate() {
            let mut ends = [0.0; 2];
            for (series, row) in panel.values.iter().enumerate() {
                let size = row[x].map_or(0.0, |value| value.value);
                let end = &mut ends[usize::from(size < 0.0)];
                let place = self.content.place_in_group(series) - (self.content.abreast() - 1.0) / 2.0;
                let past =
                    self.content.outside(panel, [series, x]).filter(|it| it.0 == Beyond::Above && !self.is_stacked);
                let span = [*end, past.map_or(*end + size, |(_, bound)| bound.max(0.0))];
                bars.push(Bar { at: [series, x], along: middle + place * breadth, span, value: row[x] });
                *end += if self.is_stacked { size } else { 0.0 };
            }
        }
        bars
    }

    /// Draws the bars and their intervals. Gives the point at which each one's figure may start.
    fn draw_bars(&self, canvas: &mut Canvas, panel: &Panel, field: PlotArea, bars: &[Bar], breadth: f64) -> Vec<Point> {
        let seam = if self.content.abreast() > 1.0 && breadth > 6.0 { 1.0 } else { 0.0 };
        for bar in bars.iter().filter(|bar| bar.span[0] != bar.span[1]) {
            let (mut rect, colour) = (bar.shape(field, breadth - seam), self.content.colour(panel, bar.at));
            if bar.value.is_none() {
                // All that is known is that it reaches further than this.
                let (way, radius) =
                    (if field.is_horizontal { (1.0, 0.0) } else { (0.0, -1.0) }, (breadth / 3.5).min(4.5));
                let (x, y) = field.point(bar.along, bar.span[1]);
                canvas.block(rect, canvas.palette.faded(colour));
                canvas.mark(Marker::Arrow(way), (x - 2.0 * radius * way.0, y - 2.0 * radius * way.1), radius, colour);
                continue;
            }
            if self.is_stacked && bar.span[0] > 0.0 && breadth > 6.0 && rect.width().min(rect.height()) > 2.0 {
                if field.is_horizontal { rect.left += 1.0 } else { rect.bottom -= 1.0 }
            }
            canvas.block(rect, colour);
        }
        let zero = Stroke::solid(canvas.palette.soft, 1.0);
        match &self.lie {
            _ if self.is_stacked => {}
            Lie::Horizontal(rows) if rows.has_names_above() => {
                for group in bars.chunks(self.content.series.len()).filter(|group| group.len() > 1) {
                    let ends = [group[0].along - breadth / 2.0, group[group.len() - 1].along + breadth / 2.0];
                    canvas.guide(ends.map(|along| field.point(along, 0.0)), zero);
                }
            }
            _ => canvas.guide(field.level(0.0), zero),
        }
        let tip = |bar: &Bar| {
            // Between the parts of a stack, a whisker would read as a minus sign.
            let Some(value) = bar.value.filter(|value| field.shows_doubt(value) && !self.is_stacked) else {
                return field.point(bar.along, bar.span[1]);
            };
            let cap = (breadth / 4.0).min(3.0);
            for end in value.bounds() {
                let is_on_bar = end * value.value > 0.0 && end.abs() < value.value.abs();
                let colour = if is_on_bar { ink_on(self.content.colour(panel, bar.at)) } else { canvas.palette.ink };
                let stroke = Stroke::solid(colour, 1.0);
                canvas.straight([value.value, end].map(|it| field.point(bar.along, it)), stroke);
                if cap >= 1.5 {
                    canvas.straight([-cap, cap].map(|aside| field.point(bar.along + aside, end)), stroke);
                }
            }
            field.point(bar.along, value.bounds()[usize::from(value.value >= 0.0)])
        };
        bars.iter().map(tip).collect()
    }

    fn draw_horizontal(&self, canvas: &mut Canvas, panel: &Panel, cell: Cell, rows: &Rows) {
        let scale = rows.scale(panel);
        let (field, middles, thickness) = rows.draw(canvas, panel, cell, &scale);
        let breadth = thickness / self.content.abreast();
        let bars = self.bars(panel, &middles, breadth);
        let tips = self.draw_bars(canvas, panel, field, &bars, breadth);
        if self.is_stacked {
            return self.label_stacks(canvas, panel, field, &bars, breadth);
        }
        let is_labelled = |bar: &Bar| self.figures == Labelling::Every || (bar.value.is_none() && breadth >= FONT.size);
        for (bar, (x, y)) in bars.iter().zip(tips).filter(|(bar, _)| is_labelled(bar)) {
            if self.label_inside(canvas, panel, field, bar, breadth) {
                continue;
            }
            let Label { lines, font, colour } = self.figure(panel, bar);
            let (way, anchor) = if bar.span[1] < 0.0 { (-1.0, Anchor::End) } else { (1.0, Anchor::Start) };
            canvas.text(&lines[0], (x + way * LABEL_GAP, y), anchor, font, colour);
        }
    }

    fn draw_upright(&self, canvas: &mut Canvas, panel: &Panel, cell: Cell, frame: &Frame) {
        let scale = if frame.has_axis { panel.scale.clone() } else { panel.scale.bare() };
        let (plot, mut space) = frame.draw(canvas, panel, cell);
        let (field, slot) =
            (PlotArea { plot, scale: &scale, is_horizontal: false }, plot.width() / self.content.x.len() as f64);
        let breadth = self.breadth(slot);
        let bars =
            self.bars(panel, &Vec::from_iter((0..self.content.x.len()).map(|x| (x as f64 + 0.5) * slot)), breadth);
        let mut tips = self.draw_bars(canvas, panel, field, &bars, breadth);
        for (bar, &tip) in bars.iter().zip(&tips) {
            space.take(bar.shape(field, breadth));
            space.take(Rect::between(tip, field.point(bar.along, bar.span[1])));
        }
        if self.is_stacked {
            self.label_stacks(canvas, panel, field, &bars, breadth);
        } else {
            for (bar, tip) in bars.iter().zip(&mut tips) {
                if self.figures == Labelling::Some || !self.label_inside(canvas, panel, field, bar, breadth) {
                    self.label_upright(canvas, &mut space, panel, bar, tip);
                }
            }
        }
        let reference = frame.draw_reference(canvas, &mut space, panel, field);
        for note in &panel.notes {
            draw_note(canvas, &mut space, note, Some(tips[note.at[1] * self.content.series.len() + note.at[0]]), 2.0);
        }
        frame.name_reference(canvas, &mut space, panel, reference);
    }
}

/// Whether the figures alone would not show what a chart's keys ask for.
fn needs_axis(content: &ChartContent, figures: Labelling) -> bool {
    figures == Labelling::Some || content.panels.iter().any(|panel| panel.landmarks.range.is_some())
}

impl Bar {
    fn shape(&self, field: PlotArea, breadth: f64) -> Rect {
        Rect::between(
            field.point(self.along - breadth / 2.0, self.span[0]),
            field.point(self.along + breadth / 2.0, self.span[1]),
        )
    }
}

impl Plot for Bars<'_> {
    fn gutter(&self) -> f64 {
        match &self.lie {
            Lie::Upright(frame) => frame.gutter(),
            Lie::Horizontal(rows) => rows.gutter(),
        }
    }

    fn has_own_gutters(&self) -> bool {
        matches!(&self.lie, Lie::Upright(frame) if frame.has_own_gutters())
    }

    fn narrowest(&self) -> f64 {
        match &self.lie {
            Lie::Upright(_) if self.content.panels.len() <= 3 => NARROWEST.max(self.width_for_figures()),
            Lie::Upright(_) => NARROWEST,
            Lie::Horizontal(rows) => rows.body_width(if self.is_stacked { 200.0 } else { 90.0 }),
        }
    }

    fn heights(&self, width: f64) -> Option<[f64; 2]> {
        let frame = match &self.lie {
            Lie::Upright(frame) => frame,
            Lie::Horizontal(rows) => return rows.heights(width),
        };
        let (labels, plot) = (frame.labels(width), frame.plot_width(width));
        let breadth = self.breadth(plot / self.content.x.len() as f64);
        let is_chosen = self.content.look.horizontal == Some(false);
        let is_cramped = labels.is_turned || (labels.lines() > 2 && !is_chosen) || breadth < 6.0;
        let has_room = plot >= self.width_for_figures()
            && (self.figures == Labelling::Some || self.content.widest_label(true) < 64.0);
        frame.heights(width, 0.0, 1.0).filter(|_| self.is_last_resort || (has_room && !is_cramped))
    }

    fn legend(&self, _: &Captions, width: f64) -> Legend {
        Legend::series(self.content, width, |series| Swatch::Block(self.content.colours.of_series[series]))
    }

    fn heads(&self, captions: &Captions) -> Heads {
        match &self.lie {
            Lie::Upright(frame) if self.figures == Labelling::EveryWithoutSign => {
                Heads { side: captions.in_percent.clone(), ..frame.heads(captions) }
            }
            Lie::Upright(frame) => frame.heads(captions),
            Lie::Horizontal(rows) => rows.heads(captions),
        }
    }

    fn draw(&self, canvas: &mut Canvas, panel: &Panel, cell: Cell) -> Option<()> {
        match &self.lie {
            Lie::Upright(frame) => self.draw_upright(canvas, panel, cell, frame),
            Lie::Horizontal(rows) => self.draw_horizontal(canvas, panel, cell, rows),
        }
        Some(())
    }
}
