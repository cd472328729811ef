//! The rule sections, which a rules file, an analysis and a case may each hold.

use std::sync::Arc;

use super::{
    Action, DeclaredEvent, Definition, Effect, Table,
    attributes::{Declaration, distinct},
    cast::{Description, Whose},
    choices::Chosen,
    columns::ColumnRule,
    order::Layered,
};
use crate::{
    diagnostic::{Diagnostic, Excerpt, Result},
    document::{ByName, Item, Read, ValueKind, keys},
    syntax::{BuiltinName, Expr, Ident, Signature, parse_signature},
};

keys! {
    pub(super) struct RuleKeys {
        /// Rules files to load: built-in names, names in the rules folder, or paths.
        rules: Option<Listed> = ["odnd"],
        /// Tables, each a path to a CSV file or CSV written in place.
        tables: ByName<(Ident, Excerpt)> = "weapons.csv",
        /// Names and "functions()". One that mentions base wraps the definition beneath it.
        define: ByName<Definition>,
        /// Names whose value is whichever option is best.
        choices: ByName<Chosen>,
        /// What a trial remembers, with starting values.
        state: ByName<(Ident, Expr)>,
        /// What every combatant has, with defaults.
        attributes: ByName<Declaration>,
        /// What every side has, with defaults.
        side_attributes: ByName<Declaration>,
        /// Each combatant's attributes.
        combatants: ByName<Description> = [combatants.NAME],
        /// Events that `do` can raise, each with its roles.
        events: ByName<DeclaredEvent> = ["victim", "amount"],
        /// Changes to attributes and state.
        effects: ByName<Layered<Effect>>,
        /// What combatants may do on their turn instead of attacking, in order of preference.
        actions: ByName<Layered<Action>>,
        /// What each column of your tables is, and how to read its cells.
        columns: ByName<ColumnRule>,
    }
}

/// The files that `rules` names.
pub(super) struct Listed(pub Vec<Excerpt>);

index_vec::define_index_type! {
    /// A rules file's place among all that an analysis loads.
    pub(super) struct RulesFileId = usize;
}

/// What one file, or one case, says under [`RuleKeys`].
#[derive(Debug, Default)]
pub(super) struct Layer {
    /// The rules files that it lists.
    pub rules: Vec<RulesFileId>,
    pub tables: Vec<(Ident, Arc<Table>)>,
    pub definitions: Vec<Definition>,
    pub state: Vec<(Ident, Expr)>,
    pub attributes: Vec<Declaration>,
    pub side_attributes: Vec<Declaration>,
    /// Of combatants and, outside rules files, of sides; in the order of the file.
    pub descriptions: Vec<Description>,
    pub events: Vec<DeclaredEvent>,
    pub effects: Vec<Layered<Effect>>,
    pub actions: Vec<Layered<Action>>,
    pub columns: Vec<ColumnRule>,
}

impl Definition {
    pub(super) fn new(Signature { name, parameters }: Signature, body: Expr) -> Self {
        let base = BuiltinName::Base.name();
        let is_shadowed = parameters.iter().flatten().any(|parameter| parameter.text == base);
        let wraps = !is_shadowed && body.parts().any(|part| part.name() == Some(base));
        Self { name, parameters, body, wraps, words: None, choice: None }
    }

    pub(super) fn check_name(Ident { text: name, span }: &Ident) -> Result<()> {
        if let Some(BuiltinName::Base | BuiltinName::Itself) = BuiltinName::named(name) {
            let fault = Diagnostic::meaning(span, format!("`{name}` is part of the language, so it cannot be defined"));
            return Err(fault.fix(format!("choose another name, such as `{name}_value`")));
        }
        Ok(())
    }
}

impl Layer {
    /// The effects that it adds or replaces.
    pub fn new_effects(&self) -> impl Iterator<Item = &Effect> {
        self.effects.iter().flat_map(|layered| &layered.rule)
    }

    pub fn new_actions(&self) -> impl Iterator<Item = &Action> {
        self.actions.iter().flat_map(|layered| &layered.rule)
    }

    /// Its attributes, of combatants and of sides.
    pub fn declarations(&self) -> impl Iterator<Item = &Declaration> {
        self.attributes.iter().chain(&self.side_attributes)
    }

    /// The names that it replaces rather than wraps.
    pub fn roots(&self) -> impl Iterator<Item = (&str, &Ident)> {
        self.definitions.iter().filter(|root| !root.wraps).map(|root| (root.name.text.as_str(), &root.name))
    }

    /// `rules` and `tables` are the files that those keys name, loaded.
    pub fn new(keys: RuleKeys, rules: Vec<RulesFileId>, tables: Vec<(Ident, Arc<Table>)>) -> Result<Self> {
        let definitions = Vec::from_iter(keys.define.into_iter().chain(keys.choices.into_iter().map(|it| it.0)));
        distinct(definitions.iter().map(|definition| &definition.name))?;
        for declarations in [&keys.attributes, &keys.side_attributes] {
            distinct(declarations.iter().map(|declaration| &declaration.signature.name))?;
        }
        let combatant = |description| Description { whose: Whose::Combatant, ..description };
        Ok(Self {
            rules,
            tables,
            definitions,
            state: keys.state,
            attributes: keys.attributes,
            side_attributes: keys.side_attributes,
            descriptions: keys.combatants.into_iter().map(combatant).collect(),
            events: keys.events,
            effects: keys.effects,
            actions: keys.actions,
            columns: keys.columns,
        })
    }
}

impl Read for Listed {
    const KIND: ValueKind = ValueKind::AnyOf(&[ValueKind::Text, ValueKind::List(&ValueKind::Text)]);

    fn read(item: &Item, example: &str) -> Result<Self> {
        let names = item.node.one_or_more().iter().map(|name| name.text().cloned());
        names.collect::<Option<_>>().map(Self).ok_or_else(|| item.expected("a list of names", example))
    }
}

impl Read for Definition {
    const KIND: ValueKind = Expr::KIND;

    fn read(item: &Item, _: &str) -> Result<Self> {
        if let Some([attribute, ..]) = item.node.section().filter(|_| !item.node.span.text().starts_with('{')) {
            let (owner, attribute) = (item.name(), attribute.name());
            let fault = Diagnostic::meaning(item.key.span(), format!("`{owner}.{attribute}` cannot be defined here"));
            return Err(fault.fix(format!("to set an attribute, put `{attribute} = ...` under [combatants.{owner}]")));
        }
        let signature = parse_signature(&item.key)?;
        Self::check_name(&signature.name)?;
        Ok(Self::new(signature, item.node.expr()?))
    }
}
