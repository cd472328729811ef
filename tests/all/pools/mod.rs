//! Pools and decks, against a brute force that lists every die.

mod chances;
mod generate;
mod naive;
mod properties;
