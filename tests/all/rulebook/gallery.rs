//! The shipped analyses give the figures that their sources state or imply.

use std::fs;

use crate::support::{Project, Results, repository, toml_files};

#[track_caller]
fn solved(name: &str) -> Results {
    Project::new().results_of(repository(&format!("analyses/{name}.toml")), &["--engine", "exact"])
}

/// Asserts a figure that was written down to `decimals` places.
#[track_caller]
fn assert_rounds_to(figure: f64, expected: f64, decimals: i32) {
    assert!((figure - expected).abs() <= 0.5 * 0.1f64.powi(decimals), "{figure} is not {expected}");
}

const ARMOURS: [&str; 8] = [
    "No Armour",
    "Shield Only",
    "Leather/Padded",
    "Leather&Shield",
    "Chainmail",
    "Chainmail&Shield",
    "Plate",
    "Plate&Shield",
];

#[test]
fn both_engines_give_the_forty_hit_chances() {
    let results = Project::new().results_of(repository("analyses/hit-chance.toml"), &[]);
    for (system, ways, out_of) in [
        ("OD&D Sword+0", [12, 10, 9, 8, 7, 6, 4, 2], 20),
        ("Chainmail Sword+0", [21, 15, 15, 10, 15, 10, 6, 3], 36),
        ("OD&D Sword+1", [13, 11, 10, 9, 8, 7, 5, 3], 20),
        ("Chainmail Sword+1", [26, 21, 21, 15, 21, 15, 10, 6], 36),
        ("MyD&D Sword+1", [319, 300, 279, 256, 231, 204, 175, 144], 400),
    ] {
        for (armour, ways) in ARMOURS.into_iter().zip(ways) {
            let key = [armour, system, "hit"];
            assert!(results.row(&key).is_exact && results.row(&key).estimate.is_some());
            results.assert(&key, f64::from(ways) / f64::from(out_of));
        }
    }
}

#[test]
fn eight_hit_chances_differ_from_the_printed_table() {
    let project = Project::new();
    project.results_of(repository("analyses/hit-chance.toml"), &["--engine", "exact"]);
    let differences = project.read("output/hit-chance/hit-chance-differences.csv");
    let cell = |line: &str| line.split(',').take(2).collect::<Vec<_>>().join(" / ");
    assert_eq!(
        differences.lines().skip(1).map(cell).collect::<Vec<_>>(),
        [
            "No Armour / OD&D Sword+1",
            "Leather&Shield / OD&D Sword+0",
            "Chainmail&Shield / Chainmail Sword+0",
            "Chainmail&Shield / Chainmail Sword+1",
            "Plate / Chainmail Sword+0",
            "Plate / Chainmail Sword+1",
            "Plate&Shield / Chainmail Sword+0",
            "Plate&Shield / Chainmail Sword+1",
        ]
    );
}

#[test]
fn three_magic_swords_in_four_are_plus_one() {
    let results = solved("magic-sword-rarity");
    results.assert(&["plus", "Sword +1"], 0.75);
    results.assert(&["plus", "Sword +3"], 0.02);
}

#[test]
fn armour_absorbs_its_share_of_a_d6() {
    let results = solved("armour-absorption");
    for (weapon, means) in [
        ("Ordinary weapon", [2.0833, 1.4167, 0.9722, 0.7292, 0.5833, 0.4861]),
        ("Chivalric weapon", [3.0, 2.5417, 2.1389, 1.7917, 1.5, 1.2639]),
    ] {
        for (armour, mean) in ["padded", "leather", "studded", "chain", "splint", "plate"].into_iter().zip(means) {
            assert_rounds_to(results.value(&[armour, weapon, "damage"]), mean, 4);
        }
    }
}

#[test]
fn amulets_improve_a_score_of_twelve() {
    let results = solved("amulets");
    for (protection, chance) in [("No amulet", 0.4), ("Against poison", 0.6), ("Greater, against blasts", 0.4)] {
        results.assert(&["12", protection, "poison"], chance);
    }
    results.assert(&["12", "Greater, against blasts", "fireball"], 0.0);
}

