//! What every page has around its contents. A page is one file, and uses no network.

use maud::{Markup, PreEscaped, html};

use crate::report::{File, escape::plain};

/// The name of the gallery in the output folder, and of each analysis's own page in its folder.
pub const PAGE_FILE: &str = "index.html";

pub fn document(title: &str, body: Markup) -> File {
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
            script { "\n" (PreEscaped(include_str!("buttons.ts"))) } "\n"
        } "\n"
    };
    File { name: PAGE_FILE.into(), bytes: page.0.into() }
}

/// A file's name as part of an address.
pub fn address(name: &str) -> String {
    let is_safe = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte);
    name.bytes().map(|byte| if is_safe(byte) { char::from(byte).to_string() } else { format!("%{byte:02X}") }).collect()
}
