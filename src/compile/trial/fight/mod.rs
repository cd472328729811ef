//! A fight's turn order, written once as model code that both engines run.

mod actions;
mod course;
mod falls;
mod members;
mod order;
mod pick;
mod queue;
mod ratings;
mod referee;
mod round;
mod standing;
mod tallies;
mod targets;
mod turn;

pub use referee::Referee;
