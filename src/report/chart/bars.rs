//! Bars, side by side or stacked, upright or horizontal.

use super::{
    canvas::{Anchor, Canvas, Stroke},
    content::{ChartContent, Panel},
    geometry::Rect,
    legend::{Legend, Swatch},
    plot::{Plot, PlotArea, upright_height},
    ruler::Ruler,
    text::Font,
};
use crate::{
    derived::Amount,
    presentation::{ChartKind, Dimension},
};

/// Between a bar's end and its label.
const LABEL_GAP: f64 = 3.0;
/// The sizes that labels are tried in.
const LABEL_SIZES: [f64; 4] = [12.0, 11.0, 10.0, 9.0];

pub struct Bars<'a> {
    content: &'a ChartContent<'a>,
    pub is_horizontal: bool,
    is_stacked: bool,
}

/// One bar, or one part of a stack.
struct Bar {
    series: usize,
    x: usize,
    /// The middle of its breadth.
    along: f64,
    /// The figure at which it starts.
    base: f64,
    value: Option<Amount>,
}

impl<'a> Bars<'a> {
    /// `width` is about what one panel will have.
    pub fn new(content: &'a ChartContent<'a>, width: f64) -> Self {
        let (is_stacked, ruler) = (content.kind == ChartKind::Stacked, Ruler::slots(&content.x));
        let labels = ruler.across(width);
        let is_cramped =
            labels.is_turned || labels.lines() > 2 || width / ((content.x.len() * content.series.len()) as f64) < 8.0;
        let is_fitting = match (ruler.is_words(), is_stacked) {
            (true, _) => is_stacked || is_cramped || content.series.len() == 1,
            (false, true) => content.x.len() <= 12,
            (false, false) => false,
        };
        Self { content, is_horizontal: content.look.horizontal.unwrap_or(is_fitting), is_stacked }
    }

    /// How many bars stand side by side in a group.
    fn abreast(&self) -> f64 {
        if self.is_stacked { 1.0 } else { self.content.series.len() as f64 }
    }

    /// The breadth of each bar, when the groups share `length`.
    fn breadth(&self, length: f64) -> f64 {
        let slot = length / self.content.x.len() as f64;
        let is_histogram = self.content.x.dimensions == [Dimension::Outcome] && self.content.x.numbers().is_some();
        let fill = match self.abreast() as usize {
            _ if slot < 5.0 => 1.0,
            1 if is_histogram => 0.9,
            1 => 0.74,
            abreast => (abreast as f64 / (abreast as f64 + 0.8)).max(0.78),
        };
        let broadest = if self.is_horizontal {
            30.0
        } else if is_histogram {
            110.0
        } else {
            64.0
        };
        (slot * fill / self.abreast()).min(broadest)
    }

    fn bars(&self, panel: &Panel, length: f64) -> Vec<Bar> {
        let (slot, breadth) = (length / self.content.x.len() as f64, self.breadth(length));
        let mut bars = Vec::new();
        for x in 0..self.content.x.len() {
            let mut ends = [0.0; 2];
            for (series, row) in panel.values.iter().enumerate() {
                let size = row[x].map_or(0.0, |value| value.value);
                let end = &mut ends[usize::from(size < 0.0)];
                let place = if self.is_stacked { 0.0 } else { series as f64 - (self.abreast() - 1.0) / 2.0 };
                bars.push(Bar {
                    series,
                    x,
                    along: (x as f64 + 0.5) * slot + place * breadth,
                    base: *end,
                    value: row[x],
                });
                *end += if self.is_stacked { size } else { 0.0 };
            }
        }
        bars
    }

