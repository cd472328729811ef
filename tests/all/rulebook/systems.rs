//! Each system's attacks, hit points and saves, and its refusal to go past its figures.

use super::under;

#[test]
fn one_description_works_under_every_system() {
    let setup = "attacker = { level = 4, weapon_plus = 1, strength = 16, morale = 9 }
                 defender = { armour = 'chain', shield = true, dexterity = 13 }";
    for (system, hit, damage) in [
        ("odnd", 9.0 / 20.0, 3.5),
        ("mydnd", 1.0 - 0.6 * 0.6, 3.5),
        ("target-20", 10.0 / 20.0, 3.5),
        ("chainmail", 15.0 / 36.0, 1.0),
        ("bx", 10.0 / 20.0, 6.5),
        ("adnd", 8.0 / 20.0, 4.5),
        ("ascending-ac", 11.0 / 20.0, 4.5 + 3.5 / 11.0),
    ] {
        under(system, setup).gives(&[("hit", hit), ("damage given hit", damage)]);
    }
}

#[test]
fn past_its_figures_a_system_refuses() {
    under("core", "").refuses("hit", "need a system");
    under("odnd", "attacker.class = 'thief'").refuses("hit", "OD&D has figures only for");
    under("odnd", "defender.ac = 0").refuses("hit", "from AC 2 to 9");
    under("odnd", "attacker.level = 14").refuses("attacker.hp", "odnd-hit-dice.csv");
    under("target-20", "attacker.class = 'elf'").refuses("hit", "OD&D has figures only for");
    under("odnd greyhawk-weapons", "attacker.weapon = 'mace'").refuses("hit", "only for the sword");
    under("chainmail", "attacker.weapon = 'sling'").refuses("hit", "named melee weapons");
    under("chainmail", "defender.armour = 'splint'").refuses("hit", "none, leather, chain or plate");
    under("chainmail", "defender.ac = 5").refuses("hit", "cannot use `ac`");
    under("chainmail", "defender.armour_plus = 1").refuses("hit", "magic armour");
    under("chainmail", "").refuses("saves(defender, 'poison')", "no saving throws");
    under("bx", "attacker = { class = 'halfling', level = 9 }").refuses("hit", "bx-classes.csv");
    under("bx", "").refuses("climbs(attacker)", "only the thief");
    under("adnd", "attacker.class = 'cleric'").refuses("hit", "only for the fighter");
    under("adnd", "").refuses("attacker.hp", "no hit dice");
    under("ascending-ac", "attacker.class = 'cleric'").refuses("hit", "base_attack");
}

#[test]
fn an_armour_class_is_never_read_the_wrong_way() {
    for (system, hit) in [("ascending-ac", 0.35), ("odnd", 0.3), ("bx", 0.3)] {
        under(system, "defender.ascending_ac = 15").gives(&[("hit", hit)]);
        under(system, "defender.ac = 15").refuses("hit", "write `ascending_ac`");
    }
    under("ascending-ac", "defender.ac = 10").refuses("hit", "write `ascending_ac`");
    under("ascending-ac", "defender.ascending_ac = 8").gives(&[("needed", 8.0)]);
    under("adnd", "defender.ac = 10").gives(&[("needed", 10.0)]);
    under("bx", "defender = { ac = 6, ascending_ac = 15 }").refuses("hit", "give only one");
    under("bx", "defender = { ac = 6, armour = 'plate' }").refuses("hit", "better than its `ac`");
    under("bx", "defender = { ac = 6, armour = 'leather' }").gives(&[("target_ac", 6.0)]);
    let orc_in_plate = "defender = { from = \"bx_monsters['orc']\", armour = 'plate', ac = 'worn_ac(self)' }";
    under("bx bx-bestiary", orc_in_plate).gives(&[("target_ac", 2.0)]);
    under("bx bx-bestiary", "defender = { from = \"bx_monsters['orc']\", armour = 'plate' }")
        .refuses("hit", "better than its `ac`");
    under("bx", "defender.ac = 6").gives(&[("defender.ascending_ac", 13.0)]);
    under("bx", "attributes.ac = 7").gives(&[("target_ac", 7.0)]);
}

