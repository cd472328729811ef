//! Taking a value as the kind that its place needs.

use num_rational::Rational64;

use super::{builder::FALSE, emitter::Emitter};
use crate::{
    compile::value::{Fraction, Holder, Roll, Storable, Unsummable, Value, WordChoice, is_count},
    diagnostic::{Diagnostic, Result, Span},
    model::{Binary, Operand},
    syntax::Word,
};

impl Emitter {
    pub fn as_number(&mut self, value: Value, span: &Span) -> Result<Fraction> {
        match value {
            Value::Number(number) => Ok(number),
            Value::Truth(truth) => Ok(Fraction::whole(truth)),
            Value::Entry(choice) => Ok(self.entry_as_number(&choice)),
            Value::Mixed(mixed) => Ok(Fraction::whole(self.mixed_as_number(&mixed, span))),
            Value::Never => Ok(Fraction::ZERO),
            Value::Roll(ref roll) => roll.sum.map_err(|kind| {
                let (error, pool) = (wrong_kind(&value, span, "a number"), span.text());
                match kind {
                    Unsummable::Words => error.fix(format!("count one of them, as in `count({pool}, 'ace')`")),
                    Unsummable::Cards => {
                        error.fix(format!("read a column, `{pool}.NAME`, or count the cards, `count({pool})`"))
                    }
                    Unsummable::Sets => error
                        .fix(format!("for the size of the largest set, write `max({pool})`"))
                        .fix(format!("for the number of pairs, write `count({pool}, 2)`")),
                }
            }),
            Value::Word(_) => Err(wrong_kind(&value, span, "a number")
                .fix("compare it with another word, as in `x == 'plate'`, or look it up in a table")),
            Value::Holder(_) => {
                Err(wrong_kind(&value, span, "a number")
                    .fix(format!("read one of its attributes: `{}.NAME`", span.text())))
            }
        }
    }

    pub fn as_whole(&mut self, number: Fraction, span: &Span) -> Operand {
        if number.is_whole() {
            return number.numerator;
        }
        let left_over = self.code.binary(Binary::Remainder, number.numerator, number.denominator);
        let broken = self.code.positive(left_over);
        self.trap(broken, span, &[number.numerator, number.denominator], |span, values| {
            let (text, fraction) = (unbracketed(span.text()), Rational64::new(values[0], values[1]));
            Diagnostic::trial(span, format!("a whole number is needed here, but this came to {fraction}"))
                .fix(format!("say how to round it: `floor({text})`, `ceil({text})` or `round({text})`"))
        });
        self.code.binary(Binary::Divide, number.numerator, number.denominator)
    }

    /// A number that is to be stored, or used as a count or key.
    pub fn as_count(&mut self, value: Value, span: &Span) -> Result<Operand> {
        let number = self.as_number(value, span)?;
        Ok(self.as_whole(number, span))
    }

    pub fn as_truth(&mut self, value: Value, span: &Span) -> Result<Operand> {
        let example = match value {
            Value::Truth(truth) => return Ok(truth),
            Value::Entry(choice) => return Ok(self.entry_as_truth(&choice)),
            Value::Never => return Ok(FALSE),
            Value::Roll(ref roll) if roll.is_single(|die| matches!(die, Value::Truth(_))) => {
                return self.as_count(value, span).map(|sum| self.code.positive(sum));
            }
            Value::Number(_) | Value::Roll(_) | Value::Mixed(_) => ">= 1",
            Value::Word(_) => "== 'plate'",
            Value::Holder(_) => "== attacker",
        };
        Err(wrong_kind(&value, span, "true or false").fix(format!("compare it, as in `{} {example}`", span.text())))
    }

    pub fn as_word(&mut self, value: Value, span: &Span) -> Result<WordChoice> {
        if let Some(word) = value.roll().and_then(|roll| self.only_word(roll)) {
            return Ok(word);
        }
        match value {
            Value::Word(word) => Ok(word),
            Value::Entry(choice) => Ok(self.entry_as_word(&choice)),
            Value::Never => Ok(WordChoice::only(&Word::new(""))),
            _ => Err(wrong_kind(&value, span, "a word").fix("write a word in single quotes, as in `'plate'`")),
        }
    }

    /// What a pool of one word stands for.
    fn only_word(&mut self, roll: &Roll) -> Option<WordChoice> {
        if !roll.is_single(|die| matches!(die, Value::Word(_))) {
            return None;
        }
        roll.shares().fold(None, |others, share| {
            let Value::Word(word) = &share.value else { return others };
            let is_there = self.code.positive(share.count);
            Some(others.map_or_else(|| word.clone(), |others| self.select_word(is_there, word.clone(), &others)))
        })
    }

    /// The combatant or side that an expression stands for; `None` if the trial has failed by now.
    pub fn as_holder(&mut self, value: Value, span: &Span) -> Result<Option<Holder>> {
        match value {
            Value::Holder(who) => Ok(Some(who)),
            Value::Never => Ok(None),
            _ => Err(wrong_kind(&value, span, "a combatant or a side")
                .fix("use `attacker`, `defender`, `self`, or the name of a combatant or side")),
        }
    }

    /// Gives a table's entry the kind `wanted`, or with no preference its own. A roll becomes its sum or its one word, if it can.
    pub fn resolve_entry(&mut self, value: Value, wanted: Option<Storable>) -> Result<Value> {
        let choice = match &value {
            Value::Entry(choice) => choice,
            Value::Roll(roll) => {
                return Ok(roll
                    .sum
                    .ok()
                    .map(Value::Number)
                    .or_else(|| self.only_word(roll).map(Value::Word))
                    .unwrap_or(value));
            }
            _ => return Ok(value),
        };
        let kind = match (wanted, choice.kind()) {
            (_, None) => return Ok(Value::Never),
            (Some(Storable::Truth), Some(Storable::Number)) => Storable::Number,
            (Some(Storable::Number), Some(Storable::Truth)) => Storable::Truth,
            (wanted, Some(own)) => wanted.unwrap_or(own),
        };
        Ok(match kind {
            Storable::Number => Value::Number(self.entry_as_number(choice)),
            Storable::Truth => Value::Truth(self.entry_as_truth(choice)),
            Storable::Word if !choice.recall("has counts", || choice.contents().any(is_count)) => {
                Value::Word(self.entry_as_word(choice))
            }
            Storable::Word | Storable::Mixed => Value::Mixed(self.entry_as_mixed(choice)?),
        })
    }
}

fn wrong_kind(value: &Value, span: &Span, needed: &str) -> Diagnostic {
    Diagnostic::meaning(span, format!("`{}` is {}, but {needed} is needed here", span.text(), value.described()))
}

/// `(a / 2)` as `a / 2`, but `(a + 1) / (b + 1)` as it is.
fn unbracketed(text: &str) -> &str {
    let inner = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    inner.filter(|inner| !inner.contains(['(', ')'])).unwrap_or(text)
}
