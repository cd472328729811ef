//! A side whose members are counted rather than listed. `trial/fight/census.rs` writes its code.

use super::facts::Property;
use crate::{compile::emit::Scratch, model::Operand};

/// The one member of such a side who has a place of their own: whoever was picked last.
#[derive(Clone, Copy)]
pub struct Hand {
    /// A register that stands for nobody else.
    pub index: Operand,
    /// The one thing in which members differ, and its value.
    pub property: Property,
    pub value: Scratch,
    pub standing: Scratch,
    /// Where they are counted.
    pub slot: Scratch,
}
