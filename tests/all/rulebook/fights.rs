//! The built-in effects, in fights short enough to work out by hand.

use super::assert_means;

/// Asserts means at the end of a B/X fight of `hero` (side `red`) against `foe` (side `blue`).
/// `setup` is added as a case, so it may change anything.
#[track_caller]
fn after(rounds: u32, rules: &[&str], setup: &str, expected: &[(&str, f64)]) {
    let fight = format!(
        "rules = {:?}
         combatants = {{ hero = {{ hp = 50 }}, foe = {{ hp = 50 }} }}
         fight = {{ red = {{ hero = 1 }}, blue = {{ foe = 1 }}, limit = {rounds} }}",
        [&["bx"], rules].concat(),
    );
    assert_means(&fight, setup, expected);
}

#[test]
fn dice_in_a_bonus_are_rolled_for_each_attack() {
    // Two d2 agree half the time. One d2 used twice would never give an odd total.
    let setup = "hero = { damage = 0, damage_bonus = 'd2' }; foe.attacks = 0; define.natural = 20";
    after(2, &[], setup, &[("foe.hp == 47", 0.5)]);
}

#[test]
fn an_effect_may_change_armour_or_armour_class() {
    for (change, ac) in [("armour = \"'none'\"", 9.0), ("ac = 'defender.ac + 1'", 4.0)] {
        let setup = format!(
            "foe = {{ armour = 'plate', attacks = 0 }}; effects.rust = {{ on = 'attack', set.defender.{change} }}"
        );
        after(1, &[], &setup, &[("body_ac(foe)", ac)]);
    }
}

#[test]
fn morale_is_checked_at_the_first_loss_and_at_half() {
    // One foe of four falls each round, and 2d6 is over 7 in 15 ways.
    let setup = "fight.blue = { foe = 4 }
                 foe = { hp = 1, attacks = 0, morale = 7 }
                 define.natural = 20";
    let holds = 21.0 / 36.0;
    after(1, &[], setup, &[("red.wins", 1.0 - holds)]);
    after(2, &[], setup, &[("red.wins", 1.0 - holds * holds)]);
    after(3, &[], setup, &[("red.wins", 1.0 - holds * holds)]);
    after(4, &[], setup, &[("red.wins", 1.0), ("blue.fled", 1.0 - holds * holds)]);
    after(3, &[], &format!("{setup}\nblue.morale = 12"), &[("red.wins", 0.0)]);
}

#[test]
fn only_a_death_brings_the_first_check_but_anyone_down_counts_towards_half() {
    // One foe of four is put to sleep each round.
    let setup = "fight.blue = { foe = 4 }
                 foe = { attacks = 0, morale = 7 }
                 attributes.asleep = false
                 define.'out(c)' = 'base(c) or c.asleep'
                 effects = { wound.when = false, sleep = { on = 'attack', set.defender.asleep = true } }";
    after(1, &[], setup, &[("blue.fled", 0.0)]);
    after(2, &[], setup, &[("blue.fled", 15.0 / 36.0)]);
}

#[test]
fn a_morale_of_two_flees_before_a_blow_is_struck() {
    for setup in ["foe.morale = 2", "blue.morale = 2"] {
        after(1, &[], setup, &[("red.wins", 1.0), ("blue.fled", 1.0), ("hero.hp", 50.0)]);
    }
    after(1, &[], "foe.morale = 2; blue.morale = 9", &[("blue.fled", 0.0)]);
}

#[test]
fn mindless_undead_attack_a_chaotic_fighter_only_under_orders() {
    for (ordered, hurt) in [(false, 0.0), (true, 1.0)] {
        let setup = format!(
            "hero = {{ level = 3, alignment = 'chaotic' }}; define.natural = 20
             foe = {{ class = 'monster', kind = 'undead', under_orders = {ordered} }}"
        );
        after(1, &["alignment-benefits"], &setup, &[("hero.hp < 50", hurt)]);
    }
}

#[test]
fn morale_favours_neither_side() {
    let setup = "fight = { red = { foe = 2 }, blue = { foe = 2 } }
                 foe = { hp = 1, morale = 7 }";
    after(3, &[], setup, &[("red.wins - blue.wins", 0.0), ("red.fled - blue.fled", 0.0)]);
}

