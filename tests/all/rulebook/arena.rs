//! Arena's set-up: its rules by hand, and the figures that its program gives.
//!
//! Under it a first-level man fails 70% of saves against death, 80% against stone, 85% against breath and 90% against spells.

use super::{assert_means, under};
use crate::support::{Project, results_of};

/// A man with nothing rolled but his hit points.
const PLAIN: &str = "strength_bonus = 0, dexterity_bonus = 0, constitution_bonus = 0, weapon_plus = 0";

/// Asserts means after the opening and `rounds` of melee between a plain first-level fighter, `hero` (side `red`), who
/// does not attack and is hit half the time, and a monster of one hit die, `foe` (side `blue`, which leads).
#[track_caller]
fn facing(rounds: u32, setup: &str, expected: &[(&str, f64)]) {
    let fight = format!(
        "rules = ['arena']
         combatants.hero = {{ hp = 50, ac = 8, attacks = 0, {PLAIN} }}
         combatants.foe = {{ class = 'monster', hp = 50, damage = 1 }}
         define.'side_initiative(s)' = 's == blue'
         fight = {{ red = {{ hero = 1 }}, blue = {{ foe = 1 }}, limit = {} }}",
        rounds + 1
    );
    assert_means(&fight, setup, expected);
}

/// The same, for a foe that has the abilities in the `Special` column of a bestiary.
#[track_caller]
fn facing_a(special: &str, rounds: u32, setup: &str, expected: &[(&str, f64)]) {
    let row = format!("tables.beasts = \"name,Special\\nit,\\\"{special}\\\"\"\nfoe.from = \"beasts['it']\"");
    facing(rounds, &format!("{row}\n{setup}"), expected);
}

const LOST: &str = "50 - hero.hp";
const DOWN: &str = "not hero.standing";

#[test]
fn the_five_figures_of_arenas_program_are_met_within_a_tenth() {
    let analysis = r#"rules = ["arena"]
        engine = "simulate"
        trials = 2000
        tables.monsters = """
        name,       HD,  AC, Atk, Dam,   Special
        orc,        1,   6,  1,   1d6,
        gnoll,      2,   5,  1,   1d6,
        ogre,       4+1, 5,  1,   1d6+2,
        troll,      6+3, 4,  2,   1d6,   Regeneration (3)
        hill giant, 8,   4,  1,   2d6,   RockHurling
        """
        define.wizard_percent = 0
        combatants = { man.level = "level", foe.from = "monsters[monster]" }
        fight = { men = { man = "men_at(odds)" }, foes = { foe = "monsters_at(odds)" } }
        vary = { monster = { rows = "monsters" }, level = "1..12" }
        measure.win = "chance(men.wins)"
        [break_even.ehd]
        along = "odds"
        between = ["1/64", 256]
        reaches = "50%"
        times = "level"
        harmonic_mean_over = "level""#;
    let project = Project::new().with("check.toml", analysis);
    project.oddsmith(&["run", "check.toml", "--no-charts"]).succeeded();
    let derived = project.read("output/check/results.derived.csv");
    let mut rows = csv::Reader::from_reader(derived.as_bytes());
    let value = rows.headers().unwrap().iter().position(|header| header == "value").unwrap();
    let found: Vec<f64> = rows.records().map(|row| row.unwrap()[value].parse().unwrap()).collect();
    assert_eq!(found.len(), 5, "{derived}");
    for (found, arenas) in found.into_iter().zip([1.1, 1.5, 3.3, 8.2, 7.6]) {
        assert!((found / arenas - 1.0).abs() < 0.1, "{found} is not within a tenth of {arenas}");
    }
}

#[test]
fn a_man_is_rolled_as_a_fighter_or_a_wizard() {
    under("arena", "defender.like = 'man'; defender.level = 10").gives(&[
        ("defender.class == 'magic_user'", 0.25),
        ("target_ac", 0.75 * 4.0 + 0.25 * 9.0),
        ("defender.weapon_plus", 0.75 * 1.5),
        ("defender.strength_bonus == 2", 10.0 / 216.0),
        ("defender.dexterity_bonus == -1", 46.0 / 216.0),
    ]);
    under("arena", "defender.level = 11; defender.constitution_bonus = 1").gives(&[("defender.hp", 9.0 * 5.5 + 6.0)]);
    under("arena", "defender = { class = 'magic_user', level = 4, constitution_bonus = -2 }")
        .gives(&[("defender.hp", 4.0 * 1.25)]);
    under("arena", "defender = { class = 'monster', npc = true, level = 2, constitution_bonus = 0 }")
        .gives(&[("defender.hp", 9.0), ("defender.weapon_plus", 0.3)]);
}

