//! Why an entry is not what a look-up needed: the usual causes, named.

use super::{
    Content, Table,
    entry::has_die,
    fractions::Fractions,
    numbers::NumberStyle,
    shapes::{Shape, is_range},
    slashes,
};
use crate::{
    diagnostic::{Diagnostic, Excerpt, Span},
    syntax::{dice_for_range, is_minus, parse_expression},
};

const DATE_FIX: &str = "format the column as text, type the ranges again and save";

impl Table {
    /// Adds to `fault` the likely reason why an entry that was needed as a number is a word.
    pub fn explain_word(&self, fault: Diagnostic, row: usize, column: usize) -> Diagnostic {
        let entry = self.entry(row, column);
        if !matches!(entry.content, Content::Word) {
            return fault;
        }
        let text = self.words(column)[entry.word].as_str();
        let line = |keys: &str| {
            format!("write `{} = {{ {keys} }}` under [columns]", column_key(self.headers()[column].as_str()))
        };
        let printed = Shape::of(text, self.style(column)).filter(|_| !is_date(text));
        let taking = |figure: &str, end: &str| {
            let ranges = if is_range(figure) { ", ranges = \"dice\"" } else { "" };
            format!("to read it as `{figure}`, {}", line(&format!("take = \"{end}\"{ranges}")))
        };
        let fault = match &printed {
            Some(Shape::Range) => fault.fix(format!("to roll the column's ranges, {}", line("ranges = \"dice\""))),
            Some(Shape::Unit(unit)) => fault
                .fix(format!("to count in `{unit}`, {}", line(&format!("units = {{ {} = 1 }}", column_key(unit)))))
                .fix(format!("to pass over any such word, {}", line(r#"forms = { "{dice} {words}" = "{dice}" }"#))),
            Some(Shape::Remark(figure)) => fault.fix(taking(figure, "first")),
            Some(Shape::Two(first, last)) if first == last => fault.fix(taking(first, "first")),
            Some(Shape::Two(first, last)) => fault.fix(taking(first, "first")).fix(taking(last, "last")),
            Some(Shape::Dash) => fault.fix(format!("to say what a dash stands for, {}", line("empty = 0"))),
            Some(Shape::HitDice) => fault.fix(format!(
                "if these are hit dice, have `from` read the row under rules such as `odnd`, with `{} = \"hit dice\"` under [columns]",
                column_key(self.headers()[column].as_str())
            )),
            None => fault,
        };
        let divide =
            Fractions::needed_for(text).map(|_| format!("if the column holds fractions, {}", line("fractions = true")));
        let fault = divide.into_iter().fold(fault, Diagnostic::fix);
        if let Some(dice) = dice_for_range(text) {
            return fault.fix(format!("to roll {text}, write {dice} in the cell"));
        }
        if is_date(text) {
            return self.explain_date(fault, text);
        }
        if let Some(explained) = slashes::explain(&fault, text, self.style(column)) {
            return explained;
        }
        match &NumberStyle::readings(text)[..] {
            [only] if text.contains(',') => {
                fault.fix(format!("where commas separate the cells, decimals take a point: write `{only}`"))
            }
            [one, other] if one != other => fault
                .note(format!("`{text}` is ambiguous: nothing in the table shows which mark is its decimal mark"))
                .fix(format!("write `{}` or `{}`", unambiguous(one), unambiguous(other))),
            _ if has_die(text) && printed.is_none() => match parse_expression(&Excerpt::whole("", text)) {
                Ok(_) => fault.note("dice in a table cannot use names"),
                Err(why) => why.fixes().iter().fold(fault.note(why.cause()), Diagnostic::fix),
            },
            _ => fault,
        }
    }

    /// Adds to `fault` that `text` was not always a date, if it is one.
    pub(in crate::scenario) fn explain_date(&self, fault: Diagnostic, text: &str) -> Diagnostic {
        match is_date(text) {
            true => fault.note(format!("a spreadsheet seems to have turned it into the date `{text}`")).fix(DATE_FIX),
            false => fault,
        }
    }

    /// Adds to `fault` the likely reason why no row has a number in `column`.
    pub fn explain_missing_row(&self, fault: Diagnostic, column: usize) -> Diagnostic {
        let holds_numbers = |&other: &usize| self.keys(other).worded() == 0 && !self.keys(other).breaks().is_empty();
        match (self.odd_key(column), (0..self.headers().len()).find(holds_numbers)) {
            (None, Some(other)) if self.keys(column).breaks().is_empty() => {
                let name = self.headers()[other].without_punctuation();
                fault.fix(format!("the column that was searched holds words; to search another, write `[{name}: key]`"))
            }
            (odd_key, _) => explain_missing(fault, odd_key),
        }
    }

    /// The same for a column picked by value.
    pub fn explain_missing_column(&self, fault: Diagnostic) -> Diagnostic {
        let date = self.headers().iter().enumerate().find(|(_, header)| is_date(header.as_str()));
        explain_missing(fault, date.map(|(column, header)| (header.as_str(), self.header_span(column))))
    }

    /// A key that a spreadsheet turned into a date, in a column that otherwise holds numbers.
    pub(crate) fn date_fault(&self, column: usize) -> Option<Diagnostic> {
        let (_, span) = self.odd_key(column).filter(|(text, _)| is_date(text))?;
        Some(
            Diagnostic::meaning(span, "a spreadsheet seems to have turned a range such as 3-5 into this date")
                .fix(DATE_FIX),
        )
    }

    /// A date, or else a word or fraction, among keys that are mostly numbers and ranges.
    fn odd_key(&self, column: usize) -> Option<(&str, &Span)> {
        let (keys, words) = (self.keys(column), self.words(column));
        let find = |odd: &dyn Fn(usize, &str) -> bool| (0..words.len()).find(|&text| odd(text, words[text].as_str()));
        let is_mostly_numbers = keys.worded() * 2 <= self.row_count();
        let text = find(&|_, text| is_date(text))
            .or_else(|| find(&|text, _| is_mostly_numbers && keys.is_word(text)))
            .or_else(|| {
                find(&|text, written| !keys.is_word(text) && (written.contains('/') || is_serial_date(written)))
            })?;
        Some((words[text].as_str(), &self.entry(keys.holders(text)[0], column).span))
    }
}

/// A heading as a key of TOML.
pub fn column_key(heading: &str) -> String {
    let is_bare = !heading.is_empty() && heading.chars().all(|c| c.is_ascii_alphanumeric() || c == '_' || c == '-');
    if is_bare { heading.into() } else { format!("{heading:?}") }
}

fn explain_missing(fault: Diagnostic, odd_key: Option<(&str, &Span)>) -> Diagnostic {
    match odd_key {
        None => fault,
        Some((text, span)) if is_date(text) || is_serial_date(text) || text.contains('/') => {
            fault.labelled(span, "a spreadsheet may have turned a range such as 3-5 into this date").fix(DATE_FIX)
        }
        Some((_, span)) => fault
            .labelled(span, "this key is a word, so no key in its column is read as a range")
            .fix("write keys like `7`, `3-5`, `9+` and `<=5`"),
    }
}

/// A spelling of `number` that cannot be taken for a grouped one.
fn unambiguous(number: &str) -> String {
    match number.trim_end_matches('0').trim_end_matches('.') {
        _ if !number.contains('.') => number.into(),
        short if short == number => format!("{number}0"),
        short => short.into(),
    }
}

/// Whether `text` is like `3-May`, `Mar-05`, `05. Mrz`, `3/5/2024` or `2024-03-05 00:00`.
fn is_date(text: &str) -> bool {
    const MONTHS: &str = "jan feb mar apr may jun jul aug sep sept oct nov dec \
        mär mrz mai okt dez janv févr mars avr juin juil août déc ene abr ago dic gen mag giu lug set ott mei mrt";
    let parts = text.split(|c: char| is_minus(c) || "/. ,:".contains(c)).filter(|part| !part.is_empty());
    let parts: Vec<_> = parts.take(3).collect();
    let is_up_to = |part: &str, most: u32| part.parse().is_ok_and(|number: u32| number <= most);
    let is_month = |part: &str| MONTHS.split(' ').any(|month| month == part.to_lowercase());
    let is_year = |part: &str| part.len() == 4 && is_up_to(part, 2100) && !is_up_to(part, 1899);
    match parts[..] {
        [a, b, ..] if is_month(a) && is_up_to(b, 2100) || is_month(b) && is_up_to(a, 31) => true,
        [a, b, c] if is_year(a) => is_up_to(b, 12) && is_up_to(c.split('T').next().unwrap_or(c), 31),
        [a, b, c] => {
            is_up_to(a, 31) && is_up_to(b, 31) && (is_year(c) || c.len() == 2 && is_up_to(c, 99) && !text.contains(','))
        }
        _ => false,
    }
}

/// Whether `text` is a recent date as a spreadsheet's count of days.
fn is_serial_date(text: &str) -> bool {
    text.parse().is_ok_and(|days: u32| (36_526..55_000).contains(&days) && !days.is_multiple_of(500))
}
