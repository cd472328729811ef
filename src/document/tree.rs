//! A TOML file as a tree that keeps the order of the file and the place of everything in it.

use std::{ops::Range, sync::Arc};

use num_rational::Rational64;
use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use super::slips;
use crate::{
    arrange::Arrange,
    diagnostic::{Diagnostic, Excerpt, Result, Source, Span},
    syntax::{Expr, ExprKind, Word, decimal, parse_expression},
};

#[derive(Clone, Debug)]
pub struct Node {
    pub value: Toml,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Toml {
    Text(Excerpt),
    /// `None` if it is infinite or too long for 64 bits.
    Number(Option<Rational64>),
    Truth(bool),
    Date,
    List(Vec<Node>),
    Section(Vec<Item>),
}

/// `key = value`, or a heading and what is under it.
#[derive(Clone, Debug)]
pub struct Item {
    pub key: Excerpt,
    pub node: Node,
    /// Where the first key within it is written.
    pub position: usize,
}

/// The whole file, as a section.
pub fn parse(source: &Arc<Source>) -> Result<Node> {
    let root = DeTable::parse(source.text()).map_err(|error| slips::explain_toml(source, &error))?;
    Ok(Node { value: Toml::Section(items(source, root.get_ref())), span: Span::new(source, 0..0) })
}

fn items(source: &Arc<Source>, table: &DeTable) -> Vec<Item> {
    let item = |(key, value): (&Spanned<std::borrow::Cow<str>>, _)| {
        let node = node(source, value);
        let first_inside = node.section().and_then(<[_]>::first).map_or(usize::MAX, |item| item.position);
        Item { key: unquoted(source, key.span(), key.get_ref()), position: key.span().start.min(first_inside), node }
    };
    let mut items: Vec<_> = table.iter().map(item).collect();
    // The parser moves `[a]` to the end when it comes after `[a.b]`.
    items.arrange_by_key(|item| item.position);
    items
}

fn node(source: &Arc<Source>, spanned: &Spanned<DeValue>) -> Node {
    let value = match spanned.get_ref() {
        DeValue::String(text) => Toml::Text(unquoted(source, spanned.span(), text)),
        DeValue::Integer(digits) => {
            let number = i64::from_str_radix(digits.as_str(), digits.radix()).ok();
            Toml::Number(number.filter(|&number| number != i64::MIN).map(Into::into))
        }
        DeValue::Float(digits) => Toml::Number(decimal(digits.as_str())),
        DeValue::Boolean(truth) => Toml::Truth(*truth),
        DeValue::Datetime(_) => Toml::Date,
        DeValue::Array(values) => Toml::List(values.iter().map(|value| node(source, value)).collect()),
        DeValue::Table(table) => Toml::Section(items(source, table)),
    };
    Node { value, span: Span::new(source, spanned.span()) }
}

/// Lines up a string's decoded `text` with the way it is written at `bytes`.
fn unquoted(source: &Arc<Source>, bytes: Range<usize>, text: &str) -> Excerpt {
    let whole = Span::new(source, bytes.clone());
    let quote = ["\"\"\"", "'''", "\"", "'"].into_iter().find(|quote| whole.text().starts_with(quote)).unwrap_or("");
    let first_break = usize::from(whole.text()[quote.len()..].starts_with('\n'));
    let span = Span::new(source, bytes.start + quote.len() + first_break..bytes.end - quote.len());

    let (written, mut realignments) = (span.text(), Vec::new());
    let (mut at, mut written_at) = (0, 0);
    while let Some(plain) =
        written.get(written_at..).filter(|_| quote.starts_with('"')).and_then(|rest| rest.find('\\'))
    {
        let escape = &written[written_at + plain + 1..];
        let decoded = text.get(at + plain..).and_then(|rest| rest.chars().next()).map_or(0, char::len_utf8);
        let (written_length, length) = match escape.chars().next() {
            Some('x') => (3, decoded),
            Some('u') => (5, decoded),
            Some('U') => (9, decoded),
            Some(' ' | '\t' | '\n') => (escape.len() - escape.trim_ascii_start().len(), 0),
            _ => (1, decoded),
        };
        (at, written_at) = (at + plain + length, written_at + plain + 1 + written_length);
        realignments.push((at, written_at));
    }
    Excerpt::new(text, span, realignments)
}

impl Node {
    pub fn section(&self) -> Option<&[Item]> {
        if let Toml::Section(items) = &self.value { Some(items) } else { None }
    }

