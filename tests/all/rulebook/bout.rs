//! A short fight of `hero` (side `red`, which always leads) against `foe` (side `blue`, a monster that does not attack).

use super::assert_means;

/// Asserts means at the end. `rules` has spaces between its names, and `setup` is a case, so it may change anything.
#[track_caller]
pub fn bout(rounds: u32, rules: &str, setup: &str, expected: &[(&str, f64)]) {
    let fight = format!(
        "rules = {:?}
         combatants = {{ hero = {{ hp = 50 }}, foe = {{ class = 'monster', hp = 50, attacks = 0 }} }}
         define.'side_initiative(s)' = 's == red'
         fight = {{ red = {{ hero = 1 }}, blue = {{ foe = 1 }}, limit = {rounds} }}",
        rules.split(' ').collect::<Vec<_>>(),
    );
    assert_means(&fight, setup, expected);
}

/// A setup in which each round starts by raising `event` for each of the red side, as `self`.
pub fn each_round(event: &str) -> String {
    format!(
        "effects.threat = {{ on = 'round_start', each = 'combatant', when = 'self.side == red', do = \"{event}\" }}"
    )
}
