//! A table of rules, ready for look-ups.

use std::sync::{Arc, OnceLock};

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{
    entry::{Content, Entry, content},
    keys::{Key, KeyIndex},
    numbers::NumberStyle,
    records::Field,
    sheet::{self, Sheet},
    slashes,
};
use crate::{
    diagnostic::{Excerpt, Result, Span},
    syntax::{Word, Words},
};

/// Rows of entries under a header.
#[derive(Debug)]
pub struct Table {
    span: Span,
    headers: Vec<Word>,
    header_spans: Vec<Span>,
    header_keys: KeyIndex,
    /// The columns under each header without its punctuation.
    loose_headers: FxHashMap<String, Vec<usize>>,
    columns: Vec<Column>,
}

#[derive(Debug)]
struct Column {
    entries: Vec<Entry>,
    words: Words,
    /// The place of its header among the distinct headers.
    header: Option<usize>,
    style: NumberStyle,
    /// Built when a look-up first uses the column for keys.
    keys: OnceLock<KeyIndex>,
}

/// Why a key picks no single row or column.
#[derive(Clone, Copy, Debug)]
pub enum Miss {
    None,
    /// Two of those that answer.
    Several(usize, usize),
}

impl Table {
    /// Reads CSV as people type it and spreadsheets save it.
    pub fn read(excerpt: &Excerpt) -> Result<Self> {
        let Sheet { header, rows, styles } = Sheet::read(excerpt)?;
        let headers: Vec<_> = header.iter().map(|field| Word::new(&field.text)).collect();
        let (mut distinct, mut loose_headers) = (IndexSet::default(), FxHashMap::<_, Vec<_>>::default());
        let mut columns = Vec::new();
        for (column, (word, &style)) in headers.iter().zip(&styles).enumerate() {
            let header = (!word.as_str().is_empty()).then(|| distinct.insert_full(word.clone()).0);
            loose_headers.entry(word.without_punctuation()).or_default().push(column);
            columns.push(Column::read(excerpt, &rows, column, header, style));
        }
        let named = columns.iter().enumerate().filter_map(|(place, column)| Some((place, column.header?)));
        Ok(Self {
            span: excerpt.span_of(header[0].bytes.start..header[header.len() - 1].bytes.end),
            header_spans: header.into_iter().map(|field| excerpt.span_of(field.bytes)).collect(),
            header_keys: KeyIndex::new(distinct.into(), named, styles[0]),
            headers,
            loose_headers,
            columns,
        })
    }

    /// The header row.
    pub fn span(&self) -> &Span {
        &self.span
    }

    /// Each column's header, which may be empty.
    pub fn headers(&self) -> &[Word] {
        &self.headers
    }

    pub fn header_span(&self, column: usize) -> &Span {
        &self.header_spans[column]
    }

    /// At least 1.
    pub fn row_count(&self) -> usize {
        self.columns[0].entries.len()
    }

    pub fn entry(&self, row: usize, column: usize) -> &Entry {
        &self.columns[column].entries[row]
    }

    /// The distinct texts of a column's filled entries, numbers included.
    pub fn words(&self, column: usize) -> &Words {
        &self.columns[column].words
    }

    pub fn has_word(&self, word: &Word) -> bool {
        self.columns.iter().any(|column| column.words.contains(word))
    }

    /// The number that each of a column's [`Self::words`] stands for, if every one is a single whole number.
    pub fn whole_keys(&self, column: usize) -> Option<Vec<i64>> {
        (0..self.words(column).len()).map(|text| self.keys(column).only_number(text)).collect()
    }

    /// The column that says how many there are of each row, when the table is a deck.
    pub fn copies_column(&self) -> Option<usize> {
        self.column_named("copies").ok()
    }

    /// The first key that is a range of numbers, such as `2-5` or `9+`.
    pub fn range_key(&self) -> Option<&Span> {
        let is_range = |entry: &&Entry| matches!(entry.content, Content::Word) && !self.keys(0).is_word(entry.word);
        self.columns[0]
            .entries
            .iter()
            .filter(is_range)
            .find(|entry| self.keys(0).only_number(entry.word).is_none())
            .map(|entry| &entry.span)
    }

    /// The column that `.name` reads: the one so spelt, or else the one that differs only by punctuation.
    pub fn column_named(&self, name: &str) -> Result<usize, Miss> {
        self.column_spelt(&Word::new(name), &[])
    }

