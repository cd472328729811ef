//! A fight's turn order, written once as model code that both engines run.

mod falls;
mod layout;
mod members;
mod order;
mod pick;
mod queue;
mod round;
mod standing;
mod turn;

pub use layout::Fight;
