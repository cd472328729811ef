//! Collapses any chain of operations on a single small value.
//!
//! When a result depends on one register with few possible values, it is worked out for each of them. The table
//! gives its exact range, and often shows that the chain is a constant, an offset or one comparison:
//! `natural == 20 or (natural != 1 and natural + 2 >= matrix[3][5])` becomes `natural >= 12`.
//! The cost is the size of the table for each operation.

use std::sync::Arc;

use super::code::{Builder, Tabulated};
use crate::model::{Binary, Op, Operand, Operand::Const, Range, Reg};

/// The most values that are tried to simplify arithmetic.
const SMALL: u64 = 128;
/// The most values that are tried to save a search or a look-up.
const LARGE: u64 = 1 << 16;
/// What a look-up costs the simulator, in additions.
const LOOKUP_COST: u32 = 10;

impl Builder {
    pub(super) fn tabulate(&self, op: &Op) -> Option<Tabulated> {
        let mut cost = match op {
            Op::Lookup(..) | Op::Bucket(..) => LOOKUP_COST + 1,
            Op::Binary(Binary::Divide | Binary::Remainder | Binary::Gcd, ..) => LOOKUP_COST / 2,
            Op::Binary(..) | Op::Select(..) => 1,
            _ => return None,
        };
        let (mut source, mut single) = (None, true);
        op.operands(|operand| {
            let Some(reg) = operand.reg() else { return };
            let table = self.table(reg);
            cost += table.map_or(0, |table| table.cost);
            let from = table.map_or(reg, |table| table.source);
            single &= *source.get_or_insert(from) == from;
        });
        let source = source.filter(|_| single)?;
        let inputs = self.range(Operand::Reg(source));
        if inputs.size() > if cost > LOOKUP_COST { LARGE } else { SMALL } {
            return None;
        }
        let result = |input: i64| {
            op.evaluate(|operand| match operand {
                Const(value) => value,
                Operand::Reg(reg) => self.table(reg).map_or(input, |table| table.values[(input - inputs.low) as usize]),
            })
        };
        let values = (inputs.low..=inputs.high).map(|input| result(input).unwrap_or_default()).collect();
        Some(Tabulated { source, values, cost })
    }

    /// Writes the cheapest code that gives `table`, which is what `op` gives.
    pub(super) fn write_tabulated(&mut self, op: Op, mut table: Tabulated) -> Operand {
        let range = Range::of(table.values.iter().copied());
        if let Some(value) = range.constant() {
            return Const(value);
        }
        let (source, low) = (Operand::Reg(table.source), self.range(Operand::Reg(table.source)).low);
        let offset = table.values[0].checked_sub(low).filter(|&offset| {
            table.values.iter().enumerate().all(|(place, &value)| value.checked_sub(low + place as i64) == Some(offset))
        });
        let op = match (offset, Split::of(&table.values, source, low)) {
            (Some(0), _) => return source,
            (Some(offset), _) => {
                table.cost = 1;
                Op::Binary(Binary::Add, source, Const(offset))
            }
            (None, Some(split)) => {
                table.cost = 1;
                self.split_op(split, source)
            }
            (None, None) if table.cost > LOOKUP_COST => match self.lookup_op(&table.values, source, low) {
                Some(lookup) => {
                    table.cost = LOOKUP_COST;
                    lookup
                }
                None => op,
            },
            (None, None) => op,
        };
        let result = self.share(op, range);
        if let Some(reg) = result.reg() {
            self.registers[reg].tabulated.get_or_insert(table);
        }
        result
    }

    fn split_op(&mut self, Split { test, opposite, passed, failed }: Split, source: Operand) -> Op {
        match (passed, failed) {
            (1, 0) => test,
            (0, 1) => opposite,
            _ if self.range(source) == Range::TRUTH => Op::Select(source, Const(passed), Const(failed)),
            _ => Op::Select(self.compute(test), Const(passed), Const(failed)),
        }
    }

    fn lookup_op(&mut self, values: &Arc<[i64]>, source: Operand, low: i64) -> Option<Op> {
        // A few unused entries are cheaper than a subtraction.
        const PADDING: i64 = 4;
        if (0..=PADDING).contains(&low) {
            let padded = std::iter::repeat_n(values[0], low as usize).chain(values.iter().copied());
            return Some(Op::Lookup(padded.collect(), source));
        }
        let index = self.add(source, low.checked_neg()?);
        Some(Op::Lookup(values.clone(), index))
    }

    fn table(&self, reg: Reg) -> Option<&Tabulated> {
        self.registers[reg].tabulated.as_ref()
    }
}

/// A table of two values that one comparison tells apart.
struct Split {
    test: Op,
    opposite: Op,
    passed: i64,
    failed: i64,
}

impl Split {
    fn of(values: &[i64], source: Operand, low: i64) -> Option<Self> {
        let mut changes = (1..values.len()).filter(|&place| values[place] != values[place - 1]);
        let first = changes.next()?;
        let (at, passed, failed) = (Const(low + first as i64), values[first], values[0]);
        let (test, opposite) = match (changes.next(), changes.next()) {
            (None, _) => (Op::Binary(Binary::AtMost, at, source), Op::Binary(Binary::Less, source, at)),
            (Some(second), None) if second == first + 1 && values[second] == failed => {
                (Op::Binary(Binary::Equal, source, at), Op::Binary(Binary::NotEqual, source, at))
            }
            _ => return None,
        };
        Some(Self { test, opposite, passed, failed })
    }
}
