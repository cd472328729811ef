//! Fights with actions and events, and one fight after another.

use std::cmp::Ordering;

use super::{Dice, mean};

/// Like combatants. The first `left` stand, and the fallen are swapped out.
struct Mob<const N: usize> {
    hp: [i32; N],
    left: usize,
}

impl<const N: usize> Mob<N> {
    #[inline(always)]
    fn new(dice: &mut Dice, left: usize, hit_dice: i32, sides: i32) -> Self {
        let mut hp = [0; N];
        hp[..left].fill_with(|| dice.sum(hit_dice, sides));
        Self { hp, left }
    }

    /// Returns whether the target fell.
    #[inline(always)]
    fn hurt(&mut self, target: usize, damage: i32) -> bool {
        self.hp[target] -= damage;
        let fell = self.hp[target] <= 0;
        if fell {
            self.left -= 1;
            self.hp[target] = self.hp[self.left];
        }
        fell
    }

    #[inline(always)]
    fn attacked(&mut self, dice: &mut Dice, needs: i32, sides: i32) -> bool {
        self.left > 0 && dice.d(20) >= needs && self.hurt(dice.below(self.left), dice.d(sides))
    }
}

/// Combatants who keep their places. The first `left` of `standing` say who stands.
struct Party<const N: usize> {
    hp: [i32; N],
    standing: [usize; N],
    left: usize,
}

impl<const N: usize> Party<N> {
    #[inline(always)]
    fn new(hp: [i32; N]) -> Self {
        Self { hp, standing: std::array::from_fn(|member| member), left: N }
    }

    #[inline(always)]
    fn attacked(&mut self, dice: &mut Dice, attacks: usize, needs: i32, sides: i32) {
        for _ in 0..attacks {
            if self.left > 0 && dice.d(20) >= needs {
                let place = dice.below(self.left);
                let hp = &mut self.hp[self.standing[place]];
                *hp -= dice.d(sides);
                if *hp <= 0 {
                    self.left -= 1;
                    self.standing[place] = self.standing[self.left];
                }
            }
        }
    }

    /// Fights a mob to the end. `act` is given the hit points from when the party's turn came: those above 0 act.
    #[inline(always)]
    fn fight<const M: usize>(
        &mut self,
        dice: &mut Dice,
        mut mob: Mob<M>,
        [needs, sides]: [i32; 2],
        mut act: impl FnMut(&mut Dice, &mut Self, &mut Mob<M>, [i32; N]),
    ) -> bool {
        while self.left > 0 && mob.left > 0 {
            let (lead, hp_at_first, mob_at_first) = (dice.d(6).cmp(&dice.d(6)), self.hp, mob.left);
            let (is_tie, mob_leads) = (lead.is_eq(), lead.then_with(|| (2 * dice.d(2)).cmp(&3)) == Ordering::Less);
            if mob_leads {
                self.attacked(dice, mob_at_first, needs, sides);
            }
            act(dice, self, &mut mob, if is_tie { hp_at_first } else { self.hp });
            if !mob_leads {
                self.attacked(dice, if is_tie { mob_at_first } else { mob.left }, needs, sides);
            }
        }
        self.left > 0
    }
}

/// Heals whoever has lost most, if anyone has lost enough.
#[inline(always)]
fn cure(dice: &mut Dice, party: &mut Party<5>, max_hp: &[i32; 5]) -> bool {
    let (mut worst, mut most, mut ties) = (0, 6, 0);
    for &ally in &party.standing[..party.left] {
        let lost = max_hp[ally] - party.hp[ally];
        if lost >= most {
            ties = if lost > most { 1 } else { ties + 1 };
            if ties == 1 || dice.below(ties) == 0 {
                (worst, most) = (ally, lost);
            }
        }
    }
    if ties > 0 {
        party.hp[worst] += dice.sum(2, 6).min(most);
    }
    ties > 0
}

