//! Fractions in `roll`, in tables and in the library. Expected ones were counted by hand or with Python's `fractions`.

use oddsmith::{Analysis, Engines, NoFraction, Scenario, Settings};
use serde_json::json;

use crate::support::{Outcome, Project, refusal_of};

const SCORES: &str = "vary.score = ['3d6', '4d6dl1']\n[measure]\nbest = 'chance(score == 18)'\n";
const REPEAT: &str = "state.n = 0\neffects.add = { on = 'step', set.n = 'n + d6' }\nrepeat.limit = 3";

fn roll(expression: &str) -> Outcome {
    Project::new().oddsmith(&["roll", expression]).succeeded()
}

/// A file of the table of fractions that has these further `keys`.
fn table(analysis: &str, keys: &str, ending: &str) -> String {
    let project =
        Project::new().with("a.toml", format!("{analysis}\n[[table]]\nname = 't'\nformat = 'fraction'\n{keys}"));
    project.results_of("a.toml", &["--trials", "2000"]);
    project.read(&format!("output/a/t.{ending}"))
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no {part:?} in:\n{text}"));
}

/// The fraction of each of `measures`, or why it has none.
fn fractions(rules: &str, measures: &[&str]) -> Vec<Result<String, NoFraction>> {
    let lines: String = measures.iter().enumerate().map(|(n, measure)| format!("m{n} = \"{measure}\"\n")).collect();
    let scenario = Scenario::from_text("a.toml", &format!("{rules}\n[measure]\n{lines}")).unwrap();
    let settings = Settings { trials: Some(1000), ..Settings::default() };
    let results = Analysis::new(&scenario).unwrap().with_fractions().run(settings, &|_| ()).unwrap().results;
    let each = results.cells[0].iter().map(|answer| match &answer.figures[0].fraction {
        Some(fraction) => Ok(fraction.to_string()),
        None => Err(answer.no_fraction.unwrap()),
    });
    each.collect()
}

#[track_caller]
fn assert_fractions(rules: &str, expected: &[(&str, &str)]) {
    let (measures, expected): (Vec<_>, Vec<_>) = expected.iter().map(|&(it, text)| (it, Ok(text.to_owned()))).unzip();
    assert_eq!(fractions(rules, &measures), expected);
}

#[test]
fn roll_shows_a_short_fraction() {
    roll("4d6dl1 == 18").says("The chance is 7/432.");
    roll("10d6 >= 35").says("The chance is 112607/209952.");
    roll("4d6dl1").says("The mean is 15869/1296.").says(" 43/324 ");
    roll("1001d6").says("The mean is 7007/2.").never_says("fraction");
    roll("d4 - 3").says("The mean is -1/2.");
}

#[test]
fn roll_shows_none_that_is_long_whole_or_unknown() {
    for expression in ["30d6 >= 105", "100d6", "d6 > 0", "d6! >= 10", "d6!", "500d6 > 1750"] {
        roll(expression).says("Solved exactly.\n").never_says("/");
    }
    Project::new().oddsmith(&["roll", "d6 == 1", "--engine", "simulate"]).succeeded().never_says("1/6");
}

#[test]
fn every_kind_of_finite_roll_has_one() {
    assert_fractions(
        "define.r = '2d6'",
        &[
            ("mean(10d10kh3)", "2596209171/100000000"),
            ("chance(20d4kl10 >= 17)", "413335662063/1099511627776"),
            ("mean(max(d100, d100))", "13433/200"),
            ("mean(d6ro1)", "47/12"),
            ("chance(d6rr1 == 6)", "1/5"),
            ("chance(r == 12 given r >= 9)", "1/10"),
            ("mean(r given r >= 9)", "10"),
            ("mean(d2 / d3)", "11/12"),
            ("median(d4 / 3)", "2/3"),
            ("mean(times(d4, d6))", "35/4"),
            ("mean(9999d1000000 - times(3, d4) / 7)", "34996534989/7"),
            ("chance(d3 >= d1000000)", "1/500000"),
            ("chance(one_in(7) and percent(12.5))", "1/56"),
            ("chance(d6 == 7)", "0"),
        ],
    );
}

