//! Pools that keep only their highest or lowest dice.
//!
//! Walk the faces from the kept end. Given how many dice show better faces, the number on this face is binomial.
//! Row `n` holds the scores of the ways in which exactly `n` dice, fewer than are kept, have been placed so far; a way
//! that reaches the number kept is banked, since the other dice no longer matter. The cost is about
//! faces² × kept³ / 12, whatever the number of dice.

use super::{pmf::Pmf, share::binomial};
use crate::exact::{
    answer::Declined,
    cost::{Meter, Work, price},
    weight::{Sum, Weight, plain_sum},
};

/// The summed score of the first `kept` of `count` dice, whose `faces` are scores and weights, best first.
pub fn best_of<W: Weight>(faces: &[(i64, W)], count: usize, kept: usize, meter: &Meter) -> Result<Pmf<W>, Declined> {
    let scores = Pmf::collect(faces.iter().cloned());
    let range = scores.listed();
    if range.low.unsigned_abs().max(range.high.unsigned_abs()).saturating_mul(kept as u64) >= 1 << 62 {
        return Err(Declined::States);
    }
    let stride = scores.stride().max(1);
    let place = |score: i64| usize::try_from((score - range.low) / stride).unwrap_or(usize::MAX);
    let span = place(range.high);
    meter.hold(span.saturating_mul(kept).saturating_mul(kept + 1) / 2 / price::VALUES_PER_STATE)?;
    let work = Work(price::kept_dice(faces.len() as f64, span as f64, count as f64, kept as f64) as u64);
    meter.charge(work * W::DENSE_PRICE)?;

    let mut rows: Vec<Vec<W>> = (0..=kept).map(|placed| vec![W::default(); placed * span + 1]).collect();
    rows[0][0] = W::one();
    let mut worse = vec![W::default(); faces.len()];
    let mut sum = Sum::default();
    for (face, worse) in faces.iter().zip(&mut worse).rev() {
        *worse = sum.clone().total();
        sum.add(face.1.clone());
    }
    let (mut lowest, mut highest, mut chances) = (span, 0, Vec::new());
    for ((score, weight), worse) in faces.iter().zip(&worse) {
        let step = place(*score);
        (lowest, highest) = (lowest.min(step), highest.max(step));
        for placed in (0..kept).rev() {
            let (done, later) = rows.split_at_mut(placed + 1);
            let (start, wanted) = (placed * lowest, kept - placed);
            let row = &mut done[placed][start..=placed * highest];
            binomial(count - placed, weight, worse, &mut chances);
            chances[wanted] = plain_sum(&chances[wanted..]);
            let add_row = W::row_adder(row);
            for (here, chance) in chances[..=wanted].iter().enumerate().skip(1).filter(|(_, it)| it.is_possible()) {
                add_row(&mut later[here - 1][start + here * step..], chance);
            }
            drop(add_row);
            row.iter_mut().filter(|weight| weight.is_possible()).for_each(|weight| *weight = weight.and(&chances[0]));
        }
    }
    Ok(Pmf::from_row(range.low * kept as i64, stride, &rows[kept]))
}
