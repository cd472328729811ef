//! A measure as its author sees it.

use crate::{
    formula::Formula,
    results::{Member, Quantity},
    syntax::Ident,
};

/// One line of `[measure]`, or one member's part of it.
#[derive(Clone, Debug)]
pub struct Reported {
    pub name: Ident,
    pub kind: Quantity,
    pub member: Option<Member>,
    pub working: Working,
}

/// Where a measure's figures come from.
#[derive(Clone, Debug)]
pub enum Working {
    /// They are those of the cell's measure at this place.
    Measured(usize),
    Formula(Formula),
}

impl Working {
    /// The places among the cell's measures of those that it needs.
    pub fn parts(&self) -> Vec<usize> {
        match self {
            Self::Measured(place) => vec![*place],
            Self::Formula(formula) => formula.parts().collect(),
        }
    }
}
