//! What a chart draws the eye to: highlights, notes, shared hues, break-evens and bests.

use super::{
    ROLLS, chart_of,
    ink::{Shape, middle},
    layouts_of,
};
use crate::support::Project;

/// The chance is 5% for each level, and twice that with the second die.
const LEVELS: &str = "vary.level = '1..9'\nvary.die = ['d20', 'd10']\nmeasure.hit = 'chance(die <= level)'\n";

fn is_grey(shape: &Shape) -> bool {
    shape.colour.iter().max().unwrap() - shape.colour.iter().min().unwrap() < 25
}

#[test]
fn a_highlight_leaves_only_its_own_marks_in_colour() {
    let ink = chart_of("measure = 'hit'\nonly = 'One die'\nhighlight = { needs = 11 }", ROLLS);
    assert_eq!(Vec::from_iter(ink.blocks().map(is_grey)), [true, false, true]);

    let ink = chart_of("highlight = 'd10'", LEVELS);
    let [muted, stressed] = ink.lines()[..] else { panic!("{:?}", ink.lines()) };
    assert!(is_grey(muted) && stressed.colour == [0, 114, 178] && stressed.bounds.top() < muted.bounds.top());

    let ink = chart_of("highlight = '10..12'", "measure.total = 'distribution(2d6)'");
    assert_eq!(Vec::from_iter(ink.blocks().map(is_grey)), Vec::from_iter((2..=12).map(|total| total < 10)));
}

#[test]
fn a_highlighted_range_is_shaded_and_has_its_figures() {
    let ink = chart_of("only = 'd10'\nhighlight = { level = '3..4' }", LEVELS);
    let shade = ink.blocks().next().unwrap().bounds;
    let is_shaded = |level: &str| (shade.left()..shade.right()).contains(&middle(ink.text(level).bounds).0);
    assert_eq!(["2", "3", "4", "5"].map(is_shaded), [false, true, true, false]);
    assert!(ink.says("30% 40%") && !ink.says("20%"));
}

#[test]
fn a_note_is_never_lost_on_any_kind_of_chart() {
    let long = "Words that go on. ".repeat(15) + "The end";
    for kind in [
        "kind = 'line'",
        "kind = 'bar'",
        "kind = 'stacked'",
        "kind = 'heatmap'",
        "kind = 'ranked'",
        "against = 'level'",
    ] {
        let notes = format!(
            "note = [{{ at = {{ level = 4, die = 'd10' }}, text = 'Look' }}, {{ at = 'd20', text = '{long}' }}]"
        );
        let ink = chart_of(&format!("{kind}\n{notes}"), LEVELS);
        assert!(ink.says("Look") && ink.says(&long), "{kind}: {:?}", ink.words());
    }
}

#[test]
fn a_note_follows_its_bar_or_points_up_at_its_part_of_a_stack() {
    let keys = "measure = 'hit'\nx = 'needs'\nhorizontal = true\nnote = [{ at = { needs = 16, roll = 'One die' }, text = 'Look' }]";
    let ink = chart_of(keys, ROLLS);
    let [figure, note] = ["25%", "← Look"].map(|words| ink.text(words).bounds);
    assert!((0.0..20.0).contains(&(note.left() - figure.right())) && (middle(note).1 - middle(figure).1).abs() < 2.0);

    let keys = "kind = 'stacked'\nnote = [{ at = { bonus = 0, outcome = 1 }, text = 'Only one throw in ten' }]";
    let ink = chart_of(keys, "vary.bonus = [0, 4]\nmeasure.hits = 'distribution((d10 + bonus) // 10)'");
    assert!((ink.text("Only one throw in ten ↑").bounds.right() - middle(ink.text("10%").bounds).0).abs() < 10.0);
}

#[test]
fn single_points_that_are_highlighted_leave_their_line_in_full_colour() {
    let colours = |keys| Vec::from_iter(chart_of(keys, LEVELS).lines().iter().map(|line| line.colour));
    assert_eq!(colours("highlight = { level = [2, 7] }"), colours(""));
}

#[test]
fn grey_lines_that_end_together_are_not_named_at_their_ends() {
    let analysis = "vary.level = '1..9'\nvary.die = ['d4', 'd6', 'd20']\nmeasure.hit = 'chance(die <= level)'";
    for ink in layouts_of("highlight = 'd20'", analysis) {
        let end = ink.lines().iter().map(|line| line.bounds.right()).fold(0.0, f32::max);
        assert!(["d4", "d6"].iter().all(|name| ink.text(name).bounds.left() < end));
    }
}

#[test]
fn a_note_rings_its_point() {
    let ink = chart_of("note = [{ at = { level = 5, die = 'd10' }, text = 'Look' }]", LEVELS);
    let (x, y) = middle(ink.circles(false)[0].bounds);
    assert!((x - middle(ink.text("5").bounds).0).abs() < 2.0 && (y - middle(ink.text("50%").bounds).1).abs() < 2.0);
}

#[test]
fn a_break_even_and_a_best_mark_themselves_unless_told_not_to() {
    let even = format!("{LEVELS}[break_even.even]\nalong = 'level'\nreaches = '25%'");
    let ink = chart_of("measure = 'hit'", &even);
    let [five, half] = [0, 1].map(|place| middle(ink.circles(false)[place].bounds));
    let level = |level: &str| middle(ink.text(level).bounds).0;
    assert!((five.0 - level("5")).abs() < 2.0 && (2.0 * half.0 - level("2") - level("3")).abs() < 3.0);
    assert!((five.1 - middle(ink.text("25%").bounds).1).abs() < 2.0);
    assert!(ink.says("at 5") && ink.says("at ≈2.5") && ink.says("Ringed: even."));
    assert!(chart_of("measure = 'hit'\nmarks = false", &even).circles(false).is_empty());

    let best = "vary.bet = '1..9'\nmeasure.gain = 'mean(bet * (d8 > bet))'\n[best_case.wisest]\nalong = 'bet'\nhighest = 'gain'";
    assert!(chart_of("measure = 'gain'", best).says("at 4"));
    assert!(chart_of("measure = 'gain'\nkind = 'bar'", best).says("Wisest: 4"));
}

