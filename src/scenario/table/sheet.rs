//! Finding the table among a sheet's titles, margins and footnotes.

use super::{
    numbers::NumberStyle,
    records::{self, Field, Record, check_size, commonest},
};
use crate::{
    diagnostic::{Diagnostic, Excerpt, Result},
    presentation::Printed,
};

/// A header and the rows under it. No row is empty or longer than the header.
pub(super) struct Sheet<'t> {
    pub header: Vec<Field<'t>>,
    pub rows: Vec<Vec<Field<'t>>>,
    /// How each column writes its numbers.
    pub styles: Vec<NumberStyle>,
    /// The rows that were longer, and have been cut short.
    pub broken: Vec<(usize, Diagnostic)>,
}

impl<'t> Sheet<'t> {
    pub fn read(excerpt: &'t Excerpt) -> Result<Self> {
        let (mut records, separator) = records::read(excerpt)?;
        let (usual, _) = commonest(records.iter().map(|record| record.filled().count()).filter(|&count| count > 1));
        records.drain(..title_rows(&records, usual));
        let notes = records.iter().rev().take_while(|record| is_footnote(record, usual)).count();
        let first_note = (records.len() - notes..records.len()).find(|&row| records[row].after_gap);
        records.truncate(first_note.unwrap_or(records.len()));

        let mut records = records.into_iter();
        let Some(header) = records.next() else {
            return Err(Diagnostic::syntax(excerpt.span(), "this table is empty").fix("give it a header and some rows"));
        };
        let texts = |record: &Record<'t>| record.fields.iter().map(|field| field.text.clone()).collect::<Vec<_>>();
        let (header_texts, first) = (texts(&header), &header.fields[0].text);
        let mut rows: Vec<_> =
            records.filter(|row| row.fields[0].text != *first || texts(row) != header_texts).collect();
        if ends_with_total(&rows) {
            rows.pop();
        }
        if rows.is_empty() {
            let fault = Diagnostic::syntax(&excerpt.span_of(header.bytes()), "this table has a header but no rows");
            return Err(fault.fix("put the names of the columns on the first line, and each row on a line below"));
        }
        let mut broken = Vec::new();
        for (row, long) in rows.iter_mut().enumerate().filter(|(_, row)| row.fields.len() > header.width) {
            let cause = format!("this row has {} cells, but the header has {}", long.fields.len(), header.width);
            let fault = Diagnostic::syntax(&excerpt.span_of(long.bytes()), cause)
                .labelled(&excerpt.span_of(header.bytes()), "the header")
                .fix("name every column, and put quotes around a cell that has a comma in it, as in `\"1,000\"`");
            broken.push((row, fault));
            long.fields.truncate(header.width);
        }
        let sheet = Self { broken, ..Self::without_empty_columns(header, rows, separator) };
        check_size(excerpt, sheet.header.len().saturating_mul(sheet.rows.len()))?;
        Ok(sheet)
    }

    fn without_empty_columns(mut header: Record<'t>, rows: Vec<Record<'t>>, separator: u8) -> Self {
        let mut used = vec![false; header.width];
        rows.iter().chain([&header]).flat_map(Record::filled).for_each(|(column, _)| used[column] = true);
        header.fields.resize(header.width, blank_after(&header.fields));
        let trimmed = |record: Record<'t>| -> Vec<_> {
            record.fields.into_iter().zip(&used).filter_map(|(field, &used)| used.then_some(field)).collect()
        };
        let (header, rows): (_, Vec<_>) = (trimmed(header), rows.into_iter().map(trimmed).collect());
        let styles = NumberStyle::of_columns(&rows, header.len(), separator);
        Self { header, rows, styles, broken: Vec::new() }
    }
}

/// How many rows stand above the header of a table whose rows mostly have `usual` filled entries.
fn title_rows(records: &[Record], usual: usize) -> usize {
    let is_short = |record: &&Record| record.fields.len() < usual;
    let is_thin = |record: &&Record| {
        let is_header_with_empty_corner = usual == 2 && record.fields.len() == 2;
        record.filled().count() * 2 <= usual && !is_header_with_empty_corner
    };
    // A block of short rows, such as an author and a date, is set off by an empty row.
    let short = records.iter().take_while(is_short).count();
    let block = if records.get(short).is_some_and(|next| next.after_gap) { short } else { 0 };
    let titles = block + records[block..].iter().take_while(is_thin).count();
    // In a list of single entries, a few wider rows have stray separators, and none of them is a header.
    let wide = records[titles..].iter().filter(|record| record.filled().count() > 1).count();
    let is_list = titles > 0 && wide * 3 <= (records.len() - titles) * 2;
    if wide < 2 || is_list && usual == 2 { 0 } else { titles }
}

fn is_footnote(record: &Record, usual: usize) -> bool {
    let mut filled = record.filled().map(|(_, field)| &*field.text);
    let is_prose = |text: &str| text.contains([':', '*', '©']) || text.split_whitespace().count() > 3;
    usual > 1 && filled.next().is_some_and(is_prose) && filled.next().is_none()
}

/// Whether the last row adds up rows that have numbers for keys. Among words, `Total` may be a key like any other.
fn ends_with_total(rows: &[Record]) -> bool {
    let mut keys = rows.iter().rev().filter_map(|row| row.filled().next()).map(|(_, field)| &field.text);
    rows.len() > 1 && keys.next().is_some_and(|key| is_total(key)) && keys.all(|key| !key.contains(char::is_alphabetic))
}

pub fn is_total(key: &str) -> bool {
    ["total", "totals", "sum", "grand total"].contains(&key.trim_end_matches(':').to_lowercase().as_str())
}

/// An empty entry at the end of a row.
pub(super) fn blank_after(row: &[Field]) -> Field<'static> {
    let end = row.last().map_or(0, |field| field.bytes.end);
    Field { text: "".into(), bytes: end..end }
}

/// Reads a published table, whose figures keep the digits that they were printed with.
pub fn read_printed(excerpt: &Excerpt) -> Result<Printed> {
    let Sheet { header, rows, styles, broken } = Sheet::read(excerpt)?;
    broken.into_iter().next().map_or(Ok(()), |(_, fault)| Err(fault))?;
    let mut printed = vec![header.iter().map(|field| field.text.to_string()).collect()];
    for mut row in rows {
        row.resize(header.len(), blank_after(&row));
        printed.push(row.iter().zip(&styles).map(|(field, style)| style.with_point(&field.text)).collect());
    }
    Ok(Printed { rows: printed, last_label: excerpt.span_of(header[header.len() - 1].bytes.clone()) })
}
