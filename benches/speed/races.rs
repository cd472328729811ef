//! The simulator on one thread against other ways of getting the same figure. Each answer is checked against oddsmith's.

use std::process::Command;

use oddsmith::Results;

use crate::{
    by_hand::{adventures, armies, decks, duels, parties, pools, repeats, rolls},
    harness::{Bench, Job, best_times, file_text},
    scaling,
};

const ADVANTAGE: &str = file_text!("tests/cases/speed/advantage.toml");
const PLAIN_DUEL: &str = file_text!("benches/analyses/plain-duel.toml");

/// A name, an analysis, its trials, and a loop that gives its first measure's last figure.
type Race<'a> = (&'a str, &'a str, u64, fn(u64) -> f64);

pub fn against_loops(bench: &Bench) {
    let long_table = scaling::table_of(10_000);
    let races: [Race; _] = [
        ("advantage", ADVANTAGE, 50_000_000, rolls::advantage),
        ("ability", file_text!("tests/cases/speed/ability.toml"), 20_000_000, rolls::ability),
        ("table", file_text!("benches/analyses/table.toml"), 10_000_000, rolls::table),
        ("long-table", &long_table, 200_000_000, rolls::long_table),
        ("exploding", file_text!("benches/analyses/exploding.toml"), 5_000_000, rolls::exploding),
        ("rerolled", file_text!("benches/analyses/rerolled.toml"), 5_000_000, rolls::rerolled),
        ("rolled-count", file_text!("benches/analyses/rolled-count.toml"), 5_000_000, rolls::rolled_count),
        ("large-pool", file_text!("benches/analyses/large-pool.toml"), 1_000_000, rolls::large_pool),
        ("treasure", file_text!("benches/analyses/treasure.toml"), 10_000_000, rolls::treasure),
        ("32-bit", file_text!("benches/analyses/32-bit.toml"), 20_000_000, rolls::wide_32),
        ("64-bit", file_text!("benches/analyses/64-bit.toml"), 20_000_000, rolls::wide_64),
        ("wild-die", file_text!("benches/analyses/wild-die.toml"), 10_000_000, rolls::wild_die),
        ("critical", file_text!("benches/analyses/critical.toml"), 5_000_000, rolls::critical),
        ("encounter", file_text!("benches/analyses/encounter.toml"), 5_000_000, rolls::encounter),
        ("quantile", file_text!("benches/analyses/quantile.toml"), 5_000_000, rolls::quantile),
        ("deviation", file_text!("benches/analyses/deviation.toml"), 10_000_000, rolls::deviation),
        ("fraction", file_text!("benches/analyses/fraction.toml"), 10_000_000, rolls::fraction),
        ("one-die", file_text!("benches/analyses/one-die.toml"), 100_000_000, rolls::one_die),
        ("hundred-dice", file_text!("benches/analyses/hundred-dice.toml"), 1_000_000, rolls::hundred_dice),
        ("opposed", file_text!("benches/analyses/opposed.toml"), 5_000_000, rolls::opposed),
        ("roll-and-keep", file_text!("benches/analyses/roll-and-keep.toml"), 5_000_000, rolls::roll_and_keep),
        ("wide-best", file_text!("benches/analyses/wide-best.toml"), 2_000_000, rolls::wide_best),
        ("products", file_text!("benches/analyses/products.toml"), 30_000_000, rolls::products),
        ("step-dice", file_text!("benches/analyses/step-dice.toml"), 20_000_000, rolls::step_dice),
        ("archers", file_text!("benches/analyses/archers.toml"), 2_000_000, rolls::archers),
        ("coins", file_text!("benches/analyses/coins.toml"), 20_000_000, rolls::coins),
        ("blades", file_text!("benches/analyses/blades.toml"), 20_000_000, pools::blades),
        ("sets", file_text!("benches/analyses/sets.toml"), 10_000_000, pools::sets),
        ("risk-round", file_text!("benches/analyses/risk-round.toml"), 20_000_000, pools::risk_round),
        ("straight", file_text!("benches/analyses/straight.toml"), 10_000_000, pools::straight),
        ("six-scores", file_text!("benches/analyses/six-scores.toml"), 3_000_000, pools::six_scores),
        ("botches", file_text!("benches/analyses/botches.toml"), 5_000_000, pools::botches),
        ("volley", file_text!("benches/analyses/volley.toml"), 1_000_000, pools::volley),
        ("birthdays", file_text!("benches/analyses/birthdays.toml"), 3_000_000, pools::birthdays),
        ("middle-die", file_text!("benches/analyses/middle-die.toml"), 5_000_000, pools::middle_die),
        ("extra-dice", file_text!("benches/analyses/extra-dice.toml"), 5_000_000, pools::extra_dice),
        ("second-throw", file_text!("benches/analyses/second-throw.toml"), 5_000_000, pools::second_throw),
        ("paired-off", file_text!("benches/analyses/paired-off.toml"), 2_000_000, pools::paired_off),
        ("mixed-pool", file_text!("benches/analyses/mixed-pool.toml"), 10_000_000, pools::mixed_pool),
        ("opening-hand", file_text!("benches/analyses/opening-hand.toml"), 10_000_000, decks::opening_hand),
        ("poker", file_text!("benches/analyses/poker.toml"), 10_000_000, decks::poker),
        ("modifier-deck", file_text!("benches/analyses/modifier-deck.toml"), 20_000_000, decks::modifier_deck),
        ("symbols", file_text!("benches/analyses/symbols.toml"), 10_000_000, decks::symbols),
        ("bridge", file_text!("benches/analyses/bridge.toml"), 3_000_000, decks::bridge),
        ("long-repeat", file_text!("benches/analyses/long-repeat.toml"), 200_000, repeats::long_repeat),
        ("ruin", file_text!("benches/analyses/ruin.toml"), 500_000, repeats::ruin),
        ("death-saves", file_text!("benches/analyses/death-saves.toml"), 5_000_000, repeats::death_saves),
        ("ladders", file_text!("benches/analyses/ladders.toml"), 1_000_000, repeats::ladders),
        ("craps", file_text!("benches/analyses/craps.toml"), 5_000_000, repeats::craps),
        ("usage-die", file_text!("benches/analyses/usage-die.toml"), 2_000_000, repeats::usage_die),
        ("plain-duel", PLAIN_DUEL, 1_000_000, duels::plain),
        ("duel", file_text!("tests/cases/speed/duel.toml"), 400_000, duels::house),
        ("troll-duel", file_text!("benches/analyses/troll.toml"), 1_000_000, duels::troll),
        ("party", file_text!("tests/cases/speed/party.toml"), 400_000, parties::sides::<4, 6>),
        ("melee", file_text!("benches/analyses/melee.toml"), 200_000, parties::individuals::<false>),
        ("skirmish", file_text!("benches/analyses/skirmish.toml"), 200_000, parties::individuals::<true>),
        ("house-rules", file_text!("benches/analyses/house-rules.toml"), 100_000, parties::house_rules),
        ("casters", file_text!("benches/analyses/casters.toml"), 100_000, adventures::casters),
        ("cleave", file_text!("benches/analyses/cleave.toml"), 100_000, adventures::cleave),
        ("dungeon-day", file_text!("benches/analyses/dungeon-day.toml"), 100_000, adventures::dungeon_day),
        ("ranks", file_text!("benches/analyses/ranks.toml"), 50_000, armies::ranks),
        ("weakest", file_text!("benches/analyses/weakest.toml"), 50_000, armies::weakest),
        ("battle", file_text!("tests/cases/speed/battle.toml"), 20_000, parties::sides::<100, 170>),
    ];
    for (name, text, trials, by_hand) in races {
        bench.line(&format!("loop/{name}"), || {
            let (job, mut theirs) = (Job::new(text, trials), f64::NAN);
            let times = best_times([&mut || theirs = by_hand(trials), &mut || drop(job.run())]);
            assert_agrees(&job.run(), theirs);
            ratio("by hand", times, trials)
        });
    }
}

