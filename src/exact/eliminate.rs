//! The joint distribution of values in a graph, by variable elimination (Zhang and Poole, 1994).
//!
//! A factor is a table of the values that are still needed and that depend on each other. Each roll starts a factor of
//! its own, an operation on two factors joins them, and after every join the values that are no longer needed are
//! dropped and equal rows merged. Factors are independent of each other throughout. The cost is the number of rows
//! that the joins go through.

use std::{mem, rc::Rc};

use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;

use super::{
    answer::Attempt,
    cost::{Meter, price},
    dice::{Pmf, PoolSolver, Tail, share},
    factor::{Factor, FactorBuilder, Interner},
    plan::{Join, JoinPlan, JoinSource, Lead},
    program::{NodeKind, Program},
    weight::{Weight, product, repeated},
};
use crate::model::{Fold, Op, Operand, Range, Reduction, Reg};

/// A die's value, the bits of the cutoff, and its inputs.
type DieKey = (Operand, u64, Vec<i64>);

/// Runs [`JoinPlan`]s.
pub struct Eliminator<'a, W = f64> {
    pub program: &'a Program<'a>,
    pub meter: &'a Meter,
    pub pools: PoolSolver<W>,
    /// Each node's value in the row at hand.
    values: IndexVec<Reg, i64>,
    /// The rolls, so far in this run, that have outcomes that were not followed.
    tails: Vec<(Reg, Tail)>,
    /// The outcomes of one die of a pool, and the chance of those not followed.
    dice: FxHashMap<DieKey, Rc<(Factor<W>, f64)>>,
}

/// The result of a [`JoinPlan`].
pub struct Joint<W = f64> {
    pub factor: Factor<W>,
    /// The rolls that have outcomes that were not followed.
    pub tails: Vec<(Reg, Tail)>,
}

impl<W> Joint<W> {
    /// A bound on the chance of the outcomes that the factor lacks.
    pub fn lost(&self) -> f64 {
        self.tails.iter().map(|(_, tail)| tail.mass).sum()
    }
}

/// A join under way.
struct Joining<'a, W> {
    join: &'a Join,
    /// Each source's columns and rows.
    sources: Vec<(&'a [Operand], Factor<W>)>,
    made: FactorBuilder<W>,
    row: Vec<i64>,
    /// For a `Times` or a `Share`: its result for each count and inputs that have come up.
    keys: Interner,
    repeats: Vec<Rc<Factor<W>>>,
}

impl<'a, W: Weight> Eliminator<'a, W> {
    pub fn new(program: &'a Program<'a>, meter: &'a Meter, cutoff: f64) -> Self {
        Self {
            program,
            meter,
            pools: PoolSolver::new(cutoff),
            values: index_vec![0; program.nodes.len()],
            tails: Vec::new(),
            dice: FxHashMap::default(),
        }
    }

    /// The plan's outputs, given the values of its inputs.
    pub fn solve(&mut self, plan: &JoinPlan, inputs: &[i64]) -> Attempt<Joint<W>> {
        plan.inputs.iter().zip(inputs).for_each(|(&input, &value)| self.set(input, value));
        self.tails.clear();
        Ok(Joint { factor: self.run(plan)?, tails: mem::take(&mut self.tails) })
    }

    #[inline]
    fn value(&self, operand: Operand) -> i64 {
        operand.value(&self.values.raw)
    }

    #[inline]
    fn set(&mut self, reg: Reg, value: i64) {
        self.values[reg] = value;
    }

    #[inline]
    fn compute(&mut self, reg: Reg) -> Attempt<()> {
        match &self.program[reg].kind {
            NodeKind::Op(op) => self.set(reg, op.evaluate(|operand| self.value(operand)).unwrap_or_default()),
            NodeKind::Check { condition, fault, values, .. } if self.value(*condition) != 0 => {
                let values: Vec<i64> = values.iter().map(|&value| self.value(value)).collect();
                return Err(self.program.fault(*fault, &values));
            }
            _ => self.set(reg, 0),
        }
        Ok(())
    }

