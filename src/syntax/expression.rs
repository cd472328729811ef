//! Operators and their precedence.

use super::{
    Arithmetic, Bound, Comparison, Expr, ExprKind, book,
    characters::{after, is_blank, is_minus, starts_name},
    dice::starts_die,
    parser::Parser,
};
use crate::diagnostic::{Diagnostic, Result};

/// How tightly an operator binds, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Sign,
}

#[derive(Clone, Copy)]
enum Operator {
    Or,
    And,
    In,
    NotIn,
    Compare(Comparison),
    Arithmetic(Arithmetic),
}

impl Operator {
    /// Its own level, and that of its right side.
    fn levels(self) -> (Level, Level) {
        match self {
            Self::Or => (Level::Or, Level::And),
            Self::And => (Level::And, Level::Not),
            Self::In | Self::NotIn | Self::Compare(_) => (Level::Comparison, Level::Sum),
            Self::Arithmetic(Arithmetic::Add | Arithmetic::Subtract) => (Level::Sum, Level::Product),
            Self::Arithmetic(_) => (Level::Product, Level::Sign),
        }
    }
}

/// A symbol comes before those that it starts with.
const SYMBOLS: [(&str, Operator); 16] = [
    ("+", Operator::Arithmetic(Arithmetic::Add)),
    ("*", Operator::Arithmetic(Arithmetic::Multiply)),
    ("×", Operator::Arithmetic(Arithmetic::Multiply)),
    ("//", Operator::Arithmetic(Arithmetic::FloorDivide)),
    ("/", Operator::Arithmetic(Arithmetic::Divide)),
    ("÷", Operator::Arithmetic(Arithmetic::Divide)),
    ("%", Operator::Arithmetic(Arithmetic::Remainder)),
    ("==", Operator::Compare(Comparison::Equal)),
    ("!=", Operator::Compare(Comparison::NotEqual)),
    ("≠", Operator::Compare(Comparison::NotEqual)),
    ("<=", Operator::Compare(Comparison::AtMost)),
    ("≤", Operator::Compare(Comparison::AtMost)),
    (">=", Operator::Compare(Comparison::AtLeast)),
    ("≥", Operator::Compare(Comparison::AtLeast)),
    ("<", Operator::Compare(Comparison::Less)),
    (">", Operator::Compare(Comparison::Greater)),
];

impl<'a> Parser<'a> {
    /// An expression that stands alone as an argument, branch or item, where `1-6` would be a slip.
    pub fn value(&mut self) -> Result<Expr> {
        let start = self.next_start();
        let value = self.expression()?;
        book::refuse(self.text_from(start), &value.span, book::Portion::Part)?;
        Ok(value)
    }

    /// An argument of `count`: a value, or anything that may follow `in`.
    pub fn counted(&mut self) -> Result<Expr> {
        let start = self.next_start();
        let die = Box::new(Expr { kind: ExprKind::Counted, span: self.span(start, 0) });
        let test = if self.ahead().starts_with('[') {
            self.membership(die)?
        } else {
            let value = self.value()?;
            if !self.take("..") {
                return Ok(value);
            }
            let low = Bound { comparison: Comparison::AtLeast, limit: value };
            let high = Bound { comparison: Comparison::AtMost, limit: *self.side(Level::Sum)? };
            self.range(start, die, low, high)?
        };
        self.branch(start, test)
    }

    pub fn expression(&mut self) -> Result<Expr> {
        self.nested(|parser| {
            let start = parser.next_start();
            if parser.take_keyword("if") { parser.choice(start, Self::value) } else { parser.operations(Level::Or) }
        })
    }

