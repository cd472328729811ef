//! CSV files that a spreadsheet opens as they were meant.

use std::borrow::Cow;

use super::escape;
use crate::syntax::is_blank;

/// A CSV file in the making. A label that a spreadsheet would run or alter gets a guard in front of it.
pub struct Csv {
    writer: csv::Writer<Vec<u8>>,
    guard: char,
}

impl Csv {
    /// Its guard is an apostrophe, which programs can see and take off.
    pub fn for_programs<T: AsRef<str>>(header: impl IntoIterator<Item = T>) -> Self {
        Self::new('\'', header)
    }

    /// Its guard is a zero-width space, since spreadsheets show an apostrophe that comes from a file.
    pub fn for_people<T: AsRef<str>>(header: impl IntoIterator<Item = T>) -> Self {
        Self::new('\u{200b}', header)
    }

    fn new<T: AsRef<str>>(guard: char, header: impl IntoIterator<Item = T>) -> Self {
        let mut csv = Self { writer: csv::Writer::from_writer(Vec::new()), guard };
        csv.row(header, None::<&str>);
        csv
    }

    /// Adds a row as long as the header: `labels`, which may be any text, and then `figures`, which oddsmith wrote.
    pub fn row<T: AsRef<str>, U: AsRef<str>>(
        &mut self,
        labels: impl IntoIterator<Item = T>,
        figures: impl IntoIterator<Item = U>,
    ) {
        let mut write = |field: &str| self.writer.write_field(field).expect("memory can be written to");
        labels.into_iter().for_each(|label| write(&guarded(self.guard, &escape::plain(label.as_ref()))));
        figures.into_iter().for_each(|figure| write(figure.as_ref()));
        self.writer.write_record(None::<&[u8]>).expect("rows are of one length");
    }

    /// Text to go among a row's figures, such as `1/6`, which a spreadsheet would take for a date.
    pub fn text(&self, text: &str) -> String {
        guarded(self.guard, text).into_owned()
    }

    /// The finished file. Spreadsheets read it as UTF-8 only after a byte order mark, which ASCII can do without.
    pub fn into_bytes(self) -> Vec<u8> {
        let bytes = self.writer.into_inner().expect("memory can be written to");
        if bytes.is_ascii() { bytes } else { ["\u{feff}".as_bytes(), &bytes].concat() }
    }
}

fn guarded(guard: char, text: &str) -> Cow<'_, str> {
    if needs_guard(text) { format!("{guard}{text}").into() } else { text.into() }
}

/// A label of a file [for programs](Csv::for_programs), without its guard.
pub fn unguarded(field: &str) -> String {
    let field = escape::plain(field);
    field.strip_prefix('\'').filter(|label| needs_guard(label)).unwrap_or(&field).to_owned()
}

/// Whether a spreadsheet would take a label for a formula, a date or a time, or would drop its `+` or leading zero.
fn needs_guard(label: &str) -> bool {
    let label = label.trim_matches(is_blank);
    if label.parse::<f64>().is_ok_and(f64::is_finite) {
        return matches!(label.as_bytes(), [b'+', ..] | [b'0', b'0'..=b'9', ..]);
    }
    label.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) || is_like_a_date(label)
}

/// Such as `1/2`, `4-6`, `1:30` or `May 3`.
fn is_like_a_date(label: &str) -> bool {
    const WORDS: &str = "january february march april may june july august september october november december";
    let is_number = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    let is_word = |part: &str| {
        let part = part.to_ascii_lowercase();
        part == "am" || part == "pm" || (part.len() >= 3 && WORDS.split(' ').any(|month| month.starts_with(&part)))
    };
    label.contains(|c: char| c.is_ascii_digit())
        && label.split(['/', '-', ':', ' ']).all(|part| is_number(part) || is_word(part))
}
