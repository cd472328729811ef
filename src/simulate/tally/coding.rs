//! How a measure's value is written as one whole number, so that most fractions are tallied as quickly as whole numbers.

use num_rational::Rational64;

use crate::{
    limits,
    model::{Binary, Measure, Model, Range},
};

/// A value's code is `numerator * denominators.size() + denominator - denominators.low`. With one denominator, that is
/// just the numerator.
#[derive(Clone, Copy, Debug, serde::Serialize, serde::Deserialize)]
pub struct Coding {
    pub denominators: Range,
}

impl Coding {
    pub const WHOLE: Self = Self { denominators: Range::only(1) };

    /// A coding for the measure, unless its denominator varies and there would be too many codes.
    pub fn of(model: &Model, measure: &Measure) -> Option<Self> {
        let denominators = model.range(measure.denominator).clamp(Range::new(1, i64::MAX));
        let coding = Self { denominators };
        let most = limits::OUTCOMES as i64 / 4;
        let scaled = Binary::Multiply.range(model.range(measure.numerator), Range::only(coding.radix()));
        (coding.radix() == 1 || (coding.radix() <= most && scaled.within(Range::new(-most, most)))).then_some(coding)
    }

    /// The number of denominators.
    pub fn radix(self) -> i64 {
        self.denominators.size() as i64
    }

    pub fn decode(self, code: i64) -> Rational64 {
        Rational64::new(code.div_euclid(self.radix()), self.denominators.low + code.rem_euclid(self.radix()))
    }
}
