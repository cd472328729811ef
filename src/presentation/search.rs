//! The keys that make a break-even a search: its bounds, its step and when it is close enough.

use super::{Written, keys::BreakEvenKeys, values::StatedFigure};
use crate::{
    diagnostic::{Diagnostic, Result},
    document::At,
    limits,
    syntax::figure,
};

/// How a break-even is searched for.
#[derive(Clone, Debug)]
pub struct Search {
    pub steps: Steps,
    pub within: Option<Written>,
    /// The number at which what is matched stays, unless that moves along with the search.
    pub held: Option<f64>,
}

/// The numbers that a search may try. Its places are counts of steps from the low bound.
#[derive(Clone, Copy, Debug)]
pub enum Steps {
    /// The low bound, each step up from that, and the high bound. They are held as whole counts of their last decimal
    /// place, so that each is written without stray digits.
    Even { low: f64, high: f64, step: f64, per_one: f64 },
    /// From one against `low` to `high` against one: 1/3, 1/2, 1, 2, 3.
    Odds { low: f64, high: f64 },
}

impl Steps {
    /// The place of the high bound.
    pub fn last(&self) -> f64 {
        match *self {
            Self::Even { low, high, step, .. } => ((high - low) / step).ceil(),
            Self::Odds { low, high } => low + high - 2.0,
        }
    }

    pub fn ends(&self) -> [f64; 2] {
        [0.0, self.last()].map(|place| self.number(place))
    }

    /// The place to start from, which is likely to be the cheapest.
    pub fn origin(&self) -> f64 {
        if let Self::Odds { low, .. } = self { low - 1.0 } else { 0.0 }
    }

    /// How many steps to go first from the origin: as many as double it, where that makes sense.
    pub fn stride(&self) -> f64 {
        match *self {
            Self::Even { low, step, .. } if low > 0.0 => (low / step).min(self.last() / 4.0).floor().max(1.0),
            Self::Even { .. } => (self.last() / 64.0).floor().max(1.0),
            Self::Odds { .. } => 1.0,
        }
    }

    /// The number at a place. A part of a step is read off a straight line.
    pub fn number(&self, place: f64) -> f64 {
        let [below, above] = [place.floor(), place.ceil()].map(|place| match *self {
            Self::Even { low, high, step, per_one } => (low + place * step).min(high) / per_one,
            Self::Odds { low, .. } if place < low => 1.0 / (low - place),
            Self::Odds { low, .. } => place - low + 2.0,
        });
        below + (above - below) * place.fract() + 0.0
    }

    /// The whole place that is nearest a number.
    pub fn place(&self, number: f64) -> f64 {
        let place = match *self {
            Self::Even { low, step, per_one, .. } => (number * per_one - low) / step,
            Self::Odds { low, .. } if number < 1.0 => low - 1.0 / number,
            Self::Odds { low, .. } => number + low - 2.0,
        };
        place.round().clamp(0.0, self.last())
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
    if let Some(under) = between[0].text.strip_prefix("1/") {
        return odds(between, under, step);
    }
    let [(low, low_places), (high, high_places)] = [decimal(between, &between[0])?, decimal(between, &between[1])?];
    if low >= high {
        let fault = between.fault("a search needs a low bound and then a higher one");
        return Err(fault.fix("write them like `between = [1, 100]`"));
    }
    if step.is_none() && low_places.max(high_places) == 0 && high - low == 1.0 {
        let fault = between.fault(format!(
            "whole bounds are searched in steps of 1, so there is nothing between {low} and {high} to try"
        ));
        return Err(fault.fix("add `step = 0.01`, or widen the bounds"));
    }
    let own = step.map(|step| match decimal(step, step)? {
        (size, places) if size > 0.0 && size <= high - low => Ok((size, places)),
        _ => Err(step.fault("a step must be above 0, and no longer than from one bound to the other")),
    });
    let (own, places) = (own.transpose()?, low_places.max(high_places));
    let places = own.map_or(if places == 0 { 0 } else { places + 2 }, |(_, own)| places.max(own));
    let per_one = libm::exp10(places as f64);
    let [low, high] = [low, high].map(|end| (end * per_one).round());
    check_digits(between, low.abs().max(high.abs()).max(per_one))?;
    Ok(Steps::Even { low, high, step: own.map_or(1.0, |(size, _)| (size * per_one).round()), per_one })
}

/// The steps from a low bound that is one over `under`.
fn odds(between: &At<[StatedFigure; 2]>, under: &str, step: Option<&At<StatedFigure>>) -> Result<Steps> {
    let whole = |text: &str| figure(text).map(|(number, _)| number).filter(|it| it.fract() == 0.0 && *it >= 1.0);
    let (Some(low @ 2.0..), Some(high), None) = (whole(under), whole(&between[1].text), step) else {
        return Err(between
            .fault("bounds that start like \"1/8\" are odds, which end at a whole number and have no `step`")
            .fix("write them like `[\"1/8\", 20]`, or for even steps like `[0.125, 20]`"));
    };
    check_digits(between, low.max(high)).map(|()| Steps::Odds { low, high })
}

fn check_digits<T>(between: &At<T>, largest: f64) -> Result<()> {
    if largest > libm::exp10(f64::from(limits::SEARCH_DIGITS)) {
        let cause = format!("the numbers of this search would pass the limit of {} digits", limits::SEARCH_DIGITS);
        return Err(Diagnostic::limit(&between.span, cause).fix("use smaller bounds, or fewer decimals"));
    }
    Ok(())
}

/// A plain number, and how many decimals it needs.
fn decimal<T>(at: &At<T>, stated: &StatedFigure) -> Result<(f64, usize)> {
    let Some((number, _)) = figure(&stated.text) else {
        return Err(at.fault(format!("`{}` is not a plain number", stated.text)).fix("write it like `12` or `0.5`"));
    };
    Ok((
        number,
        number.to_string().split_once('.').map_or(usize::from(stated.has_point), |(_, decimals)| decimals.len()),
    ))
}
