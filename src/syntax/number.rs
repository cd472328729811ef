//! Numbers, wherever they are typed. Those that spreadsheets save pass through a table's notation first.

use num_rational::Rational64;

use super::characters::{is_blank, is_minus, leading};

/// The value of a text such as `-12`, `0.5` or `2e3`, unless it is malformed or does not fit in 64 bits.
pub fn decimal(text: &str) -> Option<Rational64> {
    let (sign, text) = text.strip_prefix('-').map_or((1, text.strip_prefix('+').unwrap_or(text)), |rest| (-1, rest));
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    if whole.is_empty() && fraction.is_empty() {
        return None;
    }
    let fraction = fraction.trim_end_matches('0');
    let mantissa = (whole.chars().chain(fraction.chars()))
        .try_fold(0_i64, |value, digit| value.checked_mul(10)?.checked_add(digit.to_digit(10)?.into()))?;
    let exponent = exponent.parse::<i32>().ok()?.checked_sub(fraction.len().try_into().ok()?)?;
    let scale = 10_i64.checked_pow(exponent.unsigned_abs())?;
    Some(if exponent < 0 {
        Rational64::new(sign * mantissa, scale)
    } else {
        (sign * mantissa).checked_mul(scale)?.into()
    })
    .filter(|value| *value.numer() != i64::MIN)
}

/// [`decimal`] for a number as people type it: with any minus sign, and `_` between thousands.
pub(super) fn typed(text: &str) -> Option<Rational64> {
    decimal(&plain(text, &['_'])?)
}

/// The number that a label such as `3`, `+1`, `0.5` or `1/2` stands for. A comma may make a label a list.
pub fn label_number(label: &str) -> Option<f64> {
    let (above, below) = label.split_once('/').unwrap_or((label, "1"));
    Some(real(&plain(above, &['_'])?)? / real(&plain(below, &['_'])?)?).filter(|number| number.is_finite())
}

/// A figure such as `1,250.50`, and its count of decimals.
pub fn figure(text: &str) -> Option<(f64, usize)> {
    const MOST_DECIMALS: i32 = 300;
    let text = plain(text, &['_', ','])?;
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((&text, "0"));
    let decimals = mantissa.split_once('.').map_or(0, |(_, decimals)| decimals.len());
    let decimals = i32::try_from(decimals).ok()?.checked_sub(exponent.parse().ok()?)?;
    Some((real(&text)?, decimals.clamp(0, MOST_DECIMALS) as usize))
}

/// A whole number such as `50,000`. `1.000` is a thousand in much of the world, so a point is taken only as in `2.5e6`.
pub fn count(text: &str) -> Option<u64> {
    let text = plain(text, &['_', ','])?;
    let with_exponent = || decimal(&text).filter(|number| number.is_integer() && text.contains(['e', 'E']));
    text.parse().ok().or_else(|| with_exponent()?.to_integer().try_into().ok())
}

/// A share above 0 and below 1, such as `0.001` or `0.1%`.
pub fn share(text: &str) -> Option<f64> {
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |percent| (percent, 100.0));
    Some(figure(number)?.0 / whole).filter(|&share| 0.0 < share && share < 1.0)
}

fn real(plain: &str) -> Option<f64> {
    plain.parse().ok().filter(|number: &f64| number.is_finite())
}

/// `text` without blanks around it, fancy minus signs or `marks`. A mark may stand only between groups of three digits,
/// so that `0,5` is never five and the word `1_2` never twelve.
fn plain(text: &str, marks: &[char]) -> Option<String> {
    let text = text.trim_matches(is_blank).replace(is_minus, "-");
    let is_group = |group: &str| leading(group, |c| c.is_ascii_digit()).len() == 3;
    let has_decimal_comma = text.rfind(',').is_some_and(|at| {
        text[..at].contains('.') || matches!(text.trim_start_matches(['-', '+']).split(',').next(), Some("" | "0"))
    });
    (text.split(marks).skip(1).all(is_group) && !has_decimal_comma).then(|| text.replace(marks, ""))
}
