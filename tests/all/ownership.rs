//! Whose output is whose: shared output folders, moved projects, lost lists and output of format 1.

use std::fs;

use crate::support::{Outcome, Project, repository};

fn analysis(title: &str, die: &str) -> String {
    format!("title = '{title}'\nmeasure.hit = 'chance({die} >= 4)'\n")
}

/// Runs a command line in a folder of the project, quickly.
fn within(project: &Project, folder: &str, line: &str) -> Outcome {
    let mut command = project.command(&line.split(' ').chain(["--engine", "exact"]).collect::<Vec<_>>());
    command.current_dir(project.path(folder));
    Outcome::of(command)
}

fn rename(project: &Project, from: &str, to: &str) {
    fs::create_dir_all(project.path(to).parent().unwrap()).unwrap();
    fs::rename(project.path(from), project.path(to)).unwrap();
}

fn remove(project: &Project, path: &str) {
    fs::remove_file(project.path(path)).unwrap();
}

fn two_projects() -> Project {
    Project::new()
        .with("a/analyses/duel.toml", analysis("First duel", "d6"))
        .with("a/analyses/hoard.toml", analysis("Hoard", "d10"))
        .with("b/analyses/duel.toml", analysis("Second duel", "d8"))
        .with("b/analyses/trap.toml", analysis("Trap", "d12"))
}

#[test]
fn projects_that_share_an_output_folder_keep_each_others_output() {
    let layouts = [
        ["a", "b", "--out ../site"],
        ["a/analyses", "b/analyses", ". --out ../../site"],
        ["a", "b", "--out ../far/away/site"],
    ];
    for [first, second, arguments] in layouts {
        let (project, site) = (two_projects(), arguments.rsplit("../").next().unwrap());
        let [run, check] = ["run", "check"].map(|command| format!("{command} {arguments}"));
        within(&project, first, &run).succeeded();
        let duel = project.files(&format!("{site}/duel"));
        within(&project, second, &check).with_status(1).says("has the same name as").says("only then");
        within(&project, second, &run).refused().says("a/analyses/duel.toml").never_says("Removed");
        assert!(project.files(&format!("{site}/duel")) == duel);

        rename(&project, "b/analyses/duel.toml", "b/analyses/joust.toml");
        within(&project, second, &run).succeeded();
        remove(&project, "a/analyses/hoard.toml");
        within(&project, second, &check).succeeded();
        within(&project, second, &run).succeeded().never_says("Removed");
        within(&project, first, &check).with_status(1).says("Left over");
        within(&project, first, &run).succeeded().says("Removed");
        let gallery = project.read(&format!("{site}/index.html"));
        assert!(["First duel", "Second duel", "Trap"].iter().all(|title| gallery.contains(title)));
        assert!(!gallery.contains("Hoard"));
        within(&project, second, &check).succeeded();
    }
}

#[test]
fn a_namesake_is_refused_even_with_the_same_text_or_other_capitals() {
    for name in ["duel", "Duel"] {
        let project = two_projects().with(&format!("c/analyses/{name}.toml"), analysis("First duel", "d6"));
        within(&project, "a", "run --out ../site").succeeded();
        let before = project.files("site");
        within(&project, "c", "run --out ../site").refused().says("same name");
        assert!(project.files("site") == before);
    }
}

#[test]
fn the_output_of_a_project_that_is_out_of_sight_is_kept_until_it_returns() {
    let project = two_projects();
    within(&project, "a", "run --out ../site").succeeded();
    rename(&project, "a", "archive/renamed");
    within(&project, "b", "run --out ../site").refused().says("delete `../site/duel`").never_says("Removed");
    within(&project, ".", "run b/analyses --out site").refused();
    assert!(project.read("site/duel/index.html").contains("First duel") && project.path("site/hoard").exists());

    within(&project, "archive/renamed", "run --out ../../site").succeeded().says("up to date");
    remove(&project, "archive/renamed/analyses/hoard.toml");
    within(&project, "archive/renamed", "run --out ../../site").succeeded().says("Removed");

    rename(&project, "archive", "attic");
    fs::remove_dir_all(project.path("site/duel")).unwrap();
    within(&project, "b", "run --out ../site").succeeded();
}

