//! Following the advice in a refusal gives the meaning that it names. Expected figures are counted by brute force.

use oddsmith::internals::{diagnostic::Excerpt, syntax::parse_expression};
use proptest::{prelude::*, test_runner::RngSeed};

use crate::support::{Project, refusal_of, results_of};

/// The help in the refusal of `text` that starts with `purpose`.
#[track_caller]
fn help(text: &str, purpose: &str) -> String {
    let fault = parse_expression(&Excerpt::whole("expression", text)).expect_err(text);
    fault.fixes().iter().find(|fix| fix.starts_with(purpose)).unwrap_or_else(|| panic!("{purpose}?\n{fault}")).clone()
}

fn quoted(help: &str) -> Vec<&str> {
    help.split('`').skip(1).step_by(2).collect()
}

/// Asserts the mean of what that help says to write, with the definitions that it gives.
#[track_caller]
fn assert_advice(text: &str, purpose: &str, mean: f64) {
    let help = help(text, purpose);
    let quoted = quoted(&help);
    let definitions: Vec<_> = quoted.iter().copied().filter(|piece| piece.starts_with('"')).collect();
    let (definitions, written) = (definitions.join("\n"), quoted.last().unwrap());
    let analysis = format!("[define]\n_bonus = 1\n_pool = 4\n{definitions}\n[measure]\nx = \"mean({written})\"");
    let results = results_of(&analysis, &["--engine", "exact"]);
    assert!(results.rows[0].agrees_with(mean, 0.0), "{text}: {help}\nshould be {mean}: {:?}", results.rows[0]);
}

/// The mean of `score` over every roll of `count` dice, which it gets from the highest down.
fn mean_over(count: u32, sides: u32, score: impl Fn(&[u32]) -> f64) -> f64 {
    let rolls = sides.pow(count);
    let scored = |roll: u32| {
        let mut dice: Vec<_> = (0..count).map(|die| roll / sides.pow(die) % sides + 1).collect();
        dice.sort_unstable_by(|a, b| b.cmp(a));
        score(&dice)
    };
    (0..rolls).map(scored).sum::<f64>() / f64::from(rolls)
}

fn count(dice: &[u32], faces: std::ops::RangeInclusive<u32>) -> usize {
    dice.iter().filter(|die| faces.contains(die)).count()
}

#[test]
fn dice_written_twice_can_be_one_roll_or_several() {
    let band = (15.0 / 36.0, 21.0 / 36.0 * 30.0 / 36.0);
    let cases = [
        ("2d6 >= 7 and 2d6 <= 9", band),
        ("10 > (2D6) and not 2d6 < 7", band),
        ("2d6 < 7 or 2d6 > 9", (21.0 / 36.0, 1.0 - band.1)),
        ("d6 + d6 >= 7 and d6+d6 <= 9", band),
        ("2d6x10 >= 70 and 12 - 2d6 >= 3", band),
        ("2d6 + _bonus >= 8 and 2d6 + _bonus <= 10", band),
        ("2d6 >= 7 and _bonus == 1 and 2d6 <= 9", band),
        ("d20 == 1 or 1d20 == 20", (0.1, 1.0 - 0.95 * 0.95)),
        ("d% in 1..5 or 95 < d100 <= 100", (0.1, 1.0 - 0.95 * 0.95)),
        ("d20 not in [1, 2] and d20 != 20", (0.85, 0.9 * 0.95)),
        ("d20 + 4 >= 15 and d20 < 20", (0.45, 0.5 * 0.95)),
        ("d6 == 1 or d6 == 3 or d6 == 6", (0.5, 1.0 - 125.0 / 216.0)),
        ("d20 == 1 or d20 >= 11 and d20 <= 15", (0.3, 1.0 - 0.95 * (1.0 - 0.5 * 0.75))),
        ("d20 == 20 or d20 >= 11 and d6 > 3", (0.05 + 0.45 * 0.5, 1.0 - 0.95 * 0.75)),
        ("d6! <= 2 or d6! >= 7", (0.5, 1.0 - 4.0 / 6.0 * 5.0 / 6.0)),
        ("max(d6, d6) > 1 and max(d6, d6) < 6", (24.0 / 36.0, 35.0 / 36.0 * 25.0 / 36.0)),
        ("3d2cs2 >= 1 and 3d2cs2 <= 2", (0.75, 49.0 / 64.0)),
        ("if d20 == 20 then 12 else if d20 >= 11 then 6 else 0", (3.3, 3.45)),
        ("if d20 == 1 then 0\n else if d20 >= 11 then 6 else 0", (3.0, 2.85)),
        ("if d20 == 20 then 12 else if _bonus > 5 then 9 else if d20 + _bonus >= 12 then 6 else 0", (3.3, 3.45)),
        ("if d20 >= 11 then (if d20 == 20 then 12 else 6) else 0", (3.3, 3.15)),
    ];
    for (text, (one, several)) in cases {
        assert_advice(text, "for one roll", one);
        assert_advice(text, "for separate rolls", several);
    }
}

