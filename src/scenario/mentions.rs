//! What an expression mentions, itself or through definitions, whether or not any trial gets that far.

use rustc_hash::FxHashSet;

use super::{Cell, Definition};
use crate::syntax::{BuiltinFunction, BuiltinName, Expr, ExprKind};

/// A definition's root (level 0) or one of its wrappers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct DefinitionId {
    /// Its name's place among the cell's definitions.
    pub stack: usize,
    pub level: usize,
}

impl DefinitionId {
    pub fn outermost(cell: &Cell, stack: usize) -> Self {
        Self { stack, level: cell.definitions[stack].wrappers.len() }
    }

    /// The outermost definition of a name.
    pub fn named(cell: &Cell, name: &str) -> Option<Self> {
        cell.definitions.get_index_of(name).map(|stack| Self::outermost(cell, stack))
    }

    pub fn beneath(self) -> Option<Self> {
        self.level.checked_sub(1).map(|level| Self { level, ..self })
    }

    pub fn of<'a>(self, cell: &Cell<'a>) -> &'a Definition {
        let stack = &cell.definitions[self.stack];
        self.level.checked_sub(1).map_or(stack.root, |wrapper| stack.wrappers[wrapper])
    }
}

/// Whether a definition mentions the `self` of the place where it is used.
pub fn mentions_self(cell: &Cell, id: DefinitionId) -> bool {
    reached(cell, &id.of(cell).body, Some(id)).any(|part| {
        !part.has_own_self && matches!(&part.expr.kind, ExprKind::Name(name) if name == BuiltinName::Itself.name())
    })
}

/// Whether an expression mentions a name that is no parameter there.
pub fn mentions_name(cell: &Cell, expr: &Expr, sought: &str) -> bool {
    reached(cell, expr, None).any(|part| {
        matches!(&part.expr.kind, ExprKind::Name(name) if name == sought) && !is_parameter(cell, part, sought)
    })
}

pub fn mentions_dice(cell: &Cell, expr: &Expr) -> bool {
    reached(cell, expr, None).any(|part| {
        matches!(part.expr.kind, ExprKind::Dice(_))
            || matches!(called(part.expr), Some(BuiltinFunction::OneIn | BuiltinFunction::Percent))
    })
}

#[derive(Clone, Copy)]
pub(super) struct Reached<'a> {
    pub expr: &'a Expr,
    within: Option<DefinitionId>,
    /// It is under `total`.
    pub has_own_self: bool,
}

/// The parts of an expression, and those of each definition that it leads to, once.
pub(super) fn reached<'a>(
    cell: &Cell<'a>,
    expr: &'a Expr,
    within: Option<DefinitionId>,
) -> impl Iterator<Item = Reached<'a>> {
    let mut pending = vec![Reached { expr, within, has_own_self: false }];
    let (mut seen, mut children) = (FxHashSet::default(), Vec::new());
    std::iter::from_fn(move || {
        let part = pending.pop()?;
        let is_total = called(part.expr) == Some(BuiltinFunction::Total);
        part.expr.push_children(&mut children);
        pending.extend(children.drain(..).enumerate().map(|(place, expr)| Reached {
            expr,
            has_own_self: part.has_own_self || is_total && place > 0,
            ..part
        }));
        if let Some(id) = referent(cell, part).filter(|&id| seen.insert((id, part.has_own_self))) {
            pending.push(Reached { expr: &id.of(cell).body, within: Some(id), ..part });
        }
        Some(part)
    })
}

fn referent(cell: &Cell, part: Reached) -> Option<DefinitionId> {
    let (name, is_call) = (part.expr.name()?, matches!(part.expr.kind, ExprKind::Call(..)));
    if !is_call && is_parameter(cell, part, name) {
        return None;
    }
    let id = if name == BuiltinName::Base.name() { part.within?.beneath() } else { DefinitionId::named(cell, name) };
    id.filter(|id| id.of(cell).parameters.is_some() == is_call)
}

fn is_parameter(cell: &Cell, part: Reached, name: &str) -> bool {
    part.within.iter().flat_map(|id| id.of(cell).parameters.iter().flatten()).any(|parameter| parameter.text == name)
}

fn called(expr: &Expr) -> Option<BuiltinFunction> {
    if let ExprKind::Call(name, _) = &expr.kind { BuiltinFunction::named(&name.text) } else { None }
}
