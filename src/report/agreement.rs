//! Whether a figure agrees with one that somebody wrote.

use super::number;
use crate::{
    derived::{Amount, TOLERANCE},
    presentation::Written,
};

/// The figures that an estimate does not rule out: twice its 95% margin each way, or about four standard errors.
/// A run makes many such comparisons, and at 95% one in twenty would be a false alarm.
pub fn plausible(value: Amount) -> [f64; 2] {
    let [low, high] = value.widened(2.0).bounds();
    [low - 10.0 * TOLERANCE * low.abs(), high + 10.0 * TOLERANCE * high.abs()]
}

/// Whether `value` could be written so.
pub fn agrees(value: Amount, written: Written) -> bool {
    let [low, high] = if value.interval.is_some() { plausible(value) } else { value.bounds() };
    let rounds_to = |ends: [f64; 2], target: f64, decimals: usize| {
        let [low, high] = ends.map(|end| number::fixed(end, decimals).parse().unwrap_or(end));
        (low..=high).contains(&target)
    };
    match written {
        Written::Decimal(target, decimals) => rounds_to([low, high], target, decimals),
        Written::Percent(target, decimals) => rounds_to([low * 100.0, high * 100.0], target, decimals),
        Written::OneIn(target, decimals) => rounds_to([1.0 / high, 1.0 / low.max(0.0)], target, decimals),
        Written::Unrounded(target) => {
            let [low, high] = plausible(value);
            (low..=high).contains(&target)
        }
        Written::Under(bound) => low < bound,
        Written::Over(bound) => high > bound,
    }
}

/// A figure in the form of `written`, if that is a rounded one.
pub fn in_form_of(value: f64, written: Written) -> Option<String> {
    match written {
        Written::Decimal(_, decimals) => Some(number::decimal(value, decimals)),
        Written::Percent(_, decimals) => Some(number::percent(value, decimals)),
        Written::OneIn(_, decimals) => Some(number::one_in(value, Some(decimals))),
        _ => None,
    }
}
