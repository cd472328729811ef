//! Vectors and slots: the pieces from which a phase's instructions are put together.
//!
//! Every column is written by one instruction, apart from arrays. Each vector carries its range, which decides its width;
//! one with a single possible value is a constant, and needs no instruction.

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

use crate::{
    model::{Binary, Model, Operand, Range, Reg},
    simulate::{
        lanes::{ArrayLayout, Cpu, Slot, Width, by_width, stride},
        machine::{Kernel, arithmetic, arrays::ArrayRef, searches::Ranks},
    },
};

/// A number for each lane: a column, or a scalar that they all share.
#[derive(Clone, Copy, Debug)]
pub struct Vector {
    pub slot: Slot,
    /// It holds in the active lanes in which the value means something.
    pub range: Range,
    /// `Some(scope)` if the value is known to be 0 in every lane that the scope's mask excludes. Within that scope it can
    /// then serve as the mask of a branch, with no `And`.
    pub confined: Option<usize>,
}

/// A comparison of columns, kept so that an `And` can be folded into it.
#[derive(Clone, Copy)]
pub struct ColumnTest {
    pub op: Binary,
    pub a: Vector,
    pub b: Vector,
}

/// Columns that can be stored to.
#[derive(Clone, Copy, Debug)]
pub struct Array {
    pub at: ArrayRef,
    pub range: Range,
    /// Set for a ranking.
    pub ranks: Option<Ranks>,
    /// Set for a ranking that is laid out as a ladder.
    pub rungs: Option<usize>,
}

impl Array {
    pub fn width(self) -> Width {
        Width::of(self.range)
    }
}

/// What a slot stands for.
#[derive(Clone, Copy, Debug)]
pub enum SlotKind {
    Scalar(i64),
    Columns { width: Width, len: usize },
}

pub struct Instruction {
    pub opcode: Opcode,
    pub reads: Vec<Slot>,
}

/// What linking needs to know of an instruction.
pub enum Opcode {
    /// Computes a slot, and can go if nothing reads it.
    Compute(Slot, Kernel),
    /// Must run just when some lane is active. It may give a slot.
    Impure(Option<Slot>, Kernel),
    /// Changes an array; only the given element, if that is known.
    Write(Slot, Option<i64>, Kernel),
    /// Gives an array's element at a scalar index, in place if nothing changes it meanwhile.
    Element {
        out: Slot,
        array: Array,
        index: Vector,
    },
    /// Jumps to the matching `End` if no lane is active.
    Skip(Kernel),
    End,
    /// The start of a loop.
    Head,
    /// Jumps to the matching `Head`.
    Repeat(Kernel),
    /// What it reads outlives the phase.
    Result,
}

/// Something made from a slot, that is worth making only once in a scope.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Derived {
    Column(Width),
    ActiveLanes,
    ActiveCount,
}

pub struct Builder {
    pub cpu: Cpu,
    pub lanes: usize,
    pub storage: Vec<SlotKind>,
    pub instructions: Vec<Instruction>,
    /// The lanes in which the current scope runs. It is confined to that scope.
    pub mask: Vector,
    pub comparisons: FxHashMap<Slot, ColumnTest>,
    /// What each of the model's registers holds; `None` where the code that would give it can never run.
    pub registers: IndexVec<Reg, Option<Vector>>,
    /// The stock of draws for each number of sides, and for each again where lanes may be packed.
    pub stocks: FxHashMap<(i64, bool), usize>,
    pub is_packed: bool,
    pub is_queued: bool,
    /// The slots that start with the number of a blank, and its place.
    pub blanks: Vec<(Slot, usize)>,
    constants: FxHashMap<i64, Slot>,
    derived: FxHashMap<(Slot, Derived), (Slot, usize)>,
    /// Whether each scope is still open.
    pub open: Vec<bool>,
}

impl Builder {
    /// A builder whose first slot is the mask of each phase.
    pub fn new(cpu: Cpu, lanes: usize, registers: usize) -> Self {
        let mask = Vector { slot: Slot { index: 0, scalar: false }, range: Range::TRUTH, confined: Some(0) };
        let (instructions, comparisons, stocks, blanks, constants, derived) = Default::default();
        let storage = vec![SlotKind::Columns { width: Width::I8, len: 1 }];
        let (registers, is_packed, open) = (index_vec![None; registers], false, vec![true]);
        Self {
            cpu,
            lanes,
            storage,
            instructions,
            mask,
            comparisons,
            registers,
            stocks,
            is_packed,
            is_queued: false,
            blanks,
            constants,
            derived,
            open,
        }
    }

    /// Ends a phase.
    pub fn take_phase(&mut self) -> Vec<Instruction> {
        self.derived.clear();
        std::mem::take(&mut self.instructions)
    }

    pub fn slot(&mut self, storage: SlotKind) -> Slot {
        self.storage.push(storage);
        Slot { index: self.storage.len() as u32 - 1, scalar: matches!(storage, SlotKind::Scalar(_)) }
    }

    pub fn new_column(&mut self, width: Width) -> Slot {
        self.slot(SlotKind::Columns { width, len: 1 })
    }