#[test]
fn two_counts_can_be_of_one_pool_or_of_two() {
    let chance = |dice, holds: &dyn Fn(&[u32]) -> bool| mean_over(dice, 6, |dice| f64::from(holds(dice)));
    let (glitch, miss) = (|dice: &[u32]| count(dice, 1..=1) >= 3, |dice: &[u32]| count(dice, 5..=6) == 0);
    for (text, dice) in [("6d6cs1 >= 3 and 6d6cs>=5 == 0", 6), ("(_pool)d6cs1 >= 3 and (_pool)d6cs>=5 == 0", 4)] {
        assert_advice(text, "for one pool", chance(dice, &|dice| glitch(dice) && miss(dice)));
        assert_advice(text, "for separate rolls", chance(dice, &glitch) * chance(dice, &miss));
    }
    let any = |dice: &[u32]| count(dice, 6..=6) >= 2 || count(dice, 4..=6) >= 3 || count(dice, 1..=1) == 4;
    assert_advice("4d6cs6 >= 2 or 4d6cs>=4 >= 3 or 4d6cs1 == 4", "for one pool", chance(4, &any));
}

#[test]
fn dice_that_make_no_sense_as_one_roll_stay_separate() {
    for text in [
        "d6 >= 3 and d6 >= 5 and d6 <= 5",
        "d20 == 20 or d20 + 5 >= 15",
        "d20 >= 1 and d20 <= 10",
        "2d6 == 1 or 2d6 == 12",
        "d6 <= 3 or d6 >= 4",
        "d20 >= 15 and not d20 >= 6",
        "d20 >= needed and d20 <= 18",
        "d20 + attack >= 15 and d20 + save < 12",
        "d20 + attack >= 15 and d20 < 12",
        "d20 + attack >= 15 and d20 + attack >= 12",
        "if d6 >= 3 then (if d6 >= 5 then d3 else 0) else 0",
        "if d6 >= 3 then (if d6 >= 4 then (if d6 >= 5 then 2 else 1) else 1) else 1",
        "if d6 >= 3 then d6 >= 5 else false",
        "if lucky then d20 >= 11 else d20 <= 15",
        "(near and d20 >= 11) or (far and d20 >= 16)",
        "if near and d20 >= 11 then 8 else if far and d20 >= 13 then 10 else 0",
        "(d6 == 1) + (d6 == 6)",
        "4d6cs>=5 >= 2 and 4d6cs>=3 <= 1",
        "4d6cs>=5 >= 2 and 4d6cs>=3 >= 1",
        "4d6cs1 >= 3 and 4d6cs6 >= 2",
        "2d20kh1 == 20 or 2d20kl1 == 1",
        "f(d6) >= 3 and f(d6) <= 5",
    ] {
        if let Err(fault) = parse_expression(&Excerpt::whole("expression", text)) {
            panic!("{fault}");
        }
    }
}

