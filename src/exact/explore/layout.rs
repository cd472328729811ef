//! How the live values at a stage are packed into a state's key.
//!
//! A slot has the same place in the keys of every stage, so an edge changes a key by masks alone, and a run can be
//! looked up without unpacking it. Slots that are never live together share a place (linear scan allocation).

use std::{cmp::Reverse, collections::BinaryHeap};

use index_vec::IndexVec;
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::forget::KeySlot;
use crate::{
    exact::{
        answer::Declined,
        markov::Stage,
        program::{Program, Slot},
    },
    model::Range,
};

/// The values that are their own codes, in a field of one byte and in one of three. The codes after those stand for
/// any others that come up.
const DIRECT: [Range; 2] = [Range::new(-32, 127), Range::new(-(1 << 22), (1 << 22) - 1)];
const BITS: [u32; 2] = [8, 24];

/// The place of one value in a key.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Field {
    pub word: u32,
    shift: u8,
    is_wide: bool,
}

impl Field {
    /// The `number`th of its width. Each word has two wide fields and two narrow ones, until the wide ones run out.
    fn new(number: usize, is_wide: bool, wide_words: usize) -> Self {
        let (word, shift) = match number.checked_sub(2 * wide_words) {
            _ if is_wide => (number / 2, 24 * (number % 2)),
            None => (number / 2, 48 + 8 * (number % 2)),
            Some(later) => (wide_words + later / 8, 8 * (later % 8)),
        };
        Self { word: word as u32, shift: shift as u8, is_wide }
    }

    #[inline]
    pub fn code(self, key: &[i64]) -> u32 {
        (key[self.word as usize] >> self.shift) as u32 & ((1 << BITS[usize::from(self.is_wide)]) - 1)
    }

    /// A code, moved to its place in the word.
    #[inline]
    pub fn placed(self, code: u32) -> i64 {
        i64::from(code) << self.shift
    }

    #[inline]
    pub fn mask(self) -> i64 {
        self.placed((1 << BITS[usize::from(self.is_wide)]) - 1)
    }

    /// A field that is this one's lowest byte.
    pub fn low_byte(self) -> Self {
        Self { is_wide: false, ..self }
    }
}

pub struct Layout {
    /// The length of every key.
    pub words: usize,
    /// What each stage's keys hold, ascending.
    pub slots: IndexVec<Stage, Vec<KeySlot>>,
    /// By slot; meaningless for one that no key holds.
    pub fields: Vec<Field>,
    /// Holds the stage's number.
    pub stage: Field,
    /// For each width, the values that are not their own codes.
    others: [IndexSet<i64, FxBuildHasher>; 2],
}

impl Layout {
    pub fn new(program: &Program, slots: IndexVec<Stage, Vec<KeySlot>>) -> Self {
        let (mut last_stages, mut order) = (vec![None; program.slot_count()], Vec::new());
        for (stage, held) in slots.iter_enumerated() {
            order.extend(
                held.iter().filter(|it| last_stages[it.slot].replace(stage).is_none()).map(|it| (stage, it.slot)),
            );
        }
        let stage_is_wide = slots.len() > 1 << BITS[0];
        let mut counts = [usize::from(!stage_is_wide), usize::from(stage_is_wide)];
        // The fields of each width, by the last stage at which each is in use.
        let (mut in_use, mut numbers) = ([BinaryHeap::new(), BinaryHeap::new()], Vec::new());
        for (first, slot) in order {
            let width = usize::from(!range_of(program, slot).within(DIRECT[0]));
            let is_free = in_use[width].peek().is_some_and(|&Reverse((last, _))| last < Some(first));
            let freed = is_free.then(|| in_use[width].pop()).flatten();
            let number = freed.map_or(counts[width], |Reverse((_, number))| number);
            counts[width] = counts[width].max(number + 1);
            in_use[width].push(Reverse((last_stages[slot], number)));
            numbers.push((slot, number, width == 1));
        }
        let (wide_words, mut fields) = (counts[1].div_ceil(2), vec![Field::default(); program.slot_count()]);
        numbers.into_iter().for_each(|(slot, number, is_wide)| fields[slot] = Field::new(number, is_wide, wide_words));
        let words = wide_words + counts[0].saturating_sub(2 * wide_words).div_ceil(8);
        Self { words, slots, fields, stage: Field::new(0, stage_is_wide, wide_words), others: Default::default() }
    }

    #[inline]
    pub fn encode(&mut self, field: Field, value: i64) -> Result<u32, Declined> {
        let width = usize::from(field.is_wide);
        if DIRECT[width].contains(value) {
            return Ok((value - DIRECT[width].low) as u32);
        }
        let code = DIRECT[width].size() + self.others[width].insert_full(value).0 as u64;
        if code < 1 << BITS[width] { Ok(code as u32) } else { Err(Declined::States) }
    }

    #[inline]
    pub fn value(&self, slot: Slot, key: &[i64]) -> i64 {
        let field = self.fields[slot];
        let (code, width) = (u64::from(field.code(key)), usize::from(field.is_wide));
        match code.checked_sub(DIRECT[width].size()) {
            None => DIRECT[width].low + code as i64,
            Some(other) => self.others[width][other as usize],
        }
    }

    /// Its memory, in bytes.
    pub fn bytes(&self) -> usize {
        32 * self.others[1].len()
    }
}

fn range_of(program: &Program, slot: Slot) -> Range {
    match slot {
        _ if slot < program.nodes.len() => program.nodes[slot].range,
        _ if slot < program.steps_slot() => program.variable_at(slot).range,
        _ => Range::ALL,
    }
}
