//! The whole cost model. It counts states and work, never time, so that every machine decides alike.
//!
//! Without knowing that it will succeed, the engine spends only a small allowance, so declining is cheap. It goes past
//! that only for work that a forecast (`plan` for rolls, `chain` for chains) shows to fit the `budget`, or nearly. Work is paid
//! for at the `meter`, by the list in `price`. Threads that solve at once share their `memory`.

mod budget;
pub mod chain;
mod memory;
mod meter;
mod plan;
pub mod price;

pub use budget::Budget;
pub use memory::Tenancy;
pub use meter::Meter;
pub use plan::fund_plan;
pub use price::Work;
