//! The workloads as a Rust programmer would hard-code them: fair dice from the same generator, every rule folded in, no
//! allocation in a trial, and no branch where a spare die is cheaper. Each returns its measure.

pub mod adventures;
pub mod armies;
pub mod decks;
pub mod duels;
pub mod parties;
pub mod pools;
pub mod repeats;
pub mod rolls;

use rand::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;

pub struct Dice(Xoshiro256PlusPlus);

impl Dice {
    fn new() -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(1))
    }

    /// Lemire's method, written out so that it is always inlined and its threshold folded.
    #[inline(always)]
    fn d(&mut self, sides: i32) -> i32 {
        let sides = sides as u32;
        loop {
            let product = u64::from(self.0.next_u32()) * u64::from(sides);
            if product as u32 >= sides || product as u32 >= sides.wrapping_neg() % sides {
                return (product >> 32) as i32 + 1;
            }
        }
    }

    #[inline(always)]
    fn below(&mut self, among: usize) -> usize {
        self.d(among as i32) as usize - 1
    }

    #[inline(always)]
    fn sum(&mut self, count: i32, sides: i32) -> i32 {
        let mut total = 0;
        for _ in 0..count {
            total += self.d(sides);
        }
        total
    }

    #[inline(always)]
    fn exploding(&mut self, sides: i32) -> i32 {
        let mut total = 0;
        loop {
            let face = self.d(sides);
            total += face;
            if face < sides {
                return total;
            }
        }
    }
}

/// Puts a face in its place among the `best` so far, which descend.
#[inline(always)]
fn rank<const N: usize>(best: &mut [i32; N], mut face: i32) {
    for kept in best {
        (*kept, face) = (face.max(*kept), face.min(*kept));
    }
}

#[inline(always)]
fn mean<T: Into<i64>>(trials: u64, mut trial: impl FnMut(&mut Dice) -> T) -> f64 {
    // Plain loops keep the generator in registers however the crate is cut up for compiling.
    let (mut dice, mut total) = (Dice::new(), 0);
    for _ in 0..trials {
        total += trial(&mut dice).into();
    }
    total as f64 / trials as f64
}
