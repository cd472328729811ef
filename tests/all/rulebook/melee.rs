//! Surprise, the opening volley, cleave and the sweep, in fights short enough to work out by hand.

use super::bout::bout;

/// Each side's every attack hits for 1.
const TAPS: &str = "hero.damage = 1; foe = { attacks = 1, damage = 1 }; define.natural = 20";

#[test]
fn a_surprised_side_loses_the_first_round_unless_both_are() {
    let alone = 2.0 / 6.0 * 4.0 / 6.0;
    bout(1, "bx surprise", TAPS, &[("foe.hp == 50", alone), ("hero.hp == 50", alone), ("red.surprised", 2.0 / 6.0)]);
    bout(3, "odnd surprise", TAPS, &[("50 - foe.hp", 3.0 - alone)]);
    let ambush = format!("{TAPS}; red.surprised = true; blue.surprised = false");
    bout(2, "bx surprise", &ambush, &[("foe.hp", 49.0), ("hero.hp", 48.0)]);
}

#[test]
fn a_side_is_as_stealthy_as_its_clumsiest_member() {
    let bugbear = "foe.from = \"bx_monsters['bugbear']\"";
    bout(1, "bx bx-bestiary surprise", bugbear, &[("red.surprised", 0.5), ("blue.surprised", 2.0 / 6.0)]);
    let escorted = format!("{bugbear}; combatants.orc.hp = 1; fight.blue = {{ foe = 1, orc = 1 }}");
    bout(1, "bx bx-bestiary surprise", &escorted, &[("red.surprised", 2.0 / 6.0)]);
}

#[test]
fn surprise_is_rolled_for_each_fight() {
    let setup = "fight.blue = [{ foe = 1 }, { foe = 1 }]; hero.damage = 50; define.natural = 20";
    bout(2, "bx surprise", setup, &[("rounds == 4", 2.0 / 9.0 * 2.0 / 9.0)]);
}

#[test]
fn only_missiles_fly_in_the_opening_round() {
    let armed = |keys: &str| format!("{TAPS}; hero.{keys}");
    for (keys, first, second) in [
        ("attacks = 2", 0.0, 2.0),
        ("weapon = 'long_bow'", 1.0, 1.0),
        ("missile = 'hand_axe'; hero.attacks = 2", 3.5, 2.0),
        ("missile = 'rock'", 7.0, 1.0),
        ("missile = 'short_bow'; hero.weapon_plus = 2; hero.strength = 18", 3.5, 6.0),
        ("missile = 'short_bow'; hero.missile_plus = 1", 4.5, 1.0),
    ] {
        bout(1, "bx opening-volley", &armed(keys), &[("50 - foe.hp", first), ("hero.hp", 50.0)]);
        bout(2, "bx opening-volley", &armed(keys), &[("50 - foe.hp", first + second), ("hero.hp", 49.0)]);
    }
    bout(3, "bx opening-volley", &armed("missile = 'sling'; define.volley_rounds = 3"), &[("50 - foe.hp", 10.5)]);
}

#[test]
fn each_fight_has_its_own_volley() {
    let setup = "fight.blue = [{ foe = 1 }, { foe = 1 }]; hero.damage = 50; define.natural = 20";
    bout(2, "bx opening-volley", setup, &[("rounds", 4.0)]);
}

/// Three foes who fall at a touch, and are hit half the time.
const RABBLE: &str = "fight.blue.foe = 3; foe.hp = 1; define.hit = 'd2 == 1'";

#[test]
fn a_fighter_cleaves_for_as_long_as_foes_fall() {
    for (keys, fallen) in [
        ("hero.level = 1", 0.5 + 0.25 + 0.125),
        ("define.cleaves_chain = false", 0.5 + 0.25),
        ("hero.class = 'cleric'", 0.5),
        ("hero.weapon = 'sling'", 0.5),
    ] {
        bout(1, "odnd cleave", &format!("{RABBLE}; {keys}"), &[("blue.deaths", fallen)]);
    }
    bout(1, "odnd cleave", "define.natural = 20", &[("foe.hp", 46.5)]);
}

#[test]
fn a_fighter_sweeps_only_if_every_standing_foe_is_small() {
    for (keys, blows) in [
        ("foe.level = 1", 4.0),
        ("foe.hit_dice_bonus = 1", 4.0),
        ("foe.level = 2", 1.0),
        ("hero.class = 'cleric'", 1.0),
        ("hero.weapon = 'long_bow'", 1.0),
        ("fight.blue = { foe = 1, chief = 1 }; combatants.chief = { level = 3, hp = 50 }", 1.0),
        ("fight.blue = { foe = 1, chief = 1 }; combatants.chief = { level = 3, hp = 0 }", 4.0),
    ] {
        let setup = format!("hero.level = 4; hero.damage = 1; define.natural = 20; {keys}");
        bout(1, "odnd odnd-sweep", &setup, &[("total(blue, at_start(self.hp) - self.hp)", blows)]);
    }
    for rules in ["bx odnd-sweep bx-spells", "bx bx-spells odnd-sweep"] {
        bout(
            1,
            rules,
            "hero = { level = 4, damage = 1, under_haste = true }; define.natural = 20",
            &[("foe.hp", 42.0)],
        );
    }
}

#[test]
fn monsters_sweep_normal_men_if_asked_with_their_plus_on_one_roll() {
    // With 6+3 hit dice it needs 4 against no armour: 85%, or every time with its plus.
    let troll = "hero.attacks = 0; foe = { level = 6, hit_dice_bonus = 3, attacks = 1, damage = 1 }";
    bout(1, "odnd odnd-sweep", troll, &[("50 - hero.hp", 0.85)]);
    let sweeping = format!("{troll}; define.monsters_sweep = true");
    bout(1, "odnd odnd-sweep", &sweeping, &[("50 - hero.hp", 1.0 + 5.0 * 0.85)]);
    bout(1, "odnd odnd-sweep", &format!("{sweeping}; hero.level = 2"), &[("50 - hero.hp", 0.85)]);
}
