//! The JSON Schema that gives editors completion and help. Its keys come from the lists that the loader uses.

use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

use super::{
    About, Engines, Settings,
    attributes::WORD_ATTRIBUTE_KEYS,
    case::CAST_SECTIONS,
    columns::COLUMN_KEYS,
    effects::{EACH, EFFECT_KEYS, EVENTS},
    layer::RULE_SECTIONS,
    trial::{REPEAT_KEYS, STEPS},
};
use crate::presentation;

type Keys = Map<String, Value>;

/// The JSON Schema of analyses and rules files.
pub fn json_schema() -> String {
    let mut schema = SchemaSettings::draft07().into_generator().into_root_schema_for::<presentation::Keys>().to_value();
    allow_aliases(&mut schema["definitions"]);
    let shared = || rule_sections().into_iter().chain(cast_sections());
    let analysis = keys(
        ["system", "repeat", "vary", "measure"],
        [
            ("In a rules file: load this before all house rules.", json!({ "type": "boolean" })),
            ("Take steps until a condition holds.", repeat()),
            ("The axes: each case of one is tried with each case of the others.", each(named("axis"))),
            ("What to work out: chance, mean, sd, median, quantile or distribution of an expression.", each(text())),
        ],
    );
    let references = || shared().map(|(key, _)| (key.clone(), named(&key)));
    for (key, value) in about().into_iter().chain(settings()).chain(references()).chain(analysis) {
        schema["properties"][key] = value;
    }
    let case = json!({ "type": "object", "properties": references().collect::<Keys>() });
    let parts = keys(
        ["value", "targets", "axis", "case"],
        [
            (
                "A number, true or false, or an expression in quotes.",
                json!({ "type": ["string", "number", "boolean"] }),
            ),
            ("Whose attribute, and its new value.", each(any_of([named("value"), named("targets")]))),
            ("A list of values, a range such as \"1..12\", a table's rows, words, or labelled cases.", axis()),
            ("What this case changes: rule sections, NAME.attribute and fight.SIDE.", case),
        ],
    );
    for (key, value) in shared().chain(parts) {
        schema["definitions"][key] = value;
    }
    schema["title"] = "oddsmith".into();
    schema["description"] = "An oddsmith analysis or rules file.".into();
    schema["additionalProperties"] = false.into();
    format!("{schema:#}")
}

/// The derived schema of the output keys leaves out their aliases.
fn allow_aliases(definitions: &mut Value) {
    let aliases = [
        ("TableKeys", "measures", "measure"),
        ("ChartKeys", "measures", "measure"),
        ("ChartKeys", "y", "series"),
        ("ExpectKeys", "measures", "measure"),
        ("ExpectKeys", "title", "name"),
    ];
    for (section, alias, key) in aliases {
        definitions[section]["properties"][alias] = definitions[section]["properties"][key].clone();
    }
}

fn about() -> Keys {
    let help = ["The heading of tables and charts.", "A few sentences on what this is.", "Where the rules come from."];
    keys(About::KEYS, help.map(|help| (help, text())))
}

fn settings() -> Keys {
    let precision = json!({ "type": ["number", "string"], "exclusiveMinimum": 0, "exclusiveMaximum": 1 });
    keys(
        Settings::KEYS,
        [
            ("How many trials to simulate for each cell.", count(1)),
            ("Instead of trials: run until every chance's 95% interval is within this.", precision),
            ("Chooses the simulator's dice.", count(0)),
            ("Which engines answer.", choice(&Engines::CHOICES)),
        ],
    )
}

fn rule_sections() -> Keys {
    let words = section(keys(
        WORD_ATTRIBUTE_KEYS,
        [
            ("A list of words, or the table whose keys they are.", any_of([text(), list(named("value"))])),
            ("The table's column of keys, if it is not the first.", text()),
            ("The word that applies unless another is given.", named("value")),
            ("In place of a default: worked out at each read, until a value is given or set.", named("value")),
        ],
    ));
    let attributes = each(any_of([named("value"), words]));
    let column = section(keys(
        COLUMN_KEYS,
        [("The attribute.", text()), ("Only in a table where the column has a number above this.", named("value"))],
    ));
    keys(
        RULE_SECTIONS,
        [
            (
                "Rules files to load: built-in names, names in the rules folder, or paths.",
                any_of([text(), list(text())]),
            ),
            ("Tables, each a path to a CSV file or CSV written in place.", each(text())),
            (
                "Names and \"functions()\". One that mentions base wraps the definition beneath it.",
                each(named("value")),
            ),
            ("What a trial remembers, with starting values.", each(named("value"))),
            ("What every combatant has, with defaults.", attributes.clone()),
            ("What every side has, with defaults.", attributes),
            ("Changes to attributes and state.", each(effect())),
            ("Which attribute from fills from each column.", each(column)),
        ],
    )
}

