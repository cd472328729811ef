//! Instructions to code: drops what nothing needs, gives each column a place and resolves jumps.
//!
//! A column's place is reused as soon as its last reader has run, the latest freed first, so that a phase works in as
//! little cache as it can.

use rustc_hash::FxHashMap;

use super::builder::{Builder, Instruction, Opcode, SlotKind};
use crate::simulate::{
    lanes::{Cpu, Slot, by_width, stride},
    machine::{Code, arrays},
};

/// A skip is dropped if it would only pass over this many instructions, none with an effect.
const NOT_WORTH_SKIPPING: usize = 2;

/// Lays out the memory that all of a program's phases share.
pub struct Linker {
    cpu: Cpu,
    lanes: usize,
    storage: Vec<SlotKind>,
    /// The slots below this last from phase to phase.
    lasting: usize,
    /// The starting value of each slot: see [`crate::simulate::lanes::Columns`].
    pub slots: Vec<i64>,
    pub units: usize,
    /// Places that are free, by size.
    free: FxHashMap<usize, Vec<usize>>,
}

impl Instruction {
    fn written(&self) -> Option<Slot> {
        match self.opcode {
            Opcode::Compute(out, _) | Opcode::Write(out, ..) | Opcode::Element { out, .. } => Some(out),
            Opcode::Impure(out, _) => out,
            _ => None,
        }
    }
}

impl Linker {
    pub fn new(builder: Builder, lasting: usize) -> Self {
        let Builder { cpu, lanes, storage, .. } = builder;
        let slots =
            storage.iter().map(|storage| if let SlotKind::Scalar(value) = storage { *value } else { 0 }).collect();
        let mut linker = Self { cpu, lanes, storage, lasting, slots, units: 0, free: FxHashMap::default() };
        (0..lasting).for_each(|slot| linker.allocate(slot));
        linker
    }

    fn size(&self, slot: usize) -> usize {
        match self.storage[slot] {
            SlotKind::Scalar(_) => 0,
            SlotKind::Columns { width, len } => len * stride(self.lanes, width),
        }
    }

    fn allocate(&mut self, slot: usize) {
        let size = self.size(slot);
        let start = self.free.get_mut(&size).and_then(Vec::pop).unwrap_or(self.units);
        self.units = self.units.max(start + size);
        self.slots[slot] = start as i64;
    }

    pub fn link(&mut self, phase: Vec<Instruction>) -> Code {
        let phase = self.prune(phase);
        let mut last = self.last_uses(&phase);
        let in_place = read_in_place(&phase, &mut last);
        self.place(&phase, &last, &in_place);

        let (mut code, mut skips, mut heads) = (Code::default(), Vec::new(), Vec::new());
        for (instruction, in_place) in phase.into_iter().zip(in_place) {
            let (kernel, target) = match instruction.opcode {
                Opcode::Compute(_, kernel) | Opcode::Impure(_, kernel) | Opcode::Write(_, _, kernel) => (kernel, 0),
                Opcode::Element { out, array, index } => match (in_place, index.range.constant()) {
                    (true, Some(index)) => {
                        let start = self.slots[array.at.slot.index()];
                        self.slots[out.index()] = start + array.at.offset(index) as i64;
                        continue;
                    }
                    (true, None) => {
                        // Until the kernel has run, the slot must still name a column that nothing else is written to.
                        self.slots[out.index()] = self.slots[array.at.slot.index()];
                        (arrays::view(array.at, [out, index.slot]), 0)
                    }
                    (false, _) => {
                        (by_width!(array.width(), T => arrays::load::<T>(self.cpu, array.at, [out, index.slot])), 0)
                    }
                },
                Opcode::Skip(kernel) => {
                    skips.push(code.0.len());
                    (kernel, 0)
                }
                Opcode::Repeat(kernel) => (kernel, heads.pop().expect("a loop has a head")),
                Opcode::End => {
                    let (skip, end) = (skips.pop().expect("an end has a skip"), code.0.len());
                    code.0[skip].1 = end;
                    continue;
                }
                Opcode::Head => {
                    heads.push(code.0.len());
                    continue;
                }
                Opcode::Result => continue,
            };
            code.0.push((kernel, target));
        }
        code
    }

