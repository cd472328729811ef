//! Numbers as spreadsheets in any country write them.
//!
//! `1,250` is a thousand or so in one country and one and a quarter in the next. Other entries settle it where they can
//! be read only one way, as `0,5` and `12.0` can; failing that, the separator does, or else it is left unread.

use num_rational::Rational64;
use num_traits::Signed;
use smallvec::SmallVec;

use super::{fractions::Fractions, records::Field};
use crate::syntax::{decimal, is_minus};

/// How a column writes its numbers.
#[derive(Clone, Copy, Debug)]
pub struct NumberStyle {
    /// What a number that could be read both ways uses for decimals, if that is known.
    mark: Option<Mark>,
    /// Where commas separate entries, `"11,12"` is likelier a list than a number.
    allows_comma: bool,
    pub(super) fractions: Fractions,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mark {
    Point,
    Comma,
}

/// Which decimal marks some entries are certain to use.
#[derive(Clone, Copy, Default)]
struct MarksSeen {
    point: bool,
    comma: bool,
}

impl NumberStyle {
    /// As in expressions.
    pub const PLAIN: Self = Self { mark: Some(Mark::Point), allows_comma: false, fractions: Fractions::Proper };

    pub(super) fn of_columns(rows: &[Vec<Field>], width: usize, separator: u8) -> Vec<Self> {
        let (mut columns, mut table) = (vec![MarksSeen::default(); width], MarksSeen::default());
        for (column, field) in rows.iter().flat_map(|row| row.iter().enumerate()) {
            if field.text.contains([',', '.']) {
                let (point, comma) =
                    (plain(&field.text, Mark::Point).is_some(), plain(&field.text, Mark::Comma).is_some());
                // Among keys, `11,12` is a list.
                let (point, comma) = (point && !comma, comma && !point && column > 0);
                for evidence in [&mut columns[column], &mut table] {
                    *evidence = MarksSeen { point: evidence.point || point, comma: evidence.comma || comma };
                }
            }
        }
        let allows_comma = separator != b',';
        let style = |(column, own): (usize, MarksSeen)| {
            let mark = match if own.point || own.comma || !allows_comma { own } else { table } {
                MarksSeen { comma: false, point } if point || separator != b';' => Some(Mark::Point),
                MarksSeen { comma: true, point: false } if allows_comma => Some(Mark::Comma),
                _ => None,
            };
            let cells = rows.iter().filter_map(|row| Some(row.get(column)?.text.as_ref()));
            let style = Self { mark, allows_comma, ..Self::PLAIN };
            let is_large = |text: &str| style.number(text).is_some_and(|number| number.abs() > 1.into());
            Self { fractions: Fractions::of_column(cells, is_large), ..style }
        };
        columns.into_iter().enumerate().map(style).collect()
    }

    pub fn always_dividing(self) -> Self {
        Self { fractions: Fractions::All, ..self }
    }

    /// The value of `+1`, `1,000`, `12.0`, `25%`, `1/2` or `1½`.
    pub fn number(self, text: &str) -> Option<Rational64> {
        if is_digits(text) {
            return decimal(text);
        }
        if let Some(plain) = self.plain(text) {
            return decimal(&plain);
        }
        let (negative, text) = unsigned(text);
        let vulgar = [('½', "1/2"), ('⅓', "1/3"), ('⅔', "2/3"), ('¼', "1/4"), ('¾', "3/4"), ('⅛', "1/8")];
        let (whole, fraction) =
            (vulgar.iter().find_map(|&(sign, fraction)| Some((text.strip_suffix(sign)?, fraction))))
                .or_else(|| text.split_once(' '))
                .unwrap_or(("", text));
        let digits = |text: &str| text.parse::<u16>().ok().filter(|_| is_digits(text)).map(i64::from);
        let whole = if whole.is_empty() { 0 } else { digits(whole.trim_end())? };
        let (above, below) = fraction.split_once(['/', '⁄'])?;
        let value = Rational64::new(digits(above)?, digits(below).filter(|&below| below != 0)?) + whole;
        Some(if negative { -value } else { value })
    }

    /// `text` with a decimal point and no grouping if it is a number, and otherwise as it is.
    pub fn with_point(self, text: &str) -> String {
        let (sign, percent) =
            (if text.starts_with('+') { "+" } else { "" }, if text.ends_with('%') { "%" } else { "" });
        self.plain(text).map_or_else(|| text.into(), |plain| format!("{sign}{plain}{percent}"))
    }

    /// The ways to write what a number that was left unread might mean.
    pub fn readings(text: &str) -> Vec<String> {
        [Mark::Point, Mark::Comma].into_iter().filter_map(|mark| plain(text, mark)).collect()
    }

    fn plain(self, text: &str) -> Option<String> {
        match (plain(text, Mark::Point), plain(text, Mark::Comma)) {
            (Some(point), Some(comma)) if point != comma => {
                self.mark.map(|mark| if mark == Mark::Point { point } else { comma })
            }
            (None, comma) => comma.filter(|_| self.allows_comma),
            (point, _) => point,
        }
    }
}

fn unsigned(text: &str) -> (bool, &str) {
    text.strip_prefix(is_minus).map_or((false, text.strip_prefix('+').unwrap_or(text)), |rest| (true, rest))
}

pub(super) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// `text` as sign, digits and point, if it is a number that uses `mark` for decimals.
fn plain(text: &str, mark: Mark) -> Option<String> {
    let (negative, text) = unsigned(text.strip_suffix('%').map_or(text, str::trim_end));
    let (point, grouping) = if mark == Mark::Point { ('.', ',') } else { (',', '.') };
    if !text.starts_with(|c: char| c.is_ascii_digit() || c == point) {
        return None;
    }
    let (text, exponent) = text.split_at(text.find("E+").or_else(|| text.find("E-")).unwrap_or(text.len()));
    let (whole, fraction) = text.split_once(point).map_or((text, None), |(whole, fraction)| (whole, Some(fraction)));
    let groups: SmallVec<[_; 4]> = whole.split([grouping, ' ', '\u{a0}', '\u{2009}', '\u{202f}', '\'', '’']).collect();
    let well_grouped = match groups[..] {
        [] => false,
        [only] => is_digits(only) || only.is_empty(),
        [first, ref others @ ..] => {
            let starts_well = is_digits(first) && first.len() <= 3 && !first.starts_with('0');
            starts_well && others.iter().all(|group| is_digits(group) && group.len() == 3)
        }
    };
    (well_grouped && fraction.is_none_or(is_digits)).then(|| {
        let (sign, point) = (if negative { "-" } else { "" }, if fraction.is_some() { "." } else { "" });
        format!("{sign}{}{point}{}{exponent}", groups.concat(), fraction.unwrap_or_default())
    })
}
