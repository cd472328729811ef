//! Tests of a claimed figure against a tally.
//!
//! A false alarm fails a user's run, so each test rests on an inequality that holds for any distribution and any number
//! of trials, never on a normal approximation. Each is given `evidence`, the log of one over its false-alarm rate.

use std::f64::consts::LN_2;

use num_rational::Rational64;

use super::{Bounds, Count, Summary, to_float};

/// A claimed figure may be out by this share of itself through rounding.
const ROUNDING: f64 = 1e-9;
/// A claimed distribution may leave out outcomes with this much chance between them, beyond what its sum shows.
const UNLISTED: f64 = 1e-11;

/// Whether there are too many hits for a chance of at most `p`, by Chernoff's bound.
fn too_many(Count { hits, of }: Count, p: f64, evidence: f64) -> bool {
    let (share, p) = (hits as f64 / of as f64, p.max(0.0) * (1.0 + ROUNDING));
    let misses = if hits == of { 0.0 } else { (of - hits) as f64 * (libm::log1p(-share) - libm::log1p(-p)) };
    share > p && hits as f64 * libm::log(share / p) + misses > evidence
}

/// Whether there are too few hits for a chance of at least `p`.
fn too_few(Count { hits, of }: Count, p: f64, evidence: f64) -> bool {
    too_many(Count { hits: of - hits, of }, 1.0 - p + UNLISTED, evidence)
}

pub fn chance(count: Count, claimed: f64, evidence: f64) -> bool {
    too_many(count, claimed, evidence + LN_2) || too_few(count, claimed, evidence + LN_2)
}

/// Tests each claimed outcome, and all the others together. Both lists ascend.
pub fn distribution(seen: &[(Rational64, u64)], claimed: &[(Rational64, f64)], evidence: f64) -> bool {
    let of = seen.iter().map(|outcome| outcome.1).sum();
    let evidence = evidence + libm::log(claimed.len() as f64 + 1.0);
    let hits = |outcome| seen.binary_search_by_key(&outcome, |seen| seen.0).map_or(0, |place| seen[place].1);
    let others = Count { hits: of - claimed.iter().map(|claim| hits(claim.0)).sum::<u64>(), of };
    let left_over = (1.0 - claimed.iter().map(|claim| claim.1).sum::<f64>()).max(0.0) + UNLISTED;
    too_many(others, left_over, evidence)
        || claimed.iter().any(|&(outcome, p)| chance(Count { hits: hits(outcome), of }, p, evidence))
}

/// At most `share` of trials lie below the true quantile, and at least that many at or below it.
pub fn quantile(seen: &[(Rational64, u64)], share: Rational64, claimed: f64, evidence: f64) -> bool {
    let up_to = |limit: f64| Count {
        hits: seen.iter().filter(|outcome| to_float(outcome.0) <= limit).map(|outcome| outcome.1).sum(),
        of: seen.iter().map(|outcome| outcome.1).sum(),
    };
    let (slack, share) = (claimed.abs() * 1e-14 + f64::MIN_POSITIVE, to_float(share));
    too_many(up_to(claimed - slack), share, evidence + LN_2) || too_few(up_to(claimed + slack), share, evidence + LN_2)
}

/// Bets on each value lying above the claimed mean, and separately below it, staking no more than the worst value
/// could lose. If the claim is true no bet gains on average, so a large gain is rare (Markov's inequality); the gain is
/// bounded by the sum and the sum of squares (Fan, Grama and Liu, 2015). Where values have no bound on one side, a
/// claim too far towards that side cannot be refuted, since it may rest on values that were never seen.
pub fn mean(summary: Summary, bounds: Bounds, claimed: f64, evidence: f64) -> bool {
    const STAKES: u32 = 64;
    let slack = ROUNDING * (claimed.abs() + summary.below + summary.above);
    let evidence = evidence + libm::log(f64::from(2 * STAKES));
    let wins = |lead: f64, worst_loss: f64| {
        let (lead, worst_loss) = (lead - slack, worst_loss + slack);
        let gain = |stake: f64| {
            let (sum, squares) = (lead / worst_loss, (summary.variance + lead * lead) / (worst_loss * worst_loss));
            summary.count * (stake * sum + (libm::log1p(-stake) + stake) * squares)
        };
        let mut stakes = std::iter::successors(Some(0.9), |stake| Some(stake * 0.75)).take(STAKES as usize);
        lead > 0.0 && (worst_loss <= 0.0 || stakes.any(|stake| gain(stake) > evidence))
    };
    wins(summary.mean - claimed, claimed - bounds.low) || wins(claimed - summary.mean, bounds.high - claimed)
}

/// Maurer and Pontil's bound (2009, theorem 10) on how far a sample's deviation strays.
pub fn deviation(summary: Summary, bounds: Bounds, claimed: f64, evidence: f64) -> bool {
    let freedom = summary.count - 1.0;
    let allowed = (bounds.high - bounds.low) * (2.0 * (evidence + LN_2) / freedom).sqrt()
        + ROUNDING * (claimed + summary.mean.abs());
    freedom > 0.0 && ((summary.variance * summary.count / freedom).sqrt() - claimed).abs() > allowed
}