#[test]
fn a_treatise_teaches_some_of_its_students() {
    let results = solved("martial-arts");
    assert_rounds_to(results.value(&["3", "0", "learns"]), 0.427083, 6);
    assert_rounds_to(results.value(&["4", "0", "learns"]), 0.618056, 6);
    assert_rounds_to(results.value(&["1", "3", "learns"]), 0.618056, 6);
}

#[test]
fn kings_are_rare_and_cousins_common() {
    let titles = solved("aristocratic-titles");
    titles.assert(&["Keeps the 12", "royal"], 1.0 / 36.0);
    titles.assert(&["Gambles", "royal"], 1.0 / 96.0);
    titles.assert(&["Gambles", "title", "World emperor"], 1.0 / 36.0 / 216.0);
    // 56 rolls of 3d6 pass 12. A king then needs 12 exactly (25 rolls) or three sixes.
    titles.assert(&["Gambles, with no empires", "ancient"], 56.0 / 216.0 / 36.0);
    titles.assert(&["Gambles, with no empires", "royal"], 26.0 / 216.0 / 36.0);

    let family = solved("aristocratic-family");
    family.assert(&["0", "is_cousin"], 20.0 / 27.0);
    family.assert(&["0", "close_kin"], 10.0 / 36.0);
    family.assert(&["0", "cousins"], 10.0 / 36.0);
    family.assert(&["1", "equipped"], 1.0 - (21.0f64 / 36.0).powi(2));
}

#[test]
fn a_year_one_level_short_wears_out_a_dozen_items() {
    let results = solved("poverty");
    for (spending, short) in [("9 pounds: one level short", 1.0), ("1 pound: three short", 3.0)] {
        for (measure, mean) in [("repaired", 6.0), ("broken", 4.0), ("lost", 2.0)] {
            results.assert(&[spending, measure], mean * short);
        }
    }
    assert_rounds_to(results.value(&["9 pounds: one level short", "lucky"]), 0.112157, 6);
}

#[test]
fn better_weapons_last_longer() {
    let results = solved("weapon-life");
    for (weapon, life) in [
        ("Bow or crossbow", 120.0),
        ("Cheap sword", 120.0),
        ("Ordinary sword", 160.0),
        ("Well-made sword", 200.0),
        ("Masterful sword", 240.0),
        ("Magic sword", 400.0),
    ] {
        results.assert(&[weapon, "life"], life);
    }

    let magic = solved("magic-weapon-life");
    magic.assert(&["3", "Plain rule", "life"], 400.0);
    magic.assert(&["1", "Loses a plus first", "life"], 640.0);
    magic.assert(&["3", "Loses a plus first", "life"], 1440.0);
    magic.assert(&["1", "Another 1 in 20 a plus", "life"], 400.0);
    magic.assert(&["5", "Another 1 in 20 a plus", "life"], 20f64.powi(6));
}

#[test]
fn miracles_go_by_class_and_level() {
    let results = solved("miracles");
    results.assert(&["10", "cleric", "blessed"], 0.1);
    results.assert(&["10", "cleric", "lasting"], 0.01);
    results.assert(&["5", "fighter", "blessed"], 0.025);
    results.assert(&["5", "fighter", "lasting"], 0.000625);
}

#[test]
fn four_relics_make_a_tenth_level_shrine() {
    let results = solved("shrines");
    for (spell_level, spells) in [("1", 4.0), ("2", 4.0), ("3", 3.0), ("4", 3.0), ("5", 2.0)] {
        results.assert(&["Two minor, a major, a sacred", spell_level, "spells"], spells);
    }
}

#[test]
fn target_20_strays_from_the_matrix_by_known_amounts() {
    let results = solved("target-20-attacks");
    let gains = |class: &str| -> Vec<i32> {
        let gain = |level: u32, ac: u32| {
            let hit = |system| results.value(&[class, &level.to_string(), &ac.to_string(), system, "hit"]);
            (100.0 * (hit("Target 20") - hit("OD&D"))).round() as i32
        };
        (1..=12).flat_map(|level| (2..=9).map(move |ac| gain(level, ac))).collect()
    };
    for (class, least, most) in [("fighter", 0, 20), ("cleric", -10, 5), ("magic_user", -5, 10)] {
        let gains = gains(class);
        assert_eq!((gains.iter().min(), gains.iter().max()), (Some(&least), Some(&most)), "{class}");
    }
    assert_rounds_to(f64::from(gains("fighter").iter().sum::<i32>()) / 96.0, 9.79, 2);
}

