//! Chooses the cheapest kernel for an operation, from its operands' ranges.

use std::sync::Arc;

use super::builder::{Builder, ColumnTest, Vector};
use crate::{
    model::{self, Binary, Identity, Range},
    simulate::{
        lanes::{Lane, Width, by_index_width, by_width},
        machine::arithmetic::{self as kernels, FLOAT_DIVISION},
    },
};

/// A table whose entry changes no more often than this is quicker to compare with than to read lane by lane.
const FEW_CHANGES: usize = 4;

fn widest(ranges: impl IntoIterator<Item = Range>) -> Width {
    ranges.into_iter().map(Width::of).fold(Width::I8, Width::max)
}

impl Builder {
    pub fn binary(&mut self, op: Binary, a: Vector, b: Vector) -> Vector {
        self.binary_within(op, a, b, Range::ALL)
    }

    /// `op` with a constant on the right.
    pub fn binary_with(&mut self, op: Binary, a: Vector, b: i64) -> Vector {
        let b = self.constant(b);
        self.binary(op, a, b)
    }

    /// `op`, whose result is known to lie in `bounds`.
    pub fn binary_within(&mut self, op: Binary, a: Vector, b: Vector, bounds: Range) -> Vector {
        let range = op.range(a.range, b.range).clamp(bounds);
        if let Some(constant) = range.constant() {
            return self.constant(constant);
        }
        match op.identity(a.range, b.range, a.slot == b.slot) {
            Some(Identity::Left) => return self.narrow(a, range),
            Some(Identity::Right) => return self.narrow(b, range),
            Some(Identity::Const(value)) => return self.constant(value),
            None => {}
        }
        if a.slot.scalar && b.slot.scalar {
            return self.scalar([a, b], range, move |[a, b]| op.apply(a, b));
        }
        match op {
            Binary::Equal | Binary::NotEqual | Binary::Less | Binary::AtMost => {
                let result = self.compare(ColumnTest { op, a, b }, self.mask);
                self.comparisons.insert(result.slot, ColumnTest { op, a, b });
                result
            }
            Binary::And => self.and(a, b),
            Binary::Or => {
                let here = self.mask.confined;
                Vector {
                    confined: here.filter(|_| a.confined == here && b.confined == here),
                    ..self.zip(op, a, b, range)
                }
            }
            _ => self.zip(op, a, b, range),
        }
    }

    /// `condition`, made 0 in the lanes that are not active.
    pub fn confine(&mut self, condition: Vector) -> Vector {
        if condition.confined == self.mask.confined {
            condition
        } else {
            self.binary(Binary::And, self.mask, condition)
        }
    }

    fn and(&mut self, a: Vector, b: Vector) -> Vector {
        let here = self.mask.confined;
        let confined = here.filter(|_| a.confined == here || b.confined == here);
        for (test, other) in [(b, a), (a, b)] {
            // Comparing again costs no more than the `And`, and the first comparison may then not be needed.
            let again =
                self.comparisons.get(&test.slot).filter(|test| widest([test.a.range, test.b.range]) <= Width::I16);
            if let Some(&test) = again.filter(|_| !other.slot.scalar && (other.confined == here || confined.is_none()))
            {
                return self.compare(test, other);
            }
        }
        Vector { confined, ..self.zip(Binary::And, a, b, Range::TRUTH) }
    }

    fn compare(&mut self, ColumnTest { op, a, b }: ColumnTest, within: Vector) -> Vector {
        let (cpu, width) = (self.cpu, widest([a.range, b.range]));
        let (a, b) = if op == Binary::AtMost { (b, a) } else { (a, b) };
        let negated = matches!(op, Binary::NotEqual | Binary::AtMost);
        let slots =
            [self.new_column(Width::I8), self.input(a, width), self.input(b, width), self.column(within, Width::I8)];
        let kernel = by_width!(width, T => match op {
            Binary::Equal | Binary::NotEqual => kernels::compare(cpu, slots, negated, |a: T, b| a == b),
            _ => kernels::compare(cpu, slots, negated, |a: T, b| a < b),
        });
        Vector {
            confined: self.mask.confined.filter(|_| within.confined == self.mask.confined),
            ..self.compute(&slots, Range::TRUTH, kernel)
        }
    }