    pub fn new_array(&mut self, len: usize, range: Range) -> Array {
        let width = Width::of(range);
        let slot = self.slot(SlotKind::Columns { width, len });
        Array {
            at: ArrayRef { slot, layout: ArrayLayout { len, stride: stride(self.lanes, width) } },
            range,
            ranks: None,
            rungs: None,
        }
    }

    pub fn constant(&mut self, value: i64) -> Vector {
        let slot = self.constants.get(&value).copied().unwrap_or_else(|| self.slot(SlotKind::Scalar(value)));
        self.constants.insert(value, slot);
        Vector { slot, range: Range::only(value), confined: None }
    }

    pub fn blank(&mut self, place: usize, range: Range) -> Vector {
        let slot = self.slot(SlotKind::Scalar(0));
        self.blanks.push((slot, place));
        self.value(slot, range)
    }

    pub fn operand(&mut self, operand: Operand) -> Vector {
        match operand {
            Operand::Const(value) => self.constant(value),
            Operand::Reg(reg) => self.registers[reg].unwrap_or_else(|| self.constant(0)),
        }
    }

    pub fn define(&mut self, reg: Reg, value: Vector, model: &Model) {
        self.registers[reg] = Some(self.narrow(value, model.range(Operand::Reg(reg))));
    }

    /// A slot's value, or a constant if `range` leaves no choice.
    pub fn value(&mut self, slot: Slot, range: Range) -> Vector {
        range.constant().map_or(Vector { slot, range, confined: None }, |value| self.constant(value))
    }

    /// `value`, now known to lie in `bounds` too.
    pub fn narrow(&mut self, value: Vector, bounds: Range) -> Vector {
        let narrowed = self.value(value.slot, value.range.clamp(bounds));
        if narrowed.slot == value.slot { Vector { confined: value.confined, ..narrowed } } else { narrowed }
    }

    pub fn emit(&mut self, opcode: Opcode, reads: &[Slot]) {
        self.instructions.push(Instruction { opcode, reads: reads.to_vec() });
    }

    /// Adds a kernel whose `slots` are its result and then its operands.
    pub fn compute(&mut self, slots: &[Slot], range: Range, kernel: Kernel) -> Vector {
        self.emit(Opcode::Compute(slots[0], kernel), &slots[1..]);
        self.value(slots[0], range)
    }

    /// A scalar that `op` computes from scalars.
    pub fn scalar<const N: usize>(
        &mut self,
        operands: [Vector; N],
        range: Range,
        op: impl Fn([i64; N]) -> i64 + Send + Sync + 'static,
    ) -> Vector {
        let (out, operands) = (self.slot(SlotKind::Scalar(0)), operands.map(|operand| operand.slot));
        self.emit(Opcode::Compute(out, arithmetic::scalar(out, operands, op)), &operands);
        self.value(out, range)
    }

    pub fn scope(&self) -> usize {
        self.mask.confined.expect("a mask is confined to its scope")
    }

    /// Makes something from `slot`, unless an open scope already has.
    pub fn derive(&mut self, slot: Slot, what: Derived, make: impl FnOnce(&mut Self) -> Slot) -> Slot {
        if let Some(&(made, _)) = self.derived.get(&(slot, what)).filter(|(_, scope)| self.open[*scope]) {
            return made;
        }
        let made = make(self);
        self.derived.insert((slot, what), (made, self.scope()));
        made
    }

    /// Builds `body` to run on a batch of a queue. That may use more lanes than the columns from outside have.
    pub fn in_queue<R>(&mut self, mask: Vector, body: impl FnOnce(&mut Self) -> R) -> R {
        let (derived, was_packed) = (std::mem::take(&mut self.derived), self.is_packed);
        (self.is_queued, self.is_packed) = (true, true);
        let result = self.scoped(mask, body);
        (self.is_queued, self.is_packed, self.derived) = (false, was_packed, derived);
        result
    }

    /// The width in which a slot is stored.
    pub fn width(&self, slot: Slot) -> Width {
        match self.storage[slot.index()] {
            SlotKind::Columns { width, .. } => width,
            SlotKind::Scalar(_) => Width::I64,
        }
    }

    /// `value` as a column of this width.
    pub fn column(&mut self, value: Vector, width: Width) -> Slot {
        let from = (!value.slot.scalar).then(|| self.width(value.slot));
        if from == Some(width) {
            return value.slot;
        }
        self.derive(value.slot, Derived::Column(width), |builder| {
            let (cpu, slots) = (builder.cpu, [builder.new_column(width), value.slot]);
            let kernel = by_width!(width, T => match from {
                Some(from) => by_width!(from, S => arithmetic::convert::<S, T>(cpu, slots)),
                None => arithmetic::fill::<T>(cpu, slots),
            });
            builder.emit(Opcode::Compute(slots[0], kernel), &slots[1..]);
            slots[0]
        })
    }

    /// `value` as a scalar, or as a column of this width.
    pub fn input(&mut self, value: Vector, width: Width) -> Slot {
        if value.slot.scalar { value.slot } else { self.column(value, width) }
    }
}
