//! The opening of a fight, and each round of it.

use super::{
    layout::Fight,
    members::{Probe, Specialise, for_members},
};
use crate::{
    compile::{
        emit::{Emits, FALSE, Phrase, TRUE},
        evaluate::{Evaluator, Moment},
        script::LineKind,
        store::Property,
        value::{Fraction, Holder, Tier},
    },
    diagnostic::Result,
    scenario::{Each, Event},
};

impl Fight<'_> {
    /// What happens before the first round.
    pub fn open(&self, ev: &mut Evaluator) -> Result<()> {
        // The starting values usually show that nobody can be out yet.
        let (at_start, mut in_doubt) = (self.at(Moment::StartingValues), false);
        for group in ev.store.roster.all_groups() {
            let out = Probe::over(ev, &[group], |ev, who| at_start.is_out(ev, who).map(Fraction::whole))?;
            in_doubt |= out.constant() != Some(Fraction::ZERO);
        }
        if in_doubt { self.check_all(ev) } else { Ok(()) }
    }

    pub fn round(&self, ev: &mut Evaluator) -> Result<()> {
        let number = ev.round(self.cx);
        ev.announce(self.cx, LineKind::Heading, || vec![Phrase::text("Round "), number.into()]);
        self.assume_not_ended(ev)?;
        ev.emit.code.set(self.check_everyone, FALSE);
        if ev.store.facts.out_reads_round {
            self.check_all(ev)?;
        }
        let order = self.roll_initiative(ev)?;
        self.round_events(ev, Event::RoundStart)?;
        // Once a side has nobody standing, the other has no targets, so the turns need no test of their own.
        self.take_turns(ev, order)?;
        let ended = ev.ended(self.cx)?;
        let going = ev.emit.code.not(ended);
        ev.when(going, |ev| self.round_events(ev, Event::RoundEnd))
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

    fn round_events(&self, ev: &mut Evaluator, on: Event) -> Result<()> {
        let cell = ev.cell;
        let wanted = |each| cell.effects_on(on, each).next().is_some();
        if wanted(Each::Once) {
            self.event(ev, self.cx, (on, Each::Once), None)?;
        }
        for side in (0..2).filter(|_| wanted(Each::Side)) {
            let anyone = ev.anyone_standing(self.cx, self.span)?[side];
            ev.when(anyone, |ev| {
                self.event(ev, self.cx.about(&Holder::fixed(Tier::Side, side)), (on, Each::Side), None)
            })?;
        }
        if wanted(Each::Combatant) {
            for_members(ev, &ev.store.roster.all_groups(), Specialise::Freely, |ev, who| {
                let standing = self.standing(ev, who)?;
                ev.when(standing, |ev| self.event(ev, self.cx.about(who), (on, Each::Combatant), Some(who)))
            })?;
        }
        Ok(())
    }
}
