//! Sums of the products of two measures' values, which show how their errors go together.
//!
//! Only partners have them, so other models pay nothing. Each measure's values are first staged as columns of powers,
//! which are 0 where it has no value; each sum is then a dot product. All is added in a fixed order.
//!
//! Fifty partners make over a thousand pairs. But most have values in the same trials, so that a sum with a power of 0 is
//! one measure's own; and that of two chances is a count.

use std::{collections::BTreeMap, hint::select_unpredictable};

use crate::{
    model::{Model, Statistic},
    simulate::lanes::{Lane, mask},
    statistics::joint::{Products, shifted},
};

/// The sums that run side by side.
const STRANDS: usize = 16;

#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Joint {
    /// By the places of the two measures, the earlier first.
    pairs: BTreeMap<[usize; 2], Pair>,
}

#[derive(Clone, Copy, Debug, Default, serde::Serialize, serde::Deserialize)]
struct Pair {
    /// Values are measured from here, so that a large mean does not drown a small spread.
    origins: [f64; 2],
    sums: Products,
}

/// The values of each measure, if it has partners, in the trials that have just ended.
pub struct Stage(Vec<Staged>);

#[derive(Default)]
struct Staged {
    /// Its first value in this block.
    origin: Option<f64>,
    /// A column for each power from 0 to 1, or to 2 for a deviation.
    powers: Vec<Vec<f64>>,
    /// The sum of each.
    totals: [f64; 3],
    /// The lanes in which it has a value.
    mask: Vec<i8>,
    /// Measures that have the same mask have the same number here: the place of the first of them.
    mask_owner: usize,
    /// For a chance, the lanes in which it has a value other than its origin.
    departures: Option<Vec<i8>>,
}

/// The places of each two partners. A quantile's error is no sum over trials, so it has no use for one.
pub fn pairs(model: &Model) -> impl Iterator<Item = [usize; 2]> {
    let later = model.measures.iter().enumerate();
    let all = later.flat_map(|(place, measure)| measure.partners.iter().map(move |&partner| [partner, place]));
    all.filter(|pair| pair.iter().all(|&it| !matches!(model.measures[it].statistic, Statistic::Quantile(_))))
}

impl Stage {
    pub fn new(model: &Model) -> Self {
        let mut all = Vec::new();
        for measure in pairs(model).flatten() {
            let statistic = model.measures[measure].statistic;
            all.resize_with(all.len().max(measure + 1), Staged::default);
            all[measure].powers.resize(if statistic == Statistic::Deviation { 3 } else { 2 }, Vec::new());
            all[measure].departures = (statistic == Statistic::Chance).then(Vec::new);
        }
        Self(all)
    }

    /// Takes a measure's values, which `value` gives for the lanes of `mask`. Earlier partners have been taken.
    #[inline(always)]
    fn set(&mut self, measure: usize, mask: &[i8], value: impl Fn(usize) -> f64) {
        let mask_owner = self.0[..measure].iter().position(|earlier| earlier.mask == mask).unwrap_or(measure);
        let staged = &mut self.0[measure];
        staged.mask_owner = mask_owner;
        mask.clone_into(&mut staged.mask);
        let Staged { origin, powers, totals, departures, .. } = staged;
        if origin.is_none() && mask::any(mask) {
            *origin = Some(value(mask::first(mask)));
        }
        powers.iter_mut().for_each(|column| column.resize(mask.len(), 0.0));
        let ([ones, offsets, squares @ ..], origin) = (&mut powers[..], origin.unwrap_or(0.0)) else { return };
        let (ones, offsets) = (&mut ones[..mask.len()], &mut offsets[..mask.len()]);
        for lane in 0..mask.len() {
            ones[lane] = select_unpredictable(mask[lane] != 0, 1.0, 0.0);
            offsets[lane] = select_unpredictable(mask[lane] != 0, value(lane) - origin, 0.0);
        }
        for squares in squares {
            squares.iter_mut().zip(&*offsets).for_each(|(square, offset)| *square = offset * offset);
        }
        totals[0] = mask::count(mask) as f64;
        if let Some(departures) = departures {
            departures.resize(mask.len(), 0);
            departures.iter_mut().zip(&*offsets).for_each(|(departs, &offset)| *departs = i8::from(offset != 0.0));
            totals[1] = mask::count(departures) as f64 * direction(origin);
        } else {
            for power in 1..powers.len() {
                totals[power] = dot(&powers[0], &powers[power]);
            }
        }
    }

