//! The errors that a trial may reach.

use std::{fmt, sync::Arc};

use super::{Binary, Operand, Range, Reg};
use crate::diagnostic::Diagnostic;

index_vec::define_index_type! { pub struct FaultId = u32; }

type Describe = dyn Fn(&[i64]) -> Diagnostic + Send + Sync;

/// An error whose message is built only when a trial reaches it, from the values at hand.
#[derive(Clone)]
pub struct Fault {
    pub kind: FaultKind,
    describe: Arc<Describe>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// It must be looked for, whatever is measured.
    Ordinary,
    /// A small change overflows the unbounded count in this register. That takes billions of steps, so it need not be
    /// looked for where nothing else reads the count.
    CountOverflow(Reg),
    /// Too many events have been raised, which a chain with no longest length can always come to. Its values are how
    /// many have been, and how many are on the stack, so that an engine can stop following such a chain sooner.
    Runaway,
}

impl FaultKind {
    /// The kind of the fault that `op` overflows.
    pub fn of_overflow(op: Binary, a: Operand, b: Operand, range: impl Fn(Operand) -> Range) -> Self {
        const SMALL: Range = Range::new(-(1 << 32), 1 << 32);
        let (count, change) = if range(a).is_unbounded() { (a, b) } else { (b, a) };
        let is_small_change = matches!(op, Binary::Add | Binary::Subtract) && range(change).within(SMALL);
        let count = count.reg().filter(|_| is_small_change && range(count).is_unbounded());
        count.map_or(Self::Ordinary, Self::CountOverflow)
    }
}

impl Fault {
    pub fn new(describe: impl Fn(&[i64]) -> Diagnostic + Send + Sync + 'static) -> Self {
        Self { kind: FaultKind::Ordinary, describe: Arc::new(describe) }
    }

    pub fn describe(&self, values: &[i64]) -> Diagnostic {
        (self.describe)(values)
    }
}

impl fmt::Debug for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind.fmt(f)
    }
}
