//! `[controls]` and `--set`.

use std::path::Path;

use oddsmith::{Control, ControlKind, Scenario};

use crate::support::{Project, refusal_of, repository, results_of, toml_files};

/// A hit needs `d20 + bonus + 2 * blessed` to reach 20 less the monster's armour class.
const HIT: &str = r#"
title = "A hit is a toss-up"
description = "Half of all blows land."

[tables]
monsters = """
name, ac, kind
orc, 6, beast
Ogre Mage, 4, beast
shade, 9, undead
"""

[attributes]
blessed = false

[define]
bonus = 3
"die()" = "d20"

[controls]
bonus = { values = "-2..5", label = "The sword's plus" }
attacker.blessed = { values = [true, false], default = false, label = "Blessed?" }
monster = { rows = "monsters", unless = { kind = "undead" }, default = "orc" }

[controls.luck]
"Plain" = {}
"Roll twice" = { define."die()" = "2d20kh1" }

[measure]
hit = "chance(die() + bonus + 2 * attacker.blessed + monsters[monster].ac >= 20)"

[[table]]
title = "One blow in two"

[[chart]]
title = "Exactly even"
subtitle = "With a +3 sword"
alt = "A bar at one half"
caption = "As a coin would"
reference = "50%"
reference_label = "Where it stands"

[[expect]]
equals = "50%"
"#;

fn flags<'a>(set: &[&'a str]) -> Vec<&'a str> {
    set.iter().flat_map(|&pair| ["--set", pair]).chain(["--trials", "2000"]).collect()
}

#[test]
fn each_kind_of_control_moves_the_figure_as_worked_out_by_hand() {
    for (set, chance) in [
        (&[][..], 0.5),
        (&["bonus=3"], 0.5),
        (&["bonus=-2"], 0.25),
        (&[" Bonus = +5.0 "], 0.6),
        (&["the sword's plus=4", "bonus=4"], 0.55),
        (&["attacker.blessed=yes"], 0.6),
        (&["blessed=TRUE"], 0.6),
        (&["monster=ogre-mage"], 0.4),
        (&["luck=roll twice"], 0.75),
        (&["bonus=1", "blessed=on", "monster='Ogre Mage'", "luck=Roll twice"], 1.0 - 0.6 * 0.6),
    ] {
        results_of(HIT, &flags(set)).assert(&["hit"], chance);
    }
}

#[test]
fn a_value_may_be_grouped_or_build_on_the_definition_beneath() {
    let analysis = "define = { gold = 1_000, blow = \"d6\" }\nmeasure.x = \"mean(gold + blow)\"\n[controls]\n\
                    gold = \"0..3000 by 500\"\nblow = { values = [\"base\", \"base + 1\"], default = \"base\" }";
    results_of(analysis, &flags(&["gold=2,000", "blow=base+1"])).assert(&["x"], 2004.5);
}

#[test]
fn a_control_gives_the_bytes_of_the_same_edit_and_a_case_still_comes_after_it() {
    let duel = |level: u8, controls: &str| {
        format!(
            "rules = [\"odnd\"]\nengine = \"simulate\"\n[combatants.hero]\nlevel = {level}\n[combatants.twin]\nlike = \"hero\"\n\
             [fight]\nred = {{ hero = 1 }}\nblue = {{ twin = 2 }}\n[vary.who]\nany = {{}}\nlord = {{ hero.level = 9 }}\n\
             [measure]\nrounds = \"mean(rounds)\"\n{controls}"
        )
    };
    let project =
        Project::new().with("set.toml", duel(2, "[controls]\nhero.level = \"1..5\"")).with("edited.toml", duel(4, ""));
    project.results_of("set.toml", &flags(&["level=4"]));
    project.results_of("edited.toml", &flags(&[]));
    assert_eq!(project.read("output/set/results.csv"), project.read("output/edited/results.csv"));
}

