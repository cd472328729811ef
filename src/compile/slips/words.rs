//! A quoted word that what it is compared with can never be.

use rustc_hash::FxHashSet;

use crate::{
    compile::value::WordChoice,
    diagnostic::{Diagnostic, Result, Span, closest},
    syntax::{Expr, ExprKind, Word, Words},
};

/// A quoted word that was compared with something else.
#[derive(Clone, Debug)]
pub struct WordComparison {
    pub span: Span,
    word: Word,
    words: Words,
    listed: bool,
}

impl WordComparison {
    /// Adds the comparison of `expr` with `other`, if that is a quoted word and says something new.
    pub fn record(all: &mut Vec<Self>, expr: &Expr, other: &WordChoice) {
        let ExprKind::Word(word) = &expr.kind else { return };
        let repeats = |earlier: &Self| {
            earlier.span == expr.span
                && earlier.words.contains(word) == other.words.contains(word)
                && (earlier.listed || earlier.words == other.words)
        };
        if !all.iter().any(repeats) {
            all.push(Self {
                span: expr.span.clone(),
                word: word.clone(),
                words: other.words.clone(),
                listed: other.listed,
            });
        }
    }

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
        Some(WordComparison { span, word, words, .. }) => Err(Diagnostic::meaning(
            span,
            format!("this comparison can never hold: the word is never '{word}'"),
        )
        .offer(word.as_str(), "it can be", words.iter().map(Word::as_str))),
        None => Ok(()),
    }
}
