//! Corners of the turn order and of effects, each with an answer worked out by hand.

use crate::support::{Project, Results, refusal_of, results_of};

/// One-point combatants, for whom any blow is fatal.
const FRAIL: &str = r#"
[attributes]
hp = 1
blows = 0
mark = 0
[combatants.a]
[combatants.b]
[combatants.c]
"#;

fn fight(definitions: &str, rest: &str) -> String {
    format!("{FRAIL}[define]\n\"out(c)\" = \"c.hp <= 0\"\n_cast = \"a == b or a == c\"\n{definitions}\n{rest}")
}

/// Both engines' answers, of which the exact one must be there.
#[track_caller]
fn both(analysis: &str) -> Results {
    let results = results_of(analysis, &["--trials", "20000"]);
    assert!(results.rows.iter().all(|row| row.is_exact || row.value.is_none()), "{results:#?}");
    results
}

const KILL: &str = r#"
[effects.kill]
on = "attack"
set.defender.hp = 0
set.attacker.blows = "attacker.blows + 1"
"#;

#[test]
fn those_who_fall_on_their_own_value_still_act_but_need_a_target() {
    // `a` kills one of three. All three were standing when the value came up, but only the first finds `a` there.
    let rest = format!(
        "{KILL}[fight]\nx = {{ a = 1 }}\ny = {{ b = 3 }}
        [measure]\nleft = 'mean(y.standing)'\nblows = 'mean(total(y, self.blows))'\nwin = 'chance(y.wins)'"
    );
    let results = both(&fight("", &rest));
    results.assert(&["left"], 2.0);
    results.assert(&["blows"], 1.0);
    results.assert(&["win"], 1.0);
}

