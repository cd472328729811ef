//! The whole cost model. It counts states and work, never time, so that every machine decides alike.
//!
//! Without knowing that it will succeed, the engine spends only a small allowance, so declining is cheap. It goes past
//! that only for work that a forecast (`plan` for rolls, `chain` for chains) shows to fit the budget. Work is paid for
//! at the `meter`, by the list in `price`.

pub mod chain;
mod meter;
mod plan;
pub mod price;

pub use meter::{Budget, Meter, simulated_operations};
pub use plan::fund_plan;
pub use price::Work;
