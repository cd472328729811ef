//! What becomes of earlier output, and of a user's own files, when a run goes well or badly.

use std::{
    fs,
    io::pipe,
    time::{Duration, SystemTime},
};

use crate::support::{Outcome, Project};

const FIRST: &str = "[measure]\nfirst = 'mean(d6)'";
const SECOND: &str = "[measure]\nsecond = 'distribution(d1000)'";
const RUN: &[&str] = &["run", "--no-charts", "--trials", "1000"];

fn after_a_run() -> Project {
    let project = Project::new().with("analyses/a.toml", FIRST);
    project.oddsmith(RUN).succeeded();
    project
}

#[test]
fn unchanged_files_are_not_touched() {
    let project = after_a_run();
    let long_ago = SystemTime::UNIX_EPOCH + Duration::from_secs(1_000_000_000);
    let paths: Vec<_> = project.files("output").keys().map(|name| project.path(&format!("output/{name}"))).collect();
    paths.iter().for_each(|path| fs::File::options().append(true).open(path).unwrap().set_modified(long_ago).unwrap());
    project.oddsmith(RUN).succeeded().says("up to date");
    paths.iter().for_each(|path| assert_eq!(fs::metadata(path).unwrap().modified().unwrap(), long_ago, "{path:?}"));
}

#[test]
fn output_names_no_folder_of_this_machine() {
    let project = Project::new().with("analyses/a.toml", FIRST);
    let (analyses, out) = (project.path("analyses"), project.path("absolute"));
    project.oddsmith(&["run", analyses.to_str().unwrap(), "--out", out.to_str().unwrap()]).succeeded();
    let elsewhere = Project::new().with("analyses/a.toml", FIRST);
    elsewhere.oddsmith(&["run"]).succeeded();
    assert!(project.files("absolute") == elsewhere.files("output"));
}

#[test]
fn only_its_own_stale_files_are_removed() {
    let project = after_a_run().with("output/a/mine.csv", "mine").with("output/a/first.md", "now mine");
    project.write("analyses/a.toml", SECOND);
    project.oddsmith(RUN).succeeded();
    assert!(!project.path("output/a/first.csv").exists());
    assert_eq!([project.read("output/a/mine.csv"), project.read("output/a/first.md")], ["mine", "now mine"]);
}

#[test]
fn a_run_without_charts_keeps_pictures_for_as_long_as_they_are_true() {
    let project = Project::new().with("analyses/a.toml", FIRST);
    project.oddsmith(&["run", "--trials", "1000"]).succeeded();
    let before = project.files("output");
    project.oddsmith(RUN).succeeded().says("up to date");
    assert!(project.files("output") == before && before.contains_key("a/first.png"));

    for edited in [FIRST.replace("d6", "d8"), format!("title = 'New'\n{FIRST}")] {
        project.write("analyses/a.toml", FIRST);
        project.oddsmith(&["run", "--trials", "1000"]).succeeded();
        project.write("analyses/a.toml", edited);
        project.oddsmith(RUN).succeeded().says("Removed 3 pictures");
        assert!(!project.path("output/a/first.png").exists());
    }
}

#[test]
fn a_users_file_is_never_replaced() {
    let project = after_a_run().with("output/a/second.csv", "mine").with("analyses/a.toml", SECOND);
    let before = project.files("output");
    project.oddsmith(RUN).refused().says("second.csv").says("did not write it");
    assert!(project.files("output") == before);

    let site = Project::new().with("analyses/a.toml", FIRST).with("output/index.html", "my home page");
    site.oddsmith(RUN).succeeded().says("no gallery");
    assert_eq!(site.read("output/index.html"), "my home page");
}

#[test]
fn the_output_of_a_deleted_analysis_goes_when_its_folder_is_run() {
    let project = after_a_run().with("analyses/b.toml", SECOND).with("other/c.toml", FIRST);
    project.oddsmith(&[RUN, &["analyses", "other"]].concat()).succeeded();
    fs::remove_file(project.path("analyses/b.toml")).unwrap();
    project.oddsmith(&[RUN, &["analyses/a.toml"]].concat()).succeeded();
    assert!(project.read("output/index.html").contains("d1000"), "running one file keeps the others in the gallery");
    project.oddsmith(RUN).succeeded().says("Removed");
    assert!(!project.path("output/b").exists() && project.path("output/c/results.csv").exists());
    assert!(!project.read("output/index.html").contains("d1000"));
}

#[test]
fn one_bad_analysis_stops_no_other_and_keeps_its_earlier_output() {
    let project =
        after_a_run().with("analyses/a.toml", "[measure]\nfirst = 'mean(d6 +)'").with("analyses/b.toml", FIRST);
    let before = project.files("output/a");
    project.oddsmith(RUN).refused().says("1 of 2 analyses could not be run: analyses/a.toml");
    assert!(project.files("output/a") == before && project.path("output/b/results.csv").exists());
}

#[test]
fn analyses_with_one_name_cannot_overwrite_each_other() {
    let project = after_a_run().with("other/a.toml", SECOND).with("third/A.toml", SECOND);
    let before = project.files("output");
    for paths in [&["analyses", "other"][..], &["analyses", "third"], &["other"]] {
        project.oddsmith(&[RUN, paths].concat()).refused().says("analyses/a.toml").says("rename one");
        assert!(project.files("output") == before);
    }
    project.oddsmith(&[RUN, &["analyses", "./analyses/a.toml"]].concat()).succeeded();

    fs::remove_file(project.path("analyses/a.toml")).unwrap();
    project.oddsmith(&[RUN, &["other"]].concat()).succeeded();
}

