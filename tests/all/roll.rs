//! `oddsmith roll`.

use std::fs;

use crate::support::{Outcome, Project};

fn roll(arguments: &[&str]) -> Outcome {
    Project::new().oddsmith(&[&["roll"], arguments].concat())
}

/// The words of each row of the tables that `outcome` printed, without their bars.
fn rows(outcome: &Outcome) -> Vec<String> {
    let words = |line: &str| line.trim_end_matches(['█', '▌']).split_whitespace().collect::<Vec<_>>().join(" ");
    outcome.stdout.lines().filter(|line| line.starts_with(' ') && line.contains('%')).map(words).collect()
}

#[test]
fn a_number_gets_its_reading_statistics_and_histogram() {
    let outcome = roll(&["4d6dl1"]).succeeded().says("dropping the lowest").says("Solved exactly").says("████");
    // 15869/1296 on average; 21 of the 1296 rolls are an 18, and 172 a 13.
    let rows = rows(&outcome.says("Mean 12.24, deviation 2.85, range 3 to 18, median 12."));
    assert_eq!((rows.len(), &*rows[10], &*rows[15]), (16, "13 13.27% 48.77% 64.51%", "18 1.62% 1.62% 100.00%"));
}

#[test]
fn a_condition_gets_its_chance() {
    roll(&["2d6 >= 7"]).succeeded().says("Chance 58.33%, or 1 in 1.71.");
    roll(&["5d6 == 30"]).succeeded().says("1 in 7,776");
    roll(&["d6 > 6"]).succeeded().says("never");
}

#[test]
fn words_get_their_chances() {
    let outcome = roll(&["if d4 == 1 then 'rain' else 'sun'"]).succeeded().never_says("Mean");
    let mut rows = rows(&outcome);
    rows.sort();
    assert_eq!(rows, ["rain 25.00%", "sun 75.00%"]);
}

#[test]
fn several_expressions_are_compared() {
    let compared = |flags: &[&str]| rows(&roll(&[&["2d6", "d12"], flags].concat()).succeeded().says("Side by side"));
    assert!(compared(&[]).ends_with(&["11 8.33% 16.67%".into(), "12 2.78% 8.33%".into()]));
    assert!(compared(&[]).contains(&"1 100.00% 100.00%".into()));
    assert!(compared(&["--show", "exactly"]).contains(&"1 - 8.33%".into()));
    assert!(compared(&["--show", "at-most"]).contains(&"7 58.33% 58.33%".into()));
}

#[test]
fn an_expression_may_start_with_a_minus_sign_before_or_after_flags() {
    let expected =
        "expression,outcome,exactly,at_least,at_most,engine\n'-d2,-2,0.5,1,0.5,exact\n'-d2,-1,0.5,0.5,1,exact\n";
    assert_eq!(roll(&["-d2", "--csv"]).succeeded().stdout, expected);
    assert_eq!(roll(&["--csv", "-d2"]).succeeded().stdout, expected);
    roll(&["d4", "-2d6+1", "--seed", "3"]).succeeded().says("range -11 to -1");
}

#[test]
fn a_range_is_not_cut_short_silently() {
    roll(&["d6!"]).succeeded().says("Mean 4.2,").says("range 1 and up").says("or more");
    roll(&["-d6!"]).succeeded().says("range -1 and down");
    roll(&["20d6rr1"]).succeeded().says("range 40 to 120");
    roll(&["d6 / 3"]).succeeded().says("range 0.3333 to 2,");
    roll(&["1000d6"]).succeeded().says("Solved exactly").says("Mean 3500").says("1000 to 6000");
}

#[test]
fn a_wide_distribution_is_grouped_and_loses_nothing() {
    assert_eq!(rows(&roll(&["d%"]).succeeded()).len(), 100);
    let rows = rows(&roll(&["d1000 - 1"]).succeeded());
    assert_eq!((rows.len(), &*rows[1]), (50, "20 to 39 2.00% 98.00% 4.00%"));
}

#[test]
fn outcomes_are_written_and_grouped_as_in_a_table() {
    // 152 numbers are the product of two from 1 to 20.
    for (expression, count) in [("d4/3", 4), ("d20*d20", 152), ("d1000", 50)] {
        let project = Project::new().with("a.toml", format!("measure.m = 'distribution({expression})'"));
        project.results_of("a.toml", &["--engine", "exact"]);
        let table = project.read("output/a/m.md");
        let tabled =
            table.lines().filter(|line| line.ends_with("% |")).map(|line| line.split('|').nth(1).unwrap().trim());
        let rolled = rows(&roll(&[expression]).succeeded());
        let rolled: Vec<_> = rolled.iter().map(|row| row.rsplitn(4, ' ').last().unwrap()).collect();
        assert_eq!((rolled.len(), rolled), (count, tabled.collect()));
    }
}

#[test]
fn it_falls_back_to_simulation_and_says_so() {
    let wide = "d1000000000 * d1000000000";
    roll(&[wide, "--trials", "2000"]).succeeded().says("simulation, from 2,000 trials").says("in the trials");
    roll(&[wide, "--trials", "20", "--csv"]).succeeded().says(",simulated\n");
    roll(&[wide, "--engine", "exact"]).refused().says("limit");
}

#[test]
fn charts_are_png_or_svg() {
    let project = Project::new();
    project.oddsmith(&["roll", "3d6", "4d6dl1", "--chart", "charts/a.PNG"]).succeeded();
    assert!(fs::read(project.path("charts/a.PNG")).unwrap().starts_with(b"\x89PNG"));
    project.oddsmith(&["roll", "d20 > 10", "2d20kh1 > 10", "--chart", "b.svg"]).succeeded();
    assert!(project.read("b.svg").contains("2d20kh1 &gt; 10"));
    project.oddsmith(&["roll", "d6", "--chart", "c.jpg"]).refused().says(".png or .svg");
    project.oddsmith(&["roll", "d6", "d6 > 3", "--chart", "d.png"]).refused().says("cannot share a chart");
    assert_eq!(project.files(".").len(), 2);
}

#[test]
fn slips_get_advice() {
    roll(&["d6r1"]).refused().says("ro1");
    roll(&["2d6", "+", "3"]).refused().says("in quotes");
    roll(&["2d6", "--cvs"]).refused().says("unexpected argument '--cvs'");
}