#[test]
fn a_project_that_moves_with_its_output_still_owns_it() {
    for (analyses, out) in [("analyses", "output"), ("odds/combat", "docs/odds"), (".", "output")] {
        let project = Project::new()
            .with(&format!("old/{analyses}/duel.toml"), analysis("Duel", "d6"))
            .with(&format!("old/{analyses}/hoard.toml"), analysis("Hoard", "d8"));
        let [run, check] = ["run", "check"].map(|command| format!("{command} {analyses} --out {out}"));
        within(&project, "old", &run).succeeded();
        // The original stays, as it does after cloning.
        let original = project.files("old");
        original.iter().for_each(|(name, bytes)| project.write(&format!("deep/er/new/{name}"), bytes));
        within(&project, "deep/er/new", &check).succeeded();
        within(&project, "deep/er/new", &run).succeeded();
        assert!(project.files("deep/er/new") == original);

        project.write(&format!("deep/er/new/{analyses}/duel.toml"), analysis("Duel", "d20"));
        remove(&project, &format!("deep/er/new/{analyses}/hoard.toml"));
        within(&project, "deep/er/new", &run).succeeded().says("85").says("Removed");
        assert!(project.files("old") == original);
    }
}

#[test]
fn output_is_the_same_from_any_folder_and_names_none_of_the_machines() {
    let project = Project::new()
        .with("home/secret/analyses/duel.toml", "rules = ['house']\nmeasure.hit = 'chance(d6 >= needed)'")
        .with("home/secret/analyses/rules/house.toml", "define.needed = 4");
    within(&project, "home/secret", "run --out ../../www/one").succeeded();
    within(&project, "home/secret/analyses", "run duel.toml --out ../../../www/two").succeeded();
    within(&project, "home/secret/analyses/rules", "run .. --out ../../../../www/three").succeeded();
    let files = project.files("www/one");
    assert!(files == project.files("www/two") && files == project.files("www/three"));
    assert!(files.values().all(|bytes| !String::from_utf8_lossy(bytes).contains("secret")));
}

#[test]
fn a_deleted_analysis_is_noticed_whichever_folder_its_output_was_made_from() {
    let project = two_projects();
    within(&project, "a/analyses", "run . --out ../output").succeeded();
    remove(&project, "a/analyses/hoard.toml");
    within(&project, "a", "check").with_status(1).says("Left over");
    within(&project, "a", "run").succeeded().says("Removed");
    assert!(!project.path("a/output/hoard").exists());
}

#[cfg(unix)]
#[test]
fn links_to_the_analyses_or_to_the_output_make_no_difference() {
    use std::os::unix::fs::symlink;
    let project = two_projects().with("p/notes.txt", "");
    symlink(project.path("a/analyses"), project.path("p/analyses")).unwrap();
    within(&project, "p", "run").succeeded();
    rename(&project, "p", "moved/p");
    remove(&project, "a/analyses/hoard.toml");
    within(&project, "moved/p", "check").with_status(1).says("Left over");
    within(&project, "moved/p", "run").succeeded().says("Removed");

    fs::create_dir(project.path("site")).unwrap();
    ["a", "b"].iter().for_each(|name| symlink("../site", project.path(&format!("{name}/output"))).unwrap());
    within(&project, "b", "run").succeeded();
    within(&project, "a", "run").refused().says("same name");
    assert!(project.path("site/trap").exists());
}

#[test]
fn a_copy_of_an_output_folder_is_the_users() {
    let project = two_projects();
    within(&project, "a", "run").succeeded();
    let hoard = project.files("a/output/hoard");
    hoard.iter().for_each(|(name, bytes)| project.write(&format!("a/output/old-hoard/{name}"), bytes));
    remove(&project, "a/analyses/hoard.toml");
    within(&project, "a", "run").succeeded().says("Removed");
    assert!(project.files("a/output/old-hoard") == hoard);
}