#[test]
fn dice_written_twice_are_refused_wherever_they_stand() {
    let band = "d6 >= 2 and d6 <= 4";
    let table = "tables.t = \"\"\"\nk, v\n0-1, 1\n\"\"\"\nattributes.v = 0";
    for place in [
        format!("define.\"_f(x)\" = \"1 + max(x, {band})\""),
        format!("state.s = \"({band})d6\""),
        format!("attributes.a = \"{band}\""),
        format!("attributes.a = 0\ncombatants.attacker.a = \"{band}\""),
        format!("{table}\ncombatants.attacker.from = \"t[{band}]\""),
        format!("{table}\ndefine._x = \"t[{band}].v\""),
        format!("vary._x = [\"{band}\"]"),
        format!("state.s = 0\neffects.e = {{ on = \"step\", when = \"{band}\", set.s = 1 }}"),
        format!("measure.y = \"mean(1 given {band})\""),
        "rules = [\"house\"]".into(),
    ] {
        let project = Project::new().with("rules/house.toml", format!("define.x = \"{band}\""));
        project.write("a.toml", format!("{place}\nmeasure.x = \"mean(1)\""));
        project.oddsmith(&["run", "a.toml", "--no-charts"]).refused().says("`d6 in 2..4`");
    }
    Project::new().oddsmith(&["roll", band]).refused().says("`d6 in 2..4`");
}