fn effect() -> Value {
    let mut effect = section(keys(
        EFFECT_KEYS,
        [
            ("The event in which it runs.", choice(&EVENTS)),
            ("For a round effect: run once, for each side or for each combatant.", choice(&EACH)),
            ("The condition. `when = false` alone switches an inherited effect off.", named("value")),
            ("Run directly ahead of this other effect.", text()),
            ("What changes, as in set.defender.hp = \"defender.hp - damage\".", named("targets")),
        ],
    ));
    effect["patternProperties"] = json!({ "^set\\.": any_of([named("value"), named("targets")]) });
    effect
}

fn cast_sections() -> Keys {
    let sources =
        [("Another whose attributes this starts from.", text()), ("A row that fills attributes: table[key].", text())];
    let described = each(open_section(keys(["like", "from"], sources), named("value")));
    let limit = keys(["limit"], [("Stop after this many rounds.", count(1))]);
    keys(
        CAST_SECTIONS,
        [
            ("Each combatant's attributes.", described.clone()),
            ("Each side's attributes.", described),
            ("Two sides, each with its combatants and their numbers.", open_section(limit, each(named("value")))),
        ],
    )
}

fn repeat() -> Value {
    section(keys(
        REPEAT_KEYS,
        [
            ("What a step is.", choice(&STEPS)),
            ("The condition that ends the trial, checked before each step.", named("value")),
            ("Stop after this many steps.", count(0)),
        ],
    ))
}

fn axis() -> Value {
    let rows =
        [("The table whose keys are the cases.", text()), ("Its column of keys, if it is not the first.", text())];
    let words = keys(["words"], [("The words that are the cases.", list(named("value")))]);
    let values = any_of([text(), list(named("value")), section(keys(["rows", "column"], rows)), section(words)]);
    any_of([values.clone(), each(named("case")), each(values)])
}

/// Pairs each key with its help and its schema.
fn keys<const N: usize>(names: [&str; N], schemas: [(&str, Value); N]) -> Keys {
    let described = |(name, (help, mut schema)): (&str, (&str, Value))| {
        // Draft 7 ignores whatever stands beside a reference.
        if schema.get("$ref").is_some() {
            schema = json!({ "allOf": [schema] });
        }
        schema["description"] = help.into();
        (name.to_owned(), schema)
    };
    names.into_iter().zip(schemas).map(described).collect()
}

fn open_section(keys: Keys, others: Value) -> Value {
    json!({ "type": "object", "properties": keys, "additionalProperties": others })
}

fn section(keys: Keys) -> Value {
    open_section(keys, false.into())
}

fn each(value: Value) -> Value {
    json!({ "type": "object", "additionalProperties": value })
}

fn list(item: Value) -> Value {
    json!({ "type": "array", "items": item })
}

fn any_of<const N: usize>(schemas: [Value; N]) -> Value {
    json!({ "anyOf": schemas.as_slice() })
}

fn named(definition: &str) -> Value {
    json!({ "$ref": format!("#/definitions/{definition}") })
}

fn text() -> Value {
    json!({ "type": "string" })
}

/// A whole number, which may be in quotes.
fn count(least: u64) -> Value {
    json!({ "type": ["integer", "string"], "minimum": least, "pattern": r"^_*\+?[0-9_]+$" })
}

/// Editors offer the listed spellings, and the pattern allows the others.
fn choice<T>(choices: &[(&str, T)]) -> Value {
    let names = || choices.iter().map(|&(name, _)| name);
    let either_case = |c: char| format!("[{}{}]", c.to_ascii_lowercase(), c.to_ascii_uppercase());
    let patterns: Vec<String> = names().map(|name| name.chars().map(either_case).collect()).collect();
    let others = json!({ "type": "string", "pattern": format!(r"^\s*({})\s*$", patterns.join("|")) });
    any_of([json!({ "enum": names().collect::<Vec<_>>() }), others])
}
