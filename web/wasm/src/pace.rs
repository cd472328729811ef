//! Telling how long work will take from how it has gone. That decides who does it, and never a figure.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use oddsmith::Cancel;

use crate::host::now;

/// A number that can be changed through a shared reference, as the library's listeners need.
#[derive(Default)]
struct Shared(AtomicU64);

impl Shared {
    fn get(&self) -> f64 {
        f64::from_bits(self.0.load(Relaxed))
    }

    fn set(&self, number: f64) -> f64 {
        self.0.store(number.to_bits(), Relaxed);
        number
    }
}

/// How fast a cell's blocks of trials go.
#[derive(Default)]
pub struct Pace {
    start: Shared,
    forecast: Shared,
}

impl Pace {
    /// The milliseconds that the blocks that are `left` would take. It must first be asked when none is `done`.
    pub fn forecast(&self, done: u64, left: u64) -> f64 {
        /// A browser's clock is too coarse to time less.
        const LEAST: f64 = 4.0;
        if done == 0 {
            self.start.set(now());
        }
        let spent = now() - self.start.get();
        self.forecast.set(if done == 0 || spent < LEAST { 0.0 } else { spent / done as f64 * left as f64 })
    }

    pub fn last_forecast(&self) -> f64 {
        self.forecast.get()
    }
}

/// Listens to progress, and cancels work that looks like needing more than `patience` further milliseconds.
pub fn limit(patience: f64, cancel: Cancel) -> impl Fn(f64) + Sync {
    let (start, done) = (now(), Shared::default());
    move |share| {
        let (spent, done) = (now() - start, done.set(done.get() + share));
        // The first pieces are slow, while the browser is still compiling.
        if spent > patience / 8.0 && spent * (1.0 - done) > patience * done {
            cancel.cancel();
        }
    }
}
