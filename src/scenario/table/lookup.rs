//! A table of rules, ready for look-ups.

use std::{
    ops::RangeInclusive,
    sync::{Arc, OnceLock},
};

use indexmap::IndexSet;
use num_rational::Rational64;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::{
    entry::{Content, Entry, content},
    keys::{self, Key, KeyIndex},
    memo::Memo,
    numbers::NumberStyle,
    records::Field,
    sheet::{self, Sheet},
    slashes,
};
use crate::{
    diagnostic::{Diagnostic, Excerpt, Result, Span},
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
    row_count: usize,
    broken_rows: Vec<BrokenRow>,
    /// What look-ups have worked out.
    pub memo: Memo,
}

/// A row that has more cells than the header, and the fault that says so.
pub type BrokenRow = (usize, Arc<Diagnostic>);

#[derive(Debug)]
pub(super) struct Column {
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
        let Sheet { header, rows, styles, broken } = Sheet::read(excerpt)?;
        let broken: Vec<_> = broken.into_iter().map(|(row, fault)| (row, Arc::new(fault))).collect();
        let read = |(column, &style)| Column::read(excerpt, &rows, column, style).refusing(&broken);
        let columns = styles.iter().enumerate().map(read).collect();
        let span = excerpt.span_of(header[0].bytes.start..header[header.len() - 1].bytes.end);
        let headers = header.into_iter().map(|field| (Word::new(&field.text), excerpt.span_of(field.bytes))).collect();
        Ok(Self::new(span, headers, columns, rows.len(), broken))
    }

    pub(super) fn new(
        span: Span,
        headers: Vec<(Word, Span)>,
        mut columns: Vec<Column>,
        row_count: usize,
        broken_rows: Vec<BrokenRow>,
    ) -> Self {
        let (headers, header_spans): (Vec<_>, _) = headers.into_iter().unzip();
        let (mut distinct, mut loose_headers) = (IndexSet::default(), FxHashMap::<_, Vec<_>>::default());
        for (place, (word, column)) in headers.iter().zip(&mut columns).enumerate() {
            column.header = (!word.as_str().is_empty()).then(|| distinct.insert_full(word.clone()).0);
            loose_headers.entry(word.without_punctuation()).or_default().push(place);
        }
        let named = columns.iter().enumerate().filter_map(|(place, column)| Some((place, column.header?)));
        let style = columns.first().map_or(NumberStyle::PLAIN, |column| column.style);
        let header_keys = KeyIndex::new(distinct.into(), named, style);
        Self {
            span,
            headers,
            header_spans,
            header_keys,
            loose_headers,
            columns,
            row_count,
            broken_rows,
            memo: Memo::default(),
        }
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
        self.row_count
    }

    pub fn broken_rows(&self) -> &[BrokenRow] {
        &self.broken_rows
    }

    /// How an entry is spelt, unless it is empty.
    pub fn word(&self, row: usize, column: usize) -> Option<&Word> {
        let entry = self.entry(row, column);
        (!matches!(entry.content, Content::Empty)).then(|| &self.words(column)[entry.word])
    }

    pub fn text(&self, row: usize, column: usize) -> &str {
        self.word(row, column).map_or("", Word::as_str)
    }

    /// The rows that have the `word`th of a column's [`Self::words`].
    pub fn rows_spelt(&self, column: usize, word: usize) -> &[usize] {
        self.keys(column).holders(word)
    }

    /// The test for the numbers that a `key` such as `3-5` covers, unless it is a word.
    pub fn numbers_covered(&self, key: &str) -> Option<impl Fn(Rational64) -> bool + use<>> {
        let (runs, number) = (keys::covered(key, NumberStyle::PLAIN)?, NumberStyle::PLAIN.number(key));
        let is_within = |sought: Rational64, run: &RangeInclusive<i64>| {
            *run.start() <= sought.floor().to_integer() && sought.ceil().to_integer() <= *run.end()
        };
        Some(move |sought| number == Some(sought) || runs.iter().any(|run| is_within(sought, run)))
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
        (0..self.row_count).find(|&row| self.is_range(row, 0)).map(|row| &self.entry(row, 0).span)
    }

    /// Whether an entry is a range of numbers, when it is read as a key.
    pub fn is_range(&self, row: usize, column: usize) -> bool {
        let (entry, keys) = (self.entry(row, column), self.keys(column));
        matches!(entry.content, Content::Word) && !keys.is_word(entry.word) && keys.only_number(entry.word).is_none()
    }

    /// Every column that `.name` could read.
    pub fn columns_named(&self, name: &str) -> Vec<usize> {
        match self.column_named(name) {
            Ok(column) => vec![column],
            Err(Miss::None) => Vec::new(),
            Err(Miss::Several(one, _)) => self.loose_headers[&self.headers[one].without_punctuation()].clone(),
        }
    }

    /// The name that tells a column from an earlier one with the same header, such as `Pct 2`.
    pub fn second_name(&self, column: usize) -> Option<String> {
        let alike = &self.loose_headers[&self.headers[column].without_punctuation()];
        let earlier = alike.iter().position(|&other| other == column).filter(|&earlier| earlier > 0)?;
        Some(format!("{} {}", self.headers[column], earlier + 1))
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
            let loose = word.without_punctuation();
            match (miss, self.loose_headers.get(&loose)) {
                (Miss::None, Some(columns)) => only(&[columns], key_columns),
                (Miss::None, None) => self.repeated_column(&loose).ok_or(miss),
                _ => Err(miss),
            }
        })
    }

    /// `pct2` is the second of several columns headed `Pct`.
    fn repeated_column(&self, name: &str) -> Option<usize> {
        let header = name.trim_end_matches(|c: char| c.is_ascii_digit());
        let alike = self.loose_headers.get(header).filter(|alike| alike.len() > 1 && !header.is_empty())?;
        alike.get(name[header.len()..].parse::<usize>().ok()?.checked_sub(1)?).copied()
    }

    /// The row that answers a key in each given column.
    ///
    /// Each key has a sorted list of rows. They take turns to skip to their first row at or after the candidate until
    /// all agree, which takes a few binary searches in a table that is sorted by its keys.
    pub fn row(&self, keys: &[(usize, Key)]) -> Result<usize, Miss> {
        let answering = |&(column, key)| self.keys(column).answering(key, self.keys(column).worded() > 0);
        let rows_of_keys: SmallVec<[_; 2]> = keys.iter().map(answering).collect();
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

    pub(in crate::scenario) fn style(&self, column: usize) -> NumberStyle {
        self.columns[column].style
    }

    pub(super) fn keys(&self, column: usize) -> &KeyIndex {
        let Column { entries, words, style, keys, .. } = &self.columns[column];
        let filled = entries.iter().enumerate().filter(|(_, entry)| !matches!(entry.content, Content::Empty));
        keys.get_or_init(|| KeyIndex::new(words.clone(), filled.map(|(row, entry)| (row, entry.word)), *style))
    }
}

