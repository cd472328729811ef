//! How often the intervals hold the true figure. Each case of the axis `_run` rolls other dice.

use crate::support::{Project, Results, Row, results_of};

const RUNS: usize = 1_000;

const ROLL: &str = r#"define = { natural = "d20", damage = "if natural >= 11 then d8 else 0", _rare = "d1000" }"#;

/// Two combatants with 1 hit point strike at once until one falls. The hero hits 1 time in 2, and the orc 1 in 3.
const DUEL: &str = r#"
attributes = { hp = 1, odds = 3 }
combatants = { hero = { odds = 2 }, orc = {} }
define."out(c)" = "c.hp <= 0"
effects.blow = { on = "attack", when = "one_in(attacker.odds)", set.defender.hp = 0 }
fight = { party = { hero = 1 }, foes = { orc = 1 } }
"#;

/// For each line and its true figure, the share of the runs with a figure whose interval holds the truth.
fn coverage(rules: &str, lines: &[(&str, f64)], trials: &str) -> Vec<f64> {
    let measures: String =
        lines.iter().enumerate().map(|(place, (line, _))| format!("m{place} = '{line}'\n")).collect();
    let analysis =
        format!("{rules}\nvary._run = '1..{RUNS}'\ntable = [{{ only = {{ _run = 1 }} }}]\n[measure]\n{measures}");
    let results = results_of(&analysis, &["--engine", "simulate", "--trials", trials]);
    let share = |(place, (line, truth)): (usize, &(&str, f64))| {
        let rows: Vec<_> =
            results.rows.iter().skip(place).step_by(lines.len()).filter(|row| row.value.is_some()).collect();
        let holds = |row: &&&Row| (row.low.unwrap()..=row.high.unwrap()).contains(truth);
        assert!(rows.len() > RUNS * 3 / 4, "{line} is mostly empty");
        rows.iter().filter(holds).count() as f64 / rows.len() as f64
    };
    lines.iter().enumerate().map(share).collect()
}

/// 95% of 1,000 runs has a standard error of 0.7%. Values with a long tail get some room to spare.
#[track_caller]
fn assert_about_95(shares: &[f64]) {
    assert!(shares.iter().all(|share| (0.93..=0.99).contains(share)), "{shares:?}");
    assert!((0.94..=0.975).contains(&(shares.iter().sum::<f64>() / shares.len() as f64)), "{shares:?}");
}

#[test]
fn parts_of_a_roll_that_go_together_or_against_each_other() {
    // Damage has the mean 9/4, and its square the mean 51/4.
    let variance: f64 = 12.75 - 2.25 * 2.25;
    let lines = [
        ("chance(natural >= 11) - chance(natural >= 12)", 0.05),
        ("chance(natural >= 11) - chance(natural <= 10)", 0.0),
        ("chance(natural >= 11) + chance(natural <= 8)", 0.9),
        ("mean(damage) / chance(natural >= 11)", 4.5),
        ("mean(damage * damage) - mean(damage) * mean(damage)", variance),
        ("sd(damage) / mean(damage)", variance.sqrt() / 2.25),
        ("mean(natural given natural > 4) - mean(natural given natural > 6)", -1.0),
        ("mean(damage given natural >= 11) * chance(natural >= 11) + mean(damage)", 4.5),
        ("mean(damage / natural) - mean(damage) / 15", (11..=20).map(|n| 0.225 / f64::from(n)).sum::<f64>() - 0.15),
        ("mean(damage + 1000000000) - mean(natural + 1000000000)", -8.25),
        ("max(chance(natural >= 11), chance(natural >= 16)) - chance(natural >= 13)", 0.1),
    ];
    assert_about_95(&coverage(ROLL, &lines, "10000"));
}

#[test]
fn parts_of_a_fight() {
    // A round ends it with a win, loss or draw in the ratio 2 : 1 : 1, and does so 2 times in 3.
    let lines = [
        ("chance(party.wins) - chance(foes.wins)", 0.25),
        ("mean(1 - foes.standing) / mean(1 - party.standing)", 1.5),
        ("mean(rounds given party.wins) - mean(rounds)", 0.0),
    ];
    assert_about_95(&coverage(DUEL, &lines, "5000"));
}

