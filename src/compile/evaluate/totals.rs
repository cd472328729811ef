//! Sums over a side: its size, and `total`.
//!
//! A total has a term for each member, unless the terms are fixed. Then it is a weighted sum of the groups' headcounts,
//! and with many groups that is worked out once, as the side is made.

use super::{
    context::{Context, Moment},
    evaluator::Evaluator,
};
use crate::{
    compile::{
        emit::{BlockKind, Emits},
        value::{Fraction, Holder, Tier, Value},
    },
    diagnostic::{Diagnostic, Result, Span},
    model::{Binary, Lifetime, Op, Operand, Operand::Const, Range, Statement, walk},
    syntax::{Arithmetic, Expr},
};

/// Up to this many terms are written out at each use.
const FEW_TERMS: usize = 16;

impl Evaluator<'_> {
    /// `total(side, x)`
    pub(super) fn total(&mut self, cx: Context, side: &Expr, x: &Expr, span: &Span) -> Result<Value> {
        let Some(who) = self.owner(cx, side)? else { return Ok(Value::Never) };
        if who.tier != Tier::Side {
            return Err(Diagnostic::meaning(&side.span, "`total` sums over a side, but this is a combatant")
                .fix(format!("write `{}.side`", side.span.text())));
        }
        self.by_profile(&who, span, &who.profiles, |this, who| {
            let side = who.profiles[0];
            Ok(Value::Number(match this.fixed_terms(cx, side, x)? {
                Some((weights, denominator)) => {
                    Fraction { numerator: this.weighted_headcount(cx, side, weights)?, denominator }
                }
                None => this.member_by_member(cx, side, x, span)?,
            }))
        })
    }

    fn member_by_member(&mut self, cx: Context, side: usize, x: &Expr, span: &Span) -> Result<Fraction> {
        let mut sum = Fraction::ZERO;
        for group in self.store.roster.groups_on(side) {
            let headcount = self.headcount(cx, group)?;
            for (earlier, index) in (0..).zip(self.store.roster.groups[group].members.clone()) {
                let present = self.emit.code.binary(Binary::Less, Const(earlier), headcount);
                let member = Holder::member(Const(index.into()), [group]);
                if let Some(term) = self.guarded(present, |this| this.number(cx.about(&member), x))? {
                    let term = self.emit.select_number(present, term, Fraction::ZERO, span)?;
                    sum = self.emit.arithmetic(Arithmetic::Add, sum, term, span);
                }
            }
        }
        Ok(sum)
    }

    /// For a large side, if `x` is a small constant for each group: the numerators, and what they are over.
    fn fixed_terms(&mut self, cx: Context, side: usize, x: &Expr) -> Result<Option<(Vec<i32>, Operand)>> {
        let (members, groups) = (self.store.roster.sides[side].members.clone(), self.store.roster.groups_on(side));
        let may_try = members.len() > FEW_TERMS && self.cell.choices.is_empty() && self.alike.may_share();
        let Some(indices) = Range::of_indices(&members).filter(|_| may_try) else { return Ok(None) };
        let (index, from) = (self.emit.code.register(indices), self.slips.trace.end());
        let anyone = Holder::member(Operand::Reg(index), groups);
        let (code, term) =
            self.block(BlockKind::Loop, |this| this.with_own_names(|this| this.number(cx.about(&anyone), x)))?;
        let mut only_computes = true;
        walk(&code, &mut |statement| {
            only_computes &= matches!(statement, Statement::Let(..) | Statement::When { .. })
                && !matches!(statement, Statement::Let(_, Op::Roll(_)));
        });
        let weight = |group: usize| {
            let mut values = self.store.roster.groups[group]
                .members
                .clone()
                .map(|member| i32::try_from(self.emit.code.value_where(term.numerator, index, member.into())?).ok());
            let first = values.next().unwrap_or(Some(0));
            first.filter(|_| values.all(|other| other == first))
        };
        let weights: Option<Vec<_>> = self.store.roster.sides[side].groups.clone().map(weight).collect();
        let weights = weights.filter(|_| only_computes && term.denominator.constant().is_some());
        if weights.is_none() {
            self.slips.trace.forget(from);
        }
        Ok(weights.map(|weights| (weights, term.denominator)))
    }

    /// How many a side started with.
    pub fn size_of(&mut self, cx: Context, side: usize) -> Result<Operand> {
        self.weighted_headcount(cx, side, vec![1; self.store.roster.sides[side].groups.len()])
    }

    /// There is a weight for each of the side's groups. Headcounts are too small for the sum to overflow.
    fn weighted_headcount(&mut self, cx: Context, side: usize, weights: Vec<i32>) -> Result<Operand> {
        let (is_listed, key) = (self.store.roster.listed == Some(side), (side, weights));
        let sum = |this: &mut Self, cx: Context| {
            this.store.roster.sides[side].groups.clone().zip(&key.1).try_fold(Const(0), |sum, (group, &weight)| {
                let count = this.headcount(cx, group)?;
                let term = this.emit.code.binary(Binary::Multiply, count, Const(weight.into()));
                Ok(this.emit.code.binary(Binary::Add, sum, term))
            })
        };
        // The second is an error, which reading a headcount reports.
        if key.1.len() <= FEW_TERMS || (is_listed && cx.moment == Moment::StartingValues) {
            return sum(self, cx);
        }
        let variable = match self.store.weighted_headcounts.get(&key) {
            Some(&variable) => variable,
            None => self.among_starts(cx, is_listed, |this, cx| {
                let sum = sum(this, cx)?;
                let variable = this.emit.code.variable(1, this.emit.code.range(sum), Lifetime::Trial);
                this.emit.code.store(variable, Const(0), sum);
                Ok(variable)
            })?,
        };
        self.store.weighted_headcounts.insert(key, variable);
        let fixed = self.emit.code.variable_range(variable).constant();
        Ok(fixed.map_or_else(|| self.emit.code.load(variable, Const(0)), Const))
    }
}
