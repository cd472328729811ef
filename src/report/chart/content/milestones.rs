//! The break-evens and bests that lie along a chart's `x`.

use super::scale::extent;
use crate::{
    derived::{Amount, Place, Spot},
    presentation::Dimension,
    report::{
        grid::{Band, Grid},
        notation::ABOUT,
        number,
    },
};

/// One of them, on one series.
pub struct Milestone {
    pub series: usize,
    /// The break-even or best.
    pub subject: usize,
    /// The `x` on each side of it, and how far it is from the first to the second.
    pub between: [usize; 2],
    pub share: f64,
    /// The figure that is reached there, if it is a fixed one.
    pub height: Option<f64>,
    /// Its place, in words.
    pub figure: String,
}

/// Those of the panel at `offset`. `spots` are all the grid's.
pub fn find(grid: &Grid, spots: &[Spot], offset: usize, [series, x]: [&Band; 2]) -> Vec<Milestone> {
    let (&[Dimension::Axis(axis)], None, None) = (&x.dimensions[..], &grid.view.baseline, grid.view.show) else {
        return Vec::new();
    };
    let mut milestones = Vec::new();
    for (series, entry) in series.entries.iter().enumerate() {
        for mark in grid.figures.marks(&spots[offset + entry.offset], axis) {
            let subject = mark.subject;
            match mark.place {
                Place::Crossing { at, height } => {
                    milestones.extend(crossing(x, at).map(|(between, share, figure)| Milestone {
                        series,
                        subject,
                        between,
                        share,
                        height,
                        figure,
                    }))
                }
                Place::Best { leaders } => {
                    let Some(best) = x.entries.iter().position(|entry| leaders.first() == Some(&entry.identity)) else {
                        continue;
                    };
                    let figure = format!("{}{}", if leaders.len() > 1 { ABOUT } else { "" }, x.entries[best].label());
                    milestones.push(Milestone {
                        series,
                        subject,
                        between: [best; 2],
                        share: 0.0,
                        height: None,
                        figure,
                    });
                }
            }
        }
    }
    milestones
}

/// The entries on each side of a number, its share of the way between them, and the number in words.
fn crossing(x: &Band, at: Amount) -> Option<([usize; 2], f64, String)> {
    let numbers = x.numbers()?;
    let nearest = |way: f64| {
        let on_side = (0..numbers.len()).filter(|&place| way * (numbers[place] - at.value) >= 0.0);
        on_side.min_by(|&a, &b| (way * numbers[a]).total_cmp(&(way * numbers[b])))
    };
    let between = [nearest(-1.0)?, nearest(1.0)?];
    let ([below, above], [low, high]) = (between.map(|place| numbers[place]), extent(&numbers));
    let decimals = (1.5 - libm::log10(high - low)).ceil().clamp(0.0, 6.0) as usize;
    let figure = number::grouped(number::short(at.value, decimals)).replace('-', "−");
    let share = if above > below { (at.value - below) / (above - below) } else { 0.0 };
    Some((between, share, format!("{}{figure}", if at.is_exact() { "" } else { ABOUT })))
}
