//! The probability mass function of one number, and of what two independent ones make.

use num_integer::Integer;

use crate::{
    exact::{
        answer::Declined,
        cost::{Meter, price},
        factor::{Factor, FactorBuilder},
        weight::{Sum, Weight, merged, repeated},
    },
    model::{Binary, Range},
};

/// Outcomes that were not followed: their chance is at most `mass`, and they lie in `range`.
#[derive(Clone, Copy, Debug)]
pub struct Tail {
    pub mass: f64,
    pub range: Range,
}

impl Tail {
    pub fn join(a: Option<Self>, b: Option<Self>) -> Option<Self> {
        a.into_iter().chain(b).reduce(|a, b| Self { mass: a.mass + b.mass, range: a.range.union(b.range) })
    }
}

/// Ascending values, each with a positive weight.
#[derive(Clone, Debug, Default)]
pub struct Pmf<W = f64> {
    pub outcomes: Vec<(i64, W)>,
    pub tail: Option<Tail>,
}

impl<W: Weight> Pmf<W> {
    pub fn certain(value: i64) -> Self {
        Self { outcomes: vec![(value, W::one())], tail: None }
    }

    /// From outcomes in any order, which may repeat.
    pub fn collect(outcomes: impl IntoIterator<Item = (i64, W)>) -> Self {
        Self { outcomes: merged(outcomes), tail: None }
    }

    /// From the weights of `low`, `low + stride` and so on, of which 0 means impossible.
    pub fn from_row(low: i64, stride: i64, row: &[W]) -> Self {
        let possible = (0..).zip(row).filter(|(_, weight)| weight.is_possible());
        Self { outcomes: possible.map(|(place, weight)| (low + place * stride, weight.clone())).collect(), tail: None }
    }

    /// From a factor of one column.
    pub fn from_factor(factor: &Factor<W>) -> Self {
        Self::collect(factor.values.iter().copied().zip(factor.weights.iter().cloned()))
    }

    pub fn to_factor(&self) -> Factor<W> {
        let (values, weights) = self.outcomes.iter().cloned().unzip();
        Factor { width: 1, values, weights }
    }

    pub fn len(&self) -> usize {
        self.outcomes.len()
    }

    pub fn mass(&self) -> W {
        Sum::of(self.outcomes.iter().map(|outcome| outcome.1.clone()))
    }

    /// Bounds on the outcomes that are listed, of which there must be one.
    pub fn listed(&self) -> Range {
        Range::new(self.outcomes[0].0, self.outcomes[self.len() - 1].0)
    }

    /// Bounds on all outcomes.
    pub fn range(&self) -> Range {
        self.tail.map_or(self.listed(), |tail| tail.range.union(self.listed()))
    }

    /// The listed outcomes, each converted.
    pub fn map(&self, convert: impl Fn(i64) -> i64) -> Self {
        Self::collect(self.outcomes.iter().map(|(value, weight)| (convert(*value), weight.clone())))
    }

    /// The listed outcomes of both, as alternatives.
    pub fn either(&self, other: &Self) -> Self {
        Self::collect(self.outcomes.iter().chain(&other.outcomes).cloned())
    }

    pub fn scaled(mut self, factor: &W) -> Self {
        self.outcomes.iter_mut().for_each(|outcome| outcome.1 = outcome.1.and(factor));
        self
    }

    /// The greatest number that divides each gap between outcomes, which must span less than 2^63; 0 if there is none.
    pub fn stride(&self) -> i64 {
        let gaps = self.outcomes.windows(2).map(|pair| pair[1].0 - pair[0].0);
        gaps.fold(0, |stride, gap| if stride == 1 { 1 } else { stride.gcd(&gap) })
    }

    /// Lists a tail that has only one value, if that value is so much likelier that the tail's weight cannot show.
    pub fn with_known_tail(mut self) -> Self {
        let absorbs = |tail: &mut Tail| {
            let value = tail.range.constant();
            let mut same = self.outcomes.iter().filter(|outcome| Some(outcome.0) == value);
            same.any(|(_, weight)| weight.rough() + tail.mass == weight.rough())
        };
        self.tail.take_if(absorbs);
        self
    }

    /// The sum, difference, minimum, maximum or a comparison of the listed outcomes of two independent numbers.
    pub fn combine(&self, op: Binary, other: &Self, meter: &Meter) -> Result<Self, Declined> {
        meter.charge(price::SORTED_OUTCOME * (self.len() + other.len()))?;
        let narrow = |pmf: &Self| pmf.listed().within(Range::new(i64::MIN / 4, i64::MAX / 4));
        match op {
            Binary::Add if narrow(self) && narrow(other) => self.convolve(other, meter),
            Binary::Subtract if narrow(self) && narrow(other) => self.convolve(&other.map(|value| -value), meter),
            Binary::Add | Binary::Subtract => self.each_pair(op, other, meter),
            _ => Ok(self.by_order(op, other)),
        }
    }

    /// About how long the product of a weight from each is, as a multiple of the shortest.
    fn words_with(&self, other: &Self) -> usize {
        self.outcomes[0].1.words() + other.outcomes[0].1.words() - 1
    }

