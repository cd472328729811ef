//! Which sides can be counted rather than listed. `trial/fight/census.rs` says how they are.

use std::ops;

use rustc_hash::FxHashSet;

use crate::model::{Block, Membership, Model, Op, Range, Statement, VariableId, walk};

/// Fewer are as quickly gone through one by one.
const FEWEST_MEMBERS: usize = 8;

/// Whether there are few enough to count, for which each group's turns are written out.
pub fn has_few_groups(model: &Model) -> bool {
    const MOST_GROUPS: usize = 16;
    model.families.len() <= MOST_GROUPS
}

/// Whether a census of these members is worth trying, from their ordinary model: a round must need only one field, and
/// the measures none.
pub fn may_be_counted(model: &Model, members: &ops::Range<u32>) -> bool {
    let Some(chain) = model.chain.as_ref().filter(|_| members.len() >= FEWEST_MEMBERS) else {
        return false;
    };
    let (mut fields, mut is_sorted) = (reached(model, &chain.step, members), false);
    fields.retain(|&variable| model.variables[variable].membership == Some(Membership::Field));
    walk(&chain.step, &mut |statement| is_sorted |= matches!(statement, Statement::Sort { .. }));
    has_few_groups(model) && fields.len() == 1 && !is_sorted && reached(model, &model.finish, members).is_empty()
}

/// Whether a model leaves these members' own variables alone once it has started.
pub fn are_left_alone(model: &Model, members: &ops::Range<u32>) -> bool {
    model.phases().skip(1).all(|block| reached(model, block, members).is_empty())
}

/// The variables in which a block may read or change the element of one of these members.
fn reached(model: &Model, block: &Block, members: &ops::Range<u32>) -> FxHashSet<VariableId> {
    let (members, mut found) = (Range::of_indices(members).unwrap_or(Range::ALL), FxHashSet::default());
    walk(block, &mut |statement| {
        let indices = match statement {
            Statement::Let(_, Op::Load(_, index)) | Statement::Store { index, .. } => Some(model.range(*index)),
            Statement::Let(_, op) => op.searched().and_then(|(_, within)| Range::of_indices(within)),
            _ => None,
        };
        let is_reached = |&variable: &VariableId| {
            model.variables[variable].membership.is_some() && indices.unwrap_or(Range::ALL).overlaps(members)
        };
        found.extend(statement.read().or(statement.written()).filter(is_reached));
    });
    found
}
