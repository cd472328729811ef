//! What each house rule does to a single roll.

use super::under;

#[test]
fn magic_weapons_and_armour_change_the_dice_and_cancel() {
    // Each needs 10 or more, so one die misses 45% of the time.
    under("mydnd", "attacker.weapon_plus = 5").gives(&[("hit", 1.0 - 0.45 * 0.45), ("damage given hit", 3.5)]);
    under("mydnd", "defender.armour_plus = 2").gives(&[("hit", 0.55 * 0.55)]);
    under("mydnd", "attacker.weapon_plus = 1; defender.armour_plus = 3").gives(&[("hit", 0.55)]);
    under("mydnd", "attacker.weapon_plus = -2").gives(&[("hit", 0.45)]);
    under("mydnd magic-three-dice", "attacker.weapon_plus = 2").gives(&[("hit", 1.0 - 0.45 * 0.45)]);
    under("mydnd magic-three-dice", "attacker.weapon_plus = 3").gives(&[("hit", 1.0 - 0.45f64.powi(3))]);
    under("mydnd magic-flat-bonus", "attacker.weapon_plus = 3").gives(&[("hit", 0.6)]);
    under("chainmail magic-advantage", "attacker.weapon_plus = 1").gives(&[("hit", 1.0 - (15.0f64 / 36.0).powi(2))]);
}

#[test]
fn a_bane_weapon_rolls_two_dice_in_place_of_its_higher_plus() {
    let troll = "attacker = { weapon_plus = 1, bane = 'troll' }; defender.kind = 'troll'";
    under("odnd", troll).gives(&[("hit", 0.7), ("damage given hit", 6.5)]);
    under("odnd bane-weapons", troll).gives(&[("hit", 0.6), ("damage == 7 given hit", 1.0 / 6.0)]);
    under("odnd bane-weapons", "attacker.bane = 'troll'").gives(&[("damage given hit", 3.5)]);
}

#[test]
fn elemental_metal_ignores_all_armour() {
    let setup = "attacker.elemental = true; defender = { armour = 'plate', armour_plus = 2, shield = true }";
    under("mydnd armour-absorption", setup).gives(&[("hit", 1.0 - 0.45 * 0.45), ("damage given hit", 3.5)]);
}

#[test]
fn magic_armour_absorbs_more_before_halving() {
    // (d4 + 1) halved is 1, 1, 2 or 2.
    let setup = "attacker.chivalric = true; defender = { armour = 'leather', armour_plus = 1 }";
    under("mydnd armour-absorption", setup).gives(&[("absorbed", 1.5), ("strikes_last(attacker)", 1.0)]);
    under("mydnd armour-absorption", "attacker = { chivalric = true, weapon = 'lance' }")
        .gives(&[("strikes_last(attacker)", 0.0)]);
    for (armour, ac) in [("padded", 8.0), ("studded", 6.0), ("splint", 4.0)] {
        under("mydnd", &format!("defender.armour = '{armour}'")).gives(&[("target_ac", ac)]);
    }
}

#[test]
fn each_mydnd_save_uses_its_characteristic() {
    let scores = "defender = { strength = 3, constitution = 6, dexterity = 19, intelligence = 8, willpower = 12, charisma = 15 }";
    under("mydnd", scores).gives(&[
        ("saves(defender, 'paralysis')", 3.0 / 30.0),
        ("saves(defender, 'poison')", 6.0 / 30.0),
        ("saves(defender, 'breath')", 9.0 / 30.0),
        ("saves(defender, 'wands')", 19.0 / 30.0),
        ("saves(defender, 'spells')", 8.0 / 30.0),
        ("saves(defender, 'magic')", 12.0 / 30.0),
        ("saves(defender, 'fear')", 15.0 / 30.0),
        ("saves(defender, 'blast')", 9.0 / 30.0),
        ("damage_after_save(defender, 'blast', 21)", 0.3 * 10.0 + 0.7 * 21.0),
    ]);
}

#[test]
fn formula_saves_add_level_threat_and_class() {
    let wizard = "defender = { class = 'magic_user', level = 5 }; attacker = { class = 'cleric', level = 5 }";
    let needs = |rules, setup: &str, [spells, breath, stone, wands, death, cleric]: [f64; 6]| {
        under(rules, setup).gives(&[
            ("save_needed(defender, 'spells')", spells),
            ("save_needed(defender, 'breath')", breath),
            ("save_needed(defender, 'stone')", stone),
            ("save_needed(defender, 'wands')", wands),
            ("save_needed(defender, 'death')", death),
            ("saves(attacker, 'death')", cleric),
        ]);
    };
    needs("target-20", wizard, [14.0, 15.0, 14.0, 13.0, 12.0, 0.55]);
    needs("mydnd target-20-saves", wizard, [14.0, 15.0, 14.0, 13.0, 12.0, 0.55]);
    needs("target-20", &format!("{wizard}; define.class_modifiers = false"), [15.0, 14.0, 13.0, 12.0, 11.0, 0.5]);
    // At level 5 a magic-user has 3 hit dice and a cleric 4.
    needs("odnd single-save", wizard, [11.0, 13.0, 13.0, 11.0, 13.0, 0.45]);
    under("bx single-save", "defender = { class = 'elf', level = 2 }").gives(&[("saves(defender, 'death')", 0.45)]);
}