#[test]
fn attacks_and_saves_are_target_20_with_sure_ends() {
    let hits = |attacker: &str, ac: i32, chance| {
        let setup = format!("attacker = {{ {attacker}, {PLAIN} }}; defender = {{ class = 'monster', ac = {ac} }}");
        under("arena", &setup).gives(&[("hit", chance)]);
    };
    hits("level = 4", 5, 0.5);
    hits("level = 5, class = 'magic_user'", 5, 0.4);
    hits("level = 0, class = 'monster'", 9, 0.55);
    hits("level = 1", -8, 0.05);
    under("arena", "attacker.class = 'magic_user'; defender.level = 20").gives(&[
        ("saves(attacker, 'spells')", 0.1),
        ("saves(attacker, 'poison')", 0.3),
        ("saves(defender, 'poison')", 0.95),
    ]);
}

#[test]
fn a_man_draws_the_best_weapon_that_can_hurt_the_foe() {
    for (plus, foe, damage) in [
        (0, "level = 1", 4.5),
        (0, "needs_silver = true", 2.5),
        (1, "needs_silver = true", 5.5),
        (1, "needs_magic = 2", 0.0),
        (2, "needs_magic = 2", 6.5),
        (3, "only_fire_harms = true", 2.5),
        (3, "only_fire_harms = true, immune_to_fire = true", 0.0),
    ] {
        let setup = format!(
            "attacker = {{ weapon_plus = {plus}, strength_bonus = 0 }}; defender = {{ class = 'monster', {foe} }}"
        );
        under("arena", &setup).gives(&[("damage", damage)]);
    }
}

#[test]
fn attacks_are_spread_at_random_and_nobody_takes_more_than_six() {
    facing(1, "foe.attacks = 10", &[(LOST, 3.0)]);
    facing(2, "fight.blue = { foe = 7 }", &[(LOST, 6.0)]);
    let both_hurt = "total(red, self.hp < 50) == 2";
    facing(1, "foe.attacks = 2; fight.red = { hero = 2 }", &[(both_hurt, 0.5 * 0.25)]);
}

#[test]
fn one_coin_sets_the_order_for_the_whole_fight() {
    // Each needs two blows, and never misses, so whoever strikes first wins.
    let duel = "rules = ['arena']
        combatants.one = { class = 'monster', hp = 2, damage = 1, hit_bonus = 20 }
        fight = { red = { one = 1 }, blue = { one = 1 } }";
    assert_means(duel, "", &[("red.wins", 0.5), ("draw", 0.0), ("rounds", 3.0), ("red.wins == (red.coin == 2)", 1.0)]);
}

#[test]
fn after_twenty_rounds_the_larger_share_wins() {
    let stand_off = "rules = ['arena']
        combatants = { idle = { class = 'monster', hp = 1, attacks = 0 }, dead = { like = 'idle', hp = 0 } }
        fight = { red = { idle = 1, dead = 1 }, blue = { idle = 2, dead = 2 } }";
    assert_means(stand_off, "", &[("red.wins", 0.5), ("blue.wins", 0.5), ("rounds", 21.0)]);
    assert_means(stand_off, "fight.blue = { idle = 2, dead = 3 }", &[("red.wins", 1.0)]);
}

#[test]
fn only_rocks_gazes_and_fear_work_at_the_opening() {
    facing_a("FireBreath (2)", 0, "", &[(LOST, 0.0)]);
    facing_a("RockHurling", 0, "", &[(LOST, 3.5)]);
    facing_a("RockHurling", 1, "", &[(LOST, 4.0)]);
    facing_a("Fear (2)", 2, "", &[(DOWN, 0.9)]);
    facing_a("Fear (2)", 2, "hero.level = 3", &[(DOWN, 0.0)]);
    facing_a("Fear (2)", 2, "hero.fearless = true", &[(DOWN, 0.0)]);
    facing_a("PetrifyingGaze", 2, "", &[(DOWN, 0.8)]);
    facing_a("Charm (-1)", 2, "", &[(DOWN, 0.95)]);
}

#[test]
fn poison_comes_with_the_last_attack_and_paralysis_with_any() {
    facing_a("Poison", 1, "foe.attacks = 3", &[(DOWN, 0.5 * 0.7)]);
    facing_a("Poison (4)", 1, "", &[(DOWN, 0.5 * 0.5)]);
    facing_a("Paralysis", 1, "foe.attacks = 2", &[(DOWN, 1.0 - 0.6 * 0.6)]);
    facing_a("EnergyDrain (1)", 1, "", &[(DOWN, 0.5 * 0.7)]);
}

