//! Break-evens that are searched for between bounds.

use super::{derived_rows, run, saved};
use crate::support::Project;

/// A search along `n`, which is the break-even `b`.
fn search(measure: &str, keys: &str) -> String {
    format!(
        "measure.m = '{measure}'\ntable = [{{ measure = 'b', decimals = 3 }}]\n[break_even.b]\nalong = 'n'\n{keys}\n"
    )
}

fn answer(analysis: &str) -> String {
    saved(analysis, "b.md").lines().filter(|line| line.starts_with('|')).skip(2).collect::<Vec<_>>().join("\n")
}

#[test]
fn whole_numbers_are_read_off_the_same_line_as_along_an_axis() {
    for between in ["[1, 13]", "[0, 1000000]", "[6, 8]", "[-3, 9]"] {
        let square =
            |reaches| answer(&search("mean(max(n, 0) * n)", &format!("between = {between}\nreaches = {reaches}")));
        assert_eq!([square(50), square(49)], ["| ≈7.067 |", "| 7.000 |"], "{between}");
    }
    assert_eq!(answer(&search("mean(100 - n)", "between = [1, 100]\nreaches = 0")), "| 100.000 |");
    assert_eq!(answer(&search("mean(min(n, 37))", "between = [1, 100]\nreaches = 37")), "| 37.000 |");
}

#[test]
fn fractions_steps_and_odds_are_searched() {
    let square = |keys: &str| answer(&search("mean(n * n)", keys));
    assert_eq!(square("between = [0.5, 30]\nreaches = 2"), "| ≈1.414 |");
    assert_eq!(square("between = [0, 30]\nstep = 0.001\nreaches = 2"), "| ≈1.414 |");
    // 200 is a third of the way from 100 to 400, and the last step is short.
    assert_eq!(square("between = [0, 25]\nstep = 10\nreaches = 200"), "| ≈13.333 |");
    assert_eq!(square("between = [0, 25]\nstep = 10\nreaches = 625"), "| 25.000 |");
    for (reaches, expected) in
        [("'1/9'", "0.333"), ("1", "1.000"), ("36", "6.000"), ("0.001", "&lt;1/7"), ("99", "&gt;9")]
    {
        assert_eq!(square(&format!("between = ['1/7', 9]\nreaches = {reaches}")), format!("| {expected} |"));
    }
    assert_eq!(answer(&search("mean(1 / n)", "between = ['1/7', 9]\nreaches = 1")), "| 1.000 |");
    assert_eq!(answer(&search("chance(n * 3 >= 1)", "between = ['1/7', 9]\nreaches = 1")), "| 0.333 |");
}

#[test]
fn one_outside_its_bounds_says_on_which_side_and_sorts_there() {
    for engine in ["exact", "simulate"] {
        let analysis = format!(
            "engine = '{engine}'\ntrials = 4000\nvary.needs = [-9, 40, 4, 20, 13]\nmeasure.m = 'chance(d20 + n >= needs)'\n\
             table = [{{ measure = 'b', sort = 'descending', intervals = false, decimals = 0 }}]\n\
             [break_even.b]\nalong = 'n'\nbetween = [1, 5]\nreaches = '50%'"
        );
        let expected = "| 40 | &gt;5 |\n| 20 | &gt;5 |\n| 13 | 2 |\n| -9 | &lt;1 |\n| 4 | &lt;1 |";
        assert_eq!(answer(&analysis).replace(['≈', '\\'], ""), expected, "{engine}");
    }
}

#[test]
fn a_name_with_a_value_keeps_it_everywhere_else() {
    let analysis = "define = { a = 3, b = 5 }\nmeasure.m = 'mean(a * b)'\nlabels.a = 'Width'\n\
                    break_even.by_a = { along = 'a', between = [1, 99], reaches = 60 }\n\
                    break_even.by_b = { along = 'b', between = [1, 99], reaches = 60 }";
    run(analysis).succeeded().says("Width at which");
    assert!(saved(analysis, "results.csv").contains("m,,15,"));
    assert_eq!([saved(analysis, "by_a.csv"), saved(analysis, "by_b.csv")], ["By a\n12\n", "By b\n20\n"]);
}

