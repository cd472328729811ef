//! One combatant's turn.

use super::{Fight, ONLY, preference::can_target, scratch};
use crate::{
    compile::{
        builder::{FALSE, TRUE},
        lower::{Attack, Lowerer, Setting},
        trial::effects::announce_attack,
        value::Who,
    },
    diagnostic::Result,
    limits,
    model::{Operand, Range},
    scenario::Trigger,
    syntax::FightFunction,
};

impl<'a> Fight<'a> {
    pub(super) fn turn(&self, lowerer: &mut Lowerer<'a>, attacker: &Who, side: usize) -> Result<()> {
        let enemy = 1 - side;
        let Some(enemies) = Range::of_indices(&lowerer.roster.sides[enemy].members) else { return Ok(()) };
        let attacks = attacks(lowerer, attacker)?;
        // With one attack or one enemy, there is no target to keep.
        if lowerer.code.range(attacks).high <= 1 || enemies.size() == 1 {
            let keeps_target = lowerer.code.range(attacks).high > 1 && self.is_choosy(lowerer, attacker, enemy)?;
            if !keeps_target {
                return lowerer.repeat(1, attacks, |lowerer, number| {
                    self.with_target(lowerer, attacker, enemy, |lowerer, defender| {
                        self.attack(lowerer, attacker, defender, number)
                    })
                });
            }
        }
        let (target, has_target) = (scratch(lowerer, 1, enemies), scratch(lowerer, 1, Range::TRUTH));
        lowerer.code.store(has_target, ONLY, FALSE);
        let asks_again = lowerer.cell.definitions.contains_key(FightFunction::CanTarget.name());
        if asks_again {
            lowerer.code.store(target, ONLY, Operand::Const(enemies.low));
        }
        lowerer.repeat(1, attacks, |lowerer, number| {
            let mut kept = lowerer.code.load(has_target, ONLY);
            if asks_again {
                let last = Who::member(lowerer.code.load(target, ONLY), lowerer.roster.groups_on(enemy));
                kept = lowerer.and_then(kept, |lowerer| can_target(lowerer, attacker, &last))?;
                lowerer.code.store(has_target, ONLY, kept);
            }
            let needs_target = lowerer.code.not(kept);
            lowerer.when(needs_target, |lowerer| {
                self.with_target(lowerer, attacker, enemy, |lowerer, picked| {
                    lowerer.code.store(target, ONLY, picked.index);
                    lowerer.code.store(has_target, ONLY, TRUE);
                    Ok(())
                })
            })?;
            let found = lowerer.code.load(has_target, ONLY);
            lowerer.when(found, |lowerer| {
                let defender = Who::member(lowerer.code.load(target, ONLY), lowerer.roster.groups_on(enemy));
                self.attack(lowerer, attacker, &defender, number)?;
                let stands = self.standing(lowerer, &defender)?;
                lowerer.code.store(has_target, ONLY, stands);
                Ok(())
            })
        })
    }

    fn attack(&self, lowerer: &mut Lowerer<'a>, attacker: &Who, defender: &Who, number: Operand) -> Result<()> {
        let attack = Attack { attacker: attacker.clone(), defender: defender.clone(), number };
        announce_attack(lowerer, &attack);
        self.event(lowerer, Setting { attack: Some(attack), ..Setting::default() }, Trigger::Attack, Some(defender))
    }
}

fn attacks(lowerer: &mut Lowerer, attacker: &Who) -> Result<Operand> {
    lowerer.silently(|lowerer| {
        lowerer.event(Setting::default(), |lowerer| {
            let Some((value, span)) = lowerer.call_for_fight(FightFunction::Attacks, &[attacker])? else {
                return Ok(TRUE);
            };
            let number = lowerer.as_number(value, span)?;
            let count = lowerer.as_whole(number, span);
            Ok(lowerer.counted(count, limits::TURN_ATTACKS, "attacks in a turn", span))
        })
    })
}
