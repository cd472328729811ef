//! The shape of an engine's answer to one measure.

use num_rational::Rational64;

/// One measure's answer, where `T` is an exact number or an estimate.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Measured<T> {
    /// Its condition never held.
    Undefined,
    Single(T),
    /// The chance of each outcome, outcomes ascending.
    Distribution(Vec<(Rational64, T)>),
}
