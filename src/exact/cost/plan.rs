//! A forecast of what a plan will cost, from the ranges of its values.
//!
//! It goes through the plan as the eliminator would, with a bound on each factor's rows in place of the factor.

use rustc_hash::FxHashMap;

use super::{
    meter::Meter,
    price::{self, DENSE_SPEED, JOIN, LISTED_OUTCOME, LOOKUP, SORTED_OUTCOME},
};
use crate::{
    exact::{
        plan::{Join, JoinPlan, Lead},
        program::{ALWAYS, NodeKind, Program, Ranges},
    },
    model::{Binary, Faces, Op, Operand, Pool, Range, Reduction, Reg, Test},
};

#[derive(Clone, Copy, Debug, Default)]
struct PlanForecast {
    work: f64,
    /// The rows of the largest factor.
    states: f64,
    /// The rows of the result.
    rows: f64,
}

/// Grants the work of running a plan, with explosions followed to `cutoff`, and says so, if it should fit.
pub fn fund_plan(plan: &JoinPlan, program: &Program, cutoff: f64, meter: &Meter) -> bool {
    let ranges = program.ranges_given(|reg| match &program[reg].kind {
        NodeKind::Op(Op::Roll(pool)) => Some(followed_range(&pool.map(|operand| program.range(operand)), cutoff)),
        _ => None,
    });
    let forecast = Estimator { program, cutoff, ranges, counts: FxHashMap::default() }.plan(plan);
    meter.fund(forecast.work, forecast.states, price::PLAN_MARGIN)
}

/// Bounds on the outcomes of a pool that are likelier than `cutoff`.
fn followed_range(pool: &Pool<Range>, cutoff: f64) -> Range {
    let Some((_, test)) = pool.die.explode else { return pool.range(1) };
    let faces = pool.die.faces.range();
    let exploding = match test {
        Test::Equal(_) => 1,
        Test::AtMost(n) => n.high.saturating_sub(faces.low) + 1,
        Test::AtLeast(n) => faces.high.saturating_sub(n.low) + 1,
    };
    let go = (exploding as f64 / faces.size() as f64).clamp(1e-9, 0.99);
    // A die is rolled 1 / (1 − go) times on average, and a run of ln(cutoff) / ln(go) is the longest that is followed.
    // The dice share that between them. Both terms are padded.
    let dice = pool.keep.map_or(pool.count, |(_, kept)| kept).high.max(1) as f64;
    pool.range((2.0 / (1.0 - go) + 1.5 * libm::log(cutoff) / libm::log(go) / dice) as i64)
}

/// The size of a factor. The branches of an `if` apply to different rows, so each multiplies the rows that there were
/// before any of them, not those that the last left.
#[derive(Clone, Copy)]
struct FactorSize {
    rows: f64,
    before_branches: f64,
    /// The latest branch, and the rows that it has made.
    guard: Operand,
    in_branch: f64,
}

impl FactorSize {
    fn new(rows: f64) -> Self {
        Self { rows, before_branches: rows, guard: ALWAYS, in_branch: rows }
    }
}

struct Estimator<'a> {
    program: &'a Program<'a>,
    cutoff: f64,
    ranges: Ranges,
    /// How many values each node that is a column can take.
    counts: FxHashMap<Operand, f64>,
}

