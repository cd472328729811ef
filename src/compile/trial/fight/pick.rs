//! Picking one of a side: among those standing who pass a filter, one with the highest score, ties at random.
//!
//! When anyone standing will do, the pick is one roll. Otherwise each candidate is rated, those on top are counted,
//! and the roll is among them, which costs two passes over the side.

use super::{
    layout::Fight,
    members::{Probe, scratch_for_members},
};
use crate::{
    compile::{
        emit::{Emits, Emitter, TRUE},
        evaluate::Evaluator,
        store::Property,
        value::{Fraction, Holder},
    },
    diagnostic::Result,
    model::{Binary, Faces, Operand, Operand::Const, Pool, Range, VariableId},
    syntax::Arithmetic,
};

/// Up to this many candidates are written out one by one, which keeps the best so far out of memory.
const FEW_CANDIDATES: usize = 8;

type Question<'q, T> = &'q dyn Fn(&mut Evaluator, &Holder) -> Result<T>;

#[derive(Clone, Copy)]
pub struct Pick<'q> {
    pub side: usize,
    pub filter: Question<'q, Operand>,
    pub score: Question<'q, Fraction>,
}

/// The `count` candidates whose element of `marks` is `mark`.
#[derive(Clone, Copy)]
struct Leaders {
    marks: VariableId,
    mark: Operand,
    count: Operand,
}

impl Pick<'_> {
    /// Whether everyone passes the filter.
    pub fn takes_anyone(self, ev: &mut Evaluator) -> Result<bool> {
        let passes = Probe::over(ev, &ev.store.roster.groups_on(self.side), |ev, who| {
            (self.filter)(ev, who).map(Fraction::whole)
        })?;
        Ok(passes.constant() == Some(Fraction::whole(TRUE)))
    }

    /// Anyone's score, unless one who is standing is as good as another.
    pub fn preference(self, ev: &mut Evaluator) -> Result<Option<Fraction>> {
        let (takes_anyone, score) =
            (self.takes_anyone(ev)?, Probe::over(ev, &ev.store.roster.groups_on(self.side), self.score)?);
        Ok((!takes_anyone || score.constant().is_none()).then_some(score.answer))
    }
}

