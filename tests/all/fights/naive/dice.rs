//! Where chance comes from: a generator, or every sequence of throws in turn.

use rand::RngExt;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::world::Value;

/// Ways that are rarer than this are not followed to their end.
pub const NEGLIGIBLE: f64 = 1e-15;

/// How many events, and how many throws, came before an event in its step.
pub type Beginning = (usize, usize);

pub trait Dice {
    /// Gives 1 to `sides`.
    fn throw(&mut self, sides: i64) -> i64;

    fn one_in(&mut self, odds: i64) -> bool {
        self.throw(odds) == 1
    }

    /// Marks the start of an event.
    fn begin_event(&mut self) -> Beginning {
        Beginning::default()
    }

    /// The place of one of so many `options`, for a chooser who knows all that came before its event, and what is `known`.
    fn choose(&mut self, _event: Beginning, _known: &[Value], _options: usize) -> usize {
        panic!("only best play makes choices")
    }

    /// Whether the throws so far are too unlikely to touch any figure.
    fn is_negligible(&self) -> bool {
        false
    }
}

impl Dice for Xoshiro256PlusPlus {
    fn throw(&mut self, sides: i64) -> i64 {
        self.random_range(1..=sides)
    }
}

/// Counts through the sequences of throws like an odometer, for a caller who plays the same step again for each.
pub struct EveryWay {
    /// The face and the sides of each die.
    pub throws: Vec<(i64, i64)>,
    pub made: usize,
    chance_before: f64,
    pub chance: f64,
}

impl EveryWay {
    pub fn after(chance: f64) -> Self {
        Self { throws: Vec::new(), made: 0, chance_before: chance, chance }
    }

    /// Moves to the next sequence, if there is one.
    pub fn advance(&mut self) -> bool {
        (self.made, self.chance) = (0, self.chance_before);
        while self.throws.pop_if(|(face, sides)| face == sides).is_some() {}
        self.throws.last_mut().map(|(face, _)| *face += 1).is_some()
    }
}

impl Dice for EveryWay {
    fn throw(&mut self, sides: i64) -> i64 {
        if self.made == self.throws.len() {
            self.throws.push((1, sides));
        }
        self.made += 1;
        self.chance /= sides as f64;
        self.throws[self.made - 1].0
    }

    /// Two ways, however long the odds.
    fn one_in(&mut self, odds: i64) -> bool {
        let holds = self.throw(2) == 1;
        self.chance *= 2.0 * if holds { 1.0 } else { odds as f64 - 1.0 } / odds as f64;
        holds
    }

    fn is_negligible(&self) -> bool {
        self.chance < NEGLIGIBLE
    }
}
