//! Scoring the members of a side, and finding those on top.

use super::members::{Probe, for_candidates, scratch_for_members};
use crate::{
    compile::{
        emit::{Builder, Emits, Emitter, TRUE},
        evaluate::Evaluator,
        value::{Fraction, Holder},
    },
    diagnostic::{Result, Span},
    model::{Binary, Op, Operand, Operand::Const, Range, VariableId},
};

/// The largest varying divisor for which fractions are ranked as whole numbers.
const SMALL_DIVISOR: i64 = 1 << 10;

pub type Question<'q, T> = &'q dyn Fn(&mut Evaluator, &Holder) -> Result<T>;

/// Whom to pick: of those on a side who pass the filter, one with the highest score.
#[derive(Clone, Copy)]
pub struct Pick<'q> {
    pub side: usize,
    pub filter: Question<'q, Operand>,
    pub score: Question<'q, Fraction>,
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

/// The `count` candidates whose element of `marks` is `mark`.
#[derive(Clone, Copy)]
pub struct Leaders {
    pub marks: VariableId,
    pub mark: Operand,
    pub count: Operand,
}

impl Leaders {
    /// Counts those of a side who have a `mark`.
    pub fn marked(ev: &mut Evaluator, side: usize, marks: VariableId, mark: Operand) -> Self {
        let within = ev.store.roster.sides[side].members.clone();
        Self { marks, mark, count: ev.emit.code.search(Op::Count { variable: marks, within, equal: mark }) }
    }

    /// The index of one of them, each as likely.
    pub fn draw(self, ev: &mut Evaluator, side: usize) -> Operand {
        let (within, rank) = (ev.store.roster.sides[side].members.clone(), ev.emit.code.one_of(self.count));
        ev.emit.code.search(Op::Nth { variable: self.marks, within, equal: self.mark, rank })
    }
}

/// The score of each candidate, as it was when they were rated.
#[derive(Clone, Copy)]
pub struct Ratings<'s> {
    side: usize,
    marks: VariableId,
    scores: Scores,
    span: &'s Span,
}

#[derive(Clone, Copy)]
enum Scores {
    /// The marks are a ranking, with this value for anyone who is no candidate.
    Ranked(i64),
    /// Numerators and denominators, of which 0 stands for no candidate. The marks flag those on top.
    Unlike([VariableId; 2]),
}

impl<'s> Ratings<'s> {
    /// Rates all who pass the filter, standing or not, given what `any_score` shows of the scores.
    pub fn new(ev: &mut Evaluator, pick: Pick, any_score: Fraction, span: &'s Span) -> Result<(Self, Leaders)> {
        // Unequal fractions differ by at least 1 over the product of their divisors, so rounding keeps them apart.
        let largest = ev.emit.code.range(any_score.denominator).high;
        let scale = any_score.denominator.constant().or((largest <= SMALL_DIVISOR).then(|| largest * largest));
        let Some(scale) = scale.map(Const) else {
            let parts = [(); 2].map(|()| scratch_for_members(ev, Range::only(0)));
            for_candidates(ev, pick.side, |ev, who| {
                let passes = (pick.filter)(ev, who)?;
                let score = ev.guarded(passes, |ev| (pick.score)(ev, who))?.unwrap_or(Fraction::ZERO);
                for (variable, part) in parts.into_iter().zip([score.numerator, score.denominator]) {
                    let part = ev.emit.code.select(passes, part, Const(0));
                    ev.emit.code.store_widening(variable, who.index, part);
                }
                Ok(())
            })?;
            let ratings = Self {
                side: pick.side,
                marks: scratch_for_members(ev, Range::TRUTH),
                scores: Scores::Unlike(parts),
                span,
            };
            return Ok((ratings, ratings.leaders(ev)?));
        };
        let mut scores = ev.emit.code.range(any_score.numerator);
        if any_score.denominator != scale {
            scores = Binary::Multiply.range(scores.union(Range::only(0)), ev.emit.code.range(scale));
        }
        let scores = scores.clamp(Range::new(i64::MIN + 1, i64::MAX - 1));
        // The value for no candidate must be near the likely scores, or the simulator would need wide lanes for it.
        let is_near = |end: i64| !Range::of([0, end]).is_unbounded();
        let beside = [scores.low - 1, scores.high + 1].into_iter().find(|&end| is_near(end));
        let (unranked, room) = (beside.unwrap_or(0), Range::new(scores.low, scores.high + i64::from(beside.is_none())));
        let marks = scratch_for_members(ev, room.union(Range::only(unranked)));
        ev.emit.code.declare_ranking(marks, unranked);
        for_candidates(ev, pick.side, |ev, who| {
            let passes = (pick.filter)(ev, who)?;
            let rank = ev.guarded(passes, |ev| {
                let score = (pick.score)(ev, who)?;
                let whole = ev.emit.over(score, scale, span);
                let (whole, code) = (ev.emit.code.clamp(whole, scores), &mut ev.emit.code);
                let skips_zero = if beside.is_none() { code.binary(Binary::AtMost, Const(0), whole) } else { Const(0) };
                Ok(code.binary(Binary::Add, whole, skips_zero))
            })?;
            let rank = ev.emit.code.select(passes, rank.unwrap_or(Const(unranked)), Const(unranked));
            // A ranking is kept between picks only if its loop ends with the store.
            ev.emit.spring_traps();
            ev.emit.code.store(marks, who.index, rank);
            Ok(())
        })?;
        let ratings = Self { side: pick.side, marks, scores: Scores::Ranked(unranked), span };
        Ok((ratings, ratings.leaders(ev)?))
    }

