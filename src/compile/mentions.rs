//! What an expression mentions, itself or through definitions, whether or not any trial gets that far.

use rustc_hash::FxHashSet;

use crate::{
    scenario::{Cell, Definition},
    syntax::{BuiltinFunction, BuiltinName, Expr, ExprKind},
};

/// A definition's root (level 0) or one of its wrappers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Layer {
    pub definition: usize,
    pub level: usize,
}

impl Layer {
    pub fn outermost(cell: &Cell, name: &str) -> Option<Self> {
        let (definition, _, stack) = cell.definitions.get_full(name)?;
        Some(Self { definition, level: stack.wrappers.len() })
    }

    pub fn beneath(self) -> Option<Self> {
        self.level.checked_sub(1).map(|level| Self { level, ..self })
    }

    pub fn of<'a>(self, cell: &Cell<'a>) -> &'a Definition {
        let stack = &cell.definitions[self.definition];
        self.level.checked_sub(1).map_or(stack.root, |wrapper| stack.wrappers[wrapper])
    }
}

/// Whether a definition mentions the `self` of the place where it is used.
pub fn mentions_self(cell: &Cell, layer: Layer) -> bool {
    reached(cell, &layer.of(cell).body, Some(layer)).any(|part| {
        !part.has_own_self && matches!(&part.expr.kind, ExprKind::Name(name) if name == BuiltinName::Itself.name())
    })
}

pub fn mentions_dice(cell: &Cell, expr: &Expr) -> bool {
    reached(cell, expr, None).any(|part| {
        matches!(part.expr.kind, ExprKind::Dice(_))
            || matches!(called(part.expr), Some(BuiltinFunction::OneIn | BuiltinFunction::Percent))
    })
}

#[derive(Clone, Copy)]
struct Part<'a> {
    expr: &'a Expr,
    within: Option<Layer>,
    /// It is under `total`.
    has_own_self: bool,
}

/// The parts of an expression, and those of each definition that it leads to, once.
fn reached<'a>(cell: &Cell<'a>, expr: &'a Expr, within: Option<Layer>) -> impl Iterator<Item = Part<'a>> {
    let mut pending = vec![Part { expr, within, has_own_self: false }];
    let (mut seen, mut children) = (FxHashSet::default(), Vec::new());
    std::iter::from_fn(move || {
        let part = pending.pop()?;
        let is_total = called(part.expr) == Some(BuiltinFunction::Total);
        part.expr.push_children(&mut children);
        pending.extend(children.drain(..).enumerate().map(|(place, expr)| Part {
            expr,
            has_own_self: part.has_own_self || is_total && place > 0,
            ..part
        }));
        if let Some(layer) = referent(cell, part).filter(|&layer| seen.insert((layer, part.has_own_self))) {
            pending.push(Part { expr: &layer.of(cell).body, within: Some(layer), ..part });
        }
        Some(part)
    })
}

fn referent(cell: &Cell, part: Part) -> Option<Layer> {
    let (name, is_call) = (part.expr.name()?, matches!(part.expr.kind, ExprKind::Call(..)));
    let mut parameters = part.within.iter().flat_map(|layer| layer.of(cell).parameters.iter().flatten());
    if !is_call && parameters.any(|parameter| parameter.text == name) {
        return None;
    }
    let layer = if name == BuiltinName::Base.name() { part.within?.beneath() } else { Layer::outermost(cell, name) };
    layer.filter(|layer| layer.of(cell).parameters.is_some() == is_call)
}

fn called(expr: &Expr) -> Option<BuiltinFunction> {
    if let ExprKind::Call(name, _) = &expr.kind { BuiltinFunction::named(&name.text) } else { None }
}
