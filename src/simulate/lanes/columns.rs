//! The memory that kernels work in: columns, which hold one value for each trial in flight, and scalars.

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};

use super::{Lane, Width};

/// Lanes are used in whole groups of this many, so that no vector loop has a remainder.
pub const GROUP: usize = 128;

/// Kernels rely on this bound to keep their counts and sums narrow.
pub const MOST_LANES: usize = 8 * GROUP;

/// The unit of storage: one byte for each lane of a group.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(128))]
struct Unit([u8; GROUP]);

/// Names a column, an array of columns or a scalar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slot {
    pub index: u32,
    /// It has one value for all lanes.
    pub scalar: bool,
}

impl Slot {
    #[inline(always)]
    pub fn index(self) -> usize {
        self.index as usize
    }
}

/// The units from one column of an array to the next. The spare one spreads columns over the cache's sets.
pub fn stride(lanes: usize, width: Width) -> usize {
    lanes / GROUP * width.bytes() + 1
}

/// Where an array's columns lie, from the first.
#[derive(Clone, Copy, Debug)]
pub struct ArrayLayout {
    pub len: usize,
    pub stride: usize,
}

pub struct Columns {
    units: Vec<Unit>,
    /// By slot: a scalar's value, or the unit at which a column starts.
    slots: Vec<i64>,
    /// The groups in use.
    groups: usize,
}

impl Columns {
    pub fn new(units: usize, slots: Vec<i64>) -> Self {
        Self { units: vec![Unit::zeroed(); units], slots, groups: 0 }
    }

    /// The lanes in use.
    #[inline(always)]
    pub fn lanes(&self) -> usize {
        self.groups * GROUP
    }

    /// Uses the fewest groups that hold this many lanes.
    pub fn use_lanes(&mut self, lanes: usize) {
        self.groups = lanes.div_ceil(GROUP);
    }

    /// Uses the fewest groups that hold `count` lanes, and makes `mask` those lanes.
    pub fn use_first(&mut self, count: usize, mask: Slot) {
        self.use_lanes(count);
        let (active, idle) = self.write::<i8>(mask).0.split_at_mut(count);
        active.fill(1);
        idle.fill(0);
    }

    #[inline(always)]
    pub fn scalar(&self, slot: Slot) -> i64 {
        self.slots[slot.index()]
    }

    #[inline(always)]
    pub fn set_scalar(&mut self, slot: Slot, value: i64) {
        self.slots[slot.index()] = value;
    }

    #[inline(always)]
    pub fn read(&self) -> Reader<'_> {
        Reader { before: &self.units, after: &[], resume: 0, slots: &self.slots, groups: self.groups }
    }

    /// One column to write, and all the others to read.
    #[inline(always)]
    pub fn write<T: Lane>(&mut self, slot: Slot) -> (&mut [T], Reader<'_>) {
        self.write_element(slot, 0)
    }

    /// The column that starts `offset` units into an array, and all the others to read.
    #[inline(always)]
    pub fn write_element<T: Lane>(&mut self, array: Slot, offset: usize) -> (&mut [T], Reader<'_>) {
        let lanes = self.lanes();
        let (column, rest) = self.split(self.scalar(array) as usize + offset, self.groups * size_of::<T>());
        (&mut column[..lanes], rest)
    }

    /// A whole array to write, and all other columns to read.
    #[inline(always)]
    pub fn write_array<T: Lane>(&mut self, array: Slot, layout: ArrayLayout) -> (&mut [T], Reader<'_>) {
        self.split(self.scalar(array) as usize, layout.len * layout.stride)
    }

    #[inline(always)]
    fn split<T: Lane>(&mut self, start: usize, len: usize) -> (&mut [T], Reader<'_>) {
        let (before, rest) = self.units.split_at_mut(start);
        let (middle, after) = rest.split_at_mut(len);
        (cast_slice_mut(middle), Reader { before, after, resume: start + len, slots: &self.slots, groups: self.groups })
    }
}

impl ArrayLayout {
    /// The lanes from one column to the next.
    #[inline(always)]
    pub fn pitch<T>(self) -> usize {
        self.stride * (GROUP / size_of::<T>())
    }
}

/// Every column but the one being written.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    before: &'a [Unit],
    after: &'a [Unit],
    resume: usize,
    slots: &'a [i64],
    groups: usize,
}

/// A kernel's operand.
#[derive(Clone, Copy)]
pub enum Input<'a, T> {
    Column(&'a [T]),
    Scalar(T),
}

impl<'a> Reader<'a> {
    #[inline(always)]
    pub fn scalar(self, slot: Slot) -> i64 {
        self.slots[slot.index()]
    }

    #[inline(always)]
    pub fn column<T: Lane>(self, slot: Slot) -> &'a [T] {
        self.element(slot, 0)
    }

    /// The column that starts `offset` units into an array.
    #[inline(always)]
    pub fn element<T: Lane>(self, array: Slot, offset: usize) -> &'a [T] {
        &self.span(self.scalar(array) as usize + offset, self.groups * size_of::<T>())[..self.groups * GROUP]
    }

    #[inline(always)]
    pub fn array<T: Lane>(self, array: Slot, layout: ArrayLayout) -> &'a [T] {
        self.span(self.scalar(array) as usize, layout.len * layout.stride)
    }

    #[inline(always)]
    pub fn input<T: Lane>(self, slot: Slot) -> Input<'a, T> {
        if slot.scalar { Input::Scalar(T::wrap(self.scalar(slot))) } else { Input::Column(self.column(slot)) }
    }

    #[inline(always)]
    fn span<T: Lane>(self, start: usize, len: usize) -> &'a [T] {
        let rest = if start < self.before.len() { &self.before[start..] } else { &self.after[start - self.resume..] };
        cast_slice(&rest[..len])
    }
}

/// Evaluates `$body` with each named [`Input`] as a function from lane to value, compiled for each kind of input.
macro_rules! with_inputs {
    ($lanes:expr; => $body:expr) => {
        $body
    };
    ($lanes:expr; $first:ident $($rest:ident)* => $body:expr) => {
        match $first {
            $crate::simulate::lanes::Input::Column(column) => {
                let column = &column[..$lanes];
                let $first = |lane: usize| column[lane];
                with_inputs!($lanes; $($rest)* => $body)
            }
            $crate::simulate::lanes::Input::Scalar(value) => {
                let $first = |_: usize| value;
                with_inputs!($lanes; $($rest)* => $body)
            }
        }
    };
}
pub(crate) use with_inputs;
