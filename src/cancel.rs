//! Stopping work from outside.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering::Relaxed},
};

use crate::diagnostic::{Diagnostic, Kind, Result};

/// A way to stop work, from another thread or from its `progress`. Clones share one flag.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    /// Makes all work that was given this flag fail soon, even in the middle of a cell.
    pub fn cancel(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether [`Self::cancel`] has been called.
    #[inline]
    pub fn is_cancelled(&self) -> bool {
        self.0.load(Relaxed)
    }

    /// Fails once cancelled, so that work that was cut short is never taken for whole.
    pub(crate) fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(Self::fault()) } else { Ok(()) }
    }

    pub(crate) fn fault() -> Diagnostic {
        Diagnostic::new(Kind::Limit, "the work was cancelled")
    }
}
