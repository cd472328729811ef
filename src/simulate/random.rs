//! Seeds, and the random bits that come from them.

use bytemuck::{Pod, Zeroable, cast_mut, cast_slice, pod_read_unaligned};
use rand::{Rng, SeedableRng};
use rand_xoshiro::{SplitMix64, Xoshiro256PlusPlus};

use super::lanes::{Cpu, STREAMS, Streams};

/// What decides a cell's dice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seed(u64);

impl Seed {
    /// Mixes the run's seed with the cell's own labels.
    pub fn new(seed: u64, labels: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        labels.into_iter().fold(Self(0).with(seed), |seed, label| {
            let label = label.as_ref();
            label.bytes().fold(seed.with(label.len() as u64), |seed, byte| seed.with(byte.into()))
        })
    }

    pub(super) fn bits(self) -> u64 {
        self.0
    }

    /// An unrelated seed for each `part`.
    pub(super) fn with(self, part: u64) -> Self {
        Self(SplitMix64::seed_from_u64(self.0 ^ part).next_u64())
    }
}

/// Fair dice, one at a time, for a [`crate::model::Observer`].
#[derive(Clone, Debug)]
pub struct Thrower(Xoshiro256PlusPlus);

impl Thrower {
    pub fn new(seed: Seed) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed.0))
    }

    /// A number from 1 to `sides`: the high half of 64 random bits × `sides`, unless the low half is below 2⁶⁴ mod `sides`
    /// (Lemire's method). It is written out because `rand` may change its method between versions.
    #[inline]
    pub fn throw(&mut self, sides: i64) -> i64 {
        let sides = sides.max(1) as u64;
        loop {
            let product = u128::from(self.0.next_u64()) * u128::from(sides);
            if product as u64 >= sides || product as u64 >= sides.wrapping_neg() % sides {
                return (product >> 64) as i64 + 1;
            }
        }
    }
}

impl crate::model::Observer for Thrower {
    fn throw(&mut self, sides: i64) -> i64 {
        Self::throw(self, sides)
    }
}

/// One vector of 16-bit draws.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(32))]
pub struct Draws(pub [u16; Draws::LEN]);

impl Draws {
    pub const LEN: usize = 16;
}

/// The words that each stream gives at a refill.
const WORDS: usize = 16;
const BUFFERED: usize = STREAMS * WORDS * 4 / Draws::LEN;

/// Random bits in bulk.
#[repr(C, align(64))]
pub struct Bits {
    /// It comes first, so that no vector straddles two lines of the cache.
    buffer: [Draws; BUFFERED],
    streams: Streams,
    cpu: Cpu,
    used: usize,
    single: Thrower,
}

impl Bits {
    pub fn new(seed: Seed, cpu: Cpu) -> Self {
        let mut seeder = SplitMix64::seed_from_u64(seed.0);
        let streams = Streams::new(std::array::from_fn(|_| Xoshiro256PlusPlus::from_rng(&mut seeder)));
        let single = Thrower(Xoshiro256PlusPlus::from_rng(&mut seeder));
        Self { cpu, streams, buffer: [Draws::default(); BUFFERED], used: BUFFERED, single }
    }

    #[inline(never)]
    fn refill(&mut self) {
        let words: &mut [[u64; STREAMS]; WORDS] = cast_mut(&mut self.buffer);
        self.streams.fill(self.cpu, words);
        self.used = 0;
    }

    /// Fills `out` with the next vectors that are `accepted`.
    #[inline(always)]
    pub fn fill_with(&mut self, out: &mut [Draws], accepted: impl Fn(&Draws) -> bool) {
        let mut filled = 0;
        while filled < out.len() {
            if self.used == BUFFERED {
                self.refill();
            }
            let batch = (out.len() - filled).min(BUFFERED - self.used);
            for draws in &self.buffer[self.used..self.used + batch] {
                out[filled] = *draws;
                filled += usize::from(accepted(draws));
            }
            self.used += batch;
        }
    }

    /// The next few whole vectors of draws.
    #[inline(always)]
    pub fn take<const N: usize>(&mut self) -> [u16; N] {
        let vectors = N / Draws::LEN;
        if self.used + vectors > BUFFERED {
            self.refill();
        }
        self.used += vectors;
        pod_read_unaligned(cast_slice(&self.buffer[self.used - vectors..self.used]))
    }

    /// One die, for a lane that needs it alone.
    #[inline]
    pub fn throw(&mut self, sides: i64) -> i64 {
        self.single.throw(sides)
    }
}