#[test]
fn an_attribute_is_searched_and_what_is_matched_can_stay_put() {
    // Two dice roll 11 or more three times in four, as one does with +5.
    let analysis = "attributes.bonus = 1\nmeasure.hit = 'chance(natural + attacker.bonus >= 11)'\n\
                    vary.roll = { One = { define.natural = 'd20' }, Two = { define.natural = '2d20kh1' } }\n\
                    [break_even.b]\nalong = 'attacker.bonus'\nbetween = [-20, 20]\n\
                    matches = { roll = 'Two', attacker.bonus = 0 }";
    assert_eq!(saved(analysis, "b.csv"), "B\n5\n");
}

#[test]
fn bounds_may_reach_past_an_axis() {
    let analysis = search("mean(n * n)", "between = [1, 99]\nreaches = 400\n[vary]\nn = [2, 3]");
    assert_eq!(answer(&analysis), "| 20.000 |");
    assert_eq!(saved(&analysis, "results.csv").lines().count(), 3);
}

#[test]
fn measures_at_the_low_bound_get_no_table_unasked() {
    let analysis = "measure.cost = 'mean(n)'\nbreak_even.b = { along = 'n', between = [1, 9], reaches = 4 }";
    let project = Project::new().with("a.toml", analysis);
    project.oddsmith(&["run", "a.toml", "--trials", "10"]).succeeded().never_says("Average cost");
    project.oddsmith(&["explain", "a.toml"]).succeeded();
}

#[test]
fn a_mean_over_an_axis_is_one_figure() {
    let mean = |measure: &str, keys: &str| {
        answer(&search(measure, &format!("between = [1, 20]\nreaches = 12\n{keys}\n[vary]\nk = [1, 2, 4]")))
    };
    // The answers are 12, 6 and 3.
    assert_eq!(mean("mean(n * k)", "mean_over = 'k'"), "| 7.000 |");
    assert_eq!(mean("mean(n * k)", "harmonic_mean_over = 'k'"), "| 5.143 |");
    assert_eq!(mean("mean(n * k)", "harmonic_mean_over = 'k'\ntimes = 'k'"), "| 12.000 |");
    assert_eq!(mean("mean(n * k)", "mean_over = 'k'\nonly = { k = [1, 4] }"), "| 7.500 |");
    // They are 12, 2 and 12, and the measure falls in the second.
    assert_eq!(mean("mean(if k == 2 then 14 - n else n)", "mean_over = 'k'"), "| 8.667 |");
    // 24 counts as 20, beside 12 and 6.
    assert_eq!(mean("mean(n * k / 2)", "mean_over = 'k'"), "| 12.667 |");
    assert_eq!(mean("mean(n * k / 100)", "mean_over = 'k'"), "| &gt;20 |");
    run(&search("mean(n * k / 2)", "between = [1, 20]\nreaches = 12\nmean_over = 'k'\n[vary]\nk = [1, 2]"))
        .says("counts as that end");
}

#[test]
fn a_limit_that_matters_only_near_the_answer_is_mentioned() {
    let analysis = "state.t = 0\neffects.tick = { on = 'step', set = { t = 't + d6' } }\n\
                    repeat = { until = 't >= n', limit = 4 }\nmeasure.m = 'chance(t >= n)'\n\
                    break_even.b = { along = 'n', between = [1, 30], reaches = '50%' }";
    run(analysis).succeeded().says("within 4 steps");
}

/// The share of 300 searches whose interval holds `truth`, and their mean width.
fn coverage(trials: u32, analysis: &str, truth: f64) -> (f64, f64) {
    let rows = derived_rows(&format!("engine = 'simulate'\ntrials = {trials}\nvary.run = '1..300'\n{analysis}"));
    let interval = |row: &Vec<String>| [3, 2].map(|back| row[row.len() - back].parse().ok());
    let intervals: Vec<_> =
        rows.iter().map(interval).map(|[low, high]| [low.unwrap_or(f64::MIN), high.unwrap_or(f64::MAX)]).collect();
    let covered = intervals.iter().filter(|[low, high]| (*low..=*high).contains(&truth)).count();
    (covered as f64 / 300.0, intervals.iter().map(|[low, high]| high - low).sum::<f64>() / 300.0)
}