/// Needs a `python3` that has numpy and numba; `PYTHON` names another.
pub fn against_python(bench: &Bench) {
    let python = std::env::var("PYTHON").unwrap_or("python3".into());
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers/sampling.py");
    for (name, text, trials) in [("advantage", ADVANTAGE, 100_000_000), ("duel", PLAIN_DUEL, 2_000_000)] {
        for library in ["numpy", "numba"] {
            bench.line(&format!("{library}/{name}"), || {
                let output = Command::new(&python).args([script, library, name, &trials.to_string()]).output();
                let printed =
                    output.map(|output| String::from_utf8_lossy(&output.stdout).into_owned()).unwrap_or_default();
                let numbers: Vec<f64> = printed.split_whitespace().flat_map(str::parse).collect();
                let [seconds, theirs] = numbers[..] else { return format!("skipped: `{python}` cannot run {library}") };
                let job = Job::new(text, trials);
                assert_agrees(&job.run(), theirs);
                ratio(library, [seconds, best_times([&mut || drop(job.run())])[0]], trials)
            });
        }
    }
}

fn ratio(rival: &str, times: [f64; 2], trials: u64) -> String {
    let [theirs, ours] = times.map(|seconds| seconds * 1e9 / trials as f64);
    format!("{:5.2}x   {ours:8.2} ns a trial, {rival} {theirs:.2}", theirs / ours)
}

/// Two estimates from as many trials differ by no more than five standard errors of their difference.
fn assert_agrees(results: &Results, theirs: f64) {
    let ours = results.cells[0][0].figures.last().and_then(|figure| figure.estimate).expect("it was simulated");
    let error = (ours.high - ours.low) / (2.0 * 1.96) * 2f64.sqrt();
    assert!((ours.value - theirs).abs() <= 5.0 * error, "oddsmith found {}, and its rival {theirs}", ours.value);
}
