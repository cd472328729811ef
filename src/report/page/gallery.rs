//! The gallery: a grid of pictures, grouped by subject, each of which opens its analysis.
//!
//! The analyses are in the same file, and the style sheet shows only the one that the address names.

use std::{borrow::Cow, collections::BTreeMap};

use maud::{Markup, PreEscaped, html};

use super::{
    document::{address, document},
    format_1,
    saved::SavedPage,
};
use crate::report::{File, escape::plain};

const TITLE: &str = "The odds";
/// The heading of the analyses that name no subject, where others do.
const OTHERS: &str = "Other";

struct Entry<'a> {
    /// Its folder, as part of an address.
    id: String,
    subject: Option<&'a str>,
    title: Markup,
    preview: Markup,
    has_failed: bool,
    article: Markup,
}

impl<'a> Entry<'a> {
    fn new(folder: &str, page: &'a SavedPage) -> Option<Self> {
        let id = address(folder);
        Some(match page {
            SavedPage::Data(page) => Self {
                subject: page.subject.as_deref(),
                title: html!((plain(&page.title))),
                preview: page.preview(),
                has_failed: !page.failures.is_empty(),
                article: page.article(&format!("./{id}/")),
                id,
            },
            SavedPage::Format1(page) => {
                let [title, article] = format_1::article(page, &id)?.map(PreEscaped);
                Self { id, subject: None, title, preview: html! {}, has_failed: false, article }
            }
        })
    }

    fn tile(&self) -> Markup {
        html! {
            a.tile href={ "#" (self.id) } {
                h3 { (self.title) }
                @if self.has_failed { p.failures { "An expectation failed" } }
                div.preview { (self.preview) }
            }
        }
    }
}

/// Joins analyses' pages, each given with its folder's name, into the gallery.
pub fn gallery<'a>(pages: impl Iterator<Item = (Cow<'a, str>, &'a SavedPage)>) -> File {
    let entries: Vec<_> = pages.filter_map(|(folder, page)| Entry::new(&folder, page)).collect();
    // One analysis has nothing to be chosen from.
    let has_grid = entries.len() > 1;
    let body = html! {
        @if has_grid { (grid(&entries)) } @else { h1 { (TITLE) } } "\n"
        main { "\n"
            @for Entry { id, article, .. } in &entries {
                article id=(id) {
                    @if has_grid { p.files { a href={ "#/" (id) } { "← All analyses" } } }
                    (article)
                } "\n"
            }
        }
    };
    document(TITLE, body)
}

/// Subjects are in the order of the alphabet, whatever their letter case.
fn grid(entries: &[Entry]) -> Markup {
    let mut subjects = BTreeMap::<_, Vec<_>>::new();
    for entry in entries {
        let name = entry.subject.map(str::to_lowercase).filter(|name| !name.eq_ignore_ascii_case(OTHERS));
        subjects.entry((name.is_none(), name)).or_default().push(entry);
    }
    let has_headings = entries.iter().any(|entry| entry.subject.is_some());
    let heading = |entries: &[&Entry]| plain(entries[0].subject.unwrap_or(OTHERS)).into_owned();
    // No folder has a slash in its name, so these ids are unlike those of the analyses.
    html! {
        nav { "\n"
            h1 { (TITLE) } "\n"
            @if subjects.len() > 1 {
                ul.subjects {
                    @for (place, entries) in subjects.values().enumerate() {
                        li { a href={ "#subject/" (place + 1) } { (heading(entries)) } }
                    }
                } "\n"
            }
            @for (place, entries) in subjects.values().enumerate() {
                @if has_headings { h2 id={ "subject/" (place + 1) } { (heading(entries)) } "\n" }
                ul.tiles { "\n" @for entry in entries { li id={ "/" (entry.id) } { (entry.tile()) } "\n" } } "\n"
            }
        }
    }
}

/// Whether a page is one that [`gallery`] made.
pub fn is_gallery(page: &[u8]) -> bool {
    let page = String::from_utf8_lossy(page);
    page.contains("<meta name=\"generator\" content=\"oddsmith\">") && format_1::article(&page, "").is_none()
}
