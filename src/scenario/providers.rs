//! Which built-in rules to list for a name that an analysis lacks.

use std::{collections::BTreeMap, sync::LazyLock};

use toml::{Table, Value};

use super::files::{builtin_text, builtin_texts};
use crate::{diagnostic::series, syntax::Word};

static BUILTINS: LazyLock<BTreeMap<&str, Table>> =
    LazyLock::new(|| builtin_texts().filter_map(|(name, text)| Some((name, text.parse().ok()?))).collect());

/// The advice to list the built-in rules that have `name` under `section`, if any do.
pub(super) fn list_provider(section: &str, name: &str) -> Option<String> {
    advice(name, |rules| {
        let keys = rules.get(section).and_then(Value::as_table).into_iter().flat_map(Table::keys);
        keys.filter_map(|key| key.split('(').next()).any(|key| key == name)
    })
}

/// The advice to list the built-in rules in which the table file of this name has a row for `key`, if any do.
pub fn list_provider_of_row(table: &str, key: &Word) -> Option<String> {
    advice(key.as_str(), |rules| {
        let text = rules.get("tables").and_then(|tables| builtin_text(tables.get(table)?.as_str()?));
        text.into_iter().flat_map(str::lines).filter_map(|row| row.split(',').next()).any(|it| Word::new(it) == *key)
    })
}

fn advice(name: &str, has_it: impl Fn(&Table) -> bool) -> Option<String> {
    let mut providers: Vec<_> =
        BUILTINS.iter().filter(|(_, rules)| has_it(rules)).map(|(name, _)| whole(name)).collect();
    providers.sort_unstable();
    providers.dedup();
    let choices = series(providers.iter().map(|name| format!("`\"{name}\"`")), "or");
    (!providers.is_empty()).then(|| format!("for the built-in `{name}`, add {choices} to `rules`"))
}

/// What the rules' description says that they are "Part of". A part alone may declare a spell that nothing casts.
fn whole(name: &'static str) -> &'static str {
    let description = BUILTINS.get(name).and_then(|rules| rules.get("description")?.as_str());
    let larger = description.and_then(|text| text.split_once("Part of ")?.1.split([' ', ',', '.']).next());
    larger.map_or(name, whole)
}