    #[inline(always)]
    pub fn set_scaled<T: Lane>(&mut self, measure: usize, numerators: &[T], scale: f64, mask: &[i8]) {
        let numerators = &numerators[..mask.len()];
        self.set(measure, mask, |lane| float(numerators[lane]) * scale);
    }

    #[inline(always)]
    pub fn set_fractions(&mut self, measure: usize, [numerators, denominators]: [&[i64]; 2], mask: &[i8]) {
        let (numerators, denominators) = (&numerators[..mask.len()], &denominators[..mask.len()]);
        self.set(measure, mask, |lane| float(numerators[lane]) / float(denominators[lane]));
    }
}

/// How far a chance's other value is from its `origin`.
#[inline(always)]
fn direction(origin: f64) -> f64 {
    1.0 - 2.0 * origin
}

/// Only 32-bit numbers are converted a vector at a time.
#[inline(always)]
fn float<T: Lane>(value: T) -> f64 {
    if size_of::<T>() < 8 { f64::from(value.widen() as i32) } else { value.widen() as f64 }
}

#[inline(always)]
fn dot(a: &[f64], b: &[f64]) -> f64 {
    let mut sums = [0.0; STRANDS];
    for (a, b) in a.as_chunks::<STRANDS>().0.iter().zip(b.as_chunks::<STRANDS>().0) {
        for strand in 0..STRANDS {
            sums[strand] += a[strand] * b[strand];
        }
    }
    sums.iter().sum()
}

impl Joint {
    pub fn new(model: &Model) -> Self {
        Self { pairs: pairs(model).map(|pair| (pair, Pair::default())).collect() }
    }

    #[inline(always)]
    pub fn add(&mut self, stage: &Stage) {
        for (measures, pair) in &mut self.pairs {
            let [a, b] = measures.map(|measure| &stage.0[measure]);
            pair.origins = [a, b].map(|staged| staged.origin.unwrap_or(0.0));
            let is_same_mask = a.mask_owner == b.mask_owner;
            for p in 0..a.powers.len() {
                for q in 0..b.powers.len() {
                    pair.sums[p][q] += match (p, q, &a.departures, &b.departures) {
                        (_, 0, ..) if is_same_mask => a.totals[p],
                        (0, ..) if is_same_mask => b.totals[q],
                        (1, 1, Some(one), Some(other)) => {
                            mask::count_both(one, other) as f64
                                * direction(pair.origins[0])
                                * direction(pair.origins[1])
                        }
                        _ => dot(&a.powers[p], &b.powers[q]),
                    };
                }
            }
        }
    }

    pub fn merge(&mut self, other: &Self) {
        for (pair, other) in self.pairs.values_mut().zip(other.pairs.values()) {
            if pair.sums[0][0] == 0.0 {
                pair.origins = other.origins;
            }
            let more = other.about(pair.origins);
            pair.sums.as_flattened_mut().iter_mut().zip(more.as_flattened()).for_each(|(sum, more)| *sum += more);
        }
    }

    /// The sums of two partners, the earlier first, with their values measured from `origins`. Those of squares hold
    /// only for a deviation.
    pub fn about(&self, measures: [usize; 2], origins: [f64; 2]) -> Products {
        self.pairs[&measures].about(origins)
    }
}

impl Pair {
    fn about(&self, origins: [f64; 2]) -> Products {
        shifted(self.sums, [0, 1].map(|measure| self.origins[measure] - origins[measure]))
    }
}
