//! What expressions mean, where the obvious implementation would be quietly wrong. Answers are worked out by hand.

use crate::support::{refusal_of, results_of};

const RULES: &str = r#"
[tables]
odd = """
roll, value, flag, loot
1, 1/2, yes, d4
2, 2, no, 2d6 x 10
3, -, yes, 3d2 + 1
4, , no, 7
5, 3, no, d4!
"""
beasts = """
roll, bite, reach
1, 1, 10
2, 2, 20
3, 3,
"""
[attributes]
reach = 5
"bite()" = 0
kind = "'wolf'"
[combatants.beast]
from = "beasts[d3]"
[define]
a = "d6"
risky = "12 / (a - 1)"
"f()" = "d6"
_used = "a + risky + f() + beast.reach"
"#;

fn measuring(measure: &str) -> String {
    format!("{RULES}[measure]\nx = \"{measure}\"")
}

#[test]
fn expressions_have_their_plain_meaning() {
    for (measure, expected) in [
        // Only the branch taken can fail, even when the failure is inside a name.
        ("mean(if a == 1 then 0 else risky)", (12.0 + 6.0 + 4.0 + 3.0 + 2.4) / 6.0),
        ("chance(a > 1 and risky >= 4)", 0.5),
        ("chance(a == 1 or risky < 3)", 2.0 / 6.0),
        ("mean(risky given a >= 5)", 2.7),
        ("mean(times(a - 1, d2 + floor(risky)))", (13.5 + 15.0 + 16.5 + 18.0 + 17.5) / 6.0),
        ("mean(if a > 2 then d(a - 2) else 0)", (1.0 + 1.5 + 2.0 + 2.5) / 6.0),
        // Fractions are exact, and rounding goes down or, for halves, up.
        ("chance(0.1 + 0.2 == 0.3)", 1.0),
        ("mean(d2 / d3)", 1.5 * (1.0 + 0.5 + 1.0 / 3.0) / 3.0),
        ("mean(-a // 4)", -8.0 / 6.0),
        ("mean(a % -4)", -11.0 / 6.0),
        ("mean(a % 1.5)", 0.5),
        ("mean(round(-a / 2))", -1.5),
        ("mean(ceil(6 / -a))", -14.0 / 6.0),
        ("mean(max(a / 4, 2 / a))", (2.0 + 1.0 + 0.75 + 1.0 + 1.25 + 1.5) / 6.0),
        ("mean(nth_highest(d2, 1, 5, a))", (31.0 / 6.0 + 20.0 / 6.0) / 2.0),
        ("mean(clamp(abs(a - 4), 1, 2))", 1.5),
        ("chance(percent(a * 25))", 4.5 / 6.0),
        ("mean(max_roll(4d6dl1 + d6! + times(2, f())))", 36.0),
        // A cell may hold anything until it is reached.
        ("mean(odd[d2].value)", 1.25),
        ("chance(odd[d3].value == '-')", 1.0 / 3.0),
        ("chance(odd[d4].flag)", 0.5),
        ("mean(odd[d5].loot)", (2.5 + 70.0 + 5.5 + 7.0 + 10.0 / 3.0) / 5.0),
        // All of a combatant's attributes come from one row, and an empty cell leaves the default.
        ("mean(beast.reach * beast.bite())", (10.0 + 40.0 + 15.0) / 3.0),
        ("chance((if a > 2 then beast else attacker).reach == 5)", 2.0 / 6.0 + 4.0 / 6.0 / 3.0),
    ] {
        let results = results_of(&measuring(measure), &["--trials", "20000"]);
        let row = results.row(&["x"]);
        assert!(row.is_exact && row.agrees_with(expected, 0.0), "{measure} should be {expected}: {row:?}");
    }
}

#[test]
fn what_has_no_answer_is_refused_with_its_cause() {
    for (measure, cause) in [
        ("mean(risky)", "division by zero"),
        ("mean(times(2, d2 / (d2 - 1) // 1))", "division by zero"),
        ("mean(times(3, odd[d2 + 4].value))", "no row for 6"),
        ("mean(odd[d3].value)", "the word `-`"),
        ("mean(odd[d2 * 2].value)", "empty cell"),
        ("mean(odd[a / 2].value)", "floor(a / 2)"),
        ("mean((a - 2)d6)", "negative"),
        ("mean(d(a - 1))", "at least one side"),
        ("mean(d(a)rr<=2)", "can never stop"),
        ("mean(times(2, a + 1))", "function"),
        ("mean(max_roll(a))", "function"),
        ("mean(max(beast.reach, beast.reach))", "function"),
        ("chance((if a > 1 then 'poison' else 'fear') == 'posion')", "did you mean `poison`"),
        ("chance(a)", "true or false"),
        ("chance(beast.kind == 1)", "cannot be compared"),
        ("chance(attacker.kind == 'wolf' and odd[1].value == 'nothing')", "never 'nothing'"),
        ("mean(if a > 1 then 1 else refuse('ask the referee'))", "ask the referee"),
        ("mean(self.reach)", "`self` has no meaning"),
    ] {
        for engine in ["simulate", "exact"] {
            let message = refusal_of(&measuring(measure), &["--engine", engine, "--trials", "1000"]);
            assert!(message.contains(cause), "{measure}: {message}");
        }
    }
}

#[test]
fn a_fault_inside_a_built_in_rule_shows_the_line_that_led_to_it() {
    let message = refusal_of("rules = ['bx']\n[measure]\nx = \"chance(saves(defender, 'posion'))\"", &[]);
    assert!(message.contains("analysis.toml:3") && message.contains("did you mean `poison`"), "{message}");
}

#[test]
fn a_word_that_an_attribute_never_has_is_a_slip() {
    let comparing = |word: &str| {
        format!(
            "[attributes]\nkind = \"'wolf'\"\n[combatants.defender]\nkind = \"'bear'\"\n[measure]\nx = \"chance(attacker.kind == '{word}')\""
        )
    };
    results_of(&comparing("Bear"), &["--trials", "10"]).assert(&["x"], 0.0);
    assert!(refusal_of(&comparing("baer"), &[]).contains("did you mean `bear`"));
}
