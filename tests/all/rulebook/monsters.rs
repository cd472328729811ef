//! Monsters' abilities, in fights short enough to work out by hand.
//!
//! A first-level fighter fails 55% of saves against poison, 65% against stone, 70% against breath and 75% against spells.

use std::{collections::BTreeMap, fs};

use super::{assert_means, bout::each_round, under};
use crate::support::{repository, results_of};

const BX: &str = "bx bx-monsters";
const ODND: &str = "odnd odnd-monsters";

/// Asserts means after a fight of `hero` (side `red`, which leads but does not attack) against a monster, `foe`.
#[track_caller]
fn facing(monster: &str, rounds: u32, rules: &str, setup: &str, expected: &[(&str, f64)]) {
    let fight = format!(
        r#"rules = {:?}
           combatants.hero = {{ hp = 50, attacks = 0 }}
           combatants.foe = {{ from = "bx_monsters['{monster}']", morale = 12 }}
           define.'side_initiative(s)' = 's == red'
           fight = {{ red = {{ hero = 1 }}, blue = {{ foe = 1 }}, limit = {rounds} }}"#,
        rules.split(' ').collect::<Vec<_>>(),
    );
    assert_means(&fight, setup, expected);
}

/// A setup in which `who` is that monster.
fn cast(who: &str, monster: &str) -> String {
    format!("{who}.from = \"bx_monsters['{monster}']\"")
}

#[test]
fn the_further_monsters_have_their_printed_figures() {
    // Armour class, THAC0, mean hit points, the save against death, and experience.
    let printed = [
        ("wight", [5.0, 17.0, 13.5, 12.0, 50.0]),
        ("wraith", [3.0, 16.0, 18.0, 10.0, 175.0]),
        ("mummy", [3.0, 14.0, 23.5, 10.0, 400.0]),
        ("spectre", [2.0, 14.0, 27.0, 10.0, 725.0]),
        ("vampire", [2.0, 12.0, 36.0, 8.0, 1750.0]),
        ("white_dragon", [3.0, 14.0, 27.0, 10.0, 725.0]),
        ("green_dragon", [1.0, 12.0, 36.0, 8.0, 1750.0]),
        ("red_dragon", [-1.0, 11.0, 45.0, 6.0, 2300.0]),
        ("hellhound", [4.0, 15.0, 22.5, 10.0, 300.0]),
        ("basilisk", [4.0, 13.0, 28.0, 10.0, 950.0]),
        ("cockatrice", [6.0, 15.0, 22.5, 10.0, 425.0]),
        ("medusa", [8.0, 16.0, 18.0, 10.0, 175.0]),
        ("giant_scorpion", [2.0, 16.0, 18.0, 12.0, 125.0]),
        ("crab_spider", [7.0, 18.0, 9.0, 12.0, 25.0]),
        ("wyvern", [3.0, 13.0, 31.5, 10.0, 850.0]),
        ("purple_worm", [6.0, 9.0, 67.5, 8.0, 2300.0]),
        ("carcass_crawler", [7.0, 16.0, 14.5, 12.0, 75.0]),
        ("gelatinous_cube", [8.0, 16.0, 18.0, 12.0, 125.0]),
        ("stirge", [7.0, 19.0, 4.5, 12.0, 13.0]),
        ("giant_weasel", [7.0, 15.0, 22.0, 12.0, 125.0]),
        ("harpy", [7.0, 17.0, 13.5, 12.0, 50.0]),
        ("gargoyle", [5.0, 16.0, 18.0, 8.0, 75.0]),
        ("werewolf", [5.0, 16.0, 18.0, 10.0, 125.0]),
        ("acolyte", [2.0, 19.0, 4.5, 11.0, 10.0]),
        ("veteran", [2.0, 19.0, 4.5, 12.0, 10.0]),
        ("brigand", [6.0, 19.0, 4.5, 12.0, 10.0]),
        ("berserker", [7.0, 18.0, 5.5, 12.0, 19.0]),
    ];
    let analysis = r#"rules = ["bx", "bx-monsters", "bx-experience"]
        combatants.defender.from = "bx_monsters[monster]"
        vary.monster.rows = "bx_monsters"
        [measure]
        ac = "mean(target_ac)"
        thac0 = "mean(thac0(defender))"
        hp = "mean(defender.hp)"
        save = "mean(save_needed(defender, 'death'))"
        xp = "mean(xp_worth(defender))""#;
    let results = results_of(analysis, &["--engine", "exact"]);
    for (monster, figures) in printed {
        for (measure, figure) in ["ac", "thac0", "hp", "save", "xp"].into_iter().zip(figures) {
            results.assert(&[monster, measure], figure);
        }
    }
}

