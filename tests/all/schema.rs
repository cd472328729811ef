//! The JSON Schema accepts every file that the project ships, and catches slips.

use regex_lite::Regex;
use serde_json::Value;

use crate::support::{Project, repository, results_of, toml_files};

fn schema() -> Value {
    serde_json::from_str(&Project::new().oddsmith(&["schema"]).succeeded().stdout).unwrap()
}

fn accepts(schema: &Value, toml: &str) -> bool {
    fits(&toml::from_str(toml).unwrap(), schema, schema)
}

/// Applies the keywords that decide a file's shape.
fn fits(value: &Value, schema: &Value, root: &Value) -> bool {
    let Some(keywords) = schema.as_object() else { return schema == true };
    let many = |rule: &Value| rule.as_array().cloned().unwrap_or_else(|| vec![rule.clone()]);
    let key_fits = |(key, value): (&String, &Value)| {
        let mut patterns = schema["patternProperties"].as_object().into_iter().flatten();
        let by_start = patterns.find(|(pattern, _)| key.starts_with(&pattern.replace(['^', '\\'], "")));
        let rule =
            schema["properties"].get(key).or(by_start.map(|(_, rule)| rule)).or(schema.get("additionalProperties"));
        rule.is_none_or(|rule| fits(value, rule, root))
    };
    value.as_object().into_iter().flatten().all(key_fits)
        && keywords.iter().all(|(keyword, rule)| match keyword.as_str() {
            "$ref" => fits(value, root.pointer(&rule.as_str().unwrap()[1..]).unwrap(), root),
            "type" => many(rule).iter().any(|name| has_type(value, name.as_str().unwrap())),
            "enum" | "const" => many(rule).contains(value),
            "pattern" => value.as_str().is_none_or(|text| Regex::new(rule.as_str().unwrap()).unwrap().is_match(text)),
            "allOf" => many(rule).iter().all(|rule| fits(value, rule, root)),
            "anyOf" | "oneOf" => many(rule).iter().any(|rule| fits(value, rule, root)),
            "items" => value.as_array().into_iter().flatten().all(|item| fits(item, rule, root)),
            "required" => many(rule).iter().all(|key| value.get(key.as_str().unwrap()).is_some()),
            _ => true,
        })
}

fn has_type(value: &Value, name: &str) -> bool {
    match value {
        Value::Null => name == "null",
        Value::Bool(_) => name == "boolean",
        Value::Number(number) => name == "number" || name == "integer" && !number.is_f64(),
        Value::String(_) => name == "string",
        Value::Array(_) => name == "array",
        Value::Object(_) => name == "object",
    }
}

#[test]
fn every_shipped_file_fits() {
    let schema = schema();
    for folder in ["analyses", "analyses/rules", "tests/cases/rolls", "tests/cases/fights"] {
        for file in toml_files(&repository(folder)) {
            assert!(accepts(&schema, &std::fs::read_to_string(&file).unwrap()), "{}", file.display());
        }
    }
}

#[test]
fn other_spellings_that_run_fit() {
    let (schema, base) =
        (schema(), "measure.x = \"chance(d6 > n)\"\nvary.n = [1, 2]\nvary._m = [1, 2]\nattributes.hp = 1");
    for spelling in [
        "engine = \" Exact\"",
        "trials = \"1_000\"\nseed = \"7\"",
        "effects.e = { on = \"ROUND_END\", each = \"Combatant\", \"set.self\" = { hp = 0 } }",
        "effects.e = { on = \"Step\", set.attacker.hp = 0 }\nrepeat = { each = \"Step\", limit = \"2\" }",
        "table = [{ measures = \"x\" }]\nexpect = [{ title = \"Some\", measures = \"x\", at_least = 0 }]",
        "theme = \"Dark\"\ntable = [{ format = \"1 in n\" }]\nchart = [{ kind = \"Heat_map\", format = \"%\" }]",
        "chart = [{ measures = \"x\", kind = \"heatmap\", x = \"n\", y = \"_m\" }]",
    ] {
        let analysis = format!("{base}\n{spelling}");
        results_of(&analysis, &["--engine", "exact"]);
        assert!(accepts(&schema, &analysis), "{spelling}");
    }
}

#[test]
fn slips_do_not_fit() {
    let schema = schema();
    for slip in [
        "measures.x = \"mean(d6)\"",
        "engine = \"fast\"",
        "trials = \"many\"",
        "define.level = [1, 2]",
        "effects.wound.each = \"turn\"",
        "actions.cure.targets = \"friend\"",
        "actions.cure.were = \"target.hp < 3\"",
        "events.blast = 2",
        "fight.foes = [\"orc\"]",
        "repeat.untill = \"done\"",
        "attributes.weapon = { oneof = \"weapons\" }",
        "vary.level = 3",
        "controls.level = 3",
        "controls.level = { values = \"1..3\", defualt = 1 }",
        "vary.rule.off.effects.wound.wen = false",
        "[[chart]]\nknid = \"bar\"",
    ] {
        assert!(!accepts(&schema, slip), "{slip}");
    }
}
