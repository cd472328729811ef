//! A grid of figures, shaded by size.

use crate::{
    derived::Amount,
    presentation::Compare,
    report::{
        around,
        chart::{
            content::{ChartContent, Panel, captions::Captions, scale::tick_label},
            ink::{
                canvas::{Anchor, Canvas},
                geometry::Rect,
                space::Label,
                text::Font,
                theme::Colour,
            },
            layout::{
                legend::{Legend, Swatch},
                plot::{Cell, Heads, NARROWEST, Plot, Room},
                ruler::{GAP, Ruler},
            },
        },
    },
};

/// The shades between the lowest and the highest. Neighbouring tiles of one shade are drawn as one.
const STEPS: f64 = 40.0;
/// Between the heads of the columns and the tiles.
const HEAD_GAP: f64 = 3.0;
/// The most rows, in all panels, that are worth it to keep the figures on a phone.
const MOST_TRANSPOSED: usize = 40;

pub struct Heatmap<'a> {
    content: &'a ChartContent<'a>,
    /// The left edge and the top one.
    rulers: [Ruler; 2],
    /// The widest that the name of a row may be.
    name_room: f64,
    /// Whether the figures on the tiles have their `%`; `None` if there is no room for them all.
    figures: Option<bool>,
    /// Whether the heads of the columns may be turned on end.
    may_turn: bool,
    /// Whether the chart's `x` runs down the side, as it may on a phone to leave room for the figures.
    is_transposed: bool,
}

/// How a panel's figures become shades.
struct Shading {
    /// The lowest and the highest figure of the key.
    ends: [f64; 2],
    /// The figure that is neither gain nor loss, if there are such things.
    middle: Option<f64>,
    /// Whether half is as far from the middle as double.
    is_by_ratio: bool,
    is_under_ink: bool,
}

impl Shading {
    fn new(content: &ChartContent, panel: &Panel, is_under_ink: bool) -> Self {
        let [low, high] = panel.extent;
        let ends = panel.landmarks.range.map_or([low, high], |range| [low.min(range[0]), high.max(range[1])]);
        let has_both_signs = ends[0] < 0.0 && ends[1] > 0.0;
        let middle = panel.landmarks.reference.or((content.compare().is_some() || has_both_signs).then_some(0.0));
        let ends = middle.map_or(ends, |middle| [ends[0].min(middle), ends[1].max(middle)]);
        Self { ends, middle, is_under_ink, is_by_ratio: content.compare() == Some(Compare::Ratio) && ends[0] > 0.0 }
    }

    fn place(&self, value: f64) -> f64 {
        if self.is_by_ratio { libm::log(value) } else { value }
    }

    fn colour(&self, content: &ChartContent, place: f64) -> Colour {
        let [low, high] = self.ends.map(|end| self.place(end));
        let share = match self.middle.map(|middle| self.place(middle)) {
            Some(middle) => 0.5 + 0.5 * (place - middle) / (high - middle).max(middle - low),
            None => (place - low) / (high - low),
        };
        content.palette.shade(
            if share.is_finite() { (share * STEPS).round() / STEPS } else { 0.5 },
            self.middle.is_some(),
            self.is_under_ink,
        )
    }
}

fn swapped<T>([first, second]: [T; 2], is_swapped: bool) -> [T; 2] {
    if is_swapped { [second, first] } else { [first, second] }
}

impl<'a> Heatmap<'a> {
    /// The ways to draw it, from the best.
    pub fn ways(content: &'a ChartContent<'a>, room: Room) -> Vec<Self> {
        let is_wanted = content.look.value_labels.unwrap_or(content.series.len() * content.panels.len() <= 160);
        let way = |(figures, share, may_turn): (_, f64, _), is_transposed| {
            let rulers = swapped([&content.series, &content.x], is_transposed).map(Ruler::slots);
            Self { content, rulers, name_room: share * room.width, figures, may_turn, is_transposed }
        };
        let labelled = [
            (Some(true), 0.34, false),
            (Some(true), 0.16, false),
            (Some(true), 0.34, true),
            (Some(false), 0.34, true),
            (Some(false), 0.24, true),
        ];
        let is_readable = |it: &Self| {
            let names = content
                .series
                .entries
                .iter()
                .map(|entry| Font::LABEL.wrap_whole(&content.series.under_title(entry), it.name_room));
            it.name_room > 0.3 * room.width
                || names.into_iter().all(|lines| lines.is_some_and(|lines| lines.len() <= 2))
        };
        let may_transpose = room.is_narrow && content.x.len() * content.panels.len() <= MOST_TRANSPOSED;
        let transposed = [true, false].map(|has_sign| way((Some(has_sign), 0.34, false), true));
        let labelled = labelled.map(|it| way(it, false)).into_iter().filter(is_readable);
        let labelled = labelled.chain(transposed.into_iter().filter(|_| may_transpose)).filter(|_| is_wanted);
        labelled.chain([way((None, 0.34, true), false)]).collect()
    }

