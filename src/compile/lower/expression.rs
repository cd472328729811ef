//! One expression, by its form.

use super::Lowerer;
use crate::{
    compile::{
        builder::{FALSE, TRUE},
        value::{Number, Value, WordChoice},
    },
    diagnostic::{Diagnostic, Result, Span},
    limits,
    model::Operand,
    syntax::{Comparison, Expr, ExprKind},
};

/// Much of an expression may fold away, so more of them may be visited than a model may have operations.
const MOST_VISITS: usize = 10 * limits::MODEL_NODES;
/// Keeps the engines' recursion over nested blocks shallow.
const MOST_OPEN_BLOCKS: usize = 6 * limits::DEPTH;

impl<'a> Lowerer<'a> {
    pub fn value(&mut self, expr: &'a Expr) -> Result<Value<'a>> {
        const STACK_NEEDED: usize = 256 << 10;
        const STACK_GROWTH: usize = 4 << 20;
        self.expressions_visited += 1;
        self.check_size(&expr.span)?;
        let earlier_rolls = self.slips.rolls.len();
        let (value, dependence) =
            stacker::maybe_grow(STACK_NEEDED, STACK_GROWTH, || self.tracking(|this| this.by_form(expr)))?;
        if self.visits.is_empty() && dependence.fresh_dice && dependence.rolls {
            self.slips.rolled_in_place(expr, earlier_rolls);
        }
        Ok(value)
    }

    pub fn number(&mut self, expr: &'a Expr) -> Result<Number> {
        let value = self.value(expr)?;
        self.as_number(value, &expr.span)
    }

    /// A number that is to be stored, or used as a count or key.
    pub fn whole(&mut self, expr: &'a Expr) -> Result<Operand> {
        let number = self.number(expr)?;
        Ok(self.as_whole(number, &expr.span))
    }

    pub fn truth(&mut self, expr: &'a Expr) -> Result<Operand> {
        let value = self.value(expr)?;
        self.as_truth(value, &expr.span)
    }

    pub(super) fn check_size(&self, span: &Span) -> Result<()> {
        if self.code.node_count() > limits::MODEL_NODES || self.expressions_visited > MOST_VISITS {
            let cause =
                format!("written out in full, these rules pass the limit of {} operations", limits::MODEL_NODES);
            return Err(Diagnostic::limit(self.visits.first().map_or(span, |visit| visit.span), cause)
                .note("each call of a function is written out afresh, so calls within calls multiply")
                .fix(
                    "use `times(n, d6)` for a sum of like rolls, and a name for a value that is needed more than once",
                ));
        }
        if self.code.depth() > MOST_OPEN_BLOCKS {
            return Err(Diagnostic::limit(
                span,
                format!("conditions are nested past the limit of {MOST_OPEN_BLOCKS} here"),
            )
            .fix("put the cases in a table"));
        }
        Ok(())
    }

    fn by_form(&mut self, expr: &'a Expr) -> Result<Value<'a>> {
        let span = &expr.span;
        Ok(match &expr.kind {
            ExprKind::Number(number) => Value::Number(Number::from(*number)),
            ExprKind::Truth(truth) => Value::Truth(if *truth { TRUE } else { FALSE }),
            ExprKind::Word(word) => Value::Word(WordChoice::only(word)),
            ExprKind::Name(name) => self.resolve(name, span)?,
            ExprKind::Attribute(owner, name) => self.attribute(owner, name, span)?,
            ExprKind::Call(name, arguments) => self.call(name, arguments, span)?,
            ExprKind::AttributeCall(owner, name, arguments) => self.attribute_call(owner, name, arguments, span)?,
            ExprKind::Lookup(lookup) => self.look_up(lookup, span)?,
            ExprKind::Dice(dice) => Value::Number(Number::whole(self.dice(dice, span)?)),
            ExprKind::Negate(inner) => {
                let number = self.number(inner)?;
                Value::Number(self.negate(number, span))
            }
            ExprKind::Not(inner) => {
                let truth = self.truth(inner)?;
                Value::Truth(self.code.not(truth))
            }
            ExprKind::Arithmetic(op, a, b) => {
                let (a, b) = (self.number(a)?, self.number(b)?);
                Value::Number(self.arithmetic(*op, a, b, span))
            }
            ExprKind::Compare(comparison, a, b) => {
                let left = self.value(a)?;
                Value::Truth(self.compare_with(*comparison, (left, a), b)?)
            }
            ExprKind::And(a, b) => {
                let first = self.truth(a)?;
                Value::Truth(self.and_then(first, |this| this.truth(b))?)
            }
            ExprKind::Or(a, b) => {
                let first = self.truth(a)?;
                Value::Truth(self.or_else(first, |this| this.truth(b))?)
            }
            ExprKind::InList(sought, list) => {
                let (value, mut found) = (self.value(sought)?, FALSE);
                for entry in list {
                    found = self
                        .or_else(found, |this| this.compare_with(Comparison::Equal, (value.clone(), sought), entry))?;
                }
                Value::Truth(found)
            }
            ExprKind::InRange(sought, low, high) => {
                let value = self.value(sought)?;
                let above = self.compare_with(low.comparison, (value.clone(), sought), &low.limit)?;
                let below = self.compare_with(high.comparison, (value, sought), &high.limit)?;
                Value::Truth(self.code.and(above, below))
            }
            ExprKind::If(condition, then, otherwise) => {
                let condition = self.truth(condition)?;
                self.choose(condition, span, |this| this.value(then), |this| this.value(otherwise))?
            }
        })
    }

    /// `first and ..`, stopping early.
    pub fn and_then(&mut self, first: Operand, second: impl FnOnce(&mut Self) -> Result<Operand>) -> Result<Operand> {
        Ok(self.guarded(first, second)?.map_or(FALSE, |second| self.code.and(first, second)))
    }

    fn or_else(&mut self, first: Operand, second: impl FnOnce(&mut Self) -> Result<Operand>) -> Result<Operand> {
        let fails = self.code.not(first);
        Ok(self.guarded(fails, second)?.map_or(TRUE, |second| self.code.select(first, TRUE, second)))
    }
}