    fn zip(&mut self, op: Binary, a: Vector, b: Vector, range: Range) -> Vector {
        let power_of_two = b.range.constant().filter(|&b| b > 0 && b.count_ones() == 1);
        let vectorises = match op {
            Binary::Min | Binary::Max | Binary::And | Binary::Or => true,
            Binary::Add | Binary::Subtract | Binary::Multiply => {
                let unbounded = op.range(a.range, b.range);
                unbounded.low > i64::MIN && unbounded.high < i64::MAX
            }
            Binary::Divide | Binary::Remainder => {
                power_of_two.is_some() || a.range.union(b.range).within(Range::new(-FLOAT_DIVISION, FLOAT_DIVISION))
            }
            _ => false,
        };
        let (cpu, width) = (self.cpu, if vectorises { widest([a.range, b.range, range]) } else { Width::I64 });
        if op == Binary::Remainder && vectorises && power_of_two.is_none() {
            return self.remainder(a, b, range);
        }
        if op == Binary::Multiply && width == Width::I64 && widest([a.range, b.range]) < width {
            let slots = [self.new_column(width), self.column(a, Width::I32), self.column(b, Width::I32)];
            return self.compute(&slots, range, kernels::multiply_out(cpu, slots));
        }
        let slots = [self.new_column(width), self.input(a, width), self.input(b, width)];
        if !vectorises {
            return self.compute(&slots, range, kernels::exactly(cpu, slots, op));
        }
        let kernel = by_width!(width, T => match (op, power_of_two) {
            (Binary::Add, _) => kernels::zip(cpu, slots, |a: T, b| a.wrapping_add(b)),
            (Binary::Subtract, _) => kernels::zip(cpu, slots, |a: T, b| a.wrapping_sub(b)),
            (Binary::Multiply, _) => kernels::zip(cpu, slots, |a: T, b| a.wrapping_mul(b)),
            (Binary::Min, _) => kernels::zip(cpu, slots, T::min),
            (Binary::Max, _) => kernels::zip(cpu, slots, T::max),
            (Binary::And, _) => kernels::zip(cpu, slots, |a: i8, b| a & b),
            (Binary::Or, _) => kernels::zip(cpu, slots, |a: i8, b| a | b),
            (Binary::Divide, Some(b)) => {
                let bits = b.trailing_zeros();
                kernels::map(cpu, [slots[0], slots[1]], move |a: T| a >> bits)
            }
            (_, Some(b)) => {
                let low_bits = T::wrap(b - 1);
                kernels::map(cpu, [slots[0], slots[1]], move |a: T| a & low_bits)
            }
            _ => match b.range.constant() {
                Some(divisor @ 1..) => kernels::divide_by::<T>(cpu, [slots[0], slots[1]], divisor),
                _ => kernels::divide::<T>(cpu, slots),
            },
        });
        self.compute(&slots, range, kernel)
    }

    fn remainder(&mut self, a: Vector, b: Vector, range: Range) -> Vector {
        let quotient = self.binary(Binary::Divide, a, b);
        let near_a = Binary::Subtract.range(a.range, range);
        let whole = self.binary_within(Binary::Multiply, quotient, b, near_a);
        let (left, zero) = (self.binary(Binary::Subtract, a, whole), self.constant(0));
        let left = self.select(b, left, zero);
        self.narrow(left, range)
    }

    pub fn select(&mut self, condition: Vector, a: Vector, b: Vector) -> Vector {
        let (condition, range) = (self.binary_with(Binary::NotEqual, condition, 0), a.range.union(b.range));
        match Identity::of_select(condition.range, a.slot == b.slot) {
            Some(Identity::Right) => b,
            Some(_) if condition.range.constant().is_some() => a,
            Some(_) => Vector { range, ..a },
            _ if (a.range, b.range) == (Range::only(1), Range::only(0)) => condition,
            _ if [condition, a, b].iter().all(|value| value.slot.scalar) => {
                self.scalar([condition, a, b], range, |[condition, a, b]| if condition != 0 { a } else { b })
            }
            _ => {
                let width = Width::of(range);
                let condition = self.column(condition, Width::I8);
                let slots = [self.new_column(width), condition, self.input(a, width), self.input(b, width)];
                self.compute(&slots, range, by_width!(width, T => kernels::select::<T>(self.cpu, slots)))
            }
        }
    }

