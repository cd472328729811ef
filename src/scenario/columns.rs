//! `[columns]`: which attribute `from` fills from a column, where that is not the one of the same name.

use num_rational::Rational64;

use super::{Content, Table, document::Item, effects::label};
use crate::{
    diagnostic::Result,
    syntax::{ExprKind, Ident, parse_name},
};

pub(super) const COLUMN_KEYS: [&str; 2] = ["fills", "if_any_above"];

#[derive(Debug)]
pub struct ColumnRule {
    pub header: Ident,
    pub fills: Ident,
    /// It applies only to a column that has a number above this.
    if_any_above: Option<Rational64>,
}

impl ColumnRule {
    pub(super) fn read(item: &Item) -> Result<Self> {
        let example = format!("{} = {{ fills = \"damage\" }}", item.name());
        let (mut fills, mut if_any_above) = (None, None);
        for key in item.node.section().unwrap_or_default() {
            match key.name() {
                "fills" => fills = Some(parse_name(key.text("damage")?)?),
                "if_any_above" => match key.node.expr()?.kind {
                    ExprKind::Number(number) => if_any_above = Some(number),
                    _ => return Err(key.expected("a number", "if_any_above = 10")),
                },
                _ => return Err(key.unknown("[columns]", COLUMN_KEYS)),
            }
        }
        let fills = fills.ok_or_else(|| item.expected("given the attribute that it `fills`", &example))?;
        Ok(Self { header: label(&item.key), fills, if_any_above })
    }

    /// The column of `table` that it applies to, if any.
    pub fn column_in(&self, table: &Table) -> Option<usize> {
        let column = table.column_named(&self.header.text).ok()?;
        let mut contents = (0..table.row_count()).map(|row| &table.entry(row, column).content);
        let is_above = |least| contents.any(|content| matches!(content, Content::Number(number) if *number > least));
        self.if_any_above.is_none_or(is_above).then_some(column)
    }
}
