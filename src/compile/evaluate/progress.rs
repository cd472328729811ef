//! How far a repeat or fight has got, and how it ended.

use super::{
    context::{Context, DiceRule, Moment},
    evaluator::Evaluator,
};
use crate::{
    compile::{
        emit::TRUE,
        store::{Progress, Property},
        value::{Holder, Tier},
    },
    diagnostic::{Result, Span},
    model::{Binary, Op, Operand},
    scenario::Trial,
};

impl Evaluator<'_> {
    /// The number of steps or rounds finished.
    pub fn steps(&mut self, cx: Context) -> Operand {
        match cx.moment {
            _ if cx.looking_back => Operand::Const(0),
            Moment::StartingValues | Moment::Entering | Moment::Opening => Operand::Const(0),
            Moment::Step | Moment::End => self.emit.code.compute(Op::Steps),
        }
    }

    /// The step or round that is under way, or at the end, the last.
    pub fn round(&mut self, cx: Context, span: &Span) -> Result<Operand> {
        if cx.checking_out.is_some() {
            self.store.facts.learn_out_reads_round();
        }
        if self.store.roster.listed.is_some() && matches!(cx.moment, Moment::Step | Moment::End) && !cx.looking_back {
            return self.progress(cx, Progress::Round, span);
        }
        let is_under_way = cx.moment == Moment::Step || !cx.is_settled;
        let finished = self.steps(cx);
        Ok(self.emit.code.add(finished, is_under_way.into()))
    }

    pub fn progress(&mut self, cx: Context, progress: Progress, span: &Span) -> Result<Operand> {
        self.read_operand(cx, Property::Series(progress).of(&Holder::fixed(Tier::Trial, 0), span))
    }

    /// Whether the repeat's `until` holds, or the fight has a side with nobody standing.
    pub fn ended(&mut self, cx: Context) -> Result<Operand> {
        match &self.cell.trial {
            Trial::Roll => Ok(TRUE),
            Trial::Repeat(repeat) => match &repeat.until {
                Some(until) => {
                    // Asked again at the end, it still may not see how the trial ended.
                    let outer = Context {
                        visit: cx.visit,
                        looking_back: cx.looking_back,
                        silent: cx.silent,
                        ..Context::at(Moment::Step)
                    };
                    self.event(cx, |this| this.truth(Context { dice: DiceRule::NotInUntil, ..outer }, until))
                }
                None => Ok(Operand::Const(0)),
            },
            Trial::Fight(fight) => {
                let [first, second] = self.anyone_standing(cx, fight.span)?;
                let both = self.emit.code.and(first, second);
                Ok(self.emit.code.not(both))
            }
        }
    }

    /// For each side of a fight, whether it has anyone standing.
    pub fn anyone_standing(&mut self, cx: Context, span: &Span) -> Result<[Operand; 2]> {
        let counts = [self.standing_count(cx, 0, span)?, self.standing_count(cx, 1, span)?];
        Ok(counts.map(|count| self.emit.code.positive(count)))
    }

    /// How many of a side are standing.
    pub fn standing_count(&mut self, cx: Context, side: usize, span: &Span) -> Result<Operand> {
        // A side of one needs no count beside its member's flag.
        match self.store.roster.alone_on(side) {
            Some(alone) => self.read_operand(cx, Property::Standing.of(&alone, span)),
            None => self.read_operand(cx, Property::StandingCount.of(&Holder::fixed(Tier::Side, side), span)),
        }
    }

    pub fn wins(&mut self, cx: Context, side: usize, span: &Span) -> Result<Operand> {
        let standing = self.anyone_standing(cx, span)?;
        Ok(self.emit.code.binary(Binary::Less, standing[1 - side], standing[side]))
    }

    pub fn drawn(&mut self, cx: Context, span: &Span) -> Result<Operand> {
        let [first, second] = self.anyone_standing(cx, span)?;
        let either = self.emit.code.or(first, second);
        Ok(self.emit.code.not(either))
    }
}
