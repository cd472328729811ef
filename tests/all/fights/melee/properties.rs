use proptest::{
    strategy::{Strategy, ValueTree},
    test_runner::TestRunner,
};

use super::generate::{Fight, INITIATIVES, Initiative, MEASURES, fights};
use crate::support::{Results, results_of};

/// The same fights on every run: `each` of this size under every kind of initiative.
fn generated(each: usize, groups: [usize; 2], count: std::ops::RangeInclusive<i64>) -> Vec<Fight> {
    let mut runner = TestRunner::deterministic();
    let strategies = INITIATIVES.map(|initiative| fights(initiative, groups, count.clone()));
    strategies
        .iter()
        .cycle()
        .take(each * INITIATIVES.len())
        .map(|strategy| strategy.new_tree(&mut runner).unwrap().current())
        .collect()
}

fn solved(fight: &Fight) -> Results {
    results_of(&fight.to_toml(), &["--engine", "exact"])
}

fn simulated(fight: &Fight, trials: &str) -> Results {
    results_of(&fight.to_toml(), &["--engine", "simulate", "--trials", trials])
}

#[track_caller]
fn assert_agrees(fight: &Fight, results: &Results, expected: [f64; MEASURES.len()], errors: [f64; MEASURES.len()]) {
    for ((measure, expected), error) in MEASURES.into_iter().zip(expected).zip(errors) {
        let row = results.row(&[measure]);
        assert!(row.agrees_with(expected, error), "expected {expected}: {row:?}\n{}", fight.to_toml());
    }
}

#[test]
fn both_engines_match_every_way_that_a_small_fight_can_go() {
    let mut small = generated(3, [1, 2], 1..=1);
    small.extend(generated(2, [2, 1], 1..=1));
    small.extend(
        generated(2, [1, 1], 1..=2)
            .into_iter()
            .filter(|fight| fight.sides.iter().flatten().all(|group| group.attacks == 1)),
    );
    for fight in small {
        let expected = fight.enumerate();
        for results in [solved(&fight), simulated(&fight, "40000")] {
            assert_agrees(&fight, &results, expected, Default::default());
        }
    }
}

#[test]
fn the_simulator_matches_the_naive_interpreter_on_parties_and_warbands() {
    for (fights, trials) in [
        (generated(2, [3, 3], 1..=3), 10_000),
        (generated(1, [2, 2], 9..=20), 2_000),
        (generated(1, [10, 2], 1..=2), 4_000),
    ] {
        for fight in fights {
            let [expected, errors] = fight.sample(trials);
            assert_agrees(&fight, &simulated(&fight, "20000"), expected, errors);
        }
    }
}

#[test]
fn a_mirror_match_is_even() {
    for mut fight in
        generated(2, [2, 2], 1..=1).into_iter().filter(|fight| !matches!(fight.initiative, Initiative::Leads(_)))
    {
        // Bleeding goes down the list, so it is not quite the same for both sides.
        (fight.sides[1], fight.bleeding) = (fight.sides[0].clone(), false);
        let results = solved(&fight);
        assert!((results.value(&["left"]) - results.value(&["right"])).abs() < 1e-10, "{}", fight.to_toml());
    }
}

#[test]
fn swapping_the_sides_swaps_the_result_and_the_endings_sum_to_one() {
    for fight in generated(2, [2, 1], 1..=2) {
        let fight = Fight { bleeding: false, limit: 2, ..fight };
        let (straight, swapped) = (solved(&fight), solved(&fight.swapped()));
        for (before, after) in [("left", "right"), ("right", "left"), ("draw", "draw"), ("rounds", "rounds")] {
            assert!(
                (straight.value(&[before]) - swapped.value(&[after])).abs() < 1e-10,
                "{before}\n{}",
                fight.to_toml()
            );
        }
        for results in [straight, simulated(&fight, "1000")] {
            let endings: f64 = MEASURES[..4].iter().map(|ending| results.value(&[ending])).sum();
            assert!((endings - 1.0).abs() < 1e-10, "{}", fight.to_toml());
        }
    }
}
