//! The figures on bars.

use super::{Bar, Bars, FONT, LABEL_GAP, Labelling};
use crate::{
    derived::Amount,
    report::chart::{
        content::{ChartContent, Panel},
        ink::{
            canvas::{Anchor, Canvas},
            geometry::{Point, Rect},
            space::{Label, Space},
            theme::ink_on,
        },
        layout::plot::PlotArea,
    },
};

impl Bars<'_> {
    pub(super) fn figure(&self, panel: &Panel, bar: &Bar) -> Label {
        let text = self.content.label(panel, bar.at, self.figures != Labelling::EveryWithoutSign);
        self.content.styled(text, panel, bar.at)
    }

    /// Labels each part of a stack that has room inside it, and gives the whole if that varies.
    pub(super) fn label_stacks(&self, canvas: &mut Canvas, panel: &Panel, field: PlotArea, bars: &[Bar], breadth: f64) {
        for bar in bars.iter().filter(|_| self.content.look.value_labels != Some(false)) {
            let Some(value) = bar.value else { continue };
            let (text, shape) = (self.content.figure(panel, value, true), bar.shape(field, breadth));
            let room = shape.grown(-2.0, -0.25);
            if room.holds(Rect::around(shape.centre(), FONT.width(&text), FONT.size)) {
                canvas.text(&text, shape.centre(), Anchor::Middle, FONT, ink_on(self.content.colour(panel, bar.at)));
            }
        }
        let is_totalled = field.is_horizontal && self.figures == Labelling::Every && has_totals(self.content);
        for stack in bars.chunks(self.content.series.len()).filter(|_| is_totalled) {
            let Some(total) = stack.iter().map(|bar| Some(bar.value?.value)).sum() else { continue };
            let is_interpolated = stack.iter().flat_map(|bar| bar.value).any(|value| !value.is_exact());
            let text = self.content.figure(panel, Amount { is_interpolated, ..Amount::exact(total) }, true);
            let (way, anchor) = if total < 0.0 { (-1.0, Anchor::End) } else { (1.0, Anchor::Start) };
            let (x, y) = field.point(stack[0].along, way * stack.iter().map(|it| way * it.span[1]).fold(0.0, f64::max));
            canvas.text(&text, (x + way * LABEL_GAP, y), anchor, FONT, canvas.palette.ink);
        }
    }

    /// Puts a bar's figure at its `tip`, which then moves past the figure.
    pub(super) fn label_upright(
        &self,
        canvas: &mut Canvas,
        space: &mut Space,
        panel: &Panel,
        bar: &Bar,
        tip: &mut Point,
    ) {
        let is_wanted = || self.content.look.value_labels.unwrap_or(self.content.is_singled_out(panel, bar.at));
        if self.figures == Labelling::Some && bar.value.is_some() && !is_wanted() {
            return;
        }
        let (label, way) = (self.figure(panel, bar), if bar.span[1] < 0.0 { 1.0 } else { -1.0 });
        let rect = label.beside(*tip, (0.0, way), 1.5);
        if self.figures != Labelling::Some || space.is_free(rect) {
            label.draw(canvas, rect);
            space.take_text(rect);
            tip.1 += way * (rect.height() + 1.5);
        }
    }

    /// Puts a bar's figure within its end, if the reference line would run through it outside, and it has room there.
    pub(super) fn label_inside(
        &self,
        canvas: &mut Canvas,
        panel: &Panel,
        field: PlotArea,
        bar: &Bar,
        breadth: f64,
    ) -> bool {
        let Some((reference, value)) = panel.reference().zip(bar.value) else { return false };
        let (mut label, [from, to]) = (self.figure(panel, bar), field.level(reference));
        let out = value.value.signum();
        let way = if field.is_horizontal { (out, 0.0) } else { (0.0, -out) };
        let tip = field.point(bar.along, value.value);
        let outside = label.beside(tip, way, 2.0).grown(1.0, 1.0);
        let inside = label.beside(tip, (-way.0, -way.1), LABEL_GAP);
        let is_better = outside.overlaps(Rect::between(from, to))
            && !field.shows_doubt(&value)
            && bar.shape(field, breadth).grown(-1.0, 0.5).holds(inside);
        if is_better {
            label.colour = ink_on(self.content.colour(panel, bar.at));
            label.draw(canvas, inside);
        }
        is_better
    }
}

/// Whether some stack is not the whole of 100%.
pub fn has_totals(content: &ChartContent) -> bool {
    content.panels.iter().any(|panel| {
        let total =
            |x: usize, part: fn(Amount) -> f64| panel.values.iter().map(|row| row[x].map(part)).sum::<Option<f64>>();
        let is_off = |x: usize| Some((total(x, |it| it.value)? - 1.0).abs() > 0.005 + 1.5 * total(x, Amount::margin)?);
        !panel.notation.is_chance || (0..content.x.len()).any(|x| is_off(x) == Some(true))
    })
}
