//! Sharing memory among the threads of a process, so that it has one bound however many cells are solved at once.
//!
//! Threads take what they need from a common store. When that runs out, one of them at a time *leads*: it may hold as
//! much as any solution can, and so is sure to finish and make room. The others wait. No result depends on who waited.

use std::{
    cell::Cell,
    marker::PhantomData,
    sync::{Condvar, Mutex, PoisonError},
    time::Duration,
};

use crate::{cancel::Cancel, exact::answer::Declined};

/// The states that a thread may hold without asking.
pub const UNASKED: usize = 4_000;
/// Those that all threads but the leader may hold between them.
const COMMON: usize = 1_000_000;
/// How often a thread that waits looks whether it has been cancelled.
const NAP: Duration = Duration::from_millis(50);

/// What is in use, by one thread or by all.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Share {
    common: usize,
    lead: bool,
}

static TAKEN: Mutex<Share> = Mutex::new(Share { common: 0, lead: false });
static FREED: Condvar = Condvar::new();

thread_local! {
    static OWN: Cell<Share> = Cell::default();
    static TENANCIES: Cell<usize> = Cell::default();
}

/// A thread keeps the memory that it was given until the last of these is dropped. Until then it must not wait for
/// another thread, which may be waiting for that memory.
pub struct Tenancy(PhantomData<*const ()>);

impl Tenancy {
    pub fn begin() -> Self {
        TENANCIES.set(TENANCIES.get() + 1);
        Self(PhantomData)
    }

    /// Waits until the thread may hold this many states, and returns how many it then may.
    #[cold]
    pub fn make_room(&self, states: usize, cancel: &Cancel) -> Result<usize, Declined> {
        let (own, wanted) = (OWN.get(), states + states / 4);
        if own.lead || own.common >= states {
            return Ok(if own.lead { usize::MAX } else { own.common });
        }
        let mut taken = TAKEN.lock().unwrap_or_else(PoisonError::into_inner);
        while !cancel.is_cancelled() {
            let others = taken.common - own.common;
            if others + wanted <= COMMON {
                taken.common = others + wanted;
                OWN.set(Share { common: wanted, lead: false });
                return Ok(wanted);
            }
            if !taken.lead {
                *taken = Share { common: others, lead: true };
                OWN.set(Share { common: 0, lead: true });
                FREED.notify_all();
                return Ok(usize::MAX);
            }
            taken = FREED.wait_timeout(taken, NAP).unwrap_or_else(PoisonError::into_inner).0;
        }
        Err(Declined::Work)
    }
}

impl Drop for Tenancy {
    fn drop(&mut self) {
        TENANCIES.set(TENANCIES.get() - 1);
        if TENANCIES.get() == 0 && OWN.get() != Share::default() {
            let (own, mut taken) = (OWN.take(), TAKEN.lock().unwrap_or_else(PoisonError::into_inner));
            *taken = Share { common: taken.common - own.common, lead: taken.lead && !own.lead };
            FREED.notify_all();
        }
    }
}
