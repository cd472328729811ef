//! Declaring attributes, and the values given to them.

use std::sync::Arc;

use super::{
    Attribute, Named, Setting, Table,
    document::{Item, Node, Value},
    layer::distinct,
    resolver::no_table,
};
use crate::{
    diagnostic::{Diagnostic, Result, Span},
    syntax::{Expr, ExprKind, Ident, Signature, Word, Words, parse_name, parse_signature, refuse_hit_dice},
};

pub(super) const WORD_ATTRIBUTE_KEYS: [&str; 4] = ["one_of", "column", "default", "follows"];

#[derive(Debug)]
pub(super) struct Declaration {
    pub signature: Signature,
    pub one_of: Option<OneOf>,
    pub default: Given,
    /// See [`Attribute::follows`].
    pub follows: bool,
}

#[derive(Debug)]
pub(super) enum OneOf {
    List(Words),
    Keys(KeysOf),
}

/// The keys of a table: the texts in its first column, or in a named one.
#[derive(Debug)]
pub(super) struct KeysOf {
    pub table: Ident,
    pub column: Option<Ident>,
}

/// A value for an attribute. Only a cell knows whether it is a word, so it is kept both ways.
#[derive(Debug)]
pub(super) struct Given {
    pub word: Word,
    pub expr: Result<Expr>,
    pub span: Span,
}

impl Declaration {
    pub fn read_all(items: &[Item], declarations: &mut Vec<Self>) -> Result<()> {
        for item in items {
            declarations.push(Self::read(item)?);
        }
        distinct(declarations.iter().map(|declaration| &declaration.signature.name))
    }

    fn read(item: &Item) -> Result<Self> {
        let signature = parse_signature(&item.key)?;
        let name = &signature.name.text;
        if name == "like" || name == "from" {
            let cause = format!("`{name}` says where a combatant's attributes come from, so it cannot be one");
            return Err(Diagnostic::meaning(item.key.span(), cause).fix("choose another name"));
        }
        let example = format!("{name} = {{ one_of = [\"sword\", \"mace\"], default = \"sword\" }}");
        let keys = match &item.node.value {
            Value::Section(keys) => keys,
            Value::List(_) => return Err(item.expected("a value, or words and their default", &example)),
            _ => {
                let default = Given::read(&item.node)?;
                default.expr.as_ref().map_err(Clone::clone)?;
                return Ok(Self { signature, one_of: None, default, follows: false });
            }
        };
        if let Some(unknown) = keys.iter().find(|key| !WORD_ATTRIBUTE_KEYS.contains(&key.name())) {
            return Err(unknown.unknown("an attribute", WORD_ATTRIBUTE_KEYS));
        }
        let [one_of, column, default, follows] =
            WORD_ATTRIBUTE_KEYS.map(|name| keys.iter().find(|key| key.name() == name));
        let default = match (one_of, default, follows) {
            (Some(_), Some(default), None) => default,
            (_, None, Some(follows)) if signature.parameters.is_none() => follows,
            (_, _, None) => return Err(item.expected("given both `one_of` and `default`", &example)),
            (_, _, Some(follows)) => {
                let cause = "an attribute that `follows` has no `default`, and no brackets after its name";
                return Err(Diagnostic::meaning(follows.key.span(), cause)
                    .fix(format!("write it like `{name} = {{ follows = \"9 - self.shield\" }}`")));
            }
        };
        let one_of = match (one_of, column) {
            (Some(one_of), _) if matches!(one_of.node.value, Value::Text(_)) => {
                Some(OneOf::Keys(KeysOf::read(one_of, column)?))
            }
            (one_of, None) => one_of.map(word_list).transpose()?.map(OneOf::List),
            (one_of, Some(column)) => {
                let wanted = "a table's name if there is a `column`";
                return Err(one_of.unwrap_or(column).expected(wanted, "one_of = \"weapons\""));
            }
        };
        Ok(Self { signature, one_of, default: Given::read(&default.node)?, follows: follows.is_some() })
    }

    pub fn name(&self) -> &str {
        &self.signature.name.text
    }

