//! One combatant's turn.

use super::{layout::Fight, pick::Pick};
use crate::{
    compile::{
        emit::{Emits, Emitter, TRUE},
        evaluate::{Binding, Context, Evaluator},
        trial::effects::announce_attack,
        value::{Holder, Value},
    },
    diagnostic::Result,
    limits,
    model::{Operand, Operand::Const, Range},
    scenario::{Each, Event},
    syntax::{BuiltinName, FightFunction},
};

impl Fight<'_> {
    pub(super) fn turn(&self, ev: &mut Evaluator, attacker: &Holder, side: usize) -> Result<()> {
        let Some(enemies) = Range::of_indices(&ev.store.roster.sides[1 - side].members) else { return Ok(()) };
        let attacks = ev.ask(self.cx, FightFunction::Attacks, &[attacker], |emit, value, span| {
            let count = emit.as_count(value, span)?;
            Ok(emit.counted(count, limits::TURN_ATTACKS, "attacks in a turn", span))
        })?;
        let pick = Pick {
            side: 1 - side,
            filter: &|ev, target| ev.ask(self.cx, FightFunction::CanTarget, &[attacker, target], Emitter::as_truth),
            score: &|ev, target| ev.ask(self.cx, FightFunction::Priority, &[attacker, target], Emitter::as_number),
        };
        // With one attack or one enemy, there is no target to keep.
        if ev.emit.code.range(attacks).high <= 1 || enemies.size() == 1 {
            return ev.repeat(1, attacks, |ev, number| {
                self.with_picked(ev, pick, |ev, defender| self.attack(ev, attacker, defender, number))
            });
        }
        let (target, has_target) = (ev.emit.code.scratch(enemies), ev.emit.code.scratch_from(0, Range::TRUTH));
        let asks_again = !pick.takes_anyone(ev)?;
        if asks_again {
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
                self.attack(ev, attacker, &defender, number)?;
                let stands = self.standing(ev, &defender)?;
                ev.emit.code.set(has_target, stands);
                Ok(())
            })
        })
    }

    fn attack(&self, ev: &mut Evaluator, attacker: &Holder, defender: &Holder, number: Operand) -> Result<()> {
        announce_attack(ev, self.cx, attacker, defender);
        let roles = &[
            Binding::new(BuiltinName::Attacker.name(), Value::Holder(attacker.clone())),
            Binding::new(BuiltinName::Defender.name(), Value::Holder(defender.clone())),
            Binding::new(BuiltinName::AttackNumber.name(), Value::whole(number)),
        ];
        self.event(ev, Context { roles, ..self.cx }, (Event::Attack, Each::Once), Some(defender))
    }
}
