//! Repeats and fights whose answers are derived by hand.

use oddsmith::internals::{
    exact::{Budget, Declined},
    model::Measured,
};

use super::{answers, assert_figures, distribution, solve, solve_by_default};

/// A repeat with one effect. Each part is some lines of TOML.
fn repeat(state: &str, effect: &str, ending: &str) -> String {
    format!("[state]\n{state}\n[effects.only]\non = \"step\"\n{effect}\n[repeat]\n{ending}\n")
}

/// Tries until the first success.
fn tries(success: &str, limit: &str) -> String {
    repeat("done = false", &format!("set.done = \"{success}\""), &format!("until = \"done\"\n{limit}"))
}

/// Two sides, which hit on 4 in 6.
fn fight(hp: i64, damage: &str, members: i64, more: &str) -> String {
    format!(
        "attributes.hp = {hp}\n[combatants.fighter]\n[fight]\nred = {{ fighter = {members} }}\nblue = {{ fighter = {members} }}\n\
         [effects.wound]\non = \"attack\"\nwhen = \"d6 >= 3\"\nset.defender.hp = \"defender.hp - {damage}\"\n\
         [define]\n\"out(c)\" = \"c.hp <= 0\"\n{more}\n"
    )
}

const RED_FIRST: &str = "\"side_initiative(s)\" = \"if s == red then 1 else 0\"";

#[test]
fn a_wait_for_one_success_is_geometric() {
    let miss: f64 = 5.0 / 6.0;
    assert_figures(
        &tries("d6 == 6", ""),
        &[
            ("mean(steps)", 6.0),
            ("sd(steps)", 30_f64.sqrt()),
            ("median(steps)", 4.0),
            ("quantile(steps, 0.99)", 26.0),
            ("chance(steps <= 3)", 1.0 - miss.powi(3)),
            ("chance(steps > 1000)", miss.powi(1000)),
            ("chance(steps % 2 == 1)", 6.0 / 11.0),
            ("mean(steps * steps)", 66.0),
            ("mean(1 / steps)", 6_f64.ln() / 5.0),
            ("mean(steps given steps > 10)", 16.0),
            ("mean(steps + d4)", 8.5),
        ],
    );
    let lengths = distribution(&tries("d6 == 6", ""), "distribution(steps)");
    assert!(lengths.len() >= 180, "{} outcomes", lengths.len());
    assert!(lengths.iter().all(|&(steps, chance)| (chance * 6.0 / miss.powi(steps as i32 - 1) - 1.0).abs() < 1e-12));
}

#[test]
fn a_life_of_a_trillion_steps_keeps_its_digits() {
    let life: f64 = 1e12;
    assert_figures(
        &tries("one_in(1000000) and one_in(1000000)", ""),
        &[
            ("mean(steps)", life),
            ("sd(steps)", (life * (life - 1.0)).sqrt()),
            ("chance(steps <= 10)", -(10.0 * (-1.0 / life).ln_1p()).exp_m1()),
        ],
    );
    // Twelve sixes running: 6 + 6² + ... + 6¹².
    let run = repeat("run = 0", "set.run = \"if d6 == 6 then run + 1 else 0\"", "until = \"run == 12\"");
    assert_figures(&run, &[("mean(steps)", (1..=12).map(|n| 6_f64.powi(n)).sum())]);
}

#[test]
fn a_gambler_is_ruined_as_the_textbook_says() {
    let walk =
        |step: &str| repeat("purse = 100", &format!("set.purse = \"purse + {step}\""), "until = \"purse in [0, 300]\"");
    assert_figures(
        &walk("d{-1,1}"),
        &[
            ("chance(purse == 300)", 1.0 / 3.0),
            ("mean(steps)", 100.0 * 200.0),
            ("mean(steps given purse == 300)", (300.0 * 300.0 - 100.0 * 100.0) / 3.0),
            ("sd(steps)", (100.0 * 200.0 * (100.0 * 100.0 + 200.0 * 200.0 - 2.0) / 3.0_f64).sqrt()),
        ],
    );
    assert_figures(&walk("d{-1,-1,1}"), &[("chance(purse == 300)", (2_f64.powi(100) - 1.0) / (2_f64.powi(300) - 1.0))]);
}

#[test]
fn a_limit_cuts_trials_off() {
    let miss: f64 = 0.75;
    for limit in [1, 10, 500] {
        assert_figures(
            &tries("d4 == 1", &format!("limit = {limit}")),
            &[("chance(unfinished)", miss.powi(limit)), ("mean(steps)", 4.0 * (1.0 - miss.powi(limit)))],
        );
    }
    assert_figures(&tries("d4 == 1", "limit = 1000000000"), &[("mean(steps)", 4.0)]);
    // The fault would come with the fourth step.
    let countdown = |limit| repeat("left = 3\nshare = 0", "set.left = \"left - 1\"\nset.share = \"6 // left\"", limit);
    assert_figures(&countdown("limit = 3"), &[("mean(share)", 6.0)]);
    assert!(solve(&countdown("limit = 4"), &["mean(left)"], Budget::ALONE).is_err());
}

