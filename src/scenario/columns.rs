//! `[columns]`: which attribute `from` fills from a column, where that is not the one of the same name.

use num_rational::Rational64;

use super::{Content, Table};
use crate::{
    diagnostic::{Excerpt, Result},
    document::{At, Item, Read, Section, ValueKind, keys},
    syntax::{Expr, ExprKind, Ident, parse_name},
};

keys! {
    struct ColumnKeys: "[columns]" {
        /// The attribute.
        fills: Option<Excerpt> = "damage",
        /// Only in a table where the column has a number above this.
        if_any_above: Option<At<Expr>>,
    }
}

#[derive(Debug)]
pub struct ColumnRule {
    pub header: Ident,
    pub fills: Ident,
    /// It applies only to a column that has a number above this.
    if_any_above: Option<Rational64>,
}

impl Read for ColumnRule {
    const KIND: ValueKind = ColumnKeys::KIND;

    fn read(item: &Item, _: &str) -> Result<Self> {
        let ColumnKeys { fills, if_any_above } = ColumnKeys::whole(&item.node)?;
        let number = |least: At<Expr>| match least.kind {
            ExprKind::Number(number) => Ok(number),
            _ => Err(least.fault("`if_any_above` must be a number").fix("write it like `if_any_above = 10`")),
        };
        let if_any_above = if_any_above.map(number).transpose()?;
        let fills =
            fills.ok_or_else(|| item.expected("given the attribute that it `fills`", "{ fills = \"damage\" }"))?;
        Ok(Self { header: Ident::any(&item.key), fills: parse_name(&fills)?, if_any_above })
    }
}

impl ColumnRule {
    /// The column of `table` that it applies to, if any.
    pub fn column_in(&self, table: &Table) -> Option<usize> {
        let column = table.column_named(&self.header.text).ok()?;
        let mut contents = (0..table.row_count()).map(|row| &table.entry(row, column).content);
        let is_above = |least| contents.any(|content| matches!(content, Content::Number(number) if *number > least));
        self.if_any_above.is_none_or(is_above).then_some(column)
    }
}
