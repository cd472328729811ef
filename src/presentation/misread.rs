//! Putting serde's complaints about output keys in a user's words.

use std::{ops::Range, sync::Arc};

use toml::de::{DeTable, DeValue};

use super::lookup::unknown;
use crate::diagnostic::{Diagnostic, Source, Span};

const FIGURE: &str = "a number, or a percentage in quotes";

/// What a key takes, and an example. Those that are not here take text.
const VALUES: [(&[&str], &str, &str); 11] = [
    (&["size"], "a width and a height in pixels", "[720, 440]"),
    (&["range", "between"], "a lowest and a highest figure", "[0, \"100%\"]"),
    (&["reference", "reaches", "at_least", "at_most", "equals"], FIGURE, "\"50%\""),
    (&["decimals"], "a whole number from 0 to 12", "1"),
    (&["intervals", "value_labels", "horizontal"], "`true` or `false`, without quotes", "true"),
    (&["measure", "measures"], "a name in quotes, or a list of them", "[\"win\", \"loss\"]"),
    (&["rows", "columns", "x", "y", "series", "panels"], "an axis's name in quotes, or a list of them", "\"level\""),
    (&["only", "baseline", "matches"], "a case's label in quotes, or an axis and its case", "{ level = 3 }"),
    (&["table", "chart", "expect"], "a list of sections", "[{ measure = \"win\" }]"),
    (&["break_even"], "a section with a name", "{ even = { along = \"level\", reaches = \"50%\" } }"),
    (&["labels"], "a section of names and their words", "{ hit = \"Chance to hit\" }"),
];

/// serde sets the name at fault, and then those allowed, in backticks.
pub fn explain(source: &Arc<Source>, root: &DeTable, error: &toml::de::Error) -> Diagnostic {
    let (span, message) = (Span::new(source, error.span().unwrap_or(0..0)), error.message());
    let quoted: Vec<_> = message.split('`').skip(1).step_by(2).collect();
    let path = path_to(root, &span.bytes());
    let (key, takes, example) = match (&quoted[..], &path[..]) {
        ([typed, known @ ..], _) if message.starts_with("unknown field") => {
            return unknown(&span, "key here", typed, known);
        }
        ([_, known @ ..], _) if message.starts_with("unknown variant") => {
            return unknown(&span, "choice", span.text().trim_matches(['"', '\'']), known);
        }
        ([key], _) if message.starts_with("missing field") => {
            return Diagnostic::meaning(&span, format!("this section needs `{key}`"));
        }
        (_, []) => return Diagnostic::meaning(&span, message),
        _ if message.starts_with("duplicate field") => {
            return Diagnostic::meaning(&span, "a key is given twice, under two of its names");
        }
        (_, [key @ "break_even", _])
        | (_, ["table" | "chart" | "expect", key, ..] | ["break_even", _, key, ..] | [key]) => {
            let known = VALUES.iter().find(|(keys, ..)| keys.contains(key));
            known.map_or((*key, "text in quotes", "\"...\""), |&(_, takes, example)| (*key, takes, example))
        }
        (_, [.., key]) => (*key, "text in quotes", "\"...\""),
    };
    Diagnostic::meaning(&span, format!("`{key}` must be {takes}")).fix(format!("write it like `{key} = {example}`"))
}

/// The keys that lead to the innermost value around `bytes`.
fn path_to<'a>(table: &'a DeTable, bytes: &Range<usize>) -> Vec<&'a str> {
    let path = |(key, value): (&'a toml::Spanned<_>, &'a toml::Spanned<DeValue>)| {
        let values = value.get_ref().as_array().map_or(std::slice::from_ref(value), |values| &values[..]);
        let tables = values.iter().filter_map(|value| value.get_ref().as_table());
        let inner = tables.map(|table| path_to(table, bytes)).find(|inner| !inner.is_empty());
        let is_around = values.iter().chain([value]).any(|value| value.span().contains(&bytes.start));
        let key: &std::borrow::Cow<str> = key.get_ref();
        (inner.is_some() || is_around).then(|| [vec![&**key], inner.unwrap_or_default()].concat())
    };
    table.iter().find_map(path).unwrap_or_default()
}
