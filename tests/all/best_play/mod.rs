//! Choices and `[best]`, through the command.

mod by_hand;
mod every_policy;
mod words;