#[test]
fn a_stale_gallery_that_has_lost_its_list_fails_the_check() {
    let project = two_projects();
    within(&project, "a", "run").succeeded();
    remove(&project, "a/output/.oddsmith");
    within(&project, "a", "check").succeeded();
    project.write("a/analyses/duel.toml", analysis("New title", "d20"));
    within(&project, "a", "run").succeeded().says("Move or delete output");
    within(&project, "a", "check").with_status(1).says("wrote: index.html").says("move or delete");
    within(&project, "a", "check --no-charts").with_status(1);
    remove(&project, "a/output/index.html");
    within(&project, "a", "run").succeeded();
    within(&project, "a", "check").succeeded();

    let site = two_projects().with("a/output/index.html", "my home page");
    within(&site, "a", "run").succeeded();
    within(&site, "a", "check").succeeded();
}

#[test]
fn the_advice_for_a_lost_list_works() {
    for flags in ["", " --no-charts"] {
        let (project, [run, check]) = (two_projects(), ["run", "check"].map(|command| format!("{command}{flags}")));
        within(&project, "a", &run).succeeded();
        remove(&project, "a/output/duel/.oddsmith");
        project.write("a/analyses/duel.toml", analysis("First duel", "d8"));
        within(&project, "a", &run).refused().says("delete `output/duel`").says("also in the way");
        let said = within(&project, "a", &check).with_status(1).says("move or delete").never_says("renews it").stdout;
        let in_the_way = said.lines().find_map(|line| line.split_once("oddsmith wrote: ")).unwrap().1;
        in_the_way.split(", ").for_each(|name| remove(&project, &format!("a/output/duel/{name}")));
        within(&project, "a", &run).succeeded();
        within(&project, "a", &check).succeeded();
    }
}

/// A project in `a`, whose output was written by the first release with `--no-charts --engine exact`.
fn released() -> Project {
    let project = Project::new();
    for (name, bytes) in project.files(repository("tests/released/format-1").to_str().unwrap()) {
        project.write(&format!("a/{name}"), bytes);
    }
    project
}

#[test]
fn output_of_format_1_is_read_replaced_and_removed() {
    let project = released().with("a/analyses/rules/house.toml", "define.needed = 1");
    remove(&project, "a/analyses/hoard.toml");
    within(&project, "a", "check").with_status(1).says("50% → 100%").says("Left over").says("renews it");
    within(&project, "a", "run").succeeded().says("Removed");
    within(&project, "a", "check").succeeded();

    let fresh = Project::new();
    project.files("a/analyses").iter().for_each(|(name, bytes)| fresh.write(&format!("analyses/{name}"), bytes));
    within(&fresh, ".", "run").succeeded();
    assert!(project.files("a/output") == fresh.files("output"));
}

/// The first release wrote the same lists for `--out docs/odds` and `--out ../site` as for `output`.
#[test]
fn output_of_format_1_in_another_place_is_only_its_own_projects() {
    let project = released().with("a/analyses/duel.toml", analysis("Edited", "d8"));
    rename(&project, "a/output", "a/docs/odds");
    remove(&project, "a/analyses/hoard.toml");
    within(&project, "a", "run --out docs/odds").succeeded().says("Removed");

    let project = released().with("b/analyses/duel.toml", analysis("Second duel", "d8"));
    project.write("b/analyses/trap.toml", analysis("Trap", "d12"));
    rename(&project, "a/output", "site");
    within(&project, "b", "run --out ../site").refused().says("same name").never_says("Removed");
    assert!(project.read("site/duel/index.html").contains("First duel") && project.path("site/hoard").exists());
    within(&project, "a", "run --out ../site").succeeded();
    within(&project, "a", "check --out ../site").succeeded();
}
