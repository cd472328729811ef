//! The values of an axis or a choice: a list, a range, words, or the rows of a table.

use std::sync::Arc;

use num_rational::Rational64;

use super::{attributes::AttributeValue, rows::Rows};
use crate::{
    diagnostic::{Diagnostic, Result, Span},
    document::{At, Item, Node, Section, Toml, keys},
    limits,
    syntax::{Expr, ExprKind, Progression, Word, Words},
};

keys! {
    pub(super) struct WordsKeys: "this axis" {
        /// The words that are the cases.
        words: At<Words>,
    }
}

/// A value of an axis, after its label.
type AxisValue = (String, AttributeValue);

/// Whether `node` is a list, a range, `{ rows = ... }` or `{ words = ... }`.
pub(super) fn lists_values(node: &Node) -> bool {
    match &node.value {
        Toml::List(_) => true,
        Toml::Text(text) => text.text().contains("..") || Progression::misspelt(text.text()).is_some(),
        Toml::Section(keys) => {
            keys.iter().any(|key| ["rows", "words"].contains(&key.name()) && key.node.section().is_none())
        }
        _ => false,
    }
}

pub(super) fn check_cells(cells: usize, span: &Span) -> Result<()> {
    if cells <= limits::CELLS {
        return Ok(());
    }
    let cause = format!("this axis makes at least {cells} cells, which is past the limit of {}", limits::CELLS);
    let fix = "take bigger steps, as in \"0..1000 by 50\", or split the analysis in two";
    Err(Diagnostic::limit(span, cause).note("each case of one axis is tried with each case of the others").fix(fix))
}

/// The values of a list, a range, `{ words = ... }` or `{ rows = ... }`, and their words if all are words.
pub(super) fn values_of(item: &Item, rows: Option<&Rows>) -> Result<(Vec<AxisValue>, Option<Words>)> {
    let (values, mut words) = match item.node.section() {
        Some(_) => words_or_rows(&item.node, rows)?,
        None => (listed_values(item)?, None),
    };
    check_cells(values.len(), item.key.span())?;
    let is_word = |(_, value): &AxisValue| matches!(value.expr, Ok(Expr { kind: ExprKind::Word(_), .. }));
    if words.is_none() && values.iter().all(is_word) {
        words = Some(Arc::new(values.iter().map(|(_, value)| value.word.clone()).collect()));
    }
    Ok((values, words))
}

pub(super) fn words_hint(axis: &str) -> String {
    format!("if these are words, write `{axis} = {{ words = [...] }}`")
}

fn listed_values(item: &Item) -> Result<Vec<AxisValue>> {
    let mut values = Vec::new();
    for node in item.node.one_or_more() {
        if let Some(range) = node.text().and_then(Progression::read).transpose()? {
            check_cells(values.len().saturating_add(range.len()), &node.span)?;
            values.extend(range.values().map(|(label, number)| literal(label, Some(number), &node.span)));
        } else if !matches!(item.node.value, Toml::List(_)) {
            let (name, value) = (item.key.span().text(), node.span.text());
            let range = Progression::misspelt(node.written());
            return Err(Diagnostic::meaning(&node.span, "an axis needs a list or a range").fix(match range {
                Some((first, last)) => format!("for a range, write `\"{first}..{last}\"`"),
                None => {
                    format!("write `{name} = [{value}]` with its other values, or a range like `{name} = \"1..12\"`")
                }
            }));
        } else if node.section().is_some() {
            let fault = Diagnostic::meaning(&node.span, "a case needs a label");
            return Err(
                fault.fix(format!("under `[vary.{}]`, write each case like `\"Label\" = {{ ... }}`", item.name()))
            );
        } else {
            values.push((node.written().into(), AttributeValue::of(node)?));
        }
    }
    Ok(values)
}

fn words_or_rows(section: &Node, rows: Option<&Rows>) -> Result<(Vec<AxisValue>, Option<Words>)> {
    let (words, numbers, span) = match rows {
        None => WordsKeys::whole(section).map(|keys| (keys.words.value, None, keys.words.span))?,
        Some(Rows { name, table, column, .. }) => {
            check_cells(table.words(*column).len(), &name.span)?;
            table.date_fault(*column).map_or(Ok(()), Err)?;
            (table.words(*column).clone(), table.whole_keys(*column), name.span.clone())
        }
    };
    let number = |place: usize| numbers.as_ref().map(|numbers| numbers[place].into());
    let values =
        words.iter().enumerate().map(|(place, word)| literal(word.to_string(), number(place), &span)).collect();
    Ok((values, numbers.is_none().then_some(words)))
}

/// A value that is `number` if there is one, and otherwise the word `label`.
pub(super) fn literal(label: String, number: Option<Rational64>, span: &Span) -> AxisValue {
    let word = Word::new(&label);
    let kind = number.map_or_else(|| ExprKind::Word(word.clone()), ExprKind::Number);
    (label, AttributeValue { word, expr: Ok(Expr { kind, span: span.clone() }), span: span.clone() })
}
