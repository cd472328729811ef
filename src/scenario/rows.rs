//! Which rows of a table an axis runs through, and why it leaves out the others.

use std::sync::Arc;

use super::{
    Content, Fills, Table,
    attributes::KeysOf,
    columns::{ability_name, list_items},
};
use crate::{
    diagnostic::{Diagnostic, Excerpt, Result, Span},
    document::{At, ByName, Item, Read, ValueKind, keys},
    syntax::{Expr, Ident, Word, Words},
};

keys! {
    pub(super) struct RowsKeys: "this axis" {
        /// The table whose keys are the cases.
        rows: At<Excerpt> = "weapons",
        /// Its column of keys, if it is not the first.
        column: Option<Excerpt> = "name",
        /// Only rows in which each of these columns or attributes has one of these values.
        only as "where": ByName<Test>,
        /// No rows in which any of these columns or attributes has one of these values.
        unless: ByName<Test>,
        /// The keys of rows to leave out.
        leave_out: Option<Values> = ["Total"],
        /// Leave out rows that are repeated, broken or unreadable, or that the rules do not cover.
        skip_faulty: Option<bool>,
    }
}

/// What an axis says of the table that it runs through.
#[derive(Debug)]
pub(super) struct Rows {
    pub name: Ident,
    pub table: Arc<Table>,
    pub column: usize,
    only: Vec<Test>,
    unless: Vec<Test>,
    pub leave_out: Vec<(Word, Span)>,
    pub skips_faulty: bool,
}

/// Why a row is left out.
#[derive(Clone, Default)]
pub(crate) struct Reason {
    pub text: String,
    pub is_faulty: bool,
}

#[derive(Debug)]
pub(super) struct Test {
    name: Ident,
    values: Vec<(Word, Span)>,
}

pub(super) struct Values(Vec<(Word, Span)>);

impl Read for Values {
    const KIND: ValueKind = ValueKind::AnyOf(&[Expr::KIND, Words::KIND]);

    fn read(item: &Item, _: &str) -> Result<Self> {
        let values = item.node.one_or_more().iter();
        let values = values.map(|node| node.is_value().then(|| (Word::new(node.written().trim()), node.span.clone())));
        values.collect::<Option<_>>().map(Self).ok_or_else(|| item.expected("a value or a list", "[\"orc\", \"1-3\"]"))
    }
}

impl Read for Test {
    const KIND: ValueKind = Values::KIND;

    fn read(item: &Item, example: &str) -> Result<Self> {
        Ok(Self { name: Ident::any(&item.key), values: Values::read(item, example)?.0 })
    }
}

impl Rows {
    pub fn new(keys: RowsKeys, find: impl Fn(&Ident) -> Result<Arc<Table>>) -> Result<Self> {
        let RowsKeys { rows, column, only, unless, leave_out, skip_faulty } = keys;
        let keys_of = KeysOf::new(&rows, column.as_ref())?;
        let table = find(&keys_of.table)?;
        let (column, leave_out) = (keys_of.column_in(&table)?, leave_out.map_or_else(Vec::new, |all| all.0));
        let keys = table.words(column);
        if let Some((key, span)) = leave_out.iter().find(|(key, _)| !keys.contains(key)) {
            let fault = Diagnostic::meaning(span, format!("the table `{}` has no row for '{key}'", keys_of.table.text));
            return Err(fault.offer(key.as_str(), "its keys are", keys.iter().map(Word::as_str)));
        }
        let skips_faulty = skip_faulty == Some(true);
        Ok(Self { name: keys_of.table, table, column, only, unless, leave_out, skips_faulty })
    }

