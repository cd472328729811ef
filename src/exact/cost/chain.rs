//! Forecasts of what a chain will cost, from a sample of its states, and how far to explore it on the strength of them.
//!
//! The elements of the state are taken to vary independently, apart from those that the sample shows to follow from
//! another. So the number of states is about the product of how many values each of the rest was seen to take.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::{
    meter::Meter,
    price::{self, Work},
};
use crate::{arrange::Arrange, exact::weight::CUTOFFS, limits};

/// A chain with fewer states than this is solved without a forecast.
pub const SMALL: usize = 800;
/// The random walks that take a sample, and what they may cost before a first forecast and then a second.
pub const WALKS: usize = 16;
pub const WALK_ALLOWANCES: [Work; 2] = [Work(300_000), Work(1_500_000)];
/// With fewer walks finished, too much of the chain is unseen for it to be given longer than the simulation.
const ENOUGH_WALKS: usize = 3;
/// The most states whose elements are compared.
pub const SAMPLE: usize = 600;
/// An element follows from another if the pair takes no more than this many times the values of the other alone.
const NEARLY_DETERMINED: f64 = 1.2;
/// The states within a round that each counted member adds to a combination, for the orders in which the sides may act.
pub const STATES_PER_TURN: usize = 3;
/// A chain is not tried if it is forecast to have this many times the states allowed.
const HOPELESS: f64 = 20.0;
/// In no more steps than this, the elements reach too few of their combinations for a chain to be called hopeless.
const FEW_STEPS: u64 = 5;
/// Few fights need following for more steps than this, however high their limit.
const USUAL_STEPS: u64 = 200;
/// A value without bounds must be followed to about this many times as far as the walks see it go.
const UNBOUNDED_REACH: f64 = 6.0;
/// All that a state, and an edge, cost to find and to solve, where most runs are cached.
const WHOLE_STATE: f64 = 350.0;
const WHOLE_EDGE: f64 = 55.0;
/// How many times cheaper the later states can be than those of the sample, which found the caches empty.
const CACHE_GAIN: f64 = 3.0;
/// Reading the endings of one step.
const STEP_ENDINGS: f64 = 1_000.0;
/// How many deviations past their mean the steps must be followed: for a quantile, and until the rest cannot matter.
pub const QUANTILE_DEVIATIONS: f64 = 5.0;
pub const TAIL_DEVIATIONS: f64 = 70.0;

/// What has been seen of a chain.
pub struct Survey {
    pub states: usize,
    pub expanded: usize,
    pub edges: usize,
    /// For each element of the state, its values in some of the states.
    pub columns: Vec<Vec<i64>>,
    /// How many states may share one combination of those, and differ in how far the step has got.
    pub states_per_combination: usize,
    /// How many times more classes the counted families seem to have than the columns show.
    pub unseen_classes: f64,
}

#[derive(Clone, Copy, Default)]
pub struct Forecast {
    states: f64,
    edges: f64,
    work: f64,
    /// How many times that it may take.
    margin: f64,
}

impl Forecast {
    /// `is_unbounded` says that the states hold a value that can grow for ever.
    pub fn new(survey: Survey, is_unbounded: bool, meter: &Meter) -> Self {
        let (expanded, reach) = (survey.expanded as f64, if is_unbounded { UNBOUNDED_REACH } else { 1.0 });
        let states =
            combinations(survey.columns) * survey.unseen_classes * survey.states_per_combination as f64 * reach;
        let (states, degree) = (states.max(survey.states as f64), survey.edges as f64 / expanded);
        let so_far = meter.spent().units() / expanded;
        let each = (WHOLE_STATE + WHOLE_EDGE * degree).max(so_far / CACHE_GAIN);
        // Some fights read so much of the state that the caches gain nothing.
        let margin = price::CHAIN_MARGIN * (so_far / each).max(1.0);
        Self { states, edges: states * degree, work: states * each, margin }
    }

    pub fn is_hopeless(self, limit: Option<u64>, meter: &Meter) -> bool {
        limit.is_none_or(|limit| limit > FEW_STEPS) && self.states > HOPELESS * meter.most_states() as f64
    }