#[test]
fn the_small_bestiary_is_the_start_of_the_large_one() {
    let filled_cells = |name: &str| -> Vec<BTreeMap<String, String>> {
        let text = fs::read(repository(&format!("analyses/rules/tables/{name}.csv"))).unwrap();
        let mut reader = csv::Reader::from_reader(&text[..]);
        let header = reader.headers().unwrap().clone();
        let cells = |row: csv::StringRecord| {
            let filled = header.iter().zip(&row).filter(|(_, cell)| !cell.is_empty());
            filled.map(|(column, cell)| (column.to_owned(), cell.to_owned())).collect()
        };
        reader.records().map(|row| cells(row.unwrap())).collect()
    };
    let (small, large) = (filled_cells("bx-monsters"), filled_cells("bx-all-monsters"));
    assert_eq!((&small[..], large.len()), (&large[..13], 40));
}

#[test]
fn each_attack_of_a_routine_has_its_own_dice() {
    let sure = "define.natural = 20";
    facing("gargoyle", 1, BX, sure, &[("50 - hero.hp", 2.0 + 2.0 + 3.5 + 2.5)]);
    facing("wyvern", 1, BX, &format!("{sure}; hero.immune_to = 'poison'"), &[("50 - hero.hp", 9.0 + 3.5)]);
    facing("red_dragon", 1, BX, &format!("{sure}; foe.breaths = 0"), &[("50 - hero.hp", 4.5 + 4.5 + 18.0)]);
}

#[test]
fn some_monsters_add_two_to_hit() {
    under(BX, &cast("attacker", "berserker")).gives(&[("attack_bonus", 2.0)]);
    under(BX, &format!("{}; defender.kind = 'beast'", cast("attacker", "berserker"))).gives(&[("attack_bonus", 0.0)]);
    // The stirge needs 10, and the scorpion 7.
    facing("stirge", 1, BX, "define.natural = 8", &[("hero.hp < 50", 1.0)]);
    facing("stirge", 2, BX, "define.natural = 'if round == 1 then 1 else 8'", &[("hero.hp < 50", 0.0)]);
    for (claw_that_hits, dies) in [(1, 0.55), (2, 0.55), (0, 0.0)] {
        let setup = format!("define.natural = 'if attack_number == {claw_that_hits} then 20 else 5'");
        facing("giant_scorpion", 1, BX, &setup, &[("red.deaths", dies)]);
    }
}

#[test]
fn a_dragon_breathes_its_hit_points_as_they_were_when_its_initiative_came_up() {
    let breath = |hp: f64| 0.7 * hp + 0.3 * hp / 2.0;
    let struck = |damage: u32| format!("foe.hp = 20; hero = {{ attacks = 1, damage = {damage} }}; define.natural = 20");
    facing("white_dragon", 1, BX, "foe.hp = 20", &[("50 - hero.hp", breath(20.0))]);
    facing("white_dragon", 1, BX, &struck(6), &[("50 - hero.hp", breath(14.0))]);
    for damage in [6, 25] {
        let tie = format!("{}; define.'side_initiative(s)' = 0", struck(damage));
        facing("white_dragon", 1, BX, &tie, &[("50 - hero.hp", breath(20.0))]);
    }
    let always = format!("{}; define.'side_initiative(s)' = 0; define.'dragon_would_breathe(c)' = true", struck(6));
    facing("white_dragon", 2, BX, &always, &[("50 - hero.hp", breath(20.0) + breath(14.0))]);
}