    /// The rest of an `if`. The rungs of an `else if` ladder follow one another, rather than nest.
    fn choice(&mut self, mut start: usize, otherwise: fn(&mut Self) -> Result<Expr>) -> Result<Expr> {
        let mut rungs = Vec::new();
        loop {
            let condition = self.expression()?;
            if !self.take_keyword("then") {
                return Err(self.unexpected("`then`").fix("a choice is written `if a then b else c`"));
            }
            rungs.push((start, condition, self.value()?));
            if !self.take_keyword("else") {
                return Err(self.unexpected("`else`").fix("every `if` needs an `else`, if only `else 0`"));
            }
            start = self.next_start();
            if !self.take_keyword("if") {
                break;
            }
        }
        let last = otherwise(self)?;
        rungs.into_iter().rev().try_fold(last, |rest, (start, condition, chosen)| {
            self.branch(start, ExprKind::If(condition.into(), chosen.into(), rest.into()))
        })
    }

    /// An `if` after an operator, which is clear only if nothing follows its last value.
    fn inner_choice(&mut self, start: usize) -> Result<Expr> {
        let choice = self.choice(start, |parser| parser.nested(|parser| parser.prefixed(Level::Sign)))?;
        if self.next_operator().is_some() {
            let bracketed = format!("put brackets around it: `({})`", self.text_from(start));
            return Err(self.fault(start, "it is not clear where this `if` ends").fix(bracketed));
        }
        Ok(choice)
    }

    /// Operands joined by operators that bind at least as tightly as `loosest`.
    fn operations(&mut self, loosest: Level) -> Result<Expr> {
        let start = self.next_start();
        let mut left = self.prefixed(loosest)?;
        let mut compared = false;
        while let Some((operator, rest)) = self.next_operator() {
            let (level, right_level) = operator.levels();
            if level < loosest {
                break;
            }
            self.leave(rest);
            if level == Level::Comparison && std::mem::replace(&mut compared, true) {
                let kind = self.chain(start, left, operator)?;
                left = self.branch(start, kind)?;
                continue;
            }
            let first = Box::new(left);
            let kind = match operator {
                Operator::Or => ExprKind::Or(first, self.side(right_level)?),
                Operator::And => ExprKind::And(first, self.side(right_level)?),
                Operator::Compare(comparison) => ExprKind::Compare(comparison, first, self.side(right_level)?),
                Operator::Arithmetic(arithmetic) => ExprKind::Arithmetic(arithmetic, first, self.side(right_level)?),
                Operator::In => self.membership(first)?,
                Operator::NotIn => {
                    let membership = self.membership(first)?;
                    ExprKind::Not(self.branch(start, membership)?.into())
                }
            };
            left = self.branch(start, kind)?;
        }
        Ok(left)
    }

    /// The rest of `low <= x <= high`, which asks about one value of `x`.
    fn chain(&mut self, start: usize, first: Expr, operator: Operator) -> Result<ExprKind> {
        use Comparison::{AtLeast, AtMost, Greater, Less};
        let ((ExprKind::Compare(before @ (Less | AtMost), limit, value), Operator::Compare(after @ (Less | AtMost)))
        | (
            ExprKind::Compare(before @ (Greater | AtLeast), limit, value),
            Operator::Compare(after @ (Greater | AtLeast)),
        )) = (first.kind, operator)
        else {
            return Err(self
                .fault(start, "these comparisons cannot be chained")
                .fix("a chain has two comparisons that point the same way, as in `7 <= 2d6 <= 9`")
                .fix(
                    "for anything else, join the comparisons with `and`; a roll that two of them share needs a name",
                ));
        };
        let near = Bound { comparison: before.mirrored(), limit: *limit };
        let far = Bound { comparison: after, limit: *self.side(Level::Sum)? };
        let (low, high) = if matches!(after, Less | AtMost) { (near, far) } else { (far, near) };
        self.range(start, value, low, high)
    }

    fn range(&self, start: usize, value: Box<Expr>, low: Bound, high: Bound) -> Result<ExprKind> {
        let (from, to) = (&low.limit, &high.limit);
        if matches!((&from.kind, &to.kind), (ExprKind::Number(from), ExprKind::Number(to)) if from > to) {
            let asked =
                if let ExprKind::Counted = value.kind { String::new() } else { format!("{} in ", value.span.text()) };
            let fix = format!("put the lower end first: `{asked}{}..{}`", to.span.text(), from.span.text());
            return Err(self.fault(start, "nothing is in this range").fix(fix));
        }
        Ok(ExprKind::InRange(value, low.into(), high.into()))
    }

