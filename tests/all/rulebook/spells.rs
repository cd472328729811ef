//! Each spell, turning and potions. A monster of 1 to 3 hit dice saves against spells on 16.

use super::{bout::bout, under};

const BX: &str = "bx bx-spells";
const ODND: &str = "odnd odnd-spells";
const PUT_OUT: &str = "blue.size - blue.standing";
const LOST: &str = "50 - foe.hp";

#[test]
fn class_and_level_fill_the_slots_that_are_not_named() {
    let has = |rules, setup: &str, expected: &[(&str, f64)]| under(rules, setup).gives(expected);
    let mage = "attacker.class = 'magic_user'; attacker.level = 7";
    let (sleep, missile, all) = ("attacker.sleep", "attacker.magic_missile", "attacker.spells_left");
    has(BX, mage, &[(sleep, 2.0), (missile, 1.0), ("attacker.web", 1.0), ("attacker.fireball", 1.0), (all, 7.0)]);
    has(BX, &format!("{mage}; attacker.sleep = 0"), &[(missile, 3.0)]);
    has(BX, &format!("{mage}; attacker.light = 2"), &[(sleep, 1.0), (missile, 0.0), (all, 7.0)]);
    has(BX, &format!("{mage}; attacker.haste = 1; attacker.has_usual_spells = false"), &[(all, 1.0)]);
    has(ODND, mage, &[(sleep, 2.0), ("attacker.charm_person", 1.0), (missile, 0.0), (all, 5.0)]);
    has(BX, "attacker.class = 'cleric'", &[(all, 0.0)]);
    let cleric =
        [("attacker.cure_light_wounds", 2.0), ("attacker.hold_person", 1.0), ("attacker.bless", 1.0), (all, 6.0)];
    has(BX, "attacker.class = 'cleric'; attacker.level = 6", &cleric);
    has(BX, "attacker.level = 9", &[(all, 0.0)]);
}

#[test]
fn sleep_takes_hit_dice_from_the_weakest_up() {
    bout(1, BX, "hero.sleep = 1; foe.level = 2; fight.blue = { foe = 9 }", &[(PUT_OUT, 4.25)]);
    // The lesser foe takes 1 of the 2d8, which leaves 4 for the other in all but 6 ways of 64.
    let mixed = "hero.sleep = 1; combatants.big = { like = 'foe', level = 4 }; fight.blue = { big = 1, foe = 1 }";
    bout(1, BX, mixed, &[("foe.standing", 0.0), ("big.standing", 6.0 / 64.0)]);
    let ogres = "hero.sleep = 1; foe = { level = 4, hit_dice_bonus = 1 }; fight.blue = { foe = 3 }";
    bout(1, BX, ogres, &[(PUT_OUT, 1.0), ("hero.sleep_left", 0.0)]);
    for proof in ["foe.level = 5", "foe.kind = 'undead'"] {
        bout(1, BX, &format!("hero.sleep = 1; {proof}"), &[(PUT_OUT, 0.0), ("hero.sleep_left", 1.0)]);
    }
}

#[test]
fn odnd_sleep_takes_a_number_of_creatures() {
    // The mean of 2d8, 2d6 and d6, each stopped at 4.
    for (level, sleepers) in [(1, 4.0 - 4.0 / 64.0), (2, 4.0 - 4.0 / 36.0), (3, 3.0), (4, 1.0)] {
        let setup =
            format!("hero.sleep = 1; foe = {{ level = {level}, hit_dice_bonus = 1 }}; fight.blue = {{ foe = 4 }}");
        bout(1, ODND, &setup, &[(PUT_OUT, sleepers)]);
    }
}

#[test]
fn fireball_and_lightning_do_a_die_a_level_and_a_save_halves() {
    for (spell, catches, most) in [("fireball", "fireball_catches", 12.0), ("lightning_bolt", "lightning_catches", 6.0)]
    {
        let cast = format!("hero = {{ level = 5, {spell} = 1 }}");
        bout(1, BX, &format!("{cast}; define.'saves(c, threat)' = false"), &[(LOST, 17.5)]);
        bout(1, BX, &format!("{cast}; define.'saves(c, threat)' = true"), &[(LOST, 8.5)]);
        bout(1, BX, &cast, &[(LOST, 0.75 * 17.5 + 0.25 * 8.5)]);
        under(BX, "").gives(&[(catches, most)]);
        let crowd = format!(
            "hero = {{ casts_as_level = 2, {spell} = 1 }}; foe.hp = 1; fight.blue = {{ foe = 4 }}; define.{catches} = 3"
        );
        bout(1, BX, &crowd, &[("blue.deaths", 3.0)]);
    }
}

#[test]
fn magic_missiles_never_miss_and_grow_with_level() {
    for (level, lost) in [(5, 4.5), (6, 13.5), (11, 22.5)] {
        bout(1, BX, &format!("hero = {{ level = {level}, magic_missile = 1 }}; foe.needs_magic = 2"), &[(LOST, lost)]);
    }
}

