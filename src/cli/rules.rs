//! `oddsmith rules`: lists the built-in rules, or prints one as a file to save and edit.

use super::{Status, terminal};
use crate::{
    diagnostic::Result,
    project::rules_file,
    scenario::{self, BuiltinRules},
};

pub fn rules(name: Option<&str>) -> Result<Status> {
    match name {
        Some(name) => terminal::print(&rules_file(name)?)?,
        None => list(&scenario::builtin_rules()?)?,
    }
    Ok(Status::Done)
}

fn list(all: &[BuiltinRules]) -> Result<()> {
    let width = all.iter().map(|rules| rules.name.len()).max().unwrap_or(0);
    for (system, heading) in [(true, "Systems (choose one)"), (false, "House rules and tables (add any number)")] {
        terminal::print_heading(heading)?;
        let line = |rules: &BuiltinRules| {
            format!("  {:width$}  {}\n", rules.name, rules.about.title.as_deref().unwrap_or_default())
        };
        terminal::print(&(all.iter().filter(|rules| rules.system == system).map(line).collect::<String>() + "\n"))?;
    }
    terminal::print("An analysis uses them by name: rules = [\"odnd\", \"shield-sundering\"]")?;
    terminal::print("`oddsmith rules NAME` shows one, with what you can set or override.")
}