    fn run(&mut self, plan: &JoinPlan) -> Attempt<Factor<W>> {
        let (Some((guessed, outputs)), Some(last)) = (plan.guessed, plan.joins.last()) else {
            return self.run_joins(plan);
        };
        let (range, mut borne_out) = (self.program[guessed].range, FactorBuilder::<W>::default());
        for guess in range.low..=range.high {
            self.set(guessed, guess);
            for (row, chance) in self.run_joins(plan)?.rows() {
                let operands = last.columns.iter().zip(row).skip(outputs);
                operands.for_each(|(column, &value)| column.reg().into_iter().for_each(|reg| self.set(reg, value)));
                self.compute(guessed)?;
                if self.values[guessed] == guess {
                    borne_out.add(&row[..outputs], chance, self.meter)?;
                }
            }
        }
        Ok(borne_out.into_factor())
    }

    fn run_joins(&mut self, plan: &JoinPlan) -> Attempt<Factor<W>> {
        self.meter.charge(price::COMPUTED_VALUE * plan.fixed.len() + price::JOIN * plan.joins.len())?;
        plan.fixed.iter().try_for_each(|&reg| self.compute(reg))?;
        let mut factors: Vec<Factor<W>> = Vec::with_capacity(plan.joins.len());
        for join in &plan.joins {
            let take =
                |source: &JoinSource| (&plan.joins[source.join].columns[..], mem::take(&mut factors[source.join]));
            let sources = join.sources.iter().map(take).collect();
            let (made, row, keys, repeats) = Default::default();
            factors.push(self.join(Joining { join, sources, made, row, keys, repeats })?);
        }
        Ok(factors.pop().unwrap_or_default())
    }

    fn join(&mut self, mut joining: Joining<W>) -> Attempt<Factor<W>> {
        let join = joining.join;
        let is_alone = |reg| join.columns == [Operand::Reg(reg)];
        match (&join.lead, &mut joining.sources[..]) {
            (Lead::Gather, [(columns, factor)]) if *columns == join.columns => return Ok(mem::take(factor)),
            (&Lead::Roll(reg), []) if is_alone(reg) && self.value(join.guard) != 0 => {
                let pmf = self.roll(reg, &W::one())?;
                self.meter.charge(price::LISTED_OUTCOME * pmf.len())?;
                return Ok(pmf.to_factor());
            }
            (&Lead::Pair(reg, op), [(_, a), (_, b)]) => {
                let pmf = Pmf::from_factor(a).combine(op, &Pmf::from_factor(b), self.meter)?;
                if is_alone(reg) {
                    return Ok(pmf.to_factor());
                }
                self.emit_each(&mut joining, reg, &pmf, &W::one())?;
            }
            _ => {
                // Declining now saves the work of finding out row by row.
                let is_never_skipped = |source: &JoinSource| {
                    !source.spent || (join.guard.constant().is_some() && source.chosen_by.is_none())
                };
                let certain = join.sources.iter().zip(&joining.sources).filter(|(source, _)| is_never_skipped(source));
                let row = price::joined_row(join.parts());
                self.meter.afford(certain.fold(row, |work, (_, (_, factor))| work * factor.len()))?;
                let sources = mem::take(&mut joining.sources);
                let rows = sources.iter().map(|(_, factor)| factor.len()).max().unwrap_or(0);
                joining.made.reserve(rows, join.columns.len());
                self.each_row(&mut joining, &sources, W::one())?;
            }
        }
        Ok(joining.made.into_factor())
    }

    /// Goes through each combination of rows of the join's last `sources`.
    fn each_row(&mut self, joining: &mut Joining<W>, sources: &[(&[Operand], Factor<W>)], weight: W) -> Attempt<()> {
        let Some(((columns, factor), later)) = sources.split_first() else { return self.lead(joining, weight) };
        let source = &joining.join.sources[joining.join.sources.len() - sources.len()];
        let is_unchosen = |(condition, wanted): (Operand, bool)| (self.value(condition) != 0) != wanted;
        if source.spent && (self.value(joining.join.guard) == 0 || source.chosen_by.is_some_and(is_unchosen)) {
            return self.each_row(joining, later, weight);
        }
        for (row, chance) in factor.rows() {
            columns.iter().filter_map(|column| column.reg()).zip(row).for_each(|(reg, &value)| self.set(reg, value));
            self.each_row(joining, later, weight.and(&chance))?;
        }
        Ok(())
    }

