//! Charts: their type, their layouts, and the keys that every kind has.

use std::fs;

use rayon::prelude::*;

use super::{
    ROLLS, chart_of,
    ink::{Ink, assert_fit_to_print, assert_legible},
    layouts_of,
};
use crate::support::{Project, repository, toml_files};

fn drawn(keys: &str) -> (String, Vec<u8>) {
    let project = Project::new().with("a.toml", format!("{keys}\n{ROLLS}"));
    project.oddsmith(&["run", "a.toml", "--trials", "200"]).succeeded();
    (project.read("output/a/hit.svg"), project.files("output/a").remove("hit.png").unwrap())
}

/// An analysis with each of its charts in every theme, so that its figures are worked out only once.
fn in_every_theme(analysis: &str) -> String {
    let (mut rest, mut charts, mut is_in_chart) = (String::new(), Vec::<String>::new(), false);
    for line in analysis.lines() {
        if line.starts_with('[') {
            is_in_chart = line.trim_start_matches('[').starts_with("chart");
        }
        match charts.last_mut() {
            _ if line.starts_with("[[chart]]") => charts.push(String::new()),
            Some(_) if is_in_chart && (line.starts_with("name =") || line.starts_with("theme =")) => {}
            Some(chart) if is_in_chart => *chart += &format!("{line}\n"),
            _ => rest += &format!("{line}\n"),
        }
    }
    for (place, keys) in charts.iter().enumerate() {
        for theme in ["light", "dark", "print"] {
            rest += &format!("[[chart]]\nname = 'chart-{}-{theme}'\ntheme = '{theme}'\n{keys}", place + 1);
        }
    }
    rest
}

/// Draws the analyses of a folder in each theme, and checks both layouts of every chart. Gives how many files that is.
/// `engine` is a key for those that choose none.
fn check_in_every_theme(folder: &str, engine: &str, trials: &str) -> usize {
    let project = Project::new();
    for (path, bytes) in project.files(repository(folder).to_str().unwrap()) {
        project.write(&format!("analyses/{path}"), bytes);
    }
    for path in toml_files(&project.path("analyses")) {
        let analysis = fs::read_to_string(&path).unwrap();
        let engine = if analysis.contains("\nengine =") { "" } else { engine };
        fs::write(&path, format!("{engine}\n{}", in_every_theme(&analysis))).unwrap();
    }
    // So few trials may break an expectation.
    let outcome = project.oddsmith(&["run", "--trials", trials]);
    assert!(matches!(outcome.status, Some(0 | 1)), "{}", outcome.stderr);
    check_all(&project, "output")
}

fn check_all(project: &Project, folder: &str) -> usize {
    let mut charts = project.files(folder);
    charts.retain(|path, _| path.ends_with(".svg"));
    charts.par_iter().for_each(|(path, svg)| drop(assert_fit_to_print(path, str::from_utf8(svg).unwrap())));
    assert_eq!(2 * charts.keys().filter(|path| path.ends_with(".narrow.svg")).count(), charts.len());
    charts.len()
}

#[test]
fn straining_charts_are_fit_to_print_in_every_theme_and_layout() {
    assert!(check_in_every_theme("tests/charts", "", "300") > 6 * 60);
}

#[test]
fn the_gallery_is_fit_to_print_in_every_theme_and_layout() {
    assert!(check_in_every_theme("analyses", "engine = 'simulate'", "40") > 6 * 50);
}

#[test]
fn the_saved_gallery_is_fit_to_print() {
    assert!(check_all(&Project::new(), repository("output").to_str().unwrap()) > 0);
}

#[test]
fn the_narrow_layout_is_a_png_only_when_asked() {
    for (keys, endings) in
        [("", &["narrow.svg", "png", "svg"][..]), ("narrow_png = true", &["narrow.png", "narrow.svg", "png", "svg"])]
    {
        let project = Project::new().with("a.toml", format!("{keys}\n[[chart]]\nname = 'c'\nmeasure = 'hit'\n{ROLLS}"));
        project.oddsmith(&["run", "a.toml", "--engine", "exact"]).succeeded();
        let files = project.files("output/a");
        assert_eq!(Vec::from_iter(files.keys().filter_map(|name| name.strip_prefix("c."))), endings);
        assert_eq!(
            ["c.svg", "c.narrow.svg"].map(|name| Ink::of(&project.read(&format!("output/a/{name}"))).size.0),
            [720.0, 360.0]
        );
    }
}

#[test]
fn bars_are_as_long_as_their_figures_and_need_no_axis() {
    let ink = chart_of("measure = 'hit'\nonly = 'One die'", ROLLS);
    let heights: Vec<_> = ink.blocks().map(|bar| bar.bounds.height()).collect();
    assert_eq!(Vec::from_iter(heights.iter().map(|height| (30.0 * height / heights[0]).round())), [30.0, 20.0, 10.0]);
    let percentages =
        |ink: &Ink| ink.words().into_iter().filter(|words| words.ends_with('%')).collect::<Vec<_>>().join(" ");
    assert_eq!(percentages(&ink), "75% 50% 25%");
    assert_eq!(
        percentages(&chart_of("measure = 'hit'\nonly = 'One die'\nvalue_labels = false", ROLLS)),
        "80% 60% 40% 20% 0%"
    );
}

