//! Rolls and starting values that would not mean what they seem to: each refusal, and each way out that it offers.

use crate::support::{refusal_of, results_of};

/// Asserts that `analysis` is refused with each of these pieces of advice.
#[track_caller]
fn assert_advises(analysis: &str, advice: &[&str]) {
    let message = refusal_of(analysis, &[]);
    advice.iter().for_each(|advice| assert!(message.contains(advice), "no {advice:?} in:\n{message}"));
}

#[track_caller]
fn assert_gives(analysis: &str, expected: f64) {
    results_of(analysis, &["--trials", "20000"]).assert(&["m"], expected);
}

#[test]
fn a_condition_on_the_same_dice_or_call() {
    assert_advises("measure.m = 'mean(1d6 given D6 > 3)'", &["`roll = \"1d6\"`", "`mean(roll given roll > 3)`"]);
    assert_gives("define.roll = '1d6'\nmeasure.m = 'mean(roll given roll > 3)'", 5.0);
    assert_gives("define = { a = 'd6', b = 'd6' }\nmeasure.m = 'mean(a given b > 3)'", 3.5);
    let rules =
        "tables.t = \"k, v\\n1, d6\"\nattributes.'_blow()' = 'd6'\ndefine.'_f(n)' = 'd6 + n'\ndefine.roll = '1'";
    for call in ["_f(roll)", "attacker._blow()", "t[roll].v", "max(d6, d8)"] {
        assert_advises(
            &format!("{rules}\nmeasure.m = 'mean({call} * roll given {call} > 3)'"),
            &["roll_2 * roll given roll_2"],
        );
    }
    assert_gives("define.r = 'd6'\ndefine.'f()' = 'r + d2'\nmeasure.m = 'mean(f() given f() == 8)'", 7.5);
    assert_gives("state.r = 'd6'\ndefine.'f()' = 'r + 1'\nmeasure.m = 'mean(f() given f() > 5)'", 6.5);
}

#[test]
fn a_name_that_every_repeat_would_share() {
    let measure = |call: &str| format!("measure.m = 'chance(times(2, {call}) > 0)'");
    let shared = "define.aim = 'd4'\ndefine.'shot(range)' = 'aim + d2 > range'";
    assert_advises(&format!("{shared}\n{}", measure("shot(4)")), &["times(2, shot(4, d4))", "times(2, shot(4, aim))"]);
    // One shot lands 3 times in 8. With one aim, a 4 always lands and a 3 lands 3 times in 4.
    let passed = "define.'shot(range, aim)' = 'aim + d2 > range'";
    assert_gives(&format!("{passed}\n{}", measure("shot(4, d4)")), 1.0 - 25.0 / 64.0);
    assert_gives(&format!("{passed}\ndefine.aim = 'd4'\n{}", measure("shot(4, aim)")), 0.25 + 0.25 * 0.75);
    // Behind an attribute, behind another name, and with a count that is only sometimes 2.
    let aim = "define.aim = 'd4'\nattributes.'shot()' = 'aim + d2'";
    assert_advises(&format!("{aim}\ndefine.all = 'times(d2, attacker.shot())'\nmeasure.m = 'mean(all)'"), &["`aim`"]);
    assert_gives(&format!("{aim}\nmeasure.m = 'mean(times(1, attacker.shot()))'"), 4.0);
}

#[test]
fn the_advice_for_a_name_mentioned_twice_gives_new_rolls() {
    let rules = "define.natural = 'd4'\ndefine.hit = 'natural >= 3'";
    assert_advises(
        &format!("{rules}\nmeasure.m = 'mean(max(natural, natural) + hit)'"),
        &["\"roll_natural()\" = \"d4\""],
    );
    assert_gives("define.'roll_natural()' = 'd4'\nmeasure.m = 'mean(max(roll_natural(), roll_natural()))'", 3.125);
    let advice = ["\"hit_with(natural)\" = \"natural >= 3\"", "hit_with(d4)"];
    assert_advises(&format!("{rules}\nmeasure.m = 'chance(times(2, hit) == 1)'"), &advice);
    assert_gives("define.'hit_with(natural)' = 'natural >= 3'\nmeasure.m = 'chance(times(2, hit_with(d4)) == 1)'", 0.5);
}

