//! One expression, by its form.

use super::{
    context::{Context, Moment},
    evaluator::Evaluator,
};
use crate::{
    compile::{
        emit::{Emits, FALSE, TRUE},
        value::{Fraction, Value, WordChoice},
    },
    diagnostic::{Diagnostic, Result, Span},
    limits,
    model::{Op, Operand, Range},
    syntax::{Blank, Expr, ExprKind},
};

/// Much of an expression may fold away, so more of them may be visited than a model may have operations.
const MOST_VISITS: usize = 10 * limits::MODEL_NODES;
/// Keeps the engines' recursion over nested blocks shallow.
const MOST_OPEN_BLOCKS: usize = 6 * limits::DEPTH;

impl Evaluator<'_> {
    pub fn value(&mut self, cx: Context, expr: &Expr) -> Result<Value> {
        self.expressions_visited += 1;
        self.check_size(cx, &expr.span)?;
        let from = self.slips.trace.end();
        let value = crate::stack::with_room(|| self.by_form(cx, expr))?;
        if cx.moment == Moment::End && cx.visit.is_none() {
            self.slips.trace.note_if_rolled_in_place(expr, from);
        }
        Ok(value)
    }

    pub fn number(&mut self, cx: Context, expr: &Expr) -> Result<Fraction> {
        let value = self.value(cx, expr)?;
        self.emit.as_number(value, &expr.span)
    }

    /// A number that is to be stored, or used as a count or key.
    pub fn whole(&mut self, cx: Context, expr: &Expr) -> Result<Operand> {
        let number = self.number(cx, expr)?;
        Ok(self.emit.as_whole(number, &expr.span))
    }

    pub fn truth(&mut self, cx: Context, expr: &Expr) -> Result<Operand> {
        let value = self.value(cx, expr)?;
        self.emit.as_truth(value, &expr.span)
    }

    pub(super) fn check_size(&self, cx: Context, span: &Span) -> Result<()> {
        self.check_room(cx, 0, span)
    }

    /// Refuses to go on if the model is too large, or would be with about so many `more` operations.
    pub(super) fn check_room(&self, cx: Context, more: u64, span: &Span) -> Result<()> {
        if self.emit.code.node_count().saturating_add(more.try_into().unwrap_or(usize::MAX)) > limits::MODEL_NODES
            || self.expressions_visited > MOST_VISITS
        {
            let cause =
                format!("written out in full, these rules pass the limit of {} operations", limits::MODEL_NODES);
            return Err(Diagnostic::limit(cx.visits().last().map_or(span, |visit| visit.span), cause)
                .note("each call of a function is written out afresh, so calls within calls multiply")
                .fix(
                    "use `times(n, d6)` for a sum of like rolls, and a name for a value that is needed more than once",
                ));
        }
        if self.emit.code.depth() > MOST_OPEN_BLOCKS {
            return Err(Diagnostic::limit(
                span,
                format!("conditions are nested past the limit of {MOST_OPEN_BLOCKS} here"),
            )
            .fix("put the cases in a table"));
        }
        Ok(())
    }

    fn by_form(&mut self, cx: Context, expr: &Expr) -> Result<Value> {
        let span = &expr.span;
        Ok(match &expr.kind {
            ExprKind::Number(number) => Value::Number(Fraction::from(*number)),
            ExprKind::Blank(Blank { place, low, high, is_divisor }) => {
                let blank = self.emit.code.compute(Op::Blank(*place, Range::new(*low, *high)));
                let (numerator, denominator) = if *is_divisor { (TRUE, blank) } else { (blank, TRUE) };
                Value::Number(Fraction { numerator, denominator })
            }
            ExprKind::Truth(truth) => Value::Truth(if *truth { TRUE } else { FALSE }),
            ExprKind::Word(word) => Value::Word(WordChoice::only(word)),
            ExprKind::Name(name) => self.resolve(cx, name, span)?,
            ExprKind::Attribute(owner, name) => self.attribute(cx, owner, name, span)?,
            ExprKind::Call(name, arguments) => self.call(cx, name, arguments, span)?,
            ExprKind::AttributeCall(owner, name, arguments) => self.attribute_call(cx, owner, name, arguments, span)?,
            ExprKind::Lookup(lookup) => self.look_up(cx, lookup, span)?,
            ExprKind::Dice(dice) => self.dice(cx, dice, span)?,
            ExprKind::Counted => {
                return Err(Diagnostic::meaning(span, "only the built-in `count` takes a range or a list")
                    .fix("give your own function another name, or pass the two ends"));
            }
            ExprKind::Statistic(_) => return Err(Diagnostic::meaning(span, "a measure cannot be used here")),
            ExprKind::Negate(inner) => {
                let number = self.number(cx, inner)?;
                Value::Number(self.emit.negate(number, span))
            }
            ExprKind::Not(inner) => {
                let truth = self.truth(cx, inner)?;
                Value::Truth(self.emit.code.not(truth))
            }
            ExprKind::Arithmetic(op, a, b) => {
                let (a, b) = (self.number(cx, a)?, self.number(cx, b)?);
                Value::Number(self.emit.arithmetic(*op, a, b, span))
            }
            ExprKind::Compare(comparison, a, b) => Value::Truth(self.comparison(cx, *comparison, a, b)?),
            ExprKind::And(a, b) => {
                let first = self.truth(cx, a)?;
                Value::Truth(self.and_then(first, |this| this.truth(cx, b))?)
            }
            ExprKind::Or(a, b) => {
                let first = self.truth(cx, a)?;
                Value::Truth(self.or_else(first, |this| this.truth(cx, b))?)
            }
            ExprKind::InList(sought, list) => Value::Truth(match self.is_empty_or(cx, sought, list)? {
                Some(found) => found,
                None => self.value(cx, sought).and_then(|value| self.is_among(cx, (value, sought), list.iter()))?,
            }),
            ExprKind::InRange(sought, low, high) => {
                let value = self.value(cx, sought)?;
                let above = self.compare_with(cx, low.comparison, (value.clone(), sought), &low.limit)?;
                let below = self.compare_with(cx, high.comparison, (value, sought), &high.limit)?;
                Value::Truth(self.emit.code.and(above, below))
            }
            ExprKind::If(condition, then, otherwise) => {
                let condition = self.truth(cx, condition)?;
                self.choose(condition, span, |this| this.value(cx, then), |this| this.value(cx, otherwise))?
            }
        })
    }
}