    /// Grants the work if the chain should fit, and returns how many states to explore first.
    pub fn fund(self, walks: usize, limit: Option<u64>, meter: &Meter) -> usize {
        let steps = limit.map_or(0, |limit| limit.min(USUAL_STEPS));
        let work = self.work + steps as f64 * step_work(self.states, self.edges);
        match walks {
            0 => false,
            1..ENOUGH_WALKS => meter.keep_pace(work, self.states),
            _ => meter.fund(work, self.states, self.margin),
        };
        if limit.is_some() { meter.most_states() } else { (price::CHAIN_MARGIN * self.states) as usize }
    }
}

/// How many states of a hopeless chain to explore all the same. Its elements may be tied together in ways that a
/// sample does not show, which is worth a moment to find out where no simulation stands by.
pub fn benefit_of_doubt(limit: Option<u64>, meter: &Meter) -> usize {
    if limit.is_some() { 0 } else { meter.most_states().saturating_sub(limits::EXACT_STATES_BESIDE) / 16 }
}

/// The work of following one step through so many states and edges.
pub fn step_work(states: f64, edges: f64) -> f64 {
    states * price::EMPTIED_STATE.units() + edges * price::FOLLOWED_EDGE.units() + STEP_ENDINGS
}

/// How many states to explore next, if `states` left a chance of `unexplored`; grants the work if they should fit.
///
/// In an endless chain that chance tends to fall geometrically with the states, so reaching the cutoff takes
/// ln(cutoff) / ln(unexplored) times as many. A fifth is added for safety.
pub fn fund_growth(states: usize, unexplored: f64, meter: &Meter) -> usize {
    let growth = 1.2 * libm::log(CUTOFFS[0]) / libm::log(unexplored.min(0.5));
    meter.fund(growth * meter.spent().units(), growth * states as f64, price::CHAIN_MARGIN);
    if unexplored > 0.5 {
        meter.withdraw_forecast();
    }
    (states as f64 * growth.clamp(2.0, 8.0)) as usize
}

/// About how many classes a family of so many `members` has, if no more than `kinds` of its records are seen together,
/// and each is shared by no more members than the `most` that have been seen to.
pub fn classes(members: usize, kinds: usize, most: impl Iterator<Item = usize>) -> f64 {
    // By how many records are used, and by how many members.
    let mut ways = vec![vec![0.0; members + 1]; kinds + 1];
    ways[0][0] = 1.0;
    for most in most {
        for used in (0..kinds).rev() {
            for taken in 1..=members {
                ways[used + 1][taken] += ways[used][taken.saturating_sub(most)..taken].iter().sum::<f64>();
            }
        }
    }
    ways.iter().map(|ways| ways[members]).sum()
}

/// About how many different rows the columns can make.
fn combinations(columns: Vec<Vec<i64>>) -> f64 {
    let counted = |column: Vec<i64>| (column.iter().collect::<FxHashSet<_>>().len(), column);
    let mut columns: Vec<_> = columns.into_iter().map(counted).filter(|(count, _)| *count > 1).collect();
    columns.arrange_by_key(|(count, _)| Reverse(*count));
    let mut pairs = FxHashSet::default();
    let mut follows = |column: &[i64], (count, key): &(usize, Vec<i64>)| {
        let most = (*count as f64 * NEARLY_DETERMINED) as usize;
        pairs.clear();
        // Unless each value of the key is seen several times, anything would seem to follow from it.
        4 * count <= column.len() && key.iter().zip(column).all(|(&a, &b)| !pairs.insert((a, b)) || pairs.len() <= most)
    };
    // Each column follows from an earlier key column, or is one. Those that follow are hashed together, row by row.
    let mut dependents = vec![0_i64; columns.first().map_or(0, |column| column.1.len())];
    let (mut keys, mut determines) = (Vec::new(), Vec::new());
    for column in columns {
        if let Some(key) = keys.iter().position(|key| follows(&column.1, key)) {
            determines[key] = true;
            dependents
                .iter_mut()
                .zip(&column.1)
                .for_each(|(all, value)| *all = all.wrapping_mul(31).wrapping_add(*value));
        } else {
            keys.push(column);
            determines.push(false);
        }
    }
    // A column may also follow from all those that follow from others, as a headcount does from who is standing.
    let dependents = counted(dependents);
    let free =
        keys.iter().zip(determines).filter(|((_, column), determines)| *determines || !follows(column, &dependents));
    free.map(|((count, _), _)| *count as f64).product()
}
