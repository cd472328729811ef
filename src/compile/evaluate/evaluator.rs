//! One pass over one cell: its events, and the visits to definitions within them.

use indexmap::IndexSet;
use num_rational::Rational64;
use rustc_hash::FxHashMap;

use super::{
    alike::Alike,
    choosing::Choosing,
    context::{Context, Visited},
    memo::Memo,
    shuffle::Shuffles,
};
use crate::{
    compile::{
        emit::{BlockKind, Emits, Emitter, Phrase},
        script::LineKind,
        slips::{Dependence, Slips},
        store::Store,
        usage::Usage,
        value::Value,
    },
    diagnostic::{Result, Span},
    scenario::{Cell, DefinitionId, Trial},
};

pub struct Evaluator<'a> {
    pub cell: &'a Cell<'a>,
    pub emit: Emitter,
    pub store: Store<'a>,
    pub slips: Slips,
    pub usage: Usage,
    pub choosing: Choosing,
    pub alike: Alike,
    /// The rules that get marks.
    pub watched: Option<&'a IndexSet<&'a Span>>,
    /// How many times an effect or action has been written out.
    pub effects_written: usize,
    /// The value of each of the cell's constants that is needed, or why it has none.
    pub constants: Vec<Result<Option<Rational64>>>,
    /// That of the innermost event.
    pub(super) memo: Memo,
    pub(super) mentions_self: FxHashMap<DefinitionId, bool>,
    pub(super) expressions_visited: usize,
    pub(super) deals_written: usize,
    pub(super) shuffles: Shuffles,
}

impl Emits for Evaluator<'_> {
    fn emit(&mut self) -> &mut Emitter {
        &mut self.emit
    }
}

impl<'a> Evaluator<'a> {
    pub fn new(emit: Emitter, store: Store<'a>, watched: Option<&'a IndexSet<&'a Span>>) -> Self {
        let (slips, usage, memo, mentions_self, expressions_visited) = Default::default();
        Self {
            cell: store.cell,
            emit,
            store,
            slips,
            usage,
            choosing: Choosing::default(),
            alike: Alike::default(),
            watched,
            effects_written: 0,
            constants: Vec::new(),
            deals_written: 0,
            shuffles: Shuffles::default(),
            memo,
            mentions_self,
            expressions_visited,
        }
    }

    /// Writes an event, within which each name has one value. Its traps have sprung by the end.
    pub fn event<T>(&mut self, cx: Context, write: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let from = self.slips.trace.end();
        let result = self.with_own_names(|this| {
            this.settled(|this| {
                this.announce(cx, LineKind::Boundary, Vec::new);
                this.begin_choices(cx);
                write(this).inspect(|_| this.end_choices())
            })
        })?;
        self.slips.end_event(self.cell, from);
        Ok(result)
    }

    /// Works names out afresh for `write`, in a block that runs ahead of it.
    pub(super) fn with_own_names<T>(&mut self, write: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.emit.code.open(BlockKind::Straight);
        let outer = std::mem::replace(&mut self.memo, Memo::new(self.emit.code.depth()));
        self.emit.code.open(BlockKind::Straight);
        let result = write(self)?;
        self.emit.code.close_in_place();
        self.emit.code.close_in_place();
        self.memo = outer;
        Ok(result)
    }

    /// Runs `write` for a definition that is mentioned at `span`.
    pub(super) fn visiting<T>(
        &mut self,
        cx: Context,
        (what, name): (Visited, &str),
        span: &Span,
        write: impl FnOnce(&mut Self, Context) -> Result<T>,
    ) -> Result<T> {
        let (visit, first_fault) = (cx.enter(what, name, span)?, self.emit.traps.faults.len());
        let result = write(self, Context { visit: Some(&visit), ..cx });
        if cx.visit.is_some() {
            return result;
        }
        self.emit.traps.reached_from(first_fault, span);
        result.map_err(|error| error.reached_from(span))
    }

    /// Runs `write` with some further things that any choice within it knows.
    pub fn in_situation<T>(
        &mut self,
        known: impl FnOnce(&mut Self) -> Vec<(String, Value)>,
        write: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let outer = self.choosing.situation.len();
        if !self.cell.choices.is_empty() {
            let known = known(self);
            self.choosing.situation.extend(known);
        }
        write(self).inspect(|_| self.choosing.situation.truncate(outer))
    }

    /// Runs `write`, and also says what it depended on.
    pub(super) fn tracking<T>(&mut self, write: impl FnOnce(&mut Self) -> Result<T>) -> Result<(T, Dependence)> {
        let from = self.slips.trace.end();
        Ok((write(self)?, self.slips.trace.dependence(from)))
    }

    pub fn narrating(&self, cx: Context) -> bool {
        self.emit.narration.is_some() && !cx.silent
    }

    /// Tells of something if the value being computed turns out to be used.
    pub fn narrate(&mut self, cx: Context, kind: LineKind, phrases: impl FnOnce() -> Vec<Phrase>) {
        if self.narrating(cx) {
            self.emit.narrate(kind, phrases());
        }
    }

    /// Tells of something that happens at this point.
    pub fn announce(&mut self, cx: Context, kind: LineKind, phrases: impl FnOnce() -> Vec<Phrase>) {
        if self.narrating(cx) {
            self.emit.narrate(kind, phrases());
            self.emit.spring_traps();
        }
    }

    pub(super) fn in_fight(&self) -> bool {
        matches!(self.cell.trial, Trial::Fight(_))
    }
}