#[test]
fn starting_values_from_two_rows() {
    let analysis = |pick: &str, key: &str| {
        format!(
            "tables.t = \"roll, a, b\\n1, 1, 1\\n2, 0, 0\"\n{pick}\ndefine.'a_of(row)' = 't[row].a'\n\
             attributes.a = 'a_of({key})'\nattributes.b = 't[{key}].b'\nmeasure.m = 'chance(attacker.a == attacker.b)'"
        )
    };
    assert_advises(&analysis("define.pick = 'd2'", "pick"), &["to [state]", "`self.pick`", "write `d2`"]);
    assert_gives(&analysis("state.pick = 'd2'", "pick"), 1.0);
    assert_gives(&analysis("attributes.pick = 'd2'", "self.pick"), 1.0);
    assert_gives(&analysis("", "d2"), 0.5);
}

#[test]
fn a_starting_value_that_goes_stale() {
    let analysis = |declared: &str, read: &str| {
        format!(
            "attributes.shield = 1\ndefine.'_cover(c)' = 'c.shield'\n{declared}\nrepeat.limit = 1\n\
             effects.e = {{ on = 'step', set.attacker.shield = 0 }}\nmeasure.m = 'mean({read})'"
        )
    };
    let stale = analysis("attributes.ac = '9 - _cover(self)'", "attacker.ac");
    assert_advises(&stale, &["follows = \"9 - _cover(self)\"", "\"ac()\"", "`9 - at_start(_cover(self))`"]);
    assert_gives(&analysis("attributes.ac = { follows = '9 - _cover(self)' }", "attacker.ac"), 9.0);
    assert_gives(&analysis("attributes.'ac()' = '9 - _cover(self)'", "attacker.ac()"), 9.0);
    assert_gives(&analysis("attributes.ac = '9 - at_start(_cover(self))'", "attacker.ac"), 8.0);
    // Nothing changes the defender's shield.
    assert_gives(&analysis("attributes.ac = '9 - _cover(self)'", "defender.ac"), 8.0);
    assert_advises(&analysis("state.ac = '9 - attacker.shield'", "ac"), &["[define]", "at_start(attacker.shield)"]);
    let from = "tables.t = \"k, ac\\n0, 9\\n1, 8\"\nattributes.ac = 0\ncombatants.attacker.from = 't[self.shield]'";
    assert_advises(&analysis(from, "attacker.ac"), &["t[at_start(self.shield)]"]);
}

#[test]
fn a_column_of_words_and_dice_is_rolled_wherever_it_goes() {
    let analysis = r#"
        tables.loot = "roll, gold\n1, none\n2, d2\n3, +1\n4, 1/2"
        tables.worth = "gold, points\nnone, 0\n1, 10\n2, 20\n1/2, 5"
        state = { kept = "loot[d4].gold", later = "'none'" }
        effects.find = { on = "step", set.later = "if d2 == 1 then 'none' else loot[2].gold" }
        repeat.limit = 1
        [measure]
        kept = "distribution(kept)"
        later = "distribution(later)"
        found = "mean(later given later != 'none')"
        same = "chance(kept == later)"
        as_key = "mean(worth[kept].points)"
        straight_key = "mean(worth[loot[d4].gold].points)"
    "#;
    let results = results_of(analysis, &["--trials", "20000"]);
    for (outcome, chance) in [("none", 0.25), ("1", 0.375), ("2", 0.125), ("1/2", 0.25)] {
        results.assert(&["kept", outcome], chance);
    }
    results.assert(&["later", "2"], 0.25);
    let same = 0.25 * 0.5 + 0.375 * 0.25 + 0.125 * 0.25;
    for (measure, value) in [("found", 1.5), ("same", same), ("as_key", 7.5), ("straight_key", 7.5)] {
        results.assert(&[measure], value);
    }
    assert_advises(&analysis.replace("later given later != 'none'", "later"), &["came to the word 'none'"]);
}
