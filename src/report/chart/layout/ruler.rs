//! The labels along the edges of a plot, wrapped, turned or thinned until none touches another.

use crate::{
    arrange::Arrange,
    report::{
        chart::{
            content::scale::{Scale, extent, round_number},
            ink::{
                canvas::{Anchor, Canvas},
                geometry::Rect,
                text::Font,
            },
        },
        grid::Band,
        number,
    },
};

/// Between a plot and its labels.
pub const GAP: f64 = 7.0;
/// How far any label may reach past the end of its edge.
const OVERHANG: f64 = 4.0;
const MOST_LINES: usize = 3;
const LONGEST_TURNED: f64 = 130.0;

/// What an edge of a plot stands for. Places along it run from 0 to 1, rightwards or downwards.
pub struct Ruler {
    marks: Vec<(f64, String)>,
    marking: Marking,
}

enum Marking {
    Words,
    /// The ticks of a scale, which has margins for them.
    Ticks,
    /// Numbers that are not to scale, any of which may be left out.
    Figures,
    /// Numbers to scale, so that round ones may be marked instead: the first and last, and the least step.
    Run([f64; 3]),
}

/// Labels that fit.
pub struct FittedLabels {
    marks: Vec<(f64, Vec<String>)>,
    font: Font,
    pub is_turned: bool,
    are_words: bool,
}

impl Ruler {
    /// A scale of figures; `is_upright` if it rises up the page.
    pub fn figures(scale: &Scale, is_upright: bool) -> Self {
        let place = |tick: f64| if is_upright { 1.0 - scale.share(tick) } else { scale.share(tick) };
        Self {
            marks: scale.ticks.iter().map(|(tick, label)| (place(*tick), label.clone())).collect(),
            marking: Marking::Ticks,
        }
    }

    /// A band's entries in equal slots.
    pub fn slots(band: &Band) -> Self {
        let marks = band
            .entries
            .iter()
            .enumerate()
            .map(|(place, entry)| ((place as f64 + 0.5) / band.len() as f64, band.under_title(entry)));
        let marking = match band.numbers() {
            Some(numbers) if numbers.len() > 1 => {
                let step = numbers[1] - numbers[0];
                let is_even =
                    step != 0.0 && numbers.windows(2).all(|pair| (pair[1] - pair[0] - step).abs() < 1e-6 * step.abs());
                if is_even {
                    Marking::Run([numbers[0], numbers[numbers.len() - 1], step.abs()])
                } else {
                    Marking::Figures
                }
            }
            _ => Marking::Words,
        };

        Self { marks: marks.collect(), marking }
    }

    /// A band's entries from edge to edge, spaced by their numbers unless those grow so fast that most would be crushed together.
    pub fn spaced(band: &Band) -> Self {
        let mut ruler = Self::slots(band);
        let last = band.len() - 1;
        let mut places: Vec<_> =
            (0..=last).map(|place| if last == 0 { 0.5 } else { place as f64 / last as f64 }).collect();
        if let (Marking::Figures, Some(numbers)) = (&ruler.marking, band.numbers()) {
            let [low, high] = extent(&numbers);
            let crushed = numbers.iter().filter(|&&number| number - low < (high - low) / 12.0).count();
            if high > low && (high - low).is_finite() && crushed * 2 < numbers.len().max(3) {
                places = numbers.iter().map(|number| (number - low) / (high - low)).collect();
                let is_whole = numbers.iter().all(|number| number.fract() == 0.0);
                ruler.marking = Marking::Run([numbers[0], numbers[last], f64::from(u8::from(is_whole))]);
            }
        }
        ruler.marks.iter_mut().zip(places).for_each(|(mark, place)| mark.0 = place);
        ruler
    }

    /// How far past each end of the edge its labels may reach.
    pub fn overhang(&self) -> f64 {
        let at_ends = self.marks.iter().filter(|(place, _)| !self.is_words() && !(0.001..0.999).contains(place));
        (Font::LABEL.widest(at_ends.map(|(_, text)| text)) / 2.0).min(45.0)
    }

    pub fn places(&self) -> Vec<f64> {
        self.marks.iter().map(|&(place, _)| place).collect()
    }

    pub fn is_words(&self) -> bool {
        matches!(self.marking, Marking::Words)
    }

    /// Labels for the bottom edge of a plot so wide.
    pub fn across(&self, width: f64) -> FittedLabels {
        if !self.is_words() {
            return self.thinned(width, |text| Font::LABEL.width(text) + 9.0);
        }
        let slot = width / self.marks.len() as f64;
        let level = [Font::LABEL, Font::SMALL].into_iter().find_map(|font| {
            // A long word may borrow from short neighbours.
            let wrap = |(place, text): &(f64, String)| {
                let lines = font.wrap_whole(text, slot - 5.0).or_else(|| font.wrap_whole(text, slot + 2.0))?;
                (lines.len() <= MOST_LINES).then_some((*place, lines))
            };
            let marks: Vec<_> = self.marks.iter().map(wrap).collect::<Option<_>>()?;
            let is_clear =
                marks.windows(2).all(|pair| font.widest(&pair[0].1) + font.widest(&pair[1].1) <= 2.0 * (slot - 3.5));
            is_clear.then(|| self.level(marks, font))
        });
        level.unwrap_or_else(|| {
            let font = Font::SMALL;
            let marks = self.marks.iter().step_by(((font.size + 0.5) / slot).ceil() as usize);
            let marks = marks.map(|(place, text)| (*place, font.wrap(text, LONGEST_TURNED, 1)));
            FittedLabels { is_turned: true, ..self.level(marks.collect(), font) }
        })
    }

