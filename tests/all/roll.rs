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
    assert_eq!(
        (rows.len(), &*rows[10], &*rows[15]),
        (16, "13 43/324 13.27% 48.77% 64.51%", "18 7/432 1.62% 1.62% 100.00%")
    );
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
    assert_eq!(rows, ["rain 1/4 25.00%", "sun 3/4 75.00%"]);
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
        let rolled: Vec<_> =
            rolled.iter().map(|row| row.rsplitn(4, ' ').last().unwrap().trim_end_matches(" 1/4")).collect();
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

#[test]
fn an_axis_gives_a_line_for_each_case() {
    // Two sixes or more: 1/36 of two dice, and 16/216 of three.
    let outcome = roll(&["sixes >= 2", "sixes=(n)d6cs6", "n=2..3"]).succeeded().says("Solved exactly");
    assert!(matches!(&rows(&outcome)[..], [two, three] if two.starts_with("2 2.78%") && three.starts_with("3 7.41%")));
    for axis in ["s=4,6", "s = [4, 6]", "s=4..6 by 2"] {
        let outcome = roll(&["d(s)", axis]).succeeded().says("s=6").says("1 to 4");
        assert!(rows(&outcome).contains(&"4 25.00% 50.00%".into()), "{}", outcome.stdout);
    }
    let words = roll(&["if d4 <= n then 'rain' else 'sun'", "n=1..2"]).succeeded();
    assert!(rows(&words).contains(&"sun 75.00% 50.00%".into()));
}

#[test]
fn two_axes_make_a_grid() {
    let outcome = roll(&["d4 + bonus >= target", "bonus=-1..0", "target=2,4"]).succeeded().says("target=4");
    assert_eq!(rows(&outcome), ["-1 50.00% 0.00%", "0 75.00% 25.00%"]);
}

#[test]
fn each_expression_has_only_the_axes_that_it_reads() {
    let arguments = ["best(n) > 1", "d2 > 1", "best(dice)=(dice)d2kh1", "n=1,2"];
    let csv = roll(&[&arguments[..], &["--csv"]].concat()).succeeded().stdout;
    assert!(csv.starts_with("expression,n,outcome,") && csv.contains("\nbest(n) > 1,2,true,0.75,"), "{csv}");
    assert_eq!(csv.matches("\nd2 > 1,,").count(), 2);
    let project = Project::new();
    project.oddsmith(&[&["roll"], &arguments[..], &["--chart", "a.svg"]].concat()).succeeded();
    assert!(project.read("a.svg").contains("d2 &gt; 1"));
    let compared = roll(&["(n)d2 > 1", "(n)d2", "n=1..2"]).succeeded().says("mean((n)d2)");
    assert!(rows(&compared).ends_with(&["1 50.00% 1.5".into(), "2 100.00% 3".into()]));
}

#[test]
fn a_name_is_one_roll_and_can_have_a_condition() {
    roll(&["r given r >= 5", "r=d6"]).succeeded().says("given that r is at least 5").says("Mean 5.5").says("5 to 6");
    roll(&["r == 6 given r >= 5", "r=d6"]).succeeded().says("Chance 50.00%");
    roll(&["r given r > 6", "r=d6"]).succeeded().says("never holds");
    roll(&["r > 1 given r > n", "r=d6", "n=5..6"]).succeeded().says("100.00%").says("empty");
    roll(&["r given r > n", "r=d6", "n=6..7"]).succeeded().says("empty");
    roll(&["d6 given d6 >= 5"]).refused().says("`roll given roll >= 5`").says("further arguments");
}

#[test]
fn a_summary_gives_each_roll_one_line() {
    let outcome = roll(&["2d6", "d12", "d6 > 3", "--summary"]).succeeded().never_says("█").says("2 to 12");
    assert!(matches!(&rows(&outcome)[..], [only] if only.starts_with("d6 > 3 50.00%")));
    assert!(rows(&roll(&["(n)d6", "n=1..3", "--summary"]).succeeded().says("3 to 18")).is_empty());
}

#[test]
fn slips_in_names_get_advice() {
    roll(&["x = 6"]).refused().says("`==`");
    roll(&["d6", "n=1..3"]).refused().says("no expression reads it");
    roll(&["(dice)d6", "dise=3"]).refused().says("did you mean `dice`?");
    roll(&["(n)d6", "n=1", "n=2"]).refused().says("`n=2,4,8`");
    roll(&["(n)d6", "n=1-10"]).refused().says("`n=1..10`");
    roll(&["(n)d6", "n="]).refused().says("empty");
    roll(&["(n)d6", "n=1..1000000"]).refused().says("limit");
    roll(&["6 // n", "n=0..1"]).refused().says("n = 0");
    roll(&["a", "a=b", "b=a"]).refused();
}

#[test]
fn questions_about_a_pool_are_read_back() {
    let outcome = roll(&["count(r, 6) >= 2", "r=(n)d6", "n=1..10"]).succeeded().says("how many of r show 6");
    assert!(rows(&outcome).len() == 10 && rows(&outcome)[2].starts_with("3 7.41%"));
    roll(&["count(3d6, 5..6)"]).succeeded().says("how many of 3 dice with 6 sides show 5 to 6.").says("range 0 to 3");
    roll(&["count(2d6!)"]).succeeded().says("range 2 and up");
    roll(&["count(4, 2)", "count(a, b)=a * b"]).succeeded().says("Read as: count(4, 2).").says("Mean 8");
}

#[test]
fn a_sum_that_looks_like_a_roll20_count_says_so() {
    let output = |expression| roll(&[expression]).succeeded().stdout;
    assert!(output("5d10>8").contains("That is their sum; to count dice as Roll20 does, write 5d10cs>=8."));
    assert!(!output("5d10>28").contains("Roll20"));
}
