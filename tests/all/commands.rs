//! `oddsmith new`, `explain`, `rules`, `completions` and `schema`.

use crate::support::{Project, repository, toml_files};

#[test]
fn each_starter_runs_in_an_empty_folder() {
    let project = Project::new();
    project.oddsmith(&["new"]).succeeded().says("oddsmith run analyses/my-analysis.toml");
    project.oddsmith(&["new", "duel"]).succeeded();
    project.oddsmith(&["new", "my moods.toml", "--kind", "table"]).succeeded().says("run \"my moods.toml\"");
    // A third-level fighter needs 16 against plate, and 16 of the 36 rolls of 2d6 are 6 to 8.
    project.results_of("analyses/my-analysis.toml", &["--trials", "1000"]).assert(&["plate", "Plain", "hit"], 0.25);
    project.results_of("my moods.toml", &["--trials", "1000"]).assert(&["0", "mood", "uncertain"], 16.0 / 36.0);
    let duel = project.results_of("analyses/duel.toml", &["--trials", "5000"]);
    assert!(duel.value(&["7", "By the book", "fighter_wins"]) > duel.value(&["3", "By the book", "fighter_wins"]));
}

#[test]
fn new_never_overwrites() {
    let project = Project::new().with("analyses/mine.toml", "mine");
    project.oddsmith(&["new", "mine"]).refused().says("already exists");
    assert_eq!(project.files("."), [("analyses/mine.toml".into(), b"mine".into())].into());
}

#[test]
fn new_refuses_names_that_some_system_cannot_hold() {
    let project = Project::new().with("analyses/duel.toml", "mine");
    for name in
        ["con", "aux.v2", "what?", "LPT1.toml", "a:b", "dot.", "space ", "nul/a", "what?/a", "tab\there", "Duel"]
    {
        project.oddsmith(&["new", name]).refused().says("name");
    }
    assert_eq!(project.files(".").len(), 1);
    for name in ["console", "v1.2", "Épée ×2", "./new/../ideas/a", ".drafts/a"] {
        project.oddsmith(&["new", name]).succeeded();
    }
}

const CELLS: &str = r#"
    [vary]
    level = "-1..2"
    bonus = [0, 1]
    [vary.weapon]
    "Sword, long" = { define.die = "d1000" }
    "a=b" = { define.die = "d2000" }
    [measure]
    damage = "mean(die + level + bonus)"
"#;

#[test]
fn explain_picks_a_cell_by_its_labels() {
    let project = Project::new().with("a.toml", CELLS);
    let explain = |cases: &[&str]| {
        let flags = cases.iter().flat_map(|&case| ["--cell", case]);
        project.oddsmith(&["explain", "a.toml"].into_iter().chain(flags).collect::<Vec<_>>())
    };
    explain(&[]).succeeded().says("level = -1, bonus = 0, weapon = Sword, long.").says("d1000").says("\"level=0\"");
    explain(&["a=b", "Level = 2"]).succeeded().says("level = 2, bonus = 0, weapon = a=b.").never_says("d1000");
    explain(&["level=0,bonus=1", "sword, LONG"]).succeeded().says("level = 0, bonus = 1, weapon = Sword, long.");
    explain(&["-1", "weapon=a=b"]).succeeded().says("level = -1, bonus = 0, weapon = a=b.");
    explain(&["1"]).refused().says("both `level` and `bonus`");
    explain(&["level=9"]).refused().says("`level` has: -1, 0, 1, 2");
    explain(&["level=0", "level=1"]).refused().says("two cases of `level`");
    assert_eq!(project.files(".").len(), 1);
}

#[test]
fn explain_tells_one_story_for_each_seed() {
    let project = Project::new().with("a.toml", CELLS);
    let story = |seed| {
        let said = project.oddsmith(&["explain", "a.toml", "--seed", seed]).succeeded().stdout;
        said.split_once("That was seed").unwrap().0.to_owned()
    };
    assert_eq!(story("1"), story("1"));
    assert_ne!(story("1"), story("2"));
}

#[test]
fn explain_tells_the_story_up_to_a_fault() {
    let project = Project::new().with("a.toml", "define.zero = 'd1000000 // 1000000'\nmeasure.m = 'mean(d6 // zero)'");
    project.oddsmith(&["explain", "a.toml"]).refused().says("ONE TRIAL").says("division by zero");
    project.oddsmith(&["explain", "a.toml", "--rules"]).refused().says("RULES IN FORCE").says("division by zero");
}

#[test]
fn explain_starts_with_the_story_and_gives_the_rules_on_request() {
    let project = Project::new();
    project.oddsmith(&["new", "duel"]).succeeded();
    let story = project.oddsmith(&["explain", "analyses/duel.toml"]).succeeded().says("add --rules").stdout;
    assert!(story.lines().take(20).any(|line| line == "Round 1") && !story.contains("core.toml"), "{story}");
    let both = project.oddsmith(&["explain", "analyses/duel.toml", "--rules"]).succeeded().stdout;
    assert!(both.split_once("THE RULES IN FORCE").unwrap().1.contains("core.toml:") && both.contains("Round 1"));
}

#[test]
fn rules_lists_every_built_in() {
    let listed = Project::new().oddsmith(&["rules"]).succeeded().says("OD&D").stdout;
    for path in toml_files(&repository("analyses/rules")) {
        assert!(listed.contains(&format!("\n  {} ", path.file_stem().unwrap().display())), "{path:?}");
    }
    Project::new().oddsmith(&["rules", "chainmial"]).refused().says("did you mean `chainmail`?");
}

#[test]
fn printed_rules_can_be_saved_and_edited() {
    let project = Project::new().with("a.toml", "rules = ['odnd']\nmeasure.hit = 'chance(hit)'");
    let text = project.oddsmith(&["rules", "odnd"]).succeeded().says("# From `core`").says("weapon_plus").stdout;
    project.write("rules/odnd.toml", &text);
    project.results_of("a.toml", &["--engine", "exact"]).assert(&["hit"], 0.55);
    project.write("rules/odnd.toml", text.replace("\nneeded = \"", "\nneeded = \"2 + "));
    project.results_of("a.toml", &["--engine", "exact"]).assert(&["hit"], 0.45);
}

#[test]
fn completions_know_the_commands_and_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        Project::new().oddsmith(&["completions", shell]).succeeded().says("watch").says("no-charts");
    }
}

#[test]
fn the_schema_is_json_that_knows_the_sections() {
    let schema: serde_json::Value = Project::new().oddsmith(&["schema"]).succeeded().stdout.parse().unwrap();
    for section in ["measure", "vary", "fight", "chart"] {
        assert!(schema["properties"].get(section).is_some(), "{section}");
    }
}

#[test]
fn the_schema_can_be_saved_without_a_shell() {
    let project = Project::new().with("a.toml", "mine");
    project.oddsmith(&["schema", "--out", "schema.json"]).succeeded();
    assert_eq!(project.read("schema.json"), project.oddsmith(&["schema"]).stdout);
    project.oddsmith(&["schema", "--out", "a.toml"]).refused();
    assert_eq!(project.read("a.toml"), "mine");
}