    /// The declaration in a cell that has these tables and names.
    pub fn resolve(&self, tables: &Named<&Arc<Table>>, is_name: &dyn Fn(&str) -> bool) -> Result<Attribute<'_>> {
        let words = match &self.one_of {
            None => None,
            Some(OneOf::List(words)) => Some(words.clone()),
            Some(OneOf::Keys(keys)) => {
                let table = tables
                    .get(keys.table.text.as_str())
                    .ok_or_else(|| no_table(&keys.table, " here", tables.keys().copied().collect()))?;
                Some(table.words(keys.column_in(table)?).clone())
            }
        };
        let Signature { name, parameters } = &self.signature;
        let default = self.default.resolve(&name.text, words.as_ref(), is_name)?;
        Ok(Attribute { name, parameters: parameters.as_deref(), words, default, follows: self.follows })
    }
}

impl KeysOf {
    pub fn read(table: &Item, column: Option<&Item>) -> Result<Self> {
        let column = column.map(|column| column.text("name")).transpose()?;
        let column = column.map(|column| Ident { text: column.text().into(), span: column.span().clone() });
        let fix = "give the name that the table has under [tables]";
        Ok(Self { table: parse_name(table.text("weapons")?).map_err(|fault| fault.fix(fix))?, column })
    }

    pub fn column_in(&self, table: &Table) -> Result<usize> {
        self.column.as_ref().map_or(Ok(0), |column| table.column(&self.table, column))
    }
}

impl Given {
    pub fn read(node: &Node) -> Result<Self> {
        let expr = if node.is_value() { node.expr() } else { Ok(node.expr()?) };
        let span = node.text().map_or(&node.span, |text| text.span()).clone();
        let word = match expr.as_ref().map(|expr| &expr.kind) {
            Ok(ExprKind::Word(word)) => word.clone(),
            _ => Word::new(node.written().trim()),
        };
        Ok(Self { word, expr, span })
    }

    /// Whether it is an expression that could yield a word, and is too elaborate to be a misspelt one.
    pub fn is_worked_out(&self) -> bool {
        use ExprKind::{Attribute, AttributeCall, Call, If, Lookup};
        matches!(self.expr, Ok(Expr { kind: Attribute(..) | AttributeCall(..) | Call(..) | If(..) | Lookup(_), .. }))
    }

    /// The value for an attribute that allows `words`, in a cell that has these names.
    pub fn resolve(
        &self,
        attribute: &str,
        words: Option<&Words>,
        is_name: &dyn Fn(&str) -> bool,
    ) -> Result<Setting<'_>> {
        let Some(words) = words else {
            refuse_hit_dice(&self.span)?;
            return self.expr.as_ref().map(Setting::Expr).map_err(Clone::clone);
        };
        if let Some(place) = words.get_index_of(&self.word) {
            return Ok(Setting::Word(place));
        }
        match &self.expr {
            Ok(expr) if self.is_worked_out() || expr.name().is_some_and(is_name) => Ok(Setting::Expr(expr)),
            Err(fault) if self.span.text().contains(['[', '\'', '=']) => Err(fault.clone()),
            _ => {
                let fault = Diagnostic::meaning(
                    &self.span,
                    format!("`{}` is not one of the words for `{attribute}`", self.word),
                );
                Err(fault.offer(self.word.as_str(), "its words are", words.iter().map(Word::as_str)))
            }
        }
    }
}

pub(super) fn word_list(item: &Item) -> Result<Words> {
    let wanted = || item.expected("a list of words", &format!("{} = [\"sword\", \"mace\"]", item.name()));
    let Value::List(nodes) = &item.node.value else { return Err(wanted()) };
    let mut words = indexmap::IndexSet::default();
    for node in nodes {
        if !node.is_value() {
            return Err(wanted());
        }
        if !words.insert(Given::read(node)?.word) {
            let fault = Diagnostic::meaning(&node.span, format!("`{}` is in this list twice", node.written()));
            return Err(fault.note("words match whatever their case, and however they are joined"));
        }
    }
    if words.is_empty() { Err(wanted()) } else { Ok(Arc::new(words)) }
}
