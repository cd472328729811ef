//! Figures as fractions of whole numbers, and why some have none.

use std::{
    fmt,
    ops::{Add, Sub},
    sync::{Arc, LazyLock},
};

use dashu_int::UBig;
use dashu_ratio::RBig;
use serde::{Deserialize, Serialize, Serializer};

use crate::limits;

/// Whether a number is within [`limits::FRACTION_DIGITS`].
pub fn is_workable(number: &RBig) -> bool {
    static TOO_LONG: LazyLock<UBig> = LazyLock::new(|| UBig::from(10u8).pow(limits::FRACTION_DIGITS));
    *number.denominator() < *TOO_LONG
}

/// A figure with no rounding at all, in lowest terms. It is displayed and serialised as `7/432`, `-1/6` or `3`.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fraction(Arc<RBig>);

impl Fraction {
    pub(crate) const SHORT_DENOMINATOR: u64 = 9_999_999_999;

    /// Its numerator and denominator, if they fit. Its text has them however long they are.
    pub fn terms(&self) -> Option<(i128, u128)> {
        Some((self.0.numerator().try_into().ok()?, self.0.denominator().try_into().ok()?))
    }

    pub(crate) fn new(number: RBig) -> Self {
        Self(Arc::new(number))
    }

    pub(crate) fn number(&self) -> &RBig {
        &self.0
    }

    /// Whether it can be taken in at a glance.
    pub(crate) fn is_short(&self) -> bool {
        self.terms().is_some_and(|(_, denominator)| denominator <= Self::SHORT_DENOMINATOR.into())
    }

    /// `None` if `other` is 0.
    pub(crate) fn over(&self, other: &Self) -> Option<Self> {
        (!other.0.is_zero()).then(|| Self::new(&*self.0 / &*other.0))
    }
}

impl Add for &Fraction {
    type Output = Fraction;

    fn add(self, other: Self) -> Fraction {
        Fraction::new(&*self.0 + &*other.0)
    }
}

impl Sub for &Fraction {
    type Output = Fraction;

    fn sub(self, other: Self) -> Fraction {
        Fraction::new(&*self.0 - &*other.0)
    }
}

impl fmt::Display for Fraction {
    fn fmt(&self, to: &mut fmt::Formatter) -> fmt::Result {
        let (numerator, denominator) = (self.0.numerator(), self.0.denominator());
        to.pad(&if self.0.is_int() { numerator.to_string() } else { format!("{numerator}/{denominator}") })
    }
}

impl Serialize for Fraction {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Why an answer has no fractions, although they were asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum NoFraction {
    /// It is of a repeat or a fight.
    NotARoll,
    /// It is a deviation, which is a square root.
    Deviation,
    /// It is an estimate.
    Simulated,
    /// Its dice explode, so that there is no end to its outcomes.
    Endless,
    /// Its numbers have too many digits, or take too much work.
    TooLarge,
}
