//! Compiling once for many cells that differ only in their numbers.
//!
//! A search over a bestiary runs thousands of cells, each so briefly that compiling it would be nine tenths of the
//! work. So the cells of one shape share a stencil: a model with blanks, which each fills in. A stencil runs more
//! slowly than a model made for the cell, so it is used only where the analysis asks for few trials.
//!
//! Which model a cell gets depends on that cell alone, never on what is in the store, so the dice stay the same.

use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::FxHashMap;

use super::unfinished;
use crate::{
    compile::{self, Compiled, Options},
    diagnostic::Result,
    results::Limit,
    scenario::{Cell, Engines, Scenario, Selection, Settings, Shape},
};

/// With more trials than this, a model of its own saves a cell about as much as it costs.
const MOST_TRIALS: u64 = 2_000;
/// The store is emptied when it has this many operations, so that memory stays flat however many cells there are.
const MOST_OPERATIONS: usize = 1_500_000;

/// A cell's model, and its limit.
type Made = (Compiled, Option<Limit>);

/// Where the models of an analysis come from.
#[derive(Debug)]
pub(super) struct Stencils(Option<Mutex<Store>>);

#[derive(Debug, Default)]
struct Store {
    /// `None` where the rules need a number as they are compiled.
    stencils: FxHashMap<Shape, Arc<OnceLock<Option<Made>>>>,
    operations: usize,
}

impl Stencils {
    pub fn new(scenario: &Scenario) -> Self {
        let Settings { engine, trials, .. } = scenario.settings();
        let is_brief = engine == Some(Engines::Simulate) && trials.is_some_and(|trials| trials <= MOST_TRIALS);
        let has_search = scenario.presentation.searches().is_ok_and(|searches| !searches.is_empty());
        Self((is_brief && has_search && scenario.best.is_none()).then(Mutex::default))
    }

    pub fn compile(&self, selection: &Selection) -> Result<Made> {
        self.filled(selection).map_or_else(|| make(&selection.cell()?), Ok)
    }

    /// `None` if the cell is to have a model of its own.
    pub fn filled(&self, selection: &Selection) -> Option<Made> {
        let store = self.0.as_ref()?;
        let store = || store.lock().expect("no thread has panicked");
        let stencil = store().stencils.entry(selection.shape()).or_default().clone();
        let (compiled, limit) = stencil
            .get_or_init(|| {
                let made = selection.with_blanks(make).ok();
                store().count(made.as_ref().map_or(1, |(compiled, _)| compiled.size()));
                made
            })
            .as_ref()?;
        Some((compiled.filled(&selection.numbers()), *limit))
    }
}

impl Store {
    fn count(&mut self, operations: usize) {
        self.operations += operations;
        if self.operations > MOST_OPERATIONS {
            *self = Self::default();
        }
    }
}

pub(super) fn make(cell: &Cell) -> Result<Made> {
    Ok((compile::compile_to_simulate(cell, Options::Optimised)?, unfinished::limit_of(cell)))
}