#[test]
fn odnd_monsters_attack_by_hit_dice() {
    for (level, bonus, needed) in [(0, 0, 10), (1, 0, 10), (1, 1, 9), (3, 0, 8), (3, 1, 6), (6, 3, 4), (10, 0, 2)] {
        let setup = format!("attacker = {{ class = 'monster', level = {level}, hit_dice_bonus = {bonus} }}");
        under("odnd", &setup).gives(&[("needed", needed.into())]);
    }
}

#[test]
fn odnd_goes_by_class_and_level() {
    under("odnd", "attacker = { class = 'magic_user', level = 6 }; defender = { armour = 'plate', armour_plus = 2 }")
        .gives(&[("needed", 16.0), ("attacker.hp", 11.5), ("saves(attacker, 'stone')", 0.5), ("defender.hp", 4.5)]);
    under("odnd", "attacker = { class = 'monster', level = 4, hit_dice_bonus = 1 }")
        .gives(&[("attacker.hp", 15.0), ("saves(attacker, 'poison')", 0.55)]);
}

#[test]
fn bx_naturals_and_least_damage_beat_any_modifier() {
    under("bx", "attacker.hit_bonus = 30").gives(&[("hit", 0.95)]);
    under("bx", "attacker.strength = 3; defender.ac = -5").gives(&[("hit", 0.05), ("damage given hit", 9.0 / 6.0)]);
}

#[test]
fn bx_abilities_modify_what_they_should() {
    under("bx", "attacker = { weapon = 'long_bow', strength = 18, dexterity = 13 }").gives(&[
        ("hit", 0.6),
        ("damage given hit", 3.5),
        ("opens_door(attacker)", 5.0 / 6.0),
    ]);
    under(
        "bx",
        "attacker = { level = 10, constitution = 16, wisdom = 13 }; defender = { class = 'thief', constitution = 3 }",
    )
    .gives(&[
        ("attacker.hp", 9.0 * 6.5 + 2.0),
        ("defender.hp", 1.0),
        ("saves(attacker, 'spells')", 0.6),
        ("saves(attacker, 'breath')", 0.65),
    ]);
}

#[test]
fn bx_two_handed_weapons_strike_last_and_drop_the_shield() {
    under("bx", "defender = { weapon = 'battle_axe', shield = true }")
        .gives(&[("target_ac", 9.0), ("initiative(defender) + 6 < initiative(attacker)", 1.0)]);
}

#[test]
fn the_bestiary_has_the_printed_thac0_and_hit_dice() {
    for (monster, thac0, hit_points, save) in [
        ("kobold", 19.0, 2.5, 14.0),
        ("goblin", 19.0, 29.0 / 8.0, 14.0),
        ("bandit", 19.0, 4.5, 13.0),
        ("hobgoblin", 18.0, 5.5, 12.0),
        ("bugbear", 16.0, 14.5, 12.0),
        ("ogre", 15.0, 19.0, 10.0),
        ("owl bear", 15.0, 22.5, 12.0),
        ("troll", 13.0, 30.0, 10.0),
    ] {
        under("bx bx-bestiary", &format!("attacker.from = \"bx_monsters['{monster}']\"")).gives(&[
            ("thac0(attacker)", thac0),
            ("attacker.hp", hit_points),
            ("save_needed(attacker, 'death')", save),
        ]);
    }
}

#[test]
fn the_adnd_matrix_repeats_its_twenties() {
    for (ac, hit) in [(1, 0.1), (0, 0.05), (-5, 0.05), (-6, 0.0)] {
        under("adnd", &format!("defender.ac = {ac}")).gives(&[("hit", hit)]);
    }
}

#[test]
fn a_critical_doubles_the_dice_but_not_the_bonus() {
    under("ascending-ac", "attacker = { damage_bonus = 2, hit_bonus = 30 }").gives(&[
        ("hit", 0.95),
        ("damage given natural == 20", 9.0),
        ("damage given natural == 19", 5.5),
    ]);
}

