//! Charts of what users really have: long names, many series, and figures that are huge, equal or negative.

use super::{
    ROLLS, chart_of,
    ink::{Ink, middle},
    layouts_of,
};
use crate::support::Project;

/// So many lines that never meet.
fn classes(count: usize) -> String {
    let cases = String::from_iter((1..=count).map(|it| format!("'Class {it}' = {{ define.plus = {it} }}\n")));
    format!("vary.level = '1..5'\nmeasure.total = 'mean(d6 + level + 3 * plus)'\n[vary.class]\n{cases}")
}

#[test]
fn two_dozen_lines_are_all_drawn_and_named() {
    let ink = chart_of("kind = 'line'", &classes(24));
    assert_eq!(ink.lines().len(), 24);
    assert!((1..=24).all(|it| ink.words().contains(&&*format!("Class {it}"))));
}

#[test]
fn what_is_highlighted_is_drawn_though_others_are_left_out() {
    for keys in ["kind = 'line'", "kind = 'bar'\nx = 'level'", "panels = 'class'"] {
        let ink = chart_of(&format!("{keys}\nhighlight = 'Class 29'"), &classes(30));
        assert!(ink.says("Class 29") && ink.says("of 30 cases are drawn") && !ink.says("the first"), "{keys}");
    }
}

#[test]
fn long_names_are_given_in_full() {
    let names = ["two hands by a paladin", "one hand with a shield"]
        .map(|end| format!("Longsword of the Seventh Dawn, wielded in {end}"));
    let analysis = format!(
        "vary.level = '1..8'\nmeasure.hit = 'chance(d20 + plus + level >= 20)'\n\
         [vary.sword]\n'{}'.define.plus = 5\n'{}'.define.plus = 1",
        names[0], names[1]
    );
    for keys in ["", "only = { level = 3 }", "kind = 'stacked'\nx = 'level'", "kind = 'heatmap'", "panels = 'sword'"] {
        for ink in layouts_of(keys, &analysis) {
            assert!(names.iter().all(|name| ink.says(name)), "{keys}: {:?}", ink.words());
        }
    }
}

#[test]
fn huge_figures_are_short_unless_they_lie_close_together() {
    let of = |mean: &str, keys| chart_of(keys, &format!("vary.n = '0..4'\nmeasure.m = 'mean({mean})'"));
    assert!(of("n * 432098761542", "kind = 'bar'").says("0 432B 864B 1.3T 1.73T"));
    assert!(of("1000000 + n", "kind = 'bar'").says("1,000,003 1,000,004"));
    assert!(of("1000000 + n", "value_labels = false").says("1,000,004 1,000,003"));
}

#[test]
fn equal_figures_are_said_once() {
    let analysis = "vary._n = '1..6'\nvary._m = [1, 2]\nmeasure.hit = 'chance(d100 <= 37)'";
    let count = |ink: Ink| ink.words().into_iter().filter(|&words| words == "37%").count();
    assert_eq!(count(chart_of("", analysis)), 1);
    // One on each tile, and no key from 37% to 37%.
    assert_eq!(count(chart_of("kind = 'heatmap'", analysis)), 12);
}

#[test]
fn a_negative_stack_has_its_total_at_its_own_end() {
    let ink = chart_of("kind = 'stacked'\nx = 'n'", "vary.n = [-1, 2]\nvary.k = [3, 4]\nmeasure.m = 'mean(n * k)'");
    let x = |words| middle(ink.text(words).bounds).0;
    assert!(x("−7") < x("−4") && x("−4") < x("−3") && x("8") < x("14"));
}

#[test]
fn a_title_that_names_the_figures_is_not_repeated() {
    let mentions = |keys| chart_of(keys, ROLLS).words().join(" ").matches("Chance of hit").count();
    for keys in ["measure = 'hit'", "measure = 'hit'\nhorizontal = true", "measure = 'hit'\ntitle = 'A headline'"] {
        assert_eq!(mentions(keys), 1, "{keys}");
    }
}

#[test]
fn words_get_capitals_and_numbers_commas_but_dice_are_left_alone() {
    let says = |axis: &str, words| chart_of("", &format!("vary._x = {axis}\nmeasure.m = 'mean(d6)'")).says(words);
    assert!(says("{ words = ['leather', 'chain mail'] }", "Leather Chain mail"));
    assert!(says("{ words = ['кожа', 'δέρμα'] }", "Кожа Δέρμα"));
    assert!(says("['d20', 'max(d6, d8)']", "d20 max(d6, d8)"));
    assert!(says("[500, 1000, 20000]", "500 1,000 20,000"));
}

#[test]
fn a_highlighted_outcome_that_the_trials_missed_is_mentioned_and_not_refused() {
    let analysis = "engine = 'simulate'\ntrials = 100\nmeasure.m = \"distribution(if d1000000 == 1 then 'rare' else 'usual')\"\n\
                    [[chart]]\nhighlight = 'rare'";
    let project = Project::new().with("a.toml", analysis);
    project.oddsmith(&["run", "a.toml"]).succeeded();
    assert!(Ink::of(&project.read("output/a/m.svg")).says("“rare” came up in too few trials"));
}

#[test]
fn a_highlight_or_note_that_names_nothing_is_refused() {
    for (keys, cause) in [
        ("highlight = 'Advantge'", "Advantage"),
        ("highlight = { needs = 12 }", "`12`"),
        ("only = 'One die'\nhighlight = 'Advantage'", "the chart does not show `Advantage`"),
        ("note = [{ at = { neds = 11 }, text = 'Look' }]", "needs"),
        ("note = [{ at = 'Advantage', text = '' }]", "this note has no words"),
        ("note = [{ text = 'Look' }]", "`at`"),
    ] {
        let project = Project::new().with("a.toml", format!("{ROLLS}\n[[chart]]\nmeasure = 'hit'\n{keys}"));
        project.oddsmith(&["run", "a.toml"]).refused().says(cause).says("a.toml:");
    }
}
