//! What one analysis's page shows.

use maud::{Markup, html};
use serde::{Deserialize, Serialize};

use super::{
    document::{address, document},
    picture,
};
use crate::report::{
    About, File, RESULTS_FILE,
    attachments::{Attachment, AttachmentKind},
    chart::Drawing,
    escape::plain,
    play,
    table::TextTable,
};

/// The name of the data beside an analysis's own page.
pub const PAGE_DATA_FILE: &str = "index.json";

/// What an analysis's page shows. Every later version must be able to read what this one saves.
#[derive(Serialize, Deserialize)]
pub struct Page {
    pub title: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) subject: Option<String>,
    pub paragraphs: Vec<String>,
    pub source: Option<String>,
    pub(super) failures: Vec<String>,
    pub charts: Vec<Drawing>,
    pub tables: Vec<ShownTable>,
    /// Best play in words, under its heading; empty if there are no choices.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub play: Vec<String>,
    pub(super) attachments: Vec<Attachment>,
}

/// As much of a table as a page shows.
#[derive(Serialize, Deserialize)]
pub struct ShownTable {
    pub table: TextTable,
    /// Its Markdown and BBCode, unless it is cut short.
    copies: Option<[String; 2]>,
    /// Whether it lists the differences from a published table.
    pub is_comparison: bool,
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
    pub fn new(
        about: &About,
        charts: Vec<Drawing>,
        tables: Vec<ShownTable>,
        play: Vec<String>,
        failures: Vec<String>,
    ) -> Self {
        let description = about.description.unwrap_or_default().replace("\r\n", "\n");
        let paragraphs = description.split("\n\n").map(str::trim).filter(|paragraph| !paragraph.is_empty());
        let (title, source) = (about.title.unwrap_or(about.stem).into(), about.source.map(String::from));
        let (paragraphs, attachments) = (paragraphs.map(String::from).collect(), about.attachments.into());
        Self {
            title,
            subject: about.subject.map(String::from),
            paragraphs,
            source,
            failures,
            charts,
            tables,
            play,
            attachments,
        }
    }

    /// The page, and its data.
    pub fn files(&self) -> [File; 2] {
        let body = html! { main { "\n" article data-oddsmith { (self.article("./")) } "\n" } };
        let data = serde_json::to_string(self).expect("it is plain data") + "\n";
        [document(&self.title, body), File { name: PAGE_DATA_FILE.into(), bytes: data.into() }]
    }

    /// What stands for it in the gallery: its first chart, or else a corner of its first table.
    pub(super) fn preview(&self) -> Markup {
        const ROWS: usize = 8;
        html! {
            @if let Some(chart) = self.charts.first() { (picture::small(chart)) }
            @else if let Some(ShownTable { table, .. }) = self.tables.first() {
                (table.cut_to(ROWS, columns_in_a_tile(table)).as_ref().unwrap_or(table).markup())
            }
        }
    }

    /// `folder` leads to the analysis's files.
    pub(super) fn article(&self, folder: &str) -> Markup {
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
            @for chart in &self.charts {
                figure {
                    a href=(href(&chart.name, Drawing::FORMATS[0])) { (picture::whole(chart)) } "\n"
                    figcaption {
                        button value=(picture::to_copy(chart)) { "Copy HTML" } " "
                        (links(&chart.name, Drawing::FORMATS))
                        @if chart.narrow.is_some() {
                            " · for phones: " (links(&chart.narrow_name(), picture::narrow_formats(chart)))
                        }
                    }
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
            @if let [heading, lines @ ..] = &self.play[..] {
                h3 { (heading) } "\n"
                pre.play { (lines.join("\n").trim()) } "\n"
                p.files { "In full: " (links(play::STEM, &["txt", "csv"])) } "\n"
            }
            p.files { "Every figure: " a href={ (folder) (RESULTS_FILE) } { (RESULTS_FILE) } } "\n"
            (self.ingredients())
        }
    }

    /// The files that a reader needs, and what to do with them.
    fn ingredients(&self) -> Markup {
        let Some(analysis) = self.attachments.first() else { return html! {} };
        let is_plain = analysis.name.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c));
        let quote = if is_plain { "" } else { "\"" };
        html! {
            h3 { "Run it yourself" } "\n"
            p.files {
                @if self.attachments.len() == 1 { "Save this file" }
                @else { "Save these files, in the folders that their names show" }
                ", and type " code { "oddsmith run " (quote) (analysis.name) (quote) } "."
            } "\n"
            @for Attachment { kind, name, text } in &self.attachments {
                details {
                    summary { (kind.label()) ": " (name) } "\n"
                    @if *kind != AttachmentKind::TooLarge {
                        p.files { button value="" { "Copy" } " " button data-file=(name) { "Save" } } "\n"
                    }
                    pre { (text) } "\n"
                } "\n"
            }
        }
    }
}

/// How many columns of figures a tile has room for, so that none is cut in half. Only heads and labels wrap.
fn columns_in_a_tile(TextTable { header, label_columns, rows, .. }: &TextTable) -> usize {
    const CHARACTERS: usize = 44;
    const PADDING: usize = 2;
    let longest_word = |text: &str| text.split(' ').map(|word| word.chars().count()).max().unwrap_or(0);
    let mut used = 0;
    let fitting = header.iter().enumerate().take_while(|&(column, head)| {
        let width = |text: &String| if column < *label_columns { longest_word(text) } else { text.chars().count() };
        used += PADDING + rows.iter().filter_map(|row| row.get(column)).map(width).fold(longest_word(head), usize::max);
        used <= CHARACTERS
    });
    fitting.count().saturating_sub(*label_columns).max(1)
}
