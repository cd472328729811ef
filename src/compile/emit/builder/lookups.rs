//! Look-ups in tables that have gaps, and what a look-up is known to give.

use super::code::Builder;
use crate::model::{Op, Operand, Range, Reg};

impl Builder {
    /// The `index`th of `entries`. Where there is none, it is some other.
    pub fn lookup_some(&mut self, entries: impl IntoIterator<Item = Option<i64>>, index: Operand) -> Operand {
        self.lookup(gaps_filled(entries), index)
    }

    /// The same, for a result that is tested many times: no test of it becomes a look-up of its own.
    pub fn lookup_once(&mut self, entries: impl IntoIterator<Item = Option<i64>>, index: Operand) -> Operand {
        let op = Op::Lookup(gaps_filled(entries).into(), index);
        op.folded().unwrap_or_else(|| {
            let range = self.result_range(&op);
            self.share(op, range)
        })
    }

    /// What an operand comes to where `source` is `input`, if that is known.
    pub fn value_where(&self, operand: Operand, source: Reg, input: i64) -> Option<i64> {
        let Operand::Reg(reg) = operand else { return operand.constant() };
        let table = self.registers[reg].tabulated.as_ref().filter(|table| table.source == source)?;
        table.values.get((input - self.range(Operand::Reg(source)).low) as usize).copied()
    }

    /// The values that an operand can have, ascending, if it is known to skip some of its range.
    pub fn sparse_values(&self, operand: Operand) -> Option<Vec<i64>> {
        let mut values = self.registers[operand.reg()?].tabulated.as_ref()?.values.to_vec();
        values.sort_unstable();
        values.dedup();
        (Range::of(values.iter().copied()).size() > values.len() as u64).then_some(values)
    }
}

/// Gives each gap the entry before it, which adds neither a value nor a change of value. The result is never empty.
pub fn gaps_filled(entries: impl IntoIterator<Item = Option<i64>>) -> Vec<i64> {
    let entries = Vec::from_iter(entries);
    let Some(&(mut last)) = entries.iter().flatten().next() else { return vec![0] };
    let fill = |entry: Option<i64>| {
        last = entry.unwrap_or(last);
        last
    };
    entries.into_iter().map(fill).collect()
}
