//! What fits within an expression.

use super::{
    declared::Declarations,
    offer::{Completion, CompletionKind},
    place::Place,
};
use crate::{
    document::Section,
    scenario::trial::FightKeys,
    syntax::{BuiltinAttribute, BuiltinFunction, BuiltinName, StatisticName, Word, continues_name},
};

/// What has been typed of the word to replace, and what may replace it.
pub(super) fn offers<'a>(place: &Place<'a>, declared: &Declarations) -> (&'a str, Vec<Completion>) {
    let line = place.typed.rsplit('\n').next().unwrap_or_default();
    if let Some((before, typed)) = line.rsplit_once('\'').filter(|_| line.matches('\'').count() % 2 == 1) {
        let words = words_after(before, declared).into_iter();
        return (typed, words.map(|word| Completion::new(CompletionKind::Value, &word, "")).collect());
    }
    let (before, typed) = last_name(line);
    let options = match before.strip_suffix('.') {
        _ if line.contains('#') || typed.starts_with(|c: char| c.is_ascii_digit()) => Vec::new(),
        Some(row) if row.ends_with(']') => columns(row, declared),
        Some(owner) if owner.ends_with(|c: char| c == '.' || c.is_ascii_digit()) && !is_name(last_name(owner).1) => {
            Vec::new()
        }
        Some(_) => attributes(declared),
        None => names(place, before.trim().is_empty(), declared),
    };
    (typed, options)
}

/// Whether a key of `[fight]` is a side's name.
pub(super) fn is_side(key: &str) -> bool {
    FightKeys::names().all(|name| name != key)
}

/// `text`, split before the name that it ends with.
fn last_name(text: &str) -> (&str, &str) {
    text.split_at(text.trim_end_matches(continues_name).len())
}

fn is_name(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit())
}

/// The keys after `table[`, or an attribute's words after the likes of `c.armour ==` and `c.armour in ['chain',`.
fn words_after(before: &str, declared: &Declarations) -> Vec<String> {
    let names = before.split('\'').step_by(2).flat_map(|code| code.split(|c| !continues_name(c)));
    let name = names.filter(|name| !["", "in", "not"].contains(name)).last().unwrap_or_default();
    if declared.has("tables", name) { declared.keys_of(name, None) } else { declared.words_of(name) }
}

/// The columns of the table whose `row` has just been picked.
fn columns(row: &str, declared: &Declarations) -> Vec<Completion> {
    let mut depth = 0;
    let opening = row.rfind(|c| {
        depth += i32::from(c == ']') - i32::from(c == '[');
        depth == 0
    });
    let Some(table) = opening.and_then(|at| declared.table(last_name(&row[..at]).1)) else { return Vec::new() };
    let as_name = |heading: &Word| heading.as_str().replace(' ', "_");
    let names = table.headers().iter().map(as_name).filter(|name| is_name(name) && name.chars().all(continues_name));
    names.map(|name| Completion::new(CompletionKind::Attribute, &name, "")).collect()
}

fn attributes(declared: &Declarations) -> Vec<Completion> {
    let own = ["attributes", "side_attributes"].map(|section| declared.offers(section, CompletionKind::Attribute));
    let builtin =
        BuiltinAttribute::ALL.iter().map(|it| Completion::new(CompletionKind::Attribute, it.name(), it.help()));
    own.into_iter().flatten().chain(builtin).collect()
}

fn names(place: &Place, is_first: bool, declared: &Declarations) -> Vec<Completion> {
    let call =
        |name: &str, help: &str| Completion::new(CompletionKind::Function, name, help).written(format!("{name}("));
    let tables = declared.offers("tables", CompletionKind::Table).into_iter();
    let tables = tables.map(|table| Completion { insert: format!("{}[", table.label), ..table });
    let mut names = Vec::new();
    match place.path()[..] {
        [.., "from"] if is_first => return tables.collect(),
        [.., "do"] if is_first => return declared.under("events").map(|it| call(it.name(), &it.about())).collect(),
        ["measure", _] => {
            names.extend(StatisticName::ALL.iter().map(|it| call(it.name(), it.help())));
            names.extend(
                declared.offers("measure", CompletionKind::Name).into_iter().filter(|_| !place.typed.contains('(')),
            );
            if is_first {
                return names;
            }
        }
        _ => {}
    }
    for section in ["define", "choices", "state", "combatants"] {
        names.extend(declared.offers(section, CompletionKind::Name));
    }
    let varied = ["vary", "controls"].into_iter().flat_map(|section| declared.under(section));
    // Labelled cases, which have a heading and no `=`, give the name no value.
    names.extend(
        varied.filter(|it| !it.about().is_empty() && !it.key.contains('.')).map(|it| it.offer(CompletionKind::Name)),
    );
    names.extend(declared.offers("fight", CompletionKind::Name).into_iter().filter(|side| is_side(&side.label)));
    names.extend(tables);
    names.extend(BuiltinName::ALL.iter().map(|it| Completion::new(CompletionKind::Name, it.name(), it.help())));
    names.extend(BuiltinFunction::ALL.iter().map(|it| call(it.name(), &format!("{}: {}", it.usage(), it.help()))));
    names
}
