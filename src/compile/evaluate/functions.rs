//! The built-in functions.

use num_rational::Rational64;
use rustc_hash::FxHashSet;

use super::{calls::wrong_arguments, context::Context, evaluator::Evaluator};
use crate::{
    compile::{
        emit::{BlockKind, Emits, FALSE, Phrase, TRUE},
        script::LineKind,
        slips::Dependence,
        value::{Fraction, Roll, Value},
    },
    diagnostic::{Diagnostic, Result, Span},
    limits,
    model::{Binary, Operand, Operand::Const, Range, Reduction},
    syntax::{Arithmetic, BuiltinFunction, BuiltinName, Expr, ExprKind},
};

impl Evaluator<'_> {
    pub(super) fn builtin_function(
        &mut self,
        cx: Context,
        function: BuiltinFunction,
        arguments: &[Expr],
        span: &Span,
    ) -> Result<Value> {
        use BuiltinFunction::*;
        if let Some(value) = self.pool_function(cx, function, arguments, span)? {
            return Ok(value);
        }
        Ok(Value::Number(match (function, arguments) {
            (Min, [_, _, ..]) => self.extreme(cx, Binary::Min, arguments, span)?,
            (Max, [_, _, ..]) => self.extreme(cx, Binary::Max, arguments, span)?,
            (NthHighest, [rank, values @ ..]) if values.len() > 1 => self.nth_highest(cx, rank, values, span)?,
            (Abs, [x]) => {
                let x = self.number(cx, x)?;
                let negated = self.emit.negate(x, span);
                self.emit.on_numerators(Binary::Max, x, negated, span)
            }
            (Floor | Ceil | Round, [x]) => {
                let x = self.number(cx, x)?;
                Fraction::whole(self.rounded(function, x, span))
            }
            (Clamp, [x, low, high]) => self.clamp(cx, [x, low, high], span)?,
            (OneIn, [n]) => {
                let denominator = self.whole(cx, n)?;
                let too_few = self.emit.code.binary(Binary::Less, denominator, Const(1));
                self.emit.trap(too_few, span, &[denominator], |span, values| {
                    Diagnostic::trial(span, format!("there is no such chance as 1 in {}", values[0]))
                        .fix("say what happens then, as in `n >= 1 and one_in(n)`")
                });
                return self.chance(cx, Fraction { numerator: Const(1), denominator }, span);
            }
            (Percent, [p]) => {
                let p = self.number(cx, p)?;
                let share = self.emit.arithmetic(Arithmetic::Multiply, p, Rational64::new(1, 100).into(), span);
                return self.chance(cx, share, span);
            }
            (Times, [count, x]) => return self.times(cx, count, x, span),
            (MaxRoll, [x]) => {
                let (value, dependence) = self.tracking(|this| this.value(Context { maximised: true, ..cx }, x))?;
                return self.needs_fresh_dice(cx, &dependence, "`max_roll` cannot change it").map(|()| value);
            }
            (Total, [side, x]) => return self.total(cx, side, x, span),
            (AtStart, [x]) => return self.look_back(cx, x),
            (IsSet, [attribute]) => return self.is_set(cx, attribute),
            (Refuse, [Expr { kind: ExprKind::Word(message), .. }]) => {
                let message = message.clone();
                self.emit.trap(TRUE, span, &[], move |span, _| Diagnostic::trial(span, message.as_str()));
                return Ok(Value::Never);
            }
            (Refuse, [other]) => {
                return Err(
                    Diagnostic::meaning(&other.span, "`refuse` takes a message").fix("write it in single quotes")
                );
            }
            _ => return Err(wrong_arguments(function.usage(), arguments.len(), span)),
        }))
    }

    fn extreme(&mut self, cx: Context, op: Binary, arguments: &[Expr], span: &Span) -> Result<Fraction> {
        let numbers = self.rival_numbers(cx, arguments)?;
        Ok(numbers.into_iter().reduce(|a, b| self.emit.on_numerators(op, a, b, span)).unwrap_or(Fraction::ZERO))
    }

    fn rival_numbers(&mut self, cx: Context, arguments: &[Expr]) -> Result<Vec<Fraction>> {
        let values = self.rivals(cx, arguments)?.into_iter().zip(arguments);
        values.map(|(value, argument)| self.emit.as_number(value, &argument.span)).collect()
    }

    /// Values to choose among or put together. Writing the same held roll twice is a slip for rolling twice.
    pub(super) fn rivals(&mut self, cx: Context, arguments: &[Expr]) -> Result<Vec<Value>> {
        let mut seen = FxHashSet::default();
        let lower = |argument: &Expr| {
            let (value, dependence) = self.tracking(|this| this.value(cx, argument))?;
            if !seen.insert(argument.span.text().split_whitespace().collect::<String>()) {
                self.needs_fresh_dice(cx, &dependence, "it is the same each time that it is mentioned")?;
            }
            Ok(value)
        };
        arguments.iter().map(lower).collect()
    }

    fn nth_highest(&mut self, cx: Context, rank: &Expr, values: &[Expr], span: &Span) -> Result<Fraction> {
        let (count, place) = (values.len() as i64, self.whole(cx, rank)?);
        let allowed = self.emit.code.clamp(place, Range::new(1, count));
        let outside = self.emit.code.binary(Binary::NotEqual, allowed, place);
        self.emit.trap(outside, &rank.span, &[place], move |span, values| {
            Diagnostic::trial(span, format!("there is no number {} among {count}", values[0]))
                .fix(format!("use a place from 1 to {count}"))
        });
        // Insertion into a sorted list, of which only the top can matter.
        let mut sorted: Vec<Fraction> = Vec::new();
        for mut sinking in self.rival_numbers(cx, values)? {
            for kept in &mut sorted {
                (*kept, sinking) = (
                    self.emit.on_numerators(Binary::Max, *kept, sinking, span),
                    self.emit.on_numerators(Binary::Min, *kept, sinking, span),
                );
            }
            sorted.push(sinking);
            sorted.truncate(self.emit.code.range(allowed).high as usize);
            self.check_size(cx, span)?;
        }
        (1..).zip(sorted).try_fold(Fraction::ZERO, |so_far, (place, number)| {
            let reached = self.emit.code.binary(Binary::AtMost, Const(place), allowed);
            self.emit.select_number(reached, number, so_far, span)
        })
    }

    fn rounded(&mut self, how: BuiltinFunction, x: Fraction, span: &Span) -> Operand {
        let (down, left_over) =
            (self.emit.floor(x), self.emit.code.binary(Binary::Remainder, x.numerator, x.denominator));
        let goes_up = match how {
            BuiltinFunction::Ceil => self.emit.code.positive(left_over),
            BuiltinFunction::Round => {
                let short = self.emit.code.binary(Binary::Subtract, x.denominator, left_over);
                self.emit.code.binary(Binary::AtMost, short, left_over)
            }
            _ => FALSE,
        };
        self.emit.checked(Binary::Add, down, goes_up, span)
    }

    fn clamp(&mut self, cx: Context, [x, low, high]: [&Expr; 3], span: &Span) -> Result<Fraction> {
        let (x, low, high) = (self.number(cx, x)?, self.number(cx, low)?, self.number(cx, high)?);
        let crossed = self.emit.compare_numbers(Binary::Less, high, low, span);
        self.emit.trap(crossed, span, &[], |span, _| {
            Diagnostic::trial(span, "the low bound is above the high one").fix("write it as `clamp(x, low, high)`")
        });
        let raised = self.emit.on_numerators(Binary::Max, x, low, span);
        Ok(self.emit.on_numerators(Binary::Min, raised, high, span))
    }

    /// True with this chance.
    fn chance(&mut self, cx: Context, chance: Fraction, span: &Span) -> Result<Value> {
        self.fresh_dice(cx, span)?;
        let sides = self.sides(chance.denominator, span);
        let roll = self.emit.code.one_of(sides);
        let happens = Value::Truth(self.emit.code.binary(Binary::AtMost, roll, chance.numerator));
        self.narrate(cx, LineKind::Detail, || {
            vec![Phrase::text(format!("{} comes up ", span.text())), happens.clone().into()]
        });
        Ok(happens)
    }

    fn times(&mut self, cx: Context, count: &Expr, x: &Expr, span: &Span) -> Result<Value> {
        let passes = self.whole(cx, count)?;
        let passes = self.emit.counted(passes, limits::POOL_DICE, "repeats in `times`", &count.span);
        let from = self.slips.trace.end();
        let roll = if self.store.facts.pools.opened.contains(span) {
            let dice = self.repeated(cx, passes, &x.span, &mut |this| this.value(cx.silent(), x))?;
            self.check_repeats(cx, passes, from, span)?;
            self.emit.pool(vec![dice], Some(passes), span)?.into()
        } else {
            Roll::unopened(self.sum_of_repeats(cx, passes, x, span)?, span)
        };
        Ok(Value::Roll(roll))
    }

    /// Whether there may be several `passes`, of which the trace `from` there must then have dice of its own, or none.
    fn check_repeats(&mut self, cx: Context, passes: Operand, from: usize, span: &Span) -> Result<bool> {
        let repeats = self.emit.code.range(passes).high > 1;
        if repeats {
            self.needs_fresh_dice(cx, &self.slips.trace.dependence(from), "`times` would only multiply it")?;
            self.slips.end_times(from, span);
        }
        Ok(repeats)
    }

    fn sum_of_repeats(&mut self, cx: Context, passes: Operand, x: &Expr, span: &Span) -> Result<Fraction> {
        self.emit.code.open(BlockKind::Straight);
        let from = self.slips.trace.end();
        let (term, traps) = self.collecting(|this| {
            let term = this.number(cx, x)?;
            let overflows = this.emit.code.binary(Binary::MultiplyOverflows, term.numerator, passes);
            this.emit.trap_overflow(overflows, span);
            Ok(term)
        })?;
        if !self.check_repeats(cx, passes, from, span)? || !self.emit.code.block_rolls() {
            self.emit.code.close_in_place();
            let ran = self.emit.code.positive(passes);
            self.emit.set_traps(ran, &traps);
            return Ok(Fraction { numerator: self.emit.code.binary(Binary::Multiply, term.numerator, passes), ..term });
        }
        if term.denominator.reg().is_some() {
            return Err(Diagnostic::meaning(&x.span, "`times` cannot add up fractions whose divisor varies")
                .fix(format!("round each: `round({})`; or divide the sum instead", x.span.text())));
        }
        let sums =
            self.emit.traps.close_times(&mut self.emit.code, passes, vec![(Reduction::Sum, term.numerator)], &traps);
        let sum = Fraction { numerator: sums[0], ..term };
        self.narrate(cx, LineKind::Detail, || {
            vec![Phrase::text(format!("{} rolls ", span.text())), Value::Number(sum).into()]
        });
        Ok(sum)
    }

    /// Refuses an expression that holds a roll where the user can only have meant it to be rolled anew.
    fn needs_fresh_dice(&self, cx: Context, dependence: &Dependence, consequence: &str) -> Result<()> {
        let Some(held) = dependence.held_roll.as_ref().filter(|_| !dependence.fresh_dice) else { return Ok(()) };
        let (text, name) = (held.text(), held.text().rsplit('.').next().unwrap_or_default());
        let fix = if text == BuiltinName::Base.name() {
            "wrap the function that rolls it instead, as in `\"attack_die()\" = \"max(base(), base())\"`".to_owned()
        } else if cx.role(text).is_some() {
            "it holds one roll for the whole event: write the dice here, or call a function that rolls them".to_owned()
        } else if cx.parameters.iter().any(|parameter| parameter.name == text) {
            "an argument is rolled once, before the call: make the roll a function, and call that here".to_owned()
        } else if let Some(roll) = self.slips.trace.roll_mentioned_at(held) {
            roll.how_to_roll_afresh(self.cell)
        } else {
            format!("make it a function, as in `\"{name}()\" = \"d20\"`, and call `{text}()` for each new roll")
        };
        Err(Diagnostic::meaning(held, format!("`{text}` is already rolled, so {consequence}")).fix(fix))
    }
}
