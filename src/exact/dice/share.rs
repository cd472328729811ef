//! How many of a pool's dice show one face, given how many show none of the faces before it.
//!
//! Walking the faces with these gives the joint counts without listing the orders of the dice: a multinomial is a chain
//! of binomials, and a deal from a deck a chain of hypergeometrics.

use super::pmf::Pmf;
use crate::exact::weight::{Weight, plain_sum};

/// The number of hits in `tries`, at odds of `hit` to `miss`.
pub fn of_dice<W: Weight>(tries: usize, hit: &W, miss: &W) -> Pmf<W> {
    if !hit.is_possible() {
        return Pmf::certain(0);
    }
    let mut chances = Vec::new();
    binomial(tries, hit, miss, &mut chances);
    Pmf::from_row(0, 1, &chances)
}

/// The number of `wanted` cards among those `dealt` from so many `cards`. It is built outward from the likeliest number
/// by P(k + 1) / P(k) = (wanted − k)(dealt − k) / ((k + 1)(others − dealt + k + 1)).
pub fn of_cards<W: Weight>(dealt: i64, wanted: i64, cards: i64) -> Pmf<W> {
    let (dealt, wanted) = (dealt.clamp(0, cards), wanted.clamp(0, cards));
    let (least, most) = ((dealt + wanted - cards).max(0), dealt.min(wanted));
    let likeliest = ((dealt + 1) * (wanted + 1) / (cards + 2)).clamp(least, most);
    let mut chances = vec![W::default(); (most - least + 1) as usize];
    outward(&mut chances, (likeliest - least) as usize, |place| {
        let k = least + place as i64;
        [(wanted - k) * (dealt - k), (k + 1) * (cards - wanted - dealt + k + 1)].map(|ways| W::share(ways, 1))
    });
    Pmf::from_row(least, 1, &chances)
}

/// Fills `chances` from the `likeliest` and the odds of each next one to the one before, and scales them to a sum of 1.
fn outward<W: Weight>(chances: &mut [W], likeliest: usize, odds: impl Fn(usize) -> [W; 2]) {
    chances[likeliest] = W::one();
    for place in likeliest..chances.len() - 1 {
        let [next, this] = odds(place);
        chances[place + 1] = chances[place].and(&next.over(&this));
    }
    for place in (0..likeliest).rev() {
        let [next, this] = odds(place);
        chances[place] = chances[place + 1].and(&this.over(&next));
    }
    let scale = W::one().over(&plain_sum(chances));
    chances.iter_mut().for_each(|chance| *chance = chance.and(&scale));
}

/// The chance of each number of hits in `tries`, at odds of `hit` to `miss`. It is built outward from the likeliest
/// number by P(k + 1) / P(k) = (tries − k) / (k + 1) × hit / miss, so that no power underflows.
pub(super) fn binomial<W: Weight>(tries: usize, hit: &W, miss: &W, chances: &mut Vec<W>) {
    chances.clear();
    chances.resize(tries + 1, W::default());
    let likeliest = (((tries + 1) as f64 * hit.rough() / (hit.rough() + miss.rough())) as usize).min(tries);
    if !miss.is_possible() {
        chances[tries] = W::one();
        return;
    }
    let times = |count: usize, chance: &W| W::share(count as i64, 1).and(chance);
    outward(chances, likeliest, |hits| [times(tries - hits, hit), times(hits + 1, miss)]);
}
