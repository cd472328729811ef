//! Who is out after an event, and what follows from it.
//!
//! Nobody standing is out when an event begins, so only those whose reasons for being out have changed are asked
//! again. Usually that is the defender alone. A change that anyone's `out` may read, such as a side's morale
//! breaking, sets a flag instead, and everyone is swept until it stays clear. `flagged` is what the compiler knows:
//! that the code so far may set it.

use super::{
    members::{Specialise, flag_members, for_flagged, for_members},
    referee::Referee,
};
use crate::{
    compile::{
        emit::{Emits, Emitter, FALSE, Phrase, Scratch, TRUE},
        evaluate::{Context, DiceRule, Evaluator},
        script::LineKind,
        store::{Property, Reach},
        trial::{
            backlog::Backlog,
            effects::{Aftermath, has_effects, run_effects},
            events::{Arena, Attack, Cause},
        },
        value::{Holder, Tier},
    },
    diagnostic::{Result, Span},
    model::{Binary, Operand, Range},
    scenario::{Each, Event},
    syntax::FightFunction,
};

impl Arena for Referee<'_> {
    fn context(&self) -> Context<'static> {
        self.cx
    }

    fn check_everyone(&self) -> Option<Scratch> {
        (!self.cx.is_settled).then_some(self.check_everyone)
    }

    fn settle(
        &self,
        ev: &mut Evaluator,
        backlog: &mut Backlog,
        aftermath: &Aftermath,
        standing: Option<&Holder>,
    ) -> Result<()> {
        if self.cx.is_settled {
            return Ok(());
        }
        // Those who are out together must all have fallen before anything can see it.
        let one_at_a_time = aftermath.touched.len() == 1 || !(has_effects(ev, Event::Out) || falls_affect_others(ev));
        let (mut flagged, mut standing) = (aftermath.flagged, standing.map(|who| who.index));
        for (who, changed) in &aftermath.touched {
            let known = standing == Some(who.index);
            // `who` may be the one known to stand, so after this check that is no longer known.
            standing.take_if(|&mut index| ev.emit.code.range(index).overlaps(ev.emit.code.range(who.index)));
            ev.when(*changed, |ev| {
                let mut in_doubt = if known { TRUE } else { self.standing(ev, who)? };
                if aftermath.flagged {
                    let sweeping = ev.emit.code.get(self.check_everyone);
                    let no_sweep = ev.emit.code.not(sweeping);
                    in_doubt = ev.emit.code.and(in_doubt, no_sweep);
                }
                let out = ev.and_then(in_doubt, |ev| self.is_out(ev, who))?;
                if let Some((side, _)) = ev.store.hand_of(who) {
                    if aftermath.flagged || !one_at_a_time {
                        ev.store.facts.give_up_census(side);
                    }
                    let stands = ev.emit.code.not(out);
                    ev.when(in_doubt, |ev| self.count_again(ev, who, stands))?;
                }
                ev.when(out, |ev| {
                    if one_at_a_time {
                        flagged |= self.fall(ev, who)?;
                        flagged |= self.out_effects(ev, backlog, who)?;
                    } else {
                        flagged |= self.flag_everyone(ev);
                    }
                    // Only this fall can have set the flag, so other events need not look at it.
                    if aftermath.touched.len() == 1 && !aftermath.flagged && std::mem::take(&mut flagged) {
                        self.sweep_while_flagged(ev, backlog)?;
                    }
                    Ok(())
                })
            })?;
        }
        if flagged { self.sweep_while_flagged(ev, backlog) } else { Ok(()) }
    }

    fn aim(
        &self,
        ev: &mut Evaluator,
        attacker: &Holder,
        defender: Option<&Holder>,
        _: &Span,
        attack: Attack,
    ) -> Result<()> {
        self.extra_attack(ev, attacker, defender, attack)
    }
}