impl Column {
    pub fn new(entries: Vec<Entry>, words: Words, style: NumberStyle) -> Self {
        Self { entries, words, header: None, style, keys: OnceLock::new() }
    }

    /// The cells of a broken row may be under the wrong headers.
    fn refusing(mut self, broken: &[BrokenRow]) -> Self {
        for (row, fault) in broken {
            self.entries[*row].refusal = Some(fault.clone());
        }
        self
    }

    fn read(excerpt: &Excerpt, rows: &[Vec<Field>], column: usize, style: NumberStyle) -> Self {
        let mut words = IndexSet::<Word, FxBuildHasher>::default();
        // Most columns repeat a few texts, and each is read only once, in the first row that has it.
        let mut first_rows = FxHashMap::<&str, usize>::default();
        let mut entries = Vec::<Entry>::with_capacity(rows.len());
        for row in rows {
            let span = excerpt
                .span_of(row.get(column).map_or_else(|| sheet::blank_after(row).bytes, |field| field.bytes.clone()));
            let (content, word, is_ambiguous) = match row.get(column).map_or("", |field| &field.text) {
                "" => (Content::Empty, 0, false),
                text => match entries.get(*first_rows.entry(text).or_insert(entries.len())) {
                    Some(first) => (first.content.clone(), first.word, first.is_ambiguous),
                    None => {
                        let (content, word) = (content(text, &span, style), words.insert_full(Word::new(text)).0);
                        let is_ambiguous = !matches!(content, Content::Word) && slashes::is_ambiguous(text, style);
                        (if is_ambiguous { Content::Word } else { content }, word, is_ambiguous)
                    }
                },
            };
            entries.push(Entry { content, word, is_ambiguous, refusal: None, span });
        }
        Self::new(entries, Arc::new(words), style)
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