#[test]
fn other_dialects_are_translated() {
    let sum = |dice: &[u32]| f64::from(dice.iter().sum::<u32>());
    // An exploding d4 averages 10/3.
    let kept_first = mean_over(8, 4, |dice| sum(&dice[..4]) + count(&dice[..4], 4..=4) as f64 * 10.0 / 3.0);
    let cases = [
        ("3d(2d6)", "to add up", 21.0),
        ("3d(2d6)", "to roll for the number of sides", 12.0),
        ("d(1 + d4)", "to add up", 3.5),
        ("(_pool)d(d4)", "to roll for the number of sides", 7.0),
        ("1d20cs20", "for the roll itself", 10.5),
        ("1d20cs20", "for 1 if", 0.05),
        ("d20cs>19", "for the roll itself", 10.5),
        ("d20cs>19", "for 1 if", 0.05),
        ("d20cs>=(19)", "for 1 if", 0.1),
        ("1d20cs>19cf<2", "for the roll itself", 10.5),
        ("2d20kh1cs20", "for 1 if", 0.0975),
        ("2d20dl1cs20", "for the roll itself", 13.825),
        ("2d20cs>19", "in Roll20", 21.0),
        ("6d6cf1", "to count", 1.0),
        ("8d4kh4!", "to keep first", kept_first),
        ("8d4dl4!!", "to keep first", kept_first),
        ("1d4r1r4", "to reroll until", 2.5),
        ("2d6r1r5", "to reroll until", 7.5),
        ("2d6ro1ro5", "to reroll those faces once", 2.0 * (15.0 + 7.0) / 6.0),
        ("d6r1r2", "to reroll those faces once", (18.0 + 7.0) / 6.0),
        ("d6r<2", "to reroll once", 23.5 / 6.0),
        ("d6r<2", "to reroll until", 4.5),
        ("3d6kh2dl1", "to keep dice from the middle", mean_over(3, 6, |dice| sum(&dice[..1]))),
        ("3d20kh2kl1", "to keep dice from the middle", 10.5),
        ("2d6!kh1", "to choose among all", 161.0 / 36.0),
        // The lowest die is the lower of the two that did not explode.
        ("2d6!dl1", "to choose among all", 8.4 - 55.0 / 25.0),
        (
            "3d6kl2!>=5",
            "to keep first",
            mean_over(3, 6, |dice| sum(&dice[1..]) + count(&dice[1..], 5..=6) as f64 * 5.25),
        ),
        ("2d6!{2}", "to explode at most", 7.0 * 43.0 / 36.0),
        ("d6!p{2}", "to explode at most", 3.5 + 2.5 * 7.0 / 36.0),
        ("2d2!okh1", "to add each explosion", 0.25 + 3.0 * 5.0 / 16.0 + 4.0 * 7.0 / 16.0),
        ("3d6dh1dl1cs6", "for 1 if", 16.0 / 216.0),
        ("d6!p{1}", "to explode only once", 3.5 + 2.5 / 6.0),
        ("5d4dh1kh2", "to keep dice from the middle", mean_over(5, 4, |dice| sum(&dice[1..3]))),
        ("10d10 t6", "to count the dice", 5.0),
        ("10d10t6", "to count the dice", 5.0),
        ("10d10 t6 f1", "to count successes less", 4.0),
        ("1d20+5 t6", "to count the dice", 0.75),
        ("1d20+5 t16", "to test the total", 0.5),
        ("3d6 e6", "to explode with no limit", 12.6),
        ("3d6 e5", "to explode only once", 14.0),
        ("6d4xo4", "to explode only once", 6.0 * 2.5 * 1.25),
        ("6d4xo", "to explode only once", 6.0 * 2.5 * 1.25),
        ("2d6xo>4", "to explode only once", 7.0 * 4.0 / 3.0),
        ("1d6!{1}", "to explode only once", 3.5 * 7.0 / 6.0),
        ("d6e>4", "to explode", 5.25),
        ("{3d20+5}>21", "to count the dice", 0.75),
        ("{2d6, d12}>10", "to count the rolls", 1.0 / 6.0 + 0.25),
        ("d4d6", "to roll for the number of dice", 8.75),
        ("4d6d1", "to drop", mean_over(4, 6, |dice| sum(&dice[..3]))),
        ("d6!ro1", "to reroll the first dice", 23.5 / 6.0 + 7.0 / 36.0 * 4.2),
        ("d6!ro1", "to reroll the extra dice too", 23.5 / 6.0 / (1.0 - 7.0 / 36.0)),
        ("d6!rr1", "to reroll the extra dice too", 5.0),
        ("(2d2)!", "to explode each die", 6.0),
        ("1d2/1d2", "to divide", 1.125),
    ];
    cases.into_iter().for_each(|(text, purpose, mean)| assert_advice(text, purpose, mean));
    assert!(help("10d6 e6 K8 +4", "to explode with no limit").contains("`10d6!!>=6k8`"));
    assert!(help("2d6!pkh1", "to add each explosion").contains("`highest(1, times(2, d6!p))`"));
    assert!(help("5[fire]+5[cold]", "leave out labels").contains("`[fire]`"));
}