    /// Drops the instructions whose results nothing reads, working backwards.
    fn prune(&self, phase: Vec<Instruction>) -> Vec<Instruction> {
        let mut needed = vec![false; self.storage.len()];
        let mut kept: Vec<Instruction> = Vec::with_capacity(phase.len());
        // Where in `kept` each open scope ends, and where the latest instruction is that must be skipped.
        let (mut ends, mut effect) = (Vec::new(), 0);
        for instruction in phase.into_iter().rev() {
            match instruction.opcode {
                Opcode::Compute(out, _) | Opcode::Element { out, .. } if !needed[out.index()] => continue,
                Opcode::Impure(..) | Opcode::Repeat(_) => effect = kept.len(),
                Opcode::End => ends.push(kept.len()),
                Opcode::Skip(_) => {
                    let end = ends.pop().expect("a skip has an end");
                    let body = kept[end + 1..].iter().take(NOT_WORTH_SKIPPING + 1).count();
                    // A scalar condition is not part of the mask, so the stores under it depend on the skip.
                    if effect <= end && body <= NOT_WORTH_SKIPPING && (body == 0 || !instruction.reads[0].scalar) {
                        kept.remove(end);
                        continue;
                    }
                }
                _ => {}
            }
            instruction.reads.iter().for_each(|slot| needed[slot.index()] = true);
            kept.push(instruction);
        }
        kept.reverse();
        kept
    }

    /// The last place at which each slot is needed. One from before a loop is needed until that loop ends.
    fn last_uses(&self, phase: &[Instruction]) -> Vec<usize> {
        let (mut loop_end, mut heads) = (vec![0; phase.len()], Vec::new());
        for (place, instruction) in phase.iter().enumerate() {
            match instruction.opcode {
                Opcode::Head => heads.push(place),
                Opcode::Repeat(_) => loop_end[heads.pop().expect("a loop has a head")] = place,
                _ => {}
            }
        }
        let (mut first, mut last) = (vec![usize::MAX; self.storage.len()], vec![0; self.storage.len()]);
        for (place, instruction) in phase.iter().enumerate() {
            for slot in instruction.reads.iter().copied().chain(instruction.written()) {
                let slot = slot.index();
                first[slot] = first[slot].min(place);
                let outermost = heads.iter().find(|&&head| head > first[slot]);
                last[slot] = last[slot].max(outermost.map_or(place, |&head| loop_end[head]));
            }
            match instruction.opcode {
                Opcode::Head => heads.push(place),
                Opcode::Repeat(_) => drop(heads.pop()),
                _ => {}
            }
        }
        last
    }

    fn place(&mut self, phase: &[Instruction], last: &[usize], in_place: &[bool]) {
        let mut expiring = vec![Vec::new(); phase.len()];
        let mut placed = vec![false; self.storage.len()];
        for (place, instruction) in phase.iter().enumerate() {
            let written = instruction.written().filter(|slot| !slot.scalar && !in_place[place]);
            if let Some(slot) = written.map(|slot| slot.index()).filter(|&slot| slot >= self.lasting && !placed[slot]) {
                placed[slot] = true;
                self.allocate(slot);
                expiring[last[slot]].push(slot);
            }
            for &slot in &expiring[place] {
                let size = self.size(slot);
                self.free.entry(size).or_default().push(self.slots[slot] as usize);
            }
        }
    }
}

/// Which instructions give an element that nothing changes before its last use. Their arrays then last as long.
fn read_in_place(phase: &[Instruction], last: &mut [usize]) -> Vec<bool> {
    let mut writes: FxHashMap<Slot, Vec<(usize, Option<i64>)>> = FxHashMap::default();
    for (place, instruction) in phase.iter().enumerate() {
        if let Opcode::Write(array, element, _) = instruction.opcode {
            writes.entry(array).or_default().push((place, element));
        }
    }
    let in_place = phase.iter().enumerate().map(|(place, instruction)| {
        let Opcode::Element { out, array, index } = instruction.opcode else { return false };
        let (array, until) = (array.at.slot, last[out.index()]);
        let writes = writes.get(&array).map_or(&[][..], Vec::as_slice);
        let later = &writes[writes.partition_point(|write| write.0 < place)..];
        let mut meanwhile = later.iter().take_while(|write| write.0 <= until);
        let unchanged = meanwhile.all(|write| write.1.zip(index.range.constant()).is_some_and(|(a, b)| a != b));
        if unchanged {
            last[array.index()] = last[array.index()].max(until);
        }
        unchanged
    });
    in_place.collect()
}