    /// The font in which every bar's label fits, and whether with its `%`. All panels get the same.
    fn label_style(&self, breadth: f64, slot: f64) -> Option<(Font, bool)> {
        let room = if self.abreast() == 1.0 { slot - 2.0 } else { breadth - 1.5 };
        let widest = [true, false].map(|has_sign| (has_sign, self.content.widest_label(has_sign)));
        let styles = widest.into_iter().flat_map(|(has_sign, ems)| {
            let sizes = LABEL_SIZES.into_iter().filter(move |&size| self.is_horizontal || !has_sign || size > 9.0);
            sizes.map(move |size| (size, has_sign, if self.is_horizontal { size * 0.95 } else { size * ems }))
        });
        styles.into_iter().find(|&(_, _, size)| size <= room).map(|(size, has_sign, _)| (Font::regular(size), has_sign))
    }

    fn draw_end_labels(&self, canvas: &mut Canvas, panel: &Panel, field: PlotArea, bars: &[Bar]) {
        let breadth = self.breadth(field.length());
        let style = self.label_style(breadth, field.length() / self.content.x.len() as f64);
        let is_wanted = self.content.look.value_labels;
        let (font, has_sign) = style.unwrap_or((Font::regular(9.0), false));
        let shapes: Vec<_> =
            bars.iter().filter(|_| style.is_none()).filter_map(|bar| shape(bar, field, breadth)).collect();
        let mut placed: Vec<Rect> = Vec::new();
        for bar in bars.iter().filter(|bar| bar.value.is_none() || is_wanted.unwrap_or(style.is_some())) {
            let text = self.content.label(panel, [bar.series, bar.x], has_sign);
            let is_negative = bar.value.is_some_and(|value| value.value < 0.0);
            let (x, y) =
                field.point(bar.along, bar.value.map_or(0.0, |value| value.bounds()[usize::from(!is_negative)]));
            let (way, width, height) = (if is_negative { -1.0 } else { 1.0 }, font.width(&text), font.size * 0.9);
            let centre = if self.is_horizontal {
                (x + way * (width / 2.0 + LABEL_GAP + 1.0), y)
            } else {
                (x, y - way * (height / 2.0 + LABEL_GAP))
            };
            let rect = Rect::around(centre, width, height);
            let is_inside =
                self.is_horizontal || (rect.left >= field.plot.left - 2.0 && rect.right <= field.plot.right + 2.0);
            if style.is_some()
                || (is_inside && !placed.iter().chain(&shapes).any(|other| other.overlaps(rect.grown(1.0, 1.0))))
            {
                canvas.label(&text, rect, font, canvas.palette.ink);
                placed.push(rect);
            }
        }
    }

    /// Labels each part of a stack that has room inside it.
    fn draw_inner_labels(&self, canvas: &mut Canvas, panel: &Panel, field: PlotArea, bars: &[Bar]) {
        let (breadth, font) = (self.breadth(field.length()), Font::SMALL);
        let reference =
            field.reference(self.content, panel).map(|([from, to], _)| Rect::between(from, to).grown(2.0, 2.0));
        for bar in bars {
            let Some((shape, value)) = shape(bar, field, breadth).zip(bar.value) else { continue };
            let doubt = Rect::between(field.point(0.0, bar.base), field.point(0.0, bar.base + value.margin()));
            let text = self.content.figure(panel, value, true);
            let room = shape.grown(-1.0 - doubt.width(), -1.0 - doubt.height());
            let middle = Rect::around(shape.centre(), font.width(&text), font.size);
            let aside = |way: f64| {
                let (x, y) = reference?.centre();
                let (width, height) = (middle.width(), middle.height());
                let centre = if self.is_horizontal {
                    (x + way * (width / 2.0 + 4.0), shape.centre().1)
                } else {
                    (shape.centre().0, y + way * (height / 2.0 + 4.0))
                };
                Some(Rect::around(centre, width, height))
            };
            let mut places = [Some(middle), aside(-1.0), aside(1.0)].into_iter().flatten();
            if let Some(rect) =
                places.find(|&rect| room.holds(rect) && !reference.is_some_and(|line| line.overlaps(rect)))
            {
                let colour = canvas.palette.ink_on(self.content.colours[bar.series]);
                canvas.text(&text, rect.centre(), Anchor::Middle, font, colour);
            }
        }
    }
}