#[test]
fn the_figures_of_neighbouring_bars_keep_their_distance() {
    for count in 4..=8 {
        let analysis = format!("vary._n = '1..{count}'\nvary._k = [1, 2, 3]\nmeasure.hit = 'chance(d100 <= 58)'");
        for ink in layouts_of("kind = 'bar'\nx = '_n'", &analysis) {
            let figures = Vec::from_iter(ink.texts.iter().filter(|it| it.words.starts_with("58")).map(|it| it.bounds));
            assert_eq!(figures.len(), 3 * count);
            assert!(figures.windows(2).all(|it| it[1].left() > it[0].right() + 7.0 || it[1].top() > it[0].bottom()));
        }
    }
}

#[test]
fn in_print_every_bar_has_the_grey_of_its_key() {
    let ink = chart_of("measure = 'hit'\nx = 'needs'\ntheme = 'print'\nhighlight = { needs = 11 }", ROLLS);
    let greys = Vec::from_iter(ink.blocks().map(|it| it.colour));
    assert_eq!(greys, greys[..2].repeat(4));
}

#[test]
fn a_chart_has_the_words_and_size_asked_for() {
    let keys =
        "title = 'T'\nsubtitle = 'S'\ncaption = 'C.'\nx_label = 'X'\ny_label = 'Y'\nalt = 'A'\nsize = [500, 300]";
    let (svg, png) = drawn(&format!("[[chart]]\nmeasure = 'hit'\n{keys}"));
    let ink = Ink::of(&svg);
    for wanted in ["T", "S", "C. Exact figures.", "Y, by X", "Advantage", "94%"] {
        ink.text(wanted);
    }
    assert!(svg.contains("<title>A</title>"));
    assert_eq!(png::Decoder::new(std::io::Cursor::new(png)).read_info().unwrap().info().size(), (1000, 600));
}

#[test]
fn the_print_theme_is_all_grey_and_the_dark_one_is_dark() {
    let palette = |theme: &str| {
        let (_, png) = drawn(&format!("theme = '{theme}'"));
        png::Decoder::new(std::io::Cursor::new(png)).read_info().unwrap().info().palette.as_ref().unwrap().to_vec()
    };
    assert!(palette("print").chunks(3).all(|colour| colour[0] == colour[1] && colour[1] == colour[2]));
    assert!(palette("dark")[..3].iter().all(|&level| level < 50));
}

#[test]
fn estimates_get_their_intervals_and_say_so() {
    for (kind, shape) in [("bar", "<polyline"), ("line", "opacity=\"0.2\"")] {
        let chart = format!("[[chart]]\nmeasure = 'hit'\nkind = '{kind}'");
        let [exact, rough] = ["", "engine = 'simulate'"].map(|engine| drawn(&format!("{engine}\n{chart}")).0);
        assert!(rough.matches(shape).count() > exact.matches(shape).count(), "{kind}");
        assert!(rough.contains("Estimated from 200 simulated trials") && exact.contains("Exact figures"));
    }
}

#[test]
fn a_whisker_shows_on_its_bar_and_is_left_out_if_it_is_tiny() {
    let whiskers = |trials: u32| {
        let analysis =
            format!("engine = 'simulate'\ntrials = {trials}\nvary.n = [8, 12]\nmeasure.hit = 'chance(d20 > n)'");
        let project = Project::new().with("a.toml", analysis);
        project.oddsmith(&["run", "a.toml"]).succeeded();
        let shapes = Ink::of(&project.read("output/a/hit.svg")).shapes.into_iter();
        shapes
            .filter(|it| !it.is_filled && it.bounds.width() == 0.0)
            .map(|it| it.colour == [255; 3])
            .collect::<Vec<_>>()
    };
    assert_eq!(whiskers(100), [true, false, true, false]);
    assert!(whiskers(100_000).is_empty());
}

#[test]
fn a_reference_or_range_goes_to_the_scales_that_it_suits() {
    let ticks = |keys: &str| -> Vec<_> {
        Ink::of(&drawn(&format!("[[chart]]\nname = 'hit'\nvalue_labels = false\n{keys}")).0)
            .texts
            .into_iter()
            .map(|text| text.words)
            .collect()
    };
    let percentages = |keys| ticks(keys).into_iter().filter(|text| text.ends_with('%')).collect::<Vec<_>>();
    for keys in ["reference = 600", "range = [0, 600]"] {
        assert_eq!(percentages(keys), percentages(""));
        assert!(ticks(keys).contains(&"600".into()));
    }
    let dashes = |keys: &str| drawn(&format!("[[chart]]\nname = 'hit'\n{keys}")).0.matches("<polyline").count();
    // With `range`, the scales are the same with the line as without.
    let [none, chance, mean, both] = ["", "reference = '50%'", "reference = 10", "reference = 0.5"]
        .map(|keys| dashes(&format!("range = [0, 20]\n{keys}")));
    assert!(chance > none && mean > none && both - none == (chance - none) + (mean - none));
}

#[test]
fn no_figure_in_a_key_makes_a_chart_huge() {
    let mut keys = String::new();
    for kind in ["kind = 'bar'", "kind = 'heatmap'", "scale = 'log'", "baseline = 'One die'\ncompare = 'ratio'"] {
        for figures in
            ["reference = 1e9", "reference = -1.7e308", "range = [-1.7e308, 1.7e308]", "range = [5e-324, 1e-300]"]
        {
            keys += &format!("[[chart]]\nsize = [400, 300]\n{kind}\n{figures}\n");
        }
    }
    let project = Project::new().with("a.toml", keys + ROLLS);
    project.oddsmith(&["run", "a.toml", "--engine", "exact"]).succeeded();
    for (path, svg) in project.files("output/a").iter().filter(|(path, _)| path.ends_with(".svg")) {
        assert!(svg.len() < 30_000, "{path}");
        assert_legible(path, str::from_utf8(svg).unwrap());
    }
}
