//! The case of an axis that makes a measure highest or lowest.

use super::{ROLLS, derived_rows, run, saved};
use crate::support::Project;

/// Two dice most often total one more than their sides, or else as near to that as the axis goes.
const TOTALS: &str = "vary = { sides = [4, 6, 20], total = '2..12' }\nmeasure.hit = 'chance(2d(sides) == total)'\n";

#[test]
fn it_is_found_for_each_case_of_the_other_axes() {
    let analysis = format!("{TOTALS}best_case.likeliest = {{ along = 'total', highest = 'hit' }}");
    let table = saved(&analysis, "likeliest.md");
    assert!(table.contains("| 4 | 5 (25.00%) |\n| 6 | 7 (16.67%) |\n| 20 | 12 (2.75%) |"), "{table}");
    assert!(table.contains("Total with the highest chance of hit"), "{table}");
    assert!(saved(&analysis, "likeliest.csv").contains("\n6,7,16.67%,\n"));
}

#[test]
fn exact_ties_are_all_named() {
    let analysis =
        format!("{TOTALS}best_case.rarest = {{ along = 'total', lowest = 'hit', only = {{ sides = [4, 6] }} }}");
    run(&analysis).succeeded().says("9 (0.00%), or 10 to 12").says("2 (2.78%), or 12").says("are tied with the first");
}

#[test]
fn only_narrows_the_field_and_empty_figures_drop_out() {
    let analysis = "vary.n = '1..9'\nmeasure.m = 'mean(n given n < 8 and k > 0)'\nvary.k = [0, 1]\n\
                    best_case.all = { along = 'n', highest = 'm' }\n\
                    best_case.some = { along = 'n', highest = 'm', only = { n = '2..5', k = 1 } }";
    assert_eq!(saved(analysis, "all.csv"), "K,All,All (figure),All (or)\n0,,,\n1,7,7,\n");
    assert_eq!(saved(analysis, "some.csv"), "Some,Some (figure),Some (or)\n5,5,\n");
    run(analysis).succeeded().says("A case is left out where it has no figure: 8 and 9.");
}

#[test]
fn a_case_for_which_the_trials_gave_no_figure_may_be_the_best() {
    // The last case is the best by either: it loses 1 time in 6 to the 12th power.
    for measure in ["chance(lost == 0) / chance(lost == 1)", "mean(n given lost == 1)"] {
        let analysis = format!(
            "engine = 'simulate'\ntrials = 2000\nvary.n = [1, 2, 12]\ndefine.lost = 'if (n)d6 == n then 1 else 0'\n\
             measure.m = '{measure}'\nbest_case.b = {{ along = 'n', highest = 'm' }}\n\
             expect = [{{ measure = 'b', equals = 12 }}]"
        );
        let project = Project::new().with("a.toml", &analysis);
        project.oddsmith(&["run", "a.toml", "--no-charts"]).succeeded().says("), or 12").never_says("left out");
        assert!(project.read("output/a/results.derived.csv").ends_with("\n,b (best case),12,,,,,,\n"));
        project.write("a.toml", analysis.replace("(n)d6 == n", "d6 == 1").replace("chance(lost == 0)", "n"));
        project.oddsmith(&["check", "a.toml", "--no-charts"]).with_status(1).says("2 or 12 → 12");
    }
}

#[test]
fn ties_are_a_range_only_along_numbers_in_order() {
    for (cases, others) in [("[5, 9, 2, 7, 3]", "9 or 2 or 7"), ("[9, 7, 5, 4, 3]", "7 to 4")] {
        let analysis =
            format!("vary.n = {cases}\nmeasure.m = 'chance(n != 3)'\nbest_case.b = {{ along = 'n', highest = 'm' }}");
        run(&analysis).succeeded().says(&format!("(100%), or {others}\n"));
    }
}

#[test]
fn it_judges_by_one_members_figure() {
    let analysis = "attributes.hp = 1\ncombatants = { mage.hp = 'n', squire.hp = '9 - n', orc = {} }\nvary.n = '1..3'\n\
                    define.'out(c)' = 'c.hp <= 0'\neffects.blow = { on = 'attack', set.defender.hp = 0 }\n\
                    fight = { party = { mage = 1, squire = 1 }, foes = { orc = 1 } }\n\
                    measure.hp = 'mean(at_start(self.hp)) for each member of party'\n\
                    [best_case.b]\nalong = 'n'\nhighest = 'hp'\n";
    run(analysis).with_status(2).says("`hp` has one for each member").says("only = { member = \"mage\" }");
    for (member, best) in [("mage", "\n3,3,\n"), ("squire", "\n1,8,\n")] {
        assert!(saved(&format!("{analysis}only.member = '{member}'"), "b.csv").ends_with(best));
    }
}

#[test]
fn a_word_can_be_expected_but_gets_no_chart() {
    let analysis = |case: &str| {
        format!(
            "{ROLLS}[best_case.way]\nalong = 'roll'\nhighest = 'hit'\n[[expect]]\nmeasure = 'way'\nequals = '{case}'"
        )
    };
    run(&analysis("One die")).with_status(1).says("way (needs = 6) is Advantage; expected One die");
    let project = Project::new().with("a.toml", analysis("advantage"));
    project.oddsmith(&["run", "a.toml", "--engine", "exact"]).succeeded().says("Advantage (75.00%)");
    assert!(!project.path("output/a/way.svg").exists());
}

#[test]
fn a_number_can_be_drawn_bounded_and_set_against_a_baseline() {
    let analysis = format!(
        "{TOTALS}best_case.top = {{ along = 'total', highest = 'hit' }}\nchart = [{{ measure = 'top' }}]\n\
         table = [{{ measure = 'top', baseline = {{ sides = 4 }} }}]\nexpect = [{{ measure = 'top', between = [5, 11] }}]"
    );
    let project = Project::new().with("a.toml", analysis);
    project.oddsmith(&["run", "a.toml", "--engine", "exact"]).with_status(1).says("top (sides = 20) is 12; expected");
    assert_eq!(project.read("output/a/top.csv"), "Sides,Top\n6,+2\n20,+7\n");
    assert!(project.path("output/a/top.svg").exists());
}

#[test]
fn the_leaders_hold_the_true_best() {
    // The fourth case is best: by a hair over all the others, on a gentle hill, and by far.
    for (chance, most) in
        [("500 + (n == 4)", 10.0), ("500 - (n - 4) * (n - 4) * 3", 8.0), ("400 + 200 * (n == 4)", 1.0)]
    {
        let analysis = format!(
            "engine = 'simulate'\ntrials = 1000\nvary = {{ run = '1..300', n = '1..10' }}\ntable = []\n\
             measure.m = 'chance(d1000 + 0 * run <= {chance})'\nbest_case.b = {{ along = 'n', highest = 'm' }}"
        );
        let rows = derived_rows(&analysis);
        let (share, named) =
            (rows.iter().filter(|row| row[3] == "4").count() as f64 / 300.0, rows.len() as f64 / 300.0);
        assert!(share >= 0.94 && named <= most, "{chance}: {share} hold it, {named} named");
    }
}

#[test]
fn it_judges_by_arithmetic_on_measures() {
    // 2.5 for 2, 4.5 for 3 and 6.5 for 5.
    let analysis = "vary.sides = [4, 8, 12]\ndefine.price = 'if sides == 12 then 5 else 1 + sides / 4'\n\
                    measure.value = 'mean(d(sides)) / price'\nbest_case.buy = { along = 'sides', highest = 'value' }";
    run(analysis).succeeded().says("8 (1.5)");
}
