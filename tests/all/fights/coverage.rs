//! The generator earns its keep: each part of the format changes the figures of some analysis that is checked.

use regex_lite::Regex;
use toml::Value;

use super::{
    compare::EFFORT,
    draft::Draft,
    generate::{Trial, analysis},
    naive::{Figures, enumerate},
    properties::checked_seeds,
};

/// A pattern for a key's path, one for the text of the rule that holds it, and what to put in the key's place.
type Part = (&'static str, &'static str, Option<i64>);

pub const OF_REPEATS: &[Part] = &[(r"\.do$", r#"on = "step""#, None), (r"\.do$", r"attack\(", None)];

pub const OF_FIGHTS: &[Part] = &[
    (r"\.do$", r#"on = "attack""#, None),
    (r"\.do$", r#"on = "round_"#, None),
    (r"\.do$", r#"on = "out""#, None),
    (r"\.do$", r#"on = "action"#, None),
    (r"\.do$", r#"on = "event"#, None),
    (r"\.do$", r#"on = "fight_start""#, None),
    (r"\.do$", r#"on = "fight_end""#, None),
    (r"\.do$", r#"do = \[.*", ""#, None),
    (r"\.do$", r"attack\(\w+\)", None),
    (r"\.do$", r"attack\(\w+, \w+\)", None),
    (r"\.do$", r#"do = ".*n - 1"#, None),
    (r"\.do$", r#"do = \[".*n - 1.*n - 1"#, None),
    (r"\.do$", r#"when = "one_in"#, None),
    (r"\.set\.(trace|tally)$", "victim", None),
    (r"\.set\.(trace|tally)$", "band", None),
    (r"\.set\.(trace|tally)$", "manner", None),
    (r"\.set\.(trace|tally)$", r"\bn\b", None),
    (r"^effects.*\.set\.(trace|tally)$", r#"on = "action"#, None),
    (r"can_act", "", None),
    (r"^actions.*\.when$", "", None),
    (r"^actions.*\.spends$", r#"spends = "self.charges""#, None),
    (r"^actions.*\.spends$", r#"spends = "self.side"#, None),
    (r"^actions.*\.spends$", r#"spends = "pot""#, None),
    (r"^actions.*\.set$", r#""enemy""#, None),
    (r"^actions.*\.set$", r#""enemies""#, None),
    (r"^actions.*\.set$", r#""ally""#, None),
    (r"^actions.*\.set$", r#""allies""#, None),
    (r"^actions.*\.where$", "", None),
    (r"^actions.*\.priority$", r"priority = .* / ", None),
    (r"^actions.*\.priority$", r"priority = .*d2", None),
    (r"^actions.*\.count$", "", None),
    (r"^actions.*\.budget$", "", None),
    (r"^actions.*\.cost$", "", None),
    (r"^actions.*\.once\.", "", Some(7)),
    (r"^actions.*\.do$", "", None),
    (r"^actions.*\.free$", "", None),
    (r"^actions.*\.before$", "", None),
    (r"^vary$", "", None),
    (r"\.set\.(trace|tally)$", r#"on = "fight_start""#, None),
    (r"\.set\.(trace|tally)$", r#"on = "fight_end""#, None),
    (r"\.set\.self\.dazed$", r#"on = "fight_end""#, None),
    (r"^fight\.until$", "", None),
    (r"^fight\.limit$", "", Some(4)),
    (r"^sides\.\w+\.stock$", r#""(pot|fights)"#, None),
    (r"^combatants\.foe\d+\.hp$", r#"hp = "1 \+ (pot|fights)"#, None),
];

fn figures(draft: &Draft) -> Option<Figures> {
    enumerate(&draft.rules(), EFFORT)
}

/// Whether changing one such key changes an exactly known figure.
pub fn matters(&(path, holder, replacement): &Part, draft: &Draft) -> bool {
    let [path, holder] = [path, holder].map(|pattern| Regex::new(pattern).unwrap());
    let is_part = |(key, value): &(String, &Value)| {
        let held_in = || draft.get(&key.split('.').take(2).collect::<Vec<_>>().join(".")).unwrap().to_string();
        // Only a number can be replaced by one.
        let is_number = || !key.contains(".once.") || value.as_str().is_some_and(|text| text.ends_with("% 3)"));
        path.is_match(key) && holder.is_match(&held_in()) && is_number()
    };
    let keys: Vec<_> = draft.keys().into_iter().filter(is_part).collect();
    let Some(before) = keys.first().and_then(|_| figures(draft)) else { return false };
    keys.iter().any(|(key, _)| {
        let mut changed = draft.clone();
        changed.replace(key, replacement.map(Value::from));
        let differs = |after: Figures| {
            after.len() != before.len()
                || after.iter().zip(&before).any(|(a, b)| a.0 != b.0 || (a.1.value - b.1.value).abs() > 1e-9)
        };
        figures(&changed).is_some_and(differs)
    })
}

#[test]
fn every_part_of_the_format_matters_somewhere() {
    for (parts, trials) in [(OF_REPEATS, &[Trial::Repeat][..]), (OF_FIGHTS, &[Trial::Day, Trial::Fight])] {
        let drafts: Vec<_> =
            trials.iter().flat_map(|&trial| checked_seeds(trial).map(move |seed| analysis(trial, seed))).collect();
        let idle: Vec<_> = parts.iter().filter(|part| !drafts.iter().any(|draft| matters(part, draft))).collect();
        assert!(idle.is_empty(), "{idle:#?}");
    }
}