#[test]
fn a_dragon_breathes_at_once_and_then_half_the_time_on_half_its_foes() {
    let setup = "foe.hp = 2; define.natural = 1";
    facing("green_dragon", 3, BX, setup, &[("foe.breaths", 1.0)]);
    facing("green_dragon", 5, BX, setup, &[("foe.breaths == 0", 11.0 / 16.0), ("foe.breaths < 0", 0.0)]);
    facing("green_dragon", 1, BX, "foe.hp = 2; fight.red.hero = 5", &[("total(red, self.hp < 50)", 3.0)]);
}

#[test]
fn a_hellhound_breathes_on_one_foe_two_rounds_in_six() {
    let lost = (0.7 * 17.5 + 0.3 * 8.5) / 3.0;
    let setup = "foe.hp = 9; define.natural = 1; fight.red.hero = 3";
    facing("hellhound", 1, BX, setup, &[("total(red, 50 - self.hp)", lost)]);
}

#[test]
fn a_dragon_is_immune_to_its_own_breath_and_saves_against_the_like() {
    for (threat, element, lost) in [("breath", "fire", 0.0), ("blast", "fire", 10.0), ("breath", "cold", 17.0)] {
        let event = each_round(&format!("save_for_half(self, '{threat}', 20, '{element}')"));
        let setup = format!("hero = {{ breathes = 'fire', breaths = 0 }}; foe.attacks = 0; {event}");
        facing("orc", 1, BX, &setup, &[("50 - hero.hp", lost)]);
    }
}

#[test]
fn a_shield_is_spent_against_breath() {
    let setup = "foe.hp = 20; hero.shield = true";
    facing("red_dragon", 1, "bx bx-monsters shield-sundering", setup, &[("hero.hp", 40.0), ("hero.shield", 0.0)]);
}

#[test]
fn an_odnd_dragon_breathes_by_its_age_whatever_its_wounds() {
    under(ODND, &cast("defender", "red_dragon")).gives(&[("defender.hp", 35.0), ("defender.hp == 60", 1.0 / 6.0)]);
    under(ODND, &cast("defender", "red_dragon")).gives(&[("needed", 17.0)]);
    let setup = "foe = { age = 3, attacks = 0 }; hero = { attacks = 1, damage = 10 }; define.natural = 20";
    facing("white_dragon", 1, ODND, setup, &[("50 - hero.hp", 21.0 / 36.0 * (0.7 * 18.0 + 0.3 * 9.0))]);
}

#[test]
fn poison_comes_with_the_sting_and_spares_the_undead() {
    facing("wyvern", 1, BX, "define.natural = 20", &[("hero.afflicted_by == 'poison'", 0.55), ("blue.wins", 0.55)]);
    facing("wyvern", 1, BX, "define.natural = 'if attack_number == 1 then 20 else 1'", &[("red.deaths", 0.0)]);
    facing("wyvern", 1, BX, "define.natural = 20; hero.kind = 'undead'", &[("red.deaths", 0.0)]);
    facing("wyvern", 1, BX, "define = { natural = 20, negated = true }", &[("red.deaths", 0.0)]);
}

#[test]
fn slow_poison_kills_after_the_fight_is_won() {
    let setup =
        "hero = { attacks = 1, damage = 50 }; define.natural = 'if attacker == hero and round == 1 then 1 else 20'";
    let fates = [("red.wins", 1.0), ("red.deaths", 0.45), ("hero.hp <= 0", 0.45)];
    facing("crab_spider", 2, BX, setup, &fates);
}

#[test]
fn only_a_ghouls_paralysis_spares_elves() {
    let setup = "hero.class = 'elf'; define.natural = 20";
    facing("ghoul", 1, BX, setup, &[("blue.wins", 0.0)]);
    facing("gelatinous_cube", 1, BX, setup, &[("hero.afflicted_by == 'paralysis'", 0.6), ("red.deaths", 0.6)]);
    facing("carcass_crawler", 1, BX, setup, &[("blue.wins", 1.0 - 0.4f64.powi(8)), ("hero.hp", 50.0)]);
    facing("ghoul", 1, BX, "hero.immune_to = 'paralysis'; define.natural = 20", &[("blue.wins", 0.0)]);
}

