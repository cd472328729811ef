//! The states that have been found, by their keys.
//!
//! The edges of a state mostly lead to states that differ in one value, such as the defender's hit points. So one byte
//! of each stage's keys is left out of the hash table. The rest names a *row*, which is an array by that byte: a state
//! then costs a look-up or two, and each edge only an index.

use std::ops::RangeInclusive;

use index_vec::{IndexVec, index_vec};

use super::{
    code::{Code, Instruction},
    layout::{Field, Layout},
};
use crate::exact::{
    factor::Interner,
    markov::{Stage, State},
    program::Slot,
};

/// The most instructions that are looked through for the value that a stage's rows go by.
const REACH: usize = 300;

/// Some of the `cells`, for the bytes from `low` on.
#[derive(Clone, Copy, Default)]
struct Row {
    start: u32,
    low: u16,
    len: u16,
}

pub struct States {
    /// For each stage, the byte that its rows go by, if any value is live there.
    pub bytes: IndexVec<Stage, Option<Field>>,
    /// The key of each row, in which that byte is 0.
    keys: Interner,
    rows: Vec<Row>,
    /// [`State::LOST`] where there is none yet.
    cells: Vec<State>,
    /// The row and byte of each state.
    places: IndexVec<State, (u32, u8)>,
}

impl States {
    /// With [`State::LOST`] and [`State::START`]. `holder` gives the slot that stands for another in keys.
    pub fn new(code: &Code, layout: &Layout, holder: impl Fn(Slot) -> Slot) -> Self {
        let mut keys = Interner::default();
        keys.number(&vec![0; layout.words]);
        let bytes = row_bytes(code, layout, holder);
        Self { bytes, keys, rows: vec![Row::default()], cells: Vec::new(), places: index_vec![(0, 0); 2] }
    }

    pub fn len(&self) -> usize {
        self.places.len()
    }

    pub fn memory(&self) -> usize {
        self.keys.bytes() + 8 * self.rows.len() + 4 * self.cells.len() + 8 * self.places.len()
    }

    /// Puts the key of a state of `stage` in `key`.
    #[inline]
    pub fn key(&self, stage: Stage, state: State, key: &mut [i64]) {
        let (row, byte) = self.places[state];
        key.iter_mut().zip(self.keys.key(row as usize)).for_each(|(word, &held)| *word = held);
        if let Some(field) = self.bytes[stage] {
            key[field.word as usize] |= field.placed(byte.into());
        }
    }

    /// The row that has this `key`, with room for these `bytes`.
    #[inline]
    pub fn row(&mut self, key: &[i64], bytes: RangeInclusive<u8>) -> Cells<'_> {
        let number = self.keys.number(key);
        self.rows.extend((number == self.rows.len()).then(Row::default));
        let (row, low, end) = (self.rows[number], u16::from(*bytes.start()), u16::from(*bytes.end()) + 1);
        if low < row.low || row.low + row.len < end {
            self.widen(number, low, end);
        }
        let Row { start, low, len } = self.rows[number];
        let cells = &mut self.cells[start as usize..][..len.into()];
        Cells { row: number as u32, low: low.into(), cells, places: &mut self.places }
    }

    /// Moves a row to the end of the cells, with at least twice the room on the side where it lacks any.
    fn widen(&mut self, number: usize, mut low: u16, mut end: u16) {
        let (old, start) = (self.rows[number], self.cells.len());
        if old.len > 0 {
            let old_end = old.low + old.len;
            low = if low < old.low { low.min(old.low.saturating_sub(old.len)) } else { old.low };
            end = if old_end < end { end.max((old_end + old.len).min(1 << u8::BITS)) } else { old_end };
        }
        self.cells.resize(start + usize::from(end - low), State::LOST);
        let held = old.start as usize..old.start as usize + usize::from(old.len);
        self.cells.copy_within(held, start + usize::from(old.low.saturating_sub(low)));
        self.rows[number] = Row { start: start as u32, low, len: end - low };
    }
}

/// The states of one row.
pub struct Cells<'a> {
    row: u32,
    low: usize,
    cells: &'a mut [State],
    places: &'a mut IndexVec<State, (u32, u8)>,
}

impl Cells<'_> {
    /// The state that has this byte. If it is new it gets the next number.
    #[inline]
    pub fn state(&mut self, byte: u8) -> State {
        let cell = &mut self.cells[usize::from(byte) - self.low];
        if *cell == State::LOST {
            *cell = self.places.push((self.row, byte));
        }
        *cell
    }
}

/// For each stage, the lowest byte of the value that was last stored on the way there, or of a wide one if there is one.
fn row_bytes(code: &Code, layout: &Layout, holder: impl Fn(Slot) -> Slot) -> IndexVec<Stage, Option<Field>> {
    // Most edges come to the top of a loop from its end, as they do to the start of a step.
    let mut sources = code.entries.clone();
    for (place, instruction) in code.instructions.iter().enumerate() {
        match *instruction {
            Instruction::Jump(to) if to < place => {
                code.loops.iter().filter(|&&(_, top)| top == to).for_each(|&(stage, _)| sources[stage] = place);
            }
            Instruction::Tick => sources[Stage::STEP] = place,
            _ => {}
        }
    }
    let byte = |(stage, &source): (Stage, &usize)| {
        let held = &layout.slots[stage];
        let stored = code.instructions[..source].iter().rev().take(REACH).filter_map(|instruction| {
            let Instruction::Store(elements, _) = instruction else { return None };
            Some(holder(elements.slots.start)).filter(|slot| held.binary_search_by_key(slot, |it| it.slot).is_ok())
        });
        let fields = stored.chain(held.iter().map(|it| it.slot)).map(|slot| layout.fields[slot]);
        fields.min_by_key(|&field| field == field.low_byte()).map(Field::low_byte)
    };
    sources.iter_enumerated().map(byte).collect()
}
