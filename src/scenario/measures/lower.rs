//! One line of arithmetic on measures, as a formula.

use indexmap::IndexMap;
use num_rational::Rational64;

use super::{
    order::{Lines, Mention, outer_parts},
    parts::Parts,
};
use crate::{
    diagnostic::{Diagnostic, Result, Span},
    formula::{Formula, Step},
    results::{Member, Quantity},
    scenario::{Constant, Reported, Working},
    syntax::{
        Arithmetic, BuiltinFunction, Comparison, Expr, ExprKind, Ident, Statistic, not_a_measure, statistic_meant,
    },
};

/// A line that has been dealt with.
#[derive(Clone, Default)]
pub struct Done<'a> {
    pub side: Option<&'a Ident>,
    /// By the kind of combatant, if it has a side.
    pub measures: IndexMap<Option<&'a str>, Reported>,
}

/// What a part of a line yields. Of two that are added together, the later in this list prevails.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Sort {
    /// A number in which there is no measure.
    Fixed,
    Percentage,
    Number,
    Truth,
}

/// The place of a step, and its sort.
type Lowered = (usize, Sort);

pub struct Lowering<'a, 'b> {
    lines: &'b Lines<'a>,
    place: usize,
    done: &'b [Done<'a>],
    member: Option<&'b Member>,
    parts: &'b mut Parts,
    formula: Formula,
    /// The constant that decides whether the current branch is taken, and what it is then.
    branch: Option<(usize, bool)>,
    /// Where each statistic and each mention of a measure starts, in order.
    measured: Vec<usize>,
}

