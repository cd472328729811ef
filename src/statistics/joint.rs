//! The errors of several estimates that come from the same trials.
//!
//! To first order, an estimate's error is a sum of one term for each trial: that trial's influence. The covariance of two
//! estimates is then the sum of the products of their influences (the delta method), whatever their conditions are.

use super::{Count, Statistic, Summary, Z};

/// `sums[p][q]` is the sum of `xᵖ yᑫ` over the trials in which two measures both have a value.
pub type Products = [[f64; 3]; 3];

/// What `sums` would be if each `x` and each `y` were so much more.
pub fn shifted(sums: Products, [x, y]: [f64; 2]) -> Products {
    let shift = |[ones, firsts, squares]: [f64; 3], by: f64| {
        [ones, firsts + by * ones, squares + by * (2.0 * firsts + by * ones)]
    };
    let rows = sums.map(|row| shift(row, y));
    let columns = [0, 1, 2].map(|q| shift(rows.map(|row| row[q]), x));
    [0, 1, 2].map(|p| columns.map(|column| column[p]))
}

/// What one trial adds to an estimate's error.
#[derive(Clone, Copy, Debug)]
pub struct Influence {
    pub mean: f64,
    /// It is `terms[0] + terms[1] d + terms[2] d²`, for a value that lies `d` above the mean.
    terms: [f64; 3],
    /// That of the estimate.
    pub variance: f64,
    /// The furthest that any one trial pulled it down, and up.
    reach: [f64; 2],
}

impl Influence {
    pub fn of_chance(count: Count) -> Option<Self> {
        let (mean, count) = (count.share(), count.of as f64);
        let summary =
            Summary { count, mean, variance: mean * (1.0 - mean), fourth: 0.0, below: mean, above: 1.0 - mean };
        Self::of(Statistic::Mean, summary)
    }

    /// `None` for a quantile, which moves in jumps, and for values that were all alike.
    pub fn of(statistic: Statistic, Summary { count, mean, variance, fourth, below, above }: Summary) -> Option<Self> {
        let (terms, squares, reach) = match statistic {
            Statistic::Mean if variance > 0.0 => ([0.0, 1.0, 0.0], variance, [below, above]),
            Statistic::Deviation if variance > 0.0 => {
                let (slope, furthest) = (0.5 / variance.sqrt(), below.max(above));
                let squares = (fourth - variance * variance).max(0.0) * slope * slope;
                ([-variance * slope, 0.0, slope], squares, [variance * slope, furthest * furthest * slope])
            }
            _ => return None,
        };
        let each = |total: f64| total / count;
        Some(Self { mean, terms: terms.map(each), variance: each(squares), reach: reach.map(each) })
    }

    /// `sums` are of values that are measured from their means.
    pub fn covariance(&self, other: &Self, sums: Products) -> f64 {
        let with_other = |row: [f64; 3]| row.iter().zip(other.terms).map(|(sum, term)| sum * term).sum::<f64>();
        self.terms.iter().zip(sums).map(|(term, row)| term * with_other(row)).sum()
    }
}

/// How the errors of some estimates go together.
#[derive(Clone, Debug, Default)]
pub struct Errors {
    reaches: Vec<[f64; 2]>,
    /// Of each with itself and with those before it.
    covariances: Vec<Vec<f64>>,
}

impl Errors {
    /// Adds an estimate, given its covariance with each earlier one, and returns its place.
    pub fn push(&mut self, influence: &Influence, covariances: impl Iterator<Item = f64>) -> usize {
        self.reaches.push(influence.reach);
        self.covariances.push(covariances.chain([influence.variance]).collect());
        self.reaches.len() - 1
    }

    /// How far the 95% interval of a sum of the estimates, with these `weights`, reaches down and up.
    ///
    /// Two figures that part in only a few trials have a difference whose variance is barely known, or seems to be 0.
    /// So each arm is that of the score interval for a rare count, `e / 2 + √(n² + e² / 4)`, where `n` is the normal arm
    /// and `e` is the pull of Z² further trials that are as extreme as any that were seen.
    pub fn arms(&self, weights: &[f64]) -> [f64; 2] {
        let (mut variance, mut pulls) = (0.0, [0.0; 2]);
        for (place, &weight) in weights.iter().enumerate().filter(|(_, weight)| **weight != 0.0) {
            let (own, earlier) = self.covariances[place].split_last().expect("each has its own variance");
            let shared: f64 = earlier.iter().zip(weights).map(|(covariance, other)| covariance * other).sum();
            variance += weight * (weight * own + 2.0 * shared);
            for (side, pull) in pulls.iter_mut().enumerate() {
                *pull += weight.abs() * self.reaches[place][side ^ usize::from(weight < 0.0)];
            }
        }
        let normal = Z * variance.max(0.0).sqrt();
        pulls.map(|pull| Z * Z * pull / 2.0).map(|half| half + libm::hypot(normal, half))
    }
}
