//! What one pass over a cell has noted.

use rustc_hash::FxHashSet;

use super::{
    rolls::{Doubt, SharedRoll, separate_pools},
    starting::{StartRecord, check_starts},
    trace::{Route, Trace},
    words::WordComparison,
};
use crate::{
    compile::{
        store::{Property, Store},
        value::WordChoice,
    },
    diagnostic::{Result, Span},
    scenario::Cell,
    syntax::Expr,
};

#[derive(Default)]
pub struct Slips {
    pub trace: Trace,
    /// The rolled names, by their place among the definitions, that are read outside any `times`.
    read_outside_times: FxHashSet<usize>,
    read_under_times: Vec<SharedRoll>,
    starts: Vec<StartRecord>,
    doubts: Vec<Doubt>,
    /// The user's starting values that a table gives as dice, each with its profile and that table.
    pub dice_from_tables: Vec<(Property, usize, String)>,
    word_comparisons: Vec<WordComparison>,
}

/// Each `from` is where the trace ended when what the method ends began.
impl Slips {
    pub fn end_times(&mut self, from: usize, times: &Span) {
        for roll in self.trace.rolls_mut(from) {
            if let Route::Call(call) = std::mem::replace(&mut roll.route, Route::Repeated) {
                self.read_under_times.push(SharedRoll { roll: roll.clone(), call, times: times.clone() });
            }
        }
    }

    pub fn end_event(&mut self, cell: &Cell, from: usize) {
        let rolls = self.trace.rolls(from);
        let outside = rolls.iter().filter(|roll| matches!(roll.route, Route::Direct | Route::Call(_)));
        self.read_outside_times.extend(outside.map(|roll| roll.definition.stack));
        self.doubts.extend(separate_pools(cell, &rolls));
        self.trace.forget(from);
    }

    pub fn end_start(&mut self, store: &Store, property: Property, profile: usize, from: usize) {
        if store.written(property, profile).is_some_and(|(span, _)| !span.source().is_builtin()) {
            let (relied_on, rolls) = (self.trace.since(from).to_vec(), self.trace.rolls(from));
            self.starts.push(StartRecord { property, profile, relied_on, rolls });
        }
    }

    /// Notes that `expr` is compared with a word.
    pub fn compared(&mut self, expr: &Expr, other: &WordChoice) {
        WordComparison::record(&mut self.word_comparisons, expr, other);
    }

    /// Judges a pass whose facts stand, and hands over what only all the cells together can settle.
    pub fn check(mut self, store: &Store) -> Result<(Vec<Doubt>, Vec<WordComparison>)> {
        let is_accident = |shared: &&SharedRoll| !self.read_outside_times.contains(&shared.roll.definition.stack);
        if let Some(shared) = self.read_under_times.iter().find(is_accident) {
            return Err(shared.refusal(store.cell));
        }
        self.doubts.extend(check_starts(store, &self.starts)?);
        let held = self.dice_from_tables.into_iter().filter(|(it, profile, _)| !store.facts.changes(*it, *profile));
        let doubt = |(property, _, table)| Doubt::RolledOnce { attribute: store.property_name(property).into(), table };
        self.doubts.extend(held.map(doubt));
        Ok((self.doubts, self.word_comparisons))
    }
}
