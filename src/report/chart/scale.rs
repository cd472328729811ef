//! The scale that figures are drawn to, and its ticks.

use crate::{
    presentation::Format,
    report::{notation::Notation, number},
};

/// Sizes outside these are treated as the nearest, so that no sum or step overflows.
const SMALLEST: f64 = 1e-290;
const LARGEST: f64 = 1e290;

#[derive(Clone, Debug)]
pub struct Scale {
    low: f64,
    high: f64,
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
        let ticks = ticks.map(|tick| (tick, tick_label(tick, notation))).collect();
        Self { low: ends[0], high: ends[1], is_log: false, ticks }
    }

    /// A scale by powers of ten, which takes in two positive figures.
    pub fn log(ends: [f64; 2], parts: usize, notation: &Notation) -> Self {
        let [low, high] = ends.map(|end| libm::log10(end.clamp(SMALLEST, LARGEST)));
        let last = (high - 1e-9).ceil();
        let span = (last - (low + 1e-9).floor()).max(1.0);
        let step = number::round_step(span / (parts + 2) as f64).max(1.0);
        let count = (span / step).ceil();
        let ticks = (0..=count as usize).map(|place| libm::exp10(last - (count - place as f64) * step));
        let label = |tick| {
            if notation.format == Format::OneIn { number::one_in(tick, None) } else { tick_label(tick, notation) }
        };
        Self {
            low: last - count * step,
            high: last,
            is_log: true,
            ticks: ticks.map(|tick| (tick, label(tick))).collect(),
        }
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

pub fn tick_label(tick: f64, notation: &Notation) -> String {
    let text = notation.signed(tick, round_number(tick * notation.factor()));
    let percent = if notation.format == Format::Decimal { notation.unit() } else { "%" };
    text + if notation.is_points { "" } else { percent }
}

/// A number that has few digits, written short.
pub fn round_number(value: f64) -> String {
    let value = number::trusted(value);
    let is_long = value != 0.0 && !(1e-5..1e10).contains(&value.abs());
    if is_long { format!("{value:e}") } else { number::grouped(number::full(value)) }.replace('-', "−")
}
