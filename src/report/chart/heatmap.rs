//! A grid of figures, shaded by size.

use super::{
    canvas::{Anchor, Canvas},
    content::{ChartContent, Panel},
    geometry::Rect,
    legend::Legend,
    plot::{NARROWEST, Plot},
    ruler::Ruler,
    scale::tick_label,
    text::Font,
    theme::Colour,
};
use crate::{derived::Amount, presentation::Compare};

/// The shades between the lowest and the highest. Neighbouring tiles of one shade are drawn as one.
const STEPS: f64 = 40.0;

pub struct Heatmap<'a> {
    pub content: &'a ChartContent<'a>,
    /// What the figures are.
    pub quantity: &'a str,
}

/// How a panel's figures become shades.
struct Shading {
    /// The lowest and the highest figure of the key.
    ends: [f64; 2],
    /// The figure that is neither gain nor loss, if there are such things.
    middle: Option<f64>,
    /// Whether half is as far from the middle as double.
    is_by_ratio: bool,
}

impl Shading {
    fn new(content: &ChartContent, panel: &Panel) -> Self {
        let [low, high] = panel.extent;
        let ends = panel.landmarks.range.map_or([low, high], |range| [low.min(range[0]), high.max(range[1])]);
        let has_both_signs = ends[0] < 0.0 && ends[1] > 0.0;
        let middle = panel.landmarks.reference.or((content.compare().is_some() || has_both_signs).then_some(0.0));
        let ends = middle.map_or(ends, |middle| [ends[0].min(middle), ends[1].max(middle)]);
        Self { ends, middle, is_by_ratio: content.compare() == Some(Compare::Ratio) && ends[0] > 0.0 }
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
        content
            .palette
            .shade(if share.is_finite() { (share * STEPS).round() / STEPS } else { 0.5 }, self.middle.is_some())
    }
}

impl Heatmap<'_> {
    fn key(&self, panel: &Panel, title: &str, width: f64) -> Legend {
        let shading = Shading::new(self.content, panel);
        let [low, high] = shading.ends.map(|end| shading.place(end));
        let colours = (0..=20).map(|step| shading.colour(self.content, low + (high - low) * f64::from(step) / 20.0));
        let label = |end: f64| {
            if shading.middle == Some(end) {
                tick_label(end, &panel.notation)
            } else {
                panel.notation.label(Amount::exact(end))
            }
        };
        Legend::ramp(title, colours.collect(), shading.ends.map(label), width)
    }

    /// The font in which every tile's figure fits, and whether with its `%`; failing that, the smallest if labels are asked for.
    fn label_style(&self, tile: Rect) -> Option<(Font, bool)> {
        const STYLES: [(f64, bool); 6] =
            [(12.0, true), (11.0, true), (10.0, true), (11.0, false), (10.0, false), (9.0, false)];
        let is_wanted = self.content.look.value_labels;
        if is_wanted == Some(false) || tile.height() < 11.0 || tile.width() < 11.0 {
            return None;
        }
        let fits = |&(size, has_sign): &(f64, bool)| {
            size * self.content.widest_label(has_sign) <= tile.width() - 4.0 && size <= tile.height() - 2.0
        };
        let style = STYLES.into_iter().find(fits).or(is_wanted.and(STYLES.last().copied()));
        style.map(|(size, has_sign)| (Font::regular(size), has_sign))
    }
}

impl Plot for Heatmap<'_> {
    fn rulers(&self, _: &Panel) -> [Ruler; 2] {
        [Ruler::slots(&self.content.series), Ruler::slots(&self.content.x)]
    }

    fn margins(&self, _: &Panel) -> Rect {
        Rect { top: if self.content.has_own_scales() { Legend::ROW + 4.0 } else { 0.0 }, ..Rect::default() }
    }

    fn heights(&self, width: f64) -> [f64; 2] {
        let rows = self.content.series.len() as f64;
        let best = (width / self.content.x.len() as f64)
            .clamp(18.0, if self.content.panels.len() > 1 { 24.0 } else { 32.0 })
            * rows;
        [rows.max(20.0), if rows <= 30.0 { best.min(620.0) } else { width * 0.7 }]
    }

    fn narrowest(&self) -> f64 {
        let ChartContent { x, series, panels, look, .. } = self.content;
        let is_labelled = look.value_labels != Some(false) && x.len() <= 20 && series.len() * panels.len() <= 40;
        if is_labelled {
            NARROWEST.max(x.len() as f64 * (10.0 * self.content.widest_label(false) + 4.0))
        } else {
            NARROWEST
        }
    }

    fn legend(&self, width: f64) -> Legend {
        if self.content.has_own_scales() {
            Legend::default()
        } else {
            self.key(&self.content.panels[0], self.quantity, width)
        }
    }

    fn draw(&self, canvas: &mut Canvas, panel: &Panel, plot: Rect) {
        if self.content.has_own_scales() {
            self.key(panel, "", plot.width()).draw(canvas, (plot.left, plot.top - self.margins(panel).top));
        }
        let shading = Shading::new(self.content, panel);
        let (rows, columns) = (self.content.series.len() as f64, self.content.x.len() as f64);
        let tiles = |row: usize, from: usize, to: usize| {
            let corner =
                |column: usize, row: usize| (plot.across(column as f64 / columns), plot.down(row as f64 / rows));
            Rect::between(corner(from, row), corner(to, row + 1))
        };
        let has_seams = tiles(0, 0, 1).width().min(tiles(0, 0, 1).height()) >= 10.0;
        let style = self.label_style(tiles(0, 0, 1));
        for (row, values) in panel.values.iter().enumerate() {
            let shade =
                |value: &Option<Amount>| value.map(|value| shading.colour(self.content, shading.place(value.value)));
            let shades: Vec<_> = values.iter().map(shade).collect();
            let mut from = 0;
            for run in shades.chunk_by(|a, b| a == b && !has_seams) {
                let seam = if has_seams { -0.5 } else { 0.0 };
                run[0]
                    .into_iter()
                    .for_each(|colour| canvas.block(tiles(row, from, from + run.len()).grown(seam, seam), colour));
                from += run.len();
            }
            let Some((font, has_sign)) = style else { continue };
            for (column, shade) in shades.into_iter().enumerate() {
                let (text, tile) = (self.content.label(panel, [row, column], has_sign), tiles(row, column, column + 1));
                let colour = shade.map_or(canvas.palette.soft, |shade| canvas.palette.ink_on(shade));
                if font.width(&text) <= tile.width() - 2.0 {
                    canvas.text(&text, tile.centre(), Anchor::Middle, font, colour);
                }
            }
        }
    }
}