#[test]
fn intervals_cover_the_truth_and_are_not_much_wider_than_they_need_be() {
    let six = |dice: i32| 1.0 - (5.0_f64 / 6.0).powi(dice);
    let sixes = 3.0 + (0.5 - six(3)) / (six(4) - six(3));
    // Each has the width of a plain 95% interval, for one who knew where to spend all the trials of one case.
    let searches = [
        // Between two steps, on a step, and where luck spans many steps.
        (2000, "chance((n)d6cs6 > 0 * run)", "between = [1, 40]\nreaches = '50%'", sixes, 0.45),
        (2000, "chance(d20 + 0 * run > n)", "between = [0, 20]\nreaches = '50%'", 10.0, 0.88),
        (2000, "chance(d1000 + 0 * run <= n)", "between = [1, 1000]\nreaches = '50%'", 500.0, 44.0),
        // So gentle a slope that the first pass cannot tell which way it runs.
        (4000, "chance(d100 + n + 0 * run >= 60)", "between = [0, 15]\nreaches = '50%'", 9.0, 3.1),
        // One pass only; a sharp bend; and a mean of values that the first pass seldom sees.
        (200, "chance(d1000 + 0 * run <= n)", "between = [1, 1000]\nreaches = '30%'", 300.0, 127.0),
        (2000, "chance(d10000 + 0 * run <= n * n * n * n)", "between = [0.5, 10]\nreaches = '6.25%'", 5.0, 0.42),
        (20_000, "mean(if d200 == 1 then n * 200 else 0 * run)", "between = [1, 100]\nreaches = 30", 30.0, 11.7),
        // Stopping as soon as the interval is narrow.
        (100_000, "chance(d1000 + 0 * run <= n)", "between = [1, 1000]\nreaches = '50%'\nwithin = '8%'", 500.0, 36.0),
    ];
    for (trials, measure, keys, truth, plain) in searches {
        let (share, width) = coverage(trials, &search(measure, keys), truth);
        assert!(share >= 0.94 && width < 2.5 * plain, "{measure}: {share} covered, {width} wide");
    }
}

#[test]
fn the_interval_of_a_mean_covers_the_truth() {
    // The answers are 24 over each `k`.
    let keys = "between = ['1/4', 48]\nreaches = '50%'\ntimes = 'k'\nharmonic_mean_over = 'k'";
    let analysis = "vary.k = [1, 2, 3, 4, 6, 8]\n".to_owned() + &search("chance(d48 + 0 * run <= n * k)", keys);
    let (share, width) = coverage(128, &analysis, 24.0);
    assert!(share >= 0.94 && width < 8.0, "{share} covered, {width} wide");
}

#[test]
fn within_stops_a_search_early_or_says_that_it_was_not_reached() {
    let close = |within: &str| {
        let keys = format!("between = [1, 1000]\nreaches = '50%'\nwithin = {within}");
        "engine = 'simulate'\ntrials = 100_000\n".to_owned() + &search("chance(d1000 <= n)", &keys)
    };
    run(&close("30")).succeeded().never_says("100,000 simulated").never_says("wider than");
    run(&close("'0.1%'")).succeeded().says("100,000 simulated").says("wider than `within` asks");
}

#[test]
fn an_interval_that_reaches_a_bound_says_so() {
    let analysis = search("chance(d1000 <= n)", "between = [500, 900]\nreaches = '50%'");
    run(&format!("engine = 'simulate'\ntrials = 1000\n{analysis}")).succeeded().says("may lie beyond it");
}

