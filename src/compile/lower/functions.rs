//! The built-in functions.

use num_rational::Rational64;

use super::{
    Lowerer, Phrase,
    event::Dependence,
    names::wrong_arguments,
    traps::{Site, Sprung},
};
use crate::{
    compile::{
        builder::{FALSE, Opening, TRUE},
        script::Role,
        value::{Number, Tier, Value, Who},
    },
    diagnostic::{Diagnostic, Result, Span},
    limits,
    model::{Binary, Faces, Operand, Operand::Const, Pool, Range, Reduction},
    syntax::{Arithmetic, BuiltinFunction, BuiltinName, Expr, ExprKind},
};

impl<'a> Lowerer<'a> {
    pub(super) fn builtin_function(
        &mut self,
        function: BuiltinFunction,
        arguments: &'a [Expr],
        span: &'a Span,
    ) -> Result<Value<'a>> {
        use BuiltinFunction::*;
        Ok(Value::Number(match (function, arguments) {
            (Min, [_, _, ..]) => self.extreme(Binary::Min, arguments, span)?,
            (Max, [_, _, ..]) => self.extreme(Binary::Max, arguments, span)?,
            (NthHighest, [rank, values @ ..]) if values.len() > 1 => self.nth_highest(rank, values, span)?,
            (Abs, [x]) => {
                let x = self.number(x)?;
                let negated = self.negate(x, span);
                self.on_tops(Binary::Max, x, negated, span)
            }
            (Floor | Ceil | Round, [x]) => {
                let x = self.number(x)?;
                Number::whole(self.rounded(function, x, span))
            }
            (Clamp, [x, low, high]) => self.clamp([x, low, high], span)?,
            (OneIn, [n]) => {
                let bottom = self.whole(n)?;
                return self.chance(Number { top: TRUE, bottom }, span);
            }
            (Percent, [p]) => {
                let p = self.number(p)?;
                let share = self.arithmetic(Arithmetic::Multiply, p, Rational64::new(1, 100).into(), span);
                return self.chance(share, span);
            }
            (Times, [count, x]) => self.times(count, x, span)?,
            (MaxRoll, [x]) => {
                let outer = std::mem::replace(&mut self.scope.maximised, true);
                let (value, dependence) = self.tracking(|this| this.value(x))?;
                self.scope.maximised = outer;
                return self.needs_fresh_dice(&dependence, "`max_roll` cannot change it").map(|()| value);
            }
            (Total, [side, x]) => return self.total(side, x, span),
            (AtStart, [x]) => return self.starting_value_of(x),
            (IsSet, [attribute]) => return self.is_set(attribute),
            (Refuse, [Expr { kind: ExprKind::Word(message), .. }]) => {
                let message = message.clone();
                self.trap(TRUE, span, &[], move |span, _| Diagnostic::trial(span, message.as_str()));
                return Ok(Value::Never);
            }
            (Refuse, [other]) => {
                return Err(
                    Diagnostic::meaning(&other.span, "`refuse` takes a message").fix("write it in single quotes")
                );
            }
            (Min | Max | NthHighest, [.., Expr { kind: ExprKind::Dice(_), span: pool }]) => {
                return Err(Diagnostic::meaning(pool, format!("`{}` is one number: the sum of its dice", pool.text()))
                    .fix("to keep the highest or lowest dice, write them as in `2d20kh1` or `2d20kl1`")
                    .fix("or list the dice, as in `nth_highest(2, d20, d20, d20)`"));
            }
            _ => return Err(wrong_arguments(usage(function), arguments.len(), span)),
        }))
    }

    fn extreme(&mut self, op: Binary, arguments: &'a [Expr], span: &Span) -> Result<Number> {
        let numbers = self.rivals(arguments)?;
        Ok(numbers.into_iter().reduce(|a, b| self.on_tops(op, a, b, span)).unwrap_or(Number::ZERO))
    }

    /// Numbers to choose among. Writing the same held roll twice is a slip for rolling twice.
    fn rivals(&mut self, arguments: &'a [Expr]) -> Result<Vec<Number>> {
        let mut seen = rustc_hash::FxHashSet::default();
        let lower = |argument: &'a Expr| {
            let (number, dependence) = self.tracking(|this| this.number(argument))?;
            if !seen.insert(argument.span.text().split_whitespace().collect::<String>()) {
                self.needs_fresh_dice(&dependence, "it is the same each time that it is mentioned")?;
            }
            Ok(number)
        };
        arguments.iter().map(lower).collect()
    }

    fn nth_highest(&mut self, rank: &'a Expr, values: &'a [Expr], span: &'a Span) -> Result<Number> {
        let (count, place) = (values.len() as i64, self.whole(rank)?);
        let allowed = self.code.clamp(place, Range::new(1, count));
        let outside = self.code.binary(Binary::NotEqual, allowed, place);
        self.trap(outside, &rank.span, &[place], move |span, values| {
            Diagnostic::trial(span, format!("there is no number {} among {count}", values[0]))
                .fix(format!("use a place from 1 to {count}"))
        });
        // Insertion into a sorted list, of which only the top can matter.
        let mut sorted: Vec<Number> = Vec::new();
        for mut sinking in self.rivals(values)? {
            for kept in &mut sorted {
                (*kept, sinking) =
                    (self.on_tops(Binary::Max, *kept, sinking, span), self.on_tops(Binary::Min, *kept, sinking, span));
            }
            sorted.push(sinking);
            sorted.truncate(self.code.range(allowed).high as usize);
            self.check_size(span)?;
        }
        (1..).zip(sorted).try_fold(Number::ZERO, |so_far, (place, number)| {
            let reached = self.code.binary(Binary::AtMost, Const(place), allowed);
            self.select_number(reached, number, so_far, span)
        })
    }

    fn rounded(&mut self, how: BuiltinFunction, x: Number, span: &Span) -> Operand {
        let (down, left_over) = (self.floor(x), self.code.binary(Binary::Remainder, x.top, x.bottom));
        let goes_up = match how {
            BuiltinFunction::Ceil => self.code.positive(left_over),
            BuiltinFunction::Round => {
                let short = self.code.binary(Binary::Subtract, x.bottom, left_over);
                self.code.binary(Binary::AtMost, short, left_over)
            }
            _ => FALSE,
        };
        self.checked(Binary::Add, down, goes_up, span)
    }

    fn clamp(&mut self, [x, low, high]: [&'a Expr; 3], span: &Span) -> Result<Number> {
        let (x, low, high) = (self.number(x)?, self.number(low)?, self.number(high)?);
        let crossed = self.compare_numbers(Binary::Less, high, low, span);
        self.trap(crossed, span, &[], |span, _| {
            Diagnostic::trial(span, "the low bound is above the high one").fix("write it as `clamp(x, low, high)`")
        });
        let raised = self.on_tops(Binary::Max, x, low, span);
        Ok(self.on_tops(Binary::Min, raised, high, span))
    }

    /// True with this chance.
    fn chance(&mut self, chance: Number, span: &'a Span) -> Result<Value<'a>> {
        self.fresh_dice(span)?;
        let sides = self.sides(chance.bottom, span);
        let roll = self.code.roll(Pool::plain(Const(1), Faces::Numbered(sides)));
        let happens = Value::Truth(self.code.binary(Binary::AtMost, roll, chance.top));
        self.narrate(Role::Detail, || vec![Phrase::text(format!("{} comes up ", span.text())), happens.clone().into()]);
        Ok(happens)
    }

    fn times(&mut self, count: &'a Expr, x: &'a Expr, span: &'a Span) -> Result<Number> {
        let passes = self.whole(count)?;
        let passes = self.counted(passes, limits::POOL_DICE, "repeats in `times`", &count.span);
        self.code.open(Opening::Straight);
        let earlier_rolls = self.slips.rolls.len();
        let ((term, dependence), traps) = self.collecting(|this| {
            let (term, dependence) = this.tracking(|this| this.number(x))?;
            let overflows = this.code.binary(Binary::MultiplyOverflows, term.top, passes);
            this.trap_overflow(overflows, span);
            Ok((term, dependence))
        })?;
        let repeats = self.code.range(passes).high > 1;
        if repeats {
            self.needs_fresh_dice(&dependence, "`times` would only multiply it")?;
            self.slips.end_times(earlier_rolls, span);
        }
        if !repeats || !self.code.block_rolls() {
            self.code.close_in_place();
            let ran = self.code.positive(passes);
            self.set_traps(ran, &traps);
            return Ok(Number { top: self.code.binary(Binary::Multiply, term.top, passes), ..term });
        }
        if term.bottom.reg().is_some() {
            return Err(Diagnostic::meaning(&x.span, "`times` cannot add up fractions whose divisor varies")
                .fix(format!("round each: `round({})`; or divide the sum instead", x.span.text())));
        }
        // Traps leave the loop as further results: whether each sprang, and its values when it last did.
        let faults: Vec<_> = (traps.iter().map(|(&site, &condition)| (condition, self.traps.sites[site].clone())))
            .filter(|(_, site)| !matches!(site.sprung, Sprung::Note(_)))
            .collect();
        let mut terms = vec![(Reduction::Sum, term.top)];
        for (condition, site) in &faults {
            let values = site.values.iter().map(|&value| self.code.select(*condition, value, Const(0)));
            terms.extend([*condition].into_iter().chain(values).map(|term| (Reduction::LastNonZero, term)));
        }
        let mut results = self.code.close_times(passes, &terms).into_iter();
        let sum = Number { top: results.next().unwrap_or(FALSE), ..term };
        for (_, site) in faults {
            let sprang = results.next().unwrap_or(FALSE);
            self.add_site(sprang, Site { values: results.by_ref().take(site.values.len()).collect(), ..site });
        }
        self.narrate(Role::Detail, || vec![Phrase::text(format!("{} rolls ", span.text())), Value::Number(sum).into()]);
        Ok(sum)
    }

    /// Refuses an expression that holds a roll where the user can only have meant it to be rolled anew.
    fn needs_fresh_dice(&self, dependence: &Dependence, consequence: &str) -> Result<()> {
        let Some(held) = dependence.held_roll.filter(|_| !dependence.fresh_dice) else { return Ok(()) };
        let (text, name) = (held.text(), held.text().rsplit('.').next().unwrap_or_default());
        let fix = if text == BuiltinName::Base.name() {
            "wrap the function that rolls it instead, as in `\"attack_die()\" = \"max(base(), base())\"`".to_owned()
        } else if self.scope.parameters.iter().any(|&(parameter, _)| parameter == text) {
            "an argument is rolled once, before the call: make the roll a function, and call that here".to_owned()
        } else if let Some(roll) = self.slips.rolls.iter().rfind(|roll| std::ptr::eq(roll.mention, held)) {
            roll.how_to_roll_afresh(self.cell)
        } else {
            format!("make it a function, as in `\"{name}()\" = \"d20\"`, and call `{text}()` for each new roll")
        };
        Err(Diagnostic::meaning(held, format!("`{text}` is already rolled, so {consequence}")).fix(fix))
    }

    fn total(&mut self, side: &'a Expr, x: &'a Expr, span: &'a Span) -> Result<Value<'a>> {
        let Some(who) = self.owner(side)? else { return Ok(Value::Never) };
        if who.tier != Tier::Side {
            return Err(Diagnostic::meaning(&side.span, "`total` sums over a side, but this is a combatant")
                .fix(format!("write `{}.side`", side.span.text())));
        }
        self.by_profile(
            &who,
            span,
            |_, side| side,
            |this, who| {
                let mut sum = Number::ZERO;
                for group in this.roster.groups_on(who.profiles[0]) {
                    let headcount = this.headcount(group)?;
                    for (earlier, index) in (0..).zip(this.roster.groups[group].members.clone()) {
                        let present = this.code.binary(Binary::Less, Const(earlier), headcount);
                        let member = Who::member(Const(index.into()), [group]);
                        if let Some(term) =
                            this.guarded(present, |this| this.as_subject(member, |this| this.number(x)))?
                        {
                            let term = this.select_number(present, term, Number::ZERO, span)?;
                            sum = this.arithmetic(Arithmetic::Add, sum, term, span);
                        }
                    }
                }
                Ok(Value::Number(sum))
            },
        )
    }
}

fn usage(function: BuiltinFunction) -> &'static str {
    match function {
        BuiltinFunction::Min => "min(a, b, ...)",
        BuiltinFunction::Max => "max(a, b, ...)",
        BuiltinFunction::NthHighest => "nth_highest(k, a, b, ...)",
        BuiltinFunction::Abs => "abs(x)",
        BuiltinFunction::Floor => "floor(x)",
        BuiltinFunction::Ceil => "ceil(x)",
        BuiltinFunction::Round => "round(x)",
        BuiltinFunction::Clamp => "clamp(x, low, high)",
        BuiltinFunction::OneIn => "one_in(n)",
        BuiltinFunction::Percent => "percent(p)",
        BuiltinFunction::Times => "times(n, x)",
        BuiltinFunction::MaxRoll => "max_roll(x)",
        BuiltinFunction::Total => "total(side, x)",
        BuiltinFunction::AtStart => "at_start(x)",
        BuiltinFunction::IsSet => "is_set(c.attribute)",
        BuiltinFunction::Refuse => "refuse('message')",
    }
}
