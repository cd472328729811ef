//! What fits as a value.

use super::{
    declared::Declarations,
    expressions,
    keys::axes,
    offer::{Completion, CompletionKind},
    place::Place,
};
use crate::{
    document::{Role, Section, pieces},
    presentation::OutputKeys,
    scenario::files::builtin_texts,
};

/// What has been typed of the word to replace, and what may replace it.
pub(super) fn offers<'a>(place: &Place<'a>, declared: &Declarations) -> (&'a str, Vec<Completion>) {
    let (path, texts) = (place.path(), whole_texts(place, declared));
    let is_shown = path.first().is_some_and(|&first| first == "columns" || OutputKeys::names().any(|key| key == first));
    let takes_truth = place.fitting.takes_truth() && !(is_shown && place.fitting.takes_text());
    if place.quote.is_empty() {
        let truths = ["true", "false"].into_iter().filter(|_| takes_truth && texts.is_empty());
        let truths = Vec::from_iter(truths.map(|truth| Completion::new(CompletionKind::Value, truth, "")));
        let quoted = |text: Completion| Completion { insert: toml::Value::from(&*text.label).to_string(), ..text };
        return (place.typed, texts.into_iter().map(quoted).chain(truths).collect());
    }
    let is_expression = match path[..] {
        ["measure", _] | [.., "do" | "spends" | "knowing" | "from"] => true,
        _ => takes_truth && place.fitting.takes_text() && !place.is_varied,
    };
    if texts.is_empty() && is_expression {
        return expressions::offers(place, declared);
    }
    let closing = if place.ends_line { place.quote } else { "" };
    let closed = |text: Completion| Completion { insert: format!("{}{closing}", text.label), ..text };
    (place.typed, texts.into_iter().map(closed).collect())
}

/// The values that are one word or name.
fn whole_texts(place: &Place, declared: &Declarations) -> Vec<Completion> {
    let names =
        |sections: &[&str]| Vec::from_iter(sections.iter().flat_map(|it| declared.offers(it, CompletionKind::Name)));
    let word = |word: &str| Completion::new(CompletionKind::Value, word, "");
    let named = match place.path()[..] {
        ["rules"] => builtin_rules(),
        [.., "rows"] if place.is_varied => declared.offers("tables", CompletionKind::Table),
        ["attributes" | "side_attributes", _, "one_of"] => declared.offers("tables", CompletionKind::Table),
        ["combatants", _, "like"] => names(&["combatants"]),
        ["combatants" | "sides", _, attribute]
        | ["combatants" | "sides", _, attribute, "values" | "words" | "default"] => {
            declared.words_of(attribute).iter().map(|it| word(it)).collect()
        }
        ["effects", _, "on"] => names(&["events", "actions"]),
        [section @ ("effects" | "actions"), _, "before"] => names(&[section]),
        ["table" | "chart" | "expect", "measure" | "measures"] => names(&["measure", "break_even", "best_case"]),
        ["break_even" | "best_case", _, "measure" | "highest" | "lowest"] | ["best", _] => names(&["measure"]),
        ["table", "rows" | "columns"]
        | ["chart", "x" | "y" | "series" | "panels"]
        | ["break_even" | "best_case", _, "along"] => axes(declared).collect(),
        _ => Vec::new(),
    };
    place.fitting.words().map(word).chain(named).collect()
}

fn builtin_rules() -> Vec<Completion> {
    let offer = |(name, text): (&str, &str)| {
        // Only the line with the title is read, since this is done at a keystroke.
        let line = text.lines().find(|line| line.starts_with("title")).unwrap_or_default();
        let title = pieces(line).into_iter().find(|piece| piece.role == Role::Value);
        Completion::new(CompletionKind::Rules, name, &title.map(|title| title.text).unwrap_or_default())
    };
    builtin_texts().map(offer).collect()
}