impl Fight<'_> {
    /// Writes statements that run, with the one who is picked, if there is one.
    pub(super) fn with_picked(
        &self,
        ev: &mut Evaluator,
        pick: Pick,
        write: impl FnOnce(&mut Evaluator, &Holder) -> Result<()>,
    ) -> Result<()> {
        if let Some(alone) = ev.store.roster.alone_on(pick.side) {
            let passes = self.passes(ev, pick, &alone)?;
            return ev.when(passes, |ev| write(ev, &alone));
        }
        let leaders = pick.preference(ev)?.map(|score| self.leaders(ev, pick, score)).transpose()?;
        let count = leaders.map_or_else(|| ev.standing_count(self.cx, pick.side, self.span), |it| Ok(it.count))?;
        let anyone = ev.emit.code.positive(count);
        ev.when(anyone, |ev| {
            let (groups, within) =
                (ev.store.roster.groups_on(pick.side), ev.store.roster.sides[pick.side].members.clone());
            let sides = ev.emit.code.binary(Binary::Max, count, Const(1));
            let rank = ev.emit.code.roll(Pool::plain(Const(1), Faces::Numbered(sides)));
            let index = match (leaders, &self.lists[pick.side]) {
                (Some(Leaders { marks, mark, .. }), _) => ev.emit.code.nth(marks, within, mark, rank),
                (None, Some(list)) => list.nth(&mut ev.emit.code, rank),
                (None, None) => {
                    let (standing, _) = ev.variable_for(
                        self.cx,
                        Property::Standing.of(&Holder::member(rank, groups.clone()), self.span),
                    )?;
                    ev.emit.code.nth(standing, within, TRUE, rank)
                }
            };
            write(ev, &Holder::member(index, groups))
        })
    }

    fn passes(&self, ev: &mut Evaluator, pick: Pick, who: &Holder) -> Result<Operand> {
        let standing = self.standing(ev, who)?;
        ev.and_then(standing, |ev| (pick.filter)(ev, who))
    }

    /// Rates everyone, given what `any_score` shows of the scores.
    fn leaders(&self, ev: &mut Evaluator, pick: Pick, any_score: Fraction) -> Result<Leaders> {
        if any_score.denominator.reg().is_some() {
            return self.leaders_by_fraction(ev, pick);
        }
        let scores = ev.emit.code.range(any_score.numerator).clamp(Range::new(i64::MIN + 1, i64::MAX));
        let barred = Const(scores.low - 1);
        let marks = scratch_for_members(ev, Range::new(scores.low - 1, scores.high));
        // Starting above `barred` means that nobody is counted if all are.
        let best = ev.emit.code.scratch_from(scores.low, scores);
        for_candidates(ev, pick.side, |ev, who| {
            let passes = self.passes(ev, pick, who)?;
            let rating = ev.guarded(passes, |ev| {
                let score = (pick.score)(ev, who)?;
                let scaled =
                    ev.emit.arithmetic(Arithmetic::Multiply, score, Fraction::whole(any_score.denominator), self.span);
                let whole = ev.emit.floor(scaled);
                Ok(ev.emit.code.clamp(whole, scores))
            })?;
            let rating = ev.emit.code.select(passes, rating.unwrap_or(barred), barred);
            ev.emit.code.store(marks, who.index, rating);
            ev.emit.code.fold(best, Binary::Max, rating);
            Ok(())
        })?;
        let mark = ev.emit.code.get(best);
        count_marked(ev, pick.side, marks, mark)
    }

    /// For scores whose divisors differ. A divisor of 0 stands for nobody.
    fn leaders_by_fraction(&self, ev: &mut Evaluator, pick: Pick) -> Result<Leaders> {
        let parts = [(); 2].map(|()| scratch_for_members(ev, Range::only(0)));
        for_candidates(ev, pick.side, |ev, who| {
            let passes = self.passes(ev, pick, who)?;
            let Fraction { numerator, denominator } =
                ev.guarded(passes, |ev| (pick.score)(ev, who))?.unwrap_or(Fraction::ZERO);
            for (variable, part) in parts.into_iter().zip([numerator, denominator]) {
                let part = ev.emit.code.select(passes, part, Const(0));
                ev.emit.code.store_widening(variable, who.index, part);
            }
            Ok(())
        })?;
        let best = parts.map(|part| ev.emit.code.scratch_from(0, ev.emit.code.variable_range(part)));
        // How the best so far compares with a candidate's score, and that score.
        let compare = |emit: &mut Emitter, op, who: &Holder| {
            let (so_far, own) =
                (best.map(|part| emit.code.get(part)), parts.map(|part| emit.code.load(part, who.index)));
            let [a, b] = [so_far, own].map(|[numerator, denominator]| Fraction { numerator, denominator });
            let (holds, is_first) = (emit.compare_numbers(op, a, b, self.span), emit.code.equals(a.denominator, 0));
            let (holds, passes) = (emit.code.or(is_first, holds), emit.code.positive(b.denominator));
            (emit.code.and(passes, holds), own)
        };
        for_candidates(ev, pick.side, |ev, who| {
            let (is_better, own) = compare(&mut ev.emit, Binary::Less, who);
            best.into_iter().zip(own).try_for_each(|(best, part)| ev.set_where(is_better, best, |_| part))
        })?;
        let marks = scratch_for_members(ev, Range::TRUTH);
        for_candidates(ev, pick.side, |ev, who| {
            let (is_level, _) = compare(&mut ev.emit, Binary::Equal, who);
            ev.emit.code.store(marks, who.index, is_level);
            Ok(())
        })?;
        count_marked(ev, pick.side, marks, TRUE)
    }
}

fn count_marked(ev: &mut Evaluator, side: usize, marks: VariableId, mark: Operand) -> Result<Leaders> {
    let count = ev.emit.code.scratch_from(0, Range::new(0, ev.store.roster.sides[side].members.len() as i64));
    for_candidates(ev, side, |Evaluator { emit: Emitter { code, .. }, .. }, who| {
        let own = code.load(marks, who.index);
        let is_marked = code.binary(Binary::Equal, own, mark);
        code.fold(count, Binary::Add, is_marked);
        Ok(())
    })?;
    Ok(Leaders { marks, mark, count: ev.emit.code.get(count) })
}

fn for_candidates(
    ev: &mut Evaluator,
    side: usize,
    mut write: impl FnMut(&mut Evaluator, &Holder) -> Result<()>,
) -> Result<()> {
    let (groups, members) = (ev.store.roster.groups_on(side), ev.store.roster.sides[side].members.clone());
    if members.len() > FEW_CANDIDATES {
        return ev.for_each(members, |ev, index| write(ev, &Holder::member(index, groups)));
    }
    for group in groups {
        for index in ev.store.roster.groups[group].members.clone() {
            write(ev, &Holder::member(Const(index.into()), [group]))?;
        }
    }
    Ok(())
}