#[test]
fn a_fumble_costs_initiative_for_one_round() {
    let setup = "foe.attacks = 0
                 define.natural = 'if round == 1 then 1 else 2'
                 state.seen = 0
                 effects.look = { on = 'round_end', each = 'round', set.seen = 'side_initiative(red)' }";
    after(1, &["fumble-initiative"], setup, &[("seen", 2.5), ("blue.fumbled", 0.0)]);
    after(2, &["fumble-initiative"], setup, &[("seen", 3.5)]);
}

#[test]
fn a_fumbling_side_acts_second_more_often() {
    // Round 1 is a fumble for red and a miss for blue. In round 2 any blow kills, and d6 - 1 beats d6 in 10 ways.
    let setup = "hero.hp = 1
                 foe.hp = 1
                 define.natural = 'if round == 2 then 20 else if attacker == hero then 1 else 2'";
    after(2, &["fumble-initiative"], setup, &[("red.wins", 10.0 / 36.0), ("draw", 5.0 / 36.0)]);
}

#[test]
fn a_magic_shield_sunders_once_more_than_its_plus() {
    let setup = "hero = { shield = true, shield_plus = 2, attacks = 0 }
                 define = { natural = 20, sunder_at = 50 }";
    after(2, &["shield-sundering"], setup, &[("hero.shield", 1.0), ("hero.shield_plus", 0.0)]);
    after(3, &["shield-sundering"], setup, &[("hero.shield", 0.0), ("hero.hp", 50.0)]);
    after(4, &["shield-sundering"], setup, &[("hero.hp", 46.5)]);
}

#[test]
fn a_fallen_owners_gear_saves_against_wands() {
    // A first-level fighter needs 13, so a plain item fails 60% of the time and a +1 item 55%.
    let rules = ["armour-survival"];
    let plain = "hero = { hp = 0, armour = 'chain', weapon = 'crossbow', spare_bows = 2 }";
    after(1, &rules, plain, &[("hero.armour_destroyed", 0.6), ("hero.bows_destroyed", 1.8)]);
    let magic = "hero = { hp = 0, armour = 'chain', armour_plus = 1, weapon = 'long_bow', weapon_plus = 1 }";
    let unharmed = [("hero.armour_plus", 0.45), ("hero.weapon_plus", 0.45)];
    after(1, &rules, magic, &unharmed);
    after(1, &rules, magic, &[("hero.armour_destroyed or hero.bows_destroyed > 0", 0.0)]);
}

#[test]
fn a_character_facing_death_prays_once() {
    let setup = "hero = { class = 'cleric', level = 10, alignment = 'lawful', hp = 5, max_hp = 20 }
                 foe.attacks = 0
                 define.natural = 1";
    after(3, &["battlefield-miracle"], setup, &[("hero.weapon_plus", 0.2), ("hero.blessed_for_good", 0.01)]);
    let disarmed = setup.replace("hp = 5", "broken = true, weapon_plus = 3, hp = 5");
    for rules in [["battlefield-miracle", "weapon-breakage"], ["weapon-breakage", "battlefield-miracle"]] {
        after(3, &rules, &disarmed, &[("weapon_magic(hero)", 0.2)]);
    }
}

#[test]
fn monsters_use_their_special_attacks() {
    let facing = |monster: &str, hero: &str| {
        format!("foe.from = \"bx_monsters['{monster}']\"\nhero = {{ {hero} }}\ndefine.natural = 20")
    };
    let rules = ["bx-bestiary"];
    after(1, &rules, &facing("troll", "attacks = 0"), &[("50 - hero.hp", 3.5 + 3.5 + 5.5)]);
    after(1, &rules, &facing("owl_bear", "attacks = 0"), &[("50 - hero.hp", 3.0 * 4.5 + 9.0)]);
    after(1, &rules, &facing("ghoul", "attacks = 0"), &[("blue.wins", 1.0 - 0.35f64.powi(3))]);
    after(1, &rules, &facing("ghoul", "class = 'elf'"), &[("blue.wins", 0.0)]);
    after(1, &rules, &facing("zombie", "damage = 50"), &[("hero.hp", 50.0)]);
}