/// Each target is swapped to the end of those not yet burnt.
#[inline(always)]
fn blast(dice: &mut Dice, pack: &mut Mob<14>) {
    let flames = dice.sum(3, 6);
    for last in (pack.left - 4..pack.left).rev() {
        pack.hp.swap(dice.below(last + 1), last);
        pack.hurt(last, flames >> i32::from(dice.d(20) >= 14));
    }
}

pub fn casters(trials: u64) -> f64 {
    const PRIEST: usize = 3;
    const WIZARD: usize = 4;
    mean(trials, |dice| {
        let max_hp = [dice.sum(4, 10), dice.sum(4, 10), dice.sum(4, 10), dice.sum(4, 6), dice.sum(4, 4)];
        let (pack, mut cures, mut blasts) = (Mob::new(dice, 14, 2, 8), 3, 2);
        Party::new(max_hp).fight(
            dice,
            pack,
            [14, 8],
            #[inline(always)]
            |dice, party, pack, acting| {
                for &hp in &acting[..PRIEST] {
                    if hp > 0 {
                        pack.attacked(dice, 10, 8);
                    }
                }
                if cures > 0 && party.hp[PRIEST] > 0 && cure(dice, party, &max_hp) {
                    cures -= 1;
                } else if acting[PRIEST] > 0 {
                    pack.attacked(dice, 13, 8);
                }
                if acting[WIZARD] > 0 && blasts > 0 && pack.left >= 4 {
                    blasts -= 1;
                    blast(dice, pack);
                } else if acting[WIZARD] > 0 {
                    pack.attacked(dice, 16, 8);
                }
            },
        )
    })
}

pub fn cleave(trials: u64) -> f64 {
    mean(trials, |dice| {
        let (hp, horde) = ([dice.sum(5, 8), dice.sum(5, 8), dice.sum(5, 8)], Mob::<20>::new(dice, 20, 1, 6));
        Party::new(hp).fight(dice, horde, [15, 6], |dice, party, horde, acting| {
            for (hp_at_first, hp) in acting.into_iter().zip(party.hp) {
                while hp_at_first > 0 && horde.attacked(dice, 8, 10) && hp > 0 {}
            }
        })
    })
}

pub fn dungeon_day(trials: u64) -> f64 {
    /// Which side strikes first on a tie changes nothing here, so no coin is tossed.
    #[inline(always)]
    fn room(dice: &mut Dice, party: &mut Party<4>, max_hp: &[i32; 4], count: i32, foe: [i32; 3]) -> bool {
        let [hit_dice, sides, needs] = foe;
        let mut foes = Mob::<8>::new(dice, count as usize, hit_dice, sides);
        while party.left > 0 && foes.left > 0 {
            let (lead, foes_at_first) = (dice.d(6).cmp(&dice.d(6)), foes.left);
            if lead == Ordering::Less {
                party.attacked(dice, foes_at_first, needs, 6);
            }
            for _ in 0..party.left {
                foes.attacked(dice, 11, 6);
            }
            if lead != Ordering::Less {
                party.attacked(dice, if lead == Ordering::Equal { foes_at_first } else { foes.left }, needs, 6);
            }
        }
        for &member in &party.standing[..party.left] {
            party.hp[member] = max_hp[member].min(party.hp[member] + dice.d(3));
        }
        party.left > 0
    }

    const GOBLIN: [i32; 3] = [1, 6, 15];
    const ORC: [i32; 3] = [1, 8, 14];
    const BUGBEAR: [i32; 3] = [3, 8, 12];
    mean(trials, |dice| {
        let max_hp = [dice.sum(3, 8), dice.sum(3, 8), dice.sum(3, 8), dice.sum(3, 8)];
        let (party, first, third) = (&mut Party::new(max_hp), dice.sum(2, 4), dice.d(6));
        room(dice, party, &max_hp, first, GOBLIN)
            && room(dice, party, &max_hp, 4, ORC)
            && room(dice, party, &max_hp, third, GOBLIN)
            && room(dice, party, &max_hp, 2, BUGBEAR)
    })
}
