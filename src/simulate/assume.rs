//! Guesses that let trials run in narrow lanes.
//!
//! A model's ranges are sound, so hit points that fall again and again may reach -2^63, though they never do. The
//! simulator assumes that such values stay small and checks that they do. If one outgrows its guess, the block is run
//! again with the same dice and a wider guess, so a guess changes speed only, never a result.

use rustc_hash::FxHashMap;

use super::lanes::Width;
use crate::{
    limits,
    model::{Range, Reg, Variable, VariableId},
};

/// Something whose sound range is much wider than its likely one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Unbounded {
    Variable(VariableId),
    /// The further rolls of the exploding pool that gives a register.
    Explosion(Reg),
    Steps,
}

/// The guess at each tier. Each leaves room in its width for ordinary arithmetic. Past the last, nothing is assumed.
const TIERS: [Range; 4] =
    [Range::new(-32, 90), Range::new(-4_000, 4_000), Range::new(-(1 << 26), 1 << 26), Range::new(-(1 << 48), 1 << 48)];

/// After this many wrong guesses at one tier all are given up together, which bounds the reruns.
const PATIENCE: usize = 6;

/// What a program takes for granted.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Assumptions {
    least_tier: usize,
    tiers: FxHashMap<Unbounded, usize>,
}

impl Assumptions {
    /// No guess is made below this tier.
    pub fn from_tier(least_tier: usize) -> Self {
        Self { least_tier, ..Self::default() }
    }

    fn tier(&self, source: Unbounded) -> usize {
        self.tiers.get(&source).map_or(self.least_tier, |&tier| tier.max(self.least_tier))
    }

    /// Gives up the guess about `source` that `broken` made.
    pub fn widen(&mut self, source: Unbounded, broken: &Self) {
        let tier = broken.tier(source) + 1;
        self.tiers.insert(source, tier.max(self.tier(source)));
        if self.tiers.values().filter(|&&other| other >= tier).count() >= PATIENCE {
            self.least_tier = self.least_tier.max(tier);
        }
    }

    /// The guess for a variable. Only an end that is past 16 bits is doubted, or past 8 if it is seldom large.
    pub fn variable(&self, id: VariableId, &Variable { range: sound, is_seldom_large, .. }: &Variable) -> Range {
        let likely = if is_seldom_large { Width::I8 } else { Width::I16 }.range();
        let trusted = |end: i64, guess: i64| if likely.contains(end) { end } else { guess };
        let guesses = TIERS.iter().skip(self.tier(Unbounded::Variable(id))).filter_map(|&tier| {
            let guess =
                Range::new(trusted(sound.low, tier.low).max(sound.low), trusted(sound.high, tier.high).min(sound.high));
            (guess.low < guess.high && Width::of(guess) <= Width::of(tier)).then_some(guess)
        });
        { guesses }.next().unwrap_or(sound)
    }

    /// The guess for the number of steps finished.
    pub fn steps(&self, most: u64) -> Range {
        let guess = [120, 32_000, 1 << 30].get(self.tier(Unbounded::Steps)).copied().unwrap_or(i64::MAX);
        Range::new(0, guess.min(most.try_into().unwrap_or(i64::MAX)))
    }

    /// The guess for the further rolls made when `exploding` dice explode: 16 to spare, and 32 times more each tier.
    pub fn further_rolls(&self, pool: Reg, exploding: i64) -> i64 {
        let guess = (exploding + 16).saturating_mul(1 << (5 * self.tier(Unbounded::Explosion(pool)).min(6)));
        guess.min(limits::TRIAL_WORK as i64)
    }
}
