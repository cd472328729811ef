//! The JSON Schema that gives editors completion and help.

use serde_json::{Map, Value as Json, json};

use super::keys::{KeyRow, Presence, ValueKind};

/// The schema of files that have the keys of any of `tables`.
pub fn json_schema(description: &str, tables: &[&'static [KeyRow]]) -> String {
    let mut definitions = Map::new();
    let keys = Vec::from_iter(tables.iter().flat_map(|keys| KeyRow::flattened(keys)));
    let mut schema = section(&keys, None, &mut definitions);
    schema["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    (schema["title"], schema["description"]) = ("oddsmith".into(), description.into());
    schema["definitions"] = definitions.into();
    format!("{schema:#}")
}

fn schema_of(kind: &ValueKind, definitions: &mut Map<String, Json>) -> Json {
    let mut of = |kind| schema_of(kind, definitions);
    let by_name = |value| json!({ "type": "object", "additionalProperties": value });
    match *kind {
        ValueKind::Text => json!({ "type": "string" }),
        ValueKind::Truth => json!({ "type": "boolean" }),
        ValueKind::Number => json!({ "type": "number" }),
        ValueKind::Count(least) => {
            json!({ "type": ["integer", "string"], "minimum": least, "pattern": r"^\s*\+?[0-9][0-9_,.eE+]*\s*$" })
        }
        ValueKind::Choice(choices) => choice(choices),
        ValueKind::Suggested(usual) => json!({ "anyOf": [{ "enum": usual() }, { "type": "string" }] }),
        ValueKind::AnyOf(kinds) => json!({ "anyOf": Vec::from_iter(kinds.iter().map(of)) }),
        ValueKind::List(item) => json!({ "type": "array", "items": of(item) }),
        ValueKind::Pair(item) => json!({ "type": "array", "items": of(item), "minItems": 2, "maxItems": 2 }),
        ValueKind::ByName(value) | ValueKind::Dotted(value) => by_name(of(value)),
        ValueKind::Nested(name, value) => {
            // Draft 7 ignores whatever stands beside a reference, such as its help.
            let reference = json!({ "allOf": [{ "$ref": format!("#/definitions/{name}") }] });
            let definition = json!({ "anyOf": [of(value), by_name(reference.clone())] });
            definitions.insert(name.into(), definition);
            reference
        }
        ValueKind::Section(keys, others) => section(&KeyRow::flattened(keys), others, definitions),
    }
}

fn section(keys: &[&KeyRow], others: Option<&ValueKind>, definitions: &mut Map<String, Json>) -> Json {
    let others = others.map_or(false.into(), |others| schema_of(others, definitions));
    let required = keys.iter().filter(|key| key.presence == Presence::Required).map(|key| key.spellings[0]);
    let mut section = json!({ "type": "object", "additionalProperties": others, "required": Vec::from_iter(required) });
    for key in keys {
        let mut schema = schema_of(key.kind, definitions);
        schema["description"] = key.help.trim().into();
        for spelling in key.spellings {
            section["properties"][spelling] = schema.clone();
            if let ValueKind::Dotted(value) = key.kind {
                section["patternProperties"][format!(r"^{spelling}\.")] = schema_of(value, definitions);
            }
        }
    }
    section
}

/// Editors offer the usual spellings, and accept all of them in any case and with any joins.
fn choice(choices: &[&[&str]]) -> Json {
    let pattern = |c: char| match c {
        ' ' | '_' => "[ _-]+".into(),
        _ => format!("[{}{}]", c.to_ascii_lowercase(), c.to_ascii_uppercase()),
    };
    let patterns: Vec<String> = choices.concat().iter().map(|word| word.chars().map(pattern).collect()).collect();
    let usual = Vec::from_iter(choices.iter().map(|spellings| spellings[0]));
    json!({ "anyOf": [{ "enum": usual }, { "type": "string", "pattern": format!(r"^\s*({})\s*$", patterns.join("|")) }] })
}
