//! Delimited text to rows of entries, whichever separator it was saved with.

use std::{borrow::Cow, collections::BTreeMap, ops::Range};

use csv_core::ReadFieldResult;

use crate::{
    diagnostic::{Diagnostic, Excerpt, Result},
    limits,
    syntax::is_blank,
};

/// One entry's text, trimmed and out of its quotes.
#[derive(Clone, Debug)]
pub(super) struct Field<'t> {
    pub text: Cow<'t, str>,
    /// Where it was written.
    pub bytes: Range<usize>,
}

/// A row with at least one filled entry. Empty entries at its end are left out.
#[derive(Debug)]
pub(super) struct Record<'t> {
    pub fields: Vec<Field<'t>>,
    /// How many entries were written, empty ones included.
    pub width: usize,
    /// Whether an empty row came directly before it.
    pub after_gap: bool,
    /// An entry whose opening quote is never closed.
    unclosed: Option<usize>,
}

impl<'t> Record<'t> {
    pub fn filled(&self) -> impl Iterator<Item = (usize, &Field<'t>)> {
        self.fields.iter().enumerate().filter(|(_, field)| !field.text.is_empty())
    }

    /// Whether it is the line of dashes under the header of a Markdown table.
    fn is_rule(&self) -> bool {
        self.filled()
            .all(|(_, field)| field.text.len() > 2 && field.text.trim_matches(':').bytes().all(|byte| byte == b'-'))
    }

    pub fn bytes(&self) -> Range<usize> {
        self.fields[0].bytes.start..self.fields[self.fields.len() - 1].bytes.end
    }
}

/// The filled rows of a table, and the separator between its entries.
pub(super) fn read(excerpt: &Excerpt) -> Result<(Vec<Record<'_>>, u8)> {
    let text = excerpt.text();
    let (separator, start) = declared_separator(text).unwrap_or_else(|| (likeliest_separator(text), 0));
    let (mut records, mut entries) = (Vec::new(), 0);
    for record in Records::new(text, start, separator).filter(|record| !record.is_rule()) {
        if let Some(quote) = record.unclosed {
            let fault = Diagnostic::syntax(&excerpt.span_of(quote..quote + 1), "this cell's quote is never closed");
            return Err(fault.fix("add the closing `\"`, or remove this one"));
        }
        entries += record.fields.len();
        check_size(excerpt, entries)?;
        records.push(record);
    }
    Ok((records, separator))
}

/// The separator that a first line such as `sep=;` names, and where that line ends.
fn declared_separator(text: &str) -> Option<(u8, usize)> {
    let start = text.len() - text.trim_start().len();
    let line = text[start..].lines().next()?;
    let (label, rest) = line.trim_start_matches('"').split_once('=')?;
    let separator = rest.bytes().next().filter(|&byte| byte == b'\t' || byte.is_ascii_punctuation())?;
    label.eq_ignore_ascii_case("sep").then_some((separator, start + line.len()))
}

/// The separator that cuts most of the first rows into one number of entries. A bar or a comma loses a tie, since
/// each is also found within entries.
fn likeliest_separator(text: &str) -> u8 {
    const SAMPLE: usize = 100;
    let rows_alike = |&separator: &u8| {
        // Tabs that only line up the entries of a comma-separated table leave a comma at the end of each.
        let is_cut = |record: &Record| record.filled().count() > 1 && !record.fields[0].text.ends_with([',', ';']);
        let widths = Records::new(text, 0, separator).take(SAMPLE).filter(is_cut).map(|record| record.width);
        commonest(widths).1
    };
    let best = [b'|', b',', b';', b'\t'].into_iter().max_by_key(rows_alike);
    best.filter(|separator| rows_alike(separator) > 0).unwrap_or(b',')
}

/// The commonest number, the largest if there is a tie, and how often it occurs.
pub(super) fn commonest(numbers: impl Iterator<Item = usize>) -> (usize, usize) {
    let mut counts = BTreeMap::new();
    numbers.for_each(|number| *counts.entry(number).or_insert(0) += 1);
    counts.into_iter().max_by_key(|&(_, count)| count).unwrap_or_default()
}

