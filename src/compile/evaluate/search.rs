//! Searching a table for known keys, and what to say when that fails.

use std::sync::Arc;

use num_rational::Rational64;

use crate::{
    diagnostic::{Diagnostic, Result, Span},
    scenario::{Key, Miss, Table, list_provider_of_row},
    syntax::{Ident, Word},
};

#[derive(Clone, PartialEq, Eq)]
pub enum Sought {
    Number(i64),
    Fraction(Rational64),
    Word(Word),
}

#[derive(Clone)]
pub struct Search {
    pub table: Arc<Table>,
    pub name: Ident,
    pub key_columns: Vec<usize>,
    pub target: Target,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    /// With a key for each key column.
    Row,
    /// With one key, among the other columns.
    Column,
}

impl Search {
    pub fn find(&self, sought: &[Sought]) -> Result<usize, Miss> {
        let keys = sought.iter().map(|sought| match sought {
            Sought::Number(number) => Key::Number(*number),
            Sought::Fraction(number) => Key::Fraction(*number),
            Sought::Word(word) => Key::Word(word),
        });
        let keys: smallvec::SmallVec<[_; 4]> = self.key_columns.iter().copied().zip(keys).collect();
        match self.target {
            Target::Row => self.table.row(&keys),
            Target::Column => self.table.column_keyed(keys[0].1, &self.key_columns),
        }
    }

    /// Why [`Self::find`] fails for these keys.
    pub fn failure(&self, sought: &[Sought], span: &Span) -> Diagnostic {
        let shown = sought.iter().map(|key| match key {
            Sought::Number(number) => number.to_string(),
            Sought::Fraction(number) => number.to_string(),
            Sought::Word(word) => format!("'{word}'"),
        });
        let (name, keys) = (&self.name.text, shown.collect::<Vec<_>>().join(", "));
        let what = if self.target == Target::Row { "row" } else { "column" };
        if let Err(Miss::Several(first, second)) = self.find(sought) {
            return Diagnostic::trial(span, format!("the table `{name}` has more than one {what} for {keys}"))
                .labelled(self.span_of(first), "this one")
                .labelled(self.span_of(second), "and this one")
                .fix("change the keys so that they do not overlap, or look up by more keys");
        }
        let mut error = Diagnostic::trial(span, format!("the table `{name}` has no {what} for {keys}"))
            .labelled(self.table.span(), "this table");
        for (key, &column) in sought.iter().zip(&self.key_columns) {
            error = match (key, self.target) {
                (Sought::Word(word), Target::Row) if !self.table.words(column).contains(word) => {
                    if let Some(advice) =
                        list_provider_of_row(name, word).filter(|_| self.table.span().source().is_builtin())
                    {
                        return error.fix(advice);
                    }
                    return error.offer(
                        word.as_str(),
                        "its keys are",
                        self.table.words(column).iter().map(Word::as_str),
                    );
                }
                (Sought::Word(word), Target::Column) => {
                    return error.offer(
                        word.as_str(),
                        "its columns are",
                        self.table.headers().iter().map(Word::as_str),
                    );
                }
                (Sought::Word(_), Target::Row) => error,
                (Sought::Fraction(_), _) => {
                    error.fix("to look up a whole number, round it with `floor`, `ceil` or `round`")
                }
                (Sought::Number(_), Target::Row) => self.table.explain_missing_row(error, column),
                (Sought::Number(_), Target::Column) => self.table.explain_missing_column(error),
            };
        }
        error.fix(format!("add that {what}, widen a key (as in `9+` or `<=5`), or keep within the table"))
    }

    fn span_of(&self, found: usize) -> &Span {
        match self.target {
            Target::Row => &self.table.entry(found, self.key_columns[0]).span,
            Target::Column => self.table.header_span(found),
        }
    }
}