#[test]
fn anydice_is_translated() {
    let of = |dice: u32, places: std::ops::Range<usize>| {
        mean_over(dice, 6, |dice| f64::from(dice[places.clone()].iter().sum::<u32>()))
    };
    let cases = [
        ("output 3d6", 10.5),
        ("output 2d6 / 2 named \"half\"", 3.25),
        ("output d6 = 6 & d4 > 2", 1.0 / 12.0),
        ("output 3d(2d6)", 21.0),
        ("output d4d6", 8.75),
        ("output 2d{0:3, 1..2}", 1.2),
        ("output d66", 33.5),
        ("[highest 3 of 4d6]", of(4, 0..3)),
        ("output [lowest 2 of 3d6] + 1", of(3, 1..3) + 1.0),
        ("[middle 1 of 3d6]", 3.5),
        ("[middle 2 of 5d6]", of(5, 1..3)),
        ("[highest of d6 and 2d2]", (22.0 + 2.0 * 24.0 + 27.0) / 24.0),
        ("[lowest of d2 and d2]", 1.25),
        ("1@4d6", of(4, 0..1)),
        ("2@4d6", of(4, 1..2)),
        ("{1,2}@4d6", of(4, 0..2)),
        ("{2..3}@5d6", of(5, 1..3)),
        ("[count 6 in 5d6]", 5.0 / 6.0),
        ("[count {5, 6} in 5d6] >= 5", 1.0 / 243.0),
        ("[count {8..10} in 5d10]", 1.5),
        ("[3d6 contains 6]", 91.0 / 216.0),
        ("[explode d6]", 4.2),
        ("3d[explode d6]", 12.6),
        ("1@2d[highest 1 of 2d6]", of(4, 0..1)),
        ("[absolute d2 - d2]", 0.5),
        ("[maximum of 3d6]", 18.0),
    ];
    cases.into_iter().for_each(|(text, mean)| assert_advice(text, "write", mean));

    let looped = "loop N over {1..2} { output [count 6 in Nd6] }";
    let [axis, value] = ["for the loop", "write"].map(|purpose| quoted(&help(looped, purpose))[0].to_owned());
    results_of(&format!("vary.{axis}\nmeasure.x = 'mean({value})'"), &["--trials", "999"])
        .assert(&["2", "x"], 1.0 / 3.0);
    assert!(refusal_of("measure.x = 'mean([highest 3 of 4d6])'", &[]).contains("`mean(highest(3, 4d6))`"));
    assert!(help("A: 3d6 output A + A", "for a variable").contains("`A()`"));
    // Each of these means something else there than its nearest spelling here.
    for text in
        ["[explode 3d6]", "1@(d6 + d8)", "[count {6, 6} in 3d6]", "{1,3}@4d6", "output d2 = 1 | d4 = 1 & d6 = 1"]
    {
        help(text, "`[highest 3 of 4d6]` is");
    }
}

#[test]
fn chat_rolls_are_translated() {
    let better = |one: u32, other: u32| {
        f64::from((1..=one).flat_map(|a| (1..=other).map(move |b| a.max(b))).sum::<u32>()) / f64::from(one * other)
    };
    let cases = [
        ("/r 2d6+3", 10.0),
        ("/roll 1d8[slashing] + 2d6[fire] # a flaming sword", 11.5),
        ("[[1d20+5]]", 15.5),
        ("[[1d4+1]]*2", 7.0),
        ("/r 5d10>8", 1.5),
        ("/r 1d20>15", 0.3),
        ("[[3d6<2]]", 1.0),
        ("/r 1d6x6", 4.2),
        ("5d10>8f1", 1.0),
        ("5d10>8f<2", 0.5),
        ("5d10cs>7df=1", 1.0),
        ("{d6,d8}kh1", better(6, 8)),
        ("{1d6, 1d8}kl", 8.0 - better(6, 8)),
        ("{d6,d6,d6}kh2", mean_over(3, 6, |dice| f64::from(dice[0] + dice[1]))),
        ("{2d6+1d6}d1", mean_over(3, 6, |dice| f64::from(dice[0] + dice[1]))),
        ("{2d2, 5, 1}kh2", 8.0),
        ("4d6sd", 14.0),
        ("2d6mt", 1.0 / 6.0),
        ("4d6even", 2.0),
        ("1d20+@{_bonus}", 11.5),
        ("?{_Pool|3}d6 + @_bonus", 15.0),
    ];
    cases.into_iter().for_each(|(text, mean)| assert_advice(text, "write", mean));
}

#[test]
fn a_total_explodes_in_a_repeat() {
    let help = help("(2d2)!", "to roll again");
    let (_, sections) = help.split_once('\n').unwrap();
    results_of(&format!("{sections}\n[measure]\nx = \"mean(sum)\""), &["--trials", "2000"]).assert(&["x"], 4.0);
}

