//! Figures as text. Halves round up, and no rounding turns "possible" into "never" or "always".

use crate::{results::Outcome, statistics::to_float};

/// The digits to which an exact figure is trusted.
const SIGNIFICANT: usize = 12;
/// Past this many decimals, a figure is easier to read with an exponent.
const MOST_DECIMALS: usize = 8;

/// A figure as `results.csv` has it: 12 significant digits, without trailing zeros.
pub fn full(value: f64) -> String {
    if value == 0.0 {
        return "0".into();
    }
    // Whole numbers keep every digit that an f64 holds, so that neighbouring outcomes stay apart.
    if value.fract() == 0.0 && value.abs() < 1e16 {
        return (value as i64).to_string();
    }
    let rounded = trusted(value);
    if (1e-5..1e16).contains(&rounded.abs()) { rounded.to_string() } else { format!("{rounded:e}") }
}

/// An outcome as `results.csv` has it.
pub fn outcome_text(outcome: &Outcome) -> String {
    match outcome {
        Outcome::Number(number) if number.is_integer() => number.numer().to_string(),
        Outcome::Number(number) => full(to_float(*number)),
        Outcome::Word { text, .. } => text.to_string(),
    }
}

/// `value` without the error that floating-point sums leave in its last digits.
pub(super) fn trusted(value: f64) -> f64 {
    format!("{value:.*e}", SIGNIFICANT - 1).parse().unwrap_or(value)
}

/// `value` to so many decimals, a half going away from zero.
pub fn fixed(value: f64, decimals: usize) -> String {
    let unit = libm::exp10(decimals as f64);
    let scaled = value * unit;
    let is_near_half = (scaled.fract().abs() - 0.5).abs() < 0.1 && scaled.abs() < 1e11;
    let rounded = if is_near_half { trusted(scaled) } else { scaled }.round() / unit;
    // Adding zero turns -0 into 0.
    format!("{:.decimals$}", rounded + 0.0)
}

/// `value` to so many decimals, or to as many more as show that it is not zero.
pub fn decimal(value: f64, decimals: usize) -> String {
    if value.abs() >= 1e16 {
        return format!("{value:.2e}");
    }
    if value == 0.0 {
        return fixed(value, decimals);
    }
    let mut texts = (decimals..=MOST_DECIMALS.max(decimals)).map(|decimals| fixed(value, decimals));
    texts.find(|text| text.parse() != Ok(0.0)).unwrap_or_else(|| format!("{value:.1e}"))
}

/// A chance as a percentage. Only what is impossible is `0%`, and only what is certain is `100%`.
pub fn percent(chance: f64, decimals: usize) -> String {
    format!("{}%", short_of(100.0, chance * 100.0, decimals))
}

/// Like [`decimal`], also adding decimals until a value below `limit` shows as below it.
pub(super) fn short_of(limit: f64, value: f64, decimals: usize) -> String {
    if value < limit / 2.0 || trusted(value) >= limit {
        return decimal(value, decimals);
    }
    let mut texts = (decimals..SIGNIFICANT.max(decimals + 1)).map(|decimals| fixed(value, decimals));
    texts.find(|text| text.parse() != Ok(limit)).unwrap_or_else(|| fixed(value, decimals))
}

/// A chance as `1 in 36`, `1 in 1.71` or `1 in 7,776`; `never` if it is 0.
pub fn one_in(chance: f64, decimals: Option<usize>) -> String {
    let times = 1.0 / chance;
    match decimals {
        _ if chance < 0.0 => format!("-{}", one_in(-chance, decimals)),
        _ if chance == 0.0 => "never".into(),
        _ if times >= 1e15 => format!("1 in {times:.1e}"),
        _ if times < 1.5 && trusted(times) > 1.0 && fixed(times, decimals.unwrap_or(2)).parse() == Ok(1.0) => {
            format!("1 in 1{}", decimal(times - 1.0, 0).strip_prefix('0').unwrap_or(".00000001"))
        }
        Some(decimals) => format!("1 in {}", grouped(fixed(times, decimals))),
        None => {
            let decimals = usize::from(times < 100.0) + usize::from(times < 10.0);
            format!("1 in {}", grouped(trimmed(&fixed(times, decimals))))
        }
    }
}

/// "1 file" or "1,000 files".
pub fn counted(count: impl ToString, noun: &str) -> String {
    match grouped(count).as_str() {
        "1" => format!("1 {noun}"),
        count if noun == "analysis" => format!("{count} analyses"),
        count => format!("{count} {noun}s"),
    }
}

/// "1,000" or "1,000 to 2,500", for some counts; `None` if there are none.
pub fn fewest_to_most(counts: impl Iterator<Item = u64> + Clone) -> Option<String> {
    let [fewest, most] = [counts.clone().min()?, counts.max()?].map(grouped);
    Some(if fewest == most { most } else { format!("{fewest} to {most}") })
}

/// `value` to at most so many decimals, or to as many more as show that it is not zero.
pub fn short(value: f64, decimals: usize) -> String {
    trimmed(&decimal(value, decimals)).into()
}

/// A number with a comma between its thousands.
pub fn grouped(number: impl ToString) -> String {
    let mut text = number.to_string();
    let start = text.find(|c: char| c.is_ascii_digit()).unwrap_or(0);
    let end = text[start..].find(|c: char| !c.is_ascii_digit()).map_or(text.len(), |length| start + length);
    for place in (start + 1..end).rev().skip(2).step_by(3) {
        text.insert(place, ',');
    }
    text
}

/// A written number without the zeros that end its decimals.
pub fn trimmed(number: &str) -> &str {
    if number.contains('.') && !number.contains('e') {
        number.trim_end_matches('0').trim_end_matches('.')
    } else {
        number
    }
}

/// The least of 1, 2, 5, 10, 20 and so on, or of their tenths, that is at least `size`.
pub fn round_step(size: f64) -> f64 {
    let power = libm::exp10(libm::log10(size).floor());
    [1.0, 2.0, 5.0].into_iter().find(|factor| factor * power >= size * (1.0 - 1e-9)).unwrap_or(10.0) * power
}