#[test]
fn the_martial_bonus_depends_on_the_calling() {
    for (calling, bonus) in [("other", 1.0), ("fighter", 2.0), ("rogue", 3.0), ("ranger", 3.0)] {
        let setup = format!(
            "attacker = {{ calling = '{calling}', willpower_bonus = 1, charisma_bonus = 2, intelligence_bonus = 3 }}"
        );
        under("martial-arts", &setup).gives(&[("study_target", 1.0 + bonus)]);
    }
}

#[test]
fn a_speciality_shifts_the_level_of_a_technique() {
    under("martial-arts", "attacker = { level = 6, speciality = 'this_element' }; define.technique_level = 3")
        .gives(&[("invoking_cost(attacker)", 9.0), ("base_number", 2.0), ("special_attack_cost", 1.0)]);
    under("martial-arts", "attacker.speciality = 'another_element'").refuses("base_number", "define base_number");
}

#[test]
fn hands_of_metal_change_only_bare_hands() {
    for (keys, damage) in [("weapon = 'natural'", 2.5), ("weapon = 'sword'", 3.5), ("class = 'monster'", 3.5)] {
        under("odnd martial-arts", &format!("attacker = {{ hands_of_metal = true, {keys} }}"))
            .gives(&[("damage given hit", damage)]);
    }
}

#[test]
fn upkeep_is_the_square_of_the_level() {
    under("upkeep", "attacker.level = 4; define = { paid_daily = true, yearly_spending = 13 }").gives(&[
        ("yearly_upkeep(attacker)", 24.0),
        ("levels_short", 2.0),
        ("in_copper(1)", 240.0),
        ("rank_upkeep('Count')", 125.0),
        ("rank_upkeep('World emperor')", 64_000.0),
    ]);
    under("upkeep", "attacker.level = 13").refuses("yearly_upkeep(attacker)", "up to level 12");
}

#[test]
fn what_breaks_depends_on_the_weapon() {
    let breaks = |setup, chance| under("bx breakage-tough-magic", setup).gives(&[("weapon_breaks", chance)]);
    breaks("attacker.quality = 'elven'", 1.0 / 400.0);
    breaks("attacker.quality = 'dwarven'", 1.0 / 400.0);
    breaks("attacker.bane = 'troll'", 1.0 / 400.0);
    breaks("attacker.class = 'monster'", 0.0);
    breaks("attacker = { weapon = 'crossbow', weapon_plus = 3 }", 1.0 / 120.0);
    breaks("attacker = { weapon = 'sling', quality = 'well_made' }", 1.0 / 200.0);
    under("bx weapon-breakage", "attacker = { broken = true, weapon_plus = 2, damage = 'd10' }").gives(&[
        ("hit", 0.55),
        ("damage given hit", 2.5),
        ("weapon_breaks", 0.0),
    ]);
}

#[test]
fn a_shield_cancels_a_hit_or_passes_a_save_unless_cursed() {
    let rules = "bx shield-sundering";
    under(rules, "defender = { shield = true, hp = 6 }").gives(&[
        ("damage given hit", 0.0),
        ("saves(defender, 'blast')", 1.0),
        ("saves(defender, 'poison')", 0.45),
    ]);
    under(rules, "defender = { shield = true, hp = 7 }").gives(&[("damage given hit", 3.5)]);
    under(rules, "defender = { shield = true, shield_plus = -1, hp = 6 }")
        .gives(&[("damage given hit", 6.0), ("saves(defender, 'breath')", 0.0)]);
}

#[test]
fn the_sundering_policy_cannot_see_the_damage_roll() {
    for roll in ["damage", "damage_through", "rolled_damage", "damage_bonus"] {
        for plus in [0, -1] {
            let shield = format!("defender = {{ shield = true, shield_plus = {plus}, hp = 6 }}");
            under("bx shield-sundering", &format!("{shield}; define.'wants_to_sunder(c)' = '{roll} >= c.hp'"))
                .refuses("damage", "wants_to_sunder");
        }
    }
}

#[test]
fn an_amulet_wards_off_one_form_of_attack() {
    under("mydnd", "defender = { amulet = 'protection', amulet_against = 'poison' }").gives(&[
        ("saves(defender, 'poison')", 0.5),
        ("saves(defender, 'death')", 0.5),
        ("saves(defender, 'fear')", 1.0 / 3.0),
    ]);
    under("mydnd", "defender = { amulet = 'greater', amulet_against = 'poison' }")
        .gives(&[("saves(defender, 'poison')", 1.0), ("damage_after_save(defender, 'blast', 6)", 5.0)]);
}