#[test]
fn a_slash_in_a_cell_can_be_written_either_way() {
    let analysis = |cell: &str| format!("tables.t = \"\"\"\nk, v\n1, {cell}\n\"\"\"\nmeasure.x = \"mean(t[1].v)\"");
    let cases: [(_, _, &[f64]); 9] = [
        ("1/1d4", "for the total", &[3.5]),
        ("2/2", "for the total", &[4.0]),
        ("1d6+1/2", "for the total", &[6.5]),
        ("1d3/1d3/1d6", "for the total", &[7.5]),
        ("1d6/2", "to divide", &[1.5, 1.75]),
        ("3/2", "for one number", &[1.5]),
        ("-4/3", "for one number", &[-4.0 / 3.0]),
        ("18/75", "for one number", &[0.24]),
        ("6/15", "for one number", &[0.4]),
    ];
    for (cell, purpose, means) in cases {
        let message = refusal_of(&analysis(cell), &[]);
        let help = message.lines().find(|line| line.contains(purpose)).unwrap_or_else(|| panic!("{message}"));
        assert_eq!(quoted(help).len(), means.len(), "{message}");
        for (rewritten, &mean) in quoted(help).into_iter().zip(means) {
            results_of(&analysis(rewritten), &["--engine", "exact"]).assert(&["x"], mean);
        }
    }
    for (cell, mean) in [("3/7", 3.0 / 7.0), ("1d6 + 1/2", 4.0), ("ceil(1d6/2)", 2.0)] {
        results_of(&analysis(cell), &["--engine", "exact"]).assert(&["x"], mean);
    }
}

#[test]
fn a_slash_is_refused_wherever_its_cell_is_reached_and_only_there() {
    let rules = "tables.t = \"\"\"\nk, v\n1, 4\n2, 18/76\n3, 6\n\"\"\"\nattributes.v = \"1 + 1\"";
    let analysis = |key: &str, value: &str| {
        format!("{rules}\ncombatants.attacker.from = \"t[{key}]\"\nmeasure.x = \"distribution({value})\"")
    };
    for (key, value) in [("1", "t[d3].v"), ("2", "attacker.v"), ("d3", "attacker.v")] {
        assert!(refusal_of(&analysis(key, value), &[]).contains("write `v = { fractions = true }`"));
    }
    for (key, value) in [("1", "t[d{1,3}].v + 1"), ("d{1,3}", "attacker.v + 1")] {
        results_of(&analysis(key, value), &["--trials", "1000"]).assert(&["x", "7"], 0.5);
    }
}

#[test]
fn a_bare_axis_can_vary_the_attribute_or_replace_the_rule() {
    let analysis = |axis: &str| {
        format!("rules = [\"bx\"]\ncombatants.attacker.strength = 18\nmeasure.x = \"mean(damage given hit)\"\n{axis}")
    };
    for axis in ["damage", "\"damage()\""] {
        let message = refusal_of(&analysis(&format!("[vary]\n{axis} = [\"d8\"]")), &[]);
        let help: Vec<_> = message.lines().filter(|line| line.contains("help:")).map(quoted).collect();
        results_of(&analysis(&format!("[vary]\n{}", help[0][0])), &["--engine", "exact"]).assert(&["d8", "x"], 7.5);
        results_of(&analysis(&help[1].join("\n")), &["--engine", "exact"]).assert(&["d8", "x"], 4.5);
    }
    let own_rule = analysis("define.damage = \"d4\"\nvary.damage = [\"d8\"]");
    results_of(&own_rule, &["--engine", "exact"]).assert(&["d8", "x"], 4.5);
}

