//! From expressions to values and the code that computes them.

mod alike;
mod attributes;
mod audit;
mod calls;
mod choices;
mod choosing;
mod classes;
mod clues;
mod compare;
mod context;
mod decks;
mod dice;
mod entries;
mod evaluator;
mod expression;
mod following;
mod fronts;
mod functions;
mod given;
mod lookup;
mod memo;
mod names;
mod pools;
mod profiles;
mod progress;
mod resolve;
mod roles;
mod search;
mod shared;
mod starting;
mod stored;
mod throws;
mod totals;

pub use alike::Sharing;
pub use context::{Binding, Context, DiceRule, Moment};
pub use evaluator::Evaluator;