impl Estimator<'_> {
    fn span(&self, operand: Operand) -> f64 {
        operand.range(&self.ranges.raw).size() as f64
    }

    /// How many values an operand takes in one run, in which those that are not columns are fixed.
    fn count(&self, operand: Operand) -> f64 {
        self.counts.get(&operand).copied().unwrap_or(1.0)
    }

    /// How many combinations of values the operands of `reg` take.
    fn combinations(&self, reg: Reg) -> f64 {
        let mut combinations = 1.0;
        self.program[reg].operands(|operand| combinations *= self.count(Operand::Reg(operand)));
        combinations
    }

    fn note(&mut self, reg: Reg, count: f64) {
        let count = match self.program[reg].kind {
            NodeKind::Op(Op::Select(_, a, b)) => count.min(self.count(a) + self.count(b)),
            _ => count,
        };
        self.counts.insert(Operand::Reg(reg), count.min(self.span(Operand::Reg(reg))));
    }

    fn plan(&mut self, plan: &JoinPlan) -> PlanForecast {
        let (mut total, mut factors) = (PlanForecast::default(), Vec::<FactorSize>::new());
        for join in &plan.joins {
            let first = join.sources.first().map_or(FactorSize::new(1.0), |source| factors[source.join]);
            let is_guarded = self.count(join.guard) > 1.0;
            // The rows joined are (the product of the sources always needed) × (the sum of those that a `Select` chooses
            // among). Under a guard, the first source counts only for the rows of that branch.
            let mut always = match is_guarded {
                true if first.guard == join.guard => first.in_branch,
                true => first.before_branches,
                false => first.rows,
            };
            let mut chosen = 0.0;
            for source in join.sources.iter().skip(1) {
                match source.chosen_by {
                    Some(_) => chosen += factors[source.join].rows,
                    None => always *= factors[source.join].rows,
                }
            }
            let lead = self.lead(join, always * f64::max(chosen, 1.0));
            let rows = if is_guarded { lead.rows.max(first.rows) } else { lead.rows };
            join.followers.iter().for_each(|&follower| self.note(follower, self.combinations(follower).min(rows)));
            total.rows = rows.min(join.columns.iter().map(|&column| self.count(column)).product());
            total.work += JOIN.units() + lead.work + rows * price::joined_row(join.parts()).units();
            total.states = total.states.max(lead.states).max(total.rows);
            // A `Select` or an unguarded roll ends the `if`; a guarded join goes on with its branch; others change nothing.
            factors.push(match is_guarded {
                _ if self.chooses(join) || (!is_guarded && rows > first.rows) => FactorSize::new(total.rows),
                true => {
                    FactorSize { rows: total.rows, guard: join.guard, in_branch: lead.rows.min(total.rows), ..first }
                }
                false => FactorSize { rows: total.rows, ..first },
            });
        }
        let guesses = plan.guessed.map_or(1.0, |(guessed, _)| self.span(Operand::Reg(guessed)));
        PlanForecast { work: guesses * total.work, rows: guesses * total.rows, ..total }
    }

    fn chooses(&self, join: &Join) -> bool {
        let lead = if let Lead::Compute(reg) = join.lead { Some(reg) } else { None };
        lead.iter().chain(&join.followers).any(|&reg| matches!(self.program[reg].kind, NodeKind::Op(Op::Select(..))))
    }

    /// The cost of a join's lead, apart from emitting its rows, where the sources have `joined` rows.
    fn lead(&mut self, join: &Join, joined: f64) -> PlanForecast {
        let (reg, each) = match join.lead {
            Lead::Gather => return PlanForecast { rows: joined, ..PlanForecast::default() },
            Lead::Compute(reg) => (reg, PlanForecast { rows: 1.0, ..PlanForecast::default() }),
            Lead::Coarse { reg, ref cuts, .. } => {
                (reg, PlanForecast { rows: 2.0 * cuts.len() as f64 + 1.0, ..PlanForecast::default() })
            }
            Lead::Pair(reg, _) => return self.pair(reg),
            Lead::Roll(reg) => (reg, self.pool(reg)),
            Lead::Share(reg, ref die) => {
                let (die, rows) = (self.plan(die), self.span(Operand::Reg(reg)));
                (reg, PlanForecast { work: (die.rows + rows) * LISTED_OUTCOME.units(), states: die.states, rows })
            }
            Lead::Times { reg, count, ref body, ref folds } => {
                let (pass, passes) = (self.plan(body), count.range(&self.ranges.raw));
                let mut rows = 1.0;
                for fold in folds {
                    let range = fold.reduction.range(passes, fold.term.range(&self.ranges.raw));
                    self.ranges[fold.result] = range;
                    self.note(fold.result, f64::MAX);
                    rows *= range.size() as f64;
                }
                let is_sum = matches!(folds[..], [fold] if fold.reduction == Reduction::Sum);
                let work = pass.work + if is_sum { power_work(rows) } else { rows * rows * LOOKUP.units() };
                (reg, PlanForecast { work, states: pass.states.max(rows), rows })
            }
        };
        let combinations = self.combinations(reg).min(joined);
        self.note(reg, combinations * each.rows);
        PlanForecast { work: combinations * each.work, rows: joined * each.rows, ..each }
    }

    fn pair(&mut self, reg: Reg) -> PlanForecast {
        let NodeKind::Op(Op::Binary(op, a, b)) = self.program[reg].kind else {
            unreachable!("a pair is a binary node")
        };
        let (left, right) = (self.count(a), self.count(b));
        let mut work = (left + right) * SORTED_OUTCOME.units();
        if matches!(op, Binary::Add | Binary::Subtract) {
            let dense = (left * self.span(b)).min(right * self.span(a)) / DENSE_SPEED as f64;
            work += dense.min(left * right * LOOKUP.units());
        }
        self.note(reg, left * right);
        PlanForecast { work, states: 0.0, rows: self.count(Operand::Reg(reg)) }
    }

    fn pool(&self, reg: Reg) -> PlanForecast {
        let NodeKind::Op(Op::Roll(pool)) = &self.program[reg].kind else { unreachable!("the plan rolls only pools") };
        // If the count takes every value in turn, each pool is made from the last by adding a die.
        let counts = Some(self.count(pool.count)).filter(|&counts| counts > 1.0 && counts == self.span(pool.count));
        let pool = pool.map(|operand| operand.range(&self.ranges.raw));
        let one = Pool { count: Range::only(1), keep: None, successes: None, ..pool.clone() };
        let (die, mut rows) = (followed_range(&one, self.cutoff).size() as f64, self.span(Operand::Reg(reg)));
        let faces = match &pool.die.faces {
            Faces::Listed(faces) if pool.die.explode.is_none() => faces.len() as f64,
            _ => die,
        };
        // Scores of 0 and 1 make at most three runs of faces. A rolled count shares one doubling among its values, and
        // each then costs a convolution with one die, of rows × faces, and a listing; its rows average half the most.
        let work = match pool.keep {
            Some((_, kept)) if pool.successes.is_some() => {
                price::kept_dice(3.0, 1.0, pool.count.high as f64, kept.high as f64)
            }
            Some((_, kept)) => price::kept_dice(faces, die, pool.count.high as f64, kept.high as f64),
            None if pool.count.high > 1 => counts.map_or(power_work(rows), |counts| {
                power_work(rows * pool.count.low as f64 / pool.count.high as f64) / counts + rows * (faces + 60.0) / 4.0
            }),
            None => {
                rows = rows.min(faces);
                0.0
            }
        };
        PlanForecast { work: work + faces * 3.0 * SORTED_OUTCOME.units(), states: rows.max(faces), rows }
    }
}

/// The work of summing copies by doubling, to a result with this many outcomes: the convolutions take
/// rows² × (1/4 + 1/16 + ...) = rows² / 3 multiplications.
fn power_work(rows: f64) -> f64 {
    rows * (rows / 3.0 / DENSE_SPEED as f64 + 20.0 * LISTED_OUTCOME.units())
}
