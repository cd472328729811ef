//! Scoring the members of a side, and finding those on top. Each search for them is two passes over the side.

use super::members::{Probe, for_candidates, scratch_for_members};
use crate::{
    compile::{
        emit::{Builder, Emits, Emitter, TRUE},
        evaluate::Evaluator,
        value::{Fraction, Holder},
    },
    diagnostic::{Result, Span},
    model::{Binary, Operand, Operand::Const, Range, VariableId},
};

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
    /// The marks are numerators in this range over one denominator, or 1 less for anyone who is no candidate.
    Alike(Range),
    /// Numerators and denominators, of which 0 stands for no candidate. The marks flag those on top.
    Unlike([VariableId; 2]),
}

impl<'s> Ratings<'s> {
    /// Rates all who pass the filter, standing or not, given what `any_score` shows of the scores.
    pub fn new(ev: &mut Evaluator, pick: Pick, any_score: Fraction, span: &'s Span) -> Result<(Self, Leaders)> {
        if any_score.denominator.reg().is_some() {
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
        }
        let scores = ev.emit.code.range(any_score.numerator).clamp(Range::new(i64::MIN + 1, i64::MAX));
        let (barred, marks) = (Const(scores.low - 1), scratch_for_members(ev, Range::new(scores.low - 1, scores.high)));
        let ratings = Self { side: pick.side, marks, scores: Scores::Alike(scores), span };
        let leaders = ratings.highest(ev, scores, |ev, who| {
            let passes = (pick.filter)(ev, who)?;
            let rating = ev.guarded(passes, |ev| {
                let score = (pick.score)(ev, who)?;
                let numerator = ev.emit.over(score, any_score.denominator, span);
                Ok(ev.emit.code.clamp(numerator, scores))
            })?;
            let rating = ev.emit.code.select(passes, rating.unwrap_or(barred), barred);
            ev.emit.code.store(marks, who.index, rating);
            Ok(rating)
        })?;
        Ok((ratings, leaders))
    }

    /// Those on top, of the candidates who have not been struck off.
    pub fn leaders(self, ev: &mut Evaluator) -> Result<Leaders> {
        match self.scores {
            Scores::Alike(scores) => self.highest(ev, scores, |ev, who| Ok(ev.emit.code.load(self.marks, who.index))),
            Scores::Unlike(parts) => self.highest_fraction(ev, parts),
        }
    }

    pub fn strike_off(self, code: &mut Builder, index: Operand) {
        match self.scores {
            Scores::Alike(scores) => code.store(self.marks, index, Const(scores.low - 1)),
            Scores::Unlike([_, denominators]) => {
                [self.marks, denominators].into_iter().for_each(|it| code.store(it, index, Const(0)))
            }
        }
    }

    fn highest(
        self,
        ev: &mut Evaluator,
        scores: Range,
        rating: impl Fn(&mut Evaluator, &Holder) -> Result<Operand>,
    ) -> Result<Leaders> {
        // Starting from the lowest score means that nobody is counted if nobody is a candidate.
        let best = ev.emit.code.scratch_from(scores.low, scores);
        for_candidates(ev, self.side, |ev, who| {
            rating(ev, who).map(|rating| ev.emit.code.fold(best, Binary::Max, rating))
        })?;
        let mark = ev.emit.code.get(best);
        self.count_marked(ev, mark)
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
        self.count_marked(ev, TRUE)
    }

    fn count_marked(self, ev: &mut Evaluator, mark: Operand) -> Result<Leaders> {
        let count = count_candidates(ev, self.side, |Evaluator { emit: Emitter { code, .. }, .. }, who| {
            let own = code.load(self.marks, who.index);
            Ok(code.binary(Binary::Equal, own, mark))
        })?;
        Ok(Leaders { marks: self.marks, mark, count })
    }
}

/// How many of a side pass a test.
pub fn count_candidates(
    ev: &mut Evaluator,
    side: usize,
    passes: impl Fn(&mut Evaluator, &Holder) -> Result<Operand>,
) -> Result<Operand> {
    let count = ev.emit.code.scratch_from(0, Range::new(0, ev.store.roster.sides[side].members.len() as i64));
    for_candidates(ev, side, |ev, who| passes(ev, who).map(|passes| ev.emit.code.fold(count, Binary::Add, passes)))?;
    Ok(ev.emit.code.get(count))
}
