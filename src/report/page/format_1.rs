//! Pages of format 1, which were saved without their data, so that only their markup tells what they show.

use crate::report::attachments::{Attachment, AttachmentKind};

/// A page's title and article as markup, with its links leading into `folder`.
pub fn article(page: &str, folder: &str) -> Option<[String; 2]> {
    let article = between(page, "<article data-oddsmith>", "</article>")?;
    Some([between(page, "<title>", "</title>")?.into(), article.replace("href=\"./", &format!("href=\"./{folder}/"))])
}

/// The files that a page carries.
pub fn attachments(page: &str) -> Vec<Attachment> {
    let unescaped =
        |text: &str| text.replace("&lt;", "<").replace("&gt;", ">").replace("&quot;", "\"").replace("&amp;", "&");
    let parse = |markup: &str| {
        let (label, name) = markup.split_once("</summary>")?.0.split_once(": ")?;
        let kind = [AttachmentKind::Analysis, AttachmentKind::Needed, AttachmentKind::TooLarge]
            .into_iter()
            .find(|kind| kind.label() == label)?;
        Some(Attachment { kind, name: unescaped(name), text: unescaped(between(markup, "<pre>", "</pre>")?) })
    };
    page.split("<details><summary>").skip(1).filter_map(parse).collect()
}

fn between<'a>(text: &'a str, open: &str, close: &str) -> Option<&'a str> {
    Some(text.split_once(open)?.1.split_once(close)?.0)
}
