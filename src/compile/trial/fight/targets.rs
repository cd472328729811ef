//! Going through the several targets of an action.
//!
//! Every candidate's score and cost are noted before the action does anything. Drawing the targets one at a time from
//! those notes, between their events, is then the same as picking them all first, and needs no list of them.

use super::{
    members::{Probe, for_candidates, scratch_for_members},
    ratings::{Leaders, Pick, Question, Ratings},
};
use crate::{
    compile::{
        emit::{Builder, Emits, Scratch, TRUE},
        evaluate::Evaluator,
        value::{Fraction, Holder},
    },
    diagnostic::{Diagnostic, Result, Span},
    model::{Binary, Operand, Operand::Const, Range, VariableId},
};

/// How many of its candidates an action may pick.
#[derive(Clone, Copy)]
pub struct Allowance<'q> {
    pub count: Operand,
    /// What there is to spend, and what each candidate costs.
    pub budget: Option<(Fraction, Question<'q, Fraction>)>,
    pub span: &'q Span,
}

/// What is left to draw from.
pub struct Draw<'s> {
    side: usize,
    ratings: Ratings<'s>,
    marks: VariableId,
    /// The mark of those on top, and their number; if all score alike, the number of all who are left.
    mark: Scratch,
    tied: Scratch,
    /// `None` if all score alike.
    candidates: Option<Scratch>,
    picks: Scratch,
    /// What is left to spend, and each one's cost, over one denominator.
    purse: Option<(Scratch, VariableId, Range)>,
}

impl<'s> Draw<'s> {
    /// For a pick whose filter passes these many `candidates`, and asks nothing again.
    pub fn new(ev: &mut Evaluator, pick: Pick, candidates: Operand, allowance: Allowance<'s>) -> Result<Self> {
        let (side, score) = (pick.side, Probe::over(ev, &ev.store.roster.groups_on(pick.side), pick.score)?);
        let (ratings, leaders) = Ratings::new(ev, pick, score.answer, allowance.span)?;
        let purse = allowance.budget.map(|(budget, cost)| purse(ev, pick, budget, cost, allowance.span)).transpose()?;
        let (code, counts) = (&mut ev.emit.code, Range::new(0, ev.store.roster.sides[side].members.len() as i64));
        let picks = code.clamp(allowance.count, counts);
        let mark = holding(code, leaders.mark, code.variable_range(leaders.marks));
        let [tied, picks] = [leaders.count, picks].map(|first| holding(code, first, counts));
        let candidates = score.constant().is_none().then(|| holding(code, candidates, counts));
        Ok(Self { side, ratings, marks: leaders.marks, mark, tied, candidates, picks, purse })
    }

    /// Writes statements that run for each who is picked, in order.
    pub fn for_each(
        &self,
        ev: &mut Evaluator,
        write: impl FnOnce(&mut Evaluator, &Holder) -> Result<()>,
    ) -> Result<()> {
        let goes_on = ev.emit.code.scratch(Range::TRUTH);
        self.note_whether_any_is_left(&mut ev.emit.code, goes_on);
        ev.repeat_while(goes_on, |ev| {
            let who = self.next(ev)?;
            let fits = self.purse.map_or(TRUE, |(left, costs, range)| {
                let code = &mut ev.emit.code;
                let (cost, before) = (code.load_within(costs, who.index, range), code.get(left));
                let (fits, after) =
                    (code.binary(Binary::AtMost, cost, before), code.binary(Binary::Subtract, before, cost));
                let after = code.select(fits, after, before);
                let after = code.clamp(after, code.variable_range(left.0));
                code.set(left, after);
                fits
            });
            count_down(&mut ev.emit.code, self.picks, fits);
            ev.when(fits, |ev| write(ev, &who))?;
            self.note_whether_any_is_left(&mut ev.emit.code, goes_on);
            Ok(())
        })
    }

    fn next(&self, ev: &mut Evaluator) -> Result<Holder> {
        if let Some(candidates) = self.candidates {
            let tied = ev.emit.code.get(self.tied);
            let are_spent = ev.emit.code.equals(tied, 0);
            ev.when(are_spent, |ev| {
                let Leaders { mark, count, .. } = self.ratings.leaders(ev)?;
                ev.emit.code.set(self.mark, mark);
                ev.emit.code.set(self.tied, count);
                Ok(())
            })?;
            count_down(&mut ev.emit.code, candidates, Const(1));
        }
        let (mark, count) = (ev.emit.code.get(self.mark), ev.emit.code.get(self.tied));
        let index = Leaders { marks: self.marks, mark, count }.draw(ev, self.side);
        self.ratings.strike_off(&mut ev.emit.code, index);
        count_down(&mut ev.emit.code, self.tied, Const(1));
        Ok(Holder::member(index, ev.store.roster.groups_on(self.side)))
    }

    fn note_whether_any_is_left(&self, code: &mut Builder, flag: Scratch) {
        let (picks, candidates) = (code.get(self.picks), code.get(self.candidates.unwrap_or(self.tied)));
        let fewer = code.binary(Binary::Min, picks, candidates);
        let mut any = code.positive(fewer);
        if let Some((left, _, costs)) = self.purse {
            let left = code.get(left);
            let may_fit = code.binary(Binary::AtMost, Const(costs.low), left);
            any = code.and(any, may_fit);
        }
        code.set(flag, any);
    }
}

fn purse(
    ev: &mut Evaluator,
    pick: Pick,
    budget: Fraction,
    cost: Question<Fraction>,
    span: &Span,
) -> Result<(Scratch, VariableId, Range)> {
    let any_cost = Probe::over(ev, &ev.store.roster.groups_on(pick.side), cost)?.answer;
    if any_cost.denominator.reg().or(budget.denominator.reg()).is_some() {
        return Err(Diagnostic::meaning(span, "a `budget` and its `cost` cannot be fractions whose divisor varies")
            .fix("round them, as in `round(a / b)`"));
    }
    let denominator = ev.emit.checked(Binary::Multiply, any_cost.denominator, budget.denominator, span);
    let (costs, mut range) = (scratch_for_members(ev, Range::only(0)), None::<Range>);
    for_candidates(ev, pick.side, |ev, who| {
        let passes = (pick.filter)(ev, who)?;
        let cost = ev.guarded(passes, |ev| {
            let cost = cost(ev, who)?;
            let cost = ev.emit.over(cost, denominator, span);
            Ok(ev.emit.counted(cost, i64::MAX, "points that a target costs", span))
        })?;
        range = range.into_iter().chain(cost.map(|cost| ev.emit.code.range(cost))).reduce(Range::union);
        let cost = ev.emit.code.select(passes, cost.unwrap_or(Const(0)), Const(0));
        ev.emit.code.store_widening(costs, who.index, cost);
        Ok(())
    })?;
    let (budget, code) = (ev.emit.over(budget, denominator, span), &mut ev.emit.code);
    Ok((holding(code, budget, code.range(budget).union(Range::only(0))), costs, range.unwrap_or(Range::only(0))))
}

fn holding(code: &mut Builder, first: Operand, range: Range) -> Scratch {
    let scratch = code.scratch(range);
    code.set(scratch, first);
    scratch
}

fn count_down(code: &mut Builder, count: Scratch, by: Operand) {
    let before = code.get(count);
    let after = code.binary(Binary::Subtract, before, by);
    let after = code.binary(Binary::Max, after, Const(0));
    code.set(count, after);
}
