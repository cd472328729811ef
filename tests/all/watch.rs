//! `oddsmith watch`.

use std::{
    fs,
    io::{BufRead, BufReader, pipe},
    process::Child,
    sync::mpsc::{self, Receiver},
    thread,
    time::Duration,
};

use crate::support::{PATIENCE, Project};

struct Watch {
    child: Child,
    lines: Receiver<String>,
}

impl Watch {
    fn start(project: &Project) -> Self {
        let (reader, writer) = pipe().unwrap();
        let mut command = project.command(&["watch", "--no-charts", "--engine", "exact"]);
        let child = command.stderr(writer.try_clone().unwrap()).stdout(writer).spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || {
            BufReader::new(reader).lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { child, lines }
    }

    /// What it prints in the first round that mentions `text`. A slow save may be seen in more rounds than one.
    #[track_caller]
    fn round_with(&self, text: &str) -> String {
        let mut said = String::new();
        loop {
            let line = self.lines.recv_timeout(PATIENCE).unwrap_or_else(|_| panic!("no {text:?} after {said:?}"));
            match line.starts_with("Watching") {
                true if said.contains(text) => return said,
                true => said.clear(),
                false => said += &line,
            }
        }
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

#[test]
fn reruns_only_what_a_save_affects_and_survives_errors() {
    let project = Project::new()
        .with("analyses/one.toml", "title = 'First'\nrules = ['house']\nmeasure.m = 'mean(d6 + bonus)'")
        .with("analyses/rules/house.toml", "tables.t = '../../data/t.csv'\ndefine.bonus = 't[1].n'")
        .with("data/t.csv", "key,n\n1,10")
        .with("analyses/two.toml", "title = 'Second'\nmeasure.m = 'mean(d8)'");
    let watch = Watch::start(&project);
    assert!(watch.round_with("13.5").contains("Second"));

    project.write("data/t.csv", "key,n\n1,20");
    assert!(!watch.round_with("23.5").contains("Second"));

    project.write("analyses/rules/house.toml", "define.bonus = 'oops'");
    watch.round_with("oops");
    assert!(project.read("output/one/results.csv").contains("23.5"));

    for bonus in [30, 40] {
        project.write("analyses/rules/house.tmp", format!("define.bonus = {bonus}"));
        fs::rename(project.path("analyses/rules/house.tmp"), project.path("analyses/rules/house.toml")).unwrap();
        assert!(!watch.round_with(&format!("{}.5", bonus + 3)).contains("Second"));
    }

    project.write("analyses/three.toml", "title = 'Third'\nmeasure.m = 'mean(d4)'");
    assert!(!watch.round_with("Third").contains("Second"));
    fs::remove_file(project.path("analyses/two.toml")).unwrap();
    watch.round_with("Removed");
    assert!(!project.path("output/two").exists());
}

#[test]
fn notices_a_file_in_a_folder_that_did_not_exist() {
    let project = Project::new().with("analyses/a.toml", "rules = ['mine']\nmeasure.m = 'mean(d6 + bonus)'");
    let watch = Watch::start(&project);
    watch.round_with("error");
    project.write("analyses/rules/mine.toml", "define.bonus = 50");
    watch.round_with("53.5");
}

#[test]
fn a_file_that_is_missing_while_it_is_saved_loses_no_output() {
    let project = Project::new()
        .with("analyses/a.toml", "measure.m = 'mean(d6)'")
        .with("analyses/b.toml", "measure.m = 'mean(d8)'");
    let watch = Watch::start(&project);
    watch.round_with("3.5");
    fs::rename(project.path("analyses/a.toml"), project.path("analyses/a.toml~")).unwrap();
    // This is the slow editor, and not a deadline.
    thread::sleep(Duration::from_millis(300));
    assert!(project.path("output/a/results.csv").exists());
    project.write("analyses/a.toml", "measure.m = 'mean(d20)'");
    assert!(!watch.round_with("10.5").contains("Removed"));
}

#[test]
fn follows_a_folder_that_is_replaced() {
    let project = Project::new()
        .with("analyses/a.toml", "rules = ['mine']\nmeasure.m = 'mean(d6 + bonus)'")
        .with("analyses/rules/mine.toml", "define.bonus = 10");
    let watch = Watch::start(&project);
    watch.round_with("13.5");
    fs::remove_dir_all(project.path("analyses/rules")).unwrap();
    for bonus in [20, 30] {
        project.write("analyses/rules/mine.toml", format!("define.bonus = {bonus}"));
        watch.round_with(&format!("{}.5", bonus + 3));
    }
}
