//! Forms: the shapes that a cell may have, such as `{n}+{m}`, each with its meaning.
//!
//! Matching backtracks, but tries each piece at each place once, so it costs at most pieces × length² steps.

use rustc_hash::FxHashSet;

use super::text::{has_digit, leading_number, plain};
use crate::{
    diagnostic::{Diagnostic, Excerpt, Result},
    document::{Item, Read, ValueKind},
    syntax::{Expr, Ident, parse_name},
};

/// In the meaning of an ability, the number of the attack that it was printed with.
const ATTACK: &str = "attack";

/// One or more spellings.
#[derive(Debug)]
pub struct Pattern(Vec<Vec<Piece>>);

#[derive(Debug)]
enum Piece {
    /// Without spaces, or hyphens between letters.
    Literal(String),
    /// `{n}`: a whole number, with its sign.
    Whole(String),
    /// `{dice}`: dice, or any number.
    Figure(String),
    /// `{words}`: any text that has no digit.
    Words,
    /// `...`
    Anything,
}

/// What each named piece matched.
type Captures<'p> = Vec<(&'p str, String)>;

/// The way that a cell writes the dice or number that some text stands for.
pub(super) type ReadFigure<'r> = &'r dyn Fn(&str) -> Option<String>;

#[derive(Debug)]
pub struct Form {
    pattern: Pattern,
    /// Each attribute with the text of its value. Without an attribute, it is the value of the cell itself.
    pub values: Vec<(Option<Ident>, String)>,
}

/// What a cell comes to: values as a plain cell would hold them, each for an attribute or for the cell itself.
pub(super) type Meaning<'a> = Vec<(Option<&'a str>, String)>;

/// Which of a routine's attacks an ability was printed with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Attached {
    All,
    One(usize),
    Several,
}

impl Pattern {
    fn new(written: &Excerpt) -> Result<Self> {
        let spellings = written.text().split('|').map(|spelling| pieces(&plain(spelling)));
        spellings.collect::<Option<_>>().map(Self).ok_or_else(|| {
            Diagnostic::syntax(written.span(), "each `{` in a form needs a name and a closing `}`")
                .fix("write it like `\"poison ({n})\"`")
        })
    }

    pub fn matches(&self, text: &str, figure: ReadFigure) -> Option<Captures<'_>> {
        self.0.iter().find_map(|pieces| {
            let mut matcher = Matcher { figure, failed: FxHashSet::default(), captures: Vec::new() };
            matcher.matches(pieces, text).then_some(matcher.captures)
        })
    }
}

fn pieces(spelling: &str) -> Option<Vec<Piece>> {
    let (mut pieces, mut rest) = (Vec::new(), spelling);
    while let Some(first) = rest.chars().next() {
        if let Some(after) = rest.strip_prefix("...").or_else(|| rest.strip_prefix('…')) {
            pieces.push(Piece::Anything);
            rest = after;
        } else if let Some(opened) = rest.strip_prefix('{') {
            let name;
            (name, rest) = opened.split_once('}').filter(|(name, _)| !name.is_empty())?;
            pieces.push(match name {
                "words" => Piece::Words,
                _ if name.starts_with("dice") => Piece::Figure(name.into()),
                _ => Piece::Whole(name.into()),
            });
        } else {
            rest = &rest[first.len_utf8()..];
            match pieces.last_mut() {
                _ if first == ' ' || is_joiner(first) && rest.starts_with(char::is_alphabetic) => {}
                Some(Piece::Literal(literal)) => literal.push(first),
                _ => pieces.push(Piece::Literal(first.into())),
            }
        }
    }
    Some(pieces)
}

fn is_joiner(c: char) -> bool {
    matches!(c, ' ' | '-' | '_' | '.')
}

struct Matcher<'p, 'r> {
    figure: ReadFigure<'r>,
    /// How many pieces and bytes were left at each attempt that failed.
    failed: FxHashSet<(usize, usize)>,
    captures: Captures<'p>,
}

