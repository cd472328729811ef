//! House rules stack: on every system that they suit, two at a time in either order, and all at once.

use std::collections::BTreeMap;

use crate::support::{Project, repository, toml_files};

/// The house rules that change a fight or a save.
const HOUSE_RULES: [&str; 21] = [
    "alignment-benefits",
    "armour-absorption",
    "armour-survival",
    "bane-weapons",
    "battlefield-miracle",
    "breakage-lose-plus",
    "breakage-tough-magic",
    "delta-weapons",
    "elemental-metal",
    "fumble-initiative",
    "greyhawk-weapons",
    "magic-advantage",
    "magic-flat-bonus",
    "magic-three-dice",
    "morale",
    "mydnd-saves",
    "quality-weapons",
    "shield-sundering",
    "single-save",
    "target-20-saves",
    "weapon-breakage",
];

/// Different answers to one question. Of two, the later holds.
const SAVES: [&str; 3] = ["mydnd-saves", "single-save", "target-20-saves"];

/// Pairs in which the first already holds the second, or takes its place.
const COVERS: [(&str, &str); 5] = [
    ("breakage-lose-plus", "weapon-breakage"),
    ("breakage-tough-magic", "weapon-breakage"),
    ("magic-flat-bonus", "magic-advantage"),
    ("magic-flat-bonus", "magic-three-dice"),
    ("magic-three-dice", "magic-advantage"),
];

const SYSTEMS: [&str; 7] = ["odnd", "mydnd", "target-20", "bx", "chainmail", "adnd", "ascending-ac"];

/// Two rounds that give every house rule something to change. The bystander falls at once, which tests its side's
/// morale and its armour, and it stands in for the classes and weapons that not every system can fight with.
const PROBE: &str = r#"
table = []

[combatants.hero]
level = 3
hp = 4
armour = "chain"
shield = true
weapon_plus = 3
bane = "troll"
bane_plus = 4
elemental = true

[combatants.rival]
level = 3
hp = 8
max_hp = 32
kind = "troll"
alignment = "lawful"
armour = "plate"
quality = "masterful"

[combatants.bystander]
class = "magic_user"
level = 5
hp = 0
alignment = "lawful"
weapon = "mace"
armour = "leather"
armour_plus = 1

[sides.blue]
morale = 10

[fight]
red = { hero = 1 }
blue = { rival = 1, bystander = 1 }
limit = 2

[measure]
fight = "mean(7 * red.wins + 3 * draw + hero.hp - rival.hp + hero.weapon_plus + rival.weapon_plus)"
bystander = "mean(bystander.damage() + bystander.armour_plus / 7 + saves(bystander, 'spells'))"
"#;

/// Gives the systems that have no saves something for armour to save against.
const FLAT_SAVES: &str = "rules = ['core']\ndefine.'save_needed(c, threat)' = 18";

/// Runs the probe under each list of rules, and returns its figures by list.
fn figures<'a>(base: &[&str], lists: Vec<Vec<&'a str>>) -> BTreeMap<Vec<&'a str>, [f64; 2]> {
    let label = |list: &[&str]| format!("with {}", list.join(" "));
    let cases: String = lists.iter().map(|list| format!("'{}' = {{ rules = {list:?} }}\n", label(list))).collect();
    let results = Project::new()
        .with("rules/flat-saves.toml", FLAT_SAVES)
        .with("probe.toml", format!("rules = {base:?}\n{PROBE}\n[vary.house]\n{cases}"))
        .results_of("probe.toml", &["--engine", "exact"]);
    let figures_of = |list: &[&str]| ["fight", "bystander"].map(|measure| results.value(&[&label(list), measure]));
    lists.into_iter().map(|list| (list.clone(), figures_of(&list))).collect()
}

fn same(a: [f64; 2], b: [f64; 2]) -> bool {
    a.iter().zip(b).all(|(a, b)| (a - b).abs() < 1e-10)
}

/// Checks each house rule but those in `left_out`, which are part of the system or cannot apply to it.
fn check_stacking(base: &[&str], left_out: &[&str]) {
    let rules: Vec<_> = HOUSE_RULES.into_iter().filter(|rule| !left_out.contains(rule)).collect();
    let pairs = || rules.iter().flat_map(|&a| rules.iter().map(move |&b| (a, b))).filter(|(a, b)| a != b);
    let singles = rules.iter().map(|&rule| vec![rule]);
    let figures = figures(base, [vec![]].into_iter().chain(singles).chain(pairs().map(|(a, b)| vec![a, b])).collect());
    let under = |list: &[&str]| figures[list];

    for rule in &rules {
        assert!(!same(under(&[rule]), under(&[])), "{rule} does nothing");
    }
    for (a, b) in pairs() {
        if SAVES.contains(&a) && SAVES.contains(&b) {
            assert!(same(under(&[a, b]), under(&[b])), "{b} should replace {a}");
        } else {
            assert!(same(under(&[a, b]), under(&[b, a])), "the order of {a} and {b} matters");
            assert_eq!(same(under(&[a, b]), under(&[a])), COVERS.contains(&(a, b)), "{b} on top of {a}");
        }
    }
}

#[test]
fn house_rules_stack_on_odnd() {
    check_stacking(&["odnd"], &[]);
}

#[test]
fn house_rules_stack_on_mydnd() {
    check_stacking(&["mydnd"], &["magic-advantage", "bane-weapons", "mydnd-saves", "elemental-metal"]);
}

#[test]
fn house_rules_stack_on_target_20() {
    check_stacking(&["target-20"], &["target-20-saves"]);
}

#[test]
fn house_rules_stack_on_bx() {
    check_stacking(&["bx"], &["morale"]);
}

#[test]
fn house_rules_stack_on_chainmail() {
    // A hit kills, 2d6 never shows a 1, and the table already sets weapon against armour.
    let unsuited = [
        "armour-absorption",
        "bane-weapons",
        "greyhawk-weapons",
        "fumble-initiative",
        "weapon-breakage",
        "breakage-lose-plus",
        "breakage-tough-magic",
    ];
    check_stacking(&["chainmail", "flat-saves"], &unsuited);
}

#[test]
fn house_rules_stack_on_adnd() {
    check_stacking(&["adnd", "flat-saves"], &[]);
}

#[test]
fn house_rules_stack_on_ascending_ac() {
    check_stacking(&["ascending-ac", "flat-saves"], &[]);
}

#[test]
fn every_rules_file_loads_with_all_the_others_forwards_and_backwards() {
    let files = toml_files(&repository("analyses/rules"));
    let names = files.iter().map(|file| file.file_stem().unwrap().to_str().unwrap());
    // Arena's files are parts of one system, and each brings Target 20 with it.
    let is_system =
        |name: &&str| SYSTEMS.contains(name) || *name == "chainmail-mass-combat" || name.starts_with("arena");
    let forwards: Vec<_> = names.filter(|name| !is_system(name) && !SAVES.contains(name)).collect();
    let backwards: Vec<_> = forwards.iter().copied().rev().collect();
    for system in SYSTEMS {
        let figures = figures(&[system, "flat-saves"], vec![forwards.clone(), backwards.clone()]);
        assert!(same(figures[&forwards], figures[&backwards]), "{system}");
    }
}
