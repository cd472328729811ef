//! The mean and deviation of a sum that has too many outcomes to list, from those of its terms:
//! E[Σ cX] = Σ c E[X] always, and Var(Σ cX) = Σ c² Var(X) if no two terms share a roll.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::{
    answer::Attempt,
    eliminate::Eliminator,
    plan::JoinPlan,
    program::{ALWAYS, NodeKind, Program},
    statistic::{MeasurePmf, NEGLIGIBLE, net},
    weight::Sum,
};
use crate::model::{Binary, Faces, Op, Operand, Pool, Reduction, Reg, Statistic};

/// A value that is added so many times, each multiplied by `coefficient`, and rolled afresh for each.
#[derive(Clone, Copy, Default)]
struct Term {
    coefficient: f64,
    copies: f64,
}

/// The figure of an unconditional mean or deviation, if its value is such a sum.
pub fn figure(eliminator: &mut Eliminator, measure: usize) -> Attempt<Option<f64>> {
    let (program, statistic) = (eliminator.program, eliminator.program.model.measures[measure].statistic);
    let ([ALWAYS, value, Operand::Const(denominator)], Statistic::Mean | Statistic::Deviation) =
        (program.measures[measure], statistic)
    else {
        return Ok(None);
    };
    let Some((constant, terms)) = terms(program, value, 1.0 / denominator as f64) else { return Ok(None) };
    if statistic == Statistic::Deviation && !are_independent(program, &terms) {
        return Ok(None);
    }
    let [mut gains, mut losses, mut variance, mut doubt] = [Sum::default(); 4];
    let mut add = |part: f64| if part > 0.0 { gains.add(part) } else { losses.add(-part) };
    add(constant);
    for (reg, Term { coefficient, copies }) in terms {
        let (dice, mean, each_variance, lost) = moments(eliminator, reg)?;
        let (copies, range) = (copies * dice, program[reg].range);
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
fn terms(program: &Program, value: Operand, coefficient: f64) -> Option<(f64, Vec<(Reg, Term)>)> {
    let (mut waiting, mut constant, mut terms) = (BTreeMap::<Reg, Term>::new(), 0.0, Vec::new());
    let mut parts = vec![(value, Term { coefficient, copies: 1.0 })];
    loop {
        for (operand, Term { coefficient, copies }) in parts.drain(..) {
            match operand {
                Operand::Const(value) => constant += value as f64 * coefficient * copies,
                Operand::Reg(reg) => {
                    waiting.entry(reg).or_insert(Term { coefficient: 0.0, copies }).coefficient += coefficient
                }
            }
        }
        let Some((reg, term)) = waiting.pop_last() else { return Some((constant, terms)) };
        let scaled = |by: f64| Term { coefficient: term.coefficient * by, ..term };
        match program[reg].kind {
            NodeKind::Op(Op::Binary(Binary::Add, a, b)) => parts.extend([(a, term), (b, term)]),
            NodeKind::Op(Op::Binary(Binary::Subtract, a, b)) => parts.extend([(a, term), (b, scaled(-1.0))]),
            NodeKind::Op(
                Op::Binary(Binary::Multiply, a, Operand::Const(by))
                | Op::Binary(Binary::Multiply, Operand::Const(by), a),
            ) => {
                parts.push((a, scaled(by as f64)));
            }
            NodeKind::Fold(times) => match &program[times].kind {
                NodeKind::Times { count: Operand::Const(count), captures, folds, .. } if captures.is_empty() => {
                    let fold = folds.iter().find(|fold| fold.result == reg && fold.reduction == Reduction::Sum)?;
                    parts.push((fold.term, Term { copies: term.copies * *count as f64, ..term }));
                }
                _ => terms.push((reg, term)),
            },
            _ => terms.push((reg, term)),
        }
    }
}

fn are_independent(program: &Program, terms: &[(Reg, Term)]) -> bool {
    let mut seen = FxHashSet::default();
    terms.iter().flat_map(|&(reg, _)| program.cone(&[Operand::Reg(reg)])).all(|reg| seen.insert(reg))
}

/// A node as the sum of so many like parts, the mean and variance of each, and a bound on its unfollowed chance.
fn moments(eliminator: &mut Eliminator, reg: Reg) -> Attempt<(f64, f64, f64, f64)> {
    if let NodeKind::Op(Op::Roll(pool)) = &eliminator.program[reg].kind
        && pool.keep.is_none()
        && !pool.is_dealt
        && eliminator.program.cone(&[Operand::Reg(reg)]) == [reg]
    {
        let pool = pool.map(|operand| operand.constant().unwrap_or_default());
        let (dice, die) = (pool.count as f64, Pool { count: 1, ..pool });
        if let Faces::Numbered(sides) = die.die.faces
            && die == Pool::plain(1, Faces::Numbered(sides))
        {
            // Those of the discrete uniform distribution.
            return Ok((dice, (sides + 1) as f64 / 2.0, (sides * sides - 1) as f64 / 12.0, 0.0));
        }
        let pmf = eliminator.pools.pmf(&die, eliminator.meter)?;
        let (mean, variance) = MeasurePmf::of_whole(pmf.outcomes.iter().copied()).moments();
        return Ok((dice, mean, variance, pmf.tail.map_or(0.0, |tail| tail.mass)));
    }
    let joint = eliminator.solve(&JoinPlan::of(eliminator.program, &[Operand::Reg(reg)]), &[])?;
    let (mean, variance) = MeasurePmf::of_whole(joint.factor.rows().map(|(row, weight)| (row[0], weight))).moments();
    Ok((1.0, mean, variance, joint.lost()))
}
