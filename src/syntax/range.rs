//! Ranges of numbers, for an axis or a choice among its cases: `1..12`, `9..2`, `0..1 by 0.25`.
//!
//! These are values to list, with a direction and a step. The `3-5` of a table's keys is an interval to match, in a
//! book's notation, and in an expression it is a subtraction, so those have readers of their own.

use num_rational::Rational64;

use super::{is_minus, number::typed};
use crate::diagnostic::{Diagnostic, Excerpt, Result};

/// Evenly spaced numbers, counted in units of the last decimal place.
pub struct Progression {
    first: i128,
    last: i128,
    step: i128,
    decimals: u32,
    is_step_written: bool,
}

impl Progression {
    /// `None` if the text does not start like a range.
    pub fn read(excerpt: &Excerpt) -> Option<Result<Self>> {
        let (first, rest) = excerpt.text().split_once("..")?;
        let (last, step) = rest.split_once("by").unwrap_or((rest, "1"));
        let numbers = [Some(typed(first)?), typed(last).filter(|_| !last.starts_with('.')), typed(step)];
        Some(Self::new(numbers, rest.contains("by")).ok_or_else(|| {
            let fault = Diagnostic::syntax(
                excerpt.span(),
                "this range needs two numbers, and a step that leads from one to the other",
            );
            fault.fix("write it like \"1..12\", which includes both ends, or \"0..100 by 10\"")
        }))
    }

    /// The ends of a range that is typed as `1-12`, `1 to 12` or `1…12`.
    pub fn misspelt(text: &str) -> Option<(i64, i64)> {
        let (first, last) =
            text.split_once("to").or_else(|| text.split_once(|c| c == '…' || c == ':' || is_minus(c)))?;
        Some((first.trim().parse().ok()?, last.trim().parse().ok()?))
    }

    fn new(numbers: [Option<Rational64>; 3], is_step_written: bool) -> Option<Self> {
        let numbers = [numbers[0]?, numbers[1]?, numbers[2]?];
        let decimals =
            (0..=18).find(|&decimals| numbers.iter().all(|number| 10_i64.pow(decimals) % number.denom() == 0))?;
        let scaled =
            |number: Rational64| number.numer().checked_mul(10_i64.pow(decimals) / number.denom()).map(i128::from);
        let [first, last, step] = [scaled(numbers[0])?, scaled(numbers[1])?, scaled(numbers[2])?];
        let step = if last < first { -step.abs() } else { step };
        (step != 0 && (step > 0 || last < first)).then_some(Self { first, last, step, decimals, is_step_written })
    }

    /// Its first and last number, as written.
    pub fn ends(&self) -> [f64; 2] {
        [self.first, self.last].map(|units| units as f64 / 10_i64.pow(self.decimals) as f64)
    }

    /// Whether a number lies between its ends and, if it has a `by`, on one of its steps.
    pub fn covers(&self, number: f64) -> bool {
        let [first, last] = self.ends();
        let steps = (number - first) * 10_i64.pow(self.decimals) as f64 / self.step as f64;
        (first.min(last)..=first.max(last)).contains(&number)
            && (!self.is_step_written || (steps - steps.round()).abs() < 1e-9)
    }

    #[expect(clippy::len_without_is_empty, reason = "a range has at least one number")]
    pub fn len(&self) -> usize {
        ((self.last - self.first) / self.step + 1).try_into().unwrap_or(usize::MAX)
    }

    /// Each number with its label.
    pub fn values(&self) -> impl Iterator<Item = (String, Rational64)> {
        let scale = 10_i64.pow(self.decimals);
        (0..self.len()).map(move |steps| {
            // It lies between two numbers that fit.
            let units = (self.first + steps as i128 * self.step) as i64;
            let (sign, places) = (if units < 0 { "-" } else { "" }, self.decimals as usize);
            let label = format!("{sign}{}.{:0places$}", (units / scale).unsigned_abs(), (units % scale).unsigned_abs());
            (label.trim_end_matches('0').trim_end_matches('.').into(), Rational64::new(units, scale))
        })
    }
}
