//! The marks of each kind of chart.

pub mod bars;
pub mod dots;
pub mod heatmap;
pub mod lines;
pub mod scatter;