#[test]
fn rare_events_jumps_and_doubtful_divisors_are_never_overstated() {
    let lines = [
        ("chance(natural >= 11 or _rare <= 1) - chance(natural >= 11)", 0.0005),
        ("chance(natural >= 11 or _rare <= 6) - chance(natural >= 11)", 0.003),
        ("chance(_rare <= 1) - chance(_rare > 997)", -0.002),
        ("chance(_rare <= 2) / chance(_rare > 997)", 2.0 / 3.0),
        ("chance(_rare <= 2) / chance(_rare <= 5)", 0.4),
        ("mean(damage) / chance(_rare <= 4)", 562.5),
        ("mean(damage) / (chance(natural >= 11) - 0.45)", 45.0),
        ("abs(chance(natural >= 11) - chance(natural <= 10))", 0.0),
        ("floor(mean(natural) * 2)", 21.0),
        ("median(_rare) + mean(_rare)", 1000.5),
        ("if mean(natural) > 10.4 then mean(damage) else 0", 2.25),
    ];
    let shares = coverage(ROLL, &lines, "1000");
    assert!(shares.iter().all(|share| *share >= 0.935), "{shares:?}");
}

fn simulated(measures: &str) -> Results {
    results_of(&format!("{ROLL}\n[measure]\n{measures}"), &["--engine", "simulate", "--trials", "10000"])
}

#[test]
fn one_part_keeps_its_own_interval() {
    let results = simulated(
        "hit = 'chance(_rare <= 3)'\nmiss = '1 - hit'\nnever = 'chance(_rare == 1000 and natural == 20 and damage == 8 and one_in(999))'\nalways = '1 - never'",
    );
    for (part, whole) in [("hit", "miss"), ("never", "always")] {
        let (part, whole) = (results.row(&[part]), results.row(&[whole]));
        let width = part.high.unwrap() - part.low.unwrap();
        assert!((1.0 - part.high.unwrap() - whole.low.unwrap()).abs() < 0.05 * width, "{part:?} {whole:?}");
        assert!((1.0 - part.low.unwrap() - whole.high.unwrap()).abs() < 0.05 * width, "{part:?} {whole:?}");
    }
}

/// Pairs of chances are counted, and other pairs multiplied.
#[test]
fn chances_go_together_as_the_means_of_their_ones_and_zeros_do() {
    let tests = ["natural >= 3", "natural >= 19", "damage > 2", "damage > 5", "natural > 15"];
    let conditions = ["", "", "", " given natural > 8", " given natural > 8"];
    let sum = |part: fn(&str, &str) -> String| {
        let parts = Vec::from_iter(tests.iter().zip(conditions).map(|(test, given)| part(test, given)));
        format!("{} - {} + mean(damage) / 9", parts[..2].join(" + "), parts[2..].join(" - "))
    };
    let chances = sum(|test, given| format!("chance({test}{given})"));
    let means = sum(|test, given| format!("mean((if {test} then 1 else 0){given})"));
    let results = simulated(&format!("chances = '{chances}'\nmeans = '{means}'"));
    let [chances, means] = ["chances", "means"].map(|name| results.row(&[name]));
    for (one, other) in [(chances.low, means.low), (chances.high, means.high)] {
        assert!((one.unwrap() - other.unwrap()).abs() < 1e-6, "{chances:?} {means:?}");
    }
}

#[test]
fn a_divisor_that_may_be_zero_gives_no_figure_and_says_why() {
    let measures = "x = 'mean(damage) / (chance(natural >= 11) - chance(natural <= 10))'\ny = 'mean(damage) / 0'";
    let project = Project::new().with("a.toml", format!("{ROLL}\n[measure]\n{measures}"));
    let outcome = project.oddsmith(&["run", "a.toml", "--engine", "simulate", "--trials", "10000"]).succeeded();
    let outcome = outcome.says("A dash means that what it divides by may be zero");
    outcome.says("`x` is empty in 1 cell, where the trials cannot tell what it divides by from 0").never_says("`y` is");
    assert!(Results::parse(&project.read("output/a/results.csv")).rows.iter().all(|row| row.value.is_none()));
}

#[test]
fn threads_change_no_byte_and_arithmetic_changes_no_dice() {
    let plain = format!("{DUEL}[measure]\nwin = 'chance(party.wins)'\nlength = 'sd(rounds given party.wins)'\n");
    let run = |analysis: &str, threads| {
        let project = Project::new().with("a.toml", analysis);
        project.results_of("a.toml", &["--engine", "simulate", "--trials", "300000", "--threads", threads]);
        project.read("output/a/results.csv")
    };
    let with_arithmetic = format!("{plain}x = 'win / length'\n");
    let alone = run(&with_arithmetic, "1");
    assert_eq!(alone, run(&with_arithmetic, "5"));
    assert!(alone.starts_with(&run(&plain, "2")));
}