#[test]
fn a_grip_takes_the_place_of_later_attacks() {
    // The first round does 1.5. The second does that again, unless it has taken hold.
    facing_a("Constriction", 2, "foe.attacks = 3", &[(LOST, 1.5 + 7.0 / 8.0 * 2.0 + 1.5 / 8.0)]);
    let free = 0.75f64.powi(3);
    facing_a("Rending", 2, "foe.attacks = 3", &[(LOST, 1.5 + (1.0 - free) * 3.0 + free * 1.5)]);
    facing_a("BloodDrain (4)", 2, "", &[(LOST, 0.5 + 0.5 * 2.5 + 0.5 * 0.5)]);
}

#[test]
fn a_hit_by_five_swallows_unless_it_is_the_last_of_several() {
    // Whoever is swallowed in the first round takes d6 as the second starts.
    facing_a("Swallowing", 2, "", &[(LOST, 1.0 + 0.25 * 3.5)]);
    facing_a("Swallowing", 2, "foe.attacks = 3", &[(LOST, 3.0 + (1.0 - 0.75 * 0.75) * 3.5)]);
}

#[test]
fn breath_does_its_dice_or_a_dragons_hit_points() {
    let breathes = 21.0 / 36.0;
    facing_a("FireBreath (1)", 1, "foe.attacks = 0", &[(LOST, breathes * (0.85 * 3.5 + 0.15 * 1.5))]);
    facing_a("FireBreath", 1, "foe.attacks = 0; foe.hp = 20", &[(LOST, breathes * (0.85 * 20.0 + 0.15 * 10.0))]);
    under("arena", "defender = { class = 'monster', level = 10, breathes = 'fire' }")
        .gives(&[("defender.hp == 60", 1.0 / 6.0)]);

    let caught = |dice: u32, men: u32| {
        let analysis = format!(
            "rules = ['arena']
             combatants = {{ man.hp = 1, foe = {{ class = 'monster', hp = 9, attacks = 0, breathes = 'fire', breath_dice = {dice} }} }}
             define = {{ wizard_percent = 0, 'dragon_would_breathe(c)' = true, 'side_initiative(s)' = 's == blue' }}
             fight = {{ red = {{ man = {men} }}, blue = {{ foe = 1 }}, limit = 2 }}
             measure.caught = 'mean(red.size - red.standing)'"
        );
        results_of(&analysis, &["--trials", "100", "--engine", "simulate"]).value(&["caught"])
    };
    assert_eq!([caught(3, 5), caught(3, 40), caught(0, 40)], [3.0, 5.0, 14.0]);
}

#[test]
fn a_hydra_has_six_hit_points_and_an_attack_for_each_head() {
    under("arena", "defender = { class = 'monster', level = 6, many_heads = true }").gives(&[("defender.hp", 36.0)]);
    facing_a("ManyHeads", 1, "foe.attacks = 6; foe.hp = 13", &[(LOST, 1.5)]);
}

#[test]
fn the_invisible_are_harder_to_hit_unless_detected() {
    facing(1, "hero.invisible = true", &[(LOST, 0.3)]);
    facing_a("Detection (15)", 1, "hero.invisible = true", &[(LOST, 0.5)]);
}

#[test]
fn a_caster_brings_one_spell_for_each_slot() {
    // Sleep, charm person or magic missile, whose d6+1 is halved to 2 on average by a save.
    let once = [(DOWN, 2.0 / 3.0 * 0.9), (LOST, (0.9 * 4.5 + 0.1 * 2.0) / 3.0)];
    facing_a("Spells", 0, "", &once);
    facing_a("Spells", 3, "foe.attacks = 0", &once);
    facing_a("Charm, Spells", 0, "", &once);
    // The undead are open only to the missile, which two slots in three will hold.
    facing_a("Spells (2)", 3, "foe.attacks = 0; hero.kind = 'undead'", &[(DOWN, 0.0), (LOST, 2.0 / 3.0 * 4.25)]);
    facing_a("Spells (2)", 3, "foe.attacks = 0; hero.immune_to_spells = true", &[(DOWN, 0.0), (LOST, 0.0)]);
    facing_a("Spells", 0, "hero.magic_resistance = 25", &[(DOWN, 0.25 * 0.6)]);
}

#[test]
fn the_words_that_fights_ignore_are_known() {
    facing_a(
        "Flight (18), Swimming (12), Stealth (2), Camouflage, Spawn",
        1,
        "",
        &[("foe.unused_abilities", 0.0), (LOST, 0.5)],
    );
    facing_a("Yodelling", 0, "", &[("foe.unused_abilities", 1.0)]);
}
