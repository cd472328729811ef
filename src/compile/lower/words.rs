//! Words, held as places in a list.

use rustc_hash::FxHashSet;

use super::Lowerer;
use crate::{
    compile::value::{Mixed, Value, WordChoice},
    diagnostic::{Diagnostic, Result, Span, closest},
    model::{Binary, Operand},
    syntax::{Expr, ExprKind, Word, Words},
};

/// The place of a word that a list does not have.
const ABSENT: i64 = -1;

/// A quoted word that was compared with something else.
#[derive(Clone, Debug)]
pub struct WordComparison {
    pub span: Span,
    word: Word,
    words: Words,
    listed: bool,
}

impl WordComparison {
    /// Whether it is a slip if it never holds. A word that is not from a list may be a setting that the user
    /// changes by hand, so there only a near miss counts.
    fn is_suspect(&self) -> bool {
        const SHORTEST_MISSPELLING: usize = 5;
        let typed = self.word.as_str();
        // 'sword +2' is no misspelling of 'sword +1'.
        let may_be_misspelt = typed.len() >= SHORTEST_MISSPELLING && !typed.contains(|c: char| c.is_ascii_digit());
        self.listed || may_be_misspelt && closest(typed, self.words.iter().map(Word::as_str)).is_some()
    }
}

/// Refuses a quoted word in the analysis's own text (`own`) that what it is compared with has in no cell.
pub fn check_words<'a>(
    all_cells: impl IntoIterator<Item = &'a WordComparison>,
    own: impl Fn(&Span) -> bool,
) -> Result<()> {
    let own: Vec<_> = all_cells.into_iter().filter(|comparison| own(&comparison.span)).collect();
    let place = |comparison: &&WordComparison| comparison.span.bytes().start;
    let held: FxHashSet<_> =
        own.iter().filter(|comparison| comparison.words.contains(&comparison.word)).map(place).collect();
    let slips = own.iter().filter(|comparison| !held.contains(&place(comparison)) && comparison.is_suspect());
    match slips.copied().min_by_key(place) {
        Some(WordComparison { span, word, words, .. }) => Err(offer(
            Diagnostic::meaning(span, format!("this comparison can never hold: the word is never '{word}'")),
            word,
            words,
        )),
        None => Ok(()),
    }
}

fn offer(error: Diagnostic, typed: &Word, words: &Words) -> Diagnostic {
    error.offer(typed.as_str(), "it can be", words.iter().map(Word::as_str))
}

impl<'a> Lowerer<'a> {
    pub(super) fn record_comparison(&mut self, expr: &Expr, other: &WordChoice) {
        let ExprKind::Word(word) = &expr.kind else { return };
        let comparison = WordComparison {
            span: expr.span.clone(),
            word: word.clone(),
            words: other.words.clone(),
            listed: other.listed,
        };
        let repeats = |earlier: &WordComparison| {
            earlier.span.bytes() == expr.span.bytes()
                && earlier.words.contains(word) == other.words.contains(word)
                && (earlier.listed || earlier.words == other.words)
        };
        if !self.word_comparisons.iter().any(repeats) {
            self.word_comparisons.push(comparison);
        }
    }

    pub(super) fn equal_words(&mut self, a: &WordChoice, b: &WordChoice) -> Operand {
        let (kept, moved) = if a.fixed().is_some() { (b, a) } else { (a, b) };
        let place = self.place_in(&kept.words, moved);
        self.code.binary(Binary::Equal, kept.index, place)
    }

    pub(super) fn select_word(&mut self, condition: Operand, a: WordChoice, b: &WordChoice) -> WordChoice {
        // A table's or list's order is kept, with any other words after it.
        let words = if b.listed && !a.listed { joined(&b.words, &a.words) } else { joined(&a.words, &b.words) };
        let [then, otherwise] = [&a, b].map(|choice| self.place_in(&words, choice));
        WordChoice { index: self.code.select(condition, then, otherwise), words, listed: a.listed || b.listed }
    }

    /// The place of `choice` among `words`; negative if it is not there.
    pub(super) fn place_in(&mut self, words: &Words, choice: &WordChoice) -> Operand {
        let place = |word: &Word| words.get_index_of(word).map_or(ABSENT, |place| place as i64);
        match choice.fixed() {
            _ if Words::ptr_eq(words, &choice.words) => choice.index,
            Some(word) => Operand::Const(place(word)),
            None => self.code.lookup(choice.words.iter().map(place), choice.index),
        }
    }

    /// Takes `value` as one of an attribute's `words`, failing the trial if it is not.
    pub(super) fn one_of(
        &mut self,
        words: &Words,
        value: Value<'a>,
        attribute: &str,
        span: &Span,
    ) -> Result<WordChoice> {
        let (place, given) = match value {
            Value::Mixed(mixed) => (self.mixed_place_in(words, &mixed), mixed),
            value => {
                let word = self.as_word(value, span)?;
                (self.place_in(words, &word), self.as_mixed(Value::Word(word), span)?)
            }
        };
        let absent = self.code.equals(place, ABSENT);
        let (allowed, attribute) = (words.clone(), attribute.to_owned());
        self.trap(absent, span, &[given.code], move |span, values| {
            let word = Mixed::decode(values[0])
                .map_or_else(|number| Word::new(&number.to_string()), |place| given.words[place].clone());
            offer(Diagnostic::trial(span, format!("`{attribute}` cannot be '{word}'")), &word, &allowed)
        });
        Ok(WordChoice {
            index: self.code.binary(Binary::Max, place, Operand::Const(0)),
            words: words.clone(),
            listed: true,
        })
    }
}

/// The words of `first`, in their places, and then any others of `second`.
pub fn joined(first: &Words, second: &Words) -> Words {
    if Words::ptr_eq(first, second) || second.is_subset(first) {
        return first.clone();
    }
    Words::new(first.union(second).cloned().collect())
}
