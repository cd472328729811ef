//! The section `[choices]`.
//!
//! A choice is a definition with no formula, so it can take the place of one, be replaced by one, and be wrapped.

use std::sync::Arc;

use super::{
    Choice, Definition,
    values::{WordsKeys, lists_values, values_of, words_hint},
};
use crate::{
    diagnostic::{Diagnostic, Result},
    document::{At, Item, Read, ValueKind, keys},
    limits,
    syntax::{Expr, Signature, Words, parse_name},
};

keys! {
    struct ChoiceKeys: "a choice" {
        /// What can be chosen: a list or a range, as for an axis.
        options: At<Options> = [false, true],
        /// The rolls of the same event that the chooser has seen.
        knowing: Option<Knowing> = ["damage"],
    }
}

struct Options(Item);

impl Read for Options {
    const KIND: ValueKind = ValueKind::AnyOf(&[ValueKind::Text, Words::KIND, WordsKeys::KIND]);

    fn read(item: &Item, example: &str) -> Result<Self> {
        let is_fit = lists_values(&item.node) && item.node.get("rows").is_none();
        let wanted = || item.expected("a list, a range such as \"1..5\", or `{ words = [...] }`", example);
        is_fit.then(|| Self(item.clone())).ok_or_else(wanted)
    }
}

struct Knowing(Vec<Expr>);

impl Read for Knowing {
    const KIND: ValueKind = ValueKind::AnyOf(&[ValueKind::Text, ValueKind::List(&ValueKind::Text)]);

    fn read(item: &Item, _: &str) -> Result<Self> {
        item.node.one_or_more().iter().map(|node| node.expr()).collect::<Result<_>>().map(Self)
    }
}

/// An entry of `[choices]`.
pub(super) struct Chosen(pub Definition);

impl Read for Chosen {
    const KIND: ValueKind = ChoiceKeys::KIND;

    fn read(item: &Item, example: &str) -> Result<Self> {
        let name = parse_name(&item.key)?;
        Definition::check_name(&name)?;
        if item.node.section().is_none() {
            let (cause, given) =
                (format!("the choice `{}` needs a section of its own", name.text), item.node.span.text());
            return Err(Diagnostic::meaning(&item.node.span, cause)
                .fix(format!("write `{} = {{ options = {given} }}`", name.text)));
        }
        let ChoiceKeys { options, knowing } = ChoiceKeys::read(item, example)?;
        let (values, words) = values_of(&options.0, None)?;
        if values.len() > limits::OPTIONS {
            return Err(Diagnostic::limit(
                &options.span,
                format!("this is past the limit of {} options", limits::OPTIONS),
            )
            .fix("take bigger steps, as in \"0..10000 by 100\""));
        }
        let (mut labels, mut exprs) = (Vec::<String>::new(), Vec::new());
        for (label, value) in values {
            if labels.contains(&label) {
                return Err(options.fault(format!("`{label}` is among the options twice")).fix("keep one of them"));
            }
            labels.push(label);
            exprs.push(value.expr.map_err(|fault| fault.fix(words_hint("options")))?);
        }
        let Some(body) = exprs.first().cloned() else {
            return Err(options.fault("there is nothing to choose from").fix("write them like `[false, true]`"));
        };
        let choice = Choice { labels, options: exprs, knowing: knowing.map_or_else(Vec::new, |all| all.0) };
        let plain = Definition::new(Signature { name, parameters: None }, body);
        Ok(Self(Definition { wraps: false, words, choice: Some(Arc::new(choice)), ..plain }))
    }
}
