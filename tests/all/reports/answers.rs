//! Baselines, break-evens, published tables and expectations.

use super::{ROLLS, run, run_beside, saved};

fn numbers(csv: &str, row: usize) -> Vec<f64> {
    csv.lines().nth(row).unwrap().split(',').filter_map(|field| field.parse().ok()).collect()
}

#[test]
fn a_baseline_gives_differences_or_ratios() {
    let against = |keys: &str, ending: &str| {
        saved(&format!("{ROLLS}[[table]]\nmeasure = 'hit'\n{keys}"), &format!("hit.{ending}"))
    };
    assert!(against("baseline = 'One die'", "csv").ends_with("\n6,+18.75\n11,+25.00\n16,+18.75\n"));
    assert!(against("baseline = 'Advantage'", "md").contains("| 11 | -25.00 pp |"));
    assert!(against("baseline = { roll = 'One die' }\ncompare = 'ratio'", "md").contains("| 16 | 1.75× |"));
}

#[test]
fn intervals_of_differences_and_ratios_cover_the_truth() {
    for (compare, truth) in [("difference", 0.25), ("ratio", 1.5)] {
        let analysis = format!(
            "engine = 'simulate'\ntrials = 2000\n[vary]\n_copy = '1..400'\n'die()' = ['d20', '2d20kh1']\n\
             [measure]\nhit = 'chance(die() > 10)'\n[[table]]\nbaseline = 'd20'\ncompare = '{compare}'\nformat = 'decimal'\ndecimals = 6"
        );
        let csv = saved(&analysis, "hit.csv");
        let covered = (1..=400).map(|row| numbers(&csv, row)).filter(|row| row[2] <= truth && truth <= row[3]).count();
        assert!((365..=394).contains(&covered), "{compare}: {covered} of 400");
    }
}

#[test]
fn intervals_of_summed_outcomes_use_only_the_trials_that_count() {
    let analysis = "engine = 'simulate'\ntrials = 100000\n[measure]\nface = 'distribution(d4 given d100 == 1)'\n\
                    [[table]]\nshow = 'at least'\nintervals = true\nformat = 'decimal'\ndecimals = 5";
    let row = numbers(&saved(analysis, "face.csv"), 3);
    // About 1,000 trials count, and 1.96 * sqrt(0.25 / 1000) is 0.031.
    assert!((0.028..0.035).contains(&((row[3] - row[2]) / 2.0)), "{row:?}");
}

#[test]
fn a_summed_row_has_the_interval_of_the_same_chance() {
    for outcome in [3, 10000, 19990] {
        let keys = "intervals = true\ndecimals = 5";
        let analysis = format!(
            "engine = 'simulate'\ntrials = 20000\n[define]\nroll = 'd20000'\n[measure]\nspread = 'distribution(roll)'\n\
             high = 'chance(roll >= {outcome})'\n[[table]]\nmeasure = 'high'\n{keys}\n\
             [[table]]\nmeasure = 'spread'\nshow = 'at least'\nonly = {{ outcome = [{outcome}] }}\n{keys}"
        );
        let [summed, direct] = ["spread.csv", "high.csv"].map(|file| saved(&analysis, file));
        assert!(summed.ends_with(direct.split_once('\n').unwrap().1), "{summed}{direct}");
    }
}

const WORTH: &str = r#"
[vary]
needs = [6, 11, 20]
bonus = "0..4"

[vary.roll]
"One die" = { define.natural = "d20" }
"Advantage" = { define.natural = "2d20kh1" }

[measure]
hit = "chance(natural + bonus >= needs)"

[break_even.worth]
along = "bonus"
"#;

#[test]
fn a_break_even_matches_another_case() {
    // Advantage adds 18.75, 25 and 4.75 points, and each +1 adds 5.
    let analysis = format!("{WORTH}matches = {{ roll = 'Advantage', bonus = 0 }}");
    assert_eq!(saved(&analysis, "worth.csv"), "Needs,Worth,engine\n6,3.75,interpolated\n11,,\n20,0.95,interpolated\n");
    run(&analysis).says("no break-even was found for bonus from 0 to 4");
}