    /// How many rows and columns it has.
    fn size(&self) -> [usize; 2] {
        swapped([self.content.series.len(), self.content.x.len()], self.is_transposed)
    }

    fn shading(&self, panel: &Panel) -> Shading {
        Shading::new(self.content, panel, self.figures.is_some() || self.content.look.value_labels == Some(true))
    }

    /// Tiles that bear their figures need no key, but to say where one hue turns to the other.
    fn needs_key(&self, panel: &Panel) -> bool {
        self.figures.is_none() || self.shading(panel).middle.is_some()
    }

    /// Whether each panel has a key to itself.
    fn has_own_keys(&self) -> bool {
        self.content.has_own_scales() && self.content.panels.iter().any(|panel| self.needs_key(panel))
    }

    fn key(&self, panel: &Panel, title: &str, width: f64) -> Legend {
        let shading = self.shading(panel);
        let label = |end: f64| {
            if shading.middle == Some(end) {
                tick_label(end, &panel.notation)
            } else {
                panel.notation.label(Amount::exact(end))
            }
        };
        let [low, high] = shading.ends;
        let stops: Vec<_> =
            [low].into_iter().chain(shading.middle.filter(|&it| low < it && it < high)).chain([high]).collect();
        let part = |pair: &[f64]| {
            let [from, to] = [pair[0], pair[1]].map(|end| shading.place(end));
            let colours =
                (0..=10).map(|step| shading.colour(self.content, from + (to - from) * f64::from(step) / 10.0));
            let share = (to - from) / (shading.place(high) - shading.place(low));
            (
                colours.collect(),
                if share.is_finite() && stops.len() > 2 { 0.1 + 0.8 * share } else { 1.0 },
                label(pair[1]),
            )
        };
        Legend::ramp(title, &label(low), stops.windows(2).map(part).collect(), width)
    }

    /// The height above the tiles of a body so wide.
    fn head_height(&self, width: f64) -> f64 {
        let key = if self.has_own_keys() { Legend::ROW + 4.0 } else { 0.0 };
        key + self.rulers[1].across(width).height() + HEAD_GAP
    }

    /// The width in which every tile has room for its figure.
    fn width_for_figures(&self) -> f64 {
        self.figures.map_or(0.0, |has_sign| self.size()[1] as f64 * (self.content.widest_label(has_sign) + 3.5))
    }

    /// Draws a line around the tiles that are highlighted or have a note.
    fn draw_outlines(&self, canvas: &mut Canvas, panel: &Panel, tile: impl Fn([usize; 2]) -> Rect) {
        let content = self.content;
        let is_marked = |at: [usize; 2]| {
            let is_inside = at[0] < content.series.len() && at[1] < content.x.len();
            is_inside
                && (content.highlight.is_some() && !content.is_muted(panel, at)
                    || panel.notes.iter().any(|it| it.is_of_one && it.at == at))
        };
        for at in content.places().filter(|&at| is_marked(at)) {
            let (Rect { left, top, right, bottom }, [row, column]) = (tile(at), swapped(at, self.is_transposed));
            let sides = [
                ([row.wrapping_sub(1), column], Rect::between((left, top), (right, top))),
                ([row + 1, column], Rect::between((left, bottom), (right, bottom))),
                ([row, column.wrapping_sub(1)], Rect::between((left, top), (left, bottom))),
                ([row, column + 1], Rect::between((right, top), (right, bottom))),
            ];
            sides
                .into_iter()
                .filter(|&(next, _)| !is_marked(swapped(next, self.is_transposed)))
                .for_each(|(_, side)| canvas.block(side.grown(0.8, 0.8), canvas.palette.ink));
        }
    }
}

