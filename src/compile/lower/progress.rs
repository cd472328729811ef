//! How far a repeat or fight has got, and how it ended.

use super::{DiceRule, Lowerer, Moment, Setting};
use crate::{
    compile::{
        builder::TRUE,
        facts::Slot,
        value::{Tier, Who},
    },
    diagnostic::{Result, Span},
    model::{Binary, Op, Operand},
    scenario::Trial,
};

impl<'a> Lowerer<'a> {
    /// The number of steps or rounds finished.
    pub fn steps(&mut self) -> Operand {
        match self.moment {
            _ if self.looking_back => Operand::Const(0),
            Moment::StartingValues | Moment::Opening => Operand::Const(0),
            Moment::Step | Moment::End => self.code.compute(Op::Steps),
        }
    }

    /// The step or round that is under way, or at the end, the last.
    pub fn round(&mut self) -> Operand {
        if self.checking_out.is_some() {
            self.facts.learn_out_reads_round();
        }
        let finished = self.steps();
        self.code.add(finished, i64::from(self.moment != Moment::End))
    }

    /// Whether the repeat's `until` holds, or the fight has a side with nobody standing.
    pub fn ended(&mut self) -> Result<Operand> {
        match &self.cell.trial {
            Trial::Roll => Ok(TRUE),
            Trial::Repeat(repeat) => match &repeat.until {
                Some(until) => self.event(Setting::with_dice(DiceRule::NotInUntil), |this| {
                    // Asked again at the end, it still may not see how the trial ended.
                    let moment = std::mem::replace(&mut this.moment, Moment::Step);
                    this.truth(until).inspect(|_| this.moment = moment)
                }),
                None => Ok(Operand::Const(0)),
            },
            Trial::Fight(fight) => {
                let [first, second] = self.anyone_standing(fight.span)?;
                let both = self.code.and(first, second);
                Ok(self.code.not(both))
            }
        }
    }

    /// For each side of a fight, whether it has anyone standing.
    pub fn anyone_standing(&mut self, span: &'a Span) -> Result<[Operand; 2]> {
        let counts = [self.standing_count(0, span)?, self.standing_count(1, span)?];
        Ok(counts.map(|count| self.code.positive(count)))
    }

    /// How many of a side are standing.
    pub fn standing_count(&mut self, side: usize, span: &'a Span) -> Result<Operand> {
        // A side of one needs no count beside its member's flag.
        match self.roster.alone_on(side) {
            Some(alone) => self.read_operand(Slot::Standing, &alone, span),
            None => self.read_operand(Slot::StandingCount, &Who::fixed(Tier::Side, side), span),
        }
    }

    pub fn wins(&mut self, side: usize, span: &'a Span) -> Result<Operand> {
        let standing = self.anyone_standing(span)?;
        Ok(self.code.binary(Binary::Less, standing[1 - side], standing[side]))
    }

    pub fn drawn(&mut self, span: &'a Span) -> Result<Operand> {
        let [first, second] = self.anyone_standing(span)?;
        let either = self.code.or(first, second);
        Ok(self.code.not(either))
    }
}
