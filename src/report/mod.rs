//! Figures to bytes: CSV, tables, charts and pages. Nothing here touches a file.

mod agreement;
pub mod attachments;
mod changes;
mod chart;
mod csv_file;
pub mod escape;
mod expectation;
mod file;
mod grid;
mod left_out;
mod notation;
pub mod number;
mod page;
mod play;
mod render;
mod results_csv;
pub mod roll;
mod table;
mod words;

pub use changes::{CHANGES_FILE, changes_notice};
pub use chart::Drawing;
pub use csv_file::Csv;
pub use file::{About, File};
pub use left_out::rows_left_out;
pub use page::{PAGE_DATA_FILE, PAGE_FILE, SavedPage, gallery, is_gallery};
pub use render::{Charts, Parts, Report, render, render_parts};
pub use results_csv::{DERIVED_FILE, FigureName, RESULTS_FILE, Saved, read_results};
pub use table::TextTable;
pub use words::around;
