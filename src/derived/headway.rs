//! How far the following of one break-even has got. It cannot know how many cells it will run, so this is a guess.

use std::sync::{Mutex, PoisonError};

/// How many cells with all their trials it usually takes.
const USUAL_CELLS: f64 = 4.0;
/// However few its trials, a cell must be compiled, which counts for this much of one that has them all.
const LEAST_CELL: f64 = 0.02;

pub struct Headway<'a> {
    /// Hears each further share.
    progress: &'a (dyn Fn(f64) + Sync),
    cells: Mutex<f64>,
}

impl<'a> Headway<'a> {
    pub fn new(progress: &'a (dyn Fn(f64) + Sync)) -> Self {
        Self { progress, cells: Mutex::new(0.0) }
    }

    /// Hears that a further `share` is done of a cell that has this `part` of all the trials.
    pub fn advance(&self, part: f64, share: f64) {
        let mut cells = self.cells.lock().unwrap_or_else(PoisonError::into_inner);
        let before = done_after(*cells);
        *cells += part.max(LEAST_CELL) * share;
        (self.progress)(done_after(*cells) - before);
    }

    pub fn finish(self) {
        (self.progress)(1.0 - done_after(self.cells.into_inner().unwrap_or_else(PoisonError::into_inner)));
    }
}

/// In proportion up to nearly the usual number, and then ever nearer to 1.
fn done_after(cells: f64) -> f64 {
    let nearly = USUAL_CELLS - 1.0;
    if cells <= nearly { cells / USUAL_CELLS } else { 1.0 - nearly / (USUAL_CELLS * cells) }
}