#[test]
fn a_value_is_never_read_as_an_expression() {
    for (set, message) in [
        ("bonus=1 + 1", "it takes numbers from -2 to 5, in steps of 1"),
        ("bonus=d4", "does not offer `d4`"),
        ("bonus=6", "does not offer `6`"),
        ("bonus=0.5", "does not offer `0.5`"),
        ("bonus=1\"\ntitle = \"x", "does not offer"),
        ("blessed=1", "it offers `yes` and `no`"),
        ("monster=shade", "it offers `orc` and `Ogre Mage`"),
        ("monster=ork", "did you mean `orc`?"),
        ("bonsu=1", "did you mean `bonus`?"),
        ("die=d6", "its controls are `bonus`, `attacker.blessed`, `monster` and `luck`"),
        ("bonus", "such as level=5"),
        ("bonus=", "such as level=5"),
    ] {
        let refusal = refusal_of(HIT, &flags(&[set]));
        assert!(refusal.contains(message), "{set}: {refusal}");
    }
    assert!(refusal_of(HIT, &flags(&["bonus=1", "bonus=2"])).contains("set to two values"));
    let plain = refusal_of("vary.n = [1, 2]\nmeasure.x = \"mean(n)\"", &flags(&["n=1"]));
    assert!(plain.contains("that is an axis") && plain.contains("under [controls]"), "{plain}");
}

#[test]
fn changed_output_says_so_and_drops_what_was_written_for_the_defaults() {
    let project = Project::new().with("analyses/a.toml", HIT);
    project.oddsmith(&["run", "--trials", "2000"]).succeeded().says("Expectations met: 1 of 1");
    let original = project.files("output");

    let changed = flags(&["bonus=5", "blessed=yes", "monster=orc"]);
    let notice = "The sword's plus: 5 (was 3). Blessed? yes (was no).";
    project.oddsmith(&[&["run"], &changed[..]].concat()).succeeded().says(notice).says("were not checked");
    assert_eq!(project.read("output/a/results.set.csv"), "control,value,default\nbonus,5,3\nattacker.blessed,yes,no\n");
    assert!(project.read("output/a/index.html").contains(notice));
    for file in ["hit.svg", "hit.narrow.svg", "hit.md", "hit.html", "hit.bbcode"] {
        let text = project.read(&format!("output/a/{file}"));
        assert!(text.contains("plus: 5.") && text.contains("Blessed?"), "{text}");
        assert!(
            ["toss-up", "One blow", "Exactly even", "+3 sword", "one half", "a coin", "it stands"]
                .iter()
                .all(|it| !text.contains(it)),
            "{text}"
        );
    }

    project.oddsmith(&[&["check"], &changed[..]].concat()).succeeded();
    project.oddsmith(&["check", "--trials", "2000"]).with_status(1).says("differ in what --set gave");
    project.oddsmith(&["run", "--trials", "2000", "--set", "bonus=9"]).refused();
    project.oddsmith(&["run", "--trials", "2000", "--set", "bonus=3"]).succeeded().never_says("(was");
    assert!(project.files("output") == original);
}

#[test]
fn a_changed_chart_points_at_nothing() {
    let analysis = "define.n = 1\ncontrols.n = \"1..2\"\nvary.sides = [4, 6]\nmeasure.x = \"mean((n)d(sides))\"\n\
                    chart = [{ highlight = { sides = 6 }, note = [{ at = { sides = 6 }, text = \"Best\" }] }]";
    let project = Project::new().with("a.toml", analysis);
    for (n, is_pointed_at) in [("n=1", true), ("n=2", false)] {
        project.oddsmith(&["run", "a.toml", "--engine=exact", "--set", n]).succeeded();
        let page = project.read("output/a/index.html");
        assert_eq!([page.contains("Highlighted"), project.read("output/a/x.svg").contains("Best")], [is_pointed_at; 2]);
    }
}

