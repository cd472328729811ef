//! Trials of one event.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::{
    answer::{Attempt, Declined, Halt, Solved},
    cost::{Meter, fund_plan, price},
    dice::PoolSolver,
    eliminate::{Eliminator, Joint},
    linear,
    plan::{JoinPlan, Lead},
    pools::walk_to,
    program::{Parts, Program},
    statistic::{MeasurePmf, Unfollowed},
    weight::CUTOFFS,
};
use crate::{
    diagnostic::Result,
    model::{Measured, Operand},
};

/// Solves each measure from its own slice of the program, once no fault can be reached.
pub fn solve(program: &Program, meter: &Meter) -> Result<Vec<Solved>> {
    let mut eliminator = Eliminator::new(program, meter, CUTOFFS[0]);
    let mut answers: Vec<Solved> = vec![Err(Declined::Tail); program.measures.len()];
    if let Err(reason) = check(&mut eliminator, &program.checks)? {
        for (answer, checks) in answers.iter_mut().zip(program.checks_by_measure()) {
            if checks.len() == program.checks.len() || check(&mut eliminator, &checks)?.is_err() {
                *answer = Err(reason);
            }
        }
    }
    for cutoff in CUTOFFS {
        if cutoff != eliminator.pools.cutoff {
            eliminator.pools = PoolSolver::new(cutoff);
        }
        // Measures are solved together if they are of the same value, or of the same walk down a pool's faces.
        let kin = |measure: usize| {
            let (parts, walk) = (program.measures[measure], walk_to(program, &program.measures[measure]));
            ((walk.is_empty().then_some(parts), walk), measure)
        };
        let mut open: Vec<_> = (0..answers.len()).filter(|&m| answers[m] == Err(Declined::Tail)).map(kin).collect();
        open.sort();
        for alike in open.chunk_by(|a, b| a.0 == b.0) {
            let distinct: IndexSet<Parts> = alike.iter().map(|&(_, measure)| program.measures[measure]).collect();
            let outputs = Vec::from_iter(distinct.iter().flatten().copied());
            let found = attempt(&mut eliminator, &JoinPlan::of(program, &outputs))?.map(|joint| {
                let of_parts = |(place, &parts): (usize, &Parts)| {
                    let rows = joint.factor.rows().map(|(row, weight)| (&row[place * parts.len()..], weight));
                    (parts, (MeasurePmf::new(rows), unfollowed(program, parts, &joint)))
                };
                distinct.iter().enumerate().map(of_parts).collect::<FxHashMap<_, _>>()
            });
            for &(_, measure) in alike {
                let found = found.as_ref().map(|each| &each[&program.measures[measure]]);
                answers[measure] = match found {
                    Ok((outcomes, unfollowed)) => outcomes.figure(&program.model.measures[measure], *unfollowed)?,
                    Err(reason) => by_terms(&mut eliminator, measure)?.ok_or(*reason),
                };
            }
        }
    }
    Ok(answers)
}

/// Fails if any of `checks` can.
fn check(eliminator: &mut Eliminator, checks: &[Operand]) -> Result<Result<(), Declined>> {
    if checks.is_empty() {
        return Ok(Ok(()));
    }
    let plan = JoinPlan::new(eliminator.program, &eliminator.program.cone(checks), &[]);
    Ok(attempt(eliminator, &plan)?.map(drop))
}

/// Runs a plan on the allowance, or on more if it is forecast to fit.
fn attempt(eliminator: &mut Eliminator, plan: &JoinPlan) -> Result<Result<Joint, Declined>> {
    let run = |eliminator: &mut Eliminator| -> Attempt<Joint> {
        let joint = eliminator.solve(plan, &[])?;
        eliminator.meter.charge(price::SUMMARISED_ROW * joint.factor.len())?;
        Ok(joint)
    };
    eliminator.meter.begin();
    // The counts of a pool's faces bound each other, which a forecast from their ranges cannot see.
    if plan.joins.iter().any(|join| matches!(join.lead, Lead::Share(..))) {
        eliminator.meter.extend();
    }
    let mut result = run(eliminator);
    let Eliminator { program, meter, ref pools, .. } = *eliminator;
    if matches!(result, Err(Halt::Declined(Declined::Work))) && fund_plan(plan, program, pools.cutoff, meter) {
        result = run(eliminator);
    }
    eliminator.meter.conclude(result)
}

/// A mean or deviation from the terms of a sum, on the allowance.
fn by_terms(eliminator: &mut Eliminator, measure: usize) -> Result<Option<Measured<f64>>> {
    eliminator.meter.begin();
    let result = linear::figure(eliminator, measure);
    Ok(eliminator.meter.conclude(result)?.ok().flatten().map(Measured::Single))
}

/// What the measure may be in the trials where some roll went further than it was followed.
fn unfollowed(program: &Program, parts: Parts, joint: &Joint) -> Unfollowed {
    /// Each roll that is told apart costs a pass over the program.
    const TOLD_APART: usize = 16;
    let anything = Unfollowed::anything(joint.lost(), parts, program);
    if joint.tails.len() > TOLD_APART {
        return anything;
    }
    let each = joint.tails.iter().map(|&(roll, tail)| {
        Unfollowed::new(tail.mass, parts, &program.ranges_given(|reg| (reg == roll).then_some(tail.range)))
    });
    each.reduce(Unfollowed::join).unwrap_or(anything)
}
