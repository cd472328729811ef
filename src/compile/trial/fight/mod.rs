//! A fight's turn order, written once as model code that both engines run.

mod actions;
mod course;
mod falls;
mod layout;
mod members;
mod order;
mod pick;
mod queue;
mod ratings;
mod round;
mod standing;
mod targets;
mod turn;

pub use layout::Fight;
