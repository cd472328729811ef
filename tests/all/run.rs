//! `oddsmith run`: its flags, its summary, and which cell a fault is blamed on.

use crate::support::{Outcome, Project, refusal_of, results_of};

const SWEEP: &str = r#"
[vary]
needed = "11..14"
[measure]
hit = "chance(d20 >= needed)"
roll = "distribution(d4)"
"#;

#[test]
fn runs_the_analyses_folder_into_output_by_default() {
    let project = Project::new()
        .with("analyses/one.toml", SWEEP)
        .with("analyses/Two.TOML", "title = 'Second'\n[measure]\nm = 'mean(d6)'")
        .with("analyses/deeper/skipped.toml", "not TOML")
        .with("analyses/.#one.toml", "an editor's lock")
        .with("analyses/notes.txt", "not TOML");
    project.oddsmith(&["run"]).succeeded().says("50").says("3.5").says("Second");
    let files = project.files("output");
    for name in ["index.html", "one/results.csv", "one/hit.png", "one/hit.svg", "one/hit.csv", "Two/results.csv"] {
        assert!(files.contains_key(name), "{name} in {:?}", files.keys());
    }
}

#[test]
fn no_charts_leaves_out_the_pictures() {
    let project = Project::new().with("a.toml", SWEEP);
    project.oddsmith(&["run", "a.toml", "--no-charts", "--out", "far/away"]).succeeded();
    let files = project.files("far/away/a");
    assert!(
        files.contains_key("hit.csv") && !files.keys().any(|name| name.ends_with(".png") || name.ends_with(".svg"))
    );
}

#[test]
fn flags_override_the_files_settings() {
    let analysis = format!("trials = 500\nengine = 'simulate'\nseed = 7\n{SWEEP}");
    let hit = |flags| results_of(&analysis, flags).rows.remove(0);
    let own = hit(&[]);
    assert_eq!((own.trials, own.is_exact), (Some(500), false));
    for spelling in [&["--trials", "20000"], &["--trials", "20,000"], &["--trials", "2e4"]] {
        assert_eq!(hit(spelling).trials, Some(20_000));
    }
    let exact = hit(&["--engine", "exact"]);
    assert_eq!((exact.value, exact.estimate, exact.trials), (Some(0.5), None, None));
    let precise = hit(&["--precision", "0.2%"]);
    assert!(precise.high.unwrap() - precise.low.unwrap() <= 0.004, "{precise:?}");

    let estimates = |flags| results_of(&analysis, flags).rows.iter().map(|row| row.estimate).collect::<Vec<_>>();
    assert_eq!(estimates(&["--seed", "7"]), estimates(&[]));
    assert_ne!(estimates(&["--seed", "8"]), estimates(&[]));
}

#[test]
fn senseless_flags_are_refused() {
    let flags: [&[&str]; 9] = [
        &["--trials", "1.000"],
        &["--trials", "0"],
        &["--trials", "-5"],
        &["--trials", "1,5"],
        &["--trials", "1e30"],
        &["--precision", "2"],
        &["--precision", "NaN"],
        &["--threads", "0"],
        &["--trials", "9", "--precision", "0.1"],
    ];
    for flags in flags {
        assert!(refusal_of(SWEEP, flags).contains(flags[0]), "{flags:?}");
    }
}

#[test]
fn output_is_the_same_on_any_number_of_threads() {
    let project = Project::new().with("a.toml", SWEEP);
    project.oddsmith(&["run", "a.toml", "--threads", "1", "--out", "one"]).succeeded();
    let mut command = project.command(&["run", "a.toml", "--out", "five"]);
    command.env("RAYON_NUM_THREADS", "5");
    Outcome::of(command).succeeded();
    assert!(project.files("one") == project.files("five"));
}

#[test]
fn adding_a_case_changes_no_other_cell() {
    let estimate = |analysis: &str| results_of(analysis, &["--trials", "9000"]).row(&["13", "hit"]).estimate;
    assert_eq!(estimate(SWEEP), estimate(&SWEEP.replace("11..14", "2..20")));
}

#[test]
fn an_outcome_that_no_trial_saw_still_has_an_interval() {
    let results = results_of("[measure]\nsum = 'distribution(12d6)'", &["--trials", "1000"]);
    let row = results.row(&["sum", "72"]);
    assert!(row.agrees_with(6f64.powi(-12), 0.0) && row.is_exact);
    assert_eq!((row.estimate, row.low), (Some(0.0), Some(0.0)));
}

