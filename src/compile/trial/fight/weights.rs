//! Which side's turns are written twice: the one for which that costs the simulator less.

use crate::{
    compile::{evaluate::Evaluator, value::Tier},
    diagnostic::Result,
    model::{Statement, operations},
};

/// A loop that ends by luck runs until the unluckiest of the trials that are side by side is done.
const OPEN_PASSES: i64 = 8;

/// The smaller side, unless its turns have proved much the costlier.
pub fn lighter_side(ev: &Evaluator) -> usize {
    let (sizes, facts) = ([0, 1].map(|side| ev.store.roster.sides[side].members.len()), &ev.store.facts);
    let smaller = usize::from(sizes[1] < sizes[0]);
    // The exact engine gains nothing, and a policy must fit every model of its cell.
    let is_free = !facts.counts_members && ev.cell.choices.is_empty() && sizes[1 - smaller] > 1;
    let is_costlier = facts.cost_of_turns[smaller] / 2 > facts.cost_of_turns[1 - smaller];
    if is_free && is_costlier { 1 - smaller } else { smaller }
}

/// Has `write` write a side's turns, and notes what they cost.
pub fn weighing(ev: &mut Evaluator, side: usize, write: impl FnOnce(&mut Evaluator) -> Result<()>) -> Result<()> {
    let start = ev.emit.code.block().len();
    write(ev)?;
    let (code, likely_most) = (&ev.emit.code, i64::from(ev.store.roster.len(Tier::Member)).max(OPEN_PASSES));
    ev.store.facts.cost_of_turns[side] =
        operations(code.block().get(start..).unwrap_or_default(), &|statement| match *statement {
            Statement::For { count, .. } | Statement::Times { count, .. } => {
                code.range(count).high.clamp(0, likely_most) as u64
            }
            Statement::While { .. } => OPEN_PASSES as u64,
            _ => 1,
        });
    Ok(())
}