#[test]
fn a_break_even_reaches_a_figure_and_can_be_expected() {
    let analysis = format!("{WORTH}reaches = '60%'\nonly = {{ needs = 11, roll = 'One die' }}\n");
    assert_eq!(saved(&analysis, "worth.csv"), "Worth\n2\n");
    run(&format!("{analysis}[[expect]]\nmeasure = 'worth'\nat_least = 3"))
        .with_status(1)
        .says("is 2; expected at least 3");
    let rough = numbers(
        &saved(
            &format!("engine = 'simulate'\ntrials = 40000\n{analysis}[[table]]\nmeasure = 'worth'\ndecimals = 3"),
            "worth.csv",
        ),
        1,
    );
    // The chance is known to within 0.48 points, which is a tenth of a step.
    assert!((rough[0] - 2.0).abs() < 0.25 && (0.15..0.25).contains(&(rough[2] - rough[1])), "{rough:?}");
}

#[track_caller]
fn differences(printed: &str) -> (String, crate::support::Outcome) {
    let (project, outcome) =
        run_beside(&format!("{ROLLS}[[table]]\nmeasure = 'hit'\npublished = 'printed.csv'"), printed);
    let outcome = outcome.succeeded();
    assert!(project.read("output/index.html").contains("The published table"));
    (project.read("output/a/hit-differences.csv").split_once('\n').unwrap().1.to_owned(), outcome)
}

#[test]
fn a_published_table_is_compared_at_its_own_precision() {
    let (csv, outcome) = differences("Needs,Advantage,One die\n6,94%,3/4\n11,0.75,49%\n16,44.0%,1 in 4\n");
    assert_eq!(csv, "11,One die,49%,50%,0.5,exact\n16,Advantage,44.0%,43.8%,0.4375,exact\n");
    outcome.says("differs in 2 cells of 6");
}

#[test]
fn a_published_table_may_be_turned_or_lack_signs_or_have_extras() {
    let (csv, outcome) = differences("Roll;16;6;Notes\nadvantage;43,8;93;x\nThree dice;58;98;y\nONE DIE;25;-;z\n");
    assert_eq!(csv, "6,Advantage,93,94%,0.9375,exact\n");
    outcome.says("1 cell of 3").says("the column \"Notes\" and the row \"Three dice\"");
}

#[test]
fn a_table_of_one_case_is_compared_with_that_part_of_a_published_one() {
    let printed = "Needs,One die,Advantage\n6,75%,94%\n11,50%,70%\n16,25%,44%\n";
    for (only, count) in [("'Advantage'", 3), ("{ needs = 11 }", 2), ("{ needs = 11, roll = 'Advantage' }", 1)] {
        let analysis = format!("{ROLLS}[[table]]\nmeasure = 'hit'\nonly = {only}\npublished = 'printed.csv'");
        run_beside(&analysis, printed).1.succeeded().says(&format!("differs in 1 cell of {count}")).says("70%");
    }
}

#[test]
fn a_table_agrees_with_its_own_csv() {
    differences(&saved(ROLLS, "hit.csv")).1.says("agrees in every cell (6 compared)");
}

#[test]
fn a_broken_expectation_fails_the_run_but_saves_its_output() {
    let expect = |keys: &str| run_beside(&format!("{ROLLS}[[expect]]\nmeasure = 'hit'\n{keys}"), "");
    expect("between = ['25%', 0.9375]").1.succeeded().says("Expectations met: 1 of 1");
    expect("only = { needs = 16, roll = 'Advantage' }\nequals = '44%'").1.succeeded();
    expect("only = { needs = 16, roll = 'Advantage' }\nequals = 0.44").1.with_status(1);
    expect("baseline = 'One die'\nat_least = '20%'").1.with_status(1).says("is 18.75%").never_says("needs = 11");
    let (project, outcome) = expect("name = 'Never a sure thing'\nat_most = '90%'");
    outcome
        .with_status(1)
        .says("Never a sure thing: hit (needs = 6, roll = Advantage) is 93.75%; expected at most 90%");
    assert!(project.read("output/a/index.html").contains("Never a sure thing"));
}

#[test]
fn expectations_allow_for_luck_but_not_for_empty_figures() {
    let fair = "engine = 'simulate'\ntrials = 1000\n[vary]\n_copy = '1..100'\n[measure]\nheads = 'chance(d2 == 1)'\n[[expect]]\n";
    run(&format!("{fair}equals = 0.5")).succeeded();
    run(&format!("{fair}at_least = 0.6")).with_status(1).says("more");
    run("[measure]\nm = 'mean(d6 given d6 > 6)'\n[[expect]]\nat_least = 0").with_status(1).says("m is empty");
}
