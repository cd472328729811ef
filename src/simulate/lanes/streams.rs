//! Random generators that run side by side in vector registers.

use bytemuck::cast;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::{Cpu, STREAMS};

/// Each of the four words of Xoshiro256++'s state, for every generator.
#[repr(align(64))]
pub struct Streams([[u64; STREAMS]; 4]);

impl Streams {
    pub fn new(streams: [Xoshiro256PlusPlus; STREAMS]) -> Self {
        let states = streams.map(|stream| cast::<_, [u64; 4]>(stream.state()).map(u64::from_le));
        Self([0, 1, 2, 3].map(|word| states.map(|state| state[word])))
    }

    /// Fills each column of `words` from its own stream.
    #[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
    pub fn fill(&mut self, cpu: Cpu, words: &mut [[u64; STREAMS]]) {
        #[cfg(target_arch = "x86_64")]
        {
            #[target_feature(enable = "avx512f")]
            fn with_avx512(streams: &mut Streams, words: &mut [[u64; STREAMS]]) {
                streams.fill_plainly(words);
            }
            if cpu.avx512 {
                // SAFETY: `Cpu::detect` found this feature.
                return unsafe { with_avx512(self, words) };
            } else if cpu.avx2 {
                // SAFETY: and this one.
                return unsafe { super::avx2::fill(&mut self.0, words) };
            }
        }
        self.fill_plainly(words);
    }

    #[inline(always)]
    fn fill_plainly(&mut self, words: &mut [[u64; STREAMS]]) {
        let [a, b, c, d] = &mut self.0;
        for row in words {
            for i in 0..STREAMS {
                row[i] = a[i].wrapping_add(d[i]).rotate_left(23).wrapping_add(a[i]);
                let (ca, db) = (c[i] ^ a[i], d[i] ^ b[i]);
                (a[i], b[i], c[i], d[i]) = (a[i] ^ db, b[i] ^ ca, ca ^ (b[i] << 17), db.rotate_left(45));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{Rng, SeedableRng};

    use super::*;

    #[test]
    fn each_stream_is_the_librarys_generator() {
        for cpu in [Cpu::BASELINE, Cpu::without_avx512(), Cpu::detect()] {
            let mut generators = std::array::from_fn(|seed| Xoshiro256PlusPlus::seed_from_u64(seed as u64));
            let (mut streams, mut words) = (Streams::new(generators.clone()), [[0; STREAMS]; 10]);
            words.chunks_mut(4).for_each(|rows| streams.fill(cpu, rows));
            assert_eq!(words, [(); 10].map(|()| generators.each_mut().map(Rng::next_u64)), "{cpu:?}");
        }
    }
}
