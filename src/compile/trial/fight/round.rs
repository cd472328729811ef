//! The opening of a fight, each round of it, and its end.

use super::{
    members::{Probe, Specialise, for_members},
    order::Order,
    referee::Referee,
};
use crate::{
    compile::{
        emit::{Emits, FALSE, Phrase, TRUE},
        evaluate::{Evaluator, Moment},
        script::LineKind,
        store::Property,
        trial::{effects::has_effects, events::Occasion},
        value::{Fraction, Holder, Tier},
    },
    diagnostic::Result,
    model::{Binary, Operand, Operand::Const},
    scenario::{Each, Event},
};

impl Referee<'_> {
    /// What happens before the first round.
    pub(super) fn open(&self, ev: &mut Evaluator) -> Result<()> {
        if self.rules.listed.is_some() || self.may_start_out(ev)? {
            self.check_all(ev)?;
        }
        if has_effects(ev, Event::FightStart) {
            ev.emit.code.set(self.check_everyone, FALSE);
        }
        self.events_of_all(ev, Event::FightStart)
    }

    /// The starting values usually show that nobody can be out yet.
    fn may_start_out(&self, ev: &mut Evaluator) -> Result<bool> {
        let (at_start, mut in_doubt) = (self.at(Moment::StartingValues), false);
        for group in ev.store.roster.all_groups() {
            let out = Probe::over(ev, &[group], |ev, who| at_start.is_out(ev, who).map(Fraction::whole))?;
            in_doubt |= out.constant() != Some(Fraction::ZERO);
        }
        Ok(in_doubt)
    }

    pub(super) fn round(&self, ev: &mut Evaluator) -> Result<()> {
        let number = ev.round(self.cx, self.span)?;
        ev.announce(self.cx, LineKind::Heading, || vec![Phrase::text("Round "), number.into()]);
        self.assume_not_ended(ev)?;
        ev.emit.code.set(self.check_everyone, FALSE);
        if ev.store.facts.out_reads_round {
            self.check_all(ev)?;
        }
        let order = self.roll_initiative(ev)?;
        ev.choosing.is_queued = matches!(order, Order::ByCombatant(_));
        ev.in_situation(|ev| self.lead_so_far(ev, &order), |ev| self.events_of_all(ev, Event::RoundStart))?;
        self.take_turns(ev, order)?;
        ev.choosing.is_queued = false;
        let going = self.going(ev)?;
        ev.when(going, |ev| self.events_of_all(ev, Event::RoundEnd))
    }

    /// Whether the fight is won or drawn, or has had as many rounds as it may.
    pub(super) fn is_over(&self, ev: &mut Evaluator) -> Result<Operand> {
        let ended = ev.ended(self.cx)?;
        let Some(limit) = self.rules.limit else { return Ok(ended) };
        let rounds = ev.round(self.settled().cx, self.span)?;
        let is_cut_short = ev.emit.code.binary(Binary::AtMost, Const(limit.try_into().unwrap_or(i64::MAX)), rounds);
        Ok(ev.emit.code.or(ended, is_cut_short))
    }

    /// A round begins only if each side has someone standing, which says who when there is only one.
    fn assume_not_ended(&self, ev: &mut Evaluator) -> Result<()> {
        for side in 0..2 {
            if let Some(alone) = ev.store.roster.alone_on(side) {
                let (standing, _) = ev.variable_for(self.cx, Property::Standing.of(&alone, self.span))?;
                ev.emit.code.assume(standing, alone.index, TRUE);
            }
        }
        Ok(())
    }

    /// Runs an event once, then for each side, then for each combatant. Only a fight's end is for the fallen too.
    pub(super) fn events_of_all(&self, ev: &mut Evaluator, on: Event) -> Result<()> {
        let (cell, is_for_all) = (ev.cell, on == Event::FightEnd);
        let wanted = |each| cell.effects_on(on, each).next().is_some();
        if wanted(Each::Once) {
            Occasion::of(self.cx, on, Each::Once).run(self, ev)?;
        }
        for side in (0..2).filter(|_| wanted(Each::Side)) {
            let takes_part = if is_for_all { TRUE } else { ev.anyone_standing(self.cx, self.span)?[side] };
            let side = Holder::fixed(Tier::Side, side);
            ev.when(takes_part, |ev| Occasion::of(self.cx.about(&side), on, Each::Side).run(self, ev).map(drop))?;
        }
        let specialise = if is_for_all { Specialise::Generously } else { Specialise::Freely };
        let groups = if wanted(Each::Combatant) { ev.store.roster.all_groups() } else { Vec::new() };
        for_members(ev, &groups, specialise, |ev, who| {
            let takes_part = if is_for_all { ev.is_present(self.cx, who)? } else { self.standing(ev, who)? };
            let occasion = Occasion {
                standing: (!is_for_all).then_some(who),
                ..Occasion::of(self.cx.about(who), on, Each::Combatant)
            };
            ev.when(takes_part, |ev| occasion.run(self, ev).map(drop))
        })
    }
}
