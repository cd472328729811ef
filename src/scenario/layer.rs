//! The rule sections, which a rules file, an analysis and a case may each hold.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{
    ColumnRule, Definition, Table,
    attributes::Declaration,
    document::Item,
    effects::EffectRule,
    library::{Library, Location},
};
use crate::{
    diagnostic::{Diagnostic, Result},
    syntax::{BuiltinName, Expr, Ident, Signature, parse_name, parse_signature},
};

pub(super) const RULE_SECTIONS: [&str; 8] =
    ["rules", "tables", "define", "state", "attributes", "side_attributes", "effects", "columns"];

#[derive(Debug, Default)]
pub(super) struct Layer {
    /// The rules files that it lists.
    pub rules: Vec<usize>,
    pub tables: Vec<(Ident, Arc<Table>)>,
    pub definitions: Vec<Defined>,
    pub state: Vec<(Ident, Expr)>,
    pub attributes: Vec<Declaration>,
    pub side_attributes: Vec<Declaration>,
    pub effects: Vec<EffectRule>,
    pub columns: Vec<ColumnRule>,
}

/// A definition, and how it combines with others of its name.
#[derive(Debug)]
pub(super) struct Defined {
    pub definition: Definition,
    pub wraps: bool,
}

impl Defined {
    pub fn new(Signature { name, parameters }: Signature, body: Expr) -> Self {
        let base = BuiltinName::Base.name();
        let is_shadowed = parameters.iter().flatten().any(|parameter| parameter.text == base);
        let wraps = !is_shadowed && body.parts().any(|part| part.name() == Some(base));
        Self { definition: Definition { name, parameters, body, words: None }, wraps }
    }

    pub fn name(&self) -> &str {
        &self.definition.name.text
    }
}

impl Layer {
    /// The names that it replaces rather than wraps.
    pub fn roots(&self) -> impl Iterator<Item = (&str, &Ident)> {
        self.definitions
            .iter()
            .filter(|defined| !defined.wraps)
            .map(|defined| (defined.name(), &defined.definition.name))
    }

    /// Takes `item` if it is a rule section of the file at `here`.
    pub fn read(&mut self, item: &Item, library: &mut Library, here: &Location) -> Result<bool> {
        let entries = || item.section(&format!("[{}]", item.name()));
        match item.name() {
            "rules" => {
                for entry in item.node.one_or_more() {
                    let entry = entry.text().ok_or_else(|| item.expected("a list of names", "rules = [\"odnd\"]"))?;
                    self.rules.push(library.rules_file(entry, here)?);
                }
            }
            "tables" => {
                for entry in entries()? {
                    self.tables.push((parse_name(&entry.key)?, library.table(entry.text("weapons.csv")?, here)?));
                }
            }
            "define" => {
                for entry in entries()? {
                    self.definitions.push(definition(entry)?);
                }
                distinct(self.definitions.iter().map(|defined| &defined.definition.name))?;
            }
            "state" => {
                for entry in entries()? {
                    self.state.push((parse_name(&entry.key)?, entry.node.expr()?));
                }
            }
            "attributes" => Declaration::read_all(entries()?, &mut self.attributes)?,
            "side_attributes" => Declaration::read_all(entries()?, &mut self.side_attributes)?,
            "effects" => {
                for entry in entries()? {
                    self.effects.push(EffectRule::read(entry)?);
                }
            }
            "columns" => self.columns = entries()?.iter().map(ColumnRule::read).collect::<Result<_>>()?,
            _ => return Ok(false),
        }
        Ok(true)
    }
}

fn definition(item: &Item) -> Result<Defined> {
    if let Some([attribute, ..]) = item.node.section().filter(|_| !item.node.span.text().starts_with('{')) {
        let (owner, attribute) = (item.name(), attribute.name());
        let fault = Diagnostic::meaning(item.key.span(), format!("`{owner}.{attribute}` cannot be defined here"));
        return Err(fault.fix(format!("to set an attribute, put `{attribute} = ...` under [combatants.{owner}]")));
    }
    let signature = parse_signature(&item.key)?;
    if let Some(BuiltinName::Base | BuiltinName::Itself) = BuiltinName::named(&signature.name.text) {
        let name = &signature.name.text;
        let fault = Diagnostic::meaning(
            &signature.name.span,
            format!("`{name}` is part of the language, so it cannot be defined"),
        );
        return Err(fault.fix(format!("choose another name, such as `{name}_value`")));
    }
    Ok(Defined::new(signature, item.node.expr()?))
}

/// Refuses a name that is given twice under keys that TOML takes to differ, such as `f` and `"f()"`.
pub(super) fn distinct<'a>(names: impl Iterator<Item = &'a Ident>) -> Result<()> {
    let mut seen = FxHashMap::default();
    for name in names {
        if let Some(first) = seen.insert(&name.text, &name.span) {
            let fault = Diagnostic::meaning(&name.span, format!("`{}` is given twice", name.text));
            return Err(fault.labelled(first, "first here").fix("keep one of them"));
        }
    }
    Ok(())
}
