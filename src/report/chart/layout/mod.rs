//! What the kinds of chart share: panels, axes, rows and keys.

pub mod frame;
pub mod legend;
pub mod panels;
pub mod plot;
mod row_notes;
pub mod rows;
pub mod ruler;