/// Drives the CSV reader one entry at a time, which gives each entry's place and allows spaces before a quote.
struct Records<'a> {
    text: &'a str,
    at: usize,
    separator: u8,
    reader: csv_core::Reader,
    /// The latest entry, out of its quotes.
    contents: Vec<u8>,
    /// How many entries the latest row had.
    width: usize,
}

impl<'a> Records<'a> {
    fn new(text: &'a str, at: usize, separator: u8) -> Self {
        let reader = csv_core::ReaderBuilder::new().delimiter(separator).build();
        Self { text, at, separator, reader, contents: Vec::new(), width: 0 }
    }

    fn skip_padding(&mut self) {
        let is_padding = |c| is_blank(c) && c != '\n' && c != '\r' && c != char::from(self.separator);
        self.at = self.text.len() - self.text[self.at..].trim_start_matches(is_padding).len();
    }

    /// Passes over blank lines, remarks and Markdown fences, and says whether there were any.
    fn skip_lines(&mut self) -> bool {
        let mut skipped = false;
        loop {
            self.skip_padding();
            let rest = &self.text[self.at..];
            // A lone `#` is a common header for the column of rolls.
            let is_remark = rest.strip_prefix("# ").is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
            if !is_remark && !rest.starts_with("```") && !rest.starts_with(['\n', '\r']) {
                return skipped;
            }
            self.at += rest.find(['\n', '\r']).map_or(rest.len(), |end| end + 1);
            skipped = true;
        }
    }

    /// The next entry, and whether it ends its row.
    fn field(&mut self) -> (Field<'a>, bool) {
        self.skip_padding();
        let (start, mut buffer) = (self.at, [0; 64]);
        self.contents.clear();
        let ends_record = loop {
            let (result, read, written) = self.reader.read_field(&self.text.as_bytes()[self.at..], &mut buffer);
            self.at += read;
            self.contents.extend_from_slice(&buffer[..written]);
            match result {
                ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => {}
                ReadFieldResult::Field { record_end } => break record_end,
                ReadFieldResult::End => break true,
            }
        };
        let written = &self.text[start..self.at];
        let written = written.strip_suffix(char::from(self.separator)).filter(|_| !ends_record).unwrap_or(written);
        let text = match written.get(..self.contents.len()).filter(|bare| bare.as_bytes() == self.contents) {
            Some(bare) => Cow::Borrowed(unguarded(bare.trim_matches(is_blank))),
            None => Cow::Owned(unguarded(String::from_utf8_lossy(&self.contents).trim_matches(is_blank)).into()),
        };
        (Field { text, bytes: start..start + written.trim_end_matches(is_blank).len() }, ends_record)
    }
}

impl<'a> Iterator for Records<'a> {
    type Item = Record<'a>;

    fn next(&mut self) -> Option<Record<'a>> {
        let mut after_gap = false;
        loop {
            after_gap |= self.skip_lines();
            if self.at == self.text.len() {
                return None;
            }
            let (mut fields, mut unclosed, mut ended) = (Vec::with_capacity(self.width), None, false);
            while !ended {
                let field;
                (field, ended) = self.field();
                let written = &self.text[field.bytes.clone()];
                if written.starts_with('"') && written.matches('"').count() % 2 == 1 {
                    unclosed.get_or_insert(field.bytes.start);
                }
                fields.push(field);
            }
            let width = fields.len();
            self.width = width;
            if let Some(last) = fields.iter().rposition(|field| !field.text.is_empty()) {
                fields.truncate(last + 1);
                return Some(Record { fields, width, after_gap, unclosed });
            }
            after_gap = true;
        }
    }
}

/// `text` without the `'` or `="..."` that keeps a spreadsheet from taking it for a date or a formula.
fn unguarded(text: &str) -> &str {
    let formula = text.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"'));
    let is_guarded = |rest: &&str| rest.starts_with(|c: char| c.is_ascii_digit() || "=+-@".contains(c));
    formula.or_else(|| text.strip_prefix('\'').filter(is_guarded)).unwrap_or(text)
}

pub(super) fn check_size(excerpt: &Excerpt, entries: usize) -> Result<()> {
    if entries <= limits::TABLE_CELLS {
        return Ok(());
    }
    let cause = format!("this table's rows times its columns are past the limit of {} cells", limits::TABLE_CELLS);
    let fix = "leave out the rows or columns that are not needed";
    Err(Diagnostic::limit(&excerpt.span_of(0..0), cause).fix(fix))
}
