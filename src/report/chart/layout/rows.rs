//! What plots whose figures run to the right share: a named row for each case, and the scale above them.

use super::{
    plot::{Cell, Heads, PlotArea, Room, draw_reference_line},
    row_notes::RowNotes,
    ruler::{GAP, Ruler},
};
use crate::{
    arrange::Arrange,
    presentation::mid_sentence,
    report::chart::{
        content::{ChartContent, Panel, captions::Captions, scale::Scale},
        ink::{
            canvas::{Anchor, Canvas},
            geometry::Rect,
            text::Font,
        },
    },
};

/// The height of a line of labels above or below the rows.
const HEAD: f64 = 19.0;
/// A plot that is taller has its scale at the foot too.
const TALL: f64 = 520.0;
/// With more rows than this, names are small and stay at the side.
const FEW: usize = 30;

pub struct Rows<'a> {
    content: &'a ChartContent<'a>,
    font: Font,
    /// The lines of each name; `None` if names stand above their marks, where they have the whole width.
    beside: Option<Vec<Vec<String>>>,
    /// The least and the best thickness of a row's marks, and of the gap between rows.
    marks: [f64; 2],
    gap: [f64; 2],
    has_axis: bool,
    /// The room for labels before and after the plot.
    margins: [f64; 2],
}

/// What one row has besides its marks.
struct Texts {
    above: Vec<String>,
    /// The height of the notes under it.
    notes: f64,
    /// The height of its name at the side.
    beside: f64,
}

impl<'a> Rows<'a> {
    pub fn new(
        content: &'a ChartContent<'a>,
        room: Room,
        [marks, gap]: [[f64; 2]; 2],
        has_axis: bool,
        margins: [f64; 2],
    ) -> Self {
        let count = content.x.len();
        let font = if count > FEW { Font::SMALL } else { Font::LABEL };
        let width = room.width
            * match content.panels.len() {
                _ if room.is_narrow => 0.4,
                1 => 0.46,
                _ => 0.28,
            };
        let name = |x: usize| (font.bold_if(content.is_stressed(&content.x, x)), content.row_name(x));
        // In a long list, a few long names wrap rather than push every row aside.
        let mut widths = Vec::from_iter((0..count).map(|x| name(x).0.width(&name(x).1)));
        widths.arrange_by(f64::total_cmp);
        let width = if count > FEW { width.min((1.25 * widths[count * 9 / 10]).max(140.0)) } else { width };
        let lines = |x: usize| name(x).0.wrap_whole(&name(x).1, width).map_or(usize::MAX, |lines| lines.len());
        let wrapped = (0..count).filter(|&x| lines(x) > 1).count();
        let is_above = count <= FEW && ((0..count).any(|x| lines(x) > 2) || (room.is_narrow && 2 * wrapped > count));
        let beside = (!is_above).then(|| (0..count).map(|x| name(x).0.wrap_evenly(&name(x).1, width, 3)).collect());
        let scales = content.panels.iter().filter(|_| has_axis);
        let overhang = scales.map(|panel| Ruler::figures(&panel.scale, false).overhang()).fold(0.0, f64::max);
        let before = if is_above { overhang } else { overhang - 8.0 };
        Self {
            content,
            font,
            beside,
            marks,
            gap,
            has_axis,
            margins: [margins[0].max(before), margins[1].max(overhang)],
        }
    }

    fn font(&self, x: usize) -> Font {
        self.font.bold_if(self.content.is_stressed(&self.content.x, x))
    }

    /// Whether each name stands above its marks.
    pub fn has_names_above(&self) -> bool {
        self.beside.is_none()
    }

    pub fn gutter(&self) -> f64 {
        let names = self.beside.iter().flatten().enumerate();
        names.map(|(x, lines)| self.font(x).widest(lines) + GAP).fold(0.0, f64::max)
    }

    pub fn heads(&self, captions: &Captions) -> Heads {
        let Captions { quantity, x_label, .. } = captions;
        let side = match captions.is_titled_by_axes {
            true if self.content.x.needs_title() => x_label.clone(),
            true => String::new(),
            false if quantity.is_empty() || x_label.is_empty() => format!("{quantity}{x_label}"),
            false => format!("{quantity}, by {}", mid_sentence(x_label)),
        };
        Heads { side, ..Heads::default() }
    }

    /// The width of a body whose plot has `width`.
    pub fn body_width(&self, width: f64) -> f64 {
        width + self.margins[0] + self.margins[1]
    }

    fn texts(&self, width: f64) -> Vec<Texts> {
        let notes: Vec<_> = self.content.panels.iter().map(|panel| self.notes(panel, width)).collect();
        let texts = |x: usize| Texts {
            above: if self.beside.is_none() {
                self.font(x).wrap(&self.content.row_name(x), width, 3)
            } else {
                Vec::new()
            },
            notes: notes.iter().map(|it| it.height_under(x)).fold(0.0, f64::max),
            beside: self.beside.as_ref().map_or(0.0, |names| self.font.height(&names[x])),
        };
        (0..self.content.x.len()).map(texts).collect()
    }

    /// The scale of a panel's plot.
    pub fn scale(&self, panel: &Panel) -> Scale {
        if self.has_axis { panel.scale.clone() } else { panel.scale.bare() }
    }

    fn notes<'p>(&'p self, panel: &'p Panel, width: f64) -> RowNotes<'p> {
        let span = [self.margins[0], width - self.margins[1]];
        RowNotes { content: self.content, panel, scale: self.scale(panel), span, width, is_thick: self.is_thick() }
    }