#[test]
fn hold_person_takes_d4_or_one_at_a_penalty() {
    bout(1, BX, "hero.hold_person = 1; fight.blue = { foe = 4 }", &[(PUT_OUT, 2.5 * 0.75)]);
    bout(1, BX, "hero.hold_person = 1", &[(PUT_OUT, 0.85)]);
    bout(1, BX, "hero.hold_person = 1; foe.kind = 'beast'", &[("hero.hold_person_left", 1.0)]);
}

#[test]
fn charm_fear_and_light_each_take_one_who_fails_a_save() {
    for (spell, fate) in [("charm_person", "helpless"), ("cause_fear", "fled"), ("light", "helpless")] {
        let taken = format!("total(blue, self.fate == '{fate}')");
        bout(1, BX, &format!("hero.{spell} = 1; fight.blue = {{ foe = 2 }}"), &[(&taken, 0.75)]);
    }
    let ogre = "hero.charm_person = 1; foe = { kind = 'giant', level = 4, hit_dice_bonus = 1 }";
    bout(1, BX, ogre, &[("hero.charm_person_left", 0.0)]);
    bout(1, ODND, ogre, &[("hero.charm_person_left", 1.0)]);
}

#[test]
fn a_web_holds_four_and_delays_the_strong_for_two_rounds() {
    bout(1, BX, "hero.web = 1; fight.blue = { foe = 5 }", &[(PUT_OUT, 4.0)]);
    let troll =
        "hero.web = 1; foe = { kind = 'troll', attacks = 1, damage = 1 }; define.natural = 20; hero.attacks = 0";
    bout(4, BX, troll, &[("50 - hero.hp", 2.0), ("foe.standing", 1.0)]);
    // Acting first, it would spoil the spell if it hit in round 1.
    let late = format!("{troll}; define.'side_initiative(s)' = 's == blue'")
        .replace("= 20", "= 'if round == 1 then 1 else 20'");
    bout(5, BX, &late, &[("50 - hero.hp", 2.0)]);
}

#[test]
fn wards_make_the_caster_harder_to_hit() {
    // One hit die hits AC 9 on 10.
    let struck = |hero: &str, foe: &str, chance: f64| {
        let setup = format!("hero = {{ {hero} }}; foe = {{ attacks = 1, damage = 1, {foe} }}");
        bout(1, BX, &setup, &[("50 - hero.hp", chance)]);
    };
    struck("shield_spell = 1", "level = 1", 0.3);
    struck("shield_spell = 1", "weapon = 'sling'", 0.2);
    struck("shield_spell = 1, armour = 'plate'", "level = 1", 0.25);
    struck("protection_from_evil = 1", "level = 1", 0.5);
    struck("protection_from_evil = 1", "needs_magic = true", 0.0);
    struck("under_protection = true", "needs_magic = true", 0.5);
    under(BX, "defender.under_protection = true").gives(&[("saves(defender, 'spells')", 0.3)]);
}

#[test]
fn each_attack_destroys_a_mirror_image() {
    // Three attacks meet d4 images, so 2, 1, 0 or 0 of them can hit.
    bout(1, BX, "hero.mirror_image = 1; foe = { attacks = 3, damage = 1 }", &[("50 - hero.hp", 0.75 * 0.55)]);
}

#[test]
fn bless_haste_and_striking_help_from_the_next_round() {
    bout(2, BX, "hero.bless = 1", &[(LOST, 0.6 * 4.5)]);
    bout(2, ODND, "hero.bless = 1", &[(LOST, 0.6 * 3.5)]);
    bout(2, BX, "hero.haste = 1", &[(LOST, 2.0 * 0.55 * 3.5)]);
    bout(2, BX, "hero.striking = 1; foe.needs_magic = true", &[(LOST, 0.55 * 7.0)]);
    bout(2, BX, "hero.striking = 1; foe.needs_magic = 2", &[(LOST, 0.0)]);
    bout(3, BX, "hero = { bless = 1, striking = 1 }", &[(LOST, 0.6 * 7.0)]);
    bout(2, BX, "hero = { bless = 1, casts_when = 'round == 2' }", &[("hero.bless_left", 1.0)]);
    let wavering = "hero = { bless = 1, morale = 7 }; state.seen = 0
                    effects.look = { on = 'round_end', each = 'round', set.seen = 'red.morale' }";
    bout(1, BX, wavering, &[("seen", 8.0), ("red.morale", 7.0)]);
}

#[test]
fn cures_and_potions_wait_for_half_hit_points_and_take_the_round() {
    for (remedy, healed) in [("cure_light_wounds", 4.5), ("cure_serious_wounds", 9.0), ("potions", 4.5)] {
        bout(1, BX, &format!("hero = {{ max_hp = 100, {remedy} = 1 }}"), &[("hero.hp - 50", healed), (LOST, 0.0)]);
        bout(1, BX, &format!("hero = {{ max_hp = 99, {remedy} = 1 }}"), &[("hero.hp", 50.0)]);
    }
    bout(1, BX, "hero = { hp = 2, max_hp = 4, potions = 1 }", &[("hero.hp", 4.0)]);
    bout(1, ODND, "hero = { max_hp = 100, cure_light_wounds = 1 }", &[("hero.hp", 50.0)]);
}

