//! How an analysis asks for its results to be shown: its keys, and their check against its axes and measures.

mod best_cases;
mod break_evens;
mod charts;
mod emphasis;
mod expectations;
mod file_names;
mod keys;
mod lookup;
mod plan;
mod printed;
mod request;
mod scatter;
mod search;
mod subjects;
mod tables;
mod values;
mod view;
mod written;

pub use file_names::flaw as file_name_flaw;
pub(crate) use file_names::{DIFFERENCES, NARROW};
pub use keys::OutputKeys;
pub(crate) use keys::Wording;
pub(crate) use lookup::{axis_called, find, loose, range_of, unknown};
pub use plan::Plan;
pub(crate) use plan::*;
pub(crate) use printed::LABEL_JOINT;
pub use printed::Printed;
pub use request::Presentation;
pub(crate) use search::{Search, Steps};
pub(crate) use subjects::{mid_sentence, spaced, title_of};
pub(crate) use values::{ChartKind, Compare, Format, Scale, Sort};
pub use values::{Show, Theme};
pub(crate) use written::Written;
