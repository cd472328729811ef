//! Telling how far long work has got.

/// A kind of work that can take long. An analysis goes through them in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Trying the rows of an axis that skips faulty ones.
    Screening,
    Compiling,
    Running,
    /// Looking for rules that make no difference.
    Auditing,
    /// Finding break-evens.
    Searching,
    /// Making tables and charts.
    Drawing,
}

/// Hears, from any thread, each further share of a stage that is done. A stage starts with a share of 0, and its
/// shares add up to 1.
pub type Listener<'a> = &'a (dyn Fn(Stage, f64) + Sync);

pub const UNHEARD: Listener = &|_, _| ();

/// Starts a `stage`, and gives what hears its shares.
pub fn begin(listener: Listener<'_>, stage: Stage) -> impl Fn(f64) + Sync {
    listener(stage, 0.0);
    move |share| listener(stage, share)
}

/// A listener that passes on the shares of one stage alone.
pub fn only(stage: Stage, progress: &(dyn Fn(f64) + Sync)) -> impl Fn(Stage, f64) + Sync {
    move |own, share| {
        if own == stage && share > 0.0 {
            progress(share);
        }
    }
}
