//! Charts, read back by the library that draws their PNGs.

use std::sync::LazyLock;

use resvg::usvg::{self, FontdbResolver, Node, Rect, fontdb::Database};

use super::ROLLS;
use crate::support::{Project, repository};

static FONTS: LazyLock<FontdbResolver> = LazyLock::new(|| {
    FontdbResolver::new(|| {
        let mut fonts = Database::new();
        fonts.load_font_data(dejavu::sans_condensed::regular().to_vec());
        fonts.load_font_data(dejavu::sans_condensed::bold().to_vec());
        fonts.set_sans_serif_family("DejaVu Sans");
        fonts
    })
});

fn parse(svg: &str) -> usvg::Tree {
    usvg::Tree::from_str(svg, &usvg::Options::default(), &usvg::Resolvers { font: &*FONTS, ..Default::default() })
        .unwrap()
}

fn leaves(group: &usvg::Group) -> Vec<&Node> {
    let nodes = group.children().iter();
    nodes.flat_map(|node| if let Node::Group(inner) = node { leaves(inner) } else { vec![node] }).collect()
}

/// Each text, and the box around its ink.
pub fn texts(svg: &str) -> Vec<(String, Rect)> {
    let text = |node: &Node| match node {
        Node::Text(text) => Some((text.chunks()[0].text().to_owned(), text.abs_stroke_bounding_box())),
        _ => None,
    };
    leaves(parse(svg).root()).into_iter().filter_map(text).collect()
}

/// Asserts that no text is lost, is cut off or touches another.
#[track_caller]
pub fn assert_legible(name: &str, svg: &str) {
    let (size, texts) = (parse(svg).size(), texts(svg));
    assert_eq!(texts.len(), svg.matches("<text ").count(), "{name}");
    for (place, (text, ink)) in texts.iter().enumerate() {
        let is_inside =
            ink.left() > 0.0 && ink.top() > 0.0 && ink.right() < size.width() && ink.bottom() < size.height();
        assert!(is_inside, "{name}: {text:?} is cut off at {ink:?}");
        assert!(!text.contains("NaN") && !text.contains("inf"), "{name}: {text}");
        let other = texts[..place].iter().find(|(_, other)| other.intersect(ink).is_some());
        assert!(other.is_none(), "{name}: {text:?} at {ink:?} touches {other:?}");
    }
}

fn drawn(keys: &str) -> (String, Vec<u8>) {
    let project = Project::new().with("a.toml", format!("{keys}\n{ROLLS}"));
    project.oddsmith(&["run", "a.toml", "--trials", "200"]).succeeded();
    (project.read("output/a/hit.svg"), project.files("output/a").remove("hit.png").unwrap())
}

#[test]
fn straining_charts_are_legible() {
    let project = Project::new();
    project.oddsmith(&["run", repository("tests/charts").to_str().unwrap(), "--trials", "300"]).succeeded();
    let mut charts = project.files("output");
    charts.retain(|path, _| path.ends_with(".svg"));
    assert!(charts.len() > 35);
    charts.iter().for_each(|(path, svg)| assert_legible(path, str::from_utf8(svg).unwrap()));
}

#[test]
fn the_gallery_is_legible() {
    let mut charts = Project::new().files(repository("output").to_str().unwrap());
    charts.retain(|path, _| path.ends_with(".svg"));
    assert!(!charts.is_empty());
    charts.iter().for_each(|(path, svg)| assert_legible(path, str::from_utf8(svg).unwrap()));
}

#[test]
fn bars_are_as_long_as_their_figures() {
    let (svg, _) = drawn("[[chart]]\nmeasure = 'hit'\nonly = 'One die'");
    let is_blue = |path: &usvg::Path| matches!(path.fill().map(usvg::Fill::paint), Some(&usvg::Paint::Color(colour)) if colour.blue == 0xb2);
    let height = |node: &Node| {
        matches!(node, Node::Path(path) if is_blue(path)).then(|| node.abs_bounding_box().unwrap().height())
    };
    let heights: Vec<_> = leaves(parse(&svg).root()).into_iter().filter_map(height).collect();
    assert_eq!(
        heights.iter().map(|height| (30.0 * height / heights[0]).round()).collect::<Vec<_>>(),
        [30.0, 20.0, 10.0]
    );
}

#[test]
fn a_chart_has_the_words_and_size_asked_for() {
    let keys =
        "title = 'T'\nsubtitle = 'S'\ncaption = 'C.'\nx_label = 'X'\ny_label = 'Y'\nalt = 'A'\nsize = [500, 300]";
    let (svg, png) = drawn(&format!("[[chart]]\nmeasure = 'hit'\n{keys}"));
    let texts: Vec<_> = texts(&svg).into_iter().map(|(text, _)| text).collect();
    for wanted in ["T", "S", "C. Exact figures.", "X", "Y", "Advantage", "94%", "100%"] {
        assert!(texts.iter().any(|text| text == wanted), "no {wanted} in {texts:?}");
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
fn a_reference_or_range_goes_to_the_scales_that_it_suits() {
    let ticks = |keys: &str| -> Vec<_> {
        texts(&drawn(&format!("[[chart]]\nname = 'hit'\n{keys}")).0).into_iter().map(|(text, _)| text).collect()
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