#[test]
fn an_unused_combatant_can_be_brought_in_or_kept_spare() {
    let thief = |name: &str| {
        format!(
            "rules = [\"bx\"]\nmeasure.x = \"mean(attacker.level)\"\n[combatants.{name}]\nclass = \"thief\"\nlevel = 9"
        )
    };
    let message = refusal_of(&thief("thief"), &[]);
    assert!(
        message.contains("`like = \"thief\"` under [combatants.attacker]") && message.contains("`_thief`"),
        "{message}"
    );
    let measured = format!("{}\n[combatants.attacker]\nlike = \"thief\"", thief("thief"));
    results_of(&measured, &["--engine", "exact"]).assert(&["x"], 9.0);
    results_of(&thief("_thief"), &["--engine", "exact"]).assert(&["x"], 1.0);

    let fight = |party: &str| {
        let combatants = "combatants = { knight = {}, squire = { like = \"page\" }, page = {}, orc = {} }";
        format!("rules = [\"bx\"]\n{combatants}\nmeasure.x = \"mean(party.size)\"\n[fight]\n{party}\nfoes.orc = 1")
    };
    let message = refusal_of(&fight("party = { knight = \"1 + 1\" }"), &[]);
    let help = message.lines().find(|line| line.contains("to have it fight")).unwrap();
    results_of(&fight(quoted(help)[0]), &["--trials", "100"]).assert(&["x"], 3.0);
    assert!(refusal_of(&fight("party = { knight = 1, sqire = 1 }"), &[]).contains("did you mean `squire`?"));
}

#[test]
fn an_effect_on_a_group_can_reach_each_member() {
    let fight = |effect: &str| {
        let fight =
            "combatants = { hero = {}, goblin = {} }\nfight = { party.hero = 1, goblins.goblin = 3, limit = 1 }";
        let rules =
            "attributes.hp = 9\ndefine.\"out(c)\" = false\nmeasure.x = \"mean(total(goblins, self.hp) + hero.hp)\"";
        format!("{fight}\n{rules}\n[effects.burn]\n{effect} = 1")
    };
    for owner in ["goblins", "goblin", "enemies", "attacker.side.enemy"] {
        let message = refusal_of(&fight(&format!("on = \"attack\"\nset.{owner}.hp")), &[]);
        let help = message.lines().find(|line| line.contains("everyone on a side")).unwrap();
        results_of(&fight(&quoted(help).join("\n")), &["--trials", "100"]).assert(&["x"], 12.0);
    }
}

/// A test of a d6, and the faces that pass it.
fn test_of_a_die() -> impl Strategy<Value = (String, Vec<bool>)> {
    (0..4_usize, 1..=6_u32, 0..3_u32).prop_map(|(sign, face, bonus)| {
        let passes = |roll: u32| [roll == face, roll != face, roll <= face, roll > face][sign];
        (format!("d6 + {bonus} {} {}", ["==", "!=", "<=", ">"][sign], face + bonus), (1..=6).map(passes).collect())
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn tests_are_refused_just_when_each_matters_to_one_roll(
        tests in prop::collection::vec((test_of_a_die(), any::<bool>()), 2..5),
    ) {
        let joined = |text: String, ((test, _), is_and): &((String, _), bool)| {
            format!("({text}) {} {test}", if *is_and { "and" } else { "or" })
        };
        let text = tests[1..].iter().fold(tests[0].0.0.clone(), joined);
        let outcomes = |fixed: Option<(usize, bool)>| -> Vec<bool> {
            let answer = |test: usize, roll: usize| fixed.filter(|fixed| fixed.0 == test).map_or(tests[test].0.1[roll], |fixed| fixed.1);
            let outcome = |roll| (1..tests.len()).fold(answer(0, roll), |so_far, test| {
                if tests[test].1 { so_far && answer(test, roll) } else { so_far || answer(test, roll) }
            });
            (0..6).map(outcome).collect()
        };
        let matters = |test| [false, true].into_iter().all(|answer| outcomes(Some((test, answer))) != outcomes(None));
        let is_refused = parse_expression(&Excerpt::whole("expression", &text)).is_err();
        prop_assert_eq!(is_refused, (0..tests.len()).all(matters), "{}", text);
    }
}
