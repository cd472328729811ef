//! Rules files, axes and cases, and how they combine into cells.

use std::path::Path;

use oddsmith::internals::scenario::{Recorder, Scenario};

use crate::support::{Project, refusal_of, results_of};

const EXACT: &[&str] = &["--engine", "exact"];

/// Each wrapper appends a digit, so the number spells the order of the layers.
fn digit(digit: u8) -> String {
    format!("define.order = \"base * 10 + {digit}\"\n")
}

fn axes_of(vary: &str) -> Vec<String> {
    let analysis = format!("[attributes]\nhp = 1\nac = 1\n[measure]\nx = \"mean(1)\"\n[vary]\n{vary}");
    let scenario = Scenario::from_text("axes.toml", &analysis).unwrap_or_else(|fault| panic!("{fault}"));
    scenario.axes.iter().map(|axis| format!("{}: {}", axis.name, axis.labels.join(" "))).collect()
}

#[test]
fn layers_apply_in_order_with_the_system_first() {
    let analysis = format!(
        "rules = [\"house\", \"elsewhere/other.toml\"]\n{}vary.a.only = {{ rules = [\"late\", \"game\"], {} }}\n\
         vary.b.only = {{ {} }}\nmeasure.order = \"mean(order)\"",
        digit(7),
        digit(8).trim(),
        digit(9).trim(),
    );
    let project = Project::new()
        .with("analysis.toml", analysis)
        .with("rules/root.toml", "define.order = 1")
        .with("rules/parent.toml", format!("system = true\nrules = [\"root\"]\n{}", digit(2)))
        .with("rules/game.toml", format!("system = true\nrules = [\"parent\"]\n{}", digit(3)))
        .with("rules/house.toml", format!("rules = [\"root\"]\n{}", digit(4)))
        .with("elsewhere/other.toml", format!("rules = [\"../rules/./house.toml\"]\n{}", digit(5)))
        .with("rules/late.toml", format!("rules = \"house\"\n{}", digit(6)));
    assert_eq!(project.results_of("analysis.toml", EXACT).value(&["only", "only", "order"]), 123_456_789.0);
}

#[test]
fn a_later_replacement_goes_beneath_earlier_wrappers() {
    let analysis = format!("{}vary.root.new = {{ define.order = 5 }}\nmeasure.order = \"mean(order)\"", digit(1));
    results_of(&analysis, EXACT).assert(&["new", "order"], 51.0);
}

#[test]
fn a_file_beside_the_analysis_beats_the_built_in_one() {
    let project = Project::new().with("a/b.toml", "rules = [\"odnd\"]\nmeasure.x = \"mean(mine)\"");
    project.with("a/rules/odnd.toml", "define.mine = 3").results_of("a/b.toml", EXACT).assert(&["x"], 3.0);
}

#[test]
fn effects_keep_their_place_unless_they_go_before_another() {
    let append = |name: &str, digit: u8, more: &str| {
        format!("effects.{name} = {{ on = \"step\", set.order = \"order * 10 + {digit}\"{more} }}")
    };
    let analysis = [
        "state.order = 0\nrepeat.limit = 1\nmeasure.order = \"mean(order)\"".into(),
        append("a", 1, ""),
        append("b", 2, ""),
        append("c", 3, ", before = \"b\""),
        append("d", 4, ", before = \"b\""),
        append("e", 5, ", before = \"c\""),
        "vary.case.same = {}\nvary.case.off = { effects.b.when = false }".into(),
        format!("vary.case.replaced = {{ {}, {} }}", append("c", 7, ""), append("a", 6, "")),
    ];
    let results = results_of(&analysis.join("\n"), EXACT);
    let orders = ["same", "off", "replaced"].map(|case| results.value(&[case, "order"]));
    assert_eq!(orders, [15_342.0, 1_534.0, 65_742.0]);

    let circle = [analysis[0].clone(), append("a", 1, ", before = \"b\""), append("b", 2, ", before = \"a\"")];
    assert!(refusal_of(&circle.join("\n"), &[]).contains("circle"));
}

#[test]
fn own_keys_beat_from_which_beats_like() {
    let analysis = r#"
        tables.book = "name, a, b, c\norc, 2, 2,\n"
        attributes = { a = 9, b = 9, c = 9, e = 9 }
        combatants.model = { a = 3, b = 3, c = 3 }
        combatants.attacker = { like = "model", from = "book['orc']", a = 1 }
        measure.digits = "mean(attacker.a * 1000 + attacker.b * 100 + attacker.c * 10 + attacker.e)"

        [vary.case]
        plain = {}
        inherited = { model.b = 4, "model.c" = 4 }
        own = { attacker.a = 5, combatants.attacker.b = 5 }
    "#;
    let results = results_of(analysis, EXACT);
    assert_eq!(["plain", "inherited", "own"].map(|case| results.value(&[case, "digits"])), [1_239.0, 1_249.0, 5_539.0]);
}

#[test]
fn an_attribute_that_only_some_cells_declare_is_ignored_in_the_others() {
    let analysis = r#"
        combatants.attacker.luck = 5
        vary.rules.plain = { define.bonus = 0 }
        vary.rules.lucky = { attributes.luck = 1, define.bonus = "attacker.luck" }
        measure.bonus = "mean(bonus)"
    "#;
    let results = results_of(analysis, EXACT);
    assert_eq!(["plain", "lucky"].map(|case| results.value(&[case, "bonus"])), [0.0, 5.0]);
}