#[test]
fn the_silver_standard_enriches_hoards_and_prices_out_armour() {
    let hoards = solved("silver-standard");
    for (kind, book, silver) in [("A land", 2572.5, 8015.0), ("C", 101.0, 2200.0), ("G", 18750.0, 45000.0)] {
        hoards.assert(&[kind, "By the book", "coins"], book);
        hoards.assert(&[kind, "Silver standard", "coins"], silver);
    }
    let wealth = solved("starting-wealth");
    wealth.assert(&["leather", "By the book", "affords"], 1.0);
    wealth.assert(&["leather", "Silver standard", "affords"], 1.0 / 216.0);
}

#[test]
fn each_alignment_gift_has_its_stated_size() {
    let results = solved("alignment-benefits");
    for (gift, unaligned, aligned) in [
        ("Lawful cleric has a spell at level 2", 0.0, 1.0),
        ("Chaotic level 5 fireball does 18 or more", 0.5, 37_052.0 / 46_656.0),
        ("Lawful magic-user avoids a blow", 0.45, 0.5),
        ("Lawful magic-user saves against a spell", 0.3, 0.35),
        ("Lawful fighter resists energy drain", 0.0, 0.45),
        ("Lawful fighter resists a vampire's charm", 0.25, 1.0),
        ("Lawful thief climbs", 0.89, 1.0 - 0.11 * 0.11),
        ("Lawful thief removes a trap", 0.2, 0.36),
        ("Lawful halfling saves against breath", 0.4, 0.45),
        ("Lawful dwarf senses a trap", 2.0 / 6.0, 0.5),
        ("Chaotic fighter wins over a wight", 10.0 / 36.0, 15.0 / 36.0),
        ("Chaotic thief hides", 0.2, 0.3),
        ("Chaotic halfling hits", 0.55, 0.6),
        ("Chaotic dwarf senses gold", 0.0, 1.0 / 6.0),
    ] {
        results.assert(&[gift, "Unaligned", "success"], unaligned);
        results.assert(&[gift, "Aligned", "success"], aligned);
    }
}

#[test]
fn every_headline_meets_the_expectations_that_pin_it() {
    let project = Project::new();
    for analysis in toml_files(&repository("analyses")) {
        project.oddsmith(&["run", analysis.to_str().unwrap(), "--trials", "5000", "--no-charts"]).succeeded();
    }
}

#[test]
fn the_manual_names_every_rules_file_and_analysis() {
    let manual = fs::read_to_string(repository("docs/rules.md")).unwrap();
    for folder in ["analyses", "analyses/rules"] {
        for file in toml_files(&repository(folder)) {
            let link = format!("(../{folder}/{})", file.file_name().unwrap().display());
            assert!(manual.contains(&link), "docs/rules.md has no link {link}");
        }
    }
}

#[test]
fn every_rules_file_says_what_it_is_and_where_it_is_from() {
    for file in toml_files(&repository("analyses/rules")) {
        let rules: toml::Table = fs::read_to_string(&file).unwrap().parse().unwrap();
        for key in ["title", "description", "source"] {
            assert!(rules.contains_key(key), "{} has no {key}", file.display());
        }
    }
}

#[test]
fn every_analysis_has_a_subject_and_every_chart_its_own_headings() {
    for file in toml_files(&repository("analyses")) {
        let analysis: toml::Table = fs::read_to_string(&file).unwrap().parse().unwrap();
        let charts = analysis.get("chart").and_then(toml::Value::as_array);
        let has_headings = |chart: &toml::Value| chart.get("title").and(chart.get("subtitle")).is_some();
        assert!(analysis.contains_key("subject"), "{} has no subject", file.display());
        assert!(
            charts.is_some_and(|all| all.iter().all(has_headings)),
            "{} has a chart that states no finding",
            file.display()
        );
    }
}
