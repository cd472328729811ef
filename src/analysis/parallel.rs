//! Sharing cells among threads, so that the outcome does not depend on how many there are.

use std::{
    num::NonZero,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use rayon::{ThreadPoolBuilder, prelude::*};

use crate::diagnostic::{Diagnostic, Kind};

/// Only the part that is used takes memory.
const STACK_BYTES: usize = 64 << 20;

/// Does `work` on so many `threads`, whose stacks are deep enough for any analysis that is within the limits. With
/// `None` there are as many as `RAYON_NUM_THREADS` says, or one for each core.
///
/// # Errors
/// If the threads cannot be started.
pub fn on_threads<T: Send>(threads: Option<NonZero<usize>>, work: impl FnOnce() -> T + Send) -> Result<T, Diagnostic> {
    let pool = ThreadPoolBuilder::new().num_threads(threads.map_or(0, NonZero::get)).stack_size(STACK_BYTES).build();
    let refusal = |error| Diagnostic::new(Kind::Limit, format!("cannot start enough threads: {error}"));
    Ok(pool.map_err(refusal)?.install(work))
}

/// `work` for each index below `count`, or the error of the lowest index that has one.
/// Once an index fails, no higher one is started.
pub(super) fn try_map<T: Send, E: Send>(
    count: usize,
    work: impl Fn(usize) -> Result<T, E> + Sync,
) -> Result<Vec<T>, E> {
    let first_failed = AtomicUsize::new(count);
    let attempt = |index| {
        (index < first_failed.load(Relaxed)).then(|| {
            work(index).map_err(|error| {
                first_failed.fetch_min(index, Relaxed);
                Box::new(error)
            })
        })
    };
    // Cells can differ in cost a millionfold, so none is tied to its neighbours.
    let outcomes: Vec<_> = (0..count).into_par_iter().with_max_len(1).map(attempt).collect();
    outcomes.into_iter().flatten().map(|outcome| outcome.map_err(|error| *error)).collect()
}