#[test]
fn a_word_attribute_takes_a_word_or_else_an_expression() {
    let analysis = r#"
        attributes.weapon = { one_of = ["Sword", "Hand axe", "d6"], default = "sword" }
        define.chosen = "if one_in(4) then 'hand axe' else 'sword'"
        vary.attacker.weapon = ["HAND-AXE", "d6", "chosen", "defender.weapon"]
        measure.axe = "chance(attacker.weapon == 'hand_axe')"
    "#;
    let results = results_of(analysis, EXACT);
    let chances = ["HAND-AXE", "d6", "chosen", "defender.weapon"].map(|case| results.value(&[case, "axe"]));
    assert_eq!(chances, [1.0, 0.0, 0.25, 0.0]);
}

#[test]
fn a_case_changes_sides_their_members_and_the_limit() {
    let analysis = r#"
        side_attributes.morale = 7
        combatants = { orc = {}, ogre = {} }
        define."out(c)" = false
        fight = { red = { orc = 1 }, limit = 1 }
        measure.digits = "mean(blue.size * 100 + blue.morale * 10 + rounds)"

        [vary.matchup]
        orcs = { fight.blue = { orc = 2, ogre = 1 }, blue.morale = 6 }
        ogre = { fight.blue = { ogre = 1 }, fight.limit = 2 }
    "#;
    let results = results_of(analysis, EXACT);
    assert_eq!(["orcs", "ogre"].map(|case| results.value(&[case, "digits"])), [361.0, 172.0]);
}

#[test]
fn axes_keep_the_order_and_the_labels_of_the_file() {
    assert_eq!(axes_of("_a = \"-1..1\"\n_b = \"3..1\""), ["_a: -1 0 1", "_b: 3 2 1"]);
    assert_eq!(axes_of("_a = \"0..25 by 10\"\n_b = \"-0.5..0.1 by 0.25\""), ["_a: 0 10 20", "_b: -0.5 -0.25 0"]);
    assert_eq!(axes_of("\"_f()\" = [+1, 0.50, true, \"d6\", \"7..8\"]"), ["_f: +1 0.50 true d6 7 8"]);
    let dotted = "attacker.hp = [1]\n_w = { words = [\"b\", \"a\"] }\nattacker.ac = \"1..2\"";
    assert_eq!(axes_of(dotted), ["attacker.hp: 1", "_w: b a", "attacker.ac: 1 2"]);
    assert_eq!(axes_of("[vary.z.one]\n[vary.y]\nonly = {}\n[vary.z]\ntwo = {}"), ["z: one two", "y: only"]);
}

#[test]
fn an_analysis_reads_the_same_however_it_was_saved() {
    let analysis = "[tables]\nt = \"\"\"\nk, v\n1-2, 5\n\"\"\"\n[measure]\nx = \"mean(t[d2].v)\"\n";
    let utf16 = format!("\u{feff}{analysis}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    let texts = [format!("\u{feff}{analysis}"), analysis.replace('\n', "\r\n"), analysis.replace('\n', "\r")];
    for bytes in texts.into_iter().map(String::into_bytes).chain([utf16]) {
        Project::new().with("a.toml", bytes).results_of("a.toml", EXACT).assert(&["x"], 5.0);
    }
}

#[test]
fn a_failed_load_still_tells_which_paths_it_tried() {
    let files = vec![("a/b.toml", "rules = [\"core\"]\ntables.t = \"t.csv\"\nmeasure.x = \"mean(1)\"")];
    let recorder = Recorder::new(&files);
    assert!(Scenario::load(Path::new("a/b.toml"), &recorder).is_err());
    let paths = recorder.into_paths();
    assert!(
        ["a/b.toml", "a/rules/core.toml", "a/t.csv"].iter().all(|path| paths.contains(Path::new(path))),
        "{paths:?}"
    );
}

#[test]
fn long_chains_and_huge_ranges_are_refused() {
    let likes: String = (0..300).map(|n| format!("combatants.c{n}.like = \"c{}\"\n", n + 1)).collect();
    assert!(
        refusal_of(&format!("{likes}combatants.c300 = {{}}\nmeasure.x = \"mean(c0 == c0)\""), &[])
            .contains("limit of 200")
    );

    let range = "vary.n = \"-9000000000000000000..9000000000000000000\"\nmeasure.x = \"mean(n)\"";
    assert!(refusal_of(range, &[]).contains("limit of 100000"));

    let project = Project::new().with("a.toml", "rules = [\"r0\"]\nmeasure.x = \"mean(1)\"");
    (0..300).for_each(|n| project.write(&format!("rules/r{n}.toml"), format!("rules = [\"r{}\"]", n + 1)));
    project.oddsmith(&["run", "a.toml"]).refused().says("limit of 200");
}

#[test]
fn a_file_listed_again_after_its_rival_is_refused() {
    let project = Project::new()
        .with("rules/part.toml", "define.x = 1")
        .with("rules/whole.toml", "system = true\nrules = [\"part\"]")
        .with("rules/rival.toml", "define.x = 2")
        .with("rules/variant.toml", "rules = [\"part\"]\ndefine.x = 3");
    let list = |rules: &[&str]| project.write("a.toml", format!("rules = {rules:?}\nmeasure.x = \"mean(x)\""));
    list(&["whole", "rival", "part"]);
    project.oddsmith(&["run", "a.toml", "--no-charts"]).refused().says("leave out `rival`").says("leave out `part`");
    let allowed: [(&[&str], f64); 4] = [
        (&["whole", "part"], 1.0),
        (&["whole", "rival"], 2.0),
        (&["whole", "part", "rival"], 2.0),
        (&["whole", "variant", "part"], 3.0),
    ];
    for (rules, x) in allowed {
        list(rules);
        project.results_of("a.toml", &["--engine", "exact"]).assert(&["x"], x);
    }
}
