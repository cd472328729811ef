//! Whatever the rules work out from a combatant follows a change that an effect makes to it.

use super::{analysis, assert_means};
use crate::support::refusal_of;

/// A repeat of one step, in which each of `changes` is an effect on `defender`, such as `level = 1, hp = 4`.
fn one_step(rules: &str, changes: &[&str]) -> String {
    let effect = |(index, change)| format!("effects.e{index} = {{ on = 'step', set.defender = {{ {change} }} }}\n");
    let effects: String = changes.iter().enumerate().map(effect).collect();
    format!("rules = {:?}\nrepeat.limit = 1\n{effects}", rules.split(' ').collect::<Vec<_>>())
}

#[track_caller]
fn after(rules: &str, defender: &str, changes: &[&str], expected: &[(&str, f64)]) {
    assert_means(&one_step(rules, changes), &format!("defender = {{ {defender} }}"), expected);
}

const PLATE: &str = r#"armour = "'plate'""#;
const ORC: &str = r#"from = "bx_monsters['orc']""#;

#[test]
fn both_ways_of_counting_armour_class_follow_the_armour_and_each_other() {
    let three = [("defender.ac", 3.0), ("defender.ascending_ac", 16.0), ("target_ac", 3.0)];
    for change in [PLATE, "ac = 3", "ascending_ac = 16"] {
        after("bx", "", &[change], &three);
        after("bx", "armour = 'leather'", &[change], &three);
    }
    after("bx", "ac = 6", &["ascending_ac = 16"], &[("target_ac", 3.0)]);
    after("bx", "ascending_ac = 13", &["ac = 3"], &[("target_ac", 3.0)]);
}

#[test]
fn armour_never_counts_twice() {
    for defender in ["", "ac = 7", "ac = 6, armour = 'leather'"] {
        after("bx", defender, &[&format!("{PLATE}, ac = 2")], &[("target_ac", 2.0)]);
        after("bx", defender, &["ac = 8", PLATE], &[("target_ac", 3.0)]);
    }
    after("bx", "armour = 'plate'", &[r#"armour = "'none'", ac = 3"#], &[("target_ac", 3.0)]);
    // The hide that made leather one better does the same for plate.
    after("bx", "ac = 6, armour = 'leather'", &[PLATE], &[("target_ac", 2.0)]);
}

#[test]
fn effects_may_not_set_two_armour_classes_that_disagree() {
    let head = one_step("bx", &["ac = 3", "ascending_ac = 12"]);
    assert!(refusal_of(&analysis(&head, "", &["target_ac"]), &["--trials", "1000"]).contains("set only one"));
}

#[test]
fn a_monster_can_lose_or_change_what_it_wears() {
    let rules = "bx bx-bestiary";
    after(rules, ORC, &["shield = false"], &[("target_ac", 7.0)]);
    after(rules, ORC, &[r#"armour = "'none'""#], &[("target_ac", 8.0)]);
    after(rules, ORC, &[PLATE], &[("target_ac", 2.0)]);
    after(rules, ORC, &[&format!("{PLATE}, ac = 3")], &[("target_ac", 2.0)]);
    after(rules, ORC, &["ac = 'defender.ac - 2'"], &[("target_ac", 4.0)]);
}

#[test]
fn a_drained_level_takes_its_share_of_the_maximum_hit_points() {
    after("bx", "level = 4, hp = 20", &["level = 3"], &[("defender.max_hp", 15.0)]);
    after("bx", "level = 2", &["hp = 1"], &[("defender.max_hp", 9.0)]);
    after("bx", "level = 4, hp = 20", &["level = 3, max_hp = 18"], &[("defender.max_hp", 18.0)]);
}

#[test]
fn a_value_that_was_given_stays() {
    let dwarf = r#"class = "'dwarf'", level = 1"#;
    let given = "level = 7, saves_as = 'fighter', save_level = 7";
    after("bx", given, &[dwarf], &[("save_needed(defender, 'death')", 8.0), ("save_needed(defender, 'breath')", 10.0)]);
}

#[test]
fn a_shield_outlasts_its_magic() {
    after("bx", "shield_plus = 1", &["shield_plus = 0"], &[("target_ac", 8.0)]);
}

#[test]
fn weapon_calling_and_bonuses_follow_class_and_scores() {
    after("bx", "", &[r#"class = "'monster'""#], &[("defender.weapon == 'natural'", 1.0)]);
    after("martial-arts", "", &[r#"class = "'thief'", intelligence = 18"#], &[("study_bonus(defender)", 3.0)]);
}

#[test]
fn a_sides_morale_follows_its_members() {
    let fight = "rules = ['bx']
                 combatants = { hero = { hp = 9, attacks = 0 }, foe = { hp = 9, attacks = 0, morale = 9 } }
                 effects.dread = { on = 'round_start', each = 'combatant', set.self.morale = 5 }
                 fight = { red = { hero = 1 }, blue = { foe = 2 }, limit = 1 }";
    assert_means(fight, "", &[("blue.morale", 5.0)]);
    assert_means(fight, "blue.morale = 8", &[("blue.morale", 8.0)]);
}

#[test]
fn a_save_spends_a_shield_when_its_effect_says_so() {
    // Three breaths of 10. Each is 5 behind a sundered shield, and 8.5 on average without one.
    let breaths = r#"rules = ['bx', 'shield-sundering']
        repeat.limit = 3
        effects.breath.on = 'step'
        effects.breath.set.defender.hp = "defender.hp - damage_after_save(defender, 'breath', 10)"
        effects.breath.set.defender.shield = "shield_after_save(defender, 'breath')"
        effects.breath.set.defender.shield_plus = "shield_plus_after_save(defender, 'breath')""#;
    for (plus, lost, kept) in [(0, 22.0, 0.0), (1, 18.5, 0.0), (3, 15.0, 1.0), (-1, 30.0, 1.0)] {
        let setup = format!("defender = {{ hp = 40, shield = true, shield_plus = {plus} }}");
        assert_means(breaths, &setup, &[("40 - defender.hp", lost), ("defender.shield", kept)]);
    }
}