    fn side(&mut self, loosest: Level) -> Result<Box<Expr>> {
        self.subtree(|parser| parser.operations(loosest)).map(Box::new)
    }

    /// What follows `in`.
    fn membership(&mut self, value: Box<Expr>) -> Result<ExprKind> {
        let start = self.next_start();
        if self.take("[") {
            let items = self.list("]", Self::expression)?;
            if let Some(range) = items.iter().find(|item| book::range(item.span.text()).is_some()) {
                let fix = "for a range write `x in 3..5`, or list each number: `x in [3, 4, 5]`";
                return Err(Diagnostic::syntax(&range.span, "a list cannot hold a range").fix(fix));
            }
            if items.is_empty() {
                return Err(self.fault(start, "this list is empty").fix("list the values, as in `x in [1, 20]`"));
            }
            return Ok(ExprKind::InList(value, items));
        }
        let low = Bound { comparison: Comparison::AtLeast, limit: *self.side(Level::Sum)? };
        if !self.take("..") {
            let fault = self.fault(start, "`in` takes a list or a range");
            return Err(fault.fix("write `x in [1, 20]` for a list, or `x in 3..5` for a range"));
        }
        let high = Bound { comparison: Comparison::AtMost, limit: *self.side(Level::Sum)? };
        self.range(start, value, low, high)
    }

    fn prefixed(&mut self, loosest: Level) -> Result<Expr> {
        let start = self.next_start();
        let signed = |parser: &mut Self| parser.nested(|parser| parser.prefixed(Level::Sign));
        if loosest <= Level::Not && self.take_keyword("not") {
            let operand = self.nested(|parser| parser.operations(Level::Not))?;
            self.branch(start, ExprKind::Not(operand.into()))
        } else if let Some(rest) = self.ahead().strip_prefix(is_minus) {
            self.leave(rest);
            let operand = signed(self)?;
            self.branch(start, ExprKind::Negate(operand.into()))
        } else if self.take("+") {
            let operand = signed(self)?;
            Ok(self.leaf(start, operand.kind))
        } else if self.take_keyword("if") {
            self.inner_choice(start)
        } else {
            self.operand()
        }
    }

    /// The operator that comes next, and what follows it.
    fn next_operator(&self) -> Option<(Operator, &'a str)> {
        let (ahead, word) = (self.ahead(), self.next_word());
        let rest = &ahead[word.len()..];
        let is = |keyword: &str| word.eq_ignore_ascii_case(keyword);
        if word.is_empty() {
            let minus = ahead.strip_prefix(is_minus).map(|rest| (Operator::Arithmetic(Arithmetic::Subtract), rest));
            let symbol =
                || SYMBOLS.iter().find_map(|&(symbol, operator)| Some((operator, ahead.strip_prefix(symbol)?)));
            minus.or_else(symbol).filter(|_| !ahead.starts_with("<>") && !ahead.starts_with("**"))
        } else if is("or") {
            Some((Operator::Or, rest))
        } else if is("and") {
            Some((Operator::And, rest))
        } else if is("in") {
            Some((Operator::In, rest))
        } else if is("not") {
            let rest = after(rest.trim_start_matches(is_blank), "in").filter(|rest| !rest.starts_with(starts_name))?;
            Some((Operator::NotIn, rest))
        } else {
            after_times(ahead).map(|rest| (Operator::Arithmetic(Arithmetic::Multiply), rest))
        }
    }
}

/// What follows an `x` that multiplies, as in `3d6x10`, rather than starts a name.
pub(super) fn after_times(text: &str) -> Option<&str> {
    after(text, "x").filter(|rest| !rest.starts_with(starts_name) || starts_die(rest))
}
