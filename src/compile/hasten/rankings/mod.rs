//! Keeps the ratings of a side from one pick to the next, rather than rating everyone for each.
//!
//! A `site` is a loop that fills a ranking. Each rank comes from the candidate's own fields, and from keys, which are the
//! same for all candidates. Keys that depend on who is picking must have few values, and each combination of those gets
//! a ranking of its own. Other keys are saved beside it. Sites that would fill it alike share it.
//!
//! The invariant is that a kept ranking is either marked stale, or holds what its loop would write with the saved keys.
//! A site runs its loop if it is stale or a key differs, and `upkeep` rates one member again after each change to their
//! fields. So a pick costs a search and an attack one rating, however many there are to pick from.

mod keep;
mod site;
mod upkeep;

pub use keep::keep_between_picks;
