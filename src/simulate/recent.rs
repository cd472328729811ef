//! The programs that a thread last ran for models with blanks.
//!
//! A search runs one such model again and again with other numbers, so briefly that lowering it would be half the work.
//! All programs of a model give the same results, so whether one is found here changes only the time.

use std::{cell::RefCell, sync::Arc};

use super::program::Program;
use crate::model::{Blanks, Model};

/// Enough for the bands of numbers that a search goes back and forth between.
const KEPT: usize = 8;

thread_local! {
    /// The latest is last.
    static RECENT: RefCell<Vec<(Blanks, Arc<Program>)>> = const { RefCell::new(Vec::new()) };
}

/// Takes out a program of `model` that has so many `lanes`, if there is one.
pub fn take(model: &Model, lanes: usize) -> Option<Arc<Program>> {
    let fits = |(blanks, program): &(Blanks, Arc<Program>)| {
        blanks.are_of_the_same_model(&model.blanks) && program.lanes == lanes
    };
    RECENT.with_borrow_mut(|recent| Some(recent.remove(recent.iter().position(fits)?).1))
}

pub fn keep(model: &Model, program: Arc<Program>) {
    if !model.blanks.numbers.is_empty() {
        RECENT.with_borrow_mut(|recent| {
            recent.push((model.blanks.clone(), program));
            recent.drain(..recent.len().saturating_sub(KEPT));
        });
    }
}