    /// The column that `[key]` reads, among those that are not `key_columns`.
    pub fn column_keyed(&self, key: Key, key_columns: &[usize]) -> Result<usize, Miss> {
        if let Key::Word(word) = key {
            return self.column_spelt(word, key_columns);
        }
        let headers = key_columns.iter().filter_map(|&column| self.columns.get(column)?.header);
        let among_words = self.header_keys.worded() > headers.filter(|&text| self.header_keys.is_word(text)).count();
        only(&self.header_keys.answering(key, among_words), key_columns)
    }

    fn column_spelt(&self, word: &Word, key_columns: &[usize]) -> Result<usize, Miss> {
        only(&self.header_keys.answering(Key::Word(word), true), key_columns).or_else(|miss| {
            match (miss, self.loose_headers.get(&word.without_punctuation())) {
                (Miss::None, Some(columns)) => only(&[columns], key_columns),
                _ => Err(miss),
            }
        })
    }

    /// The row that answers a key in each given column.
    ///
    /// Each key has a sorted list of rows. They take turns to skip to their first row at or after the candidate until
    /// all agree, which takes a few binary searches in a table that is sorted by its keys.
    pub fn row(&self, keys: &[(usize, Key)]) -> Result<usize, Miss> {
        let answering = |&(column, key)| self.keys(column).answering(key, self.keys(column).worded() > 0);
        let rows_of_keys: Vec<_> = keys.iter().map(answering).collect();
        let first_from = |mut candidate: usize| loop {
            let before = candidate;
            for lists in &rows_of_keys {
                let firsts = lists.iter().filter_map(|rows| rows.get(rows.partition_point(|&row| row < candidate)));
                candidate = *firsts.min()?;
            }
            if candidate == before {
                return Some(candidate);
            }
        };
        let row = first_from(0).ok_or(Miss::None)?;
        first_from(row + 1).map_or(Ok(row), |other| Err(Miss::Several(row, other)))
    }

    /// Ascending numbers that cut the number line into runs, each starting at one of them, within which
    /// all numbers match the same keys of `column`. One more run lies below the first.
    pub fn row_breaks(&self, column: usize) -> &[i64] {
        self.keys(column).breaks()
    }

    /// The same for the headers.
    pub fn column_breaks(&self) -> &[i64] {
        self.header_keys.breaks()
    }

    pub(super) fn style(&self, column: usize) -> NumberStyle {
        self.columns[column].style
    }

    pub(super) fn keys(&self, column: usize) -> &KeyIndex {
        let Column { entries, words, style, keys, .. } = &self.columns[column];
        let filled = entries.iter().enumerate().filter(|(_, entry)| !matches!(entry.content, Content::Empty));
        keys.get_or_init(|| KeyIndex::new(words.clone(), filled.map(|(row, entry)| (row, entry.word)), *style))
    }
}

impl Column {
    fn read(excerpt: &Excerpt, rows: &[Vec<Field>], column: usize, header: Option<usize>, style: NumberStyle) -> Self {
        let mut words = IndexSet::<Word, FxBuildHasher>::default();
        // Most columns repeat a few texts, and each is read only once.
        let mut seen = FxHashMap::<&str, (Content, usize, bool)>::default();
        let mut entries = Vec::with_capacity(rows.len());
        for row in rows {
            let span = excerpt
                .span_of(row.get(column).map_or_else(|| sheet::blank_after(row).bytes, |field| field.bytes.clone()));
            let (content, word, is_ambiguous) = match row.get(column).map_or("", |field| field.text.as_str()) {
                "" => (Content::Empty, 0, false),
                text => {
                    let first = || {
                        let (content, word) = (content(text, &span, style), words.insert_full(Word::new(text)).0);
                        let is_ambiguous = !matches!(content, Content::Word) && slashes::is_ambiguous(text);
                        (if is_ambiguous { Content::Word } else { content }, word, is_ambiguous)
                    };
                    seen.entry(text).or_insert_with(first).clone()
                }
            };
            entries.push(Entry { content, word, is_ambiguous, span });
        }
        Self { entries, words: Arc::new(words), header, style, keys: OnceLock::new() }
    }
}

/// The one column in `lists` that is not among `excluded`.
fn only(lists: &[&[usize]], excluded: &[usize]) -> Result<usize, Miss> {
    let mut columns = lists.iter().copied().flatten().filter(|column| !excluded.contains(column));
    let &first = columns.next().ok_or(Miss::None)?;
    columns
        .find(|&&other| other != first)
        .map_or(Ok(first), |&other| Err(Miss::Several(first.min(other), first.max(other))))
}