#[test]
fn chainmail_reads_weapon_against_armour_or_horse() {
    under("chainmail", "attacker.weapon = 'mace'; defender.armour = 'plate'").gives(&[("needed", 7.0)]);
    under("chainmail", "attacker.weapon = 'dagger'; defender.shield = true").gives(&[("needed", 8.0)]);
    under("chainmail", "attacker.weapon = 'pike'; defender = { horse = true, barded = true, hp = 20 }")
        .gives(&[("needed", 7.0), ("damage given hit", 20.0)]);
}

#[test]
fn monsters_wear_their_armour_and_keep_their_printed_armour_class() {
    for (monster, ac, absorbed, shield) in [
        ("kobold", 7.0, 2.5, 0.0),
        ("orc", 6.0, 2.5, 1.0),
        ("gnoll", 5.0, 2.5, 1.0),
        ("zombie", 8.0, 0.0, 0.0),
        ("troll", 4.0, 0.0, 0.0),
    ] {
        let setup = format!("defender = {{ from = \"bx_monsters['{monster}']\", hp = 1 }}");
        under("bx bx-bestiary armour-absorption shield-sundering", &setup).gives(&[
            ("defender.ac", ac),
            ("target_ac", ac),
            ("absorbed", absorbed),
            ("sunders given hit", shield),
        ]);
    }
    for (keys, ac) in [("ac = 9", 9.0), ("ac = 7", 7.0), ("shield = false", 7.0), ("weapon = 'short_bow'", 7.0)] {
        under("bx bx-bestiary", &format!("defender = {{ from = \"bx_monsters['orc']\", {keys} }}"))
            .gives(&[("target_ac", ac)]);
    }
}

#[test]
fn a_hit_dice_bonus_adds_to_anyones_hit_points() {
    under("odnd", "attacker = { class = 'cleric', hit_dice_bonus = 2 }").gives(&[("attacker.hp", 5.5)]);
    for (system, hit_points) in [("odnd", 3.0), ("bx", 3.5)] {
        under(system, "attacker = { class = 'monster', level = 0, hit_dice_bonus = 1 }")
            .gives(&[("attacker.hp", hit_points)]);
    }
}

#[test]
fn a_pocket_is_harder_to_pick_above_level_five() {
    for (level, chance) in [(5, 0.4), (9, 0.2), (14, 0.0)] {
        under("bx", &format!("attacker = {{ class = 'thief', level = 5 }}; defender.level = {level}"))
            .gives(&[("picks_pocket(attacker)", chance), ("picks_pocket_of(attacker, defender)", chance)]);
    }
}

#[test]
fn a_creature_may_need_more_than_plus_one() {
    for (weapon, needs, immune) in [
        ("weapon_plus = 1", "2", 1.0),
        ("weapon_plus = 2", "2", 0.0),
        ("weapon_plus = -2", "true", 0.0),
        ("bane = 'troll'", "true", 0.0),
        ("bane = 'troll', weapon_plus = 1", "3", 0.0),
        ("bane = 'dragon'", "true", 1.0),
    ] {
        let setup = format!("attacker = {{ {weapon} }}; defender = {{ kind = 'troll', needs_magic = {needs} }}");
        under("bx", &setup).gives(&[("damage == 0 given hit", immune)]);
    }
}

#[test]
fn chainmail_counts_armour_once_and_never_as_a_help() {
    // A halberd needs 6 against chain and 8 against no armour; a dagger, 9 and 6.
    for (weapon, needed) in [("halberd", 6.0), ("dagger", 6.0)] {
        let setup = format!("attacker = {{ weapon = '{weapon}', elemental = true }}; defender.armour = 'chain'");
        under("chainmail elemental-metal", &setup).gives(&[("needed", needed), ("hit", 35.0 / 36.0)]);
    }
    under("chainmail greyhawk-weapons", "defender = { armour = 'plate', shield = true }").gives(&[("hit", 3.0 / 36.0)]);
    under("chainmail alignment-benefits", "defender = { class = 'magic_user', level = 3, alignment = 'lawful' }")
        .gives(&[("needed", 8.0)]);
}