#[test]
fn rules_may_read_the_count_of_steps() {
    assert_figures(&tries("steps >= 2 and one_in(1000000)", ""), &[("mean(steps)", 1_000_002.0)]);
    assert_figures(&tries("steps % 3 == 2 and one_in(1000000)", ""), &[("mean(steps)", 3_000_000.0)]);
    // It lasts past n steps with chance 1 / (n + 1)!.
    assert_figures(&tries("not one_in(steps + 2)", ""), &[("mean(steps)", std::f64::consts::E - 1.0)]);
}

#[test]
fn an_endless_count_is_solved_and_holds_up_no_other_measure() {
    let hoard = |odds| {
        repeat(
            "gold = 0\ndone = false",
            &format!("set.gold = \"gold + d6\"\nset.done = \"one_in({odds})\""),
            "until = \"done\"",
        )
    };
    assert_figures(
        &hoard(4),
        &[
            ("mean(gold)", 14.0),
            ("sd(gold)", (4.0 * 35.0 / 12.0 + 12.0 * 3.5 * 3.5_f64).sqrt()),
            ("chance(gold == 2)", 1.0 / 24.0 + 3.0 / 16.0 / 36.0),
        ],
    );
    assert_figures(
        &hoard(1_000_000),
        &[("mean(gold)", 3.5e6), ("sd(gold)", (1e6 * 35.0 / 12.0 + 1e6 * (1e6 - 1.0) * 3.5 * 3.5_f64).sqrt())],
    );
    let found = answers(&hoard(1_000_000), &["median(gold)", "mean(steps)"]);
    assert!(matches!(found[..], [Err(_), Ok(Measured::Single(mean))] if (mean - 1e6).abs() < 1e-6), "{found:?}");
}

#[test]
fn a_trial_that_may_never_end_is_an_error() {
    let trap = repeat(
        "place = 0",
        "when = \"place == 0\"\nset.place = \"if 30d6 == 30 then 2 else 1\"",
        "until = \"place == 1\"",
    );
    let counting = repeat(
        "count = 0\nplace = 0",
        "set.count = \"count + 1\"\nset.place = \"d2\"",
        "until = \"place * place == 2\"",
    );
    for (rules, measure) in [(trap, "mean(place)"), (counting, "median(count)")] {
        let fault = solve_by_default(&rules, &[measure]).expect_err(measure).to_string();
        assert!(fault.contains("never ends") && fault.contains("limit"), "{fault}");
    }
}

#[test]
fn a_fault_is_found_in_a_part_that_no_measure_needs() {
    let rules =
        repeat("done = false\nidle = 0", "set.done = \"d2 == 1\"\nset.idle = \"1 // (20d6 - 20)\"", "until = \"done\"");
    assert!(solve(&rules, &["mean(steps)"], Budget::ALONE).unwrap_err().to_string().contains("division by zero"));
    assert!(solve(&tries("d2 == 1", ""), &["mean(1 / (steps - 40))"], Budget::ALONE).is_err());
}

#[test]
fn a_duel_to_the_first_blow_follows_from_one_round() {
    // Red hits with chance 2/3, and a round passes without a hit with chance 1/9.
    assert_figures(&fight(1, "d8!", 1, RED_FIRST), &[("chance(red.wins)", 0.75), ("mean(rounds)", 9.0 / 8.0)]);
    assert_figures(
        &fight(1, "d8", 1, ""),
        &[
            ("chance(draw)", 0.5),
            ("mean(total(blue, self.hp) given red.wins)", -3.5),
            ("mean(total(red, self.hp) given red.wins)", 1.0),
        ],
    );
}

#[test]
fn the_length_of_what_cannot_happen_is_undefined() {
    let found = answers(&fight(10, "d8", 1, RED_FIRST), &["median(rounds given draw)", "chance(draw and rounds > 3)"]);
    assert_eq!(found, [Ok(Measured::Undefined), Ok(Measured::Single(0.0))]);
}

#[test]
fn mirror_matches_with_cycles_and_explosions_are_even() {
    let healing = |by| {
        format!("[effects.heal]\non = \"round_end\"\neach = \"combatant\"\nset.self.hp = \"min(30, self.hp + {by})\"")
    };
    for rules in [
        fight(30, "d8", 1, &healing(1)),
        fight(30, "d8", 1, &healing(6)),
        fight(20, "d6!", 1, ""),
        fight(4, "d6", 2, ""),
    ] {
        let [Ok(Measured::Single(red)), Ok(Measured::Single(draw))] =
            answers(&rules, &["chance(red.wins)", "chance(draw)"])[..]
        else {
            panic!("declined:\n{rules}");
        };
        assert!(draw > 0.0 && (2.0 * red + draw - 1.0).abs() < 1e-12, "{red} and {draw} for\n{rules}");
    }
}

#[test]
fn the_fallen_are_remembered_when_a_rule_reads_them() {
    // Blue's blow lands though it has fallen, and does as much as its hit points are below 0: 1, 1 time in 2.
    let rules = fight(1, "(if attacker.side == red then d2 else -min(0, attacker.hp))", 1, "");
    assert_figures(&rules, &[("chance(draw)", 0.5 * 0.5 * 2.0 / 3.0)]);
}

#[test]
fn large_fights_are_declined_without_spending_the_budget() {
    for members in [6, 100] {
        let solution = solve(&fight(8, "d6", members, ""), &["chance(red.wins)"], Budget::ALONE).unwrap();
        assert_eq!(solution.figures, [Err(Declined::States)]);
    }
}
