//! One worker's turn at a cell's blocks, where workers share no memory and so can only stop and hand work on.

use std::{
    fmt,
    ops::Range,
    sync::{Arc, OnceLock},
};

use super::{random::Seed, tally::Tallied};
use crate::{
    cancel::Cancel,
    diagnostic::Result,
    ledger::{Ledger, Topic},
    model::Model,
};

/// What a worker does with trials that its ledger lacks.
#[derive(Clone)]
pub enum Duty {
    /// Runs them. Before each block this hears how many it has run and how many are left, and may hand those on.
    Lead(Arc<dyn Fn(u64, u64) -> bool + Send + Sync>),
    /// Runs only these blocks of the first such trials, and stops.
    Help(Range<u64>),
}

pub struct Shift {
    pub ledger: Arc<Ledger>,
    duty: Duty,
    /// The blocks that were left when it stopped of its own accord.
    left: OnceLock<Range<u64>>,
}

impl Shift {
    pub fn new(ledger: Arc<Ledger>, duty: Duty) -> Self {
        Self { ledger, duty, left: OnceLock::new() }
    }

    /// The blocks that it leaves to others, if that is why the work was cancelled.
    pub fn left(&self) -> Option<Range<u64>> {
        self.left.get().cloned()
    }

    /// Merges `blocks` blocks into `so_far` in order, as threads do. To stop short, it uses `cancel`.
    pub(super) fn merge(
        &self,
        so_far: Tallied,
        model: &Model,
        (seed, trials, blocks): (Seed, u64, u64),
        cancel: &Cancel,
        run: &dyn Fn(u64) -> Result<Tallied>,
    ) -> Result<Tallied> {
        let seed = seed.bits();
        let (merged, block) = (Topic::Merged { seed, trials }, |number| Topic::Block { seed, trials, number });
        let stop = |left| {
            self.left.get_or_init(|| left);
            cancel.cancel();
            Err(Cancel::fault())
        };
        let ((first, mut tallied), mut own) = (self.ledger.read(merged).unwrap_or((0, so_far)), 0);
        for number in first..blocks {
            let next = match (self.ledger.read(block(number)), &self.duty) {
                (Some(known), _) => known,
                (None, Duty::Help(share)) => {
                    for number in share.start..share.end.min(blocks) {
                        self.ledger.write(block(number), &run(number).inspect_err(|_| cancel.cancel())?);
                    }
                    return stop(0..0);
                }
                (None, Duty::Lead(hands_on)) if hands_on(own, blocks - number) && own > 0 => {
                    self.ledger.write(merged, &(number, tallied));
                    return stop(number..blocks);
                }
                (None, Duty::Lead(_)) => run(number).inspect(|_| own += 1)?,
            };
            tallied.merge(next, model)?;
        }
        self.ledger.write(merged, &(blocks, &tallied));
        Ok(tallied)
    }
}

impl fmt::Debug for Shift {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Shift").field("left", &self.left).finish_non_exhaustive()
    }
}
