//! A sample of a chain's states, from which its size can be forecast.

use index_vec::{IndexVec, index_vec};
use indexmap::IndexSet;
use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use rustc_hash::FxHashMap;

use super::{census::Census, explorer::Explorer};
use crate::exact::{
    answer::{Attempt, Declined, Halt},
    cost::{Work, chain, price},
    factor::Interner,
    markov::{Expand, Stage, State},
    program::Slot,
};

/// Declines a hopeless chain, funds a promising one, and returns how many states to explore.
pub fn forecast(explorer: &mut Explorer, limit: Option<u64>, is_unbounded: bool) -> Attempt<usize> {
    let meter = explorer.meter;
    let (mut generator, mut walks, mut forecast) =
        (Xoshiro256PlusPlus::seed_from_u64(0), 0, chain::Forecast::default());
    for allowance in chain::WALK_ALLOWANCES {
        let until = meter.spent() + allowance;
        meter.grant(allowance.units(), price::WALK_MARGIN);
        while walks < chain::WALKS {
            match walk(explorer, limit, until, &mut generator) {
                Ok(()) => walks += 1,
                Err(Halt::Declined(Declined::Work)) => break,
                Err(halt) => return Err(halt),
            }
        }
        forecast = chain::Forecast::new(survey(explorer), is_unbounded, meter);
        if forecast.is_hopeless(limit, meter) {
            return explore_regardless(explorer, chain::benefit_of_doubt(limit, meter));
        }
        if walks == chain::WALKS {
            break;
        }
    }
    Ok(forecast.fund(walks, limit, meter))
}

/// Explores so many states, and twice as many for as long as fewer are left waiting each time, which shows an end in sight.
fn explore_regardless(explorer: &mut Explorer, mut states: usize) -> Attempt<usize> {
    explorer.explore(states / 2)?;
    loop {
        let waiting = explorer.graph.unexpanded();
        explorer.explore(states)?;
        match explorer.graph.unexpanded() {
            0 => return Ok(states),
            left if left < waiting => states *= 2,
            _ => return Err(Declined::States.into()),
        }
    }
}

/// Expands the states on one random walk, unless the meter reaches `until` first. It takes each edge as often as any
/// other, so that rare outcomes are seen too.
fn walk(explorer: &mut Explorer, limit: Option<u64>, until: Work, generator: &mut impl Rng) -> Attempt<()> {
    let (meter, mut state, mut steps) = (explorer.meter, State::START, 0);
    while meter.spent() < until {
        if explorer.graph.stage(state) == Stage::STEP {
            if Some(steps) == limit {
                return Ok(());
            }
            steps += 1;
        }
        meter.charge(price::LOOKUP)?;
        match explorer.expand(state)?.targets(state) {
            [] => return Ok(()),
            targets => state = targets[generator.next_u32() as usize % targets.len()],
        }
    }
    Err(Declined::Work.into())
}

/// Sums up the states found so far, by the elements that last from step to step.
fn survey(explorer: &mut Explorer) -> chain::Survey {
    let held = explorer.paths.layout.slots.iter().map(|held| Vec::from_iter(held.iter().map(|part| part.slot)));
    let live: IndexVec<Stage, Vec<Slot>> = held.collect();
    let lasting: &[Slot] = &live[Stage::STEP];
    let holds_all =
        |stage: Stage| stage >= Stage::STEP && lasting.iter().all(|slot| live[stage].binary_search(slot).is_ok());
    let holds_all: IndexVec<Stage, bool> = live.indices().map(holds_all).collect();

    // How many states have each combination of those elements at each stage, and the most that any has.
    let (mut combinations, mut staged, mut row) = (Interner::default(), Interner::default(), Vec::new());
    let (mut sharing, mut most_sharing): (Vec<usize>, IndexVec<Stage, usize>) = (Vec::new(), index_vec![0; live.len()]);
    for state in explorer.graph.states() {
        let (stage, mut shared_by) = (explorer.graph.stage(state), 1);
        if holds_all[stage] {
            row.clear();
            explorer.restore(state);
            row.extend(lasting.iter().map(|&slot| explorer.paths.values[slot]));
            let number = staged.number(&[stage.raw().into(), combinations.number(&row) as i64]);
            sharing.resize(staged.len(), 0);
            sharing[number] += 1;
            shared_by = sharing[number];
        }
        most_sharing[stage] = shared_by.max(most_sharing[stage]);
    }
    // A combination has one state between steps, and some at each stage within a step. Few of those have been explored,
    // so their number is put at (stages seen) × (the most states that share a combination at any one stage).
    let within = most_sharing[Stage::STEP + 1..].iter().filter(|&&most| most > 0);
    let seen = 1 + within.clone().count() * within.max().unwrap_or(&0);
    let counted: usize = explorer.paths.censuses.iter().map(|census| census.members.len()).sum();
    let states_per_combination = seen.max(chain::STATES_PER_TURN * counted);

    let chosen = (0..combinations.len()).step_by(combinations.len().div_ceil(chain::SAMPLE).max(1));
    let column = |element: usize| chosen.clone().map(|number| combinations.key(number)[element]).collect();
    let (graph, columns): (_, Vec<Vec<i64>>) = (&explorer.graph, (0..lasting.len()).map(column).collect());
    // The classes come last. They are too many for a sample to show what follows from them, so one that fits is believed.
    let classes = lasting.partition_point(|&slot| slot < explorer.paths.eliminator.program.class_slot(0));
    let is_free = |&(place, column): &(usize, &Vec<i64>)| {
        place >= classes || !columns[classes..].iter().any(|class| is_function_of(column, class))
    };
    let unseen = |census: &Census| {
        let seen = IndexSet::<_>::from_iter(&columns[lasting.binary_search(&census.class).ok()?]);
        Some((census.likely_classes(seen.iter().map(|&&number| number as usize)) / seen.len() as f64).max(1.0))
    };
    let unseen_classes = explorer.paths.censuses.iter().filter_map(unseen).product();
    let columns = columns.iter().enumerate().filter(is_free).map(|(_, column)| column.clone()).collect();
    let (states, edges) = (graph.len(), graph.edge_count());
    chain::Survey {
        states,
        expanded: states - graph.unexpanded(),
        edges,
        columns,
        states_per_combination,
        unseen_classes,
    }
}

fn is_function_of(column: &[i64], key: &[i64]) -> bool {
    let mut values = FxHashMap::default();
    key.iter().zip(column).all(|(key, value)| *values.entry(key).or_insert(value) == value)
}
