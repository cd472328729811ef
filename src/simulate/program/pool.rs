//! Pools of dice, built from single throws and column arithmetic. [`Pool::roll`] says what they mean.

use super::builder::{Builder, Opcode, Vector};
use crate::{
    model::{Binary, Explosion, Faces, Keep, Model, Operand, Pool, Range, Reduction, Reg, Reroll, Test},
    simulate::{
        assume::{Assumptions, Unbounded},
        cost,
        lanes::{Width, by_width},
        machine::{Sharing, dice, queue::Pass},
    },
};

/// What a looped die costs towards [`crate::limits::TRIAL_WORK`].
const DIE_WORK: u64 = 1;

/// Builds one pool.
pub struct Roller<'a> {
    assumptions: &'a Assumptions,
    reg: Reg,
    pool: Pool<Vector>,
    /// The die is the same in every lane by the model's constants, not just by a guess, which must not change the dice.
    steady: bool,
    unrolled: bool,
    /// Its dice are alike in every lane, and their number may be uneven.
    queued: bool,
}

impl<'a> Roller<'a> {
    pub fn new(
        model: &Model,
        assumptions: &'a Assumptions,
        builder: &mut Builder,
        reg: Reg,
        pool: &Pool<Operand>,
    ) -> Self {
        let varies = |operand: Operand| operand.reg().is_some();
        let steady = !matches!(pool.die.faces, Faces::Numbered(sides) if varies(sides))
            && !matches!(pool.die.reroll, Some((_, Test::Equal(n) | Test::AtMost(n) | Test::AtLeast(n))) if varies(n));
        let unrolled = cost::is_unrolled(model, pool);
        let mut queued =
            builder.may_queue(model, pool.count) && !matches!(pool.die.explode, Some((Explosion::Compound, _)));
        Pool { count: Operand::Const(1), ..pool.clone() }.map(|operand| queued &= !varies(operand));
        let pool = pool.map(|operand| builder.operand(operand));
        Self { assumptions, reg, pool, steady, unrolled, queued }
    }

    pub fn roll(self, builder: &mut Builder) -> Vector {
        if let (true, Some(Test::AtMost(wanted))) = (self.pool.is_dealt, self.pool.successes) {
            return self.deal(builder, wanted);
        }
        let die = self.pool.die.clone();
        let as_a_whole = die.min.or(die.max).is_some() || self.pool.successes.is_some();
        match (self.pool.keep, die.explode) {
            (Some((end, kept)), _) if self.unrolled => self.keep_by_sorting(builder, end, kept),
            (Some((end, kept)), _) => self.keep_by_threshold(builder, end, kept),
            // The explosions of all the dice share one loop, which wastes far fewer lanes than a loop for each.
            (None, Some((how, test))) if how != Explosion::Compound || !as_a_whole => {
                let [firsts, exploding] = self.sum_over_dice(builder, |roller, builder| {
                    let face = roller.first_face(builder);
                    [roller.score(builder, face), passes(builder, test, face)]
                });
                let further = self.explode(builder, exploding, test, |roller, builder, face| {
                    let value = builder.binary_with(Binary::Subtract, face, (how == Explosion::Penetrate).into());
                    roller.score(builder, value)
                });
                builder.binary(Binary::Add, firsts, further)
            }
            (None, _) => {
                let [sum] = self.sum_over_dice(builder, |roller, builder| {
                    let value = roller.whole_die(builder);
                    [roller.score(builder, value)]
                });
                sum
            }
        }
    }

    /// How many of the `wanted` cards come up, as the deck shrinks by one for each that is dealt.
    fn deal(&self, builder: &mut Builder, wanted: Vector) -> Vector {
        let (cards, count) = (self.sides(builder), self.pool.count);
        let total = builder.count_up((0, count), DIE_WORK, |builder, dealt, start| {
            let found = builder.scratch(start, 1, count.range.union(Range::only(0)));
            let (so_far, left) = (builder.load_first(found), builder.binary(Binary::Subtract, cards, dealt));
            let (left, wanted) =
                (builder.binary_with(Binary::Max, left, 1), builder.binary(Binary::Subtract, wanted, so_far));
            let card = self.throw(builder, left);
            let is_wanted = builder.binary(Binary::AtMost, card, wanted);
            builder.accumulate(found, is_wanted);
            found
        });
        match total {
            Some(total) => builder.load_first(total),
            None => builder.constant(0),
        }
    }

