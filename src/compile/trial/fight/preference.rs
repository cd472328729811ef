//! Finding the enemies that an attacker most wants to attack, by `can_target` and `priority`.

use super::{Fight, ONLY, Probe, ask_number, scratch, scratch_for_members};
use crate::{
    compile::{
        builder::{FALSE, TRUE},
        lower::{Lowerer, Setting},
        value::{Number, Tier, Who},
    },
    diagnostic::Result,
    model::{Binary, Operand, Operand::Const, Range, VariableId},
    syntax::FightFunction,
};

/// Up to this many enemies are written out one by one, which keeps the best so far out of memory.
const FEW_ENEMIES: usize = 8;

impl<'a> Fight<'a> {
    pub(super) fn may_attack(&self, lowerer: &mut Lowerer<'a>, attacker: &Who, target: &Who) -> Result<Operand> {
        let standing = self.standing(lowerer, target)?;
        lowerer.and_then(standing, |lowerer| can_target(lowerer, attacker, target))
    }

    /// Whether the attacker may find one standing enemy a better target than another.
    pub(super) fn is_choosy(&self, lowerer: &mut Lowerer<'a>, attacker: &Who, enemy: usize) -> Result<bool> {
        let groups = lowerer.roster.groups_on(enemy);
        let allowed =
            Probe::over(lowerer, &groups, |lowerer, target| can_target(lowerer, attacker, target).map(Number::whole))?;
        Ok(allowed.constant() != Some(Number::whole(TRUE))
            || probe_priority(lowerer, attacker, enemy)?.constant().is_none())
    }

    pub(super) fn best_targets(&self, lowerer: &mut Lowerer<'a>, attacker: &Who, enemy: usize) -> Result<Best> {
        let rating = probe_priority(lowerer, attacker, enemy)?.answer;
        let range = lowerer.code.range(rating.top);
        match range.low.checked_sub(1).filter(|_| rating.is_whole()) {
            Some(barred) => self.best_by_rating(lowerer, attacker, enemy, Range::new(barred, range.high)),
            None => self.best_by_fraction(lowerer, attacker, enemy),
        }
    }

    /// Rates each enemy, with the lowest of `ratings` for one who cannot be attacked, and counts those on top.
    fn best_by_rating(&self, lowerer: &mut Lowerer<'a>, attacker: &Who, enemy: usize, ratings: Range) -> Result<Best> {
        let (barred, counts) = (Const(ratings.low), Range::new(0, lowerer.roster.sides[enemy].members.len() as i64));
        let (marks, best, count) =
            (scratch_for_members(lowerer, ratings), scratch(lowerer, 1, ratings), scratch(lowerer, 1, counts));
        let fold = |lowerer: &mut Lowerer, variable, op, term| {
            let so_far = lowerer.code.load(variable, ONLY);
            let next = lowerer.code.binary(op, so_far, term);
            lowerer.code.store(variable, ONLY, next);
            Ok(())
        };
        // Starting just above `barred` means that nobody is counted if all are.
        lowerer.code.store(best, ONLY, Const(ratings.low + 1));
        for_enemies(lowerer, enemy, |lowerer, target| {
            let allowed = self.may_attack(lowerer, attacker, target)?;
            let rating = lowerer.guarded(allowed, |lowerer| priority(lowerer, attacker, target))?;
            let rating = lowerer.code.select(allowed, rating.map_or(barred, |rating| rating.top), barred);
            lowerer.code.store(marks, target.index, rating);
            fold(lowerer, best, Binary::Max, rating)
        })?;
        let mark = lowerer.code.load(best, ONLY);
        lowerer.code.store(count, ONLY, Const(0));
        for_enemies(lowerer, enemy, |lowerer, target| {
            let rating = lowerer.code.load(marks, target.index);
            let on_top = lowerer.code.binary(Binary::Equal, rating, mark);
            fold(lowerer, count, Binary::Add, on_top)
        })?;
        Ok(Best { marks, mark, count: lowerer.code.load(count, ONLY) })
    }

