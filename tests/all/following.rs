//! Attributes that follow changes, and `at_start`, which does not.

use crate::support::{refusal_of, results_of};

/// Each step takes a point off the attacker's shield, and the second also sets the defender's `ac`.
const SHIELDS: &str = r#"
[tables]
rows = "name, ac\ngiven, 4\nblank,"

[attributes]
shield = "d2 + 2"
ac = { follows = "9 - self.shield" }
look = { one_of = ["bare", "covered"], follows = "if self.shield > 1 then 'covered' else 'bare'" }

[effects.wear]
on = "step"
set.attacker.shield = "attacker.shield - 1"

[effects.curse]
on = "step"
when = "steps == 1 and one_in(2)"
set.defender.ac = "defender.ac + 10"

[repeat]
limit = 2
"#;

#[test]
fn an_attribute_follows_until_it_is_given_or_set() {
    let results = results_of(
        &format!(
            r#"{SHIELDS}
[combatants.own]
ac = 2
[combatants.row]
from = "rows[if d4 == 1 then 'given' else 'blank']"
[measure]
follows = "mean(attacker.ac)"
word = "chance(attacker.look == 'bare')"
set = "mean(defender.ac)"
was_set = "chance(is_set(defender.ac))"
own = "mean(own.ac)"
row = "mean(row.ac)"
row_gave = "chance(is_set(row.ac))"
"#
        ),
        &["--trials", "20000"],
    );
    let expected = [("follows", 7.5), ("word", 0.5), ("set", 10.5), ("was_set", 0.5), ("own", 2.0)];
    for (measure, value) in expected.into_iter().chain([("row", 0.25 * 4.0 + 0.75 * 5.5), ("row_gave", 0.25)]) {
        results.assert(&[measure], value);
    }
}

#[test]
fn at_start_gives_the_first_value_of_what_has_changed() {
    let results = results_of(
        &format!(
            r#"{SHIELDS}
[define]
left = "attacker.shield"
[measure]
worn = "chance(at_start(attacker.shield) - attacker.shield == 2)"
through_a_name = "mean(10 * at_start(left) + left)"
followed = "mean(at_start(attacker.ac + defender.ac))"
clock = "mean(at_start(steps))"
"#
        ),
        &["--trials", "20000"],
    );
    for (measure, value) in [("worn", 1.0), ("through_a_name", 36.5), ("followed", 11.0), ("clock", 0.0)] {
        results.assert(&[measure], value);
    }
}

#[test]
fn neither_may_roll_or_go_round_in_a_circle() {
    for (attribute, measure, cause) in [
        ("{ follows = 'd6' }", "attacker.a", "may roll no dice"),
        ("{ follows = 'self.a + 1' }", "attacker.a", "depends on itself"),
        ("1", "at_start(attacker.a + d6)", "may roll no dice"),
        ("1", "is_set(1)", "takes an attribute"),
    ] {
        let message = refusal_of(&format!("[attributes]\na = {attribute}\n[measure]\nm = 'mean({measure})'"), &[]);
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn a_users_function_hides_these() {
    let text = "rules = ['bx']\n[define]\n'is_set(x)' = 'x + 1'\n'at_start(x)' = '2 * x'\n[measure]\n\
                own = 'mean(is_set(at_start(3)))'\nhit = 'chance(hit)'";
    let results = results_of(text, &["--engine", "exact"]);
    results.assert(&["own"], 7.0);
    results.assert(&["hit"], 0.55);
}

#[test]
fn a_chain_of_comparisons_is_one_roll() {
    let text = "[measure]\nup = 'chance(7 <= 2d6 <= 9)'\nopen = 'chance(7 < 2d6 < 9)'\ndown = 'chance(9 > 2d6 >= 7)'";
    let results = results_of(text, &["--trials", "20000"]);
    for (measure, ways) in [("up", 15.0), ("open", 5.0), ("down", 11.0)] {
        results.assert(&[measure], ways / 36.0);
    }
    for chain in ["7 <= 2d6 >= 9", "d6 == d6 == d6", "1 < 2 < d6 < 5", "9 <= 2d6 <= 7"] {
        refusal_of(&format!("[measure]\nm = 'chance({chain})'"), &[]);
    }
}
