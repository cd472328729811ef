//! A fight's turn order, written once as model code that both engines run.

mod actions;
mod census;
mod course;
mod falls;
mod fronts;
mod members;
mod order;
mod pick;
mod queue;
mod ratings;
mod referee;
mod round;
mod slots;
mod standing;
mod tallies;
mod targets;
mod turn;
mod weights;

pub use referee::Referee;
