//! A place in an expression's text, and the small steps that the grammar is written in.
//!
//! There are no tokens, because spaces matter inside dice: `d6!>=5` and `d6! >= 5` differ. Every step leaves the place
//! directly after what it took, so that the next can tell whether something touches it.

use unicode_normalization::UnicodeNormalization;

use super::{
    Expr, ExprKind, Ident,
    characters::{after, continues_name, is_blank, leading},
};
use crate::{
    diagnostic::{Diagnostic, Excerpt, Result, Span},
    limits,
};

pub(super) const KEYWORDS: [&str; 10] = ["if", "then", "else", "and", "or", "not", "in", "given", "true", "false"];

pub(super) fn is_keyword(word: &str) -> bool {
    KEYWORDS.iter().any(|keyword| keyword.eq_ignore_ascii_case(word))
}

pub(super) struct Parser<'a> {
    excerpt: &'a Excerpt,
    pub at: usize,
    /// Where the latest dice were written, for advice on what follows them.
    pub last_dice: std::ops::Range<usize>,
    /// Whether `mean(x)` and the rest are statistics here, and not calls.
    pub takes_statistics: bool,
    /// How many brackets, branches and prefixes are open.
    nesting: usize,
    /// The height of the tallest tree finished in the current subtree.
    height: usize,
}

impl<'a> Parser<'a> {
    pub fn new(excerpt: &'a Excerpt) -> Self {
        Self { excerpt, at: 0, last_dice: 0..0, takes_statistics: false, nesting: 0, height: 0 }
    }

    pub fn text(&self) -> &'a str {
        self.excerpt.text()
    }

    /// What directly follows.
    pub fn touching(&self) -> &'a str {
        &self.text()[self.at..]
    }

    /// What follows any spaces and comments.
    pub fn ahead(&self) -> &'a str {
        let mut rest = self.touching().trim_start_matches(is_blank);
        while rest.starts_with('#') {
            rest = rest.trim_start_matches(|c| c != '\n').trim_start_matches(is_blank);
        }
        rest
    }

    /// Where [`Self::ahead`] starts.
    pub fn next_start(&self) -> usize {
        self.text().len() - self.ahead().len()
    }

    /// The letters and digits that come next.
    pub fn next_word(&self) -> &'a str {
        leading(self.ahead(), continues_name)
    }

    /// Moves on until only `rest` is left.
    pub fn leave(&mut self, rest: &str) {
        self.at = self.text().len() - rest.len();
    }

    /// Takes `symbol` if it comes next.
    pub fn take(&mut self, symbol: &str) -> bool {
        after(self.ahead(), symbol).inspect(|rest| self.leave(rest)).is_some()
    }

    /// Takes `symbol` if it follows with no space.
    pub fn take_touching(&mut self, symbol: &str) -> bool {
        after(self.touching(), symbol).inspect(|rest| self.leave(rest)).is_some()
    }

    pub fn take_keyword(&mut self, keyword: &str) -> bool {
        self.next_word().eq_ignore_ascii_case(keyword) && self.take(keyword)
    }

    /// Takes the next word, whatever it is.
    pub fn word(&mut self) -> Ident {
        let (start, word) = (self.next_start(), self.next_word());
        self.at = start + word.len();
        Ident { text: word.nfc().collect(), span: self.span_from(start) }
    }

    /// Takes the bracket that closes the one at `opened`.
    pub fn close(&mut self, bracket: &str, opened: usize) -> Result<()> {
        if self.take(bracket) {
            Ok(())
        } else if self.ahead().is_empty() {
            let open = self.excerpt.span_of(opened..opened + 1);
            Err(Diagnostic::syntax(&open, "this bracket is never closed").fix(format!("add the missing `{bracket}`")))
        } else {
            Err(self.unexpected(&format!("`{bracket}`")))
        }
    }

    /// Items with commas between, up to the bracket that closes the one just taken.
    pub fn list<T>(&mut self, bracket: &str, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let (opened, mut items) = (self.at - 1, Vec::new());
        while !self.ahead().starts_with(bracket) && !self.ahead().is_empty() {
            items.push(item(self)?);
            if !self.take(",") {
                break;
            }
        }
        self.close(bracket, opened)?;
        Ok(items)
    }

    pub fn finish(&self) -> Result<()> {
        if self.ahead().is_empty() { Ok(()) } else { Err(self.unexpected("an operator such as `+`, or nothing more")) }
    }

    pub fn span(&self, start: usize, length: usize) -> Span {
        self.excerpt.span_of(start..start + length)
    }

    pub fn span_from(&self, start: usize) -> Span {
        self.excerpt.span_of(start..self.at)
    }

    pub fn text_from(&self, start: usize) -> &'a str {
        &self.text()[start..self.at]
    }

    /// A fault in what was taken since `start`.
    pub fn fault(&self, start: usize, cause: impl Into<String>) -> Diagnostic {
        Diagnostic::syntax(&self.span_from(start), cause)
    }

    pub fn leaf(&self, start: usize, kind: ExprKind) -> Expr {
        Expr { kind, span: self.span_from(start) }
    }

    /// An expression over parts that were just parsed. Bounding the height lets every later stage recurse.
    pub fn branch(&mut self, start: usize, kind: ExprKind) -> Result<Expr> {
        self.height += 1;
        if self.height > limits::CHAIN {
            let cause = format!("this expression is past the limit of {} operators in a row", limits::CHAIN);
            return Err(self.past_limit(cause));
        }
        Ok(self.leaf(start, kind))
    }

    /// Parses a part whose height does not depend on its siblings'.
    pub fn subtree<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let siblings = std::mem::take(&mut self.height);
        let parsed = parse(self);
        self.height = self.height.max(siblings);
        parsed
    }

    /// Parses a part that lies one level deeper.
    pub fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.nesting > limits::DEPTH {
            return Err(self.past_limit(format!("this expression is nested past the limit of {} deep", limits::DEPTH)));
        }
        self.nesting += 1;
        // An unoptimised build needs more stack for the deepest expression than a thread has by default.
        let parsed = crate::stack::with_room(|| self.subtree(parse));
        self.nesting -= 1;
        parsed
    }

    fn past_limit(&self, cause: String) -> Diagnostic {
        let fault = Diagnostic::limit(&self.span(self.at.saturating_sub(1), 1), cause);
        fault.fix("give parts of it names under [define], or put its figures in a table")
    }
}
