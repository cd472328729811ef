//! An analysis's page, and the gallery that joins such pages.
//!
//! A page is saved as data too, so that the gallery can show the analyses that are not run again.

mod article;
mod document;
mod format_1;
mod gallery;
mod picture;
mod saved;

pub use article::{PAGE_DATA_FILE, Page, ShownTable};
pub use document::PAGE_FILE;
pub use gallery::{gallery, is_gallery};
pub use saved::SavedPage;
