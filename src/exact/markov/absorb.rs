//! Where a chain ends up, and with what reward.
//!
//! The expected visits v to the states satisfy v = start + vP, and those to an absorbing state are the chance of
//! ending there. Weighting each visit by the reward so far (a), or by its square (b), gives the same equations with
//! other sources, since an edge of reward r turns R into R + r and R² into R² + 2rR + r²:
//!
//! ```text
//! a[t] = Σ p × (a[s] + r v[s])        b[t] = Σ p × (b[s] + 2r a[s] + r² v[s])        over the edges from s to t
//! ```
//!
//! They are solved one strongly connected component at a time, each after all that lead into it, so a chain whose
//! cycles are short costs about one pass over its edges.

use std::cmp::Reverse;

use index_vec::{IndexVec, index_vec};

use super::{
    component::{Component, FEW_STATES},
    components::components,
    graph::{Graph, State},
};
use crate::exact::{
    answer::Declined,
    cost::{Meter, price},
};

/// A state's v, a and b.
pub type Moments = [f64; 3];

/// Each of those that was asked for, by state.
pub struct Visits(Vec<IndexVec<State, f64>>);

impl Visits {
    #[inline]
    pub fn at(&self, state: State) -> Moments {
        std::array::from_fn(|order| self.0.get(order).map_or(0.0, |moments| moments[state]))
    }
}

/// The first `orders` moments of each state, or `None` if the chain can reach a component that it never leaves.
///
/// The states of a large component are eliminated in descending `rank`, which is quickest if that keeps neighbours
/// together. Unexpanded states absorb.
pub fn absorb<Rank: Ord>(
    graph: &Graph,
    orders: usize,
    rank: impl Fn(State) -> Rank,
    meter: &Meter,
) -> Result<Option<Visits>, Declined> {
    meter.charge(price::absorption(graph.len(), graph.edge_count(), orders))?;
    let mut visits = Visits((0..orders).map(|_| index_vec![0.0; graph.len()]).collect());
    visits.0[0][State::START] = 1.0;
    let (mut states, bounds) = components(graph);
    let (mut component, mut solved) = (Component::new(graph.len()), Vec::new());
    for bounds in bounds.windows(2).rev() {
        let members = &mut states[bounds[0] as usize..bounds[1] as usize];
        if graph.targets(members[0]).is_empty() {
            continue;
        }
        if members.len() > FEW_STATES {
            meter.charge(price::RANKED_STATE * members.len())?;
            members.sort_by_cached_key(|&state| Reverse(rank(state)));
        }
        if !component.load(graph, members) {
            return Ok(None);
        }
        for order in 0..orders {
            for &state in members.iter().filter(|_| order > 0) {
                let [v, a, _] = visits.at(state);
                for ((target, p), r) in graph.edges(state).zip(graph.rewards(state)) {
                    visits.0[order][target] += p * r * if order == 1 { v } else { r * v + 2.0 * a };
                }
            }
            let moments = &mut visits.0[order][..];
            solved.clear();
            solved.extend(members.iter().map(|&state| moments[state]));
            component.solve(&mut solved, meter)?;
            for (&state, &moment) in members.iter().zip(&solved) {
                graph.edges(state).for_each(|(target, p)| moments[target] += moment * p);
            }
            // This undoes what the last loop added within the component.
            members.iter().zip(&solved).for_each(|(&state, &moment)| moments[state] = moment);
        }
    }
    Ok(Some(visits))
}
