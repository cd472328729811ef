//! From a program to a plain graph of the states that its trials can reach.
//!
//! Only a `slice` of the program bears on a measure. `schedule` turns that into flat `code`, divided into stages. A
//! state is a stage and the values that are live there (`liveness`), packed by a `layout` and numbered in `states`. The
//! `explorer` finds a state's edges by running the code down all `paths` from it, or in its `cache`.
//!
//! Five reductions keep the states few: a `census` counts like members, as far as the `references` to them allow,
//! `forget` drops the values of absent members, `reward` moves an accumulator onto the edges, `cycle` lets the count of
//! steps go round, and `thin` drops stages that do not pay.

mod cache;
mod census;
mod clues;
mod code;
mod cycle;
mod explorer;
mod forget;
mod layout;
mod liveness;
mod paths;
mod references;
mod reward;
mod schedule;
mod slice;
mod states;
mod survey;
mod thin;
mod totals;

pub use clues::Clues;
pub use code::{Code, Fork};
pub use explorer::Explorer;
pub use forget::Forgetting;
pub use reward::can_be_reward;
pub use schedule::schedule;
pub use slice::Slice;
pub use survey::forecast;
