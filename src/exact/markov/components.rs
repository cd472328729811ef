//! The strongly connected components of a graph.

use index_vec::{IndexVec, index_vec};

use super::graph::{Graph, State};

/// The states that the start leads to, grouped by component, and the bounds of the groups. No component leads to a
/// later one. This is Tarjan's algorithm (1972), with an explicit stack, and heights in `open` for its indices.
pub fn components(graph: &Graph) -> (Vec<State>, Vec<u32>) {
    const UNSEEN: u32 = 0;
    const PLACED: u32 = u32::MAX;
    let (mut states, mut bounds) = (Vec::with_capacity(graph.len()), vec![0]);
    // For each state, the least height in `open`, from 1, that it is known to lead to.
    let mut lowest: IndexVec<State, u32> = index_vec![UNSEEN; graph.len()];
    lowest[State::START] = 1;
    let (mut open, mut path) = (vec![State::START], vec![(State::START, 1, 0_u32)]);
    'search: while let Some(&mut (state, height, ref mut followed)) = path.last_mut() {
        for &target in &graph.targets(state)[*followed as usize..] {
            if lowest[target] == UNSEEN {
                open.push(target);
                lowest[target] = open.len() as u32;
                path.push((target, open.len() as u32, 0));
                continue 'search;
            }
            lowest[state] = lowest[state].min(lowest[target]);
            *followed += 1;
        }
        path.pop();
        if lowest[state] == height {
            states.extend(open.drain(height as usize - 1..).inspect(|&member| lowest[member] = PLACED));
            bounds.push(states.len() as u32);
        }
    }
    (states, bounds)
}
