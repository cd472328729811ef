//! Which parts of the rules a cell has any use for.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use rustc_hash::FxHashSet;

use crate::{
    diagnostic::Span,
    scenario::{Cell, Definition, DefinitionId},
    syntax::ExprKind,
};

/// Each part is known by the place where it is declared.
#[derive(Clone, Debug, Default)]
pub struct Usage {
    /// Each attribute whose given value is read, both bare and as `owner.attribute`.
    pub given: FxHashSet<String>,
    /// The tables that are read, and the other declarations that are read from outside their own file.
    pub used: FxHashSet<Span>,
    /// The effects that may fire and the overrides that are worked out. Only trials can show whether they matter.
    pub reached: FxHashSet<Span>,
    /// The number of cards in each table that is dealt or picked from.
    pub decks: BTreeMap<String, i64>,
    /// The rows that `from` may pick, by the name of their table.
    pub rows: BTreeMap<String, BTreeSet<usize>>,
    /// Each table and attribute for which a row may leave the default to be read.
    pub defaults: BTreeSet<[String; 2]>,
}

impl Usage {
    pub(super) fn declared(&mut self, declaration: &Span, mention: &Span) {
        if !Arc::ptr_eq(declaration.source(), mention.source()) {
            self.used.insert(declaration.clone());
        }
    }

    pub(super) fn mentioned(&mut self, cell: &Cell, id: DefinitionId, mention: &Span) {
        if overridden(cell, id).is_none() {
            self.declared(&id.of(cell).name.span, mention);
        }
    }

    pub(super) fn called_by_fight(&mut self, cell: &Cell, id: DefinitionId) {
        if overridden(cell, id).is_none() {
            self.used.insert(id.of(cell).name.span.clone());
        }
    }

    pub(super) fn overrides(&mut self, definition: &Definition) {
        // A plain value is a setting, which may well be there to say that nothing is different.
        let is_setting = matches!(
            definition.body.kind,
            ExprKind::Number(_) | ExprKind::Blank(_) | ExprKind::Truth(_) | ExprKind::Word(_)
        );
        if is_setting { &mut self.used } else { &mut self.reached }.insert(definition.name.span.clone());
    }
}

/// The definition that another wraps or replaces.
pub(super) fn overridden<'a>(cell: &Cell<'a>, id: DefinitionId) -> Option<&'a Definition> {
    id.beneath().map(|beneath| beneath.of(cell)).or(cell.definitions[id.stack].replaced)
}
