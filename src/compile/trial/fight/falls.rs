//! Who is out after an event, and what follows from it.
//!
//! Nobody standing is out when an event begins, so only those whose reasons for being out have changed are asked
//! again. Usually that is the defender alone. A change that anyone's `out` may read, such as a side's morale
//! breaking, sets a flag instead, and everyone is swept until it stays clear.

use super::{
    layout::Fight,
    members::{Specialise, for_members, scratch_for_members},
};
use crate::{
    compile::{
        emit::{Emits, Emitter, FALSE, Phrase, TRUE},
        evaluate::{Context, DiceRule, Evaluator},
        script::LineKind,
        store::{Property, Reach},
        trial::effects::{Aftermath, run_effects},
        value::{Holder, Tier},
    },
    diagnostic::Result,
    model::{Binary, Operand, Range},
    scenario::{Each, Event},
    syntax::FightFunction,
};

impl Fight<'_> {
    /// Runs an event's effects, and then takes out whoever is out. One combatant may be known to be standing.
    pub(super) fn event(
        &self,
        ev: &mut Evaluator,
        cx: Context,
        on: (Event, Each),
        standing: Option<&Holder>,
    ) -> Result<()> {
        ev.event(cx, |ev| {
            let Aftermath { touched, mut flagged } = run_effects(ev, cx, on, Some(self.check_everyone))?;
            // Those who are out together must all have fallen before anything can see it.
            let one_at_a_time = touched.len() == 1 || !(has_out_effects(ev) || falls_affect_others(ev));
            let sweep_is_due = flagged;
            let mut standing = standing.map(|who| who.index);
            for (who, changed) in touched {
                let known = standing == Some(who.index);
                // The one who was standing may be about to fall under this other name.
                standing.take_if(|&mut index| ev.emit.code.range(index).overlaps(ev.emit.code.range(who.index)));
                ev.when(changed, |ev| {
                    let mut in_doubt = if known { TRUE } else { self.standing(ev, &who)? };
                    if sweep_is_due {
                        let sweeping = ev.emit.code.get(self.check_everyone);
                        in_doubt = ev.emit.code.binary(Binary::Less, sweeping, in_doubt);
                    }
                    let out = ev.and_then(in_doubt, |ev| self.is_out(ev, &who))?;
                    ev.when(out, |ev| {
                        if one_at_a_time {
                            flagged |= self.fall(ev, &who)? | self.out_effects(ev, &who)?;
                        } else {
                            flagged |= self.flag_everyone(ev);
                        }
                        Ok(())
                    })
                })?;
            }
            if flagged { self.sweep_while_flagged(ev) } else { Ok(()) }
        })
    }

    /// Takes out everyone who is out.
    pub(super) fn check_all(&self, ev: &mut Evaluator) -> Result<()> {
        if self.sweep(ev)? { self.sweep_while_flagged(ev) } else { Ok(()) }
    }

    fn sweep_while_flagged(&self, ev: &mut Evaluator) -> Result<()> {
        ev.repeat_while(self.check_everyone, |ev| self.sweep(ev).map(drop))
    }

    /// Returns whether it may set the flag again.
    fn sweep(&self, ev: &mut Evaluator) -> Result<bool> {
        let (groups, falling) = (ev.store.roster.all_groups(), scratch_for_members(ev, Range::TRUTH));
        ev.emit.code.set(self.check_everyone, FALSE);
        let (mut anyone, mut flagged) = (false, false);
        for_members(ev, &groups, Specialise::Sparingly, |ev, who| {
            let standing = self.standing(ev, who)?;
            let out = ev.and_then(standing, |ev| self.is_out(ev, who))?;
            anyone |= out != FALSE;
            ev.emit.code.store(falling, who.index, out);
            Ok(())
        })?;
        let stages = [Self::fall, Self::out_effects];
        for stage in &stages[..usize::from(anyone) * (1 + usize::from(has_out_effects(ev)))] {
            for_members(ev, &groups, Specialise::Sparingly, |ev, who| {
                let out = ev.emit.code.load(falling, who.index);
                ev.when(out, |ev| stage(self, ev, who).map(|flags| flagged |= flags))
            })?;
        }
        Ok(flagged)
    }

    pub(super) fn is_out(&self, ev: &mut Evaluator, who: &Holder) -> Result<Operand> {
        let cx = Context { checking_out: Some(who.index), dice: DiceRule::NotInOut, ..self.cx };
        ev.ask(cx, FightFunction::Out, &[who], Emitter::as_truth)
    }

    /// Returns whether it may set the flag.
    fn fall(&self, ev: &mut Evaluator, who: &Holder) -> Result<bool> {
        ev.announce(self.cx, LineKind::Change, || vec![who.into(), Phrase::text(" is out")]);
        ev.write(self.cx, Property::Standing.of(who, self.span), FALSE, None)?;
        if let Some(clock) = self.clock {
            ev.emit.code.store(clock.acts_until, who.index, clock.now);
        }
        for side in 0..2 {
            let members = ev.store.roster.sides[side].members.clone();
            if members.len() > 1 {
                let on_side = ev.has_profile(who, &ev.store.roster.groups_on(side));
                ev.when(on_side, |ev| self.leave_side(ev, who, side))?;
            }
        }
        Ok(falls_affect_others(ev) && self.flag_everyone(ev))
    }

    fn leave_side(&self, ev: &mut Evaluator, who: &Holder, side: usize) -> Result<()> {
        let (size, whole_side) = (ev.store.roster.sides[side].members.len() as i64, Holder::fixed(Tier::Side, side));
        let count = ev.standing_count(self.cx, side, self.span)?;
        let left = ev.emit.code.add(count, -1);
        ev.write(self.cx, Property::StandingCount.of(&whole_side, self.span), left, Some(Range::new(0, size)))?;
        if let Some(list) = &self.lists[side] {
            list.remove(&mut ev.emit.code, who, left);
        }
        if ev.store.facts.place_is_read {
            for_members(ev, &ev.store.roster.groups_on(side), Specialise::Sparingly, |ev, other| {
                let behind = ev.emit.code.binary(Binary::Less, who.index, other.index);
                let place = ev.read_operand(self.cx, Property::Place.of(other, self.span))?;
                let place = ev.emit.code.binary(Binary::Subtract, place, behind);
                ev.write(self.cx, Property::Place.of(other, self.span), place, Some(Range::new(1, size)))
            })?;
        }
        Ok(())
    }

    /// Returns whether they may set the flag.
    fn out_effects(&self, ev: &mut Evaluator, who: &Holder) -> Result<bool> {
        ev.event(self.cx, |ev| {
            let Aftermath { touched, mut flagged } =
                run_effects(ev, self.cx.about(who), (Event::Out, Each::Once), Some(self.check_everyone))?;
            for (_, changed) in touched.into_iter().filter(|(other, _)| other.index != who.index) {
                ev.when(changed, |ev| {
                    flagged |= self.flag_everyone(ev);
                    Ok(())
                })?;
            }
            Ok(flagged)
        })
    }

    fn flag_everyone(&self, ev: &mut Evaluator) -> bool {
        ev.emit.code.set(self.check_everyone, TRUE);
        true
    }
}

fn has_out_effects(ev: &Evaluator) -> bool {
    ev.cell.effects.iter().any(|effect| effect.event() == Event::Out)
}

/// Whether one combatant's fall is itself something that another's `out` reads.
fn falls_affect_others(ev: &mut Evaluator) -> bool {
    let mut reach = |property| ev.store.facts.about(property).out_reach;
    reach(Property::Standing) == Some(Reach::Anyone)
        || reach(Property::StandingCount).or(reach(Property::Place)).is_some()
}
