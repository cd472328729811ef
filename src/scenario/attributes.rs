//! Declaring attributes, and the values given to them.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Attribute, Named, Setting, Table, resolver::no_table};
use crate::{
    diagnostic::{Diagnostic, Excerpt, Result, Span},
    document::{At, Item, Node, Read, Section, Toml, ValueKind, keys},
    syntax::{Expr, ExprKind, Ident, Signature, Word, Words, parse_name, parse_signature, refuse_hit_dice},
};

keys! {
    struct AttributeKeys: "an attribute" {
        /// A list of words, or the table whose keys they are.
        one_of: Option<At<OneOf>>,
        /// The table's column of keys, if it is not the first.
        column: Option<At<Excerpt>> = "name",
        /// The word that applies unless another is given.
        default: Option<AttributeValue>,
        /// In place of a default: worked out at each read, until a value is given or set.
        follows: Option<At<AttributeValue>>,
    }
}

#[derive(Debug)]
pub(super) struct Declaration {
    pub signature: Signature,
    pub one_of: Option<OneOf>,
    pub default: AttributeValue,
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
pub(super) struct AttributeValue {
    pub word: Word,
    pub expr: Result<Expr>,
    pub span: Span,
}

impl Read for Declaration {
    const KIND: ValueKind = ValueKind::AnyOf(&[Expr::KIND, AttributeKeys::KIND]);

    fn read(item: &Item, _: &str) -> Result<Self> {
        const EXAMPLE: &str = "{ one_of = [\"sword\", \"mace\"], default = \"sword\" }";
        let signature = parse_signature(&item.key)?;
        let name = &signature.name.text;
        if name == "like" || name == "from" {
            let cause = format!("`{name}` says where a combatant's attributes come from, so it cannot be one");
            return Err(Diagnostic::meaning(item.key.span(), cause).fix("choose another name"));
        }
        let expected = |wanted| item.expected_line(wanted, &format!("{name} = {EXAMPLE}"));
        let AttributeKeys { one_of, column, default, follows } = match &item.node.value {
            Toml::Section(_) => AttributeKeys::whole(&item.node)?,
            Toml::List(_) => return Err(expected("a value, or words and their default")),
            _ => {
                let default = AttributeValue::of(&item.node)?;
                default.expr.as_ref().map_err(Clone::clone)?;
                return Ok(Self { signature, one_of: None, default, follows: false });
            }
        };
        let (default, follows) = match (default, follows) {
            (Some(default), None) if one_of.is_some() => (default, false),
            (None, Some(follows)) if signature.parameters.is_none() => (follows.value, true),
            (_, None) => return Err(expected("given both `one_of` and `default`")),
            (_, Some(follows)) => {
                let cause = "an attribute that `follows` has no `default`, and no brackets after its name";
                return Err(Diagnostic::meaning(&follows.key, cause)
                    .fix(format!("write it like `{name} = {{ follows = \"9 - self.shield\" }}`")));
            }
        };
        let one_of = match (one_of, column) {
            (one_of, None) => one_of.map(|one_of| one_of.value),
            (Some(At { value: OneOf::Keys(keys), .. }), Some(column)) => {
                Some(OneOf::Keys(KeysOf { column: Some(Ident::any(&column)), ..keys }))
            }
            (one_of, Some(column)) => {
                let span = one_of.map_or(column.span, |one_of| one_of.span);
                return Err(Diagnostic::meaning(&span, "`one_of` must be a table's name if there is a `column`")
                    .fix("write it like `one_of = \"weapons\"`"));
            }
        };
        Ok(Self { signature, one_of, default, follows })
    }
}

impl Read for OneOf {
    const KIND: ValueKind = ValueKind::AnyOf(&[ValueKind::Text, Words::KIND]);

    fn read(item: &Item, example: &str) -> Result<Self> {
        match item.node.text() {
            Some(table) => KeysOf::new(table, None).map(Self::Keys),
            None => Words::read(item, example).map(Self::List),
        }
    }
}

impl Read for AttributeValue {
    const KIND: ValueKind = Expr::KIND;

    fn read(item: &Item, _: &str) -> Result<Self> {
        Self::of(&item.node)
    }
}

impl Declaration {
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
    pub fn new(table: &Excerpt, column: Option<&Excerpt>) -> Result<Self> {
        let table = parse_name(table).map_err(|fault| fault.fix("give the name that the table has under [tables]"))?;
        Ok(Self { table, column: column.map(Ident::any) })
    }

    pub fn column_in(&self, table: &Table) -> Result<usize> {
        self.column.as_ref().map_or(Ok(0), |column| table.column(&self.table, column))
    }
}

impl AttributeValue {
    pub fn of(node: &Node) -> Result<Self> {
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

impl Read for Words {
    const KIND: ValueKind = ValueKind::List(&Expr::KIND);

    fn read(item: &Item, _: &str) -> Result<Self> {
        let wanted = || item.expected("a list of words", "[\"sword\", \"mace\"]");
        let Toml::List(nodes) = &item.node.value else { return Err(wanted()) };
        let mut words = indexmap::IndexSet::default();
        for node in nodes {
            if !node.is_value() {
                return Err(wanted());
            }
            if !words.insert(AttributeValue::of(node)?.word) {
                let fault = Diagnostic::meaning(&node.span, format!("`{}` is in this list twice", node.written()));
                return Err(fault.note("words match whatever their case, and however they are joined"));
            }
        }
        if words.is_empty() { Err(wanted()) } else { Ok(Arc::new(words)) }
    }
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
