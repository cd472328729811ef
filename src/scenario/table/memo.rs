//! What is worked out from many entries of a table, kept so that every cell of an analysis can share it.
//!
//! An answer depends on its question alone, so whether it is still kept changes only the time.

use std::{
    any::Any,
    collections::VecDeque,
    sync::{Arc, Mutex, OnceLock, PoisonError},
};

/// Work on fewer entries than this is simply done again.
const FEWEST_ENTRIES: usize = 256;
/// Past either of these the answers that were used longest ago go, so that memory stays flat.
const MOST_ENTRIES: usize = 6_000_000;
const MOST_ANSWERS: usize = 256;

/// Each question with its answer, after the number of entries that it is about. The latest used is first.
#[derive(Debug, Default)]
pub struct Memo(Mutex<VecDeque<(usize, Arc<dyn Any + Send + Sync>)>>);

impl Memo {
    /// The answer to a `question` about so many `entries`. Threads that ask at once wait for one to `work` it out.
    pub fn recall<Q, A>(&self, entries: usize, question: Q, work: impl FnOnce() -> A) -> A
    where
        Q: PartialEq + Send + Sync + 'static,
        A: Clone + Send + Sync + 'static,
    {
        if entries < FEWEST_ENTRIES {
            return work();
        }
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let is_it = |kept: &dyn Any| kept.downcast_ref::<(Q, OnceLock<A>)>().is_some_and(|kept| kept.0 == question);
        let known = all.iter().position(|(_, kept)| is_it(&**kept)).and_then(|place| all.remove(place));
        let (_, kept) = known.unwrap_or_else(|| (entries, Arc::new((question, OnceLock::<A>::new()))));
        while all.len() >= MOST_ANSWERS || all.iter().map(|(entries, _)| entries).sum::<usize>() > MOST_ENTRIES {
            all.pop_back();
        }
        all.push_front((entries, kept.clone()));
        drop(all);
        let (_, answer) = kept.downcast_ref::<(Q, OnceLock<A>)>().expect("it was found by its type");
        answer.get_or_init(work).clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn works_out_a_large_answer_once_while_there_is_room() {
        let memo = Memo::default();
        assert_eq!(memo.recall(FEWEST_ENTRIES, "one", || 1), 1);
        assert_eq!(memo.recall(FEWEST_ENTRIES, "other", || 2), 2);
        assert_eq!(memo.recall(FEWEST_ENTRIES, "one", || 3), 1);
        (0..2).for_each(|question| memo.recall(MOST_ENTRIES, question, || ()));
        assert_eq!(memo.recall(FEWEST_ENTRIES, "one", || 4), 4);
    }
}
