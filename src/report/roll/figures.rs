//! The figures of a roll, in words.

use crate::{
    derived::Amount,
    presentation::Show,
    report::{
        grid::{Bucket, Outcomes},
        number,
    },
    results::{Answer, FIGURE, Fraction, Outcome, Roll, Unlisted},
};

const DECIMALS: usize = 2;
pub const SHOWS: [Show; 3] = [Show::Exactly, Show::AtLeast, Show::AtMost];
pub const SUMMARY: [&str; 4] = ["mean", "deviation", "range", "median"];

pub fn chance_of(outcomes: &Outcomes, place: usize, bucket: &Bucket, show: Show) -> f64 {
    outcomes.chance(place, bucket, show).map_or(0.0, |chance| chance.value)
}

/// The mean, deviation, range and median of a roll that is a number.
pub fn summary(roll: &Roll) -> Option<[String; 4]> {
    let figure = |name| Some(with_margin(roll.answer(name)?, |value| number::short(value, DECIMALS)));
    Some([figure("mean")?, figure("deviation")?, range(roll), figure("median")?])
}

/// An exact distribution follows an explosion only until its outcomes are vanishingly rare. From there on, only
/// its bounds say how far the roll goes.
fn range(roll: &Roll) -> String {
    const VANISHING: f64 = 1e-9;
    let (figures, outcomes) = (&roll.outcomes().figures, Outcomes::of([roll.outcomes()].into_iter()));
    let (Some(low), Some(high)) = (figures.first(), figures.last()) else { return "empty".into() };
    let listed = format!("{} to {}", outcomes.single(0).label, outcomes.single(figures.len() - 1).label);
    let (bounds, least, most) = match (roll.unlisted, &low.outcome, &high.outcome) {
        _ if roll.simulated_trials().is_some() => return format!("{listed} in the trials"),
        (unlisted, ..) if unlisted == Unlisted::None || low.value.min(high.value) >= VANISHING => return listed,
        (Unlisted::Within(bounds), Some(Outcome::Number(least)), Some(Outcome::Number(most))) => {
            (bounds, least.to_integer(), most.to_integer())
        }
        _ => return format!("{listed} and beyond"),
    };
    let end = |listed: i64, chance: f64, bound: i64| match chance >= VANISHING {
        true => Some(listed),
        false => (bound.abs_diff(listed) <= most.abs_diff(least)).then_some(bound),
    };
    match (end(least, low.value, bounds[0]), end(most, high.value, bounds[1])) {
        (Some(from), Some(to)) if (from, to) == (least, most) => listed,
        (Some(from), Some(to)) => format!("within {from} to {to}"),
        (Some(from), None) => format!("{from} and up"),
        (None, Some(to)) => format!("{to} and down"),
        (None, None) => "unlimited".into(),
    }
}

/// The chance of a roll that is a condition, as a percentage and as "1 in N".
pub fn chance(roll: &Roll) -> Option<[String; 2]> {
    let answer = roll.answer("chance")?;
    let one_in = match Amount::first_of(answer) {
        None => String::new(),
        Some(chance) if chance.is_exact() => number::one_in(chance.value, None),
        Some(chance) if chance.value == 0.0 => "never in the trials".into(),
        Some(chance) => format!("about {}", number::one_in(chance.value, None)),
    };
    Some([with_margin(answer, percent), one_in])
}

/// The value of a roll that is a statistic, or arithmetic on statistics.
pub fn figure(roll: &Roll) -> Option<String> {
    let is_chance = roll.results.outline.measures[0].kind.is_percentage();
    Some(with_margin(
        roll.answer(FIGURE)?,
        |value| if is_chance { percent(value) } else { number::short(value, 2 * DECIMALS) },
    ))
}

/// Whether a roll has a chance, a mean or a figure, and that as a fraction, if it is short and not a whole number.
pub fn short_fraction(roll: &Roll) -> Option<(&'static str, &Fraction)> {
    let (name, answer) = ["chance", "mean", FIGURE].into_iter().find_map(|name| Some((name, roll.answer(name)?)))?;
    let fraction = answer.figure()?.fraction.as_ref()?;
    (fraction.is_short() && !matches!(fraction.terms(), Some((_, 1)))).then_some((name, fraction))
}

fn with_margin(answer: &Answer, write: impl Fn(f64) -> String) -> String {
    match Amount::first_of(answer) {
        Some(figure) if figure.margin() > 0.0 => format!("{} ± {}", write(figure.value), write(figure.margin())),
        Some(figure) => write(figure.value),
        None => "empty".into(),
    }
}

pub fn percent(chance: f64) -> String {
    number::percent(chance, DECIMALS)
}
