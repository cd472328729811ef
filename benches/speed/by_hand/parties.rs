//! Fights between sides. A side is a list of those standing, from which the fallen are swapped out.

use std::cmp::Ordering;

use super::{Dice, mean};

#[inline(always)]
fn strike(dice: &mut Dice, attackers: usize, needs: i32, enemies: &mut Vec<i32>) {
    for _ in 0..attackers {
        if !enemies.is_empty() && dice.d(20) >= needs {
            let target = dice.below(enemies.len());
            enemies[target] -= dice.d(6);
            if enemies[target] <= 0 {
                enemies.swap_remove(target);
            }
        }
    }
}

/// Heroes against orcs, with initiative by side.
pub fn sides<const HEROES: usize, const ORCS: usize>(trials: u64) -> f64 {
    let (mut heroes, mut orcs) = (Vec::new(), Vec::new());
    mean(trials, |dice| {
        [8; HEROES][..].clone_into(&mut heroes);
        [4; ORCS][..].clone_into(&mut orcs);
        while !heroes.is_empty() && !orcs.is_empty() {
            let (lead, orcs_at_first) = (dice.d(6).cmp(&dice.d(6)), orcs.len());
            if lead == Ordering::Less {
                strike(dice, orcs_at_first, 14, &mut heroes);
            }
            strike(dice, heroes.len(), 12, &mut orcs);
            if lead != Ordering::Less {
                strike(dice, if lead == Ordering::Equal { orcs_at_first } else { orcs.len() }, 14, &mut heroes);
            }
        }
        !heroes.is_empty()
    })
}

/// The places of the bits that are set.
fn members(mut set: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || (set != 0).then(|| set.trailing_zeros() as usize).inspect(|_| set &= set - 1))
}

/// 5 against 8 with individual initiative. Each side, and those who act on each value, are sets of bits.
pub fn individuals<const WEAKEST_FIRST: bool>(trials: u64) -> f64 {
    const HEROES: u32 = 0b11111;
    const ORCS: u32 = 0xff << 5;
    mean(trials, |dice| {
        let mut hp: [i32; 13] = std::array::from_fn(|member| dice.sum(if member < 5 { 2 } else { 1 }, 8));
        let mut standing = HEROES | ORCS;
        while standing & HEROES != 0 && standing & ORCS != 0 {
            let mut acting = [0; 6];
            members(standing).for_each(|member| acting[dice.below(6)] |= 1 << member);
            for acting in acting {
                for attacker in members(acting & standing) {
                    let (needs, mut targets) =
                        if attacker < 5 { (12, standing & ORCS) } else { (14, standing & HEROES) };
                    if targets == 0 || dice.d(20) < needs {
                        continue;
                    }
                    if WEAKEST_FIRST {
                        let least = members(targets).map(|member| hp[member]).min();
                        targets = members(targets)
                            .fold(0, |set, member| set | u32::from(Some(hp[member]) == least) << member);
                    }
                    let target = members(targets).nth(dice.below(targets.count_ones() as usize)).unwrap_or(0);
                    hp[target] -= dice.d(6);
                    standing &= !(u32::from(hp[target] <= 0) << target);
                }
            }
        }
        standing & HEROES != 0
    })
}

#[derive(Clone, Copy)]
struct Combatant {
    hp: i32,
    damage_die: i32,
    strength: i32,
    magic: bool,
    broken: bool,
    shield: bool,
}

/// Those who are `acting` attack. Returns whether any fumbled.
#[inline(always)]
fn house_volley(
    dice: &mut Dice,
    acting: &mut [Combatant],
    enemies: &mut [Combatant],
    left: &mut usize,
    [needs, soak]: [i32; 2],
) -> bool {
    let mut fumbled = false;
    for attacker in acting {
        if *left == 0 {
            break;
        }
        let natural = if attacker.magic && !attacker.broken { dice.d(20).max(dice.d(20)) } else { dice.d(20) };
        if natural == 1 {
            fumbled = true;
            attacker.broken |= dice.d(if attacker.magic { 20 } else { 8 }) == 1;
        } else if natural + attacker.strength >= needs {
            let target = dice.below(*left);
            let defender = &mut enemies[target];
            if defender.shield && natural + attacker.strength == needs {
                continue;
            }
            if defender.shield && defender.hp <= 6 {
                defender.shield = false;
                continue;
            }
            let rolled = dice.d(if attacker.broken { 4 } else { attacker.damage_die }) + attacker.strength;
            defender.hp -= (rolled - dice.d(soak)).max(0);
            if defender.hp <= 0 {
                *left -= 1;
                enemies.swap(target, *left);
            }
        }
    }
    fumbled
}

pub fn house_rules(trials: u64) -> f64 {
    const ORC: Combatant = Combatant { hp: 0, damage_die: 6, strength: 0, magic: false, broken: false, shield: false };
    const FIGHTER: Combatant = Combatant { damage_die: 8, strength: 1, shield: true, ..ORC };
    const PARTY: [Combatant; 4] =
        [Combatant { magic: true, ..FIGHTER }, FIGHTER, FIGHTER, Combatant { shield: true, ..ORC }];
    mean(trials, |dice| {
        let mut party = PARTY.map(|member| Combatant { hp: dice.d(member.damage_die), ..member });
        let mut warband = [ORC; 12].map(|orc| Combatant { hp: dice.d(8), ..orc });
        let (mut heroes, mut orcs, mut fumbled, mut checked) = (4, 12, [false; 2], [false; 2]);
        while heroes > 0 && orcs > 0 {
            let lead = (dice.d(6) - i32::from(fumbled[0])).cmp(&(dice.d(6) - i32::from(fumbled[1])));
            let orcs_at_first = orcs;
            if lead == Ordering::Less {
                fumbled[1] = house_volley(dice, &mut warband[..orcs], &mut party, &mut heroes, [14, 8]);
            }
            fumbled[0] = house_volley(dice, &mut party[..heroes], &mut warband, &mut orcs, [12, 4]);
            if lead != Ordering::Less {
                let acting = if lead == Ordering::Equal { orcs_at_first } else { orcs };
                fumbled[1] = house_volley(dice, &mut warband[..acting], &mut party, &mut heroes, [14, 8]);
            }
            for (checked, due) in checked.iter_mut().zip([orcs < 12, orcs <= 6]) {
                if due && !std::mem::replace(checked, true) && dice.sum(2, 6) > 8 {
                    orcs = 0;
                }
            }
        }
        heroes > 0
    })
}