    fn each_pair(&self, op: Binary, other: &Self, meter: &Meter) -> Result<Self, Declined> {
        meter.charge(price::LOOKUP * self.len() * other.len() * self.words_with(other))?;
        let mut results = FactorBuilder::default();
        for (a, p) in &self.outcomes {
            other.outcomes.iter().try_for_each(|(b, q)| results.add(&[op.apply(*a, *b)], p.and(q), meter))?;
        }
        Ok(Self::from_factor(&results.into_factor()))
    }

    /// P(A + B = s) = Σ P(A = a) P(B = s − a): a shifted copy of one side, as a dense row, for each outcome of the other.
    fn convolve(&self, other: &Self, meter: &Meter) -> Result<Self, Declined> {
        let stride = self.stride().gcd(&other.stride()).max(1);
        let span = |pmf: &Self| usize::try_from((pmf.listed().size() - 1) / stride as u64 + 1).unwrap_or(usize::MAX);
        let cost = |(outer, inner): &(&Self, &Self)| price::dense_rows(outer.len(), span(inner));
        let order @ (outer, inner) = std::cmp::min_by_key((self, other), (other, self), cost);
        let length = span(outer).saturating_add(span(inner) - 1);
        let work = cost(&order) * W::DENSE_PRICE + price::OPERATION * length;
        if work > price::LOOKUP * outer.len() * inner.len() || length > price::DENSE_PER_STATE * meter.most_states() {
            return self.each_pair(Binary::Add, other, meter);
        }
        meter.charge(work * self.words_with(other))?;
        let place = |pmf: &Self, value: i64| ((value - pmf.outcomes[0].0) / stride) as usize;
        let (mut row, mut sums) = (vec![W::default(); span(inner)], vec![W::default(); length]);
        inner.outcomes.iter().for_each(|(value, weight)| row[place(inner, *value)] = weight.clone());
        let add_row = W::row_adder(&row);
        for (value, weight) in &outer.outcomes {
            add_row(&mut sums[place(outer, *value)..], weight);
        }
        let sum = Self::from_row(outer.outcomes[0].0 + inner.outcomes[0].0, stride, &sums);
        meter.hold(sum.len())?;
        Ok(sum)
    }

    /// For an `op` that is settled by the lower value and which side has it. Going down the values v, the cases are
    /// P(A = v) P(B = v), P(A = v) P(B > v) and P(A > v) P(B = v), so the cost is that of one sort.
    fn by_order(&self, op: Binary, other: &Self) -> Self {
        if op == Binary::Max {
            let flipped = |pmf: &Self| pmf.map(|value| !value);
            return flipped(&flipped(self).by_order(Binary::Min, &flipped(other)));
        }
        let (left, right) = (self.outcomes.iter().map(|o| (o, 0)), other.outcomes.iter().map(|o| (o, 1)));
        let mut all: Vec<_> = left.chain(right).collect();
        all.sort_by_key(|(outcome, _)| outcome.0);
        let (mut above, mut results) = (<[Sum<W>; 2]>::default(), Vec::with_capacity(all.len()));
        for run in all.chunk_by(|a, b| a.0.0 == b.0.0).rev() {
            let (value, higher) = (run[0].0.0, run[0].0.0.saturating_add(1));
            let mut here = <[W; 2]>::default();
            run.iter().for_each(|&(outcome, side)| here[side] = outcome.1.clone());
            let totals = above.clone().map(Sum::total);
            let cases = [
                (op.apply(value, value), &here[0], &here[1]),
                (op.apply(value, higher), &here[0], &totals[1]),
                (op.apply(higher, value), &totals[0], &here[1]),
            ];
            let possible = cases.into_iter().filter(|(_, p, q)| p.is_possible() && q.is_possible());
            results.extend(possible.map(|(result, p, q)| (result, p.and(q))));
            above.iter_mut().zip(here).for_each(|(sum, weight)| sum.add(weight));
        }
        Self::collect(results.into_iter().rev())
    }

    /// The sum of two independent numbers. If it has a tail, its highest outcomes join that, up to a chance of `cutoff`.
    pub fn plus(&self, other: &Self, cutoff: f64, meter: &Meter) -> Result<Self, Declined> {
        let shifted = |tail: Tail, by: &Self| Tail { range: Binary::Add.range(tail.range, by.range()), ..tail };
        let mut sum = self.combine(Binary::Add, other, meter)?;
        sum.tail = Tail::join(self.tail.map(|tail| shifted(tail, other)), other.tail.map(|tail| shifted(tail, self)));
        if let Some(tail) = &mut sum.tail {
            let most = tail.mass + cutoff;
            while let Some((value, weight)) = sum.outcomes.pop_if(|last| tail.mass + last.1.rough() <= most) {
                *tail = Tail { mass: tail.mass + weight.rough(), range: tail.range.union(Range::only(value)) };
            }
        }
        Ok(sum)
    }

    /// The sum of `count` independent copies.
    pub fn times(&self, count: i64, cutoff: f64, meter: &Meter) -> Result<Self, Declined> {
        if count < 1 {
            return Ok(Self::certain(0));
        }
        let sum = repeated(self, count as u64, |a, b| a.plus(b, cutoff, meter))?;
        // The rounding of one copy's weights is the same in every copy, so it grows with the count unless taken out.
        let mass = sum.mass();
        Ok(sum.scaled(&W::one().over(&mass)))
    }
}