    /// Labels, no wider than `room`, for the left edge of a plot so high. A plot has room for all its words.
    pub fn down(&self, height: f64, room: f64) -> FittedLabels {
        let font = Font::LABEL;
        if self.is_words() {
            let lines = if self.marks.len() > 12 { 2 } else { 5 };
            let marks = self.marks.iter().map(|(place, text)| (*place, font.wrap(text, room, lines)));
            return self.level(marks.collect(), font);
        }
        let mut labels = self.thinned(height, |_| font.leading());
        labels.marks.iter_mut().for_each(|(_, lines)| *lines = font.wrap(&lines[0], room, 1));
        labels
    }

    /// The most that `down` can need, whatever the height.
    pub fn widest(&self, room: f64) -> f64 {
        let own = self.marks.iter().filter(|_| !self.is_words()).map(|(_, text)| Font::LABEL.width(text).min(room));
        own.chain([self.down(1e4, room).width()]).fold(0.0, f64::max)
    }

    /// All the marks if they fit; else round numbers, or every second or third mark and so on.
    fn thinned(&self, length: f64, size: impl Fn(&str) -> f64) -> FittedLabels {
        let sized = |(place, text): (f64, String)| (place, size(&text), text);
        let overhang = self.overhang() + OVERHANG + 5.0;
        let is_inside = |&(place, size, _): &(f64, f64, String)| {
            matches!(self.marking, Marking::Ticks) || (place.min(1.0 - place) * length + overhang >= size / 2.0)
        };
        let fit = |marks: Vec<(f64, String)>| {
            let mut marks: Vec<_> = marks.into_iter().map(sized).filter(is_inside).collect();
            marks.arrange_by(|a, b| a.0.total_cmp(&b.0));
            let is_clear =
                marks.windows(2).all(|pair| (pair[1].0 - pair[0].0) * length >= (pair[0].1 + pair[1].1) / 2.0);
            is_clear.then(|| marks.into_iter().map(|(place, _, text)| (place, vec![text])).collect())
        };
        let every = |stride: usize| self.marks.iter().step_by(stride).cloned().collect();
        let is_few = self.marks.len() <= 30 && self.marks.iter().all(|(_, text)| !text.contains(' '));
        let marks = match self.marking {
            Marking::Run(run) => is_few
                .then(|| fit(every(1)))
                .flatten()
                .or_else(|| (1..=12).rev().find_map(|parts| fit(self.round_marks(run, parts)))),
            _ => (1..=self.marks.len()).find_map(|stride| fit(every(stride))),
        };
        self.level(marks.unwrap_or_default(), Font::LABEL)
    }

    fn level(&self, marks: Vec<(f64, Vec<String>)>, font: Font) -> FittedLabels {
        FittedLabels { marks, font, is_turned: false, are_words: self.is_words() }
    }

    fn round_marks(&self, [first, last, least_step]: [f64; 3], parts: usize) -> Vec<(f64, String)> {
        let step = number::round_step(((last - first).abs() / parts as f64).max(least_step));
        let (start, end) = (self.marks[0].0, self.marks[self.marks.len() - 1].0);
        let lowest = (first.min(last) / step - 1e-9).ceil();
        let ticks = (0..=parts)
            .map(|place| (lowest + place as f64) * step)
            .filter(|&tick| tick <= first.max(last) + 1e-9 * step);
        ticks.map(|tick| (start + (end - start) * (tick - first) / (last - first), round_number(tick))).collect()
    }
}

impl FittedLabels {
    pub fn lines(&self) -> usize {
        self.marks.iter().map(|(_, lines)| lines.len()).max().unwrap_or(0)
    }

    pub fn width(&self) -> f64 {
        self.font.widest(self.marks.iter().flat_map(|(_, lines)| lines))
    }

    pub fn height(&self) -> f64 {
        if self.is_turned { self.width() } else { self.lines() as f64 * self.font.leading() }
    }

    /// Draws them along `plot`, from `edge` down or, if they are above it, up.
    pub fn draw_across(&self, canvas: &mut Canvas, plot: Rect, edge: f64, is_above: bool) {
        let colour = if self.are_words { canvas.palette.ink } else { canvas.palette.soft };
        for (place, lines) in &self.marks {
            let x = plot.across(*place);
            if self.is_turned {
                let anchor = if is_above { Anchor::UprightStart } else { Anchor::UprightEnd };
                canvas.text(&lines.concat(), (x, edge), anchor, self.font, colour);
            } else {
                let top = if is_above { edge - self.font.height(lines) } else { edge };
                canvas.paragraph(lines, (x, top), Anchor::Middle, self.font, colour);
            }
        }
    }

    /// Draws them beside `plot`, ending at `right`.
    pub fn draw_down(&self, canvas: &mut Canvas, plot: Rect, right: f64) {
        let colour = if self.are_words { canvas.palette.ink } else { canvas.palette.soft };
        for (place, lines) in &self.marks {
            let top = plot.down(*place) - lines.len() as f64 * self.font.leading() / 2.0;
            canvas.paragraph(lines, (right, top), Anchor::End, self.font, colour);
        }
    }
}
