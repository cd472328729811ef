//! What each kind of chart draws, and what it leaves out.

use super::{
    ROLLS, chart_of,
    ink::{Ink, middle},
    layouts_of,
};

#[test]
fn lines_and_reference_lines_are_named_where_they_are() {
    let analysis = "vary.level = '1..9'\nvary.die = ['d20', 'd10']\nmeasure.hit = 'chance(die <= level)'";
    let ink = chart_of("reference = '25%'\nreference_label = 'Poor odds'", analysis);
    assert_eq!(ink.lines().len(), 2);
    for (line, name) in ink.lines().into_iter().zip(["d20", "d10"]) {
        let (end, name) = (line.corners[8], ink.text(name).bounds);
        assert!((name.top()..name.bottom()).contains(&end.1) && (0.0..25.0).contains(&(name.left() - end.0)));
        assert!(ink.circles(true).iter().all(|marker| marker.bounds.left() < end.0));
    }
    assert!((middle(ink.text("Poor odds").bounds).1 - middle(ink.text("25%").bounds).1).abs() < 16.0);
}

#[test]
fn equal_lines_are_one_line_under_both_names() {
    let analysis = "vary.level = '1..9'\nvary.die = ['d20', 'd10', '21 - d20']\nmeasure.hit = 'chance(die <= level)'";
    let ink = chart_of("", analysis);
    assert!(ink.lines().len() == 2 && ink.says("d20 = 21 - d20"), "{:?}", ink.words());
}

#[test]
fn steps_are_drawn_as_steps_and_slopes_as_slopes() {
    let is_stepped = |measure: &str, keys: &str| {
        let ink = chart_of(keys, &format!("vary.level = '1..12'\nmeasure.hit = 'chance({measure})'"));
        ink.lines()[0].corners.windows(2).all(|pair| pair[0].0 == pair[1].0 || pair[0].1 == pair[1].1)
    };
    assert!(is_stepped("d20 <= 1 + 3 * (level // 4)", "") && is_stepped("d20 <= level", "steps = true"));
    assert!(
        !is_stepped("d20 <= level", "")
            && !is_stepped("d4 + 4 <= level", "")
            && !is_stepped("d20 <= level // 4", "steps = false")
    );
}

#[test]
fn steps_that_rise_together_do_not_hide_each_other() {
    let ink = chart_of("", "vary.level = '1..9'\nvary.k = [3, 4]\nmeasure.m = 'mean(k * (1 + level // 4))'");
    let riser = |line: usize| ink.lines()[line].corners.windows(2).find(|it| it[0].1 != it[1].1).unwrap()[0].0;
    assert!((riser(0) - riser(1)).abs() > ink.lines()[0].thickness);
}

#[test]
fn a_reference_line_lies_over_bars_and_clear_of_their_figures() {
    let analysis = "vary.n = [49, 80]\nmeasure.hit = 'chance(d100 <= n)'";
    for keys in ["horizontal = true", "horizontal = false"] {
        for ink in layouts_of(&format!("{keys}\nreference = '50%'\nreference_label = 'Even'"), analysis) {
            let (bar, figure) = (ink.blocks().next().unwrap(), ink.text("49%"));
            assert!(bar.bounds.intersect(&figure.bounds).is_some() && figure.colour == [255; 3], "{keys}");
            assert!(ink.says("Even (50%)") && !ink.shapes.last().unwrap().is_filled, "{keys}");
        }
    }
}

#[test]
fn a_heat_map_turns_round_on_a_phone_to_keep_its_figures() {
    let analysis = "vary.level = '1..12'\nvary.k = [100, 101]\nmeasure.m = 'mean(level * k)'";
    let [wide, narrow] = layouts_of("kind = 'heatmap'\nx = 'level'", analysis);
    let place = |ink: &Ink, words| middle(ink.text(words).bounds);
    assert!(wide.says("Level →") && (place(&wide, "707").1 - place(&wide, "808").1).abs() < 2.0);
    assert!(narrow.says("Level ↓") && (place(&narrow, "707").0 - place(&narrow, "808").0).abs() < 2.0);
    assert!((place(&narrow, "707").1 - place(&narrow, "7").1).abs() < 2.0);
}

#[test]
fn categories_are_never_joined_by_a_line() {
    let ink = chart_of("kind = 'line'\nmeasure = 'hit'\nx = 'roll'\nonly = { needs = 11 }", ROLLS);
    assert!(ink.lines().is_empty() && ink.circles(true).len() == 2);
}

#[test]
fn a_heat_map_has_its_heads_on_top_zero_in_its_key_and_figures_that_stand_out() {
    let analysis = "vary.needs = [6, 11, 16]\nvary.die = ['d20', '3d6', '2d10']\nmeasure.hit = 'chance(die >= needs)'";
    let light = |colour: [u8; 3]| {
        let linear = colour.map(|level| ((f32::from(level) / 255.0 + 0.055) / 1.055).powf(2.4));
        0.05 + 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]
    };
    for theme in ["light", "dark", "print"] {
        let ink = chart_of(&format!("kind = 'heatmap'\nx = 'needs'\nbaseline = 'd20'\ntheme = '{theme}'"), analysis);
        let tiles: Vec<_> = ink.blocks().filter(|block| block.bounds.width() > 100.0).collect();
        assert!(
            tiles.len() == 6
                && ["0", "6", "11", "16"].iter().all(|head| ink.text(head).bounds.bottom() < tiles[0].bounds.top())
        );
        for tile in tiles {
            let figure = ink.texts.iter().find(|text| text.bounds.intersect(&tile.bounds).is_some()).unwrap();
            let [a, b] = [figure.colour, tile.colour].map(light);
            assert!(a.max(b) / a.min(b) > 6.0, "{theme}: {figure:?} on {tile:?}");
        }
    }
}