    /// A number from 1 to `sides`.
    fn throw(&self, builder: &mut Builder, sides: Vector) -> Vector {
        let (cpu, range) = (builder.cpu, Range::new(1, sides.range.high.max(1)));
        let width = Width::of(range);
        let Some(sides) = sides.range.constant().filter(|_| self.steady) else {
            let slots = [builder.new_column(width), builder.column(sides, width), builder.mask.slot];
            let kernel = by_width!(width, T => dice::throw_varied::<T>(cpu, slots, range.high <= dice::SMALL_SIDES));
            builder.emit(Opcode::Impure(Some(slots[0]), kernel), &slots[1..]);
            return builder.value(slots[0], range);
        };
        if sides <= 1 {
            return builder.constant(1);
        }
        let (die, stocks) = (Sharing::best(sides as u32), builder.stocks.len());
        let stock = *builder.stocks.entry((sides, builder.is_packed)).or_insert(stocks);
        let out = builder.new_column(die.width());
        builder.emit(Opcode::Impure(Some(out), dice::throw(cpu, out, die, stock)), &[]);
        builder.value(out, range)
    }

    fn sides(&self, builder: &mut Builder) -> Vector {
        match &self.pool.die.faces {
            Faces::Numbered(sides) => *sides,
            Faces::Listed(faces) => builder.constant(faces.len() as i64),
        }
    }

    fn face_on(&self, builder: &mut Builder, side: Vector) -> Vector {
        match &self.pool.die.faces {
            Faces::Numbered(_) => side,
            // Sides count from 1, so the table gets a spare first entry.
            Faces::Listed(faces) => builder.lookup(&[&faces[..1], faces].concat().into(), side),
        }
    }

    fn any_face(&self, builder: &mut Builder) -> Vector {
        let sides = self.sides(builder);
        let side = self.throw(builder, sides);
        self.face_on(builder, side)
    }

    /// How many sides show at most `face`, or less than it.
    fn sides_up_to(&self, builder: &mut Builder, face: Vector, inclusive: bool) -> Vector {
        let face = builder.binary_with(Binary::Subtract, face, (!inclusive).into());
        match &self.pool.die.faces {
            Faces::Listed(faces) => builder.bucket(faces, face),
            Faces::Numbered(sides) => {
                let positive = builder.binary_with(Binary::Max, face, 0);
                builder.binary(Binary::Min, positive, *sides)
            }
        }
    }

    /// A die's face after any reroll.
    fn first_face(&self, builder: &mut Builder) -> Vector {
        match self.pool.die.reroll {
            None => self.any_face(builder),
            Some((Reroll::Once, test)) => {
                let (first, second) = (self.any_face(builder), self.any_face(builder));
                let again = passes(builder, test, first);
                builder.select(again, second, first)
            }
            // Faces ascend, so the refused sides are one run. Throw among the others, and step over it.
            Some((Reroll::Repeatedly, test)) => {
                let sides = self.sides(builder);
                let (before, through) = match test {
                    Test::Equal(n) => (self.sides_up_to(builder, n, false), self.sides_up_to(builder, n, true)),
                    Test::AtMost(n) => (builder.constant(0), self.sides_up_to(builder, n, true)),
                    Test::AtLeast(n) => (self.sides_up_to(builder, n, false), sides),
                };
                let refused = builder.binary(Binary::Subtract, through, before);
                let all = Range::new(1, sides.range.high.max(1));
                let allowed = builder.binary_within(Binary::Subtract, sides, refused, all);
                let among = self.throw(builder, allowed);
                let (past, stepped) =
                    (builder.binary(Binary::Less, before, among), builder.binary(Binary::Add, among, refused));
                let side = builder.select(past, stepped, among);
                let side = builder.narrow(side, all);
                self.face_on(builder, side)
            }
        }
    }

