//! Chains whose answers are known in closed form.

use super::*;
use crate::exact::{Budget, Declined, cost::Meter};

impl Expand for Graph {
    type Error = Declined;

    fn expand(&mut self, _: State) -> Result<&Graph, Declined> {
        Ok(self)
    }
}

fn at(position: usize) -> State {
    State::new(2 + position)
}

/// A walk from `start` to either end of `0..=top`, where `moves` gives each edge's target and chance.
fn walk(top: usize, start: usize, reward: Option<f64>, moves: impl Fn(usize) -> [(usize, f64); 2]) -> Graph {
    let mut graph = Graph::new();
    let odds = graph.add_odds([(1.0, reward.map(|_| 0.0))].into_iter());
    graph.add_targets([at(start)]);
    graph.close(State::START, 0, odds);
    graph.add_state(Stage::END);
    for position in 1..top {
        let (state, first) = (graph.add_state(Stage::STEP), graph.edge_count());
        let odds = graph.add_odds(moves(position).into_iter().map(|(_, chance)| (chance, reward)));
        graph.add_targets(moves(position).map(|(to, _)| at(to)));
        graph.close(state, first, odds);
    }
    graph.add_state(Stage::END);
    graph
}

fn moments(graph: &Graph, position: usize) -> Option<Moments> {
    Some(absorb(graph, 3, |state| state, &Meter::new(Budget::ALONE, Default::default())).unwrap()?.at(at(position)))
}

#[track_caller]
fn assert_close(found: &[f64], expected: &[f64]) {
    assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() <= 1e-12 * b), "{found:?}, not {expected:?}");
}

#[test]
fn a_wait_is_geometric_however_long() {
    for (p, reward) in [(0.25, None), (0.25, Some(3.0)), (1e-15, None)] {
        let (graph, r) = (walk(2, 1, reward, |_| [(1, 1.0 - p), (2, p)]), reward.unwrap_or(1.0));
        assert_close(&moments(&graph, 2).unwrap(), &[1.0, r / p, r * r * (2.0 - p) / (p * p)]);
    }
}

#[test]
fn a_fair_walk_from_k_reaches_n_with_chance_k_in_n() {
    for (k, n) in [(1, 3), (20, 50), (100, 300)] {
        let graph = walk(n, k, None, |here| [(here - 1, 0.5), (here + 1, 0.5)]);
        // Those that do take (n² − k²) / 3 steps.
        let chance = k as f64 / n as f64;
        assert_close(&moments(&graph, n).unwrap(), &[chance, chance * (n * n - k * k) as f64 / 3.0]);
    }
}

#[test]
fn a_large_component_that_is_soon_left_keeps_its_rare_endings() {
    // A ring of 5,000 states, each of which ends half of the trials. Only the 500th ends them at the top.
    let graph = walk(5_001, 1, None, |here| [(here % 5_000 + 1, 0.5), (if here == 500 { 5_001 } else { 0 }, 0.5)]);
    let chance = 0.5_f64.powi(500);
    assert_close(&moments(&graph, 5_001).unwrap(), &[chance, 500.0 * chance, 250_000.0 * chance]);
}

#[test]
fn a_component_with_no_way_out_matters_only_if_it_is_reached() {
    let moves = |here| if here == 1 { [(0, 0.5), (4, 0.5)] } else { [(2, 0.5), (3, 0.5)] };
    assert_eq!(moments(&walk(4, 1, None, moves), 4), Some([0.5; 3]));
    assert_eq!(moments(&walk(4, 2, None, moves), 4), None);
}

#[test]
fn a_fair_walk_on_two_states_halves_with_each_step() {
    let (mut graph, meter) =
        (walk(3, 1, None, |here| [(here - 1, 0.5), (here + 1, 0.5)]), Meter::new(Budget::ALONE, Default::default()));
    let mut transient = Transient::start(&mut graph, 3, &meter).unwrap();
    for (end, chance) in [(0, 0.5), (3, 0.25), (0, 0.125)] {
        transient.step(&mut graph).unwrap();
        assert_eq!((transient.take(Stage::END), transient.going()), (vec![(at(end), chance)], chance));
    }
}
