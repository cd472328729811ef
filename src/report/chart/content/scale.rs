//! The scale that figures are drawn to, and its ticks.

use crate::{
    presentation::Format,
    report::{notation::Notation, number},
};

/// Sizes outside these are treated as the nearest, so that no sum or step overflows.
const SMALLEST: f64 = 1e-290;
const LARGEST: f64 = 1e290;
const UNITS: [(f64, &str); 4] = [(1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k")];

#[derive(Clone, Debug, PartialEq)]
pub struct Scale {
    low: f64,
    high: f64,
    /// The lowest and highest figure that it was to take in.
    reach: [f64; 2],
    pub is_log: bool,
    /// Each labelled figure, ascending.
    pub ticks: Vec<(f64, String)>,
}

impl Scale {
    /// An even scale that takes in `low` and `high` and has about `parts` parts.
    pub fn linear([low, high]: [f64; 2], parts: usize, notation: &Notation) -> Self {
        let [low, high] = [low, high].map(|end| end.clamp(-LARGEST, LARGEST));
        let size = low.abs().max(high.abs());
        let [low, high] = match high - low {
            span if span > size * 1e-9 && span > SMALLEST => [low, high],
            _ if size <= SMALLEST => [0.0, 1.0],
            _ => [low.min(0.0), high.max(0.0)],
        };
        let is_whole_range = notation.is_chance && (0.0..0.2).contains(&low) && high > 0.8 && high < 1.5;
        let step = if is_whole_range { 0.25 } else { number::round_step((high - low) / parts as f64) };
        // A part of the scale that the figures barely enter is cut short, and has no tick at its end.
        let (first, last) = ((low / step + 0.3).floor(), (high / step - 0.3).ceil());
        let spare = 0.04 * step;
        let ends = [
            if low < first * step - 1e-9 * step { low - spare } else { first * step },
            if high > last * step + 1e-9 * step { high + spare } else { last * step },
        ];
        let ticks = (0..=(last - first) as usize).map(|place| (first + place as f64) * step);
        Self {
            low: ends[0],
            high: ends[1],
            reach: [low, high],
            is_log: false,
            ticks: labelled(ticks.collect(), notation, true),
        }
    }

    /// A scale by ratios, which takes in two positive figures.
    pub fn log(ends: [f64; 2], parts: usize, notation: &Notation) -> Self {
        let [low, high] = ends.map(|end| libm::log10(end.clamp(SMALLEST, LARGEST)));
        let (first, last) = ((low + 1e-9).floor(), (high - 1e-9).ceil());
        let span = (last - first).max(1.0);
        let step = number::round_step(span / (parts + 2) as f64).max(1.0);
        let count = (span / step).ceil();
        let decades = (0..=count as usize).map(|place| libm::exp10(last - (count - place as f64) * step));
        // A short scale has ticks between the powers of ten, and ends at the nearest.
        let factors: &[f64] = match (high - low) / parts as f64 {
            _ if notation.format == Format::OneIn || high - low < 1e-9 => &[1.0],
            ..0.33 => &[1.0, 2.0, 5.0],
            ..0.5 => &[1.0, 3.0],
            _ => &[1.0],
        };
        let mut ticks: Vec<_> = decades.flat_map(|decade| factors.iter().map(move |factor| decade * factor)).collect();
        if factors.len() > 1 {
            ticks.truncate(ticks.partition_point(|&tick| libm::log10(tick) < high - 1e-9) + 1);
            ticks.drain(..ticks.partition_point(|&tick| libm::log10(tick) <= low + 1e-9).clamp(1, ticks.len() - 1) - 1);
        }
        let reach = [ticks[0], ticks[ticks.len() - 1]].map(libm::log10);
        let ticks = match notation.format {
            Format::OneIn => ticks.into_iter().map(|tick| (tick, number::one_in(tick, None))).collect(),
            _ => labelled(ticks, notation, false),
        };
        Self { low: reach[0], high: reach[1], reach, is_log: true, ticks }
    }

    /// The same with no ticks, and so no room past the figures.
    pub fn bare(&self) -> Self {
        Self { low: self.reach[0], high: self.reach[1], ticks: Vec::new(), ..*self }
    }

    /// Its lowest and highest figure.
    pub fn ends(&self) -> [f64; 2] {
        [self.low, self.high].map(|end| if self.is_log { libm::exp10(end) } else { end })
    }

    /// How far along it a figure lies, from 0 to 1.
    pub fn share(&self, value: f64) -> f64 {
        let place = if self.is_log { libm::log10(value.max(SMALLEST)) } else { value };
        ((place - self.low) / (self.high - self.low)).clamp(0.0, 1.0)
    }

    /// Whether a figure has a place on it.
    pub fn has(&self, value: f64) -> bool {
        !self.is_log || value > 0.0
    }

    pub fn has_negatives(&self) -> bool {
        !self.is_log && self.low < 0.0
    }
}

/// Ticks with labels that are written alike: in thousands and millions if any is long, and with the same decimals if `is_even`.
fn labelled(ticks: Vec<f64>, notation: &Notation, is_even: bool) -> Vec<(f64, String)> {
    let figures: Vec<_> = ticks.iter().map(|tick| number::trusted(tick * notation.factor())).collect();
    let largest = figures.iter().fold(0.0, |largest: f64, figure| largest.max(figure.abs()));
    // Ticks that lie close together would be no shorter as `1.000002M`.
    let is_spread = figures.windows(2).all(|pair| !is_even || pair[1] - pair[0] > largest / 1000.0);
    let split = |&figure: &f64| {
        let size = if is_even && figure != 0.0 { largest } else { figure.abs() };
        let unit = UNITS.into_iter().find(|(unit, _)| is_spread && size >= *unit && (1e6..1e15).contains(&largest));
        unit.map_or_else(|| (round_number(figure), ""), |(unit, letter)| (round_number(figure / unit), letter))
    };
    let texts: Vec<_> = figures.iter().map(split).collect();
    let decimals = |text: &str| text.split_once('.').map_or(0, |(_, decimals)| decimals.len());
    let is_padded = is_even && texts.iter().all(|(text, _)| !text.contains('e'));
    let most = texts.iter().map(|(text, _)| decimals(text)).max().filter(|_| is_padded).unwrap_or(0);
    let label = |(tick, (mut text, letter)): (f64, (String, &str))| {
        if tick != 0.0 && decimals(&text) < most {
            text += &format!("{}{}", if text.contains('.') { "" } else { "." }, "0".repeat(most - decimals(&text)));
        }
        (tick, with_unit(tick, text + letter, notation))
    };
    ticks.into_iter().zip(texts).map(label).collect()
}

/// A figure of a million or more, to three digits.
pub fn in_millions(figure: f64, notation: &Notation) -> String {
    let rounded: f64 = format!("{figure:.2e}").parse().unwrap_or(figure);
    let (unit, letter) = UNITS.into_iter().find(|(unit, _)| rounded.abs() >= *unit).unwrap_or((1.0, ""));
    with_unit(figure, round_number(rounded / unit) + letter, notation)
}

/// A round figure, written short.
pub fn tick_label(tick: f64, notation: &Notation) -> String {
    with_unit(tick, round_number(tick * notation.factor()), notation)
}

fn with_unit(tick: f64, text: String, notation: &Notation) -> String {
    let text = notation.signed(tick, text);
    let percent = if notation.format == Format::Decimal { notation.unit() } else { "%" };
    text + if notation.is_points { "" } else { percent }
}

/// A number that has few digits, written short.
pub fn round_number(value: f64) -> String {
    let value = number::trusted(value);
    let is_long = value != 0.0 && !(1e-5..1e10).contains(&value.abs());
    if is_long { format!("{value:e}") } else { number::grouped(number::full(value)) }.replace('-', "−")
}

/// The lowest and the highest of some figures.
pub fn extent(values: &[f64]) -> [f64; 2] {
    values.iter().map(|&value| [value; 2]).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]).unwrap_or([0.0; 2])
}
