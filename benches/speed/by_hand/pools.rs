//! Rolls that are asked about their dice.

use super::mean;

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