#[test]
fn one_who_is_hurt_under_two_names_falls_once() {
    // `a` falls at any blow, and one time in three is also the defender.
    let rest = format!(
        "[effects.sympathy]\non = 'attack'\nset.a.hp = 0\n{KILL}
        [fight]\nx = {{ a = 1, b = 2 }}\ny = {{ c = 1 }}\nlimit = 1\n[measure]\nleft = 'mean(x.standing)'"
    );
    both(&fight(r#""attacks(w)" = "if w == c then 1 else 0""#, &rest)).assert(&["left"], 4.0 / 3.0);
}

/// The mean of `look`, when the defender is as likely to be the squire as the knight.
fn seen_in_a_mixed_side(squire: &str, knight: &str, bonus: &str, look: &str) -> Results {
    both(&format!(
        "attributes = {{ strength = 0, 'guard()' = 0 }}\nstate.seen = 0
        combatants = {{ squire = {{ {squire} }}, knight = {{ {knight} }}, ogre = {{}} }}
        [define]\n'out(c)' = false\n'attacks(c)' = 'if c == ogre then 1 else 0'\n_bonus = '{bonus}'
        [effects.look]\non = 'attack'\nset.seen = '{look}'
        [fight]\nx = {{ squire = 1, knight = 1 }}\ny = {{ ogre = 1 }}\nlimit = 1\n[measure]\nseen = 'mean(seen)'"
    ))
}

#[test]
fn a_name_in_an_attribute_function_reads_each_kind_of_combatant() {
    let (squire, knight) = ("strength = 1, guard = '_bonus'", "strength = 10, guard = '_bonus + 100'");
    seen_in_a_mixed_side(squire, knight, "self.strength", "defender.guard()").assert(&["seen"], 55.5);
    seen_in_a_mixed_side(squire, knight, "self.strength + d3", "defender.guard()").assert(&["seen"], 57.5);
    // However the defender is reached, they have one roll.
    let twice =
        "abs(2 * defender.guard() - defender.guard() - (if defender == knight then knight else squire).guard())";
    seen_in_a_mixed_side(squire, knight, "self.strength + d3", twice).assert(&["seen"], 0.0);
}

#[test]
fn a_name_follows_the_combatant_that_an_attribute_function_gives() {
    let analysis = r#"
        state.seen = 0
        attributes = { strength = 0, "ward()" = "self", "guard()" = "bonus" }
        [define]
        "out(c)" = false
        "attacks(c)" = "if c == ogre then 1 else 0"
        bonus = "self.strength"
        [combatants]
        squire = { strength = 1 }
        page = { strength = 2, ward = "if self.strength > 5 then knight else self" }
        knight = { strength = 10, ward = "squire" }
        ogre = {}
        [effects.look]
        on = "attack"
        set.seen = "defender.ward().guard()"
        [fight]
        x = { squire = 1, page = 2, knight = 1 }
        y = { ogre = 1 }
        limit = 1
        [measure]
        seen = "mean(seen)"
    "#;
    // The pages are their own wards; the squire is both his own and the knight's.
    both(analysis).assert(&["seen"], 1.5);
}

#[test]
fn one_kind_of_combatant_does_not_bound_the_attributes_of_another() {
    let squire = "strength = 'd2', guard = 'self.strength'";
    let knight = "strength = '10 + d2', guard = 'min(self.strength, 5)'";
    seen_in_a_mixed_side(squire, knight, "0", "defender.guard()").assert(&["seen"], 3.25);
}

#[test]
fn a_target_is_kept_through_a_turn_and_attacks_are_numbered() {
    let rest = r#"
        [effects.tag]
        on = "attack"
        set.defender.mark = "defender.mark + attack_number"
        [fight]
        x = { a = 1 }
        y = { b = 1, c = 1 }
        limit = 1
        [measure]
        marks = "distribution(b.mark)"
    "#;
    let results = both(&fight(r#""attacks(w)" = "if w == a then 3 else 0""#, rest));
    results.assert(&["marks", "0"], 0.5);
    results.assert(&["marks", "6"], 0.5);
}

#[test]
fn each_tied_value_has_a_coin_of_its_own() {
    // Two pairs tie, on 2 and on 1. `order` records which side struck first each time.
    let analysis = r#"
        [attributes]
        speed = 1
        [state]
        order = 0
        [combatants.fast]
        speed = 2
        [combatants.slow]
        [define]
        "out(c)" = false
        "initiative(c)" = "c.speed"
        [effects.log]
        on = "attack"
        set.order = "order * 10 + 1 + (attacker.side == y)"
        [fight]
        x = { slow = 1, fast = 1 }
        y = { fast = 1, slow = 1 }
        limit = 1
        [measure]
        order = "distribution(order)"
    "#;
    let results = both(analysis);
    ["1212", "1221", "2112", "2121"].into_iter().for_each(|order| results.assert(&["order", order], 0.25));
}

#[test]
fn out_is_checked_at_the_start_and_as_each_round_begins() {
    let analysis = r#"
        [attributes]
        stays = "d4 - 1"
        [combatants.guest]
        [combatants.host]
        stays = 99
        [define]
        "out(c)" = "c.stays == 0 or round > c.stays"
        [fight]
        x = { guest = 1 }
        y = { host = 1 }
        [measure]
        rounds = "distribution(rounds)"
    "#;
    let results = both(analysis);
    ["0", "2", "3", "4"].into_iter().for_each(|rounds| results.assert(&["rounds", rounds], 0.25));
}

#[test]
fn all_who_are_out_fall_before_their_effects_run_and_the_check_repeats() {
    // The leader's fall takes both followers out together, so each of them sees nobody left.
    let analysis = r#"
        [attributes]
        hp = 1
        saw = 9
        [combatants.hero]
        [combatants.leader]
        [combatants.follower]
        [define]
        "out(c)" = "c.hp <= 0 or c.side == band and not leader.standing"
        "side_initiative(s)" = "if s == heroes then 1 else 0"
        "priority(c, target)" = "if target == leader then 1 else 0"
        [effects.kill]
        on = "attack"
        set.defender.hp = 0
        [effects.look]
        on = "out"
        set.self.saw = "self.side.standing"
        [fight]
        heroes = { hero = 1 }
        band = { follower = 2, leader = 1 }
        [measure]
        leader_saw = "mean(leader.saw)"
        all_saw = "mean(total(band, self.saw))"
        win = "chance(heroes.wins)"
    "#;
    let results = both(analysis);
    results.assert(&["leader_saw"], 2.0);
    results.assert(&["all_saw"], 2.0);
    results.assert(&["win"], 1.0);
}

#[test]
fn round_effects_run_once_then_by_side_then_by_combatant_and_not_after_the_end() {
    let log = |name: &str, on: &str, each: &str, digit: u8| {
        format!("[effects.{name}]\non = '{on}'\neach = '{each}'\nset.log = 'log * 10 + {digit}'\n")
    };
    let effects = [
        log("p", "round_start", "combatant", 3),
        log("q", "round_start", "side", 2),
        log("r", "round_start", "round", 1),
        log("s", "round_end", "round", 4),
    ];
    let rest = format!(
        "[state]\nlog = 0\n{}{KILL}[fight]\nx = {{ a = 2 }}\ny = {{ b = 1 }}\n[measure]\nlog = 'mean(log)'",
        effects.concat()
    );
    both(&fight("", &rest)).assert(&["log"], 122_333.0);
}

#[test]
fn a_rolled_headcount_may_be_zero_and_each_member_rolls_separately() {
    let analysis = r#"
        [attributes]
        hp = "d2"
        [state]
        pack = "d3 - 1"
        [combatants.wolf]
        [combatants.hunter]
        [define]
        "out(c)" = "c.hp <= 0"
        [fight]
        x = { hunter = 1 }
        y = { wolf = "pack" }
        limit = 1
        [measure]
        hp = "distribution(total(y, self.hp))"
        walkover = "chance(x.wins and rounds == 0)"
        size = "mean(y.size)"
    "#;
    let results = both(analysis);
    for (hp, twelfths) in [("0", 4.0), ("1", 2.0), ("2", 3.0), ("3", 2.0), ("4", 1.0)] {
        results.assert(&["hp", hp], twelfths / 12.0);
    }
    results.assert(&["walkover"], 1.0 / 3.0);
    results.assert(&["size"], 1.0);
}

#[test]
fn names_see_the_start_of_the_event_and_direct_reads_see_earlier_effects() {
    let analysis = r#"
        [state]
        a = 1
        b = 2
        by_name = 0
        direct = 0
        by_call = 0
        [define]
        old_a = "now()"
        "now()" = "a"
        [effects.swap]
        on = "step"
        set.a = "b"
        set.b = "a"
        [effects.look]
        on = "step"
        set.by_name = "old_a"
        set.direct = "a"
        set.by_call = "now()"
        [repeat]
        limit = 1
        [measure]
        seen = "mean(by_name * 1000 + direct * 100 + by_call * 10 + b)"
        unfinished = "chance(unfinished)"
    "#;
    let results = both(analysis);
    results.assert(&["seen"], 1221.0);
    results.assert(&["unfinished"], 1.0);
}

#[test]
fn a_name_that_reads_self_has_one_roll_for_each() {
    let rest = r#"
        [effects.roll]
        on = "round_start"
        each = "combatant"
        set.self.mark = "total(self.side, luck * (self.place == 1)) - luck"
        [fight]
        x = { a = 2 }
        y = { b = 1 }
        limit = 1
        [measure]
        first = "chance(total(x, self.mark * (self.place == 1)) == 0)"
        second = "chance(total(x, self.mark * (self.place == 2)) == 0)"
    "#;
    let results = both(&fight(r#"luck = "d4 + self.blows""#, rest));
    results.assert(&["first"], 1.0);
    results.assert(&["second"], 0.25);
}

#[test]
fn rolls_that_would_mislead_are_refused() {
    let repeat = |until: &str, measure: &str| {
        let rules = "[state]\nn = 0\n[define]\nroll = 'd6'\n[effects.add]\non = 'step'\nset.n = 'n + roll'";
        refusal_of(&format!("{rules}\n[repeat]\nuntil = '{until}'\n[measure]\nx = '{measure}'"), &[])
    };
    assert!(repeat("roll == 6", "mean(steps)").contains("[state]"));
    assert!(repeat("n > 6", "mean(roll)").contains("[state]"));
    assert!(repeat("not defender.standing", "mean(steps)").contains("only in a `[fight]`"));
    let rolling_out = "[combatants.a]\n[define]\n'out(c)' = 'd6 == 1'\n[fight]\nx = { a = 1 }\ny = { a = 1 }\n[measure]\nw = 'chance(draw)'";
    assert!(refusal_of(rolling_out, &[]).contains("may roll no dice"));
}

#[test]
fn explain_shows_the_rules_and_tells_a_story_that_adds_up() {
    let rest = format!("{KILL}[fight]\nx = {{ a = 1 }}\ny = {{ b = 1 }}\n[measure]\nwin = 'chance(x.wins)'");
    let project = Project::new().with("duel.toml", fight(r#""side_initiative(s)" = "if s == x then 2 else 1""#, &rest));
    let told = project
        .oddsmith(&["explain", "duel.toml", "--rules"])
        .succeeded()
        .says("out(c) = c.hp <= 0")
        .says("[duel.toml:10]")
        .stdout;
    let story = [
        "Round 1",
        "initiative of x: 2",
        "a attacks b",
        "effect kill fires",
        "b: hp 1 → 0",
        "b is out",
        "the winner is x; rounds: 1",
    ];
    story.into_iter().fold(told.as_str(), |rest, line| {
        rest.split_once(line).unwrap_or_else(|| panic!("no {line:?} in order in {told}")).1
    });
    assert!(!told.contains("b attacks a"), "{told}");
}

#[test]
fn one_who_keeps_no_target_picks_for_each_attack() {
    let analysis = r#"attributes.hp = 5
        combatants = { hydra = {}, man = {} }
        define = { "out(c)" = "c.hp <= 0", "attacks(c)" = "3 * (c.side == red)" }
        effects.wound = { on = "attack", set.defender.hp = "defender.hp - 1" }
        fight = { red = { hydra = 1 }, blue = { man = 2 }, limit = 1 }
        vary."keeps_target(c)" = ["true", "false", "one_in(2)"]
        measure.spared = "chance(total(blue, self.hp == 5) > 0)""#;
    let results = crate::support::results_of(analysis, &["--trials", "5000"]);
    for (keeps, chance) in [("true", 1.0), ("false", 0.25), ("one_in(2)", 0.625)] {
        results.assert(&[keeps, "spared"], chance);
    }
}
