//! Laying out a chart's panels, each with its heading, plot and labels.

use super::{
    canvas::{Anchor, Canvas},
    content::ChartContent,
    geometry::Rect,
    plot::{NARROWEST, Plot},
    ruler::{FittedLabels, GAP, OVERHANG, Ruler},
    text::Font,
};

use crate::presentation::ChartKind;

const COLUMN_GAP: f64 = 26.0;
const ROW_GAP: f64 = 14.0;

/// The panels' places across the page. Their height is settled last, since it is what gives way.
pub struct Panels<'a> {
    content: &'a ChartContent<'a>,
    plot: &'a dyn Plot,
    columns: usize,
    /// The widest that a label on the left may be.
    label_room: f64,
    /// Before each panel of the first column; and of the others, where they do not share its labels.
    gutters: [f64; 2],
    /// Around each plot, for the labels of its marks.
    margins: Rect,
    plot_width: f64,
    headings: Vec<Vec<String>>,
    /// Each panel's left edge, and the labels of its bottom edge.
    edges: Vec<(Ruler, FittedLabels)>,
}

/// How many panels stand side by side.
pub fn columns(count: usize, width: f64) -> usize {
    let wanted = match count {
        0..=3 => count,
        4 => 2,
        5..=9 => 3,
        _ => 4,
    };
    wanted.min((width / (NARROWEST + COLUMN_GAP + 20.0)) as usize).max(1)
}

impl<'a> Panels<'a> {
    pub fn new(content: &'a ChartContent<'a>, plot: &'a dyn Plot, has_figures_below: bool, width: f64) -> Self {
        let rulers: Vec<_> = content.panels.iter().map(|panel| plot.rulers(panel)).collect();
        let label_room = width * if content.panels.len() > 1 { 0.27 } else { 0.38 };
        let gutter = rulers.iter().map(|[left, _]| left.widest(label_room)).fold(0.0, f64::max) + GAP;
        let has_scales_at_left = content.has_own_scales() && !has_figures_below && content.kind != ChartKind::Heatmap;
        let gutters = [gutter, if has_scales_at_left { gutter } else { 0.0 }];
        let most =
            |side: fn(Rect) -> f64| content.panels.iter().map(|panel| side(plot.margins(panel))).fold(0.0, f64::max);
        // The labels at the ends of a scale of figures are centred on the plot's corners.
        let end_label =
            content.panels.iter().flat_map(|panel| &panel.scale.ticks).map(|(_, label)| Font::LABEL.width(label));
        let overhang = if has_figures_below { end_label.fold(0.0, f64::max) / 2.0 - OVERHANG } else { 0.0 };
        let margins = Rect {
            left: most(|it| it.left).max(overhang),
            top: most(|it| it.top).max(7.0),
            right: most(|it| it.right).max(overhang),
            bottom: most(|it| it.bottom),
        };
        let plot_width = |columns: usize| {
            let between = (columns - 1) as f64 * (COLUMN_GAP + gutters[1]);
            (width - gutters[0] - between) / columns as f64 - margins.left - margins.right
        };
        let wanted = columns(content.panels.len(), width);
        let columns = (1..=wanted).rev().find(|&columns| plot_width(columns) >= plot.narrowest()).unwrap_or(1);
        let plot_width = plot_width(columns).max(1.0);
        let headings = content
            .panels
            .iter()
            .map(|panel| Font::HEADING.wrap(&panel.title, plot_width + margins.right, 3))
            .collect();
        let edges = rulers.into_iter().map(|[left, bottom]| (left, bottom.across(plot_width))).collect();
        Self { content, plot, columns, label_room, gutters, margins, plot_width, headings, edges }
    }

    /// Whether the labels leave the plots room to be seen.
    pub fn has_room(&self) -> bool {
        self.plot_width >= 80.0
    }

    /// The middle of the plots, from the left.
    pub fn middle(&self) -> f64 {
        (self.plot_left(0) + self.plot_left(self.columns - 1) + self.plot_width) / 2.0
    }

    fn plot_left(&self, column: usize) -> f64 {
        let pitch = self.margins.left + self.plot_width + self.margins.right + COLUMN_GAP + self.gutters[1];
        self.gutters[0] + self.margins.left + column as f64 * pitch
    }

    fn rows(&self) -> f64 {
        self.content.panels.len().div_ceil(self.columns) as f64
    }

    /// The height in each row that is above its plots, and that is below them.
    fn trim(&self) -> [f64; 2] {
        let heading = self.headings.iter().map(Vec::len).max().unwrap_or(0) as f64 * Font::HEADING.leading();
        let labels = self.edges.iter().map(|(_, labels)| labels.height()).fold(0.0, f64::max);
        [heading + self.margins.top, self.margins.bottom + GAP + labels]
    }

    /// The least height of them all, and their best.
    pub fn heights(&self) -> [f64; 2] {
        let (left, _) = &self.edges[0];
        let slot = left.down(0.0, self.label_room).height() + 2.0;
        let for_words = if left.is_words() { left.places().len() as f64 * slot } else { 0.0 };
        let [least, best] = self.plot.heights(self.plot_width);
        let plots = [least.max(for_words), best.max(least).max(for_words * 1.12)];
        plots.map(|plot| self.rows() * (plot + self.trim().iter().sum::<f64>() + ROW_GAP) - ROW_GAP)
    }

    pub fn draw(&self, canvas: &mut Canvas, area: Rect) {
        let (pitch, [above, below]) = ((area.height() + ROW_GAP) / self.rows(), self.trim());
        for (place, (panel, (side, bottom))) in self.content.panels.iter().zip(&self.edges).enumerate() {
            let column = place % self.columns;
            let (left, top) = (area.left + self.plot_left(column), area.top + (place / self.columns) as f64 * pitch);
            let plot =
                Rect { left, top: top + above, right: left + self.plot_width, bottom: top + pitch - ROW_GAP - below };
            canvas.paragraph(&self.headings[place], (left, top), Anchor::Start, Font::HEADING, canvas.palette.ink);
            if column == 0 || self.gutters[1] > 0.0 {
                side.down(plot.height(), self.label_room).draw_down(canvas, plot, left - self.margins.left - GAP);
            }
            bottom.draw_across(canvas, plot, plot.bottom + self.margins.bottom + GAP);
            self.plot.draw(canvas, panel, plot);
            if self.content.is_empty() && self.content.kind == ChartKind::Line {
                canvas.label("No figures", Rect::around(plot.centre(), 70.0, 14.0), Font::LABEL, canvas.palette.soft);
            }
        }
    }
}
