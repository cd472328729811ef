//! Sources, spans and the messages that point into them.

mod excerpt;
mod fault;
mod render;
mod source;
mod suggest;

pub use excerpt::Excerpt;
pub use fault::{Diagnostic, Kind, Result};
pub use render::{harmless, sentence};
pub use source::{Source, Span};
pub use suggest::{closest, listed, series};
