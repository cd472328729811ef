//! Fights of attacks alone. Their rules are a few fixed options, so their interpreter is plain Rust, and quick enough
//! to sample random targeting among dozens of combatants, which the interpreter of whole analyses is not.

mod generate;
mod naive;
mod properties;
