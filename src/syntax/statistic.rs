//! `chance(…)`, `mean(…)` and the other statistics that measures are made of.

use num_rational::Rational64;

use super::{
    Expr, MeasureExpr, Statistic, StatisticName,
    characters::{continues_name, starts_with_digit},
    parser::Parser,
    twice,
};
use crate::diagnostic::{Diagnostic, Result, Span, closest, listed};

pub(super) fn is_statistic(name: &str) -> bool {
    StatisticName::names().any(|statistic| statistic.eq_ignore_ascii_case(name))
}

/// The names of the statistics that a text seems to call.
pub fn statistics_in(text: &str) -> impl Iterator<Item = &str> {
    let before_brackets = text.match_indices('(').map(|(at, _)| text[..at].trim_end());
    before_brackets.filter_map(|before| before.rsplit(|c| !continues_name(c)).next()).filter(|name| is_statistic(name))
}

/// The statistic that a call of an unknown `function` was probably meant to be.
pub fn statistic_meant(function: &str) -> Option<&'static str> {
    match function {
        "average" | "avg" | "expected" | "E" => Some("mean"),
        "probability" | "prob" | "odds" | "P" | "p" => Some("chance"),
        "stdev" | "std" | "stddev" | "deviation" => Some("sd"),
        "percentile" => Some("quantile"),
        "dist" | "histogram" => Some("distribution"),
        _ => closest(function, StatisticName::names()),
    }
}

/// The fault of a measure that has no statistic, where one may have been `meant`.
pub fn not_a_measure(span: &Span, meant: Option<&str>) -> Diagnostic {
    let text = span.text().trim();
    let fault = Diagnostic::syntax(span, "a measure must say what to work out")
        .note(format!("the measures are {}", listed(StatisticName::names())));
    match meant {
        Some(meant) => fault.fix(format!("did you mean `{meant}`?")),
        None => fault.fix(format!("write `chance({text})` for a condition, or `mean({text})` for a number")),
    }
}

impl Parser<'_> {
    /// What follows the name of a statistic and its opening bracket.
    pub fn statistic(&mut self, start: usize, name: &str) -> Result<MeasureExpr> {
        self.takes_statistics = false;
        let (opened, value) = (self.at - 1, self.value()?);
        let mut given = self.condition()?;
        let statistic = match name.to_lowercase().as_str() {
            "chance" => Statistic::Chance,
            "mean" => Statistic::Mean,
            "sd" => Statistic::Deviation,
            "median" => Statistic::Quantile(Rational64::new(1, 2)),
            "quantile" => Statistic::Quantile(self.share()?),
            _ => Statistic::Distribution,
        };
        if given.is_none() {
            given = self.condition()?;
        }
        self.close(")", opened)?;
        self.takes_statistics = true;
        [&value].into_iter().chain(&given).try_for_each(twice::refuse)?;
        Ok(MeasureExpr { statistic, value, given, side: None, span: self.span_from(start) })
    }

    pub fn condition(&mut self) -> Result<Option<Expr>> {
        self.take_keyword("given").then(|| self.expression()).transpose()
    }

    /// The second argument of `quantile`: `0.9`, `9/10` or `90%`.
    fn share(&mut self) -> Result<Rational64> {
        let example = "write the share of trials at or below the value, as in `quantile(x, 0.9)`";
        if !self.take(",") || !starts_with_digit(self.ahead().strip_prefix('.').unwrap_or(self.ahead())) {
            return Err(self.unexpected("a share such as 0.9").fix(example));
        }
        let (start, number) = (self.next_start(), self.number()?);
        let whole = match () {
            () if self.take("%") => 100.into(),
            () if self.take("/") && starts_with_digit(self.ahead()) => self.number()?,
            () => 1.into(),
        };
        let parts = number.numer().checked_mul(*whole.denom()).zip(number.denom().checked_mul(*whole.numer()));
        match parts {
            Some((part, whole)) if 0 < part && part <= whole => Ok(Rational64::new(part, whole)),
            _ => Err(self.fault(start, "a quantile's share must be above 0 and at most 1").fix(example)),
        }
    }
}
