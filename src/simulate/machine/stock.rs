//! How fair dice are cut from random bits.
//!
//! A draw of `w` bits times `n` has a face in its high half. It is fair once draws whose low half is below
//! `2^w mod n` are thrown away (Lemire, 2019). The low half can be multiplied again for a further die, provided that
//! the test is made with the product of all their sides, so several dice share one draw.

use crate::{
    model::Range,
    simulate::{
        lanes::Width,
        random::{Bits, Draws},
    },
};

/// The random state of a frame.
pub struct Randomness {
    pub bits: Bits,
    pub stocks: Vec<Stock>,
}

impl Randomness {
    /// With this many [`Stock`]s.
    pub fn new(bits: Bits, stocks: usize) -> Self {
        Self { bits, stocks: vec![Stock::default(); stocks] }
    }
}

/// Accepted draws for one size of die, one for each lane.
#[derive(Clone, Default)]
pub struct Stock {
    pub draws: Vec<Draws>,
    /// The dice that each draw still holds.
    left: u32,
    /// Multiplying a draw by this discards the dice already taken.
    taken: u32,
}

impl Stock {
    /// Moves on to the next die of at least this many `vectors` of draws, first getting new ones if need be.
    /// Returns what to multiply them by.
    #[inline(always)]
    pub fn next(&mut self, die: Sharing, vectors: usize, bits: &mut Bits, is_fair: impl Fn(&Draws) -> bool) -> u32 {
        if self.left == 0 || self.draws.len() < vectors {
            self.draws.resize(vectors, Draws::default());
            // Dropping a whole vector for one bad draw is just as fair, and needs no branch.
            bits.fill_with(&mut self.draws, is_fair);
            (self.left, self.taken) = (die.per_draw, 1);
        }
        let taken = self.taken;
        (self.left, self.taken) = (self.left - 1, taken.wrapping_mul(die.sides));
        taken
    }
}

/// How dice of one size are cut from draws.
#[derive(Clone, Copy)]
pub struct Sharing {
    pub sides: u32,
    /// Of a draw: 16 or 32.
    pub bits: u32,
    per_draw: u32,
}

impl Sharing {
    /// The way that gets most dice from the random bits.
    pub fn best(sides: u32) -> Self {
        let ways = [16, 32].into_iter().flat_map(|bits| {
            let fits =
                move |&per_draw: &u32| u64::from(sides).pow(per_draw) <= 1 << bits && u64::from(sides) < 1 << bits;
            (1..=bits).take_while(fits).map(move |per_draw| Self { sides, bits, per_draw })
        });
        ways.map(|way| (way.time(), way)).min_by(|a, b| a.0.total_cmp(&b.0)).expect("one die fits 32 bits").1
    }

    /// Roughly the cycles for 16 dice: to get the draws, some vectors of which are dropped, and to cut a die from them.
    fn time(self) -> f64 {
        let fair = 1.0 - f64::from(self.threshold()) / (1u64 << self.bits) as f64;
        let accepted = (0..256 / self.bits).fold(1.0, |share, _| share * fair);
        let (vectors, cutting) = if self.bits == 16 { (1.0, 1.5) } else { (2.0, 7.0) };
        9.0 * vectors / (accepted * f64::from(self.per_draw)) + cutting
    }

    /// The outcomes of all of a draw's dice together.
    pub fn outcomes(self) -> u64 {
        u64::from(self.sides).pow(self.per_draw)
    }

    pub fn threshold(self) -> u32 {
        ((1 << self.bits) % self.outcomes()) as u32
    }

    /// The width of the column that it is thrown into.
    pub fn width(self) -> Width {
        if self.bits == 32 { Width::I32 } else { Width::of(Range::new(1, self.sides.into())) }
    }
}