#[test]
fn a_paralysed_winner_is_up_for_the_next_fight() {
    // In the first fight the cube strikes one of the two, and is slain in round 2. The second is over in round 1.
    let setup = "fight = { red = { hero = 2 }, blue = [{ foe = 1 }, { foe = 1 }], limit = 2 }
                 hero = { attacks = 1, damage = 50 }
                 define.natural = 'if attacker.side == red and round == 1 and fights == 1 then 1 else 20'";
    facing("gelatinous_cube", 2, BX, setup, &[("red.standing", 2.0), ("total(red, self.paralysed)", 0.0)]);
    let single = setup.replace("[{ foe = 1 }, { foe = 1 }]", "{ foe = 1 }");
    facing("gelatinous_cube", 2, BX, &single, &[("total(red, out(self))", 0.65), ("red.survivors", 2.0)]);
}

#[test]
fn a_touch_or_a_gaze_turns_to_stone() {
    let stone = "hero.afflicted_by == 'petrification' and hero.fate == 'dead'";
    facing("cockatrice", 1, BX, "define.natural = 20", &[(stone, 0.65)]);
    facing("basilisk", 1, BX, "define.natural = 20", &[(stone, 1.0 - 0.35 * 0.35)]);
    facing("medusa", 2, BX, "define.natural = 1", &[(stone, 1.0 - 0.35 * 0.35)]);
    for (policy, to_hit, to_be_hit) in [("looks_away", -4.0, 2.0), ("uses_mirror", -1.0, 0.0)] {
        facing("medusa", 2, BX, &format!("define.natural = 1; hero.against_gaze = '{policy}'"), &[(stone, 0.0)]);
        for (medusa, hero, bonus) in [("defender", "attacker", to_hit), ("attacker", "defender", to_be_hit)] {
            let setup = format!("{}; {hero}.against_gaze = '{policy}'", cast(medusa, "medusa"));
            under(BX, &setup).gives(&[("attack_bonus", bonus)]);
        }
    }
}

#[test]
fn a_drain_takes_levels_with_their_hit_points_and_saves() {
    let setup = "hero = { level = 4, hp = 22 }; define.natural = 20";
    let one_level = [("hero.level", 3.0), ("hero.hp", 17.0), ("hero.max_hp", 17.0), ("thac0(hero)", 19.0)];
    facing("wight", 1, BX, setup, &one_level);
    facing("wight", 1, BX, setup, &[("save_needed(hero, 'death')", 12.0)]);
    facing("spectre", 1, BX, setup, &[("hero.levels_lost", 2.0), ("hero.max_hp", 12.0), ("hero.hp", 12.0 - 4.5)]);
    let lawful = "hero = { level = 4, alignment = 'lawful' }; define.natural = 20";
    facing("wight", 1, "bx bx-monsters alignment-benefits", lawful, &[("hero.levels_lost", 0.45)]);
}

#[test]
fn losing_every_level_kills_but_a_tie_still_allows_a_last_blow() {
    let setup = "hero = { class = 'cleric', level = 2, attacks = 1, weapon_plus = 1 }; foe.hp = 50
                 define = { natural = 20, 'side_initiative(s)' = 0 }";
    let end = [("hero.afflicted_by == 'drain'", 1.0), ("hero.levels_lost", 2.0), ("foe.hp", 45.5)];
    facing("spectre", 1, BX, setup, &end);
}

#[test]
fn a_troll_regenerates_from_three_rounds_after_its_first_wound_but_not_burns() {
    let setup = "foe = { hp = 50, attacks = 0 }; hero = { attacks = 1, damage = 5 }; define.natural = 20";
    for rules in ["bx bx-bestiary", BX] {
        facing("troll", 3, rules, setup, &[("foe.hp", 35.0)]);
        facing("troll", 4, rules, setup, &[("foe.hp", 33.0)]);
    }
    for (element, hp) in [("fire", 40.0), ("acid", 40.0), ("cold", 46.0)] {
        let burn = each_round(&format!("harm(foe, 2, '{element}')"));
        facing("troll", 5, BX, &format!("foe = {{ hp = 50, attacks = 0 }}; {burn}"), &[("foe.hp", hp)]);
    }
}

