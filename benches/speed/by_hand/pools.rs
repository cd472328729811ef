//! Rolls that are asked about their dice.

use std::{hint::select_unpredictable, mem::replace};

use super::{mean, rank, rolls::ability_score};

pub fn blades(trials: u64) -> f64 {
    mean(trials, |dice| {
        let faces = [dice.d(6), dice.d(6), dice.d(6), dice.d(6)];
        let sixes: i32 = faces.iter().map(|&face| i32::from(face == 6)).sum();
        i32::from(faces.into_iter().fold(1, i32::max) >= 4) + sixes.min(2)
    })
}

pub fn sets(trials: u64) -> f64 {
    mean(trials, |dice| {
        let (mut showing, mut widest) = ([0_u8; 16], 0);
        for _ in 0..8 {
            let alike = &mut showing[dice.d(10) as usize % 16];
            *alike += 1;
            widest = widest.max(*alike);
        }
        widest
    })
}

pub fn risk_round(trials: u64) -> f64 {
    mean(trials, |dice| {
        let [a, b, c, x, y] = [dice.d(6), dice.d(6), dice.d(6), dice.d(6), dice.d(6)];
        let (best, second) = (a.max(b).max(c), a.min(b).max(a.max(b).min(c)));
        i32::from(best > x.max(y)) + i32::from(second > x.min(y))
    })
}

pub fn straight(trials: u64) -> f64 {
    mean(trials, |dice| {
        let seen = (0..5).fold(0_u32, |seen, _| seen | 1 << dice.d(6));
        seen & seen >> 1 & seen >> 2 & seen >> 3 != 0
    })
}

pub fn six_scores(trials: u64) -> f64 {
    mean(trials, |dice| (0..6).fold(0, |best, _| best.max(ability_score(dice))))
}

pub fn botches(trials: u64) -> f64 {
    mean(trials, |dice| {
        let (mut successes, mut left) = (0, 8);
        while left > 0 {
            let face = dice.d(10);
            successes += i32::from(face >= 7) - i32::from(face == 1);
            left -= i32::from(face < 10);
        }
        successes.max(0)
    })
}

pub fn volley(trials: u64) -> f64 {
    mean(trials, |dice| {
        let mut passing = |count, needs| (0..count).map(|_| i32::from(dice.d(6) >= needs)).sum::<i32>();
        let hits = passing(40, 3);
        let wounds = passing(hits, 4);
        passing(wounds, 3)
    })
}

pub fn birthdays(trials: u64) -> f64 {
    // Each day holds the latest trial that came upon it, so nothing needs clearing.
    let (mut seen, mut trial) = ([0_u32; 512], 0);
    mean(trials, |dice| {
        trial += 1;
        (0..23).fold(false, |shared, _| shared | (replace(&mut seen[dice.d(365) as usize % 512], trial) == trial))
    })
}

pub fn middle_die(trials: u64) -> f64 {
    mean(trials, |dice| {
        let mut best = [0; 5];
        for _ in 0..9 {
            rank(&mut best, dice.d(20));
        }
        best[4]
    })
}

pub fn extra_dice(trials: u64) -> f64 {
    mean(trials, |dice| {
        let (mut best, mut left) = ([0; 3], 5);
        while left > 0 {
            let face = dice.d(6);
            rank(&mut best, face);
            left -= i32::from(face < 6);
        }
        best.iter().sum::<i32>()
    })
}

pub fn second_throw(trials: u64) -> f64 {
    mean(trials, |dice| {
        let first = [dice.d(6), dice.d(6), dice.d(6), dice.d(6), dice.d(6)];
        let (best, mut showing, mut widest) = (first.into_iter().fold(1, i32::max), [0_u8; 8], 0);
        for face in first {
            let alike = &mut showing[select_unpredictable(face == best, face, dice.d(6)) as usize % 8];
            *alike += 1;
            widest = widest.max(*alike);
        }
        widest
    })
}

pub fn paired_off(trials: u64) -> f64 {
    mean(trials, |dice| {
        let (mut own, mut other) = ([0; 10], [0; 10]);
        for _ in 0..12 {
            rank(&mut own, dice.d(10));
        }
        for _ in 0..10 {
            rank(&mut other, dice.d(12));
        }
        own.iter().zip(&other).map(|(own, other)| i32::from(own > other)).sum::<i32>()
    })
}

pub fn mixed_pool(trials: u64) -> f64 {
    mean(trials, |dice| {
        let (mut best, mut ones) = ([0; 2], 0);
        for face in [dice.d(4), dice.d(6), dice.d(6), dice.d(8), dice.d(8), dice.d(12)] {
            rank(&mut best, face);
            ones += i32::from(face == 1);
        }
        best[0] + best[1] - ones
    })
}