    /// A section's keys; anything else has none.
    pub fn items(&self) -> &[Item] {
        self.section().unwrap_or_default()
    }

    pub fn get(&self, key: &str) -> Option<&Item> {
        self.items().iter().find(|item| item.name() == key)
    }

    /// A section with each `"a.b" = value` as if it had been written without the quotes.
    pub fn split_at_dots(&self) -> Self {
        let items = self.items().iter().map(|item| item.split_at_dot().unwrap_or_else(|| item.clone()));
        Self { value: Toml::Section(items.collect()), span: self.span.clone() }
    }

    pub fn whole(&self) -> Option<i64> {
        let Toml::Number(Some(number)) = self.value else { return None };
        number.is_integer().then(|| number.to_integer())
    }

    pub fn text(&self) -> Option<&Excerpt> {
        if let Toml::Text(text) = &self.value { Some(text) } else { None }
    }

    /// A list's values; anything else is a list of one.
    pub fn one_or_more(&self) -> &[Node] {
        if let Toml::List(nodes) = &self.value { nodes } else { std::slice::from_ref(self) }
    }

    /// A value as it was written, without its quotes.
    pub fn written(&self) -> &str {
        self.text().map_or(self.span.text(), Excerpt::text)
    }

    pub fn is_value(&self) -> bool {
        matches!(self.value, Toml::Text(_) | Toml::Number(_) | Toml::Truth(_))
    }

    pub fn expr(&self) -> Result<Expr> {
        let not_a_value = |what: &str| Diagnostic::meaning(&self.span, format!("expected a value, but found {what}"));
        let example = "write a number, `true`, `false`, or an expression in quotes such as \"d6 + 1\"";
        let kind = match &self.value {
            Toml::Text(text) => return parse_expression(text),
            Toml::Number(Some(number)) => ExprKind::Number(*number),
            Toml::Truth(truth) => ExprKind::Truth(*truth),
            Toml::Number(None) => {
                let fault = Diagnostic::limit(&self.span, "overflow: this number does not fit in 64 bits");
                return Err(fault.fix("use at most 18 digits"));
            }
            Toml::Date => return Err(not_a_value("a date").fix(example)),
            Toml::List(_) => return Err(not_a_value("a list").fix("to try each value in turn, move it under [vary]")),
            Toml::Section(_) => return Err(not_a_value("a section").fix(example)),
        };
        Ok(Expr { kind, span: self.span.clone() })
    }
}

impl Item {
    pub fn name(&self) -> &str {
        self.key.text()
    }

    /// The fault when the value is not `wanted`, as the value `example` is.
    pub fn expected(&self, wanted: &str, example: &str) -> Diagnostic {
        self.expected_line(wanted, &format!("{} = {example}", self.name()))
    }

    pub fn expected_line(&self, wanted: &str, line: &str) -> Diagnostic {
        let fault = Diagnostic::meaning(&self.node.span, format!("`{}` must be {wanted}", self.name()));
        match self.node.span.text() {
            heading if heading.starts_with("[[") => fault.fix("write this heading with single brackets"),
            _ => fault.fix(format!("write it like `{line}`")),
        }
    }

    pub fn section(&self) -> Result<&[Item]> {
        self.node.section().ok_or_else(|| self.expected_line("a section", &format!("[{}]", self.name())))
    }

    pub fn text(&self, example: &str) -> Result<&Excerpt> {
        self.node.text().ok_or_else(|| self.expected("text in quotes", example))
    }

    /// The place of the choice that the value spells. Choices match as words do anywhere.
    pub fn choice(&self, choices: &[&[&str]]) -> Result<usize> {
        let typed = self.node.written();
        let is_typed = |spelling: &&str| Word::new(spelling) == Word::new(typed);
        choices.iter().position(|spellings| spellings.iter().any(is_typed)).ok_or_else(|| {
            let span = self.node.text().map_or(&self.node.span, Excerpt::span);
            let fault = Diagnostic::meaning(span, format!("`{}` cannot be `{typed}`", self.name()));
            fault.offer(typed, "the choices are", choices.iter().map(|spellings| spellings[0]))
        })
    }

    /// `"a.b" = value` as if it had been written without the quotes.
    pub fn split_at_dot(&self) -> Option<Self> {
        let dot = self.name().find('.')?;
        let inner = Self { key: self.key.part(dot + 1..self.name().len()), ..self.clone() };
        let node = Node { value: Toml::Section(vec![inner]), span: self.key.span().clone() };
        Some(Self { key: self.key.part(0..dot), node, position: self.position })
    }
}
