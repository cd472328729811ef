//! Fights in which each side falls in a known order. A side is a queue, and a count of the fallen at its head.

use std::cmp::Ordering;

use super::{Dice, mean};

/// The weakest is still the weakest after a wound, so one sort settles every target.
pub fn weakest(trials: u64) -> f64 {
    #[inline(always)]
    fn volley(dice: &mut Dice, attacks: usize, needs: i32, queue: &mut [i32], fallen: &mut usize) {
        for _ in 0..attacks {
            let Some(hp) = queue.get_mut(*fallen) else { return };
            *hp -= i32::from(dice.d(20) >= needs) * dice.d(8);
            *fallen += usize::from(*hp <= 0);
        }
    }

    mean(trials, |dice| {
        let (mut guards, mut raiders) = ([0; 25], [0; 35]);
        guards.fill_with(|| dice.sum(3, 6));
        raiders.fill_with(|| dice.sum(2, 6));
        guards.sort_unstable();
        raiders.sort_unstable();
        let (mut guards_lost, mut raiders_lost) = (0, 0);
        while guards_lost < 25 && raiders_lost < 35 {
            let (lead, raiders_at_first) = (dice.d(6).cmp(&dice.d(6)), 35 - raiders_lost);
            if lead == Ordering::Less {
                volley(dice, raiders_at_first, 13, &mut guards, &mut guards_lost);
            }
            volley(dice, 25 - guards_lost, 11, &mut raiders, &mut raiders_lost);
            if lead != Ordering::Less {
                let attacks = if lead == Ordering::Equal { raiders_at_first } else { 35 - raiders_lost };
                volley(dice, attacks, 13, &mut guards, &mut guards_lost);
            }
        }
        guards_lost < 25
    })
}

/// The order within the first rank never matters. Whoever falls on a tie was in it, and strikes as well as the one
/// who steps up.
pub fn ranks(trials: u64) -> f64 {
    const RANK: usize = 5;

    #[inline(always)]
    fn volley(dice: &mut Dice, attacks: usize, needs: i32, queue: &mut [i32], fallen: &mut usize) {
        for _ in 0..attacks {
            if *fallen < queue.len() && dice.d(20) >= needs {
                let target = *fallen + dice.below(RANK.min(queue.len() - *fallen));
                queue[target] -= dice.d(6);
                if queue[target] <= 0 {
                    queue[target] = queue[*fallen];
                    *fallen += 1;
                }
            }
        }
    }

    mean(trials, |dice| {
        let (mut pikes, mut swords) = ([0; 20], [0; 18]);
        pikes.fill_with(|| dice.d(8));
        swords.fill_with(|| dice.sum(2, 6));
        let (mut pikes_lost, mut swords_lost) = (0, 0);
        while pikes_lost < 20 && swords_lost < 18 {
            let (lead, lost_at_first) = (dice.d(6).cmp(&dice.d(6)), [pikes_lost, swords_lost]);
            let (is_tie, swords_lead) = (lead.is_eq(), lead.then_with(|| (2 * dice.d(2)).cmp(&3)) == Ordering::Less);
            if swords_lead {
                volley(dice, RANK.min(18 - swords_lost), 12, &mut pikes, &mut pikes_lost);
            }
            let attacks = (2 * RANK).min(20 - pikes_lost) + if is_tie { pikes_lost - lost_at_first[0] } else { 0 };
            volley(dice, attacks, 13, &mut swords, &mut swords_lost);
            if !swords_lead {
                let attacks = RANK.min(18 - swords_lost) + if is_tie { swords_lost - lost_at_first[1] } else { 0 };
                volley(dice, attacks, 12, &mut pikes, &mut pikes_lost);
            }
        }
        pikes_lost < 20
    })
}
