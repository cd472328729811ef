//! What operators work on: numbers, words, names, calls, look-ups and attributes.

use num_rational::Rational64;

use super::{
    BuiltinFunction, ColumnChoice, Expr, ExprKind, Ident, Lookup, RowChoice, RowKey, Word, book,
    characters::{continues_name, leading, starts_name, starts_with_digit},
    decimal,
    dice::{starts_die, starts_faces},
    expression::after_times,
    parser::{Parser, is_keyword},
    statistic::is_statistic,
};
use crate::diagnostic::{Diagnostic, Result};

const SINGLE_QUOTES: [char; 3] = ['\'', '‘', '’'];
const DOUBLE_QUOTES: [char; 3] = ['"', '“', '”'];

impl Parser<'_> {
    pub fn operand(&mut self) -> Result<Expr> {
        let start = self.next_start();
        let mut operand = self.primary(start)?;
        while self.take_dot() {
            let name = self.name_after_dot("an attribute's name")?;
            let kind = if self.take("(") {
                ExprKind::AttributeCall(operand.into(), name, self.list(")", Self::value)?)
            } else {
                ExprKind::Attribute(operand.into(), name)
            };
            operand = self.branch(start, kind)?;
        }
        Ok(operand)
    }

    fn primary(&mut self, start: usize) -> Result<Expr> {
        let ahead = self.ahead();
        if starts_with_digit(ahead.strip_prefix('.').unwrap_or(ahead)) {
            self.number_or_dice(start)
        } else if starts_die(ahead) {
            self.at = start;
            let one = self.leaf(start, ExprKind::Number(1.into()));
            self.dice(start, one)
        } else if ahead.starts_with('(') {
            let inner = self.bracketed()?;
            self.refuse_exploding_total(start, &inner)?;
            if starts_faces(self.touching()) { self.dice(start, inner) } else { Ok(inner) }
        } else if ahead.starts_with(SINGLE_QUOTES) || ahead.starts_with(DOUBLE_QUOTES) {
            self.quoted(start)
        } else if self.take_keyword("true") {
            Ok(self.leaf(start, ExprKind::Truth(true)))
        } else if self.take_keyword("false") {
            Ok(self.leaf(start, ExprKind::Truth(false)))
        } else if ahead.starts_with(starts_name) && !is_keyword(self.next_word()) {
            self.named(start)
        } else {
            Err(self.missing_value())
        }
    }

    /// An expression in the round brackets that come next.
    pub fn bracketed(&mut self) -> Result<Expr> {
        let start = self.next_start();
        self.take("(");
        let inner = self.expression()?;
        self.close(")", start)?;
        Ok(self.leaf(start, inner.kind))
    }

    fn number_or_dice(&mut self, start: usize) -> Result<Expr> {
        book::refuse_inner_range(&self.text()[..start], self.ahead(), |length| self.span(start, length))?;
        let value = self.number()?;
        let (number, written, rest) =
            (self.leaf(start, ExprKind::Number(value)), self.text_from(start), self.touching());
        if starts_faces(rest) {
            return self.dice(start, number);
        }
        if written == "00" {
            return Err(self.fault(start, "`00` could be 0 or 100").fix("on percentile dice it is `100`"));
        }
        let word = leading(rest, continues_name);
        if !word.is_empty() && after_times(rest).is_none() {
            self.at += word.len();
            let fault = self.fault(start, format!("`{written}{word}` is not a number, dice or a name"));
            return Err(match word.strip_prefix(['d', 'D']) {
                Some("") => fault.fix(format!("give the number of sides with no space, as in `{written}d6`")),
                Some(sides) => fault.fix(format!("if `{sides}` is the number of sides, write `{written}d({sides})`")),
                None => fault.fix(format!("to multiply, write `{written} * {word}`; a name starts with a letter")),
            });
        }
        if rest.strip_prefix('%').is_some_and(|rest| !rest.starts_with(|c| continues_name(c) || c == '(')) {
            self.at += 1;
            let fix = format!("write `percent({written})` for a chance, or `{written} / 100` for a share");
            return Err(self.fault(start, "`%` gives a remainder, not a percentage").fix(fix));
        }
        if rest.strip_prefix(",0").is_some_and(|rest| leading(rest, |c| c.is_ascii_digit()).len() == 2) {
            self.at += ",000".len();
            let fix = format!("write `{}`", self.text_from(start).replace(',', ""));
            return Err(self.fault(start, "a number cannot have a comma in it").fix(fix));
        }
        Ok(number)
    }

    /// The unsigned decimal number that comes next.
    pub fn number(&mut self) -> Result<Rational64> {
        let start = self.next_start();
        self.at = start;
        self.take_digits();
        if self.touching().strip_prefix('.').is_some_and(starts_with_digit) {
            self.at += 1;
            self.take_digits();
        }
        self.value_of_digits(start)
    }

    pub fn take_digits(&mut self) {
        loop {
            self.at += leading(self.touching(), |c| c.is_ascii_digit()).len();
            if !self.touching().strip_prefix('_').is_some_and(starts_with_digit) {
                return;
            }
            self.at += 1;
        }
    }

    pub fn value_of_digits(&self, start: usize) -> Result<Rational64> {
        decimal(&self.text_from(start).replace('_', "")).ok_or_else(|| {
            let fault =
                Diagnostic::limit(&self.span_from(start), "overflow: this number has too many digits for 64 bits");
            fault.fix("use at most 18 digits")
        })
    }

    fn quoted(&mut self, start: usize) -> Result<Expr> {
        let mut characters = self.ahead().chars();
        let opener = characters.next().unwrap_or_default();
        let (kind, inside) =
            (if SINGLE_QUOTES.contains(&opener) { SINGLE_QUOTES } else { DOUBLE_QUOTES }, characters.as_str());
        // A curly quote before a letter is an apostrophe, and so is any between straight quotes that a word follows.
        let closes = |&(at, quote): &(usize, &str)| {
            let rest = &inside[at + quote.len()..];
            let next = if opener.is_ascii() { rest.trim_start() } else { rest };
            opener.is_ascii() && quote.is_ascii() || !next.starts_with(char::is_alphabetic)
        };
        let Some((end, quote)) = inside.match_indices(kind).find(closes) else {
            self.leave("");
            return Err(self.fault(start, "this word has no closing quote").fix("write words like `'plate'`"));
        };
        self.leave(&inside[end + quote.len()..]);
        Ok(self.leaf(start, ExprKind::Word(Word::new(&inside[..end]))))
    }

    fn named(&mut self, start: usize) -> Result<Expr> {
        let name = self.word();
        if self.take("(") {
            if self.takes_statistics && is_statistic(&name.text) {
                let statistic = self.statistic(start, &name.text)?;
                return self.branch(start, ExprKind::Statistic(statistic.into()));
            }
            let counts = name.text == BuiltinFunction::Count.name();
            let arguments = self.list(")", if counts { Self::counted } else { Self::value })?;
            return self.branch(start, ExprKind::Call(name, arguments));
        }
        if !self.ahead().starts_with('[') {
            return Ok(self.leaf(start, ExprKind::Name(name.text)));
        }
        let row = self.row_choice(start, name)?;
        let column = if self.take_dot() {
            ColumnChoice::Named(self.name_after_dot("a column's name")?)
        } else if self.take("[") {
            let (opened, key) = (self.at - 1, self.expression()?);
            self.close("]", opened)?;
            ColumnChoice::Keyed(key)
        } else {
            let row = self.text_from(start);
            let fix = format!("add a column's name, `{row}.name`, or a value that picks one, `{row}[value]`");
            return Err(self.fault(start, "this look-up does not say which column to read").fix(fix));
        };
        self.branch(start, ExprKind::Lookup(Lookup { row, column }.into()))
    }

    /// The keys in the square brackets that come next.
    pub fn row_choice(&mut self, start: usize, table: Ident) -> Result<RowChoice> {
        self.take("[");
        let keys = self.list("]", Self::row_key)?;
        if keys.is_empty() {
            let fix = format!("put the row's key in the brackets, as in `{}[2d6]`", table.text);
            return Err(self.fault(start, "this look-up has no key").fix(fix));
        }
        Ok(RowChoice { table, keys, span: self.span_from(start) })
    }

    fn row_key(&mut self) -> Result<RowKey> {
        let (before, name) = (self.at, self.word());
        let column = (!name.text.is_empty() && self.take(":")).then_some(name);
        if column.is_none() {
            self.at = before;
        }
        Ok(RowKey { column, value: self.value()? })
    }

    fn take_dot(&mut self) -> bool {
        !self.ahead().starts_with("..") && self.take(".")
    }

    fn name_after_dot(&mut self, wanted: &str) -> Result<Ident> {
        if self.next_word().is_empty() { Err(self.unexpected(wanted)) } else { Ok(self.word()) }
    }
}
