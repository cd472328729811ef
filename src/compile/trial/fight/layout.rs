//! What all the code of a fight shares.

use super::standing::StandingList;
use crate::{
    compile::{
        emit::{Scratch, certain_failure},
        evaluate::{Context, Evaluator, Moment},
        store::Property,
        value::Holder,
    },
    diagnostic::{Diagnostic, Result, Span},
    limits,
    model::{Operand, Range, VariableId},
    syntax::FightFunction,
};

#[derive(Clone, Copy)]
pub struct Fight<'a> {
    pub(super) span: &'a Span,
    pub(super) cx: Context<'static>,
    /// Set when anyone at all may be out.
    pub(super) check_everyone: Scratch,
    /// For each side that is large enough to need one.
    pub(super) lists: [Option<StandingList>; 2],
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

impl<'a> Fight<'a> {
    /// `None` if the headcounts need other room than the roster has made.
    pub fn new(ev: &mut Evaluator, span: &'a Span) -> Result<Option<Self>> {
        if !ev.cell.definitions.contains_key(FightFunction::Out.name()) {
            return Err(Diagnostic::meaning(span, "a fight needs to know when a combatant is out of it")
                .fix("add `\"out(c)\" = \"c.hp <= 0\"` under `[define]`, or list a system in `rules`"));
        }
        let (cx, mut room) = (Context::at(Moment::Opening), Vec::new());
        for group in 0..ev.store.roster.groups.len() {
            let headcount = ev.headcount(cx, group)?;
            room.push(ev.emit.code.range(headcount).high.clamp(0, limits::SIDE_MEMBERS) as u32);
        }
        if ev.store.roster.groups.iter().map(|group| group.members.len() as u32).ne(room.iter().copied()) {
            ev.store.facts.start_again(room);
            return Ok(None);
        }
        ev.at_start(cx, |ev, cx| {
            for side in 0..2 {
                let size = ev.headcount_of(cx, ev.store.roster.sides[side].groups.clone())?;
                ev.emit.counted(size, limits::SIDE_MEMBERS, "combatants on a side", span);
            }
            Ok(())
        })?;
        certain_failure(ev.emit.code.first_phase(), &ev.emit.traps.faults)?;
        let check_everyone = ev.emit.code.scratch(Range::TRUTH);
        let lists = [StandingList::new(ev, 0, span)?, StandingList::new(ev, 1, span)?];
        Ok(Some(Self { span, cx, check_everyone, lists, clock: None }))
    }

    pub fn at(self, moment: Moment) -> Self {
        Self { cx: Context::at(moment), ..self }
    }

    pub(super) fn standing(&self, ev: &mut Evaluator, who: &Holder) -> Result<Operand> {
        ev.read_operand(self.cx, Property::Standing.of(who, self.span))
    }
}
