//! Arithmetic in tables, charts, break-evens, expectations, `check` and `roll`.

use crate::support::{Outcome, Project, Results};

const ODDS: &str = r#"
define.roll = "d20 + bonus"
vary.bonus = [-4, 0, 4]
[measure]
win = "chance(roll >= 13)"
loss = "chance(roll <= 10)"
edge = "win - loss"
odds = "win / loss"
"#;

fn run(project: &Project, more: &str) -> Outcome {
    project.write("a.toml", format!("{ODDS}{more}"));
    project.oddsmith(&["run", "a.toml", "--engine", "exact"])
}

/// With single spaces, and without the rules of tables.
fn squeezed(outcome: &Outcome) -> String {
    let words = outcome.stdout.split_whitespace().filter(|word| word.contains(char::is_alphanumeric));
    words.collect::<Vec<_>>().join(" ")
}

#[test]
fn differences_of_chances_are_percentages_and_the_rest_decimals() {
    let project = Project::new();
    let shown = squeezed(&run(&project, "").succeeded());
    assert!(shown.contains("-4 20% 70% -50% 0.29 0 40% 50% -10% 0.80 4 60% 30% 30% 2.00"), "{shown}");
    let chart = project.read("output/a/edge.svg");
    assert!(chart.contains("−50%") && !chart.contains("Chance of edge"), "{chart}");
}

#[test]
fn fractions_are_given_or_their_absence_explained() {
    let more = "spread = 'sd(roll) / 2'\n[[table]]\nmeasure = ['edge', 'odds', 'spread']\nformat = 'fraction'";
    let outcome = run(&Project::new(), more).succeeded().says("No fraction is given for deviations.");
    assert!(squeezed(&outcome).contains("-4 -1/2 2/7 2.88"), "{}", outcome.stdout);
}

#[test]
fn baselines_break_evens_and_expectations_take_them() {
    let (project, more) = (
        Project::new(),
        r#"
        both = "win + win + loss"
        [break_even.even]
        measure = "edge"
        along = "bonus"
        reaches = "0%"
        [[table]]
        measure = "odds"
        baseline = { bonus = 0 }
        compare = "ratio"
        [[expect]]
        measure = "both"
        between = ["110%", "150%"]
        [[expect]]
        measure = "edge"
        at_least = "-50%"
    "#,
    );
    run(&project, more).succeeded();
    let derived = Results::parse(&project.read("output/a/results.derived.csv"));
    derived.assert(&["even"], 1.0);
    derived.assert(&["4", "odds (ratio to bonus = 0)"], 2.5);
    run(&project, &more.replace("-50%", "-20%")).with_status(1).says("edge (bonus = -4) is -50%");
}

#[test]
fn check_reports_a_change_in_the_arithmetic_alone() {
    let project = Project::new().with("a.toml", ODDS);
    project.oddsmith(&["run", "a.toml", "--trials", "2000"]).succeeded();
    project.write("a.toml", ODDS.replace("win - loss", "loss - win"));
    project.oddsmith(&["check", "a.toml", "--trials", "2000"]).with_status(1).says("edge").says("-50%");
}

#[test]
fn roll_takes_measures_and_names_for_them() {
    let roll = |arguments: &[&str]| Project::new().oddsmith(&[&["roll"], arguments].concat());
    roll(&["mean(2d6) / mean(d8)"]).succeeded().says("It comes to 1.5556.").says("The figure is 14/9.");
    roll(&["chance(r == 6 given r > 3)", "r=d6"]).succeeded().says("33.33%").says("1/3");
    roll(&["distribution(d6)"]).succeeded().says("Mean 3.5");
    roll(&["mean(d6) / chance(d6 > 6)"]).succeeded().says("There is no figure");
    roll(&["mean(d6, d8)", "mean(a, b)=(a + b) / 2"]).succeeded().says("Mean 4,");
    roll(&["mean(d6) / r", "r=d4"]).refused().says("write `mean(r)`");
    let swept = ["gain", "gain=best - chance(d20 >= n)", "best=chance(2d20kh1 >= n)", "n=11,16"];
    assert!(squeezed(&roll(&swept).succeeded()).contains("11 25.00% 1/4 16 18.75% 3/16"));
    roll(&[&swept[..], &["--csv"]].concat())
        .succeeded()
        .says("engine,value,low,high")
        .says("gain,16,,,,,exact,0.1875,,");
    roll(&[&swept[..], &["--chart", "a.svg"]].concat()).succeeded();
    roll(&["mean(2d6) / mean(d8)", "--engine", "simulate", "--trials", "10000"]).succeeded().says(" ± 0.0");
}