#[test]
fn explain_tells_the_story_of_the_changed_rules() {
    let project = Project::new().with("a.toml", HIT);
    project.oddsmith(&["explain", "a.toml", "--rules"]).succeeded().never_says("2d20kh1");
    let changed = project.oddsmith(&["explain", "a.toml", "--rules", "--set", "luck=Roll twice"]);
    changed.succeeded().says("Luck: Roll twice (was Plain).").says("2d20kh1");
}

#[test]
fn a_control_that_changes_nothing_is_named() {
    let analysis = r#"
        attributes = { hp = 1, luck = 0 }
        controls.attacker.hp = { values = "1..9", default = 1 }
        controls.attacker.luck = { values = "0..3", default = 0 }
        controls.rare = { values = "1..9", default = 1 }
        controls.hidden = { values = [1, 2], default = 1 }
        vary.rule = { one.define.hidden = 1, other.define.hidden = 5 }
        measure.x = "mean(d6 + attacker.hp + hidden + (rare == 4))"
    "#;
    let outcome =
        Project::new().with("a.toml", analysis).oddsmith(&["run", "a.toml", "--no-charts", "--trials", "100"]);
    outcome.succeeded().says("Controls that change no figure: attacker.luck, hidden.\n");
}

#[test]
fn the_library_lists_the_controls_as_they_stand() {
    let text = "define.odds = 0.5\ncontrols.odds = \"1..0.1 by 0.25\"\nmeasure.x = \"mean(odds)\"";
    let odds = Scenario::from_text("a.toml", text).unwrap().controls().remove(0);
    assert_eq!((&*odds.label, odds.kind), ("Odds", ControlKind::Number { min: 0.25, max: 1.0, step: 0.25 }));

    let set = [("monster".into(), "ogre mage".into())];
    let controls = Scenario::load_with(Path::new("a.toml"), &vec![("a.toml", HIT)], &set).unwrap().controls();
    let json = serde_json::json!([
        { "name": "bonus", "label": "The sword's plus", "value": "3", "default": "3", "kind": "number", "min": -2.0, "max": 5.0, "step": 1.0 },
        { "name": "attacker.blessed", "label": "Blessed?", "value": "no", "default": "no", "kind": "yes_no" },
        { "name": "monster", "label": "Monster", "value": "Ogre Mage", "default": "orc", "kind": "choice", "options": ["orc", "Ogre Mage"] },
        { "name": "luck", "label": "Luck", "value": "Plain", "default": "Plain", "kind": "choice", "options": ["Plain", "Roll twice"] },
    ]);
    assert_eq!(serde_json::to_value(controls).unwrap(), json);
}

#[test]
fn the_gallery_runs_with_every_control_at_its_first_value_and_at_its_last() {
    let project = Project::new();
    let files =
        toml_files(&repository("analyses")).into_iter().map(|path| (std::fs::read_to_string(&path).unwrap(), path));
    let files: Vec<_> = files.filter(|(text, _)| text.contains("\n[controls")).collect();
    assert!(!files.is_empty());
    for (text, path) in files {
        let ends = |Control { name, kind, .. }| {
            let ends = match kind {
                ControlKind::Number { min, max, .. } => [min, max].map(|end| end.to_string()),
                ControlKind::Choice { options } => [options[0].clone(), options[options.len() - 1].clone()],
                ControlKind::YesNo => ["no", "yes"].map(String::from),
            };
            ends.map(|value| format!("--set={name}={value}"))
        };
        let controls = Vec::from_iter(Scenario::from_text("a.toml", &text).unwrap().controls().into_iter().map(ends));
        for end in 0..2 {
            let mut arguments = vec!["run", path.to_str().unwrap(), "--no-charts", "--trials=200", "--engine=simulate"];
            arguments.extend(controls.iter().map(|ends| ends[end].as_str()));
            project.oddsmith(&arguments).succeeded();
        }
    }
}
