//! Users' text stays text, and stays inside the output folder.

use std::collections::BTreeSet;

use oddsmith::internals::report::read_results;

use super::{ROLLS, ink::Ink, run, run_beside, saved};
use crate::support::Project;

const LABELS: [&str; 7] = ["<b>&", "=SUM(A1)", "a|b", "../x", "Épée ½", "[b]*x*", "\"</article>"];

#[test]
fn awkward_labels_come_out_as_themselves() {
    let cases: String = LABELS.iter().map(|label| format!("'{label}' = {{}}\n")).collect();
    let analysis = format!(
        "title = \"<script>\\u001b[31m\"\ndescription = '<img src=x>'\n[vary.case]\n{cases}[measure]\nm = 'chance(d2 == 1)'"
    );
    let project = Project::new().with("a.toml", analysis);
    let outcome = project.oddsmith(&["run", "a.toml", "--trials", "100"]).succeeded().never_says("\u{1b}");
    let read = |file: &str| project.read(&format!("output/{file}"));

    let results = read_results(read("a/results.csv").as_bytes()).unwrap();
    assert_eq!(results.iter().map(|(name, _)| &name.cases[0].1).collect::<Vec<_>>(), LABELS);
    let drawn: Vec<_> = Ink::of(&read("a/m.svg")).texts.into_iter().map(|text| text.words).collect();
    for label in LABELS {
        assert!(outcome.stdout.contains(label) && drawn.iter().any(|text| text == label), "{label}");
    }
    let expected = [
        ("a/results.csv", &["\n'=SUM(A1),", "\n<b>&,"][..]),
        ("a/m.csv", &["\u{feff}Case,", "\n\u{200b}=SUM(A1),", "\nÉpée ½,"]),
        ("a/m.md", &["| &lt;b&gt;&amp; |", "| a\\|b |", "| \\[b\\]\\*x\\* |"]),
        ("a/m.html", &[">&lt;b&gt;&amp;<", ">&#201;p&#233;e &#189;<"]),
        ("a/m.bbcode", &["\n<b>&  ", "\n[\u{200b}b]*x*  "]),
        ("index.html", &["<h2>&lt;script&gt;", "&lt;img src=x&gt;", ">&quot;&lt;/article&gt;<", ">Épée ½<"]),
    ];
    for (file, parts) in expected {
        parts.iter().for_each(|part| assert!(read(file).contains(part), "no {part} in {file}"));
    }
    assert_eq!(["<script", "<b>", "</article>"].map(|tag| read("index.html").matches(tag).count()), [1, 0, 1]);
}

#[test]
fn labels_that_a_spreadsheet_would_run_or_alter_are_guarded() {
    let guarded = ["+1 sword", "+1", "1/2", "4-6", "May 3", "007", "-d6", "@x", " =1+1"];
    let plain = ["-1", "0.5", "0", "2d6", "B/X", "May", "1 to 3"];
    let cases: String = guarded.iter().chain(&plain).map(|label| format!("'{label}' = {{}}\n")).collect();
    let analysis = format!("[vary.case]\n{cases}\"\\u0000=a\\u001b\" = {{}}\n[measure]\nm = 'mean(-1)'");
    let [results, table] = ["results.csv", "m.csv"].map(|file| saved(&analysis, file));
    for (csv, guard) in [(&results, '\''), (&table, '\u{200b}')] {
        guarded.iter().for_each(|label| assert!(csv.contains(&format!("\n{guard}{label},")), "{label} in {csv}"));
        plain.iter().for_each(|label| assert!(csv.contains(&format!("\n{label},")), "{label} in {csv}"));
        assert!(csv.contains(&format!("\n{guard} =a ,")) && csv.contains(",-1"), "{csv}");
    }
    // Only a file that is not all ASCII needs a byte order mark.
    assert!(results.starts_with("case,") && table.starts_with("\u{feff}Case,"));
    let labels = |csv: &str| read_results(csv.as_bytes()).unwrap().into_iter().map(|(name, _)| name.cases[0].1.clone());
    assert!(labels(&results).take(guarded.len()).eq(guarded));
    assert!(labels(&results).eq(labels(&results.replace("'+1,", "+1,").replace("'1/2", "1/2"))));

    let (_, outcome) = run_beside(&format!("{analysis}\n[[table]]\npublished = 'printed.csv'"), &table);
    outcome.succeeded().says("agrees in every cell");
}

#[test]
fn unsafe_or_colliding_file_names_are_refused() {
    for name in [
        "../x",
        "a\\b",
        "/x",
        "C:x",
        ".x",
        "..",
        "",
        "NUL",
        "com1.x",
        "Results",
        "index",
        "a\u{200d}",
        &"x".repeat(300),
    ] {
        run(&format!("{ROLLS}[[table]]\nname = '{name}'")).refused().says("write `name = ");
    }
    for [first, second] in [["hit", "HIT"], ["é", "e\u{301}"]] {
        run(&format!("{ROLLS}[[chart]]\nname = '{first}'\n[[chart]]\nname = '{second}'"))
            .refused()
            .says("has this name already");
    }
}

#[test]
fn measures_of_any_name_get_safe_and_distinct_files() {
    let measures =
        ["results", "Results", "index", "con", "x", "X"].map(|name| format!("{name} = 'distribution(d2)'\n"));
    let break_even = "m = 'mean(n)'\n[break_even.'../../up']\nmeasure = 'm'\nalong = 'n'\nreaches = 1.5";
    let project =
        Project::new().with("a.toml", format!("[vary]\nn = [1, 2]\n[measure]\n{}{break_even}", measures.concat()));
    project.oddsmith(&["run", "a.toml", "--no-charts", "--trials", "100"]).succeeded();
    let files = project.files(".");
    let tables: BTreeSet<_> =
        files.keys().filter(|path| path.ends_with(".md")).map(|path| path.to_lowercase()).collect();
    let names = ["con-2", "index-2", "m", "results-2", "results-3", "up", "x-2", "x"];
    assert_eq!(tables, names.map(|name| format!("output/a/{name}.md")).into());
    assert!(files.keys().all(|path| path == "a.toml" || path.starts_with("output/")));
}

#[test]
fn the_gallery_keeps_other_analyses_and_links_only_to_files_that_exist() {
    let project = Project::new().with("b #1.toml", format!("title = 'Second'\n{ROLLS}")).with("a.toml", ROLLS);
    project.oddsmith(&["run", "b #1.toml", "--engine", "exact"]).succeeded();
    project.oddsmith(&["run", "a.toml", "--engine", "exact", "--no-charts"]).succeeded();
    let page = project.read("output/index.html");
    assert!(
        page.contains("<h2>a</h2>") && page.contains("<h2>Second</h2>") && page.contains("chance(natural &gt;= needs)")
    );
    assert!(page.contains("Figures run from 25% (Needs 16, One die) to 94% (Needs 6, Advantage)."));
    assert!(!page.contains("://"));
    let links: Vec<_> = page.split("href=\"./").skip(1).map(|rest| rest.split('"').next().unwrap()).collect();
    assert!(links.contains(&"b%20%231/hit.png"));
    for link in links {
        assert!(project.path("output").join(link.replace("%20%23", " #")).is_file(), "{link}");
    }
}