#[test]
fn a_vampire_regenerates_at_once_and_flees_as_gas() {
    let setup = |hp: u32| {
        format!(
            "foe = {{ hp = {hp}, attacks = 0 }}; hero = {{ attacks = 1, damage = 5, weapon_plus = 1 }}; define.natural = 20"
        )
    };
    facing("vampire", 1, BX, &setup(50), &[("foe.hp", 47.0)]);
    facing("vampire", 1, BX, &setup(6), &[("red.wins", 1.0), ("foe.fate == 'fled'", 1.0)]);
}

#[test]
fn some_monsters_need_silver_or_magic_and_some_take_half() {
    // Half of a d6 is 1.5 on average, and half of d6 + 1 is 2.
    for (monster, plain, silver, magic) in [
        ("werewolf", 0.0, 3.5, 4.5),
        ("wight", 0.0, 3.5, 4.5),
        ("wraith", 0.0, 1.5, 4.5),
        ("gargoyle", 0.0, 0.0, 4.5),
        ("mummy", 0.0, 0.0, 2.0),
    ] {
        for (weapon, damage) in [("level = 1", plain), ("silver_weapon = true", silver), ("weapon_plus = 1", magic)] {
            under(BX, &format!("{}; attacker.{weapon}", cast("defender", monster))).gives(&[("damage", damage)]);
        }
    }
    for (monster, element, lost) in
        [("mummy", "fire", 4.0), ("spectre", "magic", 9.0), ("gelatinous_cube", "lightning", 0.0)]
    {
        let spell = each_round(&format!("harm(foe, 9, '{element}')"));
        facing(monster, 1, BX, &format!("foe = {{ hp = 50, attacks = 0 }}; {spell}"), &[("50 - foe.hp", lost)]);
    }
}

#[test]
fn an_option_lets_great_or_like_monsters_harm_the_immune() {
    for (monster, allowed, immune) in
        [("owl_bear", false, 1.0), ("owl_bear", true, 0.0), ("werewolf", true, 0.0), ("ogre", true, 1.0)]
    {
        let pair = [cast("attacker", monster), cast("defender", "gargoyle")].join("; ");
        under(BX, &format!("{pair}; define.monsters_harm_the_immune = {allowed}")).gives(&[("immune", immune)]);
    }
}

#[test]
fn some_monsters_save_better_or_need_not() {
    let saves = |spells, poison| [("saves(defender, 'spells')", spells), ("saves(defender, 'poison')", poison)];
    under(BX, &cast("defender", "medusa")).gives(&saves(0.45, 0.55));
    under(BX, &cast("defender", "harpy")).gives(&saves(0.35, 0.55));
    let proof = ["sleep", "charm", "hold"].map(|what| format!("is_proof_against(defender, '{what}')"));
    under(BX, &cast("defender", "gargoyle")).gives(&[(&proof[0], 1.0), (&proof[1], 1.0), (&proof[2], 0.0)]);
}

#[test]
fn a_vampire_charms_in_place_of_attacking_and_a_harpy_once_a_fight() {
    let charmed = "total(red, self.afflicted_by == 'charm')";
    let pair = "fight.red.hero = 2; define.natural = 20";
    facing("vampire", 1, BX, pair, &[(charmed, 0.85), ("total(red, self.hp)", 100.0)]);
    let lawful = format!("{pair}; hero = {{ level = 3, alignment = 'lawful' }}");
    facing("vampire", 1, "bx bx-monsters alignment-benefits", &lawful, &[(charmed, 0.0)]);
    facing("harpy", 3, BX, "fight = { red.hero = 2, blue.foe = 2 }; define.natural = 1", &[(charmed, 1.5)]);
}