#[test]
fn a_greater_amulet_holds_whatever_else_is_listed() {
    let setup = "defender = { amulet = 'greater', shield_plus = -1 }";
    for rules in ["mydnd target-20-saves", "mydnd shield-sundering", "odnd shield-sundering mydnd-saves"] {
        under(rules, setup)
            .gives(&[("saves(defender, 'breath')", 1.0), ("damage_after_save(defender, 'breath', 20)", 0.0)]);
    }
}

#[test]
fn a_neutral_cleric_casts_and_an_unaligned_one_does_not() {
    let clerics = "attacker = { class = 'cleric', level = 6, alignment = 'neutral' }
                   defender = { class = 'cleric', level = 6 }";
    under("bx alignment-benefits", clerics)
        .gives(&[("spells_a_day(attacker, 1)", 2.0), ("spells_a_day(defender, 1)", 0.0)]);
}

#[test]
fn a_quality_weapon_hits_more_often_but_no_harder() {
    let rules = "bx quality-weapons";
    under(rules, "attacker.quality = 'masterful'").gives(&[("hit", 0.6), ("damage given hit", 3.5)]);
    under(rules, "attacker.quality = 'masterful'; defender.needs_magic = true").gives(&[("damage_dealt", 0.0)]);
    under(rules, "attacker = { quality = 'masterful', weapon_plus = 1 }; defender.needs_magic = true")
        .gives(&[("damage_dealt", 0.6 * 4.5)]);
}

#[test]
fn a_miracle_grows_with_level() {
    for (level, plus) in [(9, 1.0), (10, 2.0), (19, 2.0), (20, 3.0)] {
        under("battlefield-miracle", &format!("attacker.level = {level}"))
            .gives(&[("miracle_plus(attacker)", plus), ("miracle(attacker)", 0.0)]);
    }
}

#[test]
fn alignment_gifts_wait_for_their_level() {
    let rules = "bx alignment-benefits";
    under(rules, "attacker = { class = 'cleric', level = 2, alignment = 'lawful' }; defender = { level = 2, alignment = 'lawful' }")
        .gives(&[("spells_a_day(attacker, 1)", 1.0), ("resists_undead_fear(defender)", 0.25)]);
    under(rules, "attacker = { class = 'magic_user', level = 3, alignment = 'chaotic' }; defender = { class = 'cleric', level = 2 }")
        .gives(&[("caster_level(attacker)", 4.0), ("spells_a_day(defender, 1)", 0.0)]);
    under(
        rules,
        "attacker = { class = 'halfling', level = 3, alignment = 'lawful' }; define.'save_needed(c, threat)' = 2",
    )
    .gives(&[("saves(attacker, 'death')", 0.95)]);
}

#[test]
fn only_an_aligned_elf_reaches_level_eleven() {
    let rules = "bx alignment-benefits";
    under(rules, "attacker = { class = 'elf', level = 11, alignment = 'chaotic' }").gives(&[
        ("attacker.hp", 9.0 * 3.5 + 4.0),
        ("thac0(attacker)", 12.0),
        ("save_needed(attacker, 'spells')", 8.0),
    ]);
    under(rules, "attacker = { class = 'elf', level = 11 }").refuses("hit", "bx-classes.csv");
}

#[test]
fn charisma_shifts_a_reaction() {
    under("reactions", "attacker.charisma = 18").gives(&[
        ("reaction(attacker, defender) == 'enthusiastic'", 6.0 / 36.0),
        ("reaction(defender, attacker) == 'attacks'", 1.0 / 36.0),
    ]);
}

#[test]
fn delta_weapons_have_their_own_dice_hands_and_ranges() {
    let rules = "odnd delta-weapons";
    under(rules, "attacker.weapon = 'halberd'; defender = { weapon = 'spear', shield = true }").gives(&[
        ("damage given hit", 4.5),
        ("target_ac", 9.0),
        ("range_in_inches(defender)", 3.0),
        ("seconds_a_round", 10.0),
    ]);
    under(rules, "attacker.weapon = 'mace'; defender.weapon = 'long_bow'")
        .gives(&[("damage given hit", 2.5), ("range_in_inches(defender)", 21.0)]);
}

#[test]
fn the_silver_standard_reprices_armour_wages_and_dungeon_hoards() {
    under("odnd-treasure", "").gives(&[("dungeon_hoard_value(1000, 100)", 200.0), ("monthly_wage(2)", 2.0)]);
    under("silver-standard", "define.free_leather = true").gives(&[
        ("dungeon_hoard_value(1000, 100)", 220.0),
        ("monthly_wage(2)", 60.0),
        ("price('sword')", 10.0),
        ("price('mule')", 240.0),
        ("can_start_with('leather')", 1.0),
    ]);
}