    /// A die's value, with any explosion compounded into it.
    fn whole_die(&self, builder: &mut Builder) -> Vector {
        let face = self.first_face(builder);
        let Some((_, test)) = self.pool.die.explode else { return face };
        let exploding = passes(builder, test, face);
        let further = self.explode(builder, exploding, test, |_, _, face| face);
        builder.binary(Binary::Add, face, further)
    }

    /// The total `worth` of the further rolls that `exploding` dice lead to.
    fn explode(
        &self,
        builder: &mut Builder,
        exploding: Vector,
        test: Test<Vector>,
        worth: impl FnOnce(&Self, &mut Builder, Vector) -> Vector,
    ) -> Vector {
        let rolls = self.assumptions.further_rolls(self.reg, exploding.range.high);
        let owed = builder.new_array(1, exploding.range.union(Range::only(0)));
        builder.store_first(owed, exploding);
        let any_owed = |builder: &mut Builder, _| {
            let owed = builder.load_first(owed);
            builder.binary_with(Binary::NotEqual, owed, 0)
        };
        let total = builder.repeat((0..i64::MAX, 3 * DIE_WORK), any_owed, |builder, pass, start| {
            builder.guard(pass, Range::new(0, rolls - 1), Unbounded::Explosion(self.reg));
            let face = self.any_face(builder);
            let term = worth(self, builder, face);
            let total = builder.scratch(start, 1, Reduction::Sum.range(Range::new(0, rolls), term.range));
            builder.accumulate(total, term);
            let again = passes(builder, test, face);
            let change = builder.binary_with(Binary::Subtract, again, 1);
            builder.accumulate(owed, change);
            total
        });
        match total {
            Some(total) => builder.load_first(total),
            None => builder.constant(0),
        }
    }

    /// What a kept die adds to the result.
    fn score(&self, builder: &mut Builder, value: Vector) -> Vector {
        let value = self.pool.die.min.map_or(value, |min| builder.binary(Binary::Max, value, min));
        let value = self.pool.die.max.map_or(value, |max| builder.binary(Binary::Min, value, max));
        self.pool.successes.map_or(value, |test| passes(builder, test, value))
    }

    /// The sums of `terms` over the dice.
    fn sum_over_dice<const N: usize>(
        &self,
        builder: &mut Builder,
        mut terms: impl FnMut(&Self, &mut Builder) -> [Vector; N],
    ) -> [Vector; N] {
        let count = self.pool.count;
        if self.queued {
            let operations = 2 * (1 + u64::from(self.pool.die.reroll.is_some()));
            let pass = Pass { operations, totals: N as u64, work: DIE_WORK };
            let totals = builder.sum_over_like(count, pass, &mut |builder| terms(self, builder).into());
            return std::array::from_fn(|i| totals[i]);
        } else if !self.unrolled {
            return sum_over(builder, count, DIE_WORK, |builder, _| terms(self, builder));
        }
        (0..count.range.high).fold([builder.constant(0); N], |sums, _| {
            let terms = terms(self, builder);
            std::array::from_fn(|i| builder.binary(Binary::Add, sums[i], terms[i]))
        })
    }