    /// Whether each bar or line of dots has the height of a line of text.
    fn is_thick(&self) -> bool {
        self.marks[0] >= Font::SMALL.size * self.content.abreast()
    }

    /// The height of a row whose marks and gap have these.
    fn height(&self, texts: &Texts, marks: f64, gap: f64) -> f64 {
        let spare = if texts.beside > self.font.leading() { 4.0 } else { 0.0 };
        let above = if texts.above.is_empty() { 0.0 } else { self.font.height(&texts.above) + 2.0 };
        above + (marks + gap).max(texts.beside + spare) + texts.notes
    }

    /// The least and best height of the rows; and the room above and below them.
    fn measure(&self, texts: &[Texts]) -> ([f64; 2], [f64; 2]) {
        let rows =
            [0, 1].map(|end| texts.iter().map(|it| self.height(it, self.marks[end], self.gap[end])).sum::<f64>());
        let axis = if self.has_axis { HEAD } else { 0.0 };
        let is_named =
            self.content.panels.iter().any(|panel| self.content.reference_label(panel, !self.has_axis).is_some());
        let reference = if is_named { HEAD } else { 0.0 };
        (rows, [axis + reference, if rows[1] > TALL { axis } else { 0.0 }])
    }

    pub fn heights(&self, width: f64) -> Option<[f64; 2]> {
        (width >= self.body_width(60.0)).then(|| {
            let (rows, [above, below]) = self.measure(&self.texts(width));
            rows.map(|rows| rows + above + below)
        })
    }

    /// Draws all but the marks. Gives the plot, the middle of each row's marks from its top, and their thickness.
    pub fn draw<'s>(
        &self,
        canvas: &mut Canvas,
        panel: &Panel,
        cell: Cell,
        scale: &'s Scale,
    ) -> (PlotArea<'s>, Vec<f64>, f64) {
        let (body, palette) = (cell.body, canvas.palette);
        let texts = self.texts(body.width());
        let ([least, best], [above, below]) = self.measure(&texts);
        let plot = Rect {
            left: body.left + self.margins[0],
            top: body.top + above,
            right: body.right - self.margins[1],
            bottom: body.bottom - below,
        };
        let field = PlotArea { plot, scale, is_horizontal: true };
        // Rows grow from their least to their best, and share out what is left.
        let growth = if best > least { ((plot.height() - least) / (best - least)).clamp(0.0, 1.0) } else { 1.0 };
        let [marks, gap] = [self.marks, self.gap].map(|[least, best]| least + growth * (best - least));
        let heights: Vec<_> = texts.iter().map(|it| self.height(it, marks, gap)).collect();
        let spare = (plot.height() - heights.iter().sum::<f64>()) / heights.len() as f64;
        let share = if self.content.is_pointed() { 0.0 } else { self.content.series.len().min(2) as f64 / 4.0 };
        let (thickness, notes) = (marks + spare.clamp(0.0, marks) * share, self.notes(panel, body.width()));
        let (mut top, mut middles) = (plot.top, Vec::new());
        for (x, (texts, height)) in texts.iter().zip(heights).enumerate() {
            let (font, bottom) = (self.font(x), top + height + spare);
            let notes_top = bottom - texts.notes;
            let middle =
                (top + self.font.height(&texts.above) + notes_top + 2.0 * texts.above.len().min(1) as f64) / 2.0;
            let colour = if self.content.is_passed_over(&self.content.x, x) { palette.soft } else { palette.ink };
            let name_top = middle - marks / 2.0 - 2.0 - font.height(&texts.above);
            canvas.paragraph(&texts.above, (body.left, name_top), Anchor::Start, font, colour);
            if let Some(names) = self.beside.as_ref().filter(|_| cell.has_gutter) {
                canvas.paragraph(&names[x], (body.left - GAP, middle - texts.beside / 2.0), Anchor::End, font, colour);
            }
            let under = (middle + marks / 2.0 + 1.0).max(notes_top - 2.0);
            notes.draw(canvas, x, Rect::around((body.centre().0, middle), body.width(), thickness), under);
            middles.push(middle - plot.top);
            top = bottom;
        }
        if self.has_axis {
            let labels = Ruler::figures(scale, false).across(plot.width());
            labels.draw_across(canvas, plot, plot.top - 2.0, true);
            if below > 0.0 {
                labels.draw_across(canvas, plot, plot.bottom + 3.0, false);
            }
            field.draw_rules(canvas);
        }
        self.draw_reference(canvas, panel, field, body);
        (field, middles, thickness)
    }

    fn draw_reference(&self, canvas: &mut Canvas, panel: &Panel, field: PlotArea, body: Rect) {
        let Some([(x, _), foot]) = panel.reference().map(|value| field.level(value)) else { return };
        let text = self.content.reference_label(panel, !self.has_axis);
        draw_reference_line(canvas, [(x, if text.is_some() { body.top + HEAD - 2.0 } else { field.plot.top }), foot]);
        let Some(text) = text else { return };
        let width = Font::SMALL.width(&text);
        if width > body.width() {
            return canvas.footnotes.push(format!("Dashed line: {text}"));
        }
        let rect = Rect::around((x, body.top + HEAD / 2.0 - 1.0), width, 0.0).slid_into(body);
        canvas.text(&text, rect.centre(), Anchor::Middle, Font::SMALL, canvas.palette.ink);
    }
}
