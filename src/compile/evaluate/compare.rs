//! Comparisons of numbers, words, combatants and sides.

use super::{context::Context, evaluator::Evaluator};
use crate::{
    compile::{
        emit::{Emits, FALSE},
        value::{Storable, Value},
    },
    diagnostic::{Diagnostic, Result, Span},
    model::{Binary, Operand},
    syntax::{Comparison, Expr},
};

impl Evaluator<'_> {
    pub(super) fn comparison(&mut self, cx: Context, comparison: Comparison, a: &Expr, b: &Expr) -> Result<Operand> {
        if matches!(comparison, Comparison::Equal | Comparison::NotEqual) {
            for (sought, other) in [(a, b), (b, a)] {
                if let Some(empty) = self.is_empty_or(cx, sought, std::slice::from_ref(other))? {
                    return Ok(if comparison == Comparison::Equal { empty } else { self.emit.code.not(empty) });
                }
            }
        }
        if let Some(holds) = self.compare_place(cx, comparison, a, b)? {
            return Ok(holds);
        }
        let left = self.value(cx, a)?;
        self.compare_with(cx, comparison, (left, a), b)
    }

    pub(super) fn is_among<'e>(
        &mut self,
        cx: Context,
        (value, sought): (Value, &Expr),
        mut list: impl Iterator<Item = &'e Expr>,
    ) -> Result<Operand> {
        list.try_fold(FALSE, |found, entry| {
            self.or_else(found, |this| this.compare_with(cx, Comparison::Equal, (value.clone(), sought), entry))
        })
    }

    /// Compares a value, and the expression that gave it, with another expression.
    pub(super) fn compare_with(
        &mut self,
        cx: Context,
        comparison: Comparison,
        (left, a): (Value, &Expr),
        b: &Expr,
    ) -> Result<Operand> {
        let right = self.value(cx, b)?;
        self.compare(comparison, (left, a), (right, b))
    }

    pub(super) fn compare(
        &mut self,
        comparison: Comparison,
        (left, a): (Value, &Expr),
        (right, b): (Value, &Expr),
    ) -> Result<Operand> {
        let (op, swapped) = match comparison {
            Comparison::Equal => return self.equal((left, a), (right, b)),
            Comparison::NotEqual => return self.equal((left, a), (right, b)).map(|equal| self.emit.code.not(equal)),
            Comparison::Less => (Binary::Less, false),
            Comparison::AtMost => (Binary::AtMost, false),
            Comparison::Greater => (Binary::Less, true),
            Comparison::AtLeast => (Binary::AtMost, true),
        };
        let (left, right) = (self.emit.as_number(left, &a.span)?, self.emit.as_number(right, &b.span)?);
        let (first, second) = if swapped { (right, left) } else { (left, right) };
        Ok(self.emit.compare_numbers(op, first, second, &a.span))
    }

    pub(super) fn equal(&mut self, (left, a): (Value, &Expr), (right, b): (Value, &Expr)) -> Result<Operand> {
        let own_kind = |value: &Value| if let Value::Entry(choice) = value { choice.kind() } else { None };
        let between_entries = own_kind(&left).max(own_kind(&right)).filter(|&kind| kind >= Storable::Word);
        let firm = left.firm_kind().or(right.firm_kind());
        let mut resolve = |value| match value {
            // Beside a word, a cell is its spelling, whatever else it may be.
            Value::Entry(choice) if firm == Some(Storable::Word) && choice.kind().is_some() => {
                Ok(Value::Word(self.emit.entry_as_word(&choice)))
            }
            value => self.emit.resolve_entry(value, firm.or(between_entries)),
        };
        Ok(match (resolve(left)?, resolve(right)?) {
            (Value::Never, _) | (_, Value::Never) => FALSE,
            (Value::Word(left), Value::Word(right)) => {
                self.slips.compared(a, &right);
                self.slips.compared(b, &left);
                self.emit.equal_words(&left, &right)
            }
            (Value::Mixed(mixed), Value::Word(word)) | (Value::Word(word), Value::Mixed(mixed)) => {
                let (_, own, _) = self.emit.parts(&mixed);
                [a, b].into_iter().for_each(|side| self.slips.compared(side, &own));
                let place = self.emit.mixed_place_in(&word.words, &mixed);
                self.emit.code.binary(Binary::Equal, place, word.index)
            }
            (left @ Value::Roll(_), right) | (left, right @ Value::Roll(_)) => {
                let (left, right) = (self.emit.as_number(left, &a.span)?, self.emit.as_number(right, &b.span)?);
                self.emit.compare_numbers(Binary::Equal, left, right, &a.span)
            }
            (left, right) if left.is_mixed_with(&right) => {
                let (left, right) = (self.emit.as_mixed(left, &a.span)?, self.emit.as_mixed(right, &b.span)?);
                let ([left, right], _) = self.emit.on_common_words(&left, &right);
                self.emit.code.binary(Binary::Equal, left, right)
            }
            (Value::Holder(left), Value::Holder(right)) if left.tier == right.tier => {
                self.emit.code.binary(Binary::Equal, left.index, right.index)
            }
            (left @ (Value::Number(_) | Value::Truth(_)), right @ (Value::Number(_) | Value::Truth(_))) => {
                let (left, right) = (self.emit.as_number(left, &a.span)?, self.emit.as_number(right, &b.span)?);
                self.emit.compare_numbers(Binary::Equal, left, right, &a.span)
            }
            (left, right) => return Err(unlike((&left, &a.span), (&right, &b.span))),
        })
    }
}

fn unlike((left, a): (&Value, &Span), (right, b): (&Value, &Span)) -> Diagnostic {
    let fix = match (left, right) {
        (Value::Holder(_), Value::Holder(_)) => "compare sides with sides, as in `c.side == heroes`",
        (Value::Holder(_), _) | (_, Value::Holder(_)) => {
            "compare one of its attributes, or compare it with its own kind"
        }
        _ => "compare words with words in single quotes, and numbers with numbers",
    };
    Diagnostic::meaning(a, format!("{} cannot be compared with {}", left.described(), right.described()))
        .labelled(b, format!("this is {}", right.described()))
        .fix(fix)
}