    /// Why each key's rows are left out, if they are.
    pub fn reasons(&self, fills: Option<&Fills>) -> Result<Vec<Option<Reason>>> {
        let (table, keys) = (&*self.table, self.table.words(self.column));
        let mut of_rows = vec![None; table.row_count()];
        let tests = self.only.iter().map(|test| (test, false)).chain(self.unless.iter().map(|test| (test, true)));
        for (test, leaves_out) in tests {
            let reason = format!("`{}` on `{}`", if leaves_out { "unless" } else { "where" }, test.name.text);
            for (row, passes) in test.outcomes(self, fills)?.into_iter().enumerate() {
                if passes == Some(leaves_out) {
                    of_rows[row].get_or_insert_with(|| Reason { text: reason.clone(), is_faulty: false });
                }
            }
        }
        for (row, fault) in table.broken_rows() {
            of_rows[*row] = self.skips_faulty.then(|| Reason { text: fault.cause().into(), is_faulty: true });
        }
        // A key stays if any of its rows does.
        let reason = |key: usize| {
            let mut rows = table.rows_spelt(self.column, key).iter().map(|&row| of_rows[row].clone());
            rows.try_fold(Reason::default(), |_, reason| reason)
        };
        let mut reasons: Vec<_> = (0..keys.len()).map(reason).collect();
        for key in self.leave_out.iter().filter_map(|(key, _)| keys.get_index_of(key)) {
            reasons[key] = Some(Reason { text: "`leave_out`".into(), is_faulty: false });
        }
        Ok(reasons)
    }

    pub fn has_tests(&self) -> bool {
        !self.only.is_empty() || !self.unless.is_empty()
    }

    pub fn leaves_out_broken(&self, row: usize) -> bool {
        self.skips_faulty || self.leave_out.iter().any(|(key, _)| self.table.word(row, self.column) == Some(key))
    }
}

impl Test {
    /// Whether each row has one of the values; `None` if its cell cannot be read, which must not pass unnoticed.
    fn outcomes(&self, rows: &Rows, fills: Option<&Fills>) -> Result<Vec<Option<bool>>> {
        let (table, attribute) = (&*rows.table, fills.and_then(|fills| fills.column(&self.name.text)));
        let written = match table.column(&rows.name, &self.name) {
            Err(_) if attribute.is_some() => None,
            column => Some(column?),
        };
        let read = fills.zip(written.map_or(attribute, |column| fills.and_then(|fills| fills.read_as[column])));
        let mut outcomes = vec![Some(false); table.row_count()];
        for (value, span) in &self.values {
            let numbers = table.numbers_covered(value.as_str());
            let has = |table: &Table, row, column| match (&table.entry(row, column).content, &numbers) {
                _ if table.entry(row, column).refusal.is_some() => None,
                (Content::Number(number), Some(covers)) if covers(*number) => Some(true),
                (Content::Truth(truth), _) if value.as_str() == truth.to_string() => Some(true),
                _ => {
                    let text = table.text(row, column);
                    Some(
                        Word::new(text) == *value
                            || list_items(text).into_iter().any(|item| ability_name(item) == *value),
                    )
                }
            };
            let mut is_found = numbers.is_some() || value.as_str().is_empty();
            for (row, outcome) in outcomes.iter_mut().enumerate() {
                let as_written = written.map_or(Some(false), |column| has(table, row, column));
                let is_compared = written.is_none() || numbers.is_some() && !value.as_str().contains('/');
                let as_read =
                    read.filter(|_| is_compared).map_or(Some(false), |(fills, column)| has(&fills.table, row, column));
                let found = either(as_written, as_read);
                is_found |= found == Some(true);
                *outcome = either(*outcome, found);
            }
            if !is_found {
                let fault = Diagnostic::meaning(span, format!("no row has `{value}` under `{}`", self.name.text));
                let known = written.into_iter().flat_map(|column| table.words(column).iter());
                let known: Words =
                    Arc::new(known.flat_map(|word| list_items(word.as_str())).map(ability_name).collect());
                return Err(fault.offer(value.as_str(), "its values are", known.iter().map(Word::as_str)));
            }
        }
        Ok(outcomes)
    }
}

/// Or, where `None` is unknown.
fn either(one: Option<bool>, other: Option<bool>) -> Option<bool> {
    if one == Some(true) || other == Some(true) { Some(true) } else { one.and(other) }
}
