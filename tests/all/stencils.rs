//! A search with few trials compiles once for many cells. That must change no answer.

use crate::support::{Project, Results, refusal_of, results_of};

const SEARCH: &str = "break_even.even = { measure = 'm', along = 'n', between = [1, 300], reaches = 0.5 }";

/// The exact results of `body` when its cells share models, and when each has its own.
fn shared_and_own(body: &str) -> [Results; 2] {
    [100, 100_000].map(|trials| {
        results_of(&format!("engine = 'simulate'\ntrials = {trials}\n{SEARCH}\n{body}"), &["--engine", "exact"])
    })
}

#[test]
fn each_cell_gets_its_own_numbers() {
    let numbers = ["-2", "0", "1", "2", "12", "13", "64", "65", "1000", "1001", "0.5", "0.05", "0.75"];
    let analysis = format!(
        "engine = 'simulate'\ntrials = 10\n{SEARCH}
         attributes.size = 0
         vary = {{ a = [{}], 'attacker.size' = [3, 20], n = [1] }}
         measure = {{ m = 'mean(n / 100)', sum = 'mean(a * 100 + attacker.size)' }}",
        numbers.join(", ")
    );
    let results = results_of(&analysis, &[]);
    for (a, size) in numbers.iter().flat_map(|&a| [(a, "3"), (a, "20")]) {
        let expected = a.parse::<f64>().unwrap() * 100.0 + size.parse::<f64>().unwrap();
        assert_eq!(results.value(&[a, size, "1", "sum"]), expected);
    }
}

#[test]
fn headcounts_dice_and_look_ups_come_out_the_same() {
    let [shared, own] = shared_and_own(
        r#"tables.steps = "level,gain\n1-2,1\n3+,2\n"
           attributes.hp = "min(2, level)"
           combatants = { man = {}, orc = {} }
           define = { "out(c)" = "c.hp <= 0" }
           effects.wound = { on = "attack", when = "(level)d2 > 3 - steps[level].gain", set.defender.hp = "defender.hp - 1" }
           fight = { men = { man = "if odds < 1 then 1 else odds" }, orcs = { orc = "if odds < 1 then 1 / odds else 1" }, limit = 2 }
           vary = { level = [1, 3], odds = [0.5, 1, 2], n = [1] }
           measure = { m = "mean(n / 100)", left = "mean(total(men, self.hp) - orcs.standing)" }"#,
    );
    for key in ["1", "3"].into_iter().flat_map(|level| ["0.5", "1", "2"].map(|odds| [level, odds, "1", "left"])) {
        shared.assert(&key, own.value(&key));
    }
}

#[test]
fn a_number_that_is_also_a_word_is_still_that_word() {
    let [shared, _] = shared_and_own(
        r#"attributes.grade = { one_of = ["1", "2", "top"], default = "top" }
           vary = { "attacker.grade" = [1, 2], n = [1] }
           measure = { m = "mean(n / 100)", first = "chance(attacker.grade == '1')" }"#,
    );
    shared.assert(&["1", "1", "first"], 1.0);
    shared.assert(&["2", "1", "first"], 0.0);
}

#[test]
fn a_fault_is_met_only_by_the_cell_that_has_it() {
    let analysis = |levels| {
        format!(
            "engine = 'simulate'\ntrials = 10\n{SEARCH}
             tables.steps = \"level,gain\\n1-3,1\\n\"
             vary = {{ level = '{levels}', n = [1] }}
             measure.m = 'mean(steps[level].gain * n / 100)'"
        )
    };
    assert_eq!(results_of(&analysis("1..3"), &[]).value(&["3", "1", "m"]), 0.01);
    let message = refusal_of(&analysis("1..4"), &[]);
    assert!(message.contains("level = 4"), "{message}");
}

#[test]
fn adding_a_case_changes_no_other_cells_dice() {
    let figure = |levels: &str| {
        let analysis = format!(
            "engine = 'simulate'\ntrials = 500\n{SEARCH}
             vary = {{ level = [{levels}], n = [1] }}
             measure.m = 'chance((level)d6 + n > 30)'"
        );
        Project::new().with("a.toml", analysis).results_of("a.toml", &[]).value(&["8", "1", "m"])
    };
    assert_eq!(figure("8"), figure("2, 40, 8"));
}

#[test]
fn an_axis_of_numbers_that_share_a_stencil_is_not_called_idle() {
    let analysis = format!(
        "engine = 'simulate'\ntrials = 10\n{SEARCH}
         vary = {{ level = [2, 3], n = [1] }}
         measure.m = 'chance(d20 + level + n > 15)'"
    );
    let project = Project::new().with("a.toml", analysis);
    project.oddsmith(&["run", "a.toml", "--no-charts"]).succeeded().never_says("change no figure");
}

#[test]
fn arithmetic_on_measures_has_each_cells_number() {
    let analysis = format!(
        "engine = 'simulate'\ntrials = 10\n{SEARCH}
         vary = {{ level = [2, 4], n = [1] }}
         measure = {{ m = 'mean(n / 100)', share = 'm / level' }}"
    );
    assert_eq!(results_of(&analysis, &[]).value(&["4", "1", "share"]), 0.0025);
}
