//! Steps that are repeated until something holds.

use super::mean;

pub fn long_repeat(trials: u64) -> f64 {
    mean(trials, |dice| {
        let mut swings = 1;
        while !(dice.d(20) == 1 && dice.d(20) == 1) {
            swings += 1;
        }
        swings
    })
}

pub fn ruin(trials: u64) -> f64 {
    mean(trials, |dice| {
        let mut gold = 10;
        while (1..20).contains(&gold) {
            gold += 2 * i32::from(dice.d(38) <= 18) - 1;
        }
        gold == 20
    })
}

pub fn death_saves(trials: u64) -> f64 {
    mean(trials, |dice| {
        let (mut saves, mut failures) = (0, 0);
        while saves.max(failures) < 3 {
            let roll = dice.d(20);
            saves += i32::from(roll >= 10) + 2 * i32::from(roll == 20);
            failures += i32::from(roll < 10) + i32::from(roll == 1);
        }
        saves >= 3
    })
}

pub fn ladders(trials: u64) -> f64 {
    const FROM: [usize; 14] = [4, 9, 17, 21, 28, 51, 54, 62, 64, 71, 87, 93, 95, 98];
    const TO: [usize; 14] = [14, 31, 7, 42, 84, 67, 34, 19, 60, 91, 24, 73, 75, 79];
    let mut board: [usize; 106] = std::array::from_fn(|square| square);
    FROM.into_iter().zip(TO).for_each(|(from, to)| board[from] = to);
    mean(trials, |dice| {
        let (mut square, mut turns) = (0, 0);
        while square < 100 {
            (square, turns) = (board[square + dice.d(6) as usize], turns + 1);
        }
        turns
    })
}

pub fn craps(trials: u64) -> f64 {
    mean(trials, |dice| match dice.sum(2, 6) {
        7 | 11 => true,
        2 | 3 | 12 => false,
        point => loop {
            let roll = dice.sum(2, 6);
            if (roll == point) | (roll == 7) {
                break roll == point;
            }
        },
    })
}

pub fn usage_die(trials: u64) -> f64 {
    mean(trials, |dice| {
        let (mut size, mut uses) = (12, 0);
        while size >= 4 {
            (size, uses) = (size - 2 * i32::from(dice.d(size) <= 2), uses + 1);
        }
        uses
    })
}
