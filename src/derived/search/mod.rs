//! Finding a break-even between two bounds, with no grid.
//!
//! The search is a series of passes, each with about sixteen times the trials of the last and with dice of its own. The
//! first goes up from the low bound, doubling, until it is past the target, since small numbers tend to be cheap. Each
//! later one starts at the answer of the one before, so nearly all trials are spent beside the answer.
//!
//! Only the last pass is evidence. It must itself find a case that is clearly short of the target and one that is
//! clearly past it, and walks on until it has. So a wrong turn of an earlier pass costs time, and cannot move the
//! interval. That runs from the one case to the other; only between neighbouring steps, where the answer is a straight
//! line by definition, is it cut by a line. The pass's looks share the 5% chance of error between them.
//!
//! It costs a few brief looks for each doubling, and two to five with all the trials.

mod bracket;
mod pass;

use pass::{GapAt, Pass};

use super::{
    amount::Amount,
    crossing::{self, Crossing, Gap},
};
use crate::{
    diagnostic::Result,
    presentation::{Search, Steps},
};

/// How many times the trials of one pass the next has.
const GROWTH: u64 = 16;
/// The fewest and most trials of the first pass. With no more than that in all, there is only one.
const FIRST_TRIALS: [u64; 2] = [64, 256];

/// What came of following a measure.
pub struct Searched {
    /// Where it crosses; or else the gaps from bound to bound, which never do.
    pub crossing: std::result::Result<Crossing, Vec<Gap>>,
    /// Which way it goes, if that shows.
    pub rises: Option<bool>,
    /// Whether it was seen to cross more than once.
    pub comes_back: bool,
}

/// Where the answer is likely to be, going by that of a neighbouring case.
#[derive(Clone, Copy)]
pub struct Guess {
    pub number: Amount,
    pub rises: bool,
}

pub struct Searcher<'a> {
    pub search: &'a Search,
    /// The most trials at each case.
    pub trials: u64,
    /// Only of chances can a few trials show that they are far from the target: a mean may rest on what is seldom seen.
    pub is_of_chances: bool,
    pub gap_at: &'a mut GapAt<'a>,
}

impl<'a> Searcher<'a> {
    pub fn find(mut self, guess: Option<Guess>) -> Result<Searched> {
        let (steps, [fewest, most]) = (&self.search.steps, FIRST_TRIALS);
        let first = (self.trials > most).then(|| (self.trials / GROWTH).clamp(fewest, most));
        if let Some(Guess { number, rises }) = guess {
            let ([low, high], mut pass) = (number.bounds().map(|end| steps.place(end)), Pass::new(steps, first));
            pass.look(steps.place(number.value), self.gap_at)?;
            let (found, pass) = self.refine(pass, rises, ((high - low) / 2.0).floor().max(1.0))?;
            // If the guess had the direction wrong, the walk led away from the crossing.
            let stands = match found {
                Crossing::Outside(_, end) => pass.is_one_sided(end, self.gap_at)?,
                _ => crossing::rises(&pass.gaps) == Some(rises),
            };
            if stands {
                return Ok(Searched { crossing: Ok(in_numbers(found, steps)), rises: Some(rises), comes_back: false });
            }
        }
        let mut pass = Pass::new(steps, first);
        let rises = loop {
            if let Some(rises) = pass.scan(self.gap_at)? {
                break rises;
            }
            let gaps: Vec<_> = pass.gaps.iter().map(|&(place, gap)| (steps.number(place), gap)).collect();
            let is_sure = |gap: Amount| gap.interval.is_none() || self.is_of_chances && gap.is_positive().is_some();
            let (rises, are_sure) = (crossing::rises(&gaps), gaps.iter().all(|(_, gap)| gap.is_some_and(is_sure)));
            match (pass.trials.filter(|_| !are_sure), rises) {
                (None, _) => return Ok(Searched { crossing: Err(gaps), rises, comes_back: false }),
                (_, Some(up)) if crossing::outside(&crossing::known(&gaps), rises) != Crossing::Nowhere => break up,
                (Some(trials), _) => pass = Pass::new(steps, self.next_rung(trials)),
            }
        };
        let (is_seen, comes_back) = (crossing::rises(&pass.gaps).is_some(), crossing::comes_back(&pass.gaps));
        let (found, _) = self.refine(pass, rises, 1.0)?;
        Ok(Searched { crossing: Ok(in_numbers(found, steps)), rises: is_seen.then_some(rises), comes_back })
    }

    /// Finishes a first pass, and makes as many more as are needed. It gives the crossing, in steps, and the last pass.
    fn refine(&mut self, mut pass: Pass<'a>, rises: bool, mut reach: f64) -> Result<(Crossing, Pass<'a>)> {
        let (steps, mut start, mut is_first) = (&self.search.steps, 0.0, true);
        loop {
            let (found, is_exact) = pass.close_in(rises, reach, self.gap_at)?;
            let Some(trials) = pass.trials.filter(|_| !is_exact) else { return Ok((found, pass)) };
            let mut next = self.next_rung(trials);
            match (found, in_numbers(found, steps)) {
                (Crossing::At(place), Crossing::At(number)) => {
                    match self.search.margin(number.value).map(|wanted| number.margin() / wanted) {
                        Some(..=1.0) if !is_first => return Ok((found, pass)),
                        Some(excess) => {
                            let growth = (1.5 * excess * excess).max(2.0).min(GROWTH as f64);
                            next = Some((trials as f64 * growth) as u64).filter(|&next| next < self.trials);
                        }
                        None if place.bounds()[0].floor() == place.bounds()[1].floor() => next = None,
                        None => {}
                    }
                    let shrinking = (trials as f64 / next.unwrap_or(self.trials) as f64).sqrt();
                    (start, reach) = (place.value.round(), (place.margin() * shrinking).round().max(1.0));
                }
                (Crossing::Outside(_, end), _) => start = end,
                _ => {}
            }
            (pass, is_first) = (Pass::new(steps, next), false);
            pass.look(start, self.gap_at)?;
        }
    }

    /// The trials of the pass after one that had these; `None` for all.
    fn next_rung(&self, trials: u64) -> Option<u64> {
        let rungs = std::iter::successors(Some(self.trials / GROWTH), |rung| Some(rung / GROWTH));
        rungs.take_while(|&rung| rung >= 4 * trials).last()
    }
}

fn in_numbers(found: Crossing, steps: &Steps) -> Crossing {
    match found {
        Crossing::At(at) => {
            let interval = at.interval.map(|ends| ends.map(|end| steps.number(end)));
            Crossing::At(Amount { value: steps.number(at.value), interval, ..at })
        }
        Crossing::Outside(side, end) => Crossing::Outside(side, steps.number(end)),
        Crossing::Nowhere => Crossing::Nowhere,
    }
}
