//! What all the code of a fight shares.

use super::{slots::Census, standing::StandingList};
use crate::{
    compile::{
        emit::{Scratch, TRUE, certain_failure},
        evaluate::{Context, Evaluator, Moment},
        store::Property,
        value::{Holder, Tier},
    },
    diagnostic::{Diagnostic, Result, Span},
    limits,
    model::{Operand, Operand::Const, Range, VariableId},
    scenario,
    syntax::FightFunction,
};

#[derive(Clone, Copy)]
pub struct Referee<'a> {
    pub(super) rules: &'a scenario::Fight<'a>,
    pub(super) span: &'a Span,
    pub(super) cx: Context<'static>,
    /// Set when anyone at all may be out.
    pub(super) check_everyone: Scratch,
    /// For each side that is large enough to need one.
    pub(super) lists: [Option<StandingList>; 2],
    /// For each side that is counted instead.
    pub(super) censuses: [Option<Census>; 2],
    /// While initiative values are being resolved one combatant at a time.
    pub(super) clock: Option<Clock>,
}

/// Lets those who fall still act on the initiative value that is being resolved.
#[derive(Clone, Copy)]
pub struct Clock {
    /// Goes up with each new initiative value.
    pub now: Operand,
    /// For each combatant, the last time at which they may act.
    pub acts_until: VariableId,
}

impl<'a> Referee<'a> {
    pub fn new(ev: &mut Evaluator, rules: &'a scenario::Fight<'a>) -> Result<Self> {
        let (cx, span) = (Context::at(Moment::Opening), rules.span);
        if !ev.cell.definitions.contains_key(FightFunction::Out.name()) {
            return Err(Diagnostic::meaning(span, "a fight needs to know when a combatant is out of it")
                .fix("add `\"out(c)\" = \"c.hp <= 0\"` under `[define]`, or list a system in `rules`"));
        }
        for side in 0..2 {
            ev.among_starts(cx, rules.listed == Some(side), |ev, cx| {
                let size = ev.size_of(cx, side)?;
                ev.emit.counted(size, limits::SIDE_MEMBERS, "combatants on a side", span);
                for group in ev.store.roster.groups_on(side) {
                    if ev.store.facts.counts_members && !ev.store.is_full(group) {
                        ev.variable_for(cx, Property::Headcount.of(&Holder::fixed(Tier::Group, group), span))?;
                    }
                }
                // The exact engine forgets the values of the absent, so newcomers stand before they are given any.
                let newcomers = Holder::member(Const(0), ev.store.roster.groups_on(side));
                if rules.listed == Some(side) {
                    ev.variable_for(cx, Property::Standing.of(&newcomers, span)).map(drop)
                } else {
                    Ok(())
                }
            })?;
        }
        certain_failure(ev.emit.code.first_phase(), &ev.emit.traps.faults)?;
        let check_everyone = ev.emit.code.scratch(Range::TRUTH);
        let lists = [StandingList::new(ev, 0, span)?, StandingList::new(ev, 1, span)?];
        let fight = Self { rules, span, cx, check_everyone, lists, censuses: [None; 2], clock: None };
        Ok(Self { censuses: [fight.census(ev, 0)?, fight.census(ev, 1)?], ..fight })
    }

    pub fn at(self, moment: Moment) -> Self {
        Self { cx: Context::at(moment), ..self }
    }

    /// For what comes after it is settled who has won.
    pub(super) fn settled(self) -> Self {
        Self { cx: Context { is_settled: true, ..self.cx }, ..self }
    }

    /// A side's census, once that has been taken.
    pub(super) fn census_of(&self, side: usize) -> Option<Census> {
        self.censuses[side].filter(|_| self.cx.moment == Moment::Step)
    }

    pub(super) fn going(&self, ev: &mut Evaluator) -> Result<Operand> {
        let ended = ev.ended(self.cx)?;
        Ok(ev.emit.code.not(ended))
    }

    /// Whether turns are taken on an initiative value that comes up now. Once a side has nobody standing the other has
    /// no targets, so most fights need no test.
    pub(super) fn turns_go_on(&self, ev: &mut Evaluator) -> Result<Operand> {
        if ev.store.facts.acts_unopposed { self.going(ev) } else { Ok(TRUE) }
    }

    /// Keeps a part of the initiative, or the value that has come up, if `waiting` needs it.
    pub(super) fn note_initiative(&self, ev: &mut Evaluator, who: Option<&Holder>, value: Operand) -> Result<()> {
        let (trial, bounds) = (Holder::fixed(Tier::Trial, 0), Some(ev.emit.code.range(value)));
        let who = who.unwrap_or(&trial);
        let access = Property::Initiative(who.tier).of(who, self.span);
        if ev.store.facts.waiting_is_read { ev.write(self.cx, access, value, bounds) } else { Ok(()) }
    }

    pub(super) fn standing(&self, ev: &mut Evaluator, who: &Holder) -> Result<Operand> {
        ev.read_operand(self.cx, Property::Standing.of(who, self.span))
    }
}

/// Writes a part of a turn that needs no enemy. If it can fail, the turn may not be begun once the fight has ended.
pub(super) fn before_any_target(
    ev: &mut Evaluator,
    write: impl FnOnce(&mut Evaluator) -> Result<Operand>,
) -> Result<Operand> {
    let faults = ev.emit.traps.faults.len();
    let result = write(ev)?;
    if ev.emit.traps.faults.len() > faults {
        ev.store.facts.learn_acts_unopposed();
    }
    Ok(result)
}
