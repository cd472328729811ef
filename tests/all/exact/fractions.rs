//! The fractions of generated rolls are those that counting every way for the dice to fall gives.

use std::collections::BTreeMap;

use num_rational::{Ratio, Rational64};
use oddsmith::{
    Fraction, NoFraction,
    internals::{
        compile::Options,
        exact::{self, Budget},
        model::Measured,
    },
};

use super::{
    analysis, model_of,
    properties::{GeneratedRoll, explodes, generated_roll},
};

type Exact = Ratio<i128>;

fn widened(value: Rational64) -> Exact {
    Exact::new((*value.numer()).into(), (*value.denom()).into())
}

fn as_text(figure: &Measured<Fraction>) -> Measured<String> {
    match figure {
        Measured::Undefined => Measured::Undefined,
        Measured::Single(fraction) => Measured::Single(fraction.to_string()),
        Measured::Distribution(each) => {
            Measured::Distribution(each.iter().map(|it| (it.0, it.1.to_string())).collect())
        }
    }
}

/// The mean, distribution and median of values that have these weights.
fn figures(weights: &BTreeMap<Rational64, Exact>) -> [Measured<String>; 3] {
    let (total, mut below): (Exact, _) = (weights.values().sum(), Exact::default());
    let middle = weights.iter().find(|&(_, weight)| {
        below += weight;
        below * 2 >= total
    });
    let Some((median, _)) = middle else { return [const { Measured::Undefined }; 3] };
    let mean = weights.iter().map(|(&value, weight)| widened(value) * weight).sum::<Exact>() / total;
    let chances = weights.iter().map(|(&value, weight)| (value, (weight / total).to_string()));
    [
        Measured::Single(mean.to_string()),
        Measured::Distribution(chances.collect()),
        Measured::Single(median.to_string()),
    ]
}

/// Returns whether there were fractions to compare.
fn check(seed: u64) -> bool {
    let Some(GeneratedRoll { rules, value, ways }) = generated_roll(seed) else { return false };
    let mut weights = BTreeMap::new();
    for (result, chance) in ways {
        let Ok(result) = result else { return false };
        // A way is one in the product of its dice's sides, which is under a billion.
        let weight = Exact::new(1, chance.recip().round() as i128);
        result.into_iter().for_each(|value| *weights.entry(value).or_default() += weight);
    }

    let measures = ["mean", "distribution", "median"].map(|statistic| format!("{statistic}({value})"));
    let text = analysis(&rules, &measures.each_ref().map(String::as_str));
    for options in [Options::Optimised, Options::Plain] {
        let model = model_of(&text, options).unwrap_or_else(|fault| panic!("{fault}"));
        let found = exact::fractions(&model, &[0, 1, 2], Budget::ALONE, &Default::default());
        // Dice that explode may be rolled in a branch that is never taken.
        if explodes(&model) && found.contains(&Err(NoFraction::Endless)) {
            return false;
        }
        let found: Vec<_> = found.iter().map(|figure| figure.as_ref().map(as_text)).collect();
        assert_eq!(found, figures(&weights).map(Ok), "in\n{text}");
    }
    true
}

#[test]
fn generated_rolls_have_the_fractions_that_counting_gives() {
    let compared = (1000..1600).filter(|&seed| check(seed)).count();
    assert!(compared >= 300, "only {compared} were compared");
}
