//! Fights, checked against a naive interpreter and against symmetries that any fight must have.

mod armies;
mod by_hand;
mod choices;
mod compare;
mod coverage;
mod draft;
mod generate;
mod kinds;
mod melee;
mod naive;
mod properties;
mod shrink;
mod yardstick;
