//! The keys that make a break-even a search: its bounds, its step and when it is close enough.

use super::{Written, keys::BreakEvenKeys, values::StatedFigure};
use crate::{
    diagnostic::{Diagnostic, Result},
    document::At,
    limits,
};

/// How a break-even is searched for.
#[derive(Clone, Debug)]
pub struct Search {
    pub steps: Steps,
    pub within: Option<Written>,
    /// The number at which what is matched stays, unless that moves along with the search.
    pub held: Option<f64>,
}

/// The numbers that a search may try: the low bound, each step up from that, and the high bound.
///
/// They are held as whole counts of their last decimal place, so that each is written without stray digits.
#[derive(Clone, Copy, Debug)]
pub struct Steps {
    low: f64,
    high: f64,
    step: f64,
    per_one: f64,
}

impl Steps {
    /// How many steps lead from one bound to the other.
    pub fn count(&self) -> f64 {
        ((self.high - self.low) / self.step).ceil()
    }

    pub fn ends(&self) -> [f64; 2] {
        [self.low, self.high].map(|end| end / self.per_one)
    }

    /// How many steps the low bound lies above zero.
    pub fn offset(&self) -> f64 {
        self.low / self.step
    }

    /// The number that is `place` steps up. A part of a step is read off a straight line.
    pub fn number(&self, place: f64) -> f64 {
        let [below, above] = [place.floor(), place.ceil()].map(|it| (self.low + it * self.step).min(self.high));
        (below + (above - below) * place.fract()) / self.per_one + 0.0
    }
}

impl Search {
    /// `None` if the break-even has no bounds, and so runs along listed cases.
    pub fn of(keys: &BreakEvenKeys) -> Result<Option<Self>> {
        let Some(between) = &keys.between else {
            return keys.step.as_ref().or(keys.within.as_ref()).map_or(Ok(None), |key| {
                let cause = format!("`{}` belongs to a search, which needs bounds", key.key.text());
                Err(Diagnostic::meaning(&key.key, cause).fix("add them, as in `between = [1, 100]`"))
            });
        };
        let within = keys.within.as_ref().map(|within| {
            let fault = || within.fault("`within` needs a figure above 0").fix("write it like `0.1` or `\"2%\"`");
            within.written.filter(|written| written.value() > 0.0).ok_or_else(fault)
        });
        Ok(Some(Self { steps: steps(between, keys.step.as_ref())?, within: within.transpose()?, held: None }))
    }

    /// How far an interval may reach from this `answer`, if that is stated.
    pub fn margin(&self, answer: f64) -> Option<f64> {
        let scale = |within| if matches!(within, Written::Percent(..)) { answer.abs() } else { 1.0 };
        self.within.map(|within| within.value() * scale(within))
    }
}

fn steps(between: &At<[StatedFigure; 2]>, step: Option<&At<StatedFigure>>) -> Result<Steps> {
    let [(low, low_places), (high, high_places)] = [decimal(between, &between[0])?, decimal(between, &between[1])?];
    if low >= high {
        let fault = between.fault("a search needs a low bound and then a higher one");
        return Err(fault.fix("write them like `between = [1, 100]`"));
    }
    let own = step.map(|step| match decimal(step, step)? {
        (size, places) if size > 0.0 && size <= high - low => Ok((size, places)),
        _ => Err(step.fault("a step must be above 0, and no longer than from one bound to the other")),
    });
    let (own, places) = (own.transpose()?, low_places.max(high_places));
    let places = own.map_or(if places == 0 { 0 } else { places + 2 }, |(_, own)| places.max(own));
    let per_one = libm::exp10(places as f64);
    let [low, high] = [low, high].map(|end| (end * per_one).round());
    if low.abs().max(high.abs()).max(per_one) > libm::exp10(f64::from(limits::SEARCH_DIGITS)) {
        let cause = format!("the numbers of this search would pass the limit of {} digits", limits::SEARCH_DIGITS);
        return Err(Diagnostic::limit(&between.span, cause).fix("use smaller bounds, or fewer decimals"));
    }
    Ok(Steps { low, high, step: own.map_or(1.0, |(size, _)| (size * per_one).round()), per_one })
}

/// A plain number, and how many decimals it needs.
fn decimal<T>(at: &At<T>, figure: &StatedFigure) -> Result<(f64, usize)> {
    let Some((number, _)) = crate::syntax::figure(&figure.text) else {
        return Err(at.fault(format!("`{}` is not a plain number", figure.text)).fix("write it like `12` or `0.5`"));
    };
    Ok((number, number.to_string().split_once('.').map_or(0, |(_, decimals)| decimals.len())))
}
