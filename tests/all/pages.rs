//! The pages: the gallery's grid, the layouts of their charts, and the files that they carry for their readers.

use std::fs;

use base64::{Engine, prelude::BASE64_STANDARD};

use crate::support::{Project, repository};

const ANALYSIS: &str = "rules = ['odnd', 'house']\nmeasure.m = 'mean(bonus + hit)'";
const EXACTLY: &[&str] = &["--engine", "exact"];

/// Saves what a page shows, as a reader would, with the analysis in `analyses`.
fn readers_copy(page: &str) -> Project {
    let reader = Project::new();
    for part in page.split("<summary>").skip(1) {
        let name = part.split_once(": ").unwrap().1.split_once("</summary>").unwrap().0;
        let text = part.split_once("<pre>").unwrap().1.split_once("</pre>").unwrap().0;
        let text = text.replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", "\"").replace("&amp;", "&");
        reader.write(&format!("analyses/{name}"), text);
    }
    reader
}

#[test]
fn a_readers_copy_gives_the_same_figures() {
    let project = Project::new()
        .with("analyses/a.toml", ANALYSIS)
        .with("analyses/rules/house.toml", "# <b>&amp;\ntables.t = '../../data/t.csv'\ndefine.bonus = 't[1].n'")
        .with("analyses/rules/unused.toml", "define.secret = 1")
        .with("data/t.csv", "\u{feff}key,n,note\r\n1,10,\"</pre>\"\r\n");
    project.results_of("analyses/a.toml", EXACTLY).assert(&["m"], 10.55);
    for page in ["output/a/index.html", "output/index.html"].map(|path| project.read(path)) {
        assert!(!page.contains("secret") && !page.contains("<b>"));
        readers_copy(&page).results_of("analyses/a.toml", EXACTLY).assert(&["m"], 10.55);
    }
}

#[test]
fn a_copy_of_built_in_rules_is_carried_only_if_a_reader_needs_it() {
    let core = fs::read_to_string(repository("analyses/rules/core.toml")).unwrap();
    for (analysis, is_carried) in
        [(ANALYSIS.to_owned(), false), (ANALYSIS.replace("'odnd'", "'rules/core.toml', 'odnd'"), true)]
    {
        let project = Project::new()
            .with("analyses/a.toml", analysis)
            .with("analyses/rules/house.toml", "define.bonus = 1")
            .with("analyses/rules/core.toml", &core);
        project.results_of("analyses/a.toml", EXACTLY);
        let reader = readers_copy(&project.read("output/a/index.html"));
        assert_eq!(reader.path("analyses/rules/core.toml").exists(), is_carried);
        reader.results_of("analyses/a.toml", EXACTLY).assert(&["m"], 1.55);
    }
}

#[test]
fn a_huge_table_is_named_but_not_shown() {
    let table = |last: u32| format!("key,n,note\n1,2,{}\n2,{last},x", "x".repeat(1 << 20));
    let project =
        Project::new().with("a.toml", "tables.t = 't.csv'\nmeasure.m = 'mean(t[d2].n)'").with("t.csv", table(4));
    project.results_of("a.toml", EXACTLY).assert(&["m"], 3.0);
    let page = project.read("output/a/index.html");
    assert!(page.contains("too large to show: t.csv") && page.len() < 50_000);
    project.write("t.csv", table(6));
    project.oddsmith(&["check", "a.toml", "--no-charts", "--engine", "exact"]).with_status(1).says("t.csv: changed");
}

#[test]
fn the_gallery_is_made_from_each_pages_data_which_stays_text() {
    let project = Project::new().with("a.toml", "title = 'First'\nmeasure.m = 'mean(d6)'").with("secret.svg", "secret");
    project.write("b.toml", "measure.m = 'mean(d8)'");
    project.oddsmith(&["run", "a.toml", "--engine", "exact"]).succeeded();
    project.write("output/a/index.html", "Not read");
    let data = project.read("output/a/index.json").replace("\"First\"", "\"<b>First\"");
    project.write("output/a/index.json", data.replacen("\"name\":\"m\"", "\"name\":\"../../secret\"", 1));
    project.results_of("b.toml", EXACTLY);
    let gallery = project.read("output/index.html");
    assert!(gallery.contains("<h2>&lt;b&gt;First</h2>") && gallery.contains("<td>3.5</td>"));
    // "secret" in base 64.
    assert!(gallery.contains("secret.svg") && !gallery.contains("c2VjcmV0"));
}

/// What lies between each `open` and the `close` after it.
fn each_between<'a>(text: &'a str, open: &str, close: &str) -> Vec<&'a str> {
    text.split(open).skip(1).map(|rest| rest.split_once(close).unwrap().0).collect()
}