/// Where a bar lies, unless its figure is empty or zero.
fn shape(bar: &Bar, field: PlotArea, breadth: f64) -> Option<Rect> {
    let value = bar.value.filter(|value| value.value != 0.0)?.value;
    Some(Rect::between(
        field.point(bar.along - breadth / 2.0, bar.base),
        field.point(bar.along + breadth / 2.0, bar.base + value),
    ))
}

impl Plot for Bars<'_> {
    fn rulers(&self, panel: &Panel) -> [Ruler; 2] {
        let (figures, cases) = (Ruler::figures(&panel.scale, !self.is_horizontal), Ruler::slots(&self.content.x));
        if self.is_horizontal { [cases, figures] } else { [figures, cases] }
    }

    fn margins(&self, panel: &Panel) -> Rect {
        let is_labelled = !self.is_stacked && self.content.look.value_labels != Some(false);

        let font = Font::regular(LABEL_SIZES[0]);
        let room = match (is_labelled, self.is_horizontal) {
            (false, _) => 0.0,
            (true, false) => font.size + LABEL_GAP,
            (true, true) => font.size * self.content.widest_label(true) + LABEL_GAP + 2.0,
        };
        let below = if panel.scale.has_negatives() { room } else { 0.0 };
        if self.is_horizontal {
            Rect { left: below, right: room, ..Rect::default() }
        } else {
            Rect { top: room, bottom: below, ..Rect::default() }
        }
    }

    fn heights(&self, width: f64) -> [f64; 2] {
        if !self.is_horizontal {
            return [80.0, upright_height(width)];
        }
        let groups = self.content.x.len() as f64;
        let bars = groups * self.abreast() * self.content.panels.len().div_ceil(3) as f64;
        let slot = match self.abreast() {
            1.0 => (360.0 / bars).clamp(19.0, 38.0),
            abreast => (abreast + 1.0) * if bars <= 130.0 { (360.0 / bars).clamp(12.0, 18.0) } else { 5.0 },
        };
        [groups * self.abreast() * 3.0, (groups * slot).min(3000.0)]
    }

    fn legend(&self, width: f64) -> Legend {
        Legend::series(self.content, width, |series| Swatch::Block(self.content.colours[series]))
    }

    fn draw(&self, canvas: &mut Canvas, panel: &Panel, plot: Rect) {
        let field = PlotArea { plot, scale: &panel.scale, is_horizontal: self.is_horizontal };
        let (bars, breadth) = (self.bars(panel, field.length()), self.breadth(field.length()));
        let seam = if self.abreast() > 1.0 && breadth > 6.0 { 1.0 } else { 0.0 };
        field.draw_rules(canvas);
        for bar in &bars {
            let Some(rect) = shape(bar, field, breadth - seam) else { continue };
            canvas.block(rect, self.content.colours[bar.series]);
            if self.is_stacked && bar.base != 0.0 && breadth > 6.0 && rect.width().min(rect.height()) > 2.0 {
                let edge = [-0.5, 0.5].map(|side| field.point(bar.along + side * breadth, bar.base));
                canvas.straight(edge, Stroke::solid(canvas.palette.page, 1.0));
            }
        }
        field.draw_zero(canvas);
        let has_whiskers = bars.iter().flat_map(|bar| &bar.value).any(|value| field.shows_doubt(value));
        for (bar, interval) in bars.iter().filter(|_| has_whiskers).filter_map(|bar| Some((bar, bar.value?.interval?)))
        {
            field.draw_whisker(canvas, bar.along, breadth, interval.map(|end| bar.base + end));
        }
        match field.reference(self.content, panel) {
            Some((ends, stroke)) if self.is_stacked => canvas.straight(ends, stroke),
            Some((ends, stroke)) => canvas.rule(ends, stroke),
            None => {}
        }
        if !self.is_stacked {
            self.draw_end_labels(canvas, panel, field, &bars);
        } else if self.content.look.value_labels != Some(false) {
            self.draw_inner_labels(canvas, panel, field, &bars);
        }
    }
}
