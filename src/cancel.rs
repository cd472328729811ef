//! Stopping work from outside.

use std::sync::{
    Arc,
    atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
};

use crate::diagnostic::{Diagnostic, Kind, Result};

/// A way to stop work, from another thread or from its `progress`. Clones share one flag.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    is_cancelled: AtomicBool,
    exact_work: AtomicU64,
}

impl Cancel {
    /// Makes all work that was given this flag fail soon, even in the middle of a cell.
    pub fn cancel(&self) {
        self.0.is_cancelled.store(true, Relaxed);
    }

    /// Whether [`Self::cancel`] has been called.
    #[inline]
    pub fn is_cancelled(&self) -> bool {
        self.0.is_cancelled.load(Relaxed)
    }

    /// Fails once cancelled, so that work that was cut short is never taken for whole.
    pub(crate) fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(Self::fault()) } else { Ok(()) }
    }

    /// Hears that the exact engine has spent so much `work` on one attempt. It cannot know how far it has to go, but
    /// whoever might stop it can tell from this how soon it would reach its limit.
    pub(crate) fn note_exact_work(&self, work: u64) {
        self.0.exact_work.fetch_max(work, Relaxed);
    }

    /// The most that has been [noted](Self::note_exact_work) since it was last taken.
    #[cfg(feature = "cli")]
    pub(crate) fn take_exact_work(&self) -> u64 {
        self.0.exact_work.swap(0, Relaxed)
    }

    pub(crate) fn fault() -> Diagnostic {
        Diagnostic::new(Kind::Limit, "the work was cancelled")
    }
}