#[test]
fn ticks_are_short_and_alike_and_minus_signs_are_true() {
    let ticks = |measure: &str, keys: &str| {
        chart_of(&format!("value_labels = false\n{keys}"), &format!("vary.n = '-1..3'\nmeasure.m = 'mean({measure})'"))
    };
    assert!(ticks("n / 2 + 1", "").says("−1 0 1 2 3 2.5 2.0 1.5 1.0 0.5 0"));
    assert!(ticks("(n + 2) * 20000000", "").says("100M 80M 60M 40M 20M 0"));
    assert!(
        chart_of("", "vary._rule = { words = ['Initiative -1', '2-5'] }\nmeasure.m = 'mean(d6)'")
            .says("Initiative −1 2-5")
    );
}

#[test]
fn panels_with_their_own_scales_say_so() {
    let analysis =
        "vary.level = '1..5'\nmeasure.often = 'chance(d20 <= level)'\nmeasure.seldom = 'chance(d200 <= level)'";
    assert!(chart_of("panels = 'measure'", analysis).says("each panel has its own scale"));
}

/// So many beasts, of which the one at a place has 1 + 37 times that, modulo their count, as its size.
fn bestiary(count: usize) -> String {
    let rows = String::from_iter((0..count).map(|place| format!("Beast {place}, {}\n", 1 + place * 37 % count)));
    format!(
        "tables.beasts = \"\"\"\nbeast, size\n{rows}\"\"\"\nvary.beast = {{ rows = 'beasts' }}\nmeasure.worth = 'mean(2 * beasts[beast].size)'\n"
    )
}

fn beasts(ink: &Ink) -> Vec<&str> {
    ink.words().into_iter().filter(|words| words.starts_with("Beast ")).collect()
}

#[test]
fn a_whole_bestiary_is_ranked_unasked() {
    let ink = chart_of("", &bestiary(230));
    let mut places: Vec<_> = (0..230).collect();
    places.sort_by_key(|place| std::cmp::Reverse(place * 37 % 230));
    assert_eq!(beasts(&ink), Vec::from_iter(places.iter().map(|place| format!("Beast {place}"))));
    let dots: Vec<_> = ink.circles(true).iter().map(|dot| middle(dot.bounds).0).collect();
    let per_point = (middle(ink.text("500").bounds).0 - middle(ink.text("0").bounds).0) / 500.0;
    assert!(dots.len() == 230 && (dots[0] - dots[229] - 458.0 * per_point).abs() < 2.0);
}

#[test]
fn a_ranking_of_thousands_keeps_both_ends_and_what_is_highlighted() {
    let ink = chart_of("highlight = 'Beast 1'", &bestiary(3000));
    // 37 × 2,027 is 74,999.
    for name in ["Beast 2027 (#1)", "Beast 1 (#2,963)", "Beast 0 (#3,000)"] {
        ink.text(name);
    }
    assert!(beasts(&ink).len() < 100 && ink.says("Of 3,000 cases"));
}

#[test]
fn a_break_even_outside_its_axis_is_drawn_at_that_end() {
    let analysis = "vary.bonus = '1..4'\nvary.foe = { words = ['weak', 'fair', 'strong'] }\ndefine.needs = \"if foe == 'weak' then 5 else if foe == 'fair' then 13 else 19\"\n\
                    measure.hit = 'chance(d20 + bonus >= needs)'\n[break_even.even]\nalong = 'bonus'\nreaches = '50%'";
    for keys in ["kind = 'ranked'", "kind = 'bar'\nsort = 'descending'"] {
        let ink = chart_of(&format!("measure = 'even'\n{keys}"), analysis);
        let [above, below] = [">4", "<1"].map(|mark| middle(ink.text(mark).bounds));
        assert!(ink.says("Strong Fair Weak") && above.0 > below.0 + 200.0 && above.1 < below.1, "{keys}");
    }
}

#[test]
fn a_scatter_puts_each_case_at_its_two_figures_and_names_it() {
    let with_measure = bestiary(5) + "measure.bulk = 'mean(beasts[beast].size)'";
    for against in ["size", "beast.size", "bulk"] {
        let ink = chart_of(&format!("measure = 'worth'\nagainst = '{against}'"), &with_measure);
        let lowest = |words: &str| {
            ink.texts
                .iter()
                .filter(|it| it.words == words)
                .map(|it| middle(it.bounds))
                .max_by(|a, b| a.1.total_cmp(&b.1))
                .unwrap()
        };
        let leftmost = |words: &str| {
            ink.texts
                .iter()
                .filter(|it| it.words == words)
                .map(|it| middle(it.bounds))
                .min_by(|a, b| a.0.total_cmp(&b.0))
                .unwrap()
        };
        for (place, (dot, size)) in ink.circles(true).into_iter().zip([1, 3, 5, 2, 4]).enumerate() {
            let ((x, y), name) = (middle(dot.bounds), middle(ink.text(&format!("Beast {place}")).bounds));
            assert!(
                (x - lowest(&size.to_string()).0).abs() < 2.0 && (y - leftmost(&(2 * size).to_string()).1).abs() < 2.0,
                "{against}"
            );
            assert!((x - name.0).hypot(y - name.1) < 45.0);
        }
    }
}

#[test]
fn a_highlighted_point_is_named_in_any_crowd() {
    let crowd = "vary.n = '1..2000'\nmeasure.up = 'mean(n * 37 % 101)'\nmeasure.along = 'mean(n * 53 % 97)'";
    chart_of("against = 'along'\nhighlight = { n = 1000 }", crowd).text("N 1,000");
}
