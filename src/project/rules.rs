//! Built-in rules as a file to save and edit.

use indexmap::IndexSet;

use crate::{
    diagnostic::{Diagnostic, Kind, Result},
    scenario::{self, BuiltinRules},
};

/// The sections whose entries a user may set or override, and how each is introduced.
const SECTIONS: [(&str, &str); 6] = [
    ("attributes", "Set on a combatant"),
    ("side_attributes", "Set on a side"),
    ("define", "Override under [define]"),
    ("state", "Override under [state]"),
    ("tables", "Replace under [tables]"),
    ("effects", "Replace, or switch off with `when = false`, under [effects.NAME]"),
];

/// The text of the built-in rules of this name.
pub fn rules_file(name: &str) -> Result<String> {
    let all = scenario::builtin_rules()?;
    as_file(find(&all, name)?, &all)
}

fn find<'a>(all: &'a [BuiltinRules], name: &str) -> Result<&'a BuiltinRules> {
    let bare = name.strip_suffix(".toml").unwrap_or(name);
    all.iter().find(|rules| rules.name.eq_ignore_ascii_case(bare)).ok_or_else(|| {
        Diagnostic::new(Kind::Meaning, format!("there are no built-in rules called `{name}`"))
            .suggest(bare, all.iter().map(|rules| rules.name))
            .fix("`oddsmith rules` lists them")
    })
}

/// The rules' own text, under a comment that says what they and the rules beneath them offer.
fn as_file(rules: &BuiltinRules, all: &[BuiltinRules]) -> Result<String> {
    let name = rules.name;
    let mut text = format!(
        "# The built-in rules `{name}`. An analysis uses them with: rules = [\"{name}\"]\n\
         # To change them, save this text as rules/{name}.toml beside the analysis, which then reads your copy.\n"
    );
    let (mut layers, mut listed) = (IndexSet::from([name]), IndexSet::new());
    for place in 0.. {
        let Some(&layer) = layers.get_index(place) else { break };
        let layer = find(all, layer)?;
        layers.extend(layer.builds_on.iter().map(String::as_str));
        text += &if place == 0 { "#\n".into() } else { format!("#\n# From `{}`, which they build on:\n", layer.name) };
        let sections: toml::Table = layer.text.parse().expect("built-in rules are TOML");
        for (section, introduction) in SECTIONS {
            let entries = sections.get(section).and_then(toml::Value::as_table).into_iter().flat_map(toml::Table::keys);
            let unlisted = entries.filter(|&entry| !entry.starts_with('_') && listed.insert((section, entry.clone())));
            text += &comment(introduction, &unlisted.collect::<Vec<_>>());
        }
    }
    Ok(format!("{text}\n{}", rules.text))
}

/// A list as comment lines, or nothing if it is empty.
fn comment(introduction: &str, entries: &[&String]) -> String {
    const WIDTH: usize = 110;
    let Some((first, others)) = entries.split_first() else { return String::new() };
    let (mut text, mut line) = (String::new(), format!("# {introduction}: {first}"));
    for entry in others {
        if line.len() + entry.len() > WIDTH {
            text += &format!("{line},\n");
            line = format!("#     {entry}");
        } else {
            line += &format!(", {entry}");
        }
    }
    format!("{text}{line}\n")
}
