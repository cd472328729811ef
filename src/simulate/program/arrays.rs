//! Chooses the cheapest kernel for reading or writing an array.

use super::builder::{Array, Builder, Derived, Opcode, SlotKind, Vector};
use crate::{
    model::{Binary, Range},
    simulate::{
        lanes::{Slot, Width, by_index_width, by_width},
        machine::{Kernel, arrays as kernels},
    },
};

/// An array is always swept if a lane's elements take up to this many bytes.
const ALWAYS_SWEPT: usize = 12;
/// The bytes of a lane that can be swept in the time that it takes to visit it.
const VISIT: usize = 100;

/// A kernel, and the columns that it reads.
type KernelCall = (Kernel, Vec<Slot>);

impl Array {
    /// The elements that `index` can name.
    fn reach(self, index: Vector) -> std::ops::Range<usize> {
        let reach = index.range.clamp(Range::new(0, self.at.layout.len as i64 - 1));
        reach.low as usize..reach.high as usize + 1
    }
}

impl Builder {
    /// `index`, as a constant if it can name one element only.
    fn index(&mut self, array: Array, index: Vector) -> Vector {
        let reach = array.reach(index);
        if reach.len() == 1 { self.constant(reach.start as i64) } else { index }
    }

    /// A list of the active lanes, and its length.
    pub fn active_lanes(&mut self) -> [Slot; 2] {
        let mask = self.mask.slot;
        let count = self.derive(mask, Derived::ActiveCount, |builder| builder.slot(SlotKind::Scalar(0)));
        let list = self.derive(mask, Derived::ActiveLanes, |builder| {
            let list = builder.new_column(Width::I16);
            builder.emit(Opcode::Compute(list, kernels::list(builder.cpu, [list, count, mask])), &[mask]);
            list
        });
        [list, count]
    }

    /// Reaches each lane's own element by sweeping the array or by visiting the active lanes, whichever is quicker.
    /// `sweep` is given the index's low byte; `visit` the index and its width, the list and its length.
    fn by_lane(
        &mut self,
        array: Array,
        index: Vector,
        sweep: impl FnOnce(std::ops::Range<usize>, Slot) -> Kernel,
        visit: impl FnOnce(Width, [Slot; 3]) -> Kernel,
    ) -> KernelCall {
        let (reach, mask) = (array.reach(index), self.mask.slot);
        let bytes = reach.len() * array.width().bytes();
        let sweep = |builder: &mut Self| {
            let index = builder.column(index, Width::I8);
            (sweep(reach, index), vec![index, mask])
        };
        if bytes <= ALWAYS_SWEPT {
            return sweep(self);
        }
        let (width, [list, count]) = (Width::of_index(index.range), self.active_lanes());
        let index = self.column(index, width);
        let sparse = visit(width, [index, list, count]);
        if bytes >= VISIT {
            return (sparse, vec![index, list]);
        }
        let (dense, reads) = sweep(self);
        (kernels::by_density(count, bytes as f32 / VISIT as f32, sparse, dense), [reads, vec![index, list]].concat())
    }

    pub fn load(&mut self, array: Array, index: Vector) -> Vector {
        let (cpu, at, index) = (self.cpu, array.at, self.index(array, index));
        let out = self.new_column(array.width());
        if index.slot.scalar {
            self.emit(Opcode::Element { out, array, index }, &[at.slot, index.slot]);
            return self.value(out, array.range);
        }
        let (kernel, reads) = by_width!(array.width(), T => self.by_lane(
            array,
            index,
            |reach, index| kernels::sweep_load::<T>(cpu, at, reach, [out, index]),
            |width, [index, list, count]| {
                by_index_width!(width, I => kernels::gather::<T, I>(cpu, at, [out, index, list, count]))
            },
        ));
        self.compute(&[&[out, at.slot], &reads[..]].concat(), array.range, kernel)
    }

    pub fn load_first(&mut self, array: Array) -> Vector {
        let first = self.constant(0);
        self.load(array, first)
    }

    pub fn store(&mut self, array: Array, index: Vector, value: Vector) {
        let (cpu, at, index) = (self.cpu, array.at, self.index(array, index));
        let (value, mask) = (self.input(value, array.width()), self.mask.slot);
        let (kernel, mut reads) = by_width!(array.width(), T => if index.slot.scalar {
            (kernels::store::<T>(cpu, at, [index.slot, value, mask]), vec![index.slot, mask])
        } else {
            self.by_lane(
                array,
                index,
                |reach, index| kernels::sweep_store::<T>(cpu, at, reach, [index, value, mask]),
                |width, [index, list, count]| {
                    by_index_width!(width, I => kernels::scatter::<T, I>(cpu, at, [index, value, list, count]))
                },
            )
        });
        reads.push(value);
        self.emit(Opcode::Write(at.slot, index.range.constant(), kernel), &reads);
    }

    pub fn store_first(&mut self, array: Array, value: Vector) {
        let first = self.constant(0);
        self.store(array, first, value);
    }

    /// Adds `term` to an array's first element.
    pub fn accumulate(&mut self, array: Array, term: Vector) {
        if array.range.low == i64::MIN || array.range.high == i64::MAX {
            let so_far = self.load_first(array);
            let saturated = self.binary(Binary::Add, so_far, term);
            self.store_first(array, saturated);
        } else if term.range != Range::only(0) {
            let width = Width::of(term.range);
            let slots = [array.at.slot, self.input(term, width), self.mask.slot];
            let kernel =
                by_width!(array.width(), T => by_width!(width, S => kernels::accumulate::<S, T>(self.cpu, slots)));
            self.emit(Opcode::Write(slots[0], Some(0), kernel), &slots[1..]);
        }
    }

    /// Adds `term` to each lane's element, if the array is short enough to sweep and narrow enough never to saturate.
    pub fn add_to(&mut self, array: Array, index: Vector, term: Vector) -> bool {
        let (cpu, reach) = (self.cpu, array.reach(index));
        if array.width() > Width::I16
            || reach.len() * array.width().bytes() > 2 * VISIT
            || reach.len() > 255
            || (index.slot.scalar && reach.len() > 1)
        {
            return false;
        }
        let element = (reach.len() == 1).then_some(reach.start as i64);
        let index = if element.is_some() { self.mask.slot } else { self.column(index, Width::I8) };
        let slots = [index, self.input(term, array.width()), self.mask.slot];
        let kernel = by_width!(array.width(), T => kernels::sweep_add::<T>(cpu, array.at, reach, slots); I8 => i8, I16 | I32 | I64 => i16);
        self.emit(Opcode::Write(array.at.slot, element, kernel), &slots);
        true
    }

    pub fn sort(&mut self, array: Array, within: std::ops::Range<usize>) {
        let kernel = by_width!(array.width(), T => kernels::sort::<T>(self.cpu, array.at, within, self.mask.slot));
        self.emit(Opcode::Write(array.at.slot, None, kernel), &[self.mask.slot]);
    }
}
