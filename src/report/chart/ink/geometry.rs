//! Places on a chart, from its top left corner. The unit is a pixel of a chart that is shown 600 wide.

pub type Point = (f64, f64);

pub fn distance(a: Point, b: Point) -> f64 {
    libm::hypot(a.0 - b.0, a.1 - b.1)
}

/// Points no more than `gap` apart, from `a` to `b`.
pub fn points_between(a: Point, b: Point, gap: f64) -> impl Iterator<Item = Point> {
    let parts = (distance(a, b) / gap).ceil().max(1.0);
    (0..=parts as usize)
        .map(move |part| part as f64 / parts)
        .map(move |share| (a.0 + share * (b.0 - a.0), a.1 + share * (b.1 - a.1)))
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Rect {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Rect {
    pub fn between(a: Point, b: Point) -> Self {
        Self { left: a.0.min(b.0), top: a.1.min(b.1), right: a.0.max(b.0), bottom: a.1.max(b.1) }
    }

    pub fn around((x, y): Point, width: f64, height: f64) -> Self {
        Self::between((x - width / 2.0, y - height / 2.0), (x + width / 2.0, y + height / 2.0))
    }

    pub fn width(self) -> f64 {
        self.right - self.left
    }

    pub fn height(self) -> f64 {
        self.bottom - self.top
    }

    pub fn centre(self) -> Point {
        ((self.left + self.right) / 2.0, (self.top + self.bottom) / 2.0)
    }

    /// The place that is `share` of the way from left to right.
    pub fn across(self, share: f64) -> f64 {
        self.left + share * self.width()
    }

    /// The place that is `share` of the way from top to bottom.
    pub fn down(self, share: f64) -> f64 {
        self.top + share * self.height()
    }

    pub fn grown(self, sideways: f64, upright: f64) -> Self {
        Self {
            left: self.left - sideways,
            top: self.top - upright,
            right: self.right + sideways,
            bottom: self.bottom + upright,
        }
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.left < other.right && other.left < self.right && self.top < other.bottom && other.top < self.bottom
    }

    pub fn holds(self, other: Self) -> bool {
        self.left <= other.left && other.right <= self.right && self.top <= other.top && other.bottom <= self.bottom
    }

    /// The same, moved sideways to lie within `bounds` if it can.
    pub fn slid_into(self, bounds: Self) -> Self {
        let shift = (bounds.right - self.right).min(0.0).max(bounds.left - self.left);
        Self { left: self.left + shift, right: self.right + shift, ..self }
    }

    /// How far a point is from it.
    pub fn gap_to(self, (x, y): Point) -> f64 {
        distance((x, y), (x.max(self.left).min(self.right), y.max(self.top).min(self.bottom)))
    }
}
