//! Cards, and dice with symbols.

use super::{Dice, mean};

pub fn opening_hand(trials: u64) -> f64 {
    #[inline(always)]
    fn lands_after(dice: &mut Dice, dealt: std::ops::Range<i32>, lands: i32) -> i32 {
        dealt.fold(lands, |lands, dealt| lands + i32::from(dice.d(60 - dealt) <= 24 - lands))
    }

    mean(trials, |dice| match lands_after(dice, 0..7, 0) {
        1 => lands_after(dice, 7..10, 1) > 1,
        lands => (2..=4).contains(&lands),
    })
}

/// Shuffles a hand to the front. The deck need not be put back in order between trials.
pub fn poker(trials: u64) -> f64 {
    const ONES: u64 = u64::MAX / 15;
    let mut deck: [u8; 52] = std::array::from_fn(|card| card as u8 / 4);
    mean(trials, |dice| {
        // Four bits count the cards of each rank.
        let mut counts = 0_u64;
        for place in 0..5 {
            deck.swap(place, place + dice.below(52 - place));
            counts += 1 << (4 * deck[place]);
        }
        (2..=4).map(|alike| i32::from((counts + (8 - alike) * ONES) & (8 * ONES) != 0)).sum::<i32>() + 1
    })
}

pub fn modifier_deck(trials: u64) -> f64 {
    const DAMAGE: [i32; 20] = [4, 4, 4, 4, 4, 4, 5, 5, 5, 5, 5, 3, 3, 3, 3, 3, 6, 2, 8, 0];
    mean(trials, |dice| {
        let (first, other) = (dice.below(20), dice.below(19));
        DAMAGE[first].max(DAMAGE[other + usize::from(other >= first)])
    })
}

pub fn symbols(trials: u64) -> f64 {
    /// Successes and advantages.
    const ABILITY: [[i32; 2]; 8] = [[0, 0], [1, 0], [1, 0], [2, 0], [0, 1], [0, 1], [1, 1], [0, 2]];
    const DIFFICULTY: [[i32; 2]; 8] = [[0, 0], [-1, 0], [-2, 0], [0, -1], [0, -1], [0, -1], [0, -2], [-1, -1]];
    mean(trials, |dice| {
        let (mut successes, mut advantages) = (0, 0);
        for faces in [&ABILITY, &ABILITY, &ABILITY, &DIFFICULTY, &DIFFICULTY] {
            let [success, advantage] = faces[dice.below(8)];
            (successes, advantages) = (successes + success, advantages + advantage);
        }
        (successes > 0) & (advantages >= 0)
    })
}

pub fn bridge(trials: u64) -> f64 {
    // A byte for the points, and one for each suit.
    let mut deck: [u64; 52] =
        std::array::from_fn(|card| (card as u64 / 4).saturating_sub(8) + (0x100 << (8 * (card % 4))));
    mean(trials, |dice| {
        let mut hand = 0;
        for place in 0..13 {
            deck.swap(place, place + dice.below(52 - place));
            hand += deck[place];
        }
        (hand as u8 >= 13) & (((hand >> 8) + 0x7b7b_7b7b) & 0x8080_8080 != 0)
    })
}