/// The place among red, green and blue of a colour's strongest and weakest part, and how pale it is.
fn hue_and_paleness(shape: &Shape) -> ([usize; 2], u8) {
    let mut parts = [0, 1, 2];
    parts.sort_by_key(|&part| shape.colour[part]);
    ([parts[2], parts[0]], shape.colour[parts[0]])
}

#[test]
fn related_series_share_a_hue() {
    let swords = |labels: [&str; 5]| {
        let cases = labels.iter().zip(1..).map(|(label, plus)| format!("'{label}' = {{ define.plus = {plus} }}\n"));
        format!(
            "measure.hit = 'chance(d20 + plus > ac)'\nvary.ac = [9, 10, 11, 12, 13, 14]\n[vary.sword]\n{}",
            String::from_iter(cases)
        )
    };
    let key = |keys: &str, labels| {
        let ink = chart_of(&format!("kind = 'bar'\nx = 'ac'\n{keys}"), &swords(labels));
        Vec::from_iter(ink.blocks().take(5).map(hue_and_paleness))
    };
    let asked = "colours = { blue = ['A', 'B'], orange = ['C', 'D'] }";
    for key in [
        key("", ["Old plain", "New plain", "Old magic", "New magic", "Mine magic"]),
        key(asked, ["A", "B", "C", "D", "E"]),
    ] {
        assert_eq!(Vec::from_iter(key.iter().map(|it| it.0)), [[2, 0], [2, 0], [0, 2], [0, 2], [1, 0]]);
        assert!(key[0].1 > key[1].1 && key[2].1 > key[3].1);
    }
    let reversed = key("colours = { blue = ['B', 'A'] }", ["A", "B", "C", "D", "E"]);
    assert!(reversed[1].1 > reversed[0].1);
}

#[test]
fn related_series_stand_together() {
    let analysis = "vary.ac = [11, 16]\nvary.die = ['d20', '3d6']\nvary.sword = { words = ['plain', 'magic'] }\n\
                    measure.hit = \"chance(die + (sword == 'magic') >= ac)\"";
    let keys = "x = 'ac'\nseries = ['die', 'sword']";
    let ink = chart_of(keys, analysis);
    let bars: Vec<_> = ink.blocks().skip(4).map(|bar| bar.bounds).collect();
    let gap = |place: usize| bars[place + 1].left() - bars[place].right();
    assert!(gap(0) < 2.0 && gap(1) > 6.0 && gap(2) < 2.0 && gap(3) > gap(1));

    let ink = chart_of(&format!("kind = 'dots'\n{keys}"), analysis);
    let y = |words| middle(ink.text(words).bounds).1;
    // Against 16: 5 and 6 in 20, and 10 and 20 in 216.
    assert!(y("25%") == y("30%") && y("5%") == y("9%") && y("5%") > y("25%") + 12.0);
}

#[test]
fn series_that_are_numbers_are_shades_of_one_hue() {
    let ink = chart_of("measure = 'hit'\nx = 'roll'", ROLLS);
    let key = Vec::from_iter(ink.blocks().take(3).map(|it| (hue_and_paleness(it).0, it.colour[2])));
    assert!(key.iter().all(|it| it.0 == [2, 0]) && key[0].1 > key[1].1 && key[1].1 > key[2].1, "{key:?}");
}

#[test]
fn the_dead_are_red_wherever_they_come() {
    for [first, second, third] in [["dead", "hurt", "well"], ["well", "dead", "fled"], ["well", "hurt", "dead"]] {
        let fate = format!(
            "state.roll = 'd6 + bonus'\nvary.bonus = [0, 1]\nmeasure.fate = \"distribution(if roll < 3 then '{first}' else if roll < 5 then '{second}' else '{third}')\""
        );
        for keys in ["", "kind = 'bar'\nx = 'bonus'"] {
            let ink = chart_of(keys, &fate);
            let name = ink.text("Dead").bounds;
            let swatch = ink.blocks().take(3).filter(|it| it.bounds.right() < name.left()).last().unwrap();
            assert!(swatch.colour[0] > 170 && swatch.colour[1] < 100, "{keys}: {swatch:?}");
        }
    }
}

#[test]
fn keys_that_only_results_can_judge_are_refused_with_their_cause() {
    let total = "vary.bonus = [0, 1]\nvary.die = ['d4', 'd6', 'd8']\nmeasure.total = 'distribution(die + bonus)'";
    for (analysis, keys, cause) in [
        (total, "highlight = '40..50'", "no case or outcome on the chart"),
        (LEVELS, "colours = { red = { level = 3 } }", "not the chart's series"),
        (
            &format!("{LEVELS}[break_even.even]\nalong = 'level'\nreaches = '25%'"),
            "measure = 'even'\nagainst = 'hit'",
            "changes with `level`",
        ),
    ] {
        let project = Project::new().with("a.toml", format!("{analysis}\n[[chart]]\n{keys}"));
        project.oddsmith(&["run", "a.toml", "--engine", "exact"]).refused().says(cause);
    }
}