    /// Adds the outcomes of the lead for the row at hand.
    fn lead(&mut self, joining: &mut Joining<W>, weight: W) -> Attempt<()> {
        let matters = self.value(joining.join.guard) != 0;
        match joining.join.lead {
            Lead::Compute(reg) if matters => self.compute(reg)?,
            Lead::Roll(reg) if matters => {
                let pmf = self.roll(reg, &weight)?;
                return self.emit_each(joining, reg, &pmf, &weight);
            }
            Lead::Coarse { reg, sides, ref cuts } if matters => {
                let pmf = coarse_die(self.value(sides).max(1), cuts.iter().map(|&cut| self.value(cut)));
                return self.emit_each(joining, reg, &pmf, &weight);
            }
            Lead::Times { reg, count, ref body, ref folds } => {
                let factor = self.times(joining, reg, if matters { self.value(count) } else { 0 }, body, folds)?;
                return factor.rows().try_for_each(|(row, chance)| {
                    folds.iter().zip(row).for_each(|(fold, &value)| self.set(fold.result, value));
                    self.emit(joining, weight.and(&chance))
                });
            }
            Lead::Share(reg, ref die) if matters => {
                return self.share(joining, reg, die)?.rows().try_for_each(|(row, chance)| {
                    self.set(reg, row[0]);
                    self.emit(joining, weight.and(&chance))
                });
            }
            Lead::Compute(reg) | Lead::Roll(reg) | Lead::Coarse { reg, .. } | Lead::Share(reg, _) => self.set(reg, 0),
            Lead::Pair(..) | Lead::Gather => {}
        }
        self.emit(joining, weight)
    }

    fn emit_each(&mut self, joining: &mut Joining<W>, reg: Reg, pmf: &Pmf<W>, weight: &W) -> Attempt<()> {
        pmf.outcomes.iter().try_for_each(|(value, chance)| {
            self.set(reg, *value);
            self.emit(joining, weight.and(chance))
        })
    }

    #[inline]
    fn emit(&mut self, joining: &mut Joining<W>, weight: W) -> Attempt<()> {
        self.meter.charge(price::joined_row(joining.join.parts()))?;
        joining.join.followers.iter().try_for_each(|&follower| self.compute(follower))?;
        joining.row.clear();
        joining.row.extend(joining.join.columns.iter().map(|&column| self.value(column)));
        for &(place, guessed) in &joining.join.maxima {
            let guess = self.values[guessed];
            if joining.row[place] > guess {
                return Ok(());
            }
            joining.row[place] = joining.row[place].max(guess.saturating_sub(1));
        }
        Ok(joining.made.add(&joining.row, weight, self.meter)?)
    }

    fn roll(&mut self, reg: Reg, weight: &W) -> Attempt<Rc<Pmf<W>>> {
        let NodeKind::Op(Op::Roll(pool)) = &self.program[reg].kind else { unreachable!("the plan rolls only pools") };
        self.meter.charge(price::LOOKUP * 2)?;
        let pmf = self.pools.pmf(&pool.map(|operand| self.value(operand)), self.meter)?;
        if let Some(tail) = pmf.tail {
            self.lose(reg, Tail { mass: product(tail.mass, weight.rough()), ..tail });
        }
        Ok(pmf)
    }

    fn lose(&mut self, reg: Reg, tail: Tail) {
        let earlier = self.tails.pop_if(|last| last.0 == reg).map(|last| last.1);
        self.tails.extend(Tail::join(earlier, Some(tail)).map(|tail| (reg, tail)));
    }

    fn times(
        &mut self,
        joining: &mut Joining<W>,
        reg: Reg,
        count: i64,
        body: &JoinPlan,
        folds: &[Fold],
    ) -> Attempt<Rc<Factor<W>>> {
        joining.row.clear();
        if count > 0 {
            joining.row.extend(body.inputs.iter().map(|&input| self.value(Operand::Reg(input))).chain([count]));
        }
        let number = joining.keys.number(&joining.row);
        if number == joining.repeats.len() {
            let factor =
                if count > 0 { self.repeat(reg, count, body, folds)? } else { Factor::certain(vec![0; folds.len()]) };
            self.meter.hold(joining.repeats.len().saturating_mul(factor.len()))?;
            joining.repeats.push(Rc::new(factor));
        }
        Ok(joining.repeats[number].clone())
    }

