//! The strongly connected components of a graph.

use fixedbitset::FixedBitSet;
use index_vec::{IndexVec, index_vec};

use super::graph::{Graph, State};

/// The states that the start leads to, grouped by component, and the bounds of the groups. No component leads to a
/// later one. This is Tarjan's algorithm (1972), with an explicit stack, and heights in `open` for its indices.
pub fn components(graph: &Graph) -> (Vec<State>, Vec<u32>) {
    const UNSEEN: u32 = 0;
    let (mut states, mut bounds) = (Vec::with_capacity(graph.len()), vec![0]);
    // For each state, the least height in `open`, from 1, that it is known to lead to.
    let mut lowest: IndexVec<State, u32> = index_vec![UNSEEN; graph.len()];
    lowest[State::START] = 1;
    // Most edges lead to these, and the set is small enough to stay in the processor's cache.
    let mut placed = FixedBitSet::with_capacity(graph.len());
    let (mut open, mut path) = (vec![State::START], vec![(State::START, 1, 0_u32)]);
    'search: while let Some(&mut (state, height, ref mut followed)) = path.last_mut() {
        let mut least = lowest[state];
        for (place, &target) in (*followed..).zip(&graph.targets(state)[*followed as usize..]) {
            if placed[target.index()] {
                continue;
            }
            if lowest[target] == UNSEEN {
                open.push(target);
                (lowest[state], lowest[target], *followed) = (least, open.len() as u32, place);
                path.push((target, open.len() as u32, 0));
                continue 'search;
            }
            least = least.min(lowest[target]);
        }
        path.pop();
        lowest[state] = least;
        if least == height {
            states.extend(open.drain(height as usize - 1..).inspect(|member| placed.insert(member.index())));
            bounds.push(states.len() as u32);
        }
    }
    (states, bounds)
}