    /// For any priority at all. Each new highest priority takes a new mark, which its equals then share.
    fn best_by_fraction(&self, lowerer: &mut Lowerer<'a>, attacker: &Who, enemy: usize) -> Result<Best> {
        let counts = Range::new(0, lowerer.roster.len(Tier::Member).into());
        let marks = scratch_for_members(lowerer, counts);
        let [mark, count, top, bottom] =
            [(counts, 0), (counts, 0), (Range::only(0), 0), (Range::only(1), 1)].map(|(range, start)| {
                let variable = scratch(lowerer, 1, range);
                lowerer.code.store(variable, ONLY, Const(start));
                variable
            });
        let groups = lowerer.roster.groups_on(enemy);
        let members = lowerer.roster.members_of(&groups);
        // One loop for all groups, so that the best so far has the same range as each priority.
        lowerer.for_each(members, |lowerer, index| {
            let target = Who::member(index, groups.iter().copied());
            let allowed = self.may_attack(lowerer, attacker, &target)?;
            lowerer.code.store(marks, index, FALSE);
            lowerer.when(allowed, |lowerer| {
                let rating = priority(lowerer, attacker, &target)?;
                let code = &mut lowerer.code;
                for (variable, part) in [(top, rating.top), (bottom, rating.bottom)] {
                    code.set_variable_range(variable, code.variable_range(variable).union(code.range(part)));
                }
                let best_bottom = if rating.bottom.reg().is_some() { code.load(bottom, ONLY) } else { rating.bottom };
                let best = Number { top: code.load(top, ONLY), bottom: best_bottom };
                let (so_far, old_mark) = (code.load(count, ONLY), code.load(mark, ONLY));
                let first = code.equals(so_far, 0);
                let higher = lowerer.compare_numbers(Binary::Less, best, rating, self.span);
                let level = lowerer.compare_numbers(Binary::Equal, best, rating, self.span);
                lowerer.spring_traps();
                let code = &mut lowerer.code;
                let better = code.or(first, higher);
                let (new_mark, tied) =
                    (code.binary(Binary::Add, old_mark, better), code.binary(Binary::Add, so_far, level));
                let among_best = code.or(better, level);
                let updates = [
                    (top, ONLY, code.select(better, rating.top, best.top)),
                    (bottom, ONLY, code.select(better, rating.bottom, best.bottom)),
                    (count, ONLY, code.select(better, Const(1), tied)),
                    (mark, ONLY, new_mark),
                    (marks, index, code.select(among_best, new_mark, FALSE)),
                ];
                updates.into_iter().for_each(|(variable, index, value)| code.store(variable, index, value));
                Ok(())
            })
        })?;
        Ok(Best { marks, mark: lowerer.code.load(mark, ONLY), count: lowerer.code.load(count, ONLY) })
    }
}

/// The `count` enemies whose element of `marks` is `mark`.
#[derive(Clone, Copy)]
pub struct Best {
    pub marks: VariableId,
    pub mark: Operand,
    pub count: Operand,
}

pub fn can_target(lowerer: &mut Lowerer, attacker: &Who, target: &Who) -> Result<Operand> {
    lowerer.silently(|lowerer| {
        lowerer.event(Setting::default(), |lowerer| {
            let answer = lowerer.call_for_fight(FightFunction::CanTarget, &[attacker, target])?;
            answer.map_or(Ok(TRUE), |(value, span)| lowerer.as_truth(value, span))
        })
    })
}

fn priority(lowerer: &mut Lowerer, attacker: &Who, target: &Who) -> Result<Number> {
    lowerer.silently(|lowerer| ask_number(lowerer, FightFunction::Priority, &[attacker, target], 0))
}

fn probe_priority(lowerer: &mut Lowerer, attacker: &Who, enemy: usize) -> Result<Probe> {
    Probe::over(lowerer, &lowerer.roster.groups_on(enemy), |lowerer, target| priority(lowerer, attacker, target))
}

fn for_enemies<'a>(
    lowerer: &mut Lowerer<'a>,
    enemy: usize,
    mut lower: impl FnMut(&mut Lowerer<'a>, &Who) -> Result<()>,
) -> Result<()> {
    let (groups, members) = (lowerer.roster.groups_on(enemy), lowerer.roster.sides[enemy].members.clone());
    if members.len() > FEW_ENEMIES {
        return lowerer.for_each(members, |lowerer, index| lower(lowerer, &Who::member(index, groups)));
    }
    for group in groups {
        for index in lowerer.roster.groups[group].members.clone() {
            lower(lowerer, &Who::member(Const(index.into()), [group]))?;
        }
    }
    Ok(())
}
