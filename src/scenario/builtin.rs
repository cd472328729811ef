//! The rules files that are part of the program.

use std::{
    io::{self, Read},
    path::Path,
};

use include_dir::{Dir, include_dir};

use super::{
    About, Files, document,
    library::{Library, Location},
};
use crate::diagnostic::{Excerpt, Result};

static RULES: Dir = include_dir!("$CARGO_MANIFEST_DIR/analyses/rules");

/// The built-in rules files and their tables, by their paths from a `rules` folder.
pub struct BuiltinFiles;

impl Files for BuiltinFiles {
    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(RULES.get_file(path).ok_or(io::ErrorKind::NotFound)?.contents()))
    }
}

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

pub(super) fn names<'a>() -> impl Iterator<Item = &'a str> {
    RULES.files().filter_map(|file| file.path().to_str()?.strip_suffix(".toml"))
}

/// The built-in rules, by name.
pub fn builtin_rules() -> Result<Vec<BuiltinRules>> {
    let no_files = Vec::<(&str, &str)>::new();
    let mut library = Library::new(Path::new(""), &no_files);
    let mut names: Vec<_> = names().collect();
    names.sort_unstable();
    let describe = |name| {
        let location = Location::Builtin(format!("{name}.toml").into());
        let file = library.rules_file(&Excerpt::whole("rules", name), &location)?;
        let file = &library.rules[file];
        let builds_on = file.layer.rules.iter().map(|&base| library.rules[base].listed.text().into()).collect();
        let text = with_tables_in_place(&library, &location)?;
        Ok(BuiltinRules { name, about: file.about.clone(), system: file.system, builds_on, text })
    };
    names.into_iter().map(describe).collect()
}

fn with_tables_in_place(library: &Library, location: &Location) -> Result<String> {
    let source = library.source(location, None)?;
    let items = document::items(&source, &document::parse(&source)?);
    let tables = items.iter().filter(|item| item.name() == "tables").filter_map(|item| item.node.section()).flatten();
    let mut text = source.text().to_owned();
    for table in tables.rev().filter(|table| !table.node.written().contains('\n')) {
        let csv = library.contents(table.node.written(), &table.node.span, location)?;
        text.replace_range(table.node.span.bytes(), &format!("'''\n{}\n'''", csv.text().trim_end()));
    }
    Ok(text)
}
