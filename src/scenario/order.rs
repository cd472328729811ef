//! Effects and actions through the layers: each may be added, replaced, moved or switched off.

use super::Named;
use crate::{
    diagnostic::{Diagnostic, Excerpt, Result},
    document::{Item, Node, Section, keys},
    syntax::{Expr, ExprKind, Ident},
};

keys! {
    pub(super) struct OrderKeys {
        /// The other effect, or action, to come directly ahead of. Alone, it moves an inherited one.
        before: Option<Excerpt> = "wound",
    }
}

/// An effect or an action.
pub(super) trait Rule: Sized {
    /// What messages call one. With an `s`, it is their section.
    const NOUN: &str;
    /// A name for one in a message.
    const EXAMPLE: &str;

    /// Reads a section that does more than move it or switch it off.
    fn whole(name: Ident, section: &Node) -> Result<Self>;

    /// Refuses to go ahead of `other`, which `before` names.
    fn check_before(&self, _other: &Self, _before: &Ident) -> Result<()> {
        Ok(())
    }

    fn check_replaces(&self, _earlier: &Self) -> Result<()> {
        Ok(())
    }
}

/// What one layer says of a rule.
#[derive(Debug)]
pub(super) struct Layered<R> {
    pub name: Ident,
    /// `None` switches it off, or with a `before`, only moves it.
    pub rule: Option<R>,
    pub before: Option<Ident>,
}

impl<R: Rule> Layered<R> {
    pub fn of(item: &Item) -> Result<Self> {
        let (name, section, (noun, example)) =
            (Ident::any(&item.key), item.node.split_at_dots(), (R::NOUN, R::EXAMPLE));
        if item.node.section().is_none() {
            return Err(Diagnostic::meaning(&name.span, format!("each {noun} is a section with a name of its own"))
                .fix(format!(
                    "write a heading like `[{noun}s.{example}]`; to switch one off, `{noun}s.{example}.when = false`"
                )));
        }
        let OrderKeys { before } = OrderKeys::pick(&section)?;
        let is_false = |node: &Node| matches!(node.expr(), Ok(Expr { kind: ExprKind::Truth(false), .. }));
        let rule = match section.items() {
            [only] if before.is_some() || only.name() == "when" && is_false(&only.node) => None,
            _ => Some(R::whole(name.clone(), &section)?),
        };
        Ok(Self { name, rule, before: before.as_ref().map(Ident::any) })
    }
}

/// The rules that are on, each in the place where it first appeared, or directly ahead of the one that it is `before`.
pub(super) fn in_order<'a, R: Rule>(layers: impl Iterator<Item = &'a Layered<R>>) -> Result<Vec<&'a R>> {
    let mut merged = Named::<(Option<&R>, Option<&Ident>)>::default();
    for later in layers {
        let (rule, before) = merged.entry(&later.name.text).or_default();
        later.rule.as_ref().zip(*rule).map_or(Ok(()), |(later, earlier)| later.check_replaces(earlier))?;
        *rule = later.rule.as_ref().or(rule.filter(|_| later.before.is_some()));
        *before = later.before.as_ref().or(*before);
    }

    // Built backwards: a rule, and then the last of those that go ahead of it.
    let (mut ahead_of, mut pending) = (vec![Vec::new(); merged.len()], Vec::new());
    for (place, &(rule, before)) in merged.values().enumerate() {
        match before.and_then(|before| Some((before, merged.get_full(before.text.as_str())?))) {
            Some((before, (other_place, _, &(other, _)))) => {
                rule.zip(other).map_or(Ok(()), |(rule, other)| rule.check_before(other, before))?;
                ahead_of[other_place].push(place);
            }
            None => pending.push(place),
        }
    }
    let mut order = Vec::new();
    while let Some(place) = pending.pop() {
        order.push(place);
        pending.append(&mut ahead_of[place]);
    }
    if let Some(before) = ahead_of.iter().flatten().find_map(|&place| merged[place].1) {
        let cause = format!("these {}s' `before` keys go round in a circle", R::NOUN);
        return Err(Diagnostic::meaning(&before.span, cause).fix("remove one of them"));
    }
    Ok(order.into_iter().rev().filter_map(|place| merged[place].0).collect())
}