impl Plot for Heatmap<'_> {
    fn gutter(&self) -> f64 {
        self.rulers[0].widest(self.name_room) + GAP
    }

    fn narrowest(&self) -> f64 {
        NARROWEST.max(self.width_for_figures())
    }

    fn heights(&self, width: f64) -> Option<[f64; 2]> {
        let (rows, side) = (self.size()[0] as f64, &self.rulers[0]);
        let name = if side.is_words() { side.down(0.0, self.name_room).height() + 3.0 } else { 1.0 };
        let least = name.max(if self.figures.is_some() { 15.0 } else { 1.0 }) * rows;
        let tile = (width / self.size()[1] as f64).clamp(20.0, if self.content.panels.len() > 1 { 22.0 } else { 28.0 });
        let best = if rows <= 30.0 { (tile * rows).min(560.0) } else { width * 0.7 };
        (width >= self.width_for_figures().max(80.0) && (self.may_turn || !self.rulers[1].across(width).is_turned))
            .then(|| [least.max(20.0), best].map(|tiles| tiles + self.head_height(width)))
    }

    fn legend(&self, captions: &Captions, width: f64) -> Legend {
        let quantity = if self.figures == Some(false) { &captions.in_percent } else { &captions.quantity };
        if self.content.has_own_scales() || !self.needs_key(&self.content.panels[0]) {
            let mut legend = Legend::default();
            if !captions.is_titled_by_axes || self.figures == Some(false) {
                legend.add(Swatch::Absent, quantity, width);
            }
            return legend;
        }
        self.key(&self.content.panels[0], quantity, width)
    }

    fn heads(&self, captions: &Captions) -> Heads {
        let [side, over] = swapped([&captions.rows_label, &captions.x_label], self.is_transposed);
        Heads { side: around("", side, " ↓"), over: around("", over, " →"), ..Heads::default() }
    }

    fn draw(&self, canvas: &mut Canvas, panel: &Panel, Cell { body, has_gutter }: Cell) -> Option<()> {
        let (content, shading) = (self.content, self.shading(panel));
        let plot = Rect { top: body.top + self.head_height(body.width()), ..body };
        if self.has_own_keys() {
            self.key(panel, "", plot.width()).draw(canvas, (body.left, body.top));
        }
        self.rulers[1].across(plot.width()).draw_across(canvas, plot, plot.top - HEAD_GAP, true);
        if has_gutter {
            self.rulers[0].down(plot.height(), self.name_room).draw_down(canvas, plot, plot.left - GAP);
        }
        let [rows, columns] = self.size().map(|count| count as f64);
        let corner = |series: usize, x: usize| {
            let [row, column] = swapped([series, x], self.is_transposed);
            (plot.across(column as f64 / columns), plot.down(row as f64 / rows))
        };
        let tile = |[row, column]: [usize; 2]| Rect::between(corner(row, column), corner(row + 1, column + 1));
        let seam = if tile([0, 0]).width().min(tile([0, 0]).height()) >= 10.0 { -0.5 } else { 0.0 };
        for (row, values) in panel.values.iter().enumerate() {
            let shade = |value: &Option<Amount>| value.map(|value| shading.colour(content, shading.place(value.value)));
            let (shades, mut from) = (Vec::from_iter(values.iter().map(shade)), 0);
            for run in shades.chunk_by(|a, b| a == b && seam == 0.0) {
                let tiles = Rect::between(corner(row, from), corner(row + 1, from + run.len())).grown(seam, seam);
                run[0].into_iter().for_each(|colour| canvas.block(tiles, colour));
                from += run.len();
            }
        }
        for at in content.places().filter(|_| shading.is_under_ink) {
            let Label { lines, font, .. } =
                content.styled(content.label(panel, at, self.figures == Some(true)), panel, at);
            if font.width(&lines[0]) <= tile(at).width() - 2.0 && font.size <= tile(at).height() {
                canvas.text(&lines[0], tile(at).centre(), Anchor::Middle, font, content.palette.ink);
            }
        }
        self.draw_outlines(canvas, panel, tile);
        canvas.footnotes.extend(panel.notes.iter().map(|note| note.in_full()));
        Some(())
    }
}