impl<'p> Matcher<'p, '_> {
    fn matches(&mut self, pieces: &'p [Piece], text: &str) -> bool {
        let text = text.trim_start();
        let Some((piece, later)) = pieces.split_first() else { return text.is_empty() || text == "." };
        let mut cuts = text.char_indices().map(|(at, _)| at).chain([text.len()]).map(|at| text.split_at(at));
        match piece {
            Piece::Literal(literal) => after_literal(text, literal).is_some_and(|rest| self.matches(later, rest)),
            Piece::Whole(name) => {
                let Some((number, rest)) = leading_number(text.trim_start_matches(['+', '-']).trim_start()) else {
                    return false;
                };
                let sign = if text.starts_with('-') { "-" } else { "" };
                !is_range(number, later, rest) && self.captures(name, format!("{sign}{number}"), later, rest)
            }
            _ if !self.failed.insert((pieces.len(), text.len())) => false,
            Piece::Figure(name) => cuts.rev().any(|(start, rest)| {
                let is_whole = !(start.ends_with(|c: char| c.is_ascii_digit()) && leading_number(rest).is_some());
                let figure = (is_whole && self.could_match(later, rest)).then(|| (self.figure)(start.trim())).flatten();
                figure.is_some_and(|figure| self.captures(name, figure, later, rest))
            }),
            Piece::Words => cuts.take_while(|(start, _)| !has_digit(start)).any(|(_, rest)| self.matches(later, rest)),
            Piece::Anything => cuts.any(|(_, rest)| self.matches(later, rest)),
        }
    }

    /// A quick test, which spares most cuts the parser of dice.
    fn could_match(&self, pieces: &[Piece], text: &str) -> bool {
        match pieces.first() {
            None => text.is_empty(),
            Some(Piece::Literal(literal)) => after_literal(text, literal).is_some(),
            Some(_) => true,
        }
    }

    fn captures(&mut self, name: &'p str, value: String, later: &'p [Piece], rest: &str) -> bool {
        let matches = self.matches(later, rest);
        if matches {
            self.captures.push((name, value));
        }
        matches
    }
}

fn after_literal<'t>(text: &'t str, literal: &str) -> Option<&'t str> {
    literal.chars().try_fold(text, |text, wanted| {
        text.trim_start_matches(|c| c == ' ' || wanted.is_alphabetic() && is_joiner(c)).strip_prefix(wanted)
    })
}

/// Whether `{n}-{m}` is about to take the dash of a rising range, such as `3-8`, for a minus.
fn is_range(low: u32, later: &[Piece], rest: &str) -> bool {
    let high = rest.trim_start().strip_prefix('-').and_then(|rest| leading_number(rest.trim_start()));
    matches!(later, [Piece::Literal(dash), Piece::Whole(_), ..] if dash == "-")
        && high.is_some_and(|(high, _)| low < high)
}

impl Form {
    /// What plain `text` means, if it has this form.
    pub(super) fn meaning(&self, text: &str, attached: Attached, figure: ReadFigure) -> Option<Meaning<'_>> {
        let (mut captures, mut meaning) = (self.pattern.matches(text, figure)?, Vec::new());
        if let Attached::One(attack) = attached {
            captures.push((ATTACK, attack.to_string()));
        }
        for (attribute, value) in &self.values {
            let fill = |value: String, (name, text): &(&str, String)| value.replace(&format!("{{{name}}}"), text);
            let value = captures.iter().fold(value.clone(), fill);
            let value = value.strip_prefix("--").unwrap_or(&value);
            match attached {
                Attached::All if holes(value).any(|hole| hole == ATTACK) => {}
                Attached::Several if holes(value).any(|hole| hole == ATTACK) => return None,
                _ => meaning.push((attribute.as_ref().map(|name| name.text.as_str()), value.into())),
            }
        }
        Some(meaning)
    }
}

/// The names in braces. The faces of a die, as in `d{1,1,2}`, are no name.
fn holes(value: &str) -> impl Iterator<Item = &str> {
    let within = value.split('{').skip(1).filter_map(|opened| Some(opened.split_once('}')?.0));
    within.filter(|name| name.starts_with(char::is_alphabetic))
}

impl Read for Pattern {
    const KIND: ValueKind = ValueKind::Text;

    fn read(item: &Item, example: &str) -> Result<Self> {
        Self::new(item.text(example)?)
    }
}

impl Read for Form {
    const KIND: ValueKind = ValueKind::AnyOf(&[Expr::KIND, ValueKind::ByName(&Expr::KIND)]);

    fn read(item: &Item, _: &str) -> Result<Self> {
        let pattern = Pattern::new(&item.key)?;
        let is_given = |hole: &str| {
            let is_it = |piece: &Piece| matches!(piece, Piece::Whole(name) | Piece::Figure(name) if name == hole);
            hole == ATTACK || pattern.0.iter().all(|pieces| pieces.iter().any(is_it))
        };
        let value = |item: &Item| match holes(item.node.written()).find(|hole| !is_given(hole)) {
            _ if !item.node.is_value() => Err(item.expected("a number, dice or a word", "\"{n}d6\"")),
            Some(hole) => Err(Diagnostic::meaning(&item.node.span, format!("the form does not have `{{{hole}}}`"))
                .fix("put it in each of the form's spellings, in small letters, or give them a line each")),
            None => Ok(item.node.written().trim().to_owned()),
        };
        let values = match item.node.section() {
            Some(items) => {
                items.iter().map(|it| Ok((Some(parse_name(&it.key)?), value(it)?))).collect::<Result<_>>()?
            }
            None => vec![(None, value(item)?)],
        };
        Ok(Self { pattern, values })
    }
}
