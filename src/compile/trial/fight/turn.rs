//! One combatant's turn.

use super::{
    ratings::Pick,
    referee::{Referee, before_any_target},
};
use crate::{
    compile::{
        emit::{Emits, Emitter, FALSE, Phrase, TRUE},
        evaluate::Evaluator,
        script::LineKind,
        trial::events::{Attack, Cause},
        value::{Holder, Value},
    },
    diagnostic::Result,
    limits,
    model::{Operand, Operand::Const, Range},
    syntax::FightFunction,
};

impl Referee<'_> {
    pub(super) fn turn(&self, ev: &mut Evaluator, who: &Holder, side: usize) -> Result<()> {
        ev.choosing.turn_of = Some(side);
        ev.in_situation(|_| vec![("whose turn".into(), Value::Holder(who.clone()))], |ev| self.act(ev, who, side))?;
        ev.choosing.turn_of = None;
        Ok(())
    }

    fn act(&self, ev: &mut Evaluator, who: &Holder, side: usize) -> Result<()> {
        let can_act = before_any_target(ev, |ev| self.can_act(ev, who))?;
        if ev.narrating(self.cx) {
            let cannot = ev.emit.code.not(can_act);
            ev.when(cannot, |ev| {
                ev.announce(self.cx, LineKind::Action, || vec![who.into(), Phrase::text(" cannot act")]);
                Ok(())
            })?;
        }
        let is_unused = ev.when_giving(can_act, |ev| self.take_actions(ev, who, side))?;
        ev.when(is_unused, |ev| self.attacks(ev, who, side))
    }

    fn can_act(&self, ev: &mut Evaluator, who: &Holder) -> Result<Operand> {
        ev.ask(self.cx, FightFunction::CanAct, &[who], Emitter::as_truth)
    }

    /// Runs `write` with the way in which an attacker on `side` picks a target.
    fn aiming(&self, attacker: &Holder, side: usize, write: impl FnOnce(Pick) -> Result<()>) -> Result<()> {
        write(Pick {
            side: 1 - side,
            filter: &|ev, target| ev.ask(self.cx, FightFunction::CanTarget, &[attacker, target], Emitter::as_truth),
            score: &|ev, target| ev.ask(self.cx, FightFunction::Priority, &[attacker, target], Emitter::as_number),
        })
    }

    /// An attack that `do` has raised.
    pub(super) fn extra_attack(
        &self,
        ev: &mut Evaluator,
        attacker: &Holder,
        defender: Option<&Holder>,
        attack: Attack,
    ) -> Result<()> {
        let mut is_made = self.standing(ev, attacker)?;
        is_made = ev.and_then(is_made, |ev| defender.map_or(Ok(TRUE), |defender| self.standing(ev, defender)))?;
        is_made = ev.when_giving(is_made, |ev| self.can_act(ev, attacker))?;
        ev.when(is_made, |ev| {
            if let Some(defender) = defender {
                return attack(ev, attacker, defender);
            }
            for side in 0..2 {
                let mut groups = ev.store.roster.groups_on(side);
                groups.retain(|group| attacker.profiles.contains(group));
                let (is_on_side, attacker) =
                    (ev.has_profile(attacker, &groups), &Holder::member(attacker.index, groups));
                if !attacker.profiles.is_empty() && !ev.store.roster.sides[1 - side].members.is_empty() {
                    ev.when(is_on_side, |ev| {
                        self.aiming(attacker, side, |pick| {
                            self.with_picked(ev, pick, |ev, picked| attack(ev, attacker, picked))
                        })
                    })?;
                }
            }
            Ok(())
        })
    }

    fn attacks(&self, ev: &mut Evaluator, attacker: &Holder, side: usize) -> Result<()> {
        let Some(enemies) = Range::of_indices(&ev.store.roster.sides[1 - side].members) else { return Ok(()) };
        let attacks = before_any_target(ev, |ev| {
            ev.ask(self.cx, FightFunction::Attacks, &[attacker], |emit, value, span| {
                let count = emit.as_count(value, span)?;
                Ok(emit.counted(count, limits::TURN_ATTACKS, "attacks in a turn", span))
            })
        })?;
        let keeps =
            before_any_target(ev, |ev| ev.ask(self.cx, FightFunction::KeepsTarget, &[attacker], Emitter::as_truth))?;
        let known = |_: &mut Evaluator| vec![("attacks this turn".into(), Value::whole(attacks))];
        ev.in_situation(known, |ev| {
            self.aiming(attacker, side, |pick| {
                // With one attack or one enemy, there is no target to keep.
                if keeps != FALSE && ev.emit.code.range(attacks).high > 1 && enemies.size() > 1 {
                    return self.attacks_on_kept_target(ev, attacker, pick, attacks, keeps, enemies);
                }
                ev.repeat(1, attacks, |ev, number| {
                    self.with_picked(ev, pick, |ev, defender| self.attack(ev, attacker, defender, number))
                })
            })
        })
    }

    fn attacks_on_kept_target(
        &self,
        ev: &mut Evaluator,
        attacker: &Holder,
        pick: Pick,
        attacks: Operand,
        would_keep: Operand,
        enemies: Range,
    ) -> Result<()> {
        let (target, has_target) = (ev.emit.code.scratch(enemies), ev.emit.code.scratch_from(0, Range::TRUTH));
        let asks_again = !pick.takes_anyone(ev)?;
        // The exact engine would otherwise keep the last turn's target in its states.
        if asks_again || ev.store.facts.counts_members {
            ev.emit.code.set(target, Const(enemies.low));
        }
        let kept = |ev: &mut Evaluator| Holder::member(ev.emit.code.get(target), ev.store.roster.groups_on(pick.side));
        ev.repeat(1, attacks, |ev, number| {
            let mut keeps = ev.emit.code.get(has_target);
            if asks_again {
                let last = kept(ev);
                keeps = ev.and_then(keeps, |ev| (pick.filter)(ev, &last))?;
                ev.emit.code.set(has_target, keeps);
            }
            let needs_target = ev.emit.code.not(keeps);
            ev.when(needs_target, |ev| {
                self.with_picked(ev, pick, |ev, picked| {
                    ev.emit.code.set(target, picked.index);
                    ev.emit.code.set(has_target, TRUE);
                    Ok(())
                })
            })?;
            let found = ev.emit.code.get(has_target);
            ev.when(found, |ev| {
                let defender = kept(ev);
                // The one in hand is the one who is kept.
                ev.store.hands[pick.side].iter_mut().for_each(|hand| hand.index = defender.index);
                self.attack(ev, attacker, &defender, number)?;
                let stands = self.standing(ev, &defender)?;
                let keeps = ev.emit.code.and(stands, would_keep);
                ev.emit.code.set(has_target, keeps);
                Ok(())
            })
        })
    }

    fn attack(&self, ev: &mut Evaluator, attacker: &Holder, defender: &Holder, number: Operand) -> Result<()> {
        Cause::run(self, ev, |ev, cause| cause.attack(ev, attacker, defender, number))
    }
}
