//! What `check` prints, for a terminal or for a pull request.

use super::{
    figures::ChangedFigure,
    verdict::{Totals, Trouble, Verdict},
};
use crate::{
    analysis::CellName,
    cli::arguments::Job,
    report::{
        CHANGES_FILE, Saved, around, escape,
        number::{self, counted},
    },
};

/// GitHub drops a step's summary if it is over 1 MiB.
const MOST_MARKDOWN_BYTES: usize = 900_000;
/// Entries of a list in Markdown, and characters of one entry.
const MOST_MARKDOWN_ENTRIES: usize = 100;
const MOST_MARKDOWN_CHARACTERS: usize = 400;
/// Edits listed for one analysis.
const MOST_EDITS: usize = 12;
/// Leaders named for one best case.
const MOST_LEADERS: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Plain,
    Markdown,
}

impl Style {
    pub fn most_bytes(self) -> usize {
        if self == Self::Markdown { MOST_MARKDOWN_BYTES } else { usize::MAX }
    }

    fn most_entries(self) -> usize {
        if self == Self::Markdown { MOST_MARKDOWN_ENTRIES } else { usize::MAX }
    }

    /// The first `most` of `entries`, and a count of the others.
    fn items(self, entries: impl ExactSizeIterator<Item = String>, most: usize) -> String {
        let others = entries.len().checked_sub(most).filter(|&others| others > 0).map(|n| format!("And {n} more."));
        entries.take(most).chain(others).map(|entry| self.item(&entry)).collect()
    }

    fn text(self, text: &str) -> String {
        match self {
            Self::Plain => escape::plain(text).into(),
            Self::Markdown => match text.char_indices().nth(MOST_MARKDOWN_CHARACTERS) {
                Some((end, _)) => escape::markdown(&text[..end]) + "…",
                None => escape::markdown(text),
            },
        }
    }

    fn heading(self, text: &str) -> String {
        match self {
            Self::Plain => format!("{}\n", self.text(text)),
            Self::Markdown => format!("### {}\n\n", self.text(text)),
        }
    }

    fn item(self, text: &str) -> String {
        format!("{} {}\n", if self == Self::Plain { " " } else { "-" }, self.text(text))
    }

    /// A table of changes. In Markdown, a `folded` one is hidden until its caption is clicked.
    fn changes(self, caption: &str, rows: &[[String; 4]], folded: bool) -> String {
        if self == Self::Plain {
            let [olds, news, steps] =
                [1, 2, 3].map(|field| rows.iter().map(|row| row[field].chars().count()).max().unwrap_or(0));
            let line = |[name, old, new, by]: &[String; 4]| {
                let [old, new] = [old, new].map(|figure| self.text(figure));
                format!("    {old:>olds$} → {new:<news$}  {by:>steps$}  {}\n", self.text(name))
            };
            return format!("  {caption}:\n{}", rows.iter().map(line).collect::<String>());
        }
        let line = |[name, old, new, by]: &[String; 4]| {
            let [name, old, new] = [name, old, new].map(|text| self.text(text));
            format!("| {name} | {old} → {new} | {by} |\n")
        };
        let mut lines: String = rows.iter().take(self.most_entries()).map(line).collect();
        if rows.len() > self.most_entries() {
            let others = counted(rows.len() - self.most_entries(), "more figure");
            lines += &format!("| {others}, listed by `oddsmith check` | | |\n");
        }
        let table = format!("| Figure | Old → new | Change |\n|:--|:-:|--:|\n{lines}");
        if folded {
            format!("<details><summary>{caption}</summary>\n\n{table}\n</details>\n\n")
        } else {
            format!("{caption}:\n\n{table}\n")
        }
    }
}

