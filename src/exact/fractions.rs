//! A roll solved a second time, in fractions of whole numbers.
//!
//! The solver is that of the first pass, with another [`Weight`]. A number that grows past a fixed length is given up,
//! so each operation has a bounded cost, and the meter's count of them bounds the whole.

use std::ops::AddAssign;

use dashu_int::ops::BitTest;
use dashu_ratio::RBig;
use num_rational::Rational64;
use rustc_hash::FxHashMap;

use super::{
    answer::{Declined, Halt},
    cost::{Budget, Meter, price},
    eliminate::Eliminator,
    linear::{self, Part, Term},
    lower::lower,
    plan::JoinPlan,
    program::{ALWAYS, Parts},
    statistic::MeasurePmf,
    weight::Weight,
};
use crate::{
    cancel::Cancel,
    fraction::{Fraction, NoFraction, is_workable},
    model::{Measured, Model, Operand, Statistic},
};

/// A measure's figure in fractions, or the reason why it has none.
pub type Fractions = Result<Measured<Fraction>, NoFraction>;

/// Works out each of the `wanted` measures. It does not look for faults, so [`solve`](super::solve) must have solved them.
pub fn fractions(model: &Model, wanted: &[usize], budget: Budget, cancel: &Cancel) -> Vec<Fractions> {
    if model.chain.is_some() {
        return vec![Err(NoFraction::NotARoll); wanted.len()];
    }
    let meter = Meter::new(budget, cancel.clone());
    let Ok(program) = lower(model, &meter) else { return vec![Err(NoFraction::TooLarge); wanted.len()] };
    let mut eliminator = Eliminator::new(&program, &meter, 0.0);
    let mut solved = FxHashMap::default();
    let each = wanted.iter().map(|&measure| {
        let (parts, statistic) = (program.measures[measure], model.measures[measure].statistic);
        if statistic == Statistic::Deviation {
            return Err(NoFraction::Deviation);
        }
        if statistic == Statistic::Mean
            && !solved.contains_key(&parts)
            && let Some(mean) = mean_by_terms(&mut eliminator, parts)
            && !matches!(mean, Err(NoFraction::TooLarge))
        {
            return mean.and_then(single);
        }
        let chances = solved.entry(parts).or_insert_with(|| chances(&mut eliminator, parts));
        figure(chances.as_ref().map_err(|&why| why)?, statistic)
    });
    each.collect()
}

/// The chance of each value, ascending, where the condition holds.
fn chances(eliminator: &mut Eliminator<Bounded>, parts: Parts) -> Result<Vec<(Rational64, RBig)>, NoFraction> {
    eliminator.meter.begin();
    let joint = eliminator.solve(&JoinPlan::of(eliminator.program, &parts), &[]).map_err(reason)?;
    let MeasurePmf { outcomes, total } = MeasurePmf::new(joint.factor.rows());
    outcomes.iter().map(|(value, weight)| Ok((*value, weight.over(&total).0.ok_or(NoFraction::TooLarge)?))).collect()
}

/// An unconditional mean, from those of the terms of a sum, whose outcomes then need not be listed.
fn mean_by_terms(eliminator: &mut Eliminator<Bounded>, parts: Parts) -> Option<Result<Bounded, NoFraction>> {
    let [ALWAYS, value, Operand::Const(denominator)] = parts else { return None };
    let (constant, terms) = linear::terms(eliminator.program, value, RBig::ONE / RBig::from(denominator), RBig::from)?;
    eliminator.meter.begin();
    Some(terms.into_iter().try_fold(Bounded::new(constant), |mut mean, (reg, Term { coefficient, copies })| {
        let (dice, part) = linear::like_parts(eliminator, reg).map_err(reason)?;
        let mut each = Bounded::default();
        match part {
            Part::Uniform(sides) => each = Bounded::share(sides + 1, 2),
            Part::Listed(pmf, _) => pmf.outcomes.iter().for_each(|(value, chance)| each += &exact(*value).and(chance)),
        }
        mean += &each.and(&Bounded::new(coefficient * copies * RBig::from(dice)));
        Ok(mean)
    }))
}

fn figure(chances: &[(Rational64, RBig)], statistic: Statistic) -> Fractions {
    let mut sum = Bounded::default();
    match statistic {
        _ if chances.is_empty() => Ok(Measured::Undefined),
        Statistic::Deviation => Err(NoFraction::Deviation),
        Statistic::Distribution => {
            let each = chances.iter().map(|(value, chance)| (*value, Fraction::new(chance.clone())));
            Ok(Measured::Distribution(each.collect()))
        }
        Statistic::Chance | Statistic::Mean => {
            chances.iter().for_each(|(value, chance)| sum += &exact(*value).and(&Bounded::new(chance.clone())));
            single(sum)
        }
        Statistic::Quantile(share) => {
            let reaching = chances.iter().find(|(_, chance)| {
                sum += &Bounded::new(chance.clone());
                sum.0 >= exact(share).0
            });
            single(reaching.map_or(Bounded(None), |&(value, _)| exact(value)))
        }
    }
}

fn exact(value: Rational64) -> Bounded {
    Bounded::share(*value.numer(), *value.denom())
}

fn single(number: Bounded) -> Fractions {
    number.0.map(|number| Measured::Single(Fraction::new(number))).ok_or(NoFraction::TooLarge)
}

fn reason(halt: Halt) -> NoFraction {
    if matches!(halt, Halt::Declined(Declined::Tail)) { NoFraction::Endless } else { NoFraction::TooLarge }
}

/// A fraction in lowest terms, or `None` for one that grew too long. Whatever is made from that is `None` too.
#[derive(Clone)]
struct Bounded(Option<RBig>);

impl Bounded {
    fn new(number: RBig) -> Self {
        Self(is_workable(&number).then_some(number))
    }

    fn with(&self, other: &Self, operation: impl FnOnce(&RBig, &RBig) -> RBig) -> Self {
        self.0.as_ref().zip(other.0.as_ref()).map_or(Self(None), |(a, b)| Self::new(operation(a, b)))
    }
}

impl Default for Bounded {
    fn default() -> Self {
        Self(Some(RBig::ZERO))
    }
}

impl AddAssign<&Self> for Bounded {
    fn add_assign(&mut self, other: &Self) {
        *self = self.with(other, |a, b| a + b);
    }
}

impl Weight for Bounded {
    const DENSE_PRICE: usize = price::DENSE_FRACTION;

    fn words(&self) -> usize {
        self.0.as_ref().map_or(1, |number| number.denominator().bit_len().div_ceil(64))
    }

    fn share(part: i64, whole: i64) -> Self {
        Self(Some(RBig::from_parts_signed(part.into(), whole.into())))
    }

    fn is_possible(&self) -> bool {
        self.0.as_ref().is_none_or(|number| !number.is_zero())
    }

    fn and(&self, other: &Self) -> Self {
        self.with(other, |a, b| a * b)
    }

    fn over(&self, other: &Self) -> Self {
        self.with(other, |a, b| a / b)
    }

    fn rough(&self) -> f64 {
        self.0.as_ref().map_or(f64::MIN_POSITIVE, RBig::to_f64_fast)
    }
}
