//! How the live values at a stage are packed into a state's key.

use crate::exact::{markov::Stage, program::Slot};

/// The byte of a value that does not fit in one.
const ELSEWHERE: i8 = i8::MIN;

#[derive(Clone, Copy)]
pub struct KeySlot {
    pub slot: Slot,
    /// Where this slot holds 0, the value is forgotten: it is packed as 0, and unpacked as `poison`.
    pub presence: Slot,
    pub poison: i64,
}

/// What some changes do to one word of a key, whatever else the key holds.
#[derive(Clone, Copy)]
pub struct Patch {
    kept: i64,
    set: i64,
}

impl Patch {
    #[inline]
    pub fn applied_to(self, word: i64) -> i64 {
        word & self.kept | self.set
    }
}

#[inline]
fn fits(value: i64) -> bool {
    value.unsigned_abs() <= i8::MAX as u64
}

/// A key has a byte for each slot, four of them in one word with the stage. Values that do not fit follow, a word each.
pub struct KeyLayout {
    pub stage: Stage,
    pub slots: Vec<KeySlot>,
    /// Those of them whose presence can be 0.
    forgettable: Vec<KeySlot>,
    always: Slot,
}

impl KeyLayout {
    /// The slot `always` is never 0.
    pub fn new(stage: Stage, slots: Vec<KeySlot>, always: Slot) -> Self {
        Self {
            stage,
            forgettable: slots.iter().copied().filter(|part| part.presence != always).collect(),
            slots,
            always,
        }
    }

    #[inline]
    pub fn pack(&self, values: &[i64], key: &mut Vec<i64>) {
        let value = |part: &KeySlot| values[part.slot] & -i64::from(values[part.presence] != 0);
        let mut all_fit = true;
        let mut packed = |slots: &[KeySlot]| {
            slots.iter().map(value).fold(0_i64, |word, value| {
                all_fit &= fits(value);
                word << 8 | i64::from(if fits(value) { value as u8 } else { ELSEWHERE as u8 })
            })
        };
        let (first, rest) = self.halves();
        key.clear();
        key.push(packed(first) << 32 | i64::from(self.stage.raw()));
        rest.chunks(8).for_each(|slots| key.push(packed(slots)));
        if !all_fit {
            key.extend(self.slots.iter().map(value).filter(|&value| !fits(value)));
        }
    }

    /// A patch for each word that has the effect of some changes, given as the new value of a slot if it has one. They
    /// hold where one slot is not 0: `always`, or the presence of the member that is changed. `None` if a value does
    /// not fit, or if two members are changed.
    pub fn patches(&self, change: impl Fn(Slot) -> Option<i64>) -> Option<(Vec<Patch>, Slot)> {
        let (always, mut needed) = (self.always, self.always);
        let mut patch = |slots: &[KeySlot], lowest: usize| {
            let mut patch = Patch { kept: -1, set: 0 };
            for (part, byte) in slots.iter().rev().zip(0..) {
                let value = match (change(part.slot), change(part.presence)) {
                    (_, Some(0)) => Some(0),
                    (None, None) => None,
                    (value, _) if part.presence == always => value,
                    (value, _) if needed == always || needed == part.presence => {
                        needed = part.presence;
                        value
                    }
                    _ => return None,
                };
                if let Some(value) = value {
                    let shift = fits(value).then_some(lowest + 8 * byte)?;
                    patch = Patch { kept: patch.kept & !(0xff << shift), set: patch.set | (value & 0xff) << shift };
                }
            }
            Some(patch)
        };
        let (first, rest) = self.halves();
        let words = [(first, 32)].into_iter().chain(rest.chunks(8).map(|slots| (slots, 0)));
        let patches = words.map(|(slots, lowest)| patch(slots, lowest)).collect::<Option<_>>()?;
        Some((patches, needed))
    }

    #[inline]
    pub fn unpack(&self, key: &[i64], values: &mut [i64]) {
        self.each_value(key, |part, value| values[part.slot] = value);
        for part in &self.forgettable {
            if values[part.presence] == 0 {
                values[part.slot] = part.poison;
            }
        }
    }

    /// The stage and then the slots of a key.
    pub fn rank(&self, key: &[i64]) -> Vec<i64> {
        let mut rank = vec![self.stage.raw().into()];
        self.each_value(key, |_, value| rank.push(value));
        rank
    }

    /// The slots that share a word with the stage, and the rest.
    #[inline]
    fn halves(&self) -> (&[KeySlot], &[KeySlot]) {
        self.slots.split_at(self.slots.len().min(4))
    }

    #[inline]
    fn each_value(&self, key: &[i64], mut visit: impl FnMut(&KeySlot, i64)) {
        let (first, rest) = self.halves();
        let mut elsewhere = 1 + rest.len().div_ceil(8);
        let all_fit = key.len() == elsewhere;
        let mut unpack = |word: i64, slots: &[KeySlot]| {
            if all_fit {
                let bytes = &word.to_be_bytes()[8 - slots.len()..];
                return slots.iter().zip(bytes).for_each(|(part, &byte)| visit(part, (byte as i8).into()));
            }
            for (part, place) in slots.iter().zip((0..slots.len()).rev()) {
                let byte = (word >> (8 * place)) as i8;
                visit(part, if byte == ELSEWHERE { key[elsewhere] } else { byte.into() });
                elsewhere += usize::from(byte == ELSEWHERE);
            }
        };
        unpack(key[0] >> 32, first);
        rest.chunks(8).zip(&key[1..]).for_each(|(slots, &word)| unpack(word, slots));
    }
}
