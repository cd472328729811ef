//! What differs between two versions of an analysis and its files, apart from remarks and layout.

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};
use toml::Value;

use super::disk;
use crate::{
    document::Section,
    presentation::OutputKeys,
    project::built_in,
    report::attachments::{Attachment, AttachmentKind},
};

/// A line for each key, row or file that is not what it was.
pub fn edits(old: &[Attachment], new: &[Attachment]) -> Vec<String> {
    let names: IndexSet<_> = new.iter().chain(old).map(|file| file.name.as_str()).collect();
    let mut edits = Vec::new();
    for name in names {
        let [old, new] = [old, new].map(|files| files.iter().find(|file| file.name == name));
        let standard = built_in(name);
        let file = match standard {
            Some(_) if old.is_none() || new.is_none() => format!("{name}, against the built-in rules"),
            _ => name.to_owned(),
        };
        let differences = match (old.or(standard.as_ref()), new.or(standard.as_ref())) {
            (Some(old), Some(new)) => between_files(old, new),
            (None, _) => vec!["not on the saved page".into()],
            (_, None) => vec!["no longer read".into()],
        };
        edits.extend(differences.into_iter().map(|what| format!("{file}: {what}")));
    }
    edits
}

fn between_files(old: &Attachment, new: &Attachment) -> Vec<String> {
    if old == new {
        return Vec::new();
    }
    if [old.kind, new.kind].contains(&AttachmentKind::TooLarge) {
        return vec!["changed".into()];
    }
    match disk::has_extension(new.name.as_ref(), "toml").then(|| keys(&old.text).zip(keys(&new.text))).flatten() {
        Some((old, new)) => between_keys(&old, &new),
        None => between_rows(&old.text, &new.text),
    }
}

type Flattened = IndexMap<String, Value>;

/// Every value of a TOML file, under its whole dotted key.
fn keys(text: &str) -> Option<Flattened> {
    fn gather(key: String, value: Value, keys: &mut Flattened) {
        match value {
            Value::Table(table) if !table.is_empty() => {
                table.into_iter().for_each(|(inner, value)| gather(format!("{key}.{inner}"), value, keys));
            }
            Value::Array(list) if list.first().is_some_and(Value::is_table) => {
                (1..).zip(list).for_each(|(place, value)| gather(format!("{key}[{place}]"), value, keys));
            }
            value => drop(keys.insert(key, value)),
        }
    }
    let mut keys = Flattened::new();
    text.parse::<toml::Table>().ok()?.into_iter().for_each(|(key, value)| gather(key, value, &mut keys));
    Some(keys)
}

fn between_keys(old: &Flattened, new: &Flattened) -> Vec<String> {
    let mut differences = Vec::new();
    for (key, value) in new {
        match (old.get(key), value) {
            (None, _) => differences.push(format!("{key} = {} is new", shown(value))),
            (Some(Value::String(was)), Value::String(is)) if is_table(key) && is.contains('\n') => {
                differences.extend(between_rows(was, is).into_iter().map(|row| format!("{key}: {row}")));
            }
            (Some(Value::String(was)), Value::String(is)) if !is_prose(key) && words(was).eq(words(is)) => {}
            (Some(was), _) if was == value => {}
            (Some(was), _) => differences.push(format!("{key} was {}, and is {}", shown(was), shown(value))),
        }
    }
    differences.extend(old.keys().filter(|&key| !new.contains_key(key)).map(|key| format!("{key} is gone")));
    if differences.is_empty()
        && let Some((was, is)) = old.keys().zip(new.keys()).find(|(was, is)| was != is)
    {
        differences.push(format!("{is} now comes before {was}"));
    }
    differences
}

fn is_table(key: &str) -> bool {
    key.split('.').any(|part| part == "tables")
}

/// Whether a `#` in the key's value is text like any other.
fn is_prose(key: &str) -> bool {
    let section = key.split(['.', '[']).next().unwrap_or(key);
    is_table(key)
        || ["title", "description", "source"].contains(&section)
        || OutputKeys::names().any(|name| name == section)
}

/// An expression without its remarks.
fn words(expression: &str) -> impl Iterator<Item = &str> {
    fn before_remark(line: &str) -> &str {
        let mut is_quoted = false;
        let starts_remark = |c: char| {
            is_quoted ^= c == '\'' || c == '"';
            c == '#' && !is_quoted
        };
        line.split(starts_remark).next().unwrap_or(line)
    }
    expression.lines().map(before_remark).flat_map(str::split_whitespace)
}

fn shown(value: &Value) -> String {
    match value {
        Value::String(text) => format!("\"{}\"", squeezed(text)),
        other => other.to_string(),
    }
}

fn squeezed(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Rows are paired by their first field.
fn between_rows(old: &str, new: &str) -> Vec<String> {
    let [old, new] =
        [old, new].map(|text| text.lines().map(squeezed).filter(|row| !row.is_empty()).collect::<Vec<_>>());
    let only_in = |one: &[String], other: &[String]| {
        let other: HashSet<_> = other.iter().collect();
        one.iter().filter(|row| !other.contains(row)).cloned().collect::<Vec<_>>()
    };
    let first_field = |row: &str| row.split([',', ';', '|']).next().unwrap_or(row).to_owned();
    let mut gone: IndexMap<_, Vec<_>> = IndexMap::new();
    only_in(&old, &new).into_iter().for_each(|row| gone.entry(first_field(&row)).or_default().push(row));
    let describe = |row: String| match gone.get_mut(&first_field(&row)).and_then(Vec::pop) {
        Some(was) => format!("the row \"{was}\" is now \"{row}\""),
        None => format!("the row \"{row}\" is new"),
    };
    let mut differences: Vec<_> = only_in(&new, &old).into_iter().map(describe).collect();
    differences.extend(gone.into_values().flatten().map(|row| format!("the row \"{row}\" is gone")));
    if differences.is_empty() && old != new {
        differences.push("rows have been moved or repeated".into());
    }
    differences
}
