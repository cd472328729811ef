//! Rolls and tables.

use super::{Dice, mean, rank};

pub fn advantage(trials: u64) -> f64 {
    mean(trials, |dice| dice.d(20).max(dice.d(20)) >= 12)
}

#[inline(always)]
pub fn ability_score(dice: &mut Dice) -> i32 {
    let faces = [dice.d(6), dice.d(6), dice.d(6), dice.d(6)];
    faces.iter().sum::<i32>() - faces.into_iter().fold(6, i32::min)
}

/// The share of 18s, from the whole distribution.
pub fn ability(trials: u64) -> f64 {
    let (mut dice, mut counts) = (Dice::new(), [0u64; 32]);
    for _ in 0..trials {
        counts[ability_score(&mut dice) as usize % 32] += 1;
    }
    std::hint::black_box(counts)[18] as f64 / trials as f64
}

pub fn table(trials: u64) -> f64 {
    /// Dice, sides and bonus.
    const DAMAGE: [[(i32, i32, i32); 4]; 6] = [
        [(1, 4, 0), (1, 4, 0), (1, 3, 0), (1, 2, 0)],
        [(1, 6, 0), (1, 6, 1), (1, 6, 0), (1, 4, 0)],
        [(1, 8, 0), (1, 8, 0), (1, 10, 0), (1, 12, 0)],
        [(2, 4, 0), (2, 4, 1), (1, 8, 0), (1, 6, 0)],
        [(1, 10, 0), (1, 12, 0), (2, 6, 0), (2, 8, 0)],
        [(1, 6, 1), (2, 6, 0), (3, 6, 0), (3, 6, 2)],
    ];
    mean(trials, |dice| {
        let (count, sides, bonus) = DAMAGE[dice.d(6) as usize - 1][dice.d(4) as usize - 1];
        dice.sum(count, sides) + bonus
    })
}

/// The value in each row of the long table.
pub fn row_value(row: i32) -> i32 {
    row * 7919 % 1009
}

pub fn long_table(trials: u64) -> f64 {
    let table: Vec<i32> = std::hint::black_box((0..=10_000).map(row_value).collect());
    mean(trials, |dice| table[dice.d(10_000) as usize])
}

pub fn exploding(trials: u64) -> f64 {
    mean(trials, |dice| {
        let (mut total, mut left) = (0, 4);
        while left > 0 {
            let face = dice.d(6);
            total += face;
            left -= i32::from(face < 6);
        }
        total
    })
}

pub fn rerolled(trials: u64) -> f64 {
    mean(trials, |dice| {
        let mut best = [0; 3];
        for _ in 0..6 {
            // Always throwing the second die is quicker than guessing whether it is needed.
            let (first, second) = (dice.d(6), dice.d(6));
            rank(&mut best, if first <= 2 { second } else { first });
        }
        best.iter().sum::<i32>()
    })
}

pub fn rolled_count(trials: u64) -> f64 {
    mean(trials, |dice| {
        let count = dice.sum(2, 6);
        dice.sum(count, 8)
    })
}

pub fn large_pool(trials: u64) -> f64 {
    mean(trials, |dice| {
        let mut showing = [0; 32];
        (0..100).for_each(|_| showing[dice.d(20) as usize % 32] += 1);
        let (mut total, mut wanted) = (0, 10);
        for face in (1..=20).rev() {
            let kept = showing[face as usize].min(wanted);
            (total, wanted) = (total + kept * face, wanted - kept);
        }
        total
    })
}

pub fn treasure(trials: u64) -> f64 {
    mean(trials, |dice| {
        let mut gold = dice.sum(2, 6) * 10;
        if dice.d(100) <= 10 {
            gold += (0..dice.sum(4, 6)).map(|_| dice.d(100) * if dice.d(6) == 6 { 10 } else { 1 }).sum::<i32>();
        }
        if dice.d(100) <= 2 {
            gold += dice.sum(30, 6) * 100;
        }
        gold
    })
}

pub fn wide_32(trials: u64) -> f64 {
    mean(trials, |dice| dice.d(100_000) + dice.d(1000) * dice.d(1000))
}

pub fn wide_64(trials: u64) -> f64 {
    mean(trials, |dice| {
        i64::from(dice.d(1_000_000)) * i64::from(dice.d(1_000_000)) + i64::from(dice.sum(3, 6)) * 10_000_000_000 / 7
    })
}

