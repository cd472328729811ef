//! `released/core.toml` is what `oddsmith rules core` printed in 0.1.0. A saved copy takes the place of the built-in
//! file beneath all the others, so they must go on working with it.

use std::fs;

use crate::support::{Project, repository};

const RELEASED_CORE: &str = include_str!("released/core.toml");

#[test]
fn the_gallery_meets_its_expectations_on_a_saved_core() {
    let project = Project::new().with("rules/core.toml", RELEASED_CORE);
    for name in ["advantage-worth", "amulets", "duel-by-system", "fumbles", "party-v-bestiary", "weapon-cost"] {
        let file = format!("{name}.toml");
        project.write(&file, fs::read(repository("analyses").join(&file)).unwrap());
        project.oddsmith(&["run", &file, "--trials", "5000", "--no-charts"]).succeeded();
    }
}

#[test]
fn an_edit_to_a_saved_core_still_counts() {
    let analysis = r#"rules = ["bx", "bx-bestiary", "armour-absorption"]
        combatants.attacker = { armour = "chain", hp = 1 }
        combatants.defender.from = "bx_monsters['orc']"
        measure = { chain = "mean(body_ac(attacker))", orc = "mean(target_ac)", absorbed = "mean(absorbed)" }"#;
    let results = Project::new()
        .with("rules/core.toml", RELEASED_CORE.replace("chain,   5", "chain,   4"))
        .with("edited.toml", analysis)
        .results_of("edited.toml", &["--engine", "exact"]);
    for (measure, figure) in [("chain", 4.0), ("orc", 6.0), ("absorbed", 2.5)] {
        results.assert(&[measure], figure);
    }
}

#[test]
fn spells_and_fates_work_on_a_saved_core() {
    let analysis = r#"rules = ["bx", "bx-spells", "shield-sundering"]
        combatants.mage = { hp = 9, fireball = 1, casts_as_level = 2 }
        combatants.guard = { hp = 3, shield = true, attacks = 0 }
        fight = { red = { mage = 1 }, blue = { guard = 1 }, limit = 1 }
        measure = { dead = "chance(guard.fate == 'dead')", shield = "chance(guard.shield)" }"#;
    let results = Project::new()
        .with("rules/core.toml", RELEASED_CORE)
        .with("spells.toml", analysis)
        .results_of("spells.toml", &["--engine", "exact"]);
    // Half of 2d6 is 3 or more in 26 ways.
    results.assert(&["dead"], 26.0 / 36.0);
    results.assert(&["shield"], 0.0);
}
