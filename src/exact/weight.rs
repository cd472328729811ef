//! Arithmetic on chances: they are only added and multiplied, so small ones keep their digits.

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

/// A sum that carries its own rounding error (Kahan's method), so that a million terms lose no digits.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sum {
    total: f64,
    excess: f64,
}

impl Sum {
    pub fn of(terms: impl IntoIterator<Item = f64>) -> f64 {
        let mut sum = Self::default();
        terms.into_iter().for_each(|term| sum.add(term));
        sum.total
    }

    #[inline]
    pub fn add(&mut self, term: f64) {
        let term = term - self.excess;
        let total = self.total + term;
        self.excess = (total - self.total) - term;
        self.total = total;
    }

    pub fn total(self) -> f64 {
        self.total
    }
}

/// The `outcomes` in ascending order, with the weights of equal ones added.
pub fn merged<T: Copy + Ord>(outcomes: impl IntoIterator<Item = (T, f64)>) -> Vec<(T, f64)> {
    let mut outcomes: Vec<_> = outcomes.into_iter().collect();
    outcomes.sort_by_key(|&(value, _)| value);
    outcomes.chunk_by(|a, b| a.0 == b.0).map(|run| (run[0].0, Sum::of(run.iter().map(|outcome| outcome.1)))).collect()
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