impl<'a, 'b> Lowering<'a, 'b> {
    pub fn new(
        lines: &'b Lines<'a>,
        place: usize,
        done: &'b [Done<'a>],
        member: Option<&'b Member>,
        parts: &'b mut Parts,
    ) -> Self {
        let statistics =
            outer_parts(&lines.all[place].text.expr).filter(|it| matches!(it.kind, ExprKind::Statistic(_)));
        let spans = statistics.map(|it| &it.span).chain(lines.mentions(place).into_iter().map(|it| it.span));
        let mut measured: Vec<_> = spans.map(|span| span.bytes().start).collect();
        measured.sort_unstable();
        Self { lines, place, done, member, parts, formula: Formula::default(), branch: None, measured }
    }

    pub fn line(mut self) -> Result<(Quantity, Working)> {
        let whole = self.whole();
        if self.measured.is_empty() && is_condition(whole) {
            return Err(not_a_measure(&whole.span, None));
        }
        let (result, sort) = self.value(whole)?;
        if sort == Sort::Truth {
            return Err(Diagnostic::meaning(&whole.span, "this compares figures, but a measure is a number")
                .fix("for how often something happens, put the whole condition inside `chance(…)`")
                .fix(
                    "to set one figure against another, subtract or divide; to hold it to a bound, use `[[expect]]`",
                ));
        }
        self.formula.result = result;
        self.parts.grow(self.formula.size(), &whole.span)?;
        self.parts.join(&self.formula, &whole.span)?;
        let kind = if sort == Sort::Percentage { Quantity::Percentage } else { Quantity::Number };
        Ok((kind, Working::Formula(self.formula)))
    }

    fn whole(&self) -> &'a Expr {
        &self.lines.all[self.place].text.expr
    }

    /// The side and member that `self` stands for, which takes the line's own `for each`.
    fn whose(&self) -> Option<(&'a Ident, &'b Member)> {
        self.lines.all[self.place].text.side.as_ref().zip(self.member)
    }

    fn has_measure(&self, expr: &Expr) -> bool {
        let bytes = expr.span.bytes();
        self.measured.get(self.measured.partition_point(|&start| start < bytes.start)).is_some_and(|it| *it < bytes.end)
    }

    fn value(&mut self, expr: &'a Expr) -> Result<Lowered> {
        crate::stack::with_room(|| self.by_form(expr))
    }

    fn by_form(&mut self, expr: &'a Expr) -> Result<Lowered> {
        if let Some(mention) = self.lines.mention(self.place, expr) {
            return self.mentioned(mention);
        }
        Ok(match &expr.kind {
            ExprKind::Statistic(statistic) => {
                let sort = sort_of(Quantity::Statistic(statistic.statistic), &expr.span)?;
                let part = self.parts.within(&self.lines.all[self.place].name, statistic, self.whose())?;
                (self.formula.push(Step::Part(part)), sort)
            }
            ExprKind::Number(number) => (self.number(*number), Sort::Fixed),
            ExprKind::Negate(inner) => {
                let (inner, sort) = self.value(inner)?;
                (self.formula.push(Step::Negate(inner)), sort.min(Sort::Number))
            }
            // Even on constants, so that dividing by 0 gives an empty figure.
            ExprKind::Arithmetic(op, a, b) => {
                let ((a, first), (b, second)) = (self.value(a)?, self.value(b)?);
                let keeps_sort =
                    matches!(op, Arithmetic::Add | Arithmetic::Subtract) || first.max(second) == Sort::Fixed;
                (
                    self.arithmetic(*op, a, b),
                    if keeps_sort { first.max(second).min(Sort::Number) } else { Sort::Number },
                )
            }
            _ if !self.has_measure(expr) => {
                let constant = self.constant(expr, false)?;
                (self.formula.push(Step::Constant(constant)), Sort::Fixed)
            }
            ExprKind::If(condition, a, b) => self.choice(condition, [a, b])?,
            ExprKind::Call(name, arguments) => self.call(name, arguments, expr)?,
            _ => (self.test(expr)?, Sort::Truth),
        })
    }

    fn mentioned(&mut self, Mention { line, member, span }: Mention) -> Result<Lowered> {
        let (Done { side, measures }, name) = (&self.done[line], &self.lines.all[line].name.text);
        let wanted = member.or(self.member.filter(|_| side.is_some()).map(|own| own.combatant.as_str()));
        let Some(measure) = measures.get(&wanted) else {
            let member = wanted.unwrap_or_default();
            let fault = Diagnostic::meaning(span, format!("the measure `{name}` has no part for `{member}`"));
            return Err(match side {
                Some(_) => fault.offer(member, "its members are", measures.keys().flatten().copied()),
                None => fault.fix(format!("write `{name}` without brackets")),
            });
        };
        let sort = sort_of(measure.kind, span)?;
        Ok(match &measure.working {
            Working::Measured(part) => (self.formula.push(Step::Part(*part)), sort),
            Working::Formula(formula) => {
                self.parts.grow(formula.size(), span)?;
                (self.formula.include(formula), sort)
            }
        })
    }

    fn constant(&mut self, expr: &Expr, is_condition: bool) -> Result<usize> {
        let member = self.whose().map(|(side, member)| (side.text.clone(), member.combatant.clone()));
        let (expr, bare_line) = (expr.clone(), self.measured.is_empty().then(|| self.whole().span.clone()));
        self.parts.constant(Constant { expr, is_condition, bare_line, member, needed_if: self.branch })
    }

    fn choice(&mut self, condition: &'a Expr, branches: [&'a Expr; 2]) -> Result<Lowered> {
        let constant = (!self.has_measure(condition)).then(|| self.constant(condition, true)).transpose()?;
        let test = match constant {
            Some(constant) => self.formula.push(Step::Constant(constant)),
            None => self.condition(condition)?,
        };
        let outer = self.branch;
        let mut lower = |expr, truth| {
            self.branch = constant.map(|constant| (constant, truth)).or(outer);
            self.value(expr)
        };
        let ((a, first), (b, second)) = (lower(branches[0], true)?, lower(branches[1], false)?);
        self.branch = outer;
        let sort = if first == second { first } else { first.max(second).min(Sort::Number) };
        Ok((self.formula.push(Step::If(test, a, b)), sort))
    }

    fn condition(&mut self, expr: &'a Expr) -> Result<usize> {
        if !self.has_measure(expr) {
            let constant = self.constant(expr, true)?;
            return Ok(self.formula.push(Step::Constant(constant)));
        }
        match self.value(expr)? {
            (step, Sort::Truth) => Ok(step),
            _ => Err(Diagnostic::meaning(&expr.span, "this is a figure, and not true or false")
                .fix(format!("compare it, as in `{} > 0`", expr.span.text()))
                .fix("to ask about each trial, put the whole expression inside `chance(…)` or `mean(…)`")),
        }
    }

    /// A condition that has a measure in it.
    fn test(&mut self, expr: &'a Expr) -> Result<usize> {
        let [no, yes] = [0, 1].map(|truth| self.number(truth.into()));
        let step = match &expr.kind {
            ExprKind::Compare(comparison, a, b) => {
                let (a, b) = (self.value(a)?.0, self.value(b)?.0);
                return Ok(self.compare(*comparison, a, b));
            }
            ExprKind::InRange(value, low, high) => {
                let (value, from, to) = (self.value(value)?.0, self.value(&low.limit)?.0, self.value(&high.limit)?.0);
                Step::If(self.compare(low.comparison, value, from), self.compare(high.comparison, value, to), no)
            }
            ExprKind::Not(inner) => Step::If(self.condition(inner)?, no, yes),
            ExprKind::And(a, b) => Step::If(self.condition(a)?, self.condition(b)?, no),
            ExprKind::Or(a, b) => Step::If(self.condition(a)?, yes, self.condition(b)?),
            _ => return Err(cannot_take_measure(expr)),
        };
        Ok(self.formula.push(step))
    }

    fn compare(&mut self, comparison: Comparison, a: usize, b: usize) -> usize {
        let [more, less] = [(a, b), (b, a)].map(|(a, b)| {
            let lead = self.arithmetic(Arithmetic::Subtract, a, b);
            self.formula.push(Step::IsPositive(lead))
        });
        let (either, one) = (self.formula.push(Step::Max(more, less)), self.number(1.into()));
        match comparison {
            Comparison::Greater => more,
            Comparison::Less => less,
            Comparison::NotEqual => either,
            Comparison::AtMost => self.arithmetic(Arithmetic::Subtract, one, more),
            Comparison::AtLeast => self.arithmetic(Arithmetic::Subtract, one, less),
            Comparison::Equal => self.arithmetic(Arithmetic::Subtract, one, either),
        }
    }

    fn call(&mut self, name: &Ident, arguments: &'a [Expr], call: &Expr) -> Result<Lowered> {
        use BuiltinFunction::{Abs, Ceil, Clamp, Floor, Max, Min, Round};
        let function = BuiltinFunction::named(&name.text);
        let function = function.filter(|it| matches!(it, Abs | Ceil | Clamp | Floor | Max | Min | Round));
        let function = function.ok_or_else(|| cannot_take_measure(call))?;
        let lowered = arguments.iter().map(|argument| self.value(argument)).collect::<Result<Vec<_>>>()?;
        let (steps, sorts): (Vec<_>, Vec<_>) = lowered.into_iter().unzip();
        let sort = sorts.into_iter().max().unwrap_or(Sort::Number).min(Sort::Number);
        Ok(match (function, &steps[..]) {
            (Max, [first, others @ ..]) if !others.is_empty() => {
                (others.iter().fold(*first, |a, &b| self.max(a, b)), sort)
            }
            (Min, [first, others @ ..]) if !others.is_empty() => {
                (others.iter().fold(*first, |a, &b| self.min(a, b)), sort)
            }
            (Clamp, &[x, low, high]) => {
                if let [_, Expr { kind: ExprKind::Number(low), .. }, Expr { kind: ExprKind::Number(high), .. }] =
                    arguments
                    && low > high
                {
                    let fault = Diagnostic::meaning(&call.span, "the low bound is above the high one");
                    return Err(fault.fix("write it as `clamp(x, low, high)`"));
                }
                let raised = self.max(x, low);
                (self.min(raised, high), sort)
            }
            (Abs, &[x]) => {
                // The 0 keeps an interval from reaching below it.
                let (negated, zero) = (self.negated(x), self.number(0.into()));
                let either = self.max(x, negated);
                (self.max(either, zero), sort)
            }
            (Floor, &[x]) => (self.formula.push(Step::Floor(x)), Sort::Number),
            (Ceil, &[x]) => {
                let negated = self.negated(x);
                let down = self.formula.push(Step::Floor(negated));
                (self.negated(down), Sort::Number)
            }
            (Round, &[x]) => {
                let half = self.number(Rational64::new(1, 2));
                let raised = self.formula.push(Step::Add(x, half));
                (self.formula.push(Step::Floor(raised)), Sort::Number)
            }
            _ => {
                let example = match function {
                    Max | Min => "a, b",
                    Clamp => "x, low, high",
                    _ => "x",
                };
                let fault =
                    Diagnostic::meaning(&call.span, format!("`{}` is given the wrong number of figures", name.text));
                return Err(fault.fix(format!("write it as `{}({example})`", name.text)));
            }
        })
    }

    fn arithmetic(&mut self, op: Arithmetic, a: usize, b: usize) -> usize {
        let step = match op {
            Arithmetic::Add => Step::Add(a, b),
            Arithmetic::Subtract => Step::Add(a, self.negated(b)),
            Arithmetic::Multiply => Step::Multiply(a, b),
            Arithmetic::Divide => Step::Divide(a, b),
            Arithmetic::FloorDivide => Step::Floor(self.formula.push(Step::Divide(a, b))),
            Arithmetic::Remainder => {
                let quotient = self.arithmetic(Arithmetic::FloorDivide, a, b);
                let taken = self.formula.push(Step::Multiply(quotient, b));
                Step::Add(a, self.negated(taken))
            }
        };
        self.formula.push(step)
    }

    fn number(&mut self, number: Rational64) -> usize {
        self.formula.push(Step::Number(number))
    }

    fn negated(&mut self, a: usize) -> usize {
        self.formula.push(Step::Negate(a))
    }

    fn max(&mut self, a: usize, b: usize) -> usize {
        self.formula.push(Step::Max(a, b))
    }

    fn min(&mut self, a: usize, b: usize) -> usize {
        let (a, b) = (self.negated(a), self.negated(b));
        let highest = self.max(a, b);
        self.negated(highest)
    }
}