#[test]
fn no_name_leads_out_of_the_output_folder() {
    let project = after_a_run().with("...toml", FIRST).with("precious.txt", "");
    project.oddsmith(&[RUN, &["...toml"]].concat()).refused().says("rename it");
    assert!(!project.path("results.csv").exists());

    // The fingerprint is that of an empty file.
    let manifest =
        project.read("output/a/.oddsmith") + "<<<<<<< ours\nfile 32d70693 ../../precious.txt\nfile 32d70693 x\n";
    project.write("output/a/.oddsmith", manifest);
    project.write("output/a/x", "");
    project.oddsmith(RUN).succeeded();
    assert!(project.path("precious.txt").exists() && !project.path("output/a/x").exists());
}

#[test]
fn a_folder_that_cannot_be_written_is_found_before_the_slow_work() {
    let project = Project::new().with("analyses/a.toml", FIRST).with("file", "");
    project.oddsmith(&["run", "--trials", "1e15", "--out", "file/inside"]).refused().says("`file` is in the way");
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let project = Project::new().with("analyses/a.toml", SECOND);
    for arguments in [RUN, &["rules"], &["roll", "d100"], &["schema"], &["completions", "bash"], &["--help"]] {
        let (reader, writer) = pipe().unwrap();
        drop(reader);
        let output = project.command(arguments).stdout(writer).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{arguments:?}: {output:?}");
    }
    assert!(project.path("output/a/results.csv").exists());
}

#[test]
fn colour_is_only_for_terminals_that_want_it() {
    let project = Project::new().with("analyses/a.toml", FIRST).with("analyses/b.toml", "[measure]\nm = 'mean(x)'");
    let under = |settings: &[&str]| {
        let mut command = project.command(RUN);
        command.envs(settings.iter().map(|setting| (setting, "1")));
        Outcome::of(command).refused()
    };
    under(&["CLICOLOR_FORCE"]).says("\x1b[");
    under(&["CLICOLOR_FORCE", "NO_COLOR"]).never_says("\x1b");
    under(&[]).never_says("\x1b");
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn links_are_not_followed_out_of_the_output_folder() {
        let project = after_a_run().with("outside/results.csv", "mine").with("analyses/a.toml", SECOND);
        fs::remove_file(project.path("output/a/results.csv")).unwrap();
        symlink("../../outside/results.csv", project.path("output/a/results.csv")).unwrap();
        project.write("analyses/b.toml", FIRST);
        symlink("../outside", project.path("output/b")).unwrap();
        project.oddsmith(RUN).refused().says("2 of 2").says("it is a link");
        assert_eq!(project.files("outside"), [("results.csv".into(), b"mine".into())].into());
    }

    /// Runs with room for only small files. Past that, writing fails or, unless it is `told` to, kills the process.
    fn run_out_of_room(project: &Project, told: bool) -> Outcome {
        project.oddsmith_after(if told { "trap '' XFSZ; ulimit -f 8" } else { "ulimit -c 0; ulimit -f 8" }, RUN)
    }

    #[test]
    fn a_full_disk_leaves_earlier_output_whole() {
        let project = after_a_run().with("analyses/a.toml", SECOND);
        let before = project.files("output");
        run_out_of_room(&project, true).refused().says("cannot write").says("make room");
        assert!(project.files("output") == before);
    }

    #[test]
    fn a_full_disk_leaves_no_empty_folder() {
        let project = Project::new().with("analyses/b.toml", SECOND);
        run_out_of_room(&project, true).refused().says("make room");
        assert!(!project.path("output").exists());
        project.oddsmith_after("trap '' XFSZ; ulimit -f 0", &["new", "ideas/a"]).refused().says("make room");
        assert!(!project.path("ideas").exists());

        let project = after_a_run().with("analyses/b.toml", SECOND);
        run_out_of_room(&project, true).refused().says("make room");
        assert!(!project.path("output/b").exists());
    }

    #[test]
    fn a_kill_while_writing_leaves_earlier_output_whole_and_the_next_run_clears_up() {
        let project = after_a_run().with("analyses/a.toml", SECOND);
        let before = project.files("output");
        assert_eq!(run_out_of_room(&project, false).status, None);
        let after = project.files("output");
        assert!(after.len() > before.len() && before.iter().all(|(name, bytes)| after[name] == *bytes));

        project.oddsmith(RUN).succeeded();
        let fresh = Project::new().with("analyses/a.toml", SECOND);
        fresh.oddsmith(RUN).succeeded();
        assert!(project.files("output") == fresh.files("output"));
    }

    #[test]
    fn users_text_cannot_steer_the_terminal() {
        let analysis = r#"
            title = "Title\u001b]0;x\u0007"
            [vary.case]
            "Label\u001b[2J\u009b2J\r" = {}
            [measure]
            m = "mean(6 // d6)"
        "#;
        let project = Project::new().with("analyses/name\x1b[2J.toml", analysis);
        let harmless = |arguments: &[&str], status| {
            // Without this, every escape sequence is stripped from a pipe anyway.
            let mut command = project.command(arguments);
            command.env("CLICOLOR_FORCE", "1");
            let outcome = Outcome::of(command).with_status(status);
            ["\x1b]", "\x1b[2J", "\x07", "\u{9b}", "\r"].into_iter().fold(outcome, Outcome::never_says)
        };
        harmless(RUN, 0).says("Label").says("Title");
        project.write("analyses/name\x1b[2J.toml", analysis.replace("d6", "d8"));
        harmless(&["check", "--no-charts"], 1).says("Label");
        project.write("analyses/name\x1b[2J.toml", analysis.replace("d6", "(d6 - 1)"));
        harmless(RUN, 2).says("Label");
        harmless(&["roll", "d6 \x1b[2J"], 2);
    }
}