#[test]
fn a_mummy_freezes_its_foes_for_one_round() {
    let setup =
        "hero = { attacks = 1, damage = 3, weapon_plus = 1 }; foe = { hp = 50, attacks = 0 }; define.natural = 20";
    facing("mummy", 1, BX, setup, &[("50 - foe.hp", 0.35 * 2.0)]);
    facing("mummy", 2, BX, setup, &[("50 - foe.hp", 0.35 * 2.0 + 2.0)]);
    facing("mummy", 1, ODND, setup, &[("foe.hp < 50", 1.0)]);
}

#[test]
fn odnd_dragons_and_wraiths_force_a_morale_check() {
    let setup = "hero.morale = 7; foe = { attacks = 0, breaths = 0 }";
    for (monster, rules, flees) in
        [("wraith", ODND, 15.0), ("white_dragon", ODND, 15.0), ("wight", ODND, 0.0), ("wraith", BX, 0.0)]
    {
        facing(monster, 2, rules, setup, &[("hero.fate == 'fled'", flees / 36.0)]);
    }
}

/// The worm's first bite rolls `bite` and does 1, and its other attacks miss. From round 2 the hero rolls `reply`.
fn bitten(bite: u32, reply: u32) -> String {
    format!(
        "hero = {{ ac = 2, attacks = 1, damage = 1 }}; foe = {{ hp = 50, damage = 1 }}
         define.natural = 'if attacker == hero then (if round > 1 then {reply} else 1) \
                           else if round == 1 and attack_number == 1 then {bite} else 1'"
    )
}

#[test]
fn a_worm_swallows_on_four_more_than_it_needs() {
    // The worm needs 7, and the hero 13.
    facing("purple_worm", 3, BX, &bitten(10, 13), &[("50 - hero.hp", 1.0), ("foe.hp", 48.0)]);
    facing("purple_worm", 3, BX, &bitten(11, 16), &[("50 - hero.hp", 1.0 + 2.0 * 10.5), ("foe.hp", 50.0)]);
    facing("purple_worm", 2, BX, &bitten(11, 17), &[("foe.hp", 49.0)]);
    facing("purple_worm", 2, BX, &bitten(20, 1).replace("ac = 2", "ac = -10"), &[("50 - hero.hp", 11.5)]);
    facing("purple_worm", 6, ODND, &bitten(11, 1), &[("hero.hp", 49.0)]);
    facing("purple_worm", 7, ODND, &bitten(11, 1), &[("red.deaths", 1.0)]);
}

#[test]
fn the_swallowed_fight_only_the_swallower_and_are_freed_by_its_death() {
    // In round 2 the hero takes 3d6 and kills the worm, and only then can the orc strike.
    let setup = "fight.blue = { foe = 1, orc = 1 }; combatants.orc = { hp = 50, damage = 2 }
                 hero = { attacks = 1, damage = 1 }; foe = { hp = 1, damage = 1, attacks = 1 }
                 define.natural = 'if attacker == hero and round == 1 then 1 else 20'";
    facing("purple_worm", 1, BX, setup, &[("50 - hero.hp", 1.0)]);
    facing("purple_worm", 3, BX, setup, &[("50 - hero.hp", 1.0 + 10.5 + 2.0 + 2.0), ("orc.hp", 49.0)]);
}

#[test]
fn a_bloodsucker_stays_on_its_own_victim() {
    let first_only = "define.natural = 'if round == 1 then 20 else 1'; fight.red.hero = 2; foe.hp = 5";
    let (lost, hurt) = ("total(red, 50 - self.hp)", "total(red, self.hp < 50)");
    facing("stirge", 3, BX, first_only, &[(lost, 6.0), (hurt, 1.0)]);
    facing("giant_weasel", 2, BX, &format!("{first_only}; fight.blue.foe = 2"), &[(lost, 20.0), (hurt, 1.5)]);
    // With its victim dead in round 2, it must roll to hit the other.
    facing("stirge", 4, BX, &format!("{first_only}; foe.damage = 25"), &[(lost, 50.0)]);
}
