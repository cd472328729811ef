//! The distribution of a pool of dice, with every modifier.

mod keep;
mod pmf;
pub mod share;

use std::rc::Rc;

pub use pmf::{Pmf, Tail};
use rustc_hash::FxHashMap;

use super::{
    answer::Declined,
    cost::{Meter, price},
    weight::Weight,
};
use crate::model::{Binary, Explosion, Keep, Pool, Range, Reroll, Test};

/// Solves pools, and remembers them.
pub struct PoolSolver<W = f64> {
    /// The chance, for each die, of the explosions that are not followed. At 0, endless ones are declined.
    pub cutoff: f64,
    /// Whether any pool so far has had such explosions.
    pub has_tails: bool,
    solved: FxHashMap<Pool<i64>, Rc<Pmf<W>>>,
    held: usize,
}

impl<W: Weight> PoolSolver<W> {
    pub fn new(cutoff: f64) -> Self {
        Self { cutoff, has_tails: false, solved: FxHashMap::default(), held: 0 }
    }

    pub fn pmf(&mut self, pool: &Pool<i64>, meter: &Meter) -> Result<Rc<Pmf<W>>, Declined> {
        if let Some(pmf) = self.solved.get(pool) {
            return Ok(pmf.clone());
        }
        let pmf = Rc::new(self.solve(pool, meter)?);
        self.has_tails |= pmf.tail.is_some();
        self.held += pmf.len();
        if meter.hold(self.held).is_err() {
            self.solved.clear();
            self.held = pmf.len();
        }
        self.solved.insert(pool.clone(), pmf.clone());
        Ok(pmf)
    }

    fn solve(&mut self, pool: &Pool<i64>, meter: &Meter) -> Result<Pmf<W>, Declined> {
        let kept = pool.keep.map_or(pool.count, |(_, kept)| kept.min(pool.count));
        if kept < 1 || pool.die.faces.sides() < 1 {
            return Ok(Pmf::certain(0));
        }
        if let (true, Some(Test::AtMost(wanted))) = (pool.is_dealt, pool.successes) {
            meter.charge(price::LISTED_OUTCOME * pool.count as usize * W::DENSE_PRICE)?;
            return Ok(share::of_cards(pool.count, wanted, pool.die.faces.sides()));
        }
        if let Some((end, _)) = pool.keep.filter(|_| kept < pool.count) {
            return self.keep(pool, end, kept, meter);
        }
        if pool.count == 1 {
            return self.one_die(pool, meter);
        }
        let with_count = |count| Pool { count, keep: None, ..pool.clone() };
        let one = self.pmf(&with_count(1), meter)?;
        // A rolled count asks for one pool after another, each a die larger than the last.
        match self.solved.get(&with_count(pool.count - 1)) {
            Some(fewer) => fewer.plus(&one, self.cutoff, meter),
            None => one.times(pool.count, self.cutoff, meter),
        }
    }

    fn keep(&mut self, pool: &Pool<i64>, end: Keep, kept: i64, meter: &Meter) -> Result<Pmf<W>, Declined> {
        let die = self.die_total(pool, |face| face, meter)?;
        let mut faces: Vec<(i64, W)> = Vec::new();
        for &(value, ref weight) in &die.outcomes {
            match faces.last_mut() {
                Some(last) if last.0 == pool.score(value) => last.1 += weight,
                _ => faces.push((pool.score(value), weight.clone())),
            }
        }
        if end == Keep::Highest {
            faces.reverse();
        }
        let mut best = keep::best_of(&faces, pool.count as usize, kept as usize, meter)?;
        best.tail = die.tail.map(|tail| {
            let any = score_range(pool, die.range());
            let is_kept = end == Keep::Highest && die.range().low >= 0;
            let others = Binary::Multiply.range(Range::only(kept - 1), any);
            let range = Binary::Add.range(if is_kept { score_range(pool, tail.range) } else { any }, others);
            // The union bound: any of the dice may be the one that was not followed.
            Tail { mass: tail.mass * pool.count as f64, range }
        });
        Ok(best)
    }

