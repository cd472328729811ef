//! What charts are drawn with: shapes, type and colours, and the search for room among them.

pub mod canvas;
pub mod geometry;
pub mod space;
pub mod text;
pub mod theme;
