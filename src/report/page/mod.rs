//! An analysis's page, and the gallery that joins such pages.
//!
//! A page is saved as data too, so that the gallery can show the analyses that are not run again.

mod format_1;

use std::borrow::Cow;

use base64::{Engine, prelude::BASE64_STANDARD};
use maud::{Markup, PreEscaped, html};
use serde::{Deserialize, Serialize};

use super::{About, File, RESULTS_FILE, attachments::Attachment, chart::Drawing, escape::plain, table::TextTable};

/// The name of the gallery in the output folder, and of each analysis's own page in its folder.
pub const PAGE_FILE: &str = "index.html";
/// The name of the data beside an analysis's own page.
pub const PAGE_DATA_FILE: &str = "index.json";

/// What an analysis's page shows. Every later version must be able to read what this one saves.
#[derive(Serialize, Deserialize)]
pub struct Page {
    title: String,
    paragraphs: Vec<String>,
    source: Option<String>,
    failures: Vec<String>,
    charts: Vec<Drawing>,
    tables: Vec<ShownTable>,
    attachments: Vec<Attachment>,
}

/// As much of a table as a page shows.
#[derive(Serialize, Deserialize)]
pub struct ShownTable {
    table: TextTable,
    /// Its Markdown and BBCode, unless it is cut short.
    copies: Option<[String; 2]>,
    /// Whether it lists the differences from a published table.
    is_comparison: bool,
}

impl ShownTable {
    pub fn new(table: &TextTable, is_comparison: bool) -> Self {
        const ROWS: usize = 100;
        const COLUMNS: usize = 30;
        let cut = table.cut_to(ROWS, COLUMNS);
        let copies = (cut.is_none() && !is_comparison).then(|| [table.markdown(), table.bbcode()]);
        Self { table: cut.unwrap_or_else(|| table.clone()), copies, is_comparison }
    }
}

impl Page {
    pub fn new(about: &About, charts: Vec<Drawing>, tables: Vec<ShownTable>, failures: Vec<String>) -> Self {
        let description = about.description.unwrap_or_default().replace("\r\n", "\n");
        let paragraphs = description.split("\n\n").map(str::trim).filter(|paragraph| !paragraph.is_empty());
        let (title, source) = (about.title.unwrap_or(about.stem).into(), about.source.map(String::from));
        let (paragraphs, attachments) = (paragraphs.map(String::from).collect(), about.attachments.into());
        Self { title, paragraphs, source, failures, charts, tables, attachments }
    }

    /// The page, and its data.
    pub fn files(&self) -> [File; 2] {
        let body = html! { main { "\n" article data-oddsmith { (self.article("./")) } "\n" } };
        let data = serde_json::to_string(self).expect("it is plain data") + "\n";
        [document(&self.title, body), File { name: PAGE_DATA_FILE.into(), bytes: data.into() }]
    }

    /// `folder` leads to the analysis's files.
    fn article(&self, folder: &str) -> Markup {
        let href = |stem: &str, ending: &str| format!("{folder}{}.{ending}", address(stem));
        let links = |stem: &str, formats: &[&str]| {
            html! {
                @for (place, &ending) in formats.iter().enumerate() {
                    @if place > 0 { " · " }
                    a href=(href(stem, ending)) {
                        @match ending { "md" => "Markdown", "bbcode" => "BBCode", _ => (ending.to_uppercase()) }
                    }
                }
            }
        };
        html! { "\n"
            h2 { (plain(&self.title)) } "\n"
            @for paragraph in &self.paragraphs { p { (plain(paragraph)) } "\n" }
            @if let Some(source) = &self.source { p.source { "Source: " (plain(source)) } "\n" }
            @if !self.failures.is_empty() {
                ul.failures { "\n" @for line in &self.failures { li { "Expectation failed: " (plain(line)) } "\n" } } "\n"
            }
            @for Drawing { name, svg, size: [width, height], alt, .. } in &self.charts {
                figure {
                    a href=(href(name, Drawing::FORMATS[0])) {
                        img alt=(plain(alt)) width=(width) height=(height)
                            src={ "data:image/svg+xml;base64," (BASE64_STANDARD.encode(svg)) };
                    } "\n"
                    figcaption { (links(name, Drawing::FORMATS)) }
                } "\n"
            }
            @for ShownTable { table, copies, is_comparison } in &self.tables {
                div.table.published[*is_comparison] {
                    div.scroll { "\n"
                        @if *is_comparison && table.rows.is_empty() {
                            p { (plain(&table.title)) ". " (plain(&table.notes.concat())) }
                        } @else { (table.markup()) }
                    } "\n"
                    p.files {
                        @if let Some([markdown, bbcode]) = copies {
                            button value=(markdown) { "Copy Markdown" } "\n"
                            button value="" { "Copy HTML" } "\n"
                            button value=(bbcode) { "Copy BBCode" } " "
                        } @else if !is_comparison { (links(&table.name, &["md", "html", "bbcode"])) " · " }
                        (links(&table.name, &["csv"]))
                    }
                } "\n"
            }
            @for Attachment { kind, name, text } in &self.attachments {
                details { summary { (kind.label()) ": " (name) } "\n" pre { (text) } "\n" } "\n"
            }
            p.files { "Every figure: " a href={ (folder) (RESULTS_FILE) } { (RESULTS_FILE) } } "\n"
        }
    }
}

