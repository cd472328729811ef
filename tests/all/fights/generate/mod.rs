//! Random analyses with events, actions and fights in a row. Each is valid, and ends.
//!
//! Most keep a `trace`: a checksum to which everything that happens adds a mark, so that a slip in the order of events
//! changes it. Rules read the trace in place of dice, which keeps the ways that a trial can go few enough to follow.

mod actions;
mod armies;
mod choices;
mod effects;
mod expressions;
mod trials;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

use self::{effects::Declared, expressions::Context};
use super::draft::Draft;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trial {
    Repeat,
    Fight,
    /// Fights in a row.
    Day,
    /// A fight or a day with over 16 on a side.
    Battle,
}

pub fn analysis(trial: Trial, seed: u64) -> Draft {
    generated(trial, seed).draft
}

/// A fight of large sides under plain rules. A third have no dice, so that the least slip shows.
pub fn armies(seed: u64) -> Draft {
    let mut generator = Generator::new(Trial::Battle, seed);
    generator.luck = generator.pick(&[0, 100, 100]);
    generator.armies();
    generator.draft
}

/// One that has choices, and one measure, `goal`, to make them for.
pub fn analysis_with_choices(trial: Trial, seed: u64) -> Draft {
    let mut generator = generated(trial, seed);
    generator.choices();
    generator.draft
}

/// One with a dozen more kinds in each band of its fight, whose `knack()`s are of several patterns.
pub fn analysis_with_many_kinds(trial: Trial, seed: u64) -> Draft {
    let mut generator = generated(trial, seed);
    generator.many_kinds();
    generator.draft
}

fn generated(trial: Trial, seed: u64) -> Generator {
    let mut generator = Generator::new(trial, seed);
    generator.luck = generator.pick(if trial == Trial::Battle { &[0, 0, 0, 25] } else { &[0, 0, 4, 8, 20] });
    generator.trace_modulus = generator.percent(70).then_some(if generator.luck == 0 { 9973 } else { 31 });
    generator.declare_values();
    generator.declare_events();
    if trial == Trial::Repeat {
        generator.repeat();
    } else {
        generator.fight();
    }
    generator.effects_of_declared_events();
    generator.measures();
    generator
}

struct Generator {
    random: Xoshiro256PlusPlus,
    draft: Draft,
    trial: Trial,
    /// The percentage of rules that roll, or leave a tie to chance.
    luck: u32,
    trace_modulus: Option<u32>,
    /// What any rule may read.
    everywhere: Context,
    events: Vec<Declared>,
    serial: u32,
}

impl Generator {
    fn new(trial: Trial, seed: u64) -> Self {
        Self {
            random: Xoshiro256PlusPlus::seed_from_u64(seed << 2 | trial as u64),
            draft: Draft::default(),
            trial,
            luck: 0,
            trace_modulus: None,
            everywhere: Context::default(),
            events: Vec::new(),
            serial: 0,
        }
    }

    fn percent(&mut self, chance: u32) -> bool {
        self.random.random_ratio(chance.min(100), 100)
    }

    fn is_lucky(&mut self) -> bool {
        self.percent(self.luck)
    }

    fn within(&mut self, low: u32, high: u32) -> u32 {
        self.random.random_range(low..=high)
    }

    fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.random.random_range(0..options.len())].clone()
    }

    fn fresh(&mut self, stem: &str) -> String {
        self.serial += 1;
        format!("{stem}{}", self.serial)
    }
}