    fn share(&mut self, joining: &mut Joining<W>, reg: Reg, die: &JoinPlan) -> Attempt<Rc<Factor<W>>> {
        let NodeKind::Share(share) = &self.program[reg].kind else { unreachable!("the plan shares out only pools") };
        let count = self.value(share.count).max(0);
        joining.row.clear();
        if count > 0 {
            joining.row.extend(die.inputs.iter().map(|&input| self.values[input]).chain([count]));
        }
        let number = joining.keys.number(&joining.row);
        if number == joining.repeats.len() {
            let mut odds = <[W; 2]>::default();
            if count > 0 {
                let (outcomes, lost) = &*self.one_die(share.term, die)?;
                self.meter.charge(price::LISTED_OUTCOME * (outcomes.len() + count as usize * W::DENSE_PRICE))?;
                for (row, chance) in outcomes.rows() {
                    match share.faces.binary_search_by(|face| row[0].cmp(face)) {
                        Ok(place) if place + 1 < share.faces.len() => {}
                        found => odds[usize::from(found.is_err())] += &chance,
                    }
                }
                if *lost > 0.0 {
                    self.lose(reg, Tail { mass: lost * count as f64, range: Range::ALL });
                }
            }
            joining.repeats.push(Rc::new(share::of_dice(count as usize, &odds[0], &odds[1]).to_factor()));
        }
        Ok(joining.repeats[number].clone())
    }

    fn one_die(&mut self, term: Operand, die: &JoinPlan) -> Attempt<Rc<(Factor<W>, f64)>> {
        let (outer_tails, inputs) = (self.tails.len(), die.inputs.iter().map(|&input| self.values[input]));
        let key = (term, self.pools.cutoff.to_bits(), inputs.collect());
        if !self.dice.contains_key(&key) {
            let outcomes = self.run(die)?;
            self.meter.hold(self.dice.len().saturating_mul(outcomes.len()))?;
            let lost = self.tails.drain(outer_tails..).map(|(_, tail)| tail.mass).sum();
            self.dice.insert(key.clone(), Rc::new((outcomes, lost)));
        }
        Ok(self.dice[&key].clone())
    }

    /// Solves one pass, and folds `count` copies of it.
    fn repeat(&mut self, reg: Reg, count: i64, body: &JoinPlan, folds: &[Fold]) -> Attempt<Factor<W>> {
        let outer_tails = self.tails.len();
        let pass = self.run(body)?;
        let lost: f64 = self.tails.drain(outer_tails..).map(|(_, tail)| tail.mass).sum();
        let tail = (lost > 0.0).then_some(Tail { mass: lost, range: Range::ALL });
        if let [Fold { reduction: Reduction::Sum, .. }] = folds {
            let sum = Pmf { tail, ..Pmf::from_factor(&pass) }.times(count, self.pools.cutoff, self.meter)?;
            sum.tail.into_iter().for_each(|tail| self.lose(reg, tail));
            return Ok(sum.to_factor());
        }
        tail.into_iter().for_each(|tail| self.lose(reg, Tail { mass: tail.mass * count as f64, ..tail }));
        let mut row = Vec::new();
        repeated(&pass, count as u64, |first, second| {
            self.meter.charge((price::LOOKUP + price::COMPUTED_VALUE * folds.len()) * first.len() * second.len())?;
            let mut folded = FactorBuilder::default();
            for ((a, p), (b, q)) in first.rows().flat_map(|a| second.rows().map(move |b| (a.clone(), b))) {
                row.clear();
                row.extend(folds.iter().zip(a.iter().zip(b)).map(|(fold, (&a, &b))| fold.reduction.apply(a, b)));
                folded.add(&row, p.and(&q), self.meter)?;
            }
            Ok(folded.into_factor())
        })
    }
}

/// A die on which each cut is a face of its own, and the lowest face between two cuts stands for all there.
fn coarse_die<W: Weight>(sides: i64, cuts: impl Iterator<Item = i64>) -> Pmf<W> {
    let starts = cuts.filter(|cut| (1..=sides).contains(cut)).flat_map(|cut| [cut, cut + 1]);
    let mut starts: Vec<i64> = starts.chain([1, sides + 1]).collect();
    starts.sort_unstable();
    starts.dedup();
    let outcomes = starts.windows(2).map(|run| (run[0], W::share(run[1] - run[0], sides)));
    Pmf { outcomes: outcomes.collect(), tail: None }
}
