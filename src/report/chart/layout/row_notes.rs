//! The notes of plots whose figures run to the right: after a figure where there is room, or else under its row.

use crate::{
    presentation::ChartKind,
    report::chart::{
        content::{ChartContent, Panel, emphasis::Note, scale::Scale},
        ink::{
            canvas::{Anchor, Canvas},
            geometry::Rect,
            text::Font,
        },
    },
};

const FONT: Font = Font::SMALL;
/// From the end of a mark to its note, less the width of the figure between them.
const AFTER: f64 = 14.0;

/// Those of one panel. Places are from the left of its body.
pub struct RowNotes<'a> {
    pub content: &'a ChartContent<'a>,
    pub panel: &'a Panel,
    pub scale: Scale,
    /// The ends of the scale, and the width of the body.
    pub span: [f64; 2],
    pub width: f64,
    /// Whether a line of text fits beside each mark.
    pub is_thick: bool,
}

impl RowNotes<'_> {
    /// The height of the notes under a row.
    pub fn height_under(&self, x: usize) -> f64 {
        let lines = self.under(x).len();
        if lines == 0 { 0.0 } else { lines as f64 * FONT.leading() + 3.0 }
    }

    /// Draws those of a row whose marks fill the height of `row`; the ones under it start at `top`.
    pub fn draw(&self, canvas: &mut Canvas, x: usize, row: Rect, top: f64) {
        for (note, left) in self.of(x).filter_map(|note| Some((note, self.start_after(note)?))) {
            let y = row.down((self.content.place_in_group(note.at[0]) + 0.5) / self.content.abreast());
            canvas.text(&format!("← {}", note.text), (row.left + left, y), Anchor::Start, FONT, canvas.palette.ink);
        }
        for (place, (left, line)) in self.under(x).into_iter().enumerate() {
            let y = top + (place as f64 + 0.5) * FONT.leading();
            canvas.text(&line, (row.left + left, y), Anchor::Start, FONT, canvas.palette.ink);
        }
    }

    fn of(&self, x: usize) -> impl Iterator<Item = &Note> {
        self.panel.notes.iter().filter(move |note| note.at[1] == x)
    }

    fn place(&self, value: f64) -> f64 {
        self.span[0] + self.scale.share(value) * (self.span[1] - self.span[0])
    }

    /// Where a note starts if it fits after its figure, and nothing else is on that line.
    fn start_after(&self, note: &Note) -> Option<f64> {
        let (content, [series, x]) = (self.content, note.at);
        let shares_line = |other: usize| content.place_in_group(other) == content.place_in_group(series);
        let is_alone = (0..content.series.len()).filter(|&it| shares_line(it)).count() == 1
            && self.of(x).filter(|it| it.at == note.at).count() == 1;
        let is_plain = self.is_thick && note.is_of_one && is_alone && content.kind != ChartKind::Stacked;
        let value =
            self.panel.values[series][x].filter(|it| is_plain && it.value >= 0.0 && self.scale.has(it.value))?;
        let figure = FONT.bold_if(true).width(&content.label(self.panel, note.at, true));
        let left = self.place(value.bounds()[1]) + figure + AFTER;
        (left + FONT.width(&format!("← {}", note.text)) <= self.width).then_some(left)
    }

    /// The place that a note under its row points to.
    fn target(&self, note: &Note) -> f64 {
        let [series, x] = note.at;
        let size = |series: usize| self.panel.values[series][x].map_or(0.0, |it| it.value);
        let before: f64 = (0..series).map(size).filter(|it| it * size(series) > 0.0).sum();
        match self.content.outside(self.panel, note.at) {
            _ if self.content.kind == ChartKind::Stacked => self.place(before + size(series) / 2.0),
            _ if !self.content.is_pointed() => self.place(0.0) + 7.0f64.copysign(size(series)),
            outside => self.place(outside.map_or(size(series), |(_, bound)| bound)),
        }
    }

    /// The lines under a row, each with its left edge.
    fn under(&self, x: usize) -> Vec<(f64, String)> {
        let (series, arrow) = (&self.content.series, FONT.width("↑") / 2.0);
        let lines = self.of(x).filter(|note| self.start_after(note).is_none()).flat_map(|note| {
            // In a group, the arrow may be under another series' mark.
            let needs_name = note.is_of_one && self.content.abreast() > 1.0;
            let whose = if needs_name { series.named(&series.entries[note.at[0]]) + ": " } else { String::new() };
            let (text, target) = (whose + &note.text, self.target(note));
            let (left, length) = ((target - arrow).max(0.0), FONT.width(&format!("↑ {text}")));
            if left + length > self.width && length <= target + arrow {
                return vec![((target + arrow).min(self.width) - length, format!("{text} ↑"))];
            }
            let left = left.min(self.width / 2.0);
            FONT.wrap(&format!("↑ {text}"), self.width - left, 24).into_iter().map(|line| (left, line)).collect()
        });
        lines.collect()
    }
}
