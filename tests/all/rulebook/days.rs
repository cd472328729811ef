//! What happens between fights: recovery, cures, rest and experience.

use super::{bout::bout, under};

/// Two fights, each won by the first blow.
const TWO_ROOMS: &str = "fight.blue = [{ foe = 1 }, { foe = 1 }]; foe.hp = 1; define.natural = 20";

#[test]
fn sleepers_are_up_for_the_next_fight_and_the_dead_are_not() {
    for (affliction, standing) in [("sleep", 2.0), ("fear", 2.0), ("petrification", 1.0)] {
        let setup = format!(
            "{TWO_ROOMS}; fight.red = {{ hero = 2 }}
             effects.trap = {{ on = 'fight_start', each = 'combatant', when = 'fights == 1 and self.place == 2', do = \"afflict(self, '{affliction}')\" }}"
        );
        bout(1, "bx", &setup, &[("red.standing", standing), ("red.survivors", standing), ("fights", 2.0)]);
    }
}

#[test]
fn rest_heals_between_fights() {
    for (rules, days, healed) in
        [("bx bx-rest", 0, 0.0), ("bx bx-rest", 3, 6.0), ("odnd odnd-rest", 1, 0.0), ("odnd odnd-rest", 5, 2.0)]
    {
        let setup = format!("{TWO_ROOMS}; hero.max_hp = 99; red.days_of_rest = {days}");
        bout(1, rules, &setup, &[("hero.hp - 50", healed)]);
    }
    bout(1, "bx bx-rest", &format!("{TWO_ROOMS}; hero.max_hp = 51; red.days_of_rest = 3"), &[("hero.hp", 51.0)]);
}

#[test]
fn spells_return_only_after_a_night() {
    for rules in ["bx bx-spells", "mydnd mydnd-spells"] {
        for (night, slept) in [(false, 0.0), (true, 1.0)] {
            let setup = format!("{TWO_ROOMS}; hero.class = 'magic_user'; red.rests_overnight = {night}");
            bout(1, rules, &setup, &[("foe.afflicted_by == 'sleep'", slept)]);
        }
    }
}

#[test]
fn a_spell_ends_with_its_fight() {
    let setup = "fight.blue = [{ foe = 1 }, { foe = 1 }]; foe.hp = 2; define.natural = 20
                 hero = { under_haste = true, damage = 1 }";
    bout(2, "bx bx-spells", setup, &[("rounds", 3.0)]);
}

#[test]
fn spare_cures_are_cast_between_fights() {
    let party = |healer: &str| {
        format!(
            "{TWO_ROOMS}; hero.max_hp = 64; combatants.healer = {{ hp = 9, {healer} }}; fight.red = {{ hero = 1, healer = 1 }}"
        )
    };
    let (healed, light) = ("hero.hp - 50", "healer.cure_light_wounds_left");
    bout(1, "bx bx-spells", &party("cure_light_wounds = 2"), &[(healed, 9.0), (light, 0.0)]);
    bout(1, "odnd odnd-spells", &party("cure_serious_wounds = 1"), &[(healed, 9.0), ("healer.spells_left", 0.0)]);
    bout(1, "bx bx-spells", &party("cure_light_wounds = 5"), &[(light, 2.0)]);
    let points = party("cure_light_wounds = 1, spell_points = 9");
    bout(1, "mydnd mydnd-spells", &points, &[(healed, 9.0), ("healer.spell_points", 1.0)]);
}

#[test]
fn a_monster_is_worth_its_hit_dice_and_abilities() {
    for (monster, bx, odnd) in [
        ("level = 6, hit_dice_bonus = 3, abilities = 1", 650.0, 700.0),
        ("level = 1, hit_dice_bonus = -1", 5.0, 100.0),
        ("level = 10, abilities = 2", 2300.0, 1000.0),
        ("level = 23, abilities = 1", 5500.0, 2300.0),
    ] {
        for (rules, worth) in [("bx bx-experience", bx), ("odnd odnd-experience", odnd)] {
            under(rules, &format!("defender = {{ {monster} }}")).gives(&[("xp_worth(defender)", worth)]);
        }
    }
    let troll = "defender.from = \"bx_monsters['troll']\"";
    under("bx bx-bestiary bx-experience", troll).gives(&[("xp_worth(defender)", 650.0)]);
}

#[test]
fn survivors_share_experience_and_gold() {
    let setup =
        format!("{TWO_ROOMS}; blue.gold = 91; combatants.late = {{ hp = 0 }}; fight.red = {{ hero = 2, late = 1 }}");
    bout(1, "bx bx-experience", &setup, &[("total(red, self.xp)", 200.0), ("late.xp", 0.0)]);
}
