//! Saves and harm as events, and what becomes of each combatant.

use super::bout::{bout, each_round};

/// A first-level B/X fighter saves against breath on 15, spells on 16 and poison on 12.
const BREATH: &str = "save_for_half(self, 'breath', 10, 'fire')";

#[test]
fn a_save_halves_harm_or_wards_off_an_affliction() {
    bout(1, "bx", &each_round(BREATH), &[("50 - hero.hp", 0.3 * 5.0 + 0.7 * 10.0)]);
    bout(1, "bx", &each_round("harm(self, d6, 'acid')"), &[("50 - hero.hp", 3.5)]);
    let poisoned = [("hero.fate == 'dead'", 0.45), ("hero.hp", 0.55 * 50.0), ("blue.wins", 0.45)];
    bout(1, "bx", &each_round("save_or_suffer(self, 'poison', 2, 'poison')"), &poisoned);
}

#[test]
fn the_undead_are_proof_against_poison_and_sleep() {
    for event in ["save_or_suffer(self, 'poison', 0, 'poison')", "afflict(self, 'sleep')"] {
        bout(1, "bx", &format!("hero.kind = 'undead'; {}", each_round(event)), &[("hero.fate == 'unhurt'", 1.0)]);
    }
}

#[test]
fn a_shield_sundered_against_breath_is_spent() {
    let three = |shield: &str, lost: f64| {
        let expected = [("50 - hero.hp", lost), ("hero.shield", 0.0)];
        bout(3, "bx shield-sundering", &format!("{shield}; {}", each_round(BREATH)), &expected);
    };
    three("hero.shield = true", 5.0 + 8.5 + 8.5);
    three("hero.shield_plus = 1", 5.0 + 5.0 + 8.5);
    let cursed = format!("hero.shield_plus = -1; {}", each_round(BREATH));
    bout(2, "bx shield-sundering", &cursed, &[("50 - hero.hp", 20.0)]);
}

#[test]
fn armour_rolls_to_survive_a_fireball() {
    // It saves against wands on 13.
    let setup =
        format!("hero = {{ hp = 5, armour = 'plate' }}; {}", each_round("save_for_half(self, 'blast', 20, 'fire')"));
    bout(1, "bx armour-survival", &setup, &[("hero.armour_destroyed", 0.6)]);
}

#[test]
fn an_amulet_guards_against_its_own_threat() {
    // Intelligence 10 saves on 10 of a d30, or of a d20.
    for (amulet, against, lost) in [
        ("protection", "breath", 7.5),
        ("protection", "poison", 10.0 - 5.0 / 3.0),
        ("greater", "breath", 0.0),
        ("greater", "poison", 10.0 - 5.0 / 3.0),
    ] {
        let setup = format!("hero = {{ amulet = '{amulet}', amulet_against = '{against}' }}; {}", each_round(BREATH));
        bout(1, "mydnd", &setup, &[("50 - hero.hp", lost)]);
    }
    let warded = |event| format!("hero = {{ amulet = 'greater', shield = true }}; {}", each_round(event));
    bout(1, "mydnd shield-sundering", &warded(BREATH), &[("hero.hp", 50.0), ("hero.shield", 1.0)]);
    bout(1, "mydnd", &warded("save_or_suffer(self, 'spells', -2, 'hold')"), &[("hero.standing", 1.0)]);
}

#[test]
fn blows_and_harm_both_hurt() {
    let setup = format!(
        "state.total_lost = 0; define.natural = 20; hero.damage = 3
         effects.tally = {{ on = 'hurt', set.total_lost = 'total_lost + amount' }}; {}",
        each_round("harm(self, 4, 'cold')")
    );
    bout(2, "bx", &setup, &[("total_lost", 14.0)]);
}

/// One of two heroes falls asleep at once.
const ONE_ASLEEP: &str = "fight.red = { hero = 2 }; define.natural = 20
    effects.doze = { on = 'fight_start', each = 'combatant', when = 'self.side == red and self.place == 2', do = \"afflict(self, 'sleep')\" }";

#[test]
fn the_helpless_live_only_if_their_side_wins() {
    let count = |fate: &str| format!("total(red, self.fate == '{fate}')");
    let won = [(&*count("helpless"), 1.0), (&*count("unhurt"), 1.0), ("red.survivors", 2.0), ("red.standing", 1.0)];
    bout(1, "bx", &format!("{ONE_ASLEEP}; foe.hp = 1"), &won);

    let lost = format!("{ONE_ASLEEP}; foe = {{ attacks = 1, damage = 50 }}");
    bout(1, "bx", &lost, &[("red.deaths", 2.0), ("red.wiped_out", 1.0), ("foe.fate == 'wounded'", 1.0)]);
    bout(
        1,
        "bx",
        &format!("{lost}; blue.spares_the_helpless = true"),
        &[(&count("helpless"), 1.0), ("red.deaths", 1.0)],
    );
}

#[test]
fn a_party_that_retreats_leaves_the_helpless_behind() {
    for system in ["odnd", "bx"] {
        let setup = format!("{ONE_ASLEEP}; red.retreats_when = 'self.standing < self.size'");
        let ran =
            [("red.fled", 1.0), ("blue.wins", 1.0), ("total(red, self.fate == 'fled')", 1.0), ("red.deaths", 1.0)];
        bout(3, system, &setup, &ran);
        bout(3, system, &format!("{setup}; hero.gets_clear = 'd6 <= 4'"), &[("red.survivors", 4.0 / 6.0)]);
    }
}

#[test]
fn those_whom_a_house_rule_puts_out_are_helpless_and_do_not_flee_with_their_side() {
    // One of two foes is tied up, and the other then fails morale in 15 ways of 36.
    let setup = "fight.blue = { foe = 2 }; foe.morale = 7; attributes.tied = false
                 define.'out(c)' = 'base(c) or c.tied'
                 effects = { wound.when = false, tie = { on = 'attack', set.defender.tied = true } }";
    let fates = [
        ("total(blue, self.fate == 'fled')", 15.0 / 36.0),
        ("blue.deaths", 15.0 / 36.0),
        ("total(blue, self.fate == 'helpless')", 21.0 / 36.0),
    ];
    bout(1, "bx", setup, &fates);
}

#[test]
fn a_users_own_names_keep_their_meanings() {
    let setup = "define = { harm = 2, victim = 3, 'fate(c)' = 'c.fate + 1', amount = 4, natural = 20 }
                 attributes = { fate = 5, helpless = true, dead = 7 }; side_attributes.fled = \"'no'\"; state.seen = 0
                 hero.damage = 'harm + victim + amount'
                 effects.hurt = { on = 'attack', set.seen = 'defender.hp' }";
    bout(1, "odnd", setup, &[("seen", 41.0), ("fate(hero) + hero.dead + hero.helpless", 14.0), ("red.standing", 1.0)]);
}

#[test]
fn the_undead_spread_fear_to_all_but_lawful_fighters() {
    // Charisma 12 saves on 12 of a d30.
    let setup = "foe.kind = 'undead'; hero = { charisma = 12, level = 3, alignment = 'lawful' }";
    bout(1, "mydnd undead-fear", setup, &[("hero.fate == 'fled'", 0.6)]);
    bout(1, "mydnd undead-fear alignment-benefits", setup, &[("hero.fate == 'fled'", 0.0)]);
}
