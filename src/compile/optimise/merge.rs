//! Joins guarded blocks that have the same guard, where what lies between them allows.
//!
//! A wound, and the check for being out that follows the other effects, are both guarded by the hit. Joined, the
//! check uses the value just stored, and all that only they need can sink under the one guard.

use super::footprint::Footprint;
use crate::model::{Block, Model, Op, Operand, Statement, walk};

/// How far back an earlier block is looked for.
const REACH: usize = 32;

pub fn same_guards(model: &mut Model) {
    model.phases_mut().for_each(merge);
}

fn merge(block: &mut Block) {
    for mut statement in std::mem::take(block) {
        match (partner(block, &statement).and_then(|place| block[place].body_mut()), statement.body_mut()) {
            (Some(earlier), Some(later)) => {
                later
                    .iter_mut()
                    .take_while(|statement| matches!(statement, Statement::Let(..)))
                    .for_each(|load| reuse_stored(earlier, load));
                earlier.append(later);
            }
            _ => block.push(statement),
        }
    }
    block.iter_mut().filter_map(Statement::body_mut).for_each(merge);
}

/// The place of an earlier block with the same guard, to the end of which `statement` can move.
fn partner(earlier: &[Statement], statement: &Statement) -> Option<usize> {
    let guard =
        |statement: &Statement| if let Statement::When { condition, .. } = *statement { Some(condition) } else { None };
    let own_guard = guard(statement)?;
    let between = earlier.iter().rev().take(REACH).position(|other| guard(other) == Some(own_guard))?;
    let own = Footprint::of(statement);
    let independent = earlier.iter().rev().take(between).map(Footprint::of).all(|other| {
        !own.inner_uses.iter().any(|reg| other.defines.contains(reg))
            && !own.reads.iter().chain(&own.writes).any(|variable| other.writes.contains(variable))
            && !own.writes.iter().any(|variable| other.reads.contains(variable))
    });
    (independent && !statement.has_barrier()).then(|| earlier.len() - 1 - between)
}

/// Turns a load of what `earlier` last stored into a copy of it.
fn reuse_stored(earlier: &[Statement], statement: &mut Statement) {
    let Statement::Let(_, op) = statement else { return };
    let Op::Load(loaded, at) = *op else { return };
    let writes = |statement: &&Statement| {
        let mut writes = false;
        walk(std::slice::from_ref(statement), &mut |inner| writes |= inner.written() == Some(loaded));
        writes
    };
    if let Some(&Statement::Store { index, value, .. }) = earlier.iter().rfind(writes)
        && index == at
    {
        *op = Op::Select(Operand::Const(1), value, value);
    }
}
