//! Drops the variables that no statement uses, so that engines keep no room for them.

use index_vec::{IndexVec, index_vec};

use crate::model::{Block, Model, Statement, VariableId};

pub fn variables(model: &mut Model) {
    let declared = std::mem::take(&mut model.variables);
    let mut new_ids: IndexVec<VariableId, _> = index_vec![None; declared.len()];
    let mut kept = IndexVec::new();
    let mut renumber =
        |id: &mut VariableId| *id = *new_ids[*id].get_or_insert_with(|| kept.push(declared[*id].clone()));
    model.phases_mut().for_each(|block| visit(block, &mut renumber));
    model.variables = kept;
}

fn visit(block: &mut Block, renumber: &mut impl FnMut(&mut VariableId)) {
    for statement in block {
        match statement {
            Statement::Let(_, op) => op.variable_mut().into_iter().for_each(&mut *renumber),
            Statement::Store { variable, .. }
            | Statement::Sort { variable, .. }
            | Statement::While { flag: variable, .. } => renumber(variable),
            _ => {}
        }
        if let Some(body) = statement.body_mut() {
            visit(body, renumber);
        }
    }
}
