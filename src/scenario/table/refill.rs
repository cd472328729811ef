//! A new table that has the rows of another, with entries worked out from its cells.

use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{
    dice::DiceEntry,
    entry::{Content, content},
    lookup::{Column, Table},
    numbers::NumberStyle,
};
use crate::{
    diagnostic::{Diagnostic, Excerpt},
    syntax::{Word, parse_expression},
};

/// What takes the place of a cell.
#[derive(Clone)]
pub enum Filling {
    Empty,
    /// Empty, with the fault for whoever would make do with a default.
    Missing(Arc<Diagnostic>),
    /// The fault for whoever reaches it.
    Refused(Arc<Diagnostic>),
    /// The cell as it is.
    Kept,
    /// What a cell with this text would hold.
    Value(String),
    /// An expression that may use names.
    Expression(String),
}

/// The column whose header it takes and, for each row, the column of the cell that it stands for.
pub type NewColumn = (usize, Vec<(usize, Filling)>);

impl Table {
    pub(in crate::scenario) fn refilled(&self, columns: Vec<NewColumn>) -> Self {
        let headers =
            columns.iter().map(|&(column, _)| (self.headers()[column].clone(), self.header_span(column).clone()));
        let headers = headers.collect();
        let columns = columns.into_iter().map(|column| self.refilled_column(column)).collect();
        Self::new(self.span().clone(), headers, columns, self.row_count(), self.broken_rows().to_vec())
    }

    fn refilled_column(&self, (header, fillings): NewColumn) -> Column {
        let (mut words, mut seen) = (IndexSet::<Word, FxBuildHasher>::default(), FxHashMap::default());
        let mut entries = Vec::with_capacity(fillings.len());
        for (row, (column, filling)) in fillings.into_iter().enumerate() {
            let mut entry = self.entry(row, column).clone();
            let mut spelling = self.word(row, column).cloned();
            let is_expression = matches!(filling, Filling::Expression(_));
            (entry.content, entry.refusal) = match filling {
                _ if entry.refusal.is_some() => (Content::Word, entry.refusal),
                Filling::Kept => (entry.content, None),
                other => {
                    entry.is_ambiguous = false;
                    match other {
                        Filling::Missing(fault) => (Content::Empty, Some(fault)),
                        Filling::Refused(fault) => (Content::Word, Some(fault)),
                        Filling::Value(text) | Filling::Expression(text) if !text.is_empty() => {
                            let read = |text: &String| (self.content_of(text, is_expression), Word::new(text));
                            let (content, word) = seen.entry(text).or_insert_with_key(read).clone();
                            spelling = Some(word);
                            (content, None)
                        }
                        _ => (Content::Empty, None),
                    }
                }
            };
            let is_empty = matches!(entry.content, Content::Empty);
            entry.word = if is_empty { 0 } else { words.insert_full(spelling.unwrap_or_else(|| Word::new(""))).0 };
            entries.push(entry);
        }
        Column::new(entries, Arc::new(words), self.style(header))
    }

    fn content_of(&self, text: &str, is_expression: bool) -> Content {
        let excerpt = Excerpt::whole(format!("a cell of {}", self.span().source().name()), text);
        match text.parse() {
            Ok(number) => Content::Number(number),
            _ if is_expression => parse_expression(&excerpt)
                .map_or(Content::Word, |expr| Content::Dice(DiceEntry::new(expr, text).into())),
            _ => content(text, excerpt.span(), NumberStyle::PLAIN),
        }
    }
}
