//! What is said of trials that a `limit` cuts short.

use super::{run, saved};
use crate::support::{Project, results_of};

/// Waiting for the top face of a die.
fn wait(die: &str, limit: u32, rest: &str) -> String {
    format!(
        "[state]\nfound = false\n[effects.look]\non = 'step'\nset.found = '{die} == 1'\n\
         [repeat]\nuntil = 'found'\nlimit = {limit}\n[measure]\nwait = 'mean(steps)'\n{rest}"
    )
}

/// Each round, the hunter fells the harmless prey half the time.
const HUNT: &str = r#"
[attributes]
alive = true
armed = false
[define]
"out(c)" = "not c.alive"
[effects.kill]
on = "attack"
when = "attacker.armed and d2 == 1"
set.defender.alive = false
[combatants.hunter]
armed = true
[combatants.prey]
[fight]
hunters = { hunter = 1 }
herd = { prey = 1 }
[vary.patience]
Short = { fight.limit = 2 }
Long = { fight.limit = 500 }
Endless = {}
[measure]
win = "chance(hunters.wins)"
"#;

#[test]
fn it_joins_from_one_trial_in_two_thousand() {
    for engine in ["both", "exact", "simulate"] {
        let results = |die, limit| results_of(&wait(die, limit, ""), &["--engine", engine, "--trials", "200000"]);
        results("d6", 10).assert(&["unfinished"], (5.0_f64 / 6.0).powi(10));
        assert_eq!(results("d6", 10).row(&["unfinished"]).is_exact, engine != "simulate");
        results("d2", 10).assert(&["unfinished"], 1.0 / 1024.0);
        assert!(results("d2", 12).find(&["unfinished"]).is_none());
    }
    assert!(saved(&wait("d2000 // 2000 + 1", 1, ""), "results.csv").contains("unfinished,,0.0005,"));
    run(&wait("d2001 // 2001 + 1", 1, "")).succeeded().never_says("within");
    run(&wait("d6", 10, "").replace("until = 'found'\n", "")).succeeded().never_says("within").never_says("nfinished");
}

#[test]
fn it_counts_the_same_trials_as_the_other_measures() {
    let results =
        results_of(&wait("d6", 4, "own = 'chance(not found)'"), &["--engine", "simulate", "--trials", "30001"]);
    assert_eq!(results.value(&["unfinished"]), results.value(&["own"]));
    assert_eq!(results.row(&["unfinished"]).high, results.row(&["own"]).high);
}

#[test]
fn each_case_has_its_own_limit() {
    let results = results_of(HUNT, &["--engine", "exact"]);
    for (case, chance) in [("Short", 0.25), ("Long", 0.5_f64.powi(500)), ("Endless", 0.0)] {
        assert!(results.row(&[case, "unfinished"]).is_exact);
        results.assert(&[case, "unfinished"], chance);
    }
    let table = saved(HUNT, "win.md");
    assert!(table.contains("| Short | 75% | 25"), "{table}");
    assert!(table.contains("within 2 rounds for “Short” and within 500 rounds for “Long”"), "{table}");
    assert!(!saved(&format!("{HUNT}[[table]]\nonly = 'Long'"), "win.md").contains("within"));
}

#[test]
fn tables_and_charts_say_so_whatever_their_keys() {
    let keys = "[labels]\nwait = 'Wait'\n[[table]]\ntitle = 'T'\n[[chart]]\ntitle = 'T'\ny_label = 'Y'\ncaption = ''\n\
                [[expect]]\nat_least = 2";
    let project = Project::new().with("a.toml", wait("d6", 3, keys));
    project.oddsmith(&["run", "a.toml", "--engine", "exact"]).succeeded().says("Unfinished").says("57.87%");
    for file in ["wait.md", "wait.svg"] {
        assert!(project.read(&format!("output/a/{file}")).contains("within 3 steps; 58% of trials"), "{file}");
    }
    let spread = wait("d6", 3, "").replace("mean(", "distribution(");
    assert!(saved(&spread, "wait.md").contains("within 3 steps"));
    assert_eq!(saved(&spread, "unfinished.csv"), "Chance of no result\n57.87%\n");
}

#[test]
fn the_name_may_be_the_users_own() {
    let own = wait("d6", 3, "unfinished = 'mean(7)'");
    assert_eq!(saved(&own, "results.csv").matches("unfinished").count(), 1);
    run(&own).says("within 3 steps");
    let hidden = HUNT.replace("[define]", "[define]\nunfinished = true").replace("d2 == 1", "d2 == 1 and unfinished");
    let results = results_of(&hidden, &["--trials", "10000"]);
    results.assert(&["Short", "unfinished"], 0.25);
    results.assert(&["Long", "unfinished"], 0.0);
}
