//! The built-in rules and the gallery, against figures worked out apart from oddsmith.

mod arena;
mod bout;
mod changes;
mod days;
mod fights;
mod gallery;
mod harm;
mod house_rules;
mod mass_combat;
mod melee;
mod monsters;
mod saved_copies;
mod spells;
mod stacking;
mod systems;

use crate::support::{refusal_of, results_of};

/// A single roll under some built-in rules.
struct Scene<'a> {
    /// Their names, with spaces between.
    rules: &'a str,
    /// The keys of a case, such as `attacker.level = 3`, on separate lines or joined by `; `.
    setup: &'a str,
}

fn under<'a>(rules: &'a str, setup: &'a str) -> Scene<'a> {
    Scene { rules, setup }
}

impl Scene<'_> {
    fn head(&self) -> String {
        format!("rules = {:?}", self.rules.split(' ').collect::<Vec<_>>())
    }

    #[track_caller]
    fn gives(&self, expected: &[(&str, f64)]) {
        assert_means(&self.head(), self.setup, expected);
    }

    #[track_caller]
    fn refuses(&self, expression: &str, reason: &str) {
        let message = refusal_of(&analysis(&self.head(), self.setup, &[expression]), &["--trials", "1000"]);
        assert!(message.contains(reason), "no {reason:?} in:\n{message}");
    }
}

/// An analysis of one case, which measures the mean of each expression.
fn analysis(head: &str, setup: &str, expressions: &[&str]) -> String {
    let measure = |(index, text)| format!("m{index} = \"mean({text})\"\n");
    let measures: String = expressions.iter().enumerate().map(measure).collect();
    format!("{head}\n[vary.scene.only]\n{}\n[measure]\n{measures}", setup.replace("; ", "\n"))
}

/// Asserts the mean of each expression, which for a condition is its chance, in both engines.
#[track_caller]
fn assert_means(head: &str, setup: &str, expected: &[(&str, f64)]) {
    let expressions: Vec<_> = expected.iter().map(|(text, _)| *text).collect();
    let results = results_of(&analysis(head, setup, &expressions), &["--trials", "20000"]);
    for (index, (text, figure)) in expected.iter().enumerate() {
        let row = results.row(&["only", &format!("m{index}")]);
        assert!(row.is_exact && row.agrees_with(*figure, 0.0), "{text} should be {figure}: {row:?}");
    }
}
