//! Measuring and wrapping text, in the font that is built in.

use std::sync::LazyLock;

use skrifa::{
    FontRef,
    charmap::Charmap,
    raw::{
        TableProvider,
        tables::{
            hmtx::Hmtx,
            kern::{Subtable0, SubtableKind},
        },
    },
};
use unicode_width::UnicodeWidthChar;

use crate::report::escape;

/// The regular and the bold face.
#[cfg(any(feature = "png", not(feature = "browser")))]
pub const FACES: [fn() -> &'static [u8]; 2] = [dejavu::sans_condensed::regular, dejavu::sans_condensed::bold];
#[cfg(all(feature = "browser", not(feature = "png")))]
const FACES: [fn() -> &'static [u8]; 2] =
    [|| include_bytes!(concat!(env!("OUT_DIR"), "/regular")), || include_bytes!(concat!(env!("OUT_DIR"), "/bold"))];
pub const FAMILY: &str = "DejaVu Sans Condensed";

/// The font's units in an em.
const EM_UNITS: f64 = 2048.0;
/// No label or caption has room for more characters than this.
const LONGEST: usize = 1000;

/// For each face: its glyphs, their widths, and the kerning of their pairs.
static METRICS: LazyLock<[(Charmap, Hmtx, Subtable0); 2]> = LazyLock::new(|| {
    let read = |face| {
        let font = FontRef::new(face).ok()?;
        let SubtableKind::Format0(pairs) = font.kern().ok()?.subtables().next()?.ok()?.kind().ok()? else {
            return None;
        };
        Some((Charmap::new(&font), font.hmtx().ok()?, pairs))
    };
    FACES.map(|face| read(face()).expect("the built-in font is sound"))
});

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Font {
    pub size: f64,
    pub is_bold: bool,
}

impl Font {
    pub const TITLE: Self = Self::bold(20.0);
    pub const NARROW_TITLE: Self = Self::bold(18.5);
    pub const SUBTITLE: Self = Self::regular(14.5);
    pub const HEADING: Self = Self::bold(13.0);
    pub const LABEL: Self = Self::regular(13.0);
    /// Nothing is smaller.
    pub const SMALL: Self = Self::regular(12.0);

    const fn regular(size: f64) -> Self {
        Self { size, is_bold: false }
    }

    const fn bold(size: f64) -> Self {
        Self { size, is_bold: true }
    }

    pub fn bold_if(self, is_bold: bool) -> Self {
        Self { is_bold, ..self }
    }

    /// The width of the widest of some lines.
    pub fn widest<'a>(self, lines: impl IntoIterator<Item = &'a String>) -> f64 {
        lines.into_iter().map(|line| self.width(line)).fold(0.0, f64::max)
    }

    /// The height of some lines.
    pub fn height(self, lines: &[String]) -> f64 {
        lines.len() as f64 * self.leading()
    }

    /// The distance from one line to the next.
    pub fn leading(self) -> f64 {
        (self.size * 1.22).round()
    }

    /// The width of `text`, with room to spare where the fonts that a browser may use instead are wider.
    pub fn width(self, text: &str) -> f64 {
        let (glyphs, widths, pairs) = &METRICS[usize::from(self.is_bold)];
        let (mut units, mut previous) = (0, None);
        for glyph in text.chars().map(|c| glyphs.map(c).unwrap_or_default()) {
            let kerning = previous.replace(glyph).and_then(|previous| pairs.kerning(previous, glyph));
            units += i32::from(widths.advance(glyph).unwrap_or(0)) + kerning.unwrap_or(0);
        }
        let allowance = |c: char| match c {
            _ if c.width() == Some(2) => 0.6,
            _ if c.is_uppercase() || c == '%' => 0.09,
            'J' | 'c' | 's' => 0.03,
            _ => 0.0,
        };
        (f64::from(units) / EM_UNITS + text.chars().map(allowance).sum::<f64>()) * self.size
    }

    /// `text` in lines no wider than `width`, or `None` if that would split a word.
    pub fn wrap_whole(self, text: &str, width: f64) -> Option<Vec<String>> {
        Some(self.fill(text, width)).filter(|lines| lines.iter().all(|line| self.width(line) <= width))
    }

    /// The same as [`Self::wrap`], but with no word left alone on the last line if the others can spare one.
    pub fn wrap_evenly(self, text: &str, width: f64, most: usize) -> Vec<String> {
        let lines = self.wrap(text, width, most);
        let is_ragged = |lines: &[String]| matches!(lines, [_, .., last] if self.width(last) < 0.25 * width);
        let narrower = [0.94, 0.88, 0.8, 0.7].into_iter().filter(|_| is_ragged(&lines));
        let mut others = narrower.filter_map(|share| self.wrap_whole(text, share * width));
        others.find(|other| other.len() == lines.len() && !is_ragged(other)).unwrap_or(lines)
    }

    /// `text` in at most `most` lines no wider than `width`, shortened where it must be.
    pub fn wrap(self, text: &str, width: f64, most: usize) -> Vec<String> {
        let mut lines = Vec::new();
        for line in self.fill(text, width) {
            let mut rest = &line[..];
            while self.width(rest) > width && rest.chars().nth(1).is_some() && lines.len() + 1 < most {
                let ends: Vec<_> = rest.char_indices().map(|(end, _)| end).skip(1).collect();
                let end = ends[ends.partition_point(|&end| self.width(&rest[..end]) <= width).saturating_sub(1)];
                lines.push(rest[..end].to_owned());
                rest = &rest[end..];
            }
            lines.push(rest.to_owned());
        }
        if !lines.is_empty() {
            let rest = lines.split_off((most - 1).min(lines.len() - 1)).join(" ");
            lines.push(self.shorten(&rest, width));
        }
        lines
    }

    /// `text` without its middle, since labels that start alike often end differently.
    fn shorten(self, text: &str, width: f64) -> String {
        if self.width(text) <= width {
            return text.into();
        }
        let chars: Vec<_> = text.chars().collect();
        let keeping = |count: usize| {
            let (mut end, mut start) = (count - count / 3, chars.len() - count / 3);
            // Whole words are kept, where there are any.
            end = chars[..=end].iter().rposition(|&c| c == ' ').unwrap_or(end);
            start += chars[start - 1..].iter().position(|&c| c == ' ').unwrap_or(0);
            format!("{}…{}", String::from_iter(&chars[..end]).trim_end(), String::from_iter(&chars[start..]))
        };
        let counts: Vec<_> = (0..chars.len()).collect();
        keeping(counts.partition_point(|&count| self.width(&keeping(count)) <= width).saturating_sub(1))
    }

    /// Breaks lines at spaces, and after the marks that join words.
    fn fill(self, text: &str, width: f64) -> Vec<String> {
        let text: String = text.chars().take(LONGEST).collect();
        let mut lines: Vec<String> = Vec::new();
        for paragraph in text.lines().map(escape::plain).filter(|paragraph| !paragraph.trim().is_empty()) {
            let mut line = String::new();
            for piece in pieces(paragraph.trim()) {
                if !line.is_empty() && self.width(format!("{line}{piece}").trim_end()) > width {
                    lines.push(std::mem::take(&mut line).trim_end().into());
                }
                line += if line.is_empty() { piece.trim_start() } else { piece };
            }
            lines.push(line);
        }
        lines
    }
}

/// The runs of text that stay on one line. `MyD&D` and `-1` are one, but `Leather&Shield` is two.
fn pieces(text: &str) -> Vec<&str> {
    let is_long_word = |chars: &mut dyn Iterator<Item = char>| chars.take(3).filter(|c| c.is_alphabetic()).count() == 3;
    let mut pieces = Vec::new();
    let mut start = 0;
    for (place, c) in text.char_indices() {
        let end = place + c.len_utf8();
        let joins = "/&-+_".contains(c)
            && is_long_word(&mut text[..place].chars().rev())
            && is_long_word(&mut text[end..].chars());
        if c == ' ' || joins || end == text.len() {
            pieces.push(&text[start..end]);
            start = end;
        }
    }
    pieces
}

/// `label` with a true minus sign before each negative number, as the figures beside it have.
pub fn with_minus_signs(label: &str) -> String {
    let is_sign = |place: usize| {
        label[place + 1..].starts_with(|c: char| c.is_ascii_digit())
            && label[..place].chars().next_back().is_none_or(|before| " (".contains(before))
    };
    label.char_indices().map(|(place, c)| if c == '-' && is_sign(place) { '−' } else { c }).collect()
}

/// Whether `label` is in plain small letters, as a name from a table is, and no roll or formula.
pub fn is_plain_word(label: &str) -> bool {
    label.chars().nth(1).is_some() && label.chars().all(|c| c.is_lowercase() || " ,'’-".contains(c))
}

/// `text` with a capital.
pub fn raised(text: &str) -> String {
    text.chars().take(1).flat_map(char::to_uppercase).chain(text.chars().skip(1)).collect()
}
