//! Who takes part, what each one stores, and how that is kept in the model's variables. Nothing here reads an expression.

mod census;
mod encoding;
mod facts;
mod families;
mod labels;
mod roster;
mod starts;
mod storage;
mod tabled;

pub use census::Hand;
pub use facts::{Facts, Pools, Progress, Property, Raisable, Reach};
pub use roster::{Group, Roster};
pub use starts::{Fixed, Start, Starts};
pub use storage::{Access, Store};
pub use tabled::Tabled;
