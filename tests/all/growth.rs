//! Large jobs that are within the limits give right answers, and long ones say how long they will take.

use std::{
    io::{BufRead, BufReader},
    process::Stdio,
    sync::mpsc,
    thread,
    time::Duration,
};

use crate::support::{Project, Results};

const ROWS: i64 = 3_000;

fn value(row: i64) -> i64 {
    row * row % 101
}

/// Row `n` answers to `n` under `roll`, and to the three numbers from `3 × n` under `wide`.
fn long_table() -> String {
    let row = |n: i64| {
        let (wide, dice) = (format!("{}-{}", 3 * n, 3 * n + 2), format!("{}d4+{}", n % 3 + 1, value(n)));
        let patchy = if n == ROWS { String::new() } else { value(n).to_string() };
        format!("{n},{wide},Item {n},{},{dice},{patchy},1/2\n", value(n))
    };
    "roll,wide,name,value,dice,patchy,half\n".to_owned() + &(1..=ROWS).map(row).collect::<String>()
}

#[test]
fn cells_that_reach_different_parts_of_a_long_table() {
    let analysis = "
        tables.t = 't.csv'
        vary = { size = [300, 1000], skip = [0, 1, 1999] }
        define.row = 'skip + d(size)'
        [measure]
        plain = 'mean(t[row].value)'
        wide = 'mean(t[wide: 3 * skip + 2 + d(3 * size)].value)'
        named = 'mean(t[name: t[row].name].value)'
        dice = 'mean(t[row].dice)'
        patchy = 'mean(t[row].patchy)'
        half = 'mean(t[row].half)'
    ";
    let project = Project::new().with("a.toml", analysis).with("t.csv", long_table());
    let results = project.results_of("a.toml", &["--trials", "5000"]);
    for (size, skip) in [300, 1000].into_iter().flat_map(|size| [0, 1, 1999].map(|skip| (size, skip))) {
        let mean = |of: fn(i64) -> f64| (skip + 1..=skip + size).map(of).sum::<f64>() / size as f64;
        let check = |measure, expected| results.assert(&[&size.to_string(), &skip.to_string(), measure], expected);
        ["plain", "wide", "named", "patchy"].into_iter().for_each(|it| check(it, mean(|n| value(n) as f64)));
        check("dice", mean(|n| 2.5 * (n % 3 + 1) as f64 + value(n) as f64));
        check("half", 0.5);
    }
}

#[test]
fn a_gap_in_a_long_table_stops_only_the_cell_that_reaches_it() {
    for (column, last, message) in [("value", 2001, "no row for 3001"), ("patchy", 2000, "an empty cell")] {
        let analysis = format!("tables.t = 't.csv'\nvary.n = [0, {last}]\nmeasure.m = 'mean(t[n + d1000].{column})'");
        let project = Project::new().with("a.toml", analysis).with("t.csv", long_table());
        project.oddsmith(&["run", "a.toml"]).refused().says(message).says(&format!("n = {last}"));
    }
}

#[test]
fn rolls_of_very_many_dice_have_fewer_trials_unless_told() {
    let project = Project::new();
    // That is the mean, and the sum is all but symmetric.
    let rolled = project.oddsmith(&["roll", "10000d1000000! >= 5000010000"]).succeeded().says("from 3,000 trials");
    let percent = rolled.stdout.split_once("Chance ").and_then(|(_, rest)| rest.split_once('%')).unwrap().0;
    assert!((percent.parse::<f64>().unwrap() - 50.0).abs() < 4.5, "{percent}");
    project.oddsmith(&["roll", "10000d1000000!", "--trials", "64"]).succeeded().says("from 64 trials");
    project.oddsmith(&["roll", "3d6", "--engine", "simulate"]).succeeded().says("from 1,000,000 trials");
}

#[test]
fn no_more_than_a_hundred_charts_are_drawn_unasked() {
    let measures: String = (0..103).map(|n| format!("measure.m{n} = 'mean(x + {n})'\n")).collect();
    let project = Project::new().with("a.toml", format!("engine = 'exact'\nvary.x = [1, 2]\n{measures}"));
    project.oddsmith(&["run", "a.toml"]).succeeded().says("For any of the other 3, add a [[chart]]");
    assert!(project.path("output/a/m99.svg").exists() && !project.path("output/a/m100.svg").exists());
    Results::parse(&project.read("output/a/results.csv")).assert(&["2", "m102"], 104.0);
}

#[test]
fn a_log_is_told_how_long_is_left() {
    let analysis = "engine = 'simulate'\nvary.n = [1, 1000]\nmeasure.m = 'chance(d1000 <= n)'\n";
    let project = Project::new().with("a.toml", analysis);
    let jobs: [(&[&str], _); 2] = [
        (&["check", "a.toml", "--trials", "1e15"], "a: running, 0% done, about "),
        (&["roll", "d1000!>=2", "--engine", "simulate", "--trials", "1e12"], "d1000!>=2: running, 0% done, about "),
    ];
    let started = jobs.map(|(arguments, expected)| {
        (project.command(arguments).args(["--threads", "1"]).stderr(Stdio::piped()).spawn().unwrap(), expected)
    });
    let lines = started.map(|(mut process, expected)| {
        let (log, (sender, lines)) = (BufReader::new(process.stderr.take().unwrap()), mpsc::channel());
        thread::spawn(move || sender.send(log.lines().next()));
        let line = lines.recv_timeout(Duration::from_secs(60));
        process.kill().and_then(|()| process.wait()).unwrap();
        (line, expected)
    });
    for (line, expected) in lines {
        let line = line.unwrap().unwrap().unwrap();
        assert!(line.starts_with(expected) && line.ends_with(" left"), "{line}");
    }
}

#[test]
fn the_figures_of_a_simulated_roll_are_of_the_same_trials() {
    let rolled = Project::new().oddsmith(&["roll", "d1000000", "--engine", "simulate", "--trials", "1"]).succeeded();
    let number_after = |word: &str| {
        let rest = rolled.stdout.split_once(word).unwrap().1.trim_start_matches([' ', '≈']);
        rest.chars().take_while(|&c| c.is_ascii_digit() || c == ',').collect::<String>()
    };
    assert!(!number_after("Mean").is_empty() && number_after("Mean") == number_after("median"), "{}", rolled.stdout);
}

#[test]
fn a_huge_reference_or_range_leaves_the_scale_of_chances_alone() {
    for key in ["reference = 20000", "reference = 1e300", "range = [0, 1e9]"] {
        let measures = "measure = { rich = 'chance(d6 * n >= 5)', gold = 'mean(d6 * n * 100)' }";
        let analysis = format!("engine = 'exact'\nvary.n = '1..4'\n{measures}\n[[chart]]\nname = 'c'\n{key}");
        let project = Project::new().with("a.toml", analysis);
        project.oddsmith(&["run", "a.toml"]).succeeded();
        let svg = project.read("output/a/c.svg");
        assert!(svg.len() < 50_000 && !svg.contains("000%"), "{key}");
    }
}
