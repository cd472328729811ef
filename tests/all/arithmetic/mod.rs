//! Arithmetic on measures. Every expected figure is worked out by hand or by plain enumeration.

mod figures;
mod generated;
mod intervals;
mod shown;
