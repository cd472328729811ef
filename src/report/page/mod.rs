//! An analysis's page, and the gallery that joins such pages.
//!
//! The gallery is made from the pages themselves, so that it stays right when only one analysis is run again.

pub mod attachments;

use base64::{Engine, prelude::BASE64_STANDARD};

use super::{About, RESULTS_FILE, chart::Drawing, escape, table::Table};

/// Marks the part of a page that goes into the gallery. Users' text cannot hold these, since it is escaped.
const OPEN: &str = "<article data-oddsmith>";
const CLOSE: &str = "</article>";
const GENERATOR: &str = "<meta name=\"generator\" content=\"oddsmith\">";
/// Starts each link to a file of the analysis.
const OWN_FILE: &str = "href=\"./";

/// As much of a table as a page shows.
const ROWS: usize = 100;
const COLUMNS: usize = 30;

/// A table, and its cells that differ from a published one.
pub struct Tabled {
    pub table: Table,
    pub differences: Option<Table>,
}

/// The page of one analysis.
pub fn page(about: &About, charts: &[Drawing], tables: &[Tabled], failures: &[String]) -> String {
    let title = text(about.title.unwrap_or(about.stem));
    let description = about.description.unwrap_or_default().replace("\r\n", "\n");
    let paragraphs = description.split("\n\n").filter(|paragraph| !paragraph.trim().is_empty());
    let mut body: String = paragraphs.map(|paragraph| format!("<p>{}</p>\n", text(paragraph.trim()))).collect();
    body.extend(about.source.map(|source| format!("<p class=\"source\">Source: {}</p>\n", text(source))));
    if !failures.is_empty() {
        let items: String =
            failures.iter().map(|line| format!("<li>Expectation failed: {}</li>\n", text(line))).collect();
        body += &format!("<ul class=\"failures\">\n{items}</ul>\n");
    }
    body.extend(charts.iter().map(figure));
    for Tabled { table, differences } in tables {
        body += &table_to_copy(table);
        body.extend(differences.iter().map(published));
    }
    let made_by: String = about.attachments.iter().map(attachments::Attachment::markup).collect();
    let results = link(RESULTS_FILE, RESULTS_FILE);
    document(
        &title,
        &format!(
            "<main>\n{OPEN}\n<h2>{title}</h2>\n{body}{made_by}<p class=\"files\">Every figure: {results}</p>\n{CLOSE}\n</main>"
        ),
    )
}

/// Joins analyses' own pages, each given with its folder's name, into the gallery. Other pages are passed over.
pub fn gallery<'a>(pages: impl IntoIterator<Item = (&'a str, &'a str)>) -> String {
    let mut pages: Vec<_> = pages.into_iter().collect();
    pages.sort();
    let (mut contents, mut articles) = (String::new(), String::new());
    for (folder, page) in pages {
        let Some((title, article)) = between(page, "<title>", "</title>").zip(between(page, OPEN, CLOSE)) else {
            continue;
        };
        let folder = address(folder);
        let article = article.replace("\r\n", "\n").replace(OWN_FILE, &format!("{OWN_FILE}{folder}/"));
        contents += &format!("<li><a href=\"#{folder}\">{title}</a></li>\n");
        articles += &format!("<article id=\"{folder}\">{article}{CLOSE}\n");
    }
    document("The odds", &format!("<h1>The odds</h1>\n<nav><ol>\n{contents}</ol></nav>\n<main>\n{articles}</main>"))
}

/// Whether a page is one that [`gallery`] made.
pub fn is_gallery(page: &[u8]) -> bool {
    let page = String::from_utf8_lossy(page);
    page.contains(GENERATOR) && !page.contains(OPEN)
}

fn document(title: &str, body: &str) -> String {
    let (style, script) = (include_str!("style.css"), include_str!("copy.js"));
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         {GENERATOR}\n<title>{title}</title>\n<link rel=\"icon\" href=\"data:,\">\n\
         <style>\n{style}</style>\n{body}\n<script>\n{script}</script>\n</html>\n"
    )
}

fn figure(chart: &Drawing) -> String {
    let [png, svg] = ["png", "svg"].map(|ending| format!("{}.{ending}", chart.name));
    let ([width, height], alt, data) = (chart.size, text(&chart.alt), BASE64_STANDARD.encode(&chart.svg));
    format!(
        "<figure><a {OWN_FILE}{}\"><img alt=\"{alt}\" width=\"{width}\" height=\"{height}\" \
         src=\"data:image/svg+xml;base64,{data}\"></a>\n<figcaption>{} · {}</figcaption></figure>\n",
        address(&png),
        link(&png, "PNG"),
        link(&svg, "SVG")
    )
}

fn table_to_copy(table: &Table) -> String {
    let file = |ending: &str, label: &str| link(&format!("{}.{ending}", table.name), label);
    let (markup, ways) = match table.cut_to(ROWS, COLUMNS) {
        Some(cut) => (
            cut.html_markup(),
            [file("md", "Markdown"), file("html", "HTML"), file("bbcode", "BBCode")].join(" · ") + " ·",
        ),
        None => {
            let copies = [("Markdown", table.markdown()), ("HTML", String::new()), ("BBCode", table.bbcode())];
            let buttons =
                copies.map(|(label, copy)| format!("<button value=\"{}\">Copy {label}</button>", escape::html(&copy)));
            (table.html_markup(), buttons.join("\n"))
        }
    };
    format!(
        "<div class=\"table\"><div class=\"scroll\">\n{markup}</div>\n<p class=\"files\">{ways} {}</p></div>\n",
        file("csv", "CSV")
    )
}

fn published(differences: &Table) -> String {
    let markup = match differences.cut_to(ROWS, COLUMNS) {
        _ if differences.rows.is_empty() => {
            format!("<p>{}. {}</p>", text(&differences.title), text(&differences.notes.concat()))
        }
        Some(cut) => cut.html_markup(),
        None => differences.html_markup(),
    };
    let file = link(&format!("{}.csv", differences.name), "CSV");
    format!(
        "<div class=\"table published\"><div class=\"scroll\">\n{markup}</div>\n<p class=\"files\">{file}</p></div>\n"
    )
}

fn link(file: &str, label: &str) -> String {
    format!("<a {OWN_FILE}{}\">{label}</a>", address(file))
}

/// A file's name as part of an address.
fn address(name: &str) -> String {
    let is_safe = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte);
    name.bytes().map(|byte| if is_safe(byte) { char::from(byte).to_string() } else { format!("%{byte:02X}") }).collect()
}

fn text(text: &str) -> String {
    escape::html(&escape::plain(text))
}

fn between<'a>(text: &'a str, open: &str, close: &str) -> Option<&'a str> {
    Some(text.split_once(open)?.1.split_once(close)?.0)
}
