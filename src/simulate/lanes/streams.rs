//! Random generators that run side by side in vector registers.

use rand::Rng;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::STREAMS;

pub struct Streams([Xoshiro256PlusPlus; STREAMS]);

impl Streams {
    pub fn new(streams: [Xoshiro256PlusPlus; STREAMS]) -> Self {
        Self(streams)
    }

    /// Fills each column of `words` from its own stream.
    #[inline(always)]
    pub fn fill<const ROWS: usize>(&mut self, words: &mut [[u64; STREAMS]; ROWS]) {
        // With the streams as the outer loop and a local copy inside it, the compiler runs four at once.
        for (index, stream) in self.0.iter_mut().enumerate() {
            let mut local = stream.clone();
            for row in words.iter_mut() {
                row[index] = local.next_u64();
            }
            *stream = local;
        }
    }
}
