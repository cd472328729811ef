//! What names mean, and what the arithmetic comes to.

use crate::support::{Project, Results, refusal_of, results_of};

const QUICK: &[&str] = &["--trials", "5000"];

/// In its one round the ogre fells one of the four, at random.
const AMBUSH: &str = r#"
attributes = { hp = 1, pay = 0 }
combatants = { mage = { hp = 2, pay = 10 }, guard = { hp = 5, pay = 2 }, ogre = {} }
define."out(c)" = "c.hp <= 0"
define."attacks(c)" = "c.side == foes"
effects.smash = { on = "attack", set.defender.hp = 0 }
vary.mages = [0, 1]
fight = { party = { mage = "mages", guard = "4 - mages" }, foes = { ogre = 1 }, limit = 1 }
[measure]
left = "mean(self.hp) for each member of party"
"#;

#[track_caller]
fn assert_empty(results: &Results, key: &[&str]) {
    assert_eq!(results.row(key).value, None, "{key:?}");
}

#[test]
fn a_name_is_another_measure_and_failing_that_a_fixed_number() {
    let analysis = r#"
        tables.prices = "prices.csv"
        define = { price = "prices[weapon].gp", damage = "d8", "twice(x)" = "2 * x" }
        vary.weapon.rows = "prices"
        [measure]
        later = "damage * 2"
        damage = "mean(damage)"
        price = "price + 1"
        value = "damage / price"
        looked_up = "damage / prices[weapon].gp + twice(max_roll(d4))"
    "#;
    let project = Project::new().with("a.toml", analysis).with("prices.csv", "weapon,gp\naxe,2\nsword,9\n");
    let results = project.results_of("a.toml", QUICK);
    for (measure, expected) in [("later", 9.0), ("price", 10.0), ("value", 0.45), ("looked_up", 8.5)] {
        results.assert(&["sword", measure], expected);
    }
    let order: Vec<_> = results.rows.iter().take(5).map(|row| row.key[1].as_str()).collect();
    assert_eq!(order, ["later", "damage", "price", "value", "looked_up"]);
}

#[test]
fn rounding_error_is_neither_a_difference_nor_a_step() {
    let analysis = r#"
        define.roll = "d7 + d11 + d13"
        [measure]
        low = "chance(roll < 15)"
        rare = "chance(roll == 31 and one_in(997))"
        rest = "chance(roll >= 15) - rare"
        nothing = "1 - low - rest - rare"
        over_nothing = "1 / nothing"
        tiny = "nothing + chance(20d6 == 120)"
        whole = "floor(mean(roll)) + ceil(mean(roll))"
    "#;
    let results = results_of(analysis, &["--engine", "exact"]);
    assert_eq!(results.value(&["nothing"]), 0.0);
    assert_empty(&results, &["over_nothing"]);
    results.assert(&["tiny"], 6f64.powi(-20));
    assert_eq!(results.value(&["whole"]), 34.0);
}

#[test]
fn what_is_empty_spreads_unless_its_branch_is_not_taken() {
    let analysis = r#"
        define = { roll = "d6", inverse = "1 / n" }
        vary.n = [0, 2]
        [measure]
        never = "mean(roll given roll > 6)"
        spread = "never * 0 + 1"
        by_constant = "mean(roll) / n"
        by_measure = "mean(roll) / chance(roll <= n)"
        guarded = "if n == 0 then -1 else mean(roll) * inverse"
        guarded_by_measure = "if chance(roll <= n) > 0 then by_measure else -1"
    "#;
    let results = results_of(analysis, QUICK);
    ["spread", "by_constant", "by_measure"].iter().for_each(|measure| assert_empty(&results, &["0", measure]));
    for (measure, at_two) in [("guarded", 1.75), ("guarded_by_measure", 10.5)] {
        assert_eq!(results.value(&["0", measure]), -1.0);
        results.assert(&["2", measure], at_two);
    }
}

#[test]
fn members_pass_through_arithmetic() {
    let lines = r#"
        lost = "5 - left"
        gap = "left(guard) - left (mage)"
        for_pay = "mean(self.hp) / self.pay for each member of party"
        each = "mean(party.standing) / party.size"
    "#;
    for engine in ["both", "simulate"] {
        let results = results_of(&format!("{AMBUSH}{lines}"), &["--trials", "5000", "--engine", engine]);
        let expected = [("lost (mage)", 3.5), ("lost (guard)", 1.25), ("gap", 2.25), ("for_pay (mage)", 0.15)];
        for (measure, expected) in expected.into_iter().chain([("for_pay (guard)", 1.875), ("each", 0.75)]) {
            results.assert(&["1", measure], expected);
        }
        ["lost (mage)", "gap", "for_pay (mage)"].iter().for_each(|measure| assert_empty(&results, &["0", measure]));
    }
}

#[test]
fn slips_about_members_and_what_changes_are_refused() {
    for (line, says) in [
        ("left(gaurd) * 2", "did you mean `guard`?"),
        ("left / mean(self.hp) for each member of foes", "say which member: `left(mage)`"),
        ("left / self.hp for each member of party", "write `mean(self.hp)`"),
        ("left / self.pay", "for each member of SIDE"),
        ("left(guard) / party.standing", "write `mean(party.standing)`"),
        ("left(guard) / rounds", "write `mean(rounds)`"),
        ("party.standing + 1", "`mean(party.standing + 1)` for a number"),
    ] {
        let message = refusal_of(&format!("{AMBUSH}x = \"{line}\""), QUICK);
        assert!(message.contains(says), "{line}: {message}");
    }
}

#[test]
fn a_measure_that_is_mentioned_twice_is_worked_out_once() {
    let doublings: String = (1..=200).map(|n| format!("m{n} = \"(m{0} + m{0}) / 2\"\n", n - 1)).collect();
    results_of(&format!("[measure]\nm0 = \"mean(d6)\"\n{doublings}"), QUICK).assert(&["m200"], 3.5);
}

#[test]
fn an_axis_that_only_arithmetic_reads_is_not_called_idle() {
    let project = Project::new().with("a.toml", "vary.price = [1, 2]\nmeasure.value = 'mean(d6) / price'");
    let outcome = project.oddsmith(&["run", "a.toml", "--no-charts", "--engine", "simulate", "--trials", "1000"]);
    outcome.succeeded().never_says("change no figure");
}

#[test]
fn sizes_are_limited() {
    let sum: Vec<_> = (1..=51).map(|n| format!("chance(d100 == {n})")).collect();
    assert!(refusal_of(&format!("measure.x = \"{}\"", sum.join(" + ")), &[]).contains("limit of 50"));
    let chain: String = (1..5_000).map(|n| format!("m{n} = \"m{} + 1\"\n", n - 1)).collect();
    assert!(refusal_of(&format!("[measure]\nm0 = \"mean(d6)\"\n{chain}"), &[]).contains("limit of 200000"));
    let squares: String = (1..60).map(|n| format!("m{n} = \"m{0} * m{0}\"\n", n - 1)).collect();
    let results =
        results_of(&format!("table = [{{ format = 'fraction' }}]\n[measure]\nm0 = \"mean(d6)\"\n{squares}"), QUICK);
    assert_empty(&results, &["m59"]);
}