/// The width of each picture that is embedded after `attribute`.
fn embedded_widths(page: &str, attribute: &str) -> Vec<String> {
    let width = |data: &str| {
        let svg = String::from_utf8(BASE64_STANDARD.decode(data).unwrap()).unwrap();
        each_between(&svg, " width=\"", "\"")[0].to_owned()
    };
    each_between(page, &format!(" {attribute}=\"data:image/svg+xml;base64,"), "\"").into_iter().map(width).collect()
}

#[test]
fn the_gallery_opens_as_a_grid_by_subject() {
    let project = Project::new();
    let subjects = [("a", "subject = 'Swords'"), ("b", ""), ("c", "subject = '<Axes>'"), ("d", "subject = ' swords '")];
    for (name, subject) in subjects {
        project.write(&format!("analyses/{name}.toml"), format!("{subject}\nmeasure.m = 'mean(d6)'"));
    }
    project.write("analyses/b.toml", "chart = []\nmeasure.m = 'mean(d8)'\nexpect = [{ at_least = 5 }]");
    project.oddsmith(&["run", "--engine", "exact"]).with_status(1);
    let gallery = project.read("output/index.html");
    let grid = each_between(&gallery, "<nav>", "</nav>")[0];
    let groups: Vec<_> = grid.split("<h2 ").skip(1).collect();
    let contents = |group: &&str| {
        let tiles = each_between(group, "<a class=\"tile\" href=\"#", "\"");
        format!("{}: {}", group.split(['>', '<']).nth(1).unwrap(), tiles.join(" "))
    };
    assert_eq!(Vec::from_iter(groups.iter().map(contents)), ["&lt;Axes&gt;: c", "Swords: a d", "Other: b"]);
    assert_eq!(embedded_widths(grid, "src"), ["360"; 3]);
    assert!(groups[2].contains("<td>4.5</td>") && groups[2].contains("An expectation failed"));
    for target in each_between(&gallery, "href=\"#", "\"") {
        assert_eq!(gallery.matches(&format!(" id=\"{target}\"")).count(), 1, "{target}");
    }
}

#[test]
fn pages_and_the_html_to_copy_choose_between_the_layouts() {
    for (keys, ending) in [("", "svg"), ("narrow_png = true", "png")] {
        let project =
            Project::new().with("a.toml", format!("{keys}\nmeasure.'a b' = 'mean(d6)'\nchart = [{{ name = 'a, b' }}]"));
        project.oddsmith(&["run", "a.toml", "--engine", "exact"]).succeeded();
        for page in ["output/a/index.html", "output/index.html"].map(|path| project.read(path)) {
            assert_eq!([embedded_widths(&page, "srcset"), embedded_widths(&page, "src")], [["360"], ["720"]]);
            let copied = each_between(&page, "value=\"&lt;picture&gt;", "\"")[0].replace("&quot;", "\"");
            assert!(copied.contains("source media=\"(max-width: 639px)\""), "{copied}");
            for (attribute, stem) in [(" srcset=\"", ".narrow"), (" src=\"", "")] {
                assert_eq!(each_between(&copied, attribute, "\""), [format!("a%2C%20b{stem}.{ending}")]);
                assert!(project.path(&format!("output/a/a, b{stem}.{ending}")).is_file());
            }
        }
    }
}

#[test]
fn a_page_that_was_saved_without_narrow_layouts_keeps_its_place() {
    let project = Project::new().with("a.toml", "measure.m = 'mean(d6)'").with("b.toml", "measure.m = 'mean(d8)'");
    project.oddsmith(&["run", "a.toml", "--engine", "exact"]).succeeded();
    let mut data: serde_json::Value = serde_json::from_str(&project.read("output/a/index.json")).unwrap();
    data["charts"][0].as_object_mut().unwrap().remove("narrow").unwrap();
    project.write("output/a/index.json", data.to_string());
    project.oddsmith(&["run", "b.toml", "--engine", "exact"]).succeeded();
    assert_eq!(embedded_widths(&project.read("output/index.html"), "src"), ["720", "360", "720", "720"]);
}

#[test]
fn a_tile_shows_as_many_columns_as_it_has_room_for() {
    let project = Project::new();
    for (name, times) in [("a", 1), ("b", 1_000_000)] {
        let analysis =
            format!("chart = []\nvary.n = '1..6'\nmeasure.m = 'mean(n * {times})'\ntable = [{{ columns = 'n' }}]");
        project.write(&format!("analyses/{name}.toml"), analysis);
    }
    project.oddsmith(&["run", "--engine", "exact"]).succeeded();
    let gallery = project.read("output/index.html");
    let tiles = each_between(&gallery, "<a class=\"tile\"", "</a>");
    assert!(tiles[0].contains("<td>6</td>") && !tiles[0].contains("columns"), "{}", tiles[0]);
    assert!(tiles[1].contains("of 6 columns") && !tiles[1].contains("6,000,000"), "{}", tiles[1]);
}
