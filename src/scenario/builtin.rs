//! The rules files that are part of the program.

use std::path::Path;

use super::{
    About,
    files::builtin_names,
    loader::{Loader, Location},
};
use crate::{
    diagnostic::{Excerpt, Result},
    document,
};

/// A rules file that is part of the program.
#[derive(Debug)]
pub struct BuiltinRules {
    pub name: &'static str,
    pub about: About,
    pub system: bool,
    /// The rules files that it lists.
    pub builds_on: Vec<String>,
    /// Its TOML, with any table files written in place so that it can be saved alone.
    pub text: String,
}

/// The built-in rules, by name.
pub fn builtin_rules() -> Result<Vec<BuiltinRules>> {
    let no_files = Vec::<(&str, &str)>::new();
    let mut loader = Loader::new(Path::new(""), &no_files);
    let mut names: Vec<_> = builtin_names().collect();
    names.sort_unstable();
    let describe = |name| {
        let location = Location::builtin(format!("{name}.toml"));
        let file = loader.rules_file(&Excerpt::whole("rules", name), &location)?;
        let file = &loader.rules[file];
        let builds_on = file.layer.rules.iter().map(|&base| loader.rules[base].listed.text().into()).collect();
        let text = with_tables_in_place(&loader, &location)?;
        Ok(BuiltinRules { name, about: file.about.clone(), system: file.system, builds_on, text })
    };
    names.into_iter().map(describe).collect()
}

fn with_tables_in_place(loader: &Loader, location: &Location) -> Result<String> {
    let source = loader.source(location, None)?;
    let root = document::parse(&source)?;
    let tables = root.get("tables").into_iter().flat_map(|tables| tables.node.items());
    let mut text = source.text().to_owned();
    for table in tables.rev().filter(|table| !table.node.written().contains('\n')) {
        let csv = loader.contents(table.node.written(), &table.node.span, location)?;
        text.replace_range(table.node.span.bytes(), &format!("'''\n{}\n'''", csv.text().trim_end()));
    }
    Ok(text)
}
