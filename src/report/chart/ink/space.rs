//! Finding room for labels among a plot's marks.
//!
//! What is taken is kept as a bit for each square unit, so trying a place costs its height, however many marks there are.

use std::ops::Range;

use fixedbitset::FixedBitSet;

use super::{
    canvas::{Anchor, Canvas, Stroke},
    geometry::{Point, Rect, points_between},
    text::Font,
    theme::Colour,
};

/// The ways in which a label can lie from its point: beside it, above, below, and then aslant.
pub const COMPASS: [Point; 8] =
    [(1.0, 0.0), (-1.0, 0.0), (0.0, -1.0), (0.0, 1.0), (1.0, -1.0), (-1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)];

pub struct Label {
    pub lines: Vec<String>,
    pub font: Font,
    pub colour: Colour,
}

impl Label {
    pub fn new(text: impl Into<String>, font: Font, colour: Colour) -> Self {
        Self { lines: vec![text.into()], font, colour }
    }

    /// Its box when it lies `gap` from a point, in a direction whose parts run from -1 to 1.
    pub fn beside(&self, (x, y): Point, (right, down): Point, gap: f64) -> Rect {
        let (width, height) = (self.font.widest(&self.lines), self.font.height(&self.lines) - 2.0);
        let gap = gap / libm::hypot(right, down).max(1.0);
        Rect::around((x + right * (gap + width / 2.0), y + down * (gap + height / 2.0)), width, height)
    }

    pub fn draw(&self, canvas: &mut Canvas, rect: Rect) {
        let (x, anchor) =
            if self.lines.len() > 1 { (rect.left, Anchor::Start) } else { (rect.centre().0, Anchor::Middle) };
        canvas.paragraph(&self.lines, (x, rect.top - 1.5), anchor, self.font, self.colour);
    }
}

pub struct Space {
    pub area: Rect,
    marks: FixedBitSet,
    texts: FixedBitSet,
}

impl Space {
    pub fn new(area: Rect) -> Self {
        let free = FixedBitSet::with_capacity((area.width() as usize + 1) * (area.height() as usize + 1));
        Self { area, marks: free.clone(), texts: free }
    }

    /// The same with only its texts taken.
    pub fn without_marks(&self) -> Self {
        Self { texts: self.texts.clone(), ..Self::new(self.area) }
    }

    /// The bits of each row that a box touches.
    fn bits(&self, rect: Rect) -> impl Iterator<Item = Range<usize>> + use<> {
        let (area, stride) = (self.area, self.area.width() as usize + 1);
        let span = |from: f64, to: f64, length: f64| {
            let end = if to < 0.0 { 0 } else { to.min(length) as usize + 1 };
            (from as usize).min(end)..end
        };
        let columns = span(rect.left - area.left, rect.right - area.left, area.width());
        let rows = span(rect.top - area.top, rect.bottom - area.top, area.height());
        rows.map(move |row| row * stride + columns.start..row * stride + columns.end)
    }

    pub fn take(&mut self, rect: Rect) {
        self.bits(rect).for_each(|bits| self.marks.insert_range(bits));
    }

    pub fn take_path(&mut self, path: &[Point]) {
        for point in path.windows(2).flat_map(|pair| points_between(pair[0], pair[1], 2.0)) {
            self.take(Rect::around(point, 2.0, 2.0));
        }
    }

    pub fn take_text(&mut self, rect: Rect) {
        self.bits(rect.grown(2.0, 0.0)).for_each(|bits| self.texts.insert_range(bits));
    }

    pub fn has_mark_in(&self, rect: Rect) -> bool {
        self.bits(rect).any(|bits| self.marks.contains_any_in_range(bits))
    }

    fn has_text_in(&self, rect: Rect) -> bool {
        self.bits(rect).any(|bits| self.texts.contains_any_in_range(bits))
    }

    pub fn is_free(&self, rect: Rect) -> bool {
        self.area.holds(rect) && !self.has_mark_in(rect) && !self.has_text_in(rect.grown(2.0, 0.5))
    }

    /// Puts a label in the first of some places that is free.
    pub fn put(&mut self, canvas: &mut Canvas, label: &Label, places: impl IntoIterator<Item = Rect>) -> Option<Rect> {
        let rect = places.into_iter().find(|&rect| self.is_free(rect))?;
        label.draw(canvas, rect);
        self.take_text(rect);
        Some(rect)
    }

    /// Puts one of some labels as near as it can to one of some points, with a leader of at most `longest` that starts `gap` from it.
    /// The leader crosses no text, and no mark unless it `may_cross`.
    pub fn call_out(
        &mut self,
        canvas: &mut Canvas,
        labels: &[Label],
        points: &[Point],
        [gap, longest]: [f64; 2],
        may_cross: bool,
    ) -> Option<Rect> {
        const TURNS: [f64; 16] = [4.0, 2.0, 6.0, 3.0, 5.0, 12.0, 14.0, 10.0, 13.0, 11.0, 1.0, 7.0, 15.0, 9.0, 0.0, 8.0];
        let ways = TURNS.map(|turn| libm::sincos(turn * std::f64::consts::PI / 8.0)).map(|(sin, cos)| (cos, -sin));
        let lengths =
            std::iter::successors(Some(11.0), |length| Some(length * 1.15 + 4.0)).take_while(|&it| it <= longest);
        let sizes: Vec<_> = labels.iter().map(|label| label.beside((0.0, 0.0), (0.0, 0.0), 0.0)).collect();
        for (length, &(x, y)) in lengths.flat_map(|length| points.iter().map(move |point| (length, point))) {
            for ((label, size), (right, down)) in labels.iter().zip(&sizes).flat_map(|it| ways.map(|way| (it, way))) {
                let [start, end, edge] =
                    [gap, gap + length, gap + length + 2.0].map(|far| (x + right * far, y + down * far));
                let [aside, below] = [right, down].map(|part| (1.5 * part).clamp(-1.0, 1.0) / 2.0);
                let centre = (edge.0 + aside * size.width(), edge.1 + below * size.height());
                let rect = Rect::around(centre, size.width(), size.height()).slid_into(self.area.grown(-0.1, 0.0));
                let is_blocked = |point| {
                    let spot = Rect::around(point, 1.0, 1.0);
                    self.has_text_in(spot) || (!may_cross && self.has_mark_in(spot))
                };
                if (1.0..4.0).contains(&rect.gap_to(end))
                    && self.is_free(rect)
                    && !self.has_mark_in(rect.grown(2.0, 1.0))
                    && !points_between(start, end, 1.5).skip(1).any(is_blocked)
                {
                    self.put(canvas, label, [rect]);
                    canvas.line(&[start, end], Stroke::solid(label.colour, 0.85));
                    self.take_path(&[start, end]);
                    return Some(rect);
                }
            }
        }
        None
    }
}