fn sort_of(kind: Quantity, span: &Span) -> Result<Sort> {
    match kind {
        _ if kind.is_percentage() => Ok(Sort::Percentage),
        Quantity::Statistic(Statistic::Distribution) => {
            Err(Diagnostic::meaning(span, "a distribution is many figures, so it cannot be used as a number")
                .fix("use the `mean` of the same thing, or the chance of one outcome, as in `chance(x == 6)`")
                .fix("for the distribution of a sum, put the arithmetic inside its brackets"))
        }
        _ => Ok(Sort::Number),
    }
}

fn is_condition(expr: &Expr) -> bool {
    use ExprKind::{And, Compare, InList, InRange, Not, Or, Truth};
    matches!(expr.kind, And(..) | Compare(..) | InList(..) | InRange(..) | Not(_) | Or(..) | Truth(_))
}

fn cannot_take_measure(expr: &Expr) -> Diagnostic {
    let fault = Diagnostic::meaning(&expr.span, "a measure cannot be used here")
        .note("measures can be put together with arithmetic, comparisons, `if`, `min`, `max`, `abs`, `clamp`, `floor`, `ceil` and `round`");
    let meant = if let ExprKind::Call(name, _) = &expr.kind { statistic_meant(&name.text) } else { None };
    match meant {
        Some(meant) => fault.fix(format!("did you mean `{meant}`?")),
        None => fault
            .fix("to do this in each trial, put it inside `mean(…)`, where a name is a definition and not a measure"),
    }
}