pub fn verdict(verdict: &Verdict, style: Style) -> String {
    let mut text = style.heading(&verdict.folder.display().to_string());
    for is_noise in [false, true] {
        let changes = verdict.changes.iter().filter(|change| change.is_noise == is_noise);
        let rows: Vec<_> = changes.map(|change| row(change, verdict)).collect();
        if !rows.is_empty() {
            let how = if is_noise { "moved within simulation noise" } else { "changed" };
            text += &style.changes(&format!("{} {how}", counted(rows.len(), "figure")), &rows, is_noise);
        }
    }
    let has_other_values = verdict.files.values().flatten().any(|name| name == CHANGES_FILE);
    if has_other_values {
        text += &style.item("The saved output and this check differ in what --set gave the controls.");
    }
    match verdict.edits.as_deref() {
        Some([]) if !verdict.changes.is_empty() && !has_other_values => {
            text +=
                &style.item("The analysis and its files are unchanged: look to the flags, or the version of oddsmith.");
        }
        Some(edits) if !verdict.files.is_empty() && verdict.refusal.is_none() => {
            text += &style.items(edits.iter().cloned(), MOST_EDITS);
        }
        _ => {}
    }
    for (trouble, names) in &verdict.files {
        let trouble = match trouble {
            Trouble::Stale if verdict.changes.is_empty() && verdict.chances.is_some() => {
                "Stale, with no figure changed"
            }
            Trouble::Stale => "Stale",
            Trouble::Missing => "Missing",
            Trouble::LeftOver => "Left over",
            Trouble::Taken => "In the way, and not on the list (.oddsmith) of what oddsmith wrote",
        };
        text += &style.item(&format!("{trouble}: {}", names.join(", ")));
    }
    if verdict.other_dice {
        text += &style.item("Only the estimates or their order differ, as with other --trials, --seed or --engine.");
    }
    if let Some(refusal) = &verdict.refusal {
        text += &style.item(&format!("In the way: {}; {}.", refusal.cause(), refusal.fixes().join("; ")));
    }
    text += &style.items(verdict.failed_expectations.iter().cloned(), style.most_entries());
    text + "\n"
}

pub fn conclusion(totals: &Totals, job: &Job, style: Style) -> String {
    let mut sentences = Vec::new();
    if totals.unprinted > 0 {
        sentences
            .push(format!("There is no room for {}: see `oddsmith check`.", counted(totals.unprinted, "more folder")));
    }
    if !totals.unworkable.is_empty() {
        let paths: Vec<_> = totals.unworkable.iter().map(|path| path.display().to_string()).collect();
        sentences.push(format!("Could not be checked: {}.", style.text(&paths.join(", "))));
    }
    if totals.failed_expectation {
        sentences.push("An expectation failed.".into());
    }
    if totals.out_of_date {
        let run = if job.is_default() { "`oddsmith run`" } else { "`oddsmith run`, with the same paths and flags," };
        sentences.push(if totals.blocked {
            format!("The output is out of date: move or delete what is in the way, and only then can {run} renew it.")
        } else {
            format!("The output is out of date: {run} renews it.")
        });
    } else if totals.analyses > totals.unworkable.len() {
        let checked = counted(totals.analyses - totals.unworkable.len(), "analysis");
        sentences.push(format!("The output of {checked} is up to date."));
    }
    sentences.join("\n")
}

/// A change's name, old figure, new figure and difference.
fn row(ChangedFigure { name, values, difference, .. }: &ChangedFigure, verdict: &Verdict) -> [String; 4] {
    let is_chance = verdict.chances.iter().flatten().any(|chance| *chance == name.measure);
    let (scale, unit) = if is_chance { (100.0, "%") } else { (1.0, "") };
    // Enough for two digits of the difference.
    let digits = |figure: f64| match difference.map_or(0.0, |by| 1.0 - libm::log10((by * scale).abs()).floor()) as usize
    {
        needed @ ..=8 => number::short(figure * scale, needed.max(2)),
        _ => number::full(figure * scale),
    };
    let [old, new] = values.each_ref().map(|saved| match saved {
        None => "none".into(),
        Some(Saved::Empty) => "empty".into(),
        Some(Saved::Figure(figure)) => digits(figure.value) + unit,
        Some(Saved::Outside(side, end)) => format!("{}{}", side.sign(), number::full(*end)),
        Some(Saved::Leaders(labels, _)) if labels.len() > MOST_LEADERS => {
            labels[..MOST_LEADERS - 1].join(" or ") + " or others"
        }
        Some(Saved::Leaders(labels, _)) => labels.join(" or "),
    });
    let by = difference.map(|by| format!("{}{}", if by > 0.0 { "+" } else { "" }, digits(by))).unwrap_or_default();
    let (outcome, cell) = (around(" = ", &name.outcome, ""), CellName(name.cases.clone()).to_string());
    [format!("{}{outcome}{}", name.measure, around(" where ", &cell, "")), old, new, by]
}