#[test]
fn a_caster_who_is_hit_before_its_initiative_loses_the_spell() {
    let duel = |initiative: &str, lost: f64| {
        let setup = format!("hero.magic_missile = 1; foe.attacks = 1; define.'side_initiative(s)' = '{initiative}'");
        bout(1, BX, &setup, &[(LOST, lost), ("hero.magic_missile_left", 0.0)]);
    };
    duel("s == red", 4.5);
    duel("s == blue", 0.45 * 4.5);
    duel("0", 4.5);
    duel("d6", (1.0 - 15.0 / 36.0 * 0.55) * 4.5);
}

#[test]
fn turning_follows_the_table_and_always_takes_one() {
    let turning = |rules, cleric: &str, undead: &str, number: u32, expected: &[(&str, f64)]| {
        let setup = format!(
            "hero = {{ class = 'cleric', attacks = 0, has_usual_spells = false, {cleric} }}
             foe = {{ kind = 'undead', {undead} }}; fight.blue = {{ foe = {number} }}"
        );
        bout(if number == 1 { 3 } else { 1 }, rules, &setup, expected);
    };
    // A lone undead is met for three rounds, so these also show that a failure is final.
    turning(BX, "level = 1", "level = 1", 1, &[("foe.fate == 'fled'", 21.0 / 36.0)]);
    turning(BX, "level = 1", "level = 2, morale = 9", 1, &[(PUT_OUT, 3.0 / 36.0)]);
    turning(BX, "level = 1", "level = 3", 1, &[(PUT_OUT, 0.0)]);
    turning(BX, "level = 4", "level = 1", 1, &[("foe.fate == 'dead'", 1.0)]);
    turning(BX, "level = 9", "level = 8", 2, &[(PUT_OUT, 1.0)]);
    turning(BX, "level = 3", "level = 2", 7, &[(PUT_OUT, 3.25)]);
    turning(BX, "level = 1", "level = 2", 7, &[(PUT_OUT, 3.25 * 10.0 / 36.0)]);

    turning(ODND, "level = 3", "level = 2", 3, &[(PUT_OUT, 3.0 - 1.0 / 36.0)]);
    turning(ODND, "level = 11", "level = 8", 1, &[("foe.fate == 'fled'", 21.0 / 36.0)]);
    turning(ODND, "level = 3, alignment = 'chaotic'", "level = 1", 1, &[(PUT_OUT, 0.0)]);
}

#[test]
fn mydnd_casts_a_spell_as_often_as_it_can_pay() {
    let mage = "hero = { magic_missile = 1, attacks = 0, spell_points = 11 }";
    bout(4, "mydnd mydnd-spells", mage, &[(LOST, 9.0), ("hero.spell_points", 3.0)]);
    let fifth = "attacker = { class = 'magic_user', level = 5 }";
    under("mydnd mydnd-spells", fifth).gives(&[("attacker.spell_points", 2.0 * 4.0 + 2.0 * 9.0 + 16.0)]);
}

#[test]
fn martial_techniques_cost_points() {
    let rules = "mydnd martial-techniques";
    let monk = "hero = { weapon = 'natural', knows_hands_of_metal = true }";
    bout(3, rules, monk, &[(LOST, 2.0 * 0.55 * 2.5), ("hero.spell_points", 0.0)]);
    bout(3, rules, &monk.replace(" }", ", spell_points = 3 }"), &[(LOST, 3.0 * 0.55 * 1.5)]);
    let fighter = "hero = { knows_special_attack = true, special_damage = 10, spell_points = 2 }";
    bout(3, rules, fighter, &[(LOST, 0.55 * (3.0 * 3.5 + 20.0))]);
}

#[test]
fn alignment_and_shrines_change_what_a_caster_has() {
    let rules = "bx bx-spells alignment-benefits";
    let chaotic = "hero = { class = 'magic_user', level = 5, alignment = 'chaotic' }; foe.level = 5
                   define.'saves(c, threat)' = false";
    bout(1, rules, chaotic, &[(LOST, 21.0), ("hero.fireball", 1.0), ("hero.lightning_bolt", 0.0)]);
    for (who, spells) in [
        ("class = 'cleric', level = 2", 0.0),
        ("class = 'cleric', level = 2, alignment = 'lawful'", 1.0),
        ("class = 'elf', level = 11, alignment = 'lawful'", 10.0),
    ] {
        under(rules, &format!("attacker = {{ {who} }}")).gives(&[("attacker.spells_left", spells)]);
    }
    // A sacred relic casts as a fifth-level cleric, who would begin with hold person.
    let keeper = "hero.keeps_the_shrine = true; define.sacred_relics = 1";
    bout(1, "bx shrine-spells", keeper, &[("hero.spells_left", 3.0), (PUT_OUT, 0.85)]);
}
