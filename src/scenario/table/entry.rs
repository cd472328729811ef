//! What one entry of a table holds.

use std::sync::Arc;

use num_rational::Rational64;

use super::{dice::DiceEntry, numbers::NumberStyle};
use crate::{
    diagnostic::{Diagnostic, Excerpt, Span},
    syntax::{BuiltinFunction, Expr, ExprKind, parse_expression},
};

#[derive(Clone, Debug)]
pub enum Content {
    Empty,
    Number(Rational64),
    Truth(bool),
    /// An expression of dice, numbers and built-in functions only. Entries of a column that are spelt alike share one.
    Dice(Arc<DiceEntry>),
    /// Any other text. Its spelling is in the column's words.
    Word,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub content: Content,
    /// The place of its text among the column's words; 0 if it is empty.
    pub word: usize,
    /// It is a word only because its slash may not mean division, as in `2/2`. Reaching it is an error.
    pub is_ambiguous: bool,
    /// The fault for whoever reaches it, if it stands for a cell that could not be read.
    pub refusal: Option<Arc<Diagnostic>>,
    pub span: Span,
}

pub(super) fn content(text: &str, span: &Span, style: NumberStyle) -> Content {
    let plain = style.number(text).map(Content::Number).or_else(|| truth(text).map(Content::Truth));
    plain.or_else(|| dice(text, span)).unwrap_or(Content::Word)
}

pub(super) fn truth(text: &str) -> Option<bool> {
    let spellings = [("true", true), ("yes", true), ("false", false), ("no", false)];
    spellings.into_iter().find(|(spelling, _)| spelling.eq_ignore_ascii_case(text)).map(|(_, truth)| truth)
}

/// A quick test that spares most words the parser.
pub fn has_die(text: &str) -> bool {
    let starts_faces = |rest: &str| rest.starts_with(|c: char| c.is_ascii_digit() || "%{(Ff".contains(c));
    text.match_indices(['d', 'D']).any(|(at, _)| starts_faces(&text[at + 1..]))
}

fn dice(text: &str, span: &Span) -> Option<Content> {
    if !has_die(text) {
        return None;
    }
    let in_quotes = Vec::from_iter(span.text().find(text).map(|start| (0, start)));
    let expr = parse_expression(&Excerpt::new(text, span.clone(), in_quotes)).ok()?;
    let stands_alone = |part: &Expr| match &part.kind {
        ExprKind::Call(name, _) => BuiltinFunction::named(&name.text).is_some(),
        ExprKind::Name(_) | ExprKind::Word(_) | ExprKind::Lookup(_) => false,
        _ => true,
    };
    // `1d6 or 1d8` is a choice of weapons, and no condition.
    let joins_figures = |part: &Expr| {
        matches!(&part.kind, ExprKind::Or(first, _) | ExprKind::And(first, _)
            if matches!(first.kind, ExprKind::Dice(_) | ExprKind::Arithmetic(..) | ExprKind::Number(_)))
    };
    if expr.parts().any(joins_figures) {
        return None;
    }
    let is_dice = expr.parts().all(stands_alone) && expr.parts().any(|part| matches!(part.kind, ExprKind::Dice(_)));
    is_dice.then(|| Content::Dice(DiceEntry::new(expr, text).into()))
}