/// An analysis's page, read back.
pub enum SavedPage {
    Data(Page),
    Format1(String),
}

impl SavedPage {
    /// `read` gives the bytes of a file in the analysis's folder, if there is one.
    pub fn read<E>(read: impl Fn(&str) -> Result<Option<Vec<u8>>, E>) -> Result<Option<Self>, E> {
        let text = |name: &str| Ok(read(name)?.map(|bytes| String::from_utf8_lossy(&bytes).replace("\r\n", "\n")));
        let Some(mut page) = text(PAGE_DATA_FILE)?.and_then(|data| serde_json::from_str::<Page>(&data).ok()) else {
            return Ok(text(PAGE_FILE)?.map(Self::Format1));
        };
        for chart in &mut page.charts {
            chart.svg = text(&format!("{}.svg", chart.name))?.unwrap_or_default();
        }
        Ok(Some(Self::Data(page)))
    }

    pub fn attachments(self) -> Vec<Attachment> {
        match self {
            Self::Data(page) => page.attachments,
            Self::Format1(page) => format_1::attachments(&page),
        }
    }
}

/// Joins analyses' pages, each given with its folder's name, into the gallery.
pub fn gallery<'a>(pages: impl Iterator<Item = (Cow<'a, str>, &'a SavedPage)>) -> File {
    let entry = |(folder, page): (Cow<str>, &SavedPage)| {
        let folder = address(&folder);
        let [title, article] = match page {
            SavedPage::Data(page) => [html!((plain(&page.title))), page.article(&format!("./{folder}/"))],
            SavedPage::Format1(page) => format_1::article(page, &folder)?.map(PreEscaped),
        };
        Some((folder, title, article))
    };
    let entries: Vec<_> = pages.filter_map(entry).collect();
    let body = html! {
        h1 { "The odds" } "\n"
        nav { ol { "\n" @for (folder, title, _) in &entries { li { a href={ "#" (folder) } { (title) } } "\n" } } } "\n"
        main { "\n" @for (folder, _, contents) in &entries { article id=(folder) { (contents) } "\n" } }
    };
    document("The odds", body)
}

/// Whether a page is one that [`gallery`] made.
pub fn is_gallery(page: &[u8]) -> bool {
    let page = String::from_utf8_lossy(page);
    page.contains("<meta name=\"generator\" content=\"oddsmith\">") && format_1::article(&page, "").is_none()
}

fn document(title: &str, body: Markup) -> File {
    let page = html! {
        (PreEscaped("<!doctype html>\n"))
        html lang="en" { "\n"
            meta charset="utf-8"; "\n"
            meta name="viewport" content="width=device-width, initial-scale=1"; "\n"
            meta name="generator" content="oddsmith"; "\n"
            title { (plain(title)) } "\n"
            link rel="icon" href="data:,"; "\n"
            style { "\n" (PreEscaped(include_str!("style.css"))) } "\n"
            (body) "\n"
            script { "\n" (PreEscaped(include_str!("copy.js"))) } "\n"
        } "\n"
    };
    File { name: PAGE_FILE.into(), bytes: page.0.into() }
}

/// A file's name as part of an address.
fn address(name: &str) -> String {
    let is_safe = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte);
    name.bytes().map(|byte| if is_safe(byte) { char::from(byte).to_string() } else { format!("%{byte:02X}") }).collect()
}