impl Referee<'_> {
    /// Takes out everyone who is out.
    pub(super) fn check_all(&self, ev: &mut Evaluator) -> Result<()> {
        Cause::run(self, ev, |ev, cause| {
            cause.backlog.in_order(ev, |ev, backlog| {
                if self.sweep(ev, backlog)? { self.sweep_while_flagged(ev, backlog) } else { Ok(()) }
            })
        })
    }

    fn sweep_while_flagged(&self, ev: &mut Evaluator, backlog: &mut Backlog) -> Result<()> {
        ev.repeat_while(self.check_everyone, |ev| self.sweep(ev, backlog).map(drop))
    }

    /// Returns whether it may set the flag again.
    fn sweep(&self, ev: &mut Evaluator, backlog: &mut Backlog) -> Result<bool> {
        let (groups, mut flagged) = (ev.store.roster.all_groups(), false);
        ev.emit.code.set(self.check_everyone, FALSE);
        let Some(falling) = flag_members(ev, &groups, Specialise::Sparingly, |ev, who| {
            let standing = self.standing(ev, who)?;
            ev.and_then(standing, |ev| self.is_out(ev, who))
        })?
        else {
            return Ok(false);
        };
        for_flagged(ev, &groups, falling, |ev, who| self.fall(ev, who).map(|flags| flagged |= flags))?;
        if has_effects(ev, Event::Out) {
            for_flagged(ev, &groups, falling, |ev, who| {
                self.out_effects(ev, backlog, who).map(|flags| flagged |= flags)
            })?;
        }
        Ok(flagged)
    }

    /// Between fights, those of a side who are no longer out stand again, together.
    pub(super) fn raise_the_recovered(&self, ev: &mut Evaluator, side: usize) -> Result<()> {
        // A side of one has won only if that one is standing.
        let groups =
            if ev.store.roster.alone_on(side).is_some() { Vec::new() } else { ev.store.roster.groups_on(side) };
        let Some(rising) = flag_members(ev, &groups, Specialise::Generously, |ev, who| {
            let (present, standing) = (ev.is_present(self.cx, who)?, self.standing(ev, who)?);
            let has_fallen = ev.emit.code.binary(Binary::Less, standing, present);
            ev.and_then(has_fallen, |ev| self.is_out(ev, who).map(|out| ev.emit.code.not(out)))
        })?
        else {
            return Ok(());
        };
        for_flagged(ev, &groups, rising, |ev, who| {
            ev.announce(self.cx, LineKind::Change, || vec![who.into(), Phrase::text(" stands again")]);
            ev.write(self.cx, Property::Standing.of(who, self.span), TRUE, None)?;
            self.recount(ev, who, side, 1)
        })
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
                ev.when(on_side, |ev| self.recount(ev, who, side, -1))?;
            }
        }
        Ok(falls_affect_others(ev) && self.flag_everyone(ev))
    }

    /// Brings a side up to date after one of it has fallen, with a `change` of -1, or risen.
    fn recount(&self, ev: &mut Evaluator, who: &Holder, side: usize, change: i64) -> Result<()> {
        let (size, whole_side) = (ev.store.roster.sides[side].members.len() as i64, Holder::fixed(Tier::Side, side));
        let count = ev.standing_count(self.cx, side, self.span)?;
        let left = ev.emit.code.add(count, change);
        ev.write(self.cx, Property::StandingCount.of(&whole_side, self.span), left, Some(Range::new(0, size)))?;
        self.close_ranks(ev, who, side)?;
        match self.lists[side].filter(|_| self.census_of(side).is_none()) {
            Some(list) if change < 0 => list.remove(&mut ev.emit.code, who, left),
            Some(list) => list.add(&mut ev.emit.code, who, count),
            None => {}
        }
        if ev.store.facts.place_is_read {
            for_members(ev, &ev.store.roster.groups_on(side), Specialise::Sparingly, |ev, other| {
                let behind = ev.emit.code.binary(Binary::Less, who.index, other.index);
                let place = ev.read_operand(self.cx, Property::Place.of(other, self.span))?;
                let place = ev.emit.code.binary(if change < 0 { Binary::Subtract } else { Binary::Add }, place, behind);
                ev.write(self.cx, Property::Place.of(other, self.span), place, Some(Range::new(1, size)))
            })?;
        }
        Ok(())
    }

    /// Returns whether they may set the flag.
    fn out_effects(&self, ev: &mut Evaluator, backlog: &mut Backlog, who: &Holder) -> Result<bool> {
        ev.event(self.cx, |ev| {
            let Aftermath { touched, mut flagged, raised, .. } =
                run_effects(ev, self.cx.about(who), None, Some((Event::Out, Each::Once)), Some(self.check_everyone))?;
            backlog.append(ev, &raised)?;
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

/// Whether one combatant's fall is itself something that another's `out` reads.
fn falls_affect_others(ev: &mut Evaluator) -> bool {
    let mut reach = |property| ev.store.facts.about(property).out_reach;
    reach(Property::Standing) == Some(Reach::Anyone)
        || reach(Property::StandingCount).or(reach(Property::Place)).is_some()
}
