//! Arithmetic on chances: they are only added and multiplied, so small ones keep their digits.

use std::ops::AddAssign;

/// The least weight of a possible outcome. Products stop here, so that what can happen is never taken for
/// what cannot, and the processor never meets its slow subnormal numbers.
pub const FLOOR: f64 = 1e-300;

/// The least chance whose digits cannot have been touched by [`FLOOR`].
pub const SMALLEST: f64 = 1e-270;

/// The chance below which endless outcomes are left unfollowed, on each try in turn.
pub const CUTOFFS: [f64; 4] = [1e-38, 1e-76, 1e-150, 1e-290];
/// How many raised events are followed from one cause, on each try in turn.
pub const LONGEST_CHAINS: [i64; 5] = [32, 80, 200, 500, crate::limits::RAISED_EVENTS];

/// The chance of two independent, possible things.
#[inline]
pub fn product(a: f64, b: f64) -> f64 {
    let product = a * b;
    if product > FLOOR { product } else { FLOOR }
}

/// A chance, as rolls are solved in it: an `f64`, or a fraction of whole numbers. The default is 0.
pub trait Weight: Clone + Default + for<'a> AddAssign<&'a Self> {
    /// What arithmetic along a dense row costs, as a multiple of what it does in `f64`s.
    const DENSE_PRICE: usize;

    /// How many 64-bit words it takes, which arithmetic on it costs in proportion to.
    fn words(&self) -> usize {
        1
    }

    fn share(part: i64, whole: i64) -> Self;

    fn one() -> Self {
        Self::share(1, 1)
    }

    fn is_possible(&self) -> bool;

    /// The chance of this and an independent `other`, both possible.
    fn and(&self, other: &Self) -> Self;

    /// This divided by a possible `other`.
    fn over(&self, other: &Self) -> Self;

    /// For bounds and guesses, never for a figure.
    fn rough(&self) -> f64;

    /// Adds `term` to a [`Sum`].
    fn accumulate(sum: &mut Sum<Self>, term: Self) {
        sum.total += &term;
    }

    /// What adds a multiple of `row`, in which 0 means impossible, to the start of another.
    fn row_adder(row: &[Self]) -> impl Fn(&mut [Self], &Self) {
        move |sums, factor| {
            let possible = sums.iter_mut().zip(row).filter(|(_, weight)| weight.is_possible());
            possible.for_each(|(sum, weight)| *sum += &factor.and(weight));
        }
    }
}

impl Weight for f64 {
    const DENSE_PRICE: usize = 1;

    #[inline]
    fn share(part: i64, whole: i64) -> Self {
        part as f64 / whole as f64
    }

    #[inline]
    fn is_possible(&self) -> bool {
        *self > 0.0
    }

    #[inline]
    fn and(&self, other: &Self) -> Self {
        product(*self, *other)
    }

    #[inline]
    fn over(&self, other: &Self) -> Self {
        self / other
    }

    #[inline]
    fn rough(&self) -> f64 {
        *self
    }

    #[inline]
    fn accumulate(sum: &mut Sum, term: Self) {
        let term = term - sum.excess;
        let total = sum.total + term;
        sum.excess = (total - sum.total) - term;
        sum.total = total;
    }

    /// Where no product can reach the [`FLOOR`], the loop has no test, and so is vectorised.
    #[inline]
    fn row_adder(row: &[Self]) -> impl Fn(&mut [Self], &Self) {
        let least = row.iter().fold(1.0, |least, &weight| if weight > 0.0 && weight < least { weight } else { least });
        move |sums, &factor| {
            let floor = FLOOR / factor;
            if least >= floor {
                sums.iter_mut().zip(row).for_each(|(sum, weight)| *sum += factor * weight);
            } else {
                let raised = |weight: f64| if weight > 0.0 && weight < floor { floor } else { weight };
                sums.iter_mut().zip(row).for_each(|(sum, &weight)| *sum += factor * raised(weight));
            }
        }
    }
}

/// A sum that carries its own rounding error (Kahan's method), so that a million terms lose no digits.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sum<W = f64> {
    total: W,
    excess: W,
}

impl<W: Weight> Sum<W> {
    pub fn of(terms: impl IntoIterator<Item = W>) -> W {
        let mut sum = Self::default();
        terms.into_iter().for_each(|term| sum.add(term));
        sum.total
    }

    #[inline]
    pub fn add(&mut self, term: W) {
        W::accumulate(self, term);
    }

    pub fn total(self) -> W {
        self.total
    }
}

/// The sum of a few weights, which is quicker than a [`Sum`].
pub fn plain_sum<W: Weight>(weights: &[W]) -> W {
    let mut sum = W::default();
    weights.iter().for_each(|weight| sum += weight);
    sum
}

/// The `outcomes` in ascending order, with the weights of equal ones added.
pub fn merged<T: Copy + Ord, W: Weight>(outcomes: impl IntoIterator<Item = (T, W)>) -> Vec<(T, W)> {
    let mut outcomes: Vec<_> = outcomes.into_iter().collect();
    outcomes.sort_by_key(|&(value, _)| value);
    let runs = outcomes.chunk_by(|a, b| a.0 == b.0);
    runs.map(|run| (run[0].0, Sum::of(run.iter().map(|outcome| outcome.1.clone())))).collect()
}

/// `count` independent copies of `one`, joined by an associative `join`, by repeated squaring.
pub fn repeated<T: Clone, E>(one: &T, count: u64, mut join: impl FnMut(&T, &T) -> Result<T, E>) -> Result<T, E> {
    let mut result = one.clone();
    for bit in (0..count.ilog2()).rev() {
        result = join(&result, &result)?;
        if count >> bit & 1 == 1 {
            result = join(&result, one)?;
        }
    }
    Ok(result)
}