    pub fn lookup(&mut self, table: &Arc<[i64]>, index: Vector) -> Vector {
        let index = self.binary_with(Binary::Max, index, 0);
        let index = self.binary_with(Binary::Min, index, table.len() as i64 - 1);
        let reached = &table[index.range.low as usize..=index.range.high as usize];
        let range = Range::of(reached.iter().copied());
        if let Some(constant) = range.constant() {
            return self.constant(constant);
        }
        if index.slot.scalar {
            let table = table.clone();
            return self.scalar([index], range, move |[index]| model::lookup(&table, index));
        }
        if let [first, second] = *reached {
            let (first, second) = (self.constant(first), self.constant(second));
            let is_second = self.binary_with(Binary::Equal, index, index.range.high);
            return self.select(is_second, second, first);
        }
        let (cpu, width, index_width) = (self.cpu, Width::of(range), Width::of_index(index.range));
        let are_bytes = width.max(index_width) == Width::I8;
        let changes = (index.range.low + 1..).zip(reached.windows(2)).filter(|(_, pair)| pair[0] != pair[1]);
        if !are_bytes && changes.clone().nth(FEW_CHANGES).is_none() {
            let first = self.constant(reached[0]);
            return changes.fold(first, |earlier, (place, pair)| {
                let (place, entry) = (self.constant(place), self.constant(pair[1]));
                let is_reached = self.binary(Binary::AtMost, place, index);
                self.select(is_reached, entry, earlier)
            });
        }
        let index_width = if are_bytes { index_width } else { self.width(index.slot).min(Width::I32) };
        let slots = [self.new_column(width), self.column(index, index_width)];
        let kernel = if are_bytes {
            kernels::lookup_bytes(cpu, slots, &table[..=index.range.high as usize])
        } else {
            by_width!(width, T => by_index_width!(index_width, I => kernels::lookup::<I, T>(slots, reached, index.range.low)))
        };
        self.compute(&slots, range, kernel)
    }

    /// By whichever is quickest: comparing with each bound, a table of all the keys, a table of stretches of keys, or
    /// a search in each lane.
    pub fn bucket(&mut self, bounds: &Arc<[i64]>, key: Vector) -> Vector {
        let range = Range::new(model::bucket(bounds, key.range.low), model::bucket(bounds, key.range.high));
        if key.slot.scalar || range.constant().is_some() {
            let bounds = bounds.clone();
            return self.scalar([key], range, move |[key]| model::bucket(&bounds, key));
        }
        // Keys beyond the outer bounds are all alike.
        let inner = &bounds[range.low as usize..range.high as usize];
        let keys = Range::new(inner[0] - 1, inner[inner.len() - 1]);
        let room = match inner.len() as u64 {
            1 => 0,
            2..6 => 64,
            6..12 => 1024,
            bounds => 4096.max(16 * bounds),
        };
        let bucket_by_stretch = |builder: &mut Self, stretch: i64| {
            let starts = (keys.low..=keys.high).step_by(stretch as usize);
            let index = builder.binary_with(Binary::Subtract, key, keys.low);
            let index = builder.binary_with(Binary::Divide, index, stretch);
            builder.lookup(&starts.map(|key| model::bucket(bounds, key)).collect(), index)
        };
        // No stretch of this length holds two bounds.
        let gap = inner.windows(2).map(|pair| pair[1].abs_diff(pair[0])).min().unwrap_or(0);
        let stretch = gap.min(1 << 30).checked_ilog2().map(|bits| 1_u64 << bits);
        if keys.size() <= room {
            bucket_by_stretch(self, 1)
        } else if let Some(stretch) = stretch.filter(|stretch| inner.len() >= 12 && keys.size() / stretch <= room) {
            let at_start = bucket_by_stretch(self, stretch as i64);
            let at_start = self.binary_with(Binary::Min, at_start, range.high - 1);
            let next = self.lookup(bounds, at_start);
            let passes = self.binary(Binary::AtMost, next, key);
            self.binary(Binary::Add, at_start, passes)
        } else if inner.len() < 32 {
            inner.iter().fold(self.constant(range.low), |passed, &bound| {
                let bound = self.constant(bound);
                let passes = self.binary(Binary::AtMost, bound, key);
                self.binary(Binary::Add, passed, passes)
            })
        } else {
            let slots = [self.new_column(Width::I32), self.column(key, Width::I64)];
            self.compute(&slots, range, kernels::bucket(self.cpu, slots, bounds.clone()))
        }
    }
}