#[test]
fn pools_and_decks_have_them() {
    let ranks: String = (2..=14).map(|rank| format!("{rank}, 4\n")).collect();
    let rules = format!("tables.deck = \"\"\"\nrank, copies\n{ranks}\"\"\"\ndefine.hand = 'deal(5, deck)'");
    assert_fractions(
        &rules,
        &[
            ("chance(max(sets(hand.rank)) == 3 and min(sets(hand.rank)) == 2)", "6/4165"),
            ("chance(max(sets(hand.rank)) == 4)", "1/4165"),
            ("mean(count(hand.rank, 14))", "5/13"),
        ],
    );
    assert_fractions(
        "",
        &[
            ("chance(max(sets(5d6)) == 5)", "1/1296"),
            ("chance(straight(5d6) == 5)", "5/162"),
            ("chance(beats(3d6, 2d6) == 2)", "1445/3888"),
            ("mean(3d6dh1dl1)", "7/2"),
            ("mean(d6!o)", "49/12"),
        ],
    );
    assert_eq!(fractions("", &["chance(count(2d6!, 6) == 1)"]), [Err(NoFraction::Endless)]);
}

#[test]
fn a_list_of_rolls_has_a_column_of_them() {
    let listed = |arguments: &[&str]| Project::new().oddsmith(&[&["roll"], arguments].concat()).succeeded();
    listed(&["(n)d6kh1 == 6", "n=1..3"]).says("exact chance").says(" 11/36\n").says(" 91/216\n");
    listed(&["2d6kh1", "2d6", "--summary"]).says("exact mean").says(" 161/36\n");
}

#[test]
fn a_fraction_has_more_digits_than_any_decimal_could_give() {
    let expected = "9285496060534039017011134376140896473610509542557787467827816868868433808151/\
                    18147739541668636280463618532168272792698436402026524209529776843597142818816";
    assert_fractions("", &[("chance(100d6 >= 350)", expected)]);
}

#[test]
fn a_figure_without_one_has_the_reason() {
    use NoFraction::*;
    let measures =
        ["mean(d6!)", "chance(d6! > 9)", "sd(d6)", "chance(200d6 >= 700)", "chance(times(5000, d9 > 1) > 0)"];
    assert_eq!(fractions("", &measures), [Endless, Endless, Deviation, TooLarge, TooLarge].map(Err));
    assert_eq!(fractions("engine = 'simulate'", &["mean(d6)"]), [Err(Simulated)]);
    assert_eq!(fractions(REPEAT, &["mean(n)"]), [Err(NotARoll)]);
}

#[test]
fn the_library_finds_them_only_when_asked() {
    let scenario = Scenario::from_text("a.toml", "measure.m = 'distribution(d2 + d2)'\nmeasure.e = 'sd(d6)'").unwrap();
    let settings = Settings { engine: Some(Engines::Exact), ..Settings::default() };
    let data = |analysis: Analysis| serde_json::to_value(analysis.run(settings, &|_| ()).unwrap().results).unwrap();
    assert!(!data(Analysis::new(&scenario).unwrap()).to_string().contains("fraction"));
    let cell = &data(Analysis::new(&scenario).unwrap().with_fractions())["cells"][0];
    assert_eq!(cell[0]["figures"][1], json!({ "outcome": 3, "value": 0.5, "estimate": null, "fraction": "1/2" }));
    assert_eq!(cell[1]["no_fraction"], "deviation");
}

#[test]
fn a_table_has_chances_and_means() {
    let text = table(&format!("{SCORES}average = 'mean(score)'"), "", "md");
    assert_has(&text, &["| 3d6 | 1/216 | 21/2 |", "| 4d6dl1 | 7/432 | 15869/1296 |"]);
    assert!(!text.contains("No fraction"), "{text}");
}

