//! Times everything that users do. `cargo bench` runs it all, and `cargo bench -- duel threads` only the lines whose
//! names contain one of those words.
//!
//! The two sides of a ratio run in turn, several times, and the best time of each is kept.

mod by_hand;
mod features;
mod harness;
mod interfaces;
mod races;
mod scaling;

fn main() {
    let bench = harness::Bench::new(std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect());
    races::against_loops(&bench);
    races::against_python(&bench);
    scaling::unused_rules(&bench);
    scaling::threads(&bench);
    scaling::sizes(&bench);
    interfaces::commands(&bench);
    interfaces::search(&bench);
    interfaces::watch(&bench);
    interfaces::library(&bench);
    features::features(&bench);
    interfaces::memory(&bench);
}