#[test]
fn the_bytes_are_the_same_on_any_number_of_threads() {
    let analysis = search("chance(d1000 <= n * k)", "between = [1, 1000]\nreaches = '50%'\n[vary]\nk = '1..6'");
    let [one, three] = ["1", "3"].map(|threads| {
        let project = Project::new().with("a.toml", &analysis);
        let flags = ["--no-charts", "--engine", "simulate", "--trials", "200000", "--threads", threads];
        project.oddsmith(&[&["run", "a.toml"][..], &flags].concat()).succeeded();
        project.read("output/a/results.derived.csv")
    });
    assert_eq!(one, three);
}

#[test]
fn it_follows_arithmetic_on_measures() {
    // With +3, a d20 is as likely to be over 13 as not.
    let edge = "chance(roll > 13) - chance(roll <= 13)";
    let with_roll = |analysis: String| "define.roll = 'd20 + n'\n".to_owned() + &analysis;
    assert_eq!(answer(&with_roll(search(edge, "between = [-20, 20]\nreaches = 0"))), "| 3.000 |");
    // With +8 it is three times as likely. From +13 the divisor is 0, and the figure empty.
    let odds = search("chance(roll + 0 * run > 13) / chance(roll <= 13)", "between = [0, 20]\nreaches = 3");
    assert_eq!(answer(&format!("trials = 9\nvary.run = [0]\n{}", with_roll(odds.clone()))), "| 8.000 |");
    let (share, width) = coverage(2000, &with_roll(odds), 8.0);
    assert!(share >= 0.94 && width < 2.0, "{share} covered, {width} wide");
}

#[test]
fn bounds_with_a_decimal_point_are_not_searched_in_whole_steps() {
    let square = |between: &str| search("mean(n * n)", &format!("between = {between}\nreaches = 0.25"));
    for between in ["[0.0, 1.0]", "[0, 2.0]", "['0.0', '1']", "[0, 1]\nstep = 0.01"] {
        assert_eq!(answer(&square(between)), "| 0.500 |", "{between}");
    }
    run(&square("[0, 1]")).with_status(2).says("add `step = 0.01`");
    run(&square("'0..9'")).with_status(2).says("between = [1, 100]");
}

#[test]
fn a_measure_that_is_seen_to_cross_back_is_said_to() {
    let analysis = |between| search("mean(abs(n - 50))", &format!("between = {between}\nreaches = 5"));
    run(&analysis("[1, 100]")).succeeded().says("45.000").says("crosses more than once");
    run(&analysis("[1, 50]")).succeeded().says("45.000").never_says("crosses more than once");
}

#[test]
fn what_matters_only_away_from_the_low_bound_is_not_called_idle() {
    let analysis = search("mean(n * k)", "between = [0, 20]\nreaches = 12\n[vary]\nk = [2, 3]");
    run(&analysis).succeeded().says("6.000").says("4.000").never_says("change no figure");
}

#[test]
fn an_interval_does_not_end_where_the_trials_stop_giving_figures() {
    // The odds against eight heads are 255 to 1. Many runs never see that many, and the figure is then empty.
    for (coins, truth) in [("n", 8.0), ("14 - n", 6.0)] {
        for keys in ["between = [1, 13]", "[vary]\nn = '1..13'\nrun = '1..60'"] {
            let runs = if keys.contains("run") { "" } else { "vary.run = '1..60'" };
            let odds = search("chance(not heads) / chance(heads)", &format!("reaches = 255\n{keys}"));
            let analysis = format!(
                "engine = 'simulate'\ntrials = 300\n{runs}\ndefine.heads = '({coins})d2 + 0 * run == {coins}'\n{odds}"
            );
            let rows = derived_rows(&analysis);
            let intervals = rows.iter().filter_map(|row| row[7].parse().ok().zip(row[8].parse().ok()));
            let holds: Vec<_> = intervals.map(|(low, high): (f64, f64)| (low..=high).contains(&truth)).collect();
            let misses = holds.iter().filter(|holds| !**holds).count();
            assert!(holds.len() >= 15 && misses <= 2, "{coins}, {keys}: {misses} of {}", holds.len());
        }
    }
}