    /// Those on top, of the candidates who have not been struck off.
    pub fn leaders(self, ev: &mut Evaluator) -> Result<Leaders> {
        match self.scores {
            Scores::Ranked(unranked) => {
                let Range { low, high } = ev.emit.code.variable_range(self.marks);
                let highest = Op::Highest(self.marks, ev.store.roster.sides[self.side].members.clone());
                let mark = if low == unranked && high == low + 1 { Const(high) } else { ev.emit.code.search(highest) };
                Ok(Leaders::marked(ev, self.side, self.marks, mark))
            }
            Scores::Unlike(parts) => self.highest_fraction(ev, parts),
        }
    }

    pub fn strike_off(self, code: &mut Builder, index: Operand) {
        match self.scores {
            Scores::Ranked(unranked) => code.store(self.marks, index, Const(unranked)),
            Scores::Unlike([_, denominators]) => {
                [self.marks, denominators].into_iter().for_each(|it| code.store(it, index, Const(0)))
            }
        }
    }

    fn highest_fraction(self, ev: &mut Evaluator, parts: [VariableId; 2]) -> Result<Leaders> {
        let best = parts.map(|part| ev.emit.code.scratch_from(0, ev.emit.code.variable_range(part)));
        // How the best so far compares with a candidate's score, and that score.
        let compare = |emit: &mut Emitter, op, who: &Holder| {
            let (so_far, own) =
                (best.map(|part| emit.code.get(part)), parts.map(|part| emit.code.load(part, who.index)));
            let [a, b] = [so_far, own].map(|[numerator, denominator]| Fraction {
                numerator,
                denominator: emit.code.binary(Binary::Max, denominator, Const(1)),
            });
            let (holds, is_first) = (emit.compare_numbers(op, a, b, self.span), emit.code.equals(so_far[1], 0));
            let (holds, passes) = (emit.code.or(is_first, holds), emit.code.positive(own[1]));
            (emit.code.and(passes, holds), own)
        };
        for_candidates(ev, self.side, |ev, who| {
            let (is_better, own) = compare(&mut ev.emit, Binary::Less, who);
            best.into_iter().zip(own).try_for_each(|(best, part)| ev.set_where(is_better, best, |_| part))
        })?;
        for_candidates(ev, self.side, |ev, who| {
            let (is_level, _) = compare(&mut ev.emit, Binary::Equal, who);
            ev.emit.code.store(self.marks, who.index, is_level);
            Ok(())
        })?;
        Ok(Leaders::marked(ev, self.side, self.marks, TRUE))
    }
}
