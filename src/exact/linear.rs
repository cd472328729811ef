//! The mean and deviation of a sum that has too many outcomes to list, from those of its terms:
//! E[Σ cX] = Σ c E[X] always, and Var(Σ cX) = Σ c² Var(X) if no two terms share a roll.

use std::{
    collections::BTreeMap,
    ops::{AddAssign, Mul},
};

use rustc_hash::FxHashSet;

use super::{
    answer::Attempt,
    eliminate::Eliminator,
    plan::JoinPlan,
    program::{ALWAYS, NodeKind, Program},
    statistic::{MeasurePmf, NEGLIGIBLE, net},
    weight::{Sum, Weight},
};
use crate::model::{Binary, Faces, Op, Operand, Pool, Reduction, Reg, Statistic};

/// A value that is added so many times, each multiplied by `coefficient`, and rolled afresh for each.
#[derive(Clone, Copy)]
pub struct Term<N> {
    pub coefficient: N,
    pub copies: N,
}

type Terms<N> = Vec<(Reg, Term<N>)>;

/// The figure of an unconditional mean or deviation, if its value is such a sum.
pub fn figure(eliminator: &mut Eliminator, measure: usize) -> Attempt<Option<f64>> {
    let (program, statistic) = (eliminator.program, eliminator.program.model.measures[measure].statistic);
    let ([ALWAYS, value, Operand::Const(denominator)], Statistic::Mean | Statistic::Deviation) =
        (program.measures[measure], statistic)
    else {
        return Ok(None);
    };
    let Some((constant, terms)) = terms(program, value, 1.0 / denominator as f64, |n| n as f64) else {
        return Ok(None);
    };
    if statistic == Statistic::Deviation && !are_independent(program, &terms) {
        return Ok(None);
    }
    let [mut gains, mut losses, mut variance, mut doubt] = [Sum::default(); 4];
    let mut add = |part: f64| if part > 0.0 { gains.add(part) } else { losses.add(-part) };
    add(constant);
    for (reg, Term { coefficient, copies }) in terms {
        let (dice, part) = like_parts(eliminator, reg)?;
        let ((mean, each_variance), lost) = match part {
            Part::Uniform(sides) => (((sides + 1) as f64 / 2.0, (sides * sides - 1) as f64 / 12.0), 0.0),
            Part::Listed(outcomes, lost) => (outcomes.moments(), lost),
        };
        let (copies, range) = (copies * dice as f64, program[reg].range);
        add(copies * coefficient * mean);
        variance.add(copies * coefficient * coefficient * each_variance);
        // An unfollowed outcome lies at most this far from the term's mean.
        let reach = 2.0 * coefficient.abs() * (range.low as f64).abs().max(range.high as f64);
        doubt.add(copies * lost * if statistic == Statistic::Mean { reach } else { reach * reach });
    }
    let [gains, losses, variance, doubt] = [gains, losses, variance, doubt].map(Sum::total);
    Ok(match statistic {
        // The difference of large terms has fewer digits than they do.
        Statistic::Mean => Some(net(gains, losses))
            .filter(|mean| doubt <= NEGLIGIBLE * mean.abs() && (*mean == 0.0 || 1e2 * mean.abs() >= gains + losses)),
        _ => (doubt <= NEGLIGIBLE * variance).then(|| variance.sqrt()),
    })
}

/// `value` times `coefficient`, as a constant and some terms, by taking apart sums, multiples and `times`.
pub fn terms<N>(program: &Program, value: Operand, coefficient: N, number: fn(i64) -> N) -> Option<(N, Terms<N>)>
where
    N: Clone + AddAssign + Mul<Output = N>,
{
    let (mut waiting, mut constant, mut terms) = (BTreeMap::<Reg, Term<N>>::new(), number(0), Vec::new());
    let mut parts = vec![(value, Term { coefficient, copies: number(1) })];
    loop {
        for (operand, Term { coefficient, copies }) in parts.drain(..) {
            match operand {
                Operand::Const(value) => constant += number(value) * coefficient * copies,
                Operand::Reg(reg) => {
                    waiting.entry(reg).or_insert(Term { coefficient: number(0), copies }).coefficient += coefficient
                }
            }
        }
        let Some((reg, term)) = waiting.pop_last() else { return Some((constant, terms)) };
        let scaled = |by: i64| Term { coefficient: term.coefficient.clone() * number(by), copies: term.copies.clone() };
        match program[reg].kind {
            NodeKind::Op(Op::Binary(Binary::Add, a, b)) => parts.extend([(a, scaled(1)), (b, scaled(1))]),
            NodeKind::Op(Op::Binary(Binary::Subtract, a, b)) => parts.extend([(a, scaled(1)), (b, scaled(-1))]),
            NodeKind::Op(
                Op::Binary(Binary::Multiply, a, Operand::Const(by))
                | Op::Binary(Binary::Multiply, Operand::Const(by), a),
            ) => {
                parts.push((a, scaled(by)));
            }
            NodeKind::Fold(times) => match &program[times].kind {
                NodeKind::Times { count: Operand::Const(count), captures, folds, .. } if captures.is_empty() => {
                    let fold = folds.iter().find(|fold| fold.result == reg && fold.reduction == Reduction::Sum)?;
                    parts.push((fold.term, Term { copies: term.copies * number(*count), ..term }));
                }
                _ => terms.push((reg, term)),
            },
            _ => terms.push((reg, term)),
        }
    }
}

fn are_independent(program: &Program, terms: &[(Reg, Term<f64>)]) -> bool {
    let mut seen = FxHashSet::default();
    terms.iter().flat_map(|&(reg, _)| program.cone(&[Operand::Reg(reg)])).all(|reg| seen.insert(reg))
}

/// One of the like parts that a node is the sum of.
pub enum Part<W> {
    /// A plain die with this many sides.
    Uniform(i64),
    /// With a bound on the chance of the outcomes that were not followed.
    Listed(MeasurePmf<W>, f64),
}

/// A node as the sum of so many like parts.
pub fn like_parts<W: Weight>(eliminator: &mut Eliminator<W>, reg: Reg) -> Attempt<(i64, Part<W>)> {
    if let NodeKind::Op(Op::Roll(pool)) = &eliminator.program[reg].kind
        && pool.keep.is_none()
        && !pool.is_dealt
        && eliminator.program.cone(&[Operand::Reg(reg)]) == [reg]
    {
        let pool = pool.map(|operand| operand.constant().unwrap_or_default());
        let (dice, die) = (pool.count, Pool { count: 1, ..pool });
        if let Faces::Numbered(sides) = die.die.faces
            && die == Pool::plain(1, Faces::Numbered(sides))
        {
            return Ok((dice, Part::Uniform(sides)));
        }
        let pmf = eliminator.pools.pmf(&die, eliminator.meter)?;
        let lost = pmf.tail.map_or(0.0, |tail| tail.mass);
        return Ok((dice, Part::Listed(MeasurePmf::of_whole(pmf.outcomes.iter().cloned()), lost)));
    }
    let joint = eliminator.solve(&JoinPlan::of(eliminator.program, &[Operand::Reg(reg)]), &[])?;
    let outcomes = MeasurePmf::of_whole(joint.factor.rows().map(|(row, weight)| (row[0], weight)));
    Ok((1, Part::Listed(outcomes, joint.lost())))
}
