//! Break-evens that lie between an axis's cases, or outside them.

use super::{run, saved};
use crate::support::Project;

fn square(axis: &str, reaches: u32) -> String {
    format!(
        "[vary]\nn = {axis}\n[measure]\nm = 'mean(n * n)'\n[break_even.b]\nalong = 'n'\nreaches = {reaches}\n\
         [[table]]\nmeasure = 'b'\ndecimals = 3\n"
    )
}

#[test]
fn whole_numbers_are_followed_down_to_steps_of_one() {
    // 50 is a fifteenth of the way from 49 to 64.
    for axis in ["'1..13'", "'1..13 by 4'", "'13..1 by 6'", "[0, 1000000]"] {
        assert_eq!(saved(&square(axis, 50), "b.csv"), "B,engine\n7.067,interpolated\n", "{axis}");
        assert_eq!(saved(&square(axis, 49), "b.csv"), "B\n7.000\n", "{axis}");
    }
    assert_eq!(saved(&square("[1, 13]", 50), "results.csv").lines().count(), 3);
}

#[test]
fn decimals_are_followed_to_the_root() {
    for axis in ["'0..3 by 0.5'", "[0.1, 100]", "['1/3', 2]"] {
        assert_eq!(saved(&square(axis, 2), "b.csv"), "B,engine\n1.414,interpolated\n", "{axis}");
    }
}

#[test]
fn an_estimate_and_its_interval_do_not_depend_on_the_step() {
    let even = |step: u32| {
        let analysis = format!(
            "engine = 'simulate'\ntrials = 20000\n[vary]\nn = '1..25 by {step}'\n[measure]\nm = 'chance((n)d6cs6 > 0)'\n\
             [break_even.b]\nalong = 'n'\nreaches = '60%'"
        );
        saved(&analysis, "b.csv")
    };
    // Five dice show a six 59.8% of the time, and six dice 66.5%.
    let found: f64 = even(1).lines().nth(1).unwrap().split(',').next().unwrap().parse().unwrap();
    assert!((found - 5.03).abs() < 0.2, "{found}");
    [2, 3, 8, 24].into_iter().for_each(|step| assert_eq!(even(step), even(1)));
}

#[test]
fn what_is_matched_is_worked_out_between_cases_too() {
    let analysis = "[vary]\nn = [2, 20]\n[vary.rule]\nsquare = { define.y = 'n * n' }\nline = { define.y = '7 * n' }\n\
                    [measure]\nm = 'mean(y)'\ncube = 'mean(n * n * n / 5)'\n\
                    [break_even.case]\nmeasure = 'm'\nalong = 'n'\nmatches = 'line'\n\
                    [break_even.other]\nmeasure = 'm'\nalong = 'n'\nonly = 'square'\nmatches = { measure = 'cube' }";
    assert_eq!(saved(analysis, "case.csv"), "Case\n7\n");
    assert_eq!(saved(analysis, "other.csv"), "Other\n5\n");
}

#[test]
fn the_neighbours_serve_where_nothing_lies_between_them() {
    let rest = "[break_even.b]\nalong = 'n'\nreaches = 50";
    for cases in [
        "[tables]\nt = '''\nn,cost\n5,0\n9,200\n'''\n[vary]\nn = [5, 9]\n[measure]\nm = 'mean(t[n].cost)'",
        "[vary.n]\n5 = { define.cost = 0 }\n9 = { define.cost = 200 }\n[measure]\nm = 'mean(cost)'",
    ] {
        run(&format!("{cases}\n{rest}")).succeeded().says("≈6\n").says("read off a straight line");
    }
}

#[test]
fn a_figure_read_off_a_line_is_not_called_exact_in_a_chart() {
    for (reaches, is_exact) in [(49, true), (50, false)] {
        let project = Project::new().with("a.toml", square("[1, 13]", reaches) + "[[chart]]\nmeasure = 'b'");
        project.oddsmith(&["run", "a.toml", "--engine", "exact"]).succeeded();
        let svg = project.read("output/a/b.svg");
        assert_eq!((svg.contains("Exact"), svg.contains("straight line")), (is_exact, !is_exact));
    }
}

#[test]
fn one_outside_its_axis_says_on_which_side() {
    let analysis = |measure: &str| {
        format!(
            "[vary]\nneeds = [-9, 4, 13, 20, 40]\nbonus = '1..5'\n[measure]\nm = 'chance({measure})'\n\
             [break_even.b]\nalong = 'bonus'\nreaches = '50%'"
        )
    };
    // The first row is certain and the last impossible at every bonus, or the other way round.
    for measure in ["d20 + bonus >= needs", "d20 + bonus < needs"] {
        let table = saved(&analysis(measure), "b.md");
        assert!(table.contains("| &lt;1 |\n| 4 | &lt;1 |\n| 13 | 2 |\n| 20 | &gt;5 |\n| 40 | &gt;5 |"), "{table}");
    }
    // A measure that comes nearest in the middle points to neither side.
    run(&analysis("d20 > 15 + abs(bonus - 2) + 0 * needs")).says("A dash means").never_says("on that side");
    let expectation = "\n[[expect]]\nmeasure = 'b'\nonly = { needs = 20 }\nat_least = 0";
    run(&(analysis("d20 + bonus >= needs") + expectation)).with_status(1).says("outside its axis (>5)");
}

#[test]
fn a_measure_that_turns_between_two_cases_is_followed_there() {
    // It is 0 at 43 and 47, and above that at every case that is listed or that a search doubles to.
    let measure = "measure.m = 'mean(abs(n - 45) - 2)'\n";
    let listed = format!("vary.n = '0..100 by 20'\n{measure}break_even.b = {{ along = 'n', reaches = 0 }}");
    let searched = format!("{measure}break_even.b = {{ along = 'n', between = [1, 200], reaches = 0 }}");
    for analysis in [listed, searched] {
        assert_eq!(saved(&analysis, "b.csv"), "B\n43\n", "{analysis}");
    }
}

#[test]
fn one_that_crosses_again_says_so() {
    let analysis = "vary.n = '0..10'\nvary.top = [5, 20]\nmeasure.m = 'mean(top - abs(n - top))'\n\
                    break_even.b = { along = 'n', reaches = 3 }";
    run(analysis).succeeded().says("crosses more than once for Top 5: the first");
}
