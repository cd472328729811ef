//! How many of a pool's dice show one face, given how many show none of the faces before it.
//!
//! Walking the faces with these gives the joint counts without listing the orders of the dice: a multinomial is a chain
//! of binomials, and a deal from a deck a chain of hypergeometrics.

use super::pmf::Pmf;
use crate::exact::weight::product;

/// The number of hits in `tries`, at odds of `hit` to `miss`.
pub fn of_dice(tries: usize, hit: f64, miss: f64) -> Pmf {
    if hit == 0.0 {
        return Pmf::certain(0);
    }
    let mut chances = Vec::new();
    binomial(tries, hit, miss, &mut chances);
    Pmf::from_row(0, 1, &chances)
}

/// The number of `wanted` cards among those `dealt` from so many `cards`. It is built outward from the likeliest number
/// by P(k + 1) / P(k) = (wanted − k)(dealt − k) / ((k + 1)(others − dealt + k + 1)).
pub fn of_cards(dealt: i64, wanted: i64, cards: i64) -> Pmf {
    let (dealt, wanted) = (dealt.clamp(0, cards), wanted.clamp(0, cards));
    let (least, most) = ((dealt + wanted - cards).max(0), dealt.min(wanted));
    let likeliest = ((dealt + 1) * (wanted + 1) / (cards + 2)).clamp(least, most);
    let mut chances = vec![0.0; (most - least + 1) as usize];
    outward(&mut chances, (likeliest - least) as usize, |place| {
        let k = least + place as i64;
        [(wanted - k) * (dealt - k), (k + 1) * (cards - wanted - dealt + k + 1)].map(|ways| ways as f64)
    });
    Pmf::from_row(least, 1, &chances)
}

/// Fills `chances` from the `likeliest` and the odds of each next one to the one before, and scales them to a sum of 1.
fn outward(chances: &mut [f64], likeliest: usize, odds: impl Fn(usize) -> [f64; 2]) {
    chances[likeliest] = 1.0;
    for place in likeliest..chances.len() - 1 {
        let [next, this] = odds(place);
        chances[place + 1] = product(chances[place], next / this);
    }
    for place in (0..likeliest).rev() {
        let [next, this] = odds(place);
        chances[place] = product(chances[place + 1], this / next);
    }
    let scale = 1.0 / chances.iter().sum::<f64>();
    chances.iter_mut().for_each(|chance| *chance = product(*chance, scale));
}

/// The chance of each number of hits in `tries`, at odds of `hit` to `miss`. It is built outward from the likeliest
/// number by P(k + 1) / P(k) = (tries − k) / (k + 1) × hit / miss, so that no power underflows.
pub(super) fn binomial(tries: usize, hit: f64, miss: f64, chances: &mut Vec<f64>) {
    chances.clear();
    chances.resize(tries + 1, 0.0);
    let likeliest = (((tries + 1) as f64 * hit / (hit + miss)) as usize).min(tries);
    if miss == 0.0 {
        chances[tries] = 1.0;
        return;
    }
    outward(chances, likeliest, |hits| [(tries - hits) as f64 * hit, (hits + 1) as f64 * miss]);
}
