//! The `[controls]` section: what a reader may change.
//!
//! A control is an axis of which every cell takes the same case. So a reader only ever picks among values that the
//! author wrote, and the checks of all cells see every one of them.

mod default;
mod knob;
mod written;

pub(super) use knob::Knob;
pub use knob::{Control, ControlKind};
pub(super) use written::{RawControl, read};