pub fn wild_die(trials: u64) -> f64 {
    mean(trials, |dice| dice.exploding(8).max(dice.exploding(6)) >> 2)
}

pub fn critical(trials: u64) -> f64 {
    #[inline(always)]
    fn rerolled(dice: &mut Dice) -> i32 {
        let (first, second) = (dice.d(6), dice.d(6));
        if first <= 2 { second } else { first }
    }

    mean(trials, |dice| {
        let mut damage = 0;
        for _ in 0..3 {
            let face = dice.d(20);
            damage += i32::from(face >= 9) * (rerolled(dice) + rerolled(dice) + 4);
            if face == 20 {
                damage += rerolled(dice) + rerolled(dice);
            }
        }
        damage
    })
}

pub fn encounter(trials: u64) -> f64 {
    mean(trials, |dice| {
        let hit_dice = match dice.d(100) {
            ..=30 => dice.sum(2, 4),
            31..=55 => dice.d(6) * 2,
            56..=75 => dice.d(4) * 3,
            76..=90 => dice.sum(3, 6),
            91..=98 => dice.d(2) * 6,
            _ => 10,
        };
        dice.sum(hit_dice, 8)
    })
}

pub fn quantile(trials: u64) -> f64 {
    ninth_decile::<1024>(trials, |dice| dice.sum(10, 100))
}

#[inline(always)]
fn ninth_decile<const ROOM: usize>(trials: u64, roll: impl Fn(&mut Dice) -> i32) -> f64 {
    let (mut dice, mut counts, mut so_far) = (Dice::new(), [0u64; ROOM], 0);
    for _ in 0..trials {
        counts[roll(&mut dice) as usize % ROOM] += 1;
    }
    let is_short = |count: &&u64| {
        so_far += **count;
        so_far * 10 < trials * 9
    };
    counts.iter().take_while(is_short).count() as f64
}

pub fn deviation(trials: u64) -> f64 {
    let (mut dice, mut sum, mut squares) = (Dice::new(), 0, 0);
    for _ in 0..trials {
        let value = i64::from(dice.sum(3, 6) * dice.d(100));
        (sum, squares) = (sum + value, squares + value * value);
    }
    (squares as f64 / trials as f64 - (sum as f64 / trials as f64).powi(2)).sqrt()
}

pub fn fraction(trials: u64) -> f64 {
    let mut dice = Dice::new();
    let shares = (0..trials).map(|_| f64::from(dice.sum(3, 6) * 100) / f64::from(dice.sum(2, 4) + dice.d(20)));
    shares.sum::<f64>() / trials as f64
}

pub fn opposed(trials: u64) -> f64 {
    mean(trials, |dice| {
        let (own, other) = (dice.d(6) + 4, dice.sum(2, 4));
        let mut successes = |count| (0..count).map(|_| i32::from(dice.d(10) >= 7)).sum::<i32>();
        (successes(own) - successes(other)).max(0)
    })
}

pub fn roll_and_keep(trials: u64) -> f64 {
    mean(trials, |dice| {
        let mut best = [0; 4];
        for _ in 0..7 {
            rank(&mut best, dice.exploding(10));
        }
        best.iter().sum::<i32>()
    })
}

pub fn wide_best(trials: u64) -> f64 {
    mean(trials, |dice| {
        let mut best = [0; 3];
        for _ in 0..40 {
            rank(&mut best, dice.d(1000));
        }
        best.iter().sum::<i32>()
    })
}

pub fn products(trials: u64) -> f64 {
    ninth_decile::<16_384>(trials, |dice| dice.d(100) * dice.d(100))
}

pub fn step_dice(trials: u64) -> f64 {
    mean(trials, |dice| (0..3).fold(1000, |sides, _| dice.d(sides)))
}

pub fn archers(trials: u64) -> f64 {
    mean(trials, |dice| {
        let hits = (0..20).map(|_| i32::from(dice.d(20) >= 13)).sum::<i32>();
        dice.sum(2 * hits, 6) + 3 * hits
    })
}

pub fn coins(trials: u64) -> f64 {
    mean(trials, |dice| {
        let price = dice.sum(3, 1000) as u32;
        price / 100 + price % 100 / 10 + price % 10 + price % dice.d(12) as u32
    })
}

pub fn hundred_dice(trials: u64) -> f64 {
    mean(trials, |dice| dice.sum(100, 6))
}

pub fn one_die(trials: u64) -> f64 {
    mean(trials, |dice| dice.d(20))
}
