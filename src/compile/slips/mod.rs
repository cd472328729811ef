//! Ways of writing a rule that run, but almost never mean what they do.
//!
//! The evaluator leaves a trace of what each value relies on. What is wrong in itself is refused, with both meanings
//! spelt out; what may well be meant is only mentioned.

mod advice;
mod deals;
mod findings;
mod given;
mod rolls;
mod starting;
mod trace;
mod words;

pub use deals::check_deals;
pub use findings::Slips;
pub use given::check_given;
pub use rolls::{Doubt, check_lines};
pub use trace::{Deal, Dependence, NamedRoll, Reliance};
pub use words::{WordComparison, check_words};