    /// Keeps the best dice in order as they are thrown, or the worst if those are fewer.
    fn keep_by_sorting(&self, builder: &mut Builder, end: Keep, kept: Vector) -> Vector {
        let (count, zero) = (self.pool.count, builder.constant(0));
        let dropped = count.range.constant().zip(kept.range.constant()).map(|(count, kept)| count - kept);
        let dropped = dropped.filter(|&dropped| dropped < kept.range.low);
        // The dice that are ranked: those kept, or else those dropped, which are at the other end.
        let highest = (end == Keep::Highest) == dropped.is_none();
        let (ahead, behind) = if highest { (Binary::Max, Binary::Min) } else { (Binary::Min, Binary::Max) };
        let (mut ranked, mut all) = (Vec::new(), zero);
        for place in 0..count.range.high {
            let place = builder.constant(place);
            let thrown = builder.binary(Binary::Less, place, count);
            let Some(value) = builder.when(thrown, |builder| self.whole_die(builder)) else { break };
            let last = builder.constant(if highest { value.range.low } else { value.range.high });
            let mut value = builder.select(thrown, value, last);
            let score = self.score(builder, value);
            all = builder.binary(Binary::Add, all, score);
            for rank in &mut ranked {
                (*rank, value) = (builder.binary(ahead, *rank, value), builder.binary(behind, *rank, value));
            }
            if (ranked.len() as i64) < dropped.unwrap_or(kept.range.high) {
                ranked.push(value);
            }
        }
        let sum = (0..).zip(ranked).fold(zero, |sum, (rank, value)| {
            let (rank, score) = (builder.constant(rank), self.score(builder, value));
            let counts = builder.binary(Binary::Less, rank, kept);
            let term = builder.select(counts, score, zero);
            builder.binary(Binary::Add, sum, term)
        });
        if dropped.is_some() { builder.binary(Binary::Subtract, all, sum) } else { sum }
    }

    /// Stores the dice, and finds the worst kept value bit by bit: each bit costs one pass that counts the dice at
    /// least that good. Better dice are all kept, and the rest of those kept have that very value.
    fn keep_by_threshold(&self, builder: &mut Builder, end: Keep, kept: Vector) -> Vector {
        let (count, zero, minus_one) = (self.pool.count, builder.constant(0), builder.constant(-1));
        // Turns the lowest into the highest, and back, with no overflow.
        let flip = |builder: &mut Builder, value| match end {
            Keep::Highest => value,
            Keep::Lowest => builder.binary(Binary::Subtract, minus_one, value),
        };
        let stored = builder.count_up((0, count), DIE_WORK, |builder, place, start| {
            let value = self.whole_die(builder);
            let merit = flip(builder, value);
            let merits = builder.scratch(start, count.range.high as usize, merit.range);
            builder.store(merits, place, merit);
            merits
        });
        let Some(merits) = stored else { return zero };
        let (mut worst, mut span) = (builder.constant(merits.range.low), merits.range.high.abs_diff(merits.range.low));
        while span > 0 {
            let raised = builder.binary_with(Binary::Add, worst, span.div_ceil(2).min(i64::MAX as u64) as i64);
            let raised = builder.binary_with(Binary::Min, raised, merits.range.high);
            let [as_good] = sum_over(builder, count, 0, |builder, place| {
                let merit = builder.load(merits, place);
                [builder.binary(Binary::AtMost, raised, merit)]
            });
            let enough = builder.binary(Binary::AtMost, kept, as_good);
            worst = builder.select(enough, raised, worst);
            span -= span.div_ceil(2).min(i64::MAX as u64);
        }
        let [better, sum] = sum_over(builder, count, 0, |builder, place| {
            let merit = builder.load(merits, place);
            let (better, value) = (builder.binary(Binary::Less, worst, merit), flip(builder, merit));
            let score = self.score(builder, value);
            [better, builder.select(better, score, zero)]
        });
        let (ties, value) = (builder.binary(Binary::Subtract, kept, better), flip(builder, worst));
        let score = self.score(builder, value);
        let tied = builder.binary(Binary::Multiply, ties, score);
        builder.binary(Binary::Add, sum, tied)
    }
}

fn passes(builder: &mut Builder, test: Test<Vector>, face: Vector) -> Vector {
    match test {
        Test::Equal(n) => builder.binary(Binary::Equal, face, n),
        Test::AtMost(n) => builder.binary(Binary::AtMost, face, n),
        Test::AtLeast(n) => builder.binary(Binary::AtMost, n, face),
    }
}

/// The sums of `terms` over a loop of `count` passes.
fn sum_over<const N: usize>(
    builder: &mut Builder,
    count: Vector,
    work: u64,
    terms: impl FnOnce(&mut Builder, Vector) -> [Vector; N],
) -> [Vector; N] {
    let totals = builder.sum_over(count, work, |builder, pass| terms(builder, pass).into());
    totals.map_or([builder.constant(0); N], |totals| std::array::from_fn(|i| totals[i]))
}
