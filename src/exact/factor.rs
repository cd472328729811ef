//! Rows of values with their chances, and the merging of equal rows.

use hashbrown::HashTable;

use super::{
    answer::Declined,
    cost::{Meter, price::VALUES_PER_STATE},
    weight::{Sum, Weight},
};

/// Numbers distinct keys in the order in which they are first seen, and stores them end to end.
#[derive(Default)]
pub struct Interner {
    words: Vec<i64>,
    ends: Vec<u32>,
    /// Each key's number, and its hash, so that the table can grow without reading the keys again.
    numbers: HashTable<(u32, u32)>,
}

/// Keys are a few words that may differ in any one byte, so each word is folded through a full multiplication.
#[inline]
fn hash(key: &[i64]) -> u32 {
    let hash = key.iter().fold(0x243f_6a88_85a3_08d3, |hash, &word| {
        let product = u128::from(hash ^ word as u64) * 0x9e37_79b9_7f4a_7c15;
        (product >> 64) as u64 ^ product as u64
    });
    (hash >> 32 ^ hash) as u32
}

/// The table reads both the lowest and the highest bits of a hash.
#[inline]
fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Interner {
    /// The key's number, which is the former [`Self::len`] if it is new.
    #[inline]
    pub fn number(&mut self, key: &[i64]) -> usize {
        let hash = hash(key);
        self.find_hashed(key, hash).unwrap_or_else(|| self.insert(key, hash))
    }

    #[inline]
    pub fn find(&self, key: &[i64]) -> Option<usize> {
        self.find_hashed(key, hash(key))
    }

    #[inline]
    fn find_hashed(&self, key: &[i64], hash: u32) -> Option<usize> {
        // For so few words, a loop is quicker than the call that `==` on slices makes.
        let is_same = |other: &[i64]| other.len() == key.len() && other.iter().zip(key).all(|(a, b)| a == b);
        let found = self.numbers.find(widened(hash), |&(number, _)| is_same(self.key(number as usize)));
        found.map(|&(number, _)| number as usize)
    }

    fn insert(&mut self, key: &[i64], hash: u32) -> usize {
        self.numbers.insert_unique(widened(hash), (self.ends.len() as u32, hash), |&(_, hash)| widened(hash));
        self.words.extend(key.iter().copied());
        self.ends.push(self.words.len() as u32);
        self.ends.len() - 1
    }

    #[inline]
    pub fn key(&self, number: usize) -> &[i64] {
        &self.words[if number == 0 { 0 } else { self.ends[number - 1] as usize }..self.ends[number] as usize]
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn bytes(&self) -> usize {
        8 * self.words.len() + 28 * self.len()
    }

    /// Its memory, counted in states.
    #[inline]
    pub fn size(&self) -> usize {
        self.len().max(self.words.len() / VALUES_PER_STATE)
    }
}

/// The joint distribution of some values: distinct rows, each with a positive weight.
#[derive(Clone, Debug, Default)]
pub struct Factor<W = f64> {
    pub width: usize,
    pub values: Vec<i64>,
    pub weights: Vec<W>,
}

impl<W: Weight> Factor<W> {
    pub fn certain(row: Vec<i64>) -> Self {
        Self { width: row.len(), values: row, weights: vec![W::one()] }
    }

    pub fn len(&self) -> usize {
        self.weights.len()
    }

    pub fn rows(&self) -> impl Iterator<Item = (&[i64], W)> {
        let weights = self.weights.iter().cloned().enumerate();
        weights.map(|(row, weight)| (&self.values[row * self.width..][..self.width], weight))
    }
}

/// Builds a [`Factor`], adding the weights of equal rows.
#[derive(Default)]
pub struct FactorBuilder<W = f64> {
    rows: Interner,
    weights: Vec<Sum<W>>,
}

impl<W: Weight> FactorBuilder<W> {
    /// Makes room for the rows that are expected, since growing a table costs as much as filling it.
    pub fn reserve(&mut self, rows: usize, width: usize) {
        let Interner { words, ends, numbers } = &mut self.rows;
        numbers.reserve(rows, |&(_, hash)| widened(hash));
        words.reserve(rows * width);
        ends.reserve(rows);
        self.weights.reserve(rows);
    }

    #[inline]
    pub fn add(&mut self, row: &[i64], weight: W, meter: &Meter) -> Result<(), Declined> {
        let number = self.rows.number(row);
        if number == self.weights.len() {
            meter.hold(self.rows.size())?;
            self.weights.push(Sum::default());
        }
        self.weights[number].add(weight);
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.weights.len()
    }

    pub fn rows(&self) -> impl Iterator<Item = (&[i64], W)> {
        self.weights.iter().enumerate().map(|(row, weight)| (self.rows.key(row), weight.clone().total()))
    }

    pub fn into_factor(self) -> Factor<W> {
        let width = self.rows.words.len() / self.weights.len().max(1);
        Factor { width, values: self.rows.words, weights: self.weights.into_iter().map(Sum::total).collect() }
    }
}