#[test]
fn a_fault_is_blamed_on_the_earliest_cell_that_has_it() {
    let analysis = "[vary]\nn = '1..400'\n[measure]\nm = 'mean(6 // (d6 - 1 + (n < 190)))'";
    for threads in ["1", "4"] {
        let message = refusal_of(analysis, &["--threads", threads, "--trials", "1000"]);
        assert!(message.contains("division by zero") && message.contains("where n = 190"), "{message}");
    }
}

#[test]
fn a_slip_in_the_last_cell_is_found_before_any_dice_are_rolled() {
    let analysis = "[vary]\nx = ['d6', 'd8', 'd6 + typo']\n[measure]\nm = 'mean(x)'";
    assert!(refusal_of(analysis, &["--trials", "1e15"]).contains("typo"));
}

#[test]
fn a_word_that_no_cell_has_is_refused() {
    let analysis = "[vary]\nfoe = { words = ['orc', 'ogre'] }\n[measure]\nm = \"chance(foe == 'ogre')\"";
    results_of(analysis, &[]).assert(&["ogre", "m"], 1.0);
    assert!(refusal_of(&analysis.replace("== 'ogre'", "== 'orge'"), &[]).contains("orge"));
}

#[test]
fn the_summary_names_an_axis_that_changes_nothing() {
    let analysis = r#"
        attributes.level = 1
        combatants.bystander = {}
        define._mentioned = "bystander"
        vary = { attacker.level = [1, 2], bystander.level = [1, 2, 3], die = ["d6", "d8"], single = [0] }
        measure.m = "mean(die + attacker.level + single)"
    "#;
    let project = Project::new().with("a.toml", analysis);
    for engine in ["exact", "simulate"] {
        let outcome = project.oddsmith(&["run", "a.toml", "--no-charts", "--trials", "1000", "--engine", engine]);
        outcome.succeeded().says("change no figure: bystander.level.");
    }
}

#[test]
fn the_summary_lists_the_columns_that_from_did_not_use() {
    let analysis = r#"
        tables.bestiary = "name, level, moral\norc, 1, 8"
        attributes.level = 0
        combatants.attacker.from = "bestiary['orc']"
        measure.level = "mean(attacker.level)"
    "#;
    Project::new().with("a.toml", analysis).oddsmith(&["run", "a.toml", "--no-charts"]).succeeded().says("use: moral.");
}

#[test]
fn a_failed_expectation_is_status_1_and_the_output_is_saved() {
    let analysis = format!("{SWEEP}\n[[expect]]\nmeasure = 'hit'\nat_least = '40%'");
    let project = Project::new().with("analyses/a.toml", analysis);
    project.oddsmith(&["run", "--no-charts"]).with_status(1).says("35");
    assert!(project.path("output/a/results.csv").exists());
    project.oddsmith(&["check", "--no-charts"]).with_status(1).says("An expectation failed").says("up to date");
}

#[test]
fn a_path_that_leads_nowhere_gets_advice() {
    let project = Project::new();
    project.oddsmith(&["run"]).refused().says("oddsmith new");
    project.write("analyses/sword.toml", SWEEP);
    project.oddsmith(&["run", "swrod"]).refused().says("did you mean `analyses/sword.toml`?");
    assert!(!project.path("output").exists());
}

#[test]
fn a_slip_that_several_analyses_share_is_shown_once() {
    let analysis = "rules = ['house']\nmeasure.m = 'mean(bonus)'";
    let project = Project::new()
        .with("analyses/rules/house.toml", "define.bonus = 'd6 +'")
        .with("analyses/a.toml", analysis)
        .with("analyses/b.toml", analysis);
    for command in ["run", "check"] {
        let outcome = project.oddsmith(&[command]).refused().says("analyses/a.toml, analyses/b.toml");
        assert_eq!(outcome.stderr.matches("error:").count(), 1, "{}", outcome.stderr);
    }
}

#[test]
fn a_rules_file_beside_its_analysis_is_not_run() {
    let project = Project::new()
        .with("analyses/house.toml", "define.bonus = 2")
        .with("analyses/a.toml", "rules = ['house.toml']\nmeasure.m = 'mean(d6 + bonus)'");
    project.oddsmith(&["run", "--no-charts"]).succeeded().says("5.5");
    project.oddsmith(&["run", "analyses/house.toml"]).refused().says("measure");
}