#[test]
fn outcomes_are_summed_and_compared_as_fractions() {
    let dice = "vary.r = ['2d6', 'd12']\nmeasure.m = 'distribution(r)'";
    assert_has(&table(dice, "", "md"), &["| 1 | 0 | 1/12 |", "| 7 | 1/6 | 1/12 |"]);
    assert_has(&table(dice, "show = 'at least'", "md"), &["| 1 | 1 | 1 |", "| 10 | 1/6 | 1/4 |"]);
    assert_has(&table(dice, "show = 'at most'", "md"), &["| 4 | 1/6 | 1/3 |"]);
    assert_has(&table(dice, "baseline = '2d6'", "md"), &["| 2 | +1/18 |", "| 4 | 0 |", "| 7 | -1/12 |"]);
    assert_has(&table(dice, "baseline = '2d6'\ncompare = 'ratio'", "md"), &["| 1 | – |", "| 7 | 1/2× |"]);
    assert_has(&table("measure.m = 'distribution(d1000)'", "", "md"), &["| 1 to 20 | 1/50 |"]);
    let weather = "measure.m = \"distribution(if d3 == 1 then 'rain' else 'sun')\"";
    assert_has(&table(weather, "", "md"), &["| rain | 1/3 |", "| sun | 2/3 |"]);
}

#[test]
fn a_baseline_may_be_a_case_or_a_measure() {
    let text = table(SCORES, "baseline = '3d6'", "md");
    assert!(text.contains("+5/432") && !text.contains("pp"), "{text}");
    let both = format!("{SCORES}worst = 'chance(score == 3)'");
    let keys = "measure = 'best'\nbaseline = { measure = 'worst' }\ncompare = 'ratio'";
    assert_has(&table(&both, keys, "md"), &["| 1× |", "| 21× |"]);
}

#[test]
fn a_table_says_why_a_figure_is_not_a_fraction() {
    let text = table("vary.r = ['d6', 'd6!', '200d6 - 696']\nmeasure.m = 'chance(r >= 4)'", "", "md");
    assert_has(
        &text,
        &["| 1/2 |", "| 50.00% |", "No fraction is given for dice that explode", "nor for rolls that are too"],
    );
    assert_has(&table("engine = 'simulate'\nmeasure.m = 'mean(d6)'", "", "md"), &["≈3.", "given for estimates."]);
    assert_has(&table(&format!("measure.m = 'mean(n)'\n{REPEAT}"), "", "md"), &["given for repeats and fights."]);
}

#[test]
fn a_spreadsheet_gets_the_number_and_the_fraction_as_text() {
    let text = table("vary.r = ['d8', 'd8!']\nmeasure.m = 'chance(r == 1)'", "", "csv");
    assert_has(&text, &["(fraction)\n", "d8,0.125,\u{200b}1/8\n", "d8!,0.125,\n"]);
}

#[test]
fn a_published_fraction_that_differs_is_answered_with_a_fraction() {
    let analysis = format!("{SCORES}[[table]]\nformat = 'fraction'\nrows = 'score'\npublished = 'printed.csv'");
    let project = Project::new().with("a.toml", analysis).with("printed.csv", "Score,Best\n3d6,1/216\n4d6dl1,1/54\n");
    let outcome = project.oddsmith(&["run", "a.toml", "--no-charts"]).succeeded().says("differs in 1 cell of 2");
    assert!(outcome.stdout.lines().any(|line| line.contains("1/54") && line.contains("7/432")), "{outcome:?}");
}

#[test]
fn charts_and_break_evens_refuse_them() {
    assert_has(&refusal_of(&format!("{SCORES}[[chart]]\nformat = 'fraction'"), &[]), &["a chart cannot", "[[table]]"]);
    let even = "vary.n = [2, 8]\nmeasure.m = 'chance(d10 <= n)'\nbreak_even.even = { along = 'n', reaches = '50%' }";
    assert_has(
        &refusal_of(&format!("{even}\n[[table]]\nmeasure = 'even'\nformat = 'fraction'"), &[]),
        &["a break-even"],
    );
}
