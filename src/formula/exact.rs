//! A formula in fractions of whole numbers.

use dashu_int::ops::BitTest;
use dashu_ratio::RBig;
use num_rational::Rational64;

use super::{Empty, Numbers, Worked};
use crate::fraction::{Fraction, is_workable};

/// No decimal is as large as 2 to this power, so no figure's fraction need be.
const MOST_BITS: usize = 2_000;

/// Given a measure's place, its fraction.
pub struct Fractions<F>(pub F);

fn bounded(number: RBig) -> Worked<Fraction> {
    let fits = is_workable(&number) && number.numerator().bit_len() <= MOST_BITS;
    fits.then(|| Fraction::new(number)).ok_or(Empty::TooLarge)
}

impl<F: Fn(usize) -> Option<Fraction>> Numbers for Fractions<F> {
    type Number = Fraction;

    fn part(&self, measure: usize) -> Worked<Fraction> {
        self.0(measure).ok_or(Empty::Undefined)
    }

    fn number(&self, number: Rational64) -> Fraction {
        Fraction::new(RBig::from(*number.numer()) / RBig::from(*number.denom()))
    }

    fn add(&self, a: &Fraction, b: &Fraction) -> Worked<Fraction> {
        bounded(a.number() + b.number())
    }

    fn multiply(&self, a: &Fraction, b: &Fraction) -> Worked<Fraction> {
        bounded(a.number() * b.number())
    }

    fn divide(&self, a: &Fraction, b: &Fraction) -> Worked<Fraction> {
        if b.number().is_zero() { Err(Empty::Undefined) } else { bounded(a.number() / b.number()) }
    }

    fn floor(&self, a: &Fraction) -> Fraction {
        Fraction::new(a.number().floor().into())
    }

    fn max(&self, a: &Fraction, b: &Fraction) -> Fraction {
        a.max(b).clone()
    }

    fn is_positive(&self, a: &Fraction) -> Fraction {
        self.number(i64::from(*a > Fraction::default()).into())
    }

    fn choose(&self, condition: &Fraction, branches: [&Worked<Fraction>; 2]) -> Worked<Fraction> {
        branches[usize::from(condition.number().is_zero())].clone()
    }
}
