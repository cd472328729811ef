//! Estimates and their 95% intervals. Only arithmetic and `libm` are used, so they are the same on every platform.

use num_rational::Rational64;

use super::{Bounds, Count, Estimate, Summary, TAIL, Z, to_float};

/// What is never seen may still be expected this many times: `-ln(TAIL)`.
const UNSEEN: f64 = 3.688_879_454_113_936;

/// `bound`, unless it is so far from what was `seen` that it only says how wide an integer is.
fn plausible(bound: f64, seen: f64) -> Option<f64> {
    ((bound - seen).abs() < 1e8 * seen.abs().max(1.0)).then_some(bound)
}

/// Clopper and Pearson's interval where hits or misses are few, and otherwise Wilson's with a continuity correction.
pub fn chance(Count { hits, of }: Count) -> Estimate {
    const FEW: u64 = 100;
    let (value, n) = (hits as f64 / of as f64, of as f64);
    let rarer = hits.min(of - hits);
    let (low, high) = if rarer <= FEW {
        let low = rarer.checked_sub(1).map_or(0.0, |fewer| chance_giving_at_most(fewer, of, 1.0 - TAIL));
        (low, chance_giving_at_most(rarer, of, TAIL))
    } else {
        let wilson = |k: f64, z: f64| (k + z * z / 2.0 + z * (k * (n - k) / n + z * z / 4.0).sqrt()) / (n + z * z);
        (wilson(rarer as f64 - 0.5, -Z), wilson(rarer as f64 + 0.5, Z))
    };
    if rarer == hits { Estimate { value, low, high } } else { Estimate { value, low: 1.0 - high, high: 1.0 - low } }
}

/// The chance at which `trials` give at most `hits`, a small number, with probability `target`. It is found by
/// Newton's method, or by bisection where a step of that would leave the bracket.
fn chance_giving_at_most(hits: u64, trials: u64, target: f64) -> f64 {
    let (k, n) = (hits as f64, trials as f64);
    let (mut low, mut high, mut p) = (0.0, 1.0, (k + 0.5) / n);
    for _ in 0..64 {
        let (mut term, odds) = (libm::exp(n * libm::log1p(-p)), p / (1.0 - p));
        let mut at_most = term;
        for i in (0..hits).map(|i| i as f64) {
            term *= odds * (n - i) / (i + 1.0);
            at_most += term;
        }
        let step = (at_most - target) * (1.0 - p) / (term * (n - k));
        if step.abs() < 1e-9 * p {
            return p + step;
        }
        *if at_most > target { &mut low } else { &mut high } = p;
        p = if low < p + step && p + step < high { p + step } else { (low + high) / 2.0 };
    }
    p
}

/// How far a mean of `count` values may be out on one side, given their `variance` and the `reach` of the furthest on
/// that side. The normal interval is too short where a few large values matter, so this adds room for some more of
/// them: about what Clopper and Pearson's adds for a rare event, and nothing to speak of otherwise.
fn margin(count: f64, variance: f64, reach: f64) -> f64 {
    Z * (variance / (count - 1.0).max(1.0)).sqrt() + (UNSEEN - 1.0) * reach / count
}

/// How far below and above the only value seen another might lie.
fn unseen_reach(seen: f64, bounds: Bounds) -> [f64; 2] {
    [bounds.low, bounds.high]
        .map(|bound| plausible(bound, seen).map_or(seen.abs().max(1.0), |bound| (bound - seen).abs()))
}

pub fn mean(summary: Summary, bounds: Bounds) -> Estimate {
    let Summary { count, mean, variance, below, above, .. } = summary;
    let [down, up] = if below + above > 0.0 {
        [below, above].map(|reach| margin(count, variance, reach))
    } else {
        unseen_reach(mean, bounds).map(|reach| reach * (UNSEEN / count).min(1.0))
    };
    Estimate { value: mean, low: (mean - down).max(bounds.low.min(mean)), high: (mean + up).min(bounds.high.max(mean)) }
}

/// The variance is the mean of the squared deviations, so its interval is made like a mean's.
pub fn deviation(summary: Summary, bounds: Bounds) -> Estimate {
    let Summary { count, mean, variance, fourth, below, above } = summary;
    let value = (variance * count / (count - 1.0).max(1.0)).sqrt();
    let (spread, furthest) = ((fourth - variance * variance).max(0.0), below.max(above));
    let up = if furthest > 0.0 {
        // The last term is the squared error of the mean, which is all there is when every deviation is equal.
        margin(count, spread, furthest * furthest - variance) + (Z + 0.3) * (Z + 0.3) * variance / count
    } else {
        let reach = unseen_reach(mean, bounds).into_iter().fold(0.0, f64::max);
        reach * reach * (UNSEEN / count).min(1.0)
    };
    let low = (variance - margin(count, spread, variance)).max(0.0).sqrt();
    Estimate { value, low, high: (variance + up).sqrt().max(value) }
}

/// The interval holds each value that the counts cannot rule out as the quantile. `outcomes` is not empty.
pub fn quantile(outcomes: &[(Rational64, u64)], share: Rational64, bounds: Bounds) -> Estimate {
    let running = outcomes.iter().scan(0, |so_far, outcome| {
        *so_far += outcome.1;
        Some(*so_far)
    });
    let at_most: Vec<u64> = running.collect();
    let (of, p) = (at_most[at_most.len() - 1], to_float(share));
    let first_not =
        |short: &dyn Fn(u64) -> bool| outcomes.get(at_most.partition_point(|&hits| short(hits))).map(|o| to_float(o.0));
    let (least, greatest) = (to_float(outcomes[0].0), to_float(outcomes[outcomes.len() - 1].0));
    let value =
        first_not(&|hits| i128::from(hits) * i128::from(*share.denom()) < i128::from(of) * i128::from(*share.numer()));
    let low = if chance(Count { hits: 0, of }).high >= p {
        plausible(bounds.low, least)
    } else {
        first_not(&|hits| chance(Count { hits, of }).high < p)
    };
    let high = first_not(&|hits| chance(Count { hits, of }).low < p).or(plausible(bounds.high, greatest));
    Estimate { value: value.unwrap_or(greatest), low: low.unwrap_or(least), high: high.unwrap_or(greatest) }
}
