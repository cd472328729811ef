//! Chainmail's mass combat, against the book's example and figures worked out by hand.

use super::{assert_means, under};

const RULES: &str = "chainmail-mass-combat";

/// Asserts means after a melee of 10 heavy `horse` (side `red`) against 20 heavy `foot` (side `blue`).
#[track_caller]
fn melee(rounds: u32, setup: &str, expected: &[(&str, f64)]) {
    let fight = format!(
        "rules = ['{RULES}']
         combatants = {{ horse = {{ troops = 'heavy_horse', figures = 10 }}, foot = {{ figures = 20 }} }}
         fight = {{ red = {{ horse = 1 }}, blue = {{ foot = 1 }}, limit = {rounds} }}"
    );
    assert_means(&fight, setup, expected);
}

/// A setup in which each round costs the horse and the foot so many figures.
fn losing(horse: u32, foot: u32) -> String {
    format!("define.kills = 'if defender.side == red then {horse} else {foot}'")
}

const NO_LOSS_CHECK: &str = "define.'stays(c)' = true";
const NO_POST_MELEE: &str = "effects.morale_is_compared.when = false";

#[test]
fn ten_heavy_horse_kill_ten_heavy_foot_and_lose_five_sixths_of_a_figure() {
    under(RULES, "attacker.troops = 'heavy_horse'; defender.figures = 20").gives(&[("kills", 10.0)]);
    under(RULES, "defender.troops = 'heavy_horse'; attacker.figures = 20").gives(&[("kills", 5.0 / 6.0)]);
    // The foot strike back in full, whichever side the fight takes first.
    melee(1, "", &[("horse.figures_lost", 5.0 / 6.0)]);
}

#[test]
fn options_add_dice_or_a_class() {
    for (attacker, defender, dice, kills_on) in [
        ("troops = 'light_foot'", "armoured_foot", 3.0, 6.0),
        ("troops = 'light_foot', charges = true, pikes = true", "light_foot", 10.0, 6.0),
        ("troops = 'heavy_horse', charges = true", "heavy_foot", 40.0, 5.0),
        ("pikes = true", "heavy_horse", 12.0, 6.0),
        ("troops = 'swiss_pikemen'", "heavy_foot", 20.0, 6.0),
        ("frontage = 4", "heavy_foot", 4.0, 6.0),
        ("attacks_from = 'flank'", "light_foot", 10.0, 4.0),
        ("troops = 'light_horse', attacks_from = 'rear'", "heavy_foot", 20.0, 5.0),
        ("troops = 'armoured_foot', attacks_from = 'flank'", "armoured_foot", 10.0, 5.0),
        ("troops = 'knights', attacks_from = 'flank'", "light_foot", 40.0, 4.0),
    ] {
        under(RULES, &format!("attacker = {{ {attacker} }}; defender.troops = '{defender}'"))
            .gives(&[("melee_dice", dice), ("kills_on", kills_on)]);
    }
}

#[test]
fn a_charge_from_the_rear_counts_for_one_round() {
    // Each die kills. The one horse in front rolls 4 and then 3, and the foot none and then 6 for their 24 figures.
    let setup = format!(
        "horse = {{ figures = 100, frontage = 1, charges = true, attacks_from = 'rear' }}
         foot.figures = 28; define.kills = 'melee_dice'; {NO_LOSS_CHECK}; {NO_POST_MELEE}"
    );
    melee(1, &setup, &[("horse.figures_lost", 0.0), ("foot.figures_lost", 4.0)]);
    melee(2, &setup, &[("horse.figures_lost", 6.0), ("foot.figures_lost", 7.0)]);
}

#[test]
fn a_unit_checks_once_at_its_share_of_losses_and_leaves_at_twice_that() {
    under(RULES, "attacker.troops = 'light_foot'; defender.troops = 'heavy_horse'")
        .gives(&[("stays(attacker)", 15.0 / 36.0), ("stays(defender)", 26.0 / 36.0)]);
    // A quarter of 20 is 5, which is passed in round 3, and twice that is reached in round 5.
    let setup = format!("foot.troops = 'light_foot'; {}; {NO_POST_MELEE}", losing(0, 2));
    for (rounds, leaves) in [(2, 0.0), (3, 21.0 / 36.0), (4, 21.0 / 36.0), (5, 1.0)] {
        melee(rounds, &setup, &[("foot.fate == 'leaves_the_field'", leaves), ("red.wins", leaves)]);
    }
    melee(5, &format!("{setup}; foot.surrounded = true"), &[("foot.fate == 'surrenders'", 1.0)]);
    melee(1, &losing(0, 25), &[("foot.fate == 'destroyed'", 1.0), ("foot.figures", 0.0)]);
}

#[test]
fn the_books_example_falls_back_a_move() {
    let example = format!("{}; {NO_LOSS_CHECK}", losing(2, 8));
    let scores = "state = { ours = 0, theirs = 0 }
                  effects.look = { on = 'post_melee_test', before = 'morale_is_compared', \
                                   set = { ours = 'morale_score(red, 3)', theirs = 'morale_score(blue, 3)' } }";
    let expected = [("ours", 90.0), ("theirs", 64.0), ("foot.fate == 'back_a_move'", 1.0), ("red.wins", 1.0)];
    melee(1, &format!("{example}; define.'morale_die()' = 3; {scores}"), &expected);
    // The doubled gap is 16 + 12 times the d6: 28, 40, 52, 64, 76 or 88.
    for (fate, ways) in [("back_half_a_move", 1.0), ("back_a_move", 2.0), ("retreats", 2.0), ("routs", 1.0)] {
        melee(1, &example, &[(&format!("foot.fate == '{fate}'"), ways / 6.0)]);
    }
    // Their loss check comes first, and is failed 15 times in 36.
    melee(1, &losing(2, 8), &[("foot.fate == 'routs'", 21.0 / 36.0 / 6.0)]);
}

#[test]
fn only_a_small_melee_doubles_the_gap() {
    // With no losses, 10 horse score 90, and 20 foot 110 or 21 foot 116.
    melee(1, &losing(0, 0), &[("horse.fate == 'back_a_move'", 1.0)]);
    melee(1, &format!("{}; foot.figures = 21", losing(0, 0)), &[("horse.fate == 'back_half_a_move'", 1.0)]);
}

#[test]
fn only_this_rounds_losses_count_and_a_sides_units_score_together() {
    // The foot lose 2 in round 1, so 180 + 2 × 6 meets 190 + 18. In round 2 nobody falls, and 180 meets 208.
    let setup = "fight = { red.horse = 2, blue.foot = 2 }; define.'morale_die()' = 6
                 define.kills = 'if defender.side == blue and round == 1 then 1 else 0'";
    melee(1, setup, &[("blue.wins", 0.0)]);
    melee(2, setup, &[("red.reaction == 'back_half_a_move'", 1.0)]);
}

#[test]
fn equal_units_have_equal_chances() {
    melee(3, "horse.troops = 'heavy_foot'; foot.figures = 10", &[("red.wins - blue.wins", 0.0)]);
}
