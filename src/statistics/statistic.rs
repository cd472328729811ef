//! What a measure works out from its trials.

use num_rational::Rational64;
use serde::{Serialize, Serializer};

/// The function that a measure is written with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Statistic {
    Chance,
    Mean,
    Deviation,
    /// The lowest value with at least this share at or below it. `median` is the quantile one half.
    Quantile(#[serde(serialize_with = "as_decimal")] Rational64),
    Distribution,
}

fn as_decimal<S: Serializer>(share: &Rational64, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_f64(*share.numer() as f64 / *share.denom() as f64)
}