    /// The score of one die, with the extra dice that it makes.
    fn one_die(&self, pool: &Pool<i64>, meter: &Meter) -> Result<Pmf<W>, Declined> {
        if !matches!(pool.die.explode, Some((Explosion::Compound, _))) {
            return self.die_total(pool, |face| pool.score(face), meter);
        }
        let total = self.die_total(pool, |face| face, meter)?;
        let mut scores = total.map(|value| pool.score(value));
        scores.tail = total.tail.map(|tail| Tail { range: score_range(pool, tail.range), ..tail });
        Ok(scores.with_known_tail())
    }

    /// The sum of `worth` over the rolls of one die.
    fn die_total(&self, pool: &Pool<i64>, worth: impl Fn(i64) -> i64, meter: &Meter) -> Result<Pmf<W>, Declined> {
        let sides = pool.die.faces.sides();
        meter.hold(sides as usize)?;
        meter.charge(price::SORTED_OUTCOME * sides as usize)?;
        let fresh = Pmf::collect((1..=sides).map(|side| (pool.die.faces.face(side), W::share(1, sides))));
        let first = pool.die.reroll.map_or_else(|| fresh.clone(), |(how, test)| rerolled(&fresh, how, test));
        let Some((how, test)) = pool.die.explode else { return Ok(first.map(worth)) };
        let ((goes, stops), (goes_later, stops_later)) = (split(&first, test), split(&fresh, test));
        if goes.len() == 0 || stops_later.len() == 0 {
            return Ok(first.map(worth));
        }
        let later_worth = |face: i64| worth(face.saturating_sub(i64::from(how == Explosion::Penetrate)));
        let run = self.run_of(&goes_later.map(later_worth), &stops_later.mass(), meter)?;
        let exploded = goes.map(&worth).plus(&stops_later.map(later_worth), 0.0, meter)?.plus(&run, 0.0, meter)?;
        Ok(Pmf { tail: exploded.tail, ..stops.map(&worth).either(&exploded) })
    }

    /// The sum of any number of rolls that each `go` on: the series 1 + go + go² + ... of convolutions, up to the
    /// cutoff. Its mass is 1 / `stop`, since the roll that stops it is still to be added.
    fn run_of(&self, go: &Pmf<W>, stop: &W, meter: &Meter) -> Result<Pmf<W>, Declined> {
        if go.listed() == Range::only(0) {
            return Ok(Pmf::certain(0).scaled(&W::one().over(stop)));
        }
        if self.cutoff == 0.0 {
            return Err(Declined::Tail);
        }
        let (mut longest, mut runs) = (go.clone(), vec![(0, W::one())]);
        while longest.mass().rough() > self.cutoff {
            runs.extend_from_slice(&longest.outcomes);
            meter.hold(runs.len())?;
            longest = longest.combine(Binary::Add, go, meter)?;
        }
        let further = Binary::Multiply.range(go.listed(), Range::new(0, i64::MAX));
        let tail = Tail { mass: longest.mass().rough(), range: Binary::Add.range(longest.listed(), further) };
        Ok(Pmf { tail: Some(tail), ..Pmf::collect(runs) })
    }
}

/// Bounds on the score of a die whose value is in `values`.
fn score_range(pool: &Pool<i64>, values: Range) -> Range {
    let clamped = Pool { successes: None, ..pool.clone() };
    let values = Range::new(clamped.score(values.low), clamped.score(values.high));
    match pool.successes {
        None => values,
        Some(Test::Equal(n)) => Binary::Equal.range(values, Range::only(n)),
        Some(Test::AtMost(n)) => Binary::AtMost.range(values, Range::only(n)),
        Some(Test::AtLeast(n)) => Binary::AtMost.range(Range::only(n), values),
    }
}

/// The faces that pass, and the rest.
fn split<W: Weight>(faces: &Pmf<W>, test: Test<i64>) -> (Pmf<W>, Pmf<W>) {
    let (pass, fail) = faces.outcomes.iter().cloned().partition(|outcome| test.passes(outcome.0));
    (Pmf { outcomes: pass, tail: None }, Pmf { outcomes: fail, tail: None })
}

fn rerolled<W: Weight>(fresh: &Pmf<W>, how: Reroll, test: Test<i64>) -> Pmf<W> {
    let (again, stands) = split(fresh, test);
    if again.len() == 0 || stands.len() == 0 {
        return fresh.clone();
    }
    match how {
        Reroll::Once => stands.either(&fresh.clone().scaled(&again.mass())),
        Reroll::Repeatedly => {
            let mass = stands.mass();
            stands.scaled(&W::one().over(&mass))
        }
    }
}
